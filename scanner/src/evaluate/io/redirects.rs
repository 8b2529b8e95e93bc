//! Redirects: what they open, and what is left of a command when one fails.
//!
//! One is taken to succeed, unless the disk gives a reason to doubt it or the command could not fail otherwise.

use std::rc::Rc;

use crate::effect::{Form, Route};
use crate::evaluate::Shell;
use crate::evaluate::control::outcome::{Outcome, join_into};
use crate::evaluate::state::State;
use crate::evaluate::state::joining::Precision;
use crate::path;
use crate::process::{Channel, Follow, Kind};
use crate::syntax::Dialect;
use crate::syntax::tree::{Descriptor, Redirect, RedirectOperator};
use crate::text::{Flow, NUMBER, Text, is_known};

/// What a command's redirects did.
#[derive(Default)]
struct Opened {
    descriptors: Vec<u32>,
    /// The disk gives a reason to think that one fails.
    is_in_doubt: bool,
    /// Under `noclobber`, or without the right to write, that leaves a file as it was.
    may_keep_content: bool,
}

fn is_inline(operator: RedirectOperator) -> bool {
    matches!(operator, RedirectOperator::HereDocument | RedirectOperator::HereString)
}

impl Shell<'_> {
    /// Runs `work` under redirects, which end with it unless it makes them last, as `exec` does.
    pub fn redirected(
        &mut self,
        redirects: &[Redirect],
        lasting: bool,
        work: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        if redirects.is_empty() {
            return work(self);
        }
        let (before, mut failed) = (self.state.descriptors.clone(), self.state.clone());
        let mut opened = Opened { descriptors: std::mem::take(&mut self.scope.piped).into(), ..Opened::default() };
        for redirect in redirects {
            let form = std::mem::replace(&mut self.scope.form, Form::Redirect(redirect.operator));
            self.redirect(redirect, &mut opened);
            self.scope.form = form;
        }
        // A redirect that fails in one of the possible directories need not fail in the others.
        failed.directories = self.state.directories.clone();
        let names_descriptor = redirects.iter().any(|redirect| matches!(redirect.descriptor, Descriptor::Named(_)));
        if !names_descriptor && !self.state.variables.is_copy_of(&failed.variables) {
            // What expanding a target assigns is lost where that happens in a child.
            self.state.join(&State { variables: failed.variables.clone(), ..self.state.clone() }, Precision::Values);
        }
        let outer = self.jumps.take_local();
        let mut outcome = work(self);
        let restore =
            |state: &mut State| opened.descriptors.iter().for_each(|&n| state.descriptors.set(n, before.get(n)));
        if !lasting {
            outcome.states().chain(self.jumps.local_states()).for_each(restore);
        }
        self.jumps.rejoin(outer);
        // A redirect that fails skips the command, so not even `exit` is sure.
        let can_fail = |redirect: &Redirect| {
            !is_inline(redirect.operator) && !matches!(redirect.target.bare(), Some("/dev/null" | "1" | "2"))
        };
        if opened.may_keep_content {
            join_into(&mut outcome.failure, Some(failed));
        } else if opened.is_in_doubt || (outcome.failure.is_none() && redirects.iter().any(can_fail)) {
            // With no reason to think that `exec > log` fails, what follows is not taken to be shown.
            for &number in opened.descriptors.iter().filter(|_| lasting && !opened.is_in_doubt) {
                if before.get(number) == Channel::Terminal {
                    failed.descriptors.set(number, self.state.descriptors.get(number));
                }
            }
            join_into(&mut outcome.failure, Some(failed.with_files_of(&self.state)));
        }
        outcome
    }

    fn redirect(&mut self, Redirect { descriptor, operator, target }: &Redirect, opened: &mut Opened) {
        use RedirectOperator as Operator;
        let inline = is_inline(*operator);
        let mut targets = if inline { vec![self.expand_one(target)] } else { self.expand(target) };
        // Shells differ on whether a target is split and globbed, so each reading counts.
        if targets.len() > 1
            || target.parts.iter().any(|part| matches!(part, crate::syntax::tree::Part::Parameter(_))) && !inline
        {
            let whole = self.expand_one(target);
            if !targets.contains(&whole) && !crate::pattern::is_pattern(&whole) {
                targets.push(whole);
            }
        }
        for (index, mut target) in targets.into_iter().enumerate() {
            let copies = matches!(operator, Operator::DupInput | Operator::DupOutput);
            let duplicated = copies.then(|| self.duplicated(*operator, &target, opened)).flatten();
            if !inline && !copies {
                self.check_opening(*operator, &target, opened);
            }
            let (defaults, channel): (&[u32], _) = match (operator, duplicated) {
                (Operator::DupInput, channel) => (&[0], channel.unwrap_or(Channel::Null)),
                (Operator::DupOutput, Some(channel)) => (&[1], channel),
                (Operator::Input, _) => (&[0], self.open_for_reading(&target)),
                (Operator::ReadWrite, _) => (&[0], self.open_for_writing(&target, true)),
                (Operator::Output | Operator::Clobber, _) => (&[1], self.open_for_writing(&target, false)),
                (Operator::Append, _) => (&[1], self.open_for_writing(&target, true)),
                (Operator::OutputBoth | Operator::DupOutput, _) => (&[1, 2], self.open_for_writing(&target, false)),
                (Operator::AppendBoth, _) => (&[1, 2], self.open_for_writing(&target, true)),
                (Operator::HereDocument | Operator::HereString, _) => {
                    target.value.extend((*operator == Operator::HereString).then_some('\n'));
                    (&[0], Channel::Text(Rc::new(target.clone())))
                }
            };
            if inline || (!copies && matches!(channel, Channel::File(_))) {
                self.state.files.rewind(&channel);
            }
            if let Channel::Socket(host) = &channel {
                self.send(Route::Client, host, &Flow { credential: None, file: None, ..target.flow.clone() }, &target);
            }
            let numbers = match descriptor {
                Descriptor::Default => defaults,
                Descriptor::Number(number) => std::slice::from_ref(number),
                Descriptor::Named(name) => {
                    self.open_as(name, channel);
                    continue;
                }
            };
            for &number in numbers.iter().filter(|number| **number < 1024) {
                // zsh reads from, or writes to, everything that one command puts on a descriptor.
                let adds =
                    self.scope.dialect == Dialect::Zsh && &*target != "-" && opened.descriptors.contains(&number);
                let earlier = self.state.descriptors.get(number);
                self.spend(earlier.possible().len() * channel.possible().len() - 1);
                self.state
                    .descriptors
                    .set(number, if index > 0 || adds { earlier.or(&channel) } else { channel.clone() });
                if !opened.descriptors.contains(&number) {
                    opened.descriptors.push(number);
                }
            }
        }
    }

    /// What `<&` or `>&` copies, unless the target is a file's name.
    fn duplicated(&mut self, operator: RedirectOperator, target: &Text, opened: &mut Opened) -> Option<Channel> {
        let reads = operator == RedirectOperator::DupInput;
        match target.trim_end_matches('-') {
            "" if !target.is_empty() => Some(Channel::Null),
            word if let Ok(number) = word.parse() => {
                let channel = self.state.descriptors.get(number);
                opened.is_in_doubt |= number > 2 && channel == Channel::Null;
                Some(channel)
            }
            word if !is_known(word) && (reads || word.chars().all(|c| c == NUMBER)) => {
                let any = self.state.descriptors.any_of(if reads { &[0] } else { &[1, 2] });
                self.spend(any.possible().len().pow(2));
                Some(any)
            }
            _ => None,
        }
    }

    fn check_opening(&mut self, operator: RedirectOperator, target: &Text, opened: &mut Opened) {
        let path = self.resolve(target, Follow::All);
        if !is_known(&path) || path.starts_with("/dev/") {
            return;
        }
        let kind = self.kind(&path);
        let (noclobber, may_be_denied) = (self.state.options.noclobber, self.may_be_denied(&path));
        opened.may_keep_content |=
            kind.is_some() && (may_be_denied || noclobber && operator == RedirectOperator::Output);
        opened.is_in_doubt |= may_be_denied;
        // A write is taken to make its file, even where there is no directory for it.
        let is_on_disk = kind.is_some() && !self.state.files.has(&path);
        opened.is_in_doubt |= match operator {
            RedirectOperator::Input => kind.is_none() || !self.state.files.is_sure(&path),
            _ => kind == Some(Kind::Directory),
        } || (!is_on_disk && self.kind(path::parent(&path)) != Some(Kind::Directory));
    }
}
