//! The network's accumulators along a line of play, brought up to date only when they are read.
//!
//! An accumulator comes from another by the inputs in which their positions differ. Bitboards tell those for
//! any two positions, so it takes no knowledge of moves.

use std::iter::empty;
use std::sync::Arc;

use shakmaty::{Bitboard, ByColor, Color};

use super::Board;
use super::features::View;
use super::links::{Links, NUMBERING, Numbering};
use super::placement::Placement;
use super::reach::Reach;
use super::relations::relations;
use crate::game::{Inputs, Relations, output_bucket};
use crate::memory::CAN_PREFETCH;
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
    /// First the cache, which has a slot without links for each view; then two slots for each ply.
    accumulators: Accumulators,
    /// The position that each slot of the cache stands for.
    last_seen: Vec<Placement>,
    /// `None` for a network without links.
    numbering: Option<&'static Numbering>,
    /// Room for the links that come and those that go.
    links: Box<[Links; 2]>,
}

impl Evaluation {
    pub fn new(network: Arc<Network>) -> Self {
        let views = View::count(network.shape());
        Self {
            accumulators: Accumulators::new(&network, views),
            last_seen: vec![Placement::EMPTY; views],
            numbering: (network.shape().links > 0).then(|| &*NUMBERING),
            links: Box::new([Links::NONE; 2]),
            network,
        }
    }

    /// The network's term for the last position of `line`.
    #[inline]
    pub fn of(&mut self, line: &mut [Ply]) -> i32 {
        self.accumulators.reserve(&self.network, self.slot(line.len(), Color::Black));
        // The positions on the way are worth computing even if they were never evaluated, since other lines pass them too.
        for ply in line.iter().rposition(|ply| ply.computed).map_or(0, |known| known + 1)..line.len() {
            self.compute(&mut line[..=ply]);
        }
        self.output(line)
    }

    #[inline(never)]
    fn output(&self, line: &[Ply]) -> i32 {
        let (network, last) = (&*self.network, line.len() - 1);
        let board = &line[last].board;
        let slots = [self.slot(last, board.turn), self.slot(last, !board.turn)];
        network.kernel().run(
            #[inline(always)]
            || {
                let bucket = output_bucket(board.head_count.into(), network.shape());
                self.accumulators.output(network, slots, related(network, board), bucket)
            },
        )
    }

    #[inline]
    fn slot(&self, ply: usize, side: Color) -> usize {
        self.last_seen.len() + 2 * ply + side as usize
    }

    /// Computes the accumulators of the last position, from those of the one before it.
    #[inline(never)]
    fn compute(&mut self, line: &mut [Ply]) {
        let (last, shape) = (line.len() - 1, self.network.shape());
        let now = &line[last].board.men;
        let view = |side: Color, men: &Placement| View::new(side, men.king(side), shape);
        self.network.kernel().run(
            #[inline(always)]
            || {
                let mut unlinked = [true; 2];
                if let Some(known) = last.checked_sub(1) {
                    let then = &line[known].board.men;
                    let changes = now.changes(then);
                    self.list_links(now, then, changes, [view(Color::White, now), view(Color::Black, now)]);
                    for side in Color::ALL {
                        let (old, new) = (view(side, then), view(side, now));
                        let (from, to) = (self.slot(known, side), self.slot(last, side));
                        if old == new {
                            let (on, off) = (&mut Inputs::new(), &mut Inputs::new());
                            self.derive(
                                from,
                                to,
                                new,
                                inputs(on, new, now, changes),
                                inputs(off, new, then, changes),
                            );
                        } else if old.flip == new.flip {
                            self.change_bucket([from, to], [old, new], [then, now]);
                        }
                        unlinked[side as usize] = old.flip != new.flip;
                    }
                }
                if unlinked != [false; 2] {
                    self.refresh(last, now, unlinked);
                }
            },
        );
        line[last].computed = true;
    }

    #[inline(always)]
    fn list_links(&mut self, now: &Placement, then: &Placement, changes: Bitboard, views: [View; 2]) {
        if let Some(numbering) = self.numbering {
            self.links[0].list(numbering, now, changes);
            // The rows of the links that go were read lately, but those of new links are seldom in the cache.
            if CAN_PREFETCH {
                for (white, black) in self.links[0].rows(views[0].flip).zip(self.links[0].rows(views[1].flip))
                {
                    self.network.prefetch_link(white);
                    self.network.prefetch_link(black);
                }
            }
            self.links[1].list(numbering, then, changes);
        }
    }

    /// Fills one slot from another, by those inputs and by the links that were listed last.
    #[inline(always)]
    fn derive(&mut self, from: usize, to: usize, view: View, on: &[u16], off: &[u16]) {
        let (links_on, links_off) = (self.links[0].rows(view.flip), self.links[1].rows(view.flip));
        self.accumulators.derive(&self.network, from, to, &Change { on, off, links_on, links_off });
    }

    /// The links' rows are the same in every bucket, so their sum is kept, and only that of the men is exchanged.
    #[inline(never)]
    fn change_bucket(&mut self, [from, to]: [usize; 2], [old, new]: [View; 2], [then, now]: [&Placement; 2]) {
        let (old_men, new_men) = (self.cached(old, then), self.cached(new, now));
        self.network.kernel().run(
            #[inline(always)]
            || {
                self.accumulators.exchange(from, to, old_men, new_men);
                self.derive(to, to, new, &[], &[]);
            },
        );
    }

    /// Computes the accumulators of a ply, for the sides that are `wanted`, from the cache and all links.
    #[inline(never)]
    fn refresh(&mut self, ply: usize, men: &Placement, wanted: [bool; 2]) {
        self.network.kernel().run(
            #[inline(always)]
            || {
                if let Some(numbering) = self.numbering {
                    self.links[0].list(numbering, men, men.occupied());
                    self.links[1].list(numbering, men, Bitboard::EMPTY);
                }
                for side in Color::ALL.into_iter().filter(|&side| wanted[side as usize]) {
                    let view = View::new(side, men.king(side), self.network.shape());
                    let cached = self.cached(view, men);
                    self.derive(cached, self.slot(ply, side), view, &[], &[]);
                }
            },
        );
    }

    /// Brings a view's slot of the cache to a position, and returns it.
    #[inline(never)]
    fn cached(&mut self, view: View, now: &Placement) -> usize {
        let (slot, then) = (view.number(), &self.last_seen[view.number()]);
        let changes = now.changes(then);
        if changes.any() {
            self.network.kernel().run(
                #[inline(always)]
                || {
                    let (on, off) = (&mut Inputs::new(), &mut Inputs::new());
                    let (on, off) = (inputs(on, view, now, changes), inputs(off, view, then, changes));
                    let change = Change { on, off, links_on: empty(), links_off: empty() };
                    self.accumulators.derive(&self.network, slot, slot, &change);
                },
            );
            self.last_seen[slot] = *now;
        }
        slot
    }
}

/// Adds the inputs of the men on some squares to a list. To return a new one would stall on copying it.
#[inline(always)]
fn inputs<'a>(inputs: &'a mut Inputs, view: View, men: &Placement, squares: Bitboard) -> &'a [u16] {
    for square in squares & men.occupied() {
        inputs.push(view.input(men.man(square)));
    }
    inputs
}

/// The sum of the rows of the relations that hold. A move changes too many of them to keep it up to date.
#[inline(always)]
fn related(network: &Network, board: &Board) -> Block {
    let (mut related, weights) = (Relations::new(), network.relations());
    if !weights.is_empty() {
        let (movers, others) = (&Reach::of(&board.men, board.turn), &board.threats);
        let (white, black) = if board.turn.is_white() { (movers, others) } else { (others, movers) };
        relations(
            &board.men,
            board.turn,
            ByColor { white, black },
            #[inline(always)]
            |number| {
                if CAN_PREFETCH {
                    weights[number].prefetch();
                }
                related.push(number as u16);
            },
        );
    }
    Block::ZERO.with_rows(weights, &related)
}
