//! Reads `$name` and `${…}`.

use super::half_quoted::fails_when_expanded;
use super::reader::{Context, Read, Reader, Stage};
use crate::syntax::tree::{Occurrence, Operation, Parameter, Part, Side, Substitution, SwitchAction, name_length};
use crate::syntax::{Dialect, SyntaxError};

const SPECIAL: &[u8] = b"@*#?-$!";
const ZSH_MODIFIERS: &str = "aAehlPqQrtu";

/// Plain text between two of the same sign, and what follows.
fn zsh_argument(text: &str) -> Option<(&str, &str)> {
    let sign = text.chars().next().filter(|sign| ":/,.|#_-".contains(*sign))?;
    let length = text[1..].bytes().take(256).position(|byte| byte == sign as u8)?;
    Some((&text[1..=length], &text[length + 2..]))
        .filter(|(inside, _)| !inside.contains(['$', '`', '\\', '"', '\'', '}', '(', '\n']))
}

/// zsh finds the closing brace before it looks at the operator, and so as it does for a default's word: plain braces
/// nest outside double quotes, and single quotes mean nothing inside them.
fn may_end_elsewhere(part: &Read<Part>, text: &str, context: Context) -> bool {
    let was_read_so = matches!(part, Ok(Part::Parameter(parameter))
        if parameter.index.is_none() && matches!(parameter.operation, Operation::Value | Operation::Switch { .. }));
    let has_plain_brace = || text.matches('{').count() > text.matches("${").count();
    !was_read_so && (has_plain_brace() || (context != Context::Unquoted && text.contains('\'')))
}

impl<'t> Reader<'t> {
    /// Reads `$name`, or only the dollar sign if no name follows.
    pub fn short_parameter(&mut self, context: Context) -> Read<Option<Part>> {
        self.at += 1;
        let zsh = self.dialect == Dialect::Zsh;
        let prefix = if zsh { self.zsh_prefix() } else { "" };
        let Some(mut parameter) = self.name(if zsh { usize::MAX } else { 1 }) else { return Ok(None) };
        if zsh && self.peek(0) == Some(b'[') && self.has_closing_bracket_ahead() {
            parameter.index = self.nested(|reader| reader.unbraced_subscript(context))?;
        }
        parameter.unbraced = self.dialect == Dialect::Bash && name_length(&parameter.name) > 0;
        parameter.operation = match prefix.as_bytes() {
            [] => self.zsh_modifiers().unwrap_or(Operation::Value),
            [.., b'#'] => Operation::Length,
            [.., b'+'] => return Ok(Some(Part::Opaque(vec![parameter.into()]))),
            _ => Operation::Unprotected,
        };
        Ok(Some(parameter.into()))
    }

    /// The signs between the dollar sign and a name.
    fn zsh_prefix(&mut self) -> &'t str {
        let flags = self.rest().bytes().take_while(|byte| b"=~^".contains(byte)).count();
        let starts_name = |at: usize| self.peek(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.take(match self.peek(flags) {
            Some(b'#') if self.peek(flags + 1).is_some_and(|next| b"@*$?-#".contains(&next)) => flags + 1,
            Some(b'#' | b'+') if starts_name(flags + 1) => flags + 1,
            _ if starts_name(flags) => flags,
            _ => 0,
        })
    }

    pub fn braced_parameter(&mut self, context: Context) -> Read<Part> {
        let start = self.at;
        if self.peek(2).is_some_and(|byte| b" \t\n|".contains(&byte)) {
            self.at += usize::from(self.peek(2) == Some(b'|'));
            return self.substitution(Substitution::OutputInPlace);
        }
        let part = self.braced(context);
        if self.dialect != Dialect::Zsh || !may_end_elsewhere(&part, &self.text[start..self.at], context) {
            return part;
        }
        let end = self.at;
        self.back_to(start + 2)?;
        let inside = self.unknown_operand(context)?;
        self.close("}", start)?;
        match part {
            Err(limit @ SyntaxError::Limit(_)) => Err(limit),
            Ok(part) if self.at == end => Ok(part),
            Ok(_) | Err(SyntaxError::Invalid { .. }) => Ok(Part::Opaque(inside)),
        }
    }

    fn braced(&mut self, context: Context) -> Read<Part> {
        let start = self.at;
        self.at += 2;
        let operand_context = if context == Context::Unquoted { context } else { Context::QuotedOperand };
        let part = match self.parameter_body(operand_context)? {
            Some(parameter) if self.peek(0) == Some(b'}') => parameter.into(),
            partial => {
                let mut understood = Vec::from_iter(partial.map(Part::from));
                understood.extend(self.unknown_operand(operand_context)?);
                Part::Opaque(understood)
            }
        };
        self.close("}", start).map(|()| part)
    }

    fn parameter_body(&mut self, context: Context) -> Read<Option<Parameter>> {
        let has_name_after = |reader: &Self| {
            reader.peek(1).is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                || (reader.peek(1).is_some_and(|byte| SPECIAL.contains(&byte)) && reader.peek(2) == Some(b'}'))
        };
        let zsh = self.dialect == Dialect::Zsh;
        let Some(flags) = self.zsh_flags() else { return Ok(None) };
        let indirect = (has_name_after(self) && self.eat("!")) || flags.iter().any(|(letter, _)| *letter == 'P');
        let prefix = if has_name_after(self) && self.eat("#") {
            Some(Operation::Length)
        } else {
            (zsh && (self.eat("=") || self.eat("~") || self.eat("^"))).then_some(Operation::Unprotected)
        };
        let mut parameter = Parameter::plain("");
        if zsh && ["${", "$(", "\""].iter().any(|opener| self.rest().starts_with(opener)) {
            self.atom(context, &mut parameter.inner)?;
        } else if !self.rest().starts_with("${")
            && !self.rest().starts_with("$(")
            && let Some(named) = self.name(usize::MAX)
        {
            parameter = named;
        } else {
            return Ok(None);
        }
        parameter.flags = flags;
        parameter.index = self.index()?;
        if indirect
            && !zsh
            && matches!(parameter.index.as_deref(), Some([Part::Quoted(all)]) if all == "@" || all == "*")
        {
            return Ok(Some(Parameter { operation: Operation::Keys, ..parameter }));
        }
        if indirect && (self.rest().starts_with("@}") || self.rest().starts_with("*}")) {
            let index = Some(vec![Part::Quoted(self.take(1).into())]);
            return Ok(Some(Parameter { operation: Operation::Names, index, ..parameter }));
        }
        parameter.indirect = indirect;
        parameter.operation = match prefix {
            Some(operation) => operation,
            None => self.operation(context)?,
        };
        Ok(Some(parameter))
    }

    fn name(&mut self, most_digits: usize) -> Option<Parameter> {
        let length = match self.peek(0)? {
            b'0'..=b'9' => self.rest().bytes().take(most_digits).take_while(u8::is_ascii_digit).count(),
            byte if SPECIAL.contains(&byte) => 1,
            _ => name_length(self.rest()),
        };
        (length > 0).then(|| Parameter::plain(self.take(length)))
    }

    fn index(&mut self) -> Read<Option<Vec<Part>>> {
        if !self.eat("[") {
            return Ok(None);
        }
        let stops: &[u8] = if (self.dialect, self.stage) == (Dialect::Bash, Stage::Expanding) { b"]" } else { b"]}" };
        let mut index = self.nested(|reader| reader.expression(stops))?;
        // Expansion looks past the brace for the bracket, and so into the quotes that follow.
        if let Err(error) = self.close("]", self.at) {
            self.cut_subscripts += 1;
            index.push(fails_when_expanded(error)?);
        }
        Ok(Some(index))
    }

    /// Nothing, for flags that hold an expansion or have no end.
    fn zsh_flags(&mut self) -> Option<Vec<(char, String)>> {
        let Some(mut rest) = self.rest().strip_prefix('(').filter(|_| self.dialect == Dialect::Zsh) else {
            return Some(Vec::new());
        };
        let mut flags = Vec::new();
        while !rest.starts_with(')') {
            let letter = rest.chars().next().filter(|letter| letter.is_ascii_alphabetic() || "@%".contains(*letter))?;
            let argument;
            (argument, rest) = if "gjs".contains(letter) { zsh_argument(&rest[1..])? } else { ("", &rest[1..]) };
            flags.push((letter, argument.into()));
        }
        self.at = self.text.len() - rest.len() + 1;
        Some(flags)
    }

    fn zsh_modifiers(&mut self) -> Option<Operation> {
        let start = self.at;
        while self.dialect == Dialect::Zsh && self.peek(0) == Some(b':') {
            let after = match self.rest()[1..].trim_start_matches('g').split_at_checked(1) {
                Some(("s", rest)) => {
                    zsh_argument(rest).and_then(|(old, _)| zsh_argument(&rest[old.len() + 1..])).map(|found| found.1)
                }
                Some((letter, rest)) if ZSH_MODIFIERS.contains(letter) => Some(rest),
                _ => None,
            };
            let Some(after) = after else { break };
            self.at = self.text.len() - after.len();
        }
        (self.at > start).then(|| Operation::Modifiers(self.text[start..self.at].into()))
    }

    fn operation(&mut self, context: Context) -> Read<Operation> {
        use SwitchAction::{Alternative, Assign, AssignAlways, Default, Error};
        if self.dialect == Dialect::Zsh && self.eat("::=") {
            return Ok(Operation::Switch { action: AssignAlways, or_empty: true, word: self.operand(context)? });
        }
        if self.dialect == Dialect::Zsh && self.eat(":#") {
            return Ok(Operation::Filter(self.parts(Context::Unquoted, b"}")?));
        }
        if self.dialect == Dialect::Zsh && (self.eat(":|") || self.eat(":*")) {
            let keeps_shared = self.text[..self.at].ends_with('*');
            return Ok(Operation::Compare { other: self.take(name_length(self.rest())).into(), keeps_shared });
        }
        for (sign, action) in [(b'-', Default), (b'=', Assign), (b'+', Alternative), (b'?', Error)] {
            let or_empty = self.peek(0) == Some(b':');
            if self.peek(usize::from(or_empty)) == Some(sign) {
                self.at += 1 + usize::from(or_empty);
                return Ok(Operation::Switch { action, or_empty, word: self.operand(context)? });
            }
        }
        // Patterns keep their quotes even inside double quotes.
        for (sign, side) in [("#", Side::Start), ("%", Side::End)] {
            if self.eat(sign) {
                let longest = self.eat(sign);
                return Ok(Operation::Trim { side, longest, pattern: self.parts(Context::Unquoted, b"}")? });
            }
        }
        let (start, end) = (Occurrence::At(Side::Start), Occurrence::At(Side::End));
        for (sign, which) in [("//", Occurrence::All), ("/#", start), ("/%", end), ("/", Occurrence::First)] {
            if self.eat(sign) {
                let mut pattern = Vec::new();
                if which == Occurrence::All && self.eat("/") {
                    pattern.push(Part::Bare("/".into()));
                }
                self.parts_into(&mut pattern, Context::Unquoted, b"/}")?;
                self.eat("/");
                let replacement =
                    self.operand(if self.dialect == Dialect::Zsh { context } else { Context::Unquoted })?;
                return Ok(Operation::Replace { which, pattern, replacement });
            }
        }
        for (sign, upper) in [("^", true), (",", false)] {
            if self.eat(sign) {
                return Ok(Operation::ChangeCase { upper, all: self.eat(sign) });
            }
        }
        if let (Some(b'@'), Some(letter @ (b'A'..=b'Z' | b'a'..=b'z'))) = (self.peek(0), self.peek(1)) {
            self.at += 2;
            return Ok(Operation::Transform(letter.into()));
        }
        if let Some(modifiers) = self.zsh_modifiers() {
            return Ok(modifiers);
        }
        if self.eat(":") {
            let offset = self.expression(b":}")?;
            let length = if self.eat(":") { Some(self.expression(b"}")?) } else { None };
            return Ok(Operation::Slice { offset, length });
        }
        Ok(Operation::Value)
    }
}
