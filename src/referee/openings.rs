//! Where games start: the lines of an EPD or PGN file, or a few random moves.

use std::fs::File;
use std::path::Path;

use rand::seq::{IndexedRandom, SliceRandom};

use crate::files::{FileError, InFile};
use crate::game::{History, Random, Rules, Variant};
use crate::protocol::Setup;
use crate::record::{epd, pgn_games};
use crate::text::file_lines;

/// The openings of one file, none of them a finished game.
pub struct OpeningSet {
    variant: Variant,
    /// Kept as text, which is several times smaller than a position: books run to millions of lines.
    openings: Vec<Setup>,
    /// What was skipped or repaired while reading.
    pub warnings: Vec<FileError>,
}

impl OpeningSet {
    /// Reads PGN, with games cut after `plies`, or else EPD.
    pub fn read<R: Rules>(path: &Path, variant: Variant, plies: usize) -> Result<Self, FileError> {
        let mut book = Self { variant, openings: Vec::new(), warnings: Vec::new() };
        let mut lines = file_lines(File::open(path).in_file(path)?).peekable();
        let starts_like_pgn =
            lines.peek().is_some_and(|line| line.as_ref().is_ok_and(|line| line.text.starts_with('[')));
        if starts_like_pgn || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"))
        {
            for game in pgn_games(lines) {
                let game = game.map_err(|flaw| flaw.in_file(path))?;
                let (line, tagged) = (game.line, game.variant().map_err(|flaw| flaw.in_file(path))?);
                if let Some(other) = tagged.filter(|&tagged| tagged != variant && tagged != variant.game()) {
                    return Err(FileError::at_line(
                        path,
                        line,
                        format!("this is a game of {other}, not of {variant}"),
                    ));
                }
                let record = game.resolve::<R>(variant, plies).map_err(|flaw| flaw.in_file(path))?;
                book.add(&record.tree.history(), path, line);
                book.warnings.extend(record.warnings.into_iter().map(|flaw| flaw.in_file(path)));
            }
        } else {
            for item in epd::read::<R>(lines, variant) {
                match item {
                    epd::Item::Position(epd) => book.add(&History::new(epd.position), path, epd.line),
                    epd::Item::Warning(flaw) => book.warnings.push(flaw.in_file(path)),
                    epd::Item::Error(flaw) => return Err(flaw.in_file(path)),
                }
            }
        }
        if book.openings.is_empty() {
            Err(FileError::new(path, "it holds no opening that can be played"))
        } else {
            Ok(book)
        }
    }

    fn add<R: Rules>(&mut self, history: &History<R>, path: &Path, line: usize) {
        match history.ending() {
            Some(ending) => self.warnings.push(FileError::at_line(
                path,
                line,
                format!("skipped, since it ends in {}", ending.rule),
            )),
            None => self.openings.push(Setup::of(history)),
        }
    }

    pub fn shuffle(&mut self, random: &mut Random) {
        self.openings.shuffle(random);
    }

    /// The opening with this number, starting over after the last. `R` must be what the book was read with.
    pub fn opening<R: Rules>(&self, number: u64) -> History<R> {
        const CHECKED: &str = "the book holds only what it has played through";
        let Setup { fen, moves } = &self.openings[(number % self.openings.len() as u64) as usize];
        let start = fen.as_ref().map(|fen| R::parse(fen, self.variant).expect(CHECKED).position);
        let mut history = History::new(start.unwrap_or_else(|| R::start(self.variant)));
        moves.split_whitespace().for_each(|text| history.play_text(text).expect(CHECKED));
        history
    }
}

/// `history`, which must not be over, followed by up to `plies` random moves that do not end the game.
///
/// Moves that leave no piece to be taken are preferred, so that few openings are decided before they begin.
pub fn random_opening<R: Rules>(mut history: History<R>, plies: usize, random: &mut Random) -> History<R> {
    /// After so many tries, a move may leave a piece to be taken.
    const TRIES: usize = 12;
    let is_calm = |position: &R| {
        position.legal_moves().iter().all(|&mv| position.after(mv).material() + 1 >= position.material())
    };
    for _ in 0..plies {
        let moves = history.position().legal_moves();
        let tried = moves.sample(random, TRIES).map(|&mv| {
            let mut longer = history.clone();
            longer.play(mv);
            longer
        });
        let mut playable = tried.filter(|longer| longer.ending().is_none()).peekable();
        let Some(first) = playable.peek().cloned() else { break };
        history = playable.find(|longer| is_calm(longer.position())).unwrap_or(first);
    }
    history
}
