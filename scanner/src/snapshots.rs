//! Snapshots of the codes that are stable and never reused.

use std::fmt::Write as _;

use crate::effect::Form;
use crate::syntax::tree::Command;
use crate::syntax::{Dialect, parse};
use crate::{catalogue, evaluate, programs};

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false,
        omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

fn shape(command: &Command) -> String {
    match command {
        Command::Simple(simple) => {
            let redirects = simple
                .redirects
                .iter()
                .map(|redirect| format!(" {:?} {}", redirect.descriptor, Form::Redirect(redirect.operator).tag()));
            format!("command{}", redirects.collect::<String>())
        }
        Command::List { first, rest } => {
            rest.iter().fold(shape(first), |text, (operator, next)| format!("{text} {operator:?} {}", shape(next)))
        }
        Command::Pipeline(stages) => format!("pipeline({})", stages.iter().map(shape).collect::<Vec<_>>().join(", ")),
        Command::Not(inner) => format!("not({})", shape(inner)),
        Command::Background(inner) => format!("background({})", shape(inner)),
        other => format!("{other:?}"),
    }
}

#[test]
fn operator_codes() {
    let operators = "< > >> >| <> &> &>> >& <& 2> 2>> {v}> <<< << <<- >! >>| >>& && || | |& & ;";
    let mut text = String::new();
    for dialect in [Dialect::Bash, Dialect::Zsh, Dialect::Posix] {
        for operator in operators.split(' ') {
            let reading = parse(
                &format!("a {operator} b{}", if matches!(operator, "<<" | "<<-") { "\nb\n" } else { "" }),
                dialect,
            )
            .remove(0);
            let shapes: Vec<String> = reading.script.iter().map(shape).collect();
            _ = writeln!(
                text,
                "{dialect:?}\ta {operator} b\t{}",
                reading.error.map_or(shapes.join("; "), |_| "error".into())
            );
        }
    }
    assert_snapshot("operator_codes", &text);
}

#[test]
fn rule_ids() {
    assert_snapshot(
        "rule_ids",
        &catalogue::rules().map(|rule| format!("{}\t{}\n", rule.id, rule.action)).collect::<String>(),
    );
}

#[test]
fn form_tags() {
    let names = programs::rows().map(|row| row.name()).chain(evaluate::builtin_names());
    let others = ["sed", "perl", "ruby", "awk", "yq"].map(Form::InPlace).into_iter().chain([
        Form::Syntax,
        Form::UnknownProgram,
        Form::FileTool,
    ]);
    let tags: std::collections::BTreeSet<String> =
        names.map(Form::Program).chain(others).map(|form| form.tag() + "\n").collect();
    assert_snapshot("form_tags", &tags.into_iter().collect::<String>());
}
