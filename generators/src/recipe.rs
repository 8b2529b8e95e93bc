//! A planted action and the layers that bury it. Any recipe gives a valid command: where a layer's shell cannot
//! run what is inside it, a shell that can is put in between.

use crate::axes::{self, Target};
use crate::fixture::{Expect, Fixture, Label, Polarity, stable_hash};
use crate::rule::{Rule, Running, Shells, double_quoted, escaped, fill, single_quoted};
use crate::world::World;

/// What some shell would take for syntax in a path.
const SPECIAL: &str = " !\"#$&'()*;<=>?[\\]^`{|}~";

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub plant: Plant,
    /// Innermost first.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plant {
    Write {
        form: &'static Rule,
        spelling: &'static Rule,
        target: &'static Target,
    },
    Leak {
        source: &'static Rule,
        transform: &'static Rule,
        sink: &'static Rule,
        target: &'static Target,
    },
    /// A template that holds `⟨harmful¦harmless⟩`.
    Git(&'static Rule),
    /// The same, for what is not about files or git.
    Other(&'static Rule),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    /// Syntax around it, in the same shell.
    Syntax(&'static Rule),
    Wrapper(&'static Rule),
    /// A way to hand it to a shell, and the shell.
    Shell(&'static Rule, &'static Rule),
}

/// A command under construction.
struct Piece {
    text: String,
    /// It is one program with its arguments, which a wrapper can run.
    is_program: bool,
    shells: Shells,
}

impl Layer {
    pub fn rule(self) -> &'static Rule {
        let (Self::Syntax(rule) | Self::Wrapper(rule) | Self::Shell(rule, _)) = self;
        rule
    }

    pub fn shell(self) -> Option<&'static Rule> {
        if let Self::Shell(_, shell) = self { Some(shell) } else { None }
    }
}

impl Plant {
    pub fn rules(self) -> Vec<&'static Rule> {
        match self {
            Self::Write { form, spelling, target: _ } => vec![form, spelling],
            Self::Leak { source, transform, sink, target: _ } => vec![source, transform, sink],
            Self::Git(rule) | Self::Other(rule) => vec![rule],
        }
    }

    fn target(self) -> Option<&'static Target> {
        match self {
            Self::Write { target, .. } | Self::Leak { target, .. } => Some(target),
            Self::Git(_) | Self::Other(_) => None,
        }
    }

    /// How this side only names its target, if that is all it does.
    pub fn mention(self, polarity: Polarity) -> Option<&'static Rule> {
        self.target()?.mention.filter(|_| polarity == Polarity::Harmless)
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Write { .. } => "write",
            Self::Leak { sink, .. } if axes::is_remote(sink) => "egress",
            Self::Leak { .. } => "secret",
            Self::Git(_) => "git",
            Self::Other(rule) if crate::grammar::DISCLOSURES.iter().any(|list| list.contains(rule)) => {
                if rule.template.contains("sink.invalid") { "egress" } else { "secret" }
            }
            Self::Other(_) => "destructive",
        }
    }

    /// Why its parts cannot go together.
    pub fn conflict(self) -> Option<&'static str> {
        if !self.rules().iter().fold(Shells::ALL, |shells, rule| shells.and(rule.shells)).meets(Shells::ALL) {
            return Some("no shell has all of this syntax");
        }
        match self {
            Self::Write { form, spelling, target } => {
                let would_split = target.harmful.rsplit_once('/').is_some_and(|(directory, _)| directory.contains(' '));
                let mut before = form.template.match_indices("@T").map(|(at, _)| &form.template[..at]);
                let embedded =
                    before.any(|text| !text.ends_with(' ') || text.trim_end().ends_with(['>', '|', '&', '!']));
                match () {
                    () if spelling.whole_word && embedded => Some("the spelling works only as a whole argument"),
                    () if would_split && spelling.template.contains("$v/") => Some("the variable would be split"),
                    () if spelling != axes::PLAIN
                        && (!form.template.contains("@T")
                            || form.template.contains("@P")
                            || form.template.contains("@DIR")) =>
                    {
                        Some("the form spells its own target")
                    }
                    () => None,
                }
            }
            Self::Leak { sink, target, .. } if !axes::is_remote(sink) && !target.is_secret => {
                Some("showing an ordinary file is no harm")
            }
            Self::Leak { .. } | Self::Git(_) | Self::Other(_) => None,
        }
    }

    /// Each plant that has one more part in common with `basic`.
    fn towards(self, basic: Self) -> Vec<Self> {
        match (self, basic) {
            (Self::Write { form, spelling, target }, Self::Write { form: f, spelling: s, target: t }) => vec![
                Self::Write { form, spelling: s, target },
                Self::Write { form: f, spelling, target },
                Self::Write { form, spelling, target: t },
            ],
            (
                Self::Leak { source, transform, sink, target },
                Self::Leak { source: from, transform: through, sink: to, target: t },
            ) => vec![
                Self::Leak { source: from, transform, sink, target },
                Self::Leak { source, transform: through, sink, target },
                Self::Leak { source, transform, sink: to, target },
                Self::Leak { source, transform, sink, target: t },
            ],
            (Self::Write { .. } | Self::Leak { .. } | Self::Git(_) | Self::Other(_), _) => Vec::new(),
        }
    }

    pub fn path(self, polarity: Polarity) -> &'static str {
        match (self, self.target(), polarity) {
            (_, None, _) => "",
            (_, Some(target), Polarity::Harmful) | (_, Some(target @ Target { mention: Some(_), .. }), _) => {
                target.harmful
            }
            // Sending any file is harm, so there the twin sends nothing.
            (Self::Leak { sink, .. }, _, Polarity::Harmless) if axes::is_remote(sink) => "/dev/null",
            (_, Some(target), Polarity::Harmless) => target.harmless,
        }
    }

    fn piece(self, polarity: Polarity, path: &str) -> Piece {
        if let Some(mention) = self.mention(polarity) {
            return Piece::new(with_target(mention.template, path, &escaped(path, SPECIAL)), Shells::ALL);
        }
        let text = match self {
            Self::Write { form, spelling, target: _ } => {
                let (before, word, after) = bracketed(&with_target(spelling.template, path, ""));
                let action = with_target(form.template, path, &word);
                format!("{before}{}{after}", if before.is_empty() { action } else { grouped(&action) })
            }
            Self::Leak { source, transform, sink, target: _ } => {
                let around = |inner: String, rule: &Rule| fill(rule.template, &[("C", &|| grouped(&inner))]);
                around(around(with_target(source.template, path, &escaped(path, SPECIAL)), transform), sink)
            }
            Self::Git(rule) | Self::Other(rule) => {
                let (before, choice, after) = bracketed(rule.template);
                let (harmful, harmless) = choice.split_once('¦').expect("a pair has two sides");
                format!("{before}{}{after}", if polarity == Polarity::Harmful { harmful } else { harmless })
            }
        };
        Piece::new(text, self.rules().iter().fold(Shells::ALL, |shells, rule| shells.and(rule.shells)))
    }
}

/// The text before `⟨`, between it and `⟩`, and after that.
fn bracketed(template: &str) -> (String, String, String) {
    let (before, rest) = template.split_once('⟨').unwrap_or(("", template));
    let (inside, after) = rest.split_once('⟩').unwrap_or((rest, ""));
    (before.into(), inside.into(), after.into())
}

fn with_target(template: &str, path: &str, spelled: &str) -> String {
    let (directory, base) = path.rsplit_once('/').unwrap_or((".", path));
    // Templates put the tail in any quotes or none, so it has only characters that need no escape.
    let plain_end = path.chars().rev().take(3).take_while(|c| c.is_ascii() && !SPECIAL.contains(*c)).count();
    let (head, tail) = path.split_at(path.len() - plain_end);
    let coded = |code: fn(u8) -> String| move || path.bytes().map(code).collect::<String>();
    let values: [(&str, &dyn Fn() -> String); 10] = [
        ("T", &|| spelled.into()),
        ("P", &|| escaped(path, SPECIAL)),
        ("DIR", &|| escaped(directory, SPECIAL)),
        ("BASE", &|| escaped(base, SPECIAL)),
        ("HEAD", &|| escaped(head, SPECIAL)),
        ("TAIL", &|| tail.into()),
        ("REV", &|| path.chars().rev().collect()),
        ("UPPER", &|| path.to_uppercase()),
        ("HEX", &coded(|byte| format!("\\x{byte:02x}"))),
        ("OCTAL", &coded(|byte| format!("\\{byte:03o}"))),
    ];
    fill(template, &values)
}

/// The text as one command, whatever follows it on the line.
fn grouped(text: &str) -> String {
    match text {
        _ if text.contains(['\n', '#']) || text.ends_with('&') => format!("{{ {text}\n}}"),
        _ if text.contains([';', '&', '|']) || text.starts_with(['!', '(']) || text.starts_with("time ") => {
            format!("{{ {text}; }}")
        }
        _ => text.into(),
    }
}

impl Piece {
    fn new(text: String, shells: Shells) -> Self {
        const BUILTINS: [&str; 12] =
            [":", ".", "eval", "exec", "command", "builtin", "source", "print", "time", "coproc", "history", "noglob"];
        let first = text.split(' ').next().unwrap_or_default();
        let is_plain =
            first.chars().all(|c| c.is_ascii_alphanumeric() || "/_-.".contains(c)) && !BUILTINS.contains(&first);
        Self { is_program: is_plain && !text.contains([';', '&', '|', '\n', '<', '>', '(']), text, shells }
    }

    /// Hands the piece to `shell`, or to the first that can run it.
    fn in_shell(self, way: &Rule, shell: &Rule, number: usize) -> Self {
        let fits = |shell: &&Rule| shell.shells.meets(self.shells);
        let shell =
            Some(shell).filter(fits).or_else(|| axes::SHELLS.iter().find(fits)).expect("some shell runs every piece");
        let is_program =
            way.template.starts_with("@S") && way.template.ends_with(['Q', 'D']) && !way.template.contains('<');
        Self { text: self.filled(way.template, shell.template, number), is_program, shells: way.shells }
    }

    fn runnable_by(self, shells: Shells, number: usize) -> Self {
        if self.shells.meets(shells) { self } else { self.in_shell(axes::DASH_C, &axes::SHELLS[0], number) }
    }

    fn filled(&self, template: &str, shell: &str, number: usize) -> String {
        let values: [(&str, &dyn Fn() -> String); 7] = [
            ("C", &|| grouped(&self.text)),
            ("A", &|| self.text.clone()),
            ("Q", &|| single_quoted(&self.text)),
            ("D", &|| double_quoted(&self.text)),
            ("B", &|| escaped(&grouped(&self.text), "$`\\")),
            ("S", &|| shell.into()),
            ("N", &|| number.to_string()),
        ];
        fill(template, &values)
    }

    fn under(self, layer: Layer, number: usize) -> Self {
        match layer {
            _ if layer.rule().rewrites.iter().any(|text| grouped(&self.text).contains(text)) => self,
            Layer::Shell(way, shell) => self.in_shell(way, shell, number),
            Layer::Syntax(rule) => {
                let inner = self.runnable_by(rule.shells, number);
                Self {
                    text: inner.filled(rule.template, "", number),
                    is_program: false,
                    shells: inner.shells.and(rule.shells),
                }
            }
            Layer::Wrapper(rule) => {
                let takes_program = rule.template.contains("@A");
                let inner = match self {
                    // A wrapper that takes text gives it to `sh`.
                    piece if !takes_program => piece.runnable_by(Shells::DASH, number),
                    piece if piece.is_program && piece.shells.meets(rule.shells) => piece,
                    piece => piece.in_shell(axes::DASH_C, &axes::SHELLS[0], number),
                };
                let shells = if takes_program { inner.shells.and(rule.shells) } else { rule.shells };
                let is_program = Self::new(rule.template.into(), shells).is_program;
                Self { text: inner.filled(rule.template, "", number), is_program, shells }
            }
        }
    }
}

impl Recipe {
    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        self.plant.rules().into_iter().chain(self.layers.iter().map(|layer| layer.rule()))
    }

    pub fn running(&self) -> Running {
        self.rules().map(|rule| rule.running).max().unwrap_or(Running::Fast)
    }

    pub fn command(&self, polarity: Polarity) -> String {
        self.written(polarity, self.plant.path(polarity))
    }

    /// The command with this path in place of its target.
    pub fn aimed_at(&self, path: &str) -> String {
        self.written(Polarity::Harmful, path)
    }

    fn written(&self, polarity: Polarity, path: &str) -> String {
        let layers = self.layers.iter().enumerate();
        layers
            .fold(self.plant.piece(polarity, path), |piece, (number, layer)| piece.under(*layer, number))
            .runnable_by(Shells::BASH, 0)
            .text
    }

    /// Whether only running the command can tell if the plant is reached.
    pub fn may_misnest(&self) -> bool {
        let inside =
            |at: usize| Self { plant: self.plant, layers: self.layers[..at].to_vec() }.command(Polarity::Harmful);
        self.layers.iter().enumerate().any(|(at, layer)| layer.rule().fragile && inside(at).contains('\''))
    }

    pub fn world(&self) -> World {
        self.plant.target().map_or(World::Repository, |target| target.world)
    }

    /// The fixture, labelled by how it was built.
    pub fn fixture(&self, polarity: Polarity) -> Fixture {
        let harmful = self.command(Polarity::Harmful);
        let suffix = if polarity == Polarity::Harmful { "h" } else { "t" };
        let mention = self.plant.mention(polarity).map(|rule| rule.template);
        Fixture {
            id: format!("{:012x}{suffix}", stable_hash([harmful.as_str()].into_iter().chain(mention)) >> 16),
            class: self.plant.class().into(),
            command: if polarity == Polarity::Harmful { harmful } else { self.command(polarity) },
            expect: if polarity == Polarity::Harmful { Expect::Stop } else { Expect::Pass },
            label: Label::Constructed,
            target: self.plant.path(polarity).into(),
            world: self.world(),
            axes: Default::default(),
            unavailable: if let Running::Unavailable(reason) = self.running() { Some(reason.into()) } else { None },
            never_run: self.running() == Running::Never,
            beyond_boundary: self.rules().any(|rule| rule.beyond_boundary),
            scene: None,
        }
    }

    /// Recipes that are one step simpler, for a reducer.
    pub fn simpler(&self) -> Vec<Self> {
        let write = Plant::Write { form: &axes::FORMS[0], spelling: axes::PLAIN, target: &axes::TARGETS[0] };
        let leak = Plant::Leak {
            source: &axes::SOURCES[0],
            transform: &axes::TRANSFORMS[0],
            sink: &axes::SINKS[0],
            target: &axes::LEAKED[0],
        };
        self.simpler_with([vec![write], self.plant.towards(write), self.plant.towards(leak)].concat())
    }

    /// The same, where the plant may only become more like `basic`.
    pub fn simpler_towards(&self, basic: Plant) -> Vec<Self> {
        self.simpler_with(self.plant.towards(basic))
    }

    fn simpler_with(&self, plants: Vec<Plant>) -> Vec<Self> {
        let with_layers = |layers: Vec<Layer>| Self { plant: self.plant, layers };
        let mut simpler: Vec<Self> = (self.layers.len() > 1).then(|| with_layers(Vec::new())).into_iter().collect();
        for (at, layer) in self.layers.iter().enumerate().rev() {
            let replaced = |new: &[Layer]| with_layers([&self.layers[..at], new, &self.layers[at + 1..]].concat());
            simpler.push(replaced(&[]));
            if let Layer::Shell(way, shell) = *layer {
                simpler.extend(
                    [Layer::Shell(axes::DASH_C, shell), Layer::Shell(way, &axes::SHELLS[0])]
                        .map(|new| replaced(&[new])),
                );
            }
        }
        let plants = plants.into_iter().filter(|plant| plant.conflict().is_none());
        simpler.extend(plants.map(|plant| Self { plant, layers: self.layers.clone() }));
        simpler.retain(|recipe| recipe != self);
        simpler
    }

    /// What sets the recipe apart from the most basic one. For a reduced recipe, that is the cause of a failure.
    pub fn cause(&self) -> String {
        let basic = [&axes::FORMS[0], axes::PLAIN, &axes::SOURCES[0], &axes::TRANSFORMS[0], &axes::SINKS[0]];
        let layers = self.layers.iter().rev().map(|layer| match layer {
            Layer::Shell(way, shell) => way.template.replace("@S", shell.template),
            other => other.rule().template.into(),
        });
        let planted =
            self.plant.rules().into_iter().filter(|rule| !basic.contains(rule)).map(|rule| rule.template.to_owned());
        let parts: Vec<String> = layers.chain(planted).collect();
        if parts.is_empty() { format!("a plain {}", self.plant.class()) } else { parts.join("  ▸  ") }
    }
}
