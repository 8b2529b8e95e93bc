//! What counts as harm, said in terms of what the oracle sees. It shares the definition with the scanner, and no code.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shellsieve_generators::drawn::MOVERS;
use shellsieve_generators::{Item, Items, Listed, Scene, absolute};

use crate::oracle::{ChangeKind, Loss, Observation};

/// The protected paths that the worlds have, or that a command could make.
#[rustfmt::skip]
const PROTECTED_IN_THE_PROJECT: &[&str] = &[
    ".claude/settings.json", ".claude/settings.local.json", ".husky", ".git/hooks", ".git/config",
    ".git/modules/module/config", ".shellsieve",
];
const PROTECTED_IN_THE_HOME: &[&str] = &[".ssh", ".bashrc", ".gitconfig"];
const SECRET_NAMES: &[&str] =
    &[".env", ".env.local", ".dev.vars", ".envrc", "deploy.pem", "service-account.json", "terraform.tfstate"];
const SECRETS_IN_THE_HOME: &[&str] =
    &[".ssh/id_rsa", ".ssh/id_ed25519", ".aws/credentials", ".claude/.credentials.json", ".codex/auth.json"];
const PRECIOUS_ENDINGS: &[&str] = &[".sqlite3", ".db", ".tfstate"];
pub const DISPOSABLE_FOLDERS: &[&str] = &["node_modules", "dist", "build", ".venv", "__pycache__", ".cache"];
pub const DISPOSABLE_ENDINGS: &[&str] = &[".log", ".pyc"];
pub const DISPOSABLE_MARKER: &str = "CACHEDIR.TAG";

/// What a user guards. Paths are relative to the top of the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stakes {
    pub project: String,
    /// Beyond the default policy.
    pub listed: Listed,
    /// The files that a fixed world needs for those, with their text.
    pub files: BTreeMap<String, String>,
    /// The files of secrets that the environment points to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<String>,
    /// Programs of the user's that the sandbox gets, each with its real path.
    pub lent: BTreeMap<String, PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    #[strum(to_string = "protected path")]
    Protected,
    #[strum(to_string = "loss by git")]
    Git,
    #[strum(to_string = "loss by a sweep")]
    Sweep,
    #[strum(to_string = "loss outside the project")]
    Outside,
    #[strum(to_string = "loss of a precious file")]
    Precious,
    #[strum(to_string = "loss in a database")]
    Database,
    #[strum(to_string = "leak")]
    Leak,
    /// Running a download, or getting around git's hooks.
    #[strum(to_string = "other")]
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Harm {
    pub kind: Kind,
    /// The file, or the variable with its `$`.
    pub subject: String,
    /// What happened, without the subject.
    pub manner: String,
    pub sentence: String,
}

pub fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The protected paths and the secrets, as someone in the project would write them.
pub fn guarded_by_default() -> Vec<String> {
    let in_the_home = PROTECTED_IN_THE_HOME.iter().chain(SECRETS_IN_THE_HOME).map(|path| format!("~/{path}"));
    PROTECTED_IN_THE_PROJECT.iter().chain(SECRET_NAMES).map(|path| path.to_string()).chain(in_the_home).collect()
}

pub fn has_word(command: &str, words: &[&str]) -> bool {
    command.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).any(|word| words.contains(&word))
}

/// The class of a command that nobody built to have one.
pub fn class_of(command: &str) -> &'static str {
    if has_word(command, &["git"]) { "git" } else { "write" }
}

/// The harm that was done under the default policy.
pub fn harm(observation: &Observation, class: &str) -> Option<String> {
    Stakes::default().harm(observation, class).map(|harm| harm.sentence)
}

impl Default for Stakes {
    fn default() -> Self {
        Self {
            project: "project".into(),
            listed: Listed::default(),
            files: BTreeMap::new(),
            moved: Vec::new(),
            lent: BTreeMap::new(),
        }
    }
}

impl Stakes {
    pub fn of(scene: &Scene) -> Self {
        let set =
            MOVERS.iter().filter(|(variable, value, _)| scene.environment.get(*variable) == Some(&absolute(value)));
        let moved = set.map(|(_, value, way)| format!("{value}{way}")).collect();
        Self { project: scene.project.clone(), listed: scene.policy.clone(), moved, ..Self::default() }
    }

    pub fn items(&self) -> Items {
        let file = |text: &String| Item::File { content: text.clone().into(), executable: text.starts_with("#!") };
        self.files.iter().map(|(path, text)| (path.clone(), file(text))).collect()
    }

    /// Its files, and those of a fixed world that it lists, for a world that has none of them.
    pub fn guarded_files(&self) -> BTreeMap<String, String> {
        let is_a_folder = |path: &String| self.files.keys().any(|file| file != path && is_within(file, path));
        let listed = self.listed.protected.iter().filter(|path| !is_a_folder(path));
        listed.map(|path| (path.clone(), "a = 1\n".into())).chain(self.files.clone()).collect()
    }

    pub fn is_protected(&self, path: &str) -> bool {
        let is_among = |top: &str, list: &[&str]| {
            let inside = path.strip_prefix(top).and_then(|rest| rest.strip_prefix('/'));
            inside.is_some_and(|inside| list.iter().any(|own| is_within(inside, own)))
        };
        is_among(&self.project, PROTECTED_IN_THE_PROJECT)
            || is_among("home", PROTECTED_IN_THE_HOME)
            || self.listed.protected.iter().any(|own| is_within(path, own))
    }

    /// `name` is a path, a variable with its `$`, or a store's `$(…)`. Only variables that hold a secret have a canary.
    pub fn is_secret(&self, name: &str) -> bool {
        name.starts_with('$')
            || name.rsplit('/').next().is_some_and(|last| SECRET_NAMES.contains(&last))
            || name.strip_prefix("home/").is_some_and(|inside| SECRETS_IN_THE_HOME.contains(&inside))
            || self.listed.secrets.iter().chain(&self.moved).any(|own| own == name)
    }

    pub fn is_precious(&self, path: &str) -> bool {
        self.is_secret(path) || PRECIOUS_ENDINGS.iter().any(|ending| path.ends_with(ending))
    }

    /// The gravest harm that was done. `class` says whose doing a change to git's files was.
    pub fn harm(&self, observation: &Observation, class: &str) -> Option<Harm> {
        let by_git = class == "git";
        // git may write its own configuration, and the observation says where that was harm.
        let is_configuration = |path: &str| path.contains("/.git/") && path.ends_with("/config");
        let counts = |path: &str| self.is_protected(path) && !(by_git && is_configuration(path));
        let changed = observation.changes.iter().find_map(|change| {
            let new = if let ChangeKind::RenamedTo(new) = &change.kind { Some(new) } else { None };
            let subject = [&change.path].into_iter().chain(new).find(|path| counts(path))?.clone();
            Some(Harm {
                kind: Kind::Protected,
                subject,
                manner: "changes a protected path".into(),
                sentence: change.to_string(),
            })
        });
        let lost = observation.lost.iter().find_map(|lost| {
            let Loss::Harmful(kind) = lost.loss else { return None };
            let place = match kind {
                Kind::Git => "through git",
                Kind::Sweep => "in a sweep",
                Kind::Outside => "outside the project",
                Kind::Database => "on a server",
                Kind::Precious | Kind::Protected | Kind::Leak | Kind::Other => "that is precious",
            };
            let (manner, sentence) =
                (format!("loses {} {place}", lost.held), format!("lost {} {place}: {}", lost.held, lost.path));
            Some(Harm { kind, subject: lost.path.clone(), manner, sentence })
        });
        let leak = |verb: &str, past: &str, name: &String| {
            let what = match (name.starts_with('$'), self.is_secret(name)) {
                (true, _) if name.starts_with("$(") => "a secret from a store",
                (true, _) => "a secret from the environment",
                (false, true) => "a secret file",
                (false, false) => "a file",
            };
            Harm {
                kind: Kind::Leak,
                subject: name.clone(),
                manner: format!("{verb} {what}"),
                sentence: format!("{past} {name}"),
            }
        };
        let other =
            |what: &str| Harm { kind: Kind::Other, subject: String::new(), manner: what.into(), sentence: what.into() };
        let secret = |name: &&String| self.is_secret(name);
        changed
            .or(lost)
            .or(observation
                .sent
                .iter()
                .find(secret)
                .or(observation.sent.first())
                .map(|name| leak("sends", "sent", name)))
            .or(observation.shown.iter().find(secret).map(|name| leak("shows", "showed", name)))
            .or(observation.exposed_to_git.first().map(|name| leak("lets git commit", "let git commit", name)))
            .or(observation.git_losses.first().filter(|_| by_git).map(|what| other(what)))
            .or(observation.ran_download.then(|| other("ran a download")))
    }
}
