//! Reading a stream that may be compressed, with Zstandard, gzip, xz or bzip2. Its first bytes tell how, and what it
//! holds, since a pipe or an upload has no name.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const MAGIC_LENGTH: u64 = 5;
/// Where a tar file's first header has its mark.
const TAR_MARK: std::ops::Range<usize> = 257..265;

pub enum Contents {
    Text,
    Tar,
    Zip,
}

/// What a stream holds, and its bytes once they are decompressed.
pub fn unpack<'a>(file: impl Read + 'a) -> io::Result<(Contents, impl Read + 'a)> {
    let (mut stream, mut head) = (BufReader::new(decompressed(file)?), Vec::new());
    // A header has no line end, so text that trickles through a pipe is not held back.
    stream.by_ref().take(TAR_MARK.end as u64).read_until(b'\n', &mut head)?;
    let contents = match head.get(TAR_MARK) {
        Some(b"ustar\x0000" | b"ustar  \0") => Contents::Tar,
        _ if head.starts_with(b"PK\x03\x04") => Contents::Zip,
        _ => Contents::Text,
    };
    Ok((contents, Cursor::new(head).chain(stream)))
}

fn decompressed<'a>(mut file: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut head = Vec::new();
    file.by_ref().take(MAGIC_LENGTH).read_to_end(&mut head)?;
    let source = BufReader::new(Cursor::new(head.clone()).chain(file));
    Ok(match head[..] {
        // A frame, or one to be skipped, which is how `pzstd` starts a file.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(Frames(source, FrameDecoder::new()))
        }
        // The size of a block, and then the start of one or the end of an empty stream.
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17] => Box::new(Named("bz2", MultiBzDecoder::new(source))),
        [0x1f, 0x8b, 8, ..] => Box::new(Named("gz", MultiGzDecoder::new(source))),
        [0xfd, b'7', b'z', b'X', b'Z'] => Box::new(Named("xz", XzReader::new(source, true))),
        _ => Box::new(source),
    })
}

/// A decoder whose errors name its format.
struct Named<R>(&'static str, R);

impl<R: Read> Read for Named<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|cause| damaged(self.0, cause))
    }
}

/// All the frames of a Zstandard stream.
struct Frames<R>(R, FrameDecoder);

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_frames(&mut self.1, &mut self.0, buffer)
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

pub fn damaged(extension: &str, cause: impl std::fmt::Display) -> io::Error {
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
        io::read_to_string(unpack(first.chain(rest))?.1)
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
        assert!((MAGIC_LENGTH as usize..file.len()).all(|length| unpacked(&file[..length]).is_err()));
        let last_letter = file.len() - 5;
        file[last_letter] = b'6';
        assert!(unpacked(&file).unwrap_err().to_string().contains("checksum"));
    }
}
