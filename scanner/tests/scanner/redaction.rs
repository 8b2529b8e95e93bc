//! Taking credentials out of a text.

use proptest::prelude::*;
use shellsieve_scanner::{redact, redact_together};

const MARK: &str = "[redacted]";
const NO_VARIABLES: [(&str, &str); 0] = [];

/// Ordinary ways to type a credential, which stands at each `§`.
const TYPED: &[&str] = &[
    "mysql -u root -p§ shop",
    "mysqldump --password=§ shop",
    "mysqladmin -u root password §",
    "mariadb -uroot -p'§' -e 'select 1'",
    "PGPASSWORD=§ psql -h db",
    "MYSQL_PWD=§ mysql shop",
    "psql postgresql://app:§@db:5432/shop",
    "psql 'host=db user=app password=§ dbname=shop'",
    "psql -c \"ALTER USER app WITH PASSWORD '§'\"",
    "psql -c \"create role app login encrypted password '§';\"",
    "mysql -e \"CREATE USER 'app'@'%' IDENTIFIED BY '§'\"",
    "mysql -e \"ALTER USER app IDENTIFIED WITH mysql_native_password BY '§'\"",
    "mysql -e \"SET PASSWORD FOR 'app'@'%' = '§'\"",
    "mysql -e \"UPDATE user SET x = PASSWORD('§')\"",
    "psql <<SQL\n-- don't keep it\nCREATE USER app PASSWORD '§';\nSQL",
    "mysql -e \"INSERT INTO users (name, password) VALUES ('a', '§'), ('b', MD5('§'))\"",
    "psql -c 'alter user app with password $$§$$'",
    "sqlcmd -Q \"CREATE LOGIN app WITH PASSWORD = N'§'\"",
    "sqlite3 a.db \"PRAGMA key='§'\"",
    "mongosh --eval \"db.auth('app', '§')\"",
    "python3 -c \"requests.get(url, auth=('app', '§'))\"",
    "expect -c 'spawn ssh host; expect \"Password:\"; send \"§\"; expect ready; send ls'",
    "poetry config http-basic.private app §",
    "bundle config gems.example.com app:§",
    "mongosh -u app -p § shop",
    "mongosh --eval 'db.createUser({user: \"app\", pwd: \"§\"})'",
    "redis-cli -h cache -a § ping",
    "redis-cli AUTH §",
    "redis-cli config set requirepass §",
    "redis-server --requirepass §",
    "redis-cli -u redis://:§@cache:6379",
    "sqlcmd -S db -U sa -P §",
    "sqlplus scott/§",
    "./app 'Server=db;User Id=sa;Pwd=§;'",
    "./app -dsn 'app:§@tcp(db:3306)/shop'",
    "cqlsh -u app -p §",
    "rabbitmqctl add_user app §",
    "mosquitto_pub -u app -P § -t a",
    "curl -u§ https://example.com",
    "curl -fsSu § https://example.com",
    "curl --user=§ https://example.com",
    "curl -H 'Authorization: §' https://example.com",
    "curl -H \"X-Api-Key: §\" https://example.com",
    "curl -H 'PRIVATE-TOKEN: §' https://example.com",
    "curl -H 'Cookie: §' https://example.com",
    "curl -b 'session=§' https://example.com",
    "curl --oauth2-bearer § https://example.com",
    "curl -d 'user=app&password=§&stay=1' https://example.com",
    "curl -d '{\"user\": \"app\", \"password\": \"§\"}' https://example.com",
    "curl -d \"{\\\"clientSecret\\\":\\\"§\\\"}\" https://example.com",
    "curl 'https://example.com/v1?q=a&key=§&n=1'",
    "curl https://hooks.slack.com/services/§",
    "curl -E client.p12:§ https://example.com",
    "wget --http-password § https://example.com",
    "http -a § example.com",
    "git clone https://§@example.com/a.git",
    "git clone https://§:x-oauth-basic@example.com/a.git",
    "git -c http.extraHeader='Authorization: §' fetch",
    "git config --global github.token §",
    "sshpass -p § ssh -p 22 host",
    "sshpass -p§ scp -p a host:",
    "lftp -u app,§ host",
    "smbclient //host/share -U app%§",
    "mount -t cifs //host/share /mnt -o username=app,password=§",
    "ldapsearch -D cn=admin -w § -b dc=example",
    "snmpwalk -v2c -c § host",
    "nmcli device wifi connect home password §",
    "aws configure set aws_secret_access_key §",
    "aws secretsmanager create-secret --name a --secret-string §",
    "aws ssm put-parameter --name /a --value §",
    "az login --service-principal -u app -p §",
    "az storage blob list --account-key §",
    "docker login -u app -p § registry.example.com",
    "echo § | docker login -u app --password-stdin",
    "printf '%s' § |\n  helm registry login example.com --password-stdin",
    "docker run -e POSTGRES_PASSWORD=§ -p 5432:5432 postgres",
    "docker build --build-arg NPM_TOKEN=§ .",
    "gh auth login --with-token <<< §",
    "gh secret set DEPLOY --body §",
    "kubectl create secret generic a --from-literal=db=§",
    "kubectl --token § get pods",
    "helm install a b --set auth.rootPassword=§",
    "terraform apply -var db_password=§",
    "vault login §",
    "vault kv put secret/a value=§",
    "fly secrets set DATABASE=§",
    "heroku config:set STRIPE_KEY=§",
    "npm config set //registry.example.com/:_authToken §",
    "echo '//registry.example.com/:_authToken=§' >> .npmrc",
    "cargo login §",
    "twine upload -u __token__ -p § dist/a.whl",
    "poetry config pypi-token.pypi §",
    "dotnet nuget push a.nupkg -k §",
    "mvn deploy -Dgpg.passphrase=§",
    "ngrok config add-authtoken §",
    "security add-generic-password -a me -s a -w §",
    "echo § | sudo -S apt-get update",
    "echo § | chpasswd",
    "useradd -p § app",
    "htpasswd -bc .htpasswd app §",
    "openssl enc -aes-256-cbc -k § -in a",
    "openssl rsa -in a.pem -passin pass:§",
    "gpg --batch --passphrase § -c a",
    "ssh-keygen -t ed25519 -N § -f a",
    "keytool -list -storepass §",
    "unzip -P § a.zip",
    "7z x -p§ a.7z",
    "export SECRET_KEY_BASE=§; rails server",
    "set -x GITHUB_TOKEN §",
    "P=§; sshpass -p \"$P\" ssh host",
    "echo ${API_TOKEN:-§}",
    "echo 'machine example.com login app password §' > ~/.netrc",
    "echo § > token.txt",
    "echo -n app:§ | base64",
    "cat > config.yaml <<EOF\ndatabase:\n  password: §\n  port: 5432\nEOF",
    "cat > settings.xml <<'EOF'\n<server><password>§</password></server>\nEOF",
    "python3 -c 'connect(user=\"app\", password=\"§\")'",
    "python3 -c \"os.environ['API_KEY'] = '§'\"",
    "python3 -c 'run([\"mysql\", \"-p§\", \"shop\"])'",
    "node -e \"login({apiKey: '§'})\"",
];

/// Commands that must stay as they are.
const HARMLESS: &[&str] = &[
    "mkdir -p dir",
    "ssh -p 22 host",
    "cp -p a b && scp -P 2222 a host:",
    "docker run -p 80:80 -u 1000:1000 nginx",
    "docker run --name mysql -p3306:3306 mysql",
    "docker run --name mongo -p 27017:27017 mongo",
    "git log -u",
    "git push -u origin main",
    "git clone ssh://git@example.com/task-list",
    "git config credential.helper store",
    "git commit -m 'Check the bearer token, identified by its name'",
    "mysql -u root -p shop",
    "mysql -P 3306 -h db",
    "psql -p 5432 -U app -W",
    "redis-cli -p 6379 get auth",
    "sshpass -f file ssh -p 22 host",
    "sshpass -e ssh -p 22 host",
    "curl -sS -o out https://example.com:8443/a@b",
    "curl http://localhost:3000/@vite/client",
    "curl -H \"Authorization: Bearer $TOKEN\" https://example.com",
    "curl -H \"Authorization: Bearer $(gh auth token)\" https://example.com",
    "docker login -u app --password-stdin registry.example.com < file",
    "grep -rn token src && mkdir -p keys",
    "grep \"password=\" -r src && echo \"done\"",
    "sort --key=2 a | sort -k 2",
    "TOKEN= make test",
    "TOKEN=$(cat file) API_KEY=\"${OTHER}\" make",
    "TOKEN_FILE=/run/a SSH_AUTH_SOCK=/tmp/b PWD=/srv make",
    "tool --token-file a --no-password b --max-tokens 100 --ask-pass c",
    "tool --private-key ~/.ssh/id_ed25519",
    "kubectl get secret app -o name",
    "kubectl config set-credentials app",
    "gh secret set DEPLOY",
    "npm_config_registry_mirror_address=a pip install sk-learn-model-selection",
    "python3 -c 'token = read_token(a); f(key=len, secret=load(b)); token == c'",
    "pytest tests/test_token.py::test_password",
    "echo pass > token.py",
    "unzip -p a.zip b",
    "openssl req -newkey rsa:2048 -keyout a.pem",
    "find / -name mysql -print",
    "echo PASS: all done",
];

/// Ways to put a command inside another.
const NESTINGS: [fn(&str) -> String; 5] = [
    |command| command.into(),
    |command| format!("cd app && sudo -u app timeout 5 env A=1 {command}"),
    |command| format!("ssh host '{}'", command.replace('\'', r"'\''")),
    |command| format!("bash -c \"{}\"", command.replace('\\', r"\\").replace('"', "\\\"").replace('$', "\\$")),
    |command| format!("docker exec -i app sh <<'END'\n{command}\nEND"),
];

#[test]
fn a_typed_credential_goes_and_nothing_else() {
    let wrong: Vec<String> = TYPED
        .iter()
        .map(|typed| (typed, redact(&typed.replace('§', "madeUpWord"), NO_VARIABLES)))
        .filter(|(typed, redacted)| *redacted != typed.replace('§', MARK))
        .map(|(_, redacted)| redacted)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn wrappers_and_nested_shells_do_not_matter() {
    let mut leaks = Vec::new();
    for typed in TYPED {
        for (outer, inner) in NESTINGS.iter().flat_map(|outer| NESTINGS[..4].iter().map(move |inner| (outer, inner))) {
            let redacted = redact(&outer(&inner(&typed.replace('§', "madeUpWord"))), NO_VARIABLES);
            leaks.extend(redacted.contains("madeUp").then_some(redacted));
        }
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn quoting_does_not_matter() {
    let values =
        ["'made up;word'", "\"made up&word\"", r"made\ up\!word", "made'up'\"word\"", r"$'made\'up word'", "'$madeup'"];
    for place in
        ["mysql -p§", "curl -u me:§ a", "sshpass -p § ssh a", "DB_PASS=§ make", "tool --token=§", "'mysql' \"-p\"§"]
    {
        for (value, nest) in values.iter().flat_map(|value| NESTINGS.iter().map(move |nest| (value, nest))) {
            let redacted = redact(&nest(&place.replace('§', value)), NO_VARIABLES);
            assert!(["made", "up", "word"].iter().all(|part| !redacted.contains(part)), "{redacted}");
        }
    }
}

#[test]
fn harmless_neighbours_stay_readable() {
    let commands =
        HARMLESS.iter().flat_map(|command| [NESTINGS[0](command), NESTINGS[1](command), NESTINGS[4](command)]);
    let changed =
        commands.map(|command| (redact(&command, NO_VARIABLES), command)).filter(|(after, before)| after != before);
    assert_eq!(changed.map(|(after, _)| after).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn shapes_and_repeats_go_and_code_stays() {
    let filler = "A1".repeat(12);
    let rows = [
        (format!("echo ghp_{filler} sk-proj-{filler}"), "echo [redacted] [redacted]"),
        (format!("echo AKIA{} eyJ{filler}.a.b", &filler[..16]), "echo [redacted] [redacted]"),
        (format!("tool -tglpat-{filler}"), "tool -t[redacted]"),
        ("tool --key madeUp42 --key a1/b2.pem".into(), "tool --key [redacted] --key a1/b2.pem"),
        ("echo Bearer abc.def".into(), "echo Bearer [redacted]"),
        ("echo '-----BEGIN PRIVATE KEY-----\nabc".into(), "echo '-----BEGIN PRIVATE KEY-----[redacted]"),
        (
            "psql postgres://me:a@b@db/x redis://me:a/b@db".into(),
            "psql postgres://me:[redacted]@db/x redis://me:[redacted]@db",
        ),
        ("mysql -pmadeup42; echo madeup42".into(), "mysql -p[redacted]; echo [redacted]"),
        ("p=madeup; mysql -p$p".into(), "p=[redacted]; mysql -p[redacted]"),
        ("CREATE USER a IDENTIFIED\nBY 'madeup'".into(), "CREATE USER a IDENTIFIED\nBY '[redacted]'"),
        ("KEY=madeup make".into(), "KEY=[redacted] make"),
        ("PWD=madeup ./login; PWD=/srv make".into(), "PWD=[redacted] ./login; PWD=/srv make"),
        ("mysql \\\n-u\troot\t-pmadeup >&2".into(), "mysql \\\n-u\troot\t-p[redacted] >&2"),
        ("mysql -pmade\\\nup shop".into(), "mysql -p[redacted]\\\n[redacted] shop"),
        ("echo madeup | docker login --password-stdin".into(), "echo [redacted] | docker login --password-stdin"),
        ("echo hello || docker login --password-stdin".into(), "echo hello || docker login --password-stdin"),
        ("echo hello | tool --names-stdin".into(), "echo hello | tool --names-stdin"),
        ("sqlite3 a.db \"pragma key='madeup'\"".into(), "sqlite3 a.db \"pragma key='[redacted]'\""),
        ("git clone http://madeUpToken42@h/a".into(), "git clone http://[redacted]@h/a"),
        ("tool --key onlyletters".into(), "tool --key onlyletters"),
        ("TOKEN=[redacted] make".into(), "TOKEN=[redacted] make"),
        ("echo '-----BEGIN CERTIFICATE-----\nabc'".into(), "echo '-----BEGIN CERTIFICATE-----\nabc'"),
        ("TOKEN=\"a`rm b`c\" make".into(), "TOKEN=\"[redacted]`rm b`[redacted]\" make"),
        ("TOKEN=test npm test".into(), "TOKEN=[redacted] npm test"),
        ("TOKEN=\"a$(rm b)c\" make".into(), "TOKEN=\"[redacted]$(rm b)[redacted]\" make"),
        ("echo Cookie: a=b; c=d; rm e".into(), "echo Cookie: [redacted]; rm e"),
        ("sh -c 'TOKEN=a make deploy'".into(), "sh -c 'TOKEN=[redacted] make deploy'"),
    ];
    for (text, expected) in rows {
        assert_eq!(redact(&text, NO_VARIABLES), expected);
    }
}

#[test]
fn a_credential_of_one_field_goes_from_the_others() {
    let (mut command, mut reason) = ("zip -P madeup madeups.zip".to_owned(), "zip gets madeup and madeups".to_owned());
    redact_together(&mut [&mut command, &mut reason], &[""; 0]);
    assert_eq!([command, reason], ["zip -P [redacted] madeups.zip", "zip gets [redacted] and madeups"]);
}

#[test]
fn the_values_of_secret_variables_go_wherever_they_stand() {
    let environment = [
        ("API_KEY", "made'up value"),
        ("DB_URL", "postgres://app:madeUpWord@db/a"),
        ("PIN_CODE_PASS", "abc"),
        ("MODE", "fast"),
    ];
    let rows = [
        (r#"tool "made'up value" fast"#, r#"tool "[redacted]" fast"#),
        (r"tool made\'up\ value", "tool [redacted]"),
        ("cat /srv/xmadeUpWordx", "cat /srv/x[redacted]x"),
        ("echo abc abcdef", "echo [redacted] abcdef"),
    ];
    for (text, expected) in rows {
        assert_eq!(redact(text, environment), expected);
    }
}

proptest! {
    #[test]
    fn any_text_can_be_redacted(
        text in r#"(mysql|curl|auth|values|N|,|login|token|PASSWORD|for|IDENTIFIED|by|Cookie|-p|-u|://|\$\(|\$\{|<<|[ \n'"`\\$=:;|&@/<>()é§a-]){0,40}"#
    ) {
        let redacted = redact(&text, NO_VARIABLES);
        let mut rest = text.as_str();
        for kept in redacted.split(MARK) {
            let at = rest.find(kept);
            prop_assert!(at.is_some(), "{redacted:?} has text of its own");
            rest = &rest[at.unwrap_or_default() + kept.len()..];
        }
    }
}
