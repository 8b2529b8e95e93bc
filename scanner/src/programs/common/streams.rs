//! What programs read from their files or their input, and where their output goes.

use super::files::read_tree;
use crate::effect::Reach;
use crate::process::{Channel, Circumstance, Detail, Fate, Follow, Process, Stream, unusable};
use crate::text::{Text, lines_of};

/// The files' content, one after another. No file, or `-`, is standard input.
pub fn read_all(process: &mut dyn Process<'_>, files: &[Text], detail: Detail) -> Text {
    read_each(process, files, detail, Reach::Entry)
}

/// As [`read_all`], for a program that may read whole trees.
pub fn read_each(process: &mut dyn Process<'_>, files: &[Text], detail: Detail, reach: Reach) -> Text {
    let mut all = if files.is_empty() { process.input(detail) } else { Text::default() };
    for file in files {
        let content = match &**file {
            "-" => process.input(detail),
            _ if reach == Reach::Tree => Text { span: file.span, ..Text::unknown(read_tree(process, file)) },
            _ if all.len() >= 1 << 20 => process.read(file, Detail::Flow),
            _ => process.read(file, detail),
        };
        if all.flow.exposes().is_none() {
            all.span = content.span;
        }
        all.push(&content);
    }
    all
}

/// The names in a file, each ended by a newline or a NUL.
pub fn listed_in(process: &mut dyn Process<'_>, list: &Text) -> Vec<Text> {
    let names = read_all(process, std::slice::from_ref(list), Detail::Exact);
    let names: Vec<Text> =
        names.split(['\n', '\0']).filter(|name| !name.is_empty()).map(|name| names.with(name)).collect();
    complain_about_each(process, &names);
    names
}

/// As [`read_all`], and exact for a secret, since a filter may leave none of it.
pub fn read_for_filter(process: &mut dyn Process<'_>, files: &[Text], detail: Detail) -> Text {
    let input = read_all(process, files, detail);
    if detail == Detail::Flow && input.flow.secret.is_some() { read_all(process, files, Detail::Exact) } else { input }
}

pub fn some_lines(mut text: Text) -> Text {
    text.flow.partial |= !text.is_empty();
    text
}

pub fn print_or_write<'t>(process: &mut dyn Process<'_>, files: impl Iterator<Item = &'t Text>, output: &Text) {
    let mut printed = true;
    for file in files.filter(|file| &***file != "-") {
        process.write(file, output);
        printed = false;
    }
    if printed && !output.is_empty() {
        process.print(output);
    }
}

pub fn print_lines(process: &mut dyn Process<'_>, lines: impl IntoIterator<Item = Text>, end: char) {
    process.print(&lines_of(lines, end));
}

/// How closely input must be read that only goes into standard output.
pub fn detail_of_output(process: &dyn Process<'_>) -> Detail {
    Detail::exact_if(process.holds(Circumstance::OutputMatters))
}

pub fn complain_about_each<'t>(process: &mut dyn Process<'_>, arguments: impl IntoIterator<Item = &'t Text>) {
    unusable(arguments).for_each(|word| process.complain_about(word));
}

/// The file or pipe that a stream is open on.
pub fn path_behind(process: &mut dyn Process<'_>, stream: Stream) -> Option<Text> {
    match process.channel(stream) {
        Channel::File(path) | Channel::Pipe { path, exact: true } => Some(Text::new(&*path)),
        _ => None,
    }
}

/// Notes that these files, or else standard input, go whole into `output`, or else into standard output.
pub fn pass_on(process: &mut dyn Process<'_>, files: &[Text], output: Option<&Text>) {
    let Some(output) = output.cloned().or_else(|| path_behind(process, Stream::Output)) else { return };
    let into = &process.resolve(&output, Follow::All);
    let input = if files.is_empty() { path_behind(process, Stream::Input) } else { None };
    for file in files.iter().chain(&input) {
        process.account(Fate::Included { follow: Follow::All, into }, file);
    }
}
