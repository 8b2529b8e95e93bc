//! Which recipes of a Makefile a goal runs.

mod reading;
mod variables;

use foldhash::HashMap;
pub use variables::split_assignment;
use variables::{Variables, stem};

use super::run_line;
use crate::path::{self, Resolved};
use crate::process::{Follow, Manner, Process};
use crate::programs::common::files::exists;
use crate::text::Text;

/// How long a chain of prerequisites is followed.
const MOST_DEPTH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Make,
    /// As if nothing were up to date.
    Always,
    /// Only lines that start with `+` are run.
    DryRun,
}

#[derive(Default)]
pub struct Makefile {
    variables: Variables,
    rules: Vec<Rule>,
    /// The rules with a pattern are under `%`.
    by_target: HashMap<String, Vec<usize>>,
    exported: Vec<String>,
    exports_all: bool,
}

#[derive(Default)]
struct Rule {
    targets: Vec<String>,
    prerequisites: Vec<String>,
    recipe: Vec<Line>,
    /// The name, operator and value of a variable for these targets alone.
    assignment: Option<[String; 3]>,
}

struct Line {
    file: Resolved,
    number: usize,
    text: String,
}

/// One run of `make`.
struct Making<'m> {
    makefile: &'m Makefile,
    mode: Mode,
    phony: foldhash::HashSet<&'m str>,
    /// Whether each target that has been looked at was out of date.
    seen: HashMap<String, bool>,
}

impl Makefile {
    pub fn with_overrides(overrides: Vec<(String, String)>) -> Self {
        Self { variables: Variables::with_overrides(overrides), ..Self::default() }
    }

    fn rules_for(&self, target: &str) -> impl Iterator<Item = &Rule> {
        self.by_target.get(target).into_iter().flatten().map(|index| &self.rules[*index])
    }

    pub fn make(&self, process: &mut dyn Process<'_>, goals: &[&str], mode: Mode) {
        let phony = self.rules_for(".PHONY").flat_map(|rule| &rule.prerequisites).map(|name| &**name).collect();
        let mut making = Making { makefile: self, mode, phony, seen: HashMap::default() };
        let default = goals.is_empty().then(|| self.default_goal(process)).flatten();
        for goal in goals.iter().copied().chain(default.as_deref()) {
            making.update(process, goal, &self.variables, 0);
        }
    }

    fn default_goal(&self, process: &mut dyn Process<'_>) -> Option<String> {
        let is_set = self.variables.names().any(|name| name == ".DEFAULT_GOAL");
        let mut targets = self.rules.iter().filter(|rule| rule.assignment.is_none()).flat_map(|rule| &rule.targets);
        let first = targets.find(|name| !name.contains('%') && (!name.starts_with('.') || name.contains('/')));
        is_set.then(|| self.variables.expand(process, "$(.DEFAULT_GOAL)")).or(first.cloned())
    }
}

impl Making<'_> {
    /// Returns whether the target was out of date.
    fn update(&mut self, process: &mut dyn Process<'_>, target: &str, inherited: &Variables, depth: usize) -> bool {
        if let Some(was_stale) = self.seen.get(target) {
            return *was_stale;
        }
        self.seen.insert(target.into(), false);
        let makefile = self.makefile;
        let mut rules: Vec<(&Rule, &str)> = makefile.rules_for(target).map(|rule| (rule, "")).collect();
        let is_phony = self.phony.contains(target);
        if !is_phony && rules.iter().all(|(rule, _)| rule.recipe.is_empty()) {
            let fits = |rule: &'_ Rule| {
                rule.targets.iter().find_map(|pattern| stem(pattern, target)).filter(|_| !rule.recipe.is_empty())
            };
            // One that fits anything would also be tried on every source file.
            rules.extend(
                makefile
                    .rules_for("%")
                    .filter_map(|rule| Some((rule, fits(rule)?)))
                    .find(|(_, stem)| depth == 0 || *stem != target),
            );
        }
        if rules.is_empty() || depth > MOST_DEPTH || !process.spend(rules.len() + makefile.rules_for("%").count() / 8) {
            return false;
        }
        let mut variables = std::borrow::Cow::Borrowed(inherited);
        for [name, operator, value] in rules.iter().filter_map(|(rule, _)| rule.assignment.as_ref()) {
            variables.to_mut().assign(process, name, operator, value);
        }
        let prerequisites: Vec<String> = rules
            .iter()
            .flat_map(|(rule, stem)| rule.prerequisites.iter().map(|name| name.replacen('%', stem, 1)))
            .collect();
        let mut is_stale = is_phony || self.mode == Mode::Always || !exists(process, target);
        for prerequisite in &prerequisites {
            is_stale |= self.update(process, prerequisite, &variables, depth + 1)
                || (!is_stale && modified(process, prerequisite) > modified(process, target));
        }
        self.seen.insert(target.into(), is_stale);
        for (rule, stem) in rules.iter().filter(|(rule, _)| is_stale && !rule.recipe.is_empty()) {
            let variables = variables.to_mut();
            process.spend(variables.names().count() / 16);
            let (first, all) = (prerequisites.first().map_or("", |name| name), &*prerequisites.join(" "));
            let automatic = [
                ("@", target),
                ("@D", path::parent(target)),
                ("@F", path::base_name(target)),
                ("*", stem),
                ("<", first),
                ("^", all),
                ("+", all),
                ("?", all),
            ];
            automatic.iter().for_each(|(name, value)| variables.set(name, value));
            process.within(Manner::Child, &mut |process| self.run_recipe(process, &rule.recipe, variables));
        }
        is_stale
    }

    fn run_recipe(&self, process: &mut dyn Process<'_>, recipe: &[Line], variables: &Variables) {
        let makefile = self.makefile;
        let all = variables.names().filter(|name| makefile.exports_all && crate::syntax::tree::is_name(name));
        for name in makefile.exported.iter().chain(all).chain(variables.overrides().iter().map(|(name, _)| name)) {
            let value = variables.expand(process, &format!("$({name})"));
            process.set_variable(name, Some(Text::new(value)));
        }
        let mut commands = Vec::new();
        for line in recipe {
            let expanded = variables.expand(process, &line.text);
            // A variable may hold several lines.
            for own in expanded.replace("\\\n", "").lines() {
                let command = own.trim_start_matches(['@', '-', '+', ' ', '\t']);
                let is_run = self.mode != Mode::DryRun || own[..own.len() - command.len()].contains('+');
                commands.extend(is_run.then(|| (line, command.to_owned())));
            }
        }
        if makefile.by_target.contains_key(".ONESHELL")
            && let Some(&(first, _)) = commands.first()
        {
            commands = vec![(first, commands.iter().map(|(_, command)| &**command).collect::<Vec<_>>().join("\n"))];
        }
        commands.iter().for_each(|(line, command)| run_line(process, &line.file, line.number, command));
    }
}

fn modified(process: &mut dyn Process<'_>, file: &str) -> Option<(i64, u32)> {
    let path = process.resolve(file, Follow::All);
    process.surroundings().disk.metadata(&path).map(|metadata| metadata.modified)
}
