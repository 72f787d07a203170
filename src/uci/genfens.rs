//! Openings for OpenBench's data generation.

use std::io::{self, Write};
use std::path::Path;

use rand::{RngExt, SeedableRng};

use super::answers::Answers;
use crate::game::chess::Chess;
use crate::game::{History, Random, Rules, Variant};
use crate::protocol::GenFens;
use crate::referee::{OpeningSet, random_opening};

/// Random moves after a book's position, and after the starting position.
const PLIES_AFTER_BOOK: std::ops::Range<usize> = 2..4;
const PLIES_FROM_START: std::ops::Range<usize> = 8..10;

pub fn answer(request: &GenFens, answers: &mut Answers<impl Write>) -> io::Result<()> {
    // Read as Chess960, an ordinary position keeps its rights and its FEN.
    let book = request
        .book
        .as_ref()
        .map(|path| OpeningSet::read::<Chess>(Path::new(path), Variant::Chess960, usize::MAX));
    let book = match book.transpose() {
        Ok(book) => book,
        Err(cause) => return answers.error(cause),
    };
    let mut random = Random::seed_from_u64(request.seed);
    (0..request.count).try_for_each(|_| {
        let (start, plies) = match &book {
            Some(book) => (book.opening(random.random()), PLIES_AFTER_BOOK),
            None => (History::new(Chess::start(Variant::Chess)), PLIES_FROM_START),
        };
        let opening = random_opening(start, random.random_range(plies), &mut random);
        answers.text(format_args!("genfens {}", opening.position().fen()))
    })
}
