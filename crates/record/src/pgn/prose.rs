//! Telling a game from the titles, addresses and chatter around it. Each function looks at one line.

use std::ops::Range;

use crate::tag::Tag;
use crate::token::{Token, move_number, tokens};

/// So many tokens are enough to tell moves from words.
const SAMPLE: usize = 8;
/// A higher number is a year or a rating.
const HIGHEST_MOVE_NUMBER: u64 = 999;
/// A word that ends in a digit, and is no longer than this, is a move gone wrong.
const LONGEST_TYPO: usize = 5;

/// The significant tokens on a text's first line.
fn line(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let on_line = tokens(text).take_while(|(token, _)| *token != Token::LineEnd);
    on_line.filter(|(token, _)| token.is_significant())
}

/// What the start of a line is made of, up to any result.
#[derive(Default)]
struct Sample {
    first: Option<Token>,
    moves: usize,
    /// After the first token.
    numbers: usize,
    results: usize,
    words: usize,
}

impl Sample {
    fn of(text: &str) -> Self {
        let mut sample = Self::default();
        for (token, place) in line(text).take(SAMPLE) {
            let word = &text[place];
            let is_typo = word.len() <= LONGEST_TYPO && word.ends_with(|c: char| c.is_ascii_digit());
            let token = match token {
                Token::Number if move_number(word).0 > HIGHEST_MOVE_NUMBER => Token::Word,
                Token::Word if is_typo && sample.first == Some(Token::Number) => Token::Move,
                _ => token,
            };
            match token {
                Token::Move | Token::Pass => sample.moves += 1,
                Token::Number => sample.numbers += usize::from(sample.first.is_some()),
                Token::Result => sample.results += 1,
                Token::Word => sample.words += 1,
                Token::UnfinishedComment | Token::UnclosedComment => break,
                _ => {}
            }
            sample.first.get_or_insert(token);
            if token == Token::Result {
                break;
            }
        }
        sample
    }
}

/// Whether a text starts with the number of a game's first move, and moves follow it. Some sites give every
/// number and move a line of its own, so nothing need follow.
pub fn starts_first_move(text: &str) -> bool {
    let is_first = |(token, place)| token == Token::Number && move_number(&text[place]) == (1, false);
    line(text).next().is_some_and(is_first) && (starts_moves(text) || line(text).nth(1).is_none())
}

fn starts_moves(text: &str) -> bool {
    let Sample { first, moves, numbers, results, words } = Sample::of(text);
    match first {
        Some(Token::Number) => moves > 0 && moves + numbers + results >= words,
        Some(Token::Move) => moves + numbers + results > words,
        _ => false,
    }
}

/// Whether a text starts with a tag or with moves.
pub fn starts_game(text: &str) -> bool {
    let is_tag = |tag: Tag<'_>| tag.is_quoted || tag.is_defining();
    match line(text).next() {
        Some((Token::Tag, place)) => Tag::first(&text[place.start..]).is_some_and(is_tag),
        _ => starts_moves(text) || starts_first_move(text),
    }
}

/// How much of a line between games is prose: all of it, unless a game starts further on, as after a title or
/// where two files were joined. On a result's line, a comment ends it too.
pub fn length(text: &str, follows_result: bool) -> usize {
    let mut is_titled = follows_result;
    for (token, place) in tokens(text) {
        let rest = &text[place.start..];
        let ends_prose = match token {
            Token::LineEnd | Token::Fence => true,
            Token::Tag => Tag::first(rest).is_some_and(|tag| tag.is_quoted),
            // A title may well name an opening's first moves.
            Token::Number if starts_first_move(rest) => {
                let Sample { moves, results, words, .. } = Sample::of(rest);
                moves > 0 && (!is_titled || words == 0 && (moves > 2 || results > 0))
            }
            Token::Comment | Token::UnfinishedComment | Token::UnclosedComment => follows_result,
            _ => false,
        };
        if ends_prose && place.start > 0 {
            return place.start;
        }
        is_titled |= token == Token::Word;
    }
    text.len()
}

/// The length of a line within a game, if it is several words and none of them belongs to the game.
pub fn sentence_length(text: &str) -> Option<usize> {
    let is_plain = |token| {
        use Token::{Close, Dash, Glyph, Number, Open, Remark, Word};
        matches!(token, Word | Remark | Number | Dash | Glyph(_) | Open | Close)
    };
    let end = text.find('\n')?;
    let sentence = &text[..end];
    let is_balanced = sentence.matches('(').count() == sentence.matches(')').count();
    (is_balanced && line(sentence).nth(1).is_some() && line(sentence).all(|(token, _)| is_plain(token)))
        .then_some(end)
}
