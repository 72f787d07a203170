//! A move chosen by the model of people, for `Style` at `human`.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tabiya_core::game::{Game, History, Rules};
use tabiya_core::human::{Choice, Likely, Person, Turn};
use tabiya_core::search::{Stopwatch, Variation};

use crate::Likelihood;

pub type SharedPerson<G> = Arc<Mutex<Box<dyn Person<G>>>>;

pub struct Imitation<G: Game> {
    pub person: SharedPerson<G>,
    pub rating: i32,
    pub seed: u64,
}

impl<G: Game> Imitation<G> {
    /// The likely moves, the line of the one that is drawn from `moves`, and the nodes that it took.
    pub fn choose(
        &self,
        history: &History<G::Rules>,
        moves: &[G::Move],
        (deadline, stopwatch): (Option<Duration>, Stopwatch),
    ) -> (Vec<Likelihood>, Variation<G::Move>, u64) {
        let turn = Turn { history, moves, rating: self.rating, seed: self.seed, deadline, stopwatch };
        let Choice { likely, line, nodes } =
            self.person.lock().unwrap_or_else(PoisonError::into_inner).choose(&turn);
        let likelihood = |&Likely { mv, probability }: &Likely<G::Move>| Likelihood {
            text: history.position().move_text(mv),
            millionths: (probability * 1e6).round() as u32,
        };
        (likely.iter().map(likelihood).collect(), line, nodes)
    }
}
