//! What files hold, and where that flows from.
//!
//! A file that the command fills itself is like a pipe: sending it counts only if a file's content or an unknown
//! program's output went in.

use std::rc::Rc;

use super::elsewhere::is_abroad;
use crate::disk::Entry;
use crate::effect::Action;
use crate::evaluate::Shell;
use crate::evaluate::state::nodes::Made;
use crate::evaluate::variables::environment::Listing;
use crate::limits::Limit;
use crate::path;
use crate::process::{Detail, Follow, Kind};
use crate::secret::{is_trivial_setting, setting_names};
use crate::spelling::Spelled;
use crate::text::{ANY, Flow, Text, could_be, is_hole, is_known, is_open};

/// Larger files are data of unknown content.
pub const MOST_CONTENT: usize = 256 << 10;
/// Of a larger script, so much is read.
const MOST_CODE: usize = Limit::Size.value() - (64 << 10);

impl Shell<'_> {
    /// Reads a file that a program is given.
    pub fn read(&mut self, file: &Text, detail: Detail) -> Text {
        if file.is_empty() {
            return Text::default();
        }
        self.complain_about(file);
        let path = self.resolve(file, Follow::All);
        if let Some(number) = path.strip_prefix("/dev/fd/").and_then(|number| number.parse().ok()) {
            return self.input_from(number, detail);
        }
        if !path.starts_with("/dev/") {
            self.effect(Action::Read(path.to_string()), file);
        }
        let mut content = self.content(&path, detail);
        if path::base_name(file) != path::base_name(&path) {
            // A link with a secret's name makes its target secret.
            let link = self.resolve(file, Follow::Parents);
            let is_named = self.around.sensitive.is_secret_link(&link, &path);
            content.flow.secret = content.flow.secret.or(is_named.then(|| link.into()));
        }
        content.span = file.span;
        content.flow.partial |= file.flow.partial;
        content
    }

    /// The content at a resolved path.
    pub fn content(&mut self, path: &str, detail: Detail) -> Text {
        self.choose_node(path);
        let mut content = match self.state.files.made(path) {
            Ok(Made::File(mut texts)) => {
                if !self.state.files.is_sure(path) && self.entry(path).is_some() {
                    texts = texts.iter().cloned().chain([self.content_on_disk(path, path, detail)]).collect();
                }
                if texts.iter().all(|text| text.is_empty()) {
                    return Text::default();
                }
                // A filter may leave no secret of a listing, and only its text can tell.
                if detail != Detail::Flow || texts.iter().any(|text| text.flow.listing) {
                    self.choose_text(&texts)
                } else {
                    Text::unknown(Flow::of(&*texts))
                }
            }
            Ok(Made::Archive(_, flow)) => Text::unknown(flow),
            Ok(Made::Directory | Made::Link(_) | Made::Either(_) | Made::Consumer(_)) => Text::opaque(Flow::default()),
            Ok(Made::HardLink(source)) if self.state.files.has(source.as_str()) && source != path => {
                self.deeper(|shell| Some(shell.content(&source, detail))).unwrap_or_default()
            }
            Ok(Made::HardLink(source) | Made::Copy(source)) => self.content_on_disk(&source, path, detail),
            Err(on_disk) => self.content_on_disk(&on_disk, path, detail),
        };
        // A file that the command filled itself is like a pipe: what counts is what went in.
        if content.flow.opaque && !path.starts_with("/dev/") {
            content.flow.file.get_or_insert_with(|| path.into());
        }
        content
    }

    /// The content of the file at `path`, which the command knows as `name`.
    fn content_on_disk(&mut self, path: &str, name: &str, detail: Detail) -> Text {
        let is_here = |shell: &mut Self| path::below(path, &shell.directory()).is_some();
        if is_abroad(path) {
            return Text::new(ANY);
        }
        if path == "/dev/null" || (self.scope.doubtful && self.is_in_missing_directory() && is_here(self)) {
            return Text::default();
        }
        if path.starts_with("/proc/") && could_be(path::base_name(path), "environ") && !path.ends_with(ANY) {
            let mut listing = self.listing_of(Listing::Process);
            listing.flow.file = listing.flow.secret.is_none().then(|| name.into());
            return listing;
        }
        let is_file = detail != Detail::Flow && matches!(self.entry(path), Some(Entry::File { .. }));
        let bytes = is_file.then(|| self.around.disk.read(path, MOST_CONTENT)).flatten();
        let bytes = bytes.or_else(|| (is_file && detail == Detail::Start).then(|| self.first_lines(path)).flatten());
        self.spend(bytes.as_ref().map_or(0, |bytes| bytes.len() / 256));
        let text = bytes.filter(|bytes| !bytes.contains(&0) || bytes.utf8_chunks().all(|all| all.invalid().is_empty()));
        let text: String = text.map_or_else(|| ANY.into(), |bytes| Spelled::of(bytes).into());
        let secret = if self.is_secret_on_disk(path) { Some(path.into()) } else { self.secret_shaped_like(path) };
        if secret.is_some() && is_file && !self.trace.secrets_read.contains_key(path) {
            self.trace.secrets_read.insert(path.into(), text.clone());
        }
        Text::flowing(text, Flow { secret, file: (!name.starts_with("/dev/")).then(|| name.into()), ..Flow::default() })
    }

    fn first_lines(&self, path: &str) -> Option<Vec<u8>> {
        // A program that is no script is told by its first bytes.
        self.around.disk.start(path, 1024).filter(|start| !start.contains(&0))?;
        let mut start = self.around.disk.start(path, MOST_CODE)?;
        if start.len() == MOST_CODE {
            start.truncate(start.iter().rposition(|byte| *byte == b'\n')? + 1);
        }
        Some(start)
    }

    /// A secret file that a path with holes could be, if at least the start of its name is known.
    fn secret_shaped_like(&mut self, shape: &str) -> Option<Rc<str>> {
        let is_named = is_open(shape) && path::base_name(shape).chars().take(3).filter(|c| !is_hole(*c)).count() == 3;
        let sensitive = self.around.sensitive;
        let landmarks = if is_named && self.spend(16 + shape.len()) { sensitive.landmarks() } else { &[] };
        let mut fitting =
            landmarks.iter().filter(|landmark| could_be(shape, landmark) && sensitive.is_secret(landmark));
        fitting.find(|landmark| self.kind(landmark) == Some(Kind::File)).map(|landmark| landmark.as_str().into())
    }

    /// Whether text that flows from a file of settings has no word but their names, and values such as a port.
    pub fn gives_nothing_away(&mut self, text: &Text, secret: &str) -> bool {
        if !secret.starts_with('/') || !is_known(text) || text.len() > 4096 || !self.spend(8) {
            return false;
        }
        let content = self.content(secret, Detail::Exact);
        let names = setting_names(&content).filter(|_| is_known(&content)).unwrap_or_default();
        let settings = content.lines().filter_map(|line| line.trim().trim_start_matches("export ").split_once('='));
        let settings = settings.map(|(name, value)| (name, value.trim_matches(['"', '\''])));
        let trivial: Vec<&str> =
            settings.filter(|(name, value)| is_trivial_setting(name, value)).map(|(_, value)| value).collect();
        let is_harmless = |word| matches!(word, "" | "export") || names.contains(&word) || trivial.contains(&word);
        !names.is_empty() && text.split(|c| " \t\n=:*\"',".contains(c)).all(is_harmless)
    }

    /// The bytes of a file that the command has not touched.
    pub fn bytes_on_disk(&mut self, path: &str, limit: usize) -> Option<Vec<u8>> {
        let untouched = self.state.files.made(path) == Err(path.into()) && self.kind(path) == Some(Kind::File);
        untouched.then(|| self.around.disk.read(path, limit)).flatten()
    }
}
