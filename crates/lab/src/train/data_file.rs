//! The training data file: a header, then one checksummed record a game. `docs/formats.md` gives the layout.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use tabiya_core::text::{from_padded, padded, quote};
use tabiya_files::{FileError, InFile, Journal};

use super::Sample;

const MAGIC: [u8; 8] = *b"TABIYATD";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: [u8; 4],
    game: [u8; 16],
}

impl Header {
    fn of(game: &str) -> Self {
        Self { magic: MAGIC, version: VERSION.to_le_bytes(), game: padded(game) }
    }
}

/// Stands before a game's samples.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Frame {
    count: [u8; 2],
    /// The count's complement, so that a damaged count is not mistaken for a file that was cut short.
    complement: [u8; 2],
    checksum: [u8; 4],
}

impl Frame {
    fn of(samples: &[Sample]) -> Self {
        let (count, checksum) = (samples.len() as u16, crc32fast::hash(bytemuck::cast_slice(samples)));
        Self {
            count: count.to_le_bytes(),
            complement: (!count).to_le_bytes(),
            checksum: checksum.to_le_bytes(),
        }
    }
}

/// Passes each game's samples to `visit`, with the byte at which they start. A last game that was only partly
/// written is left out. Returns the length of the file up to the end of its last whole game.
pub fn scan(file: &File, expected: &str, mut visit: impl FnMut(u64, &[Sample])) -> io::Result<u64> {
    let mut reader = BufReader::with_capacity(1 << 20, file);
    let mut fill = |bytes: &mut [u8]| match reader.read_exact(bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        other => other.map(|()| true),
    };
    let mut header = Header::zeroed();
    if !fill(bytemuck::bytes_of_mut(&mut header))? || header.magic != MAGIC {
        return Err(io::Error::other("it is not tabiya's training data"));
    }
    let (version, game) = (u32::from_le_bytes(header.version), from_padded(&header.game));
    if version != VERSION {
        return Err(io::Error::other(format!(
            "its format version is {version}, and this tabiya reads version {VERSION}"
        )));
    }
    if game != expected {
        return Err(io::Error::other(format!("it holds positions of {}, not of {expected}", quote(&game))));
    }

    let (mut length, mut frame, mut samples) = (size_of::<Header>() as u64, Frame::zeroed(), Vec::new());
    while fill(bytemuck::bytes_of_mut(&mut frame))? {
        let count = u16::from_le_bytes(frame.count);
        samples.resize(count.into(), Sample::zeroed());
        let plausible = !count == u16::from_le_bytes(frame.complement);
        if plausible && !fill(bytemuck::cast_slice_mut(&mut samples))? {
            break;
        }
        if frame != Frame::of(&samples) {
            return Err(io::Error::other(format!(
                "it is damaged at byte {length}; what comes before that is whole"
            )));
        }
        visit(length + size_of::<Frame>() as u64, &samples);
        length += (size_of::<Frame>() + size_of_val(&samples[..])) as u64;
    }
    Ok(length)
}

/// Appends whole games to a data file.
pub struct DataWriter {
    journal: Journal,
    positions: u64,
}

impl DataWriter {
    /// Creates the file, or goes on after its last whole game.
    pub fn open(path: &Path, game: &str) -> Result<Self, FileError> {
        let mut positions = 0;
        let count = |file: &File| scan(file, game, |_, game| positions += game.len() as u64).in_file(path);
        let journal = Journal::open(path, bytemuck::bytes_of(&Header::of(game)), count)?;
        Ok(Self { journal, positions })
    }

    /// How many the file holds.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    pub fn append(&mut self, game: &[Sample]) -> Result<(), FileError> {
        for samples in game.chunks(u16::MAX.into()) {
            let record = [bytemuck::bytes_of(&Frame::of(samples)), bytemuck::cast_slice(samples)].concat();
            self.journal.append(record)?;
            self.positions += samples.len() as u64;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::chess::testing::position;

    use super::*;
    use crate::train::sample::chess_sample;

    fn append(path: &Path, lengths: &[usize]) {
        let mut writer = DataWriter::open(path, "chess").unwrap();
        let sample = chess_sample(&position("startpos"), 20).unwrap();
        lengths.iter().for_each(|&length| writer.append(&vec![sample; length]).unwrap());
    }

    fn lengths(path: &Path) -> io::Result<Vec<usize>> {
        let mut lengths = Vec::new();
        scan(&File::open(path)?, "chess", |_, game| lengths.push(game.len())).map(|_| lengths)
    }

    #[test]
    fn a_game_cut_off_anywhere_is_the_only_loss() {
        let file = tempfile::NamedTempFile::new().unwrap();
        append(file.path(), &[3, 2]);
        let whole = std::fs::read(file.path()).unwrap();
        for missing in 1..size_of::<Frame>() + 2 * size_of::<Sample>() {
            std::fs::write(file.path(), &whole[..whole.len() - missing]).unwrap();
            assert_eq!(lengths(file.path()).unwrap(), [3]);
            append(file.path(), &[1]);
            assert_eq!(lengths(file.path()).unwrap(), [3, 1]);
        }
    }

    #[test]
    fn a_file_with_any_byte_changed_is_refused_and_left_alone() {
        let file = tempfile::NamedTempFile::new().unwrap();
        append(file.path(), &[2, 1]);
        let whole = std::fs::read(file.path()).unwrap();
        for at in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[at] ^= 0x10;
            std::fs::write(file.path(), &damaged).unwrap();
            assert!(lengths(file.path()).is_err() && DataWriter::open(file.path(), "chess").is_err(), "{at}");
            assert_eq!(std::fs::read(file.path()).unwrap(), damaged);
        }
    }

    #[test]
    fn two_writers_cannot_share_a_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let _first = DataWriter::open(file.path(), "chess").unwrap();
        assert!(
            DataWriter::open(file.path(), "chess")
                .is_err_and(|error| error.to_string().contains("another process"))
        );
    }
}
