//! Counting move sequences, to check a move generator.

use tabiya_core::game::{Game, PositionError, Rules, Variant, perft_by_move, with_game};

pub struct Divide {
    /// What was mended in the position.
    pub repair: Option<String>,
    /// Each legal move, with the leaves under it. They are counted as they are asked for.
    pub moves: Box<dyn Iterator<Item = (String, u64)>>,
}

/// The customary suites have positions that no game could reach, so those are taken too.
pub fn divide(variant: Variant, fen: Option<&str>, depth: u32) -> Result<Divide, PositionError> {
    with_game!(variant, G => {
        let read = |fen| variant.infer(|variant| <G as Game>::Rules::parse_composed(fen, variant));
        let (position, repair) = fen.map(read).transpose()?.map(|parsed| (parsed.position, parsed.repair)).unzip();
        let position = position.unwrap_or_else(|| <G as Game>::Rules::start(variant));
        Ok(Divide { repair: repair.flatten(), moves: Box::new(perft_by_move::<G>(position, depth, || false)) })
    })
}
