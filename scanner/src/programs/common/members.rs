//! The files in a tar or zip archive on the disk.

use std::io::Read;

use bzip2::read::MultiBzDecoder;
use flate2::Crc;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::path::Resolved;
use crate::process::{Kind, MOST_WORDS, Process, Property};
use crate::programs::common::files::bytes_on_disk;
use crate::spelling::Spelled;

/// No more than this is unpacked, and no larger file is compared.
const MOST_BYTES: usize = 32 << 20;
/// Of bzip2 and xz, which are several times slower to unpack.
const MOST_SLOW_BYTES: usize = MOST_BYTES / 4;
/// Enough for `xz -9`.
const MOST_XZ_KIBIBYTES: u32 = 80 << 10;
const MOST_MEMBERS: usize = 20 * MOST_WORDS;

pub struct Member {
    pub name: String,
    size: u64,
    checksum: u32,
}

#[derive(Default)]
pub struct Listing {
    pub members: Vec<Member>,
    pub is_whole: bool,
}

impl Member {
    /// Whether a file that the command has not touched holds just this.
    pub fn is_at(&self, process: &mut dyn Process<'_>, file: &Resolved) -> bool {
        let has_size = process.surroundings().disk.metadata(file).is_none_or(|own| own.size == self.size);
        let bytes = (has_size && process.spend(self.size.min(MOST_BYTES as u64) as usize >> 12))
            .then(|| bytes_on_disk(process, file, MOST_BYTES));
        let mut checksum = Crc::new();
        bytes.flatten().is_some_and(|bytes| {
            checksum.update(&bytes);
            bytes.len() as u64 == self.size && checksum.sum() == self.checksum
        })
    }
}

/// As many members as the bounds allow. A format that is not read gives none.
pub fn listing(process: &mut dyn Process<'_>, archive: &Resolved) -> Listing {
    let is_on_disk = process.is(archive, Property::Untouched) && process.kind(archive) == Some(Kind::File);
    let Some(bytes) = is_on_disk.then(|| process.surroundings().disk.map(archive)).flatten() else {
        return Listing::default();
    };
    let mut members = Vec::new();
    let is_whole = match &*bytes {
        [b'P', b'K', ..] => list_zip(&bytes, &mut members),
        [0x1f, 0x8b, ..] => list_tar(&mut MultiGzDecoder::new(&*bytes), MOST_BYTES, &mut members),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
            list_tar(&mut MultiBzDecoder::new(&*bytes), MOST_SLOW_BYTES, &mut members)
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            list_tar(&mut XzReader::new_mem_limit(&*bytes, true, MOST_XZ_KIBIBYTES), MOST_SLOW_BYTES, &mut members)
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            zstd(&bytes).and_then(|mut stream| list_tar(&mut stream, MOST_BYTES, &mut members))
        }
        _ => list_tar(&mut &*bytes, MOST_BYTES, &mut members),
    };
    let unpacked: u64 = members.iter().map(|member| member.size.min(MOST_BYTES as u64)).sum();
    process.spend(members.len() / 16 + (unpacked.min(MOST_BYTES as u64) >> 12) as usize);
    // Both programs refuse to climb out of the directory.
    members.retain(|member| !member.name.split('/').any(|name| name == ".."));
    Listing { members, is_whole: is_whole.is_some() }
}

fn zstd(bytes: &[u8]) -> Option<impl Read> {
    // A decoder refuses a huge window, which it would fill before giving a byte, only from its second start on.
    let mut decoder = FrameDecoder::new();
    decoder.init(bytes).ok()?;
    StreamingDecoder::new_with_decoder(bytes, decoder).ok()
}

fn list_tar(stream: &mut dyn Read, most_bytes: usize, members: &mut Vec<Member>) -> Option<()> {
    let mut archive = tar::Archive::new(stream.take(most_bytes as u64));
    for (count, entry) in archive.entries().ok()?.enumerate() {
        let entry = entry.ok().filter(|_| count < MOST_MEMBERS)?;
        if entry.header().entry_type().is_dir() || entry.header().entry_type().is_pax_global_extensions() {
            continue;
        }
        let (name, size) = (Spelled::of(entry.path_bytes()).into(), entry.size());
        let mut summed = flate2::CrcReader::new(entry);
        let copied = std::io::copy(&mut summed, &mut std::io::sink());
        members.push(Member { name, size, checksum: summed.crc().sum() });
        copied.ok()?;
    }
    (archive.into_inner().limit() > 0).then_some(())
}

fn list_zip(bytes: &[u8], members: &mut Vec<Member>) -> Option<()> {
    let archive = rawzip::ZipArchive::from_slice(bytes).ok()?;
    let mut entries = archive.entries();
    for _ in 0..MOST_MEMBERS {
        let Some(entry) = entries.next_entry().ok()? else { return Some(()) };
        let name = Spelled::of(entry.file_path().as_bytes()).into();
        members.extend((!entry.is_dir()).then(|| Member {
            name,
            size: entry.uncompressed_size_hint(),
            checksum: entry.crc32(),
        }));
    }
    None
}
