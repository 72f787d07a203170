//! Users' bytes as lines of text, and their words inside our messages.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::unpack::unpack;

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

/// The lines of a saved file, which may be [packed](crate::unpack), or written as UTF-16 by a Windows program.
pub fn file_lines(file: impl Read) -> Lines<impl BufRead> {
    let decoded = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(unpack(file)));
    Lines { patience: FURTHEST_LINE_END, ..Lines::new(decoded) }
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
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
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
        Some(self.read_bytes().transpose()?.map(|bytes| {
            self.number += 1;
            let text = decode(&bytes[..bytes.len().min(MAX_LINE)]);
            TextLine { number: self.number, text, too_long: bytes.len() > MAX_LINE }
        }))
    }
}

/// PGN and Cute Chess use Latin-1, and everything else UTF-8. Neither says which.
fn decode(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    encoding.decode_with_bom_removal(bytes).0.into_owned()
}

/// `text` with every run of spaces, line breaks and control characters made one space.
pub fn one_line(text: &str) -> String {
    let words = text.split(is_blank).filter(|word| !word.is_empty());
    words.flat_map(|word| [" ", word]).skip(1).collect()
}

/// A byte order mark counts, since one is left wherever two files were joined.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}

/// The hyphen, and what word processors make of it.
pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐'..='―' | '−')
}

pub fn plain_dashes(text: &str) -> String {
    text.replace(is_dash, "-")
}

/// With `ü` as `ue`, and so on, as German is written without umlauts.
pub fn expand_umlauts(text: &str) -> String {
    text.to_lowercase().replace('ä', "ae").replace('ö', "oe").replace('ü', "ue")
}

/// Text in double quotes, with backslashes for escapes. Stored checksums are taken over it, so it must not change.
pub fn literal(text: &str) -> String {
    let escaped = text.split('\'').map(|part| part.chars().flat_map(char::escape_debug).collect::<String>());
    format!("\"{}\"", escaped.collect::<Vec<_>>().join("'"))
}

/// A user's words in quotes, on one line and cut short if long.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 200;
    let shown: String = text.chars().take(LONGEST).collect();
    let ellipsis = if shown.len() < text.len() { "..." } else { "" };
    format!("'{}{ellipsis}'", one_line(&shown))
}

/// One of our own short names, as a field of a file's header.
pub fn padded<const N: usize>(name: &str) -> [u8; N] {
    std::array::from_fn(|i| name.as_bytes().get(i).copied().unwrap_or(0))
}

/// The name in a field that [`padded`] made.
pub fn from_padded(field: &[u8]) -> String {
    String::from_utf8_lossy(field).trim_end_matches('\0').into()
}

/// Text that stays text in HTML or SVG.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(bytes: &[u8]) -> Vec<String> {
        file_lines(bytes).map(|line| line.unwrap().text).collect()
    }

    #[test]
    fn every_line_ending_ends_one_line() {
        assert_eq!(texts(b"a\r\nb\rc\n\nd"), ["a", "b", "c", "", "d"]);
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        for bytes in [&b"Zo\xc3\xab"[..], b"\xef\xbb\xbfZo\xc3\xab", b"Zo\xeb", b"\xff\xfeZ\0o\0\xeb\0"] {
            assert_eq!(texts(bytes), ["Zoë"]);
        }
    }

    #[test]
    fn an_overlong_line_is_cut_and_the_next_is_whole() {
        for (length, too_long) in [(MAX_LINE, false), (MAX_LINE + 1, true), (3 * MAX_LINE, true)] {
            let input = "x".repeat(length) + "\r\nnext";
            let lines: Vec<_> = file_lines(input.as_bytes()).map(Result::unwrap).collect();
            assert_eq!((lines[0].text.len(), lines[0].too_long), (MAX_LINE, too_long));
            assert_eq!(lines[1..], [TextLine { number: 2, text: "next".into(), too_long: false }]);
        }
    }

    #[test]
    fn a_line_without_end_is_refused_all_the_same() {
        let mut lines = file_lines(io::repeat(b'x'));
        assert!(lines.next().unwrap().unwrap().too_long && lines.next().unwrap().is_err());
    }

    #[test]
    fn a_quotation_is_one_short_line() {
        assert_eq!(quote("a\nbestmove\0  b"), "'a bestmove b'");
        assert!(quote(&"é".repeat(999)).ends_with("é...'"));
    }
}
