//! `shellsieve replay`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead as _, BufReader, Read as _};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};
use shellsieve_scanner::{Decision, Scanner, Session};

use crate::agents::Agent;
use crate::arguments::{Format, Options, Replay};
use crate::hook::Action;
use crate::hook::payload::as_resolved;
use crate::hook::tools::Deed;
use crate::log::{self, Entry};
use crate::project::Project;
use crate::redaction;
use crate::terminal::{one_line, print};

/// A longer line is skipped. It holds a tool's output or an image.
const LONGEST_LINE: u64 = 16 << 20;
const MOST_SHOWN_BYTES: usize = 2000;

struct Replaying<'r> {
    request: &'r Replay,
    /// The last one, with the directory that it is for.
    scanner: Option<(PathBuf, Agent, Scanner)>,
    calls: usize,
    skipped: usize,
    changes: BTreeMap<(Decision, Decision), usize>,
}

pub fn run(request: &Replay) -> Result<ExitCode> {
    let mut sources = request.files.clone();
    for agent in &request.agent {
        let folder =
            agent.profile().transcripts().with_context(|| format!("the transcripts of {agent} cannot be read"))?;
        sources.extend(request.files.is_empty().then_some(agent.user_directory()?.join(folder)));
    }
    if sources.is_empty() {
        sources = log::files()?;
        ensure!(
            !sources.is_empty(),
            "there is no log yet. For an agent's own transcripts, add `--agent claude` or `--agent codex`"
        );
    }
    let options = Options { policy: request.policy.clone(), ..Options::default() };
    Project::find(&options)?.policy(&options)?;
    let mut replaying = Replaying { request, scanner: None, calls: 0, skipped: 0, changes: BTreeMap::new() };
    sources.iter().try_for_each(|source| replaying.source(source))?;
    let Replaying { calls, skipped, changes, .. } = replaying;
    let rows: String = changes.iter().map(|((before, now), count)| format!("\n{count:6}  {before} → {now}")).collect();
    let summary = format!(
        "{} of {calls} calls would get another verdict. Lines that could not be read: {skipped}.{rows}\n\
         Nothing was executed. Each call was judged against the disk as it is now, which may have changed since.",
        changes.values().sum::<usize>()
    );
    if request.format == Format::Text {
        print(&summary)?
    } else {
        eprintln!("{summary}")
    }
    Ok(ExitCode::SUCCESS)
}

impl Replaying<'_> {
    fn source(&mut self, path: &Path) -> Result<()> {
        let cannot = || format!("cannot read {}", path.display());
        if !path.is_dir() {
            return self.file(BufReader::new(File::open(path).with_context(cannot)?)).with_context(cannot);
        }
        let entries = std::fs::read_dir(path).with_context(cannot)?.flatten();
        let is_wanted = |entry: &std::fs::DirEntry| {
            entry.file_type().is_ok_and(|own| own.is_dir()) || entry.path().extension() == Some("jsonl".as_ref())
        };
        let mut paths: Vec<PathBuf> = entries.filter(is_wanted).map(|entry| entry.path()).collect();
        paths.sort();
        paths.iter().try_for_each(|own| self.source(own))
    }

    fn file(&mut self, mut reader: BufReader<File>) -> Result<()> {
        let (mut line, mut cwd) = (Vec::new(), std::env::current_dir()?);
        while reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
            if !line.ends_with(b"\n") {
                reader.skip_until(b'\n')?;
            }
            match serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line)) {
                Ok(record @ Value::Object(_)) => self.record(record, &mut cwd)?,
                _ => self.skipped += usize::from(!line.trim_ascii().is_empty()),
            }
            line.clear();
        }
        Ok(())
    }

    fn record(&mut self, record: Value, cwd: &mut PathBuf) -> Result<()> {
        if record.get("outcome").is_some() {
            let Ok(Entry { agent, cwd, action, subject, verdict, .. }) = serde_json::from_value(record) else {
                self.skipped += 1;
                return Ok(());
            };
            let (Some(cwd), Some(action), Some(subject)) = (cwd, action, subject) else { return Ok(()) };
            // The log does not tell an edit from a write, and one that passed lost nothing.
            let action = if action == Action::Write && verdict == Decision::Allow { Action::Edit } else { action };
            return self.call(agent.unwrap_or(Agent::Claude), Deed::new(action, subject), cwd.as_ref(), verdict);
        }
        for agent in Agent::all() {
            let Ok(recorded) = agent.profile().recorded(&record) else {
                self.skipped += 1;
                continue;
            };
            *cwd = recorded.cwd.map_or(cwd.clone(), PathBuf::from);
            let directory = recorded.directory.map_or(cwd.clone(), |own| cwd.join(own));
            recorded.deeds.into_iter().try_for_each(|deed| self.call(agent, deed, &directory, Decision::Allow))?;
        }
        Ok(())
    }

    fn call(&mut self, agent: Agent, deed: Deed, cwd: &Path, before: Decision) -> Result<()> {
        let scanner = match self.scanner.take().filter(|(directory, own, _)| directory == cwd && *own == agent) {
            Some((.., scanner)) => scanner,
            None => {
                let mut options =
                    Options { cwd: Some(cwd.into()), policy: self.request.policy.clone(), ..Options::default() };
                let project = Project::find(&options)?;
                options.shell = agent.profile().shell(&project.root);
                project.scanner(&options, project.policy(&options)?)
            }
        };
        let (action, mut subject) = (deed.action, deed.subject.clone());
        let verdicts = as_resolved(agent, deed, cwd)
            .into_iter()
            .map(|own| scanner.scan_call(&Session::default(), own.as_call(), cwd).0);
        let changed = verdicts.max_by_key(|own| own.verdict).filter(|own| own.verdict != before);
        self.scanner = Some((cwd.into(), agent, scanner));
        self.calls += 1;
        let Some(mut verdict) = changed else { return Ok(()) };
        *self.changes.entry((before, verdict.verdict)).or_default() += 1;
        redaction::apply(&mut [&mut subject, &mut verdict.reason]);
        subject.truncate(subject.floor_char_boundary(MOST_SHOWN_BYTES));
        let (now, rule_id, reason) = (verdict.verdict, verdict.rule_id, verdict.reason);
        print(&match self.request.format {
            Format::Json => json!({
                "cwd": cwd.to_string_lossy(), "action": action, "subject": subject, "before": before, "verdict": now,
                "rule_id": rule_id, "reason": reason,
            })
            .to_string(),
            Format::Text => {
                let rule = rule_id.map(|id| format!("[{id}] ")).unwrap_or_default();
                format!(
                    "{before} → {now}  {action}  {}\n    {}",
                    one_line(&subject),
                    one_line(&format!("{rule}{reason}"))
                )
            }
        })
    }
}
