//! Whether a variable, or a setting in a file, holds a secret.

use crate::text::is_among;

/// A name with one of these words says that its value is secret.
const WORDS: &str = "KEY KEYS TOKEN TOKENS SECRET SECRETS PASS PW PWD PASSCODE CREDENTIAL CREDENTIALS CREDS AUTH \
    AUTHORIZATION BEARER PAT JWT COOKIE MNEMONIC PSK PEPPER SALT";
/// So does a word that ends in one of these, as in `PGPASSWORD`.
const WORD_ENDINGS: &[&str] = &[
    "PASSWORD", "PASSWD", "PASSPHRASE", "SECRET", "TOKEN", "APIKEY", "SECRETKEY", "ACCESSKEY", "PRIVATEKEY", "PRIVKEY",
    "AUTHKEY", "SSHPASS", "DBPASS",
];
/// After such a word, these say that the value is only about a secret.
const ABOUT: &str = "ID IDS NAME NAMES FILE FILES PATH DIR DIRECTORY SOCK SOCKET URL URI ENDPOINT HOST PORT DOMAIN \
    TYPE MODE METHOD SCHEME PROVIDER BACKEND HELPER COMMAND CMD PROCESS STORE MANAGER HEADER PREFIX LENGTH SIZE LIMIT \
    COUNT BUDGET TTL TIMEOUT EXPIRY EXPIRES EXPIRATION LIFETIME ROUNDS ALGORITHM FORMAT VERSION ENABLED DISABLED \
    REQUIRED REGION ARN USER USERNAME EMAIL ISSUER AUDIENCE SCOPE SCOPES FINGERPRINT BINDINGS DESCRIPTOR FD";
/// Before it, these do.
const NOT_SECRET: &str = "PUBLIC PUB PUBLISHABLE MAX MIN NUM USE SKIP DISABLE ENABLE NO CACHE SORT PARTITION PRIMARY \
    FOREIGN ROUTING IDEMPOTENCY";
/// Names that say so in no word, and names that seem to and hold none.
const NAMES: &str = "BW_SESSION SLACK_WEBHOOK SLACK_WEBHOOK_URL DISCORD_WEBHOOK DISCORD_WEBHOOK_URL SEED_PHRASE";
const PLAIN_NAMES: &str = "PWD GPG_KEY GPG_KEYS STARSHIP_SESSION_KEY";
const SWITCHES: &str = "true false yes no on off none null auto default enabled disabled";

/// How the tokens of well-known services start. At least [`TOKEN_LENGTH`] more characters follow.
const TOKEN_STARTS: &[&str] = &[
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "sk_live_", "sk_test_", "rk_live_",
    "whsec_", "xoxb-", "xoxp-", "xoxa-", "xapp-", "AKIA", "ASIA", "AIza", "ya29.", "npm_", "pypi-", "hf_", "hvs.",
    "dop_v1_", "shpat_", "SG.", "gsk_", "xai-", "AGE-SECRET-KEY-",
];
const TOKEN_LENGTH: usize = 16;
/// What follows these in a value is a credential.
const MARKS: &[&str] = &[
    "private key-----",
    "password=",
    "accountkey=",
    "sharedaccesskey=",
    "api_key=",
    "api-key=",
    "apikey=",
    "token=",
    "secret=",
    "bearer ",
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
];

/// Whether the name or the value says that the value is secret.
pub fn is_secret_setting(name: &str, value: &str) -> bool {
    let value = value.trim();
    !value.is_empty() && !name.starts_with("BASH_FUNC_") && (is_credential(value) || is_named_secret(name, value))
}

/// Whether a variable of this name gives the path of a secret, as `DB_PASSWORD_FILE` does.
pub fn names_secret_file(name: &str) -> bool {
    ["_FILE", "_PATH"].iter().filter_map(|ending| name.strip_suffix(ending)).any(says_secret)
}

fn is_named_secret(name: &str, value: &str) -> bool {
    let is_count = value.len() < 6 && value.bytes().all(|byte| byte.is_ascii_digit());
    says_secret(name) && !is_count && !is_among(&value.to_ascii_lowercase(), SWITCHES) && !is_path(value)
}

/// Whether a name is one that people give to a secret.
pub fn says_secret(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let words: Vec<&str> = name.split(['_', '-', '.']).map(|word| word.trim_end_matches(char::is_numeric)).collect();
    let is_telling = |word: &&str| is_among(word, WORDS) || WORD_ENDINGS.iter().any(|ending| word.ends_with(ending));
    let Some(at) = words.iter().rposition(is_telling) else {
        return is_among(&name, NAMES) || name.starts_with("OP_SESSION_");
    };
    // A password is one whatever it is for, as in `CACHE_PASSWORD`.
    let may_be_plain = !words[at].contains("PASS") || words[0] == "NO";
    let is_plain = is_among(&name, PLAIN_NAMES)
        || name.starts_with("GIT_CONFIG_KEY_")
        || (at + 1 < words.len() && words.last().is_some_and(|last| is_among(last, ABOUT)))
        || (may_be_plain && words[..at].iter().any(|word| is_among(word, NOT_SECRET)));
    !is_plain
}

/// Base64 may start with a slash too, and then has capitals and digits throughout.
fn is_path(value: &str) -> bool {
    let is_random =
        |name: &str| name.contains(char::is_numeric) && name.chars().filter(char::is_ascii_uppercase).count() > 2;
    ["/", "~/", "./", "../"].iter().any(|start| value.starts_with(start)) && !value.split('/').any(is_random)
}

fn is_credential(value: &str) -> bool {
    if value.len() < 12 {
        return false;
    }
    let lower = value.to_ascii_lowercase();
    let is_marked =
        |mark: &&str| lower.split_once(mark).is_some_and(|(_, rest)| rest.len() > 3 && !rest.starts_with('$'));
    value.split([' ', ',', ';', '=', '"', '\'', ':', '@']).any(is_token)
        || has_password_in_address(value)
        || MARKS.iter().any(is_marked)
}

fn is_token(word: &str) -> bool {
    let is_random = |rest: &str| {
        rest.len() >= TOKEN_LENGTH
            && rest.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
            && rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let is_web_token = word.starts_with("eyJ") && word.matches('.').count() == 2;
    word.len() > TOKEN_LENGTH
        && (is_web_token || TOKEN_STARTS.iter().filter_map(|start| word.strip_prefix(start)).any(is_random))
}

fn has_password_in_address(value: &str) -> bool {
    value.split("://").skip(1).any(|rest| {
        let login = rest.split(['/', ' ']).next().and_then(|authority| authority.rsplit_once('@'));
        let password = login.and_then(|(login, _)| login.split_once(':'));
        password.is_some_and(|(_, password)| !password.is_empty() && !password.starts_with('$'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_or_a_value_tells() {
        let secret = [
            ("PAYMENTS_API_KEY", "made-up"),
            ("PGPASSWORD", "hunter2"),
            ("CACHE_PASSWORD", "hunter2"),
            ("MYSQL_PWD", "hunter2"),
            ("SECRET_KEY_BASE", "0a1b2c"),
            ("npm_config__authToken", "0a1b2c"),
            ("AWS_SECRET_ACCESS_KEY", "/K7MDENG/bPxRfiCYMADEUP1"),
            ("DATABASE_URL", "postgres://app:hunter2@db/app"),
            ("DEPLOY", "ghp_0000madeUp0000madeUp0000"),
            ("STORAGE", "AccountName=a;AccountKey=0a1b2c"),
        ];
        let plain = [
            ("API_KEY", ""),
            ("PWD", "work"),
            ("SSH_AUTH_SOCK", "agent.1"),
            ("GIT_AUTHOR_NAME", "Ada"),
            ("TOKENIZERS_PARALLELISM", "false"),
            ("MAX_THINKING_TOKENS", "1000000"),
            ("STRIPE_PUBLISHABLE_KEY", "pk_0a1b2c"),
            ("GOOGLE_APPLICATION_CREDENTIALS", "/home/ada/account.json"),
            ("DB_PASSWORD_FILE", "db.txt"),
            ("DATABASE_URL", "postgres://app@db:5432/app"),
            ("KEYBOARD", "dvorak"),
            ("BRANCH", "sk-rename-the-old-settings"),
        ];
        secret.iter().for_each(|(name, value)| assert!(is_secret_setting(name, value), "{name}"));
        plain.iter().for_each(|(name, value)| assert!(!is_secret_setting(name, value), "{name}"));
    }
}
