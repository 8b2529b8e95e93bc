//! `shellsieve doctor`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use shellsieve_scanner::Policy;

use crate::agents::{Agent, Looks};
use crate::arguments::Options;
use crate::install::change::{Change, Effect};
use crate::install::inactive::Installed;
use crate::install::probe;
use crate::install::registration::Scope;
use crate::install::released::is_from_an_earlier_release;
use crate::log::{self, Entry};
use crate::project::{ENDED_TRUST, Project};
use crate::terminal::{one_line, print};
use crate::{sandbox, state};

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Status {
    Ok,
    Note,
    Problem,
}

type Finding = (Status, String);

pub fn run() -> Result<ExitCode> {
    let project = Project::find(&Options::default())?;
    let history = log::read().map(|(entries, _)| entries).unwrap_or_default();
    let mut findings = Vec::new();
    for agent in Agent::all() {
        findings.extend(examine(agent, &project, &history)?);
    }
    if findings.is_empty() {
        findings.push((Status::Problem, "no agent is guarded here. Run `shellsieve init`".into()));
    }
    findings.extend(surroundings(&project));
    findings.iter().try_for_each(|(status, text)| print(&one_line(&format!("{status:8}{text}"))))?;
    Ok(ExitCode::from(u8::from(findings.iter().any(|(status, _)| *status == Status::Problem))))
}

/// Says what the agent would do if it were started in the working directory.
fn examine(agent: Agent, Project { root, cwd }: &Project, history: &[Entry]) -> Result<Vec<Finding>> {
    let (mut findings, mut scopes) = (Vec::new(), Vec::new());
    let of_the_user = Scope::of_the_user(agent)?;
    for scope in
        (!state::is_home(root)).then_some(Scope::Project(root)).into_iter().chain([of_the_user.unwrap_or(Scope::User)])
    {
        match Change::uninstalling(&scope.registration(agent)?).map(|change| change.effect()) {
            Ok(Effect::Keep) => {}
            Ok(Effect::Create | Effect::Update | Effect::Remove) => scopes.push(scope),
            Err(error) => findings.push((Status::Problem, format!("{agent}: {error:#}"))),
        }
    }
    if scopes.is_empty() || scopes == [Scope::Subfolders] {
        return Ok(findings);
    }
    let (looks_above, is_below) = (agent.places().looks == Looks::AlsoAbove, cwd.canonicalize()? != *root);
    if !looks_above && of_the_user.is_none() {
        let status = if is_below { Status::Problem } else { Status::Note };
        findings.push((
            status,
            format!(
                "{agent}: is not guarded when it starts in a subfolder. `shellsieve init` would add a hook for that"
            ),
        ));
    }
    scopes.retain(|scope| match scope {
        Scope::Project(_) => looks_above || !is_below,
        Scope::Subfolders => is_below,
        Scope::User => true,
    });
    for &scope in &scopes {
        let target = scope.registration(agent)?;
        let about = |(status, text): Finding| (status, format!("{agent} ({}): {text}", target.path.display()));
        let checked =
            check_chain(agent, scope, cwd).unwrap_or_else(|error| vec![(Status::Problem, format!("{error:#}"))]);
        let installed = Installed { root, cwd, user_directory: &agent.user_directory()?, registration: &target.path };
        let hindrances = agent.profile().hindrances(&installed).into_iter();
        findings.extend(
            checked
                .into_iter()
                .chain(hindrances.map(|why| (Status::Problem, format!("installed but inactive: {why}"))))
                .map(about),
        );
    }
    let is_here = |entry: &Entry| entry.cwd.as_ref().is_some_and(|cwd| Path::new(cwd).starts_with(root));
    findings.push(match history.iter().rfind(|entry| entry.agent == Some(agent) && is_here(entry)) {
        Some(entry) => (Status::Ok, format!("{agent}: last called the hook in this project at {}", entry.time)),
        None => {
            let caveat = scopes.first().and_then(|scope| agent.profile().caveat(*scope)).unwrap_or_default();
            (Status::Note, format!("{agent}: has not called the hook in this project yet. {caveat}").trim_end().into())
        }
    });
    Ok(findings)
}

fn check_chain(agent: Agent, scope: Scope<'_>, cwd: &Path) -> Result<Vec<Finding>> {
    let init = format!("`shellsieve init --agent {agent}{}`", if scope == Scope::User { " --user" } else { "" });
    let (registration, mut is_old) = (scope.registration(agent)?, false);
    for target in [&registration, &scope.shim()?] {
        let is_current = Change::installing(target)?.effect() == Effect::Keep;
        is_old |= !is_current;
        // A shim that differs may be a cloned repository's own code, so it is not run.
        ensure!(
            is_current || is_from_an_earlier_release(target),
            "{} is missing or edited. Run {init}",
            target.path.display()
        );
    }
    probe::check(agent, scope, cwd)?;
    let tools = Some(registration.unmatched_tools().join(", ")).filter(|names| !names.is_empty());
    let tools = tools.map(|names| format!("the tools {names}, and ")).unwrap_or_default();
    let news = format!(
        "is from an earlier release. {init} would add {tools}a shim that finds shellsieve wherever it is installed"
    );
    let works = (Status::Ok, "the hook passes a harmless command and blocks a forbidden one".into());
    Ok([works].into_iter().chain(is_old.then_some((Status::Note, news))).collect())
}

fn surroundings(project: &Project) -> Vec<Finding> {
    let running = state::is_halted().and_then(|is_halted| {
        ensure!(!is_halted, "all agents are halted. Run `shellsieve resume`");
        Ok(())
    });
    let policy = project.policy(&Options::default());
    let enforcing = match policy.as_ref().is_ok_and(Policy::is_auditing) {
        true => Err(anyhow!(
            "only the fixed rules stop anything. Take `mode: audit` out of ~/.config/shellsieve/policy.yaml to be \
             guarded"
        )),
        false => Ok(()),
    };
    let trusted = if project.trust_has_ended() { Err(anyhow!(ENDED_TRUST)) } else { Ok(()) };
    let checks = [
        (Status::Problem, "AUDIT MODE", enforcing),
        (Status::Note, "trust", trusted),
        (Status::Problem, "state", running),
        (Status::Problem, "policy", policy.map(drop)),
        (Status::Problem, "log", log::open().map(drop)),
        (Status::Note, "`sandbox` verdicts become `ask`", sandbox::check()),
    ];
    let failed = checks
        .into_iter()
        .filter_map(|(status, topic, result)| Some((status, format!("{topic}: {:#}", result.err()?))));
    failed.chain([(Status::Note, "PowerShell commands are not judged".into())]).collect()
}
