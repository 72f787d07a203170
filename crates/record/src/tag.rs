//! A tag, such as `[White "Réti, Richard"]`, however it was typed.

use std::borrow::Cow;

/// Those that say which game it is, and how it starts. No game has one of them twice.
const DEFINING: [&str; 10] =
    ["Event", "Site", "Date", "Round", "White", "Black", "Result", "Variant", "FEN", "SetUp"];
const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

pub struct Tag<'a> {
    name: &'a str,
    /// With its escapes.
    value: &'a str,
    /// Without quotes it could as well be a remark in brackets.
    pub is_quoted: bool,
    /// Of its whole text.
    pub length: usize,
}

impl<'a> Tag<'a> {
    /// Reads the tag that a text starts with. Its closing quote and bracket may be missing.
    pub fn first(text: &'a str) -> Option<Self> {
        Self::plain(text).or_else(|| Self::typed(text))
    }

    /// As programs write it. `[PGN ` is a forum's mark.
    pub fn plain(text: &'a str) -> Option<Self> {
        let inside = text
            .strip_prefix('[')
            .filter(|inside| inside.starts_with(char::is_uppercase) && !inside.starts_with("PG"))?;
        let (name, rest) = inside.split_at(inside.bytes().position(|byte| !byte.is_ascii_alphanumeric())?);
        let rest = rest.strip_prefix(" \"")?;
        let (value, rest) =
            rest.split_at(rest.bytes().position(|byte| matches!(byte, b'"' | b'\\' | b'[' | b'\n'))?);
        Some(Self { name, value, is_quoted: true, length: text.len() - rest.strip_prefix("\"]")?.len() })
    }

    fn typed(text: &'a str) -> Option<Self> {
        let inside = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
        inside.starts_with(char::is_alphabetic).then_some(())?;
        let head = inside.split(|c| QUOTES.contains(&c) || "[]{}\n".contains(c)).next()?;
        let mut after = inside[head.len()..].chars();
        let (is_quoted, name, value, rest) = match after.next() {
            Some(quote) if QUOTES.contains(&quote) => {
                let (value, rest) =
                    split_value(after.as_str(), if quote == '"' { &QUOTES[..1] } else { &QUOTES });
                (true, head, value, rest)
            }
            closer => {
                let (name, value) = head.split_once([' ', '\t']).unwrap_or((head, ""));
                let rest = if closer == Some(']') { after.as_str() } else { &inside[head.len()..] };
                (false, name, value.trim().trim_matches(['\'', '‘', '’']), rest)
            }
        };
        Some(Self { name, value, is_quoted, length: text.len() - rest.len() })
    }

    pub fn name(&self) -> Cow<'a, str> {
        if self.name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return self.name.into();
        }
        self.name.chars().filter(|&c| c.is_alphanumeric() || "_+#-".contains(c)).collect()
    }

    pub fn value(&self) -> Cow<'a, str> {
        if !self.value.contains('\\') {
            return self.value.into();
        }
        let (mut value, mut characters) =
            (String::with_capacity(self.value.len()), self.value.chars().peekable());
        while let Some(character) = characters.next() {
            value.push(
                characters.next_if(|&next| character == '\\' && "\"\\".contains(next)).unwrap_or(character),
            );
        }
        value.into()
    }

    pub fn is_defining(&self) -> bool {
        let name = self.name();
        DEFINING.iter().any(|known| known.eq_ignore_ascii_case(&name))
    }
}

/// A value, and the text after its tag. A quote ends the value only before the closing bracket, since many
/// programs do not escape the others.
fn split_value<'a>(text: &'a str, quotes: &[char]) -> (&'a str, &'a str) {
    let (mut characters, mut at_last_quote, mut end) = (text.char_indices(), None, text.len());
    while let Some((place, character)) = characters.next() {
        let after = characters.as_str();
        if character == '\\' && after.starts_with(['"', '\\']) && !after.starts_with("\"]\n") {
            characters.next();
        } else if quotes.contains(&character) {
            if let Some(rest) = after.trim_start_matches([' ', '\t']).strip_prefix(']') {
                return (&text[..place], rest);
            }
            at_last_quote = Some((&text[..place], after));
        } else if character == '\n' || character == '[' && starts_with_name(after) {
            end = place;
            break;
        }
    }
    at_last_quote.unwrap_or((text[..end].trim_end_matches([' ', '\t', ']', '”']), &text[end..]))
}

/// Whether a `[` before this text opens the next tag.
fn starts_with_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.trim_start_matches(char::is_alphanumeric).starts_with(" \"")
}
