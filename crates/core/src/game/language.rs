//! The letters that other languages give the pieces.

use super::Rules;
use super::spelling::plain;

const ENGLISH: [&str; 5] = ["K", "Q", "R", "B", "N"];

/// A way of naming the pieces, other than PGN's own.
#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    /// For king, queen, rook, bishop and knight.
    letters: [&'static str; 5],
}

impl Language {
    /// The common ones. English allows what PGN does not: `Pe4`, `Exd5` and `nf3`.
    pub const ALL: &[Self] = &[
        Self { name: "English", letters: ENGLISH },
        Self { name: "German", letters: ["K", "D", "T", "L", "S"] },
        Self { name: "French", letters: ["R", "D", "T", "F", "C"] },
        Self { name: "Spanish or Italian", letters: ["R", "D", "T", "A", "C"] },
        Self { name: "Portuguese", letters: ["R", "D", "T", "B", "C"] },
        Self { name: "Dutch", letters: ["K", "D", "T", "L", "P"] },
        Self { name: "Polish", letters: ["K", "H", "W", "G", "S"] },
        Self { name: "Russian", letters: ["Кр", "Ф", "Л", "С", "К"] },
    ];

    /// Whether a written move has a letter that PGN lacks. Without one there is no reason to think of another
    /// language, and a wrong `Re2` is never taken for a French king's move.
    pub fn is_suggested_by(text: &str) -> bool {
        let text = plain(text);
        let is_foreign = |c: char| c.is_alphabetic() && !"KQRBNOZabcdefghx".contains(c);
        !text.starts_with('@') && (text.starts_with(is_foreign) || text.ends_with(is_foreign))
    }

    /// The legal moves that `text` could mean in this language.
    pub fn moves_named<R: Rules>(&self, position: &R, text: &str) -> Vec<R::Move> {
        self.translations(&plain(text)).iter().flat_map(|english| position.moves_named(english)).collect()
    }

    /// There are two where the first letter could be a piece or a file, as in `bc4` or `B1c3`.
    fn translations(&self, text: &str) -> Vec<String> {
        let pieces = || self.letters.into_iter().zip(ENGLISH);
        let promotion = pieces().find_map(|(own, english)| {
            let route = text.strip_suffix(&own.to_uppercase())?;
            (!text.starts_with('@')).then(|| format!("{route}{english}"))
        });
        let text = promotion.as_deref().unwrap_or(text);
        let mut characters = text.chars();
        let (first, rest) = (characters.next().unwrap_or_default(), characters.as_str());
        let is_english = self.letters == ENGLISH;
        let capitalised = format!("{}{rest}", if is_english { first.to_ascii_uppercase() } else { first });
        let piece =
            pieces().find_map(|(own, english)| Some(format!("{english}{}", capitalised.strip_prefix(own)?)));
        let other = match first {
            'B' if rest.starts_with(char::is_numeric) => Some(format!("b{rest}")),
            'b' | 'O' | '@' | '0' => Some(text.into()),
            _ if piece.is_some() => None,
            'A'..='H' | 'a'..='h' | 'x' => Some(format!("{}{rest}", first.to_ascii_lowercase())),
            'P' | 'p' if is_english => Some(rest.into()),
            _ => None,
        };
        piece.into_iter().chain(other).collect()
    }
}
