//! Users' words inside our messages and files.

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

    #[test]
    fn a_quotation_is_one_short_line() {
        assert_eq!(quote("a\nbestmove\0  b"), "'a bestmove b'");
        assert!(quote(&"é".repeat(999)).ends_with("é...'"));
    }
}
