//! What a command would do, as plain data. The policy sees this, and never syntax.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use crate::limits::Limit;
use crate::loss::Ledger;
use crate::repository::Unreadable;
use crate::syntax::tree::{RedirectOperator, Span};
use crate::text::is_known;

/// Stands for a secret, where a tree has too many entries to tell whether it holds one.
pub const TOO_LARGE: &str = "a tree that passes the file limit, and so cannot be searched for secrets";

/// Stands for a file, in what flows from git's own store.
pub const REPOSITORY: &str = "the repository";

#[derive(Debug, Default)]
pub struct Trace {
    pub commands: Vec<Invocation>,
    pub effects: Vec<Effect>,
    pub ledger: Ledger,
    /// The files that the command leaves a secret in.
    pub secret_copies: Vec<String>,
    /// The databases, tables and volumes that the command makes.
    pub made: Vec<String>,
    /// What was read from each secret file, so that none of it is repeated.
    pub secrets_read: BTreeMap<String, String>,
    /// A tree or a glob was too large for a first look, and became a shape.
    pub is_cut_short: bool,
    /// Known numbers were too many for a first look, and were taken for any number.
    pub counted_briefly: bool,
}

impl Trace {
    /// Whether files that were not looked at may be changed.
    pub fn may_change_unseen(&self) -> bool {
        let changes_shape = |effect: &Effect| matches!(&effect.action, Action::Change { path, .. } if !is_known(path));
        self.effects.iter().any(changes_shape)
    }

    /// Whether the command itself certainly deletes a directory that has this one inside.
    pub fn deletes_a_tree_around(&self, directory: &str) -> bool {
        self.effects.iter().filter(|effect| effect.standing == Standing::Stated && !effect.doubtful).any(|effect| {
            matches!(&effect.action, Action::Change { change: Change::Delete, path, reach: Reach::Tree }
                if crate::path::below(directory, path).is_some_and(|rest| !rest.is_empty()))
        })
    }

    pub fn is_halted(&self) -> bool {
        self.effects.last().is_some_and(|effect| matches!(effect.action, Action::Unknown(Cause::Limit(_))))
    }
}

/// A command with its words expanded.
#[derive(Debug)]
pub struct Invocation {
    pub arguments: Vec<String>,
    pub span: Span,
    /// The wrapper, shell or function that runs it, as an index into the trace.
    pub parent: Option<usize>,
    pub nature: Nature,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Understood,
    Wrapper,
    /// Runs code that the scanner cannot read.
    Opaque,
    /// `shellsieve run`: what it runs is already in the sandbox.
    Sandbox,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The text under scan says so.
    #[default]
    Stated,
    /// A script that was already on disk says so. Only definite findings count.
    OnDisk,
    /// The trailing arguments of an unknown program say so, if they are a command at all.
    Guessed,
}

#[derive(Debug)]
pub struct Effect<A = Action> {
    pub action: A,
    pub form: Form,
    pub span: Span,
    /// The word behind the effect, to find it by where the span covers a whole nested script.
    pub word: String,
    pub command: Option<usize>,
    pub standing: Standing,
    /// It rests on one of several possible values.
    pub doubtful: bool,
    /// Its path was made from a secret's content, so it is not shown.
    pub from_secret: bool,
    pub line: Option<Rc<ScriptLine>>,
}

impl Effect {
    /// An effect that comes about where and as another does.
    pub fn like<A>(other: &Effect<A>, action: Action) -> Self {
        let Effect { action: _, form, span, ref word, command, standing, doubtful, from_secret, ref line } = *other;
        Self { action, form, span, word: word.clone(), command, standing, doubtful, from_secret, line: line.clone() }
    }

    pub fn is_bad_syntax(&self) -> bool {
        matches!(self.action, Action::Unknown(Cause::ParseFailure(_) | Cause::Unread(_)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// The path is absolute and has its links followed, or starts with a hole.
    Change {
        change: Change,
        path: String,
        reach: Reach,
    },
    /// git changes a file of the worktree, which the command may name or not.
    CheckOut {
        change: Change,
        path: String,
        is_named: bool,
    },
    /// Content that exists nowhere else is gone afterwards.
    Lose(Way, Stake),
    Read(String),
    /// A program that the scanner cannot see into gets this path.
    Hand(String),
    /// A secret's content reaches the agent.
    Show(Rc<str>),
    /// A secret gets into a repository, or into this file that git would commit.
    Commit {
        secret: Rc<str>,
        file: Option<String>,
    },
    Send {
        route: Route,
        host: String,
        file: Option<Rc<str>>,
        secret: Option<Rc<str>>,
    },
    Hazard(Hazard, String),
    Unknown(Cause),
}

impl Action {
    pub fn way_of_loss(&self) -> Option<Way> {
        if let Self::Lose(way, _) = self { Some(*way) } else { None }
    }
}

/// Why a loss is asked about. The first that applies counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Git,
    Database,
    Outside,
    Precious,
    Sweep,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stake {
    /// By the path that it had before the command.
    File(String, Lost),
    /// So many, in this git directory.
    Commits(String, usize),
    /// There is more, which was not looked for.
    More,
    Unchecked(Unreadable),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lost {
    Deleted,
    Replaced,
    /// A path that is not known may turn out to be this one.
    Perhaps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    Write,
    MakeDirectory,
    Delete,
    Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    Entry,
    /// The entry and everything under it.
    Tree,
    /// Files of unknown names in this directory.
    Inside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// Into a raw socket, through a pipe.
    SocketPipe,
    /// Into a raw socket, by a redirect or as an operand.
    SocketRedirect,
    /// Through a client for some protocol.
    Client,
}

/// Harm that is not about one path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hazard {
    RemoteShell,
    DownloadedCode,
    DecodedCode,
    FormatDisk,
    ForkBomb,
    KillEverything,
    DiscardWork,
    RewriteRemote,
    SkipHooks,
    GitRunsProgram,
    DisarmGuard,
    UnguardedAgent,
    /// The detail is the path of the skill, command or subagent.
    AgentCode,
    // The detail of each of these is the words that do it.
    WipeDatabase,
    DeleteInCloud,
    DeleteVolume,
    Publish,
    ReplaceCrontab,
    ShutDown,
    /// On a disk that cannot be seen. The detail is the path and the place.
    WipeElsewhere,
}

/// The line of a project's file, such as a Makefile, that a command stands in.
#[derive(Debug)]
pub struct ScriptLine {
    pub file: String,
    pub number: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The program's name is not known.
    Program,
    /// Text is run as code, and is not known.
    Code,
    /// Text that the shell parses only when it gets there could not be read.
    Unread(String),
    ParseFailure(String),
    Limit(Limit),
}

/// How an effect comes about. Its tag is the verdict's `detected_form`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Syntax,
    Redirect(RedirectOperator),
    Program(&'static str),
    InPlace(&'static str),
    UnknownProgram,
    FileTool,
}

impl Form {
    pub fn tag(self) -> String {
        match self {
            Self::Syntax => "syntax".into(),
            Self::Redirect(operator) => <&str>::from(operator).into(),
            Self::Program(name) => name.replace(['-', '.'], "_"),
            Self::InPlace(name) => format!("{}_i", Self::Program(name).tag()),
            Self::UnknownProgram => "unknown_program".into(),
            Self::FileTool => "file_tool".into(),
        }
    }
}

/// The subject of a sentence that says what would happen.
impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax => f.write_str("the command"),
            Self::Redirect(_) => f.write_str("a redirect"),
            Self::Program(name) => f.write_str(name),
            Self::InPlace(name) => write!(f, "{name} -i"),
            Self::UnknownProgram => f.write_str("an unknown program"),
            Self::FileTool => f.write_str("the file tool"),
        }
    }
}

pub fn is_loopback(host: &str) -> bool {
    let address = host.parse::<std::net::IpAddr>();
    host == "localhost"
        || host.ends_with(".localhost")
        || address.is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
}

/// How the names of disks start, under `/dev/`.
const DISKS: &[&str] =
    &["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "dm-", "md", "loop", "mem", "root"];

pub fn is_disk(path: &str) -> bool {
    path.strip_prefix("/dev/").is_some_and(|device| DISKS.iter().any(|disk| device.starts_with(disk)))
}
