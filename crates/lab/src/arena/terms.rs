//! What a match is: who plays, from which openings, and under which rules.

use rand::SeedableRng;
use tabiya_core::game::turf_wars::Half;
use tabiya_core::game::{History, Random, Rules, Variant};

use super::{Schedule, Sprt};
use crate::referee::{Adjudication, EngineSpec, Log, OpeningSet, Pace, random_opening};

/// An engine, and the limits that it plays under.
#[derive(Clone, Debug)]
pub struct Contestant {
    pub engine: EngineSpec,
    pub pace: Pace,
}

impl Contestant {
    /// Empty until [`check_engines`](super::check_engines) has run, unless the user gave one.
    pub fn name(&self) -> &str {
        self.engine.name.as_deref().unwrap_or_default()
    }
}

pub enum Openings {
    File(OpeningSet),
    Random { seed: u64, plies: usize },
}

impl Openings {
    pub fn get<R: Rules>(&self, number: u64, variant: Variant) -> History<R> {
        match self {
            Self::File(openings) => openings.opening(number),
            Self::Random { seed, plies } => {
                let mut random = Random::seed_from_u64(seed.rotate_left(32) ^ number);
                random_opening(History::new(R::random_start(variant, &mut random)), *plies, &mut random)
            }
        }
    }
}

pub struct Match {
    pub contestants: Vec<Contestant>,
    pub schedule: Schedule,
    pub variant: Variant,
    pub openings: Openings,
    /// Each fixture is a whole match with halves of this length, and not one game.
    pub halves: Option<Half>,
    pub adjudication: Adjudication,
    pub sprt: Option<Sprt>,
    pub concurrency: usize,
    /// The PGN gives the nodes of each move.
    pub records_nodes: bool,
    pub log: Option<Log>,
}
