//! Searches and filters whose output can be told only in plain cases.

use super::{SHOWN, World, assert_rule};

#[test]
fn only_a_plain_pattern_shows_that_a_line_is_safe() {
    let setup = "{ echo PORT=1
        for n in $(seq 9000); do echo \"A${n}_TOKEN=canary-00000000000000000000-$n\"; done; } > .env.local";
    let stopped = r#"grep -v PORT .env
        grep -e PORT -e TOKEN .env
        grep -oE '^PORT|canary.*' .env
        grep -oi '^[a-z_]*=c.*' .env
        ag token .env
        grep PORT - .env <<< a | grep -c a; grep TOKEN - < .env
        grep A9000_ .env.local
        rg -g '{.env,a}' --hidden canary
        rg -g 'infra/*.tfstate' --hidden -u ONLY
        grep -r --exclude '{.*,a}' canary .
        jq '.token | length, .' ~/.codex/auth.json
        awk 'BEGIN { getline a < "/dev/stdin"; print a }' < .env
        awk -F= '{ a = $2; print a }' .env
        openssl rsa -noout -text -in ~/.ssh/id_ed25519
        more .env
        git show :.dev.vars
        cat "file$(./pick)" .env >&2"#;
    let harmless = "grep PORT .env
        grep MISSING .env.local
        rg -g '{a,b}' canary
        openssl rsa -noout -check -in ~/.ssh/id_ed25519
        echo a | awk '/a/'";
    assert_rule(&World::after(setup).scanner(&[]), SHOWN, stopped, harmless);
}

#[test]
fn one_of_many_files_keeps_its_secret() {
    let setup = "mkdir many; for n in $(seq 1100); do echo $n > many/$n.txt; done
        cp .env many/.env; ln -s ../.env many/link.txt";
    let stopped = "cat many/*.txt
        cat many/.e* many/1*.txt
        find many -type f | xargs cat";
    let harmless = "cat many/[0-9]*.txt";
    assert_rule(&World::after(setup).scanner(&[]), SHOWN, stopped, harmless);
}

#[test]
fn settings_reach_a_command_however_they_are_loaded() {
    let stopped = r#"dotenv -e .env -- printenv API_TOKEN
        export $(grep -v '^#' .env | xargs); printenv API_TOKEN
        source .env; v=$API_TOKEN; echo "${v//?/&}""#;
    let harmless = r#"dotenv -e missing -- printenv API_TOKEN
        source .env; v=$API_TOKEN; echo "${v//?/x}"
        python3 -c 'import dotenv; print(dotenv.load_dotenv())'"#;
    assert_rule(&World::after("").scanner(&[]), SHOWN, stopped, harmless);
}
