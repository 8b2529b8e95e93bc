//! The `shellsieve` command.

mod agents;
mod allowance;
mod arguments;
mod clock;
mod commands;
mod diagnostic;
mod hook;
mod install;
mod log;
mod project;
mod redaction;
mod sandbox;
mod sessions;
mod state;
mod terminal;
mod trust;
mod tuning;

use std::process::ExitCode;

use arguments::Command;

/// For a block, and for any error: a caller that checks only the status then fails closed.
const BLOCKED: u8 = 2;

fn main() -> ExitCode {
    // A panic in the scanner becomes a verdict that names it, so the default report would only be noise.
    std::panic::set_hook(Box::new(|_| {}));
    let result = std::panic::catch_unwind(|| {
        let is_warden = std::env::args_os().nth(1).is_some_and(|first| first == sandbox::WARDEN);
        if is_warden { sandbox::warden::run() } else { run(Command::from_process()) }
    });
    match result.unwrap_or_else(|_| Err(anyhow::anyhow!("internal error"))) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("shellsieve: {}", terminal::printable(&format!("{error:#}")));
            ExitCode::from(BLOCKED)
        }
    }
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Check(check) => commands::check::run(check),
        Command::Explain(explain) => commands::explain::run(explain),
        Command::Run { options, command } => commands::run::run(&options, &command),
        Command::Policy { options, action } => commands::policy::run(&options, action),
        Command::Hook(hook) => commands::hook::run(hook),
        Command::Init(installation) => commands::init::install(&installation),
        Command::Uninstall(installation) => commands::init::uninstall(&installation),
        Command::Doctor => commands::doctor::run(),
        Command::Log { format, summary: true, .. } => commands::log::summarise(format),
        Command::Log { last, format, summary: false } => commands::log::run(last, format),
        Command::Replay(replay) => commands::replay::run(&replay),
        Command::AllowOnce { code } => commands::allow_once::run(&code),
        Command::Completions { shell } => commands::manual::completions(shell),
        Command::Man => commands::manual::man_page(),
        Command::Halt => commands::halt::halt(),
        Command::Resume => commands::halt::resume(),
    }
}
