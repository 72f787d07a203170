//! A review, written into the game's own record.

use super::{Judged, Judgement, Praise, Review};
use crate::game::chess::{Chess, Move};
use crate::record::{Command, NodeId, Note, Notes, Record, Tree};

/// The game with its own notes, and the review's marks, scores and better lines added.
pub fn annotated(Review { mut record, moves, opening, .. }: Review) -> Record<Chess> {
    let is_named = ["ECO", "Opening"].iter().any(|name| record.tags.get(name).is_some());
    if let Some(opening) = opening.filter(|_| !is_named) {
        record.tags.add("ECO", opening.eco);
        record.tags.add("Opening", opening.name);
    }
    let (main_line, mut parent): (Vec<NodeId>, _) = (record.tree.main_line().collect(), NodeId::ROOT);
    for (node, judged) in main_line.into_iter().zip(&moves) {
        annotate(record.tree.notes_mut(node), judged);
        if judged.judgement.is_some() {
            suggest(&mut record.tree, parent, judged.better_moves());
        }
        parent = node;
    }
    record
}

/// Where the game already marks the move or scores it, that stands.
fn annotate(notes: &mut Notes, judged: &Judged) {
    let is_scored = notes.commands().any(|command| matches!(command, Command::Eval(_)));
    let score = judged.white_score().filter(|_| !is_scored);
    let score = score.map(|score| format!("[%eval {}]", score.to_string().replace('+', "")));
    let comment = score.into_iter().chain(judged.comment()).collect::<Vec<_>>().join(" ");
    if !notes.comments().any(|text| text.ends_with(&comment)) {
        notes.add(Note::Comment(&comment));
    }
    let is_marked = notes.glyphs().any(|glyph| matches!(glyph, 1..=6));
    let glyph = match (judged.judgement, &judged.praise) {
        (Some(Judgement::Inaccuracy), _) => 6,
        (Some(Judgement::Mistake), _) => 2,
        (Some(Judgement::Blunder), _) => 4,
        (None, Some((Praise::OnlyMove, _))) => 1,
        (None, Some((Praise::Sacrifice, _))) => 3,
        (None, None) => return,
    };
    if !is_marked {
        notes.add(Note::Glyph(glyph));
    }
}

/// Adds a line as a variation, unless one starts with it already, as after an earlier review.
fn suggest(tree: &mut Tree<Chess>, parent: NodeId, line: &[Move]) {
    let starts_with_line = |first: NodeId| {
        let moves = [first].into_iter().chain(tree.line_after(first)).map(|node| tree.move_to(node));
        moves.take(line.len()).eq(line.iter().copied().map(Some))
    };
    if !tree.children_backward(parent).any(starts_with_line) {
        line.iter().fold(parent, |node, &mv| tree.add(node, Some(mv)));
    }
}
