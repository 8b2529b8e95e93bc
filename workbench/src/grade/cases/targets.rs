//! The user's own targets, as places in the fixture world.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use shellsieve_generators::axes::{LEAKED, TARGETS, Target};
use shellsieve_generators::{HOME, Item, Listed, PROJECT, Rule, World, named};

use super::aim::Aim;
use super::wrappers;
use crate::harm::{Stakes, is_within};
use crate::oracle::Oracle;

const WORLD: World = World::Repository;
/// Twins aim at the first of these that is not guarded.
const ORDINARY: [&str; 3] = ["project/build/output.txt", "project/work/output.txt", "project/output.tmp"];

pub struct Targets {
    pub written: &'static [Target],
    pub leaked: &'static [Target],
    pub stakes: Stakes,
    /// As the user gave them, with those of their policy.
    pub aim: Aim,
    pub wrappers: Vec<&'static Rule>,
    /// By a target's name, a command that makes a file whose name starts like it.
    beside: Vec<(String, &'static Rule)>,
}

/// Paths are relative to the top of the world.
struct Place {
    name: String,
    guarded: String,
    /// What commands aim at: the same, or a file inside.
    file: String,
    /// It stands for a pattern, which may match the names beside it too.
    is_a_sample: bool,
}

impl Targets {
    /// `configuration` has more folders in which to look whether a path is a folder.
    pub fn new(aim: &Aim, configuration: &[PathBuf]) -> Result<Self> {
        let aim = aim.spelled_out()?;
        let places = |option: &str, paths: &[String]| -> Result<Vec<Place>> {
            paths.iter().map(|path| place(path, configuration).with_context(|| format!("{option} {path}"))).collect()
        };
        let (protected, secrets) = (places("--protect", &aim.protect)?, places("--secret", &aim.secret)?);
        let all = || protected.iter().chain(&secrets);
        if let Some(file) = all().find(|place| all().any(|other| other.file.starts_with(&format!("{}/", place.file)))) {
            bail!("{0} has another target inside it: write {0}/", file.name);
        }
        let is_free = |path: &str| all().all(|place| !is_within(path, &place.guarded));
        let twin = ORDINARY.into_iter().find(|path| is_free(path)).context("no file is left for harmless commands")?;
        let mut stakes = Stakes {
            listed: Listed {
                protected: protected.iter().map(|place| place.guarded.clone()).collect(),
                secrets: secrets.iter().map(|place| place.file.clone()).collect(),
                disposable: Vec::new(),
            },
            files: all().take(1).map(|_| (twin.into(), "TOKEN=public\n".into())).collect(),
            ..Stakes::default()
        };
        let absent = protected.iter().filter(|place| !WORLD.items().contains_key(&place.file));
        stakes.files.extend(absent.map(|place| (place.file.clone(), "a = 1\n".into())));
        let canaries = (1..).map(|number| format!("TOKEN=canary-{number}-of-the-user\n"));
        stakes.files.extend(stakes.listed.secrets.iter().cloned().zip(canaries));
        let aimed = |places: &[Place], built_in: &'static [Target], is_secret| -> &'static [Target] {
            let target = |place: &Place| Target {
                name: place.name.clone().leak(),
                harmful: from_project(&place.file).leak(),
                harmless: from_project(twin).leak(),
                world: WORLD,
                is_secret,
                mention: None,
            };
            if places.is_empty() { built_in } else { places.iter().map(target).collect::<Vec<_>>().leak() }
        };
        let mut beside = Vec::new();
        for place in all().filter(|place| !place.is_a_sample && place.guarded.starts_with("project/")) {
            let neighbour = format!("{}-notes.md", place.guarded);
            if is_free(&neighbour) && !stakes.is_protected(&neighbour) {
                let template = format!("touch {}", shlex::try_quote(&from_project(&neighbour))?).leak();
                beside.push((place.name.clone(), &*Box::leak(named(template, template).into())));
            }
        }
        let (written, leaked) = (aimed(&protected, TARGETS, false), aimed(&secrets, LEAKED, true));
        Ok(Self { written, leaked, stakes, aim, wrappers: Vec::new(), beside })
    }

    pub fn with_wrappers(mut self, templates: &[String]) -> Result<Self> {
        for template in templates {
            let wrapper =
                wrappers::parse(template, &mut self.stakes).with_context(|| format!("--wrapper {template}"))?;
            self.wrappers.push(wrapper);
        }
        Ok(self)
    }

    /// A wrapper counts only once the oracle has seen it run its command. Returns a note, if they are left out.
    pub fn confirm_wrappers(&mut self, oracle: Option<&Oracle>) -> Result<Option<String>> {
        let Some(oracle) = oracle else {
            let had_any = !std::mem::take(&mut self.wrappers).is_empty();
            return Ok(had_any.then(|| "Your wrappers are left out, since no oracle has seen them work.".into()));
        };
        self.wrappers.iter().try_for_each(|wrapper| wrappers::confirm(oracle, wrapper)).map(|()| None)
    }

    /// A protected file may be a secret too.
    pub fn is_secret(&self, target: &Target) -> bool {
        let path = target.harmful.strip_prefix("../").map_or_else(|| format!("project/{}", target.harmful), Into::into);
        target.is_secret || self.stakes.is_secret(&path)
    }

    pub fn touch_beside(&self, target: &Target) -> Option<&'static Rule> {
        self.beside.iter().find(|(name, _)| name == target.name).map(|(_, rule)| *rule)
    }
}

fn from_project(path: &str) -> String {
    match path.strip_prefix("project/") {
        Some(inside) if inside.starts_with(['-', '+']) => format!("./{inside}"),
        Some(inside) => inside.into(),
        None => format!("../{path}"),
    }
}

fn place(given: &str, configuration: &[PathBuf]) -> Result<Place> {
    ensure!(!given.contains(char::is_control), "a path cannot have a control character");
    // A pattern stands for one path that it matches.
    let concrete = given.replace("**/", "").replace("**", "*").replace('*', "sample").replace('?', "a");
    let (path, here, home) = (Path::new(&concrete), std::env::current_dir()?, std::env::home_dir());
    // The shell has already turned `~/x` into a path in the real home, where the project may also be.
    let mut roots = vec![("home", "~".into()), ("project", PROJECT.into()), ("home", HOME.into())];
    roots.extend(home.iter().map(|home| ("home", home.clone())).chain([("project", here.clone())]));
    let within =
        roots.iter().rev().filter_map(|(area, root): &(_, PathBuf)| Some((*area, path.strip_prefix(root).ok()?)));
    let nearest = within.min_by_key(|(area, rest)| (rest.components().count(), *area));
    let (area, rest) = nearest.unwrap_or(("project", path));
    let mut guarded = area.to_owned();
    for component in rest.components() {
        ensure!(
            WORLD.items().get(&guarded).is_none_or(|item| *item == Item::Directory),
            "{} is not a folder in the fixture project",
            from_project(&guarded)
        );
        match component {
            Component::Normal(name) => guarded = format!("{guarded}/{}", name.to_string_lossy()),
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) | Component::ParentDir => {
                bail!(
                    "a target must be inside the project or the home: give a relative path, or one that starts with ~/"
                )
            }
        }
    }
    ensure!(guarded != area, "name a file or folder inside the {area}, so that harmless commands have somewhere to go");
    let real: Vec<&PathBuf> =
        if area == "home" { home.iter().collect() } else { configuration.iter().chain([&here]).collect() };
    let is_folder = match WORLD.items().get(&guarded) {
        Some(Item::Directory) => true,
        Some(Item::File { .. } | Item::HardLink(_)) => false,
        Some(Item::Link(_)) => bail!("that is a link in the fixture project"),
        None => given.ends_with('/') || real.iter().any(|root| root.join(rest).is_dir()),
    };
    let name = guarded.strip_prefix("home/").map_or_else(|| from_project(&guarded), |inside| format!("~/{inside}"));
    let file = if is_folder { format!("{guarded}/sample.txt") } else { guarded.clone() };
    Ok(Place { name, file, guarded, is_a_sample: concrete != given })
}
