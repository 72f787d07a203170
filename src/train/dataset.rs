//! The samples of some data files, split into those to learn from and those to judge by.

use std::path::PathBuf;

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::{Sample, read_games};
use crate::files::{FileError, InFile};
use crate::game::Random;

/// One game in so many is held out. Whole games are, since a game's positions resemble each other.
const VALIDATION_STRIDE: usize = 200;
/// Each epoch deals the samples out in runs of this length, which is kind to the cache. They were shuffled
/// singly once, so a run is as random as any other choice.
const RUN: usize = 32;

pub struct Dataset {
    training: Vec<Sample>,
    pub validation: Vec<Sample>,
    seed: u64,
}

impl Dataset {
    /// Holds all of the files in memory.
    pub fn load(paths: &[PathBuf], game: &str, seed: u64) -> Result<Self, FileError> {
        let (mut training, mut validation) = (Vec::new(), Vec::new());
        for path in paths {
            let most = path.metadata().in_file(path)?.len() as usize / size_of::<Sample>();
            training
                .try_reserve_exact(most)
                .map_err(|_| FileError::new(path, "it does not fit in memory"))?;
            let mut games = 0;
            read_games(path, game, |game| {
                if games % VALIDATION_STRIDE == 1 { &mut validation } else { &mut training }
                    .extend_from_slice(game);
                games += 1;
            })?;
        }
        if let Some(path) = paths.first().filter(|_| validation.is_empty()) {
            return Err(FileError::new(path, "training needs a file with two games or more"));
        }
        training.shuffle(&mut Random::seed_from_u64(seed));
        Ok(Self { training, validation, seed })
    }

    /// How many samples there are to learn from.
    pub fn len(&self) -> usize {
        self.training.len()
    }

    /// Every training sample once, in batches of `size` or fewer, in an order that the epoch's number decides.
    pub fn batches(&self, epoch: u32, size: usize) -> impl Iterator<Item = Vec<Sample>> + Send {
        let mut runs: Vec<&[Sample]> = self.training.chunks(RUN).collect();
        runs.shuffle(&mut Random::seed_from_u64(self.seed ^ u64::from(epoch + 1) << 32));
        (0..runs.len())
            .step_by(size / RUN)
            .map(move |first| runs[first..runs.len().min(first + size / RUN)].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::testing::position;
    use crate::train::DataWriter;
    use crate::train::sample::chess_sample;

    #[test]
    fn whole_games_are_held_out_and_each_epoch_deals_all_the_rest_anew() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut writer = DataWriter::open(file.path(), "chess").unwrap();
        for game in 0..300 {
            writer.append(&[chess_sample(&position("startpos"), game).unwrap(); 3]).unwrap();
        }
        drop(writer);
        let dataset = Dataset::load(&[file.path().into()], "chess", 1).unwrap();
        assert_eq!(
            dataset.validation.iter().map(Sample::score).collect::<Vec<_>>(),
            [1, 1, 1, 201, 201, 201]
        );

        let epoch =
            |number| dataset.batches(number, 64).flatten().map(|sample| sample.score()).collect::<Vec<_>>();
        let mut first = epoch(0);
        assert!(first == epoch(0) && first != epoch(1) && !first.is_sorted());
        first.sort();
        assert!(first.into_iter().eq((0..300).filter(|game| game % 200 != 1).flat_map(|game| [game; 3])));
    }
}
