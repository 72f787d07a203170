//! Finding the one meaning of written moves, for PGN and EPD alike.

use tabiya_core::game::{Language, Rules};
use tabiya_core::text::quote;

use super::token::{Token, tokens};

/// Why a text's moves cannot be read, and the byte at which that shows.
#[derive(Debug)]
pub struct Misreading {
    pub at: usize,
    pub cause: String,
}

/// The legal move that a word means. With no language, its letters must be PGN's.
pub fn read_move<R: Rules>(position: &R, word: &str, language: Option<&Language>) -> Result<R::Move, String> {
    let named =
        language.map_or_else(|| position.moves_named(word), |known| known.moves_named(position, word));
    match named[..] {
        [mv] => Ok(mv),
        [] => position.parse_move(word).ok_or_else(|| illegal(position, word)),
        [one, other, ..] => {
            let [one, other] = [one, other].map(|mv| position.san(mv));
            Err(format!("{} is ambiguous in {}: it could be {one} or {other}", quote(word), position.fen()))
        }
    }
}

pub fn illegal<R: Rules>(position: &R, word: &str) -> String {
    format!("{} is not a legal move in {}", quote(word), position.fen())
}

/// Has `read` try `text` in PGN's letters, and failing that in each other language. All those in which it is
/// legal must give the same `moves`. If there is none, the error is that of the one that got furthest.
pub fn in_one_language<T, M: PartialEq>(
    text: &str,
    read: impl Fn(Option<&Language>) -> Result<T, Misreading>,
    moves: impl Fn(&T) -> M,
) -> Result<T, Misreading> {
    let mut furthest = match read(None) {
        Ok(found) => return Ok(found),
        Err(misreading) => misreading,
    };
    let mut words = tokens(text).filter(|(token, _)| matches!(token, Token::Move | Token::Word));
    let Some((_, foreign)) = words.find(|(_, place)| Language::is_suggested_by(&text[place.clone()])) else {
        return Err(furthest);
    };
    let mut found: Option<(&Language, T)> = None;
    for language in Language::ALL {
        match (read(Some(language)), &found) {
            (Ok(reading), None) => found = Some((language, reading)),
            (Ok(reading), Some((first, known))) if moves(&reading) != moves(known) => {
                let (word, one, other) = (quote(&text[foreign.clone()]), first.name, language.name);
                let cause = format!(
                    "piece letters as in {word} are ambiguous: the moves are legal in {one} and in {other}, \
                     but not the same; write K, Q, R, B and N, and no letter for a pawn"
                );
                return Err(Misreading { at: foreign.start, cause });
            }
            (Err(Misreading { at, cause }), _) if at > furthest.at => {
                furthest =
                    Misreading { at, cause: format!("{cause}, if the piece letters are {}", language.name) };
            }
            _ => {}
        }
    }
    found.map(|(_, reading)| reading).ok_or(furthest)
}
