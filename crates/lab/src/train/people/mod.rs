//! People's games, as samples for the model of their moves, and as an exam for it.
//!
//! The model itself is fitted by `scripts/human_model.py`.

mod exam;
mod samples;

pub use exam::Exam;
pub use samples::{Quotas, Shard};
use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{ByColor, History, Rules, Variant};
use tabiya_core::human::Mover;
use tabiya_record::{Flaw, RawGame, Tags, TimeControl};

/// A game between people.
pub struct RatedGame {
    pub history: History<Chess>,
    pub names: ByColor<Option<String>>,
    /// `None` for a side that has no rating, or whose moves are to be left out.
    pub movers: ByColor<Option<Mover>>,
}

impl RatedGame {
    pub fn new(game: RawGame) -> Result<Self, Flaw> {
        let record = game.resolve_as_tagged::<Chess>(Variant::Chess)?;
        let (tags, seconds) = (&record.tags, seconds(&record.tags));
        let mover = |rating| seconds.map_or(Mover::rapid(rating), |seconds| Mover { rating, seconds });
        Ok(Self {
            history: record.tree.history(),
            names: ByColor::new_with(|side| tags.player(side).map(String::from)),
            movers: ByColor::new_with(|side| tags.rating(side).map(mover)),
        })
    }

    /// Shows each move of a rated side, with the game up to it.
    fn replay(&self, mut seen: impl FnMut(&History<Chess>, Mover, Move)) {
        let mut so_far = History::new(self.history.start().clone());
        for &played in self.history.moves() {
            if let Some((mover, mv)) = self.movers.get(so_far.position().turn()).zip(played) {
                seen(&so_far, mover, mv);
            }
            so_far.play_or_pass(played);
        }
    }
}

/// The time for forty moves.
fn seconds(tags: &Tags) -> Option<u32> {
    let control =
        tags.get("TimeControl")?.parse::<TimeControl>().ok().filter(|control| control.period.is_none())?;
    (control.base + 40 * control.increment).as_secs().try_into().ok()
}
