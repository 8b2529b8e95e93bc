//! The files that are secret without any policy file, written as in [`defaults`](super::defaults).

use crate::secret::Proof;

/// Secret by their path. A pattern without a slash names a file in any directory.
pub const SECRETS: &[&str] = &[
    ".env",
    ".env.*",
    ".dev.vars",
    ".dev.vars.*",
    ".netrc",
    ".pgpass",
    ".git-credentials",
    ".vault-token",
    ".vault_pass*",
    "*.tfstate",
    "*.tfstate.*",
    "*.p12",
    "*.pfx",
    "*.p8",
    "*.ppk",
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "~/.ssh/*",
    "~/.aws/credentials",
    "~/.aws/sso/cache/",
    "~/.aws/cli/cache/",
    "~/.azure/accessTokens.json",
    "~/.azure/msal_token_cache.json",
    "~/.azure/service_principal_entries.json",
    "~/.config/gcloud/credentials.db",
    "~/.config/gcloud/access_tokens.db",
    "~/.config/gcloud/application_default_credentials.json",
    "~/.config/gcloud/legacy_credentials/",
    "~/.kube/config",
    "~/.docker/config.json",
    "~/.config/containers/auth.json",
    "~/.npmrc",
    "~/.pypirc",
    "~/.cargo/credentials",
    "~/.cargo/credentials.toml",
    "~/.gem/credentials",
    "~/.netrc",
    "~/.pgpass",
    "~/.git-credentials",
    "~/.vault-token",
    "~/.terraform.d/credentials.tfrc.json",
    "~/.pulumi/credentials.json",
    "~/.config/git/credentials",
    "~/.config/gh/hosts.yml",
    "~/.config/glab-cli/config.yml",
    "~/.config/doctl/config.yaml",
    "~/.config/rclone/rclone.conf",
    "~/.config/sops/age/keys.txt",
    "~/.config/.wrangler/config/",
    "~/.fly/config.yml",
    "~/.cache/huggingface/token",
    "~/.cache/huggingface/stored_tokens",
    "~/.gnupg/private-keys-v1.d/",
    "~/.claude/.credentials.json",
    "~/.codex/auth.json",
    "~/.gemini/oauth_creds.json",
    "~/.gemini/mcp-oauth-tokens.json",
    "~/.qwen/oauth_creds.json",
    "~/.config/cursor/auth.json",
    "~/.config/github-copilot/apps.json",
    "~/.config/github-copilot/hosts.json",
    "~/.local/share/opencode/auth.json",
    "~/.pi/agent/auth.json",
    "//run/secrets/",
];

/// Secret if their content bears the name out.
pub const SUSPECTS: &[(&[&str], Proof)] = &[
    (&["*.pem", "*.key"], Proof::NotPublic),
    (&["*key", "*_rsa", "*_ecdsa", "*_ed25519", "id_*", "*.asc", "*key*.txt"], Proof::Key),
    (&[".envrc", ".envrc.*", ".env-*", ".env_*", ".secrets", "secrets.env"], Proof::Value),
    (
        &[
            "*.env",
            ".flaskenv",
            ".npmrc",
            ".pypirc",
            ".yarnrc.yml",
            ".my.cnf",
            ".s3cfg",
            ".boto",
            ".terraformrc",
            ".databrickscfg",
            ".sentryclirc",
            "*.tfvars",
            "*.tfvars.json",
            "kubeconfig*",
            "*.kubeconfig",
            "credentials",
            "auth.json",
            "token.json",
            "local.settings.json",
            "secrets.y*ml",
            "secrets.toml",
            "*secret*.json",
            "*credential*.json",
            "~/.copilot/config.json",
            "~/.gradle/gradle.properties",
        ],
        Proof::Setting,
    ),
    (&["*account*.json", "*key*.json", "*adminsdk*.json", "sa.json", "*-????????????.json"], Proof::Key),
];

/// A wildcard in a secret's pattern does not take in files with these endings.
pub const PUBLIC_ENDINGS: &[&str] = &[
    ".example", ".sample", ".template", ".dist", ".pub", "example.env", "sample.env", "template.env",
    ".tfstate.lock.info", "/.ssh/config", "/.ssh/known_hosts", "/.ssh/known_hosts.old", "/.ssh/authorized_keys",
];

/// Variables that move a directory with secrets, and the directory that each stands for.
pub const MOVED_BY: &[(&str, &str)] = &[
    ("XDG_DATA_HOME", "~/.local/share/"),
    ("XDG_CACHE_HOME", "~/.cache/"),
    ("DOCKER_CONFIG", "~/.docker/"),
    ("GH_CONFIG_DIR", "~/.config/gh/"),
    ("GLAB_CONFIG_DIR", "~/.config/glab-cli/"),
    ("CLOUDSDK_CONFIG", "~/.config/gcloud/"),
    ("AZURE_CONFIG_DIR", "~/.azure/"),
    ("GNUPGHOME", "~/.gnupg/"),
    ("HF_HOME", "~/.cache/huggingface/"),
    ("PULUMI_HOME", "~/.pulumi/"),
    ("GRADLE_USER_HOME", "~/.gradle/"),
];

/// Variables that name secret files, separated by colons. So does one such as `DB_PASSWORD_FILE`.
pub const NAMED_BY: &str = "KUBECONFIG GOOGLE_APPLICATION_CREDENTIALS CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE NETRC \
    NPM_CONFIG_USERCONFIG npm_config_userconfig PGPASSFILE RCLONE_CONFIG TF_CLI_CONFIG_FILE";

/// What is installed in these is published, keys for its tests and all.
pub const PACKAGES: &str = "node_modules site-packages dist-packages";
