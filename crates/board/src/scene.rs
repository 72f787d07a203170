//! All that the page needs to show a position, and to take a move in it.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use serde::{Deserialize, Serialize};
use shakmaty::Role;
use tabiya_core::game::{Cell, History, Layout, Rules, Scenic, Step, Variant};
use tabiya_core::with_rules;
use tabiya_engine::host::unseeded;
use tabiya_record::Opening;

use super::played::{Played, Ply};
use super::verdict::Verdict;
use super::{Answer, Refusal};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Toss {
    variant: Variant,
    /// In a game that begins with a toss. Otherwise chance chooses among a variant's starts.
    heads: Option<bool>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Start {
    fen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    heads: Option<bool>,
}

pub fn start(Toss { variant, heads }: Toss) -> Answer<Start> {
    let heads = heads.unwrap_or_else(|| unseeded().random());
    Ok(with_rules!(variant, R => match R::after_toss(heads) {
        Some(start) => Start { fen: start.fen(), heads: Some(heads) },
        None => Start { fen: R::random_start(variant, &mut unseeded()).fen(), heads: None },
    }))
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Composition {
    variant: Variant,
    placement: Layout,
}

pub fn compose(Composition { variant, placement }: Composition) -> Answer<Start> {
    with_rules!(variant, R => {
        let position = R::parse(&R::compose(&placement), variant).map_err(|error| Refusal(error.cause().into()))?.position;
        match position.ending() {
            Some(ending) => Err(Refusal(format!("the game is already over, by {}", ending.rule))),
            None => Ok(Start { fen: position.fen(), heads: None }),
        }
    })
}

/// One way to make a move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Route {
    #[serde(flatten)]
    ply: Ply,
    steps: Vec<Step>,
    /// Where the man stands that it captures.
    victim: Option<String>,
}

/// A position, and the move that led to it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Frame {
    fen: String,
    placement: Layout,
    check: Option<String>,
    arrival: Option<Arrival>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Arrival {
    number: u32,
    san: String,
    journeys: Vec<[String; 2]>,
    taken: Option<char>,
}

/// The squares, and the ways on from the last position.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Stage {
    cells: Vec<Cell>,
    /// In pawns, by FEN's small letters.
    #[cfg_attr(test, ts(type = "Record<string, number>"))]
    worths: BTreeMap<char, i32>,
    routes: Vec<Route>,
    ending: Option<Verdict>,
    on_time: Verdict,
}

/// The last position of a line.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scene {
    #[serde(flatten)]
    stage: Stage,
    #[serde(flatten)]
    frame: Frame,
    /// The men that were captured on the way.
    taken: Vec<char>,
    opening: Option<Opening>,
}

/// A draw that could be claimed leaves the moves on offer, since analysis may go on.
pub fn scene(played: Played) -> Answer<Scene> {
    with_rules!(played.variant, R => {
        let history = played.history::<R>()?;
        let mut frames = frames(&history);
        let taken = frames.iter().filter_map(|frame| frame.arrival.as_ref()?.taken).collect();
        let frame = frames.swap_remove(history.plies());
        Ok(Scene { stage: stage(&played, &history), frame, taken, opening: Opening::of_game(&history) })
    })
}

fn stage<R: Scenic>(played: &Played, history: &History<R>) -> Stage {
    let (now, mut routes) = (history.position(), Vec::new());
    for mv in now.legal_moves() {
        for steps in now.routes(mv) {
            let captures = steps.iter().any(|step| matches!(step, Step::Capture(_)));
            let victim = captures.then(|| loss(&now.layout(), &now.after(mv).layout())).flatten();
            routes.push(Route {
                ply: Ply::new(now, Some(mv)),
                steps,
                victim: victim.map(|(square, _)| square),
            });
        }
    }
    Stage {
        cells: R::cells(),
        worths: Role::ALL.into_iter().filter_map(|role| Some((role.char(), R::worth(role)? / 100))).collect(),
        routes,
        ending: played.ending(history).map(|ending| Verdict::of(ending, played.in_match)),
        on_time: Verdict::on_time(now),
    }
}

fn frames<R: Scenic>(history: &History<R>) -> Vec<Frame> {
    let frame = |position: &R| Frame {
        fen: position.fen(),
        placement: position.layout(),
        check: position.check(),
        arrival: None,
    };
    let mut frames = vec![frame(history.start())];
    for (ply, (mut position, mv)) in history.steps().enumerate() {
        let Ply { number, san, .. } = Ply::new(&position, mv);
        let journeys = mv.map(|mv| position.journeys(mv)).unwrap_or_default();
        position.play_or_pass(mv);
        let after = frame(&position);
        let taken = loss(&frames[ply].placement, &after.placement).map(|(_, man)| man);
        frames.push(Frame { arrival: Some(Arrival { number, san, journeys, taken }), ..after });
    }
    frames
}

/// The man that the side now to move has lost, and where he stood.
fn loss(before: &Layout, after: &Layout) -> Option<(String, char)> {
    let is_victims = |man: &char| man.is_uppercase() == after.turn.is_white();
    let gone = before.men.iter().find(|&(square, man)| is_victims(man) && after.men.get(square) != Some(man));
    gone.map(|(square, &man)| (square.clone(), man))
}

/// For the side that is waiting: each taking up and setting down that some move of the opponent's would allow.
pub fn premoves(played: Played) -> Answer<Vec<Vec<Step>>> {
    with_rules!(played.variant, R => {
        let (now, mut found) = (played.history::<R>()?.position().clone(), BTreeSet::new());
        for after in now.legal_moves().into_iter().map(|mv| now.after(mv)) {
            for steps in after.legal_moves().into_iter().flat_map(|mv| after.routes(mv)) {
                if let [Step::Pick(from), Step::Move(to) | Step::Capture(to), ..] = &steps[..] {
                    found.insert((from.clone(), to.clone()));
                }
            }
        }
        Ok(found.into_iter().map(|(from, to)| vec![Step::Pick(from), Step::Move(to)]).collect())
    })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attempt {
    game: Played,
    /// The targets of the steps so far.
    tried: Vec<String>,
    /// Whether the last of them was on offer.
    taken: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Advice {
    advice: Option<&'static str>,
}

pub fn advise(Attempt { game, tried, taken }: Attempt) -> Answer<Advice> {
    let tried: Vec<&str> = tried.iter().map(String::as_str).collect();
    with_rules!(game.variant, R => {
        let history = game.history::<R>()?;
        let now = history.position();
        Ok(Advice { advice: if taken { now.caution(&tried) } else { now.objection(&tried) } })
    })
}
