//! Openings for OpenBench's data generation.

use std::path::Path;

use rand::{RngExt, SeedableRng};
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{History, Random, Rules, Variant};
use tabiya_engine::protocol::GenFens;

use crate::referee::{OpeningSet, random_opening};

/// Random moves after a book's position, and after the starting position.
const PLIES_AFTER_BOOK: std::ops::Range<usize> = 2..4;
const PLIES_FROM_START: std::ops::Range<usize> = 8..10;
/// At least so many of a book's openings are drawn, since those that are finished games are dropped.
const SMALLEST_SAMPLE: usize = 1000;

/// OpenBench waits only 15 s for the first answer, and its books have millions of lines, so the book is sampled.
pub fn openings(request: &GenFens) -> Result<Box<dyn Iterator<Item = String>>, String> {
    let mut random = Random::seed_from_u64(request.seed);
    let size = usize::try_from(request.count).unwrap_or(usize::MAX).max(SMALLEST_SAMPLE);
    // Read as Chess960, an ordinary position keeps its rights and its FEN.
    let book = request.book.as_ref().map(|path| {
        OpeningSet::sample::<Chess>(Path::new(path), Variant::Chess960, size, Random::from_rng(&mut random))
    });
    let book = book.transpose().map_err(|cause| cause.to_string())?;
    Ok(Box::new((0..request.count).map(move |number| {
        let (start, plies) = match &book {
            Some(book) => (book.opening(number), PLIES_AFTER_BOOK),
            None => (History::new(Chess::start(Variant::Chess)), PLIES_FROM_START),
        };
        random_opening(start, random.random_range(plies), &mut random).position().fen()
    })))
}
