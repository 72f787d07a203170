//! A repertoire: the user's move in each position, for one colour, and the replies that they have prepared for.
//!
//! It is a graph of positions, so transpositions meet. `edit` adds to it and `export` writes it out. `traffic` works
//! out how often each position will be reached, on which `gaps` and `drill` rest. `check` asks the engine about it,
//! and `deviations` compares it with the user's games.

mod check;
mod deviations;
mod drill;
mod edit;
mod export;
mod gaps;
mod traffic;

use std::collections::HashMap;

pub(crate) use check::Examiner;
pub use check::Fault;
pub use deviations::{Departure, Deviation};
pub use drill::{Drill, DrillAnswer, Driller};
pub use edit::{Added, Conflict};
pub use export::MARK;
pub use gaps::{Gap, Gaps};
use serde::Serialize;
use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{Color, History, Rules, Variant};
pub(crate) use traffic::{Counts, Exit, Reply, recent_rating};

use crate::library::{Library, Result};

/// What the board uses, and the command line unless it is told otherwise.
pub mod usual {
    /// For each position that is checked or answered.
    pub const NODES: u64 = 100_000;
    pub const GAPS: usize = 10;
    /// The user's games whose deviations are shown, and their moves that are learnt from each.
    pub const DEVIATIONS: usize = 50;
    pub const OWN_MOVES: usize = 10;
    /// An opponent's latest games, and the nodes for each position in them that is searched.
    pub const OPPONENT_GAMES: usize = 500;
    pub const OPPONENT_NODES: u64 = 40_000;
}

/// Is told how much of a long job is done, and of how much. It says whether the job is still wanted.
pub type Watcher<'a> = &'a dyn Fn(usize, usize) -> bool;

pub struct Repertoire {
    library: Library,
    color: Color,
    /// The start first, and no position before one that is nearer to it.
    nodes: Vec<Node>,
    /// By key.
    places: HashMap<u64, usize>,
}

struct Node {
    position: Chess,
    /// The last step of a shortest way here.
    parent: Option<(usize, Move)>,
    /// Each with the place that it leads to. Of the user's own, the first is the main one.
    moves: Vec<(Move, usize)>,
}

/// Moves from the usual start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct OpeningLine {
    /// As people write them.
    pub text: String,
    /// As UCI does.
    pub moves: Vec<String>,
}

impl OpeningLine {
    pub fn new(moves: &[Move]) -> Self {
        Self { text: start().line_text(moves), moves: history(moves).move_texts() }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RepertoireSize {
    /// Those in which the user has a move.
    pub positions: usize,
    pub lines: usize,
    /// The first hundred.
    pub conflicts: Vec<Conflict>,
}

pub(crate) fn start() -> Chess {
    Chess::start(Variant::Chess)
}

pub(crate) fn history(moves: &[Move]) -> History<Chess> {
    let mut history = History::new(start());
    moves.iter().for_each(|&mv| history.play(mv));
    history
}

impl Repertoire {
    /// As much of it as can be reached from the start.
    pub fn open(library: &Library, color: Color) -> Result<Self> {
        let mut stored = HashMap::<u64, Vec<String>>::new();
        library
            .repertoire_moves(color)?
            .into_iter()
            .for_each(|(key, mv)| stored.entry(key).or_default().push(mv));
        let mut nodes = vec![Node { position: start(), parent: None, moves: Vec::new() }];
        let (mut places, mut place) = (HashMap::from([(start().key(), 0)]), 0);
        while let Some(position) = nodes.get(place).map(|node| node.position.clone()) {
            for mv in
                stored.get(&position.key()).into_iter().flatten().filter_map(|text| position.parse_move(text))
            {
                let position = position.after(mv);
                let next = *places.entry(position.key()).or_insert_with(|| {
                    nodes.push(Node { position, parent: Some((place, mv)), moves: Vec::new() });
                    nodes.len() - 1
                });
                nodes[place].moves.push((mv, next));
            }
            place += 1;
        }
        Ok(Self { library: library.clone(), color, nodes, places })
    }

    /// The moves that are stored for one position, whether or not a line leads to it.
    pub fn look_up(library: &Library, color: Color, position: &Chess) -> Result<Vec<Move>> {
        Ok(library
            .repertoire_moves_at(color, position.key())?
            .iter()
            .filter_map(|text| position.parse_move(text))
            .collect())
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.len() == 1
    }

    pub fn size(&self) -> RepertoireSize {
        let lines = self.nodes[1..].iter().filter(|node| node.moves.is_empty()).count();
        RepertoireSize { positions: self.answered().count(), lines, conflicts: self.conflicts(|_| true) }
    }

    /// Those that it has in a position.
    fn moves_in(&self, position: &Chess) -> Vec<Move> {
        let place = self.places.get(&position.key());
        place.into_iter().flat_map(|&place| &self.nodes[place].moves).map(|&(mv, _)| mv).collect()
    }

    pub(crate) fn holds(&self, position: &Chess) -> bool {
        self.places.contains_key(&position.key())
    }

    fn is_own_turn(&self, place: usize) -> bool {
        self.nodes[place].position.turn() == self.color
    }

    /// The places in which the user has a move.
    fn answered(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&place| self.is_own_turn(place) && !self.nodes[place].moves.is_empty())
    }

    fn way_to(&self, place: usize) -> Vec<Move> {
        let steps = std::iter::successors(self.nodes[place].parent, |&(before, _)| self.nodes[before].parent);
        let mut moves: Vec<Move> = steps.map(|(_, mv)| mv).collect();
        moves.reverse();
        moves
    }

    fn sans(&self, place: usize) -> Vec<String> {
        let Node { position, moves, .. } = &self.nodes[place];
        moves.iter().map(|&(mv, _)| position.san(mv)).collect()
    }
}
