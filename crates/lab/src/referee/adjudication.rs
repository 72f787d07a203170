//! Ending a game early: by the players' scores, by tablebases, or by its length.

use std::any::Any;
use std::sync::Arc;

use tabiya_core::game::{
    Color, Evaluator, Game, History, Outcome, ProbeRules, Rules, Variant, Verdict, with_game,
};
use tabiya_engine::host::Playable;
use tabiya_files::FileError;

/// A game is lost once its loser has scored it at least this bad for so many moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResignRule {
    pub moves: usize,
    pub centipawns: i32,
    /// The winner must have agreed, for as many moves.
    pub two_sided: bool,
}

/// A game is drawn once both sides have scored it at most this far from even for so many moves each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRule {
    /// No draw is declared until each side has made so many moves. As in Cute Chess, those of the opening
    /// count, and the move number in its FEN does not.
    pub from_move: u32,
    pub moves: usize,
    pub centipawns: i32,
}

/// Which of the tablebases' results end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjudged {
    WinLoss,
    Draw,
    Both,
}

/// The mover's result in a position, which must be of the game that the tables are for.
type Probe = dyn Fn(&dyn Any, ProbeRules) -> Option<Verdict> + Send + Sync;

/// A game ends once the tablebases know its result.
#[derive(Clone)]
pub struct TablebaseRule {
    probe: Arc<Probe>,
    pub rules: ProbeRules,
    pub adjudged: Adjudged,
}

impl TablebaseRule {
    /// The rule, if a list of folders holds any usable tables, and what is wrong with the others.
    pub fn open(
        variant: Variant,
        folders: &str,
        rules: ProbeRules,
        adjudged: Adjudged,
    ) -> (Option<Self>, Vec<FileError>) {
        with_game!(variant, G => {
            let (tables, flaws) = G::open_tablebase(folders);
            let rule = tables.map(|tables| {
                let probe = move |position: &dyn Any, rules: ProbeRules| {
                    let mut game = G::new(Evaluator::Material);
                    game.set_root(position.downcast_ref()?);
                    tables.probe(&game, rules, 0)
                };
                Self { probe: Arc::new(probe), rules, adjudged }
            });
            (rule, flaws)
        })
    }

    /// The tables take the fifty-move count to be zero, and a game enters them by a move that makes it so.
    fn judge<R: Rules>(&self, position: &R) -> Option<Outcome> {
        (position.reversible_plies() == 0).then_some(())?;
        let outcome = match (self.probe)(position, self.rules)? {
            Verdict::Won => Outcome::Win(position.turn()),
            Verdict::Lost => Outcome::Win(!position.turn()),
            Verdict::Drawn => Outcome::Draw,
        };
        let unwanted = if outcome == Outcome::Draw { Adjudged::WinLoss } else { Adjudged::Draw };
        (self.adjudged != unwanted).then_some(outcome)
    }
}

/// Why a game was adjudicated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Scores,
    Tablebase,
    Length,
}

#[derive(Clone, Default)]
pub struct Adjudication {
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
    pub tablebase: Option<TablebaseRule>,
    /// A game is drawn once each player has made so many moves of its own.
    pub most_moves: Option<usize>,
}

impl Adjudication {
    /// `scores` has one for each ply since the opening, from White's side, or `None` where the player gave none.
    pub fn judge<R: Rules>(&self, history: &History<R>, scores: &[Option<i32>]) -> Option<(Outcome, Ground)> {
        let known = self.tablebase.as_ref().and_then(|rule| rule.judge(history.position()));
        let too_long = self.most_moves.is_some_and(|moves| scores.len() / 2 >= moves);
        known
            .map(|outcome| (outcome, Ground::Tablebase))
            .or_else(|| self.by_scores(history, scores).map(|outcome| (outcome, Ground::Scores)))
            .or(too_long.then_some((Outcome::Draw, Ground::Length)))
    }

    fn by_scores<R: Rules>(&self, history: &History<R>, scores: &[Option<i32>]) -> Option<Outcome> {
        // Whether something holds of the last scores of one side.
        let says = |side: Color, moves: usize, holds: &dyn Fn(i32) -> bool| {
            let own = scores.iter().rev().skip(usize::from(side == history.position().turn())).step_by(2);
            own.take(moves).take_while(|score| score.is_some_and(holds)).count() == moves
        };
        let wins = |&side: &Color| {
            self.resign.is_some_and(|rule| {
                let is_won = |score: i32| score * side.fold_wb(1, -1) >= rule.centipawns;
                says(!side, rule.moves, &is_won) && (!rule.two_sided || says(side, rule.moves, &is_won))
            })
        };
        let is_dead = |rule: DrawRule| {
            let is_even = |score: i32| score.abs() <= rule.centipawns;
            history.plies() / 2 >= rule.from_move as usize
                && Color::ALL.into_iter().all(|side| says(side, rule.moves, &is_even))
        };
        Color::ALL
            .into_iter()
            .find(wins)
            .map(Outcome::Win)
            .or(self.draw.is_some_and(is_dead).then_some(Outcome::Draw))
    }
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::chess::testing::history;

    use super::*;

    const MOVES: [&str; 10] =
        ["a2a3", "a7a6", "b2b3", "b7b6", "c2c3", "c7c6", "d2d3", "d7d6", "e2e3", "e7e6"];
    const RESIGN: ResignRule = ResignRule { moves: 2, centipawns: 500, two_sided: true };

    /// The ruling on a game of so many plies from `fen`, of which the last have scores.
    fn judge(rules: &Adjudication, fen: &str, plies: usize, scores: &[Option<i32>]) -> Option<Outcome> {
        rules.judge(&history(fen, &MOVES[..plies].join(" ")), scores).map(|(outcome, _)| outcome)
    }

    #[test]
    fn a_win_needs_both_sides_to_agree_for_long_enough() {
        let rules = Adjudication { resign: Some(RESIGN), ..Adjudication::default() };
        let judge = |scores: &[Option<i32>]| judge(&rules, "startpos", scores.len(), scores);
        assert_eq!(judge(&[0, -500, -600, -700, -800].map(Some)), Some(Outcome::Win(Color::Black)));
        assert_eq!(judge(&[-600, -700, -800].map(Some)), None);
        assert_eq!(judge(&[900, 100, 900, 100].map(Some)), None);
        assert_eq!(judge(&[100, 900, 100, 900].map(Some)), None);
        assert_eq!(judge(&[Some(900), None, Some(900), Some(900)]), None);
    }

    #[test]
    fn a_one_sided_resignation_needs_only_the_loser() {
        let rules = Adjudication {
            resign: Some(ResignRule { two_sided: false, ..RESIGN }),
            ..Adjudication::default()
        };
        let judge = |scores: &[Option<i32>]| judge(&rules, "startpos", scores.len(), scores);
        assert_eq!(judge(&[Some(-500), None, Some(-500)]), Some(Outcome::Win(Color::Black)));
        assert_eq!(judge(&[0, 900, 0, 900].map(Some)), Some(Outcome::Win(Color::White)));
        assert_eq!(judge(&[900, 0, 900, 0].map(Some)), None);
    }

    #[test]
    fn a_draw_waits_until_both_sides_have_made_its_moves_whatever_the_fen_says() {
        let draw = Some(DrawRule { from_move: 5, moves: 2, centipawns: 10 });
        let rules = Adjudication { draw, ..Adjudication::default() };
        for fen in ["startpos", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 30"] {
            let rulings = [8, 9, 10].map(|plies| judge(&rules, fen, plies, &[3, -10, 0, 0].map(Some)));
            assert_eq!(rulings, [None, None, Some(Outcome::Draw)]);
        }
    }

    #[test]
    fn the_cap_on_moves_leaves_out_the_opening() {
        let rules = Adjudication { most_moves: Some(2), ..Adjudication::default() };
        let rulings = [3, 4].map(|plies| judge(&rules, "startpos", 10, &vec![None; plies]));
        assert_eq!(rulings, [None, Some(Outcome::Draw)]);
    }
}
