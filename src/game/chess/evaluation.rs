//! The network's accumulators along a line of play, brought up to date only when they are read.
//!
//! An accumulator comes from another by the inputs in which their positions differ. Bitboards tell those for
//! any two positions, so it takes no knowledge of moves.

use std::sync::Arc;

use shakmaty::{ByColor, Color};

use super::Board;
use super::board::Placement;
use super::features::View;
use super::reach::Reach;
use super::relations::relations;
use crate::game::{Inputs, Relations, output_bucket};
use crate::nnue::{Accumulators, Block, Change, Network};

/// A position on the line.
#[derive(Clone, Copy)]
pub struct Ply {
    pub board: Board,
    /// Whether a move led here, and not a pass.
    pub moved: bool,
    /// Whether its accumulators have been computed.
    pub computed: bool,
}

pub struct Evaluation {
    network: Arc<Network>,
    /// First a slot for each view, with the last position that entered it; then two for each ply.
    accumulators: Accumulators,
    /// What each view's slot was computed for. A king move that changes the view starts from there.
    last_seen: Vec<Placement>,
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
        let last = line.len() - 1;
        self.accumulators.reserve(&self.network, self.slot(line.len(), Color::Black));
        // The parent is worth computing even if it was never evaluated, since its other children need it too.
        if last > 0 && !line[last - 1].computed && !line[last].computed {
            self.catch_up(&mut line[..last]);
        }
        self.network.kernel().run(
            #[inline(always)]
            || {
                let Board { men, turn, threats, head_count, .. } = line[last].board;
                let movers = Reach::of(&men, turn);
                let reach = both(turn, &movers, &threats);
                // A move changes too many relations to keep their sum up to date. Most rows are not in the
                // cache, so they are asked for as soon as they are known, and added up last.
                let (mut related, weights) = (Relations::new(), self.network.relations());
                self.prefetch_arrivals(line);
                if !weights.is_empty() {
                    relations(
                        &men,
                        turn,
                        reach,
                        #[inline(always)]
                        |number| {
                            weights[number].prefetch();
                            related.push(number as u16);
                        },
                    );
                }
                self.compute(line);
                let (network, slots) = (&*self.network, [self.slot(last, turn), self.slot(last, !turn)]);
                let related = Block::ZERO.with_rows(network.relations(), &related);
                self.accumulators.output(
                    network,
                    slots,
                    related,
                    output_bucket(head_count.into(), network.shape()),
                )
            },
        )
    }

    #[inline]
    fn slot(&self, ply: usize, side: Color) -> usize {
        self.last_seen.len() + 2 * ply + side as usize
    }

    /// Starts loading the rows of the man who has just moved, in both views.
    #[inline(always)]
    fn prefetch_arrivals(&self, line: &[Ply]) {
        let [.., before, now] = line else { return };
        let men = &now.board.men;
        let Some(square) = (men.side(before.board.turn) & !before.board.men.side(before.board.turn)).first()
        else {
            return;
        };
        for side in Color::ALL {
            let input = View::new(side, men.king(side), self.network.shape()).input_at(men, square);
            self.network.row(input.into()).iter().for_each(Block::prefetch);
        }
    }

    #[inline(never)]
    fn catch_up(&mut self, line: &mut [Ply]) {
        self.network.kernel().run(
            #[inline(always)]
            || self.compute(line),
        );
    }

    /// Computes the accumulators of the last position, from the nearest one before it that has them.
    #[inline(always)]
    fn compute(&mut self, line: &mut [Ply]) {
        let (last, shape) = (line.len() - 1, self.network.shape());
        let known = line.iter().rposition(|ply| ply.computed);
        if known == Some(last) {
            return;
        }
        let (now, then) = (&line[last].board.men, &line[known.unwrap_or(last)].board.men);
        for side in Color::ALL {
            let (view, slot) = (View::new(side, now.king(side), shape), self.slot(last, side));
            match known.filter(|_| View::new(side, then.king(side), shape) == view) {
                Some(known) => self.derive([self.slot(known, side), slot], view, now, then),
                None => self.refresh(view, now, slot),
            }
        }
        line[last].computed = true;
    }

    /// Fills a slot from that of its view, which then follows it.
    #[inline(never)]
    fn refresh(&mut self, view: View, now: &Placement, slot: usize) {
        let then = std::mem::replace(&mut self.last_seen[view.number()], *now);
        self.network.kernel().run(
            #[inline(always)]
            || {
                self.derive([view.number(), slot], view, now, &then);
                self.accumulators.copy(slot, view.number());
            },
        );
    }

    /// Fills the second slot from the first.
    #[inline(always)]
    fn derive(&mut self, [from, to]: [usize; 2], view: View, now: &Placement, then: &Placement) {
        let (changes, mut on, mut off) = (now.changes(then), Inputs::new(), Inputs::new());
        for (inputs, men) in [(&mut on, now), (&mut off, then)] {
            for square in changes & men.occupied() {
                inputs.push(view.input_at(men, square));
            }
        }
        self.accumulators.derive(&self.network, from, to, &Change { on: &on, off: &off });
    }
}

#[inline(always)]
fn both<'a>(turn: Color, movers: &'a Reach, others: &'a Reach) -> ByColor<&'a Reach> {
    let (white, black) = if turn.is_white() { (movers, others) } else { (others, movers) };
    ByColor { white, black }
}
