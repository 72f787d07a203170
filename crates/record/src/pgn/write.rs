//! Writing PGN.

use std::fmt;

use tabiya_core::game::{Rules, Variant};
use tabiya_core::text::one_line;

use crate::{NodeId, Note, Record, Tree};

/// The standard's limit for a line of moves.
const LINE_LENGTH: usize = 79;
/// Past this length a comment is broken wherever it can be.
const LONGEST_PIECE: usize = 1000;
/// A command is broken only after so many bytes.
const LONGEST_WHOLE_COMMAND: usize = 20;
/// The tags that come before `Result`, and what they hold when nothing is known.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];
/// The tags that follow from the game itself.
const DERIVED: [&str; 4] = ["Result", "Variant", "FEN", "SetUp"];

/// The game as PGN, ending in an empty line.
impl<R: Rules> fmt::Display for Record<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_tags(f)?;
        let mut page = Page { f, column: 0 };
        page.write_tree(&self.tree)?;
        page.write(&self.outcome.map_or("*".into(), |outcome| outcome.to_string()))?;
        f.write_str("\n\n")
    }
}

impl<R: Rules> Record<R> {
    fn write_tags(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tag = |name: &str, value: &str| {
            writeln!(f, "[{name} \"{}\"]", one_line(value).replace('\\', "\\\\").replace('"', "\\\""))
        };
        ROSTER.iter().try_for_each(|(name, unknown)| tag(name, self.tags.get(name).unwrap_or(unknown)))?;
        tag("Result", &self.result())?;
        let (fen, variant) = (self.tree.start().fen(), self.tree.start().variant());
        let named = self.tags.get("Variant").filter(|name| name.parse() == Ok(variant));
        named.or(variant.pgn_name()).map_or(Ok(()), |name| tag("Variant", name))?;
        if variant == Variant::Chess960 || self.tags.known("FEN").is_some() || fen != R::start(variant).fen()
        {
            tag("FEN", &fen)?;
            tag("SetUp", "1")?;
        }
        let written = || ROSTER.iter().map(|(name, _)| name).chain(&DERIVED);
        let mut others =
            self.tags.iter().filter(|(name, _)| !written().any(|known| known.eq_ignore_ascii_case(name)));
        others.try_for_each(|(name, value)| tag(name, value))
    }
}

/// What is left to write of a line: its next move, and the variations on that move.
struct Fork<R> {
    position: R,
    main: NodeId,
    /// The last first.
    variations: Vec<NodeId>,
}

/// Breaks the moves into lines.
struct Page<'a, 'b> {
    f: &'a mut fmt::Formatter<'b>,
    column: usize,
}

impl Page<'_, '_> {
    fn write_tree<R: Rules>(&mut self, tree: &Tree<R>) -> fmt::Result {
        self.write_notes(tree, NodeId::ROOT)?;
        let (mut node, mut position, mut is_interrupted) = (NodeId::ROOT, tree.start().clone(), true);
        let mut forks: Vec<Fork<R>> = Vec::new();
        loop {
            let mut variations: Vec<NodeId> = tree.children_backward(node).collect();
            if let Some(main) = variations.pop() {
                self.write_move(tree, &position, main, is_interrupted)?;
                is_interrupted = !variations.is_empty();
                forks.push(Fork { position, main, variations });
            } else if !forks.is_empty() {
                self.write(")")?;
                is_interrupted = true;
            }
            let Some(mut fork) = forks.pop() else { return Ok(()) };
            if let Some(variation) = fork.variations.pop() {
                self.write("(")?;
                self.write_move(tree, &fork.position, variation, true)?;
                (node, position, is_interrupted) = (variation, fork.position.clone(), false);
                forks.push(fork);
            } else {
                (node, position) = (fork.main, fork.position);
            }
            position.play_or_pass(tree.move_to(node)).ok_or(fmt::Error)?;
        }
    }

    /// Black's move has its number only where it does not follow White's.
    fn write_move<R: Rules>(
        &mut self,
        tree: &Tree<R>,
        position: &R,
        node: NodeId,
        is_interrupted: bool,
    ) -> fmt::Result {
        for note in tree.notes(node).iter() {
            if let Note::Preamble(text) = note {
                self.write_comment(text)?;
            }
        }
        let san = tree.move_to(node).map_or("--".into(), |mv| position.san(mv));
        let is_numbered = is_interrupted || position.turn().is_white();
        self.write(&if is_numbered { format!("{} {san}", position.move_label()) } else { san })?;
        self.write_notes(tree, node)
    }

    fn write_notes<R: Rules>(&mut self, tree: &Tree<R>, node: NodeId) -> fmt::Result {
        let notes = tree.notes(node);
        notes.glyphs().try_for_each(|number| self.write(&format!("${number}")))?;
        notes.comments().try_for_each(|text| self.write_comment(text))
    }

    /// A comment is broken only if it is too long for a line. Even then no line may start like a tag or an
    /// escape, and a command such as `[%clk 0:03:00]` stays whole.
    fn write_comment(&mut self, text: &str) -> fmt::Result {
        let (comment, mut start) = (format!("{{{text}}}"), 0);
        for (space, _) in comment.match_indices(' ').filter(|_| comment.len() > LINE_LENGTH) {
            let (piece, next) = (&comment[start..space], &comment[space + 1..]);
            let is_in_command = || {
                let open = piece.rsplit(']').next().and_then(|last| last.split_once("[%"));
                open.is_some_and(|(_, command)| command.len() < LONGEST_WHOLE_COMMAND)
            };
            if piece.len() > LONGEST_PIECE || !next.starts_with(['[', '%']) && !is_in_command() {
                self.write(piece)?;
                start = space + 1;
            }
        }
        self.write(&comment[start..])
    }

    /// Writes a piece that no line breaks inside.
    fn write(&mut self, piece: &str) -> fmt::Result {
        let starts_line = self.column == 0 || self.column + 1 + piece.len() > LINE_LENGTH;
        self.column = piece.len() + if starts_line { 0 } else { self.column + 1 };
        write!(self.f, "{}{piece}", if starts_line { '\n' } else { ' ' })
    }
}
