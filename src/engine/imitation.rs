//! A move chosen by the model of people, for `Style` at `human`.

use std::sync::{Arc, Mutex, PoisonError};

use super::task::Task;
use super::{Likelihood, Report};
use crate::game::{Game, Rules};
use crate::human::{Choice, Likely, Person, Turn};
use crate::search::{Event, Progress};

pub type SharedPerson<G> = Arc<Mutex<Box<dyn Person<G>>>>;

pub struct Imitation<G: Game> {
    pub person: SharedPerson<G>,
    pub rating: i32,
    pub seed: u64,
}

impl Likelihood {
    pub(crate) fn new<R: Rules>(position: &R, likely: &Likely<R::Move>) -> Self {
        Self { text: position.move_text(likely.mv), millionths: (likely.probability * 1e6).round() as u32 }
    }
}

impl<G: Game> Task<G> {
    /// Reports the likely moves and then the line of the one that is drawn, which it returns.
    pub(super) fn imitate(&self, &Imitation { ref person, rating, seed }: &Imitation<G>) -> Vec<G::Move> {
        let (history, moves) = (&self.history, &self.moves);
        let turn = Turn { history, moves, rating, seed, deadline: self.budget.deadline() };
        let Choice { likely, line, nodes } =
            person.lock().unwrap_or_else(PoisonError::into_inner).choose(&turn);
        self.send(Report::Likely(
            likely.iter().map(|one| Likelihood::new(history.position(), one)).collect(),
        ));
        let lines = [line];
        self.announce(Event::Lines(&lines, Progress { nodes, elapsed: self.control.elapsed() }));
        let [line] = lines;
        line.moves
    }
}
