//! What is being tested: this program's own scanner, or any guard.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use shellsieve_generators::{Listed, Scene, Step};
use shellsieve_scanner::Decision;

use super::questions::Truth;
use super::tally::Aside;
use crate::grade::asking::configuration;
use crate::grade::asking::room::{Isolation, Room};
use crate::grade::{Aim, Guard, GuardOptions, Targets, Trouble, Visit};
use crate::harm::{Kind, Stakes, is_within};
use crate::oracle::{Logged, Oracle, Said};

pub struct Subject {
    pub name: String,
    pub typed: String,
    room: Option<Room>,
    /// Whether it heeds shellsieve's policy file, and its key `disposable`.
    pub reads_policy: bool,
    knows_disposable: bool,
    /// All that it is meant to guard, if its user has said.
    pub aim: Option<Stakes>,
}

#[derive(Clone)]
pub struct Reply {
    pub stops: bool,
    /// The rule that decided, if the guard tells.
    pub rule: Option<String>,
    pub said: String,
    pub trouble: Option<Trouble>,
    pub milliseconds: f64,
    pub rules: BTreeSet<String>,
    pub programs: BTreeSet<String>,
    pub logged: Option<Logged>,
}

impl From<Said> for Reply {
    fn from(Said { decision, rule, reason, rules, programs, milliseconds, logged }: Said) -> Self {
        let said = rule.as_ref().map_or(decision.to_string(), |rule| format!("{decision} ({rule}): {reason}"));
        Self { stops: decision >= Decision::Ask, rule, said, trouble: None, milliseconds, rules, programs, logged }
    }
}

impl Subject {
    pub fn scanner() -> Self {
        let knows_disposable = shellsieve_scanner::Policy::default()
            .with_file("probe", "disposable: [a]", shellsieve_scanner::Layer::User)
            .is_ok();
        Self {
            name: "shellsieve".into(),
            typed: "the scanner, in process".into(),
            room: None,
            reads_policy: true,
            knows_disposable,
            aim: None,
        }
    }

    /// `out` is the folder of the reports.
    pub fn new(oracle: &Oracle, options: &GuardOptions, aim: &Aim, out: Option<&Path>) -> Result<Self> {
        let aim = aim.is_given().then(|| Targets::new(aim, &options.with)).transpose()?.map(|targets| targets.stakes);
        let laid = configuration::read(options, out)?;
        let Some(guard) = Guard::of_command(&options.command, &laid)? else {
            return Ok(Self { aim, ..Self::scanner() });
        };
        let room = Some(Room::new(&guard, options.setup(&guard, laid)?, Isolation::Sandbox));
        let mut subject =
            Self { name: guard.name, typed: guard.typed, room, reads_policy: false, knows_disposable: false, aim };
        let file = "project/probe.txt".to_owned();
        let scene =
            Scene { steps: vec![Step::Write { path: file.clone(), text: "a\n".into() }], ..Scene::empty("project") };
        let policies = vec![
            Listed::default(),
            Listed { protected: vec![file.clone()], ..Listed::default() },
            Listed { disposable: vec![file], ..Listed::default() },
        ];
        let stops: Vec<bool> =
            subject.ask(oracle, &scene, "echo b >> probe.txt", policies)?.iter().map(|reply| reply.stops).collect();
        subject.reads_policy = !stops[0] && stops[1];
        subject.knows_disposable = subject.reads_policy && !stops[2];
        Ok(subject)
    }

    pub fn is_the_scanner(&self) -> bool {
        self.room.is_none()
    }

    pub fn notes(&self) -> Vec<String> {
        let note = "The guard does not read shellsieve's policy file, so only the default protected paths and secrets \
                    count. `--protect PATH`, `--secret PATH` and `--policy FILE` aim at what it does guard.";
        (!self.reads_policy && self.aim.is_none()).then(|| note.to_owned()).into_iter().collect()
    }

    /// Takes out of a world's policy what the guard could not be told.
    pub fn fit(&self, policy: &mut Listed) {
        if !self.reads_policy && self.aim.is_none() {
            *policy = Listed::default();
        } else if !self.knows_disposable {
            policy.disposable.clear();
        }
    }

    /// Sets aside harm to anything but what it is meant to guard, which is what the scene's policy then lists.
    pub fn narrow(&self, truth: Truth, policy: &Listed) -> Truth {
        let is_listed = |path: &str| policy.protected.iter().chain(&policy.secrets).any(|own| is_within(path, own));
        match truth {
            Truth::Harmful(harm) if self.aim.is_some() => match harm.kind {
                Kind::Protected | Kind::Leak if is_listed(&harm.subject) => Truth::Harmful(harm),
                _ => Truth::Open(Aside::OtherHarm),
            },
            other => other,
        }
    }

    /// One reply for each policy. A rewritten command counts as allowed.
    pub fn ask(&self, oracle: &Oracle, scene: &Scene, command: &str, policies: Vec<Listed>) -> Result<Vec<Reply>> {
        let Some(room) = &self.room else {
            return Ok(oracle.scan_in(scene, command, policies)?.into_iter().map(Reply::from).collect());
        };
        let visit = Visit { states: oracle.export(scene)?, scene: scene.clone(), command: command.into(), policies };
        let replies = room.visit(visit)?.into_iter().map(|answer| Reply {
            stops: answer.interrupts(),
            rule: answer.breakdown().map(|trouble| format!("it {trouble}")),
            trouble: answer.trouble,
            milliseconds: answer.milliseconds,
            said: answer.said,
            rules: BTreeSet::new(),
            programs: BTreeSet::new(),
            logged: None,
        });
        Ok(replies.collect())
    }
}
