//! The speeds of two engines, side by side.

use std::time::{Duration, Instant};

use tabiya_engine::Limits;
use tabiya_engine::protocol::Setup;

use super::elo::Z_95;
use crate::referee::{Fault, Patience, UciPlayer};

/// With fewer rounds, [`student_95`] is too far off.
pub const FEWEST_ROUNDS: u16 = 4;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} {1}")]
    Engine(String, Fault),
    #[error("{0} reports no nodes")]
    Uncounted(String),
}

/// One engine's work on some positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub nodes: u64,
    /// By our clock, from `go` to `bestmove`.
    pub time: Duration,
}

impl Work {
    pub fn plus(self, other: Self) -> Self {
        Self { nodes: self.nodes.saturating_add(other.nodes), time: self.time + other.time }
    }

    fn speed(self) -> f64 {
        self.nodes as f64 / self.time.as_secs_f64()
    }
}

/// Has both engines search every position. They take turns, and take turns to go first, so that whatever else the
/// machine is doing slows them alike.
pub fn round(
    engines: &mut [UciPlayer; 2],
    positions: &[Setup],
    limits: &Limits,
    number: usize,
) -> Result<[Work; 2], Error> {
    let mut totals = [Work::default(); 2];
    for (position, first) in positions.iter().zip(number..) {
        for place in [first % 2, 1 - first % 2] {
            let engine = &mut engines[place];
            let work = search(engine, position, limits)
                .map_err(|fault| Error::Engine(engine.name().into(), fault))?;
            totals[place] = totals[place].plus(work);
        }
    }
    match totals.iter().position(|work| work.nodes == 0) {
        Some(place) => Err(Error::Uncounted(engines[place].name().into())),
        None => Ok(totals),
    }
}

fn search(engine: &mut UciPlayer, position: &Setup, limits: &Limits) -> Result<Work, Fault> {
    engine.new_game()?;
    let started = Instant::now();
    engine.search(position.clone(), limits, Patience::USUAL, &mut |_| ())?;
    Ok(Work { nodes: engine.nodes().unwrap_or(0), time: started.elapsed() })
}

/// The first engine's nodes per second over the second's, as the geometric mean of the rounds, and its 95% interval.
pub fn ratio(rounds: &[[Work; 2]]) -> (f64, [f64; 2]) {
    let logarithms = rounds.iter().map(|[first, second]| (first.speed() / second.speed()).ln());
    let count = rounds.len() as f64;
    let mean = logarithms.clone().sum::<f64>() / count;
    let variance = logarithms.map(|one| (one - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let error = student_95(count - 1.0) * (variance / count).sqrt();
    (mean.exp(), [mean - error, mean + error].map(f64::exp))
}

/// [`Z_95`] for Student's distribution, by the Cornish-Fisher expansion.
fn student_95(degrees_of_freedom: f64) -> f64 {
    [1.5895, 2.5558, 2.8225, 2.3723, Z_95].into_iter().fold(0.0, |sum, term| sum / degrees_of_freedom + term)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_quantiles_are_those_of_the_tables() {
        for (degrees, quantile) in [(f64::from(FEWEST_ROUNDS - 1), 3.182), (7.0, 2.365), (30.0, 2.042)] {
            assert!((student_95(degrees) - quantile).abs() < 0.005, "{degrees}");
        }
    }

    #[test]
    fn a_worked_example() {
        // The logarithms to base 2 are 0, 1, 1 and 2, so their mean of 1 has an error of 3.18 × 0.408.
        let work = |nodes, seconds| Work { nodes, time: Duration::from_secs(seconds) };
        let (ratio, [low, high]) = ratio(&[100, 200, 200, 400].map(|nodes| [work(nodes, 1), work(300, 3)]));
        assert_eq!([ratio, low, high].map(|number| (100.0 * number).round()), [200.0, 81.0, 492.0]);
    }
}
