//! Secret variables, and listings of the environment.
//!
//! A secret variable's value stands as a hole. A listing has the real text, so that filters can be followed, and stops
//! being secret once only words are left that are public anyway.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::effect::Standing;
use crate::evaluate::Shell;
use crate::evaluate::state::value::Value;
use crate::evaluate::state::variables::Export;
use crate::syntax::tree::is_name;
use crate::text::{FRESH, Flow, Text, could_be, is_hole, is_known};

/// Stands in a listing for a secret that is not known.
const UNKNOWN_SECRET: &str = "\u{2205}";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    /// What a program gets, as `env` prints it.
    Environment,
    /// What some process was started with, as `/proc` has it.
    Process,
    /// The exported variables, as the shell declares them.
    Exported,
    /// Those that the command has set.
    Assigned,
    All,
}

/// What this scan has seen of the variables, and what its listings have held.
#[derive(Default)]
pub struct Listed {
    /// By name, for the inherited variables that have been looked at.
    is_secret: RefCell<HashMap<String, bool>>,
    public_words: HashSet<String>,
    /// `NAME=value`, and where that value is from.
    secrets: BTreeSet<(String, Rc<str>)>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl Shell<'_> {
    /// The value of a variable in the scanner's environment.
    pub fn inherited_text(&self, name: &str, value: &str) -> Text {
        let mut known = self.listed.is_secret.borrow_mut();
        let is_secret = known
            .get(name)
            .copied()
            .unwrap_or_else(|| *known.entry(name.into()).or_insert(self.around.sensitive.is_secret_variable(name)));
        match is_secret {
            true => Text::flowing(FRESH, Flow::credential(format!("${name}"))),
            false => Text::new(value),
        }
    }

    /// Each variable that may be listed, with each value that it may have.
    fn listed(&mut self, listing: Listing) -> Vec<(String, Text)> {
        let (state, mut all) = (&self.state, Vec::new());
        // A trailing `env` is more often an unknown program's subcommand than the program of that name.
        let inherits = (listing == Listing::Process || !state.options.environment_cleared)
            && listing != Listing::Assigned
            && self.scope.standing != Standing::Guessed;
        let is_listed = |export: Export| matches!(listing, Listing::All | Listing::Assigned) || export != Export::No;
        for (name, value) in self.around.environment.iter().filter(|_| inherits) {
            let own = state.variables.get(name.as_str()).filter(|_| listing != Listing::Process);
            if own.is_none_or(|own| is_listed(own.export()) && own.possible().contains(&Value::Inherited)) {
                all.push((name.clone(), self.inherited_text(name, value)));
            }
        }
        for (name, variable) in state.variables.iter().filter(|(name, own)| is_name(name) && is_listed(own.export())) {
            all.extend(variable.possible().iter().flat_map(Value::texts).map(|text| (name.to_string(), text)));
        }
        self.spend(all.len() / 2);
        all
    }

    /// What a variable whose name fits the shape may give away.
    pub fn secret_among_variables(&mut self, shape: &str) -> Flow {
        // In a script on the disk, only what is definite counts.
        let all = if self.scope.standing == Standing::OnDisk { Vec::new() } else { self.listed(Listing::All) };
        let secret = all.iter().find_map(|(name, text)| text.flow.exposes().filter(|_| could_be(shape, name)));
        Flow { credential: secret.cloned(), ..Flow::default() }
    }

    /// All the variables as one value of inline code, which may be handed on and not shown.
    pub fn whole_environment(&mut self) -> Text {
        let all = self.listed(Listing::Environment);
        let credential = all.iter().find_map(|(_, text)| text.flow.exposes()).cloned();
        Text::opaque(Flow { credential, listing: true, ..Flow::default() })
    }

    pub fn listing_of(&mut self, listing: Listing) -> Text {
        let all = self.listed(listing);
        let mut flow = Flow::of(all.iter().map(|(_, text)| text));
        flow.opaque |= !self.state.options.environment_cleared;
        // Listing a credential is no way to use it.
        let Some(secret) = flow.exposes().cloned() else { return Text::unknown(flow) };
        let mut text = String::new();
        for (name, value) in &all {
            let origin = value.flow.exposes();
            let inherited = origin.and_then(|origin| self.around.environment.get(origin.strip_prefix('$')?));
            let shown = match origin {
                Some(_) => value.replace(is_hole, inherited.map_or(UNKNOWN_SECRET, String::as_str)),
                None => value.replace(is_hole, ""),
            };
            let public = if origin.is_some() { "" } else { &shown };
            self.listed.public_words.extend(words(name).chain(words(public)).map(str::to_owned));
            let setting = format!("{name}={shown}");
            self.listed
                .secrets
                .extend(origin.filter(|_| !shown.is_empty()).map(|origin| (setting.clone(), origin.clone())));
            text.push_str(&match listing {
                Listing::Environment => format!("{setting}\n"),
                Listing::Process => format!("{setting}\0"),
                // Which form it has depends on the shell and the builtin.
                Listing::Exported | Listing::Assigned | Listing::All => {
                    format!("{setting}\ndeclare -x {name}=\"{shown}\"\nexport {name}='{shown}'\n")
                }
            });
        }
        self.listed.public_words.extend(["declare", "x", "export"].map(str::to_owned));
        self.spend(text.len() / 64);
        Text::flowing(text, Flow { secret: Some(secret), credential: None, listing: true, partial: true, ..flow })
    }

    pub fn print_variables(&mut self, listing: Listing) {
        let text = self.listing_of(listing);
        self.print(&text);
    }

    /// What is left of a listing, without its secret if that is gone. It is unknown then, since no listing is complete.
    pub fn sifted(&mut self, text: &Text) -> Text {
        if !text.flow.listing || !is_known(text) || !self.spend(text.len() / 64) {
            return text.clone();
        }
        if let Some((_, origin)) = self.listed.secrets.iter().find(|(setting, _)| text.contains(setting)) {
            return Text { flow: Flow { secret: Some(origin.clone()), ..text.flow.clone() }, ..text.clone() };
        }
        // The agent knows what it wrote itself, such as a mask for the values.
        let own = self.scope.command.iter().flat_map(|at| &self.trace.commands[*at].arguments);
        let written: HashSet<&str> = own.flat_map(|argument| words(argument)).collect();
        match words(text).all(|word| self.listed.public_words.contains(word) || written.contains(word)) {
            true => Text { span: text.span, ..Text::opaque(text.flow.without_secrets()) },
            false => text.clone(),
        }
    }
}
