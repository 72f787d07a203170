//! A game's moves with all their variations.

use std::iter::successors;
use std::num::NonZeroU32;

use tabiya_core::game::{History, Rules};

use super::Notes;

/// More than the fifty-move rule lets a game of chess have.
const MOST_PLIES: usize = 12_000;
const MOST_MOVES: usize = 200_000;

/// The limits of a game that is stored, shown or reviewed: on all its `moves`, and the `plies` of its longest line.
pub fn check_size(moves: usize, plies: usize) -> Result<(), String> {
    if plies > MOST_PLIES {
        Err(format!("the game is too long: the limit is {MOST_PLIES} plies"))
    } else if moves > MOST_MOVES {
        Err(format!("the game is too large: the limit is {MOST_MOVES} moves with its variations"))
    } else {
        Ok(())
    }
}

/// A position in a [`Tree`]: its start, or what one of its moves leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    pub const ROOT: Self = Self(NonZeroU32::MIN);

    fn place(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A node's children are chained from the last to the first, so that adding one takes no search.
#[derive(Clone, Debug)]
struct Node<M> {
    /// `None` for a pass, and at the root.
    mv: Option<M>,
    last_child: Option<NodeId>,
    previous_sibling: Option<NodeId>,
    notes: Notes,
}

/// A starting position and a tree of legal moves. A node's first child goes on with its line, and the others
/// start variations.
///
/// The nodes lie in one list and hold no positions, so each takes 32 to 40 bytes, and nothing recurses.
#[derive(Clone, Debug)]
pub struct Tree<R: Rules> {
    start: R,
    nodes: Vec<Node<R::Move>>,
}

impl<R: Rules> Tree<R> {
    pub fn new(start: R) -> Self {
        let root = Node { mv: None, last_child: None, previous_sibling: None, notes: Notes::default() };
        Self { start, nodes: vec![root] }
    }

    pub fn start(&self) -> &R {
        &self.start
    }

    pub fn check_size(&self) -> Result<(), String> {
        let (mut open, mut moves) = (vec![(NodeId::ROOT, 0)], 0);
        while let Some((node, plies)) = open.pop() {
            check_size(moves, plies)?;
            open.extend(self.children_backward(node).map(|child| (child, plies + 1)));
            moves += 1;
        }
        Ok(())
    }

    /// The move that leads to a node, or `None` for a pass.
    pub fn move_to(&self, node: NodeId) -> Option<R::Move> {
        self.nodes[node.place()].mv
    }

    /// The root's are those before the first move.
    pub fn notes(&self, node: NodeId) -> &Notes {
        &self.nodes[node.place()].notes
    }

    pub fn notes_mut(&mut self, node: NodeId) -> &mut Notes {
        &mut self.nodes[node.place()].notes
    }

    /// A node's children, the last first.
    pub fn children_backward(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.nodes[node.place()].last_child, |child| self.nodes[child.place()].previous_sibling)
    }

    /// The nodes that follow one in its line.
    pub fn line_after(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| self.children_backward(node).last()).skip(1)
    }

    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        self.line_after(NodeId::ROOT)
    }

    /// Each move of the main line, with the position that it is played in and its notes.
    pub fn steps(&self) -> impl Iterator<Item = (R, Option<R::Move>, &Notes)> {
        self.main_line().scan(self.start.clone(), |position, node| {
            let (before, mv) = (position.clone(), self.move_to(node));
            position.play_or_pass(mv)?;
            Some((before, mv, self.notes(node)))
        })
    }

    /// The main line.
    pub fn history(&self) -> History<R> {
        let mut history = History::new(self.start.clone());
        self.main_line().try_for_each(|node| history.play_or_pass(self.move_to(node)));
        history
    }

    /// Adds a move or a pass, which must be legal there, as a node's last child.
    pub fn add(&mut self, parent: NodeId, mv: Option<R::Move>) -> NodeId {
        let node = NodeId(NodeId::ROOT.0.saturating_add(self.nodes.len() as u32));
        let previous_sibling = self.nodes[parent.place()].last_child.replace(node);
        self.nodes.push(Node { mv, last_child: None, previous_sibling, notes: Notes::default() });
        node
    }

    /// Takes back the adding of a child, and of all nodes since, which must be its siblings or lie below them.
    pub(super) fn take_back(&mut self, parent: NodeId, child: NodeId) {
        self.nodes[parent.place()].last_child = self.nodes[child.place()].previous_sibling;
        self.nodes.truncate(child.place());
    }

    /// Makes these legal moves the main line. Where they leave the old one, it becomes a variation, and
    /// whatever lay beyond their end is dropped.
    pub fn set_main_line(&mut self, moves: &[Option<R::Move>]) {
        let mut node = NodeId::ROOT;
        for &mv in moves {
            let known = self.children_backward(node).filter(|&child| self.move_to(child) == mv).last();
            let child = known.unwrap_or_else(|| self.add(node, mv));
            self.promote(node, child);
            node = child;
        }
        self.nodes[node.place()].last_child = None;
    }

    /// Takes a child away, with all that lies below it.
    pub fn remove(&mut self, parent: NodeId, child: NodeId) {
        let previous = self.nodes[child.place()].previous_sibling;
        let next = self.children_backward(parent).take_while(|&other| other != child).last();
        *match next {
            Some(next) => &mut self.nodes[next.place()].previous_sibling,
            None => &mut self.nodes[parent.place()].last_child,
        } = previous;
    }

    /// Makes a child its parent's first.
    fn promote(&mut self, parent: NodeId, child: NodeId) {
        let others: Vec<NodeId> = self.children_backward(parent).filter(|&other| other != child).collect();
        let mut previous = None;
        for node in [child].into_iter().chain(others.into_iter().rev()) {
            self.nodes[node.place()].previous_sibling = previous.replace(node);
        }
        self.nodes[parent.place()].last_child = previous;
    }
}
