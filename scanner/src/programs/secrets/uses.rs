//! How a program that is not in the table says that it will use a secret, and not show it.

use crate::path;
use crate::process::{Detail, Follow, Manner, Process};
use crate::programs::unknown::{self, Commands};
use crate::text::{Text, is_among};

/// An option with one of these words in its name takes a file that is used.
const OPTION_WORDS: &[&str] = &[
    "env", "key", "cert", "cred", "secret", "pass", "token", "identity", "auth", "account", "pem", "ssl", "tls", "p12",
    "pfx", "var-file", "state", "config", "from-file", "watch",
];
/// These use or manage each secret file that they are given.
const USERS: &str = "terraform tofu terragrunt direnv keytool jarsigner codesign ssh-keygen ansible ansible-playbook \
    ansible-vault helm wrangler foreman honcho nf overmind heroku flask uvicorn gunicorn dotenv-linter git-crypt \
    mkcert";
/// With one of these, standard input is a password or a setting.
const INPUT_OPTIONS: &str = "--password-stdin --with-token --with-api-key --token-stdin --stdin --passphrase-fd \
    --data-file=- --from-env-file=/dev/stdin";
/// A credential that is piped to one of these programs or subcommands is put to use.
const TAKERS: &str = "login secret secrets put add create apply set store import approve psql mysql mariadb mongosh \
    redis-cli chpasswd passwd htpasswd kinit pbcopy xclip xsel wl-copy clip.exe";

pub fn run_unknown(process: &mut dyn Process<'_>, arguments: &[Text]) {
    run(process, arguments, Commands::Anywhere);
}

/// For a program whose subcommands are no commands of this machine's, though `rm` may be one.
pub fn run_client(process: &mut dyn Process<'_>, arguments: &[Text]) {
    run(process, arguments, Commands::AfterSeparator);
}

fn run(process: &mut dyn Process<'_>, arguments: &[Text], commands: Commands) {
    let input = process.input(Detail::Flow).flow;
    let has =
        |words: &str| arguments.iter().any(|word| is_among(word, words) || is_among(path::base_name(word), words));
    let takes_input = input.exposes().is_some() && (has(INPUT_OPTIONS) || has(TAKERS));
    let mut visible = std::borrow::Cow::Borrowed(arguments);
    let name = path::base_name(&arguments[0]);
    // Such as `envdir` and `dotenv-run`.
    let uses_all = is_among(name, USERS)
        || name.starts_with("dotenv")
        || name.split(['-', '_']).any(|word| is_among(word, "env envdir"));
    for (at, pair) in arguments.windows(2).enumerate() {
        let assigned = pair[1].split_once('=').map(|(option, rest)| (option, rest.rsplit('=').next().unwrap_or(rest)));
        let (option, file) = assigned.unwrap_or((&pair[0], &pair[1]));
        if (uses_all || takes_a_secret(option, assigned.is_some())) && is_only_secret(process, file) {
            visible.to_mut()[at + 1] = Text::default();
        }
    }
    match takes_input {
        true => process.within(Manner::Child, &mut |process| {
            process.set_input(Text::default());
            unknown::run_unread(process, &visible, commands);
        }),
        false => unknown::run_unread(process, &visible, commands),
    }
}

fn takes_a_secret(option: &str, is_assigned: bool) -> bool {
    let name = option.to_ascii_lowercase();
    (is_assigned || option.starts_with('-'))
        && !name.contains("out")
        && OPTION_WORDS.iter().any(|word| name.contains(word))
}

/// A file that is protected too may be written by whatever gets it.
fn is_only_secret(process: &mut dyn Process<'_>, file: &str) -> bool {
    if file.is_empty() || file.len() > path::LONGEST_PATH {
        return false;
    }
    let real = process.resolve(file, Follow::All);
    process.peek(&real, Detail::Flow).flow.secret.is_some() && !process.surroundings().sensitive.is_protected(&real)
}
