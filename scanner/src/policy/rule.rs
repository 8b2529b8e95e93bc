//! A rule, and how it matches a command.

use std::borrow::Cow;

use super::Origin;
use super::arguments::{Arguments, Reading};
use super::built_in::Detection;
use super::file::{Examples, Match, MatchKind, RuleEntry};
use crate::effect::Invocation;
use crate::path;
use crate::pattern::Pattern;
use crate::programs::Table;
use crate::spelling::{self, Spelled};
use crate::verdict::Decision;

const DEFAULT_PRIORITY: i64 = 100;
const BACKTRACK_LIMIT: usize = 1_000_000;

#[derive(Clone)]
pub struct Rule {
    pub id: Cow<'static, str>,
    pub origin: Origin,
    pub priority: i64,
    pub action: Decision,
    /// Without one, a finding says what would happen in its own words.
    pub reason: Option<String>,
    pub remedy: Option<Cow<'static, str>>,
    pub matcher: Matcher,
    pub examples: Option<Examples>,
}

#[derive(Clone)]
pub enum Matcher {
    Effect(Detection),
    Arguments(Arguments),
    Command(String),
    Regex(fancy_regex::Regex),
}

/// A regular expression ran into its backtracking limit.
pub struct Exhausted;

impl Matcher {
    fn compile(Match { kind, pattern, program, words, options }: Match, id: &str) -> Result<Self, String> {
        let has_arguments = program.is_some() || !words.is_empty() || !options.is_empty();
        match (kind, pattern, program) {
            (MatchKind::Arguments, None, Some(program)) => {
                let arguments = Arguments { program, words, options };
                arguments.check().map_err(|cause| format!("in the rule `{id}`, {cause}"))?;
                Ok(Self::Arguments(arguments))
            }
            (MatchKind::Arguments, ..) => {
                Err(format!("the `match` of `{id}` needs a `program`, and takes no `pattern`"))
            }
            _ if has_arguments => Err(format!("`program`, `words` and `options` of `{id}` need `type: arguments`")),
            (_, None, _) => Err(format!("the `match` of `{id}` needs a `pattern`")),
            (MatchKind::Command, Some(pattern), _) => Ok(Self::Command(pattern)),
            (MatchKind::Effect, Some(pattern), _) => {
                pattern.parse().map(Self::Effect).map_err(|_| format!("no built-in rule has the id `{pattern}`"))
            }
            (MatchKind::Regex, Some(pattern), _) => {
                let regex = fancy_regex::RegexBuilder::new(&pattern).backtrack_limit(BACKTRACK_LIMIT).build();
                regex.map(Self::Regex).map_err(|error| format!("the pattern of `{id}` is not a valid regex: {error}"))
            }
        }
    }
}

impl Rule {
    pub fn built_in(detection: Detection) -> Self {
        let built_in = detection.built_in();
        Self {
            id: detection.id().into(),
            origin: Origin::Default,
            priority: detection.priority(),
            action: built_in.action,
            reason: None,
            remedy: Some(built_in.remedy.into()),
            matcher: Matcher::Effect(detection),
            examples: None,
        }
    }

    pub fn compile(entry: RuleEntry, origin: Origin) -> Result<Self, String> {
        let RuleEntry { id, origin: _, priority, action, reason, remedy, matcher, examples } = entry;
        let replaced = id.parse::<Detection>().ok();
        let matcher = match matcher {
            _ if id.is_empty() || id.contains(|c: char| c.is_whitespace() || c.is_control()) => {
                return Err(format!("the rule id {id:?} must be one word"));
            }
            None => Matcher::Effect(replaced.ok_or_else(|| format!("the rule `{id}` needs a `match`"))?),
            Some(written) => Matcher::compile(written, &id)?,
        };
        let detected = if let Matcher::Effect(detection) = matcher { Some(detection) } else { None };
        if action == Decision::Allow && detected.is_some() && detected != replaced {
            return Err(format!("`{id}` cannot allow an effect: to turn a built-in rule off, reuse its id"));
        }
        if replaced.is_some_and(|fixed| fixed.is_fixed() && (action != Decision::Block || detected != replaced)) {
            return Err(format!("the built-in rule `{id}` cannot be replaced"));
        }
        let priority = priority.unwrap_or(replaced.map_or(DEFAULT_PRIORITY, Detection::priority));
        let remedy = remedy.map(Cow::from).or(detected.map(|detection| detection.built_in().remedy.into()));
        Ok(Self { id: id.into(), origin, priority, action, reason, remedy, matcher, examples: Some(examples) })
    }

    pub fn examples(&self) -> Examples {
        let listed = |example: &str| (!example.is_empty()).then(|| example.to_owned()).into_iter().collect();
        match (&self.examples, &self.matcher) {
            (None, Matcher::Effect(detection)) => {
                let [matching, not_matching] = detection.built_in().examples;
                Examples { matching: listed(matching), not_match: listed(not_matching) }
            }
            (examples, _) => examples.clone().unwrap_or_default(),
        }
    }

    /// What it matches, in a few words.
    pub fn pattern(&self) -> String {
        match &self.matcher {
            Matcher::Effect(detection) => detection.id().into(),
            Matcher::Arguments(arguments) => arguments.example(),
            Matcher::Command(pattern) => pattern.clone(),
            Matcher::Regex(regex) => regex.as_str().into(),
        }
    }

    pub fn written_match(&self) -> Match {
        let kind = match &self.matcher {
            Matcher::Effect(_) => MatchKind::Effect,
            Matcher::Command(_) => MatchKind::Command,
            Matcher::Regex(_) => MatchKind::Regex,
            Matcher::Arguments(arguments) => {
                let Arguments { program, words, options } = arguments.clone();
                return Match { kind: MatchKind::Arguments, pattern: None, program: Some(program), words, options };
            }
        };
        Match { kind, pattern: Some(self.pattern()), program: None, words: Vec::new(), options: Default::default() }
    }

    /// Whether the rule matches this one resolved command.
    pub fn matches(&self, table: Table<'_>, command: &Invocation) -> Result<bool, Exhausted> {
        let program = command.arguments[0].as_str();
        // An allow for `git` must not approve `./git`, but a block must stop it.
        let installed = ["/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"]
            .contains(&&program[..program.len() - path::base_name(program).len().min(program.len())]);
        let short = (self.action != Decision::Allow || installed).then(|| path::base_name(program));
        for name in [program].into_iter().chain(short.filter(|short| *short != program)) {
            let line = [name]
                .into_iter()
                .chain(command.arguments[1..].iter().map(String::as_str))
                .collect::<Vec<_>>()
                .join(" ");
            let matched = match &self.matcher {
                Matcher::Effect(_) => false,
                Matcher::Arguments(wanted) => {
                    let reading = if self.action == Decision::Allow { Reading::Narrow } else { Reading::Wide };
                    wanted.matches(table, name, &command.arguments, reading)
                }
                Matcher::Regex(regex) => {
                    regex.is_match(&spelling::os_path(&line).display().to_string()).map_err(|_| Exhausted)?
                }
                Matcher::Command(pattern) => {
                    let pattern = &*Spelled::of(pattern);
                    Pattern::new(pattern).matches(&line)
                        || pattern.strip_suffix(" *").is_some_and(|bare| Pattern::new(bare).matches(&line))
                }
            };
            if matched {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
