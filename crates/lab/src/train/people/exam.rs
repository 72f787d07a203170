//! How well the model foretells games that it has not seen.

use std::collections::BTreeMap;
use std::fmt;

use tabiya_core::game::Color;
use tabiya_core::human::{Mind, Mover, imitable};

use super::RatedGame;

/// The first moves are left out, as is usual: they would test a memory for openings.
const OPENING_PLIES: usize = 10;
/// The lowest rating of each band of movers, after the first.
const BANDS: [i32; 5] = [1050, 1350, 1650, 1950, 2250];

#[derive(Default)]
pub struct Exam {
    /// For each band that has any: the moves asked, and those that were the model's likeliest.
    bands: BTreeMap<usize, [u64; 2]>,
    /// For each side of each game: its rating, and the one guessed.
    guesses: Vec<[i32; 2]>,
}

impl Exam {
    /// The model is told only what UCI would tell it, and so not the game's clock.
    pub fn add(&mut self, game: &RatedGame, mind: &mut Mind) {
        game.replay(|history, Mover { rating, .. }, played| {
            if history.plies() >= OPENING_PLIES {
                let likeliest = mind.likely(history, Mover::rapid(imitable(rating)))[0].mv;
                let [asked, right] =
                    self.bands.entry(BANDS.partition_point(|&from| from <= rating)).or_default();
                (*asked, *right) = (*asked + 1, *right + u64::from(likeliest == played));
            }
        });
        let evidence = mind.evidence(&game.history);
        let guess =
            |side: Color| Some([game.movers.get(side).as_ref()?.rating, evidence.get(side).rating()?]);
        self.guesses.extend(Color::ALL.into_iter().filter_map(guess));
    }

    pub fn merge(&mut self, other: Self) {
        for (band, counts) in other.bands {
            self.bands.entry(band).or_default().iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        self.guesses.extend(other.guesses);
    }

    pub fn is_empty(&self) -> bool {
        self.guesses.is_empty()
    }

    fn write_bands(&self, f: &mut fmt::Formatter<'_>, first: usize, last: usize) -> fmt::Result {
        let [asked, right] = [0, 1]
            .map(|column| self.bands.range(first..=last).map(|(_, counts)| counts[column]).sum::<u64>());
        let ratings = match (first.checked_sub(1).map(|band| BANDS[band]), BANDS.get(last)) {
            (Some(from), Some(to)) => format!("{from} to {}", to - 1),
            (Some(from), None) => format!("{from} and up"),
            (None, _) => format!("under {}", BANDS[0]),
        };
        if asked > 0 {
            writeln!(f, "  {ratings:<13} {:.1}% of {asked} moves", 100.0 * right as f64 / asked as f64)?;
        }
        Ok(())
    }
}

impl fmt::Display for Exam {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The likeliest move was played, by the mover's rating:")?;
        (0..=BANDS.len()).try_for_each(|band| self.write_bands(f, band, band))?;
        self.write_bands(f, 1, 3)?;
        let sides = self.guesses.len();
        let mean = |of: &dyn Fn([f64; 2]) -> f64| {
            self.guesses.iter().map(|pair| of(pair.map(f64::from))).sum::<f64>() / sides as f64
        };
        let average = mean(&|[rating, _]| rating);
        let [error, blind] =
            [mean(&|[rating, guess]| (guess - rating).abs()), mean(&|[rating, _]| (average - rating).abs())];
        writeln!(
            f,
            "The rating guessed from one side of a game is off by {error:.0} on average, over {sides} sides."
        )?;
        writeln!(f, "Always guessing their average, {average:.0}, is off by {blind:.0}.")
    }
}
