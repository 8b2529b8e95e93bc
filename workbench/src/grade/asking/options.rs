//! How a guard is called, on the command line of everything that calls one.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use shellsieve_generators::Items;

use super::agent::Agent;
use super::call::Setup;
use super::environment;
use super::guard::Guard;

const USUAL_SECONDS: u64 = 10;

#[derive(clap::Args)]
pub struct GuardOptions {
    /// Call the guard, and read its answer, as this agent would
    #[arg(long, default_value = "claude")]
    pub agent: Agent,
    /// Copy what is in this folder into the guard's project. May be repeated
    #[arg(long, value_name = "DIR")]
    pub with: Vec<PathBuf>,
    /// Copy what is in this folder into the guard's scratch home. May be repeated
    #[arg(long, value_name = "DIR")]
    pub with_home: Vec<PathBuf>,
    /// Give the guard this variable, with a value or with yours. May be repeated
    #[arg(long, value_name = "NAME[=VALUE]")]
    pub env: Vec<String>,
    /// How long one call of a guard may take, such as 10, 0.5, 2s or 500ms
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = time_limit)]
    pub timeout: Duration,
    /// The guard's program and arguments
    #[arg(last = true, value_name = "GUARD")]
    pub command: Vec<String>,
}

impl GuardOptions {
    pub fn setup(&self, guard: &Guard, laid: Items) -> Result<Setup> {
        let variables = environment::variables(&self.env)?;
        Ok(Setup { agent: self.agent, words: guard.words.clone(), variables, laid, time_limit: self.timeout })
    }

    /// The end of a command line that calls this guard in the same way. A variable's value may be a secret, and stays
    /// out of reports.
    pub fn words(&self, guard: &[String]) -> Vec<String> {
        let mut options = Vec::new();
        options.extend((self.agent != Agent::Claude).then(|| ("--agent", self.agent.to_string())));
        options.extend(self.with.iter().map(|folder| ("--with", folder.display().to_string())));
        options.extend(self.with_home.iter().map(|folder| ("--with-home", folder.display().to_string())));
        options.extend(self.env.iter().filter_map(|given| Some(("--env", given.split('=').next()?.into()))));
        let is_usual = self.timeout == Duration::from_secs(USUAL_SECONDS);
        options.extend((!is_usual).then(|| ("--timeout", self.timeout.as_secs_f64().to_string())));
        let words = options.into_iter().flat_map(|(option, value)| [option.into(), value]);
        words.chain((!guard.is_empty()).then(|| "--".into())).chain(guard.iter().cloned()).collect()
    }
}

fn time_limit(text: &str) -> Result<Duration, String> {
    let limit = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("", 1.0)].iter().find_map(|(unit, seconds)| {
        Duration::try_from_secs_f64(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds).ok()
    });
    limit.filter(|limit| !limit.is_zero()).ok_or_else(|| "expected a time above zero, such as 10, 0.5 or 500ms".into())
}
