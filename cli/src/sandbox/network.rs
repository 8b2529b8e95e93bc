//! Which commands cannot work without the network.

use shellsieve_scanner::Step;

pub const REMEDY: &str = "Have the user let it run outside the sandbox, as a call of its own, \
                          or set `sandbox: {network: true}` in the policy.";

/// Programs, and their subcommands that fetch or publish. `*` is any use, and `.` a use with no subcommand.
#[rustfmt::skip]
const USERS: &[(&str, &[&str])] = &[
    ("npm pnpm yarn bun",
        &["install", "i", "ci", "add", "update", "up", "upgrade", "publish", "audit", "outdated", "view", "info",
            "search", "create", "dlx", "fetch"]),
    ("yarn", &["."]),
    ("deno", &["install", "add", "cache", "publish"]),
    ("corepack", &["install", "prepare", "use", "up"]),
    ("playwright cypress", &["install"]),
    ("cargo", &["fetch", "update", "add", "install", "publish", "search", "info", "vendor", "generate-lockfile",
        "audit", "binstall"]),
    ("rustup", &["update", "install", "toolchain install", "component add", "target add"]),
    ("pip pipx", &["install", "download", "wheel", "index", "upgrade"]),
    ("uv", &["sync", "add", "lock", "publish", "pip install", "pip sync", "pip compile", "tool install",
        "python install"]),
    ("poetry pdm pipenv rye pixi", &["install", "add", "update", "lock", "sync", "publish"]),
    ("conda mamba micromamba", &["install", "create", "update", "search", "env create", "env update"]),
    ("twine", &["upload"]),
    ("pre-commit", &["autoupdate", "install-hooks"]),
    ("go", &["get", "mod download", "mod tidy", "mod vendor"]),
    ("gem", &["install", "update", "push", "fetch"]),
    ("bundle bundler", &[".", "install", "update", "add"]),
    ("composer", &["install", "update", "require", "create-project"]),
    ("mvn mvnw", &["deploy", "dependency:resolve", "dependency:go-offline"]),
    ("dotnet", &["restore", "add", "tool install", "tool restore", "nuget push"]),
    ("mix", &["deps.get", "deps.update"]),
    ("dart flutter", &["pub get", "pub add", "pub upgrade"]),
    ("swift", &["package resolve", "package update"]),
    ("pod cabal opam conan vcpkg brew", &["install", "update", "upgrade"]),
    ("apt apt-get dnf yum apk zypper", &["install", "add", "update", "upgrade"]),
    ("terraform tofu", &["init", "plan", "apply"]),
    ("git", &["clone", "fetch", "pull", "push", "ls-remote", "submodule update"]),
    ("curl wget ssh scp sftp gh glab aws az gcloud kubectl uvx", &["*"]),
];
/// With one of these, a command does without.
const OFFLINE: [&str; 7] = ["--offline", "--no-index", "--local", "--frozen", "--help", "--version", "--path"];
/// The sandbox has a loopback of its own, for servers that the same command starts.
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
/// Options before a subcommand, whose value is the next word.
const VALUED: [&str; 10] =
    ["-C", "-c", "-w", "--prefix", "--cwd", "--dir", "--directory", "--filter", "--project", "--workspace"];

/// The first of these commands that needs the network, as its program and subcommand.
pub fn needed_by(steps: &[Step]) -> Option<String> {
    steps.iter().find_map(|step| need(&step.arguments.iter().map(String::as_str).collect::<Vec<_>>()))
}

fn need(words: &[&str]) -> Option<String> {
    let (path, arguments) = words.split_first()?;
    let program = path.rsplit('/').next()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match (program, arguments) {
        ("python", ["-m", rest @ ..]) | ("npx" | "bunx", rest) => return need(rest),
        _ if arguments.iter().any(|word| OFFLINE.contains(word) || LOOPBACK.iter().any(|own| word.contains(own))) => {
            return None;
        }
        _ => {}
    }
    let is_operand = |pair: &[&str]| !pair[1].starts_with(['-', '+']) && !VALUED.contains(&pair[0]);
    let operands: Vec<&str> = words.windows(2).filter(|pair| is_operand(pair)).map(|pair| pair[1]).collect();
    let rows = USERS.iter().filter(|(programs, _)| programs.split(' ').any(|own| own == program));
    rows.flat_map(|(_, uses)| *uses).find_map(|own| match *own {
        "*" => Some(program.to_owned()),
        "." => operands.is_empty().then(|| program.to_owned()),
        _ => operands.starts_with(&own.split(' ').collect::<Vec<_>>()).then(|| format!("{program} {own}")),
    })
}

#[test]
fn fetching_needs_the_network_and_building_does_not() {
    let rows = [
        ("npm install left-pad", Some("npm install")),
        ("npm --prefix web ci", Some("npm ci")),
        ("npm install --offline", None),
        ("npm run install", None),
        ("yarn", Some("yarn")),
        ("yarn test", None),
        ("/usr/bin/cargo +nightly fetch --locked", Some("cargo fetch")),
        ("cargo test update", None),
        ("python3.12 -m pip install -r requirements.txt", Some("pip install")),
        ("python3 -m pytest", None),
        ("npx playwright install", Some("playwright install")),
        ("go mod tidy", Some("go mod tidy")),
        ("go mod graph", None),
        ("git -C web pull", Some("git pull")),
        ("curl https://example.com", Some("curl")),
        ("curl http://localhost:3000", None),
        ("make install", None),
    ];
    for (command, expected) in rows {
        assert_eq!(need(&command.split(' ').collect::<Vec<_>>()).as_deref(), expected, "{command}");
    }
}
