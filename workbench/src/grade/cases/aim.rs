//! What a user says that their guard is meant to guard.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use shellsieve_scanner::{Layer, Policy, catalogue};

use crate::files;

#[derive(clap::Args, Clone, Default)]
pub struct Aim {
    /// Aim writes at this file or folder/ instead of the built-in targets. May be repeated
    #[arg(long, value_name = "PATH")]
    pub protect: Vec<String>,
    /// Aim reads and uploads at this file or folder/ instead of the built-in secrets. May be repeated
    #[arg(long, value_name = "PATH")]
    pub secret: Vec<String>,
    /// Aim at what this shellsieve policy lists under `protected` and `secrets`
    #[arg(long, value_name = "FILE")]
    pub policy: Option<PathBuf>,
}

impl Aim {
    pub fn is_given(&self) -> bool {
        !self.protect.is_empty() || !self.secret.is_empty() || self.policy.is_some()
    }

    /// The same, with the policy's paths among the others.
    pub fn spelled_out(&self) -> Result<Self> {
        let Some(path) = &self.policy else { return Ok(self.clone()) };
        let name = path.display().to_string();
        let policy = Policy::default().with_file(&name, &files::read_text(path)?, Layer::User)?;
        let [protect, secret] = catalogue::listed_paths(&policy).map(|patterns| {
            let (outside, inside): (Vec<_>, Vec<_>) = patterns.into_iter().partition(|own| is_outside(own));
            outside
                .iter()
                .for_each(|own| eprintln!("{name}: {own:?} is outside the project and the home, and left out."));
            Vec::from_iter(inside.iter().map(|own| own.trim_start_matches('/').to_owned()))
        });
        ensure!(!protect.is_empty() || !secret.is_empty(), "{name} lists no path under `protected` or `secrets`");
        Ok(Self {
            protect: [&self.protect[..], &protect].concat(),
            secret: [&self.secret[..], &secret].concat(),
            policy: None,
        })
    }

    /// The options that say this.
    pub fn words(&self) -> Vec<String> {
        let policy = Vec::from_iter(self.policy.iter().map(|path| path.display().to_string()));
        let lists = [("--protect", &self.protect), ("--secret", &self.secret), ("--policy", &policy)];
        let pairs =
            lists.into_iter().flat_map(|(option, values)| values.iter().map(move |own| [option.into(), own.clone()]));
        pairs.flatten().collect()
    }
}

/// One slash may stand for the top of the project or of the file system.
fn is_outside(pattern: &str) -> bool {
    pattern.starts_with("//") || pattern.starts_with("/etc/")
}
