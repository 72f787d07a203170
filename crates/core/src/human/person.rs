//! Playing as a person of a given rating would.
//!
//! Moves drawn straight from the model err more than strong players do, and less than weak ones. So at high ratings
//! a drawn move is checked by a search, and may be put back if it loses much. At low ones, rare moves come up more.

use std::io;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use shakmaty::Position;

use super::features::{Mover, chances};
use super::{Likely, Mind};
use crate::game::chess::{Chess, ChessGame, Move};
use crate::game::tri_d::TriDGame;
use crate::game::turf_wars::TurfWarsGame;
use crate::game::{Game, History, Random, Rules, Trainable};
use crate::search::{Budget, Control, Score, Searchable, Stopwatch, Variation};

/// How a player chooses among the model's moves.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Habits {
    /// For the search that finds the best move. Each drawn move gets a third as many.
    nodes: f32,
    /// A misjudged move is kept once in e to this power.
    care: f32,
    /// The same for an oversight. Strong players make more of those than their judgement would suggest.
    vigilance: f32,
    /// The power that the probabilities are raised to. Below 1, rare moves come up more often.
    focus: f32,
}

/// Ratings in between are interpolated. `docs/levels.md` says how they were set.
const HABITS: [(i32, Habits); 6] = [
    (600, Habits { nodes: 1500.0, care: 0.0, vigilance: 0.0, focus: 0.65 }),
    (1000, Habits { nodes: 1500.0, care: 0.0, vigilance: 0.0, focus: 0.78 }),
    (1400, Habits { nodes: 2000.0, care: 0.0, vigilance: 0.0, focus: 0.9 }),
    (1800, Habits { nodes: 3000.0, care: 0.0, vigilance: 0.0, focus: 0.935 }),
    (2200, Habits { nodes: 5000.0, care: 0.8, vigilance: 0.08, focus: 1.07 }),
    (2600, Habits { nodes: 12000.0, care: 1.8, vigilance: 1.6, focus: 1.3 }),
];
/// Thousandths of the chances that a move may lose unchecked, which leaves the choice of openings alone.
const SLACK: i32 = 25;
/// From this loss on a move is a plain misjudgement, and from the next it is an oversight.
const MISJUDGED: i32 = 65;
const OVERLOOKED: i32 = 140;
/// After so many moves have been put back, the least bad of them is played.
const DRAWS: usize = 6;
/// Moves this much rarer than the likeliest are never drawn: they are mostly slips of the mouse.
const RAREST: f32 = 0.01;

/// From this rating up, a player knows how to finish.
const FINISHES: i32 = 1200;
/// Centipawns: a lead that wins, and one that leaves no excuse.
const WON: i32 = 400;
const CRUSHING: i32 = 800;
/// With a won game and so many plies without progress, it stops wandering.
const PATIENCE: u32 = 16;
const FINISHING_NODES: u64 = 20_000;

/// What a person is asked to move in.
pub struct Turn<'a, R: Rules> {
    pub history: &'a History<R>,
    /// The legal moves to choose from. There must be one.
    pub moves: &'a [R::Move],
    pub rating: i32,
    pub seed: u64,
    /// The time that it has.
    pub deadline: Option<Duration>,
    pub stopwatch: Stopwatch,
}

pub struct Choice<M> {
    /// Every legal move, the likeliest first.
    pub likely: Vec<Likely<M>>,
    /// The move to play, and what a search makes of it.
    pub line: Variation<M>,
    pub nodes: u64,
}

pub trait Person<G: Game>: Send {
    /// Every legal move, the likeliest first.
    fn foresee(&mut self, history: &History<G::Rules>, rating: i32) -> Vec<Likely<G::Move>>;
    fn choose(&mut self, turn: &Turn<'_, G::Rules>) -> Choice<G::Move>;
}

/// A game whose players there may be a model of.
pub trait Imitable: Trainable + Searchable {
    fn person() -> io::Result<Option<Box<dyn Person<Self>>>> {
        Ok(None)
    }
}

impl Imitable for TurfWarsGame {}
impl Imitable for TriDGame {}

impl Imitable for ChessGame {
    fn person() -> io::Result<Option<Box<dyn Person<Self>>>> {
        Ok(Some(Box::new(Mind::built_in()?)))
    }
}

impl Habits {
    fn at(rating: i32) -> Self {
        let next = HABITS.partition_point(|&(anchor, _)| anchor < rating).clamp(1, HABITS.len() - 1);
        let ((from, lower), (to, upper)) = (HABITS[next - 1], HABITS[next]);
        let between = |low: f32, high: f32| low + (high - low) * (rating - from) as f32 / (to - from) as f32;
        Self {
            nodes: between(lower.nodes, upper.nodes),
            care: between(lower.care, upper.care),
            vigilance: between(lower.vigilance, upper.vigilance),
            focus: between(lower.focus, upper.focus),
        }
    }

    /// How often a move is kept, given the best score and its own.
    fn keeps(self, best: Score, score: Score) -> f32 {
        libm::expf(match chances(best.get()) - chances(score.get()) {
            OVERLOOKED.. => -self.vigilance,
            loss => -self.care * (loss.clamp(SLACK, MISJUDGED) - SLACK) as f32 / (MISJUDGED - SLACK) as f32,
        })
    }
}

impl Person<ChessGame> for Mind {
    fn foresee(&mut self, history: &History<Chess>, rating: i32) -> Vec<Likely<Move>> {
        self.likely(history, Mover::rapid(rating))
    }

    fn choose(&mut self, turn: &Turn<'_, Chess>) -> Choice<Move> {
        let likely = self.foresee(turn.history, turn.rating);
        let line = self.draw(turn, &likely);
        Choice { likely, line, nodes: self.nodes }
    }
}

/// Whether all that is left is to finish the game, which is then the engine's job.
fn is_technique(position: &Chess, score: Score) -> bool {
    let (board, opponent) = (position.as_shakmaty().board(), !position.turn());
    let has_piece = (board.by_color(opponent) & !board.pawns()).more_than_one();
    position.is_bare(opponent)
        || score.get() >= WON && (!has_piece || position.reversible_plies() >= PATIENCE)
}

/// Whether a move spoils a won game by stalemate or repetition, or a crushing lead by anything.
fn throws_away(best: Score, score: Score) -> bool {
    best.get() >= WON && score == Score::DRAW || best.get() >= CRUSHING && score.get() < WON
}

impl Mind {
    fn draw(&mut self, turn: &Turn<'_, Chess>, likely: &[Likely<Move>]) -> Variation<Move> {
        let (habits, position) = (Habits::at(turn.rating), turn.history.position());
        let mut search = |among: &[Move], nodes: u64| {
            let move_time = turn.deadline.map(|deadline| deadline / (DRAWS as u32 + 2));
            let budget = Budget { nodes, move_time, ..Budget::UNLIMITED };
            self.search(turn.history, among, (budget, Control::new(turn.stopwatch, false)), |_| {})
        };
        let best = search(turn.moves, habits.nodes as u64);
        let knows_how = turn.rating >= FINISHES;
        if knows_how && is_technique(position, best.score) {
            return search(turn.moves, FINISHING_NODES);
        }

        let mut hand: Vec<_> = likely.iter().filter(|one| turn.moves.contains(&one.mv)).collect();
        let floor = RAREST * hand[0].probability;
        hand.retain(|one| one.probability >= floor);
        let (mut random, mut put_back) = (Random::seed_from_u64(turn.seed), Vec::<Variation<Move>>::new());
        for _ in 0..DRAWS {
            let mv = hand
                .choose_weighted(&mut random, |one| libm::powf(one.probability, habits.focus))
                .unwrap_or(&hand[0])
                .mv;
            let known = put_back.iter().chain([&best]).find(|line| line.moves[0] == mv).cloned();
            let line = known.unwrap_or_else(|| search(&[mv], habits.nodes as u64 / 3));
            if knows_how && throws_away(best.score, line.score) {
                return best;
            }
            if random.random::<f32>() < habits.keeps(best.score, line.score) {
                return line;
            }
            put_back.push(line);
        }
        put_back.into_iter().max_by_key(|line| line.score).unwrap_or(best)
    }
}
