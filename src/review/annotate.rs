//! A review, written into the game's own record.

use super::judgement::Judged;
use super::{Judgement, Review};
use crate::game::chess::Chess;
use crate::record::{Note, Record};

/// The game with its own notes, and the review's marks, scores and better lines added.
pub fn annotated(review: &Review) -> Record<Chess> {
    let mut record = review.record.clone();
    record.notes.iter_mut().zip(&review.moves).for_each(|(notes, judged)| annotate(notes, judged));
    record
}

/// Where the game already marks the move or scores it, that stands.
fn annotate(notes: &mut Vec<Note>, judged: &Judged) {
    let own = notes.iter().position(|note| *note == Note::Open).unwrap_or(notes.len());
    let is_marked = notes[..own].iter().any(|note| matches!(note, Note::Glyph(1..=6)));
    let is_scored =
        notes[..own].iter().any(|note| matches!(note, Note::Comment(text) if text.contains("[%eval")));

    let score = judged
        .white_score()
        .filter(|_| !is_scored)
        .map(|score| format!("[%eval {}]", score.to_string().replace('+', "")));
    let comment = score.into_iter().chain(judged.remark()).collect::<Vec<_>>().join(" ");
    if !comment.is_empty()
        && !notes[..own].iter().any(|note| matches!(note, Note::Comment(text) if text.ends_with(&comment)))
    {
        notes.insert(own, Note::Comment(comment));
    }
    let Some(judgement) = judged.judgement else { return };
    if !is_marked {
        let glyph = match judgement {
            Judgement::Inaccuracy => 6,
            Judgement::Mistake => 2,
            Judgement::Blunder => 4,
        };
        notes.insert(0, Note::Glyph(glyph));
    }
    notes.push(Note::Open);
    notes.extend(judged.better_line().split(' ').map(|word| Note::Word(word.into())));
    notes.push(Note::Close);
}
