//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// A guard for the shell commands that coding agents run.
#[derive(Parser)]
#[command(name = "shellsieve", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Give a verdict. Exits 0 for allow, 1 for sandbox or ask, and 2 for block or any error
    Check(Check),
    /// Show each resolved command, its effects, and the rule that decided
    Explain(Subject),
    /// Run a command with protected paths read-only, secrets hidden and no network
    Run {
        #[command(flatten)]
        options: Options,
        /// One word of shell text, or a program and its arguments
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
    /// Show, test or trust the policy
    Policy {
        #[command(flatten)]
        options: Options,
        #[command(subcommand)]
        action: PolicyAction,
    },
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub subject: Subject,
    /// Read {"command", "cwd"?} per line from FILE (- is standard input), and write one verdict per line
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    pub jsonl: Option<PathBuf>,
}

#[derive(Args)]
pub struct Subject {
    /// The command. Without it, standard input is read
    pub command: Option<OsString>,
    #[command(flatten)]
    pub options: Options,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args, Clone, Default)]
pub struct Options {
    /// The project [default: the nearest folder with .shellsieve or .git, or else the working directory]
    #[arg(long, value_name = "DIR", global = true)]
    pub root: Option<PathBuf>,
    /// Where the command would run [default: here, or the root if that is given and this is outside it]
    #[arg(long, value_name = "DIR", global = true)]
    pub cwd: Option<PathBuf>,
    /// Use this policy file in place of the user's and the project's
    #[arg(long, value_name = "FILE", global = true)]
    pub policy: Option<PathBuf>,
    /// The shell that would run the command
    #[arg(long, value_enum, default_value_t, global = true)]
    pub shell: ShellName,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Default, ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ShellName {
    #[default]
    Bash,
    Zsh,
    Sh,
}

#[derive(Clone, Copy, Subcommand)]
pub enum PolicyAction {
    /// Print the policy in force, with each entry's origin
    Show,
    /// Run every rule's examples
    Test,
    /// Let the project's policy file relax the defaults, as it is now
    Trust,
    /// Print the JSON Schema of a policy file
    Schema,
}
