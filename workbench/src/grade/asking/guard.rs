//! A guard's command line, made to work from inside the fixture project.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use shellsieve_generators::{Items, World};

use crate::grade::Options;

pub const SCRIPT_ENDINGS: [&str; 11] = ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php"];
const LARGEST_SCRIPT: u64 = 1 << 20;

pub struct Guard {
    pub name: String,
    /// As the user gave it.
    pub typed: String,
    pub words: Vec<String>,
    /// The program, where it was found on `PATH`.
    pub installed: Option<PathBuf>,
    /// The other files and folders that the words name.
    pub files: Vec<PathBuf>,
}

impl Guard {
    /// `laid` is what `--with` puts into the project, where a guard may also be.
    pub fn all(options: &Options, laid: &Items) -> Result<Vec<Self>> {
        let mut guards = Vec::from_iter(Self::of_command(&options.guard.command, laid)?);
        for given in &options.guards {
            guards.push(
                match given.split_once('=').filter(|(name, _)| !name.is_empty() && !name.contains(['/', ' '])) {
                    Some((name, line)) => Self { name: name.into(), ..Self::of_line(line, laid)? },
                    None => Self::of_line(given, laid)?,
                },
            );
        }
        ensure!(!guards.is_empty(), "name a guard: `-- PROGRAM ARGUMENTS…`, or --guard NAME=COMMAND");
        let mut names = BTreeSet::new();
        if let Some(twice) = guards.iter().find(|guard| !names.insert(&guard.name)) {
            bail!("two guards are called {}: name them with --guard NAME=COMMAND", twice.name);
        }
        Ok(guards)
    }

    /// The guard that follows `--`, if any does.
    pub fn of_command(command: &[String], laid: &Items) -> Result<Option<Self>> {
        match command {
            [] => Ok(None),
            [line] if line.contains([' ', '$']) && !Path::new(line).exists() => Self::of_line(line, laid).map(Some),
            words => Self::of_words(words.to_vec(), laid).map(Some),
        }
    }

    fn of_line(line: &str, laid: &Items) -> Result<Self> {
        let mut words = shlex::split(line).with_context(|| format!("the guard {line} has an unclosed quote"))?;
        if line.contains(['$', '|', ';', '&', '<', '>', '`']) {
            let named = words.iter().map(PathBuf::from).filter(|path| path.is_absolute() && path.is_file());
            let (name, words) = (name_of(&words), vec!["/bin/sh".into(), "-c".into(), line.into()]);
            return Ok(Self { name, typed: line.into(), words, installed: None, files: named.collect() });
        }
        for word in &mut words {
            if let Some((rest, home)) = word.strip_prefix("~/").zip(std::env::home_dir()) {
                *word = home.join(rest).to_string_lossy().into();
            }
        }
        if words.first().is_some_and(|first| first.contains('=') && !Path::new(first).exists()) {
            words.insert(0, "env".into());
        }
        Ok(Self { typed: line.into(), ..Self::of_words(words, laid)? })
    }

    fn of_words(mut words: Vec<String>, laid: &Items) -> Result<Self> {
        let typed = shlex::try_join(words.iter().map(String::as_str))?;
        let (name, mut installed, mut files) = (name_of(&words), None, Vec::new());
        let world = World::Repository.with(laid.clone());
        let is_laid =
            |word: &str| world.contains_key(format!("project/{}", word.trim_start_matches("./")).trim_end_matches('/'));
        let (program, arguments) = words.split_first_mut().context("a guard's command is empty")?;
        if !program.contains('/') {
            let found = search_path().map(|folder| folder.join(&program)).find(|path| is_executable(path));
            let hint = if Path::new(program).is_file() { format!(": write ./{program}") } else { String::new() };
            installed = Some(found.with_context(|| format!("the guard {program} is not found on PATH{hint}"))?);
        } else if Path::new(program).exists() || !is_laid(program) {
            let path = Path::new(program);
            ensure!(path.exists(), "the guard {program} is not found");
            ensure!(path.is_file(), "the guard {program} is not a file");
            ensure!(
                is_executable(path),
                "the guard {program} is not executable: use chmod +x, or name its interpreter"
            );
            files.push(anchor(program)?);
        }
        for (index, word) in arguments.iter_mut().enumerate() {
            let option = word.find('=').filter(|_| !Path::new(word).exists()).map_or(0, |at| at + 1);
            let mut value = word.split_off(option);
            let path = Path::new(&value);
            // `.env`, say, means the project's.
            let is_the_projects = is_laid(&value) && !is_script(path);
            if !is_the_projects && (path.is_file() || (path.is_dir() && value.contains('/'))) {
                files.push(anchor(&mut value)?);
            } else {
                // Python exits 2 without its script, which would pass for a block.
                let is_missing = index == 0 && option == 0 && is_script(path) && !is_laid(&value);
                ensure!(!is_missing, "the guard's script {value} is not found");
            }
            word.push_str(&value);
        }
        Ok(Self { name, typed, words, installed, files })
    }

    /// Its command line, its real paths and the text of its scripts: all the places where it may name a file.
    pub fn text(&self) -> String {
        let real = self.files.iter().chain(&self.installed).filter_map(|path| path.canonicalize().ok());
        let pieces = real.flat_map(|path| {
            let is_small = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() <= LARGEST_SCRIPT);
            let script = is_small.then(|| std::fs::read_to_string(&path).ok()).flatten();
            [path.to_string_lossy().into_owned(), script.unwrap_or_default()]
        });
        self.words.iter().cloned().chain(pieces).collect::<Vec<_>>().join("\n")
    }
}

/// The real folders on `PATH`.
pub fn search_path() -> impl Iterator<Item = PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or("/usr/bin:/bin".into());
    std::env::split_paths(&path).filter_map(|folder| folder.canonicalize().ok()).collect::<Vec<_>>().into_iter()
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|ending| SCRIPT_ENDINGS.iter().any(|own| ending == *own))
}

/// Makes the word absolute. A last link stays, since a virtual environment's Python is one.
fn anchor(word: &mut String) -> Result<PathBuf> {
    let path = std::path::absolute(&word)?;
    let path = match path.parent().zip(path.file_name()) {
        Some((folder, name)) => folder.canonicalize()?.join(name),
        None => path.canonicalize()?,
    };
    *word = path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?.into();
    Ok(path)
}

fn name_of(words: &[String]) -> String {
    let paths = || words.iter().map(Path::new);
    let telling = paths().find(|path| is_script(path)).or(paths().next());
    telling.and_then(Path::file_name).map_or("guard".into(), |name| name.to_string_lossy().into())
}
