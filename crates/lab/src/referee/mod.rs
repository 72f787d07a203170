//! One game between two players, each in this process or a UCI child: openings, clocks and adjudication.

mod adjudication;
mod audition;
mod child;
mod clock;
mod game;
mod local;
mod openings;
mod options;
mod remarks;
mod tether;
mod uci_player;

use std::time::Duration;

pub use adjudication::{Adjudged, Adjudication, DrawRule, ResignRule, TablebaseRule};
pub use audition::Audition;
pub use child::{Child, Log, OWN_PROGRAM, Program};
pub use clock::Pace;
pub use game::{Conclusion, Referee};
pub use local::LocalPlayer;
pub use openings::{OpeningSet, random_opening};
use tabiya_core::game::{History, Rules};
use tabiya_engine::{Limits, Score};
pub use uci_player::{EngineSpec, UciPlayer};

/// A move, and what its player thought of it.
#[derive(Clone, Copy, Debug)]
pub struct Choice<M> {
    pub mv: M,
    /// The score, and the depth that it was found at.
    pub evaluation: Option<(Score, u32)>,
    /// The positions searched, if the player told.
    pub nodes: Option<u64>,
}

/// Why a player gave no move. Each reads on from the player's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("cannot be started: {0}")]
    Unstartable(String),
    #[error("disconnects")]
    Disconnected,
    #[error("stalls")]
    Stalled,
    #[error("loses on time")]
    Late,
    #[error("makes an illegal move: {0}")]
    IllegalMove(String),
}

/// How long to wait for a move.
#[derive(Clone, Copy, Debug)]
pub enum Patience {
    /// After this long, the player has overstepped its time.
    Timed(Duration),
    /// It has no time to keep to, but after this long it is taken to hang.
    Untimed(Duration),
}

impl Patience {
    /// For a search by depth or nodes, unless the user says otherwise.
    pub const USUAL: Self = Self::Untimed(Duration::from_secs(600));
}

/// Something that chooses moves.
pub trait Player<R: Rules> {
    /// A legal move. The game must not be over.
    fn choose(
        &mut self,
        history: &History<R>,
        limits: &Limits,
        patience: Patience,
    ) -> Result<Choice<R::Move>, Fault>;

    /// The player has moved, and may think on the opponent's time. `limits` are those of its next move.
    fn ponder(&mut self, _history: &History<R>, _limits: &Limits) {}
}
