//! Ratings for several engines at once.

use super::Standings;

/// The ratings, averaging zero, under which each engine's expected points equal those that it scored
/// (the Bradley-Terry model). Each pairing gets one drawn game extra, which keeps a clean sweep finite.
pub fn ratings(standings: &Standings) -> Vec<f64> {
    let engines = standings.engines();
    let meetings = |engine: usize| -> Vec<(usize, f64, f64)> {
        let tallies = (0..engines).map(|opponent| (opponent, standings.between(engine, opponent)));
        let met = tallies.filter(|(_, tally)| tally.played() > 0);
        met.map(|(opponent, tally)| (opponent, tally.played() as f64 + 1.0, tally.points() + 0.5)).collect()
    };
    let meetings: Vec<_> = (0..engines).map(meetings).collect();
    let mut strengths = vec![1.0_f64; engines];
    for _ in 0..10_000 {
        for (engine, met) in meetings.iter().enumerate().filter(|(_, met)| !met.is_empty()) {
            let scored: f64 = met.iter().map(|&(_, _, points)| points).sum();
            let exposure: f64 =
                met.iter().map(|&(other, games, _)| games / (strengths[engine] + strengths[other])).sum();
            strengths[engine] = scored / exposure;
        }
    }
    let mean = strengths.iter().map(|strength| strength.log10()).sum::<f64>() / engines as f64;
    strengths.iter().map(|strength| 400.0 * (strength.log10() - mean)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Schedule;
    use crate::arena::standings::Settlement;
    use crate::game::{ByColor, Color, Outcome};

    #[test]
    fn a_gauntlet_rates_engines_that_never_met() {
        let schedule = Schedule::new(3, true, 4000);
        let mut standings = Standings::new(&schedule, 3);
        for fixture in schedule.fixtures() {
            // The first engine scores 75% against the second and 25% against the third: 191 Elo each way.
            let first_wins = (fixture.opening % 4 == 0) == (fixture.pairing == 1);
            let outcome = Outcome::Win(Color::from_white(first_wins == (fixture.white == 0)));
            standings.add(&fixture, Settlement { outcome, at_fault: None, goals: ByColor::default() });
        }
        assert_eq!(ratings(&standings).into_iter().map(f64::round).collect::<Vec<_>>(), [0.0, -191.0, 191.0]);
    }
}
