//! The network's accumulators along a line of play, brought up to date only when they are read.

use std::sync::Arc;

use arrayvec::ArrayVec;
use shakmaty::{Color, Role};

use super::board::{Placement, castled};
use super::features::View;
use super::relations::relations;
use super::{Board, Move};
use crate::game::output_bucket;
use crate::nnue::{Accumulators, Block, Network};

/// A position on the line.
#[derive(Clone, Copy)]
pub struct Ply {
    pub board: Board,
    /// The move that led here; `None` at the root and after a pass.
    pub reached_by: Option<Move>,
    /// By colour: the slot that holds this position's accumulator, once it has been computed.
    pub slots: [Option<u16>; 2],
}

pub struct Evaluation {
    network: Arc<Network>,
    /// First a slot for each view, with the last position seen through it; then two for each ply.
    accumulators: Accumulators,
    /// The men that each view's slot was computed for. A king move that changes the view starts from there.
    last_seen: Vec<Placement>,
}

/// The sum of the weights of the relations that hold. A move changes too many of them to keep it up to date.
#[inline(always)]
fn related(weights: &[Block], board: &Board) -> Block {
    let mut sum = Block::ZERO;
    if !weights.is_empty() {
        relations(
            &board.men,
            board.turn,
            &board.threats,
            #[inline(always)]
            |number| sum = sum.saturating_add(&weights[number]),
        );
    }
    sum
}

impl Evaluation {
    pub fn new(network: Arc<Network>) -> Self {
        let views = View::count(network.shape());
        Self {
            accumulators: Accumulators::new(&network, views),
            last_seen: vec![Placement::default(); views],
            network,
        }
    }

    /// The network's term for the last position of `line`.
    #[inline]
    pub fn of(&mut self, line: &mut [Ply]) -> i32 {
        let Board { turn, head_count, .. } = line[line.len() - 1].board;
        self.accumulators.reserve(&self.network, self.slot(line.len(), Color::White));
        let slots = [turn, !turn].map(|side| self.catch_up(line, side));
        let (network, board) = (&*self.network, &line[line.len() - 1].board);
        let output = output_bucket(head_count.into(), network.shape());
        network.kernel().run(
            #[inline(always)]
            || self.accumulators.output(network, slots, related(network.relations(), board), output),
        )
    }

    #[inline]
    fn slot(&self, ply: usize, side: Color) -> usize {
        self.last_seen.len() + 2 * ply + side as usize
    }

    /// Computes the last position's accumulator for `side`, and returns its slot.
    #[inline]
    fn catch_up(&mut self, line: &mut [Ply], side: Color) -> usize {
        let (last, shape) = (line.len() - 1, self.network.shape());
        let king = line[last].board.men.king(side);
        let view = View::new(side, king, shape);
        let mut known = last;
        let mut slot = loop {
            if let Some(slot) = line[known].slots[side as usize] {
                break usize::from(slot);
            }
            let earlier_king = known.checked_sub(1).map(|earlier| line[earlier].board.men.king(side));
            if !earlier_king.is_some_and(|earlier| earlier == king || View::new(side, earlier, shape) == view)
            {
                let slot = self.slot(known, side);
                self.refresh(&line[known].board.men, view, slot);
                line[known].slots[side as usize] = Some(slot as u16);
                break slot;
            }
            known -= 1;
        };
        for ply in known + 1..=last {
            if let Some(mv) = line[ply].reached_by {
                self.apply(&line[ply - 1].board, mv, view, slot, self.slot(ply, side));
                slot = self.slot(ply, side);
            }
            line[ply].slots[side as usize] = Some(slot as u16);
        }
        slot
    }

    #[inline]
    fn apply(&mut self, before: &Board, mv: Move, view: View, from: usize, to: usize) {
        let (us, role) = (before.turn, before.mover(mv));
        let left = view.input(role.of(us), mv.from());
        let arrived = view.input(mv.promotion().unwrap_or(role).of(us), mv.to());
        if let Some(victim) = before.victim(mv) {
            let taken = view.input(victim.of(!us), mv.victim_square());
            self.accumulators.derive(&self.network, from, to, [arrived], [left, taken]);
        } else if mv.is_castling() {
            let (king_to, rook_to) = castled(mv.from(), mv.to(), us);
            let arrived = [view.input(us.king(), king_to), view.input(us.rook(), rook_to)];
            self.accumulators.derive(
                &self.network,
                from,
                to,
                arrived,
                [left, view.input(us.rook(), mv.to())],
            );
        } else {
            self.accumulators.derive(&self.network, from, to, [arrived], [left]);
        }
    }

    fn refresh(&mut self, men: &Placement, view: View, slot: usize) {
        let seen = std::mem::replace(&mut self.last_seen[view.number()], *men);
        let (mut added, mut removed) = (ArrayVec::<usize, 32>::new(), ArrayVec::<usize, 32>::new());
        for color in Color::ALL {
            for role in Role::ALL {
                let (now, then) = (men.pieces(color, role), seen.pieces(color, role));
                (now & !then).for_each(|square| added.push(view.input(role.of(color), square)));
                (then & !now).for_each(|square| removed.push(view.input(role.of(color), square)));
            }
        }
        self.accumulators.revise(&self.network, view.number(), slot, &added, &removed);
    }
}
