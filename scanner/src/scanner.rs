//! The entry point: ties the evaluator to a policy, and fails closed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk::{Disk, SpelledDisk, SystemDisk, real_path};
use crate::effect::{Form, Reach, Trace};
use crate::explain::Explanation;
use crate::loss::{self, Extent};
use crate::policy::{self, Places, Policy, Site};
use crate::process::{Adding, Conduct, Detail, Language, Look, Process, Surroundings, System};
use crate::programs::{self, Table};
use crate::session::{Footprint, Session};
use crate::spelling::{Spelled, os_path};
use crate::syntax::Dialect;
use crate::text::Text;
use crate::verdict::{Decision, Refusal, Verdict};
use crate::{evaluate, path};

/// The shell that would run the command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shell {
    /// GNU bash.
    #[default]
    Bash,
    /// zsh.
    Zsh,
    /// Either bash or a POSIX shell. Both readings count.
    Sh,
    /// A POSIX shell such as dash.
    Posix,
}

/// What an agent's file tool is about to do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum FileUse<'a> {
    /// Show the file at this path.
    Read(&'a str),
    /// Create the file at this path, or replace all that it holds.
    Write(&'a str),
    /// Change part of the file at this path.
    Edit(&'a str),
    /// Delete what is at this path.
    Delete(&'a str),
    /// Apply this patch.
    Patch(&'a str),
    /// Print the lines that ripgrep would, given these arguments. They are quoted as for a shell.
    Search(&'a str),
}

/// One call that an agent makes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Call<'a> {
    /// To its shell.
    Command(&'a str),
    /// To a file tool.
    File(FileUse<'a>),
    /// To a file tool, with the text that it puts into the file.
    FileWith(FileUse<'a>, &'a str),
}

/// How a path stands to the protected ones, whether or not it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    /// It may be changed.
    None,
    /// It is not protected, but the policy names a path under it, as it does `.github/hooks` under `.github`.
    Above,
    /// It is protected.
    Protected,
}

/// Scans commands for one project. It never runs anything, and may be shared between threads.
///
/// It looks up the protected paths on the disk once, when it first needs them. Make a new one when they may have
/// changed; that takes a few microseconds.
pub struct Scanner {
    site: Site,
    policy: Policy,
    shell: Shell,
    system: System,
    disk: SpelledDisk,
}

impl Scanner {
    /// A scanner for the project at `root`, with the default policy, bash and this process's environment.
    pub fn new(root: impl AsRef<Path>) -> Self {
        let root = std::path::absolute(root.as_ref()).unwrap_or_else(|_| root.as_ref().into());
        let variables = std::env::vars_os().map(|(name, value)| (Spelled::of_os(name), Spelled::of_os(value)));
        Self::at(SpelledDisk(Arc::new(SystemDisk)), &Spelled::of_os(root), variables)
    }

    /// As [`Scanner::new`], on another file system and with these variables. `HOME` among them is the home.
    pub fn on_disk(
        disk: Arc<dyn Disk>,
        root: impl AsRef<Path>,
        environment: impl IntoIterator<Item = (String, String)>,
    ) -> Self {
        let variables = environment.into_iter().map(|(name, value)| (Spelled::of(name), Spelled::of(value)));
        Self::at(SpelledDisk(disk), &Spelled::of_os(root.as_ref()), variables)
    }

    fn at(disk: SpelledDisk, root: &Spelled, variables: impl Iterator<Item = (Spelled, Spelled)>) -> Self {
        let environment = variables.map(|(name, value)| (name.into(), value.into())).collect::<BTreeMap<_, _>>();
        let site = Site::new(real_path(&disk, root), environment, Vec::new());
        Self { site, policy: Policy::default(), shell: Shell::default(), system: System::default(), disk }
    }

    /// Uses this policy.
    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { site: Site::new(self.site.root, self.site.environment, self.site.locked), policy, ..self }
    }

    /// Reads commands as this shell would.
    #[must_use]
    pub fn with_shell(self, shell: Shell) -> Self {
        Self { shell, ..self }
    }

    /// Reads commands as they would run on this system.
    #[must_use]
    pub fn with_system(self, system: System) -> Self {
        Self { system, ..self }
    }

    /// Keeps only the findings that no policy can lift. They are all that the hook stops in the audit mode.
    #[must_use]
    pub fn only_fixed_rules(mut self) -> Self {
        self.policy.keep_only_fixed_rules();
        self
    }

    /// Protects one more absolute path, whatever the policy says. A guard does this for its own files.
    #[must_use]
    pub fn locking(mut self, path: impl AsRef<Path>) -> Self {
        self.site.locked.push(Spelled::of_os(path.as_ref()).into());
        Self { site: Site::new(self.site.root, self.site.environment, self.site.locked), ..self }
    }

    /// The policy in force.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// How the policy regards a path that has no link in it. A sandbox asks this of each new name.
    pub fn protection(&self, real_path: impl AsRef<Path>) -> Protection {
        let (places, path) = (self.places(), self.absolute(real_path.as_ref()));
        match places.protecting(&path) {
            Some(_) => Protection::Protected,
            None => places.named_under(&path).map_or(Protection::None, |_| Protection::Above),
        }
    }

    /// The verdict on a command that would run in the project's root.
    pub fn scan(&self, command: &str) -> Verdict {
        self.scan_in(command, os_path(&self.site.root))
    }

    /// The verdict on a command that would run in `directory`, which may be relative to the root.
    pub fn scan_in(&self, command: &str, directory: impl AsRef<Path>) -> Verdict {
        self.judge(self.places(), Call::Command(command), directory.as_ref(), self.extent()).0
    }

    /// The verdict on a file tool's call, under the same policy.
    pub fn scan_file_use(&self, file_use: FileUse<'_>, directory: impl AsRef<Path>) -> Verdict {
        self.judge(self.places(), Call::File(file_use), directory.as_ref(), self.extent()).0
    }

    /// The verdict on a call in a session, where the agent may delete what is its own. Unless the call is kept from
    /// running, give the footprint to [`Session::record`].
    pub fn scan_call(&self, session: &Session, call: Call<'_>, directory: impl AsRef<Path>) -> (Verdict, Footprint) {
        let (verdict, trace) =
            self.judge(Places { session: Some(session), ..self.places() }, call, directory.as_ref(), self.extent());
        let directory = real_path(&self.disk, &self.absolute(directory.as_ref()));
        (verdict, Footprint::of(&trace, self.disk.clone(), &self.site.root, &directory))
    }

    /// Whether the file at `path`, which may be relative to the root, came into being in the session as the agent's.
    pub fn is_agents_own(&self, session: &Session, path: impl AsRef<Path>) -> bool {
        Places { session: Some(session), ..self.places() }
            .is_agents(&real_path(&self.disk, &self.absolute(path.as_ref())))
    }

    /// The verdict, with each resolved command and its effects.
    pub fn explain(&self, command: &str, directory: impl AsRef<Path>) -> Explanation {
        let (verdict, trace) = self.judge(self.places(), Call::Command(command), directory.as_ref(), Extent::All);
        Explanation::new(verdict, &trace, &self.places().mask(&trace))
    }

    /// Runs every rule's examples. Returns how many there are, and a sentence for each that is wrong.
    pub fn test_policy(&self) -> (usize, Vec<String>) {
        let trace =
            |command: &str| self.judge(self.places(), Call::Command(command), Path::new("."), Extent::BySpelling).1;
        self.policy.test(&self.places(), trace)
    }

    /// The protected paths, and then the secret files, that exist now. A sandbox has to cover these.
    pub fn guarded_os_paths(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        (self.protected_files(), self.secret_files())
    }

    /// The protected files and directories that exist now.
    pub fn protected_files(&self) -> Vec<PathBuf> {
        self.places().protected_on_disk().iter().map(|path| os_path(path).into_owned()).collect()
    }

    /// The real paths of the secret files that exist now, sorted: all in the project and at the policy's own paths,
    /// and those that a short look through the home finds.
    pub fn secret_files(&self) -> Vec<PathBuf> {
        self.places().secrets_on_disk().iter().map(|path| os_path(path).into_owned()).collect()
    }

    /// The names and values of the environment's secret variables.
    pub fn secret_variables(&self) -> Vec<(OsString, OsString)> {
        let secret = self.site.environment.iter().filter(|(name, _)| self.places().is_secret_variable(name));
        secret
            .map(|(name, value)| [name, value].map(|text| os_path(text).into_owned().into_os_string()).into())
            .collect()
    }

    /// As [`Scanner::guarded_os_paths`], with U+FFFD for what is not UTF-8.
    pub fn guarded_paths(&self) -> (Vec<String>, Vec<String>) {
        let (protected, secrets) = self.guarded_os_paths();
        [protected, secrets].map(|paths| paths.iter().map(|path| path.display().to_string()).collect()).into()
    }

    fn guarded<T>(&self, text: &str, work: impl FnOnce() -> T) -> Result<T, Box<Verdict>> {
        if text.contains('\0') {
            return Err(Verdict::refusal(
                Refusal::BadInput,
                "the command has a NUL byte, which shells treat differently",
            )
            .into());
        }
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Verdict::refusal(Refusal::Internal, format!("the scanner panicked: {}", message.unwrap_or("no message")))
                .into()
        })
    }

    /// A rule may set one kind of loss above another, and then the first that are found do not decide.
    fn extent(&self) -> Extent {
        if self.policy.has_own_rules() { Extent::All } else { Extent::Enough }
    }

    /// Takes a second, thorough look where a shape that stands for part of a large tree may decide the verdict.
    fn judge(&self, places: Places<'_>, call: Call<'_>, directory: &Path, extent: Extent) -> (Verdict, Trace) {
        let (command, text) = match call {
            Call::Command(command) => (command, command),
            Call::File(file_use) | Call::FileWith(file_use, _) => ("", file_use.text()),
        };
        let trace = |look| self.trace_call(&places, call, directory, look);
        let decided = |mut trace: Trace| {
            // Counting what else goes with the whole disk would take long, and change nothing.
            if extent != Extent::Enough || !trace.deletes_a_tree_around(&self.site.root) {
                loss::judge(&mut trace, places, extent);
            }
            (policy::decide(&self.policy, &places, &trace, command), trace)
        };
        let judged = self.guarded(text, || {
            let quick = trace(Look::Quick);
            if !quick.is_cut_short && (!quick.counted_briefly || quick.is_halted()) {
                return decided(quick);
            }
            let harmless = (!quick.is_cut_short || !quick.may_change_unseen()).then(|| decided(quick));
            harmless.filter(|(verdict, _)| verdict.verdict == Decision::Allow).unwrap_or_else(|| {
                decided(
                    Some(trace(Look::Thorough)).filter(|own| !own.is_halted()).unwrap_or_else(|| trace(Look::Quick)),
                )
            })
        });
        judged.unwrap_or_else(|refusal| (*refusal, Trace::default()))
    }

    fn places(&self) -> Places<'_> {
        Places { site: &self.site, policy: &self.policy, disk: &self.disk, session: None }
    }

    fn absolute(&self, path: &Path) -> String {
        path::tidy(&path::from(&self.site.root, &Spelled::of_os(path)))
    }

    #[cfg(test)]
    pub(crate) fn trace(&self, command: &str, directory: &Path) -> Trace {
        self.trace_call(&self.places(), Call::Command(command), directory, Look::Quick)
    }

    fn trace_call(&self, places: &Places<'_>, call: Call<'_>, directory: &Path, look: Look) -> Trace {
        let around = Surroundings {
            disk: &self.disk,
            sensitive: places,
            environment: &self.site.environment,
            root: &self.site.root,
            directory: &self.absolute(directory),
            look,
            system: self.system,
        };
        let language = match self.shell {
            Shell::Bash => Language::One(Dialect::Bash),
            Shell::Zsh => Language::One(Dialect::Zsh),
            Shell::Posix => Language::One(Dialect::Posix),
            Shell::Sh => Language::Sh,
        };
        let table = Table(self.policy.programs());
        match call {
            Call::Command(command) => evaluate::evaluate(around, &table, &Spelled::of(command), language),
            Call::File(file_use) => {
                evaluate::trace_of(around, &table, |process| file_use.run(process, places.home(), ""))
            }
            Call::FileWith(file_use, added) => {
                evaluate::trace_of(around, &table, |process| file_use.run(process, places.home(), added))
            }
        }
    }
}

impl<'a> FileUse<'a> {
    fn text(self) -> &'a str {
        let (Self::Read(text)
        | Self::Write(text)
        | Self::Edit(text)
        | Self::Delete(text)
        | Self::Patch(text)
        | Self::Search(text)) = self;
        text
    }

    fn run(self, process: &mut dyn Process<'_>, home: Option<&str>, added: &str) {
        let text = &*Spelled::of(self.text());
        let in_home = home.zip(text.strip_prefix("~/"));
        let subject = Text::new(in_home.map_or(text.into(), |(home, rest)| path::join(home, rest)));
        process.declare(Conduct::Form(Form::FileTool));
        if !added.is_empty() {
            programs::note_added_text(process, &subject, added);
        }
        match self {
            Self::Search(_) => programs::search_as_ripgrep(process, &subject),
            Self::Read(_) => {
                let content = process.read(&subject, Detail::Flow);
                process.print(&content);
            }
            Self::Write(_) => process.write(&subject, &Text::default()),
            Self::Edit(_) => process.add_to(&subject, &Text::default(), Adding::InPlace),
            Self::Delete(_) => process.delete(&subject, Reach::Tree),
            Self::Patch(_) => programs::apply_patch_text(process, &subject),
        }
    }
}
