//! `find`: which files it picks, and what it does to them.

use crate::effect::{Nature, Reach};
use crate::limits::Limit;
use crate::path::{self, Resolved};
use crate::pattern;
use crate::process::{Circumstance, Conduct, Detail, Follow, Kind, MOST_WORDS, Manner, Process, Report, Skipping};
use crate::programs::common::files::is_empty_file;
use crate::programs::common::items::{run_for, thinned};
use crate::programs::common::streams::{complain_about_each, print_lines};
use crate::programs::row::row;
use crate::programs::{Call, Role, Row};
use crate::regex::{self, Flavour};
use crate::text::{ANY, FRESH, Text, deep_shape_of, is_among, is_known, unordered};

/// Tests that take a value, and that the scanner does not decide.
const UNDECIDED: &str = "-amin -anewer -atime -cmin -cnewer -ctime -mmin -mtime -newer -used -size -perm -user -group \
                         -uid \
     -gid -inum -links -lname -ilname -samefile -fstype -context -xtype -Bmin -Btime -flags";
const OPTIONS: &str =
    "-depth -d -xdev -mount -follow -noleaf -daystart -nowarn -warn -ignore_readdir_race -true -ls -quit";

const EXAMPLES: &str = "find build -name '*.json' -delete\nfind src -type f -exec cp {} build ';' -fprint build/out";

pub const ROWS: &[Row] = &[row("find gfind bfs", EXAMPLES).operands(&[Role::Command]).model(run)];

enum Test<'a> {
    All(Vec<Test<'a>>),
    Any(Vec<Test<'a>>),
    Not(Box<Test<'a>>),
    Constant(Option<bool>),
    Name {
        glob: &'a str,
        whole_path: bool,
        ignore_case: bool,
    },
    Regex(Option<regex_lite::Regex>),
    Type(&'a str),
    Empty,
    Prune,
    /// An index into the actions.
    Do(usize),
}

enum Action<'a> {
    Print(char),
    Format(&'a Text),
    Write(&'a Text),
    Delete,
    Execute { command: &'a [Text], batched: bool, in_directory: bool },
}

struct Parser<'a> {
    rest: &'a [Text],
    actions: Vec<Action<'a>>,
    depths: (usize, usize),
    nesting: usize,
    is_too_deep: bool,
    /// The syntax of `-regex`, where one is chosen.
    flavour: Option<Flavour>,
}

struct Found<'a> {
    shown: &'a str,
    real: &'a Resolved,
    kind: Kind,
    prunes: bool,
}

fn run(process: &mut dyn Process<'_>, call: &Call<'_>) {
    let mut rest = &call.arguments[1..];
    let follows = rest.iter().any(|word| is_among(word, "-L -follow"));
    let (mut named, mut flavour) = (Vec::new(), None);
    while let Some(letters) = rest.first().and_then(|word| word.strip_prefix('-')) {
        match letters {
            // BSD's way to name a start that looks like an option.
            "f" if rest.len() > 1 => named.extend(rest.split_off(..2).and_then(<[Text]>::last).cloned()),
            _ if is_among(letters, "O1 O2 O3 -") || letters.chars().all(|letter| "HLPEXdsx".contains(letter)) => {
                flavour = letters.contains('E').then_some(Flavour::Extended).or(flavour);
                rest = &rest[1..];
            }
            _ => break,
        }
    }
    let (starts, rest) = rest
        .split_at(rest.iter().position(|word| word.starts_with('-') || is_among(word, "( !")).unwrap_or(rest.len()));
    complain_about_each(process, starts);
    named.extend_from_slice(starts);
    named.extend(named.is_empty().then(|| Text::new(".")));
    let starts = &named[..];
    let mut parser =
        Parser { rest, actions: Vec::new(), depths: (0, usize::MAX), nesting: 0, is_too_deep: false, flavour };
    let mut test = parser.expression();
    if parser.is_too_deep {
        return process.report(Report::Limit(Limit::Nesting));
    }
    if parser.actions.is_empty() {
        test = Test::All(vec![test, parser.action(Action::Print('\n'))]);
    }
    let Parser { actions, depths, .. } = parser;
    if !actions.iter().any(|action| matches!(action, Action::Execute { .. })) {
        process.declare(Conduct::Nature(Nature::Understood));
    }
    if !process.holds(Circumstance::OutputMatters)
        && actions.iter().all(|action| matches!(action, Action::Print(_) | Action::Format(_)))
    {
        return process.print(&Text::new(ANY));
    }
    let mut picked = vec![Vec::new(); actions.len()];
    let follows_starts = follows || call.arguments.iter().any(|word| &**word == "-H");
    for start in starts.iter().filter(|start| !start.is_empty()) {
        if !process.spend(rest.len() / 16) {
            return;
        }
        let follow = if follows_starts || start.ends_with('/') { Follow::All } else { Follow::Parents };
        let top = process.resolve(start, follow);
        let mut visit = |process: &mut dyn Process<'_>, relative: &str, real: &Resolved, kind| {
            let depth = relative.split('/').filter(|name| !name.is_empty()).count();
            let mut found = Found { shown: &path::join(start, relative), real, kind, prunes: false };
            if depth >= depths.0 && process.spend(rest.len() / 16) {
                test.holds(process, &mut found, true, &mut |action, sure, shown| {
                    let mut file = start.with(shown).picked();
                    file.flow.partial |= !sure;
                    picked[action].push(file);
                });
            }
            depth < depths.1 && !found.prunes
        };
        let complete = process.walk(&top, if follows { Follow::All } else { Follow::Parents }, &mut visit);
        if !complete && actions.iter().any(|action| !matches!(action, Action::Delete)) {
            visit_secrets(process, &top, visit);
            picked.iter_mut().for_each(|files| {
                let mut seen = foldhash::HashSet::default();
                files.retain(|file| seen.insert(file.value.clone()));
            });
        }
        if !complete || process.kind(&top).is_none() {
            let name = test.required_name().map_or(String::new(), deep_shape_of);
            let unseen = start.with(path::join(start, &format!("{ANY}{}", name.trim_start_matches(ANY)))).picked();
            // A start that is not known may itself be the file.
            let own = (!is_known(start) && name.is_empty() && depths.0 == 0).then_some(start);
            picked.iter_mut().for_each(|files| files.extend(own.into_iter().chain([&unseen]).cloned()));
        }
    }
    let picks_everything = rest.iter().all(|word| is_among(word, "-delete -print") || is_among(word, OPTIONS));
    for (action, files) in actions.iter().zip(picked) {
        let files = process.gather(files, MOST_WORDS);
        act(process, action, files, if picks_everything { starts } else { &[] });
    }
}

/// Goes down to each secret of a tree that was too large to walk, as far as `visit` enters the directories above it.
fn visit_secrets(
    process: &mut dyn Process<'_>,
    top: &Resolved,
    mut visit: impl FnMut(&mut dyn Process<'_>, &str, &Resolved, Kind) -> bool,
) {
    for (relative, real) in process.secrets_under(top, Skipping::Nothing).unwrap_or_default().inside {
        let mut above = relative.match_indices('/').map(|(at, _)| &relative[..at]);
        if above.all(|own| visit(process, own, &top.join(own), Kind::Directory)) {
            visit(process, &relative, &real, Kind::File);
        }
    }
}

/// `emptied` are the starting points of which nothing is left out.
fn act(process: &mut dyn Process<'_>, action: &Action<'_>, mut files: Vec<Text>, emptied: &[Text]) {
    match *action {
        Action::Print(end) => {
            files.iter_mut().for_each(|file| file.flow.opaque |= !is_known(file));
            print_lines(process, unordered(files), end);
        }
        Action::Format(format) => match &**format {
            "%p\\n" => act(process, &Action::Print('\n'), files, emptied),
            "%p\\0" => act(process, &Action::Print('\0'), files, emptied),
            _ => process.print(&Text::new(ANY)),
        },
        Action::Write(file) => process.write(file, &Text::new(ANY)),
        Action::Delete => {
            let emptied: foldhash::HashSet<&str> = emptied.iter().map(|start| &**start).collect();
            for file in &files {
                process.delete(file, if emptied.contains(&**file) { Reach::Tree } else { Reach::Entry });
            }
        }
        Action::Execute { command, batched, in_directory } => {
            if files.is_empty() {
                // The command is still read, with a name that does no harm.
                files.push(Text::new(FRESH));
            }
            if batched && !in_directory {
                return process.run(&[&command[..command.len() - 1], &files].concat());
            }
            for mut file in thinned(process, files) {
                process.within(Manner::Child, &mut |process| {
                    if in_directory {
                        process.enter(path::parent(&file));
                        file.value = path::join(".", path::base_name(&file));
                    }

                    let fill = |word: &Text| {
                        if word.contains("{}") { word.with(word.replace("{}", &file)).picked() } else { word.clone() }
                    };
                    run_for(process, &file, &command.iter().map(fill).collect::<Vec<_>>());
                });
            }
        }
    }
}

impl<'a> Parser<'a> {
    fn eat(&mut self, words: &str) -> bool {
        self.rest.first().is_some_and(|word| is_among(word, words)) && self.rest.split_off_first().is_some()
    }

    fn value(&mut self) -> &'a str {
        self.rest.split_off_first().map_or("", |value| value)
    }

    fn action(&mut self, action: Action<'a>) -> Test<'a> {
        self.actions.push(action);
        Test::Do(self.actions.len() - 1)
    }

    /// What follows a stray `)` may be reached or not.
    fn expression(&mut self) -> Test<'a> {
        let (mut earlier, mut last) = (Vec::new(), self.alternatives());
        while self.rest.split_off_first().is_some() {
            earlier.push(Test::All(vec![std::mem::replace(&mut last, self.alternatives()), Test::Constant(None)]));
        }
        if earlier.is_empty() { last } else { Test::Any(earlier.into_iter().chain([last]).collect()) }
    }

    fn alternatives(&mut self) -> Test<'a> {
        let mut alternatives = Vec::new();
        loop {
            let mut all = Vec::new();
            while self.rest.first().is_some_and(|word| !is_among(word, "-o -or , )")) {
                if !self.eat("-a -and") {
                    all.push(self.primary());
                }
            }
            // After a comma the next part runs whatever this one gave.
            all.extend(self.rest.first().filter(|word| &***word == ",").map(|_| Test::Constant(Some(false))));
            alternatives.push(Test::All(all));
            if !self.eat("-o -or ,") {
                return Test::Any(alternatives);
            }
        }
    }

    fn primary(&mut self) -> Test<'a> {
        let word = self.value();
        match word {
            "!" | "-not" | "(" if self.nesting == Limit::Nesting.value() => {
                self.is_too_deep = true;
                Test::Constant(None)
            }
            "!" | "-not" | "(" => {
                self.nesting += 1;
                let inner = if word == "(" { self.alternatives() } else { Test::Not(Box::new(self.primary())) };
                self.nesting -= 1;
                if word == "(" {
                    self.eat(")");
                }
                inner
            }
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-iwholename" => Test::Name {
                glob: self.value(),
                whole_path: !matches!(word, "-name" | "-iname"),
                ignore_case: word.starts_with("-i"),
            },
            // The default syntax differs from the others on groups and counts, so only patterns without those are
            // decided.
            "-regex" | "-iregex" => {
                let pattern = self.value();
                let whole = match self.flavour {
                    Some(Flavour::Extended) => Some(format!("^({pattern})$")),
                    _ => (!pattern.contains(['(', '|', '{'])).then(|| format!("^{pattern}$")),
                };
                Test::Regex(whole.and_then(|whole| regex::compile(&whole, Flavour::Extended, word == "-iregex")))
            }
            "-regextype" => {
                self.flavour = is_among(self.value(), "posix-extended posix-egrep egrep").then_some(Flavour::Extended);
                Test::Constant(Some(true))
            }
            "-type" => Test::Type(self.value()),
            "-empty" => Test::Empty,
            "-prune" => Test::Prune,
            "-false" => Test::Constant(Some(false)),
            "-maxdepth" | "-mindepth" => {
                match (word, self.value().parse()) {
                    ("-maxdepth", Ok(depth)) => self.depths.1 = depth,
                    ("-mindepth", Ok(depth)) => self.depths.0 = depth,
                    _ => {}
                }
                Test::Constant(Some(true))
            }
            "-print" | "-print0" => self.action(Action::Print(if word == "-print" { '\n' } else { '\0' })),
            "-delete" => self.action(Action::Delete),
            "-printf" | "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                let Some(value) = self.rest.split_off_first() else { return Test::Constant(None) };
                if word == "-fprintf" {
                    self.value();
                }
                self.action(if word == "-printf" { Action::Format(value) } else { Action::Write(value) })
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let rest = self.rest;
                let ends = |at: &usize| &*rest[*at] == ";" || (&*rest[*at] == "+" && *at > 0 && &*rest[at - 1] == "{}");
                let end = (0..rest.len()).find(ends).unwrap_or(rest.len());
                self.rest = &rest[(end + 1).min(rest.len())..];
                let batched = rest.get(end).is_some_and(|word| &**word == "+");
                let execute = self.action(Action::Execute {
                    command: &rest[..end],
                    batched,
                    in_directory: word.ends_with("dir"),
                });
                Test::All(vec![execute, Test::Constant(batched.then_some(true))])
            }
            _ if is_among(word, OPTIONS) => Test::Constant(Some(true)),
            _ => {
                if is_among(word, UNDECIDED) || word.starts_with("-newer") {
                    self.value();
                }
                Test::Constant(None)
            }
        }
    }
}

impl Test<'_> {
    /// Whether the test holds, where that is known. `sure` is whether it is reached for certain.
    fn holds(
        &self,
        process: &mut dyn Process<'_>,
        found: &mut Found<'_>,
        sure: bool,
        act: &mut dyn FnMut(usize, bool, &str),
    ) -> Option<bool> {
        match self {
            Self::All(tests) | Self::Any(tests) => {
                let (decisive, mut undecided) = (matches!(self, Self::Any(_)), false);
                for test in tests {
                    match test.holds(process, found, sure && !undecided, act) {
                        Some(result) if result == decisive => return Some(decisive),
                        result => undecided |= result.is_none(),
                    }
                }
                (!undecided).then_some(!decisive)
            }
            Self::Not(test) => test.holds(process, found, sure, act).map(|result| !result),
            Self::Constant(result) => *result,
            Self::Name { glob, whole_path, ignore_case } => {
                let subject = if *whole_path { found.shown } else { path::base_name(found.shown) };
                is_known(glob).then(|| match ignore_case {
                    true => pattern::matches(&glob.to_lowercase(), &subject.to_lowercase()),
                    false => pattern::matches(glob, subject),
                })
            }
            Self::Regex(regex) => regex.as_ref().map(|regex| regex.is_match(found.shown)),
            Self::Type(letters) => is_known(letters).then(|| match found.kind {
                Kind::File => letters.contains('f'),
                Kind::Directory => letters.contains('d'),
                Kind::Link => letters.contains('l'),
                Kind::Special => letters.contains(['b', 'c', 'p', 's']),
            }),
            Self::Empty => match found.kind {
                Kind::Directory => Some(process.list(found.real, 1).is_empty()),
                Kind::File if process.surroundings().sensitive.is_protected(found.real) => {
                    Some(process.peek(found.real, Detail::Exact))
                        .filter(|text| is_known(text))
                        .map(|text| text.is_empty())
                }
                Kind::File => is_empty_file(process, found.real),
                Kind::Link | Kind::Special => Some(false),
            },
            Self::Prune => {
                found.prunes |= sure;
                Some(true)
            }
            Self::Do(action) => {
                act(*action, sure, found.shown);
                Some(true)
            }
        }
    }

    /// A name pattern that everything found must match.
    fn required_name(&self) -> Option<&str> {
        match self {
            Self::Name { glob, whole_path: false, ignore_case: _ } => Some(glob),
            Self::All(tests) => tests.iter().take_while(|test| !test.acts()).find_map(Self::required_name),
            Self::Any(tests) if tests.len() == 1 => tests[0].required_name(),
            Self::Any(tests) => match &tests.iter().filter(|test| test.acts()).collect::<Vec<_>>()[..] {
                [only] => only.required_name(),
                _ => None,
            },
            _ => None,
        }
    }

    fn acts(&self) -> bool {
        match self {
            Self::Do(_) => true,
            Self::All(tests) | Self::Any(tests) => {
                tests.iter().all(Self::acts) || tests.first().is_some_and(Self::acts)
            }
            _ => false,
        }
    }
}
