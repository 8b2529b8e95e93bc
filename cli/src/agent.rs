//! The coding agents that can be guarded.

use std::path::PathBuf;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
    Pi,
    Opencode,
}

impl Agent {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    /// The variable in which the agent tells a hook where the session began.
    pub fn project_variable(self) -> Option<&'static str> {
        match self {
            Self::Claude => Some("CLAUDE_PROJECT_DIR"),
            Self::Gemini => Some("GEMINI_PROJECT_DIR"),
            Self::Cursor => Some("CURSOR_PROJECT_DIR"),
            Self::Codex | Self::Copilot | Self::Pi | Self::Opencode => None,
        }
    }

    /// Whether it runs commands in the user's own shell. The others use bash.
    pub fn follows_login_shell(self) -> bool {
        match self {
            Self::Claude | Self::Codex | Self::Cursor | Self::Opencode => true,
            Self::Gemini | Self::Copilot | Self::Pi => false,
        }
    }

    /// Where it keeps the user's own settings.
    pub fn user_directory(self) -> anyhow::Result<PathBuf> {
        let (usual, moved_by) = match self {
            Self::Claude => (".claude", Some("CLAUDE_CONFIG_DIR")),
            Self::Codex => (".codex", Some("CODEX_HOME")),
            Self::Gemini => (".gemini", None),
            Self::Cursor => (".cursor", None),
            Self::Copilot => (".copilot", Some("COPILOT_HOME")),
            Self::Pi => (".pi/agent", Some("PI_CODING_AGENT_DIR")),
            Self::Opencode => (".config/opencode", None),
        };
        let moved = moved_by.and_then(std::env::var_os).map(PathBuf::from).filter(|moved| moved.is_absolute());
        moved.map_or_else(|| Ok(crate::state::home()?.join(usual)), Ok)
    }
}
