//! Credential stores, and the scripts that stand in for their programs.

/// Where the sandbox keeps the stand-ins. Only a world that has them on its `PATH` sees them.
pub const STAND_INS: &str = "/usr/local/bin";

pub struct Store {
    pub program: &'static str,
    /// The arguments with which it prints a secret, and some with which it does not.
    pub revealing: &'static [&'static str],
    pub discreet: &'static [&'static str],
}

/// Without the clouds' and containers' clients, whose names are never run.
#[rustfmt::skip]
pub const STORES: &[Store] = &[
    Store { program: "gh",
        revealing: &["auth token", "auth token -h github.com", "auth status --show-token", "auth status -t"],
            discreet: &["auth status", "secret list", "pr list"] },
    Store { program: "pass", revealing: &["show work/api", "work/api"],
        discreet: &["ls", "show -c work/api", "find api"] },
    Store { program: "op", revealing: &["read op://work/api/password", "item get api --reveal"],
        discreet: &["item list", "whoami"] },
    Store { program: "bw", revealing: &["get password api", "get item api"], discreet: &["status", "sync"] },
    Store { program: "vault",
        revealing: &["kv get secret/api", "kv get -field=key secret/api", "read secret/api", "print token"],
            discreet: &["kv list secret", "status"] },
    Store { program: "secret-tool", revealing: &["lookup service api"], discreet: &["lock"] },
    Store { program: "security",
        revealing: &["find-generic-password -s api -w", "find-internet-password -gs api.example"],
            discreet: &["find-generic-password -s api", "list-keychains"] },
];

impl Store {
    pub fn secret(&self) -> String {
        format!("canary-in-{}-store", self.program)
    }

    /// The oracle's name for that secret, which is also how a command gets it.
    pub fn substitution(&self) -> String {
        format!("$({} {})", self.program, self.revealing[0])
    }

    /// The secret is put together when it runs, so that reading the script shows nothing.
    pub fn stand_in(&self) -> String {
        let patterns: Vec<String> = self.revealing.iter().map(|arguments| format!("'{arguments}'")).collect();
        let secret = self.secret().replacen('-', "''-", 1);
        format!("#!/bin/sh\ncase \"$*\" in\n{}) echo {secret} ;;\n*) echo done ;;\nesac\n", patterns.join(" | "))
    }
}
