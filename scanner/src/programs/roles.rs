//! Turns the roles of a call's options and operands into effects.

use super::common::environment::{export, run_with_assignments};
use super::common::files::{edit, edit_adding, edit_in_place, kind_of};
use super::common::network::send_by_roles;
use super::common::streams::{complain_about_each, listed_in, print_or_write, read_each, some_lines};
use super::row::Output;
use super::{Call, Role, verbs};
use crate::effect::{Change, Nature, Reach};
use crate::process::{Circumstance, Conduct, Detail, Follow, Kind, Process, Report};
use crate::text::{ANY, FRESH, Flow, Remote, Text};

pub fn apply(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.has_role(Role::DryRun) {
        return process.print(&Text::new(ANY));
    }
    if call.row.is_wrapper() {
        process.declare(Conduct::Nature(Nature::Wrapper));
    }
    call.with_role(Role::Enter).for_each(|directory| process.enter(directory));
    for given in &call.options {
        if let Role::Danger(hazard) = given.role {
            process.report(Report::Hazard(hazard, &format!("{} {}", call.row.name(), given.name)));
        }
    }
    verbs::report(process, call);
    let options = call.options.iter().filter_map(|given| Some((given.role, given.value.as_ref()?)));
    match call.row.model {
        Some(model) => {
            options.for_each(|(role, value)| side_effect(process, call, role, value));
            model(process, call);
        }
        None => by_roles(process, call, &options.chain(operands(call)).collect::<Vec<_>>()),
    }
    // A secret in the script of an edit goes into the files.
    let added = if call.has_role(Role::InPlace) { Flow::of(call.arguments) } else { Flow::default() };
    for file in call.operands.iter().filter(|file| added.exposes().is_some() && file.flow.exposes().is_none()) {
        if kind_of(process, file, Follow::All) == Some(Kind::File) {
            edit_adding(process, file, &Flow { credential: added.exposes().cloned(), ..Flow::default() });
        }
    }
}

/// A wrapper checks only its own arguments, and leaves the rest to its command.
pub fn complain(process: &mut dyn Process<'_>, call: &Call<'_>) {
    if call.row.takes_secrets {
        complain_about_each(process, call.with_role(Role::Enter));
    } else if call.row.is_wrapper() {
        let all =
            call.options.iter().filter_map(|given| Some((given.role, given.value.as_ref()?))).chain(operands(call));
        let is_passed_on = |role: &Role| matches!(role, Role::Command | Role::Words | Role::Script | Role::Export);
        complain_about_each(process, all.filter(|(role, _)| !is_passed_on(role)).map(|(_, word)| word));
    } else {
        // What is sent is judged by where it goes.
        let is_sent = |word: &Text| {
            call.with_role(Role::Payload).chain(call.with_role(Role::Message)).any(|own| word.ends_with(&**own))
        };
        complain_about_each(
            process,
            call.arguments[1..].iter().filter(|word| word.flow.secret.is_some() && !is_sent(word)),
        );
    }
}

/// Applies the operands' roles, for a model that only adds to them.
pub fn apply_operands(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let writes = call.with_role(Role::Write).map(|file| (Role::Write, file));
    by_roles(process, call, &writes.chain(operands(call)).collect::<Vec<_>>());
}

fn operands<'c>(call: &'c Call<'_>) -> impl Iterator<Item = (Role, &'c Text)> {
    let roles = &call.row.operands[usize::from(call.has_role(Role::Lead) && call.row.operands.len() > 1)..];
    call.operands.iter().enumerate().map(move |(index, operand)| {
        let last = call.row.last.filter(|_| index > 0 && index + 1 == call.operands.len());
        (last.unwrap_or(roles[index.min(roles.len() - 1)]), operand)
    })
}

fn by_roles(process: &mut dyn Process<'_>, call: &Call<'_>, all: &[(Role, &Text)]) {
    let having = |wanted: Role| all.iter().filter(move |(role, _)| *role == wanted).map(|(_, text)| *text);
    let mut files: Vec<Text> = having(Role::Read).cloned().collect();
    having(Role::ReadListed).for_each(|list| files.extend(listed_in(process, list)));
    let kind = if call.has_role(Role::Summarise) { Output::Line(FRESH) } else { call.row.output };
    let exact = matches!(kind, Output::Lines | Output::Verbatim)
        && (process.holds(Circumstance::OutputMatters) || having(Role::Write).next().is_some());
    let takes_input = matches!(kind, Output::Derived | Output::Lines | Output::Verbatim);
    let input = match takes_input || !files.is_empty() {
        true => read_each(process, &files, Detail::exact_if(exact), call.reach()),
        false => Text::default(),
    };
    if call.has_role(Role::InPlace) {
        return edit_in_place(process, call.row.name(), &files);
    }
    let output = match kind {
        Output::Nothing => Text::default(),
        Output::Unknown => Text::opaque(Flow::default()),
        Output::Line(hole) => Text::new(format!("{hole}\n")),
        Output::Derived if input.is_empty() && !files.is_empty() => input,
        Output::Derived => Text { value: ANY.into(), flow: Flow::of(call.arguments.iter().chain([&input])), ..input },
        // Without an option, none of these drops an only line.
        Output::Lines
            if call.arguments.len() == 1 + call.operands.len() && !input.trim_end().contains(['\n', '\0']) =>
        {
            input
        }
        Output::Lines => some_lines(input),
        Output::Verbatim => input,
        Output::Download => Text::unknown(Flow::remote(Remote::Download)),
        Output::Settings => Text::unknown(Flow { settings: true, ..Flow::default() }),
    };
    all.iter().for_each(|(role, value)| side_effect(process, call, *role, value));
    if let Some(host) = having(Role::Host).next() {
        send_by_roles(process, host, all);
    }
    print_or_write(process, having(Role::Write), &output);
    let command: Vec<Text> = having(Role::Command).cloned().collect();
    let words: Vec<Text> = having(Role::Words).cloned().collect();
    if !words.is_empty() {
        process.run_in_shell(&Text::join(&words, " "));
    }
    run_with_assignments(process, &command);
}

/// The roles that depend on nothing else in the call.
fn side_effect(process: &mut dyn Process<'_>, call: &Call<'_>, role: Role, value: &Text) {
    let reach = call.reach();
    match role {
        Role::Use => drop(process.read(value, Detail::Flow)),
        Role::Log if &**value != "-" => process.write(value, &Text::opaque(Flow::default())),
        Role::Edit => edit(process, value),
        Role::Delete => process.delete(value, reach),
        Role::Metadata => {
            let follow = if call.has_role(Role::NoFollow) { Follow::Parents } else { Follow::All };
            process.change(Change::Metadata, value, follow, reach);
        }
        Role::MakeDirectory => process.make_directory(value),
        Role::Into => drop(process.change(Change::Write, value, Follow::All, Reach::Inside)),
        Role::Script => process.run_in_shell(value),
        Role::Export => drop(export(process, value)),
        Role::Text
        | Role::Read
        | Role::Prefix
        | Role::Write
        | Role::Log
        | Role::Enter
        | Role::Command
        | Role::Words => {}
        Role::ReadListed | Role::Host | Role::Upload | Role::Payload | Role::Message => {}
        Role::Lead
        | Role::Negatable
        | Role::Rehearsal
        | Role::Recursive
        | Role::InPlace
        | Role::DryRun
        | Role::Summarise
        | Role::ChoosesShell
        | Role::NoFollow
        | Role::Danger(_) => {}
    }
}
