//! Reading all the files of a tar archive as one.
//!
//! The `tar` crate lends out each file from its archive, so it cannot be made into one reader.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read, Take};

/// Headers are this long, and files are padded to a multiple of it.
const BLOCK: u64 = 512;

/// An archive's files, one after the other. Anything that is no archive is passed on as it is.
pub struct Joined<R> {
    /// The first block and the rest, limited to what is left of the current file.
    source: Take<Chain<Cursor<Vec<u8>>, R>>,
    /// The bytes between that file and the next header.
    padding: u64,
    is_archive: Option<bool>,
}

impl<R: Read> Joined<R> {
    pub fn new(file: R) -> Self {
        Self { source: Cursor::new(Vec::new()).chain(file).take(0), padding: 0, is_archive: None }
    }

    /// A header has no line end, so text that trickles through a pipe is not held back for a whole block.
    fn starts_with_header(&mut self) -> io::Result<bool> {
        let (head, rest) = self.source.get_mut().get_mut();
        BufReader::with_capacity(1, rest.take(BLOCK)).read_until(b'\n', head.get_mut())?;
        Ok(is_header(head.get_ref()))
    }

    /// Moves past the next block, and says whether there was one. Empty blocks end an archive, but another
    /// may follow.
    fn advance(&mut self) -> io::Result<bool> {
        let (source, mut block) = (self.source.get_mut(), Vec::new());
        io::copy(&mut source.take(std::mem::take(&mut self.padding)), &mut io::sink())?;
        source.take(BLOCK).read_to_end(&mut block)?;
        if block.iter().all(|&byte| byte == 0) {
            return Ok(!block.is_empty());
        }
        let size = size(&block).ok_or_else(damaged)?;
        // macOS keeps a file's attributes in another, named `._NAME`.
        let name = block[..100].rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let wanted = if matches!(block[156], 0 | b'0') && !name.starts_with(b"._") { size } else { 0 };
        self.source.set_limit(wanted);
        self.padding = size.next_multiple_of(BLOCK) - wanted;
        Ok(true)
    }
}

impl<R: Read> Read for Joined<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_archive.is_none() {
            self.is_archive = Some(self.starts_with_header()?);
        }
        if self.is_archive == Some(false) {
            return self.source.get_mut().read(buffer);
        }
        while self.source.limit() == 0 {
            if !self.advance()? {
                return Ok(0);
            }
        }
        match self.source.read(buffer)? {
            0 if !buffer.is_empty() => Err(damaged()),
            length => Ok(length),
        }
    }
}

/// POSIX's, or GNU's.
fn is_header(block: &[u8]) -> bool {
    block.len() as u64 == BLOCK && matches!(&block[257..265], b"ustar\x0000" | b"ustar  \0")
}

/// Of the file that a header announces.
fn size(block: &[u8]) -> Option<u64> {
    let digits = is_header(block).then(|| str::from_utf8(&block[124..136]))?.ok()?;
    u64::from_str_radix(digits.trim_matches([' ', '\0']), 8).ok()
}

fn damaged() -> io::Error {
    io::Error::other("the .tar file is cut short or damaged, so nothing further is read")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn member(name: &str, kind: char, contents: &str) -> String {
        let header = format!("{name:\0<124}{:011o}{kind:\0>22}{:\0>108}", contents.len(), "ustar\x0000");
        let padded = contents.len().next_multiple_of(512);
        format!("{header:\0<512}{contents:\0<padded$}")
    }

    fn joined(archive: &str) -> io::Result<String> {
        io::read_to_string(Joined::new(archive.as_bytes()))
    }

    #[test]
    fn only_the_files_of_an_archive_are_read() {
        let long = "x".repeat(512);
        let archive = [
            member("games", '5', ""),
            member("games/._a", '0', "attributes"),
            member("games/a", '0', &long),
            "\0".repeat(1024),
            member("pax", 'x', "mtime=1"),
            member("b", '0', "end"),
        ];
        assert_eq!(joined(&archive.concat()).unwrap(), long + "end");
        let mustard = format!("{:>263}{:300}", "mustard", "");
        assert_eq!(joined(&mustard).unwrap(), mustard);
    }

    #[test]
    fn a_line_of_text_is_passed_on_without_waiting_for_more() {
        let mut pipe = &b"1. e4 *\nlater"[..];
        Joined::new(&mut pipe).read_exact(&mut [0; 8]).unwrap();
        assert_eq!(pipe, b"later");
    }

    #[test]
    fn an_archive_that_is_cut_short_is_refused() {
        let archive = member("a", '0', "one") + &member("b", '0', "two");
        assert!([513, 1100, 1537].into_iter().all(|length| joined(&archive[..length]).is_err()));
    }
}
