//! Cutting a file into games: finding where each starts, and whose the comments between them are.

use super::input::{Input, Lines};
use super::scanner::{End, Scanned, scan};
use super::{RawGame, prose};
use crate::token::{Token, comment_text};
use crate::{Flaw, epd};

pub struct Splitter<I> {
    input: Input<I>,
    /// The next game, if its start has been found.
    upcoming: Option<Result<RawGame, Flaw>>,
    /// The last game ended in its result, as every one that a program writes does.
    had_result: bool,
}

impl<I: Lines> Iterator for Splitter<I> {
    type Item = Result<RawGame, Flaw>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = match self.upcoming.take().or_else(|| self.find_next(None))? {
                Ok(start) => start,
                flaw => return Some(flaw),
            };
            let Scanned { game, next, end } = scan(&mut self.input, start);
            let Some(mut game) = game else { continue };
            let claims_more = |game: &RawGame| game.outcome().is_some() || game.movetext.trim().is_empty();
            if self.had_result
                && end == End::Input
                && let Ok(cut) = &game
                && claims_more(cut)
            {
                game = Err(Flaw::new(cut.line, "the game is cut off: the file ends before its result"));
            }
            self.had_result = end == End::Result;
            self.input.note_progress();
            // A broken game's last words are not the next one's either.
            let mut broken = RawGame::default();
            self.upcoming =
                next.map(Ok).or_else(|| self.find_next(Some(game.as_mut().unwrap_or(&mut broken))));
            return Some(game);
        }
    }
}

impl<I: Lines> Splitter<I> {
    pub fn new(lines: I) -> Self {
        Self { input: Input::new(lines), upcoming: None, had_result: false }
    }

    /// Skips to the start of a game. A flaw on the way stands for one, since it may have hidden one.
    ///
    /// What follows a result on its line, and comments on the lines below it, go to the `last` game. After an
    /// empty line, comments are the next game's, unless another parts them from its tags.
    fn find_next(&mut self, mut last: Option<&mut RawGame>) -> Option<Result<RawGame, Flaw>> {
        let (input, mut next, mut fen) = (&mut self.input, RawGame::default(), None);
        let first = loop {
            let Some((token, length)) = input.next_token() else { break None };
            let (rest, line, gap) = (input.rest(), input.line, input.gap());
            let last = last.as_deref_mut().filter(|_| gap <= 1 && next.movetext.is_empty());
            let follows_result = last.is_some() && gap == 0;
            match token {
                Token::Filler | Token::LineEnd | Token::Fence | Token::Result => _ = input.take(length),
                Token::Comment if rest.starts_with(';') && !follows_result => _ = input.take(length),
                Token::Comment => {
                    let text = comment_text(input.take_significant(length)).replace('\n', " ");
                    last.unwrap_or(&mut next).add_comment(line, &text);
                }
                Token::UnclosedComment => {
                    input.take(length);
                    return Some(Err(Flaw::new(line, "a comment is not closed")));
                }
                _ if follows_result && token != Token::Tag && !prose::starts_first_move(rest) => {
                    last.unwrap_or(&mut next).add_comment(line, input.take(prose::length(rest, true)));
                }
                _ if !epd::starts_with_board(rest) && prose::starts_game(rest) => break Some(token),
                _ => {
                    let prose = input.take(prose::length(rest, false));
                    let position = prose.strip_prefix("FEN").unwrap_or(prose).trim_start_matches([':', ' ']);
                    fen = epd::starts_with_board(position).then(|| position.to_owned());
                }
            }
        };
        if let Some(last) = last.filter(|_| first.is_none_or(|token| token == Token::Tag && input.gap() > 1))
        {
            last.movetext += &std::mem::take(&mut next.movetext);
        }
        let Some(first) = first else { return input.take_flaw().map(Err) };
        if let Some(fen) = fen.filter(|_| first != Token::Tag) {
            next.tags.add("FEN", fen);
        }
        Some(Ok(RawGame { line: input.line, movetext_line: input.line, ..next }))
    }
}
