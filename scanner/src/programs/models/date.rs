//! `date`: prints the shape of its format.

use crate::process::{Detail, Process};
use crate::programs::common::streams::print_lines;
use crate::programs::row::row;
use crate::programs::{Call, Role, Row};
use crate::text::{FRESH, Text, WORD, date_shape, is_among};

pub const ROWS: &[Row] = &[row("date gdate", "date -d @0 +%Y")
    .options(&[("-f= --file=", Role::Read)])
    .also("-d= -r= -s= -v= -I? --date= --reference=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let format = call.operands.iter().find_map(|operand| operand.strip_prefix('+'));
    let is_day =
        call.arguments.iter().any(|word| is_among(word, "-I -Idate --iso-8601 --iso-8601=date --rfc-3339=date"));
    let mut output = Text::new(date_shape(format.unwrap_or(if is_day { "%F" } else { "%c" })));
    if call.arguments.iter().any(|word| ["-d", "--date", "-r", "--ref"].iter().any(|start| word.starts_with(start))) {
        // Another time than now may well be in a name.
        output.value = output.replace(FRESH, &WORD.to_string());
    }
    // Each line of such a file comes back in an error message.
    for file in call.with_role(Role::Read) {
        let content = process.read(file, Detail::Flow);
        process.print_error(&content);
    }
    print_lines(process, [output], '\n');
}
