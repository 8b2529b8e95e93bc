//! What looks like a secret: by a setting's name and value, and by a file's content. Nothing here looks at a disk.

mod content;
mod mask;
mod setting;

pub use content::{Proof, has_key, is_plain_line, is_trivial_setting, setting_names};
pub use mask::Mask;
pub use setting::{is_secret_setting, names_secret_file, says_secret};
