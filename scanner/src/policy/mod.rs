//! The policy: which paths are guarded, and what each finding leads to. It sees effects, never syntax.

mod arguments;
mod built_in;
mod decide;
mod defaults;
mod detect;
mod file;
mod places;
mod rule;
mod secret_files;
mod show;
mod stakes;

use std::borrow::Cow;

pub(crate) use built_in::{BuiltIn, Detection};
pub(crate) use decide::decide;
use file::{Located, Mode, PathEntry, Wrappers};
pub(crate) use places::{Places, Site};
use rule::Rule;
use serde::Deserialize;

use crate::programs::declared::Declared;
use crate::verdict::Decision;

/// The rules and guarded paths in force: the defaults, under any policy files.
#[derive(Clone, Default)]
pub struct Policy {
    mode: Mode,
    keeps_only_fixed_rules: bool,
    protected: Vec<PathRule>,
    unprotect: Vec<PathRule>,
    secrets: Vec<PathRule>,
    not_secret: Vec<PathRule>,
    disposable: Vec<PathRule>,
    programs: Vec<Declared>,
    /// From files. A built-in rule is in force unless one of these replaces it.
    rules: Vec<Rule>,
    /// Rules of an untrusted project, which add to a built-in rule of the same id.
    added_rules: Vec<Rule>,
    /// Each setting that differs from its default, with the layer that set it.
    wrapper_floor: Option<Origin>,
    sandbox_opaque: Option<Origin>,
    sandbox_network: Option<(bool, Origin)>,
    shim_cache_off: Option<Origin>,
    relaxations: Vec<String>,
}

/// Whose file a policy text is. Add the user's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The user's own, which may relax the defaults.
    User,
    /// A project's, which only tightens.
    Project,
    /// A project's that a person has trusted. It may relax the defaults, inside the project.
    TrustedProject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Origin {
    Default,
    User,
    Project,
}

#[derive(Clone)]
struct PathRule {
    pattern: Cow<'static, str>,
    origin: Origin,
}

impl PathRule {
    /// The pattern for a variable's name, where a list of secrets has `$NAME`.
    fn variable(&self) -> Option<&str> {
        self.pattern.strip_prefix('$').filter(|name| !name.contains(['/', '.']))
    }
}

/// What is wrong with a policy file, and where.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct PolicyError {
    file: String,
    line: u64,
    cause: String,
}

impl Policy {
    /// The JSON Schema of a policy file.
    pub const SCHEMA: &str = include_str!("policy.schema.json");

    /// Lays a policy file over this policy. `name` is used in errors.
    pub fn with_file(mut self, name: &str, text: &str, layer: Layer) -> Result<Self, PolicyError> {
        let located = |(line, cause)| PolicyError { file: name.into(), line, cause };
        self.add(file::parse(text).map_err(located)?, layer).map_err(located)?;
        Ok(self)
    }

    /// What the project's file relaxes once it is trusted, a sentence each.
    pub fn relaxations(&self) -> &[String] {
        &self.relaxations
    }

    /// What a policy file says, in a form that is the same whatever its comments and layout.
    pub fn meaning_of(text: &str) -> Option<String> {
        file::meaning(text)
    }

    /// Whether the hook is only to log what it would stop.
    pub fn is_auditing(&self) -> bool {
        self.mode == Mode::Audit
    }

    pub(crate) fn keep_only_fixed_rules(&mut self) {
        self.keeps_only_fixed_rules = true;
    }

    /// Whether sandboxed commands may use the network.
    pub fn sandbox_has_network(&self) -> bool {
        self.sandbox_network.is_some_and(|(on, _)| on)
    }

    /// Whether the shim may use its session cache.
    pub fn shim_cache_is_enabled(&self) -> bool {
        self.shim_cache_off.is_none()
    }

    fn add(&mut self, file: file::File, layer: Layer) -> Result<(), (u64, String)> {
        if let Some(version) = file.version.filter(|version| version.value != file::VERSION) {
            return Err((version.referenced.line(), format!("version {} needs a newer shellsieve", version.value)));
        }
        match (file.mode, layer) {
            (Some(mode), Layer::User) => self.mode = mode.value,
            (Some(mode), _) if mode.value == Mode::Audit => {
                return Err((
                    mode.referenced.line(),
                    "`mode: audit` counts only in ~/.config/shellsieve/policy.yaml".into(),
                ));
            }
            _ => {}
        }
        let own = if layer == Layer::User { Origin::User } else { Origin::Project };
        // `policy show` writes origins, and only the user's file is believed about them.
        let origin = |claimed: Option<Origin>| claimed.filter(|_| layer == Layer::User).unwrap_or(own);
        let paths = |entries: Option<Vec<Located<PathEntry>>>| -> Result<Vec<PathRule>, (u64, String)> {
            entries.into_iter().flatten().map(|entry| path_rule(entry, origin)).collect()
        };
        let is_new = |built_in: &[&[&str]], rule: &PathRule| {
            rule.origin != Origin::Default || !built_in.concat().contains(&&*rule.pattern)
        };
        self.protected.extend(
            paths(file.protected)?.into_iter().filter(|rule| is_new(&[defaults::LOCKED, defaults::PROTECTED], rule)),
        );
        self.secrets.extend(paths(file.secrets)?.into_iter().filter(|rule| is_new(&[secret_files::SECRETS], rule)));
        for rule in paths(file.unprotect)? {
            if self.may_relax(layer, || format!("unprotects {}", rule.pattern)) {
                self.unprotect.push(rule);
            }
        }
        for rule in paths(file.not_secret)? {
            if self.may_relax(layer, || format!("takes {} for no secret", rule.pattern)) {
                self.not_secret.push(rule);
            }
        }
        for rule in paths(file.disposable)? {
            if self.may_relax(layer, || format!("lets {} be deleted without asking", rule.pattern)) {
                self.disposable.push(rule);
            }
        }
        for Located { value: declaration, referenced, .. } in file.programs.into_iter().flatten() {
            let declared = Declared::new(declaration).map_err(|cause| (referenced.line(), cause))?;
            if self.may_relax(layer, || format!("says all that the program {} does", declared.declaration.name)) {
                self.programs.push(declared);
            }
        }
        let sandbox = file.sandbox.unwrap_or_default();
        self.wrapper_floor = self.wrapper_floor.or((file.wrappers == Some(Wrappers::Floor)).then_some(own));
        self.sandbox_opaque = self.sandbox_opaque.or((sandbox.opaque == Some(true)).then_some(own));
        self.shim_cache_off = self.shim_cache_off.or(file.shim_cache.filter(|cache| !cache.enabled).map(|_| own));
        match sandbox.network {
            Some(true)
                if self.sandbox_network.is_some()
                    || !self.may_relax(layer, || "gives the sandbox a network".into()) => {}
            Some(on) => self.sandbox_network = Some((on, own)),
            None => {}
        }
        let mut seen = Vec::new();
        for Located { value: entry, referenced, .. } in file.rules.into_iter().flatten() {
            let origin = origin(entry.origin);
            let rule = Rule::compile(entry, origin).map_err(|cause| (referenced.line(), cause))?;
            if seen.contains(&(rule.id.clone(), origin)) {
                return Err((referenced.line(), format!("two rules have the id `{}`", rule.id)));
            }
            seen.push((rule.id.clone(), origin));
            self.add_rule(rule, layer);
        }
        Ok(())
    }

    fn add_rule(&mut self, rule: Rule, layer: Layer) {
        let replaces = rule.id.parse::<Detection>().is_ok();
        let describe = || match replaces {
            true => format!("replaces the built-in rule {} (now: {})", rule.id, rule.action),
            false => format!("allows {:?} (rule {})", rule.pattern(), rule.id),
        };
        if !(replaces || rule.action == Decision::Allow) || self.may_relax(layer, describe) {
            self.rules.push(rule);
        } else if rule.action != Decision::Allow {
            self.added_rules.push(rule);
        }
    }

    fn may_relax(&mut self, layer: Layer, describe: impl FnOnce() -> String) -> bool {
        self.relaxations.extend((layer != Layer::User).then(describe));
        layer != Layer::Project
    }

    pub(crate) fn of_one_program(program: Declared) -> Self {
        Self { programs: vec![program], ..Self::default() }
    }

    /// What the files list as protected, and as secret files.
    pub(crate) fn listed_paths(&self) -> [Vec<String>; 2] {
        let paths = |rules: &[PathRule]| {
            rules.iter().filter(|rule| rule.variable().is_none()).map(|rule| rule.pattern.to_string()).collect()
        };
        [paths(&self.protected), paths(&self.secrets)]
    }

    pub(crate) fn programs(&self) -> &[Declared] {
        &self.programs
    }

    pub(crate) fn has_own_rules(&self) -> bool {
        self.file_rules().next().is_some()
    }

    fn file_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().chain(&self.added_rules)
    }
}

fn path_rule(entry: Located<PathEntry>, origin: impl Fn(Option<Origin>) -> Origin) -> Result<PathRule, (u64, String)> {
    let (pattern, claimed) = match entry.value {
        PathEntry::Plain(pattern) => (pattern, None),
        PathEntry::WithOrigin { path, origin } => (path, Some(origin)),
    };
    let problem = match pattern.trim() {
        "" => "is empty",
        negated if negated.starts_with('!') => "is negated: list it under `unprotect`",
        _ => return Ok(PathRule { pattern: pattern.trim().to_owned().into(), origin: origin(claimed) }),
    };
    Err((entry.referenced.line(), format!("the pattern {pattern:?} {problem}")))
}
