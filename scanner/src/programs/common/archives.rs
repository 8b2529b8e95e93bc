//! Packing and unpacking.

use super::files::read_tree_except;
use super::members::{Listing, Member, listing};
use crate::effect::{Change, Reach};
use crate::loss::{Choice, Deed, Existing};
use crate::path::{self, Resolved};
use crate::pattern;
use crate::process::{Adding, Channel, Detail, Fate, Follow, Kind, MOST_WORDS, Manner, Packed, Process, Stream};
use crate::text::{Flow, Text};

const MOST_UNPACKED: usize = 200;

/// What goes into an archive.
pub struct Packing {
    members: Vec<Packed>,
    flow: Flow,
    /// The files and trees that it has whole.
    sources: Vec<Text>,
    /// It is added to an archive that may be there already.
    pub is_added: bool,
}

impl Packing {
    pub fn of(process: &mut dyn Process<'_>, members: &[Text], excluded: &[&Text]) -> Self {
        let (mut packed, mut flow, mut sources) = (Vec::new(), Flow::default(), Vec::new());
        for member in members {
            if !process.spend(2) {
                break;
            }
            if &**member == "-" {
                flow.add(&process.input(Detail::Flow).flow);
                continue;
            }
            let skips = |relative: &str| is_excluded(excluded, &path::join(member, relative));
            let own = read_tree_except(process, member, skips);
            flow.add(&own);
            let top = process.resolve(member, Follow::Parents);
            // What is not there yet may be by then.
            packed.extend(process.kind(&top).is_none().then(|| Packed { name: member.value.clone(), secret: None }));
            let mut files = Vec::new();
            process.walk(&top, Follow::Parents, &mut |_, relative, _, kind| {
                files.extend(
                    (kind != Kind::Directory && !skips(relative)).then(|| member.with(path::join(member, relative))),
                );
                !skips(relative)
            });
            let files = process.gather(files, MOST_WORDS);
            for file in &files {
                let secret = own.secret.as_ref().and_then(|_| {
                    let real = process.resolve(file, Follow::All);
                    process.peek(&real, Detail::Flow).flow.exposes().cloned()
                });
                packed.push(Packed { name: file.value.clone(), secret });
            }
            sources.extend(if excluded.is_empty() { vec![member.clone()] } else { files });
        }
        Self { members: packed, flow, sources, is_added: true }
    }

    pub fn rename(&mut self, renamed: impl Fn(&str) -> String) {
        self.members.iter_mut().for_each(|member| member.name = renamed(&member.name));
    }

    /// Writes the archive to a file, or to standard output.
    pub fn write(self, process: &mut dyn Process<'_>, archive: Option<&Text>) {
        let file = match (archive, process.channel(Stream::Output)) {
            (Some(file), _) => file.clone(),
            (None, Channel::File(path) | Channel::Pipe { path, .. }) => Text::new(&*path),
            (None, _) => return process.print(&Text::unknown(self.flow)),
        };
        let path = process.resolve(&file, Follow::All);
        match self.is_added || archive.is_none() {
            true => process.account(Fate::Done(Deed::Edit(path.to_string())), &file),
            false => process.write(&file, &Text::default()),
        }
        process.add_to(&file, &Text::unknown(self.flow), Adding::Members(self.members));
        self.sources
            .iter()
            .for_each(|source| process.account(Fate::Included { follow: Follow::Parents, into: &path }, source));
    }
}

pub fn is_excluded(patterns: &[&Text], name: &str) -> bool {
    patterns.iter().map(|glob| glob.trim_start_matches("./").trim_matches('/')).any(|glob| {
        pattern::matches(glob, name.trim_start_matches("./"))
            || name.split('/').any(|component| pattern::matches(glob, component))
    })
}

/// Unpacks into the working directory. `wanted` narrows the members, and `renamed` says where each lands.
pub fn extract(
    process: &mut dyn Process<'_>,
    archive: Option<&Text>,
    wanted: &[Text],
    existing: Existing,
    renamed: impl Fn(&str) -> Option<String>,
) {
    let source = match (archive, process.channel(Stream::Input)) {
        (Some(file), _) => file.clone(),
        (None, Channel::File(path) | Channel::Pipe { path, .. }) => Text::new(&*path),
        (None, _) => Text::default(),
    };
    let mut content = process.read(&source, Detail::Flow);
    // Unpacking a download and running what is in it is how software is built.
    content.flow.remote = None;
    let replaces = existing == Existing::Replaced;
    let is_wanted = |name: &str| {
        wanted.is_empty()
            || wanted
                .iter()
                .any(|own| path::within(name, own.trim_end_matches('/')).is_some() || pattern::matches(own, name))
    };
    let Some(members) = process.members(&source) else {
        let path = process.resolve(&source, Follow::All);
        let Listing { members, is_whole } = listing(process, &path);
        let landing = members
            .iter()
            .filter(|member| is_wanted(&member.name))
            .filter_map(|member| Some((renamed(&member.name)?, member)));
        let is_followed = unpack(process, &source, &content, existing, landing.collect());
        if is_whole && is_followed {
            return;
        }
        process.change(Change::Write, &Text::new("."), Follow::All, Reach::Inside);
        for (member, name) in wanted.iter().filter_map(|member| Some((member, renamed(member)?))) {
            let (file, reach) = (member.with(name), if &**member == "." { Reach::Inside } else { Reach::Tree });
            if let Some(path) = process.change(Change::Write, &file, Follow::All, reach).filter(|_| replaces) {
                process.account(Fate::Done(Deed::Empty(path.into(), Choice::of(&file))), &file);
            }
        }
        return;
    };
    for member in members.iter().filter(|member| is_wanted(&member.name)) {
        let (Some(name), secret) = (renamed(&member.name), member.secret.clone()) else { continue };
        process.make_directory(&source.with(path::parent(&name)));
        let (file, content) = (source.with(name).picked(), Text::unknown(Flow { secret, ..content.flow.clone() }));
        if replaces { process.write(&file, &content) } else { process.add_to(&file, &content, Adding::InPlace) }
    }
    // Which member is which is not followed, so all that was packed is taken to be under the first one's top.
    if let Some(top) = members.first().and_then(|member| renamed(&member.name)).filter(|_| wanted.is_empty()) {
        let top = top.split('/').find(|name| *name != ".").unwrap_or_default();
        let into = process.resolve(top, Follow::All);
        process.account(Fate::Included { follow: Follow::All, into: &into }, &source);
    }
}

/// Writes the members of an archive on the disk, each to its name. Of many, only those that replace a file or are
/// protected are followed. Returns whether all were.
fn unpack(
    process: &mut dyn Process<'_>,
    archive: &Text,
    content: &Text,
    existing: Existing,
    members: Vec<(String, &Member)>,
) -> bool {
    let is_short = members.len() <= MOST_UNPACKED;
    let here = process.resolve(".", Follow::All);
    let present: foldhash::HashSet<String> = process.list(&here, usize::MAX).into_iter().collect();
    for (name, member) in members.into_iter().filter(|(name, _)| !name.is_empty()) {
        let top = name.split('/').find(|part| *part != ".").unwrap_or_default();
        let may_be_there = top.is_empty() || present.contains(top);
        let path = if may_be_there {
            process.resolve(&name, Follow::Parents)
        } else {
            Resolved::assume(path::from(&here, &name))
        };
        let is_there = may_be_there && process.kind(&path).is_some();
        if (is_there && existing != Existing::Replaced)
            || !(is_short || is_there || process.surroundings().sensitive.is_protected(&path))
        {
            continue;
        }
        let file = archive.with(&*name).picked();
        let manner = if is_there && member.is_at(process, &path) { Manner::Unrecorded } else { Manner::Entries(1) };
        process.within(manner, &mut |process| {
            process.make_directory(&file.with(path::parent(&name)));
            process.write(&file, content);
        });
    }
    is_short
}

pub fn absolute(process: &mut dyn Process<'_>, file: &Text) -> Text {
    file.with(process.resolve(file, Follow::All))
}
