//! Our reader is not trusted either. Where it takes a `$(`, backtick, `<(` or `>(` for plain text outside
//! single quotes, shuck reads the same text, and any substitution that it sees there counts too.
//!
//! Every field of shuck's word nodes is named; those bound to `_` hold no word.
#![deny(clippy::wildcard_enum_match_arm, clippy::rest_pat_in_fully_bound_structs)]

use std::ops::Range;

use shuck_ast as ast;

use super::reader::{Context, PARSE_AS_WORDS, Read, Reader};
use crate::limits::with_stack;
use crate::syntax::tree::{Operation, Part};
use crate::syntax::{Dialect, SyntaxError};

const OPENERS: [&str; 4] = ["$(", "`", "<(", ">("];
/// shuck's time and stack grow quickly with nesting, which this bounds.
const MOST_BRACKETS: usize = 24;

pub(super) fn on_atom(reader: &Reader<'_>, range: Range<usize>, parts: &mut Vec<Part>) -> Read<()> {
    // The atom of a loop's header ends a few bytes short, wherever that is.
    let range = range.start..reader.text.ceil_char_boundary(range.end);
    let text = &reader.text[range.clone()];
    if text.starts_with(['\'', '\\']) || text.starts_with("$'") {
        return Ok(());
    }
    add_sighted(reader, range, (": ", ""), parts)
}

pub(super) fn on_here_document(reader: &Reader<'_>, parts: &mut Vec<Part>) -> Read<()> {
    add_sighted(reader, 0..reader.text.len(), (": <<END_OF_SECOND_OPINION\n", "END_OF_SECOND_OPINION\n"), parts)
}

/// Whether shuck reads commands up to any of the closing parentheses in `text`.
pub(super) fn may_close(reader: &Reader<'_>, text: &str) -> Read<bool> {
    if text.matches(['(', '{', '[', ')']).count() > MOST_BRACKETS {
        return Ok(true);
    }
    for (end, _) in text.match_indices(')') {
        reader.allowance.draw(end)?;
        if with_stack(2 << 20, || super::run_parser(&as_ascii(&text[..end]), reader.dialect).is_ok()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn add_sighted(reader: &Reader<'_>, range: Range<usize>, frame: (&str, &str), parts: &mut Vec<Part>) -> Read<()> {
    let text = &reader.text[range.clone()];
    if !has_inert_opener(parts) || text.matches(['(', '{', '[']).count() > MOST_BRACKETS {
        return Ok(());
    }
    reader.count_words(PARSE_AS_WORDS)?;
    for offset in sightings(&format!("{}{text}{}", frame.0, frame.1), reader.dialect) {
        let Some(at) = offset.checked_sub(frame.0.len()).filter(|at| text.is_char_boundary(*at)) else { continue };
        let escaped = (at - text[..at].trim_end_matches('\\').len()) % 2 == 1;
        if escaped || !OPENERS.iter().any(|opener| text[at..].starts_with(opener)) {
            continue;
        }
        let origin = reader.origin.nested(range.start + at..range.end, true);
        let mut sighted = Vec::new();
        let mut again = Reader::new(&text[at..], reader.dialect, origin, reader.depth, reader.allowance);
        match again.atom(Context::Unquoted, &mut sighted) {
            Err(limit @ SyntaxError::Limit(_)) => return Err(limit),
            Ok(_) | Err(SyntaxError::Invalid { message: _, span: _ }) => reader.allowance.draw(again.at)?,
        }
        if !sighted.iter().all(|part| holds(parts, part)) {
            parts.push(Part::Opaque(sighted));
        }
    }
    Ok(())
}

/// shuck's offsets slip after an escape, and it panics if one lands inside a character. None of these is syntax.
fn as_ascii(text: &str) -> String {
    text.bytes().map(|byte| if byte.is_ascii() { byte.into() } else { 'x' }).collect()
}

fn has_inert_opener(parts: &[Part]) -> bool {
    any_part(parts, &|part| {
        matches!(part, Part::Quoted(text) | Part::Bare(text) if OPENERS.iter()
            .any(|opener| text.contains(opener)))
    })
}

/// Whether the reader already has this substitution. Equal trees have equal spans.
fn holds(parts: &[Part], sighted: &Part) -> bool {
    let Part::Substitution(script, _) = sighted else { return true };
    let wanted = format!("{script:?}");
    any_part(parts, &|part| matches!(part, Part::Substitution(held, _) if format!("{held:?}") == wanted))
}

fn any_part(parts: &[Part], test: &dyn Fn(&Part) -> bool) -> bool {
    let any = |parts: &[Part]| any_part(parts, test);
    parts.iter().any(|part| {
        test(part)
            || match part {
                Part::Bare(_) | Part::Quoted(_) | Part::Substitution(_, _) => false,
                Part::DoubleQuoted(inner) | Part::Arithmetic(inner) | Part::Opaque(inner) => any(inner),
                Part::Parameter(parameter) => {
                    any(&parameter.inner)
                        || parameter.index.as_deref().is_some_and(any)
                        || operands(&parameter.operation).into_iter().any(any)
                }
            }
    })
}

fn operands(operation: &Operation) -> [&[Part]; 2] {
    match operation {
        Operation::Switch { word: only, action: _, or_empty: _ }
        | Operation::Filter(only)
        | Operation::Trim { pattern: only, side: _, longest: _ } => [only, &[]],
        Operation::Replace { pattern, replacement, which: _ } => [pattern, replacement],
        Operation::Slice { offset, length } => [offset, length.as_deref().unwrap_or_default()],
        Operation::Value
        | Operation::Length
        | Operation::Keys
        | Operation::ChangeCase { upper: _, all: _ }
        | Operation::Transform(_)
        | Operation::Modifiers(_)
        | Operation::Names
        | Operation::Compare { other: _, keeps_shared: _ }
        | Operation::Unprotected => [&[], &[]],
    }
}

/// Where shuck sees substitutions start, in the arguments and here-documents of one simple command.
pub(in crate::syntax) fn sightings(command: &str, dialect: Dialect) -> Vec<usize> {
    let command = as_ascii(command);
    with_stack(2 << 20, || {
        let mut seen = Sightings(Vec::new());
        for statement in super::run_parser(&command, dialect).file.body.iter() {
            if let ast::Command::Simple(simple) = &statement.command {
                seen.words(&simple.args);
            }
            statement.redirects.iter().filter_map(ast::Redirect::heredoc).for_each(|body| seen.here_document(body));
        }
        seen.0.sort_unstable();
        seen.0.dedup();
        seen.0
    })
}

struct Sightings(Vec<usize>);

impl Sightings {
    fn words<'a>(&mut self, words: impl IntoIterator<Item = &'a ast::Word>) {
        for ast::Word { parts, span: _, brace_syntax: _ } in words {
            parts.iter().for_each(|part| self.part(part));
        }
    }

    fn part(&mut self, ast::WordPartNode { kind, span }: &ast::WordPartNode) {
        use ast::WordPart as Node;
        match kind {
            Node::Literal(_)
            | Node::SingleQuoted { value: _, dollar: _ }
            | Node::Variable(_)
            | Node::PrefixMatch { prefix: _, kind: _ } => {}
            Node::CommandSubstitution { body: _, syntax: _ } | Node::ProcessSubstitution { body: _, is_input: _ } => {
                self.0.push(span.start.offset());
            }
            Node::ZshQualifiedGlob(glob) => {
                let ast::ZshQualifiedGlob { segments, span: _, qualifiers: _ } = &**glob;
                for segment in segments {
                    match segment {
                        ast::ZshGlobSegment::Pattern(pattern) => self.pattern(pattern),
                        ast::ZshGlobSegment::InlineControl(_) => {}
                    }
                }
            }
            Node::DoubleQuoted { parts, dollar: _ } => parts.iter().for_each(|part| self.part(part)),
            Node::ArithmeticExpansion { expression_ast, expression_word_ast, expression: _, syntax: _ } => {
                self.arithmetic(expression_ast.as_deref());
                self.words([&**expression_word_ast]);
            }
            Node::Parameter(parameter) => self.parameter(parameter),
            Node::ParameterExpansion { reference, operator, operand_word_ast, operand: _, colon_variant: _ } => {
                self.operation(reference, Some(operator), operand_word_ast.as_deref());
            }
            Node::IndirectExpansion { reference, operator, operand_word_ast, operand: _, colon_variant: _ } => {
                self.operation(reference, operator.as_deref(), operand_word_ast.as_deref());
            }
            Node::Length(reference)
            | Node::ArrayAccess(reference)
            | Node::ArrayLength(reference)
            | Node::ArrayIndices(reference)
            | Node::Transformation { reference, operator: _ } => self.reference(reference),
            Node::Substring {
                reference,
                offset_ast,
                offset_word_ast,
                length_ast,
                length_word_ast,
                offset: _,
                length: _,
            }
            | Node::ArraySlice {
                reference,
                offset_ast,
                offset_word_ast,
                length_ast,
                length_word_ast,
                offset: _,
                length: _,
            } => {
                self.reference(reference);
                self.arithmetic(offset_ast.as_deref().into_iter().chain(length_ast.as_deref()));
                self.words([&**offset_word_ast].into_iter().chain(length_word_ast.as_deref()));
            }
        }
    }

    fn here_document(&mut self, ast::Heredoc { body, delimiter: _ }: &ast::Heredoc) {
        use ast::HeredocBodyPart as Node;
        let ast::HeredocBody { parts, mode: _, source_backed: _, span: _ } = body;
        for ast::HeredocBodyPartNode { kind, span } in parts {
            match kind {
                Node::Literal(_) | Node::Variable(_) => {}
                Node::CommandSubstitution { body: _, syntax: _ } => self.0.push(span.start.offset()),
                Node::ArithmeticExpansion { expression_ast, expression_word_ast, expression: _, syntax: _ } => {
                    self.arithmetic(expression_ast.as_deref());
                    self.words([&**expression_word_ast]);
                }
                Node::Parameter(parameter) => self.parameter(parameter),
            }
        }
    }

    fn parameter(&mut self, ast::ParameterExpansion { syntax, span: _, raw_body: _ }: &ast::ParameterExpansion) {
        use ast::BourneParameterExpansion as Node;
        let bourne = match syntax {
            ast::ParameterExpansionSyntax::Bourne(bourne) => bourne,
            ast::ParameterExpansionSyntax::Zsh(zsh) => return self.zsh_parameter(zsh),
        };
        match bourne {
            Node::Access { reference }
            | Node::Length { reference }
            | Node::Indices { reference }
            | Node::Transformation { reference, operator: _ } => self.reference(reference),
            Node::PrefixMatch { prefix: _, kind: _ } => {}
            Node::Indirect { reference, operator, operand_word_ast, operand: _, colon_variant: _ } => {
                self.operation(reference, operator.as_deref(), operand_word_ast.as_deref());
            }
            Node::Operation { reference, operator, operand_word_ast, operand: _, colon_variant: _ } => {
                self.operation(reference, Some(operator), operand_word_ast.as_deref());
            }
            Node::Slice {
                reference,
                offset_ast,
                offset_word_ast,
                length_ast,
                length_word_ast,
                offset: _,
                length: _,
            } => {
                self.reference(reference);
                self.arithmetic(offset_ast.as_deref().into_iter().chain(length_ast.as_deref()));
                self.words([&**offset_word_ast].into_iter().chain(length_word_ast.as_deref()));
            }
        }
    }

    fn zsh_parameter(&mut self, parameter: &ast::ZshParameterExpansion) {
        use ast::ZshExpansionOperation as Node;
        let ast::ZshParameterExpansion { target, modifiers, operation, length_prefix: _ } = parameter;
        match target {
            ast::ZshExpansionTarget::Reference(reference) => self.reference(reference),
            ast::ZshExpansionTarget::Nested(nested) => self.parameter(nested),
            ast::ZshExpansionTarget::Word(word) => self.words([&**word]),
            ast::ZshExpansionTarget::Empty => {}
        }
        for ast::ZshModifier { argument_word_ast, name: _, argument: _, argument_delimiter: _, span: _ } in modifiers {
            self.words(argument_word_ast.as_deref());
        }
        match operation {
            None => {}
            Some(
                Node::PatternOperation { operand_word_ast: word, kind: _, operand: _ }
                | Node::Defaulting { operand_word_ast: word, kind: _, operand: _, colon_variant: _ }
                | Node::TrimOperation { operand_word_ast: word, kind: _, operand: _ }
                | Node::Unknown { word_ast: word, text: _ },
            ) => self.words([&**word]),
            Some(
                Node::ReplacementOperation {
                    pattern_word_ast: first,
                    replacement_word_ast: second,
                    kind: _,
                    pattern: _,
                    replacement: _,
                }
                | Node::Slice { offset_word_ast: first, length_word_ast: second, offset: _, length: _ },
            ) => self.words([&**first].into_iter().chain(second.as_deref())),
        }
    }

    fn operation(&mut self, reference: &ast::VarRef, operator: Option<&ast::ParameterOp>, operand: Option<&ast::Word>) {
        use ast::ParameterOp as Node;
        self.reference(reference);
        self.words(operand);
        let Some(operator) = operator else { return };
        match operator {
            Node::UseDefault | Node::AssignDefault | Node::UseReplacement | Node::Error => {}
            Node::UpperFirst | Node::UpperAll | Node::LowerFirst | Node::LowerAll => {}
            Node::RemovePrefixShort { pattern }
            | Node::RemovePrefixLong { pattern }
            | Node::RemoveSuffixShort { pattern }
            | Node::RemoveSuffixLong { pattern } => self.pattern(pattern),
            Node::ReplaceFirst { pattern, replacement_word_ast, replacement: _ }
            | Node::ReplaceAll { pattern, replacement_word_ast, replacement: _ } => {
                self.pattern(pattern);
                self.words([&**replacement_word_ast]);
            }
        }
    }

    fn reference(&mut self, ast::VarRef { subscript, name: _, name_span: _, span: _ }: &ast::VarRef) {
        if let Some(ast::Subscript { word_ast, arithmetic_ast, text: _, raw: _, kind: _, interpretation: _ }) =
            subscript.as_deref()
        {
            self.words(word_ast);
            self.arithmetic(arithmetic_ast);
        }
    }

    fn pattern(&mut self, ast::Pattern { parts, span: _ }: &ast::Pattern) {
        use ast::PatternPart as Node;
        for ast::PatternPartNode { kind, span: _ } in parts {
            match kind {
                Node::Literal(_) | Node::AnyString | Node::AnyChar | Node::CharClass(_) => {}
                Node::Group { patterns, kind: _ } => patterns.iter().for_each(|pattern| self.pattern(pattern)),
                Node::Word(word) => self.words([word]),
            }
        }
    }

    fn arithmetic<'a>(&mut self, roots: impl IntoIterator<Item = &'a ast::ArithmeticExprNode>) {
        use ast::ArithmeticExpr as Node;
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(ast::ArithmeticExprNode { kind, span: _ }) = pending.pop() {
            match kind {
                Node::Number(_) | Node::Variable(_) => {}
                Node::ShellWord(word) => self.words([word]),
                Node::Indexed { index: inner, name: _ }
                | Node::Parenthesized { expression: inner }
                | Node::Unary { expr: inner, op: _ }
                | Node::Postfix { expr: inner, op: _ } => pending.push(inner),
                Node::Binary { left, right, op: _ } => pending.extend([&**left, &**right]),
                Node::Conditional { condition, then_expr, else_expr } => {
                    pending.extend([&**condition, &**then_expr, &**else_expr]);
                }
                Node::Assignment { target, value, op: _ } => {
                    pending.push(value);
                    match target {
                        ast::ArithmeticLvalue::Variable(_) => {}
                        ast::ArithmeticLvalue::Indexed { index, name: _ } => pending.push(index),
                    }
                }
            }
        }
    }
}
