//! Writing PGN.

use std::fmt;

use super::Record;
use crate::game::{Color, Rules};
use crate::text::one_line;

/// The standard's limit for a line of moves.
const LINE_LENGTH: usize = 79;
/// The tags that come before `Result`, and what they hold when nothing is known.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];
/// The tags that follow from the game itself.
const DERIVED: [&str; 4] = ["Result", "Variant", "FEN", "SetUp"];

/// The game as PGN, ending in an empty line.
impl<R: Rules> fmt::Display for Record<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = self.outcome.map_or("*".into(), |outcome| outcome.to_string());
        self.write_tags(f, &result)?;
        let mut length = 0;
        for word in self.words().iter().chain([&result]) {
            let starts_line = length == 0 || length + 1 + word.len() > LINE_LENGTH;
            length = word.len() + if starts_line { 0 } else { length + 1 };
            write!(f, "{}{word}", if starts_line { '\n' } else { ' ' })?;
        }
        f.write_str("\n\n")
    }
}

impl<R: Rules> Record<R> {
    fn write_tags(&self, f: &mut fmt::Formatter<'_>, result: &str) -> fmt::Result {
        let mut tag = |name: &str, value: &str| {
            writeln!(f, "[{name} \"{}\"]", one_line(value).replace('\\', "\\\\").replace('"', "\\\""))
        };
        ROSTER.iter().try_for_each(|(name, unknown)| tag(name, self.tags.get(name).unwrap_or(unknown)))?;
        tag("Result", result)?;
        let (fen, variant) = (self.history.start().fen(), self.history.start().variant());
        variant.pgn_name().map_or(Ok(()), |name| tag("Variant", name))?;
        if variant.pgn_name().is_some() || fen != R::start(variant).fen() {
            tag("FEN", &fen)?;
            tag("SetUp", "1")?;
        }
        let written = || ROSTER.iter().map(|(name, _)| name).chain(&DERIVED);
        let mut others =
            self.tags.0.iter().filter(|(name, _)| !written().any(|known| known.eq_ignore_ascii_case(name)));
        others.try_for_each(|(name, value)| tag(name, value))
    }

    /// Move numbers, moves and comments. A line never breaks inside one.
    fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for ((position, mv), comment) in self.history.steps().zip(&self.comments) {
            let san = mv.map_or("--".into(), |mv| position.san(mv));
            words.push(match position.turn() {
                Color::White => format!("{}. {san}", position.move_number()),
                Color::Black if words.is_empty() => format!("{}... {san}", position.move_number()),
                Color::Black => san,
            });
            if !comment.is_empty() {
                words.push(format!("{{{}}}", one_line(comment).replace('{', "(").replace('}', ")")));
            }
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::Chess;
    use crate::game::chess::testing::history;
    use crate::game::{Outcome, Variant};
    use crate::record::{Tags, pgn_games};
    use crate::text::file_lines;

    #[test]
    fn a_game_reads_back_and_users_text_stays_text() {
        let mut tags = Tags::default();
        tags.add("White", "x\"]\n[Result \"1-0\\");
        let history = history(
            "r3k3/8/8/8/8/8/8/4K2R b Kq - 0 7",
            &format!("e8c8 e1g1 {}", "c8b8 g1h1 b8c8 h1g1 ".repeat(9)),
        );
        let comments = vec!["a} 1-0\n{b".into(); history.plies()];
        let text =
            Record { tags, history: history.clone(), comments, outcome: Some(Outcome::Draw) }.to_string();
        assert!(
            text.contains("\n\n7... O-O-O {a) 1-0 (b} 8. O-O")
                && text.lines().all(|line| line.len() <= LINE_LENGTH)
        );

        let games: Vec<_> = pgn_games(file_lines(text.as_bytes())).collect();
        let read: Record<Chess> = games[0].clone().unwrap().resolve(Variant::Chess, usize::MAX).unwrap();
        assert_eq!(
            (games.len(), read.outcome, read.tags.get("White")),
            (1, Some(Outcome::Draw), Some("x\"] [Result \"1-0\\"))
        );
        assert_eq!(read.history.move_texts(), history.move_texts());
    }
}
