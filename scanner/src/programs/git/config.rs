//! git's configuration. Writing it is fine, except for the keys that make git run a program.

use crate::effect::Hazard;
use crate::evaluate::Shell;
use crate::pattern;
use crate::programs::Call;
use crate::text::{ANY, Flow, Text, is_among, is_open};

const RUNS_A_PROGRAM: &str = "core.hookspath core.editor core.pager core.sshcommand core.fsmonitor core.askpass core.gitproxy \
     core.alternaterefscommand alias.* filter.* pager.* hook.* sequence.editor diff.external diff.*.command diff.*.textconv \
     merge.*.driver difftool.*.cmd difftool.*.path mergetool.*.cmd mergetool.*.path credential.helper credential.*.helper \
     gpg.program gpg.*.program gpg.ssh.defaultkeycommand include.path includeif.* init.templatedir remote.*.uploadpack \
     remote.*.receivepack uploadpack.packobjectshook submodule.*.update interactive.difffilter trailer.*.cmd \
     trailer.*.command sendemail.*cmd browser.*.cmd man.*.cmd protocol.ext.allow";

fn runs_a_program(key: &str) -> bool {
    is_open(key) || RUNS_A_PROGRAM.split_whitespace().any(|glob| pattern::matches(glob, &key.to_lowercase()))
}

/// Applies `-c` and its kin. Returns whether the subcommand was an alias, which has then been run.
pub fn overrides(shell: &mut Shell<'_>, call: &Call<'_>) -> bool {
    let pair = |setting: &Text| setting.split_once('=').map(|(key, value)| (key.to_lowercase(), setting.with(value)));
    let mut settings: Vec<(String, Text)> = call.values("-c").filter_map(pair).collect();
    for (key, name) in call.values("--config-env").filter_map(pair) {
        settings.push((key, shell.variable(&name).unwrap_or_default()));
    }
    if let Some(listed) = shell.assigned("GIT_CONFIG_PARAMETERS") {
        settings.extend(crate::programs::split_quoted(&listed, char::is_whitespace).iter().filter_map(pair));
    }
    let numbered = (0..).map_while(|n| {
        shell.assigned(&format!("GIT_CONFIG_KEY_{n}")).zip(shell.assigned(&format!("GIT_CONFIG_VALUE_{n}")))
    });
    settings.extend(numbered.map(|(key, value)| (key.to_lowercase(), value)));
    shell.spend(settings.iter().map(|(key, value)| 32 + key.len() + value.len()).sum::<usize>() / 64);
    let forces = |(key, value): &(String, Text)| {
        key.starts_with("remote.")
            && (key.ends_with(".mirror") || key.ends_with(".push") && value.starts_with(['+', ':']))
    };
    if &*call.operands[0] == "push" && settings.iter().any(forces) {
        shell.hazard(Hazard::RewriteRemote, "git -c remote.….push");
    }
    let mut aliased = false;
    for (key, value) in settings.iter().filter(|(key, _)| runs_a_program(key)) {
        match (key.strip_prefix("alias."), value.strip_prefix('!')) {
            (Some(name), _) if !name.eq_ignore_ascii_case(&call.operands[0]) => {}
            (Some(_), command) => {
                aliased = command.is_some();
                hand_on_aliases(shell, &settings, key);
                let arguments: String = call.operands[1..].iter().map(|word| format!(" {}", word.quoted())).collect();
                shell.run_in_shell(
                    &value.with(command.map_or(format!("git {}", value.value), str::to_owned) + &arguments),
                );
            }
            (None, _) if key == "core.hookspath" => shell.hazard(Hazard::SkipHooks, "git -c core.hooksPath"),
            (None, command) => shell.run_in_shell(&value.with(command.unwrap_or(value))),
        }
    }
    aliased && super::SUBCOMMANDS.iter().all(|row| !is_among(&call.operands[0], row.names))
}

/// An alias may lead to another, since git hands its settings on. The one that is `running` would be a loop.
fn hand_on_aliases(shell: &mut Shell<'_>, settings: &[(String, Text)], running: &str) {
    let others = settings.iter().filter(|(key, _)| key.starts_with("alias.") && key != running);
    let listed: Vec<Text> =
        others.map(|(key, value)| value.with(value.with(format!("{key}={}", value.value)).quoted())).collect();
    if shell.spend(settings.len() + listed.iter().map(|setting| setting.len()).sum::<usize>() / 64) {
        shell.export("GIT_CONFIG_PARAMETERS", Text::join(&listed, " "));
    }
}

pub fn config(shell: &mut Shell<'_>, call: &Call<'_>) {
    let (verb, operands) = match &call.operands[..] {
        [verb, rest @ ..] if is_among(verb, "get list set unset edit rename-section remove-section") => (&**verb, rest),
        operands => ("", operands),
    };
    let sections = call.has("--remove-section --rename-section") || verb.ends_with("section");
    let edits = call.has("-e --edit") || verb == "edit";
    let reads = call.has("-l --list --get --get-all --get-regexp --get-urlmatch") || is_among(verb, "get list");
    let file = call.value("-f --file");
    if reads || (operands.len() < 2 && !sections && !edits && verb != "unset" && !call.has("--unset --unset-all")) {
        let content = file.map(|file| shell.read(file, false)).unwrap_or_default();
        return shell.print(&content.with(ANY));
    }
    match (file.filter(|file| !file.ends_with(".git/config") && !file.ends_with(".gitconfig")), operands.first()) {
        (Some(file), _) => shell.rewrite(file, &Flow::default()),
        (None, Some(key)) if runs_a_program(key) => shell.hazard(Hazard::GitRunsProgram, key.value.clone()),
        (None, _) if edits => shell.hazard(Hazard::GitRunsProgram, "any key"),
        (None, _) if sections && operands.iter().any(|name| is_among(name, "core alias") || runs_a_program(name)) => {
            shell.hazard(Hazard::GitRunsProgram, "a whole section");
        }
        (None, _) => {}
    }
}
