//! Ratings for many players at once: those under which each is expected to score just what it did score
//! (the Bradley-Terry model, as in Ordo).

mod model;
mod pool;
mod preconditioner;

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use model::{Model, Observation};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
pub use pool::Pool;

use super::Tally;
use super::elo::Z_95;

/// The model counts in logarithms of odds.
const ELO_PER_UNIT: f64 = 400.0 / LN_10;
/// The share of draws is reckoned as if so many more games had been decisive, so that a few draws do not pass
/// for certainty.
const DECISIVE_GAMES: f64 = 2.0;

/// The games among some players, who are numbered from zero.
#[derive(Default)]
pub struct Results {
    players: usize,
    /// By White and Black: White's losses, draws and wins.
    meetings: BTreeMap<[usize; 2], [u64; 3]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of its 95% interval, against the anchor or the average. `None` for the anchor itself, and
    /// for a player with no games.
    pub error: Option<f64>,
    /// The player's losses, draws and wins.
    pub tally: Tally,
    /// Players can be compared only if a chain of games links them. Such groups are numbered from 0, the anchor's
    /// first and then by size.
    pub group: usize,
}

pub struct RatingList {
    /// By player.
    pub ratings: Vec<Rating>,
    /// In Elo, with its error if it was estimated.
    pub white_advantage: (f64, Option<f64>),
}

/// For each node of a directed graph, the first node of its strongly connected component.
fn components(nodes: usize, edges: &[[usize; 2]]) -> Vec<usize> {
    let mut graph = DiGraph::<(), (), usize>::default();
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges.iter().map(|&[from, to]| (from, to)));
    let mut leaders = vec![0; nodes];
    for component in kosaraju_scc(&graph) {
        let leader = component.iter().min().map_or(0, |node| node.index());
        component.iter().for_each(|node| leaders[node.index()] = leader);
    }
    leaders
}

impl Results {
    pub fn new(players: usize) -> Self {
        Self { players, meetings: BTreeMap::new() }
    }

    /// Adds White's losses, draws and wins against Black, who must be another player.
    pub fn add(&mut self, players @ [white, black]: [usize; 2], games: [u64; 3]) {
        self.players = self.players.max(white.max(black) + 1);
        if games != [0; 3] {
            let total = self.meetings.entry(players).or_default();
            *total = std::array::from_fn(|result| total[result] + games[result]);
        }
    }

    /// The `anchor` is rated zero, and any group without it averages zero. White's advantage is estimated unless
    /// it is given.
    pub fn rate(&self, anchor: Option<usize>, white_advantage: Option<f64>) -> RatingList {
        let groups = self.groups(anchor);
        let mut sizes = vec![0.0; self.players];
        groups.iter().for_each(|&group| sizes[group] += 1.0);
        // Only differences within a group mean anything. The last value is White's advantage, and stays.
        let normalise = |mut values: Vec<f64>| {
            let mut origins = vec![0.0; self.players];
            groups.iter().zip(&values).for_each(|(&group, value)| origins[group] += value / sizes[group]);
            anchor.inspect(|&anchor| origins[groups[anchor]] = values[anchor]);
            groups.iter().zip(&mut values).for_each(|(&group, value)| *value -= origins[group]);
            values
        };
        let model =
            Model::fit(self.players, self.observations(), white_advantage.map(|elo| elo / ELO_PER_UNIT));
        let (values, variances) = (normalise(model.values.clone()), model.variances(&normalise));
        let dispersion = self.dispersion(&model);
        let error = |place: usize| Z_95 * ELO_PER_UNIT * (dispersion * variances[place]).sqrt();

        let rating = |(player, tally): (usize, Tally)| Rating {
            elo: ELO_PER_UNIT * values[player],
            error: (tally.played() > 0 && anchor != Some(player)).then(|| error(player)),
            tally,
            group: groups[player],
        };
        RatingList {
            ratings: self.tallies().into_iter().enumerate().map(rating).collect(),
            white_advantage: match white_advantage {
                Some(elo) => (elo, None),
                None => (ELO_PER_UNIT * values[self.players], Some(error(self.players))),
            },
        }
    }

    fn tallies(&self) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.players];
        for (&[white, black], &games) in &self.meetings {
            let tally = Tally { games, ..Tally::default() };
            (tallies[white], tallies[black]) =
                (tallies[white].plus(tally), tallies[black].plus(tally.reversed()));
        }
        tallies
    }

    fn groups(&self, anchor: Option<usize>) -> Vec<usize> {
        let links: Vec<_> =
            self.meetings.keys().flat_map(|&[white, black]| [[white, black], [black, white]]).collect();
        let (leaders, mut sizes) = (components(self.players, &links), vec![0_i64; self.players]);
        leaders.iter().for_each(|&leader| sizes[leader] += 1);
        let (mut order, mut numbers): (Vec<usize>, _) = ((0..self.players).collect(), vec![0; self.players]);
        order.sort_by_key(|&leader| (anchor.is_none_or(|anchor| leaders[anchor] != leader), -sizes[leader]));
        order.into_iter().enumerate().for_each(|(number, leader)| numbers[leader] = number);
        leaders.into_iter().map(|leader| numbers[leader]).collect()
    }

    /// The meetings, with a little added where they would put players infinitely far apart: when a player, or a
    /// circle of them, has won or lost every game against others, those meetings share one more game, a draw.
    fn observations(&self) -> Vec<Observation> {
        let scored = self.meetings.iter().flat_map(|(&[white, black], &[losses, draws, wins])| {
            [(wins + draws > 0).then_some([white, black]), (losses + draws > 0).then_some([black, white])]
        });
        let circles = components(self.players, &scored.flatten().collect::<Vec<_>>());
        let apart =
            |players: &[usize; 2]| Some(players.map(|player| circles[player])).filter(|[a, b]| a != b);
        let mut one_sided = vec![0.0_f64; self.players];
        self.meetings.keys().filter_map(apart).flatten().for_each(|circle| one_sided[circle] += 1.0);

        let observe = |(&players, games): (&[usize; 2], &[u64; 3])| {
            let [losses, draws, wins] = games.map(|count| count as f64);
            let draws = draws + apart(&players).map_or(0.0, |[a, b]| 1.0 / one_sided[a].min(one_sided[b]));
            Observation { players, games: losses + draws + wins, points: wins + draws / 2.0 }
        };
        self.meetings.iter().map(observe).collect()
    }

    /// The variance of the results, over that of as many decisive games: each draw takes a quarter off it.
    fn dispersion(&self, model: &Model) -> f64 {
        let draws: u64 = self.meetings.values().map(|games| games[1]).sum();
        let decisive = model.variance_of_points();
        ((decisive - draws as f64 / 4.0).max(0.0) + DECISIVE_GAMES / 4.0) / (decisive + DECISIVE_GAMES / 4.0)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use tabiya_core::elo::expected_score;
    use tabiya_core::game::Random;

    use super::*;

    fn results(meetings: &[([usize; 2], [u64; 3])]) -> Results {
        let mut results = Results::default();
        meetings.iter().for_each(|&(players, games)| results.add(players, games));
        results
    }

    fn rounded(list: &RatingList) -> Vec<(f64, Option<f64>)> {
        list.ratings.iter().map(|rating| (rating.elo.round(), rating.error.map(f64::round))).collect()
    }

    #[test]
    fn a_gauntlet_rates_players_that_never_met() {
        // 75% is 191 Elo. Over 400 games its deviation is 173.7 / sqrt(400 × 0.75 × 0.25), which is 20.06.
        let gauntlet = results(&[([0, 1], [100, 0, 300]), ([0, 2], [300, 0, 100])]);
        assert_eq!(
            rounded(&gauntlet.rate(Some(1), Some(0.0))),
            [(191.0, Some(39.0)), (0.0, None), (382.0, Some(56.0))]
        );
        assert_eq!(
            rounded(&gauntlet.rate(None, Some(0.0))),
            [(0.0, Some(19.0)), (-191.0, Some(29.0)), (191.0, Some(29.0))]
        );
    }

    #[test]
    fn sweeps_stay_finite_and_few_games_give_no_certainty() {
        let duel = |games| rounded(&results(&[([0, 1], games)]).rate(Some(1), Some(0.0)))[0];
        assert_eq!([[4, 0, 0], [0, 2, 0]].map(duel), [(-382.0, Some(508.0)), (0.0, Some(340.0))]);
        // Nobody has a perfect score, but two players have won every game against the other two.
        let circles = results(&[([0, 1], [1, 0, 1]), ([2, 3], [1, 0, 1]), ([1, 2], [0, 0, 4])]);
        assert_eq!(circles.rate(Some(3), Some(0.0)).ratings[0].elo.round(), 382.0);
    }

    #[test]
    fn groups_that_never_met_are_rated_apart() {
        let apart = results(&[([0, 1], [1, 0, 3]), ([3, 4], [1, 0, 1]), ([4, 5], [1, 0, 1])]);
        let groups =
            |anchor| apart.rate(anchor, None).ratings.iter().map(|one| one.group).collect::<Vec<_>>();
        assert_eq!([groups(None), groups(Some(1))], [[1, 1, 2, 0, 0, 0], [0, 0, 2, 1, 1, 1]]);
        assert_eq!(apart.rate(None, None).ratings[2].error, None);
    }

    #[test]
    fn the_sampled_errors_of_a_long_list_are_near_the_exact_ones() {
        // Each has met only player 0, as in the gauntlet above, so all errors against another are 55.6.
        let meetings: Vec<_> = (1..250).map(|player| ([0, player], [100, 0, 300])).collect();
        let list = results(&meetings).rate(Some(1), Some(0.0));
        let errors: Vec<f64> = list.ratings[2..].iter().map(|rating| rating.error.unwrap()).collect();
        assert!(errors.iter().all(|error| (error / 55.6 - 1.0).abs() < 0.15), "{errors:?}");
        assert!((errors.iter().sum::<f64>() / 248.0 - 55.6).abs() < 0.5, "{errors:?}");
    }

    #[test]
    fn the_intervals_hold_the_true_ratings_95_times_in_100() {
        let (mut random, mut covered, mut advantages) = (Random::seed_from_u64(3), 0, 0.0);
        let truth = |player: usize| 20.0 * player as f64 - 90.0;
        for _ in 0..100 {
            let mut results = Results::default();
            for white in (0..10).cycle().take(500) {
                let (black, lot) = ((white + random.random_range(1..4)) % 10, random.random::<f64>());
                let win = expected_score(truth(white) - truth(black) + 40.0) - 0.2;
                let result = usize::from(lot < win) + usize::from(lot < win + 0.4);
                results.add([white, black], [0, 1, 2].map(|each| u64::from(each == result)));
            }
            let RatingList { ratings, white_advantage } = results.rate(None, None);
            let holds = |&one: &usize| (ratings[one].elo - truth(one)).abs() < ratings[one].error.unwrap();
            covered += (0..10).filter(holds).count();
            advantages += white_advantage.0 / 100.0;
        }
        assert!((925..=975).contains(&covered) && (advantages - 40.0).abs() < 8.0, "{covered} {advantages}");
    }
}
