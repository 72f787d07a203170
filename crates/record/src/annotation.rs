//! The comment that Cute Chess puts after an engine's move, such as `+0.31/14 0.52s`.

use std::fmt;
use std::time::Duration;

use tabiya_core::Score;

/// The comment on a move of the opening, which no engine chose.
pub const BOOK: &str = "book";

/// What an engine thought of its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// For the side that moved, with the depth that it was found at.
    pub evaluation: Option<(Score, u32)>,
    pub elapsed: Duration,
    /// Written as fastchess does: `n=12345`.
    pub nodes: Option<u64>,
}

impl Annotation {
    /// The score in such a comment. fastchess adds more words, which are ignored. OpenBench may part the
    /// score from the depth, as in `+0.31 14/20`, or keep the score alone.
    pub fn score_in(comment: &str) -> Option<Score> {
        let mut words = comment.split_whitespace();
        let first = words.next()?;
        let (score, depth) = match (first.split_once('/'), words.next()) {
            (Some((score, depth)), _) => (score, Some(depth)),
            (None, Some(depths)) => (first, Some(depths.split_once('/')?.0)),
            (None, None) if first.starts_with(['+', '-']) || first == "0.00" => (first, None),
            (None, None) => return None,
        };
        depth.is_none_or(|depth| depth.starts_with(|c: char| c.is_ascii_digit())).then_some(())?;
        match score.split_once('M') {
            Some((sign @ ("" | "+" | "-"), plies)) => {
                let moves = i32::from(plies.parse::<u16>().ok()?.div_ceil(2));
                Some(Score::Mate(if sign == "-" { -moves } else { moves }))
            }
            _ => {
                let pawns =
                    score.parse::<f64>().ok().filter(|pawns| pawns.is_finite() && score.contains('.'))?;
                Some(Score::Centipawns((pawns * 100.0).round() as i32))
            }
        }
    }
}

impl fmt::Display for Annotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.evaluation {
            Some((score @ Score::Centipawns(_), depth)) => write!(f, "{score}/{depth} ")?,
            // Cute Chess counts a mate in plies.
            Some((Score::Mate(moves @ 1..), depth)) => write!(f, "+M{}/{depth} ", 2 * i64::from(moves) - 1)?,
            Some((Score::Mate(moves), depth)) => write!(f, "-M{}/{depth} ", -2 * i64::from(moves))?,
            None => {}
        }
        let seconds = self.elapsed.as_secs_f64();
        let decimals = [10.0, 1.0, 0.1].into_iter().filter(|&below| seconds < below).count();
        write!(f, "{seconds:.decimals$}s")?;
        self.nodes.map_or(Ok(()), |nodes| write!(f, ", n={nodes}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_written_and_read_as_cute_chess_has_them() {
        for (score, ms, text) in [
            (Score::Centipawns(31), 520, "+0.31/14 0.52s"),
            (Score::Centipawns(-5), 12, "-0.05/14 0.012s"),
            (Score::Centipawns(0), 2500, "0.00/14 2.5s"),
            (Score::Mate(3), 61_000, "+M5/14 61s"),
            (Score::Mate(-2), 100, "-M4/14 0.10s"),
        ] {
            assert_eq!(
                Annotation { evaluation: Some((score, 14)), elapsed: Duration::from_millis(ms), nodes: None }
                    .to_string(),
                text
            );
            assert_eq!(Annotation::score_in(text), Some(score));
        }
        assert_eq!(["book", "1/2-1/2", "and/or", ""].map(Annotation::score_in), [None; 4]);
    }

    #[test]
    fn the_comments_of_fastchess_and_openbench_are_read() {
        for text in ["-0.31/14 0.520s, n=12345, sd=20", "-0.31 14/20 520 12345", "-0.31"] {
            assert_eq!(Annotation::score_in(text), Some(Score::Centipawns(-31)), "{text}");
        }
        assert_eq!(
            ["unknown", "+-", "12.5", "+1.5 is too much", "GM1/2"].map(Annotation::score_in),
            [None; 5]
        );
    }
}
