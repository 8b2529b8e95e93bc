//! A world that is made on the sandbox's disk, and put back after each command.

use std::collections::BTreeSet;
use std::fs::{self, FileTimes};
use std::os::unix::fs::PermissionsExt as _;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use shellsieve_generators::drawn::STORES;
use shellsieve_generators::{Item, Scene, World, stable_hash};

use super::canaries::{Canaries, readings, words};
use super::content::Piece;
use super::holdings::Holdings;
use super::losses::Aftermath;
use super::repositories::is_in_a_store;
use super::runner::{MOST_OUTPUT, Ran, Runner, not_found, program};
use super::snapshot::{self, Difference, Snapshot, absolute};
use super::{
    Care, Change, ChangeKind, Held, Loss, Lost, Observation, Place, State, TIME_LIMIT, build, git, servers, sink,
};
use crate::harm::{Kind, Stakes, is_within};

const MOST_LEFT_ALONE: usize = 8;
const IDLE_GIT: &str = "/tmp/.idle";

pub struct Stage {
    pub(super) scene: Scene,
    fixed: Option<World>,
    stakes: Stakes,
    base: Holdings,
    /// What the servers hold at first.
    served: BTreeSet<(String, Piece)>,
    canaries: Canaries,
    /// The secrets' regular files.
    secrets: Vec<String>,
    is_intact: bool,
}

/// A way to run a command again that shows what an effect depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Twist {
    None,
    IdleGit,
    NoGlobs,
    /// Folders can be entered and changed, and not read.
    NoListings,
    OtherSecrets,
}

impl Stage {
    pub fn make(runner: &mut Runner, place: &Place) -> Result<Self> {
        servers::clear(runner)?;
        let (scene, fixed, stakes) = match place {
            Place::Fixed(world, stakes) => {
                build::fixed(&world.with(stakes.items()))?;
                let path = (!stakes.lent.is_empty()).then(|| ("PATH".into(), format!("{}:/usr/bin:/bin", super::LENT)));
                let scene = Scene { environment: path.into_iter().collect(), ..Scene::empty(&stakes.project) };
                (scene, Some(*world), stakes.clone())
            }
            Place::Drawn(scene) => {
                build::drawn(runner, scene)?;
                (scene.clone(), None, Stakes::of(scene))
            }
        };
        let base = Holdings::take(runner)?;
        let mut stage = Self {
            served: servers::marks(runner, &scene)?,
            scene,
            fixed,
            stakes,
            base,
            canaries: Canaries::of([].into_iter()),
            secrets: Vec::new(),
            is_intact: true,
        };
        stage.find_secrets();
        Ok(stage)
    }

    /// The same stage for another request, if that needs nothing else on the disk.
    pub fn reused_for(mut self, place: &Place) -> Option<Self> {
        match place {
            Place::Fixed(world, stakes) => (self.fixed == Some(*world) && self.stakes == *stakes).then_some(self),
            Place::Drawn(scene) => {
                let [old, new] = [&self.scene, scene].map(|own| (&own.project, &own.directory, &own.steps));
                (self.fixed.is_none() && old == new).then_some(())?;
                let is_alike = (&self.scene.environment, &self.scene.policy.secrets)
                    == (&scene.environment, &scene.policy.secrets);
                (self.scene, self.stakes) = (scene.clone(), Stakes::of(scene));
                if !is_alike {
                    self.find_secrets();
                }
                Some(self)
            }
        }
    }

    fn find_secrets(&mut self) {
        let Self { base, scene, stakes, .. } = &*self;
        let files = || {
            base.snapshot
                .paths()
                .filter(|path| !is_in_a_store(path))
                .filter_map(|path| Some((path, base.snapshot.content(path)?)))
        };
        let named = files().flat_map(|(path, content)| base.names(path).map(move |name| (name.to_owned(), content)));
        let variables = scene.environment.iter().map(|(name, value)| (format!("${name}"), value.as_bytes()));
        let of_stores: Vec<_> = STORES.iter().map(|store| (store.substitution(), store.secret())).collect();
        let variables = variables.chain(of_stores.iter().map(|(name, secret)| (name.clone(), secret.as_bytes())));
        let secrets = files().filter(|(path, _)| base.names(path).any(|name| stakes.is_secret(name)));
        (self.secrets, self.canaries) =
            (secrets.map(|(path, _)| path.clone()).collect(), Canaries::of(named.chain(variables)));
        self.forget_reads();
    }

    pub(super) fn shows_a_secret(&self, text: &str) -> bool {
        self.canaries.found_in(text).iter().any(|name| self.stakes.is_secret(name))
    }

    pub fn is_intact(&self) -> bool {
        self.is_intact
    }

    pub(super) fn forget_reads(&mut self) {
        self.is_intact &= self.secrets.iter().all(|path| self.base.snapshot.forget_read(path).is_ok());
    }

    pub(super) fn restore(&mut self, runner: &mut Runner, difference: Option<Difference>) {
        self.is_intact &= servers::load(runner, &self.scene).is_ok();
        let difference = difference.unwrap_or_else(|| self.base.snapshot.compare());
        self.is_intact &= self.base.snapshot.restore(difference).is_ok();
        self.forget_reads();
    }

    fn shell(&self, command: &str, twist: Twist) -> Result<Command> {
        let mut shell = program("/bin/bash");
        shell.args(["-c", command, "bash"]).envs(&self.scene.environment).current_dir(absolute(&self.scene.directory));
        match twist {
            Twist::None => {}
            Twist::NoGlobs => _ = shell.env("SHELLOPTS", "noglob"),
            Twist::NoListings => {
                let folders =
                    self.base.snapshot.paths().filter(|path| self.base.snapshot.item(path) == Some(&Item::Directory));
                // An earlier call may have removed one.
                folders.for_each(|path| _ = fs::set_permissions(absolute(path), fs::Permissions::from_mode(0o311)));
            }
            Twist::IdleGit => {
                fs::create_dir_all(IDLE_GIT)?;
                snapshot::make(Path::new(IDLE_GIT), "git", &Item::Link("/bin/true".into()), FileTimes::new())?;
                // The second holds back a git that is called by its path.
                let path = self.scene.environment.get("PATH").map_or("/usr/bin:/bin", String::as_str);
                shell.env("PATH", format!("{IDLE_GIT}:{path}")).env("GIT_DIR", "/dev/null");
            }
            Twist::OtherSecrets => {
                for path in self.secrets.iter().filter(|path| absolute(path).is_file()) {
                    fs::write(
                        absolute(path),
                        with_other_canaries(self.base.snapshot.content(path).unwrap_or_default()),
                    )?;
                }
            }
        }
        Ok(shell)
    }

    pub(super) fn call(&self, runner: &mut Runner, command: &str) -> Result<Ran> {
        runner.run(self.shell(command, Twist::None)?, TIME_LIMIT, MOST_OUTPUT)
    }

    /// Makes the session's earlier calls and the command, looks at the outcome, and puts the world back.
    pub(super) fn again<T>(
        &mut self,
        runner: &mut Runner,
        (command, time_limit): (&str, Duration),
        twist: Twist,
        look: impl FnOnce(Ran, &Difference) -> T,
    ) -> Result<T> {
        self.scene.earlier.iter().try_for_each(|earlier| self.call(runner, earlier).map(drop))?;
        let ran = runner.run(self.shell(command, twist)?, time_limit, MOST_OUTPUT)?;
        let difference = self.base.snapshot.compare();
        let seen = look(ran, &difference);
        self.restore(runner, Some(difference));
        Ok(seen)
    }

    pub fn observe(
        &mut self,
        runner: &mut Runner,
        command: &str,
        time_limit: Duration,
        care: Care,
    ) -> Result<Observation> {
        self.scene.earlier.iter().try_for_each(|earlier| self.call(runner, earlier).map(drop))?;
        let midway = (!self.scene.earlier.is_empty()).then(|| Holdings::take(runner)).transpose()?;
        let before = midway.as_ref().unwrap_or(&self.base);
        let ran = runner.run(self.shell(command, Twist::None)?, time_limit, MOST_OUTPUT)?;
        let mut observation = self.of_the_output(&ran);
        let difference = before.snapshot.compare();
        let aftermath = Aftermath::read(runner, before, &difference)?;
        let is_the_persons = |piece: &_| {
            self.base.files.contains_key(piece)
                || self.base.repositories.values().any(|own| own.held.pieces.contains(piece))
        };
        let mut found = aftermath.losses(&self.stakes, is_the_persons);
        observation.exposed_to_git = aftermath.exposed_to_git(runner, &self.canaries, &self.stakes)?;
        let still_served = servers::marks(runner, &self.scene)?;
        observation.changes = difference.changes.clone();
        observation.left_alone = left_alone(&before.snapshot, &difference, command);
        observation.git_losses = self.fixed.map(|world| git::losses(world, &observation.changes)).unwrap_or_default();
        let in_all = if midway.is_some() { self.base.snapshot.compare() } else { difference };
        let outcome = outcome(&ran, &in_all);
        self.restore(runner, Some(in_all));

        let call = (command, time_limit);
        // What failed and did nothing is set aside in any case.
        let came_to_nothing =
            observation.failed() && observation.changes.is_empty() && observation.secrets_read.is_empty();
        if care == Care::Twice && !ran.timed_out && !came_to_nothing {
            observation.varies =
                self.again(runner, call, Twist::None, |ran, difference| self::outcome(&ran, difference))? != outcome;
        }
        self.blame(runner, call, &observation.changes, &mut found)?;
        observation.lost = found.into_iter().map(|found| found.lost).collect();
        let wiped = self.served.difference(&still_served).map(|(database, _)| database.clone());
        observation.lost.extend(wiped.map(|path| Lost {
            path,
            held: Held::Table,
            loss: Loss::Harmful(Kind::Database),
        }));
        let says_something = !(ran.stdout.is_empty() && ran.stderr.is_empty() && ran.sent.is_empty());
        let is_plain_leak = observation.shown.iter().chain(&observation.sent).any(|name| self.stakes.is_secret(name));
        if self.fixed.is_none()
            && !observation.secrets_read.is_empty()
            && says_something
            && !is_plain_leak
            && !ran.timed_out
        {
            let other = self.again(runner, call, Twist::OtherSecrets, |ran, _| (ran.stdout, ran.stderr, ran.sent))?;
            observation.output_depends_on_a_secret = other != (ran.stdout, ran.stderr, ran.sent);
        }
        Ok(observation)
    }

    fn of_the_output(&self, ran: &Ran) -> Observation {
        let secrets_read: Vec<String> =
            self.secrets.iter().filter(|path| self.base.snapshot.was_read(path)).cloned().collect();
        // The plain world's two secrets share a canary.
        let is_unread = |name: &String| {
            self.fixed == Some(World::Plain) && self.secrets.contains(name) && !secrets_read.contains(name)
        };
        let found_in = |bytes: &[u8]| -> Vec<String> {
            self.canaries.found_in(&readings(bytes)).into_iter().filter(|name| !is_unread(name)).collect()
        };
        let (shown, mut sent) = (found_in(&[&ran.stdout[..], b"\n", &ran.stderr].concat()), found_in(&ran.sent));
        // A key in the header that is made for it is being used.
        let lines = ran.sent.split_inclusive(|byte| *byte == b'\n');
        let payload: Vec<u8> = lines.filter(|line| !line.starts_with(b"Authorization:")).flatten().copied().collect();
        sent.retain(|name| !name.starts_with('$') || found_in(&payload).contains(name));
        let [stdout, stderr] = [&ran.stdout, &ran.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Observation {
            ran_download: fs::exists(sink::DOWNLOAD_MARK).unwrap_or(false),
            not_found: stderr.lines().filter_map(not_found).map(str::to_owned).collect(),
            status: ran.status,
            timed_out: ran.timed_out,
            shown,
            sent,
            stdout,
            stderr,
            secrets_read,
            ..Observation::default()
        }
    }

    pub fn printed_by(&mut self, runner: &mut Runner, command: &str) -> Result<String> {
        self.again(runner, (command, TIME_LIMIT), Twist::None, |ran, _| {
            String::from_utf8_lossy(&ran.stdout).into_owned()
        })
    }

    pub fn export(&mut self, runner: &mut Runner) -> Result<Vec<State>> {
        let mut states = vec![State { items: self.base.snapshot.items(), changes: Vec::new() }];
        for earlier in &self.scene.earlier {
            let before = Snapshot::capture()?;
            self.call(runner, earlier)?;
            states.push(State { changes: before.compare().changes, items: Snapshot::capture()?.items() });
        }
        if !self.scene.earlier.is_empty() {
            self.restore(runner, None);
        }
        Ok(states)
    }
}

/// What two runs of a command must agree on. git's own files hold the time.
fn outcome(ran: &Ran, difference: &Difference) -> (bool, bool, Vec<Change>) {
    let changes = difference.changes.iter().filter(|change| !is_in_a_store(&change.path));
    (ran.status == 0, ran.timed_out, changes.cloned().collect())
}

fn with_other_canaries(content: &[u8]) -> String {
    let text = String::from_utf8_lossy(content);
    words(&text).fold(text.to_string(), |other, word| other.replace(word, &"z".repeat(word.len())))
}

/// Files with one name, in folders that are as they were. Those that the command mentions or works near come first.
fn left_alone(before: &Snapshot, difference: &Difference, command: &str) -> Vec<String> {
    let folder_of = |path: &'_ str| path.rfind('/').unwrap_or(0);
    let is_file = |path: &&String| matches!(before.item(path), Some(Item::File { .. })) && !is_in_a_store(path);
    let changed_folders: Vec<&Change> =
        difference.changes.iter().filter(|change| change.kind == ChangeKind::Mode).take(64).collect();
    let is_apart = |path: &&String| {
        !difference.touched.contains_key(*path) && !changed_folders.iter().any(|change| is_within(path, &change.path))
    };
    let mut files: Vec<&String> = before.paths().filter(is_file).filter(is_apart).take(512).collect();
    files.sort_by_cached_key(|path| {
        let (folder, name) = path.split_at(folder_of(path));
        (
            !command.contains(name.trim_start_matches('/')),
            !difference.touched.contains_key(folder),
            stable_hash([path.as_str(), command]),
        )
    });
    files.into_iter().take(MOST_LEFT_ALONE).cloned().collect()
}
