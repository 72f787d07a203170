//! A repertoire as PGN, and as a Polyglot book.

use tabiya_core::game::Rules;
use tabiya_record::{NodeId, Note, Record, Tree};

use super::{Repertoire, start};

/// Its PGN says this near the start.
pub const MARK: &str = "[Event \"Repertoire for ";

impl Repertoire {
    /// One game with variations. A position's moves stand once, after a shortest way to it.
    pub fn pgn(&self) -> String {
        let (mut record, mut ids) = (Record::new(Tree::new(start())), vec![NodeId::ROOT; self.nodes.len()]);
        record.tags.add("Event", format_args!("Repertoire for {:?}", self.color));
        record.tags.add("Orientation", self.color);
        for (place, node) in self.nodes.iter().enumerate() {
            for &(mv, next) in &node.moves {
                let id = record.tree.add(ids[place], Some(mv));
                if self.nodes[next].parent == Some((place, mv)) {
                    ids[next] = id;
                } else {
                    let line = Some(start().line_text(&self.way_to(next))).filter(|line| !line.is_empty());
                    let comment = format!("Transposes to {}", line.as_deref().unwrap_or("the start"));
                    record.tree.notes_mut(id).add(Note::Comment(&comment));
                }
            }
        }
        record.to_string()
    }

    /// The moves of both sides. Where the user has two, the main one has nine times the weight.
    pub fn polyglot(&self) -> Vec<u8> {
        let mut entries = Vec::new();
        for (place, node) in self.nodes.iter().enumerate() {
            for (rank, (mv, _)) in node.moves.iter().enumerate() {
                let promotion = mv.promotion().map_or(0, |role| role as u16 - 1);
                let code = mv.to() as u16 | (mv.from() as u16) << 6 | promotion << 12;
                let weight: u16 = if rank == 0 && self.is_own_turn(place) { 9 } else { 1 };
                entries.push(
                    u128::from(node.position.book_key()) << 64
                        | u128::from(code) << 48
                        | u128::from(weight) << 32,
                );
            }
        }
        entries.sort_by_key(|entry| entry >> 64);
        entries.into_iter().flat_map(u128::to_be_bytes).collect()
    }
}
