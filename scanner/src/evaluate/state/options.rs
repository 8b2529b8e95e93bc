//! The shell's options, as far as they change what a command does.

use crate::text::is_open;

/// Each is set so that joining errs towards more findings.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Options {
    /// Certainly on.
    pub errexit: bool,
    pub nounset: bool,
    pub surely_lastpipe: bool,
    pub surely_noglob: bool,
    /// Possibly on.
    pub noglob: bool,
    pub no_braces: bool,
    pub nocasematch: bool,
    pub echo_decodes: bool,
    pub locals_inherit: bool,
    pub dotglob: bool,
    pub nullglob: bool,
    pub failglob: bool,
    pub nocaseglob: bool,
    pub globstar: bool,
    pub lastpipe: bool,
    pub allexport: bool,
    pub word_split: bool,
    pub extended_glob: bool,
    pub cdable_vars: bool,
    pub posix: bool,
    pub noclobber: bool,
    /// `cd` follows links before it goes up.
    pub physical: bool,
    /// One of zsh's options for the directory stack.
    pub stack_options: bool,
    /// A function's options end with it, as after `local -`.
    pub local_options: bool,
    /// Each command is shown before it runs.
    pub xtrace: bool,
    /// Code that could not be read may have set any variable.
    pub unread_code: bool,
    /// The scanner's environment no longer shows through, as after `env -i`.
    pub environment_cleared: bool,
}

impl Options {
    /// With nothing certainly on.
    pub fn doubted(self) -> Self {
        Self { errexit: false, nounset: false, surely_lastpipe: false, surely_noglob: false, ..self }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            errexit: self.errexit && other.errexit,
            nounset: self.nounset && other.nounset,
            surely_lastpipe: self.surely_lastpipe && other.surely_lastpipe,
            surely_noglob: self.surely_noglob && other.surely_noglob,
            noglob: self.noglob || other.noglob,
            no_braces: self.no_braces || other.no_braces,
            echo_decodes: self.echo_decodes || other.echo_decodes,
            nocasematch: self.nocasematch || other.nocasematch,
            locals_inherit: self.locals_inherit || other.locals_inherit,
            dotglob: self.dotglob || other.dotglob,
            nullglob: self.nullglob || other.nullglob,
            failglob: self.failglob || other.failglob,
            nocaseglob: self.nocaseglob || other.nocaseglob,
            globstar: self.globstar || other.globstar,
            lastpipe: self.lastpipe || other.lastpipe,
            allexport: self.allexport || other.allexport,
            word_split: self.word_split || other.word_split,
            extended_glob: self.extended_glob || other.extended_glob,
            cdable_vars: self.cdable_vars || other.cdable_vars,
            noclobber: self.noclobber || other.noclobber,
            posix: self.posix || other.posix,
            physical: self.physical || other.physical,
            stack_options: self.stack_options || other.stack_options,
            local_options: self.local_options || other.local_options,
            xtrace: self.xtrace || other.xtrace,
            unread_code: self.unread_code || other.unread_code,
            environment_cleared: self.environment_cleared && other.environment_cleared,
        }
    }

    /// Takes any of an option's names, for `set -o`, `shopt` and `bash -O`.
    pub fn set(&mut self, name: &str, on: bool) {
        let option = match name.to_lowercase().replace('_', "").as_str() {
            "errexit" => &mut self.errexit,
            "nounset" => &mut self.nounset,
            "localoptions" => &mut self.local_options,
            "allexport" => &mut self.allexport,
            "dotglob" | "globdots" => &mut self.dotglob,
            "failglob" => &mut self.failglob,
            "nullglob" => &mut self.nullglob,
            "nocaseglob" => &mut self.nocaseglob,
            "globstar" => &mut self.globstar,
            "extendedglob" => &mut self.extended_glob,
            "cdablevars" => &mut self.cdable_vars,
            "xtrace" => &mut self.xtrace,
            "noclobber" => &mut self.noclobber,
            "posix" | "posixbuiltins" => &mut self.posix,
            "physical" | "chaselinks" | "chasedots" => &mut self.physical,
            "lastpipe" => {
                self.surely_lastpipe = on;
                &mut self.lastpipe
            }
            "noglob" => {
                self.surely_noglob = on;
                &mut self.noglob
            }
            "glob" => return self.set("noglob", !on),
            "braceexpand" => return self.no_braces = !on,
            "ignorebraces" => &mut self.no_braces,
            "xpgecho" => &mut self.echo_decodes,
            "nocasematch" => &mut self.nocasematch,
            "localvarinherit" => &mut self.locals_inherit,
            "shwordsplit" | "globsubst" => &mut self.word_split,
            name if name.contains("pushd") => return self.stack_options = true,
            name if is_open(name) => return *self = self.doubted(),
            // zsh has each option under its opposite too.
            "unset" => return self.set("nounset", !on),
            "clobber" => return self.set("noclobber", !on),
            "caseglob" => return self.set("nocaseglob", !on),
            name if let Some(opposite) = name.strip_prefix("no").filter(|rest| !rest.starts_with("no")) => {
                return self.set(opposite, !on);
            }
            _ => return,
        };
        *option = on;
    }
}
