//! `grep` and its kin. A search shows a secret only if it would really print one of its lines.

use super::files::{bytes_on_disk, is_binary, is_in_missing_directory};
use super::streams::{detail_of_output, print_lines, read_all, read_for_filter, some_lines};
use crate::effect::TOO_LARGE;
use crate::path::{self, Resolved};
use crate::pattern;
use crate::process::{Circumstance, Detail, Follow, InGit, Kind, MOST_WORDS, Process, SecretFiles, Skipping};
use crate::programs::{Call, Flag, Role};
use crate::regex::{self, Flavour};
use crate::spelling::Spelled;
use crate::text::{ANY, Flow, NUMBER, Text, is_known};

/// A larger secret is taken to have a line that matches.
const MOST_SEARCHED: usize = 16 << 20;

pub const REGEXP: Flag = Flag::new("-e= --regexp=").role(Role::Lead);
pub const FILES_WITH_MATCHES: Flag = Flag::new("-l --files-with-matches");
pub const WITHOUT_MATCH: Flag = Flag::new("-L");
pub const FILES: Flag = Flag::new("--files").role(Role::Lead);
pub const FILES_WITHOUT_MATCH: Flag = Flag::new("--files-without-match");
pub const LINE_NUMBER: Flag = Flag::new("-n");
pub const LINE_PREFIX: Flag = Flag::new("-H -b --line-number");
pub const NULL_DATA: Flag = Flag::new("-z");
pub const REPLACE: Flag = Flag::new("-r= --replace=");
pub const ONLY_MATCHING: Flag = Flag::new("-o --only-matching");
pub const CONTEXT: Flag = Flag::new("-A= -B= -C= --after-context= --before-context= --context=");
pub const MAX_COUNT: Flag = Flag::new("-m= --max-count=");
pub const WHOLE_WORD: Flag = Flag::new("-w -x --word-regexp");
pub const FILE: Flag = Flag::new("-f= --file=").role(Role::Lead);
pub const LINE_REGEXP: Flag = Flag::new("--line-regexp");
pub const INVERT_MATCH: Flag = Flag::new("-v --invert-match");
pub const IGNORE_CASE: Flag = Flag::new("-i --ignore-case");
pub const OLD_IGNORE_CASE: Flag = Flag::new("-y");
pub const SMART_CASE: Flag = Flag::new("-S --smart-case");
pub const PERL_REGEXP: Flag = Flag::new("-P --perl-regexp");
pub const PASSTHRU: Flag = Flag::new("--passthru");
pub const DEREFERENCE_RECURSIVE: Flag = Flag::new("-R --dereference-recursive").role(Role::Recursive);
pub const UNRESTRICTED: Flag = Flag::new("-u --unrestricted");
pub const GLOB: Flag = Flag::new("-g= --glob= --iglob=");
pub const INCLUDE: Flag = Flag::new("--include=");
pub const EXCLUDE: Flag = Flag::new("--exclude=");
pub const TYPE: Flag = Flag::new("-t= --type=");
pub const EXCLUDE_DIR: Flag = Flag::new("--exclude-dir=");
pub const GREP_NULL: Flag = Flag::new("-Z");
pub const RIPGREP_NULL: Flag = Flag::new("-0");
pub const NULL: Flag = Flag::new("--null");

pub struct Search<'c> {
    call: &'c Call<'c>,
    patterns: Vec<&'c Text>,
    pub files: &'c [Text],
    flavour: Flavour,
    pub recursive: bool,
    /// A recursive search opens hidden files too.
    pub hidden: bool,
}

impl<'c> Search<'c> {
    /// Of the files that are named, hidden or not.
    pub fn new(call: &'c Call<'c>, flavour: Flavour) -> Self {
        let (first, files) = call.operands.split_at(usize::from(!call.has_role(Role::Lead)).min(call.operands.len()));
        Self {
            call,
            patterns: first.iter().chain(call.values(REGEXP)).collect(),
            files,
            flavour,
            recursive: false,
            hidden: true,
        }
    }

    pub fn run(&self, process: &mut dyn Process<'_>) {
        let here = [Text::new(".")];
        let files = if self.files.is_empty() && self.recursive { &here } else { self.files };
        if self.call.has_role(Role::Summarise) {
            return process.print(&Text::new(format!("{}\n", NUMBER)));
        }
        if self.call.has([FILES_WITH_MATCHES, WITHOUT_MATCH, FILES, FILES_WITHOUT_MATCH]) {
            return self.print_names(process, files);
        }
        let detail = detail_of_output(process);
        let one_stream = files.len() <= 1 && !self.recursive;
        let mut output = match one_stream {
            true => read_for_filter(process, files, detail),
            false => read_all(process, files, Detail::Flow),
        };
        if output.flow.listing && is_known(&output) {
            return self.print_from_listing(process, &output);
        }
        if !files.is_empty() && !files.iter().any(|file| &**file == "-") {
            let secret = files.iter().find_map(|file| Some((self.printed_secret(process, file)?, file.span)));
            (output.flow.secret, output.span) =
                secret.map_or((None, output.span), |(secret, span)| (Some(secret), span));
        }
        let decorated = self.call.has([LINE_NUMBER, LINE_PREFIX, NULL_DATA, REPLACE]);
        let is_exact = one_stream && !decorated && is_known(&output) && process.spend(output.len() / 64);
        let output = match is_exact.then(|| self.matching_lines(&output)) {
            Some(Some(lines)) => output.with(lines),
            _ if one_stream && !decorated && !self.call.has(ONLY_MATCHING) => some_lines(output),
            _ => output.with(ANY),
        };
        process.print(&output);
    }

    /// Prints at least the lines that match, which tells whether a secret is among them.
    fn print_from_listing(&self, process: &mut dyn Process<'_>, listing: &Text) {
        let at_most = || {
            let selects = self.selector().filter(|_| !self.has_context())?;
            Some(listing.lines().filter(|line| selects(line)).flat_map(|line| [line, "\n"]).collect())
        };
        process.spend(listing.len() / 64);
        process.print(
            &listing.with(self.matching_lines(listing).or_else(at_most).unwrap_or_else(|| listing.value.clone())),
        );
    }

    fn has_context(&self) -> bool {
        let is_count =
            |word: &Text| word.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        self.call.has(CONTEXT) || self.call.arguments.iter().any(is_count)
    }

    /// The lines that match, if that can be worked out.
    fn matching_lines(&self, text: &str) -> Option<String> {
        let call = self.call;
        let is_narrowed = call.has([MAX_COUNT, WHOLE_WORD, FILE, LINE_REGEXP]);
        let selects = self.selector().filter(|_| !is_narrowed && !self.has_context())?;
        if call.has(ONLY_MATCHING) {
            // POSIX takes the longest alternative, and this engine the first.
            let [only] = self.patterns[..] else { return None };
            let may_differ = only.contains(['|', '\n'])
                || call.has([INVERT_MATCH, IGNORE_CASE, OLD_IGNORE_CASE, SMART_CASE])
                || (call.has(PERL_REGEXP) && only.replace("\\w", "").contains(['\\', '(', '?']));
            let regex = regex::compile(only, self.flavour, false).filter(|_| !may_differ)?;
            let matches = text.lines().flat_map(|line| regex.find_iter(line)).filter(|found| !found.is_empty());
            return Some(matches.flat_map(|found| [found.as_str(), "\n"]).collect());
        }
        Some(text.lines().filter(|line| selects(line)).flat_map(|line| [line, "\n"]).collect())
    }

    fn selector(&self) -> Option<impl Fn(&str) -> bool> {
        let call = self.call;
        let inverted = call.has(INVERT_MATCH);
        let ignore_case = call.has([IGNORE_CASE, OLD_IGNORE_CASE, SMART_CASE]) || call.name() == "ag";
        let patterns = self.patterns.iter().flat_map(|pattern| pattern.split('\n'));
        let regexes: Vec<_> =
            patterns.map(|pattern| regex::compile(pattern, self.flavour, ignore_case)).collect::<Option<_>>()?;
        let followed = !(call.has([FILE, PASSTHRU, NULL_DATA]) || (inverted && call.has([WHOLE_WORD, LINE_REGEXP])));
        followed.then_some(move |line: &str| regexes.iter().any(|regex| regex.is_match(line)) != inverted)
    }

    fn printed_secret(&self, process: &mut dyn Process<'_>, top: &Text) -> Option<std::rc::Rc<str>> {
        let real = process.resolve(top, Follow::All);
        let skipping = if self.heeds_ignore_rules() { Skipping::Ignored } else { Skipping::Nothing };
        let found = if self.recursive { process.secrets_under(top, skipping) } else { Some(SecretFiles::default()) };
        let Some(SecretFiles { inside: mut candidates, linked }) = found else {
            return Some(TOO_LARGE.into());
        };
        // What is named is searched, though it or a directory above it is ignored.
        let is_ignored = |process: &mut dyn Process<'_>, path: &Resolved| {
            skipping == Skipping::Ignored && process.in_git(path) == Some(InGit::Ignored)
        };
        candidates.retain(|(relative, path)| {
            self.searches(relative) && (!is_ignored(process, path) || is_ignored(process, &real.join("\0")))
        });
        if self.call.has(DEREFERENCE_RECURSIVE) {
            candidates.extend(linked.into_iter().map(|file| (String::new(), file)));
        }
        candidates.push((String::new(), real));
        let selects = std::cell::LazyCell::new(|| self.selector());
        candidates.into_iter().find_map(|(_, path)| {
            let secret = process.peek(&path, Detail::Flow).flow.exposes()?.clone();
            let mut content = process.peek(&path, Detail::Exact);
            if !is_known(&content) && is_binary(process, &path) {
                return self.call.arguments.iter().any(prints_binary).then_some(secret);
            }
            if let Some(bytes) = (!is_known(&content)).then(|| bytes_on_disk(process, &path, MOST_SEARCHED)).flatten() {
                process.spend(bytes.len() / 4096);
                content.value = Spelled::of(bytes).into();
            }
            let selects = selects.as_ref().filter(|_| is_known(&content));
            selects.is_none_or(|selects| content.lines().any(selects)).then_some(secret)
        })
    }

    /// ripgrep passes over what git ignores, unless an option says otherwise or a glob asks for files.
    fn heeds_ignore_rules(&self) -> bool {
        self.call.name() == "rg"
            && !self.call.has(UNRESTRICTED)
            && !self.call.arguments.iter().any(|word| word.starts_with("--no-ignore"))
            && self.call.values(GLOB).all(|glob| glob.starts_with('!'))
    }

    /// Whether a recursive search opens the file at this path below its start.
    fn searches(&self, relative: &str) -> bool {
        let (call, name) = (self.call, path::base_name(relative));
        let hits = |glob: &str| {
            let glob = glob.trim_start_matches("**/").trim_end_matches("/**");
            glob.contains('{') || pattern::matches(glob, name) || pattern::matches(glob, relative)
        };
        let in_directory = |glob: &str| {
            path::parent(relative).split('/').any(|directory| pattern::matches(glob.trim_end_matches('/'), directory))
        };
        let globs = || call.values([GLOB, INCLUDE]);
        let mut wanted = globs().filter(|glob| !glob.starts_with('!')).peekable();
        let unwanted =
            globs().filter_map(|glob| glob.strip_prefix('!')).chain(call.values(EXCLUDE).map(|glob| &**glob));
        let visible = self.hidden || !relative.split('/').any(|component| component.starts_with('.'));
        let included = match wanted.peek() {
            Some(_) => wanted.any(|glob| hits(glob) && (visible || !glob.contains('{'))),
            None => visible && (!call.has(TYPE) || call.values(TYPE).any(|kind| matches!(&**kind, "sh" | "all"))),
        };
        included
            && !unwanted.into_iter().any(|glob| !glob.contains('{') && (hits(glob) || in_directory(glob)))
            && !call.values(EXCLUDE_DIR).any(|glob| in_directory(glob))
    }

    fn print_names(&self, process: &mut dyn Process<'_>, files: &[Text]) {
        if !process.holds(Circumstance::OutputMatters) {
            return process.print(&Text::new(ANY));
        }
        let selects = self.selector().filter(|_| !self.call.has([WITHOUT_MATCH, FILES, FILES_WITHOUT_MATCH]));
        let mut names = Vec::new();
        for top in files {
            let real = process.resolve(top, Follow::All);
            let complete = process.walk(&real, Follow::Parents, &mut |process, relative, real, kind| {
                // Only for a guarded file is it worth reading whether it matches.
                let guarded = process.surroundings().sensitive.is_protected(real)
                    || process.surroundings().sensitive.is_secret(real);
                let content = (kind == Kind::File && guarded)
                    .then(|| process.peek(real, Detail::Exact))
                    .filter(|text| is_known(text));
                let may_match =
                    content.zip(selects.as_ref()).is_none_or(|(content, selects)| content.lines().any(selects));
                if kind == Kind::File && may_match && (relative.is_empty() || self.searches(relative)) {
                    names.push(path::join(top, relative));
                }
                self.recursive
            });
            // What is not there now may be a file, or for a recursive search a tree, by the time that this runs.
            let is_missing = process.kind(&real).is_none();
            names.extend((!is_known(top) || is_missing).then(|| top.value.clone()));
            let may_hold_more = self.recursive && (!complete || is_missing && !is_in_missing_directory(process));
            names.extend(may_hold_more.then(|| path::join(top, &ANY.to_string())));
        }
        let some = |name| Text::flowing(name, Flow { partial: true, picked: true, ..Flow::default() });
        let names = process.gather(names.into_iter().map(some).collect(), MOST_WORDS);
        let end = if self.call.has([GREP_NULL, RIPGREP_NULL, NULL]) { '\0' } else { '\n' };
        print_lines(process, names, end);
    }
}

/// Whether a word is an option that makes a search print from files that are not text.
fn prints_binary(word: &Text) -> bool {
    let is_letter =
        word.strip_prefix('-').is_some_and(|letters| !letters.starts_with('-') && letters.contains(['a', 'z']));
    is_letter || ["--text", "--binary", "--null-data"].iter().any(|option| word.starts_with(option))
}
