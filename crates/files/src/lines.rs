//! Bytes as lines of text.

use std::io::{self, BufRead};

use encoding_rs::WINDOWS_1252;

/// The most bytes in one line of any input.
pub const MAX_LINE: usize = 1 << 20;

/// How far the end of a file's overlong line is looked for, since a device may never give one.
const FURTHEST_LINE_END: usize = 256 << 20;

/// One line, without its ending or byte order mark.
#[derive(Debug, PartialEq, Eq)]
pub struct TextLine {
    /// Counted from 1.
    pub number: usize,
    /// The line, or its first [`MAX_LINE`] bytes.
    pub text: String,
    /// The line went past [`MAX_LINE`], and `text` is only its start.
    pub too_long: bool,
}

/// The lines of a stream, ended by LF, CRLF or CR, in bounded memory.
///
/// An overlong line is yielded as soon as it passes the limit, so a stream that never ends one still gets
/// its refusal.
pub struct Lines<R> {
    reader: R,
    number: usize,
    after_carriage_return: bool,
    inside_long_line: bool,
    /// The most bytes of an overlong line that are skipped.
    patience: usize,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            number: 0,
            after_carriage_return: false,
            inside_long_line: false,
            patience: usize::MAX,
        }
    }

    /// For a file or a device, where a line that never ends must not be waited for.
    pub fn of_file(reader: R) -> Self {
        Self { patience: FURTHEST_LINE_END, ..Self::new(reader) }
    }

    fn read_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (mut line, mut skipped) = (Vec::new(), 0);
        loop {
            let buffer = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            let Some(&first) = buffer.first() else { return Ok((!line.is_empty()).then_some(line)) };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            if !self.inside_long_line {
                line.extend_from_slice(&buffer[..length]);
            } else if skipped > self.patience {
                return Err(io::Error::other(
                    "the line before has no end within 256 MiB, so nothing further is read",
                ));
            } else {
                skipped += length;
            }
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() && !std::mem::take(&mut self.inside_long_line) {
                return Ok(Some(line));
            }
            if line.len() > MAX_LINE {
                self.inside_long_line = true;
                return Ok(Some(line));
            }
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<TextLine>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.read_bytes().transpose()?.map(|mut bytes| {
            self.number += 1;
            let too_long = bytes.len() > MAX_LINE;
            bytes.truncate(MAX_LINE);
            TextLine { number: self.number, text: decode(bytes), too_long }
        }))
    }
}

/// Over UCI, Cute Chess sends Latin-1 and other clients UTF-8, and neither says which. A file comes here as UTF-8.
fn decode(bytes: Vec<u8>) -> String {
    match String::from_utf8(bytes) {
        Ok(text) => text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text),
        Err(other) => WINDOWS_1252.decode_without_bom_handling(other.as_bytes()).0.into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(bytes: &[u8]) -> Vec<String> {
        Lines::of_file(bytes).map(|line| line.unwrap().text).collect()
    }

    #[test]
    fn every_line_ending_ends_one_line() {
        assert_eq!(texts(b"a\r\nb\rc\n\nd"), ["a", "b", "c", "", "d"]);
    }

    #[test]
    fn an_overlong_line_is_cut_and_the_next_is_whole() {
        for (length, too_long) in [(MAX_LINE, false), (MAX_LINE + 1, true), (3 * MAX_LINE, true)] {
            let input = "x".repeat(length) + "\r\nnext";
            let lines: Vec<_> = Lines::of_file(input.as_bytes()).map(Result::unwrap).collect();
            assert_eq!((lines[0].text.len(), lines[0].too_long), (MAX_LINE, too_long));
            assert_eq!(lines[1..], [TextLine { number: 2, text: "next".into(), too_long: false }]);
        }
    }

    #[test]
    fn a_line_without_end_is_refused_all_the_same() {
        let mut lines = Lines::of_file(io::BufReader::new(io::repeat(b'x')));
        assert!(lines.next().unwrap().unwrap().too_long && lines.next().unwrap().is_err());
    }
}
