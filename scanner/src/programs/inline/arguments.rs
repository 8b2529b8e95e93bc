//! Finds where code that is read by its tokens takes one of its arguments, and puts a [`Token::Argument`] there.

use std::ops::Range;

use foldhash::HashMap;

use super::tokens::Token::{self, Argument, Name, Sign};
use super::tokens::{Certainty, Syntax, tokenize};
use crate::text::{Text, is_among};

/// After one of these, a statement may run any number of times.
const CONTROL: &str = "if unless while until for foreach loop each times map forEach sub def function case when";
const NODES_LIST: &str = "process.argv";

/// The positions among the arguments that a list holds.
type Window = Range<isize>;

#[derive(Default)]
struct Resolver<'s> {
    /// The list of arguments and its copies, by their names without a sigil.
    lists: HashMap<&'s str, Window>,
    /// The list that the statement at hand gives a value which is not followed.
    replaced: Option<&'s str>,
    has_control: bool,
    /// In a Perl function, a bare `shift` takes that function's own arguments.
    has_functions: bool,
    /// A list may have been shifted any number of times.
    is_vague: bool,
    done: Vec<Token<'s>>,
}

/// The tokens of `source`. `arguments` starts with the script, or with `-c` for code on the command line.
pub fn tokenize_with<'s>(source: &'s str, syntax: Syntax, arguments: &[Text]) -> Vec<Token<'s>> {
    let (names, first): (&[&str], _) = match syntax {
        Syntax::Perl | Syntax::Ruby | Syntax::Awk => (&["ARGV"], 1),
        Syntax::Php => (&["argv"], 0),
        // node counts itself before a script.
        Syntax::JavaScript => {
            (&["argv", NODES_LIST], -isize::from(arguments.first().is_some_and(|own| &**own != "-c")))
        }
    };
    let lists = names.iter().map(|name| (*name, first..arguments.len() as isize)).collect();
    let mut resolver = Resolver { lists, ..Resolver::default() };
    for statement in tokenize(source, syntax).split_inclusive(|token| matches!(token, Sign(';' | '\n'))) {
        resolver.statement(statement, syntax);
    }
    for token in resolver.done.iter_mut().filter(|_| resolver.is_vague) {
        if let Argument(_, certainty) = token {
            *certainty = Certainty::OrAnother;
        }
    }
    resolver.done
}

fn bare(name: &str) -> &str {
    name.trim_start_matches(['$', '@'])
}

/// A whole number that `closer` follows, and what comes after that.
fn number<'t, 's>(tokens: &'t [Token<'s>], closer: char) -> Option<(isize, &'t [Token<'s>])> {
    let (sign, tokens) = tokens.strip_prefix(&[Sign('-')]).map_or((1, tokens), |rest| (-1, rest));
    let [Name(digits), Sign(after), rest @ ..] = tokens else { return None };
    (*after == closer).then_some((sign * isize::from(digits.parse::<i16>().ok()?), rest))
}

/// A negative index counts from the end.
fn position(window: &Window, index: isize) -> isize {
    index + if index < 0 { window.end } else { window.start }
}

fn element(window: &Window, index: isize) -> Token<'static> {
    let position = Some(position(window, index)).filter(|own| window.contains(own));
    position.and_then(|own| usize::try_from(own).ok()).map_or(Name("undefined"), |at| Argument(at, Certainty::Sure))
}

impl<'s> Resolver<'s> {
    fn statement(&mut self, mut tokens: &[Token<'s>], syntax: Syntax) {
        self.has_control |= tokens.iter().any(|token| matches!(token, Name(word) if is_among(word, CONTROL)));
        self.has_functions |= tokens.contains(&Name("sub"));
        while let [token, after @ ..] = tokens {
            tokens = self.step(tokens, syntax).unwrap_or_else(|| {
                self.done.push(token.clone());
                after
            });
        }
        self.lists.extend(self.replaced.take().map(|list| (list, 0..0)));
    }

    /// Rewrites what `tokens` starts with, if that is about the arguments. Returns what follows.
    fn step<'t>(&mut self, tokens: &'t [Token<'s>], syntax: Syntax) -> Option<&'t [Token<'s>]> {
        let is_perl = syntax == Syntax::Perl;
        let (list, after) = match tokens {
            [Token::String(text, true), rest @ ..] => return self.split_string(text, syntax).then_some(rest),
            [Name(verb @ ("shift" | "pop" | "array_shift" | "array_pop")), after @ ..] => {
                let (list, rest) = match after {
                    [Sign('('), Name(list), Sign(')'), rest @ ..] => (*list, rest),
                    [Name(list), rest @ ..] if list.starts_with('@') => (*list, rest),
                    _ if is_perl && !self.has_functions => ("ARGV", after),
                    _ => return None,
                };
                return self.take(bare(list), verb).map(|()| rest);
            }
            [Name("process"), Sign('.'), Name("argv"), after @ ..] => (NODES_LIST, after),
            [Name(name), after @ ..] => (bare(name), after),
            _ => return None,
        };
        let window = self.lists.get(list)?.clone();
        match after {
            [Sign('='), rest @ ..] if !matches!(rest.first(), Some(Sign('=' | '~' | '>'))) => {
                self.replaced = Some(list);
                None
            }
            [Sign('.'), Name(verb @ ("shift" | "pop")), rest @ ..] => self.take(list, verb).map(|()| rest),
            [Sign('.'), Name("slice" | "drop"), Sign('('), inside @ ..] => {
                let (skipped, rest) = number(inside, ')')?;
                self.read(position(&window, skipped).max(window.start)..window.end, rest)
            }
            _ => self.read(window, after),
        }
    }

    fn take(&mut self, list: &str, verb: &str) -> Option<()> {
        let (window, is_from_end) = (self.lists.get_mut(list)?, verb.ends_with("pop"));
        self.is_vague |= self.has_control;
        self.done.push(element(window, -isize::from(is_from_end)));
        *window = if is_from_end { window.start..window.end - 1 } else { window.start + 1..window.end };
        Some(())
    }

    /// Follows what comes after a list.
    fn read<'t>(&mut self, window: Window, after: &'t [Token<'s>]) -> Option<&'t [Token<'s>]> {
        let (index, rest) = match after {
            [Sign('['), inside @ ..] => number(inside, ']')?,
            [Sign('.'), Name("at" | "fetch"), Sign('('), inside @ ..] => number(inside, ')')?,
            [Sign('.'), Name("first"), rest @ ..] => (0, rest),
            [Sign('.'), Name("last"), rest @ ..] => (-1, rest),
            [] | [Sign(';' | '\n')] => return self.assign(window).then_some(after),
            _ => return None,
        };
        self.done.push(element(&window, index));
        Some(rest)
    }

    /// Where a list is the right side of an assignment: gives each name its element, or notes a copy.
    fn assign(&mut self, window: Window) -> bool {
        let [left @ .., Sign('=')] = &self.done[..] else { return false };
        let (left, is_enclosed) =
            if let [inside @ .., Sign(')' | ']')] = left { (inside, true) } else { (left, false) };
        let start = left.iter().rposition(|token| !matches!(token, Name(_) | Sign(','))).map_or(0, |at| at + 1);
        let targets: Vec<Option<Token<'s>>> =
            left[start..].split(|token| *token == Sign(',')).map(|target| target.last().cloned()).collect();
        match &targets[..] {
            // `...rest` hides where the names start.
            _ if left[..start].last() == Some(&Sign('.')) => return false,
            [Some(Name(copy))] if !is_enclosed => {
                self.replaced = None;
                self.lists.insert(bare(copy), window);
                return false;
            }
            _ => self.done.truncate(start),
        }
        for (index, target) in (0..).zip(targets) {
            self.done.extend(target.into_iter().flat_map(|name| [Sign(';'), name, Sign('='), element(&window, index)]));
        }
        true
    }

    /// Takes a string apart at each argument that is filled into it.
    fn split_string(&mut self, text: &str, syntax: Syntax) -> bool {
        let (list, opener, closer) = match syntax {
            Syntax::Perl | Syntax::Awk => ("ARGV", "$ARGV[", "]"),
            Syntax::Ruby => ("ARGV", "#{ARGV[", "]}"),
            Syntax::JavaScript => (NODES_LIST, "${process.argv[", "]}"),
            Syntax::Php => ("argv", "$argv[", "]"),
        };
        let mut rest = text;
        while let Some((before, after)) = rest.split_once(opener)
            && let Some((index, after)) = after.split_once(closer)
            && let Ok(index) = index.parse::<i16>()
        {
            // PHP may put braces around it.
            let (before, after) = before.strip_suffix('{').zip(after.strip_prefix('}')).unwrap_or((before, after));
            let argument = element(&self.lists[list], index.into());
            self.done.extend([Token::String(before.into(), true), Sign('+'), argument, Sign('+')]);
            rest = after;
        }
        let is_split = rest.len() < text.len();
        self.done.extend(is_split.then(|| Token::String(rest.into(), true)));
        is_split
    }
}
