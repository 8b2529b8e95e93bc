//! Whether a file whose name leaves it open holds a secret.

use super::{is_secret_setting, says_secret};

/// What makes a file with a telling name secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Name,
    /// It is anything but certificates and public keys.
    NotPublic,
    /// It has a private key.
    Key,
    /// It has one, or a setting whose name or value says that it is secret.
    Setting,
    /// It has one of those, or gives a variable a value that is not plainly harmless.
    Value,
}

impl Proof {
    pub fn is_in(self, content: &str) -> bool {
        let settings = || content.split(['\n', '{', ',']).filter_map(setting).filter(|(_, value)| is_literal(value));
        let has_setting = || has_key(content) || settings().any(|(name, value)| is_secret_setting(name, value));
        match self {
            Self::Name => true,
            Self::NotPublic => has_key(content) || !(content.trim().is_empty() || is_public(content)),
            Self::Key => has_key(content),
            Self::Setting => has_setting(),
            Self::Value => has_setting() || settings().any(|(_, value)| !is_plain_value(value)),
        }
    }
}

/// Whether the text has a private key, and does not only speak of one.
pub fn has_key(content: &str) -> bool {
    let has_body = |(at, mark): (usize, &str)| {
        let rest = content[at + mark.len()..].trim_start_matches([' ', '-']).trim_start_matches("BLOCK-----");
        let body = rest
            .trim_start_matches("\\r")
            .strip_prefix("\\n")
            .or_else(|| rest.trim_start_matches('\r').strip_prefix('\n'));
        body.is_some_and(|body| body.trim_start().starts_with(|c: char| c.is_ascii_alphanumeric()))
    };
    content.match_indices("PRIVATE KEY").any(has_body)
        || content.starts_with("PuTTY-User-Key-File")
        || content.lines().any(|line| line.starts_with("AGE-SECRET-KEY-1"))
        || (content.contains("\"service_account\"") && content.contains("\"private_key\""))
}

fn is_public(content: &str) -> bool {
    content.contains("-----BEGIN ") && !content.contains("PRIVATE KEY") && !content.contains("Static key")
        || content.starts_with("ssh-")
}

/// Whether a line of settings surely gives nothing away.
pub fn is_plain_line(line: &str) -> bool {
    let line = line.trim().trim_start_matches(['#', ' ']);
    match setting(line) {
        Some((name, value)) => !is_secret_setting(name, value) && is_plain_value(value),
        None => line.split(' ').all(is_plain_value),
    }
}

/// Whether a setting is no secret, whatever file it is in: a port, a switch or the name of a stage.
pub fn is_trivial_setting(name: &str, value: &str) -> bool {
    let common = "true false development production staging test local localhost 127.0.0.1 0.0.0.0 debug info";
    (crate::text::is_among(value, common) || value.parse::<u16>().is_ok()) && !says_secret(name)
}

/// The name and value of `NAME=value`, `name: value` or `"name": "value"`.
pub(super) fn setting(line: &str) -> Option<(&str, &str)> {
    let (name, value) =
        line.split_once('=').filter(|(name, _)| !name.contains(": ")).or_else(|| line.split_once(':'))?;
    let name = name.trim().trim_matches(['"', '\'']).rsplit([' ', ':', '/']).next()?;
    Some((name, value.trim().trim_end_matches(['}', ';', ' ']).trim_matches(['"', '\''])))
}

/// A value that is fetched from elsewhere, or is left to be filled in, is not in the file.
fn is_literal(value: &str) -> bool {
    !value.starts_with(['$', '`', '<', '{']) && !value.starts_with("op://") && !value.starts_with("ENC[")
}

/// A number, a short word, a path or an address on this machine.
pub(super) fn is_plain_value(value: &str) -> bool {
    let is_word = |word: &str| {
        word.len() <= 12 && word.bytes().all(|byte| byte.is_ascii_alphabetic())
            || word.len() <= 5 && word.bytes().all(|byte| byte.is_ascii_digit())
    };
    value.split(['/', '.', ':', '_', ',', '~', '$']).all(is_word)
}

/// The names in a text that has only `NAME=value` lines and comments.
pub fn setting_names(text: &str) -> Option<Vec<&str>> {
    let settings = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let names = settings.map(|line| Some(line.trim_start_matches("export ").split_once('=')?.0.trim()));
    names.map(|name| name.filter(|name| name.len() < 64 && crate::syntax::tree::is_name(name))).collect()
}
