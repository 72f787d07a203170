//! Writing PGN.

use std::fmt;

use super::{Note, Record};
use crate::game::{Rules, Variant};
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
        let named = self.tags.get("Variant").filter(|name| name.parse() == Ok(variant));
        named.or(variant.pgn_name()).map_or(Ok(()), |name| tag("Variant", name))?;
        if variant == Variant::Chess960 || fen != R::start(variant).fen() {
            tag("FEN", &fen)?;
            tag("SetUp", "1")?;
        }
        let written = || ROSTER.iter().map(|(name, _)| name).chain(&DERIVED);
        let mut others =
            self.tags.0.iter().filter(|(name, _)| !written().any(|known| known.eq_ignore_ascii_case(name)));
        others.try_for_each(|(name, value)| tag(name, value))
    }

    /// The game's text, in pieces that a line never breaks inside.
    fn words(&self) -> Vec<String> {
        let (mut words, mut interrupted) =
            (self.preface.iter().flat_map(note_words).collect::<Vec<_>>(), true);
        for ((position, mv), notes) in self.history.steps().zip(&self.notes) {
            let san = mv.map_or("--".into(), |mv| position.san(mv));
            words.push(if interrupted || position.turn().is_white() {
                format!("{} {san}", position.move_label())
            } else {
                san
            });
            words.extend(notes.iter().flat_map(note_words));
            interrupted = notes.contains(&Note::Close);
        }
        words
    }
}

fn note_words(note: &Note) -> Vec<String> {
    match note {
        Note::Glyph(number) => vec![format!("${number}")],
        Note::Open => vec!["(".into()],
        Note::Close => vec![")".into()],
        Note::Word(word) => vec![word.clone()],
        Note::Comment(text) => {
            comment_words(&format!("{{{}}}", one_line(text).replace('{', "(").replace('}', ")")))
        }
    }
}

/// A comment is broken only if it is too long for a line. Even then no line may start like a tag or an
/// escape, and a command such as `[%clk 0:03:00]` stays whole.
fn comment_words(comment: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in comment.split(' ') {
        let is_tied = |last: &&mut String| {
            comment.len() <= LINE_LENGTH
                || word.starts_with(['[', '%'])
                || word.contains(']') && last.contains("[%")
        };
        match words.last_mut().filter(is_tied) {
            Some(last) => last.extend([" ", word]),
            None => words.push(word.into()),
        }
    }
    words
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
    fn all_of_a_games_notes_are_kept() {
        let text = "{Before}\n1. e4!? $14 { [%clk 0:03:00] } ; why\n(1. d4 {two\nlines} (1. c4)) e5 += *";
        let game = pgn_games(file_lines(text.as_bytes())).next().unwrap().unwrap();
        let written = one_line(&game.resolve_as_tagged::<Chess>(Variant::Chess).unwrap().to_string());
        assert!(
            written.ends_with(
                "{Before} 1. e4 $5 $14 {[%clk 0:03:00]} {why} ( 1. d4 {two lines} ( 1. c4 ) ) 1... e5 += *"
            ),
            "{written}"
        );
    }

    #[test]
    fn a_game_reads_back_and_users_text_stays_text() {
        let mut tags = Tags::default();
        tags.add("White", "x\"]\n[Result \"1-0\\");
        let history = history(
            "r3k3/8/8/8/8/8/8/4K2R b Kq - 0 7",
            &format!("e8c8 e1g1 {}", "c8b8 g1h1 b8c8 h1g1 ".repeat(9)),
        );
        let notes = vec![vec![Note::Comment("a} 1-0\n{b".into())]; history.plies()];
        let text = Record {
            tags,
            history: history.clone(),
            preface: Vec::new(),
            notes,
            outcome: Some(Outcome::Draw),
        }
        .to_string();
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
