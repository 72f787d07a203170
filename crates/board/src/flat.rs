//! A game's tree as the page holds it. It travels as a list, since JSON cannot nest as deep as a game is long.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabiya_core::game::{Outcome, Rules, Variant};
use tabiya_core::text::quote;
use tabiya_core::with_rules;
use tabiya_record::{Command, NodeId, Note, Notes, Record, Shape, TimeControl, Tree, file_lines, pgn_games};

use super::played::{Ply, start};
use super::{Answer, Refusal};

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlatGame {
    pub variant: Variant,
    fen: Option<String>,
    tags: Vec<(String, String)>,
    result: String,
    /// What its `TimeControl` says: the time of each side, and the increment. It is not written.
    #[cfg_attr(test, ts(optional = nullable))]
    clock: Option<[u64; 2]>,
    /// The root first, and each node followed by all that lie below it.
    nodes: Vec<FlatNode>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct FlatNode {
    /// In plies from the start.
    depth: usize,
    ply: Option<Ply>,
    notes: Option<FlatNotes>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Notes"))]
struct FlatNotes {
    glyphs: Vec<u8>,
    /// What is said before the move, and after it.
    preamble: String,
    comment: String,
    shapes: Vec<Shape>,
    /// The mover's time left, in milliseconds.
    clock: Option<u64>,
    /// The other commands of the comment, as they were written.
    commands: Vec<String>,
    /// What one of those says of the position.
    score: Option<String>,
}

/// The games of a text that we wrote.
pub fn read(pgn: &str) -> Answer<Vec<FlatGame>> {
    let games = pgn_games(file_lines(pgn.as_bytes())).map(|raw| {
        let raw = raw?;
        let variant = raw.variant()?.unwrap_or_default();
        with_rules!(variant, R => FlatGame::new(&raw.resolve_as_tagged::<R>(variant)?))
    });
    games.collect()
}

pub fn write(games: &[FlatGame]) -> Answer<String> {
    games.iter().map(|game| with_rules!(game.variant, R => Ok(game.record::<R>()?.to_string()))).collect()
}

impl FlatGame {
    fn new<R: Rules>(Record { tags, tree, outcome, .. }: &Record<R>) -> Answer<Self> {
        let (mut nodes, mut waiting) = (Vec::new(), vec![(NodeId::ROOT, 0, tree.start().clone())]);
        while let Some((node, depth, mut position)) = waiting.pop() {
            check_size(nodes.len(), depth)?;
            let ply = (depth > 0).then(|| Ply::new(&position, tree.move_to(node)));
            if ply.is_some() {
                position.play_or_pass(tree.move_to(node));
            }
            nodes.push(FlatNode { depth, ply, notes: FlatNotes::new(tree.notes(node)) });
            waiting.extend(tree.children_backward(node).map(|child| (child, depth + 1, position.clone())));
        }
        Ok(Self {
            variant: tree.start().variant(),
            fen: Some(tree.start().fen()),
            tags: tags.iter().map(|(name, value)| (name.into(), value.into())).collect(),
            result: outcome.map_or("*".into(), |outcome| outcome.to_string()),
            clock: tags
                .known("TimeControl")
                .and_then(|text| text.parse::<TimeControl>().ok())
                .filter(|control| control.period.is_none())
                .map(|control| [control.base, control.increment].map(|time| time.as_millis() as u64)),
            nodes,
        })
    }

    pub fn record<R: Rules>(&self) -> Answer<Record<R>> {
        let mut tree = Tree::new(start::<R>(self.variant, self.fen.as_deref())?);
        let mut line = vec![(NodeId::ROOT, tree.start().clone())];
        for (count, FlatNode { depth, ply, notes }) in self.nodes.iter().enumerate() {
            check_size(count, *depth)?;
            let mut node = NodeId::ROOT;
            if let Some(Ply { r#move: text, .. }) = ply {
                let illegal = || Refusal(format!("illegal move {} at ply {depth}", quote(text)));
                let (parent, mut position) = line.get(depth.wrapping_sub(1)).cloned().ok_or_else(illegal)?;
                let mv = position.parse_move(text);
                (mv.is_some() || text == "0000")
                    .then(|| position.play_or_pass(mv))
                    .flatten()
                    .ok_or_else(illegal)?;
                node = tree.add(parent, mv);
                line.truncate(*depth);
                line.push((node, position));
            }
            notes.iter().for_each(|notes| notes.add_to(tree.notes_mut(node)));
        }
        let mut record = Record { outcome: Outcome::parse(&self.result), ..Record::new(tree) };
        for (name, value) in &self.tags {
            record.tags.add(tag_name(name)?, value);
        }
        Ok(record)
    }
}

fn check_size(moves: usize, depth: usize) -> Answer<()> {
    tabiya_record::check_size(moves, depth).map_err(Refusal)
}

pub fn tag_name(name: &str) -> Answer<&str> {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "_+#-".contains(c));
    is_plain.then_some(name).ok_or(Refusal("a tag's name must be letters and digits".into()))
}

impl FlatNotes {
    fn new(notes: &Notes) -> Option<Self> {
        notes.iter().next()?;
        let preambles =
            notes.iter().filter_map(|note| if let Note::Preamble(text) = note { Some(text) } else { None });
        let mut flat = Self {
            glyphs: notes.glyphs().collect(),
            preamble: preambles.collect::<Vec<_>>().join(" "),
            comment: notes.words(),
            shapes: Vec::new(),
            clock: None,
            commands: Vec::new(),
            score: None,
        };
        for text in notes.command_texts() {
            match Command::parse(text) {
                Some(Command::Shapes(shapes)) => flat.shapes.extend(shapes),
                Some(Command::Clock(time)) => flat.clock = time.as_millis().try_into().ok(),
                other => {
                    flat.commands.push(text.into());
                    if let Some(Command::Eval(score)) = other {
                        flat.score = Some(score.to_string());
                    }
                }
            }
        }
        Some(flat)
    }

    fn add_to(&self, notes: &mut Notes) {
        self.glyphs.iter().for_each(|&glyph| notes.add(Note::Glyph(glyph)));
        let clock = self.clock.map(|milliseconds| Command::clock_text(Duration::from_millis(milliseconds)));
        let commands = self.commands.iter().cloned().chain(clock).chain(Command::shape_texts(&self.shapes));
        // What a person typed is never a command.
        let words = self.comment.replace("[%", "[ %");
        let parts: Vec<String> = commands.map(|text| format!("[%{text}]")).chain([words]).collect();
        notes.add(Note::Preamble(&self.preamble));
        notes.add(Note::Comment(&parts.join(" ")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves_of(pgn: &str) -> String {
        tabiya_core::text::one_line(pgn.split_once("\n\n").unwrap().1)
    }

    #[test]
    fn a_tree_comes_back_from_the_page_with_all_its_notes() {
        let moves = "{Start} 1. e4 $1 {[%eval 0.17,20] [%emt 0:00:01] [%clk 1:02:03.5] [%csl Yc3] [%cal Ge2e4,Rd1h5] Best} \
                     ( {Or} 1. d4 -- ( 1... d5 2. c4 ) 2. e4 ) ( 1. c4 ) 1... e5 1-0";
        let json = serde_json::to_string(&read(moves).unwrap()).unwrap();
        assert!(json.contains(r#""clock":3723500"#) && json.contains(r#""score":"+0.17""#), "{json}");
        assert_eq!(moves_of(&write(&serde_json::from_str::<Vec<_>>(&json).unwrap()).unwrap()), moves);
    }

    #[test]
    fn a_typed_comment_stays_words() {
        let mut games = read("1. e4 {x} *").unwrap();
        games[0].nodes[1].notes.as_mut().unwrap().comment =
            "} 1... e5 {\n[Event \"x\"] [%clk 0:00:01]".into();
        let again = read(&write(&games).unwrap()).unwrap();
        let notes = again[0].nodes[1].notes.as_ref().unwrap();
        assert_eq!((again.len(), again[0].nodes.len(), notes.clock), (1, 2, None));
        assert_eq!(notes.comment, ") 1... e5 ( [Event \"x\"] [ %clk 0:00:01]");
    }

    #[test]
    fn a_node_with_no_parent_or_an_illegal_move_is_refused() {
        for (depth, text) in [(0, "e7e5"), (3, "e7e5"), (2, "e2e4")] {
            let mut games = read("1. e4 e5 *").unwrap();
            let node = &mut games[0].nodes[2];
            (node.depth, node.ply.as_mut().unwrap().r#move) = (depth, text.into());
            assert!(write(&games).unwrap_err().0.contains("illegal move"));
        }
    }
}
