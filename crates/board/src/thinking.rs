//! The questions that need one search. Each gets an engine of its own.

use std::time::Duration;

use crossbeam::channel::select;
use serde::{Deserialize, Serialize};
use tabiya_core::game::{Color, ColorName, History, Rules};
use tabiya_core::human::{Decision, imitable, is_hopeless};
use tabiya_core::with_rules;
use tabiya_engine::host::unseeded;
use tabiya_engine::{Clock, Engine, Likelihood, Limits, Line, Report, Setting};
use tabiya_study::review::{GameReview, plain_review};

use super::analysis::EngineLine;
use super::played::Played;
use super::{Answer, Asker, Refusal};

const LONGEST_THOUGHT: Duration = Duration::from_secs(60);
/// Milliseconds of each move that are lost between the page's clock and the search.
const OVERHEAD: i32 = 100;
const LINES: i32 = 3;
const REVIEW_NODES: u64 = 50_000;
const DRAW_OFFER_NODES: u64 = 200_000;
/// The engine plays on if it stands better than this, in centipawns.
const SLIGHT_LEAD: i32 = 30;
struct Found {
    best: Option<String>,
    /// The last of each rank.
    lines: Vec<Line>,
    /// Empty unless the engine played as a person.
    likely: Vec<Likelihood>,
}

impl Asker {
    fn search(&self, engine: &mut Engine, limits: &Limits) -> Answer<Found> {
        let (search, mut lines, mut likely) =
            (engine.search_to_wait_for(limits)?, Vec::<Line>::new(), Vec::new());
        loop {
            select! {
                recv(self.0) -> _ => return Err(Refusal("nobody is waiting".into())),
                recv(search.reports) -> report => match report? {
                    Report::Best { best, .. } => return Ok(Found { best, lines, likely }),
                    Report::Likely(moves) => likely = moves,
                    Report::Line(line) => {
                        lines.retain(|known| known.rank != line.rank);
                        lines.insert(line.rank - 1, line);
                    }
                    _ => {}
                },
            }
        }
    }
}

fn engine_at<R: Rules>(history: &History<R>) -> Answer<Engine> {
    let mut engine = Engine::new()?;
    engine.set_history(history)?;
    Ok(engine)
}

fn for_time(milliseconds: Option<u32>) -> Limits {
    let time =
        milliseconds.map_or(LONGEST_THOUGHT, |time| Duration::from_millis(time.into()).min(LONGEST_THOUGHT));
    Limits { move_time: Some(time), ..Limits::default() }
}

/// Times are in milliseconds.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Turn {
    game: Played,
    /// A rating, or none for full strength.
    level: Option<i32>,
    /// In chess, it plays as a person of that rating would.
    #[serde(default)]
    human: bool,
    time: Option<u32>,
    /// The mover's time left, and its increment.
    clock: Option<[u32; 2]>,
    #[serde(default)]
    contempt: i32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    r#move: String,
    /// Only from a person.
    manner: Option<Manner>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Manner {
    /// What the move would have taken.
    time: u32,
    /// In place of the move.
    resigns: bool,
    offers_draw: bool,
}

/// The review of a game of Turf Wars or Tri-D chess, which the library does not keep.
pub fn review(game: Played, asker: &Asker) -> Answer<GameReview> {
    let limits = Limits { nodes: Some(REVIEW_NODES), ..Limits::default() };
    with_rules!(game.variant, R => {
        Ok(plain_review(&mut Engine::new()?, &game.history::<R>()?, &limits, &|| asker.is_waiting())?)
    })
}

pub fn choose(turn: Turn, asker: &Asker) -> Answer<Choice> {
    with_rules!(turn.game.variant, R => choose_in(&turn.game.history::<R>()?, &turn, asker))
}

fn choose_in<R: Rules>(history: &History<R>, turn: &Turn, asker: &Asker) -> Answer<Choice> {
    let mut engine = engine_at(history)?;
    engine.set(Setting::UnscaledScores)?;
    engine.set(Setting::Contempt(turn.contempt))?;
    if let Some(rating) = turn.level {
        engine.set(Setting::LimitStrength(true))?;
        engine.set(Setting::Elo(rating))?;
        engine.set(Setting::PlaysLikePeople(turn.human))?;
    }
    let times = turn.clock.map(|times| times.map(|time| Duration::from_millis(time.into())));
    let clock = times.map(|[remaining, increment]| Clock { remaining, increment });
    if clock.is_some() {
        engine.set(Setting::MoveOverhead(OVERHEAD))?;
    }
    let Found { best, lines, likely } =
        asker.search(&mut engine, &Limits { white: clock, black: clock, ..for_time(turn.time) })?;
    let probabilities: Vec<f64> = likely.iter().map(|one| f64::from(one.millionths) / 1e6).collect();
    let mut manner = None;
    if let Some((rating, line)) = turn.level.zip(lines.first()).filter(|_| !likely.is_empty()) {
        let (position, score, random) = (history.position(), line.score.as_centipawns(), &mut unseeded());
        let decision = Decision { position, rating: imitable(rating), probabilities: &probabilities, score };
        // That score is of a move which will not be played, so the position that stands must be hopeless too.
        let resigns = decision.resigns(random) && is_hopeless(movers_lead(history, asker, true)?);
        manner = Some(Manner {
            time: decision.time(times, random).as_millis() as u32,
            resigns,
            offers_draw: decision.offers_draw(),
        });
    }
    Ok(Choice { r#move: best.ok_or(Refusal("the game is over".into()))?, manner })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    game: Played,
    /// The engine's.
    #[serde(with = "ColorName")]
    #[cfg_attr(test, ts(as = "ColorName"))]
    side: Color,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reply {
    accepted: bool,
}

/// In centipawns, by a short search at full strength.
fn movers_lead<R: Rules>(history: &History<R>, asker: &Asker, is_unscaled: bool) -> Answer<i32> {
    let mut engine = engine_at(history)?;
    if is_unscaled {
        engine.set(Setting::UnscaledScores)?;
    }
    let Found { lines, .. } =
        asker.search(&mut engine, &Limits { nodes: Some(DRAW_OFFER_NODES), ..Limits::default() })?;
    Ok(lines.first().map_or(0, |line| line.score.as_centipawns()))
}

pub fn answer_draw_offer(Offer { game, side }: Offer, asker: &Asker) -> Answer<Reply> {
    with_rules!(game.variant, R => {
        let history = game.history::<R>()?;
        let movers_lead = movers_lead(&history, asker, false)?;
        let lead = if side == history.position().turn() { movers_lead } else { -movers_lead };
        Ok(Reply { accepted: lead <= SLIGHT_LEAD })
    })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Study {
    game: Played,
    time: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lines {
    lines: Vec<EngineLine>,
}

pub fn lines(Study { game, time }: Study, asker: &Asker) -> Answer<Lines> {
    with_rules!(game.variant, R => {
        let history = game.history::<R>()?;
        let mut engine = engine_at(&history)?;
        engine.set(Setting::MultiPv(LINES))?;
        engine.set(Setting::UnscaledScores)?;
        let Found { lines, .. } = asker.search(&mut engine, &for_time(Some(time)))?;
        Ok(Lines { lines: lines.iter().filter_map(|line| EngineLine::new(history.position(), line)).collect() })
    })
}
