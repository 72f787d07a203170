//! The samples of some data files, streamed through a shuffle buffer.
//!
//! The files count as one long row of samples, cut into runs. An epoch takes the runs in a scattered order, so
//! a buffer holds a little of very many games, and each buffer is then shuffled.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::Zeroable;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tabiya_core::game::Random;
use tabiya_files::{FileError, InFile};

use super::{Sample, data_file};

/// One game in so many is held out. Whole games are, since a game's positions resemble each other.
const VALIDATION_STRIDE: usize = 200;
const MOST_VALIDATION_SAMPLES: usize = 1 << 20;
/// The samples of one read, and the runs in a buffer, which so takes 128 MiB.
const RUN: u64 = if cfg!(test) { 4 } else { 128 };
const RUNS_IN_A_BUFFER: u64 = if cfg!(test) { 16 } else { 1 << 15 };

/// Where one game's samples lie.
struct Extent {
    /// How many samples come before them in the dataset.
    first: u64,
    /// Counted over all files, as if they were joined.
    byte: u64,
}

struct Source {
    path: PathBuf,
    file: File,
    first_byte: u64,
}

pub struct Dataset {
    sources: Vec<Source>,
    games: Vec<Extent>,
    len: u64,
    pub validation: Vec<Sample>,
    /// Of all the samples, in their order.
    pub checksum: u32,
    seed: u64,
}

impl Dataset {
    /// Checks the files, and notes where their games lie. Unless `validation` names a file, some are held out.
    pub fn open(
        paths: &[PathBuf],
        validation: Option<&Path>,
        game: &str,
        seed: u64,
    ) -> Result<Self, FileError> {
        let (mut sources, mut games, mut held_out) = (Vec::new(), Vec::new(), Vec::new());
        let (mut len, mut first_byte, mut checksum) = (0, 0, crc32fast::Hasher::new());
        if let Some(path) = validation {
            let keep = |_, game: &[Sample]| {
                held_out.extend(game.iter().take(MOST_VALIDATION_SAMPLES - held_out.len()))
            };
            File::open(path).and_then(|file| data_file::scan(&file, game, keep)).in_file(path)?;
        }
        for path in paths {
            let (file, mut count) = (File::open(path).in_file(path)?, 0);
            let note = |byte: u64, samples: &[Sample]| {
                checksum.update(bytemuck::cast_slice(samples));
                if validation.is_none()
                    && count % VALIDATION_STRIDE == 1
                    && held_out.len() < MOST_VALIDATION_SAMPLES
                {
                    held_out.extend_from_slice(samples);
                } else {
                    games.push(Extent { first: len, byte: first_byte + byte });
                    len += samples.len() as u64;
                }
                count += 1;
            };
            let bytes = data_file::scan(&file, game, note).in_file(path)?;
            sources.push(Source { path: path.clone(), file, first_byte });
            first_byte += bytes;
        }
        match (validation, paths.first()) {
            (Some(path), _) if held_out.is_empty() => Err(FileError::new(path, "it holds no positions")),
            (_, Some(path)) if held_out.is_empty() || len == 0 => {
                Err(FileError::new(path, "training needs a file with two games or more"))
            }
            _ => Ok(Self { sources, games, len, validation: held_out, checksum: checksum.finalize(), seed }),
        }
    }

    /// How many samples there are to learn from.
    pub fn samples(&self) -> u64 {
        self.len
    }

    /// The samples of epoch after epoch, without the first `skipped`.
    pub fn stream(&self, skipped: u64) -> Stream<'_> {
        Stream { dataset: self, dealt: skipped, buffer: Vec::new() }
    }

    /// The buffer that holds that place in an epoch, shuffled, and cut off so that the place comes last.
    fn fill(&self, epoch: u64, place: u64, buffer: &mut Vec<Sample>) -> Result<(), FileError> {
        let (runs, mut random) = (self.len / RUN, Random::seed_from_u64(self.seed ^ (epoch + 1) << 32));
        let (start, stride) = (random.random_range(0..runs.max(1)), scattering_stride(runs, &mut random));
        let first = place / (RUN * RUNS_IN_A_BUFFER) * RUNS_IN_A_BUFFER;
        buffer.clear();
        for turn in first..(runs + 1).min(first + RUNS_IN_A_BUFFER) {
            // What is left over after the whole runs comes last.
            let run = if turn < runs {
                ((u128::from(turn) * u128::from(stride) + u128::from(start)) % u128::from(runs)) as u64
            } else {
                runs
            };
            self.read(run * RUN..self.len.min((run + 1) * RUN), buffer)?;
        }
        buffer.shuffle(&mut Random::seed_from_u64(random.random::<u64>() ^ first));
        buffer.truncate(buffer.len() - (place - first * RUN) as usize);
        Ok(())
    }

    fn read(&self, mut wanted: Range<u64>, buffer: &mut Vec<Sample>) -> Result<(), FileError> {
        while !wanted.is_empty() {
            let next = self.games.partition_point(|game| game.first <= wanted.start);
            let (game, end) =
                (&self.games[next - 1], self.games.get(next).map_or(self.len, |game| game.first));
            let source =
                &self.sources[self.sources.partition_point(|source| source.first_byte <= game.byte) - 1];
            let byte =
                game.byte - source.first_byte + (wanted.start - game.first) * size_of::<Sample>() as u64;
            let (filled, count, mut file) = (buffer.len(), end.min(wanted.end) - wanted.start, &source.file);
            buffer.resize(filled + count as usize, Sample::zeroed());
            file.seek(SeekFrom::Start(byte))
                .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut buffer[filled..])))
                .in_file(&source.path)?;
            wanted.start += count;
        }
        Ok(())
    }
}

/// A step that visits all of `count` places before it repeats, and lands far from the last few.
fn scattering_stride(count: u64, random: &mut Random) -> u64 {
    fn gcd(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    (random.random_range(count / 4..=count / 2)..)
        .find(|&stride| gcd(count, stride) == 1)
        .expect("the range is endless")
}

/// Deals out the samples of a [`Dataset`], each once an epoch.
pub struct Stream<'a> {
    dataset: &'a Dataset,
    dealt: u64,
    /// The next samples, last first.
    buffer: Vec<Sample>,
}

impl Stream<'_> {
    pub fn take(&mut self, count: usize) -> Result<Vec<Sample>, FileError> {
        let mut samples = Vec::with_capacity(count);
        while samples.len() < count {
            if self.buffer.is_empty() {
                self.dataset.fill(
                    self.dealt / self.dataset.len,
                    self.dealt % self.dataset.len,
                    &mut self.buffer,
                )?;
            }
            let taken = self.buffer.len().min(count - samples.len());
            samples.extend(self.buffer.drain(self.buffer.len() - taken..).rev());
            self.dealt += taken as u64;
        }
        Ok(samples)
    }
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::chess::testing::position;

    use super::*;
    use crate::train::DataWriter;
    use crate::train::sample::chess_sample;

    /// Two files, in which each game has three samples whose score is its number.
    fn dataset(folder: &Path) -> Dataset {
        let paths = [("a", 0..300), ("b", 400..403)].map(|(name, games)| {
            let mut writer = DataWriter::open(&folder.join(name), "chess").unwrap();
            games.for_each(|game| {
                writer.append(&[chess_sample(&position("startpos"), game).unwrap(); 3]).unwrap()
            });
            folder.join(name)
        });
        Dataset::open(&paths, None, "chess", 1).unwrap()
    }

    fn scores(samples: &[Sample]) -> Vec<i32> {
        samples.iter().map(Sample::score).collect()
    }

    #[test]
    fn whole_games_are_held_out_and_each_epoch_deals_all_the_rest_anew() {
        let folder = tempfile::tempdir().unwrap();
        let dataset = dataset(folder.path());
        assert_eq!(scores(&dataset.validation), [1, 1, 1, 201, 201, 201, 401, 401, 401]);
        let mut stream = dataset.stream(0);
        let epochs = [(); 3].map(|()| scores(&stream.take(900).unwrap()));
        assert!(epochs[0] != epochs[1] && stream.buffer.capacity() <= 128);
        for mut epoch in epochs {
            assert!(epoch[..64].iter().any(|&game| game < 100) && epoch[..64].iter().any(|&game| game > 200));
            epoch.sort();
            let games = (0..300).chain(400..403).filter(|game| game % 200 != 1);
            assert!(epoch.into_iter().eq(games.flat_map(|game| [game; 3])));
        }
    }

    #[test]
    fn a_stream_can_start_anywhere() {
        let folder = tempfile::tempdir().unwrap();
        let dataset = dataset(folder.path());
        let whole = dataset.stream(0).take(2000).unwrap();
        for skipped in [1, 63, 64, 897, 900, 1234] {
            assert!(
                dataset.stream(skipped as u64).take(2000 - skipped).unwrap() == whole[skipped..],
                "{skipped}"
            );
        }
    }
}
