//! Who plays whom in each game of a match.

/// One game. Engines are named by their place on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// From 1. It does not depend on how many games the match has, so a match can be extended.
    pub number: u64,
    /// A place in [`Schedule::pairings`].
    pub pairing: usize,
    /// Every pairing plays this opening twice, with colours swapped.
    pub opening: u64,
    pub white: usize,
    pub black: usize,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    /// The lower place comes first.
    pub pairings: Vec<[usize; 2]>,
    pub games_per_pairing: u64,
}

impl Schedule {
    /// A round robin, or in a gauntlet the first engine against each other one.
    pub fn new(engines: usize, gauntlet: bool, games_per_pairing: u64) -> Self {
        let all = (0..engines).flat_map(|first| (first + 1..engines).map(move |second| [first, second]));
        Self { pairings: all.filter(|pairing| !gauntlet || pairing[0] == 0).collect(), games_per_pairing }
    }

    pub fn games(&self) -> u64 {
        self.games_per_pairing * self.pairings.len() as u64
    }

    /// All pairings play an opening before any plays the next, so a match that is cut short is still even.
    pub fn fixtures(self) -> impl Iterator<Item = Fixture> + Send {
        (1..=self.games() + self.pairings.len() as u64).filter_map(move |number| self.fixture(number))
    }

    pub fn fixture(&self, number: u64) -> Option<Fixture> {
        let (index, pairings) = (number.checked_sub(1)?, self.pairings.len() as u64);
        let (opening, pairing, leg) =
            (index / 2 / pairings, (index / 2 % pairings) as usize, (index % 2) as usize);
        let (white, black) = (self.pairings[pairing][leg], self.pairings[pairing][1 - leg]);
        (2 * opening + (leg as u64) < self.games_per_pairing).then_some(Fixture {
            number,
            pairing,
            opening,
            white,
            black,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(schedule: Schedule) -> Vec<(usize, usize, u64)> {
        schedule.fixtures().map(|fixture| (fixture.white, fixture.black, fixture.opening)).collect()
    }

    #[test]
    fn a_round_robin_plays_each_opening_with_both_colours() {
        assert_eq!(
            games(Schedule::new(3, false, 2)),
            [(0, 1, 0), (1, 0, 0), (0, 2, 0), (2, 0, 0), (1, 2, 0), (2, 1, 0)]
        );
    }

    #[test]
    fn a_gauntlet_of_an_odd_length_has_exactly_the_games_asked_for() {
        assert_eq!(
            games(Schedule::new(3, true, 3)),
            [(0, 1, 0), (1, 0, 0), (0, 2, 0), (2, 0, 0), (0, 1, 1), (0, 2, 1)]
        );
    }
}
