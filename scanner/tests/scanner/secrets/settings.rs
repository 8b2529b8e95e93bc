//! Which variables, and which files with a telling name, hold a secret.

use super::{SHOWN, World, assert_rule};

#[test]
fn a_variable_is_secret_by_its_name_or_its_value() {
    let stopped = "printenv BW_SESSION
        printenv OP_SESSION_work
        printenv SECRET_KEY_BASE
        printenv CACHE_PASSWORD
        printenv SIGNING_KEY
        printenv STORAGE
        printenv DEPLOY
        printenv SESSION";
    let harmless = "printenv API_KEY MAX_TOKENS API_TOKEN AUTH TLS_KEY NO_PASSWORD GPG_KEY
        printenv GIT_CONFIG_KEY_0 TOKEN_URL APP_KEY BRANCH SHORT";
    assert_rule(
        &World::after("").scanner(&[
            ("BW_SESSION", "made-up"),
            ("OP_SESSION_work", "made-up"),
            ("SECRET_KEY_BASE", "0a1b2c"),
            ("CACHE_PASSWORD", "hunter2"),
            ("SIGNING_KEY", "/K7MDENG/bPxRfiCYMADEUP1"),
            ("STORAGE", "AccountName=a;AccountKey=0a1b2c"),
            ("DEPLOY", "glpat-0000made-up_0000made.up"),
            ("SESSION", "eyJmade0up.eyJmade0up.madeup"),
            ("API_KEY", ""),
            ("MAX_TOKENS", "1000000"),
            ("API_TOKEN", "4096"),
            ("AUTH", "Disabled"),
            ("TLS_KEY", "/etc/tls/a"),
            ("NO_PASSWORD", "please"),
            ("GPG_KEY", "0a1b2c"),
            ("GIT_CONFIG_KEY_0", "user.name"),
            ("TOKEN_URL", "example.org"),
            ("APP_KEY", "README.md"),
            ("BRANCH", "sk-rename-the-old-settings"),
            ("SHORT", "github_pat_0000madeup"),
        ]),
        SHOWN,
        stopped,
        harmless,
    );
}

#[test]
fn a_file_with_a_telling_name_is_secret_by_its_content() {
    let setup = "mkdir fetched filled; echo 'PuTTY-User-Key-File-3: canary' > a.key
        printf '# a\\nAGE-SECRET-KEY-1CANARY\\n' > b.key
        echo canary > c.key; printf -- '-----BEGIN OpenVPN Static key V1-----\\ncanary\\n' > d.key
        printf -- '-----BEGIN CERTIFICATE-----\\na\\n' > e.pem; echo 'ssh-ed25519 a' > f.key; echo > g.key
        printf 'export A_TOKEN=$(pass a)\\nexport B_TOKEN=op://a/b\\nexport C_TOKEN=ENC[a1]\\n' > fetched/.envrc
        echo 'export A_TOKEN=hunter' > filled/.envrc";
    let stopped = "cat a.key
        cat b.key
        cat c.key
        cat d.key
        cat filled/.envrc";
    let harmless = "cat e.pem f.key g.key
        cat fetched/.envrc";
    assert_rule(&World::after(setup).scanner(&[]), SHOWN, stopped, harmless);
}

#[test]
fn a_composed_file_holds_what_it_was_made_from() {
    let stopped = "COMPOSE_FILE=own.yaml docker compose config
        docker compose -f own.yaml config -o /tmp/out; cat /tmp/out";
    let harmless = "docker compose -f own.yaml config -o /tmp/out
        docker compose config";
    assert_rule(
        &World::after(r"printf 'services:\n  a:\n    env_file: .dev.vars\n' > own.yaml").scanner(&[]),
        SHOWN,
        stopped,
        harmless,
    );
}
