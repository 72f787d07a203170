//! The moves of a game so far, and the repetition rule that needs them.

use std::collections::HashSet;

use super::{Ending, PositionError, Rule, Rules};
use crate::text::quote;

#[derive(Clone, Copy, Debug)]
struct Step {
    key: u64,
    /// How many plies back an equal position could lie.
    reach: usize,
}

/// The keys of the positions along a line of play.
#[derive(Clone, Debug, Default)]
pub struct KeyHistory(Vec<Step>);

impl KeyHistory {
    /// Adds a position. A pass counts as having no reversible plies.
    #[inline]
    pub fn push(&mut self, key: u64, reversible_plies: u32) {
        let reach = self.0.last().map_or(0, |last| (last.reach + 1).min(reversible_plies as usize));
        self.0.push(Step { key, reach });
    }

    #[inline]
    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// Becomes a copy of `other`, with room for `plies` more positions.
    pub fn restart(&mut self, other: &Self, plies: usize) {
        self.0.clone_from(&other.0);
        self.0.reserve(plies);
    }

    /// The keys of the positions since the last irreversible move that have stood twice.
    pub fn repeated(&self) -> impl Iterator<Item = u64> {
        let (reach, mut seen) = (self.0.last().map_or(0, |last| last.reach), HashSet::new());
        self.0.iter().rev().take(reach + 1).map(|step| step.key).filter(move |&key| !seen.insert(key))
    }

    pub fn has_repeated(&self) -> bool {
        self.repeated().next().is_some()
    }

    /// Whether the last position stands for the third time, or for the second within the last `plies`.
    ///
    /// A search passes its distance from the root: a position that both sides chose to repeat below the root
    /// they will choose to repeat again.
    #[inline]
    pub fn is_repetition(&self, plies: usize) -> bool {
        let Some((now, earlier)) = self.0.split_last() else { return false };
        let mut distances =
            (2..now.reach + 1).step_by(2).filter(|back| earlier[earlier.len() - back].key == now.key);
        distances.next().is_some_and(|back| back < plies || distances.next().is_some())
    }
}

/// A starting position and the moves played from it.
#[derive(Clone, Debug)]
pub struct History<R: Rules> {
    start: R,
    moves: Vec<Option<R::Move>>,
    position: R,
    keys: KeyHistory,
}

impl<R: Rules> History<R> {
    pub fn new(start: R) -> Self {
        let mut keys = KeyHistory::default();
        keys.push(start.key(), 0);
        Self { position: start.clone(), start, moves: Vec::new(), keys }
    }

    pub fn start(&self) -> &R {
        &self.start
    }

    pub fn position(&self) -> &R {
        &self.position
    }

    pub fn keys(&self) -> &KeyHistory {
        &self.keys
    }

    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    /// Plays a move, which must be legal.
    pub fn play(&mut self, mv: R::Move) {
        self.play_or_pass(Some(mv));
    }

    /// With `None` it passes if that is legal, and earlier positions no longer count toward repetition.
    pub fn play_or_pass(&mut self, mv: Option<R::Move>) -> Option<()> {
        self.position.play_or_pass(mv)?;
        self.moves.push(mv);
        self.keys.push(self.position.key(), mv.map_or(0, |_| self.position.reversible_plies()));
        Some(())
    }

    /// Plays a move in UCI's notation, where `0000` passes.
    pub fn play_text(&mut self, text: &str) -> Result<(), PositionError> {
        let mv = self.position.parse_move(text);
        let played = if mv.is_some() || text == "0000" { self.play_or_pass(mv) } else { None };
        played
            .ok_or_else(|| PositionError(format!("illegal move {} in {}", quote(text), self.position.fen())))
    }

    /// Each is `None` for a pass.
    pub fn moves(&self) -> &[Option<R::Move>] {
        &self.moves
    }

    /// Each move (`None` for a pass), with the position that it was played in.
    pub fn steps(&self) -> impl Iterator<Item = (R, Option<R::Move>)> {
        self.moves.iter().scan(self.start.clone(), |position, &mv| {
            let before = position.clone();
            position.play_or_pass(mv)?;
            Some((before, mv))
        })
    }

    /// The moves in UCI's notation.
    pub fn move_texts(&self) -> Vec<String> {
        self.steps().map(|(position, mv)| mv.map_or("0000".into(), |mv| position.move_text(mv))).collect()
    }

    /// The end as engines have it, for whom a third repetition is a draw in every game.
    pub fn ending(&self) -> Option<Ending> {
        let repetition = || self.keys.is_repetition(0).then_some(Ending::draw(Rule::Repetition));
        self.position.ending().or_else(repetition)
    }

    /// The same, with a bound on the length of a game whose rules set none.
    pub fn bounded_ending(&self) -> Option<Ending> {
        self.ending().or((self.plies() >= R::LONGEST_GAME).then_some(Ending::draw(Rule::TurnLimit)))
    }

    /// The end by the game's own rules.
    pub fn official_ending(&self) -> Option<Ending> {
        self.ending().filter(|ending| R::REPETITION_DRAWS || ending.rule != Rule::Repetition)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::testing::history;

    const SHUFFLE: &str = "g1f3 g8f6 f3g1 f6g8 ";

    #[test]
    fn the_third_occurrence_draws() {
        assert_eq!(history("startpos", SHUFFLE).ending(), None);
        assert_eq!(history("startpos", &SHUFFLE.repeat(2)).ending(), Some(Ending::draw(Rule::Repetition)));
    }

    #[test]
    fn a_second_occurrence_counts_only_below_the_root() {
        let game = history("startpos", SHUFFLE);
        assert!(!game.keys().is_repetition(4));
        assert!(game.keys().is_repetition(5));
    }

    #[test]
    fn a_pass_restarts_the_count() {
        assert_eq!(history("startpos", &format!("{SHUFFLE} 0000 0000 {SHUFFLE}")).ending(), None);
    }

    #[test]
    fn an_en_passant_square_counts_only_if_it_can_be_used() {
        let shuffle = "g8f6 g1f3 f6g8 f3g1 ".repeat(2);
        assert!(history("startpos", &format!("e2e4 {shuffle}")).ending().is_some());
        assert!(history("startpos", &format!("a2a3 d7d5 a3a4 d5d4 e2e4 {shuffle}")).ending().is_none());
    }
}
