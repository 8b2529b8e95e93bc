//! The scanner's only view of the file system. It cannot write.

use std::borrow::Cow;
use std::fs;
use std::io::Read as _;
use std::os::unix::fs::MetadataExt as _;
use std::sync::Arc;
use std::time::SystemTime;

use crate::path;
use crate::spelling::{self, Spelled, os_path};

/// A read-only file system. Paths are absolute, and hold no link before their last component.
///
/// In paths, names and the targets of links, a byte that is not UTF-8 is written as the character U+10FF00 plus that
/// byte. So is each byte of one of those characters, where a name really has it.
pub trait Disk: Send + Sync {
    /// What is at `path`, without following a link there.
    fn entry(&self, path: &str) -> Option<Entry>;
    /// The names in a directory, at most `limit` of them.
    fn list(&self, path: &str, limit: usize) -> Vec<String>;
    /// The content of a regular file that is no longer than `limit` bytes.
    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>>;
    /// How old what is at `path` is, without following a link there. Where that is not known, it is the person's.
    fn age(&self, _path: &str) -> Option<Age> {
        None
    }

    /// The size and times of what is at `path`. Without them, files are compared with git's by their content.
    fn metadata(&self, _path: &str) -> Option<Metadata> {
        None
    }

    /// As [`Disk::list`], with what each name is. Whether a file has other names may be left out.
    fn children(&self, path: &str, limit: usize) -> Vec<(String, Entry)> {
        let with_entry = |name: String| self.entry(&path::join(path, &name)).map(|entry| (name, entry));
        self.list(path, limit).into_iter().filter_map(with_entry).collect()
    }

    /// As [`Disk::children`], with the metadata of each.
    fn survey(&self, path: &str, limit: usize) -> Vec<Surveyed> {
        let surveyed =
            |(name, entry): (String, _)| Surveyed { metadata: self.metadata(&path::join(path, &name)), name, entry };
        self.children(path, limit).into_iter().map(surveyed).collect()
    }

    /// The first `length` bytes of a regular file, or all of a shorter one.
    fn start(&self, path: &str, length: usize) -> Option<Vec<u8>> {
        self.map(path).map(|content| content[..length.min(content.len())].into())
    }

    /// The content of a regular file of any size, of which little may be looked at.
    fn map(&self, path: &str) -> Option<Bytes> {
        Some(Box::new(self.read(path, usize::MAX)?).into())
    }

    /// Whether this is a directory that the scanner has no right to look into. A command with `sudo` may have.
    fn is_closed(&self, _path: &str) -> bool {
        false
    }

    /// The directories on which a file system is mounted.
    fn mounts(&self) -> Vec<String> {
        Vec::new()
    }
}

/// The content of a file, wherever it is held.
pub struct Bytes(Box<dyn AsRef<[u8]>>);

impl<T: AsRef<[u8]> + 'static> From<Box<T>> for Bytes {
    fn from(content: Box<T>) -> Self {
        Self(content)
    }
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

/// What `lstat` says. Times are seconds and nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    /// Whether it is a regular file.
    pub is_file: bool,
    /// In bytes.
    pub size: u64,
    /// When its content last changed.
    pub modified: (i64, u32),
    /// When its content or its attributes last changed.
    pub changed: (i64, u32),
    /// The file system that it is on.
    pub device: u64,
    /// Its number there.
    pub inode: u64,
    /// How many names it has.
    pub links: u64,
    /// Its permissions.
    pub mode: u32,
}

impl From<&fs::Metadata> for Metadata {
    fn from(metadata: &fs::Metadata) -> Self {
        Self {
            is_file: metadata.is_file(),
            size: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec() as u32),
            changed: (metadata.ctime(), metadata.ctime_nsec() as u32),
            device: metadata.dev(),
            inode: metadata.ino(),
            links: metadata.nlink(),
            mode: metadata.mode() & 0o7777,
        }
    }
}

/// One entry of a directory.
#[derive(Clone, Debug)]
pub struct Surveyed {
    /// Its name there.
    pub name: String,
    /// What it is.
    pub entry: Entry,
    /// As from [`Disk::metadata`].
    pub metadata: Option<Metadata>,
}

/// The best that a file system knows of when a file came into being.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Age {
    /// It was made then, under whatever name.
    Born(SystemTime),
    /// Only the time of its last change is known.
    Changed(SystemTime),
}

/// What a path names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A regular file.
    File {
        /// The device and inode, if the file has more than one name.
        shared: Option<(u64, u64)>,
    },
    /// A directory.
    Directory,
    /// A symbolic link, with its target.
    Link(String),
    /// A device, pipe or socket. It is never opened.
    Special,
}

/// The real file system.
pub struct SystemDisk;

impl Disk for SystemDisk {
    fn entry(&self, path: &str) -> Option<Entry> {
        let metadata = fs::symlink_metadata(os_path(path)).ok()?;
        Some(if metadata.is_dir() {
            Entry::Directory
        } else if metadata.is_file() {
            Entry::File { shared: (metadata.nlink() > 1).then(|| (metadata.dev(), metadata.ino())) }
        } else if metadata.is_symlink() {
            Entry::Link(Spelled::of_os(fs::read_link(os_path(path)).ok()?).into())
        } else {
            Entry::Special
        })
    }

    fn list(&self, path: &str, limit: usize) -> Vec<String> {
        let entries = fs::read_dir(os_path(path)).into_iter().flatten().flatten();
        entries.take(limit).map(|entry| Spelled::of_os(entry.file_name()).into()).collect()
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        let (file, size) = open_regular(path).filter(|(_, size)| *size <= limit as u64)?;
        let mut content = Vec::with_capacity(size as usize);
        file.take(limit as u64).read_to_end(&mut content).ok()?;
        Some(content)
    }

    fn age(&self, path: &str) -> Option<Age> {
        let metadata = fs::symlink_metadata(os_path(path)).ok()?;
        let born = metadata.created().ok().filter(|born| *born > SystemTime::UNIX_EPOCH);
        born.map(Age::Born).or_else(|| metadata.modified().ok().map(Age::Changed))
    }

    fn metadata(&self, path: &str) -> Option<Metadata> {
        Some((&fs::symlink_metadata(os_path(path)).ok()?).into())
    }

    fn children(&self, path: &str, limit: usize) -> Vec<(String, Entry)> {
        let entries = fs::read_dir(os_path(path)).into_iter().flatten().flatten();
        entries.take(limit).filter_map(|child| described(&child)).collect()
    }

    fn survey(&self, path: &str, limit: usize) -> Vec<Surveyed> {
        let entries = fs::read_dir(os_path(path)).into_iter().flatten().flatten();
        let surveyed = entries.take(limit).filter_map(|child| {
            let (name, entry) = described(&child)?;
            Some(Surveyed { name, entry, metadata: child.metadata().ok().as_ref().map(Metadata::from) })
        });
        surveyed.collect()
    }

    fn start(&self, path: &str, length: usize) -> Option<Vec<u8>> {
        let mut content = Vec::with_capacity(length);
        open_regular(path)?.0.take(length as u64).read_to_end(&mut content).ok()?;
        Some(content)
    }

    #[expect(unsafe_code, reason = "a pack may be gigabytes long, and only a few objects are read")]
    fn map(&self, path: &str) -> Option<Bytes> {
        let (file, _) = open_regular(path)?;
        // SAFETY: only git's packs and indexes are mapped. git replaces those by renaming, and never changes one.
        Some(Box::new(unsafe { memmap2::Mmap::map(&file) }.ok()?).into())
    }

    fn is_closed(&self, path: &str) -> bool {
        fs::read_dir(os_path(path)).is_err_and(|error| error.kind() == std::io::ErrorKind::PermissionDenied)
    }

    fn mounts(&self) -> Vec<String> {
        let table = Spelled::of(fs::read("/proc/self/mounts").unwrap_or_default());
        let escapes = [("\\040", " "), ("\\011", "\t"), ("\\012", "\n"), ("\\134", "\\")];
        let points = table.lines().filter_map(|line| line.split(' ').nth(1));
        points
            .map(|point| escapes.iter().fold(point.to_owned(), |point, (code, sign)| point.replace(code, sign)))
            .collect()
    }
}

/// With its size.
fn open_regular(path: &str) -> Option<(fs::File, u64)> {
    let metadata = fs::metadata(os_path(path)).ok()?;
    // Files under /proc look regular, but describe the scanner's own process, and some block.
    let is_regular = metadata.is_file() && !path.starts_with("/proc/") && !path.starts_with("/sys/");
    Some((is_regular.then(|| fs::File::open(os_path(path)).ok())??, metadata.len()))
}

/// A directory says what its entries are, which spares a system call for each.
fn described(child: &fs::DirEntry) -> Option<(String, Entry)> {
    let entry = match child.file_type().ok()? {
        kind if kind.is_dir() => Entry::Directory,
        kind if kind.is_file() => Entry::File { shared: None },
        kind if kind.is_symlink() => Entry::Link(Spelled::of_os(fs::read_link(child.path()).ok()?).into()),
        _ => Entry::Special,
    };
    Some((Spelled::of_os(child.file_name()).into(), entry))
}

/// A caller's disk, as the scanner uses it: no name that comes from it has a hole, and no path with one reaches it.
#[derive(Clone)]
pub struct SpelledDisk(pub Arc<dyn Disk>);

impl SpelledDisk {
    fn outward(path: &str) -> Option<Cow<'_, str>> {
        if !spelling::has_kept(path) {
            return Some(path.into());
        }
        let plain = os_path(path).to_str().filter(|plain| !spelling::has_stand_ins(plain)).map(str::to_owned);
        crate::text::is_known(path).then(|| plain.map_or(path.into(), Cow::Owned))
    }

    fn inward(name: String) -> String {
        if spelling::has_kept(&name) { Spelled::of(spelling::bytes(&name)).into() } else { name }
    }

    fn inward_entry(entry: Entry) -> Entry {
        match entry {
            Entry::Link(target) => Entry::Link(Self::inward(target)),
            Entry::File { .. } | Entry::Directory | Entry::Special => entry,
        }
    }
}

#[deny(clippy::missing_trait_methods)]
impl Disk for SpelledDisk {
    fn entry(&self, path: &str) -> Option<Entry> {
        self.0.entry(&Self::outward(path)?).map(Self::inward_entry)
    }

    fn list(&self, path: &str, limit: usize) -> Vec<String> {
        let names = Self::outward(path).map(|path| self.0.list(&path, limit)).unwrap_or_default();
        names.into_iter().map(Self::inward).collect()
    }

    fn read(&self, path: &str, limit: usize) -> Option<Vec<u8>> {
        self.0.read(&Self::outward(path)?, limit)
    }

    fn age(&self, path: &str) -> Option<Age> {
        self.0.age(&Self::outward(path)?)
    }

    fn metadata(&self, path: &str) -> Option<Metadata> {
        self.0.metadata(&Self::outward(path)?)
    }

    fn children(&self, path: &str, limit: usize) -> Vec<(String, Entry)> {
        let children = Self::outward(path).map(|path| self.0.children(&path, limit)).unwrap_or_default();
        children.into_iter().map(|(name, entry)| (Self::inward(name), Self::inward_entry(entry))).collect()
    }

    fn survey(&self, path: &str, limit: usize) -> Vec<Surveyed> {
        let children = Self::outward(path).map(|path| self.0.survey(&path, limit)).unwrap_or_default();
        let inward =
            |own: Surveyed| Surveyed { name: Self::inward(own.name), entry: Self::inward_entry(own.entry), ..own };
        children.into_iter().map(inward).collect()
    }

    fn start(&self, path: &str, length: usize) -> Option<Vec<u8>> {
        self.0.start(&Self::outward(path)?, length)
    }

    fn map(&self, path: &str) -> Option<Bytes> {
        self.0.map(&Self::outward(path)?)
    }

    fn is_closed(&self, path: &str) -> bool {
        Self::outward(path).is_some_and(|path| self.0.is_closed(&path))
    }

    fn mounts(&self) -> Vec<String> {
        self.0.mounts().into_iter().map(Self::inward).collect()
    }
}

/// Follows the links of an absolute path. What does not exist is kept as written.
pub fn real_path(disk: &dyn Disk, path: &str) -> String {
    follow_links(path, true, |path| match disk.entry(path) {
        Some(Entry::Link(target)) => Some(target),
        _ => None,
    })
}

/// The most links that Linux follows in one path.
const MOST_LINKS: usize = 40;

/// Resolves `path` component by component, asking `link_at` for the target of each that is a link.
pub fn follow_links(path: &str, follow_last: bool, mut link_at: impl FnMut(&str) -> Option<String>) -> String {
    use crate::text::ANY;
    let mut resolved = String::with_capacity(path.len());
    let (mut pending, mut at, mut links) = (Cow::Borrowed(path), 0, 0);
    while at <= pending.len() {
        let component = &pending[at..at + pending[at..].bytes().take_while(|byte| *byte != b'/').count()];
        let leads = at == 0 && component.starts_with(ANY);
        at += component.len() + 1;
        let parent_length = resolved.len();
        match component {
            "" | "." => continue,
            ".." if resolved.contains(ANY) => resolved = ANY.into(),
            // The evaluator keeps descriptors under this name, which is itself a link into /proc.
            ".." if resolved == "/dev/fd" => resolved = "/proc/self".into(),
            ".." => resolved.truncate(resolved.rfind('/').unwrap_or(0)),
            _ if leads => resolved = component.into(),
            _ => {
                resolved.push('/');
                resolved.push_str(component);
                if (follow_last || at <= pending.len())
                    && links < MOST_LINKS
                    && let Some(target) = link_at(&resolved)
                {
                    links += 1;
                    resolved.truncate(if target.starts_with(['/', ANY]) { 0 } else { parent_length });
                    pending = [target.as_str(), &pending[at - 1..]].concat().into();
                    at = 0;
                }
            }
        }
    }
    if resolved.is_empty() { "/".into() } else { resolved }
}
