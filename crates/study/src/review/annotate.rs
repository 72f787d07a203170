//! A review, written into the game's own record.

use tabiya_core::game::chess::{Chess, Move};
use tabiya_record::{Command, NodeId, Note, Notes, Record, Tree};

use super::ledger::checksum;
use super::receipt::{Added, Receipt};
use super::{Judged, Judgement, Praise, Review};

/// The game with its own notes, and the review's marks, scores and better lines added.
pub fn annotated(Review { mut record, moves, opening, evaluations, .. }: Review) -> Record<Chess> {
    let is_named = ["ECO", "Opening"].iter().any(|name| record.tags.get(name).is_some());
    let opening = opening.filter(|_| !is_named);
    if let Some(opening) = opening {
        record.tags.add("ECO", opening.eco);
        record.tags.add("Opening", opening.name);
    }
    let mut entries: Vec<_> =
        evaluations.into_iter().map(|evaluation| (evaluation, Added::default())).collect();
    let (main_line, mut parent): (Vec<NodeId>, _) = (record.tree.main_line().collect(), NodeId::ROOT);
    for ((node, judged), (_, added)) in main_line.into_iter().zip(&moves).zip(&mut entries) {
        added.comment = comment(record.tree.notes_mut(node), judged);
        added.glyph = mark(record.tree.notes_mut(node), judged);
        if judged.judgement.is_some() {
            added.plies = suggest(&mut record.tree, parent, judged.better_moves());
        }
        parent = node;
    }
    let receipt =
        Receipt { line: checksum(&record.tree.history()), names_opening: opening.is_some(), entries };
    record.tree.notes_mut(parent).add(Note::Comment(&receipt.to_string()));
    record
}

/// Where the game already scores the move, that stands.
fn comment(notes: &mut Notes, judged: &Judged) -> (usize, u32) {
    let is_scored = notes.commands().any(|command| matches!(command, Command::Eval(_)));
    let score = judged.white_score().filter(|_| !is_scored);
    let score = score.map(|score| format!("[%eval {}]", score.to_string().replace('+', "")));
    let comment = score.into_iter().chain(judged.comment()).collect::<Vec<_>>().join(" ");
    if notes.comments().any(|text| text.ends_with(&comment)) {
        return Added::measure(&[]);
    }
    notes.add(Note::Comment(&comment));
    Added::measure(&comment.split_whitespace().collect::<Vec<_>>())
}

/// Returns the glyph, or zero for none. Where the game already marks the move, that stands.
fn mark(notes: &mut Notes, judged: &Judged) -> u8 {
    let is_marked = notes.glyphs().any(|glyph| matches!(glyph, 1..=6));
    let glyph = match (judged.judgement, &judged.praise) {
        (Some(Judgement::Inaccuracy), _) => 6,
        (Some(Judgement::Mistake), _) => 2,
        (Some(Judgement::Blunder), _) => 4,
        (None, Some((Praise::OnlyMove, _))) => 1,
        (None, Some((Praise::Sacrifice, _))) => 3,
        (None, None) => return 0,
    };
    if is_marked {
        return 0;
    }
    notes.add(Note::Glyph(glyph));
    glyph
}

/// Adds a line as a variation, unless one starts with it already. Returns the plies added.
fn suggest(tree: &mut Tree<Chess>, parent: NodeId, line: &[Move]) -> usize {
    let starts_with_line = |first: NodeId| {
        let moves = [first].into_iter().chain(tree.line_after(first)).map(|node| tree.move_to(node));
        moves.take(line.len()).eq(line.iter().copied().map(Some))
    };
    if tree.children_backward(parent).any(starts_with_line) {
        return 0;
    }
    line.iter().fold(parent, |node, &mv| tree.add(node, Some(mv)));
    line.len()
}
