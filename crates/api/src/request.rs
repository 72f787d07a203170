//! The requests, as they are read.

use std::time::Duration;

use serde::Deserialize;
use tabiya_core::game::Variant;
use tabiya_engine::{Clock, Limits};

use crate::position::Position;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", deny_unknown_fields)]
pub enum Request {
    SetOption {
        name: String,
        value: serde_json::Value,
    },
    NewGame,
    Describe {
        #[serde(default)]
        position: Position,
    },
    Move {
        #[serde(default)]
        position: Position,
        #[serde(default)]
        limits: Limit,
        /// A rating, or none for full strength.
        level: Option<i32>,
        #[serde(default)]
        human: bool,
    },
    Analyse {
        #[serde(default)]
        position: Position,
        #[serde(default)]
        limits: Limit,
        lines: Option<i32>,
    },
    Evaluate {
        #[serde(default)]
        variant: Variant,
        fens: Vec<String>,
        /// With none, nothing is searched.
        depth: Option<u32>,
    },
    Review {
        pgn: String,
        nodes: Option<u64>,
    },
}

/// Times are in milliseconds.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limit {
    depth: Option<u32>,
    nodes: Option<u64>,
    mate: Option<u32>,
    time: Option<f64>,
    /// The mover's time left, and its increment.
    clock: Option<[f64; 2]>,
}

impl From<Limit> for Limits {
    fn from(Limit { depth, nodes, mate, time, clock }: Limit) -> Self {
        let duration = |milliseconds: f64| Duration::from_millis(milliseconds as u64);
        let clock = clock
            .map(|[left, increment]| Clock { remaining: duration(left), increment: duration(increment) });
        Self {
            depth,
            nodes,
            mate,
            move_time: time.map(duration),
            white: clock,
            black: clock,
            ..Self::default()
        }
    }
}
