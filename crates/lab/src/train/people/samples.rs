//! A file of samples: the facts about positions and their moves, and which move was played.

use std::collections::HashMap;

use tabiya_core::game::chess::ChessGame;
use tabiya_core::game::{Color, History, Rules, scramble};
use tabiya_core::human::{FEATURE_SET, MOVE_SIZES, Mind, POSITION_SIZES, Situation, UNIT, row_counts};

use super::RatedGame;

const MAGIC: &[u8; 8] = b"TABIYAHS";
const VERSION: u32 = 1;
/// A few keen players have thousands of games, and their openings would pass for everyone's.
const GAMES_A_PLAYER: u32 = 150;
/// One position in so many is shown without the moves that led to it, as a FEN would be.
const FORGOTTEN: u64 = 32;

/// How many games each player has had.
#[derive(Default)]
pub struct Quotas(HashMap<String, u32>);

impl Quotas {
    /// Leaves out the moves of a player who has had enough.
    pub fn apply(&mut self, game: &mut RatedGame) {
        for side in Color::ALL {
            let Some(name) = game.names.get(side) else { continue };
            let games = self.0.entry(name.clone()).or_default();
            *games += 1;
            game.movers.get_mut(side).take_if(|_| *games > GAMES_A_PLAYER);
        }
    }
}

/// The samples of some games. `docs/formats.md` has the layout.
#[derive(Default)]
pub struct Shard {
    positions: Vec<u8>,
    moves: Vec<u8>,
    counts: [usize; 2],
}

impl Shard {
    /// With a `mind`, the moves that it likes are searched too.
    pub fn add(&mut self, game: &RatedGame, evaluator: &mut ChessGame, mut mind: Option<&mut Mind>) {
        game.replay(|history, mover, played| {
            let position = history.position();
            let is_forgotten = scramble(position.key() ^ mover.rating as u64).is_multiple_of(FORGOTTEN);
            let history = if is_forgotten { &History::new(position.clone()) } else { history };
            let situation = Situation::new(history, evaluator);
            let place = situation.moves.iter().position(|&mv| mv == played);
            let Some(place) = place.filter(|_| situation.moves.len() > 1) else { return };
            let moves = match &mut mind {
                Some(mind) => mind.considered(history, &situation, mover),
                None => situation.move_inputs(&[]),
            };
            situation.position_inputs(mover).write(&mut self.positions);
            self.positions
                .extend([moves.len(), place].iter().flat_map(|&number| (number as u16).to_le_bytes()));
            moves.iter().for_each(|inputs| inputs.write(&mut self.moves));
            self.counts = [self.counts[0] + 1, self.counts[1] + moves.len()];
        });
    }

    pub fn positions(&self) -> usize {
        self.counts[0]
    }

    /// The file, in parts.
    pub fn into_bytes(self) -> [Vec<u8>; 3] {
        let mut words = vec![VERSION, FEATURE_SET, UNIT as u32];
        for (([rows, numbers], row_count), count) in
            [POSITION_SIZES, MOVE_SIZES].into_iter().zip(row_counts()).zip(self.counts)
        {
            words.extend([rows, numbers, row_count, count].map(|size| size as u32));
        }
        let header = MAGIC.iter().copied().chain(words.into_iter().flat_map(u32::to_le_bytes));
        [header.collect(), self.positions, self.moves]
    }
}
