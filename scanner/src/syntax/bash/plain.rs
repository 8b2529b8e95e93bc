//! A short cut past the parser for what most commands are: programs and their words, in lists and pipelines.
//! A test holds it to the parser's tree.

use std::ops::Range;

use super::audit::{Ledger, RESERVED, in_word};
use super::lower::{listed, piped};
use crate::limits::Limit;
use crate::syntax::tree::{Argument, Command, ListOperator, Script, Simple};

/// The parser reads the operands of these as assignments.
const DECLARATIONS: [&str; 5] = ["declare", "export", "local", "readonly", "typeset"];

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Pipe,
    List(ListOperator),
    End,
}

/// The words of a skeleton, each with what follows it if it is the last of its command.
pub struct Plain(Vec<(Range<usize>, Option<Separator>)>);

impl Plain {
    pub fn read(skeleton: &str) -> Option<Self> {
        let (mut words, mut at) = (Vec::<(Range<usize>, Option<Separator>)>::with_capacity(16), 0);
        let bytes = skeleton.trim_end_matches(' ').as_bytes();
        let mut separators = 0;
        while at < bytes.len() && separators < Limit::Chain.value() {
            let before = words.last().map_or(Some(Separator::End), |(_, separator)| *separator);
            let (separator, length) = match bytes[at..] {
                [b' ', ..] => (None, 1),
                [b'\n', ..] if before.is_some() => (None, 1),
                [b'\n' | b';', ..] => (Some(Separator::End), 1),
                [b'&', b'&', ..] => (Some(Separator::List(ListOperator::And)), 2),
                [b'|', b'|', ..] => (Some(Separator::List(ListOperator::Or)), 2),
                [b'|', ..] => (Some(Separator::Pipe), 1),
                _ => {
                    // Only in a program's name can an equals sign make an assignment.
                    let belongs = |byte: &&u8| in_word(byte) || (before.is_none() && matches!(byte, b'=' | b'~'));
                    let word = &skeleton[at..at + bytes[at..].iter().take_while(belongs).count()];
                    let is_special = before.is_some() && (RESERVED.contains(&word) || DECLARATIONS.contains(&word));
                    if word.is_empty()
                        || is_special
                        || words.last().is_some_and(|(last, _)| last.end == at && before.is_none())
                    {
                        return None;
                    }
                    words.push((at..at + word.len(), None));
                    (None, word.len())
                }
            };
            if separator.is_some() {
                separators += 1;
                words.last_mut().filter(|_| before.is_none())?.1 = separator;
            }
            at += length;
        }
        let ends = *words.last_mut()?.1.get_or_insert(Separator::End) == Separator::End;
        (ends && at == bytes.len()).then_some(Self(words))
    }

    /// Where each command of the script starts in the skeleton.
    pub fn command_starts(&self) -> impl Iterator<Item = usize> {
        self.0.split_inclusive(|(_, separator)| *separator == Some(Separator::End)).map(|words| words[0].0.start)
    }

    pub fn lower(self, ledger: &mut Ledger<'_>) -> Script {
        let (mut script, mut list, mut pipeline) = (Vec::with_capacity(1), None, None);
        for words in self.0.split_inclusive(|(_, separator)| separator.is_some()) {
            let ((first, _), (last, separator)) = (&words[0], &words[words.len() - 1]);
            let arguments = words.iter().map(|(range, _)| Argument::Word(ledger.word(range.clone()))).collect();
            let span = ledger.span_of_command(first.start..last.end);
            let mut command = Command::Simple(Simple { arguments, span, ..Simple::default() });
            if let Some(stages) = pipeline.take() {
                command = piped(stages, false, command);
            }
            if *separator == Some(Separator::Pipe) {
                pipeline = Some(command);
                continue;
            }
            if let Some((before, operator)) = list.take() {
                command = listed(before, operator, command);
            }
            match separator {
                Some(Separator::List(operator)) => list = Some((command, *operator)),
                _ => script.push(command),
            }
        }
        script
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::super::allowance::Allowance;
    use super::super::outline::{Closer, Outline};
    use super::super::reader::Reader;
    use super::Plain;
    use crate::syntax::{Dialect, Origin};

    const TOKENS: &str = "a|a|a |b | |  |-x|1|=|v=1|~|'q r'|\"$v\"|$(c \
                          d)|\\;|*|;|;|\n|&&|&|!|{|}|(|>|#|\\\n|if|do|time|exit|export|function|noglob";

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
            ..Config::default() })]

        #[test]
        fn the_short_cut_gives_the_parsers_tree(
            tokens in prop::collection::vec(prop::sample::select(TOKENS.split('|').chain(["|", "||"])
                .collect::<Vec<_>>()), 0..7),
            dialect in prop::sample::select(&[Dialect::Bash, Dialect::Zsh][..]),
        ) {
            let text = format!("a {}", tokens.concat());
            let allowance = Allowance::new(&text);
            let mut reader = Reader::new(&text, dialect, Origin::Offset(0), 0, &allowance);
            let (outline, error) = Outline::read(&mut reader, Closer::EndOfText);
            if error.is_none() && Plain::read(&outline.skeleton).is_some() {
                let short = Reader::new(&text, dialect, Origin::Offset(0), 0, &allowance).script(Closer::EndOfText);
                prop_assert_eq!(format!("{short:?}"), format!("{:?}", reader.parsed(outline)), "{:?}", text);
            }
        }
    }

    #[test]
    fn the_short_cut_is_taken_for_plain_commands_only() {
        for plain in ["ls", "a -x --y=%%% | b && c ||\n d; e\n\n"] {
            assert!(Plain::read(plain).is_some(), "{plain}");
        }
        for other in ["", "v=1 a", "a; export v", "if a", "a > b", "a &", "a |", "; a", "a;; b", "a |& b"] {
            assert!(Plain::read(other).is_none(), "{other}");
        }
    }
}
