//! The formats of `printf`.

use crate::evaluate::arithmetic::calculate::literal;
use crate::spelling;
use crate::syntax::Dialect;
use crate::syntax::escapes::{self, Escapes};
use crate::text::{ANY, Flow, NAME, NUMBER, Text, WORD, date_shape, is_known};

/// What stands between `%` and the letter.
#[derive(Default)]
struct Directive<'f> {
    flags: &'f str,
    /// Negative to pad on the right.
    width: i16,
    precision: Option<u16>,
    /// The format of `%(…)T`.
    time: &'f str,
    /// The width or the precision is an argument that is not known.
    is_unknown: bool,
}

pub fn formatted(format: &Text, values: &[Text]) -> Text {
    let flow = Flow::of(values.iter().chain([format]));
    let (mut output, mut values) = (String::new(), values);
    loop {
        let (mut rest, before) = (&**format, values.len());
        while let Some((plain, after)) = rest.split_once('%') {
            output.push_str(&escapes::decode(plain, Escapes::Format));
            let (directive, after) = Directive::read(after, &mut values);
            // With `%2$s`, the values are taken in another order.
            let Some(letter) = after.chars().next().filter(|letter| *letter != '$') else { return Text::unknown(flow) };
            rest = &after[letter.len_utf8()..];
            if letter == '%' {
                output.push('%');
                continue;
            }
            let value = values.split_off_first().map_or("", |value| value);
            output.push_str(&directive.converted(letter, value));
            if output.len() > crate::limits::Limit::Size.value() {
                return Text::unknown(flow);
            }
            if letter == 'b' && value.match_indices("\\c").any(|(at, _)| !escapes::ends_in_escape(&value[..at])) {
                return Text { value: output, flow, span: format.span };
            }
        }
        output.push_str(&escapes::decode(rest, Escapes::Format));
        if output.len() > crate::limits::Limit::Size.value() {
            return Text::unknown(flow);
        }
        if values.is_empty() || values.len() == before {
            return Text { value: spelling::settled(output), flow, span: format.span };
        }
    }
}

impl<'f> Directive<'f> {
    /// Returns it with the text from its letter on. A `*` takes one of the values.
    fn read(text: &'f str, values: &mut &[Text]) -> (Self, &'f str) {
        let mut rest = text.trim_start_matches(['-', '+', ' ', '#', '\'', '0']);
        let mut own = Self { flags: &text[..text.len() - rest.len()], ..Self::default() };
        let mut number = |rest: &mut &'f str| {
            let length = if rest.starts_with('*') { 1 } else { rest.bytes().take_while(u8::is_ascii_digit).count() };
            let (written, after) = rest.split_at(length);
            *rest = after;
            let given = if written == "*" { values.split_off_first().map_or("", |value| value) } else { written };
            let number = integer(given).and_then(|number| i16::try_from(number).ok());
            own.is_unknown |= number.is_none() || (given.len() > 1 && given.starts_with('0'));
            number.unwrap_or(0)
        };
        own.width = number(&mut rest);
        if let Some(after) = rest.strip_prefix('.') {
            rest = after;
            own.precision = number(&mut rest).try_into().ok();
        }
        if own.flags.contains('-') {
            own.width = -own.width.saturating_abs();
        }
        if let Some((time, after)) = rest.strip_prefix('(').and_then(|inside| inside.split_once(')')) {
            (own.time, rest) = (time, after);
        }
        (own, rest.trim_start_matches(['h', 'j', 'l', 'L', 't', 'z']))
    }

    fn converted(&self, letter: char, value: &str) -> String {
        let is_cut_blindly = self.precision.is_some() && !value.is_ascii();
        let text = match letter {
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => self.whole_number(letter, value),
            'f' | 'F' if self.precision == Some(0) => NUMBER.into(),
            'f' | 'F' => format!("{NUMBER}.{NUMBER}"),
            'e' | 'E' | 'g' | 'G' | 'a' | 'A' => WORD.into(),
            'T' => date_shape(if self.time.is_empty() { "%X" } else { self.time }),
            _ if self.is_unknown || is_cut_blindly => ANY.into(),
            's' => value.chars().take(self.precision.map_or(usize::MAX, usize::from)).collect(),
            'c' if value.is_empty() => "\0".into(),
            'c' if is_known(value) => spelling::of_byte(spelling::bytes(value)[0]).into(),
            'b' if self.precision.is_none() => escapes::decode(value, Escapes::Echo),
            'q' if !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c)) => {
                value.into()
            }
            'q' if !value.is_empty() && value.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) => {
                let is_special = |c: char| !c.is_ascii_alphanumeric() && !"_-./:=@%+".contains(c);
                value.chars().flat_map(|c| is_special(c).then_some('\\').into_iter().chain([c])).collect()
            }
            'n' => String::new(),
            'q' => Text::new(value).quoted(),
            _ => ANY.into(),
        };
        let room = usize::from(self.width.unsigned_abs());
        let is_filled =
            self.flags.contains('0') && self.width > 0 && "diuoxX".contains(letter) && self.precision.is_none();
        let padding = match text.is_ascii() {
            _ if is_filled || (room == 0 && !self.is_unknown) => return text,
            true if !self.is_unknown => " ".repeat(room.saturating_sub(text.len())),
            _ => NAME.into(),
        };
        if self.width < 0 { text + &padding } else { padding + &text }
    }

    fn whole_number(&self, letter: char, value: &str) -> String {
        let is_signed = matches!(letter, 'd' | 'i');
        let number = integer(value).filter(|_| !self.is_unknown && !self.flags.contains(['#', '\'']));
        let Some(number) = number.filter(|number| *number != 0 || self.precision != Some(0)) else {
            return if matches!(letter, 'x' | 'X') || self.flags.contains(['+', ' ']) { WORD } else { NUMBER }.into();
        };
        let digits = match letter {
            'o' => format!("{number:o}"),
            'x' => format!("{number:x}"),
            'X' => format!("{number:X}"),
            'u' => number.cast_unsigned().to_string(),
            _ => number.unsigned_abs().to_string(),
        };
        let sign = match ["+", " "].into_iter().find(|sign| self.flags.contains(sign)) {
            _ if !is_signed => "",
            _ if number < 0 => "-",
            sign => sign.unwrap_or_default(),
        };
        let filled = usize::try_from(self.width).ok().filter(|_| self.flags.contains('0'));
        let least = self.precision.map(usize::from).or(filled.map(|width| width.saturating_sub(sign.len())));
        format!("{sign}{digits:0>0$}", least.unwrap_or(0))
    }
}

/// A number as every `printf` reads it.
fn integer(value: &str) -> Option<i64> {
    match value.as_bytes() {
        [] => Some(0),
        [b'\'' | b'"', code, ..] => code.is_ascii().then_some((*code).into()),
        [b'-', ..] => literal(&value[1..], Dialect::Posix)?.checked_neg(),
        // zsh and ksh read no octal here.
        [b'0', b'0'..=b'9', ..] => value.parse().ok().filter(|number| *number < 8),
        _ => literal(value.strip_prefix('+').unwrap_or(value), Dialect::Posix),
    }
}
