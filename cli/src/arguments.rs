//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::agents::Agent;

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
    /// Guard the coding agents that are used here
    Init(Installation),
    /// Undo `init`
    Uninstall(Installation),
    /// Probe each installed hook, and explain what is wrong. Exits 1 if anything is
    Doctor,
    /// Show the latest decisions, and the rules that interrupt most
    Log {
        /// How many decisions to show
        #[arg(long, value_name = "N", default_value_t = 20)]
        last: usize,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        /// Show what interrupts most, each with the narrowest policy lines that would allow it
        #[arg(long)]
        summary: bool,
    },
    /// Scan earlier calls under the present policy, and show what would change. Nothing is executed
    Replay(Replay),
    /// Let an agent do one thing that it was told to ask about
    AllowOnce {
        /// The code in the refusal
        code: String,
    },
    /// Block every guarded agent until `resume`
    Halt,
    /// Undo `halt`
    Resume,
    /// Judge the tool call that an agent describes on standard input. Exits 2 to block it
    Hook(Hook),
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Man,
}

impl Command {
    /// Reads the command line. The hook runs before every command, so it is spared the other commands' parsers.
    pub fn from_process() -> Self {
        let words: Vec<OsString> = std::env::args_os().collect();
        match words.get(1..).unwrap_or_default() {
            [only] if only == "hook" => Self::Hook(Hook::default()),
            all @ [first, ..]
                if first == "hook"
                    && let Ok(hook) = Hook::try_parse_from(all) =>
            {
                Self::Hook(hook)
            }
            _ => Arguments::parse_from(words).command,
        }
    }
}

#[derive(Args)]
pub struct Installation {
    /// Only this agent. May be repeated [default: all that are found]
    #[arg(long, value_enum, value_name = "NAME")]
    pub agent: Vec<Agent>,
    /// In the user's own settings, for every project, in place of this project's
    #[arg(long)]
    pub user: bool,
    /// Say what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Replay {
    /// Logs, transcripts of Claude Code or Codex, or folders of them [default: shellsieve's own log]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Read all of this agent's transcripts. May be repeated
    #[arg(long, value_enum, value_name = "NAME")]
    pub agent: Vec<Agent>,
    /// Use this policy file in place of the user's and the project's
    #[arg(long, value_name = "FILE")]
    pub policy: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

// The hidden options are the shim's. Shims get committed, so later releases must still accept them.
#[derive(Parser, Default)]
pub struct Hook {
    /// The caller, where the payload does not show it
    #[arg(long, value_enum, value_name = "NAME")]
    pub agent: Option<Agent>,
    /// Answer in this version of the shim's protocol
    #[arg(long, hide = true, value_parser = clap::value_parser!(u8).range(1..=1))]
    pub shim: Option<u8>,
    /// Only say whether the shim may use its cache
    #[arg(long, hide = true, requires = "shim")]
    pub probe: bool,
    /// The project that the shim belongs to
    #[arg(long, hide = true)]
    pub root: Option<PathBuf>,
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

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum, strum::IntoStaticStr)]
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
    /// Print the hash of the project's policy, which a line of ~/.config/shellsieve/trusted may pin
    Hash,
    /// Print the JSON Schema of a policy file
    Schema,
}
