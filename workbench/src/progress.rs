//! Progress bars. They show only at a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bar(length: usize, doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
