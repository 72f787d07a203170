//! Puzzles: choosing the next, answering a try, and keeping the score.
//!
//! A `task` comes from a mistake in a review, or from one of the `sets`. `judge` rules on a try.
//! The answer leaves the server only once it is found or asked for.

mod judge;
mod sets;
mod task;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use judge::{Judge, Ruling};
use serde::{Deserialize, Serialize};
pub use sets::{LoadedSet, load_set};
use tabiya_core::game::{Rules, Variant};
use tabiya_engine::{Engine, Limits};
use task::Task;
pub use task::mistakes;

use super::schedule;
use crate::library::{Card, Deck, Error, Library, Progress, Result, StoredPuzzle};
use crate::review::Claim;

/// Of the moves that come with a try. No solution is as long.
const MOST_PLIES: usize = 300;

#[derive(Clone)]
pub struct Trainer {
    library: Library,
    limits: Limits,
    /// One try is judged at a time.
    engine: Arc<Mutex<Option<Engine>>>,
    clock: fn() -> i64,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default)]
pub struct PuzzleChoice {
    #[serde(flatten)]
    pub deck: Deck,
    pub motif: Option<String>,
    /// Puzzles to pass over.
    pub skip: Option<Vec<u32>>,
    /// When none is due or new, the one that is due soonest will do.
    pub early: Option<bool>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Practice {
    pub puzzle: Option<Puzzle>,
    pub tally: Tally,
    /// Of the choice without its motif, the largest first.
    pub motifs: Vec<MotifTally>,
    /// The next time at which one falls due, since 1970.
    pub next_due: Option<i64>,
    pub sets: Vec<String>,
}

/// A puzzle is new, or its last answer was right or wrong. Of the last two kinds, some are due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Tally {
    pub total: u32,
    pub new: u32,
    pub solved: u32,
    pub failed: u32,
    pub due: u32,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct MotifTally {
    pub name: String,
    pub tally: Tally,
}

/// All that the solver may know beforehand.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Puzzle {
    pub id: u32,
    pub variant: Variant,
    pub fen: String,
    /// The opponent's last move, if it is known. The solver is to move after it.
    pub moves: Vec<String>,
    pub task: String,
    /// Its game, or its name in its set.
    pub source: String,
    pub rating: Option<u16>,
    /// The id of the game, and the ply of the mistake, from 1.
    pub game: Option<String>,
    pub ply: Option<u32>,
    pub is_new: bool,
}

/// A puzzle, and all moves since its position, with the replies.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct PuzzleLine {
    pub puzzle: u32,
    pub moves: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TryVerdict {
    Right,
    Solved,
    Wrong,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TryAnswer {
    pub verdict: TryVerdict,
    pub remark: String,
    /// From the position after the try: the reply to a right one, or the refutation of a wrong one.
    pub line: Vec<String>,
    /// What the remark on a wrong one claims.
    pub claim: Option<Claim>,
    pub debrief: Option<Debrief>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Revealed {
    /// The rest of the solution.
    pub line: Vec<String>,
    pub debrief: Debrief,
}

/// How much a hint tells. Each degree tells all that the one before does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Degree {
    Theme,
    Piece,
    /// It counts as a look at the solution.
    Move,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Plea {
    #[serde(flatten)]
    pub line: PuzzleLine,
    pub degree: Degree,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Hint {
    pub motifs: Vec<String>,
    /// The squares of the next move.
    pub from: Option<String>,
    pub to: Option<String>,
}

/// What is told once a puzzle is over.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Debrief {
    /// From the puzzle's position, as people write it.
    pub solution: String,
    pub motifs: Vec<String>,
    /// The review's, on the move that was played in the game.
    pub remark: Option<String>,
    /// When the puzzle returns, since 1970.
    pub due: i64,
}

impl Tally {
    fn add(&mut self, card: &Card, now: i64) {
        self.total += 1;
        *match card.progress {
            None => &mut self.new,
            Some(Progress { is_failed: true, .. }) => &mut self.failed,
            Some(_) => &mut self.solved,
        } += 1;
        self.due += u32::from(card.progress.is_some_and(|progress| progress.due <= now));
    }
}

impl Trainer {
    /// A try takes up to three searches of so many nodes.
    pub fn new(library: &Library, nodes: u64) -> Self {
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        Self { library: library.clone(), limits, engine: Arc::default(), clock: schedule::now }
    }

    /// The puzzle that has been due longest, or else the first new one.
    pub fn next(&self, choice: &PuzzleChoice) -> Result<Practice> {
        let (now, mut cards, mut positions) =
            ((self.clock)(), self.library.cards(&choice.deck)?, HashSet::new());
        cards.retain(|card| positions.insert(card.key));
        let motifs = by_motif(&cards, now);
        cards.retain(|card| {
            choice.motif.as_ref().is_none_or(|wanted| card.motifs().any(|motif| motif == wanted))
        });
        let mut tally = Tally::default();
        cards.iter().for_each(|card| tally.add(card, now));
        let due = |card: &Card| card.progress.map_or(now, |progress| progress.due);
        let next_due = cards.iter().map(due).filter(|&due| due > now).min();

        let skipped: HashSet<_> = choice.skip.iter().flatten().collect();
        let is_early = choice.early == Some(true) || choice.deck.ply.is_some();
        let open = cards.iter().filter(|card| !skipped.contains(&card.id) && (is_early || due(card) <= now));
        let puzzle = open.min_by_key(|card| due(card)).map(|card| self.pose(card)).transpose()?;
        Ok(Practice { puzzle, tally, motifs, next_due, sets: self.library.sets()? })
    }

    /// Judges the last move of the line.
    pub fn attempt(&self, PuzzleLine { puzzle, moves }: &PuzzleLine) -> Result<TryAnswer> {
        let (tried, earlier) = moves.split_last().ok_or(Error::Refused("no move was tried".into()))?;
        let (puzzle, task) = self.fetch(*puzzle)?;
        let (verdict, remark, line, claim) =
            match self.with_judge(&task, earlier, |judge| judge.rule(tried))? {
                Ruling::Right { is_alternative, reply } => {
                    let praise = if is_alternative { "That is just as good." } else { "Right." };
                    let (verdict, next) = if reply.is_some() {
                        (TryVerdict::Right, "Go on.")
                    } else {
                        (TryVerdict::Solved, "Solved.")
                    };
                    (verdict, format!("{praise} {next}"), Vec::from_iter(reply), None)
                }
                Ruling::Wrong { remark, refutation, claim } => {
                    self.fail(&puzzle)?;
                    (TryVerdict::Wrong, remark, refutation, claim.map(|claim| *claim))
                }
            };
        let succeed = || {
            let next = |before| schedule::after_answer(before, true, (self.clock)());
            let progress = self.library.update_progress(puzzle.key, next)?;
            debrief(puzzle, &task, if task.solution.is_empty() { moves } else { &task.solution }, progress)
        };
        let debrief = (verdict == TryVerdict::Solved).then(succeed).transpose()?;
        Ok(TryAnswer { verdict, remark, line, claim, debrief })
    }

    /// Gives up, with the solver to move.
    pub fn reveal(&self, PuzzleLine { puzzle, moves }: &PuzzleLine) -> Result<Revealed> {
        let (puzzle, task) = self.fetch(*puzzle)?;
        let (line, progress) = (self.with_judge(&task, moves, |judge| judge.reveal())?, self.fail(&puzzle)?);
        Ok(Revealed { debrief: debrief(puzzle, &task, &[&moves[..], &line].concat(), progress)?, line })
    }

    pub fn hint(&self, Plea { line: PuzzleLine { puzzle, moves }, degree }: &Plea) -> Result<Hint> {
        let (puzzle, task) = self.fetch(*puzzle)?;
        let line = self.with_judge(&task, moves, |judge| judge.reveal())?;
        if *degree == Degree::Move {
            self.fail(&puzzle)?;
        }
        let square = |place: usize, least| {
            line.first()?.get(place..place + 2).filter(|_| *degree >= least).map(String::from)
        };
        Ok(Hint { motifs: puzzle.motifs, from: square(0, Degree::Piece), to: square(2, Degree::Move) })
    }

    fn fetch(&self, id: u32) -> Result<(StoredPuzzle, Task)> {
        let puzzle = self.library.puzzle(id)?;
        let task = serde_json::from_str(&puzzle.task)?;
        Ok((puzzle, task))
    }

    fn pose(&self, card: &Card) -> Result<Puzzle> {
        let (StoredPuzzle { id, rating, game, ply, .. }, task) = self.fetch(card.id)?;
        let (game, heading) = game.unzip();
        let of_game = heading.map(|heading| {
            let [white, black] = [heading.white, heading.black].map(|name| name.unwrap_or("?".into()));
            heading
                .date
                .iter()
                .fold(format!("{white} – {black}"), |players, date| format!("{players}, {date}"))
        });
        Ok(Puzzle {
            id,
            task: task.question(task.history(&[])?.position()),
            variant: task.variant,
            fen: task.fen,
            moves: Vec::from_iter(task.lead),
            source: of_game.or(task.name).unwrap_or_default(),
            rating,
            game,
            ply,
            is_new: card.progress.is_none(),
        })
    }

    fn fail(&self, puzzle: &StoredPuzzle) -> Result<Progress> {
        self.library
            .update_progress(puzzle.key, |before| schedule::after_answer(before, false, (self.clock)()))
    }

    fn with_judge<T>(
        &self,
        task: &Task,
        moves: &[String],
        ask: impl FnOnce(&mut Judge<'_>) -> Result<T>,
    ) -> Result<T> {
        if moves.len() > MOST_PLIES {
            return Err(Error::Refused(format!("the line is too long: the limit is {MOST_PLIES} plies")));
        }
        let mut engine = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        ask(&mut Judge::new(task, moves, super::ready(&mut engine)?, &self.limits)?)
    }
}

fn by_motif(cards: &[Card], now: i64) -> Vec<MotifTally> {
    let mut tallies = BTreeMap::<&str, Tally>::new();
    for card in cards {
        card.motifs().for_each(|motif| tallies.entry(motif).or_default().add(card, now));
    }
    let mut motifs: Vec<_> =
        tallies.into_iter().map(|(name, tally)| MotifTally { name: name.into(), tally }).collect();
    motifs.sort_by_key(|motif| Reverse(motif.tally.total));
    motifs
}

fn debrief(puzzle: StoredPuzzle, task: &Task, solution: &[String], progress: Progress) -> Result<Debrief> {
    let history = task.history(&[])?;
    let solution = history.position().line_text(&history.position().read_line(solution));
    Ok(Debrief { solution, motifs: puzzle.motifs, remark: task.remark_on_game(), due: progress.due })
}
