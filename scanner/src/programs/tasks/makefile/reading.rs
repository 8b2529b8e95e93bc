//! Reads a Makefile into its rules and variables.

use super::variables::{find_outside, split_assignment};
use super::{Line, Makefile, Rule};
use crate::process::Process;
use crate::programs::tasks::TaskFile;
use crate::text::{ANY, Text, is_among, is_known};

/// How deep one file may include another.
const MOST_INCLUDED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Branch {
    Taken,
    /// Its recipes are not definite, and what it assigns is not known.
    Undecided,
    /// A later `else` may be taken.
    Waiting,
    Done,
}

impl Makefile {
    pub fn read(&mut self, process: &mut dyn Process<'_>, file: &TaskFile, depth: usize) {
        let mut lines = (1..).zip(file.text.lines());
        // Each with the least certain of it and those around it.
        let mut branches: Vec<(Branch, Branch)> = Vec::new();
        let mut open_rule: Option<usize> = None;
        while let Some((number, first)) = lines.next() {
            let mut line = first.to_owned();
            while line.ends_with('\\')
                && let Some((_, next)) = lines.next()
            {
                line.extend(["\n", next.strip_prefix('\t').unwrap_or(next)]);
            }
            let branch = branches.last().map_or(Branch::Taken, |(_, overall)| *overall);
            let located = |text: &str| Line { file: file.path.clone(), number, text: text.into() };
            if let (Some(command), Some(rule)) = (line.strip_prefix('\t'), open_rule) {
                self.rules[rule].recipe.extend((branch == Branch::Taken).then(|| located(command)));
                continue;
            }
            let (line, inline) = without_comment(&line);
            let (word, rest) =
                line.split_once([' ', '\t', '(']).map_or((&*line, ""), |(word, _)| (word, line[word.len()..].trim()));
            match word {
                "" => {}
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                    let own = if branch > Branch::Undecided { Branch::Done } else { self.decide(process, word, rest) };
                    branches.push((own, own.max(branch)));
                }
                "else" if let Some((own, _)) = branches.pop() => {
                    let own = match (own, rest.split_once(' ')) {
                        (Branch::Waiting, Some((word, rest))) => self.decide(process, word, rest.trim()),
                        (Branch::Waiting, None) => Branch::Taken,
                        (Branch::Undecided, _) => Branch::Undecided,
                        (Branch::Taken | Branch::Done, _) => Branch::Done,
                    };
                    branches.push((own, branches.last().map_or(own, |(_, overall)| own.max(*overall))));
                }
                "endif" => _ = branches.pop(),
                "define" => {
                    let body: Vec<&str> =
                        lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "endef").collect();
                    self.assign(
                        process,
                        &format!("{} = {}", rest.trim_end_matches(['=', ':', ' ']), body.join("\n")),
                        branch,
                    );
                }
                _ if branch > Branch::Undecided => {}
                "include" | "-include" | "sinclude" => self.include(process, rest, branch, depth),
                _ if self.assign(process, &line, branch) => open_rule = None,
                _ => {
                    open_rule = self.add_rule(process, &line, branch);
                    open_rule
                        .zip(inline)
                        .into_iter()
                        .for_each(|(rule, command)| self.rules[rule].recipe.push(located(&command)));
                }
            }
        }
    }

    fn decide(&self, process: &mut dyn Process<'_>, test: &str, operands: &str) -> Branch {
        let inside = operands.strip_prefix('(').and_then(|own| own.strip_suffix(')'));
        let sides = match inside.and_then(|own| Some((own, find_outside(own, ',')?))) {
            Some((own, comma)) => [own[..comma].to_owned(), own[comma + 1..].to_owned()],
            None if test.ends_with("def") => [format!("$({operands})"), String::new()],
            None => return Branch::Undecided,
        };
        let [left, right] = sides.map(|side| self.variables.expand(process, side.trim()));
        match (left == right) == is_among(test, "ifeq ifndef") {
            _ if !is_known(&left) || !is_known(&right) => Branch::Undecided,
            true => Branch::Taken,
            false => Branch::Waiting,
        }
    }

    fn include(&mut self, process: &mut dyn Process<'_>, names: &str, branch: Branch, depth: usize) {
        for glob in self.variables.expand(process, names).split_whitespace() {
            for name in process.glob(&Text::new(glob)) {
                match (branch == Branch::Taken && depth < MOST_INCLUDED).then(|| TaskFile::at(process, &name)).flatten()
                {
                    Some(file) => self.read(process, &file, depth + 1),
                    None => {
                        self.variables.is_partial |=
                            !is_known(&name) || crate::programs::common::files::exists(process, &name)
                    }
                }
            }
        }
    }

    /// Returns whether the line is about variables.
    fn assign(&mut self, process: &mut dyn Process<'_>, line: &str, branch: Branch) -> bool {
        let line = line.trim_start_matches("override ");
        let exported = line.strip_prefix("export").filter(|rest| rest.is_empty() || rest.starts_with(' '));
        let assignment = split_assignment(exported.unwrap_or(line));
        match (assignment, branch) {
            (Some((name, operator, value)), Branch::Taken) => self.variables.assign(process, name, operator, value),
            (Some((name, ..)), Branch::Undecided) => self.variables.set(name, &ANY.to_string()),
            _ => {}
        }
        if let Some(names) = exported {
            self.exports_all |= names.is_empty();
            self.exported.extend(assignment.map_or(names, |(name, ..)| name).split_whitespace().map(str::to_owned));
        }
        assignment.is_some() || exported.is_some()
    }

    fn add_rule(&mut self, process: &mut dyn Process<'_>, line: &str, branch: Branch) -> Option<usize> {
        let Some(colon) = find_outside(line, ':') else {
            // Such as `$(eval …)`, which may assign anything.
            self.variables.is_partial |= line.contains("$(eval") || line.contains("$(call");
            return None;
        };
        let rest = line[colon..].trim_start_matches(':');
        let mut words = |text: &str| -> Vec<String> {
            self.variables
                .expand(process, text)
                .split_whitespace()
                .filter(|word| *word != "|")
                .map(str::to_owned)
                .collect()
        };
        let mut rule = Rule { targets: words(&line[..colon]), ..Rule::default() };
        match split_assignment(rest.trim_start().trim_start_matches("export ")) {
            Some((name, operator, value)) => rule.assignment = Some([name, operator, value].map(str::to_owned)),
            None if branch == Branch::Taken => rule.prerequisites = words(rest),
            None => {}
        }
        for target in &rule.targets {
            self.by_target
                .entry(if target.contains('%') { "%".into() } else { target.clone() })
                .or_default()
                .push(self.rules.len());
        }
        self.rules.push(rule);
        Some(self.rules.len() - 1)
    }
}

/// A line that is no recipe, joined and without its comment, and any command after a rule's `;`.
fn without_comment(line: &str) -> (String, Option<String>) {
    let line = line.split("\\\n").map(str::trim).collect::<Vec<_>>().join(" ");
    let end = find_outside(&line, '#').unwrap_or(line.len());
    match find_outside(&line[..end], ';').filter(|at| !line[..*at].contains('=')) {
        Some(at) => (line[..at].into(), Some(line[at + 1..].into())),
        None => (line[..end].trim_end().into(), None),
    }
}
