//! What a review wrote into a game, noted in the game itself, so that it can be told from the owner's notes.
//!
//! It is one command in the comment on the last move. `docs/formats.md` describes it.

use std::fmt;

use tabiya_core::game::Rules;
use tabiya_core::game::chess::{Chess, Move};
use tabiya_engine::Score;
use tabiya_record::{NodeId, Note, Notes, Record, Tree};

use super::Evaluation;
use super::ledger::checksum;

/// The tag of each game in a file that `tabiya review` wrote.
pub const REVIEW_TAG: &str = "TabiyaReview";
/// The command's name, and its version.
const HEAD: &str = "review 1 ";
/// Of a line that is read.
const MOST_PLIES: usize = 256;

pub(super) struct Receipt {
    /// The main line's checksum.
    pub line: u32,
    pub names_opening: bool,
    /// One for each position.
    pub entries: Vec<(Evaluation, Added)>,
}

/// What was added to the move that is played in a position.
#[derive(Clone, Copy, Default)]
pub(super) struct Added {
    /// The number of its words, and their checksum.
    pub comment: (usize, u32),
    /// Zero for none.
    pub glyph: u8,
    /// Of the best line, as a variation.
    pub plies: usize,
}

impl Added {
    pub fn measure(words: &[&str]) -> (usize, u32) {
        (words.len(), crc32fast::hash(words.join(" ").as_bytes()))
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[%{HEAD}{:x} {}", self.line, u8::from(self.names_opening))?;
        for (evaluation, Added { comment: (words, sum), glyph, plies }) in &self.entries {
            write!(f, "; {words} {sum:x} {glyph} {plies}")?;
            for Evaluation { score, line, .. } in [evaluation].into_iter().chain(evaluation.second.as_deref())
            {
                write!(f, ", {} {}", score.parts().0, score.parts().1)?;
                line.iter().try_for_each(|mv| write!(f, " {mv}"))?;
            }
        }
        f.write_str("]")
    }
}

impl Receipt {
    fn parse(command: &str) -> Option<Self> {
        let mut parts = command.strip_prefix(HEAD)?.split(';');
        let (line, names_opening) = parts.next()?.trim().split_once(' ')?;
        let evaluation = |text: &str| {
            let mut words = text.split_whitespace();
            let kind = if words.next()? == "mate" { Score::Mate } else { Score::Centipawns };
            let score = kind(words.next()?.parse::<i16>().ok()?.into());
            Some(Evaluation::new(score, words.take(MOST_PLIES).map(String::from).collect()))
        };
        let entry = |text: &str| {
            let mut fields = text.split(',');
            let [words, sum, glyph, plies] = fields.next()?.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            let comment = (words.parse().ok()?, u32::from_str_radix(sum, 16).ok()?);
            let (best, second) =
                (evaluation(fields.next()?)?, fields.next().and_then(evaluation).map(Box::new));
            Some((
                Evaluation { second, ..best },
                Added { comment, glyph: glyph.parse().ok()?, plies: plies.parse().ok()? },
            ))
        };
        let entries = parts.map(entry).collect::<Option<_>>()?;
        Some(Self { line: u32::from_str_radix(line, 16).ok()?, names_opening: names_opening == "1", entries })
    }
}

/// Takes out of a game what a review wrote into it and nobody has changed since. Returns that review's evaluations,
/// if the game still has the same main line.
pub fn take_review(record: &mut Record<Chess>) -> Option<Vec<Evaluation>> {
    let (tree, nodes): (_, Vec<NodeId>) =
        (&record.tree, [NodeId::ROOT].into_iter().chain(record.tree.main_line()).collect());
    let (holder, command, receipt) = nodes.iter().rev().find_map(|&node| {
        tree.notes(node)
            .command_texts()
            .find_map(|text| Some((node, format!("[%{text}]"), Receipt::parse(text)?)))
    })?;
    rewrite(record.tree.notes_mut(holder), 0, |comment| comment.replace(&command, ""));
    let history = record.tree.history();
    for ((&[parent, node], (evaluation, added)), (position, _)) in
        nodes.array_windows().zip(&receipt.entries).zip(history.steps())
    {
        let mut is_found = false;
        rewrite(record.tree.notes_mut(node), 0, |comment| {
            without(comment, added.comment).inspect(|_| is_found = true).unwrap_or_else(|| comment.into())
        });
        // Without its comment, this may be another move than the one that was reviewed.
        if is_found {
            rewrite(record.tree.notes_mut(node), added.glyph, str::to_owned);
        }
        let line = position.read_line(&evaluation.line[..added.plies.min(evaluation.line.len())]);
        remove_suggestion(&mut record.tree, [parent, node], &line);
    }
    let tags = [REVIEW_TAG, "ECO", "Opening"];
    tags[..if receipt.names_opening { 3 } else { 1 }].iter().for_each(|name| record.tags.remove(name));
    let is_whole = receipt.entries.len() == nodes.len() && receipt.line == checksum(&history);
    is_whole.then(|| receipt.entries.into_iter().map(|(evaluation, _)| evaluation).collect())
}

fn rewrite(notes: &mut Notes, dropped_glyph: u8, mut comment: impl FnMut(&str) -> String) {
    for note in std::mem::take(notes).iter() {
        match note {
            Note::Comment(text) => notes.add(Note::Comment(&comment(text))),
            Note::Glyph(glyph @ 1..) if glyph == dropped_glyph => {}
            note => notes.add(note),
        }
    }
}

/// Other programs join a move's comments, so the review's may stand before, among or after the owner's words.
fn without(comment: &str, measure @ (length, _): (usize, u32)) -> Option<String> {
    let words: Vec<&str> = comment.split_whitespace().collect();
    let last = words.len().checked_sub(length).filter(|_| length > 0)?;
    let starts = [0, last].into_iter().chain(words[..last].iter().position(|&word| word == "[%eval"));
    let start = starts.into_iter().find(|&start| Added::measure(&words[start..start + length]) == measure)?;
    Some([&words[..start], &words[start + length..]].concat().join(" "))
}

/// A line that has been given a note, a branch or more moves is the owner's.
fn remove_suggestion(tree: &mut Tree<Chess>, [parent, played]: [NodeId; 2], line: &[Move]) {
    let is_bare =
        |node| tree.notes(node).iter().next().is_none() && tree.children_backward(node).nth(1).is_none();
    let is_untouched = |&first: &NodeId| {
        let nodes = [first].into_iter().chain(tree.line_after(first));
        nodes.map(|node| tree.move_to(node).filter(|_| is_bare(node))).eq(line.iter().copied().map(Some))
    };
    let found = tree.children_backward(parent).filter(|&child| child != played).find(is_untouched);
    found.into_iter().for_each(|child| tree.remove(parent, child));
}
