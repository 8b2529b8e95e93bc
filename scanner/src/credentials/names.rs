//! What the name of a variable, an option or a field says about its value.

use crate::syntax::tree::is_name;
use crate::text::is_among;

/// These count at the end of a longer word too: `PGPASSWORD`, `authtoken`.
const ENDINGS: [&str; 17] = [
    "password", "passwd", "passphrase", "passcode", "secret", "token", "credential", "credentials", "apikey",
    "accesskey", "secretkey", "authkey", "masterkey", "storepass", "keypass", "sshpass", "dbpass",
];
const WORDS: &str =
    "pass pwd pw pword auth creds psk pat otp jwt mnemonic salt pepper bearer requirepass masterauth rootpw bindpw";
/// A name with one of these after the telling word is about a credential, and is none.
const DESCRIPTIONS: &str = "file files path dir name names id ids arn url uri stdin fd env type kind mode method \
     format count limit length len size ttl expiry expires timeout user username endpoint host port sock command cmd \
     helper provider store source policy required enabled authentication usage prefix header field version stage";
/// A name that starts with one of these is a switch or a verb.
const SWITCHES: &str = "no ask with use show prompt get skip is has enable disable allow require generate max num";
const HARMLESS_KEYS: &str = "primary foreign sort cache public pub partition hash range idempotency object \
     routing row unique project host hot";
const PLACEHOLDERS: &str = "true false yes no none null nil on off 0 1 - ... str string";

pub fn is_part_of_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// Whether the name is a credential's: `DB_PASSWORD`, `--api-key`, `clientSecret`, but not `TOKEN_FILE` or `--key`.
pub fn says_credential(name: &str) -> bool {
    let lowered = spaced(name);
    let parts: Vec<&str> = lowered.split_whitespace().collect();
    let tells = |at: usize| match parts[at] {
        "key" if at == 0 => name == "KEY" || parts.get(1) == Some(&"data"),
        "key" => !is_among(parts[at - 1], HARMLESS_KEYS),
        part => is_among(part, WORDS) || ENDINGS.iter().any(|ending| part.ends_with(ending)),
    };
    let Some(telling) = (0..parts.len()).rfind(|at| tells(*at)) else { return false };
    !is_among(parts[0], SWITCHES) && !parts[telling + 1..].iter().any(|part| is_among(part, DESCRIPTIONS))
}

/// The name's words in small letters, with blanks between them.
fn spaced(name: &str) -> String {
    let (mut spaced, mut follows_small) = (String::with_capacity(name.len() + 4), false);
    for character in name.chars() {
        if !character.is_ascii_alphabetic() || (follows_small && character.is_ascii_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(character.is_ascii_alphabetic().then(|| character.to_ascii_lowercase()));
        follows_small = character.is_ascii_lowercase();
    }
    spaced
}

/// The name in `$NAME` or `${NAME}`.
pub fn variable_in(value: &str) -> Option<&str> {
    let name = value.strip_prefix('$')?;
    Some(name.strip_prefix('{').and_then(|name| name.strip_suffix('}')).unwrap_or(name)).filter(|name| is_name(name))
}

/// Whether the value is a setting or a path, and so no credential wherever it stands.
pub fn is_placeholder(value: &str) -> bool {
    value.trim().is_empty()
        || PLACEHOLDERS.split(' ').any(|own| own.eq_ignore_ascii_case(value))
        || ["./", "../", "~/", "$HOME/", "/dev/"].iter().any(|start| value.starts_with(start))
}
