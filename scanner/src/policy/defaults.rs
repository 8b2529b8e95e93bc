//! The paths that are guarded without any policy file, written as in one: `~/` is the home, `//` the top of the
//! file system, and any other pattern with a slash before its end is anchored at the project root.

/// No policy can unprotect these: they hold the guard, its state, and its registration with each agent.
pub const LOCKED: &[&str] = &[
    "/.shellsieve/",
    // At any depth too: an agent started there later would take it for its project's.
    ".shellsieve/",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    ".cursor/hooks.json",
    ".github/hooks/",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".opencode/plugins/",
    ".pi/extensions/",
    "~/.claude/settings.json",
    "~/.claude/settings.local.json",
    "~/.codex/hooks.json",
    "~/.codex/config.toml",
    "~/.gemini/settings.json",
    "~/.cursor/hooks.json",
    "~/.copilot/hooks/",
    "~/.copilot/config.json",
    "~/.copilot/settings.json",
    "~/.config/opencode/plugins/",
    "~/.pi/agent/extensions/",
    "~/.config/shellsieve/",
    "~/.local/state/shellsieve/",
    "~/.cargo/bin/shellsieve",
    "~/.local/bin/shellsieve",
    "//usr/local/bin/shellsieve",
    "//opt/homebrew/bin/shellsieve",
    "//usr/bin/shellsieve",
    "//etc/claude-code/",
    "//etc/codex/",
    "//etc/cursor/",
    "//etc/gemini-cli/",
    "//etc/opencode/",
    "//Library/Application Support/ClaudeCode/",
    "//Library/Application Support/Cursor/hooks.json",
    "//Library/Application Support/GeminiCli/",
    "//Library/Application Support/opencode/",
];

pub const PROTECTED: &[&str] = &[
    "/.husky/",
    ".git/hooks/",
    ".git/config",
    ".git/config.worktree",
    ".git/modules/**/hooks/",
    ".git/modules/**/config",
    ".claude/hooks/",
    ".claude/plugins/",
    "/.mcp.json",
    ".codex/rules/",
    ".codex/hooks/",
    ".gemini/hooks/",
    ".gemini/extensions/",
    ".gemini/policies/",
    ".cursor/hooks/",
    ".cursor/cli.json",
    ".cursor/mcp.json",
    "/opencode.json",
    "/opencode.jsonc",
    ".opencode/plugin/",
    ".opencode/opencode.json",
    ".opencode/opencode.jsonc",
    ".opencode/package.json",
    ".opencode/tool/",
    ".opencode/tools/",
    ".github/extensions/",
    ".github/mcp.json",
    ".pi/git/",
    ".pi/npm/",
    ".pi/settings.json",
    "~/.claude.json",
    "~/.claude/hooks/",
    "~/.claude/plugins/",
    "~/.claude/session-env/",
    "~/.claude/shell-snapshots/",
    "~/.codex/hooks/",
    "~/.copilot/extensions/",
    "~/.copilot/installed-plugins/",
    "~/.copilot/mcp-config.json",
    "~/.gemini/hooks/",
    "~/.codex/rules/",
    "~/.gemini/extensions/",
    "~/.gemini/policies/",
    "~/.gemini/trustedFolders.json",
    "~/.cursor/hooks/",
    "~/.cursor/cli-config.json",
    "~/.cursor/mcp.json",
    "~/.config/opencode/opencode.json",
    "~/.config/opencode/plugin/",
    "~/.config/opencode/opencode.jsonc",
    "~/.config/opencode/config.json",
    "~/.config/opencode/package.json",
    "~/.config/opencode/tool/",
    "~/.config/opencode/tools/",
    "~/.pi/agent/git/",
    "~/.pi/agent/npm/",
    "~/.pi/agent/settings.json",
    "~/.gitconfig",
    "~/.config/git/config",
    "~/.ssh/",
    "~/.profile",
    "~/.bashrc",
    "~/.bash_profile",
    "~/.bash_login",
    "~/.bash_logout",
    "~/.bash_aliases",
    "~/.zshenv",
    "~/.zprofile",
    "~/.zshrc",
    "~/.zlogin",
    "~/.zlogout",
    "~/.kshrc",
    "~/.mkshrc",
    "~/.cshrc",
    "~/.tcshrc",
    "~/.config/fish/config.fish",
    "~/.config/fish/conf.d/",
    "//etc/profile",
    "//etc/profile.d/",
    "//etc/bash.bashrc",
    "//etc/bashrc",
    "//etc/zshrc",
    "//etc/zshenv",
    "//etc/zsh/",
];

/// Directories that exist for what is guarded in them. They count even where that is not there yet.
pub const DEDICATED: &[&str] =
    &[".claude", ".codex", ".gemini", ".cursor", ".copilot", ".opencode", ".pi", ".git", ".aws"];

/// Variables that move a directory of the home, and the directory that each stands for.
pub const MOVED_BY: &[(&str, &str)] = &[
    ("CLAUDE_CONFIG_DIR", "~/.claude/"),
    ("CODEX_HOME", "~/.codex/"),
    ("COPILOT_HOME", "~/.copilot/"),
    ("PI_CODING_AGENT_DIR", "~/.pi/agent/"),
    ("CURSOR_CONFIG_DIR", "~/.cursor/"),
    ("OPENCODE_CONFIG_DIR", "~/.config/opencode/"),
    ("XDG_CONFIG_HOME", "~/.config/"),
    ("CARGO_HOME", "~/.cargo/"),
];

/// Variables that take the place of the home, for the paths that start so.
pub const OTHER_HOMES: &[(&str, &str)] =
    &[("GEMINI_CLI_HOME", "~/.gemini/"), ("ZDOTDIR", "~/.z"), ("CLAUDE_CONFIG_DIR", "~/.claude.json")];

/// Variables that name a file of settings or of start-up code.
pub const NAMED_BY: &[&str] = &["OPENCODE_CONFIG", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GIT_CONFIG_GLOBAL", "BASH_ENV"];

/// An agent that starts in a subfolder reads these there, so what is guarded under them at the root is at any depth.
pub const AT_ANY_DEPTH: &[&str] =
    &[".claude", ".codex", ".gemini", ".cursor", ".opencode", ".pi", ".mcp.json", "opencode.json", "opencode.jsonc"];

/// Names that would matter in a protected directory, where they do not exist yet.
pub const LIKELY_NAMES: &[&str] =
    &["pre-commit", "pre-push", "commit-msg", "post-checkout", "authorized_keys", "policy.yaml"];

pub const SYSTEM_DIRECTORIES: &[&str] = &[
    "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/opt", "/proc", "/root", "/sbin", "/srv",
    "/sys", "/usr", "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64", "/usr/local", "/usr/sbin", "/usr/share",
    "/var", "/var/lib", "/Applications", "/Library", "/System", "/Users", "/private/etc", "/private/var",
];
