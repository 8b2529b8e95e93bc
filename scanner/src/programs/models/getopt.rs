//! `getopt`.

use crate::process::Process;
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::Text;

pub const ROWS: &[Row] = &[row("getopt", "getopt a: -a b").model(run)];

/// Prints its arguments, quoted for `eval set --`.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let given = &call.arguments
        [call.arguments.iter().position(|word| &**word == "--").map_or(2, |at| at + 1).min(call.arguments.len())..];
    let mut words: Vec<Text> = given.iter().map(|word| word.with(word.quoted())).collect();
    words.push(Text::new("--"));
    let mut output = Text::join(&words, " ");
    output.flow.partial = true;
    process.print(&output);
}
