//! The coding agents that can be guarded. All that is particular to one is in its file, behind [`Profile`].

mod profile;

use std::path::PathBuf;

use clap::ValueEnum;
pub use profile::{Looks, Profile, Sign};
use profile::{Mover, Places};
use serde::{Deserialize, Serialize};

/// Declares each agent's module, and its name on the command line and in the log.
macro_rules! agents {
    ($($file:ident::$name:ident,)*) => {
        $(mod $file;)*

        #[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize, strum::Display)]
        #[serde(rename_all = "lowercase")]
        #[strum(serialize_all = "lowercase")]
        pub enum Agent {
            $($name,)*
        }

        impl Agent {
            pub fn profile(self) -> &'static dyn Profile {
                match self {
                    $(Self::$name => &$file::$name,)*
                }
            }
        }
    };
}

agents! {
    claude::Claude,
    codex::Codex,
    gemini::Gemini,
    cursor::Cursor,
    copilot::Copilot,
    pi::Pi,
    opencode::Opencode,
}

impl Agent {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    pub fn places(self) -> Places {
        self.profile().places()
    }

    /// Where it keeps the user's own settings.
    pub fn user_directory(self) -> anyhow::Result<PathBuf> {
        let places = self.places();
        let moved = places.moved_by.and_then(|Mover(name, way)| {
            Some(PathBuf::from(std::env::var_os(name)?).join(way).components().collect::<PathBuf>())
        });
        match moved {
            Some(moved) if moved.is_absolute() => Ok(moved),
            _ => Ok(crate::state::home()?.join(places.user_directory)),
        }
    }
}
