//! A program that scores many positions at once. `docs/training.md` gives the protocol.

use std::time::{Duration, Instant};

use tabiya_core::game::Rules;
use tabiya_core::text::quote;

use crate::referee::{Child, Fault, Program};

/// Positions in one question. Their scores must fit in a line that a [`Child`] keeps.
const MOST_POSITIONS: usize = 1000;
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    #[error("the judge {0}")]
    Fault(#[from] Fault),
    #[error("the judge should give {0} whole numbers, but answers {1}")]
    Answer(usize, String),
}

pub struct Judge(Child<String>);

impl Judge {
    pub fn start(program: &Program) -> Result<Self, JudgeError> {
        Ok(Self(Child::start(program, "judge", None, |line| Some(line.into()))?))
    }

    /// Centipawns for the side to move, in each position.
    pub fn scores<R: Rules>(&self, positions: &[R]) -> Result<Vec<i32>, JudgeError> {
        let mut scores = Vec::with_capacity(positions.len());
        for question in positions.chunks(MOST_POSITIONS) {
            self.0.send(&[question.iter().map(R::fen).collect::<Vec<_>>().join("\t")]);
            let answer = self.0.receive(Instant::now() + PATIENCE)?.ok_or(Fault::Stalled)?;
            match answer.split_whitespace().map(str::parse::<i16>).collect::<Result<Vec<_>, _>>() {
                Ok(numbers) if numbers.len() == question.len() => {
                    scores.extend(numbers.into_iter().map(i32::from))
                }
                _ => return Err(JudgeError::Answer(question.len(), quote(&answer))),
            }
        }
        Ok(scores)
    }
}
