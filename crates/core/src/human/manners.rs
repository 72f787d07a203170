//! What a person does at the board besides moving: thinking, resigning and offering a draw.

use std::time::Duration;

use rand::RngExt;

use crate::game::{Random, Rules};

/// Seconds for an ordinary move with no clock, and the most for any move.
const UNHURRIED: f64 = 2.5;
const LONGEST: f64 = 20.0;
const QUICKEST: f64 = 0.4;
/// The moves that are known by heart, and those that a clock is shared out over.
const OPENING_MOVES: f64 = 10.0;
const MOVES_TO_COME: f64 = 50.0;

/// In centipawns.
const HOPELESS: i32 = -700;
const LEVEL: i32 = 30;
/// A draw is offered once in so many plies without progress, and only with this little material.
const OFFER_PLIES: u32 = 24;
const OFFER_MATERIAL: u32 = 30;

/// A move that a person has just chosen.
pub struct Decision<'a, R> {
    /// The position that it is played in.
    pub position: &'a R,
    pub rating: i32,
    /// Those of all the legal moves.
    pub probabilities: &'a [f64],
    /// The centipawns that it leaves the mover.
    pub score: i32,
}

/// Whether so many centipawns are a reason to resign.
pub fn is_hopeless(score: i32) -> bool {
    score <= HOPELESS
}

impl<R: Rules> Decision<'_, R> {
    /// The more people would differ, the longer it takes. `clock` is the time left and the increment.
    pub fn time(&self, clock: Option<[Duration; 2]>, random: &mut Random) -> Duration {
        let clock = clock.map(|times| times.map(|time| time.as_secs_f64()));
        let usual = clock.map_or(UNHURRIED, |[left, increment]| left / MOVES_TO_COME + increment / 2.0);
        let doubt: f64 =
            self.probabilities.iter().filter(|&&share| share > 0.0).map(|share| -share * share.ln()).sum();
        let novelty = (f64::from(self.position.move_number()) / OPENING_MOVES).min(1.0);
        let mood = (random.random_range(-1.0..1.0_f64) + random.random_range(-0.5..0.5)).exp2();
        let seconds = (usual * (0.1 + doubt / 2.0) * novelty * mood).clamp(QUICKEST, LONGEST);
        Duration::from_secs_f64(clock.map_or(seconds, |[left, _]| seconds.min(left / MOVES_TO_COME * 4.0)))
    }

    /// A beginner plays on, since the opponent may well go wrong. A strong player soon gives up.
    pub fn resigns(&self, random: &mut Random) -> bool {
        is_hopeless(self.score)
            && random.random_bool((f64::from(self.rating - 600) / 3200.0).clamp(0.0, 1.0).powf(1.5))
    }

    pub fn offers_draw(&self) -> bool {
        let idle = self.position.reversible_plies();
        self.score.abs() <= LEVEL && self.position.material() <= OFFER_MATERIAL && idle % OFFER_PLIES / 2 == 5
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::game::chess::Chess;
    use crate::game::chess::testing::position;

    const ROOKS: &str = "r3k3/4p3/8/8/8/8/4P3/R3K3 w - -";

    fn decision(position: &Chess, rating: i32, score: i32) -> Decision<'_, Chess> {
        Decision { position, rating, probabilities: &[0.25; 4], score }
    }

    #[test]
    fn an_obvious_move_is_quick_and_a_short_clock_is_never_spent() {
        let (position, mut random) = (position(&format!("{ROOKS} 0 30")), Random::seed_from_u64(1));
        let hard = decision(&position, 1500, 0);
        let obvious = Decision { probabilities: &[1.0, 0.0], ..decision(&position, 1500, 0) };
        let mut total =
            |decision: &Decision<Chess>| (0..100).map(|_| decision.time(None, &mut random)).sum::<Duration>();
        assert!(total(&hard) > 3 * total(&obvious));
        let clock = [Duration::from_secs(1), Duration::from_secs(5)];
        assert!((0..100).all(|_| hard.time(Some(clock), &mut random) < clock[0] / 10));
    }

    #[test]
    fn only_a_hopeless_game_is_resigned_and_sooner_by_a_stronger_player() {
        let (position, mut random) = (position(&format!("{ROOKS} 0 30")), Random::seed_from_u64(1));
        let mut count = |rating, score| {
            (0..500).filter(|_| decision(&position, rating, score).resigns(&mut random)).count()
        };
        assert_eq!([count(2600, -400), count(600, -2000)], [0, 0]);
        assert!((10..count(2200, -900) / 2).contains(&count(1200, -900)));
    }

    #[test]
    fn a_draw_is_offered_now_and_then_in_a_dead_level_ending() {
        let offers = |score| {
            let offers_after =
                |&idle: &u32| decision(&position(&format!("{ROOKS} {idle} 60")), 1500, score).offers_draw();
            (0..50).step_by(2).filter(offers_after).collect::<Vec<_>>()
        };
        assert_eq!([offers(0), offers(200), offers(-200)], [vec![10, 34], vec![], vec![]]);
    }
}
