//! `dd`, whose files are in operands such as `of=name`.

use crate::process::{Adding, Detail, Process};
use crate::programs::common::streams::{pass_on, print_or_write, read_all};
use crate::programs::row::row;
use crate::programs::{Call, Row};
use crate::text::ANY;

pub const ROWS: &[Row] = &[row("dd gdd", "dd if=notes.txt of=build/out bs=1").model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let operand =
        |key: &str| call.operands.iter().rev().find_map(|operand| Some(operand.with(operand.strip_prefix(key)?)));
    let whole =
        call.operands.iter().all(|operand| ["if=", "of=", "bs=", "status="].iter().any(|key| operand.starts_with(key)));
    let mut content = read_all(process, operand("if=").as_slice(), Detail::exact_if(whole));
    if !whole {
        content.value = ANY.into();
    }
    let appends = operand("oflag=").is_some_and(|flags| flags.contains("append"));
    match operand("of=") {
        Some(file) if appends && operand("conv=").is_some_and(|own| own.contains("notrunc")) => {
            process.add_to(&file, &content, Adding::AtEnd)
        }
        file => print_or_write(process, file.iter(), &content),
    }
    if whole {
        pass_on(process, operand("if=").as_slice(), operand("of=").as_ref());
    }
}
