//! Streams and pipes: where a program's input comes from and where its output goes.

use std::rc::Rc;

use super::content::MOST_CONTENT;
use crate::effect::{Action, Route, is_loopback};
use crate::evaluate::Shell;
use crate::evaluate::state::nodes::{Consumer, Made};
use crate::evaluate::state::overlay::PIPES;
use crate::process::{Channel, Detail, Follow};
use crate::syntax::tree::{Command, RedirectOperator, Script};
use crate::text::{ANY, Flow, Remote, Text, is_known};

impl Shell<'_> {
    /// What a descriptor is open on in this run. It is [`Channel::Either`] only in the run that covers all the rest.
    pub fn channel(&mut self, number: u32) -> Channel {
        let channel = self.state.descriptors.get(number);
        let Channel::Either(all) = &channel else { return channel };
        self.spend(all.len());
        let Some(at) = self.choose(all.len()) else { return channel };
        self.state.descriptors.set(number, all[at].clone());
        all[at].clone()
    }

    /// Notes that a reader has taken some of an input, and may leave the rest to the next.
    pub fn start_on(&mut self, descriptor: u32) {
        let channel = self.channel(descriptor);
        self.state.files.start_on(&channel);
    }

    pub fn set_input(&mut self, input: Text) {
        self.state.descriptors.set(0, Channel::Text(Rc::new(input)));
    }

    pub fn file_of(&mut self, descriptor: u32) -> Option<String> {
        if let Channel::File(path) = self.channel(descriptor) { Some(path.to_string()) } else { None }
    }

    /// The channel that a resolved path stands for, if it is no ordinary file.
    pub fn device(&self, path: &str) -> Option<Channel> {
        let device = path.strip_prefix("/dev/")?;
        match device.split_once('/').unwrap_or((device, "")) {
            ("null" | "zero" | "full", "") => Some(Channel::Null),
            ("tty" | "console" | "pts", _) => Some(Channel::Terminal),
            ("fd", number) => {
                Some(number.parse().map_or(Channel::Terminal, |number| self.state.descriptors.get(number)))
            }
            ("tcp" | "udp", address) => Some(Channel::Socket(address.split('/').next().unwrap_or_default().into())),
            _ => path.starts_with(PIPES).then(|| Channel::Pipe { path: path.into(), exact: true }),
        }
    }

    /// Gives the channel a free descriptor, and the variable its number.
    pub fn open_as(&mut self, variable: &str, channel: Channel) {
        let number = (10..32).find(|number| self.state.descriptors.get(*number) == Channel::Null).unwrap_or(10);
        self.assign_by_name(&Text::new(variable), Text::new(number.to_string()));
        self.state.descriptors.set(number, channel);
    }

    pub fn open_for_reading(&mut self, file: &Text) -> Channel {
        let path = self.resolve(file, Follow::All);
        self.device(&path).unwrap_or_else(|| {
            self.complain_about(file);
            self.effect(Action::Read(path.to_string()), file);
            Channel::File(path.into())
        })
    }

    pub fn input(&mut self, detail: Detail) -> Text {
        self.input_from(0, detail)
    }

    pub fn input_from(&mut self, descriptor: u32, detail: Detail) -> Text {
        let channel = self.channel(descriptor);
        self.input_on(&channel, detail)
    }

    fn input_on(&mut self, channel: &Channel, detail: Detail) -> Text {
        let mut input = match channel {
            Channel::Terminal | Channel::Null => Text::default(),
            Channel::File(path) | Channel::Pipe { path, exact: _ } => self.content(path, detail),
            Channel::Socket(_) => Text::unknown(Flow::remote(Remote::Socket)),
            Channel::Text(text) => (**text).clone(),
            Channel::Either(all) => {
                Text::covering(&all.iter().map(|one| self.input_on(one, detail)).collect::<Vec<_>>())
            }
        };
        input.flow.partial |= self.state.files.is_started(channel);
        input
    }

    /// Whether anything depends on the exact text of standard output.
    pub fn output_matters(&self) -> bool {
        let matters = |channel: &Channel| matches!(channel, Channel::File(_) | Channel::Pipe { exact: true, .. });
        self.state.descriptors.get(1).possible().iter().any(matters)
    }

    pub fn print(&mut self, text: &Text) {
        self.print_to(1, text);
    }

    pub fn print_to(&mut self, descriptor: u32, text: &Text) {
        let channel = self.channel(descriptor);
        self.send_into(&channel, text);
    }

    pub fn send_into(&mut self, channel: &Channel, text: &Text) {
        let sifted = text.flow.listing.then(|| self.sifted(text));
        let text = sifted.as_ref().unwrap_or(text);
        match channel {
            Channel::Null | Channel::Text(_) => {}
            Channel::Either(all) => all.iter().for_each(|one| self.send_into(one, text)),
            Channel::Terminal => {
                if let Some(secret) = text.flow.exposes().filter(|secret| !self.gives_nothing_away(text, secret)) {
                    self.effect(Action::Show(secret.clone()), text);
                }
            }
            Channel::Socket(host) => self.send(Route::SocketRedirect, host, &text.flow, text),
            Channel::File(path) | Channel::Pipe { path, exact: _ } => {
                if let (Channel::File(_), Some(from)) =
                    (channel, text.flow.file.as_ref().filter(|own| own.starts_with('/')))
                {
                    self.note_derivation(from, path);
                }
                self.check_prompt_file(path, text);
                let mut possible = match self.state.files.made(path) {
                    Ok(Made::Consumer(Consumer(script))) => return self.consume(&script, text.clone()),
                    Ok(Made::File(possible)) => possible.to_vec(),
                    _ => vec![self.content(path, Detail::Exact)],
                };
                for content in &mut possible {
                    self.spend(content.len() / 512);
                    // A long run of small appends would be quadratic, so a long content becomes unknown.
                    if content.len() > MOST_CONTENT / 4 && text.len() < content.len() / 4 {
                        content.value = ANY.into();
                    }
                    if content.ends_with(ANY) && text.starts_with(ANY) && text.len() == ANY.len_utf8() {
                        content.flow.add(&text.flow);
                    } else {
                        content.push(text);
                    }
                    content.span = text.span;
                }
                self.set_content(path, possible);
            }
        }
    }

    pub fn send(&mut self, route: Route, host: &str, flow: &Flow, about: &Text) {
        // A value that goes to this machine is being used. A secret file as it stands is not.
        let is_used = is_loopback(host)
            && (about.flow.secret.is_some() || flow.secret.as_ref().is_none_or(|origin| origin.starts_with('$')));
        let (file, secret) = (flow.file.clone(), flow.exposes().filter(|_| !is_used).cloned());
        if file.is_some() || secret.is_some() {
            let host = if is_loopback(host) || (is_known(host) && about.flow.exposes().is_none()) {
                host.into()
            } else {
                ANY.into()
            };
            self.effect(Action::Send { route, host, file, secret }, about);
        }
    }

    pub fn new_pipe(&mut self, made: Made) -> Rc<str> {
        self.pipes += 1;
        let path = format!("{PIPES}{}", self.pipes);
        self.state.files.put(&path, made);
        path.into()
    }

    pub fn pipe_holding(&mut self, text: Text) -> Rc<str> {
        self.new_pipe(Made::File([text].into()))
    }

    /// The pipe of `>(…)`. Its commands run now, and again on whatever is written to it.
    pub fn pipe_into(&mut self, script: &Rc<Script>) -> Rc<str> {
        self.consume(script, Text::default());
        self.new_pipe(Made::Consumer(Consumer(script.clone())))
    }

    fn consume(&mut self, script: &[Command], input: Text) {
        self.deeper(|shell| {
            shell.in_child(|shell| {
                shell.set_input(input);
                shell.state.descriptors.set(1, Channel::Terminal);
                shell.run_to_end(script);
            });
            Some(())
        });
    }

    /// What `work` prints.
    pub fn capture(&mut self, work: impl FnOnce(&mut Self)) -> Text {
        let path = self.pipe_holding(Text::default());
        let outer = self.state.descriptors.get(1);
        self.state.descriptors.set(1, Channel::Pipe { path: path.clone(), exact: true });
        work(self);
        self.state.descriptors.set(1, outer);
        let output = self.content(&path, Detail::Exact);
        self.state.files.close_pipe(&path);
        output
    }

    pub fn output_of(&mut self, script: &[Command], in_place: bool) -> Text {
        // `$(< file)` is the file's content.
        if let [Command::Simple(simple)] = script
            && let ([], [redirect]) = (&simple.arguments[..], &simple.redirects[..])
            && redirect.operator == RedirectOperator::Input
        {
            let files = self.expand(&redirect.target);
            return Text::join(&files.iter().map(|file| self.read(file, Detail::Exact)).collect::<Vec<_>>(), "");
        }
        self.capture(|shell| match in_place {
            true => shell.run_to_end(script),
            false => shell.in_child(|shell| {
                shell.state.options.errexit = false;
                shell.run_to_end(script);
            }),
        })
    }
}
