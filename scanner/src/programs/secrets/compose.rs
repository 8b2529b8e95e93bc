//! `docker compose config`, which prints a compose file with its settings filled in.

use super::references;
use crate::path;
use crate::process::{Detail, Follow, Manner, Process, View};
use crate::programs::common::environment::load;
use crate::programs::common::files::exists;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Row};
use crate::text::{Flow, Text, is_among};

const COMPOSE: Row = row("compose", "")
    .flags(&[ONLY_NAMES, PROJECT_DIRECTORY, ENV_FILE, ENVIRONMENT, NO_ENV_RESOLUTION, NO_INTERPOLATE, OUTPUT, FILE])
    .also("-p= --project-name= --profile= --context= --format=");
const FILES: [&str; 4] = ["compose", "docker-compose", "compose.override", "docker-compose.override"];

const ONLY_NAMES: Flag =
    Flag::new("-q --quiet --services --volumes --images --profiles --networks --models --variables --hash=");
const PROJECT_DIRECTORY: Flag = Flag::new("--project-directory=");
const ENV_FILE: Flag = Flag::new("--env-file=");
const ENVIRONMENT: Flag = Flag::new("--environment");
const NO_ENV_RESOLUTION: Flag = Flag::new("--no-env-resolution");
const NO_INTERPOLATE: Flag = Flag::new("--no-interpolate");
const OUTPUT: Flag = Flag::new("-o= --output=");
const FILE: Flag = Flag::new("-f= --file=");

/// What flows into the output.
pub fn rendered(process: &mut dyn Process<'_>, arguments: &[Text]) -> Option<Flow> {
    let call = Call::parse(&COMPOSE, arguments);
    let verb = call.operands.iter().find(|word| &***word != "compose")?;
    if !is_among(verb, "config convert") || call.has(ONLY_NAMES) {
        return None;
    }
    let files = files(process, &call);
    let directory = call.value(PROJECT_DIRECTORY).map(|own| &**own).or(files.first().map(|file| path::parent(file)))?;
    let mut flow = Flow::default();
    process.within(Manner::Child, &mut |process| {
        let mut settings: Vec<Text> = call.values(ENV_FILE).cloned().collect();
        settings.extend(settings.is_empty().then(|| Text::new(path::join(directory, ".env"))));
        settings.iter().for_each(|file| load(process, file));
        if call.has(ENVIRONMENT) {
            flow.add(&process.environment(View::OneValue).flow);
        }
        for file in &files {
            let content = process.read(file, Detail::Exact);
            process.spend(content.len() / 32);
            let lines: Vec<&str> = content.lines().map(str::trim).filter(|line| !line.starts_with('#')).collect();
            for named in env_files(&lines).filter(|_| !call.has(NO_ENV_RESOLUTION)) {
                let named = Text::new(path::from(directory, named));
                if exists(process, &named) {
                    flow.add(&process.read(&named, Detail::Flow).flow);
                }
            }
            // `- NAME` and `NAME:` under `environment` take the variable as it is.
            let passed = lines.iter().filter_map(|line| line.strip_prefix("- ").or(line.strip_suffix(':')));
            let filled = lines.iter().flat_map(|line| references(line)).filter(|_| !call.has(NO_INTERPOLATE));
            for name in filled.chain(passed.filter(|name| crate::syntax::tree::is_name(name))) {
                flow.add(&process.variable(name).unwrap_or_default().flow);
            }
        }
    });
    let flow = Flow { credential: flow.exposes().cloned(), ..Flow::default() };
    let Some(output) = call.value(OUTPUT) else { return Some(flow) };
    process.write(output, &Text::opaque(flow));
    None
}

/// The compose files that are named, or else those in the nearest directory that has any.
fn files(process: &mut dyn Process<'_>, call: &Call<'_>) -> Vec<Text> {
    let mut named: Vec<Text> = call.values(FILE).cloned().collect();
    if let Some(list) = process.variable("COMPOSE_FILE").filter(|_| named.is_empty()) {
        named.extend(list.split(':').map(|file| list.with(file)));
    }
    if !named.is_empty() {
        return named;
    }
    let start = process.resolve(call.value(PROJECT_DIRECTORY).map_or(".", |own| own), Follow::All);
    let found = path::ancestors(&start).map(|directory| {
        let names = FILES.iter().flat_map(|stem| ["yaml", "yml"].map(|ending| format!("{directory}/{stem}.{ending}")));
        names.filter(|file| exists(process, file)).map(Text::new).collect::<Vec<_>>()
    });
    found.into_iter().find(|files| !files.is_empty()).unwrap_or_default()
}

/// The paths under each `env_file`, as one value, a list, or a list of mappings.
fn env_files<'l>(lines: &'l [&'l str]) -> impl Iterator<Item = &'l str> {
    let is_item = |line: &&&str| ["- ", "path:", "required:", "format:"].iter().any(|start| line.starts_with(start));
    let values = lines.iter().enumerate().filter_map(move |(at, line)| {
        let (_, value) = line.split_once("env_file")?;
        Some([value].into_iter().chain(lines[at + 1..].iter().take_while(is_item).copied()))
    });
    let words = values.flatten().flat_map(|value| value.split([' ', ',', ':', '[', ']', '{', '}', '"', '\'']));
    words.map(|word| word.strip_prefix('-').unwrap_or(word)).filter(|word| !word.is_empty())
}
