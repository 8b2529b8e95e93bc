//! The commands, flags, exit codes, rule ids and verdicts of the released commit, as a build of it gave them.

use serde_json::Value;

use crate::Scratch;

fn released(part: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("released/545d3f8.json")).unwrap()[part].take()
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|own| own.as_str().unwrap())
}

/// Fields may be added, and sentences reworded.
fn assert_kept(old: &Value, new: &Value, place: &str) {
    match old {
        Value::Object(fields) => {
            for (name, own) in fields {
                assert_kept(
                    own,
                    new.get(name).unwrap_or_else(|| panic!("{place}.{name} is gone")),
                    &format!("{place}.{name}"),
                );
            }
        }
        Value::Array(items) => items.iter().enumerate().for_each(|(at, own)| assert_kept(own, &new[at], place)),
        Value::String(_) if place.ends_with("reason") || place.ends_with("remedy") => {
            assert!(new.is_string(), "{place}")
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

#[test]
fn every_command_has_its_flags() {
    let scratch = Scratch::new();
    for (command, flags) in released("flags").as_object().unwrap() {
        let help = scratch.run(&Vec::from_iter(command.split_whitespace().chain(["--help"])));
        let lost =
            Vec::from_iter(texts(flags).filter(|flag| !help.stdout.split_whitespace().any(|word| word == *flag)));
        assert_eq!((help.status, lost), (0, Vec::new()), "{command}");
    }
}

#[test]
fn every_rule_has_its_id() {
    let (rules, known) =
        (released("rules"), Vec::from_iter(shellsieve_scanner::catalogue::rules().map(|rule| rule.id)));
    assert!(texts(&rules).count() > 20);
    assert_eq!(Vec::from_iter(texts(&rules).filter(|id| !known.contains(id))), [""; 0]);
}

#[test]
fn a_verdict_has_its_fields_and_its_exit_code() {
    let scratch = Scratch::new();
    for check in released("checks").as_array().unwrap() {
        let command = check["command"].as_str().unwrap();
        let ran = scratch.run(&["check", "--format", "json", command]);
        assert_eq!(ran.status, check["exit"], "{command}");
        assert_kept(&check["verdict"], &serde_json::from_str(&ran.stdout).unwrap(), command);
    }
}
