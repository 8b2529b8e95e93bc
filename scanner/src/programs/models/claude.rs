//! `claude` and the other coding agents, which must not be started without their hooks.

use crate::effect::Hazard;
use crate::process::{Circumstance, Detail, Follow, Process, Report};
use crate::programs::row::tool;
use crate::programs::secrets::run_unknown;
use crate::programs::verbs::{Verb, verb};
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{is_among, is_known, look_up};

const SETTINGS: Flag = Flag::new("--settings=");
const SOURCES: Flag = Flag::new("--setting-sources=");
const DISABLE: Flag = Flag::new("--disable=");
const CONFIG: Flag = Flag::new("-c= --config=");

/// The variables that turn each agent's hooks off, or give it other settings.
const VARIABLES: &[(&str, &str)] = &[
    ("claude", "HOME CLAUDE_CONFIG_DIR CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_RESTRICTED"),
    ("codex", "HOME CODEX_HOME"),
    ("gemini", "HOME GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH"),
    ("copilot", "HOME COPILOT_HOME"),
    ("opencode", "HOME XDG_CONFIG_HOME OPENCODE_PURE OPENCODE_DISABLE_PROJECT_CONFIG"),
    ("pi", "HOME PI_CODING_AGENT_DIR"),
];

const fn agent(names: &'static str, examples: &'static str) -> Row {
    tool(names, examples).model(run)
}

const fn disarms(words: &'static str) -> Verb {
    verb(Hazard::DisarmGuard, words)
}

const UNGUARDED: Role = Role::Danger(Hazard::UnguardedAgent);

pub const ROWS: &[Row] = &[
    agent("claude claude-code", "claude --version")
        .options(&[("--bare --safe-mode --restricted", UNGUARDED)])
        .flags(&[SETTINGS, SOURCES])
        .verbs(&[disarms("config set disableAllHooks")]),
    agent("codex", "codex --version")
        .options(&[("--ignore-user-config", UNGUARDED)])
        .flags(&[DISABLE, CONFIG])
        .also("-p= -C= -m= --profile= --cd= --model= --enable=")
        .verbs(&[disarms("features disable hooks|codex_hooks")]),
    agent("gemini gemini-cli", "gemini --version").verbs(&[disarms("hooks disable|disable-all")]),
    agent("copilot", "copilot --version")
        .options(&[("--config-dir=", UNGUARDED)])
        .verbs(&[disarms("config disableAllHooks true"), disarms("config set disableAllHooks")]),
    agent("opencode opencode-ai", "opencode --version").options(&[("--pure", UNGUARDED)]),
    agent("pi pi-coding-agent", "pi --version").options(&[("-ne --no-extensions", UNGUARDED)]),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut variables = look_up(call.row.name(), VARIABLES).unwrap_or_default().split(' ');
    let variable = variables.find(|name| process.holds(Circumstance::Assigned(name)));
    if let Some(cause) = variable.or_else(|| option_without_hooks(process, call)) {
        process.report(Report::Hazard(Hazard::UnguardedAgent, &format!("{} with {cause}", call.row.name())));
    }
    run_unknown(process, call.arguments);
}

fn option_without_hooks(process: &mut dyn Process<'_>, call: &Call<'_>) -> Option<&'static str> {
    let is_hooks = |name: &str| is_among(name.trim().trim_matches('"'), "hooks codex_hooks");
    let sets_hooks = |setting: &str| {
        let (key, value) = setting.split_once('=').unwrap_or_default();
        (key.split('.').any(is_hooks) && value.trim() != "true")
            || (key.trim() == "features" && value.contains("hooks"))
    };
    let lacks_a_source = |list: &str| !["user", "project"].iter().all(|source| list.contains(source));
    let switches_off = call.values(SETTINGS).any(|given| {
        let path = process.resolve(given, Follow::All);
        let text = if process.kind(&path).is_some() { process.peek(&path, Detail::Exact) } else { given.clone() };
        !is_known(&text)
            || serde_json::from_str::<serde_json::Value>(&text).is_ok_and(|all| all["disableAllHooks"] == true)
    });
    let causes = [
        (switches_off, "--settings"),
        (call.value(SOURCES).is_some_and(|list| lacks_a_source(list)), "--setting-sources"),
        (call.values(DISABLE).any(|name| is_hooks(name)), "--disable"),
        (call.values(CONFIG).any(|setting| sets_hooks(setting)), "--config"),
    ];
    causes.into_iter().find_map(|(applies, option)| applies.then_some(option))
}
