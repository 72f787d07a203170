//! The engine's view of one position, and what a score means to a person.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tabiya_engine::Score;

/// It is stored as `["cp", 31, "e2e4 e7e5"]`, with `second` as a fourth item if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// For the side to move.
    pub score: Score,
    /// The best line, in UCI's notation.
    pub line: Vec<String>,
    /// The best line that starts with another move. It is sought only where it could show an only move.
    pub second: Option<Box<Evaluation>>,
}

impl Evaluation {
    pub fn new(score: Score, line: Vec<String>) -> Self {
        Self { score, line, second: None }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored(
    String,
    i32,
    String,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<Box<Evaluation>>,
);

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, number) = self.score.parts();
        Stored(kind.into(), number, self.line.join(" "), self.second.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Evaluation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored(kind, number, line, second) = Stored::deserialize(deserializer)?;
        let score = match &kind[..] {
            "cp" => Score::Centipawns(number),
            "mate" => Score::Mate(number),
            _ => return Err(D::Error::unknown_variant(&kind, &["cp", "mate"])),
        };
        Ok(Self { score, line: line.split_whitespace().map(String::from).collect(), second })
    }
}

/// A person's chances out of 100, on the curve that Lichess fitted to its players' games. An engine's own
/// curve is so steep that it would shrug at a knight dropped when a rook up.
pub fn winning_chances(score: Score) -> f64 {
    chances_at(score.as_centipawns())
}

pub(super) fn chances_at(centipawns: i32) -> f64 {
    100.0 / (1.0 + (-0.003_68 * f64::from(centipawns)).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_evaluation_is_stored_as_released_with_its_second_line_behind() {
        for text in [r#"["mate",0,""]"#, r#"["cp",-5,"e2e4 e7e5",["mate",-1,"g2g4 d8h4"]]"#] {
            let evaluation: Evaluation = serde_json::from_str(text).unwrap();
            assert_eq!(evaluation.second.is_some(), text.contains("g2g4"));
            assert_eq!(serde_json::to_string(&evaluation).unwrap(), text);
        }
    }
}
