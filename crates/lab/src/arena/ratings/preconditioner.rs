//! A preconditioner for the ratings' equations: a partial Cholesky factorisation.
//!
//! Conjugate gradients take as many steps as the longest chain of opponents, which in a ladder of versions is all of
//! them. So players with few opponents are eliminated exactly, one after another. Those who are left are well
//! connected, and their diagonal will do.

use std::collections::{BTreeMap, BTreeSet};

/// A player with more opponents is not eliminated, since that links each of them to all the others.
const MOST_OPPONENTS: usize = 16;

pub struct Preconditioner {
    /// Each player who was eliminated, in order, with the share that each opponent took over.
    eliminated: Vec<(usize, Vec<(usize, f64)>)>,
    pivots: Vec<f64>,
}

impl Preconditioner {
    /// For the matrix that has `priors` on its diagonal, plus each meeting's weight times the square of its lead.
    pub fn new(mut priors: Vec<f64>, meetings: impl Iterator<Item = ([usize; 2], f64)>) -> Self {
        let mut links = vec![BTreeMap::<usize, f64>::new(); priors.len()];
        for ([one, other], weight) in meetings {
            *links[one].entry(other).or_default() += weight;
            *links[other].entry(one).or_default() += weight;
        }
        let mut waiting: BTreeSet<_> = links.iter().map(BTreeMap::len).zip(0..).collect();
        let (mut eliminated, mut pivots) = (Vec::new(), vec![0.0; priors.len()]);
        while let Some((count, player)) = waiting.pop_first() {
            pivots[player] = priors[player] + links[player].values().sum::<f64>();
            if count > MOST_OPPONENTS {
                continue;
            }
            let own = std::mem::take(&mut links[player]);
            let shares: Vec<_> =
                own.iter().map(|(&opponent, weight)| (opponent, weight / pivots[player])).collect();
            for &(opponent, share) in &shares {
                let theirs = &mut links[opponent];
                waiting.remove(&(theirs.len(), opponent));
                theirs.remove(&player);
                for (&other, weight) in own.iter().filter(|(other, _)| **other != opponent) {
                    *theirs.entry(other).or_default() += share * weight;
                }
                priors[opponent] += share * priors[player];
                waiting.insert((theirs.len(), opponent));
            }
            eliminated.push((player, shares));
        }
        Self { eliminated, pivots }
    }

    /// Roughly the matrix's inverse times a vector.
    pub fn apply(&self, vector: &[f64]) -> Vec<f64> {
        let mut result = vector.to_vec();
        for (player, shares) in &self.eliminated {
            shares.iter().for_each(|&(opponent, share)| result[opponent] += share * result[*player]);
        }
        result.iter_mut().zip(&self.pivots).for_each(|(value, pivot)| *value /= pivot);
        for (player, shares) in self.eliminated.iter().rev() {
            result[*player] += shares.iter().map(|&(opponent, share)| share * result[opponent]).sum::<f64>();
        }
        result
    }
}
