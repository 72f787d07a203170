//! Reading a file that may be packed with Zstandard, as Lichess's downloads are.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const MAGIC_LENGTH: usize = 4;

/// A file's contents. Its first bytes tell whether it is packed, since a pipe or an upload has no name.
pub struct Unpacked<R> {
    /// Those first bytes, and the rest.
    source: BufReader<Chain<Cursor<Vec<u8>>, R>>,
    packing: Packing,
}

enum Packing {
    Unknown,
    Plain,
    Zstandard(Box<FrameDecoder>),
}

impl<R: Read> Unpacked<R> {
    pub fn new(file: R) -> Self {
        Self { source: BufReader::new(Cursor::new(Vec::new()).chain(file)), packing: Packing::Unknown }
    }

    fn find_packing(&mut self) -> io::Result<Packing> {
        let (head, rest) = self.source.get_mut().get_mut();
        rest.take(MAGIC_LENGTH as u64).read_to_end(head.get_mut())?;
        Ok(match head.get_ref()[..] {
            // A frame, or one to be skipped, which is how `pzstd` starts a file.
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => Packing::Zstandard(Box::default()),
            _ => Packing::Plain,
        })
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Packing::Unknown = self.packing {
            self.packing = self.find_packing()?;
        }
        let Packing::Zstandard(frame) = &mut self.packing else { return self.source.read(buffer) };
        while frame.can_collect() == 0 {
            if !frame.is_finished() {
                frame
                    .decode_blocks(&mut self.source, BlockDecodingStrategy::UptoBlocks(1))
                    .map_err(damaged)?;
            } else if frame
                .get_checksum_from_data()
                .is_some_and(|sum| Some(sum) != frame.get_calculated_checksum())
            {
                return Err(damaged("its checksum is wrong"));
            } else if self.source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                start_frame(frame, &mut self.source)?;
            }
        }
        frame.read(buffer)
    }
}

fn start_frame(frame: &mut FrameDecoder, mut source: impl Read) -> io::Result<()> {
    match frame.reset(&mut source) {
        Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
            io::copy(&mut source.take(length.into()), &mut io::sink()).map(drop)
        }
        started => started.map_err(damaged),
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the .zst file is cut short or damaged, so nothing further is read ({cause})"))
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
        io::read_to_string(Unpacked::new(first.chain(rest)))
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
