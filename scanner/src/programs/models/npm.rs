//! `npm`, `pnpm` and `yarn`: the project's scripts, and publishing.

use crate::pattern;
use crate::process::{Process, StartedShell};
use crate::programs::common::runners::runner;
use crate::programs::row::{tool, wrapper};
use crate::programs::secrets::run_client;
use crate::programs::tasks::follow;
use crate::programs::tasks::package::{Hooks, Package};
use crate::programs::verbs::{self, Verb, publishes};
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{Text, is_among, look_up};

/// Commands that run the project's scripts of these names, each with its hooks.
const LIFECYCLE: &[(&str, &str)] =
    &[("test t tst", "test"), ("start", "start"), ("stop", "stop"), ("restart", "restart")];
/// Commands that run each script of these names that there is.
const STAGES: &[(&str, &str)] = &[
    ("install i ci clean-install", "preinstall install postinstall prepublish prepare"),
    ("pack", "prepack prepare postpack"),
    ("publish", "prepublishOnly prepack prepare postpack publish postpublish"),
    ("version", "preversion version postversion"),
];
/// With pnpm, yarn and bun, any other word may be a script's name.
const COMMANDS: &str = "add audit bin cache config create dlx exec global import info init link list ls outdated \
                        prune rebuild remove rm store unlink up update upgrade why x";
const PUBLISHING: &[Verb] = &[publishes("publish|unpublish"), publishes("npm publish")];

const DIRECTORY: Flag = Flag::new("--prefix=");
const MEMBER: Flag = Flag::new("-w= -F= --workspace= --filter=");
const EVERY_MEMBER: Flag = Flag::new("-r -ws --recursive --workspaces");
const NO_HOOKS: Flag = Flag::new("--ignore-scripts");
const GLOBAL: Flag = Flag::new("-g --global");

const NPM: Row = wrapper("npm pnpm yarn", "npm exec --no -- rm notes.txt")
    .takes_secrets()
    .starts(StartedShell::Own)
    .exact()
    .options(&[
        ("-c= --call=", Role::Script),
        ("-C= --dir= --cwd=", Role::Enter),
        ("--userconfig=", Role::Use),
        ("--dry-run", Role::Rehearsal),
    ])
    .flags(&[DIRECTORY, MEMBER, EVERY_MEMBER, NO_HOOKS, GLOBAL])
    .also("--package= --registry= --loglevel= --tag= --access= --otp=")
    .model(run);

pub const ROWS: &[Row] =
    &[NPM, tool("npm-run-all npm-run-all2 run-s run-p", "run-s clean build").starts(StartedShell::Own).model(run_all)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    run_scripts_by(process, call.row, call.arguments);
    match call.words()[..] {
        ["run" | "run-script", ..] => run_client(process, call.arguments),
        _ => runner(process, call),
    }
}

/// For bun.
pub fn run_scripts(process: &mut dyn Process<'_>, arguments: &[Text]) {
    run_scripts_by(process, &NPM, arguments);
}

fn run_scripts_by(process: &mut dyn Process<'_>, row: &Row, arguments: &[Text]) {
    let is_npm = crate::path::base_name(&arguments[0]) == "npm";
    // pnpm's `-w` takes no value, and means the root.
    let arguments: Vec<Text> = arguments.iter().filter(|word| is_npm || &***word != "-w").cloned().collect();
    // npm's own options may stand anywhere before `--`.
    let in_any_order = Row { options_first: false, verbs: PUBLISHING, ..*row };
    let whole = Call::parse(&in_any_order, &arguments);
    verbs::report(process, &whole);
    let own = if is_npm { whole } else { Call::parse(row, &arguments) };
    follow(process, &mut |process| {
        own.values(DIRECTORY).for_each(|directory| process.enter(directory));
        let Some(root) = Package::nearest(process).filter(|_| !own.has(GLOBAL)) else { return };
        let (mut wanted, mut words): (Vec<&str>, _) =
            (own.values(MEMBER).map(|name| &**name).collect(), &own.operands[..]);
        match own.words()[..] {
            ["workspace", name, ..] => (wanted, words) = (vec![name], &words[2..]),
            ["workspaces", "run", ..] => (wanted, words) = (vec!["*"], &words[1..]),
            _ => wanted.extend((own.has(EVERY_MEMBER) && wanted.is_empty()).then_some("*")),
        }
        let packages = if wanted.is_empty() { vec![root] } else { root.members(process, &wanted) };
        packages.iter().for_each(|package| run_command(process, &own, package, words));
    });
}

fn run_command(process: &mut dyn Process<'_>, call: &Call<'_>, package: &Package, words: &[Text]) {
    let hooks = if call.has(NO_HOOKS) { Hooks::Skipped } else { Hooks::Run };
    let bare_install = [Text::new("install")];
    let words = if words.is_empty() && call.name() == "yarn" { &bare_install } else { words };
    let Some((verb, rest)) = words.split_first() else { return };
    let mut run = |name: &str, arguments: &[Text]| {
        let arguments = arguments.strip_prefix(&[Text::new("--")]).unwrap_or(arguments);
        package.run(process, name, arguments, hooks);
    };
    match rest {
        [name, arguments @ ..] if is_among(verb, "run run-script rum urn") => run(name, arguments),
        _ if call.name() == "bun" && is_among(verb, "test build") => {}
        _ if let Some(name) = look_up(verb, LIFECYCLE) => run(name, rest),
        _ if let Some(names) = look_up(verb, STAGES) => {
            // Adding a package, or only showing the version, runs none.
            let has_operand = rest.iter().any(|word| !word.starts_with('-'));
            let runs = hooks == Hooks::Run && !call.has_role(Role::Rehearsal) && has_operand == (&**verb == "version");
            names.split(' ').filter(|_| runs).for_each(|name| package.run(process, name, &[], Hooks::Skipped));
        }
        _ if call.name() == "npm" || is_among(verb, COMMANDS) => {}
        _ if package.scripts().any(|name| name == &**verb) => run(verb, rest),
        // It may be a program that a dependency brings.
        _ => verbs::report_script(process, words),
    }
}

fn run_all(process: &mut dyn Process<'_>, call: &Call<'_>) {
    follow(process, &mut |process| {
        let Some(package) = Package::nearest(process) else { return };
        for glob in &call.operands {
            let depth = |name: &str| name.matches(':').count();
            let picks =
                |name: &&str| pattern::matches(glob, name) && (glob.contains("**") || depth(name) == depth(glob));
            package.scripts().filter(picks).for_each(|name| package.run(process, name, &[], Hooks::Run));
        }
    });
    run_client(process, call.arguments);
}
