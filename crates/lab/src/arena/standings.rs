//! The results of a match so far.

use std::collections::HashMap;

use tabiya_core::game::{ByColor, Color, Outcome};
use tabiya_record::Point;

use super::Tally;
use super::ratings::{Rating, Results};
use super::schedule::{Fixture, Schedule};

/// What a fixture adds to the standings.
#[derive(Clone, Copy, Debug)]
pub struct Settlement {
    pub outcome: Outcome,
    pub at_fault: Option<Color>,
    /// Only a whole match of Turf Wars has any.
    pub goals: ByColor<u32>,
}

impl Settlement {
    /// That of the match which ends with this point, if one does.
    pub fn of_match(last: Point, at_fault: Option<Color>) -> Option<Self> {
        let Point { outcome, goals, .. } = last.in_first_colours();
        Some(Self { outcome: outcome?, at_fault: at_fault.map(|side| side ^ last.second_half), goals })
    }
}

pub struct Standings {
    pairings: Vec<[usize; 2]>,
    /// For each pairing, from the side of its first engine.
    tallies: Vec<Tally>,
    /// By pairing and opening, the half points from a game whose twin has not finished.
    unpaired: HashMap<(usize, u64), u8>,
    /// By engine, the games that ended in a fault of its own.
    pub forfeits: Vec<u64>,
    /// By engine.
    pub goals: Vec<u64>,
}

impl Standings {
    pub fn new(schedule: &Schedule, engines: usize) -> Self {
        let (pairings, tallies) =
            (schedule.pairings.clone(), vec![Tally::default(); schedule.pairings.len()]);
        Self {
            pairings,
            tallies,
            unpaired: HashMap::new(),
            forfeits: vec![0; engines],
            goals: vec![0; engines],
        }
    }

    pub fn add(&mut self, fixture: &Fixture, Settlement { outcome, at_fault, goals }: Settlement) {
        self.goals[fixture.white] += u64::from(goals.white);
        self.goals[fixture.black] += u64::from(goals.black);
        let points = outcome.half_points(Color::from_white(fixture.white < fixture.black));
        let (tally, key) = (&mut self.tallies[fixture.pairing], (fixture.pairing, fixture.opening));
        tally.games[usize::from(points)] += 1;
        match self.unpaired.remove(&key) {
            Some(earlier) => tally.pairs[usize::from(earlier + points)] += 1,
            None => drop(self.unpaired.insert(key, points)),
        }
        if let Some(side) = at_fault {
            self.forfeits[side.fold_wb(fixture.white, fixture.black)] += 1;
        }
    }

    pub fn engines(&self) -> usize {
        self.forfeits.len()
    }

    pub fn played(&self) -> u64 {
        self.tallies.iter().map(Tally::played).sum()
    }

    /// One engine's results against another.
    pub fn between(&self, engine: usize, opponent: usize) -> Tally {
        let place = self.pairings.binary_search(&[engine.min(opponent), engine.max(opponent)]);
        let tally = place.map_or(Tally::default(), |place| self.tallies[place]);
        if engine < opponent { tally } else { tally.reversed() }
    }

    /// Colours are left out, since every pairing has each equally often.
    pub fn ratings(&self) -> Vec<Rating> {
        let mut results = Results::new(self.engines());
        self.pairings
            .iter()
            .zip(&self.tallies)
            .for_each(|(&pairing, tally)| results.add(pairing, tally.games));
        results.rate(None, Some(0.0)).ratings
    }

    /// One engine's results against all the others.
    pub fn of(&self, engine: usize) -> Tally {
        (0..self.engines()).map(|opponent| self.between(engine, opponent)).fold(Tally::default(), Tally::plus)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_are_paired_by_opening_in_whatever_order_they_finish() {
        let schedule = Schedule::new(2, false, 6);
        let mut standings = Standings::new(&schedule, 2);
        let (white, black) = (Outcome::Win(Color::White), Outcome::Win(Color::Black));
        for (number, outcome) in [(3, white), (2, black), (5, black), (1, white), (4, Outcome::Draw)] {
            standings.add(
                &schedule.fixture(number).unwrap(),
                Settlement {
                    outcome,
                    at_fault: (number == 2).then_some(Color::White),
                    goals: ByColor::default(),
                },
            );
        }
        assert_eq!(standings.of(0), Tally { games: [1, 1, 3], pairs: [0, 0, 0, 1, 1] });
        assert_eq!((standings.of(1), &standings.forfeits[..]), (standings.of(0).reversed(), &[0, 1][..]));
    }
}
