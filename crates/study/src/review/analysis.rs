//! What the engine makes of each position of a game.

use std::time::Duration;

use tabiya_core::game::chess::Chess;
use tabiya_core::game::{History, Outcome, Rules};
use tabiya_engine::{Bound, Engine, Error, Limits, Report, Score, Setting};
use tabiya_record::Opening;

use super::Evaluation;
use super::judgement::loss;
use super::reason::may_be_only_move;

/// Shares of a position's time or nodes, in percent: for a side question, and for a second look.
const BRIEF: u32 = 20;
const FULL: u32 = 100;
const THOROUGH: u32 = 150;
/// The points lost by a blunder that a deeper search might well not confirm.
const DOUBTFUL: std::ops::Range<f64> = 15.0..30.0;
/// One of those gets a second look for each so many positions, which adds a ninth to a game's time at most.
const POSITIONS_PER_LOOK: usize = 28;

/// An evaluation of the position before each move, and of the last one.
///
/// The game is searched from its end to its start, so that the table brings what was found later in the game
/// to bear on the moves that led there.
pub fn analyse(
    engine: &mut Engine,
    history: &History<Chess>,
    limits: &Limits,
    warn: &dyn Fn(String),
    is_wanted: &dyn Fn() -> bool,
) -> Result<Vec<Evaluation>, Error> {
    let mut analyst = Analyst::new(engine, history, limits, warn, is_wanted)?;
    analyst.engine.clear();
    let is_book: Vec<bool> = analyst.positions.iter().map(Opening::is_book).collect();
    let share = |ply: usize| if is_book[ply] && is_book.get(ply + 1) == Some(&true) { BRIEF } else { FULL };
    let evaluations = (0..is_book.len()).rev().map(|ply| analyst.evaluation(ply, share(ply), Vec::new()));
    let mut evaluations = evaluations.collect::<Result<Vec<_>, _>>()?;
    evaluations.reverse();

    for ply in doubtful_blunders(&evaluations, &analyst.moves) {
        for ply in [ply + 1, ply] {
            evaluations[ply] = analyst.evaluation(ply, THOROUGH, Vec::new())?;
        }
    }
    // These come last, since a search without the best move leaves the table a wrong score for its position.
    for (ply, played) in history.moves().iter().enumerate().filter(|(ply, _)| !is_book[ply + 1]) {
        let position = &analyst.positions[ply];
        if let Some(mv) = played.filter(|&mv| may_be_only_move(position, mv, &evaluations[ply])) {
            let others = position.legal_moves().into_iter().filter(|&other| other != mv);
            let others = others.map(|other| position.move_text(other)).collect();
            evaluations[ply].second = Some(Box::new(analyst.evaluation(ply, BRIEF, others)?));
        }
    }
    Ok(evaluations)
}

/// The same for any game, with no book and no second looks.
pub(super) fn analyse_plainly<R: Rules>(
    engine: &mut Engine,
    history: &History<R>,
    limits: &Limits,
    is_wanted: &dyn Fn() -> bool,
) -> Result<Vec<Evaluation>, Error> {
    let mut analyst = Analyst::new(engine, history, limits, &drop, is_wanted)?;
    let backward = (0..=history.plies()).rev().map(|ply| analyst.evaluation(ply, FULL, Vec::new()));
    Ok(backward.collect::<Result<Vec<_>, _>>()?.into_iter().rev().collect())
}

/// An evaluation of a game's last position alone, on the same scale.
pub fn evaluation(
    engine: &mut Engine,
    history: &History<Chess>,
    limits: &Limits,
) -> Result<Evaluation, Error> {
    Analyst::new(engine, history, limits, &drop, &|| true)?.evaluation(history.plies(), FULL, Vec::new())
}

/// The plies of those nearest to being mere mistakes.
fn doubtful_blunders(evaluations: &[Evaluation], moves: &[String]) -> Vec<usize> {
    let loss = |ply: usize| loss(&evaluations[ply], &evaluations[ply + 1]);
    let erred = (0..moves.len()).filter(|&ply| evaluations[ply].line.first() != Some(&moves[ply]));
    let mut plies: Vec<usize> = erred.filter(|&ply| DOUBTFUL.contains(&loss(ply))).collect();
    plies.sort_by(|&one, &other| loss(one).total_cmp(&loss(other)));
    plies.truncate(evaluations.len().div_ceil(POSITIONS_PER_LOOK));
    plies
}

/// An engine, with the game that it is asked about.
struct Analyst<'a, R> {
    engine: &'a mut Engine,
    positions: Vec<R>,
    moves: Vec<String>,
    ends_drawn: bool,
    limits: &'a Limits,
    warn: &'a dyn Fn(String),
    is_wanted: &'a dyn Fn() -> bool,
}

impl<'a, R: Rules> Analyst<'a, R> {
    fn new(
        engine: &'a mut Engine,
        history: &History<R>,
        limits: &'a Limits,
        warn: &'a dyn Fn(String),
        is_wanted: &'a dyn Fn() -> bool,
    ) -> Result<Self, Error> {
        engine.set_history(history)?;
        engine.set(Setting::UnscaledScores)?;
        let positions =
            history.steps().map(|(position, _)| position).chain([history.position().clone()]).collect();
        let ends_drawn = history.ending().is_some_and(|ending| ending.outcome == Outcome::Draw);
        Ok(Self { engine, positions, moves: history.move_texts(), ends_drawn, limits, warn, is_wanted })
    }

    /// Of the position before the move at `ply`, choosing among some moves or, with none given, all.
    fn evaluation(&mut self, ply: usize, share: u32, among: Vec<String>) -> Result<Evaluation, Error> {
        if ply == self.moves.len() && self.ends_drawn {
            return Ok(Evaluation::new(Score::Centipawns(0), Vec::new()));
        }
        let (mut evaluation, bound) = self.search(ply, None, share, among)?;
        // A move that came to the front just as time ran out has only arbitrary replies behind it.
        if bound != Bound::Exact && !evaluation.line.is_empty() {
            let (reply, _) = self.search(ply, Some(&evaluation.line[0]), BRIEF.min(share / 2), Vec::new())?;
            evaluation.line.splice(1.., reply.line);
        }
        Ok(evaluation)
    }

    /// Searches the position at `ply`, or the one after a move `from_there`.
    fn search(
        &mut self,
        ply: usize,
        from_there: Option<&str>,
        share: u32,
        among: Vec<String>,
    ) -> Result<(Evaluation, Bound), Error> {
        if !(self.is_wanted)() {
            return Err(Error::new("the review was called off"));
        }
        // Only the moves that could still be repeated matter, and the fifty-move rule bounds those.
        let from = ply - ply.min(self.positions[ply].reversible_plies().min(100) as usize);
        let moves: Vec<&str> = self.moves[from..ply].iter().map(String::as_str).chain(from_there).collect();
        self.engine.set_position(Some(&self.positions[from].fen()), &moves)?;
        let limits = Limits {
            search_moves: among,
            nodes: self.limits.nodes.map(|nodes| nodes.saturating_mul(share.into()).div_ceil(FULL.into())),
            move_time: self.limits.move_time.map(|time| (time * share / FULL).max(Duration::from_millis(1))),
            ..self.limits.clone()
        };
        let mut found = (Evaluation::new(Score::Centipawns(0), Vec::new()), Bound::Exact);
        for report in self.engine.search_to_wait_for(&limits)?.reports() {
            match report {
                Report::Line(line) => found = (Evaluation::new(line.score, line.moves), line.bound),
                Report::Warning(text) => (self.warn)(text),
                _ => {}
            }
        }
        Ok(found)
    }
}
