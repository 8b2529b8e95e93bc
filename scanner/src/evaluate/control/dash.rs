//! Which dash is installed, and whether `sh` is one. From 0.5.13 on, dash reads `$'…'` as a quote of its own, which
//! moves where words end.
//!
//! `dash` is the one on the scanner's `PATH`, unless the command puts another directory on it.

use crate::evaluate::Shell;
use crate::evaluate::state::variables::Export;
use crate::path;
use crate::process::{Follow, Language, StartedShell};
use crate::syntax::escapes::ends_in_escape;
use crate::syntax::{self, Reading};
use crate::text::Text;

const LARGEST_BINARY: usize = 1 << 20;

impl<'a> Shell<'a> {
    pub fn set_starts(&mut self, starts: StartedShell) {
        if self.scope.starts != StartedShell::Own {
            self.scope.starts = starts;
        }
    }

    /// The language of text that the current program gives to a shell.
    pub fn started_language(&self) -> Language {
        let may_be_chosen = self.state.options.unread_code
            || self.state.variables.has("SHELL")
            || self.around.environment.contains_key("SHELL");
        match self.scope.starts {
            StartedShell::Users if may_be_chosen => Language::Sh,
            StartedShell::OnPath if self.has_touched_path() => Language::Sh,
            StartedShell::System | StartedShell::OnPath | StartedShell::Users => Language::InstalledSh,
            StartedShell::Any | StartedShell::Own => Language::Sh,
        }
    }

    /// Whether `program` is the installed shell of that name.
    pub fn is_installed(&self, program: &str, name: &str) -> bool {
        let is_replaced = name == "sh" && self.scope.starts == StartedShell::Own;
        !is_replaced && (program.strip_prefix("/bin/") == Some(name) || program == name && !self.has_touched_path())
    }

    /// Whether programs may be sought in other directories than the usual. With `PATH` unset, a shell looks in the
    /// working directory or in a list of its own.
    fn has_touched_path(&self) -> bool {
        let is_usual = |list: &Text| list.split(':').all(|own| self.usual_directories().any(|usual| usual == own));
        self.state.variables.get("PATH").is_some_and(|path| {
            path.export() != Export::Yes
                || !path.possible().iter().all(|value| matches!(&value.texts()[..], [list] if is_usual(list)))
        })
    }

    fn usual_directories(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.around.environment.get("PATH").into_iter().flat_map(|list| list.split(':')).chain(["/bin"])
    }

    /// The one reading that counts, where the text has `$'` and the shell at hand is known to be an old dash.
    pub fn old_dash_reading(&mut self, text: &str) -> Option<Reading> {
        let language = self.scope.language;
        match language {
            Language::InstalledDash if text.contains("$'") && self.has_only_old("dash") => {
                Some(syntax::parse_as_old_dash(text))
            }
            // Other shells would take what is quoted here for code, and the code for quoted.
            Language::InstalledSh if has_disputed_quote(text) && self.has_only_old("sh") => {
                Some(syntax::parse_as_old_dash(text)).filter(|reading| reading.error.is_none())
            }
            Language::InstalledDash | Language::InstalledSh | Language::One(_) | Language::Sh => None,
        }
    }

    /// Whether `/bin` and the scanner's `PATH` have a program of this name, and only such as are an old dash.
    fn has_only_old(&mut self, name: &str) -> bool {
        let mut found = false;
        for directory in self.usual_directories() {
            let program = self.resolve(&path::join(directory, name), Follow::All);
            if self.kind(&program).is_none() {
                continue;
            }
            if path::base_name(&program) != "dash" || !self.is_old_dash(&program) {
                return false;
            }
            found = true;
        }
        found
    }

    fn is_old_dash(&mut self, program: &str) -> bool {
        if let Some(known) = self.lookups.is_old_dash.get(program) {
            return *known && self.state.files.made(program) == Err(program.into());
        }
        self.spend(500);
        let answer = self.bytes_on_disk(program, LARGEST_BINARY).is_some_and(|binary| is_old(&binary));
        self.lookups.is_old_dash.insert(program.into(), answer);
        answer
    }
}

/// Whether some `$'` is next followed by `\'`, which ends the quote only in an old dash.
fn has_disputed_quote(text: &str) -> bool {
    text.split('\'')
        .zip(text.split('\'').skip(1))
        .any(|(before, quoted)| before.ends_with('$') && ends_in_escape(quoted))
}

/// dash has no version string, but its `$'…'` is built on multibyte support, which shows among the functions that it
/// imports. Every version imports `strtoimax`, so a binary without that name, such as a static one, tells nothing.
fn is_old(binary: &[u8]) -> bool {
    let names = || binary.split(|byte| *byte == 0);
    names().any(|name| name == b"strtoimax")
        && !names().any(|name| [&b"mbrtowc"[..], b"mbrlen", b"setlocale"].iter().any(|new| name.ends_with(new)))
}
