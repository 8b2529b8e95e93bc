//! `grep`, and those that search compressed files.

use crate::process::Process;
use crate::programs::common::search::*;
use crate::programs::row::row;
use crate::programs::{Call, Flag, Role, Row};
use crate::regex::Flavour;

const FIXED_STRINGS: Flag = Flag::new("-F --fixed-strings");
const EXTENDED_REGEXP: Flag = Flag::new("-E --extended-regexp");
const DIRECTORIES: Flag = Flag::new("-d= --directories=");

const NAMES: &str = "grep egrep fgrep ggrep rgrep zgrep zegrep zfgrep bzgrep bzegrep bzfgrep xzgrep xzegrep xzfgrep \
                     zstdgrep \
         zipgrep";

pub const ROWS: &[Row] = &[row(NAMES, "grep -rn -e a --include '*.py' .")
    .takes_secrets()
    .options(&[("-r --recursive", Role::Recursive), ("-q -c --quiet --silent --count", Role::Summarise)])
    .flags(&[
        REGEXP, FILES_WITH_MATCHES, WITHOUT_MATCH, FILES_WITHOUT_MATCH, LINE_NUMBER, LINE_PREFIX, NULL_DATA,
        ONLY_MATCHING, CONTEXT, MAX_COUNT, WHOLE_WORD, FILE, LINE_REGEXP, INVERT_MATCH, IGNORE_CASE, OLD_IGNORE_CASE,
        PERL_REGEXP, DEREFERENCE_RECURSIVE, INCLUDE, EXCLUDE, EXCLUDE_DIR, GREP_NULL, NULL, FIXED_STRINGS,
        EXTENDED_REGEXP, DIRECTORIES,
    ])
    .also("-D= --devices= --exclude-from= --label= --binary-files=")
    .model(run)];

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let flavour = match call.name() {
        name if name.ends_with("fgrep") || call.has(FIXED_STRINGS) => Flavour::Fixed,
        name if name.ends_with("egrep") || call.has([EXTENDED_REGEXP, PERL_REGEXP]) => Flavour::Extended,
        _ => Flavour::Basic,
    };
    let recursive = call.has_role(Role::Recursive)
        || call.name() == "rgrep"
        || call.value(DIRECTORIES).is_some_and(|action| &**action == "recurse");
    let mut search = Search::new(call, flavour);
    search.recursive = recursive;
    search.run(process);
}
