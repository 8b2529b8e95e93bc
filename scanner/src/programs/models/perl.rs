//! `perl` and `ruby`, which share their options for editing files line by line.

use crate::effect::Form;
use crate::process::{Detail, Manner, Process, StartedShell};
use crate::programs::common::files::{edit, replace_links};
use crate::programs::common::filters::prints_only_names;
use crate::programs::common::streams::read_all;
use crate::programs::inline::tokens::Syntax;
use crate::programs::inline::{ReadProgram, interpret, joined, untyped};
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::{ANY, Text, is_known};

const PROGRAM: Flag = Flag::new("-e=");
const PROGRAM_WITH_FEATURES: Flag = Flag::new("-E=");
const PRINT_LINES: Flag = Flag::new("-p");
const READ_LINES: Flag = Flag::new("-n -a");

pub const ROWS: &[Row] = &[
    row("perl", "perl -pi -e s/a/b/ notes.txt\nperl -e 'unlink \"data.csv\"'")
        .takes_secrets()
        .starts(StartedShell::System)
        .options_first()
        .options(&[("-i?", Role::InPlace)])
        .flags(&[PROGRAM, PROGRAM_WITH_FEATURES, PRINT_LINES, READ_LINES])
        .also("-I= -M? -m? -F? -x? -C? -D? -c")
        .model(run),
    row("ruby", "ruby -e 'File.write(\"build/out\", 1)'")
        .takes_secrets()
        .starts(StartedShell::System)
        .options_first()
        .options(&[("-i?", Role::InPlace), ("-C=", Role::Enter)])
        .flags(&[PROGRAM, PRINT_LINES, READ_LINES])
        .also("-r= -I= -F? -c")
        .model(run),
];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut inline = joined(call.values([PROGRAM, PROGRAM_WITH_FEATURES]));
    let files = &call.operands[usize::from(inline.is_none()).min(call.operands.len())..];
    let drops_values = inline.as_ref().is_some_and(|source| {
        let mask = source.strip_prefix("s/=.*/").and_then(|rest| rest.strip_suffix('/'));
        mask.is_some_and(|mask| is_known(mask) && !mask.contains(['$', '@', '\\', '/']))
    });
    if drops_values && call.has(PRINT_LINES) && !call.has_role(Role::InPlace) && prints_only_names(process, files) {
        return;
    }
    if call.has_role(Role::InPlace) {
        process.within(Manner::As(Form::InPlace(call.row.name())), &mut |process| {
            files.iter().for_each(|file| edit(process, file))
        });
        for (file, suffix) in
            files.iter().flat_map(|file| call.with_role(Role::InPlace).map(move |suffix| (file, suffix)))
        {
            process.write(
                &file.with(if suffix.contains('*') { suffix.replace('*', file) } else { [&**file, suffix].concat() }),
                &Text::new(ANY),
            );
        }
        replace_links(process, files);
    } else if call.has([READ_LINES, PRINT_LINES])
        || inline.as_ref().is_some_and(|source| source.contains("<>") || source.contains("ARGF"))
    {
        let input = read_all(process, files, Detail::Flow);
        process.print(&input.with(ANY));
        // To the code, those files are its input.
        process.set_input(input);
        inline.iter_mut().for_each(|source| source.value.push_str("\n;STDIN"));
    }
    let read: ReadProgram = match call.row.name() {
        "perl" => |code, source, arguments| untyped::read(code, source, arguments, Syntax::Perl),
        _ => |code, source, arguments| untyped::read(code, source, arguments, Syntax::Ruby),
    };
    interpret(process, call, inline, &call.operands, read);
}
