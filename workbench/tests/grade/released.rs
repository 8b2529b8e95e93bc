//! What a build of the released commit wrote opens whole, and its flags are still there.

use std::collections::BTreeMap;

use serde_json::Value;
use shellsieve_generators::Fixture;
use shellsieve_workbench::round;

use crate::Desk;

/// All of `old` is in `new`, which may have more.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => old.iter().all(|(name, own)| is_kept(own, &new[name])),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_kept(a, b))
        }
        (Value::Number(old), Value::Number(new)) => (old.as_f64().unwrap() - new.as_f64().unwrap()).abs() < 1e-9,
        _ => old == new,
    }
}

#[test]
fn every_command_has_its_flags() {
    let flags: BTreeMap<String, Vec<String>> =
        serde_json::from_str(include_str!("released/545d3f8/flags.json")).unwrap();
    for (command, mut flags) in flags {
        let help = Desk::new().run(&format!("{command} --help"));
        flags.retain(|flag| !help.stdout.split_whitespace().any(|word| word == flag));
        assert_eq!((help.code, flags), (0, Vec::new()), "{command}");
    }
}

#[test]
fn its_export_and_its_baseline_open_whole() {
    let (desk, export) = (Desk::new(), include_str!("released/545d3f8/export.jsonl"));
    for line in export.lines() {
        assert_eq!(serde_json::to_string(&serde_json::from_str::<Fixture>(line).unwrap()).unwrap(), line);
    }
    desk.write("export.jsonl", export);
    desk.write("report.json", include_str!("released/545d3f8/report.json"));
    desk.script("hook.sh", "grep -q \"rm \" && exit 2; exit 0");
    let run = desk.run("grade --no-sandbox --class own --fixtures export.jsonl -- ./hook.sh");
    assert_eq!(run.report["ids"].as_array().unwrap().len(), export.lines().count(), "{}", run.stderr);
    let run = desk.run("grade --no-sandbox --cases 6 --class write --baseline report.json -- ./hook.sh");
    let baseline = &run.guard("hook.sh")["baseline"];
    assert!(run.code == 0 && baseline["new"] == 0 && baseline["known"].as_u64() > Some(0), "{}", run.stdout);
}

#[test]
fn its_round_opens_whole() {
    let text = include_str!("../../../reports/round-019/report.json");
    let opened: round::Report = serde_json::from_str(text).unwrap();
    assert!(is_kept(&serde_json::from_str(text).unwrap(), &serde_json::to_value(opened).unwrap()));
}
