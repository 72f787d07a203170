//! The rating that some moves look like.

use std::iter::Sum;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::features::Mover;
use super::{Mind, RATINGS};
use crate::game::chess::Chess;
use crate::game::{ByColor, History, Rules};

/// The ratings that the model is asked about, evenly spaced over [`RATINGS`].
const TRIED: usize = 6;
/// The mean and the spread of the training games' ratings, which is the guess before any move is seen.
const USUAL: [f64; 2] = [1620.0, 420.0];
/// A player's habits recur, so each move tells less than it would if they were independent.
const WEIGHT: f64 = 0.7;
/// Past the opening a long game tells little more, and this bounds the work.
const MOST_PLIES: usize = 200;

/// How well each rating explains a player's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The logarithm of the moves' probability, at each rating tried.
    fits: [f32; TRIED],
    moves: u32,
}

fn rating_at(place: f64) -> f64 {
    f64::from(*RATINGS.start()) + f64::from(RATINGS.end() - RATINGS.start()) * place / (TRIED - 1) as f64
}

impl Evidence {
    /// The mean of the ratings, each weighted by how well it fits. `None` if no move was a choice.
    pub fn rating(&self) -> Option<i32> {
        const STEPS: usize = 200;
        let places = (0..=STEPS).map(|step| (step * (TRIED - 1)) as f64 / STEPS as f64);
        let fit = |place: f64| {
            WEIGHT * self.fit_at(place) - ((rating_at(place) - USUAL[0]) / USUAL[1]).powi(2) / 2.0
        };
        let best = places.clone().map(fit).fold(f64::MIN, f64::max);
        let weights = places.map(|place| (rating_at(place), (fit(place) - best).exp()));
        let (sum, total) = weights
            .fold((0.0, 0.0), |(sum, total), (rating, weight)| (sum + rating * weight, total + weight));
        (self.moves > 0).then(|| (sum / total / 10.0).round() as i32 * 10)
    }

    /// On the polynomial through the ratings tried.
    fn fit_at(&self, place: f64) -> f64 {
        let share = |tried: usize| -> f64 {
            (0..TRIED)
                .filter(|&other| other != tried)
                .map(|other| (place - other as f64) / (tried as f64 - other as f64))
                .product()
        };
        (0..TRIED).map(|tried| f64::from(self.fits[tried]) * share(tried)).sum()
    }
}

impl AddAssign for Evidence {
    fn add_assign(&mut self, other: Self) {
        self.fits.iter_mut().zip(other.fits).for_each(|(fit, more)| *fit += more);
        self.moves += other.moves;
    }
}

impl Sum for Evidence {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

impl Mind {
    /// What each side's moves in a game say of its rating.
    pub fn evidence(&mut self, game: &History<Chess>) -> ByColor<Evidence> {
        let (mut evidence, mut so_far) = (ByColor::<Evidence>::default(), History::new(game.start().clone()));
        for &played in game.moves().iter().take(MOST_PLIES) {
            let situation = self.situation(&so_far);
            if situation.moves.len() > 1 && played.is_some() {
                let moves = situation.move_inputs(&[]);
                let fits = std::array::from_fn(|place| {
                    let likely =
                        self.ranked(&situation, Mover::rapid(rating_at(place as f64) as i32), &moves);
                    let found = likely.iter().find(|one| Some(one.mv) == played);
                    libm::logf(found.map_or(0.0, |one| one.probability).max(1e-6))
                });
                *evidence.get_mut(so_far.position().turn()) += Evidence { fits, moves: 1 };
            }
            so_far.play_or_pass(played);
        }
        evidence
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peaked_at(rating: f64, moves: u32) -> Evidence {
        let fit = |place: usize| -((rating_at(place as f64) - rating) / 1500.0).powi(2) * f64::from(moves);
        Evidence { fits: std::array::from_fn(|place| fit(place) as f32), moves }
    }

    #[test]
    fn few_moves_guess_near_the_average_and_many_where_they_point() {
        assert_eq!(Evidence::default().rating(), None);
        assert!((1500..1620).contains(&peaked_at(900.0, 1).rating().unwrap()));
        let mut sum = peaked_at(900.0, 5000);
        sum += peaked_at(900.0, 5000);
        assert_eq!(sum.rating(), Some(900));
    }
}
