//! The settings that one call of git is given, among them aliases and programs to run.

use super::place::{repository, top_level};
use super::{OTHERS, subcommand};
use crate::effect::Hazard;
use crate::pattern;
use crate::process::{Process, Report};
use crate::programs::common::environment::assigned;
use crate::programs::{Call, Flag};
use crate::repository::Config;
use crate::text::{Text, is_among, is_open, split_quoted};

const RUNS_A_PROGRAM: &str = "core.hookspath core.editor core.pager core.sshcommand core.fsmonitor core.askpass \
                              core.gitproxy \
     core.alternaterefscommand alias.* filter.* pager.* hook.* sequence.editor diff.external diff.*.command \
     diff.*.textconv \
     merge.*.driver difftool.*.cmd difftool.*.path mergetool.*.cmd mergetool.*.path credential.helper \
     credential.*.helper \
     gpg.program gpg.*.program gpg.ssh.defaultkeycommand include.path includeif.* init.templatedir remote.*.uploadpack \
     remote.*.receivepack uploadpack.packobjectshook submodule.*.update interactive.difffilter trailer.*.cmd \
     trailer.*.command sendemail.*cmd browser.*.cmd man.*.cmd protocol.ext.allow";

pub const SETTING: Flag = Flag::new("-c=");
pub const CONFIG_ENV: Flag = Flag::new("--config-env=");

pub fn runs_a_program(key: &str) -> bool {
    is_open(key) || RUNS_A_PROGRAM.split_whitespace().any(|glob| pattern::matches(glob, &key.to_lowercase()))
}

fn pair(setting: &Text) -> Option<(String, Text)> {
    setting.split_once('=').map(|(key, value)| (key.to_lowercase(), setting.with(value)))
}

/// The settings that git has put into the environment for its subcommands and aliases.
pub fn handed_on(process: &mut dyn Process<'_>) -> Vec<(String, Text)> {
    let listed = assigned(process, "GIT_CONFIG_PARAMETERS").unwrap_or_default();
    split_quoted(&listed, char::is_whitespace).iter().filter_map(pair).collect()
}

/// What the configuration on the disk says that a subcommand stands for.
fn configured_alias(process: &mut dyn Process<'_>, verb: &Text) -> Option<(String, Text)> {
    if subcommand(verb).is_some() || is_among(verb, OTHERS) || !process.spend(64) {
        return None;
    }
    let (key, repository) = (format!("alias.{}", verb.to_lowercase()), repository(process));
    let config = Config::read(process.surroundings().disk, process.surroundings().environment, repository.as_ref());
    config.get(&key).map(|value| (key.clone(), verb.with(value)))
}

/// Applies `-c` and its kin. Returns whether the subcommand was an alias, which has then been run.
pub fn overrides(process: &mut dyn Process<'_>, call: &Call<'_>) -> bool {
    let mut settings = handed_on(process);
    // A key without a value is true.
    settings
        .extend(call.values(SETTING).map(|own| pair(own).unwrap_or_else(|| (own.to_lowercase(), own.with("true")))));
    for (key, name) in call.values(CONFIG_ENV).filter_map(pair) {
        settings.push((key, process.variable(&name).unwrap_or_default()));
    }
    let numbered = (0..).map_while(|n| {
        assigned(process, &format!("GIT_CONFIG_KEY_{n}")).zip(assigned(process, &format!("GIT_CONFIG_VALUE_{n}")))
    });
    settings.extend(numbered.map(|(key, value)| (key.to_lowercase(), value)));
    let is_given = |key: &str| settings.iter().any(|(own, _)| own == key);
    settings.extend(configured_alias(process, &call.operands[0]).filter(|(key, _)| !is_given(key)));
    process.spend(settings.iter().map(|(key, value)| 32 + key.len() + value.len()).sum::<usize>() / 64);
    let forces = |(key, value): &(String, Text)| {
        key.starts_with("remote.")
            && (key.ends_with(".mirror") && !is_among(&value.to_lowercase(), "false no off 0")
                || key.ends_with(".push") && value.starts_with(['+', ':']))
    };
    if &*call.operands[0] == "push" && settings.iter().any(forces) {
        process.report(Report::Hazard(Hazard::RewriteRemote, "git -c remote.….push"));
    }
    let mut aliased = false;
    if !settings.is_empty() {
        hand_on(process, &settings, &format!("alias.{}", call.operands[0].to_lowercase()));
    }
    for (key, value) in settings.iter().filter(|(key, _)| runs_a_program(key)) {
        match (key.strip_prefix("alias."), value.strip_prefix('!')) {
            (Some(name), _) if !name.eq_ignore_ascii_case(&call.operands[0]) => {}
            (Some(_), command) => {
                aliased = command.is_some();
                if aliased && subcommand(&call.operands[0]).is_none() {
                    let top = top_level(process);
                    process.enter(&top);
                }
                let arguments: String = call.operands[1..].iter().map(|word| format!(" {}", word.quoted())).collect();
                process.run_in_shell(
                    &value.with(command.map_or(format!("git {}", value.value), str::to_owned) + &arguments),
                );
            }
            (None, _) if key == "core.hookspath" => {
                process.report(Report::Hazard(Hazard::SkipHooks, "git -c core.hooksPath"))
            }
            (None, command) => process.run_in_shell(&value.with(command.unwrap_or(value))),
        }
    }
    aliased && subcommand(&call.operands[0]).is_none()
}

/// git hands its settings on, so an alias may lead to another. The one that is `running` would be a loop, and what
/// the others run has been followed once.
fn hand_on(process: &mut dyn Process<'_>, settings: &[(String, Text)], running: &str) {
    let others =
        settings.iter().filter(|(key, _)| key != running && (key.starts_with("alias.") || !runs_a_program(key)));
    let listed: Vec<Text> =
        others.map(|(key, value)| value.with(value.with(format!("{key}={}", value.value)).quoted())).collect();
    if process.spend(settings.len() + listed.iter().map(|setting| setting.len()).sum::<usize>() / 64) {
        process.set_variable("GIT_CONFIG_PARAMETERS", Some(Text::join(&listed, " ")));
    }
}
