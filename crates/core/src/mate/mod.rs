//! The mate prover, for any [`Game`]: a search that leaves nothing out, so that its no is as sure as its yes.
//!
//! It has no evaluation, and asks one question: can the attacker mate within so many moves? That takes one
//! good move against every defence, and to refute it takes one good defence to every move. So nearly all
//! depends on trying a good one first. Where the game can work an ending out backward, that is asked instead.

mod ordering;
mod table;
#[cfg(test)]
mod tests;

use std::num::NonZeroU32;

use ordering::Experience;
use table::Table;

use crate::game::{ByColor, Evaluator, Game, History, MateTable, MoveList, PackedMove, Verdict, scramble};

/// The longest mate that can be asked for.
pub const MAX_MOVES: u32 = 120;
/// Nodes between two calls of the [`Poll`]: a fraction of a millisecond.
const POLL_INTERVAL: u64 = 1024;

/// The prover was told to stop, so the question has no answer.
#[derive(Debug, PartialEq, Eq)]
pub struct Stopped;

/// Is given the nodes since its last call and the root move under way, and says whether to go on.
pub type Poll<'a, M> = dyn FnMut(u64, Option<M>) -> Result<(), Stopped> + 'a;

/// The part that the side to move plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Attacker,
    Defender,
}

/// Answers questions about one position. Each gains from the work done on those before it.
pub struct Prover<'a, G: Game> {
    game: G,
    /// The positions that have stood twice, which are therefore draws. No other repetition matters, since a
    /// shortest mate has none.
    drawn: Vec<u64>,
    table: Table,
    /// By attacker.
    endings: ByColor<Option<Box<dyn MateTable<G>>>>,
    experience: Experience<G>,
    /// While only checks are tried for the attacker, the nodes that are left for that.
    checking: Option<u64>,
    line: Vec<G::Move>,
    nodes: u64,
    poll: &'a mut Poll<'a, G::Move>,
}

impl<'a, G: Game> Prover<'a, G> {
    /// `None` if the system has no room for a table of so many bytes.
    pub fn new(history: &History<G::Rules>, bytes: usize, poll: &'a mut Poll<'a, G::Move>) -> Option<Self> {
        let mut game = G::new(Evaluator::Material);
        game.set_root(history.position());
        Some(Self {
            game,
            drawn: history.keys().repeated().collect(),
            table: Table::new(bytes)?,
            endings: ByColor::default(),
            experience: Experience::new(),
            checking: None,
            line: Vec::new(),
            nodes: 0,
            poll,
        })
    }

    /// Lets it work the root's ending out backward, if the game can. Each move of depth then costs the same, which
    /// is dear for a short mate and cheap for a long one. Says whether that will settle mates in `moves`.
    pub fn work_backward(&mut self, moves: u32) -> bool {
        self.endings = ByColor::new_with(|attacker| self.game.mate_table(attacker));
        self.endings.white.is_some()
            && self.drawn.is_empty()
            && self.game.plies_until_draw() >= 2 * moves as i32
    }

    /// The whole line of one of `among` that mates within `moves`, against the longest defence. None of them may
    /// mate in fewer.
    pub fn mate(&mut self, among: &[G::Move], moves: u32) -> Result<Option<Vec<G::Move>>, Stopped> {
        let key = self.good_move(Side::Attacker, moves, None, Some(among));
        key.and_then(|key| key.map(|key| self.main_line(key, Side::Defender, moves - 1)).transpose())
    }

    /// The whole line of a mate by a series of checks, if so many `nodes` find one. There may be a shorter mate.
    pub fn mate_by_checks(&mut self, among: &[G::Move], most: u32, nodes: u64) -> Option<Vec<G::Move>> {
        self.checking = Some(nodes);
        let line = (1..=most).find_map(|moves| self.mate(among, moves).transpose());
        self.checking = None;
        line?.ok()
    }

    /// The longest defence with its whole line, if all of `among` get mated within `moves`. They must not all
    /// get mated in fewer.
    pub fn defeat(&mut self, among: &[G::Move], moves: u32) -> Result<Option<Vec<G::Move>>, Stopped> {
        if self.good_move(Side::Defender, moves, None, Some(among))?.is_some() {
            return Ok(None);
        }
        let longest = self.good_move(Side::Defender, moves - 1, None, Some(among))?;
        self.main_line(longest.unwrap_or(among[0]), Side::Attacker, moves).map(Some)
    }

    /// Whether the attacker mates within `moves`, from a position below the root in which `side` is to move.
    fn is_mate(&mut self, side: Side, moves: u32) -> Result<bool, Stopped> {
        if let Some(verdict) = self.game.verdict() {
            return Ok(verdict == if side == Side::Attacker { Verdict::Won } else { Verdict::Lost });
        }
        if moves == 0 || self.drawn.contains(&self.game.key()) {
            return Ok(false);
        }
        // So near the end, the table would cost more than it saves.
        if side == Side::Attacker && moves == 1 {
            return Ok(self.mate_in_one().is_some());
        }
        let plies = 2 * moves as i32 - i32::from(side == Side::Attacker);
        let short_room = Some(self.game.plies_until_draw()).filter(|&room| room < plies);
        // An ending's table knows nothing of draws by rule, so where one looms only its no holds.
        if side == Side::Attacker
            && let Some(mates) = self.look_up_ending(moves)?
            && (!mates || short_room.is_none() && self.drawn.is_empty())
        {
            return Ok(mates);
        }

        let context = 4 * short_room.map_or(0, |room| room as u64 + 1)
            + 2 * u64::from(self.checking.is_some())
            + side as u64;
        let mut entry = self.table.probe(self.game.key() ^ scramble(context));
        if let Some(mates) = entry.answer(moves) {
            return Ok(mates);
        }
        // Most defences lose much sooner than they must, and a short mate is far cheaper to find.
        let fewest = if side == Side::Attacker { u32::from(entry.least).max(1) } else { moves };
        for moves in fewest..=moves {
            let hint = entry.best.map(|bits| G::Move::unpack(bits.get()));
            let best = self.good_move(side, moves, hint, None)?;
            let mates = best.is_some() == (side == Side::Attacker);
            entry.learn(moves, mates, best.and_then(|mv| NonZeroU32::new(mv.pack())));
            self.table.store(entry);
            if mates {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// For the attacker, a move that mates within `moves`; for the defender, one that outlasts them.
    fn good_move(
        &mut self,
        side: Side,
        moves: u32,
        hint: Option<G::Move>,
        among: Option<&[G::Move]>,
    ) -> Result<Option<G::Move>, Stopped> {
        if side == Side::Attacker && moves == 1 && among.is_none() {
            return Ok(self.mate_in_one());
        }
        let must_check = side == Side::Attacker && self.checking.is_some();
        let is_allowed = |game: &G, mv: G::Move| {
            among.is_none_or(|among| among.contains(&mv)) && (!must_check || game.gives_check(mv))
        };
        let favourites = self.favourites(hint);
        for mv in favourites.into_iter().flatten() {
            if self.game.is_legal(mv) && is_allowed(&self.game, mv) && self.serves(mv, side, moves)? {
                return Ok(Some(mv));
            }
        }
        let mut rest = G::MoveList::default();
        self.rank(&mut rest, side, moves, |game, mv| is_allowed(game, mv) && !favourites.contains(&Some(mv)));
        for tried in 0..rest.len() {
            let mv = ordering::take_best(&mut rest[tried..]);
            if self.serves(mv, side, moves)? {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// Whether a move is such a one.
    #[inline]
    fn serves(&mut self, mv: G::Move, side: Side, moves: u32) -> Result<bool, Stopped> {
        if self.nodes >= POLL_INTERVAL {
            self.check_in()?;
        }
        let serves = self.after(mv, |prover| match side {
            Side::Attacker => prover.is_mate(Side::Defender, moves - 1),
            Side::Defender => prover.is_mate(Side::Attacker, moves).map(|mates| !mates),
        })?;
        self.note(mv, serves);
        Ok(serves)
    }

    fn mate_in_one(&mut self) -> Option<G::Move> {
        let mut candidates = G::MoveList::default();
        self.game.mating_candidates(|mv| candidates.add(mv, 0));
        let mut moves = candidates.iter().map(|candidate| candidate.mv);
        moves.find(|&mv| self.after(mv, |prover| prover.game.verdict() == Some(Verdict::Lost)))
    }

    /// Whether the side to move mates within `moves` by the table of its ending, which grows as far as that needs.
    fn look_up_ending(&mut self, moves: u32) -> Result<Option<bool>, Stopped> {
        while let Some(ending) = &mut self.endings[self.game.turn()] {
            if ending.depth() >= moves {
                return Ok(ending.mates_within(&self.game, moves));
            }
            self.nodes += ending.extend();
            self.check_in()?;
        }
        Ok(None)
    }

    /// `mv` and best play after it, which leaves `side` to move and a mate in exactly `moves`.
    fn main_line(&mut self, mv: G::Move, side: Side, moves: u32) -> Result<Vec<G::Move>, Stopped> {
        self.after(mv, |prover| {
            if prover.game.verdict().is_some() {
                return Ok(prover.line.clone());
            }
            let (next, other, left) = match side {
                Side::Attacker => (prover.good_move(side, moves, None, None)?, Side::Defender, moves - 1),
                Side::Defender => (prover.good_move(side, moves - 1, None, None)?, Side::Attacker, moves),
            };
            // Only a defender whose every move ends the game has no longest one.
            let mut any = None;
            prover.game.all_moves(|mv| any = Some(mv));
            next.or(any).map_or(Err(Stopped), |next| prover.main_line(next, other, left))
        })
    }

    #[inline]
    fn after<T>(&mut self, mv: G::Move, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.nodes += 1;
        self.game.make(mv);
        self.line.push(mv);
        let answer = ask(self);
        self.line.pop();
        self.game.unmake();
        answer
    }

    /// Hands in the nodes that the poll has not been told of.
    pub fn check_in(&mut self) -> Result<(), Stopped> {
        let nodes = std::mem::take(&mut self.nodes);
        (self.poll)(nodes, self.line.first().copied())?;
        self.checking = self.checking.map(|left| left.checked_sub(nodes).ok_or(Stopped)).transpose()?;
        Ok(())
    }
}
