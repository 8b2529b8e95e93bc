//! `corpus --full`: what a second core gains, on an even share of the product.

use std::path::Path;

use anyhow::Result;

use super::cores::{GAIN_COLUMNS, Scaling};
use crate::scratch::Scratch;

const ONE_IN: &str = "199";

pub fn run(scratch: &Scratch) -> Result<()> {
    let xtask = std::env::current_exe()?;
    let command = || {
        let mut command = scratch.command(&xtask);
        command.args(["corpus", "--full", "--one-in", ONE_IN]);
        command
    };
    let Scaling { one_thread, two_threads, gain, gain_of_processes } =
        Scaling::measure(command, Path::new("/dev/null"))?;
    println!("\n| `corpus --full` | One thread | Two threads | {GAIN_COLUMNS} |\n|---|--:|--:|--:|--:|");
    println!("| One cell in {ONE_IN} | {one_thread:.2} s | {two_threads:.2} s | {gain} | {gain_of_processes} |");
    Ok(())
}
