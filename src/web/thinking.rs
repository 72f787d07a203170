//! The questions that need one search. Each gets an engine of its own.

use std::time::Duration;

use crossbeam::channel::{Receiver, Sender, TryRecvError, bounded, select};
use serde::{Deserialize, Serialize};

use super::analysis::EngineLine;
use super::played::{Played, with_rules};
use super::{Answer, Refusal};
use crate::engine::{Clock, Engine, Likelihood, Limits, Line, Report};
use crate::game::chess::Chess;
use crate::game::{Color, ColorName, History, Rules, Scenic, Variant, unseeded};
use crate::human::{Decision, imitable, is_hopeless};
use crate::record::{Record, Tree};
use crate::review::{Judged, Judgement, Review, analyse};

const LONGEST_THOUGHT: Duration = Duration::from_secs(60);
/// Milliseconds of each move that are lost between the page's clock and the search.
const OVERHEAD: u32 = 100;
const LINES: usize = 3;
const DRAW_OFFER_NODES: u64 = 200_000;
/// The engine plays on if it stands better than this, in centipawns.
const SLIGHT_LEAD: i32 = 30;
const REVIEW_NODES: u64 = 100_000;

/// Whoever is waiting for an answer.
pub struct Asker(Receiver<()>);

struct Found {
    best: Option<String>,
    /// The last of each rank.
    lines: Vec<Line>,
    /// Empty unless the engine played as a person.
    likely: Vec<Likelihood>,
}

impl Asker {
    /// It has left once the sender is dropped.
    pub fn new() -> (Sender<()>, Self) {
        let (sender, receiver) = bounded(0);
        (sender, Self(receiver))
    }

    pub fn is_waiting(&self) -> bool {
        self.0.try_recv() == Err(TryRecvError::Empty)
    }

    fn search(&self, engine: &mut Engine, limits: &Limits) -> Answer<Found> {
        let (search, mut lines, mut likely) = (engine.search(limits)?, Vec::<Line>::new(), Vec::new());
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

pub fn choose(turn: Turn, asker: &Asker) -> Answer<Choice> {
    with_rules!(turn.game.variant, R => choose_in(&turn.game.history::<R>()?, &turn, asker))
}

fn choose_in<R: Rules>(history: &History<R>, turn: &Turn, asker: &Asker) -> Answer<Choice> {
    let mut engine = engine_at(history)?;
    engine.leave_scores_unscaled();
    engine.set_option("Contempt", &turn.contempt.to_string())?;
    if let Some(rating) = turn.level {
        engine.set_option("UCI_LimitStrength", "true")?;
        engine.set_option("UCI_Elo", &rating.to_string())?;
        engine.set_option("Style", if turn.human { "human" } else { "engine" })?;
    }
    let times = turn.clock.map(|times| times.map(|time| Duration::from_millis(time.into())));
    let clock = times.map(|[remaining, increment]| Clock { remaining, increment });
    if clock.is_some() {
        engine.set_option("Move Overhead", &OVERHEAD.to_string())?;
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
        engine.leave_scores_unscaled();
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
        engine.set_option("MultiPV", &LINES.to_string())?;
        engine.leave_scores_unscaled();
        let Found { lines, .. } = asker.search(&mut engine, &for_time(Some(time)))?;
        Ok(Lines { lines: lines.iter().filter_map(|line| EngineLine::new(history.position(), line)).collect() })
    })
}

/// A review that is made while the asker waits, and is not kept.
#[derive(Serialize)]
pub struct Reviewed {
    scorecards: [String; 2],
    moves: Vec<ReviewedMove>,
}

#[derive(Serialize)]
struct ReviewedMove {
    chances: f64,
    title: String,
    judgement: Option<&'static str>,
    symbol: Option<&'static str>,
    remark: Option<String>,
    line: Option<String>,
    journeys: Vec<[String; 2]>,
}

pub fn review(game: Played, asker: &Asker) -> Answer<Reviewed> {
    if game.variant.game() != Variant::Chess {
        return Err(Refusal("only games of chess can be reviewed".into()));
    }
    let (history, limits) =
        (game.history::<Chess>()?, Limits { nodes: Some(REVIEW_NODES), ..Limits::default() });
    let opinions = analyse(&mut Engine::new()?, &history, &limits, &drop, &|| asker.is_waiting())?;
    let mut tree = Tree::new(history.start().clone());
    tree.set_main_line(history.moves());
    let review = Review::new(1, Record::new(tree), &opinions);
    let one = |judged: &Judged| {
        let better = judged.judgement.and(judged.best_line.first());
        ReviewedMove {
            chances: judged.white_chances(),
            title: judged.title(),
            judgement: judged.judgement.map(Judgement::name),
            symbol: judged.judgement.map(Judgement::symbol),
            remark: judged.remark(),
            line: better.map(|_| judged.better_line()),
            journeys: better.map(|&mv| judged.position.journeys(mv)).unwrap_or_default(),
        }
    };
    Ok(Reviewed {
        scorecards: Color::ALL.map(|side| review.scorecard(side)),
        moves: review.moves.iter().map(one).collect(),
    })
}
