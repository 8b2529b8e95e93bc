//! Programs that run a command on another machine or in a container.

use crate::process::{Detail, Elsewhere, Manner, Process, Work};
use crate::text::Text;

#[derive(Clone, Copy)]
pub enum Input {
    Passed,
    Withheld,
}

impl Input {
    pub fn passed_if(is_passed: bool) -> Self {
        if is_passed { Self::Passed } else { Self::Withheld }
    }
}

pub fn run_elsewhere<'a>(process: &mut dyn Process<'a>, place: &Elsewhere, input: Input, work: Work<'_, 'a>) {
    // A file behind standard input is this machine's, so it is read here.
    let input = match input {
        Input::Passed => process.input(Detail::Start),
        Input::Withheld => Text::default(),
    };
    process.within(Manner::Elsewhere(place), &mut |process| {
        process.set_input(input.clone());
        work(process);
    });
}
