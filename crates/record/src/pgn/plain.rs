//! Movetext as programs write it, which is nearly all of a large file: numbers, SAN, marks and comments.
//!
//! It is read several times as fast as [`Token`]s are, which take over at anything else.

use shakmaty::san::{San, SanPlus};

use crate::token::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlainToken<'a> {
    /// With whether its dots make it Black's.
    Number(u32, bool),
    Move(San),
    /// One of the six that are written with `!` and `?`.
    Glyph(u8),
    Comment(&'a str),
}

/// The plain tokens that a text starts with.
pub struct PlainTokens<'a>(pub(super) &'a str);

impl<'a> PlainTokens<'a> {
    /// What has not been read.
    pub fn rest(&self) -> &'a str {
        self.0
    }
}

impl<'a> Iterator for PlainTokens<'a> {
    type Item = PlainToken<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let text = self.0.trim_ascii_start();
        let bytes = text.as_bytes();
        let (token, length) = match *bytes.first()? {
            b'1'..=b'9' => {
                let (mut number, mut digits) = (0, 0);
                while let Some(digit @ b'0'..=b'9') = bytes.get(digits).filter(|_| digits < 5) {
                    (number, digits) = (10 * number + u32::from(digit - b'0'), digits + 1);
                }
                match bytes[digits..] {
                    [b'.', b'.', b'.', ..] => (PlainToken::Number(number, true), digits + 3),
                    [b'.', ..] => (PlainToken::Number(number, false), digits + 1),
                    _ => return None,
                }
            }
            b'{' => {
                let end = 1 + memchr::memchr2(b'{', b'}', &bytes[1..])?;
                (bytes[end] == b'}').then(|| (PlainToken::Comment(&text[1..end]), end + 1))?
            }
            b'a'..=b'h' | b'K' | b'Q' | b'R' | b'B' | b'N' | b'O' => {
                let (SanPlus { san, .. }, length) = SanPlus::from_ascii_prefix(bytes).ok()?;
                let is_whole =
                    bytes.get(length).is_none_or(|next| next.is_ascii_whitespace() || b"!?".contains(next));
                (is_whole && !matches!(san, San::Put { .. })).then_some((PlainToken::Move(san), length))?
            }
            b'!' | b'?' => match Token::first(text)? {
                (Token::Glyph(number), length) => (PlainToken::Glyph(number), length),
                _ => return None,
            },
            _ => return None,
        };
        self.0 = &text[length..];
        Some(token)
    }
}

/// The length of what a line starts with that has only the characters of SAN and of move numbers, and whole comments.
/// It stops at a move 1, which may start another game. Its last two words are left, since they may be the start of a
/// longer token, as in `e2 - e4` or `1 - 0`.
pub(super) fn plain_run(text: &str) -> usize {
    const BLOCK: usize = 16;
    let (bytes, mut at) = (text.as_bytes(), 0);
    if !text.starts_with(' ') {
        return 0;
    }
    loop {
        let length = match bytes[at..].first_chunk::<{ BLOCK + 2 }>() {
            Some(block) => {
                let mut are_odd = [0; BLOCK];
                for (i, is_odd) in are_odd.iter_mut().enumerate() {
                    *is_odd = u8::from(!is_plain([block[i], block[i + 1], block[i + 2]]));
                }
                u128::from_le_bytes(are_odd).trailing_zeros() as usize / 8
            }
            None => bytes[at..].array_windows().take_while(|&&three| is_plain(three)).count(),
        };
        at += length;
        if length == BLOCK {
            continue;
        }
        at += match &bytes[at..] {
            [b'-', b'O', ..] if bytes[..at].ends_with(b"O") => 1,
            [b'{', rest @ ..] => match memchr::memchr3(b'{', b'}', b'\n', rest) {
                Some(length) if rest[length..].starts_with(b"} ") => length + 2,
                _ => break,
            },
            _ => break,
        };
    }
    for _ in 0..2 {
        at = last_space(&bytes[..at]);
    }
    at
}

/// Of the first of three bytes. It has no branch, so that many are tested at once.
#[inline(always)]
fn is_plain([byte, next, after]: [u8; 3]) -> bool {
    let within = |byte: u8, first: u8, last: u8| byte.wrapping_sub(first) <= last - first;
    let is_digit = |byte| within(byte, b'0', b'9');
    let is_among = |signs: &[u8]| signs.iter().fold(false, |any, &sign| any | (byte == sign));
    let is_letter = within(byte, b'a', b'h') | within(byte, b'N', b'O') | within(byte, b'Q', b'R');
    let starts_oddly = (byte == b' ') & (next == b' ') | (next == b'0') | (next == b'1') & !is_digit(after);
    is_among(b".=xBK") | is_letter | is_digit(byte) | is_among(b" +#") & !starts_oddly
}

/// Outside comments, or else 0.
fn last_space(mut bytes: &[u8]) -> usize {
    while let Some(place) = bytes.iter().rposition(|byte| matches!(byte, b' ' | b'}')) {
        if bytes[place] == b' ' {
            return place;
        }
        bytes = &bytes[..memchr::memrchr(b'{', &bytes[..place]).unwrap_or(0)];
    }
    0
}
