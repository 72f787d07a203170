//! From a game so far to the probability of each next move.

use std::io;
use std::sync::Arc;

use super::Model;
use super::features::{Calculation, MATE, MoveInputs, Mover, Situation};
use crate::game::chess::{Chess, ChessGame, Move};
use crate::game::{Evaluator, Game, History, Trainable};
use crate::search::{Budget, Control, Event, Request, Searcher, Table, Variation};

/// At most so many moves are searched or shown, if they are this likely.
const CANDIDATES: usize = 5;
const CANDIDATE_SHARE: f32 = 0.02;
/// The depths whose scores the model is told.
const DEPTHS: [i32; 2] = [3, 6];
const CALCULATION_NODES: u64 = 1500;

/// A move, and how often it is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likely<M> {
    pub mv: M,
    pub probability: f32,
}

/// The first few of some moves in order, without the rare ones.
pub fn foremost<M>(likely: &[Likely<M>]) -> &[Likely<M>] {
    &likely[..likely.partition_point(|one| one.probability >= CANDIDATE_SHARE).min(CANDIDATES)]
}

/// The built-in network, whatever the engine plays with: the model is fitted to its scores.
pub fn evaluator() -> io::Result<Evaluator> {
    Ok(Evaluator::Network(ChessGame::built_in().network().map_err(io::Error::other)?))
}

/// The model, and the little engine that informs it. Its answers depend on nothing that it was asked before.
pub struct Mind {
    model: Arc<Model>,
    game: ChessGame,
    searcher: Searcher<ChessGame>,
    table: Table,
    /// Searched since it last forgot.
    pub(super) nodes: u64,
}

impl Mind {
    pub fn built_in() -> io::Result<Self> {
        Self::new(Model::built_in()?)
    }

    pub fn new(model: Arc<Model>) -> io::Result<Self> {
        let evaluator = evaluator()?;
        let (game, searcher) = (ChessGame::new(evaluator.clone()), Searcher::new(evaluator)?);
        Ok(Self { model, game, searcher, table: Table::new(1)?, nodes: 0 })
    }

    /// Every legal move, the likeliest first.
    pub fn likely(&mut self, history: &History<Chess>, mover: Mover) -> Vec<Likely<Move>> {
        let situation = self.situation(history);
        let moves = self.considered(history, &situation, mover);
        self.ranked(&situation, mover, &moves)
    }

    pub fn situation(&mut self, history: &History<Chess>) -> Situation {
        Situation::new(history, &mut self.game)
    }

    /// What the model is told of each move, once those that it likes at a glance have been searched, and the
    /// search's own choice.
    pub fn considered(
        &mut self,
        history: &History<Chess>,
        situation: &Situation,
        mover: Mover,
    ) -> Vec<MoveInputs> {
        self.forget();
        let glanced = situation.move_inputs(&[]);
        if glanced.len() < 2 {
            return glanced;
        }
        let likely = self.ranked(situation, mover, &glanced);
        let mut candidates: Vec<_> = foremost(&likely).iter().map(|one| one.mv).collect();
        let best = self.calculate(history, &situation.moves).mv;
        if !candidates.contains(&best) {
            candidates.push(best);
        }
        let calculations: Vec<_> = candidates.iter().map(|&mv| self.calculate(history, &[mv])).collect();
        situation.move_inputs(&calculations)
    }

    pub(super) fn ranked(
        &self,
        situation: &Situation,
        mover: Mover,
        moves: &[MoveInputs],
    ) -> Vec<Likely<Move>> {
        let probabilities = self.model.probabilities(&situation.position_inputs(mover), moves);
        let mut likely: Vec<_> = situation
            .moves
            .iter()
            .zip(probabilities)
            .map(|(&mv, probability)| Likely { mv, probability })
            .collect();
        likely.sort_by(|one, other| other.probability.total_cmp(&one.probability));
        likely
    }

    fn forget(&mut self) {
        self.searcher.clear(0, 1);
        self.table.clear_part(0, 1);
        self.nodes = 0;
    }

    fn calculate(&mut self, history: &History<Chess>, among: &[Move]) -> Calculation {
        let budget = Budget { depth: DEPTHS[1], nodes: CALCULATION_NODES, ..Budget::UNLIMITED };
        let mut early = None;
        let line = self.search(history, among, (budget, Control::untimed()), |line| {
            if line.depth <= DEPTHS[0] {
                early = Some(line.score);
            }
        });
        Calculation {
            mv: line.moves[0],
            scores: [early.unwrap_or(line.score), line.score].map(|score| score.get().clamp(-MATE, MATE)),
            has_noisy_reply: line.moves.get(1).is_some_and(|reply| reply.is_noisy()),
        }
    }

    /// The best line that starts with one of some legal moves. `seen` is shown that of each iteration.
    pub(super) fn search(
        &mut self,
        history: &History<Chess>,
        among: &[Move],
        (budget, control): (Budget, Control),
        mut seen: impl FnMut(&Variation<Move>),
    ) -> Variation<Move> {
        let line = self.searcher.search(
            &Request::plain(history, among, budget, &self.table, &control),
            &mut |event| {
                if let Event::Lines(lines, _) = event {
                    seen(&lines[0]);
                }
            },
        );
        self.nodes += control.count(0);
        line
    }
}
