//! What the file, process and network calls of inline code do, whatever the language.
//!
//! A write to a computed path is allowed, unless the code also names a guarded path somewhere.
//!
//! Code that reads a file and then writes it is taken to edit it.

use crate::effect::{Cause, Change, Hazard, Reach, Route};
use crate::loss::{Choice, Deed, Existing};
use crate::path::Resolved;
use crate::process::{Adding, Circumstance, Copying, Detail, Fate, Follow, Manner, Process, Report};
use crate::programs::common::environment::home_of_user;
use crate::programs::common::files::is_directory;
use crate::programs::common::landing::{goes_inside, inside};
use crate::programs::common::network::host_of;
use crate::programs::unknown::{guess_trailing_command, hand};
use crate::text::{ANY, FRESH, Flow, NAME, NUMBER, Remote, Text, is_hole, is_known, is_open, shape_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    /// The path, then a mode that says whether it is written.
    Open,
    Read,
    Write,
    /// Writes to a file, and keeps what it has.
    Amend,
    Delete,
    DeleteTree,
    Metadata,
    MakeDirectory,
    Enter,
    Copy,
    Move,
    Link,
    Symlink,
    /// One string for a shell, or a program and its arguments.
    Run,
    Print,
    Request,
    SocketSend,
    /// Runs its argument as code of the same language.
    Evaluate,
    Decode,
}

pub struct Code<'c, 's> {
    pub process: &'c mut dyn Process<'s>,
    source: Text,
    /// The secret that the shell has filled into the code.
    filled_in: Flow,
    /// Every string that could be a path.
    literals: Vec<String>,
    /// Known directories in which it changes files of computed names.
    directories: Vec<String>,
    /// Code that reads a file and then writes it is taken to edit it.
    files_read: foldhash::HashSet<Resolved>,
    /// It changes a file or runs a command that could not be worked out.
    computes: bool,
    pub deletes_unknown: bool,
    pub has_globs: bool,
    /// The trees of which it visits each file.
    pub walked: Vec<Text>,
    decodes: bool,
    runs_unknown_text: bool,
    /// The file that was last opened for writing.
    output: Option<Text>,
    pub host: String,
    pub has_socket: bool,
}

/// Marks text that the shell did not know either. As a path, it then counts as it would for any program.
pub fn handed_in(mut text: Text) -> Text {
    text.flow.handed_in |= is_open(&text);
    text
}

impl<'c, 's> Code<'c, 's> {
    pub fn new(process: &'c mut dyn Process<'s>, source: &Text) -> Self {
        let has_globs = source.contains("glob") || source.contains("Dir[");
        let filled_in = Flow { credential: source.flow.credential.clone(), ..Flow::default() };
        let source = Text { value: String::new(), flow: Flow::default(), span: source.span };
        let host = ANY.into();
        Self {
            process,
            source,
            filled_in,
            literals: Vec::new(),
            directories: Vec::new(),
            files_read: Default::default(),
            computes: false,
            deletes_unknown: false,
            has_globs,
            walked: Vec::new(),
            decodes: false,
            runs_unknown_text: false,
            output: None,
            host,
            has_socket: false,
        }
    }

    pub fn literal(&mut self, value: &str) -> Text {
        if value.len() < crate::path::LONGEST_PATH && value.contains(['.', '/', '*']) && !value.contains('\n') {
            self.literals.push(value.into());
        }
        if value.contains("://") {
            self.host = host_of(value).into();
        }
        handed_in(Text { flow: self.flow_of_literal(value), ..self.source.with(value) })
    }

    /// A secret variable stands in the code as a hole.
    pub fn flow_of_literal(&self, value: &str) -> Flow {
        if is_known(value) { Flow::default() } else { self.filled_in.clone() }
    }

    /// Which handle is which is not followed, so a secret that is written to one goes into the latest file.
    pub fn write_to_handle(&mut self, flow: &Flow) {
        if let Some(file) = self.output.clone().filter(|_| flow.exposes().is_some()) {
            self.process.within(Manner::Unrecorded, &mut |process| {
                process.add_to(&file, &Text::opaque(flow.clone()), Adding::AtEnd)
            });
        }
    }

    /// Sends what a request has for its body, where a credential is not being used.
    pub fn send_payload(&mut self, flow: &Flow) {
        self.process.send(
            Route::Client,
            &self.host,
            &Flow { credential: flow.credential.clone(), ..Flow::default() },
            &self.source,
        );
    }

    /// Gives up on following the code: any guarded path that it names is then a finding.
    pub fn give_up(&mut self) {
        self.computes = true;
    }

    /// Turns what is unknown in a path or a command into something harmless, noting that it was.
    fn settled(&mut self, text: &Text) -> Text {
        if text.flow.handed_in {
            return Text { span: self.source.span, ..text.clone() };
        }
        self.computes |= is_open(text) || text.flow.partial;
        let directory = text.strip_suffix(ANY).filter(|directory| directory.ends_with('/') && !is_open(directory));
        self.directories.extend(directory.filter(|_| self.directories.len() < 8).map(str::to_owned));
        Text { span: self.source.span, ..text.with(text.replace([ANY, NAME], &FRESH.to_string())) }
    }

    /// Performs a call, and returns its result.
    pub fn perform(&mut self, operation: Operation, arguments: &[Text]) -> Text {
        let flow = Flow::of(arguments);
        let Some(first) = arguments.first() else { return Text::unknown(flow) };
        let second = arguments.get(1).cloned().unwrap_or_default();
        match operation {
            Operation::Open if second.contains(['w', 'a', 'x', '+', '>', ANY]) => {
                let empties = second.contains(['w', ANY]) || (second.contains('>') && !second.contains(">>"));
                return self.perform(if empties { Operation::Write } else { Operation::Amend }, &arguments[..1]);
            }
            // A number is a descriptor.
            Operation::Open | Operation::Read if first.value == NUMBER.to_string() => {
                return Text::unknown(self.process.input(Detail::Flow).flow);
            }
            Operation::Open | Operation::Read => {
                let file = Text { span: self.source.span, ..first.clone() };
                self.files_read.insert(self.process.resolve(&file, Follow::All));
                return Text::unknown(self.process.read(&file, Detail::Flow).flow);
            }
            Operation::Write | Operation::Amend => {
                let (file, content) = (self.settled(first), Text::opaque(Flow::of(&arguments[1..])));
                self.output = Some(file.clone());
                let content = if is_open(&second) || second.is_empty() { &content } else { &second };
                match operation == Operation::Amend
                    || self.files_read.contains(&self.process.resolve(&file, Follow::All))
                {
                    true => self.process.add_to(&file, content, Adding::InPlace),
                    false => self.process.write(&file, content),
                }
            }
            Operation::Delete | Operation::DeleteTree => {
                self.deletes_unknown |= is_open(first) || first.flow.partial;
                let (file, reach) =
                    (self.settled(first), if operation == Operation::Delete { Reach::Entry } else { Reach::Tree });
                self.process.delete(&file, reach);
                // A computed name that has a known start or end may be that of any file which fits.
                if file.value != first.value && !first.contains(FRESH) && !first.chars().all(|c| is_hole(c) || c == '/')
                {
                    let shape = self.process.resolve(first, Follow::Parents);
                    let folder = crate::path::parent(&shape);
                    if is_known(folder) && crate::path::below(&self.process.resolve(".", Follow::All), folder).is_none()
                    {
                        let any_entry = file.with(shape.replace(ANY, &NAME.to_string()));
                        self.process.change(Change::Delete, &any_entry, Follow::Parents, Reach::Entry);
                    }
                    sweep(self.process, shape, reach, &file);
                }
            }
            Operation::Metadata => {
                let file = self.settled(first);
                self.process.change(Change::Metadata, &file, Follow::All, Reach::Entry);
            }
            Operation::MakeDirectory => {
                let directory = self.settled(first);
                self.process.make_directory(&directory);
            }
            Operation::Enter => {
                let directory = self.settled(first);
                self.process.enter(&directory);
            }
            Operation::Copy => self.transfer(first, &second, Copying::Tree),
            Operation::Move => self.transfer(first, &second, Copying::Move),
            Operation::Link => self.transfer(first, &second, Copying::HardLink),
            Operation::Symlink => self.transfer(first, &second, Copying::SymbolicLink),
            Operation::Run => return self.run(arguments),
            Operation::Print => {
                let printed =
                    Flow { opaque: flow.opaque || self.process.holds(Circumstance::InScriptOnDisk), ..flow.clone() };
                self.process.print(&Text { span: self.source.span, ..Text::unknown(printed) });
            }
            Operation::Request | Operation::SocketSend => {
                let raw = operation == Operation::SocketSend;
                self.process.send(
                    if raw { Route::SocketPipe } else { Route::Client },
                    &self.host,
                    &if raw { flow } else { flow.used() },
                    &self.source,
                );
                return Text::unknown(Flow::remote(Remote::Download));
            }
            Operation::Evaluate if first.flow.remote.is_some() => {
                self.process.report(Report::Hazard(Hazard::DownloadedCode, ""))
            }
            Operation::Evaluate => (self.runs_unknown_text, self.computes) = (true, true),
            Operation::Decode => self.decodes = true,
        }
        Text::unknown(flow)
    }

    /// For code that is plainly there, and evaluated further down than is followed.
    pub fn refuse_deeper(&mut self, source: &Text) {
        self.process.report(Report::UnknownCode(source, Cause::Code));
    }

    fn transfer(&mut self, source: &Text, target: &Text, copying: Copying) {
        // Copying from a computed place changes nothing there.
        let computes = self.computes;
        let source = self.settled(source);
        self.computes = computes || (self.computes && copying == Copying::Move);
        let mut target = self.settled(target);
        if !is_directory(self.process, &source) && goes_inside(self.process, &source, &target, Follow::All) {
            target = inside(&target, &source);
        }
        self.process.copy(&source, &target, copying, Existing::Replaced);
    }

    fn run(&mut self, arguments: &[Text]) -> Text {
        self.runs_unknown_text |= arguments[0].starts_with(ANY);
        let is_shell = |word: &Text| {
            matches!(crate::path::base_name(word.split(' ').next().unwrap_or_default()), "sh" | "bash" | "zsh" | "dash")
        };
        if self.has_socket
            && (arguments[0].flow.remote.is_some()
                || (is_shell(&arguments[0]) && !arguments.iter().any(|word| word.contains("-c"))))
        {
            self.process.report(Report::Hazard(Hazard::RemoteShell, ""));
        }
        let command: Vec<Text> = arguments.iter().map(|word| self.settled(word)).collect();
        // Where the output goes is not followed, so it is taken to be both shown and returned.
        let output = self.process.capture(&mut |process| match &command[..] {
            [text] => process.run_in_shell(text),
            words => process.run(words),
        });
        self.process.print(&output);
        Text::unknown(output.flow)
    }

    /// Code that walks a tree, and deletes what cannot be worked out, is taken to delete the files that it picks there.
    pub fn sweep_walked(&mut self, endings: impl FnOnce() -> Vec<String>) {
        if !self.deletes_unknown || self.walked.is_empty() {
            return;
        }
        for ending in endings() {
            for top in &self.walked {
                let top = Text { span: self.source.span, ..top.clone() };
                if ending.is_empty() {
                    self.process.change(Change::Delete, &top, Follow::All, Reach::Inside);
                }
                let shape = self.process.resolve(&top, Follow::All).join(&format!("{ANY}{ending}"));
                sweep(self.process, shape, Reach::Entry, &top);
            }
        }
    }

    pub fn finish(mut self, arguments: &[Text]) {
        if self.decodes && self.runs_unknown_text {
            self.process.report(Report::Hazard(Hazard::DecodedCode, ""));
        }
        if self.runs_unknown_text {
            guess_trailing_command(self.process, &[&[Text::default()], arguments].concat());
        }
        // Code that is given files and deletes what cannot be worked out is taken to delete those.
        for file in arguments.iter().filter(|_| self.deletes_unknown) {
            let path = self.process.resolve(file, Follow::Parents);
            self.process.within(Manner::Optional, &mut |process| {
                process.account(Fate::Done(Deed::Remove(path.to_string(), Reach::Entry, Choice::of(file))), file)
            });
        }
        if self.computes {
            self.named_paths().iter().chain(arguments).for_each(|text| drop(hand(self.process, text)));
        }
    }

    /// The paths that the code's strings may make: each as it is, as a glob, and in each directory that is named.
    fn named_paths(&mut self) -> Vec<Text> {
        let mut paths = Vec::new();
        for literal in &self.literals {
            let path = self.source.with(literal.trim_start_matches(['>', ' ']));
            let is_directory = self.directories.len() < 8 && &*path != "." && is_directory(self.process, &path);
            self.directories.extend(is_directory.then(|| path.value.clone()));
            let is_swept =
                self.deletes_unknown && self.has_globs && path.contains('*') && !path.contains(' ') && path.len() > 1;
            // Short of a deletion, a glob for a kind of file, such as `*.json`, is filtered by code that is not
            // followed.
            let takes_all = path.ends_with(['*', '?']) && !path.contains(' ') && !path.ends_with("**");
            if path.contains('/') && (takes_all || (is_swept && !path.contains("**"))) {
                paths.extend(self.process.glob(&path));
            }
            if is_swept {
                let shape = self.process.resolve(&shape_of(&path), Follow::Parents);
                sweep(self.process, shape, Reach::Entry, &path);
            }
            paths.push(path);
        }
        let home = home_of_user(self.process);
        for directory in &self.directories {
            if self.deletes_unknown && *self.process.resolve(directory, Follow::All) == *home {
                let mut home = self.source.with(directory);
                home.flow.partial = true;
                self.process.change(Change::Delete, &home, Follow::All, Reach::Inside);
            }
            let names = self.literals.iter().take(100).map(|name| name.trim_start_matches('/'));
            paths.extend(names.map(|name| self.source.with(crate::path::join(directory, name))));
        }
        paths
    }
}

/// Tells that any file which fits the shape may be deleted. `about` is the word to point at.
fn sweep(process: &mut dyn Process<'_>, shape: Resolved, reach: Reach, about: &Text) {
    process.account(Fate::Done(Deed::Remove(shape.into(), reach, Choice::Swept)), about);
}
