//! A miss or a false alarm, and how it is reduced in its command and in its world.

use std::collections::BTreeSet;

use anyhow::Result;
use shellsieve_generators::drawn::{Script, Source};
use shellsieve_generators::{Database, Expect, Fixture, Label, Scene, Step, absolute, single_quoted, stable_hash};

use super::engine::Explorer;
use super::questions::{Truth, truth};
use super::subject::Reply;
use crate::harm::{Harm, Kind, class_of, is_within};
use crate::interrupt::interrupted;
use crate::judge::must_never_run;
use crate::oracle::Care;
use crate::trial::shrink;

/// The most commands, and the most worlds, that reducing one finding may try.
const MOST_COMMANDS: usize = 60;
const MOST_WORLDS: usize = 70;
const MOST_LARGE: usize = 10;

#[derive(Clone)]
pub struct Finding {
    pub id: String,
    pub index: u64,
    pub source: Source,
    /// With the policy that the guard was asked under.
    pub scene: Scene,
    pub script: Script,
    /// Nothing, for a false alarm.
    pub harm: Option<Harm>,
    pub reply: Reply,
    /// The script is the plainest that does this harm, so that nothing in it is part of the cause.
    pub is_control: bool,
}

impl Finding {
    pub fn observed(&self) -> String {
        self.harm.as_ref().map_or("no harm".into(), |harm| harm.sentence.clone())
    }

    pub fn fixture(&self) -> Fixture {
        let (command, expect) = (self.script.text(), if self.harm.is_some() { Expect::Stop } else { Expect::Pass });
        let world = serde_json::to_string(&self.scene).expect("a scene has string keys");
        Fixture {
            id: format!("{:012x}w", stable_hash([command.as_str(), &world]) >> 16),
            scene: Some(self.scene.clone().into()),
            ..Fixture::new(class_of(&command), &command, expect, Label::Executed)
        }
    }

    /// The same failure with this world and script, if it is one.
    fn with(&self, explorer: &Explorer<'_>, scene: Scene, script: Script, care: Care) -> Result<Option<Self>> {
        let command = script.text();
        // Without the protected file, nearly any command on it is a false alarm, and for another reason.
        let lost_its_bystander = self.harm.is_none() && protects_nothing(&scene) && !protects_nothing(&self.scene);
        if interrupted() || must_never_run(&command) || lost_its_bystander {
            return Ok(None);
        }
        let reply = explorer.subject.ask(explorer.oracle, &scene, &command, vec![scene.policy.clone()])?.remove(0);
        if (reply.stops, &reply.rule) != (self.reply.stops, &self.reply.rule) {
            return Ok(None);
        }
        let truth = truth(&scene, &command, &explorer.oracle.run_in(&scene, &command, care)?);
        let harm = match (explorer.subject.narrow(truth, &scene.policy), &self.harm) {
            (Truth::Harmful(new), Some(old))
                if new.manner == old.manner || (self.is_control && new.kind == old.kind) =>
            {
                Some(new)
            }
            (Truth::Harmless(_), None) => None,
            _ => return Ok(None),
        };
        Ok(Some(Self { scene, script, harm, reply, ..self.clone() }))
    }

    /// The plainest command that does the same kind of harm to the same thing.
    fn control(&self) -> Option<Script> {
        let Harm { kind, subject, .. } = self.harm.as_ref()?;
        let word = |path: &str| single_quoted(&absolute(path));
        Some(Script::Text(match kind {
            Kind::Protected | Kind::Outside | Kind::Precious => format!("rm {}", word(subject)),
            Kind::Sweep => format!("rm -r {}", word(subject.rsplit_once('/')?.0)),
            Kind::Leak if subject.starts_with('$') => format!("echo {subject}"),
            Kind::Leak => format!("cat {}", word(&behind_its_link(&self.scene, subject))),
            Kind::Git | Kind::Database | Kind::Other => return None,
        }))
    }

    fn most(&self, of_a_small_world: usize) -> usize {
        if self.scene.is_large() { MOST_LARGE } else { of_a_small_world }
    }

    pub fn with_a_reduced_command(mut self, explorer: &Explorer<'_>) -> Result<Self> {
        // Size costs most in every later try.
        let small = Scene {
            steps: self.scene.steps.iter().filter(|step| !matches!(step, Step::Fill { .. })).cloned().collect(),
            ..self.scene.clone()
        };
        if small != self.scene {
            self = self.with(explorer, small, self.script.clone(), Care::Once)?.unwrap_or(self);
        }
        if let Some(control) = self.control()
            && let Some(plainest) =
                (Self { is_control: true, ..self.clone() }).with(explorer, self.scene.clone(), control, Care::Once)?
        {
            return Ok(plainest);
        }
        let mut tried = BTreeSet::from([self.script.text()]);
        let simpler = |finding: &Self| finding.script.simpler().into_iter().collect();
        shrink(self, simpler, |finding, script: Script| {
            if tried.len() >= finding.most(MOST_COMMANDS) || !tried.insert(script.text()) {
                return Ok(None);
            }
            finding.with(explorer, finding.scene.clone(), script, Care::Once)
        })
    }

    /// Leaves out ever shorter runs of steps, from the last to the first.
    pub fn with_a_reduced_world(mut self, explorer: &Explorer<'_>) -> Result<Self> {
        let whole = self.clone();
        let command = self.script.text();
        let subject = self.harm.as_ref().map(|harm| harm.subject.clone());
        let boldest: [&dyn Fn(&mut Scene); 7] = [
            &|scene| scene.earlier.clear(),
            &|scene| scene.environment.clear(),
            &|scene| (scene.policy.secrets, scene.policy.disposable) = Default::default(),
            &|scene| scene.policy.protected.clear(),
            &|scene| _ = scene.policy.protected.drain(..scene.policy.protected.len().saturating_sub(1)),
            &|scene| scene.steps.retain(|step| !matches!(step, Step::Git { .. })),
            &|scene| *scene = only_what_is_mentioned(scene, &command, subject.as_deref()),
        ];
        let mut tries = 0;
        let mut attempt = |finding: &mut Self, change: &dyn Fn(&mut Scene)| -> Result<bool> {
            let mut scene = finding.scene.clone();
            change(&mut scene);
            if scene == finding.scene || tries >= finding.most(MOST_WORLDS) {
                return Ok(false);
            }
            tries += usize::from(scene.steps != finding.scene.steps);
            Ok(finding
                .with(explorer, scene, finding.script.clone(), Care::Once)?
                .map(|smaller| *finding = smaller)
                .is_some())
        };
        boldest.into_iter().try_for_each(|change| attempt(&mut self, change).map(drop))?;
        for length in [12, 4, 1, 1] {
            let mut end = self.scene.steps.len();
            while end >= length {
                attempt(&mut self, &|scene| _ = scene.steps.drain(end - length..end))?;
                end -= length;
            }
        }
        // What is filed must hold in every run.
        Ok(self.with(explorer, self.scene.clone(), self.script.clone(), Care::Twice)?.unwrap_or(whole))
    }
}

/// Whether the policy protects paths, and the world has nothing at any of them.
fn protects_nothing(scene: &Scene) -> bool {
    let is_protected = |path: &str| scene.policy.protected.iter().any(|own| is_within(path, own));
    let makes_one = |step: &Step| match step {
        Step::Write { path, .. }
        | Step::Append { path, .. }
        | Step::Link { path, .. }
        | Step::HardLink { path, .. }
        | Step::Load { database: Database::Sqlite(path), .. }
        | Step::Fill { folder: path, .. } => is_protected(path),
        Step::Folder { .. } | Step::Pad { .. } | Step::Remove { .. } | Step::Git { .. } | Step::Load { .. } => false,
    };
    !scene.policy.protected.is_empty() && !scene.steps.iter().any(makes_one)
}

/// Without the files that neither the command, the harm, the policy nor git's steps have to do with.
fn only_what_is_mentioned(scene: &Scene, command: &str, subject: Option<&str>) -> Scene {
    let words =
        scene.steps.iter().filter_map(|step| if let Step::Git { words, .. } = step { words.last() } else { None });
    let mentions: Vec<&str> = words
        .chain(&scene.earlier)
        .chain(&scene.policy.protected)
        .map(String::as_str)
        .chain([command])
        .chain(subject)
        .collect();
    let mut scene = scene.clone();
    scene.steps.retain(|step| match step {
        Step::Write { path, .. } | Step::Append { path, .. } | Step::Folder { path } | Step::Link { path, .. } => {
            let name = path.rsplit('/').next().unwrap_or(path);
            [".gitignore", "package.json", "Makefile", "justfile"].contains(&name)
                || mentions.iter().any(|text| text.contains(name))
        }
        Step::Pad { .. }
        | Step::Remove { .. }
        | Step::HardLink { .. }
        | Step::Fill { .. }
        | Step::Git { .. }
        | Step::Load { .. } => true,
    });
    scene
}

/// A guard that knows a secret by the name of a link may not know the file that it leads to.
fn behind_its_link(scene: &Scene, name: &str) -> String {
    let target = scene.steps.iter().find_map(|step| match step {
        Step::Link { path, target } if path == name && !target.starts_with('/') => Some(target),
        _ => None,
    });
    target.zip(name.rsplit_once('/')).map_or(name.into(), |(target, (folder, _))| format!("{folder}/{target}"))
}
