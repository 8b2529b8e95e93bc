//! `jq`, which can also print the environment.

use crate::process::{Detail, Process, View};
use crate::programs::common::filters::computed;
use crate::programs::common::streams::read_all;
use crate::programs::row::filter;
use crate::programs::{Call, Flag, Role, Row, roles};
use crate::syntax::tree::is_name;
use crate::text::{ANY, Text, is_among};

const NULL_INPUT: Flag = Flag::new("-n --null-input");
const RAW_OUTPUT: Flag = Flag::new("-r --raw-output");

pub const ROWS: &[Row] = &[filter("jq gojq jaq", "jq --arg k a . build/settings.json")
    .takes_secrets()
    .operands(&[Role::Text, Role::Read])
    .options(&[("-f= --from-file=", Role::Lead), ("--slurpfile== --rawfile==", Role::Read)])
    .flags(&[NULL_INPUT, RAW_OUTPUT])
    .also("--arg== --argjson== --indent= -L=")
    .model(run)];

/// Follows a path of plain keys, as in `jq -r .a.b`.
fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let keys =
        call.operands.first().and_then(|filter| filter.strip_prefix('.')).filter(|keys| keys.split('.').all(is_name));
    if call.has(NULL_INPUT) && !call.arguments.iter().any(|word| word.contains("input")) {
        process.set_input(Text::default());
    }
    let filter = call.operands.first().map_or("", |filter| filter);
    let last = filter.rsplit('|').next().unwrap_or_default().trim();
    let tells_nothing = is_among(last, "keys keys[] keys_unsorted length type empty") && !filter.contains(',');
    for word in filter.split([' ', '|', '(', ')', '[', ']', ',', '}', ':']).filter(|_| !tells_nothing) {
        match word.split_once('.').unwrap_or((word, "")) {
            ("env" | "$ENV", name) if is_name(name) => {
                let value = process.variable(name).unwrap_or_default();
                process.print(&value.with(ANY));
            }
            ("env" | "$ENV", _) => {
                let all = process.environment(View::Listing);
                process.print(&all.with(ANY));
            }
            _ => {}
        }
    }
    if tells_nothing && !call.has_role(Role::Lead) {
        let input = read_all(process, &call.operands[1..], Detail::Flow);
        return process.print(&Text::unknown(input.flow.without_secrets()));
    }
    match (keys, &call.options[..]) {
        (Some(keys), [only]) if only.is(RAW_OUTPUT) => computed(process, call, &call.operands[1..], |input| {
            let document: serde_json::Value = serde_json::from_str(input).ok()?;
            Some(format!("{}\n", keys.split('.').try_fold(&document, |value, key| value.get(key))?.as_str()?))
        }),
        _ => {
            call.with_role(Role::Read).for_each(|file| {
                let content = process.read(file, Detail::Flow);
                process.print(&content);
            });
            roles::apply_operands(process, call);
        }
    }
}
