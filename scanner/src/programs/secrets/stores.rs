//! Credential stores: the commands that print what a keychain, a password manager or a cloud keeps secret.

use crate::pattern;
use crate::secret::says_secret;
use crate::text::{Flow, Text, is_among, is_known};

/// Subcommands that print a secret.
#[derive(Clone, Copy)]
struct Store {
    /// Words that follow each other among the operands. `|` separates those that may stand in one place, and each is a
    /// glob.
    verbs: &'static str,
    /// It prints the secret only with one of these options.
    only_with: &'static str,
    /// With one of these, it does not.
    unless: &'static str,
    /// It runs the command after `--` with its secrets in the environment, so that command has to list them.
    runs_command: bool,
}

const fn on(verbs: &'static str) -> Store {
    Store { verbs, only_with: "", unless: "", runs_command: false }
}

impl Store {
    const fn with(self, only_with: &'static str) -> Self {
        Self { only_with, ..self }
    }

    const fn unless(self, unless: &'static str) -> Self {
        Self { unless, ..self }
    }
}

const RUNS_ENV: Store = Store { runs_command: true, ..on("run|exec") };

#[rustfmt::skip]
fn stores(program: &str) -> &'static [Store] {
    match program {
        "gh" | "glab" => const { &[on("auth token"), on("auth status").with("-t --show-token"),
            on("auth git-credential get"),
            on("config get oauth_token|token")] },
        "git" => const { &[on("credential fill"), on("credential-* get")] },
        "aws" => const { &[on("configure export-credentials"), on("configure get *secret_access_key|*session_token"),
            on("sts get-session-token|get-federation-token|assume-role*"), on("sso get-role-credentials"),
            on("secretsmanager get-secret-value|batch-get-secret-value"), on("ssm get-parameter*")
                .with("--with-decryption"),
            on("ecr|ecr-public get-login*|get-authorization-token"), on("codeartifact get-authorization-token"),
            on("eks get-token"),
            on("rds generate-db-auth-token"), on("iam create-access-key"), on("ec2 create-key-pair"),
            on("kms decrypt")] },
        "gcloud" => const { &[on("print-access-token|print-identity-token|print-refresh-token"),
            on("config config-helper"),
            on("secrets versions access").unless("--out-file"), on("api-keys get-key-string")] },
        "az" => const { &[on("account get-access-token"), on("keyvault secret show"), on("keys list|renew"),
            on("show-connection-string"),
            on("credential show|reset"), on("sp create-for-rbac"), on("acr login").with("-t --expose-token"),
            on("appsettings list"),
            on("list-publishing-credentials|list-publishing-profiles")] },
        "azd" => const { &[on("auth token"), on("env get-values")] },
        "kubectl" | "oc" | "k3s" | "microk8s" => const { &[on("get secret|secrets|secret/*|secrets/*|secret,*|secrets,*|*,secret|*,secrets").with("-o --output --template"),
            on("config view").with("--raw --flatten"), on("create token"), on("view-secret"), on("whoami")
                .with("-t --show-token")] },
        "doctl" => const { &[on("auth token"), on("kubeconfig show"), on("registry docker-config"),
            on("databases connection")] },
        "heroku" => const { &[on("auth:token|config|config:get|authorizations:create|pg:credentials:url|redis:credentials")] },
        "fly" | "flyctl" => const { &[on("auth token"), on("tokens create")] },
        "netlify" | "ntl" => const { &[on("env:get"), on("env:list").with("--plain --json")] },
        "railway" => const { &[on("variables").unless("--set"), RUNS_ENV] },
        "firebase" => const { &[on("functions:secrets:access|apphosting:secrets:access|login:ci")] },
        "wrangler" | "databricks" | "hf" => const { &[on("auth token")] },
        "terraform" | "tofu" | "terragrunt" => const { &[on("state pull"), on("output *"), on("output")
            .with("-json --json"), on("show").with("-json --json")] },
        "pulumi" => const { &[on("config|stack").with("--show-secrets")] },
        "npm" | "pnpm" | "yarn" => const { &[on("token create"), on("config get *npmAuthToken")] },
        "security" => const { &[on("find-generic-password|find-internet-password").with("-w -g"), on("dump-keychain")
            .with("-d"), on("export").unless("-o")] },
        "secret-tool" => const { &[on("lookup|search")] },
        "keyring" => const { &[on("get")] },
        "keyctl" => const { &[on("print|pipe|read")] },
        "kwallet-query" => const { &[on("*").with("-r --read-password")] },
        "systemd-creds" => const { &[on("cat|decrypt")] },
        "pass" | "gopass" | "passage" => const { &[on("*").unless("-c --clip")] },
        "op" => const { &[on("read|inject").unless("-o --out-file"), on("item get")
            .with("--reveal --otp --format --fields --field"),
            on("document get").unless("-o --out-file"), on("signin").with("--raw"), RUNS_ENV.with("--no-masking")] },
        "bw" | "rbw" => const { &[on("get|code"), on("list items"), on("unlock").with("--raw"), on("export")
            .with("--raw")] },
        "bws" => const { &[on("secret get|list"), RUNS_ENV] },
        "lpass" => const { &[on("show|export").unless("-c --clip --username --url --id --name")] },
        "keepassxc-cli" => const { &[on("show").with("-s --show-protected -a --attributes -t --totp"), on("export")] },
        "vault" | "bao" => const { &[on("kv get"), on("read|unwrap"), on("print token"), on("token create|lookup")] },
        "doppler" => const { &[on("secrets").unless("--only-names set delete upload"), on("configure get token"),
            RUNS_ENV] },
        "infisical" => const { &[on("secrets").unless("set delete folders generate-example-env"), on("export"),
            RUNS_ENV] },
        "chamber" => const { &[on("read|export|env"), RUNS_ENV] },
        "aws-vault" => const { &[on("export"), on("exec").with("-j --json"), RUNS_ENV] },
        "sops" => const { &[on("decrypt").unless("-i --in-place --output"), on("*").with("-d --decrypt")
            .unless("-i --in-place --output")] },
        "ansible-vault" => const { &[on("view")] },
        "rails" => const { &[on("credentials:show|credentials:fetch")] },
        "gpg" | "gpg2" => const { &[on("").with("--export-secret-keys --export-secret-key --export-secret-subkeys")
            .unless("-o --output")] },
        _ if program.starts_with("docker-credential-") || program.starts_with("git-credential-") => const { &[on("get")] },
        _ => &[],
    }
}

/// What `pass` does besides showing an entry.
const PASS_VERBS: &str =
    "init ls list find search insert add edit rm remove delete mv rename cp copy git help version sync";
/// A subcommand starts among this many operands, after the values of the program's own options.
const MOST_LEADING: usize = 8;

/// What flows into the output, if this call prints a secret.
pub fn printed(program: &str, arguments: &[Text]) -> Option<Flow> {
    let stores = Some(stores(program)).filter(|stores| !stores.is_empty())?;
    let words: Vec<&str> = arguments[1..].iter().map(|word| &**word).collect();
    let (words, command) = words.split_at(words.iter().position(|word| *word == "--").unwrap_or(words.len()));
    let (operands, lists) = (operands(words), matches!(command, [_, "env"] | [_, "printenv", ..]));
    let store = stores.iter().find(|store| (lists || !store.runs_command) && store.fits(words, &operands))?;
    let is_harmless = match program {
        "pass" | "gopass" | "passage" => is_among(operands[0], PASS_VERBS),
        "kubectl" | "oc" | "k3s" | "microk8s" if store.verbs.starts_with("get") => !prints_data(words),
        "aws" | "az" => value_of(words, "--query").is_some_and(|query| !may_select_secret(query)),
        // A named output is printed even if it is sensitive, and only its name can tell whether it is.
        "terraform" | "tofu" | "terragrunt" if store.verbs == "output *" => {
            !operands.iter().any(|name| may_name_secret(name))
        }
        "git" => !operands[0].starts_with("credential"),
        _ => operands.first() == Some(&"help"),
    };
    // Only the table's own words name it, since an operand may be anything.
    let verbs = store.verbs.split(' ').filter_map(|globs| globs.split('|').find(|verb| operands.contains(verb)));
    let name = [program].into_iter().chain(verbs).collect::<Vec<_>>().join(" ");
    (!is_harmless)
        .then(|| Flow { settings: name.contains(" export") || name.ends_with(" env"), ..Flow::credential(name) })
}

/// The words that are no options, without the values of those that commonly stand inside a subcommand.
fn operands<'w>(words: &[&'w str]) -> Vec<&'w str> {
    let valued = "-n -o -l -C --namespace --output --selector --context --profile --region --project";
    let is_operand = |at: &usize| !words[*at].starts_with('-') && (*at == 0 || !is_among(words[at - 1], valued));
    (0..words.len()).filter(is_operand).map(|at| words[at]).collect()
}

impl Store {
    fn fits(&self, words: &[&str], operands: &[&str]) -> bool {
        let verbs: Vec<&str> = self.verbs.split_whitespace().collect();
        let is = |globs: &str, word: &str| globs.split('|').any(|glob| pattern::matches(glob, word));
        let is_run = |run: &[&str]| run.iter().zip(&verbs).all(|(word, globs)| is(globs, word));
        let is_named = verbs.is_empty() || operands.windows(verbs.len()).take(MOST_LEADING).any(is_run);
        let has = |options: &str| words.iter().any(|word| options.split(' ').any(|option| is_option(word, option)));
        is_named && (self.only_with.is_empty() || has(self.only_with)) && (self.unless.is_empty() || !has(self.unless))
    }
}

/// Whether a word gives the option: alone, with its value, or as a letter among a few.
fn is_option(word: &str, option: &str) -> bool {
    let rest = word.strip_prefix(option);
    let is_letter = option.len() == 2 && option.starts_with('-');
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('=') || option == "-o")
        || (is_letter
            && word.len() <= 4
            && word.strip_prefix('-').is_some_and(|own| !own.contains('-') && own.contains(&option[1..])))
}

fn value_of<'w>(words: &[&'w str], options: &str) -> Option<&'w str> {
    words.iter().enumerate().rev().find_map(|(at, word)| {
        let attached = options.split(' ').find_map(|option| word.strip_prefix(option))?;
        if attached.is_empty() { words.get(at + 1).copied() } else { Some(attached.trim_start_matches('=')) }
    })
}

/// Whether kubectl's output format takes in a secret's data.
fn prints_data(words: &[&str]) -> bool {
    let format = value_of(words, "--template").or(value_of(words, "--output -o")).unwrap_or_default();
    let rest = format.replace("metadata", "");
    !is_among(format, "name wide")
        && (rest.contains("data")
            || rest.contains("annotations")
            || !(format.contains(".metadata") || format.contains(".type")))
}

fn may_name_secret(output: &str) -> bool {
    !is_known(output)
        || says_secret(output)
        || ["connection", "kube", "database_url"].iter().any(|word| output.contains(word))
}

/// Whether a JMESPath query may pick more than names, dates and identifiers.
fn may_select_secret(query: &str) -> bool {
    let last = query.rsplit('.').next().unwrap_or_default().to_lowercase();
    query.contains([',', '{'])
        || !["name", "arn", "id", "date", "expiration", "expireson", "version", "tenant"]
            .iter()
            .any(|end| last.ends_with(end))
}
