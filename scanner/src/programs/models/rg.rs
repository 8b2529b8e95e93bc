//! ripgrep, `ag` and `ack`.

use crate::process::{Channel, Process, Stream};
use crate::programs::common::search::*;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::regex::Flavour;
use crate::text::{Text, split_quoted};

const FIXED_STRINGS: Flag = Flag::new("-F --fixed-strings");
const HIDDEN: Flag = Flag::new("-. --hidden");

pub const ROWS: &[Row] = &[row("rg ag ack", "rg -n -g '*.py' a src")
    .takes_secrets()
    .options(&[("-q -c --quiet --count --count-matches", Role::Summarise), ("--pre=", Role::Script)])
    .flags(&[
        REGEXP, FILES_WITH_MATCHES, FILES, FILES_WITHOUT_MATCH, LINE_NUMBER, REPLACE, ONLY_MATCHING, CONTEXT,
        MAX_COUNT, WHOLE_WORD, FILE, INVERT_MATCH, IGNORE_CASE, SMART_CASE, PASSTHRU, UNRESTRICTED, GLOB, TYPE,
        RIPGREP_NULL, NULL, FIXED_STRINGS, HIDDEN,
    ])
    .also(
        "-M= -T= -j= -E= -d= --max-columns= --max-depth= --type-not= --type-add= --threads= --encoding= \
               --sort= --color=",
    )
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let flavour = if call.has(FIXED_STRINGS) { Flavour::Fixed } else { Flavour::Extended };
    let unrestricted = call.count(UNRESTRICTED) > 1;
    let hidden = unrestricted || call.has(HIDDEN) || call.name() == "ack";
    let mut search = Search::new(call, flavour);
    search.hidden = hidden;
    search.recursive = !search.files.is_empty() || process.channel(Stream::Input) == Channel::Terminal;
    search.run(process);
}

/// For an agent's search tool. The arguments are quoted as for a shell.
pub fn search_as_ripgrep(process: &mut dyn Process<'_>, arguments: &Text) {
    let words = [vec![Text::new("rg")], split_quoted(arguments, |character| character == ' ')].concat();
    run(process, &Call::parse(&ROWS[0], &words));
}
