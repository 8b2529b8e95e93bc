//! `shellsieve halt` and `shellsieve resume`.

use std::process::ExitCode;

use anyhow::{Context as _, Result};

use crate::state;
use crate::terminal::{confirm, print};

pub fn halt() -> Result<ExitCode> {
    state::make_private_directory(&state::directory()?)?;
    state::write_atomically(&state::halt_file()?, "", 0o600)?;
    print("Halted. Every guarded call is blocked, in every project, until `shellsieve resume`.")?;
    Ok(ExitCode::SUCCESS)
}

pub fn resume() -> Result<ExitCode> {
    if state::is_halted()? {
        confirm("Let agents run commands again?")?;
        let file = state::halt_file()?;
        std::fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
        print("Resumed.")?;
    } else {
        print("Nothing is halted.")?;
    }
    Ok(ExitCode::SUCCESS)
}
