//! Positions from the trees of searches in self-play: the very ones that a network is asked about.

use std::cell::RefCell;
use std::io;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tabiya_core::game::{Evaluator, Game, History, Random, Rules, Trainable};
use tabiya_core::search::{Budget, Control, Request, Score, Searchable, Searcher, Table};

/// Each game ends at one of these leads, in centipawns. A few go on, so that a network learns to finish.
const DECISIVE_LEADS: [i32; 8] = [300, 300, 400, 400, 400, 500, 700, 2000];
/// After this many plies without progress, a game only repeats itself.
const MOST_IDLE_PLIES: u32 = 24;
const MOST_PLIES: usize = 400;
/// Beyond this many centipawns an error seldom changes a move, so the greater the lead, the fewer are kept.
const CLOSE: u32 = 200;

/// Deep trees hold the odd positions that real searches meet, and many games hold varied ones. To have both,
/// only one move in so many is searched in full, and the others with one part in so many of the nodes.
const FULL_SEARCH_ODDS: u32 = 10;
const QUICK_SEARCH_DIVISOR: u64 = 40;

/// Where the mover can win this many centipawns at once, the search takes them, and a judge's score is more
/// noise than lesson. Only one such position in so many is kept.
const LOOT: i32 = 150;
const UNQUIET_ODDS: u32 = 5;

/// How much is searched, and how much of that is kept.
#[derive(Clone, Copy)]
pub struct Sampling {
    /// For a move that is searched in full.
    pub nodes: u64,
    /// One in this many close positions is kept. With thousands from each game, a network learns the games by heart.
    pub one_in: u32,
}

pub struct Trees<G: Trainable + Searchable> {
    searcher: Searcher<G>,
    table: Table,
    sampling: Sampling,
}

impl<G: Trainable + Searchable> Trees<G> {
    pub fn new(evaluator: Evaluator, sampling: Sampling) -> io::Result<Self> {
        Ok(Self { searcher: Searcher::new(evaluator)?, table: Table::new(2)?, sampling })
    }

    /// Plays one game, and returns some of the positions that its searches evaluated, with those evaluations. They
    /// come in the order of the trees, so each is much like the last, and a judge with accumulators has little to update.
    pub fn positions(&mut self, mut history: History<G::Rules>, random: &mut Random) -> Vec<(G::Rules, i32)> {
        let decisive = *DECISIVE_LEADS.choose(random).expect("there are some");
        let (Sampling { nodes, one_in }, state) = (self.sampling, RefCell::new((Vec::new(), random)));
        let watcher = |game: &G, eval: Score| {
            let (kept, random) = &mut *state.borrow_mut();
            if is_drawn(eval.get(), one_in, random)
                && (is_quiet(game) || random.random_ratio(1, UNQUIET_ODDS))
            {
                kept.push((game.position(), eval.get()));
            }
        };
        while history.plies() < MOST_PLIES
            && history.position().reversible_plies() <= MOST_IDLE_PLIES
            && history.ending().is_none()
        {
            let (moves, control) = (history.position().legal_moves(), Control::untimed());
            let in_full = state.borrow_mut().1.random_ratio(1, FULL_SEARCH_ODDS);
            let nodes = if in_full { nodes } else { nodes.div_ceil(QUICK_SEARCH_DIVISOR) };
            let plain = Request::plain(
                &history,
                &moves,
                Budget { nodes, ..Budget::UNLIMITED },
                &self.table,
                &control,
            );
            self.table.new_search();
            let best = self.searcher.search(&Request { watcher: Some(&watcher), ..plain }, &mut |_| ());
            if best.score.get().abs() > decisive {
                break;
            }
            history.play(best.moves[0]);
        }
        state.into_inner().0
    }
}

/// Draws one in so many of the close positions, and fewer of the rest.
pub fn is_drawn(eval: i32, one_in: u32, random: &mut Random) -> bool {
    random.random_ratio(CLOSE, one_in.saturating_mul(eval.unsigned_abs().max(CLOSE)))
}

fn is_quiet(game: &impl Game) -> bool {
    let mut quiet = true;
    game.noisy_moves(|mv| quiet = quiet && !game.see_ge(mv, LOOT));
    quiet
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;
    use tabiya_core::game::Variant;
    use tabiya_core::game::chess::ChessGame;
    use tabiya_core::game::tri_d::TriDGame;
    use tabiya_core::game::turf_wars::TurfWarsGame;

    use super::*;

    /// How many different positions a few games give.
    fn variety<G: Trainable + Searchable>(variant: Variant, one_in: u32) -> usize {
        let mut trees = Trees::<G>::new(Evaluator::Material, Sampling { nodes: 2000, one_in }).unwrap();
        let random = &mut Random::seed_from_u64(1);
        let kept = (0..6)
            .flat_map(|_| trees.positions(History::new(G::Rules::random_start(variant, random)), random));
        kept.map(|(position, _)| position.key()).collect::<HashSet<_>>().len()
    }

    #[test]
    fn a_pawn_may_hang_in_a_quiet_position_but_not_a_piece() {
        let quiet = |fen| {
            let mut game = ChessGame::new(Evaluator::Material);
            game.set_root(&tabiya_core::game::chess::testing::position(fen));
            is_quiet(&game)
        };
        assert!(quiet("6k1/8/8/3p4/8/8/8/3RK3 w") && quiet("6k1/8/2p5/3n4/8/8/8/3RK3 w"));
        assert!(!quiet("6k1/8/8/3n4/8/8/8/3RK3 w"));
    }

    #[test]
    fn fewer_positions_are_kept_when_fewer_are_asked_for() {
        let [all, few] = [1, 10].map(|one_in| variety::<ChessGame>(Variant::Chess, one_in));
        assert!(all > 200 && (all / 30..all / 3).contains(&few), "{few} of {all}");
    }

    #[test]
    fn the_other_games_give_varied_positions_too() {
        assert!(variety::<TurfWarsGame>(Variant::TurfWars, 1) > 50);
        assert!(variety::<TriDGame>(Variant::TriD, 1) > 50);
    }
}
