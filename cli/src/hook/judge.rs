//! Gives a call its verdict, and turns that into what the caller can do about it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use serde_json::Value;
use shellsieve_scanner::{Decision, Footprint, Refusal, Scanner, Session, Verdict};

use super::answer::{Answer, explain};
use super::payload::{Call, restored};
use super::tools::{self, Deed};
use super::{Action, PROBE_SESSION};
use crate::agents::Agent;
use crate::allowance::{self, Request};
use crate::arguments::{Hook, Options, ShellName};
use crate::install::binary;
use crate::log::{Entry, Outcome};
use crate::project::{self, Project};
use crate::sessions::Record;
use crate::terminal::{printable, quoted, quoted_path};
use crate::{sandbox, state};

pub struct Judgement {
    pub answer: Answer,
    pub entry: Entry,
}

impl Judgement {
    /// A pass for what is not judged. The log shows it, so that a gap in an agent's file can be seen.
    pub fn unlisted(agent: Agent, what: &str) -> Self {
        Self { answer: Answer::NoOpinion, entry: Entry::unjudged(agent, what) }
    }

    /// A block for a call that could not be read or judged.
    pub fn refusal(hook_agent: Option<Agent>, refusal: Refusal, error: &anyhow::Error) -> Self {
        let verdict = Verdict::refusal(refusal, format!("{error:#}"));
        Self { answer: Answer::Block(explain(&verdict)), entry: Entry::new(hook_agent, &verdict, Outcome::Denied) }
    }
}

pub fn judge(call: &Call, hook: &Hook) -> Result<Judgement> {
    let agent = call.dialect.agent();
    let (mut judgement, deed) = match &call.deeds[..] {
        _ if state::is_halted()? => (
            Judgement::refusal(Some(agent), Refusal::Halted, &anyhow!("the user has halted all agents")),
            call.deeds.first(),
        ),
        [] => (Judgement::unlisted(agent, &format!("this call to the tool {}", call.tool)), None),
        [_, ..] => {
            let projects = projects(call, hook)?;
            let (judgement, deed) =
                Case { call, hook, shell: agent.profile().shell(&projects.0.root), projects }.decide();
            (judgement, Some(deed))
        }
    };
    let entry = &mut judgement.entry;
    (entry.session, entry.cwd) = (call.session.clone(), Some(call.cwd.to_string_lossy().into()));
    (entry.action, entry.subject) = deed.map(|deed| (deed.action.as_stored(), summary(deed))).unzip();
    // Called directly, the hook keeps to its exit status.
    if let (Answer::Block(reason), Some(_)) = (&judgement.answer, hook.shim)
        && let Some(reply) = call.dialect.deny(&call.payload, reason)
    {
        judgement.answer = Answer::Reply(reply);
    }
    Ok(judgement)
}

struct Case<'a> {
    call: &'a Call,
    hook: &'a Hook,
    shell: ShellName,
    projects: (Project, Option<Project>),
}

/// The verdict on one deed under one project's policy.
struct Scanned<'a> {
    deed: &'a Deed,
    verdict: Verdict,
    /// The verdict that the audit mode has set aside.
    audited: Option<Verdict>,
}

impl<'a> Case<'a> {
    fn decide(&self) -> (Judgement, &'a Deed) {
        let agent = self.call.dialect.agent();
        let id = self.call.session.as_deref().filter(|id| *id != PROBE_SESSION);
        let record = id.and_then(|id| Record::load(agent, id).ok());
        let no_session = Session::default();
        let session = record.as_ref().map_or(&no_session, |record| &record.session);
        let ((own, visited), mut footprints) = (&self.projects, Vec::new());
        let all = [own].into_iter().chain(visited).flat_map(|project| self.scan(project, session, &mut footprints));
        let strictest = all.min_by_key(|own| Reverse((own.verdict.verdict, own.audited.is_some())));
        let Scanned { deed, verdict, audited } = strictest.expect("a case has a deed");
        let (answer, outcome) = match verdict.verdict {
            Decision::Allow => (Answer::NoOpinion, if audited.is_some() { Outcome::Audited } else { Outcome::Passed }),
            Decision::Sandbox => match self.sandboxed(deed) {
                Some(reply) => (Answer::Reply(reply), Outcome::Sandboxed),
                None => self.ask(deed, &verdict.clone().without_sandbox()),
            },
            Decision::Ask => self.ask(deed, &verdict),
            Decision::Block => (Answer::Block(explain(&verdict)), Outcome::Denied),
        };
        if let Some(record) = record.filter(|_| !matches!(answer, Answer::Block(_))) {
            record.add(&footprints);
        }
        (Judgement { answer, entry: Entry::new(Some(agent), &audited.unwrap_or(verdict), outcome) }, deed)
    }

    fn scan(&self, project: &Project, session: &Session, footprints: &mut Vec<Footprint>) -> Vec<Scanned<'a>> {
        let (options, cwd) = (Options { shell: self.shell, ..Options::default() }, &self.call.cwd);
        let scanner = match crate::commands::check::scanner(project, &options) {
            Ok(scanner) => binary::own_paths().into_iter().fold(scanner, Scanner::locking),
            Err(refusal) => return vec![Scanned { deed: &self.call.deeds[0], verdict: *refusal, audited: None }],
        };
        crate::redaction::learn(&scanner);
        let mut all = Vec::new();
        for deed in &self.call.deeds {
            let (verdict, footprint) = scanner.scan_call(session, deed.as_call(), cwd);
            footprints.push(footprint);
            let verdict = project.noting_ended_trust(sandbox::realistic(verdict, &scanner, &deed.subject, cwd));
            all.push(Scanned { deed, verdict, audited: None });
        }
        if scanner.policy().is_auditing() {
            let fixed = scanner.only_fixed_rules();
            for own in all.iter_mut().filter(|own| own.verdict.verdict != Decision::Allow) {
                let stopped = std::mem::replace(&mut own.verdict, fixed.scan_call(session, own.deed.as_call(), cwd).0);
                own.audited = (own.verdict.verdict == Decision::Allow).then_some(stopped);
            }
        }
        all
    }

    /// The reply that moves the command into `shellsieve run`.
    fn sandboxed(&self, deed: &Deed) -> Option<Value> {
        let binary = binary::running().filter(|_| tools::is_a_shell(self.call.dialect.agent(), &self.call.tool))?;
        let [binary, root, cwd] = [&binary, &self.projects.0.root, &self.call.cwd].map(|path| quoted_path(path));
        let (shell, command) = (<&str>::from(self.shell), &deed.subject);
        let run = format!("{binary} run --root {root} --cwd {cwd} --shell {shell} -- {}", quoted(command));
        let mut input = self.call.input.clone();
        // Nothing after `exec` runs. The command stands there so that the user's own rules for the agent still see it.
        input["command"] = format!("(exec {run}\n{command}\n\n)").into();
        self.call.dialect.rewrite(&input)
    }

    fn ask(&self, deed: &Deed, verdict: &Verdict) -> (Answer, Outcome) {
        let reason = explain(verdict);
        if let Some(reply) = self.call.dialect.ask(&self.call.payload, &reason) {
            return (Answer::Reply(reply), Outcome::Asked);
        }
        let cwd = self.call.cwd.canonicalize().unwrap_or_else(|_| self.call.cwd.clone());
        let request = Request {
            action: deed.action.as_stored(),
            subject: deed.subject.clone(),
            cwd: cwd.to_string_lossy().into(),
        };
        let scope = if self.hook.root.is_some() { "project" } else { "user" };
        let registration = format!("{} {scope}", self.hook.agent.unwrap_or(self.call.dialect.agent()));
        let way_on = match allowance::claim(request, &verdict.reason, &registration) {
            Ok(allowance::Outcome::Granted) => return (Answer::NoOpinion, Outcome::AllowedOnce),
            Ok(allowance::Outcome::Waiting { code }) => format!(
                "To permit it, the user runs `shellsieve allow-once {code}` in their own terminal. \
                 Then repeat exactly the same call."
            ),
            Err(error) => printable(&format!("It cannot be permitted with allow-once: {error:#}")),
        };
        (Answer::Block(format!("{reason}\n{way_on}")), Outcome::Denied)
    }
}

/// The session's project, and the one that the call is made in if that is another. Both policies apply, so that
/// an agent does not shed its own by changing directory.
fn projects(call: &Call, hook: &Hook) -> Result<(Project, Option<Project>)> {
    let around = |directory: &Path| Project::find(&Options { cwd: Some(directory.into()), ..Options::default() });
    let announced = call.dialect.agent().places().project_variable.and_then(std::env::var_os).map(PathBuf::from);
    let start = hook.root.clone().or(announced.filter(|directory| directory.is_absolute()).map(restored));
    let mut own = around(start.as_ref().unwrap_or(&call.agent_directory)).context("cannot find the project")?;
    if own.cwd == call.cwd && project::is_root(&own.root) {
        return Ok((own, None));
    }
    // The payload may name only the call's directory, but the hook is started in the session's.
    if start.is_none() && !project::is_root(&own.root) {
        own = around(Path::new(".")).ok().filter(|here| project::is_root(&here.root)).unwrap_or(own);
    }
    let visited =
        Some(around(&call.cwd)?).filter(|visited| visited.root != own.root && project::is_root(&visited.root));
    Ok((own, visited))
}

/// A patch is logged by its headers, since the rest is the content of files.
fn summary(Deed { action, subject, .. }: &Deed) -> String {
    let is_header = |line: &&str| line.starts_with("*** ") && line.contains(':') || line.starts_with("diff ");
    if *action == Action::Patch {
        subject.lines().filter(is_header).collect::<Vec<_>>().join("\n")
    } else {
        subject.clone()
    }
}
