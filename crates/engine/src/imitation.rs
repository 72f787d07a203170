//! A move chosen by the model of people, for `Style` at `human`.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rand::SeedableRng;
use tabiya_core::game::{Game, History, Random, Rules};
use tabiya_core::human::{Choice, Decision, Likely, Person, Turn};
use tabiya_core::search::{Stopwatch, Variation};

use crate::{Clock, Likelihood};

pub type SharedPerson<G> = Arc<Mutex<Box<dyn Person<G>>>>;

pub struct Imitation<G: Game> {
    pub person: SharedPerson<G>,
    pub rating: i32,
    pub seed: u64,
    /// If it takes a person's time, the mover's clock if there is one.
    pub clock: Option<Option<Clock>>,
}

impl<G: Game> Imitation<G> {
    /// How long the move is to take.
    pub fn time(&self, position: &G::Rules, likely: &[Likelihood]) -> Duration {
        let probabilities: Vec<f64> = likely.iter().map(|one| f64::from(one.millionths) / 1e6).collect();
        let decision = Decision { position, rating: self.rating, probabilities: &probabilities, score: 0 };
        let time = |clock: Option<Clock>| {
            decision.time(
                clock.map(|clock| [clock.remaining, clock.increment]),
                &mut Random::seed_from_u64(!self.seed),
            )
        };
        self.clock.map_or(Duration::ZERO, time)
    }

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
