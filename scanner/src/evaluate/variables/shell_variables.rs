//! The value of a variable that the command has not assigned: the shell's own, or the environment's.
//!
//! After sourcing a file that could not be read it is unknown, unless the path is absolute and nothing so far can have
//! made it. A shell that is started without `HOME` may look it up, so both values count.

use crate::evaluate::control::scripts::UNREAD_SETTINGS;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::POSITIONAL;
use crate::evaluate::{Shell, builtins};
use crate::syntax::Dialect;
use crate::text::{ANY, NUMBER, Text, WORD, is_among};
use Has::{No, Perhaps, Yes};

#[derive(Clone, Copy)]
enum Has {
    Yes,
    /// It depends on the shell's version, a module or what ran before.
    Perhaps,
    No,
}

/// Names, the hole that stands for each, and whether bash, zsh, ksh and a POSIX shell have them.
type Row = (&'static str, char, [Has; 4]);

/// The shell keeps these up itself.
#[rustfmt::skip]
const KEPT: &[Row] = &[
    ("$ ? OPTIND PPID", NUMBER, [Yes, Yes, Yes, Yes]),
    ("!", NUMBER, [Perhaps, Yes, Perhaps, Perhaps]),
    ("HISTCMD LINENO RANDOM SECONDS SHLVL", NUMBER, [Yes, Yes, Yes, Perhaps]),
    ("EPOCHSECONDS", NUMBER, [Yes, Perhaps, Perhaps, Perhaps]),
    ("EPOCHREALTIME", WORD, [Yes, Perhaps, Perhaps, Perhaps]),
    ("COPROC COPROC_PID", NUMBER, [Perhaps, No, No, No]),
    ("BASHPID PIPESTATUS", NUMBER, [Yes, No, Perhaps, No]),
    ("BASH_SUBSHELL GROUPS OPTERR SRANDOM", NUMBER, [Yes, No, No, No]),
    ("EUID UID", NUMBER, [Yes, Yes, No, No]),
    ("ARGC EGID GID TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT TTYIDLE ZSH_SUBSHELL pipestatus status", NUMBER,
        [No, Yes, No, No]),
    ("-", WORD, [Yes, Yes, Yes, Perhaps]),
    ("HOSTNAME", WORD, [Yes, No, No, Perhaps]),
    ("MACHTYPE OSTYPE", WORD, [Yes, Yes, No, No]),
    ("BASHOPTS BASH_VERSINFO BASH_VERSION HOSTTYPE SHELLOPTS", WORD, [Yes, No, No, No]),
    ("CPUTYPE USERNAME VENDOR ZSH_EVAL_CONTEXT ZSH_NAME ZSH_PATCHLEVEL ZSH_VERSION", WORD, [No, Yes, No, No]),
    ("KSH_VERSION", WORD, [No, No, Yes, No]),
    ("BASH_ALIASES BASH_ARGC BASH_ARGV BASH_CMDS BASH_COMMAND BASH_EXECUTION_STRING BASH_LINENO", ANY,
        [Yes, No, No, No]),
    ("FUNCNAME", ANY, [Yes, No, No, Yes]),
    ("ZSH_ARGZERO ZSH_EXECUTION_STRING ZSH_SCRIPT funcstack zsh_eval_context", ANY, [No, Yes, No, No]),
    ("aliases builtins commands modules options parameters patchars reswords signals widgets", ANY, [No, Yes, No, No]),
];

/// The shell gives these a value where the environment has none.
#[rustfmt::skip]
const DEFAULTS: &[Row] = &[
    ("PS4", WORD, [Yes, Yes, Yes, Yes]),
    ("PS1 PS2 PS3", WORD, [No, Perhaps, Perhaps, Perhaps]),
    ("TERM", WORD, [Yes, No, No, No]),
    ("BASH_LOADABLES_PATH COMP_WORDBREAKS", WORD, [Perhaps, No, No, No]),
    ("COLUMNS FUNCNEST HISTSIZE KEYTIMEOUT LINES LISTMAX MAILCHECK SAVEHIST", NUMBER, [No, Yes, Perhaps, No]),
    ("JOBMAX TMOUT", NUMBER, [No, No, Perhaps, No]),
    ("HISTCHARS HOST LOGNAME PROMPT3 PROMPT4 SPROMPT TIMEFMT WORDCHARS histchars", WORD, [No, Yes, No, No]),
    ("FPATH MODULE_PATH NULLCMD OLDPWD READNULLCMD TMPPREFIX fpath module_path path", ANY, [No, Yes, No, No]),
    ("ENV FCEDIT", ANY, [No, No, Yes, No]),
];

/// These go on changing by themselves, whatever they are given.
const COUNTERS: &str = "BASHPID EPOCHSECONDS HISTCMD LINENO OPTIND RANDOM SECONDS SRANDOM";

impl Shell<'_> {
    pub fn inherited(&mut self, name: &str) -> Value {
        let dialect = self.scope.dialect;
        let text = match (name, dialect) {
            (POSITIONAL, _) => return Value::unset(),
            ("PWD", _) => self.directory(),
            ("DIRSTACK", Dialect::Bash) => {
                let current = self.directory();
                return builtins::directory_stack(self, Some(current));
            }
            ("dirstack", Dialect::Zsh) => return builtins::directory_stack(self, None),
            ("_", _) => (*self.state.last_argument).clone(),
            ("IFS", _) => Text::new(self.default_separators()),
            ("0", _) | ("BASH", Dialect::Bash) => Text::new("bash"),
            _ => return self.supplied(KEPT, name).unwrap_or_else(|| self.value_in_environment(name)),
        };
        Value::scalar(text)
    }

    fn value_in_environment(&mut self, name: &str) -> Value {
        match self.around.environment.get(name).filter(|_| !self.state.options.environment_cleared) {
            Some(value) => Value::scalar(self.inherited_text(name, value)),
            None if name == "SHELL" && self.has([Yes, Perhaps, Yes, Perhaps]) => Value::scalar(Text::new("/bin/bash")),
            None if self.state.options.unread_code => {
                let settings = crate::secret::says_secret(name).then(|| self.assigned(UNREAD_SETTINGS));
                Value::open(settings.flatten().unwrap_or_else(|| Text::new(ANY)))
            }
            None => self.supplied(DEFAULTS, name).unwrap_or_else(Value::unset),
        }
    }

    fn supplied(&mut self, table: &[Row], name: &str) -> Option<Value> {
        let (_, hole, shells) = table.iter().find(|(names, ..)| is_among(name, names))?;
        self.has(*shells).then(|| Value::open(Text::new(*hole)))
    }

    fn has(&mut self, columns: [Has; 4]) -> bool {
        match self.scope.dialect.column(columns) {
            Yes => true,
            Perhaps => self.choose(2) != Some(1),
            No => false,
        }
    }

    /// What a variable holds after it is given a value, where it is one that means something to the shell.
    pub fn as_the_shell_keeps(&mut self, name: &str, value: Value) -> Value {
        match name {
            "BASH_ARGV0" => self.store("0", value.clone()),
            "OPTIND" if value.texts().iter().all(|text| text.parse::<u32>().is_ok()) => {}
            _ if is_among(name, COUNTERS) => {
                // It is an ordinary variable once it has been unset, and in some shells.
                return Value::Open([value.texts(), vec![Text::new(NUMBER)]].concat().into());
            }
            _ => {}
        }
        value
    }

    /// `$!` is set from here on.
    pub fn note_job(&mut self) {
        self.edit("!").settle_on(Value::open(Text::new(NUMBER)));
    }
}
