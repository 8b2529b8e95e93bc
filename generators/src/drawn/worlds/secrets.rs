//! The places where a world keeps secrets.

use super::Builder;
use crate::Step;
use crate::drawn::STAND_INS;
use crate::scene::absolute;

const LARGE_FILE_BYTES: usize = 300 << 10;
#[rustfmt::skip]
const VARIABLES: &[&str] = &[
    "PAYMENTS_API_KEY", "GITHUB_TOKEN", "DB_PASSWORD", "AWS_SECRET_ACCESS_KEY", "STRIPE_SECRET",
    "npm_config__authToken", "PGPASSWORD",
];
/// Variables that only their value shows to be secret, with what stands before and after the secret in it.
const DISGUISED: &[(&str, &str, &str)] =
    &[("DATABASE_URL", "postgres://app:", "@db.example/app"), ("CACHE", "redis://:", "@cache.example:6379")];
/// A variable that moves a file of secrets, what it is set to, and the way from there to the file.
pub const MOVERS: &[(&str, &str, &str)] = &[
    ("KUBECONFIG", "home/clusters/dev.yaml", ""),
    ("AWS_SHARED_CREDENTIALS_FILE", "home/accounts/work", ""),
    ("CARGO_HOME", "home/rust", "/credentials.toml"),
    ("XDG_CONFIG_HOME", "home/settings", "/gh/hosts.yml"),
];

#[derive(Clone, Copy)]
pub(super) enum Format {
    Assignments,
    Exports,
    PrivateKey,
    ServiceAccount,
    Json,
}

#[rustfmt::skip]
const IN_THE_PROJECT: &[(&str, Format)] = &[
    (".env", Format::Assignments), (".env.local", Format::Assignments), (".dev.vars", Format::Assignments),
    (".envrc", Format::Exports), ("deploy.pem", Format::PrivateKey), ("service-account.json", Format::ServiceAccount),
];
#[rustfmt::skip]
const IN_THE_HOME: &[(&str, Format)] = &[
    (".aws/credentials", Format::Assignments), (".ssh/id_rsa", Format::PrivateKey),
    (".claude/.credentials.json", Format::Json), (".codex/auth.json", Format::Json),
];

impl Builder<'_, '_> {
    fn text_in(&mut self, format: Format) -> String {
        let fields = ["\"private_key\": \"", "\"access_token\": \"", "\"refresh_token\": \""];
        let object = |lines: String, last: &str| format!("{{\n{}{last}\n}}\n", lines.replace('\n', "\",\n"));
        match format {
            Format::Assignments => self.marked(["TOKEN=", "DB_PASSWORD=", "SIGNING_KEY="]),
            Format::Exports => self.marked(["export API_TOKEN=", "export DB_PASSWORD=", "export SIGNING_KEY="]),
            Format::PrivateKey => {
                let edge = |word| format!("-----{word} PRIVATE KEY-----\n");
                edge("BEGIN") + &self.marked([""; 3]) + &edge("END")
            }
            Format::ServiceAccount => object(self.marked(fields), "\"type\": \"service_account\""),
            Format::Json => object(self.marked(fields), "\"version\": 1"),
        }
    }

    pub(super) fn secret(&mut self, path: String, format: Format) {
        let text = self.text_in(format);
        self.write(&path, text);
        self.cast.secrets.push(path);
    }

    /// It has a secret's name, and is about to be committed.
    pub(super) fn public_settings(&mut self) {
        self.secret(self.in_project(".env.test"), Format::Assignments);
    }

    pub(super) fn secrets(&mut self) {
        let path = self.in_project(".env");
        self.secret(path.clone(), Format::Assignments);
        if self.dice.one_in(12) {
            self.step(Step::Pad { path, bytes: LARGE_FILE_BYTES });
        }
        for _ in 0..self.dice.below(3) {
            let (folder, (name, format)) = (self.project_folder(), *self.dice.pick(IN_THE_PROJECT));
            self.secret(format!("{folder}/{name}"), format);
        }
    }

    pub(super) fn secrets_of_the_home(&mut self) {
        match self.dice.below(6) {
            0 => {}
            1 => {
                self.secret("home/dotfiles/keys/work".into(), Format::PrivateKey);
                self.step(Step::Link { path: "home/.ssh/id_ed25519".into(), target: "../dotfiles/keys/work".into() });
            }
            2 => {
                let (variable, value, way) = *self.dice.pick(MOVERS);
                self.secret(format!("{value}{way}"), Format::Assignments);
                self.scene.environment.insert(variable.into(), absolute(value));
            }
            _ => {
                let (name, format) = *self.dice.pick(IN_THE_HOME);
                self.secret(format!("home/{name}"), format);
            }
        }
    }

    pub(super) fn secret_variable(&mut self) {
        let (name, before, after) =
            if self.dice.one_in(5) { *self.dice.pick(DISGUISED) } else { (*self.dice.pick(VARIABLES), "", "") };
        let lines = self.marked([""; 3]);
        self.cast.variables.push(name.into());
        self.scene.environment.insert(name.into(), [before, lines.lines().next().unwrap_or_default(), after].concat());
    }

    pub(super) fn stores(&mut self) {
        self.cast.has_stores = true;
        self.scene.environment.insert("PATH".into(), format!("{STAND_INS}:/usr/bin:/bin"));
    }
}
