//! The shell as a program's model sees it.

use std::rc::Rc;

use super::variables::environment::Listing;
use super::{Shell, builtins};
use crate::effect::{Action, Change, Reach, Route, ScriptLine, Standing};
use crate::loss::{Choice, Deed, Existing};
use crate::path::Resolved;
use crate::process::{
    Adding, Channel, Circumstance, Conduct, Copying, Detail, Fate, Follow, InGit, Kind, Language, Manner, Packed,
    Process, Property, Report, SecretFiles, ShellCode, Skipping, Stream, Surroundings, View, Visit, Work,
};
use crate::text::{Flow, Text};

impl<'a> Process<'a> for Shell<'a> {
    fn input(&mut self, detail: Detail) -> Text {
        self.input(detail)
    }

    fn set_input(&mut self, input: Text) {
        self.set_input(input);
    }

    fn channel(&mut self, stream: Stream) -> Channel {
        self.channel(match stream {
            Stream::Input => 0,
            Stream::Output => 1,
        })
    }

    fn print(&mut self, text: &Text) {
        self.print(text);
    }

    fn print_error(&mut self, text: &Text) {
        self.print_to(2, text);
    }

    fn complain_about(&mut self, word: &Text) {
        self.complain_about(word);
    }

    fn send(&mut self, route: Route, host: &str, flow: &Flow, about: &Text) {
        self.send(route, host, flow, about);
    }

    fn capture(&mut self, work: Work<'_, 'a>) -> Text {
        self.capture(|shell| work(shell))
    }

    fn read(&mut self, file: &Text, detail: Detail) -> Text {
        self.read(file, detail)
    }

    fn peek(&mut self, path: &Resolved, detail: Detail) -> Text {
        self.content(path, detail)
    }

    fn resolve(&mut self, path: &str, follow: Follow) -> Resolved {
        self.resolve(path, follow)
    }

    fn kind(&mut self, path: &Resolved) -> Option<Kind> {
        self.kind(path)
    }

    fn is(&self, path: &Resolved, property: Property) -> bool {
        match property {
            Property::Sure => self.state.files.is_sure(path),
            Property::MayBeSupposed => self.may_be_supposed(path),
            Property::Own => self.is_own(path),
            Property::Untouched => self.state.files.made(path).is_err_and(|on_disk| *on_disk == **path),
        }
    }

    fn list(&mut self, directory: &Resolved, limit: usize) -> Vec<String> {
        self.list(directory, limit)
    }

    fn walk(&mut self, top: &Resolved, follow: Follow, visit: Visit<'_, 'a>) -> bool {
        self.walk(top, follow, |shell, relative, real, kind| visit(shell, relative, real, kind))
    }

    fn glob(&mut self, pattern: &Text) -> Vec<Text> {
        let mut matches = Vec::new();
        self.glob(pattern, pattern.clone(), &mut matches);
        matches
    }

    fn members(&mut self, archive: &str) -> Option<Rc<[Packed]>> {
        self.members(archive)
    }

    fn secrets_under(&mut self, top: &str, skipping: Skipping) -> Option<SecretFiles> {
        let top = self.resolve(top, Follow::All);
        let inside =
            self.secrets_under(&top, skipping)?.into_iter().map(|(relative, file)| (relative, Resolved::assume(file)));
        Some(SecretFiles { inside: inside.collect(), linked: self.secrets_linked_from(&top) })
    }

    fn in_git(&mut self, file: &Resolved) -> Option<InGit> {
        self.standing_in_git(file)
    }

    fn write(&mut self, file: &Text, content: &Text) {
        self.write(file, content);
    }

    fn add_to(&mut self, file: &Text, content: &Text, adding: Adding) {
        match adding {
            Adding::AtEnd => self.append(file, content),
            Adding::InPlace => self.amend(file, content),
            Adding::Members(all) => self.unrecorded(|shell| shell.write_archive(file, all, content.flow.clone())),
        }
    }

    fn delete(&mut self, file: &Text, reach: Reach) {
        self.delete(file, reach);
    }

    fn copy(&mut self, source: &Text, target: &Text, copying: Copying, existing: Existing) {
        self.copy(source, target, copying, existing);
    }

    fn make_directory(&mut self, directory: &Text) {
        self.make_directory(directory);
    }

    fn change(&mut self, change: Change, file: &Text, follow: Follow, reach: Reach) -> Option<Resolved> {
        self.change(change, file, follow, reach)
    }

    fn account(&mut self, fate: Fate<'_>, about: &Text) {
        match fate {
            Fate::Emptied(path) => {
                self.names_of(path).for_each(|name| self.deed(Deed::Empty(name, Choice::of(about)), about))
            }
            Fate::Copied { source, from, to, transfer, existing } => {
                self.note_copy(from, to, transfer, existing, [source, about])
            }
            Fate::Included { follow, into } => self.note_inclusion(about, follow, into),
            Fate::Done(deed) => self.deed(deed, about),
            Fate::Attempted(deed) => self.doubtful_deed(deed, about),
        }
    }

    fn enter(&mut self, directory: &str) {
        self.enter(directory);
    }

    fn variable(&mut self, name: &str) -> Option<Text> {
        self.variable(name)
    }

    fn set_variable(&mut self, name: &str, value: Option<Text>) {
        match value {
            Some(value) => self.export(name, value),
            None => self.edit(name).unset(),
        }
    }

    fn environment(&mut self, view: View<'_>) -> Text {
        match view {
            View::Listing => self.listing_of(Listing::Environment),
            View::AtStart => self.listing_of(Listing::Process),
            View::OneValue => self.whole_environment(),
            View::NamedLike(shape) => Text::unknown(self.secret_among_variables(shape)),
        }
    }

    fn run(&mut self, arguments: &[Text]) {
        self.run(arguments);
    }

    fn run_in_shell(&mut self, text: &Text) {
        self.run_in_shell(text);
    }

    fn start_shell(&mut self, language: Language, code: ShellCode<'_>, arguments: &[Text]) {
        self.in_new_shell(language, arguments, |shell, language| match code {
            ShellCode::Text(text) => shell.run_text(text, language),
            ShellCode::File(file) => shell.run_file(file, language, arguments.get(1..).unwrap_or_default()),
        });
    }

    fn read_code(&mut self, file: &Text) -> (Text, Standing) {
        self.read_code(file)
    }

    fn within(&mut self, manner: Manner<'_>, work: Work<'_, 'a>) {
        let mut work = |shell: &mut Self| work(shell);
        match manner {
            Manner::Child => self.in_child(work),
            Manner::Guess => self.guess(work),
            Manner::Doubtful => self.scoped(|shell| {
                shell.scope.doubtful = true;
                work(shell);
            }),
            Manner::MayFail => self.perhaps(work),
            Manner::Optional => self.maybe(work),
            Manner::Unrecorded => self.unrecorded(work),
            Manner::As(form) => self.scoped(|shell| {
                shell.scope.form = form;
                work(shell);
            }),
            Manner::Code(standing) => _ = self.with_standing(standing, work),
            Manner::FromLine(file, number) => self.scoped(|shell| {
                shell.scope.line = Some(Rc::new(ScriptLine { file: file.to_string(), number }));
                work(shell);
            }),
            Manner::Elsewhere(place) => self.elsewhere(place, work),
            Manner::Entries(count) => {
                self.paid_in_entries(work);
                self.spend(count / 16);
            }
        }
    }

    fn report(&mut self, report: Report<'_>) {
        match report {
            Report::Hazard(hazard, detail) => self.hazard(hazard, detail),
            Report::Hand(path, word) => self.effect(Action::Hand(path), word),
            Report::Commit(secret) => self.note(Action::Commit { secret, file: None }),
            Report::Made(name) => self.note_made(name),
            Report::Stage(file) => self.stage(file),
            Report::UnknownCode(code, cause) => self.unknown_code(code, cause),
            Report::Limit(limit) => self.halt(limit),
        }
    }

    fn declare(&mut self, conduct: Conduct<'_>) {
        match conduct {
            Conduct::Nature(nature) => self.set_nature(nature),
            Conduct::Form(form) => self.scope.form = form,
            Conduct::Starts(shell) => self.set_starts(shell),
            Conduct::ShellOption(name, is_on) => self.set_option(name, is_on),
            Conduct::ClearsEnvironment => self.clear_environment(),
            Conduct::LeavesInput => self.start_on(0),
            Conduct::Restricts(path) => self.restrict(path.into()),
            Conduct::Claims(path) => self.choose_gone(path),
        }
    }

    fn holds(&self, circumstance: Circumstance<'_>) -> bool {
        match circumstance {
            Circumstance::OutputMatters => self.output_matters(),
            Circumstance::InScriptOnDisk => self.scope.standing == Standing::OnDisk,
            Circumstance::UnseenFiles => self.has_unseen_files,
            Circumstance::Assigned(name) => self.state.variables.has(name),
            Circumstance::Made(name) => self.has_made(name),
            Circumstance::Builtin(name) => builtins::find(name).is_some(),
            Circumstance::InstalledShell { program, name } => self.is_installed(program, name),
        }
    }

    fn surroundings(&self) -> Surroundings<'a> {
        self.around
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.spend(steps)
    }

    fn counts_to(&mut self, count: usize, brief: usize) -> bool {
        self.counts_to(count, brief)
    }

    fn gather(&mut self, files: Vec<Text>, most: usize) -> Vec<Text> {
        self.gathered(files, most)
    }

    fn spread(&self, word: &str) -> Vec<String> {
        self.trace.ledger.spread(word)
    }

    fn choose_present(&mut self, texts: &mut Vec<Text>) {
        self.choose_present(texts);
    }

    fn fresh_name(&self) -> String {
        self.fresh_name()
    }
}
