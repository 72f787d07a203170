//! Drills: choosing a line of the repertoire to play through, and grading each of the user's moves in it.

use std::sync::{Arc, Mutex, PoisonError};

use rand::seq::IndexedRandom;
use serde::Serialize;
use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{Color, Rules};
use tabiya_engine::host::unseeded;

use super::traffic::own_rating;
use super::{OpeningLine, Repertoire};
use crate::coach::schedule;
use crate::library::{Error, Library, Result};

/// The weight of a position that no main move leads to.
const LEAST_WEIGHT: f64 = 1e-4;
const LONGEST_LINE: usize = 200;

/// How often each position is reached, and the moves for which that was worked out.
type Reach = (Color, Vec<(u64, String)>, Arc<[f64]>);

#[derive(Clone)]
pub struct Driller {
    library: Library,
    last: Arc<Mutex<Option<Reach>>>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Drill {
    /// It ends in a move of the user's. There is none if nothing is due or new.
    pub line: Option<OpeningLine>,
    /// Of the positions in which the user has a move.
    pub total: usize,
    pub new: usize,
    pub due: usize,
    /// The next time at which one falls due, since 1970.
    pub next_due: Option<i64>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DrillAnswer {
    pub is_right: bool,
    /// The repertoire's moves there.
    pub expected: Vec<String>,
    /// When the position returns, since 1970.
    pub due: i64,
}

/// It differs from that of a puzzle in the same position, whose answer may be another.
fn progress_key(position: &Chess) -> i64 {
    !position.key().cast_signed()
}

impl Driller {
    pub fn new(library: &Library) -> Self {
        Self { library: library.clone(), last: Arc::default() }
    }

    /// A line through a position that is due, or else a new one, or if it `is_early` any. Each is chosen as often as
    /// it is reached in games.
    pub fn next(&self, color: Color, is_early: bool) -> Result<Drill> {
        let (repertoire, now, random) =
            (Repertoire::open(&self.library, color)?, schedule::now(), &mut unseeded());
        let (places, reach): (Vec<usize>, _) = (repertoire.answered().collect(), self.reach(&repertoire)?);
        let keys: Vec<i64> =
            places.iter().map(|&place| progress_key(&repertoire.nodes[place].position)).collect();
        let dues: Vec<Option<i64>> =
            self.library.progress(&keys)?.iter().map(|known| known.map(|progress| progress.due)).collect();
        let those = |is_meant: &dyn Fn(Option<i64>) -> bool| -> Vec<usize> {
            places.iter().zip(&dues).filter(|&(_, &due)| is_meant(due)).map(|(&place, _)| place).collect()
        };
        let (due, new) = (those(&|due| due.is_some_and(|due| due <= now)), those(&|due| due.is_none()));
        let weight = |place: usize| reach.get(place).map_or(0.0, |&share| share).max(LEAST_WEIGHT);
        let pool =
            [&due[..], &new, if is_early { &places } else { &[] }].into_iter().find(|pool| !pool.is_empty());
        let line = pool.and_then(|pool| pool.choose_weighted(random, |&place| weight(place)).ok()).map(
            |&(mut place)| {
                let (mut moves, mut seen) = (repertoire.way_to(place), vec![place]);
                while let Some(&(mv, after)) = repertoire.nodes[place].moves.first() {
                    moves.push(mv);
                    let is_answered =
                        |next: usize| !repertoire.nodes[next].moves.is_empty() && !seen.contains(&next);
                    let replies: Vec<_> = repertoire.nodes[after]
                        .moves
                        .iter()
                        .filter(|&&(_, next)| is_answered(next))
                        .collect();
                    match replies.choose_weighted(random, |&&(_, next)| weight(next)) {
                        Ok(&&(reply, next)) if moves.len() < LONGEST_LINE => {
                            moves.push(reply);
                            seen.push(next);
                            place = next;
                        }
                        _ => break,
                    }
                }
                OpeningLine::new(&moves)
            },
        );
        let next_due = dues.iter().flatten().copied().filter(|&due| due > now).min();
        Ok(Drill { line, total: places.len(), new: new.len(), due: due.len(), next_due })
    }

    /// Any of the repertoire's moves is right. With none, the user has given up.
    pub fn answer(&self, color: Color, position: &Chess, tried: Option<Move>) -> Result<DrillAnswer> {
        let moves = Repertoire::look_up(&self.library, color, position)?;
        if moves.is_empty() || position.turn() != color {
            return Err(Error::Refused("the repertoire has no move of yours in this position".into()));
        }
        let is_right = tried.is_some_and(|mv| moves.contains(&mv));
        let grade = |before| schedule::after_answer(before, is_right, schedule::now());
        let due = self.library.update_progress(progress_key(position), grade)?.due;
        Ok(DrillAnswer { is_right, expected: moves.iter().map(|&mv| position.san(mv)).collect(), due })
    }

    fn reach(&self, repertoire: &Repertoire) -> Result<Arc<[f64]>> {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let (color, moves) = (repertoire.color, self.library.repertoire_moves(repertoire.color)?);
        if let Some((.., reach)) = last().as_ref().filter(|known| (known.0, &known.1) == (color, &moves)) {
            return Ok(reach.clone());
        }
        let reach =
            Arc::<[f64]>::from(repertoire.traffic_at(own_rating(&self.library)?, &|_, _| true)?.0.reach);
        *last() = Some((color, moves, reach.clone()));
        Ok(reach)
    }
}
