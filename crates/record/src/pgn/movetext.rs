//! Playing a game's text out into a tree.

use std::ops::Range;

use tabiya_core::game::{Language, Rules};
use tabiya_core::text::{is_dash, quote};

use super::RawGame;
use crate::reading::{Misreading, illegal, in_one_language, read_move};
use crate::token::{NOVELTY, Token, comment_text, move_number, tokens};
use crate::{Flaw, NodeId, Note, Notes, Tree};

const DEEPEST_NESTING: usize = 1000;
/// Of one game's bad variations, so many are reported.
const MOST_WARNINGS: usize = 20;

/// The tree of a game's first `plies`, and what is wrong with its variations.
pub fn play<R: Rules>(
    game: &RawGame,
    start: &R,
    is_renumbered: bool,
    plies: usize,
) -> Result<(Tree<R>, Vec<Flaw>), Flaw> {
    let text = &game.movetext[..];
    let read = |language: Option<&Language>| Builder::new(text, start, is_renumbered, language).run(plies);
    let main_line =
        |(tree, _): &(Tree<R>, _)| tree.main_line().map(|node| tree.move_to(node)).collect::<Vec<_>>();
    let flaw =
        |Misreading { at, cause }| Flaw::new(game.movetext_line + text[..at].matches('\n').count(), cause);
    let (tree, warnings) = in_one_language(text, read, main_line).map_err(flaw)?;
    Ok((tree, warnings.into_iter().map(flaw).collect()))
}

/// An electronic board is told the result by putting the kings in the centre, and may record one as a move.
fn is_result_signal(word: &str) -> bool {
    matches!(
        word.trim_end_matches('+').as_bytes(),
        [b'K', b'd' | b'e', b'4' | b'5'] | [b'K', b'x', b'd' | b'e', b'4' | b'5']
    )
}

/// How far the main line, or a variation, has got.
struct Branch<R> {
    node: NodeId,
    position: R,
    /// The same before its last move, which is where a variation starts from.
    before: Option<(NodeId, R)>,
    /// Its first node, with that node's parent.
    first: Option<(NodeId, NodeId)>,
    /// Where its `(` is.
    opened_at: usize,
    /// What stands before a variation's first move.
    preamble: Notes,
}

impl<R> Branch<R> {
    fn new(node: NodeId, position: R, opened_at: usize) -> Self {
        Self { node, position, before: None, first: None, opened_at, preamble: Notes::default() }
    }
}

struct Builder<'a, R: Rules> {
    text: &'a str,
    language: Option<&'a Language>,
    tree: Tree<R>,
    branch: Branch<R>,
    /// The branches that wait for a variation to end, the main line first.
    outer: Vec<Branch<R>>,
    /// The written move numbers less the positions' own, once that is known.
    renumbering: Option<i128>,
    previous: Token,
    plies: usize,
    /// The text of each bad variation, and the node that it will be a comment on.
    unread: Vec<(NodeId, Range<usize>)>,
    warnings: Vec<Misreading>,
}

impl<'a, R: Rules> Builder<'a, R> {
    fn new(text: &'a str, start: &R, is_renumbered: bool, language: Option<&'a Language>) -> Self {
        Self {
            text,
            language,
            tree: Tree::new(start.clone()),
            branch: Branch::new(NodeId::ROOT, start.clone(), 0),
            outer: Vec::new(),
            renumbering: (!is_renumbered && start.turn().is_white()).then_some(0),
            previous: Token::LineEnd,
            plies: 0,
            unread: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn run(mut self, most_plies: usize) -> Result<(Tree<R>, Vec<Misreading>), Misreading> {
        let mut tokens = tokens(self.text).filter(|(token, _)| token.is_significant());
        while let Some((token, place)) = tokens.next() {
            let is_notes = matches!(token, Token::Comment | Token::Glyph(_));
            if self.plies >= most_plies && !is_notes {
                break;
            }
            if let Err(cause) = self.read(token, place.clone()) {
                let misreading = Misreading { at: place.start, cause };
                let Some(outer) = self.outer.pop() else {
                    let word = &self.text[place];
                    if !is_result_signal(word)
                        || tokens.any(|(token, _)| matches!(token, Token::Move | Token::Word | Token::Pass))
                    {
                        return Err(misreading);
                    }
                    let cause = format!(
                        "the last move, {}, is left out: electronic boards signal the result so",
                        quote(word)
                    );
                    self.warnings.push(Misreading { cause, ..misreading });
                    break;
                };
                self.abandon(outer, misreading, &mut tokens);
            }
            self.previous = token;
        }
        for (node, place) in self.unread {
            self.tree.notes_mut(node).add(Note::Comment(&self.text[place]));
        }
        Ok((self.tree, self.warnings))
    }

    fn read(&mut self, token: Token, place: Range<usize>) -> Result<(), String> {
        let word = &self.text[place.clone()];
        match token {
            Token::Move | Token::Word => self.read_moves(word)?,
            Token::Pass => self.pass(word)?,
            Token::Dash
                if self.previous == Token::Number
                    && word.starts_with(is_dash)
                    && self.branch.position.turn().is_white() =>
            {
                self.pass(word)?
            }
            Token::Number => self.read_number(word)?,
            // This is a knight's letter that stands apart from its square.
            Token::Glyph(NOVELTY) if self.previous == Token::Number => {
                return Err(illegal(&self.branch.position, word));
            }
            Token::Glyph(number) => self.note(Note::Glyph(number)),
            Token::Comment => self.note(Note::Comment(comment_text(word))),
            Token::Remark | Token::Result | Token::Tag => self.note(Note::Comment(word)),
            Token::Open => self.open(place.start)?,
            Token::Close => self.close(),
            _ => {}
        }
        Ok(())
    }

    /// `e2 - e4` is one move, and `e4 - e5` at the start is two.
    fn read_moves(&mut self, word: &str) -> Result<(), String> {
        let read = |position: &R, word: &str| read_move(position, word.trim(), self.language);
        let position = &self.branch.position;
        let pair = || {
            let (first, second) = word.split_once(is_dash).filter(|_| position.turn().is_white())?;
            let first = read(position, first).ok()?;
            Some([first, read(&position.after(first), second).ok()?])
        };
        match read(position, word) {
            Ok(mv) => self.add(Some(mv), position.after(mv)),
            Err(cause) => pair()
                .ok_or(cause)?
                .into_iter()
                .for_each(|mv| self.add(Some(mv), self.branch.position.after(mv))),
        }
        Ok(())
    }

    /// A game in which a side may have nothing to play has a move for that.
    fn pass(&mut self, word: &str) -> Result<(), String> {
        let (mut position, mv) = (self.branch.position.clone(), self.branch.position.parse_move("0000"));
        position.play_or_pass(mv).ok_or_else(|| illegal(&position, word))?;
        self.add(mv, position);
        Ok(())
    }

    fn add(&mut self, mv: Option<R::Move>, after: R) {
        let (parent, branch) = (self.branch.node, &mut self.branch);
        branch.node = self.tree.add(parent, mv);
        branch.before = Some((parent, std::mem::replace(&mut branch.position, after)));
        if branch.first.is_none() {
            branch.first = Some((parent, branch.node));
            *self.tree.notes_mut(branch.node) = std::mem::take(&mut branch.preamble);
        }
        self.plies += usize::from(self.outer.is_empty());
    }

    /// A number that does not fit shows that moves are missing or out of place, however legal the rest may be.
    fn read_number(&mut self, word: &str) -> Result<(), String> {
        let (number, is_blacks) = move_number(word);
        let lead = |position: &R| i128::from(number) - i128::from(position.move_number());
        if number == 0 && self.plies == 0 {
            self.renumbering = None;
        }
        let renumbering = *self.renumbering.get_or_insert(lead(&self.branch.position));
        if self.previous == Token::Dash
            && lead(&self.branch.position) == renumbering + 1
            && self.branch.position.turn().is_black()
        {
            self.pass("-")?;
        }
        let position = &self.branch.position;
        if lead(position) == renumbering && !(is_blacks && position.turn().is_white()) {
            return Ok(());
        }
        let due = i128::from(position.move_number()) + renumbering;
        Err(format!(
            "the move number {} is out of place: {:?}'s move {due} comes next",
            quote(word),
            position.turn()
        ))
    }

    fn note(&mut self, note: Note<'_>) {
        match note {
            _ if self.outer.is_empty() || self.branch.first.is_some() => {
                self.tree.notes_mut(self.branch.node).add(note)
            }
            Note::Comment(text) => self.branch.preamble.add(Note::Preamble(text)),
            _ => self.branch.preamble.add(note),
        }
    }

    /// Even when it fails there is a new branch, so that it is the variation that is given up.
    fn open(&mut self, at: usize) -> Result<(), String> {
        let fork = self.branch.before.clone();
        let fault = match fork {
            None => Some("a variation must follow the move that it replaces".into()),
            _ if self.outer.len() == DEEPEST_NESTING => {
                Some(format!("variations lie too deep: the limit is {DEEPEST_NESTING}"))
            }
            _ => None,
        };
        let (node, position) = fork.unwrap_or_else(|| (self.branch.node, self.branch.position.clone()));
        self.outer.push(std::mem::replace(&mut self.branch, Branch::new(node, position, at)));
        fault.map_or(Ok(()), Err)
    }

    /// The notes of a variation with no move go to the move before it.
    fn close(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        for note in std::mem::replace(&mut self.branch, outer).preamble.iter() {
            self.note(if let Note::Preamble(text) = note { Note::Comment(text) } else { note });
        }
    }

    /// Takes a bad variation out of the tree, skips to its end, and keeps its text.
    fn abandon(
        &mut self,
        outer: Branch<R>,
        Misreading { at, cause }: Misreading,
        tokens: &mut impl Iterator<Item = (Token, Range<usize>)>,
    ) {
        let Branch { first, opened_at, .. } = std::mem::replace(&mut self.branch, outer);
        first.inspect(|&(parent, node)| self.tree.take_back(parent, node));
        let mut nesting = 1;
        let close = tokens.find(|(token, _)| {
            nesting += i32::from(*token == Token::Open) - i32::from(*token == Token::Close);
            nesting == 0
        });
        self.unread.truncate(self.unread.partition_point(|(_, place)| place.start < opened_at));
        self.unread
            .push((self.branch.node, opened_at..close.map_or(self.text.len(), |(_, place)| place.end)));
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings
                .push(Misreading { at, cause: format!("{cause}; the variation is kept as a comment") });
        }
    }
}
