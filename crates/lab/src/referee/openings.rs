//! Where games start: the lines of an EPD or PGN file, or a few random moves.

use std::collections::BTreeMap;
use std::path::Path;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use tabiya_core::game::{History, Random, Rules, Variant};
use tabiya_engine::protocol::Setup;
use tabiya_files::FileError;
use tabiya_record::{Encoding, FileLines, each_file, epd, pgn_games};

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
        Self::read_part::<R>(path, variant, plies, Part::Whole)
    }

    /// At most `size` of a file's openings, drawn at random and in a random order. Only those are played
    /// through or kept, and a larger sample starts with the smaller one.
    pub fn sample<R: Rules>(
        path: &Path,
        variant: Variant,
        size: usize,
        random: Random,
    ) -> Result<Self, FileError> {
        Self::read_part::<R>(path, variant, usize::MAX, Part::Sample(size, random))
    }

    fn read_part<R: Rules>(
        path: &Path,
        variant: Variant,
        plies: usize,
        mut part: Part,
    ) -> Result<Self, FileError> {
        let mut book = Self { variant, openings: Vec::new(), warnings: Vec::new() };
        each_file(path, Encoding::default(), &mut |name, lines| {
            book.add_file::<R>(name, lines, plies, &mut part)
        })?;
        if book.openings.is_empty() {
            Err(FileError::new(path, "it holds no opening that can be played"))
        } else {
            Ok(book)
        }
    }

    fn add_file<R: Rules>(
        &mut self,
        path: &Path,
        lines: FileLines<'_>,
        plies: usize,
        part: &mut Part,
    ) -> Result<(), FileError> {
        let (mut lines, variant) = (lines.peekable(), self.variant);
        let starts_like_pgn =
            lines.peek().is_some_and(|line| line.as_ref().is_ok_and(|line| line.text.starts_with('[')));
        if starts_like_pgn || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"))
        {
            for game in part.of(pgn_games(lines), Result::is_err) {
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
                self.add(&record.tree.history(), path, line);
                self.warnings.extend(record.warnings.into_iter().map(|flaw| flaw.in_file(path)));
            }
        } else {
            let entries = part.of(epd::entries(lines), |entry| matches!(entry, epd::Entry::Unreadable(_)));
            for item in entries.flat_map(|entry| entry.read::<R>(variant)) {
                match item {
                    epd::Item::Position(epd) => self.add(&History::new(epd.position), path, epd.line),
                    epd::Item::Warning(flaw) => self.warnings.push(flaw.in_file(path)),
                    epd::Item::Error(flaw) => return Err(flaw.in_file(path)),
                }
            }
        }
        Ok(())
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

    /// Makes the opening with this number the first. Those before it come last.
    pub fn start_at(&mut self, number: u64) {
        let place = (number % self.openings.len() as u64) as usize;
        self.openings.rotate_left(place);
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

/// How much of a file is read.
enum Part {
    Whole,
    Sample(usize, Random),
}

impl Part {
    /// A sample is the entries that draw the lowest lots. A fatal entry takes its place, so that it is reported.
    fn of<'a, T: 'a>(
        &mut self,
        entries: impl Iterator<Item = T> + 'a,
        is_fatal: fn(&T) -> bool,
    ) -> Box<dyn Iterator<Item = T> + 'a> {
        let &mut Self::Sample(size, ref mut random) = self else { return Box::new(entries) };
        let (mut kept, mut bar) = (BTreeMap::new(), u64::MAX);
        for entry in entries {
            if is_fatal(&entry) {
                return Box::new(std::iter::once(entry));
            }
            let lot: u64 = random.random();
            if lot < bar {
                kept.insert(lot, entry);
            }
            if kept.len() > size {
                bar = kept.pop_last().map_or(bar, |(lot, _)| lot);
            }
        }
        Box::new(kept.into_values())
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

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    fn sample(size: usize, seed: u64) -> Vec<usize> {
        Part::Sample(size, Random::seed_from_u64(seed)).of(0..20, |_| false).collect()
    }

    #[test]
    fn a_sample_is_fixed_by_its_seed_and_starts_every_larger_one() {
        let mut all = sample(99, 1);
        assert!(all.starts_with(&sample(5, 1)) && !all.starts_with(&sample(5, 2)));
        all.sort();
        assert!(all.into_iter().eq(0..20));
    }

    #[test]
    fn consecutive_seeds_draw_every_entry_equally_often() {
        let mut counts = [0; 20];
        (0..4000).flat_map(|seed| sample(2, 7 << 32 | seed)).for_each(|entry| counts[entry] += 1);
        assert!(counts.iter().all(|count| (330..470).contains(count)), "{counts:?}");
    }
}
