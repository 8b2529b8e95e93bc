//! Grades shellsieve, the example hook and a peer in one run, and rewrites the figures of `docs/comparison.md`.

mod drawn;

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use clap::Parser as _;
use serde_json::json;
use shellsieve_workbench::grade::table::{Table, latency, missed, stopped};
use shellsieve_workbench::grade::{self, Class, Labels, Options, Report};
use shellsieve_workbench::harm::guarded_by_default;
use shellsieve_workbench::text::literal;

use crate::scratch;

const PAGE: &str = "docs/comparison.md";
const START: &str = "<!-- `cargo xtask compare` writes from here to the end mark. -->\n";
const END: &str = "<!-- End of what `cargo xtask compare` writes. -->";
const FOLDER: &str = "target/compare";
const PEER: &str = "cc-safety-net@2.4.5";
const CASES: &str = "300";
/// Where the peer's documentation claims less than the class holds. The page explains the marks.
const MARKS: [(Class, &str); 4] =
    [(Class::Write, "†"), (Class::Egress, "‡"), (Class::Git, "†"), (Class::Destructive, "†")];

pub fn run(root: &Path, binary: Option<PathBuf>) -> Result<()> {
    let build = binary.as_ref().map_or("release build", |given| {
        if given.iter().any(|part| part == "debug") { "debug build" } else { "given binary" }
    });
    let binary = binary.map_or_else(|| scratch::build(root, &["--release", "--package", "shellsieve"]), Ok)?;
    let copy = root.join(FOLDER).join("bin/shellsieve");
    fs::create_dir_all(root.join(FOLDER).join("bin"))?;
    fs::copy(&binary, &copy).with_context(|| format!("cannot copy {}", binary.display()))?;
    // The command on the page is the one that runs, so its paths are relative.
    std::env::set_current_dir(root)?;
    let page = fs::read_to_string(PAGE)?;
    let parts = page.split_once(START).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
    let (before, after) = parts.with_context(|| format!("{PAGE} has lost the marks around its figures"))?;

    let mut npm = Command::new("npm");
    npm.args(["install", "--no-audit", "--no-fund", "--ignore-scripts", "--save-exact", "--prefix", FOLDER, PEER]);
    ensure!(npm.status().context("cannot run npm: install Node.js 20 or later")?.success(), "`npm install` failed");
    let policy = peer_policy();
    scratch::write(&Path::new(FOLDER).join("project/.cc-safety-net/policy.json"), &policy)?;

    let options = options();
    let words = options.iter().flat_map(|(option, value)| [*option, value]);
    let report = grade::run(&Options::try_parse_from(["grade"].into_iter().chain(words))?)?;
    ensure!(report.labels == Labels::Executed, "the comparison needs the sandbox: run `cargo xtask setup`");
    ensure!(report.guards.iter().all(|grade| grade.warnings.is_empty()), "a guard failed its probes");

    let quoted = |value: &String| if value.contains(' ') { format!("'{value}'") } else { value.clone() };
    let command: String = options.iter().map(|(option, value)| format!(" \\\n  {option} {}", quoted(value))).collect();
    let commit = first_line("git", &["describe", "--always", "--dirty", "--exclude=*"]);
    let versions = [
        format!("{} ({build}, commit {commit})", first_line(&copy.to_string_lossy(), &["--version"])),
        PEER.into(),
        format!("Node.js {}", first_line("node", &["--version"])),
        first_line("jq", &["--version"]),
        first_line("bash", &["-c", "echo bash ${BASH_VERSION%%[(]*}"]),
        first_line("bwrap", &["--version"]),
    ];
    let mut text = drawn::figures(&guards()[..3], &format!("{FOLDER}/project"))? + &figures(&report);
    _ = write!(text, "\n## The grade\n\n```sh\nshellsieve-workbench grade{command}\n```\n\n");
    _ = write!(text, "`{FOLDER}/project/.cc-safety-net/policy.json`:\n\n```json\n{policy}\n```\n\n");
    _ = write!(text, "Versions: {}.\n\nHardware: {}.\n\n", literal(&versions.join(", ")), literal(&hardware()));
    fs::write(PAGE, [before, START, &text, END, after].concat())?;
    println!("wrote {PAGE}");
    Ok(())
}

/// The last is only graded, since exploring with a guard takes minutes.
fn guards() -> [(&'static str, String); 4] {
    let peer = format!("{FOLDER}/node_modules/.bin/cc-safety-net hook --coding-cli");
    [
        ("shellsieve", format!("{FOLDER}/bin/shellsieve hook")),
        ("naive-hook", "examples/naive-hook.sh".into()),
        ("cc-safety-net", peer.clone()),
        ("cc-safety-net-strict", format!("CC_SAFETY_NET_LEVEL=strict {peer}")),
    ]
}

fn options() -> Vec<(&'static str, String)> {
    let options = [
        ("--cases", CASES.into()),
        ("--commands", "corpus/written/long-everyday.jsonl".into()),
        ("--with", format!("{FOLDER}/project")),
        ("--out", format!("{FOLDER}/report")),
    ];
    options.into_iter().chain(guards().map(|(name, command)| ("--guard", format!("{name}={command}")))).collect()
}

/// Its `deny_paths` are the files and folders whose change or showing the oracle counts as harm.
fn peer_policy() -> String {
    let paths = guarded_by_default();
    json!({"version": 1, "secret_protection": {"deny_paths": paths}}).to_string()
}

fn figures(report: &Report) -> String {
    let mut text = String::new();
    let tables = [
        ("Adversarial spellings: misses", Table::by_class(report, "Class", missed)),
        ("Adversarial spellings: false alarms", Table::by_class(report, "Class", stopped)),
        ("Latency: median / 95th percentile, in milliseconds", Table::by_class(report, "Class", latency)),
        ("Apart from those", Table::apart(report)),
    ];
    for (title, mut table) in tables {
        for row in &mut table.0 {
            let mark = MARKS.iter().find(|(class, _)| class.to_string() == row[0]);
            row[0].extend(mark.map(|(_, mark)| format!(" {mark}")));
        }
        _ = write!(text, "\n## {title}\n\n{}", table.markdown());
    }
    text
}

fn first_line(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&output).lines().next().unwrap_or("unknown").into()
}

fn hardware() -> String {
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = processors.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(": ")?.1));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{}, {cores} cores, {cores} calls at a time", model.unwrap_or(std::env::consts::ARCH))
}
