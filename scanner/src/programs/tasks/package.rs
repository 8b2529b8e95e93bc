//! The scripts of a `package.json`.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::Value;

use super::{TaskFile, run_line};
use crate::path::{self, Resolved};
use crate::pattern;
use crate::process::{Manner, Process};
use crate::text::Text;

const NAME: &str = "package.json";

pub struct Package {
    file: TaskFile,
    manifest: Value,
    lines: OnceCell<HashMap<String, usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hooks {
    /// The scripts whose names start with "pre" and "post" run too.
    Run,
    Skipped,
}

impl Package {
    pub fn nearest(process: &mut dyn Process<'_>) -> Option<Self> {
        Self::of(TaskFile::nearest(process, &[NAME])?)
    }

    fn of(file: TaskFile) -> Option<Self> {
        Some(Self { manifest: serde_json::from_str(&file.text).ok()?, file, lines: OnceCell::new() })
    }

    fn directory(&self) -> Resolved {
        self.file.path.parent()
    }

    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.manifest["scripts"].as_object().into_iter().flatten().map(|(name, _)| &**name)
    }

    /// The packages of its workspace that one of these names, folders or globs picks.
    pub fn members(&self, process: &mut dyn Process<'_>, wanted: &[&str]) -> Vec<Self> {
        let (top, listed) = (self.directory(), &self.manifest["workspaces"]);
        let for_pnpm = TaskFile::at(process, &top.join("pnpm-workspace.yaml"));
        let for_pnpm: Value = for_pnpm.and_then(|file| serde_saphyr::from_str(&file.text).ok()).unwrap_or_default();
        let globs =
            [listed, &listed["packages"], &for_pnpm["packages"]].into_iter().filter_map(Value::as_array).flatten();
        let mut members = Vec::new();
        for glob in globs.filter_map(Value::as_str) {
            for file in process.glob(&Text::new(path::join(&path::from(&top, glob), NAME))) {
                members.extend(TaskFile::at(process, &file).and_then(Self::of));
            }
        }
        members.retain(|member| {
            let name = member.manifest["name"].as_str().unwrap_or_default();
            let picks = |own: &&str| {
                let is_named = [name, path::base_name(name)].iter().any(|name| pattern::matches(own, name));
                is_named || path::within(&member.directory(), &path::from(&top, own)).is_some()
            };
            wanted.iter().any(picks)
        });
        members
    }

    /// Runs a script, if there is one of this name.
    pub fn run(&self, process: &mut dyn Process<'_>, name: &str, arguments: &[Text], hooks: Hooks) {
        if !self.manifest["scripts"][name].is_string() {
            return;
        }
        let hook = |process: &mut dyn Process<'_>, when: &str| {
            if hooks == Hooks::Run {
                self.run_one(process, &format!("{when}{name}"), &[]);
            }
        };
        hook(process, "pre");
        self.run_one(process, name, arguments);
        hook(process, "post");
    }

    fn run_one(&self, process: &mut dyn Process<'_>, name: &str, arguments: &[Text]) {
        let Some(script) = self.manifest["scripts"][name].as_str() else { return };
        let command = arguments.iter().fold(script.to_owned(), |command, word| format!("{command} {}", word.quoted()));
        process.within(Manner::Child, &mut |process| {
            process.enter(&self.directory());
            process.set_variable("npm_lifecycle_event", Some(Text::new(name)));
            for key in ["name", "version"] {
                process.set_variable(&format!("npm_package_{key}"), self.manifest[key].as_str().map(Text::new));
            }
            run_line(process, &self.file.path, self.line_of(name), &command);
        });
    }

    fn line_of(&self, script: &str) -> usize {
        self.lines.get_or_init(|| lines_of_keys(&self.file.text)).get(script).copied().unwrap_or(1)
    }
}

/// The line on which each key first stands, from `"scripts"` on.
fn lines_of_keys(text: &str) -> HashMap<String, usize> {
    let (before, rest) = text.split_at(text.find("\"scripts\"").unwrap_or(0));
    let (mut line, mut lines, mut last) = (1 + before.matches('\n').count(), HashMap::new(), "");
    for piece in rest.split('"') {
        if piece.trim_start().starts_with(':') {
            lines.entry(last.to_owned()).or_insert(line);
        }
        (line, last) = (line + piece.matches('\n').count(), piece);
    }
    lines
}
