//! A game as the page names it, and all that the page needs to show it.

use rand::RngExt;
use serde::Deserialize;
use serde_json::{Value, json};
use shakmaty::Role;

use super::{Answer, Refusal};
use crate::game::{Ending, History, Layout, Outcome, Rule, Rules, Scenic, Variant, unseeded};

/// More than the fifty-move rule lets a game of chess have.
pub const MOST_PLIES: usize = 12_000;

/// Evaluates `$body` with `$rules` standing for the rules of `$variant`.
macro_rules! with_rules {
    ($variant:expr, $rules:ident => $body:expr) => {
        $crate::game::with_game!($variant, G => {
            type $rules = <G as $crate::game::Game>::Rules;
            $body
        })
    };
}
pub(super) use with_rules;

#[derive(Deserialize)]
pub struct Played {
    pub variant: Variant,
    /// The usual start if there is none.
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

impl Played {
    pub fn history<R: Rules>(&self) -> Result<History<R>, Refusal> {
        if self.moves.len() > MOST_PLIES {
            return Err(Refusal(format!("the game is too long: the limit is {MOST_PLIES} plies")));
        }
        let start = self.fen.as_ref().map(|fen| R::parse(fen, self.variant)).transpose()?;
        let mut history =
            History::new(start.map_or_else(|| R::start(self.variant), |parsed| parsed.position));
        self.moves.iter().try_for_each(|text| history.play_text(text))?;
        Ok(history)
    }
}

#[derive(Deserialize)]
pub struct NewGame {
    variant: Variant,
    /// The toss, in a game that begins with one. Otherwise chance chooses among a variant's starts.
    heads: Option<bool>,
}

pub fn start(NewGame { variant, heads }: NewGame) -> Answer {
    let heads = heads.unwrap_or_else(|| unseeded().random());
    Ok(with_rules!(variant, R => match R::after_toss(heads) {
        Some(start) => json!({ "fen": start.fen(), "heads": heads }),
        None => json!({ "fen": R::random_start(variant, &mut unseeded()).fen() }),
    }))
}

pub fn view(played: Played) -> Answer {
    with_rules!(played.variant, R => Ok(describe(&played.history::<R>()?)))
}

fn describe<R: Scenic>(history: &History<R>) -> Value {
    let now = history.position();
    let mut frames = vec![frame(history.start(), Value::Null)];
    for (before, mv) in history.steps() {
        let mut after = before.clone();
        after.play_or_pass(mv);
        let arrival = json!({
            "number": before.move_number(),
            "san": mv.map_or("--".into(), |mv| before.san(mv)),
            "journeys": mv.map(|mv| before.journeys(mv)).unwrap_or_default(),
            "taken": taken(&before.layout(), &after.layout()),
        });
        frames.push(frame(&after, arrival));
    }
    let ending = history.official_ending();
    let legal = now.legal_moves().into_iter().filter(|_| ending.is_none());
    let routes = legal.flat_map(|mv| {
        now.routes(mv).into_iter().map(move |steps| json!({ "move": now.move_text(mv), "steps": steps }))
    });
    let worths =
        Role::ALL.into_iter().filter_map(|role| Some((role.char().to_string(), R::worth(role)? / 100)));
    json!({
        "cells": R::cells(),
        "worths": worths.collect::<Value>(),
        "frames": frames,
        "routes": routes.collect::<Value>(),
        "ending": ending.map(announce),
        "onTime": on_time(now),
    })
}

fn frame<R: Scenic>(position: &R, arrival: Value) -> Value {
    json!({ "fen": position.fen(), "placement": position.layout(), "check": position.check(), "arrival": arrival })
}

/// The man that the side now to move has lost.
fn taken(before: &Layout, after: &Layout) -> Option<char> {
    let is_victims = |man: &char| man.is_uppercase() == after.turn.is_white();
    before
        .men
        .iter()
        .find(|&(square, man)| is_victims(man) && after.men.get(square) != Some(man))
        .map(|(_, &man)| man)
}

/// An ending in the words of players, which are not always those of engines.
pub fn announce(Ending { outcome, rule }: Ending) -> Value {
    let cause = match rule {
        Rule::InsufficientMaterial => "insufficient material".into(),
        Rule::Repetition => "threefold repetition".into(),
        Rule::FiftyMoves => "fifty moves without a capture or a pawn move".into(),
        _ => rule.to_string(),
    };
    let reason = match (outcome, rule) {
        (Outcome::Win(side), Rule::LateTurn) => {
            format!("{:?} took too long over a turn, and concedes a goal", !side)
        }
        (Outcome::Win(side), _) => format!("{side:?} wins by {cause}"),
        (Outcome::Draw, _) => format!("Draw by {cause}"),
    };
    verdict(outcome, &reason)
}

/// How the game ends if the mover's time runs out.
fn on_time<R: Rules>(position: &R) -> Value {
    let late = position.turn();
    let outcome = position.outcome_on_time(late);
    let reason = match outcome {
        Outcome::Win(side) => format!("{side:?} wins on time"),
        Outcome::Draw => format!("Draw: {late:?} is out of time, and {:?} cannot mate", !late),
    };
    verdict(outcome, &reason)
}

pub fn verdict(outcome: Outcome, reason: &str) -> Value {
    let winner = if let Outcome::Win(side) = outcome { Some(side.to_string()) } else { None };
    json!({ "winner": winner, "reason": reason })
}

#[derive(Deserialize)]
pub struct Composition {
    variant: Variant,
    placement: Layout,
}

pub fn compose(Composition { variant, placement }: Composition) -> Answer {
    with_rules!(variant, R => {
        let position = R::parse(&R::compose(&placement), variant).map_err(|error| Refusal(error.cause().into()))?.position;
        match position.ending() {
            Some(ending) => Err(Refusal(format!("the game is already over, by {}", ending.rule))),
            None => Ok(json!({ "fen": position.fen() })),
        }
    })
}
