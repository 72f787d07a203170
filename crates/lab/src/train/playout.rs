//! Very quick games, whose only use is to supply varied, quiet positions.

use std::collections::HashSet;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use tabiya_core::game::{ByColor, Evaluator, Game, Random, Rules};

use super::trees::is_drawn;

/// How many quiet moves are weighed at each turn. They are drawn by lot, which makes the games vary.
const QUIET_CANDIDATES: usize = 5;
/// So many of the runners-up are weighed again at the mover's next turn, since a good move mostly stays good.
const RUNNERS_UP: usize = 2;
/// The chance of keeping where a move leads, if it is the best so far. The first is any legal move.
const KEPT: f64 = 0.65;
/// Each game tolerates one of these leads, in centipawns. Play this poor is soon decided by a blunder, so
/// a greater lead takes the last moves back, and games stay close enough to reach an ending.
const TOLERATED_LEADS: [i32; 8] = [120, 120, 160, 200, 250, 350, 600, 2000];
const PLIES_TAKEN_BACK: usize = 4;
const MOST_TAKE_BACKS: u32 = 12;
/// After this many plies without progress, a game only repeats itself.
const MOST_IDLE_PLIES: u32 = 24;
const MOST_TURNS: usize = 400;
const LONGEST_EXCHANGE: usize = 8;
/// Exchanges are cut short once a turn has made this many moves. In some games they branch without end.
const MOST_MOVES_A_TURN: u32 = 1000;
const LOST: i32 = -30_000;

/// Where the noisy moves come to rest.
struct Rest<M> {
    score: i32,
    /// The moves that lead there, last first.
    path: Vec<M>,
}

pub struct Playouts<G: Game> {
    game: G,
    moves_this_turn: u32,
}

impl<G: Game> Playouts<G> {
    pub fn new(evaluator: Evaluator) -> Self {
        Self { game: G::new(evaluator), moves_this_turn: 0 }
    }

    /// Plays one game, and returns quiet positions on or beside its path, each once, with their evaluations.
    pub fn positions(&mut self, opening: G::Rules, random: &mut Random) -> Vec<(G::Rules, i32)> {
        let tolerated = *TOLERATED_LEADS.choose(random).expect("there are some");
        let (mut line, mut kept, mut take_backs) = (vec![opening], Vec::new(), 0);
        let (mut seen, mut runners_up) = (HashSet::new(), ByColor::new_with(|_| Vec::new()));
        for _ in 0..MOST_TURNS {
            let position = &line[line.len() - 1];
            self.game.set_root(position);
            self.moves_this_turn = 0;
            if self.game.verdict().is_some() || position.reversible_plies() > MOST_IDLE_PLIES {
                break;
            }
            let mut best = Rest { score: LOST - 1, path: Vec::new() };
            let mut ranked = Vec::new();
            for mv in self.candidates(&runners_up[position.turn()], random) {
                let rival = self.attempt(mv, best.score, -LOST, 0);
                ranked.push((mv, rival.score));
                if rival.score <= best.score {
                    continue;
                }
                best = rival;
                if random.random_bool(KEPT) && is_drawn(best.score, 1, random) {
                    let mut end = position.clone();
                    best.path.iter().rev().for_each(|&mv| end.play(mv));
                    let eval = if end.turn() == position.turn() { best.score } else { -best.score };
                    kept.extend(seen.insert(end.key()).then_some((end, eval)));
                }
            }
            ranked.sort_by_key(|&(_, score)| -score);
            runners_up[position.turn()] = ranked.iter().skip(1).take(RUNNERS_UP).map(|&(mv, _)| mv).collect();
            if best.score.abs() <= tolerated {
                line.push(position.after(best.path[best.path.len() - 1]));
            } else if take_backs < MOST_TAKE_BACKS && line.len() > 1 {
                take_backs += 1;
                line.truncate(line.len().saturating_sub(PLIES_TAKEN_BACK).max(1));
            } else {
                break;
            }
        }
        kept
    }

    /// First any legal move. Then, unless they give something away: the noisy ones, a few quiet ones, and the favourites.
    fn candidates(&self, favourites: &[G::Move], random: &mut Random) -> Vec<G::Move> {
        let mut moves = Vec::with_capacity(64);
        self.game.all_moves(|mv| moves.push(mv));
        moves.shuffle(random);
        let (any, mut quiet) = (moves[0], 0);
        let favourites: Vec<_> = moves.extract_if(1.., |mv| favourites.contains(mv)).collect();
        moves.retain(|&mv| {
            let is_quiet = !self.game.is_noisy(mv);
            let admitted = !(is_quiet && quiet == QUIET_CANDIDATES) && self.game.see_ge(mv, 0);
            quiet += usize::from(admitted && is_quiet);
            admitted || mv == any
        });
        moves.extend(favourites.into_iter().filter(|&mv| self.game.see_ge(mv, 0)));
        moves
    }

    /// What comes of a move, for its maker.
    fn attempt(&mut self, mv: G::Move, alpha: i32, beta: i32, ply: usize) -> Rest<G::Move> {
        self.moves_this_turn += 1;
        self.game.make(mv);
        let mut rest = self.settle(-beta, -alpha, ply + 1);
        self.game.unmake();
        rest.score = -rest.score;
        // Only an improvement is ever followed, and most moves are none.
        if rest.score > alpha {
            rest.path.push(mv);
        }
        rest
    }

    /// A bare quiescence search.
    fn settle(&mut self, alpha: i32, beta: i32, ply: usize) -> Rest<G::Move> {
        let cut_short = ply >= LONGEST_EXCHANGE || self.moves_this_turn > MOST_MOVES_A_TURN;
        let must_move = self.game.in_check() && !cut_short;
        let mut best = Rest { score: if must_move { LOST } else { self.game.evaluate() }, path: Vec::new() };
        if best.score >= beta || cut_short || self.game.verdict().is_some() {
            return best;
        }
        let mut moves = Vec::new();
        if must_move {
            self.game.all_moves(|mv| moves.push(mv));
        } else {
            self.game.noisy_moves(|mv| moves.extend(self.game.see_ge(mv, 0).then_some(mv)));
        }
        moves.sort_unstable_by_key(|&mv| -self.game.gain(mv));
        for mv in moves {
            let rival = self.attempt(mv, alpha.max(best.score), beta, ply);
            if rival.score > best.score {
                best = rival;
            }
            if best.score >= beta {
                break;
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;
    use tabiya_core::game::Variant;
    use tabiya_core::game::chess::ChessGame;
    use tabiya_core::game::chess::testing::position;
    use tabiya_core::game::tri_d::TriDGame;
    use tabiya_core::game::turf_wars::TurfWarsGame;

    use super::*;

    #[test]
    fn an_exchange_is_followed_to_its_end() {
        let (chess, mut playouts) =
            (position("4k3/8/2p5/3r4/8/1B6/8/3QK3 w"), Playouts::<ChessGame>::new(Evaluator::Material));
        playouts.game.set_root(&chess);
        let Rest { score, mut path } = playouts.settle(LOST, -LOST, 0);
        path.reverse();
        assert_eq!((score, chess.line_text(&path).as_str()), (900, "1. Bxd5 cxd5 2. Qxd5"));
    }

    fn kept<G: Game>(variant: Variant) -> Vec<G::Rules> {
        let (mut playouts, mut random) = (Playouts::<G>::new(Evaluator::Material), Random::seed_from_u64(1));
        let games = (0..5).flat_map(|_| playouts.positions(G::Rules::start(variant), &mut random));
        games.map(|(position, _)| position).collect()
    }

    #[test]
    fn no_capture_pays_in_a_position_that_is_kept() {
        let (kept, mut playouts) =
            (kept::<ChessGame>(Variant::Chess), Playouts::<ChessGame>::new(Evaluator::Material));
        let quiet = kept.iter().filter(|position| {
            playouts.game.set_root(position);
            playouts.moves_this_turn = 0;
            playouts.settle(LOST, -LOST, 0).path.is_empty()
        });
        assert!(quiet.count() > kept.len() * 95 / 100);
    }

    #[test]
    fn each_position_comes_with_its_own_evaluation() {
        let (mut playouts, random) =
            (Playouts::<ChessGame>::new(Evaluator::Material), &mut Random::seed_from_u64(1));
        let kept: Vec<_> = (0..5).flat_map(|_| playouts.positions(position("startpos"), random)).collect();
        assert!(kept.iter().any(|&(_, eval)| eval != 0));
        for (position, eval) in kept {
            playouts.game.set_root(&position);
            assert!(playouts.game.in_check() || playouts.game.evaluate() == eval, "{}", position.fen());
        }
    }

    fn assert_varied(kept: Vec<impl Rules>) {
        let keys: HashSet<_> = kept.iter().map(Rules::key).collect();
        assert!(keys.len() > 50.max(kept.len() * 9 / 10), "{} of {}", keys.len(), kept.len());
    }

    #[test]
    fn every_game_gives_varied_positions() {
        assert_varied(kept::<ChessGame>(Variant::Chess));
        assert_varied(kept::<TurfWarsGame>(Variant::TurfWars));
        assert_varied(kept::<TriDGame>(Variant::TriD));
    }
}
