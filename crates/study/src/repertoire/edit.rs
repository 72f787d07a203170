//! Adding lines to a repertoire, and taking them out.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use serde::Serialize;
use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{Rules, Variant};
use tabiya_record::{Encoding, Flaw, NodeId, RawGame, each_file_in, pgn_games};

use super::{Counts, OpeningLine, Repertoire, start};
use crate::library::{Error, Filter, Problem, Result};

/// Of both sides, for one colour.
const MOST_MOVES: usize = 200_000;
const MOST_CONFLICTS: usize = 100;
/// Of the user's games, the latest so many are learnt from.
const MOST_GAMES: usize = 2000;

/// A position in which the user has more than one move.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Conflict {
    pub line: OpeningLine,
    /// The main one first.
    pub moves: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Added {
    /// Of both sides: those that are new, and those that were there.
    pub moves: u32,
    pub known: u32,
    /// Those that no line from the start leads to yet. They count once one does.
    pub unreached: u32,
    /// The first hundred among the positions that were given.
    pub conflicts: Vec<Conflict>,
    /// The games and variations that could not be read, and why not, for the first hundred.
    pub bad: u32,
    pub errors: Vec<Problem>,
}

/// Moves on their way in, each once, with its position's key.
#[derive(Default)]
struct Gathered {
    moves: Vec<(u64, String)>,
    seen: HashSet<(u64, String)>,
}

impl Gathered {
    fn add(&mut self, position: &Chess, mv: Move) {
        let entry = (position.key(), position.move_text(mv));
        self.moves.extend(self.seen.insert(entry.clone()).then_some(entry));
    }

    /// Returns what is wrong with its variations. A line ends at a pass.
    fn add_game(&mut self, raw: RawGame) -> Result<Vec<Flaw>, Flaw> {
        let line = raw.line;
        let record = raw.resolve_as_tagged::<Chess>(Variant::Chess)?;
        if record.tree.start().variant() != Variant::Chess {
            return Err(Flaw { line, cause: "a repertoire is of ordinary chess, not of Chess960".into() });
        }
        record.tree.check_size().map_err(|cause| Flaw { line, cause })?;
        let mut open = vec![(NodeId::ROOT, record.tree.start().clone())];
        while let Some((node, position)) = open.pop() {
            let children: Vec<_> = record
                .tree
                .children_backward(node)
                .filter_map(|child| Some((child, record.tree.move_to(child)?)))
                .collect();
            children.iter().rev().for_each(|&(_, mv)| self.add(&position, mv));
            open.extend(children.into_iter().map(|(child, mv)| (child, position.after(mv))));
        }
        Ok(record.warnings)
    }
}

impl Repertoire {
    /// Every line of every game. The file may be packed.
    pub fn add_pgn(&mut self, mut file: impl Read, encoding: Encoding) -> Result<Added> {
        let (mut gathered, mut added) = (Gathered::default(), Added::default());
        each_file_in(Path::new(""), &mut file, encoding, &mut |name, lines| {
            for raw in pgn_games(lines) {
                for flaw in raw.and_then(|raw| gathered.add_game(raw)).unwrap_or_else(|flaw| vec![flaw]) {
                    added.bad += 1;
                    Problem::note(&mut added.errors, name, flaw);
                }
                check_size(gathered.moves.len())?;
            }
            Ok::<_, Error>(())
        })?;
        if gathered.moves.is_empty() && added.bad == 0 {
            return Err(Error::Refused("it holds no move".into()));
        }
        self.store(&gathered, added)
    }

    pub fn add_line(&mut self, from: &Chess, moves: &[Move]) -> Result<Added> {
        let mut gathered = Gathered::default();
        from.walk(moves).for_each(|(position, mv)| gathered.add(&position, mv));
        self.store(&gathered, Added::default())
    }

    /// What the user has played at least twice in their own games, up to their move of that number. Where they have
    /// played several moves, the commonest is taken, unless the repertoire has one.
    pub fn add_own_games(&mut self, last_move: usize) -> Result<Added> {
        let filter = Filter { mine: Some(true), color: Some(self.color.into()), ..Filter::default() };
        let games = self.library.openings(
            &filter,
            MOST_GAMES,
            last_move.saturating_mul(2).saturating_sub(self.color.fold_wb(1, 0)),
        )?;
        let (counts, mut gathered) = (Counts::of(&games, |_| true), Gathered::default());
        let own_move = |position: &Chess| {
            let habit = counts.moves(position).first().filter(|(_, games)| *games > 1).map(|&(mv, _)| mv);
            self.moves_in(position).first().copied().or(habit)
        };
        let (mut open, mut seen) = (vec![start()], HashSet::new());
        while let Some(position) = open.pop() {
            let replies = || {
                counts
                    .moves(&position)
                    .iter()
                    .map(|&(mv, _)| mv)
                    .filter(|&mv| own_move(&position.after(mv)).is_some())
            };
            let moves = if position.turn() == self.color {
                Vec::from_iter(own_move(&position))
            } else {
                replies().collect()
            };
            moves.iter().for_each(|&mv| gathered.add(&position, mv));
            open.extend(moves.iter().map(|&mv| position.after(mv)).filter(|next| seen.insert(next.key())));
        }
        if gathered.moves.is_empty() {
            return Err(Error::Refused(format!(
                "no move is played twice in your {} games as {:?}",
                games.len(),
                self.color
            )));
        }
        self.store(&gathered, Added::default())
    }

    /// What lay behind it comes back if it is added again.
    pub fn remove(&mut self, position: &Chess, mv: Move) -> Result<()> {
        if self.library.remove_repertoire_moves(self.color, &[(position.key(), position.move_text(mv))])? == 0
        {
            return Err(Error::Refused(format!(
                "{} is not in the repertoire for {:?}",
                position.line_text(&[mv]),
                self.color
            )));
        }
        Self::open(&self.library, self.color).map(|changed| *self = changed)
    }

    pub(super) fn conflicts(&self, is_wanted: impl Fn(u64) -> bool) -> Vec<Conflict> {
        let places = self.answered().filter(|&place| {
            self.nodes[place].moves.len() > 1 && is_wanted(self.nodes[place].position.key())
        });
        let conflict =
            |place| Conflict { line: OpeningLine::new(&self.way_to(place)), moves: self.sans(place) };
        places.take(MOST_CONFLICTS).map(conflict).collect()
    }

    fn store(&mut self, Gathered { moves, seen }: &Gathered, added: Added) -> Result<Added> {
        check_size(
            moves.len()
                + self.library.repertoire_moves(self.color)?.iter().filter(|old| !seen.contains(old)).count(),
        )?;
        let new = self.library.add_repertoire_moves(self.color, moves)?;
        *self = Self::open(&self.library, self.color)?;
        let keys: HashSet<u64> = moves.iter().map(|&(key, _)| key).collect();
        let unreached = moves.iter().filter(|(key, _)| !self.places.contains_key(key)).count() as u32;
        Ok(Added {
            moves: new,
            known: moves.len() as u32 - new,
            unreached,
            conflicts: self.conflicts(|key| keys.contains(&key)),
            ..added
        })
    }
}

fn check_size(moves: usize) -> Result<()> {
    if moves > MOST_MOVES {
        return Err(Error::Refused(format!(
            "the repertoire would be too large: the limit is {MOST_MOVES} moves"
        )));
    }
    Ok(())
}
