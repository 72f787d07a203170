//! Users' files as lines of text: a file, a folder or an archive, in any encoding.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;
use tabiya_core::text::quote;
use tabiya_files::{FileError, InFile, Lines, check_exists, open_input};
use walkdir::{DirEntry, WalkDir};

use crate::unpack::{Contents, damaged, unpack};

/// Archives within archives.
const DEEPEST_NESTING: usize = 4;
/// In a folder or an archive, a file with any other extension is passed over.
const EXTENSIONS: [&str; 13] =
    ["pgn", "epd", "fen", "csv", "tsv", "txt", "zip", "tar", "tgz", "gz", "xz", "bz2", "zst"];
/// A zip file's index is at its end, so it is copied first: up to this size in memory.
const ZIP_IN_MEMORY: usize = 64 << 20;
const LARGEST_ZIP: u64 = 16 << 30;

/// How a file's bytes stand for characters. A byte order mark overrules it.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let unknown =
            || format!("there is no encoding {}; some are utf-8, windows-1252 and windows-1251", quote(name));
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()).map(Self).ok_or_else(unknown)
    }
}

impl Encoding {
    fn decode(self, file: impl Read) -> impl BufRead {
        BufReader::new(
            DecodeReaderBytesBuilder::new()
                .encoding(Some(self.0))
                .bom_override(true)
                .strip_bom(true)
                .build(file),
        )
    }
}

/// The lines of one file that is not packed, and is in the usual encoding.
pub fn file_lines(file: impl Read) -> Lines<impl BufRead> {
    Lines::of_file(Encoding::default().decode(file))
}

pub type FileLines<'a> = Lines<Box<dyn BufRead + 'a>>;

/// Is given a file's name, as in `games.zip/2024.pgn`, and its lines.
type Visitor<'a, E> = dyn FnMut(&Path, FileLines<'_>) -> Result<(), E> + 'a;

/// The files in a folder and those below it, by name. Any other path stands for itself.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    if !path.is_dir() {
        return check_exists(path).map(|()| vec![path.into()]);
    }
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().min_depth(1).into_iter();
    let entries: Vec<_> =
        walk.filter_entry(|entry| !is_hidden(entry.file_name())).collect::<Result<_, _>>().in_file(path)?;
    Ok(entries
        .into_iter()
        .map(DirEntry::into_path)
        .filter(|path| path.is_file() && is_wanted(path))
        .collect())
}

/// Visits each file at a path: a file, an archive, a folder of either, or `-` for the standard input.
pub fn each_file<E: From<FileError>>(
    path: &Path,
    encoding: Encoding,
    visit: &mut Visitor<'_, E>,
) -> Result<(), E> {
    files_at(path)?.iter().try_for_each(|file| each_file_in(file, &mut open_input(file)?, encoding, visit))
}

/// The same for a stream of that name.
pub fn each_file_in<E>(
    name: &Path,
    file: &mut dyn Read,
    encoding: Encoding,
    visit: &mut Visitor<'_, E>,
) -> Result<(), E> {
    descend(name, file, 0, &mut |name, text| visit(name, Lines::of_file(Box::new(encoding.decode(text)))))
}

type Reader<'a, E> = dyn FnMut(&Path, &mut dyn Read) -> Result<(), E> + 'a;

/// Damage is passed on as a file that cannot be read, so that the other files still count.
fn descend<E>(name: &Path, file: &mut dyn Read, depth: usize, read: &mut Reader<'_, E>) -> Result<(), E> {
    let mut outcome = Ok(());
    let opened = unpack(file).and_then(|(contents, mut stream)| {
        if let Contents::Text = contents {
            outcome = read(name, &mut stream);
            return Ok(());
        }
        if depth == DEEPEST_NESTING {
            return Err(io::Error::other(format!("archives lie too deep: the limit is {DEEPEST_NESTING}")));
        }
        let member = |path: &Path, file: &mut dyn Read| {
            if is_wanted(path) {
                outcome = descend(&name.join(path.strip_prefix("/").unwrap_or(path)), file, depth + 1, read);
            }
            outcome.is_ok()
        };
        match contents {
            Contents::Tar => tar_members(stream, member).map_err(|cause| damaged("tar", cause)),
            _ => zip_members(stream, member),
        }
    });
    outcome.and_then(|()| opened.or_else(|cause| read(name, &mut Unreadable(Some(cause)))))
}

/// `member` says whether to go on.
fn tar_members(stream: impl Read, mut member: impl FnMut(&Path, &mut dyn Read) -> bool) -> io::Result<()> {
    let mut archive = tar::Archive::new(stream);
    // Archives that were joined go on after the blocks that end each.
    archive.set_ignore_zeros(true);
    for entry in archive.entries()? {
        let mut entry = entry?;
        let path = entry.path()?.into_owned();
        if entry.header().entry_type().is_file() && !member(&path, &mut entry) {
            break;
        }
    }
    Ok(())
}

fn zip_members(stream: impl Read, mut member: impl FnMut(&Path, &mut dyn Read) -> bool) -> io::Result<()> {
    let mut copy = tempfile::spooled_tempfile(ZIP_IN_MEMORY);
    if io::copy(&mut stream.take(LARGEST_ZIP), &mut copy)? == LARGEST_ZIP {
        return Err(io::Error::other("the .zip file is too large: the limit is 16 GiB"));
    }
    let mut archive = zip::ZipArchive::new(copy).map_err(|cause| damaged("zip", cause))?;
    for place in 0..archive.len() {
        let mut entry = archive.by_index(place)?;
        if entry.is_file() && !member(&entry.mangled_name(), &mut entry) {
            break;
        }
    }
    Ok(())
}

struct Unreadable(Option<io::Error>);

impl Read for Unreadable {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// macOS keeps a file's attributes in another, named `._NAME`.
fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn is_wanted(path: &Path) -> bool {
    let is_listed = |end: &OsStr| EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known));
    !path.file_name().is_some_and(is_hidden) && path.extension().is_none_or(is_listed)
}
