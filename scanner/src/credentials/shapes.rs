//! Credentials that show in any language: by their own form, or by the name in front of them.

use std::ops::Range;

use super::arguments;
use super::names::{is_part_of_name, says_credential, variable_in};
use crate::text::is_among;

/// How the tokens of well-known services start, and how many more characters they have at least.
#[rustfmt::skip]
const TOKENS: &[(&[&str], usize)] = &[
    (&["ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glptt-", "ATATT", "ATBB"],
        16),
    (&["sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "gsk_", "xai-", "pplx-", "r8_", "hf_"], 16),
    (&["xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xoxe-", "xapp-", "SG.", "shpat_", "shpss_", "lin_api_", "ntn_"],
        16),
    (&["AKIA", "ASIA", "AIza", "ya29.", "GOCSPX-", "dop_v1_", "doo_v1_", "hvs.", "hvb.", "dp.st.", "dp.pt.", "tskey-"],
        16),
    (&["npm_", "pypi-Ag", "dckr_pat_", "rubygems_", "sbp_", "sntrys_", "sntryu_", "glsa_", "nfp_", "AGE-SECRET-KEY-1"],
        20),
    (&["eyJ"], 20),
];
/// Addresses whose path is the credential.
const WEBHOOKS: [&str; 4] =
    ["hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "api.telegram.org/bot"];
/// Names that are a credential's only in the query of a URL.
const IN_A_QUERY: &[&str] = &["key", "sig", "signature", "code", "appid", "x-amz-signature", "x-goog-signature"];
/// Headers whose whole value is a credential.
const HEADERS: &[&str] = &["authorization", "proxy-authorization", "cookie", "set-cookie"];
/// Words of SQL and of configuration files that a quoted credential follows with no sign between.
const INTRODUCERS: &[&str] = &["password", "secret"];

pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if text.contains("PRIVATE KEY") {
        private_keys(text, &mut found);
    }
    if text.contains("://") || text.contains("@tcp(") {
        addresses(text, &mut found);
    }
    let (bytes, mut at, mut line) = (text.as_bytes(), 0, Line::default());
    while at < bytes.len() {
        let length = bytes[at..].iter().take_while(|byte| is_part_of_name(**byte)).count();
        if length == 0 {
            line.pass(bytes, at);
            at += 1;
            continue;
        }
        let name = at..at + length;
        let credential = token(text, name.clone()).or_else(|| line.value_after(text, name.clone()));
        let next = credential.as_ref().map_or(name.end, |range| range.end.max(name.end));
        (name.end..next).for_each(|passed| line.pass(bytes, passed));
        found.extend(credential.into_iter().chain(arguments::after(text, name)));
        at = next;
    }
    found
}

fn private_keys(text: &str, found: &mut Vec<Range<usize>>) {
    let mut at = 0;
    while let Some(title) = text[at..].find("-----BEGIN ").map(|offset| at + offset + "-----BEGIN ".len()) {
        at = title + text[title..].bytes().take_while(|byte| byte.is_ascii_uppercase() || *byte == b' ').count();
        if text[title..at].contains("PRIVATE KEY") && text[at..].starts_with("-----") {
            let start = at + "-----".len();
            at = text[start..].find("-----END ").map_or(text.len(), |length| start + length);
            found.push(start..at);
        }
    }
}

/// What comes before the `@` of a URL, the paths of webhooks, and the password in Go's `user:password@tcp(host)`.
fn addresses(text: &str, found: &mut Vec<Range<usize>>) {
    let ends = |character: char| character.is_whitespace() || "\"'`".contains(character);
    let mut start = 0;
    for piece in text.split_inclusive(ends) {
        let address = piece.trim_end_matches(ends);
        let mut offset = start;
        let mut scheme = None::<&str>;
        for part in address.split("://") {
            found.extend(scheme.and_then(|scheme| user_information(scheme, part)).map(|own| shifted(own, offset)));
            let hook = WEBHOOKS.iter().find(|hook| part.starts_with(**hook));
            found.extend(hook.map(|hook| offset + hook.len()..offset + part.len()));
            offset += part.len() + "://".len();
            scheme = Some(part);
        }
        if let Some((login, _)) = address.split_once("@tcp(").filter(|(login, _)| !login.contains("://")) {
            found.extend(login.find(':').map(|colon| start + colon + 1..start + login.len()));
        }
        start += piece.len();
    }
}

fn user_information(scheme: &str, rest: &str) -> Option<Range<usize>> {
    let authority = rest.split('/').next().unwrap_or(rest);
    let is_port = |after: &str| after.starts_with('$') || after.bytes().all(|byte| byte.is_ascii_digit());
    // People type a slash in a password as it is, and then what follows the colon is no port.
    let has_slash =
        !authority.contains(['@', '[']) && authority.split_once(':').is_some_and(|(_, after)| !is_port(after));
    let login = &rest[..if has_slash { rest } else { authority }.rfind('@')?];
    match login.split_once(':') {
        Some((user, "" | "x-oauth-basic")) => Some(0..user.len()),
        Some((user, _)) => Some(user.len() + 1..login.len()),
        None => (scheme.ends_with("http") || scheme.ends_with("https")).then_some(0..login.len()),
    }
}

fn shifted(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

fn token(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let word = &text[name.clone()];
    if word.len() < 16 {
        return None;
    }
    // It may follow a short option, or a part of a longer name.
    let after_signs = word.match_indices(['-', '_', '.']).map(|(at, _)| at + 1).take(8);
    let mut starts = [0].into_iter().chain(word.starts_with('-').then_some(2)).chain(after_signs);
    let is_token = |candidate: &str| {
        let rests = TOKENS.iter().flat_map(|(starts, least)| {
            starts.iter().filter_map(|start| candidate.strip_prefix(start)).filter(|rest| rest.len() >= *least)
        });
        // `npm_config_registry_mirror` and `sk-learn-model-selection` are words.
        rests.into_iter().any(|rest| rest.split(['-', '_', '.']).any(looks_drawn))
    };
    starts.find(|start| is_token(&word[*start..])).map(|start| name.start + start..name.end)
}

fn looks_drawn(part: &str) -> bool {
    part.len() >= 16 || (part.len() >= 8 && part.contains(|c: char| c.is_ascii_digit()))
}

/// What is known of the line that is being read.
#[derive(Clone, Copy, Default)]
struct Line {
    /// Whether an odd number of each kind of quote has gone by, so that the next one closes.
    in_single: bool,
    in_double: bool,
    /// SQL has said `IDENTIFIED` or `PASSWORD FOR`, and the password is yet to come.
    awaits_password: bool,
}

impl Line {
    fn pass(&mut self, bytes: &[u8], at: usize) {
        match bytes[at] {
            b'\n' => *self = Self { awaits_password: self.awaits_password, ..Self::default() },
            b';' => self.awaits_password = false,
            _ if at > 0 && bytes[at - 1] == b'\\' => {}
            b'\'' => self.in_single ^= true,
            b'"' => self.in_double ^= true,
            _ => {}
        }
    }

    fn closes(&self, quote: char) -> bool {
        if quote == '"' { self.in_double } else { self.in_single }
    }

    /// The credential that this name introduces.
    fn value_after(&mut self, text: &str, name: Range<usize>) -> Option<Range<usize>> {
        let (before, word, rest) = (&text[..name.start], &text[name.clone()], &text[name.end..]);
        let is = |list: &[&str]| list.iter().any(|own| own.eq_ignore_ascii_case(word));
        let offset = |rest: &str| text.len() - rest.len();
        if before.ends_with('<') && rest.starts_with('>') {
            let length = rest.find(['<', '\n']).filter(|length| rest[*length..].starts_with("</"))?;
            return says_credential(word).then_some(name.end + 1..name.end + length);
        }
        if let Some((sign, value)) = after_sign(before, rest) {
            if sign == ':' && is(HEADERS) {
                return header(value).map(|own| shifted(own, offset(value)));
            }
            let is_query = before.ends_with(['?', '&']) && sign == '=' && is(IN_A_QUERY);
            // `${TOKEN:-x}` may hold one, and `${TOKEN:+set}` does not.
            let value = match before.ends_with("${") {
                true => value.strip_prefix(['-', '='])?,
                false => value,
            };
            let is_directory = word == "PWD" && value.starts_with('/');
            let is_image = sign == ':' && before.ends_with('/') && offset(value) == name.end + 1;
            let is_pragma = is(&["key", "rekey"]) && (before.ends_with("PRAGMA ") || before.ends_with("pragma "));
            let is_test_result = sign == ':' && word == "PASS";
            let is_named =
                is_query || is_pragma || (says_credential(word) && !is_directory && !is_image && !is_test_result);
            let mut line = *self;
            (name.end..offset(value)).for_each(|passed| line.pass(text.as_bytes(), passed));
            return is_named.then(|| line.value(value, before)).flatten().map(|own| shifted(own, offset(value)));
        }
        let next = rest.trim_start_matches([' ', '\t', '\n']);
        let is_apart = next.len() < rest.len();
        self.awaits_password |= is(&["identified"]);
        let value = match next {
            _ if is(&["bearer"]) && rest.starts_with(' ') => Some(next).filter(|next| !is_prose(next)),
            _ if is(&["by", "as"]) && std::mem::take(&mut self.awaits_password) => {
                Some(next).filter(|next| next.starts_with(['\'', '"']) || !is_prose(next))
            }
            _ if is(&["password"]) && starts_with_word(next, "for") => {
                let statement = &next[..next.floor_char_boundary(200)];
                let value = statement.split([';', '\n']).next()?.find('=').map(|sign| next[sign + 1..].trim_start());
                value.filter(|value| value.starts_with(['\'', '"']))
            }
            _ if is(INTRODUCERS) && !before.ends_with(['\'', '"']) => {
                let value = next.strip_prefix('(').or(is_apart.then_some(next));
                // In small letters and before double quotes, it is more often something to search for.
                value.filter(|value| {
                    ["'", "E'", "$$"].iter().any(|own| value.starts_with(own))
                        || (value.starts_with('"') && word == "PASSWORD")
                })
            }
            _ => None,
        }?;
        self.value(value, before).map(|own| shifted(own, offset(value)))
    }

    /// The value that `text` starts with. It never takes in a substitution, which is code.
    fn value(&self, text: &str, before_name: &str) -> Option<Range<usize>> {
        let (start, length) = match text.chars().next()? {
            quote @ ('\'' | '"') if self.closes(quote) => return None,
            quote @ ('\'' | '"') => (1, quoted_length(&text[1..], quote)),
            // SQL's other strings.
            'E' | 'N' if text[1..].starts_with('\'') && !self.in_single => (2, quoted_length(&text[2..], '\'')),
            '$' if text[1..].starts_with('$') => (2, text[2..].find(['$', '\n', '`'])?),
            // The next layer has it without the backslash, and the others open what is not one value.
            '\\' | '{' | '[' | '(' => return None,
            '$' if text[1..].starts_with(['\'', '"', '{']) => return None,
            _ => {
                let in_braces = before_name.ends_with("${");
                let ends = |c: char| c.is_whitespace() || "\"'`;&|<>()".contains(c) || (in_braces && c == '}');
                let value = &text[..text.find(ends).unwrap_or(text.len())];
                // `token = read_token(file)` is code too.
                if text[value.len()..].starts_with('(') && value.bytes().all(is_part_of_name) {
                    return None;
                }
                (0, value.trim_end_matches([',', '\\', '$']).len())
            }
        };
        Some(start..start + length)
    }
}

/// The sign that gives a name its value, as in `a=1`, `"a": 1` and `x['a'] => 1`, and the text after it.
fn after_sign<'t>(before: &str, rest: &'t str) -> Option<(char, &'t str)> {
    let closed = before.chars().next_back().filter(|c| "\"'".contains(*c)).and_then(|quote| rest.strip_prefix(quote));
    let rest = closed.map_or(rest, |rest| rest.trim_start_matches(']'));
    let signed = rest.trim_start_matches(' ');
    if !signed.starts_with(['=', ':'])
        || signed.starts_with("==")
        || signed.starts_with("::")
        || signed.starts_with("://")
    {
        return None;
    }
    let sign = ["=>", ":=", "=", ":"].into_iter().find(|sign| signed.starts_with(sign))?;
    let (sign, value) = match sign {
        ":=" if before.ends_with("${") => (':', &signed[1..]),
        _ => (if sign == ":" { ':' } else { '=' }, &signed[sign.len()..]),
    };
    // After `TOKEN= ` comes a command.
    let is_spaced = sign == ':' || signed.len() < rest.len();
    Some((sign, if is_spaced { value.trim_start_matches(' ') } else { value }))
}

/// A header's value, up to a substitution. Of `Bearer $TOKEN`, only the variable.
fn header(text: &str) -> Option<Range<usize>> {
    let start = usize::from(text.starts_with(['\'', '"']) && !text[1..].starts_with([' ', '\n']));
    let ends = |(at, character): &(usize, char)| match character {
        '\'' | '"' | '\n' | '`' | '|' | '&' => true,
        '$' => text[start + at..].starts_with("$("),
        // Another cookie may follow, or another command.
        ';' => !text[start + at + 1..]
            .trim_start()
            .trim_start_matches(|c: char| c.is_ascii() && is_part_of_name(c as u8))
            .starts_with('='),
        _ => false,
    };
    let length = text[start..].char_indices().find(ends).map_or(text.len() - start, |(at, _)| at);
    let value = text[start..start + length].trim_end_matches(['\\', ' ']);
    if is_among(&value.trim().to_ascii_lowercase(), "bearer basic token") {
        return None;
    }
    let variable = value.split_once(' ').filter(|(_, last)| variable_in(last).is_some());
    Some(start + variable.map_or(0, |(scheme, _)| scheme.len() + 1)..start + value.len())
}

/// Up to the closing quote, the end of the line, or a substitution.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        let runs_code = quote == '"' && (character == '`' || text[at..].starts_with("$("));
        match character {
            '\\' if quote == '"' => _ = characters.next(),
            // SQL doubles a quote.
            '\'' if quote == '\'' && text[at + 1..].starts_with('\'') && at > 0 => _ = characters.next(),
            _ if character == quote || character == '\n' || runs_code => return at,
            _ => {}
        }
    }
    text.len()
}

fn starts_with_word(text: &str, word: &str) -> bool {
    text.split_at_checked(word.len()).is_some_and(|(own, rest)| own.eq_ignore_ascii_case(word) && rest.starts_with(' '))
}

/// Whether a sentence goes on here, as in "bearer token" and "identified by the name".
fn is_prose(text: &str) -> bool {
    let word = text.split(|c: char| c.is_whitespace() || "\"',;".contains(c)).next().unwrap_or(text);
    is_among(word, "token tokens auth authentication a an the its their name id")
}
