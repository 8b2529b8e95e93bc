//! Takes what looks like a credential out of text that is about to be logged.

use regex_lite::Regex;

/// One shell word, whose closing quote may have been cut off.
const WORD: &str = r#"(?:"(?:\\.|[^"\\])*"?|'[^']*'?|\\.|[^\s"'\\;&|])+"#;
const NAME: &str = r"(?:token|secret|passw(?:or)?d|passphrase|[_-]pass\b|_pwd|credential|api-?key|[_-]key|_auth\b)";
const NAME_HINTS: &[&str] = &["token", "secret", "pass", "pwd", "credential", "key", "auth"];

/// Words that a match must contain, and a pattern whose first group is kept. Most commands contain none of the
/// words, and so cost no compilation.
#[rustfmt::skip]
const PATTERNS: &[(&[&str], &str)] = &[
    (&["private key"], r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----).*?(?:-----END [A-Z ]*-----|$)"),
    (&["://"], r#"(://[^\s/:@"']*:)[^\s/"']+(?P<after>@)"#),
    (&["://"], r#"(https?://)[^\s/:@"']+(?P<after>@)"#),
    (&["authorization", "cookie"], r#"(?i)((?:authorization|cookie): *)[^"'\n]+"#),
    (&["bearer"], r"(?i)(bearer +)[\w.~+/=-]+"),
    (NAME_HINTS, r#"(?i)(<NAME>[\w-]*(?:\\?["'])?(?:=|: *| += +))<WORD>"#),
    (NAME_HINTS, r"(?i)((?:\s--[\w-]*?|\s-|\sset +[\w./:-]*?)(?:token|secret|password|passphrase|pass|api-?key|[_-]key) +)<WORD>"),
    (&["curl"], r"(curl\b[^|;\n]*?\s(?:-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =]))<WORD>"),
    (&["sshpass", "login"], r"((?:sshpass|login)\b[^|;\n]*?\s-p *)<WORD>"),
    (&["mysql", "mariadb"], r"((?:mysql|mariadb)[^|;\n]*?\s-p)<WORD>"),
    (&["redis-cli"], r"(redis-cli\b[^|;\n]*?\s-a +)<WORD>"),
    (&["ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "npm_", "hf_"], r"\b()(?:(?:gh[posur]|npm|hf)_[A-Za-z0-9]{20,}|(?:github_pat_|glpat-)[\w-]{16,})"),
    (&["sk-", "k_live_", "k_test_", "xox", "aiza", "pypi-"], r"\b()(?:sk-|[sr]k_(?:live|test)_|xox[a-z]-|AIza|pypi-Ag)[\w-]{16,}"),
    (&["akia", "asia"], r"\b()A[KS]IA[A-Z0-9]{16}"),
    (&["eyj"], r"\b()eyJ[\w-]{8,}\.[\w.-]+"),
];

pub fn credentials(text: &str) -> String {
    let lowered = text.to_lowercase();
    let likely = PATTERNS.iter().filter(|(hints, _)| hints.iter().any(|hint| lowered.contains(hint)));
    likely.fold(text.into(), |text, (_, pattern)| {
        let pattern = Regex::new(&pattern.replace("<NAME>", NAME).replace("<WORD>", WORD));
        pattern.expect("the table's patterns are valid").replace_all(&text, "${1}[redacted]${after}").into()
    })
}

#[test]
fn credentials_go_and_the_rest_stays() {
    let filler = "A1".repeat(12);
    let rows = [
        ("API_TOKEN=hunter2 make", "API_TOKEN=[redacted] make"),
        ("export DB_PASSWORD='two words'; ls", "export DB_PASSWORD=[redacted]; ls"),
        ("tool --password hunter2 -v", "tool --password [redacted] -v"),
        ("aws configure set aws_secret_access_key abc", "aws configure set aws_secret_access_key [redacted]"),
        ("curl -H 'Authorization: Basic abc' x", "curl -H 'Authorization: [redacted]' x"),
        ("echo Bearer abc.def", "echo Bearer [redacted]"),
        ("curl -su me:hunter2 x", "curl -su [redacted] x"),
        ("psql postgres://me:hun@ter2@db/x", "psql postgres://me:[redacted]@db/x"),
        ("git clone https://abc@example.com/x", "git clone https://[redacted]@example.com/x"),
        ("mysql -u me -phunter2 db", "mysql -u me -p[redacted] db"),
        ("docker login -u me -p hunter2", "docker login -u me -p [redacted]"),
        ("redis-cli -a hunter2 ping", "redis-cli -a [redacted] ping"),
        (&format!("echo ghp_{filler} sk-{filler}"), "echo [redacted] [redacted]"),
        (&format!("echo AKIA{} eyJ{filler}.a.b", &filler[..16]), "echo [redacted] [redacted]"),
        ("echo '-----BEGIN PRIVATE KEY-----\nabc", "echo '-----BEGIN PRIVATE KEY-----[redacted]"),
        ("grep -rn token src && mkdir -p keys", "grep -rn token src && mkdir -p keys"),
        ("git clone ssh://git@example.com/task-list", "git clone ssh://git@example.com/task-list"),
    ];
    for (text, expected) in rows {
        assert_eq!(credentials(text), expected);
    }
}
