//! What a puzzle asks, as the library keeps it.

use serde::{Deserialize, Serialize};
use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{History, Rules, Variant};

use crate::library::{Error, NewPuzzle, Result};
use crate::review::{Evaluation, Judged, Judgement, Review, gist, plies_to_point};

/// Moves are in UCI's notation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub variant: Variant,
    pub fen: String,
    /// The opponent's move from there to the puzzle's position, if it is known.
    pub lead: Option<String>,
    /// The whole line, from the solver's first move to their last. Without one, the engine finds the replies.
    pub solution: Vec<String>,
    /// First moves that are right, and first moves that are wrong, whatever the engine thinks.
    pub answers: Vec<String>,
    pub avoid: Vec<String>,
    /// It takes a mate in so many moves.
    pub mate: Option<i32>,
    /// Its name in its set.
    pub name: Option<String>,
    /// The mistake that it was made from, such as `12... Nf6?`, and the review's remark on that.
    pub played: Option<String>,
    pub remark: Option<String>,
}

impl Task {
    pub fn new(start: &Chess, lead: Option<Move>) -> Self {
        let lead = lead.map(|mv| start.move_text(mv));
        Self { variant: start.variant(), fen: start.fen(), lead, ..Self::default() }
    }

    /// The game up to the puzzle's position, and then `moves`.
    pub fn history(&self, moves: &[String]) -> Result<History<Chess>> {
        let mut history = History::new(Chess::parse(&self.fen, self.variant)?.position);
        for text in self.lead.iter().chain(moves) {
            history.play(legal(history.position(), text)?);
        }
        Ok(history)
    }

    /// What the solver is told, who is to move in `position`.
    pub fn question(&self, position: &Chess) -> String {
        let aim = match (&self.played, self.mate.filter(|_| self.solution.is_empty())) {
            (Some(played), _) => format!("The game went {played} Find a better move."),
            (None, Some(moves)) => format!("Mate in {moves}."),
            (None, None) => "Find the best move.".into(),
        };
        format!("{:?} to play. {aim}", position.turn())
    }

    /// The review's remark, in words that cannot be taken for a verdict on the solver's move.
    pub fn remark_on_game(&self) -> Option<String> {
        let (judgement, reason) = self.remark.as_ref()?.split_once('.')?;
        let reason = if reason.starts_with(" It ") || reason.starts_with(" For ") {
            gist(reason)
        } else {
            reason.into()
        };
        Some(format!(
            "The move in the game, {}, was a {}.{reason}",
            self.played.as_ref()?,
            judgement.to_lowercase()
        ))
    }

    pub fn into_puzzle(self, position: Chess, rating: Option<u16>, motifs: Vec<String>) -> Result<NewPuzzle> {
        Ok(NewPuzzle { position, rating, findable: None, motifs, task: serde_json::to_string(&self)? })
    }
}

pub fn legal(position: &Chess, text: &str) -> Result<Move> {
    let refusal =
        || Error::Refused(format!("illegal move {} in {}", tabiya_core::text::quote(text), position.fen()));
    position.parse_move(text).ok_or_else(refusal)
}

pub fn texts(position: &Chess, line: &[Move]) -> Vec<String> {
    position.walk(line).map(|(position, mv)| position.move_text(mv)).collect()
}

/// A puzzle for each mistake and blunder of a game, with its ply.
pub fn mistakes(review: &Review) -> Result<Vec<(u32, NewPuzzle)>> {
    let puzzle = |(place, (judged, evaluation)): (usize, (&Judged, &Evaluation))| {
        let (position, previous) = (&judged.position, place.checked_sub(1).map(|place| &review.moves[place]));
        let start = match previous.filter(|previous| previous.played.is_some()) {
            Some(previous) => Task::new(&previous.position, previous.played),
            None => Task::new(position, None),
        };
        let task = Task {
            solution: evaluation.line.iter().take(plies_to_point(position, evaluation)).cloned().collect(),
            avoid: texts(position, judged.played.as_slice()),
            played: Some(judged.title()),
            remark: judged.remark().map(|remark| {
                judged.findability().iter().fold(remark, |all, share| format!("{all} {share}"))
            }),
            ..start
        };
        let claims = judged.reason.iter().flat_map(|reason| reason.claims());
        let mut motifs: Vec<String> = claims.map(|claim| claim.pattern.motif.name().into()).collect();
        motifs.dedup();
        let findable = judged.findable.map(|findable| findable.share);
        Ok((place as u32 + 1, NewPuzzle { findable, ..task.into_puzzle(position.clone(), None, motifs)? }))
    };
    let moves = review.moves.iter().zip(&review.evaluations).enumerate();
    moves.filter(|(_, (judged, _))| judged.judgement >= Some(Judgement::Mistake)).map(puzzle).collect()
}
