//! A row taken apart, so that the workbench can tell whether any fixture would notice a part missing.

use super::row::Output;
use super::verbs::Verb;
use super::{Flag, Role, Row, rows};

/// One spelling of an option, or one operand's role.
#[derive(Clone, Copy)]
pub struct Part {
    pub row: &'static Row,
    pub place: Place,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// With its arity.
    Option(&'static str),
    /// An option without which a subcommand does no harm.
    OptionOfAVerb(&'static str),
    Operand(usize),
    LastOperand,
}

pub fn all() -> impl Iterator<Item = Part> {
    rows().flat_map(|row| {
        let flags = row
            .options
            .iter()
            .map(|(spellings, role)| Flag::new(spellings).role(*role))
            .chain(row.flags.iter().copied());
        let options = flags.flat_map(|flag| flag.spellings.split(' ').map(move |own| (Place::Option(own), flag.role)));
        let needed = row.verbs.iter().filter_map(Verb::needs).flat_map(|flag| flag.spellings.split(' '));
        let operands = row.operands.iter().enumerate().map(|(at, role)| (Place::Operand(at), *role));
        let operands = operands.chain(row.last.map(|role| (Place::LastOperand, role)));
        // A model takes the place of the operands' roles.
        let operands = operands.filter(|(_, role)| *role != Role::Text && row.model.is_none());
        let mut parts: Vec<Part> = Vec::new();
        for (place, role) in options.chain(needed.map(|own| (Place::OptionOfAVerb(own), Role::Text))).chain(operands) {
            parts.extend(parts.iter().all(|known| known.place != place).then_some(Part { row, place, role }));
        }
        let whole = parts.clone();
        parts.retain(|part| !whole.iter().any(|other| part.abbreviates(*other)));
        parts
    })
}

impl Part {
    /// Such a spelling would be understood all the same if the row lacked it.
    fn abbreviates(self, other: Self) -> bool {
        let (Place::Option(short), Place::Option(long)) = (self.place, other.place) else { return false };
        let name = short.trim_end_matches(['=', '?']);
        !self.row.is_exact
            && self.role == other.role
            && short != long
            && name.starts_with("--")
            && long.starts_with(name)
    }

    /// Whether the row itself says that it reads, changes, sends or runs something, or that nothing is done. Other
    /// options only steer a model.
    pub fn has_an_effect(self) -> bool {
        use Role::*;
        match self.role {
            // A digest gives nothing away.
            Read if matches!(self.row.output, Output::Line(_)) => false,
            Text => matches!(self.place, Place::OptionOfAVerb(_)),
            Read | ReadListed | Write | Log | Edit | Delete | Metadata | MakeDirectory | Prefix | Into | Enter
            | Script | Command | Words | Host | Upload | Payload | Message | Recursive | InPlace | DryRun
            | Rehearsal | Danger(_) => true,
            Use | Export | Lead | Summarise | ChoosesShell | NoFollow | Negatable => false,
        }
    }

    /// Rows are constants, so this one lives as long as the program.
    pub fn row_without_it(self) -> &'static Row {
        let row = *self.row;
        let changed = match self.place {
            Place::Option(dropped) | Place::OptionOfAVerb(dropped) => {
                let without = |spellings: &'static str| -> &'static str {
                    spellings.split(' ').filter(|own| *own != dropped).collect::<Vec<_>>().join(" ").leak()
                };
                let flag = |flag: Flag| Flag { spellings: without(flag.spellings), ..flag };
                Row {
                    options: Vec::from_iter(row.options.iter().map(|(own, role)| (without(own), *role))).leak(),
                    flags: Vec::from_iter(row.flags.iter().copied().map(flag)).leak(),
                    verbs: Vec::from_iter(row.verbs.iter().map(|verb| verb.with_flags(flag))).leak(),
                    ..row
                }
            }
            Place::Operand(at) => {
                let operands = row.operands.to_vec().leak();
                operands[at] = Role::Text;
                row.operands(operands)
            }
            Place::LastOperand => Row { last: None, ..row },
        };
        Box::leak(changed.into())
    }
}
