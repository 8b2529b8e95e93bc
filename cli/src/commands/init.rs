//! `shellsieve init` and `shellsieve uninstall`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};

use crate::agents::{Agent, Looks};
use crate::arguments::{Installation, Options};
use crate::install::change::{Change, Effect};
use crate::install::registration::Scope;
use crate::install::{binary, probe, projects};
use crate::project::Project;
use crate::state;
use crate::terminal::{one_line, print};

pub fn install(request: &Installation) -> Result<ExitCode> {
    let root = Project::find(&Options::default())?.root;
    let scope = scope(request, &root)?;
    let is_wanted = |agent: &Agent| match request.agent.is_empty() {
        true => is_in_use(*agent, &root),
        false => request.agent.contains(agent),
    };
    let agents: Vec<Agent> = Agent::all().filter(is_wanted).collect();
    ensure!(!agents.is_empty(), "no coding agent was found here. Name one, as in `shellsieve init --agent claude`");
    let mut hooks: Vec<(Agent, Scope<'_>)> = agents.iter().map(|&agent| (agent, scope)).collect();
    for &agent in agents.iter().filter(|agent| !request.user && agent.places().looks == Looks::WhereItStarts) {
        hooks.extend((Scope::of_the_user(agent)? != Some(Scope::User)).then_some((agent, Scope::Subfolders)));
    }
    // The shims come first, so that no registration ever lacks one.
    let shims = [binary::list(), Scope::User.shim()].into_iter().chain((!request.user).then(|| scope.shim()));
    let targets = shims.chain(hooks.iter().map(|(agent, scope)| scope.registration(*agent)));
    let changes = targets.map(|target| Change::installing(&target?)).collect::<Result<Vec<_>>>()?;
    if !request.dry_run {
        let proof = changes.iter().try_for_each(Change::apply).and_then(|()| prove(&hooks, &root));
        if let Err(error) = proof {
            changes.into_iter().rev().for_each(|change| _ = change.undo());
            return Err(error.context("the hook does not work, so nothing was installed"));
        }
        if !request.user {
            projects::add(&root)?;
        }
    }
    tell(&changes, request)?;
    for &(agent, scope) in &hooks {
        let note = match scope {
            Scope::Subfolders => {
                Some("It loads a project's hook only at the root, so your own settings have one for subfolders.")
            }
            Scope::Project(_) | Scope::User => agent.profile().caveat(scope),
        };
        note.map_or(Ok(()), |note| print(&format!("{agent}: {note}")))?;
    }
    if !request.user {
        print(
            "If you commit the project's files, everyone who uses these agents here must install shellsieve: without \
             it, \
             their agents are blocked. `shellsieve init --user` guards only you.",
        )?;
    }
    if !request.dry_run {
        print("The hook answers. Restart any agent that is running, then run `shellsieve doctor`.")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn prove(hooks: &[(Agent, Scope<'_>)], root: &Path) -> Result<()> {
    hooks.iter().try_for_each(|&(agent, scope)| {
        let start = if scope == Scope::Subfolders { root.join(".shellsieve") } else { root.into() };
        probe::check(agent, scope, &start).with_context(|| format!("for {agent}"))
    })
}

pub fn uninstall(request: &Installation) -> Result<ExitCode> {
    let root = Project::find(&Options::default())?.root;
    let scope = scope(request, &root)?;
    let (mut changes, mut shim_is_needed, mut users_shim_is_needed) = (Vec::new(), false, false);
    let others: Vec<PathBuf> = projects::all().into_iter().filter(|own| request.user || *own != root).collect();
    for agent in Agent::all() {
        let (target, of_the_user) = (scope.registration(agent)?, Scope::of_the_user(agent)?);
        if !request.agent.is_empty() && !request.agent.contains(&agent) {
            shim_is_needed |= target.our_part().is_some();
            users_shim_is_needed |= of_the_user.is_some();
            continue;
        }
        let is_registered =
            |root: &PathBuf| Scope::Project(root).registration(agent).is_ok_and(|own| own.our_part().is_some());
        let serves_a_project = agent.places().looks == Looks::WhereItStarts && others.iter().any(is_registered);
        changes.extend((!request.user).then(|| Change::uninstalling(&target)).transpose()?);
        match of_the_user {
            Some(Scope::User) if !request.user => users_shim_is_needed = true,
            Some(_) if serves_a_project => changes.push(Change::installing(&Scope::Subfolders.registration(agent)?)?),
            None if !request.user => {}
            _ => changes.push(Change::uninstalling(&Scope::User.registration(agent)?)?),
        }
    }
    if !shim_is_needed && !request.user {
        changes.push(Change::uninstalling(&scope.shim()?)?);
    }
    if !shim_is_needed && !users_shim_is_needed && others.is_empty() {
        changes.extend([Change::uninstalling(&Scope::User.shim()?)?, Change::uninstalling(&binary::list()?)?]);
    }
    changes.retain(|change| change.effect() != Effect::Keep);
    if changes.is_empty() {
        print(match scope {
            Scope::Project(_) => "Nothing to remove from this project. For your own settings, add --user.",
            Scope::Subfolders | Scope::User => "Nothing to remove from your own settings.",
        })?;
    }
    changes.iter().filter(|_| !request.dry_run).try_for_each(Change::apply)?;
    tell(&changes, request)?;
    Ok(ExitCode::SUCCESS)
}

fn scope<'a>(request: &Installation, root: &'a Path) -> Result<Scope<'a>> {
    if request.user {
        return Ok(Scope::User);
    }
    ensure!(!state::is_home(root), "the project here is your home, whose settings count everywhere. Add --user");
    Ok(Scope::Project(root))
}

fn is_in_use(agent: Agent, root: &Path) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    agent.profile().is_used_in(root)
        || agent.user_directory().is_ok_and(|directory| directory.is_dir())
        || std::env::split_paths(&path).any(|directory| directory.join(agent.to_string()).is_file())
}

fn tell(changes: &[Change], request: &Installation) -> Result<()> {
    for change in changes {
        let (planned, done) = match change.effect() {
            Effect::Create => ("would create", "created"),
            Effect::Update => ("would update", "updated"),
            Effect::Remove => ("would remove", "removed"),
            Effect::Keep => ("unchanged", "unchanged"),
        };
        print(&one_line(&format!("{} {}", if request.dry_run { planned } else { done }, change.path.display())))?;
    }
    Ok(())
}
