//! Reading a file that may be packed: with Zstandard, gzip, xz or bzip2, or in a tar archive of such
//! files, as OpenBench's games are. Its first bytes tell how, since a pipe or an upload has no name.

mod tar;

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const MAGIC_LENGTH: usize = 5;

/// A file's contents. An archive may be compressed as a whole, or all its files in one way.
pub fn unpack(file: impl Read) -> impl Read {
    Decompressed::Unread(tar::Joined::new(Decompressed::Unread(file)))
}

/// A file's first bytes, and the rest.
type Source<R> = BufReader<Chain<Cursor<Vec<u8>>, R>>;

enum Decompressed<R: Read> {
    Unread(R),
    Unreadable,
    Plain(Source<R>),
    Zstandard(Source<R>, Box<FrameDecoder>),
    Bzip2(MultiBzDecoder<Source<R>>),
    Gzip(Box<MultiGzDecoder<Source<R>>>),
    Xz(Box<XzReader<Source<R>>>),
}

impl<R: Read> Decompressed<R> {
    fn recognise(self) -> io::Result<Self> {
        let Self::Unread(mut file) = self else { return Ok(self) };
        let mut head = Vec::new();
        file.by_ref().take(MAGIC_LENGTH as u64).read_to_end(&mut head)?;
        let source = BufReader::new(Cursor::new(head.clone()).chain(file));
        Ok(match head[..] {
            // A frame, or one to be skipped, which is how `pzstd` starts a file.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Self::Zstandard(source, Box::default())
            }
            // The size of a block, and then the start of one or the end of an empty stream.
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17] => Self::Bzip2(MultiBzDecoder::new(source)),
            [0x1f, 0x8b, 8, ..] => Self::Gzip(MultiGzDecoder::new(source).into()),
            [0xfd, b'7', b'z', b'X', b'Z'] => Self::Xz(XzReader::new(source, true).into()),
            [b'P', b'K', 3, 4, _] => {
                return Err(io::Error::other("it is a .zip file, which has to be unpacked first"));
            }
            _ => Self::Plain(source),
        })
    }
}

impl<R: Read> Read for Decompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Unread(_) => {
                *self = std::mem::replace(self, Self::Unreadable).recognise()?;
                self.read(buffer)
            }
            Self::Unreadable => Err(io::Error::other("its start could not be read")),
            Self::Plain(source) => source.read(buffer),
            Self::Zstandard(source, frame) => read_frames(frame, source, buffer),
            Self::Gzip(decoder) => decoder.read(buffer).map_err(|cause| damaged("gz", cause)),
            Self::Xz(decoder) => decoder.read(buffer).map_err(|cause| damaged("xz", cause)),
            Self::Bzip2(decoder) => decoder.read(buffer).map_err(|error| match error.kind() {
                io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => damaged("bz2", error),
                _ => error,
            }),
        }
    }
}

fn read_frames(frame: &mut FrameDecoder, mut source: impl BufRead, buffer: &mut [u8]) -> io::Result<usize> {
    while frame.can_collect() == 0 {
        if !frame.is_finished() {
            frame
                .decode_blocks(&mut source, BlockDecodingStrategy::UptoBlocks(1))
                .map_err(|cause| damaged("zst", cause))?;
        } else if frame
            .get_checksum_from_data()
            .is_some_and(|sum| Some(sum) != frame.get_calculated_checksum())
        {
            return Err(damaged("zst", "its checksum is wrong"));
        } else if source.fill_buf()?.is_empty() {
            return Ok(0);
        } else {
            start_frame(frame, &mut source)?;
        }
    }
    frame.read(buffer)
}

fn start_frame(frame: &mut FrameDecoder, mut source: impl Read) -> io::Result<()> {
    match frame.reset(&mut source) {
        Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
            io::copy(&mut source.take(length.into()), &mut io::sink()).map(drop)
        }
        started => started.map_err(|cause| damaged("zst", cause)),
    }
}

fn damaged(extension: &str, cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!(
        "the .{extension} file is cut short or damaged, so nothing further is read ({cause})"
    ))
}

#[cfg(test)]
mod tests {
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;

    fn packed(text: &str) -> Vec<u8> {
        compress_to_vec(text.as_bytes(), CompressionLevel::Uncompressed)
    }

    fn unpacked(bytes: &[u8]) -> io::Result<String> {
        // The first read gives one byte, as a pipe's may.
        let (first, rest) = bytes.split_at(bytes.len().min(1));
        io::read_to_string(unpack(first.chain(rest)))
    }

    #[test]
    fn all_frames_are_read_and_plain_text_is_left_alone() {
        let skipped = b"\x50\x2a\x4d\x18\x02\0\0\0..".to_vec();
        let file = [skipped.clone(), packed("1. e4 "), skipped, packed("e5")].concat();
        assert_eq!(unpacked(&file).unwrap(), "1. e4 e5");
        for text in ["", "(", "1. e4 e5"] {
            assert_eq!(unpacked(text.as_bytes()).unwrap(), text);
        }
    }

    #[test]
    fn a_file_that_is_cut_short_or_changed_is_refused() {
        let mut file = packed("1. e4 e5");
        assert!((MAGIC_LENGTH..file.len()).all(|length| unpacked(&file[..length]).is_err()));
        let last_letter = file.len() - 5;
        file[last_letter] = b'6';
        assert!(unpacked(&file).unwrap_err().to_string().contains("checksum"));
    }
}
