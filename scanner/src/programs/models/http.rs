//! HTTPie and `xh`.

use crate::process::Process;
use crate::programs::common::network::{download, send_by_roles};
use crate::programs::common::streams::print_or_write;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::text::Text;

const RAW: Flag = Flag::new("--raw=");

pub const ROWS: &[Row] = &[row("http https xh httpie", "http --ignore-stdin -o build/out sink.invalid a=1")
    .options(&[("-o= --output=", Role::Write)])
    .flags(&[RAW])
    .also("-a= --auth= --session=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let is_method = |word: &Text| word.chars().all(|c| c.is_ascii_uppercase());
    let [url, items @ ..] = &call.operands[call.operands.iter().take_while(|word| is_method(word)).count()..] else {
        return;
    };
    let (url, input) = (
        &url.with(if url.starts_with(':') { format!("localhost{}", url.value) } else { url.value.clone() }),
        Text::new("-"),
    );
    let is_header = |item: &Text| {
        item.find([':', '=', '@']).is_some_and(|at| item[at..].starts_with(':') && !item[at..].starts_with(":="))
    };
    let items = items
        .iter()
        .chain(call.values(RAW))
        .map(|item| (if is_header(item) { Role::Text } else { Role::Payload }, item));
    send_by_roles(process, url, &items.chain([(Role::Host, url), (Role::Upload, &input)]).collect::<Vec<_>>());
    print_or_write(process, call.with_role(Role::Write), &download());
}
