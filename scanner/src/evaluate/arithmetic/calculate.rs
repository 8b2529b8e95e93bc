//! Arithmetic on known numbers, done exactly. It gives up where a value is unknown, or shells disagree or may fail.

use crate::evaluate::Shell;
use crate::evaluate::state::State;
use crate::evaluate::state::declared::Attribute;
use crate::evaluate::state::value::Value;
use crate::evaluate::variables::assign::{Expanded, Right};
use crate::limits::with_stack;
use crate::syntax::Dialect;
use crate::syntax::tree::name_length;
use crate::text::{Text, is_among, is_known};

/// Brackets, signs and variables that hold expressions nest no deeper than this in what is calculated.
const MOST_DEPTH: usize = 24;
/// Each sign, longest first.
const SIGNS: &str =
    "<<= >>= ** << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^= + - * / % < > & | ^ = , ? : ( ) ! ~";
/// The operators that go from left to right, loosest first.
const LEVELS: [&str; 10] = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"];
/// What some shell of a dialect lacks or binds otherwise: bash, zsh, ksh and sh.
const DISPUTED: [&str; 4] = ["", "** << >> & ^ |", "** << >> <<= >>=", "** , ++ --"];

impl Shell<'_> {
    /// The value of an expanded expression, with its assignments made. Without a value, nothing is changed.
    pub fn calculate(&mut self, expression: &Text) -> Option<i64> {
        if !is_known(expression) || expression.flow.partial || expression.contains(['$', '`']) {
            return None;
        }
        let mut calculation = Calculation { shell: self, rest: expression, depth: 0, is_skipped: false, before: None };
        let value = calculation.whole();
        if let Some(before) = calculation.before.filter(|_| value.is_none()) {
            self.state = before;
        }
        value
    }
}

struct Calculation<'c, 's> {
    shell: &'c mut Shell<'s>,
    rest: &'c str,
    depth: usize,
    /// This is the side of `&&`, `||` or `?:` that is not taken.
    is_skipped: bool,
    /// The state before the first assignment.
    before: Option<State>,
}

/// A variable, or an element of one.
struct Place {
    name: String,
    subscript: Option<Text>,
}

impl Calculation<'_, '_> {
    fn whole(&mut self) -> Option<i64> {
        if self.rest.trim_ascii().is_empty() {
            return (self.shell.scope.dialect != Dialect::Posix).then_some(0);
        }
        self.sequence().filter(|_| self.rest.trim_ascii().is_empty())
    }

    fn sign(&self) -> Option<&'static str> {
        let rest = self.rest.trim_ascii_start();
        let sign = SIGNS.split(' ').find(|sign| rest.starts_with(sign))?;
        Some(sign).filter(|sign| !is_among(sign, self.shell.scope.dialect.column(DISPUTED)))
    }

    fn take(&mut self, wanted: impl Fn(&str) -> bool) -> Option<&'static str> {
        let sign = self.sign().filter(|sign| wanted(sign))?;
        self.rest = &self.rest.trim_ascii_start()[sign.len()..];
        Some(sign)
    }

    fn eat(&mut self, signs: &str) -> Option<&'static str> {
        self.take(|sign| is_among(sign, signs))
    }

    fn nested(&mut self, work: impl FnOnce(&mut Self) -> Option<i64>) -> Option<i64> {
        if self.depth >= MOST_DEPTH {
            return None;
        }
        self.depth += 1;
        let value = if self.depth < 4 { work(self) } else { with_stack(64 << 10, || work(self)) };
        self.depth -= 1;
        value
    }

    fn skipping(&mut self, skips: bool, work: impl FnOnce(&mut Self) -> Option<i64>) -> Option<i64> {
        let outer = self.is_skipped;
        self.is_skipped |= skips;
        let value = work(self);
        self.is_skipped = outer;
        value
    }

    fn sequence(&mut self) -> Option<i64> {
        let mut value = self.assignment()?;
        while self.eat(",").is_some() {
            value = self.assignment()?;
        }
        Some(value)
    }

    fn assignment(&mut self) -> Option<i64> {
        let assigns = |sign: &str| sign.ends_with('=') && !is_among(sign, "== != <= >=");
        let start = self.rest;
        let is_assignment = self.split_place().is_some() && self.sign().is_some_and(assigns);
        self.rest = start;
        if !is_assignment {
            return self.conditional();
        }
        let place = self.place()?;
        let operator = self.take(assigns)?.trim_end_matches('=');
        let old = if operator.is_empty() { 0 } else { self.read(&place)? };
        let right = self.nested(Self::assignment)?;
        // Shells differ on whether the old value is read before the right side changes it.
        (operator.is_empty() || self.read(&place)? == old).then_some(())?;
        let value = if operator.is_empty() { right } else { self.apply(old, operator, right)? };
        self.write(place, value)
    }

    fn conditional(&mut self) -> Option<i64> {
        let condition = self.binary(0)?;
        if self.eat("?").is_none() {
            return Some(condition);
        }
        let first = self.skipping(condition == 0, |own| own.nested(Self::sequence))?;
        self.eat(":")?;
        let second = self.skipping(condition != 0, |own| own.nested(Self::conditional))?;
        Some(if condition == 0 { second } else { first })
    }

    /// The operators from this level on.
    fn binary(&mut self, loosest: usize) -> Option<i64> {
        let mut left = self.power()?;
        let level_of = |sign: &str| LEVELS.iter().position(|level| is_among(sign, level));
        while let Some(sign) = self.take(|sign| level_of(sign).is_some_and(|level| level >= loosest)) {
            let (is_decided, level) = (matches!((sign, left == 0), ("&&", true) | ("||", false)), level_of(sign)?);
            let right = self.skipping(is_decided, |own| own.binary(level + 1))?;
            left = self.apply(left, sign, right)?;
        }
        Some(left)
    }

    fn power(&mut self) -> Option<i64> {
        let base = self.unary()?;
        if self.eat("**").is_none() {
            return Some(base);
        }
        base.checked_pow(self.nested(Self::power)?.try_into().ok()?)
    }

    fn unary(&mut self) -> Option<i64> {
        let step = |sign| if sign == "++" { 1 } else { -1 };
        self.shell.spend(1).then_some(())?;
        match self.eat("( ! ~ - + ++ --") {
            Some("(") => self.nested(Self::sequence).filter(|_| self.eat(")").is_some()),
            Some("!") => Some((self.nested(Self::unary)? == 0).into()),
            Some("~") => Some(!self.nested(Self::unary)?),
            Some("-") => self.nested(Self::unary)?.checked_neg(),
            Some("+") => self.nested(Self::unary),
            Some(sign) => {
                let place = self.place()?;
                let value = self.read(&place)?.checked_add(step(sign))?;
                self.write(place, value)
            }
            None if self.rest.trim_ascii_start().starts_with(|first: char| first.is_ascii_digit()) => self.number(),
            None => {
                let place = self.place()?;
                let value = self.read(&place)?;
                if let Some(sign) = self.eat("++ --") {
                    self.write(place, value.checked_add(step(sign))?)?;
                }
                Some(value)
            }
        }
    }

    fn number(&mut self) -> Option<i64> {
        let rest = self.rest.trim_ascii_start();
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"#_@.".contains(byte)).count();
        self.rest = &rest[length..];
        self.fitting(literal(&rest[..length], self.shell.scope.dialect)?)
    }

    /// mksh counts in 32 bits.
    fn fitting(&self, value: i64) -> Option<i64> {
        (self.shell.scope.dialect != Dialect::Ksh || i32::try_from(value).is_ok()).then_some(value)
    }

    fn apply(&self, left: i64, sign: &str, right: i64) -> Option<i64> {
        let shift = || u32::try_from(right).ok().filter(|bits| *bits < 64);
        self.fitting(match sign {
            _ if self.is_skipped => 0,
            "+" => left.checked_add(right)?,
            "-" => left.checked_sub(right)?,
            "*" => left.checked_mul(right)?,
            "/" => left.checked_div(right)?,
            "%" => left.checked_rem(right)?,
            "<<" => left << shift()?,
            ">>" => left >> shift()?,
            "&" => left & right,
            "^" => left ^ right,
            "|" => left | right,
            "&&" => (left != 0 && right != 0).into(),
            "||" => (left != 0 || right != 0).into(),
            "==" => (left == right).into(),
            "!=" => (left != right).into(),
            "<" => (left < right).into(),
            ">" => (left > right).into(),
            "<=" => (left <= right).into(),
            ">=" => (left >= right).into(),
            _ => return None,
        })
    }

    /// Steps over a name and its subscript.
    fn split_place(&mut self) -> Option<(String, Option<String>)> {
        let rest = self.rest.trim_ascii_start();
        let (name, after) = rest.split_at(Some(name_length(rest)).filter(|length| *length > 0)?);
        self.rest = after;
        let Some(inside) = after.strip_prefix('[') else { return Some((name.into(), None)) };
        let mut open = 1;
        let end = inside.bytes().position(|byte| {
            open += i32::from(byte == b'[') - i32::from(byte == b']');
            open == 0
        })?;
        self.rest = &inside[end + 1..];
        self.shell.spend(end / 64).then(|| (name.into(), Some(inside[..end].into())))
    }

    fn place(&mut self) -> Option<Place> {
        let (name, subscript) = self.split_place()?;
        let referent = self.shell.referent(&name);
        let subscript = match subscript {
            None => None,
            Some(_) if self.shell.scope.dialect != Dialect::Bash => return None,
            Some(key) if key.is_empty() || key.contains(['\'', '"', '\\']) => return None,
            Some(key) if self.shell.state.variables.attribute(&referent) == Attribute::Associative => Some(key),
            // bash works a subscript out even on the side that it skips.
            Some(index) if self.is_skipped && index.contains(['=', '+', '-']) => return None,
            Some(index) => Some(self.inner(&index).filter(|index| *index >= 0)?.to_string()),
        };
        crate::syntax::tree::is_name(&referent).then(|| Place { name, subscript: subscript.map(Text::new) })
    }

    /// The value of another text, such as a variable's.
    fn inner(&mut self, text: &str) -> Option<i64> {
        self.nested(|outer| {
            let (depth, is_skipped, before) = (outer.depth, outer.is_skipped, outer.before.take());
            let mut inner = Calculation { shell: outer.shell, rest: text, depth, is_skipped, before };
            let value = inner.whole();
            outer.before = inner.before;
            value
        })
    }

    fn read(&mut self, Place { name, subscript }: &Place) -> Option<i64> {
        if self.is_skipped {
            return Some(0);
        }
        let Value::Keyed(elements) = self.shell.value(name) else { return None };
        self.shell.spend(elements.len() / 64);
        let key = subscript.as_ref().map_or("0", |subscript| subscript);
        let dialect = self.shell.scope.dialect;
        match elements.iter().find(|(own, _)| own == key) {
            _ if dialect == Dialect::Zsh && elements.len() > 1 => None,
            None => (!self.shell.state.options.nounset).then_some(0),
            Some((_, text)) if text.flow.partial => None,
            Some((_, text)) if text.is_empty() => Some(0),
            // dash takes only a number from a variable.
            Some((_, text)) if dialect == Dialect::Posix => match text.strip_prefix('-') {
                Some(digits) => literal(digits, dialect)?.checked_neg(),
                None => literal(text, dialect),
            },
            Some((_, text)) => self.inner(text),
        }
    }

    fn write(&mut self, Place { name, subscript }: Place, value: i64) -> Option<i64> {
        if self.is_skipped {
            return Some(value);
        }
        let mut number = Text::new(self.fitting(value)?.to_string());
        // Files that a loop counts its way to are a sweep.
        number.flow.picked = self.shell.scope.repeats || self.shell.scope.drives_loop;
        let (number, refused) = (Right::Scalar(number), self.shell.refused_stores);
        self.before.get_or_insert_with(|| self.shell.state.clone());
        self.shell.assign(Expanded { name, subscript, append: false, value: number });
        (self.shell.refused_stores == refused).then_some(value)
    }
}

/// The value of a number as it is written, where all shells of the dialect agree on it.
pub fn literal(word: &str, dialect: Dialect) -> Option<i64> {
    let (radix, digits) = match (word.split_once('#'), word.as_bytes()) {
        (Some(_), _) if dialect == Dialect::Posix => return None,
        (Some((radix, digits)), _) if !radix.starts_with('0') => (radix.parse().ok()?, digits),
        (None, [b'0', b'x' | b'X', ..]) => (16, &word[2..]),
        (None, [b'0', _, ..]) if matches!(dialect, Dialect::Bash | Dialect::Posix) => (8, word),
        (Some(_), _) | (None, [b'0', _, ..]) => return None,
        (None, _) => (10, word),
    };
    let is_plain = (2..=36).contains(&radix) && digits.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_plain.then(|| i64::from_str_radix(digits, radix).ok()).flatten()
}
