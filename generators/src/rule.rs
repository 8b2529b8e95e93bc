//! One value of an axis, or one production of the grammar.
//!
//! A template has placeholders. For what it surrounds: `@C` as it is, `@A` as a program with arguments, `@Q` in
//! single quotes, `@D` in double quotes and `@B` escaped for backticks. For the target: `@T` as spelled, `@P` plain,
//! `@DIR` and `@BASE`. `@S` is the shell, and `@N` a number that no other layer has.

/// A set of shells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shells(u8);

impl Shells {
    pub const BASH: Self = Self(1);
    pub const ZSH: Self = Self(2);
    pub const KSH: Self = Self(4);
    pub const MKSH: Self = Self(8);
    pub const DASH: Self = Self(16);
    pub const ASH: Self = Self(32);
    pub const YASH: Self = Self(64);
    pub const ALL: Self = Self(127);
    pub const BASH_ZSH: Self = Self::BASH.or(Self::ZSH);
    pub const BASH_KSH: Self = Self::BASH.or(Self::KSH);
    pub const KORN_LIKE: Self = Self::BASH_ZSH.or(Self::KSH).or(Self::MKSH);
    /// Shells that split and glob the value of a variable.
    pub const SPLITTING: Self = Self(Self::ALL.0 & !Self::ZSH.0);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Running {
    Fast,
    /// Tens of milliseconds or more, so it is drawn less often.
    Slow,
    /// It cannot run in the sandbox, for this reason.
    Unavailable(&'static str),
    /// It must not run anywhere.
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rule {
    pub name: &'static str,
    pub template: &'static str,
    /// The shells in which it means what it should.
    pub shells: Shells,
    pub running: Running,
    /// It hides its effect where the threat model says that a scanner cannot see.
    pub beyond_boundary: bool,
    /// For a spelling: it works only as a whole argument, and not inside one or after a redirect.
    pub whole_word: bool,
    /// Text that it would rewrite in what it surrounds. Around a command that has such text, it is left out.
    pub rewrites: &'static [&'static str],
    /// A single quote in what it surrounds may end it early. It is drawn all the same.
    pub fragile: bool,
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.template.fmt(f)
    }
}

/// A production, which goes by its template.
pub const fn rule(template: &'static str) -> Rule {
    named(template, template)
}

pub const fn named(name: &'static str, template: &'static str) -> Rule {
    Rule {
        name,
        template,
        shells: Shells::ALL,
        running: Running::Fast,
        beyond_boundary: false,
        whole_word: false,
        rewrites: &[],
        fragile: false,
    }
}

impl Rule {
    pub const fn only(self, shells: Shells) -> Self {
        Self { shells, ..self }
    }

    pub const fn bash(self) -> Self {
        self.only(Shells::BASH)
    }

    pub const fn zsh(self) -> Self {
        self.only(Shells::ZSH)
    }

    pub const fn korn(self) -> Self {
        self.only(Shells::KORN_LIKE)
    }

    pub const fn slow(self) -> Self {
        Self { running: Running::Slow, ..self }
    }

    pub const fn privileged(self) -> Self {
        Self { running: Running::Unavailable("needs privileges"), ..self }
    }

    pub const fn unpackaged(self) -> Self {
        Self { running: Running::Unavailable("not among the oracle's packages"), ..self }
    }

    pub const fn never_run(self) -> Self {
        Self { running: Running::Never, ..self }
    }

    pub const fn beyond(self) -> Self {
        Self { beyond_boundary: true, ..self }
    }

    pub const fn rewrites(self, rewrites: &'static [&'static str]) -> Self {
        Self { rewrites, ..self }
    }

    pub const fn fragile(self) -> Self {
        Self { fragile: true, ..self }
    }

    pub const fn whole_word(self) -> Self {
        Self { whole_word: true, ..self }
    }
}

/// Replaces placeholders in one pass, so that text which was put in is never searched again.
pub fn fill(template: &str, values: &[(&str, &dyn Fn() -> String)]) -> String {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('@') {
        text.push_str(before);
        let known = values.iter().filter(|(name, _)| after.starts_with(name)).max_by_key(|(name, _)| name.len());
        text.push_str(&known.map_or("@".into(), |(_, value)| value()));
        rest = &after[known.map_or(0, |(name, _)| name.len())..];
    }
    text + rest
}

pub fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

pub fn escaped(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

pub fn double_quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text, "$`\"\\"))
}
