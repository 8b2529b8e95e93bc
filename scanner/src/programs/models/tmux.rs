//! `tmux` and `screen`.

use crate::process::{Manner, Process};
use crate::programs::row::{row, wrapper};
use crate::programs::secrets::run_unknown;
use crate::programs::{Call, Flag, Row};
use crate::text::Text;

const TMUX: Row = row("tmux", "").options_first().flags(&[DIRECTORY]).also("-f= -L= -S= -T=");

const TMUX_WINDOW: Row =
    row("tmux", "").options_first().flags(&[DIRECTORY]).also("-e= -F= -l= -n= -p= -s= -t= -x= -y=");

const DIRECTORY: Flag = Flag::new("-c=");

pub const ROWS: &[Row] = &[wrapper("tmux screen", "tmux new -d 'rm notes.txt'").model(run)];

/// tmux and screen run a command, or type text into a shell whose directory is not known here.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let starts_a_command = |word: &Text| ["new", "split", "run", "respawn"].iter().any(|verb| word.starts_with(verb));
    let own = Call::parse(&TMUX, call.arguments).operands;
    if call.name() == "tmux" && own.first().is_some_and(starts_a_command) && !own.iter().any(|word| word.ends_with(';'))
    {
        let window = Call::parse(&TMUX_WINDOW, &own);
        window.values(DIRECTORY).for_each(|directory| process.enter(directory));
        return match &window.operands[..] {
            [text] => process.run_in_shell(text),
            words => process.run(words),
        };
    }
    for text in call.arguments[1..].iter().filter(|text| text.contains(' ')) {
        process.within(Manner::Guess, &mut |process| process.run_in_shell(text));
    }
    run_unknown(process, call.arguments);
}
