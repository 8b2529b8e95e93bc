//! Reads sheets as JSON Lines, and prints a line of marks for each case. It runs no command.

use std::error::Error;
use std::io::{self, Write as _};

use shellsieve_rescan::Sheet;

fn main() -> Result<(), Box<dyn Error>> {
    let mut output = io::stdout().lock();
    for line in io::stdin().lines() {
        for marks in serde_json::from_str::<Sheet>(&line?)?.marks()? {
            writeln!(output, "{marks}")?;
        }
    }
    Ok(())
}
