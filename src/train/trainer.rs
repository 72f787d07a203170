//! The training loop: epochs, the learning rate, validation and checkpoints.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::batch::Batch;
use super::{Dataset, Model, Sample, checkpoint};
use crate::files::FileError;

/// Samples in a step. A step has a fixed cost, so a run that is long enough takes bigger ones.
const BATCHES: [usize; 3] = [65_536, 32_768, 16_384];
const ENOUGH_STEPS: u64 = 20_000;
/// The share of all steps over which the learning rate rises from nothing.
const WARM_UP: f32 = 0.02;
/// The most work that an interruption loses.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

pub struct Schedule {
    pub epochs: u32,
    /// The peak. After the warm-up it falls in a straight line to nothing.
    pub learning_rate: f32,
    /// How much a game's result counts against the score, where a sample has both.
    pub result_weight: f32,
    pub checkpoint: PathBuf,
}

/// News from a training run. Losses are mean squared errors of the expected share of the point.
pub enum Event {
    /// How many samples have been learnt from, counting each once an epoch.
    Learnt(u64),
    Epoch {
        number: u32,
        training_loss: f64,
        validation_loss: f64,
    },
}

/// A model on its way through a schedule. It works on the current rayon pool.
pub struct Trainer<'a> {
    pub model: Model,
    dataset: &'a Dataset,
    schedule: &'a Schedule,
    batch: usize,
    step: u64,
}

impl<'a> Trainer<'a> {
    pub fn new(model: Model, dataset: &'a Dataset, schedule: &'a Schedule) -> Self {
        let total = dataset.len() as u64 * u64::from(schedule.epochs);
        let batch =
            BATCHES.into_iter().find(|&batch| total / batch as u64 >= ENOUGH_STEPS).unwrap_or(BATCHES[2]);
        Self { model, dataset, schedule, batch, step: 0 }
    }

    /// Goes on from the schedule's checkpoint.
    pub fn resume(&mut self) -> Result<(), FileError> {
        self.step = checkpoint::load(&self.schedule.checkpoint, &mut self.model)?;
        Ok(())
    }

    /// How many samples have been learnt from, and how many will have been at the end.
    pub fn progress(&self) -> (u64, u64) {
        let total = self.dataset.len() as u64 * u64::from(self.schedule.epochs);
        (
            ((u128::from(total) * u128::from(self.step) / u128::from(self.last_step())) as u64).min(total),
            total,
        )
    }

    pub fn is_done(&self) -> bool {
        self.step >= self.last_step()
    }

    /// Trains to the end of the current epoch.
    pub fn finish_epoch(&mut self, report: &mut dyn FnMut(Event)) -> Result<(), FileError> {
        let (epoch, done) = ((self.step / self.steps_per_epoch()) as u32, self.step % self.steps_per_epoch());
        let (features, shape, result_weight) =
            (self.model.features, self.model.shape(), self.schedule.result_weight);
        let prepare = |samples: &[Sample]| Batch::new(samples, features, shape, result_weight);
        let mut batches =
            self.dataset.batches(epoch, self.batch).skip(done as usize).map(|samples| prepare(&samples));

        let (mut next, mut loss, mut seen, mut saved) = (batches.next(), 0.0, 0, Instant::now());
        while let Some(batch) = next {
            let rate = self.rate();
            let batch_loss;
            (batch_loss, next) = rayon::join(|| self.model.learn(&batch, rate), || batches.next());
            (loss, seen, self.step) = (loss + batch_loss, seen + batch.goals.len(), self.step + 1);
            report(Event::Learnt(self.progress().0));
            if saved.elapsed() >= CHECKPOINT_INTERVAL || next.is_none() {
                checkpoint::save(&self.schedule.checkpoint, &mut self.model, self.step)?;
                saved = Instant::now();
            }
        }
        let validation = &self.dataset.validation;
        let held_out: f64 =
            validation.chunks(self.batch).map(|samples| self.model.loss(&prepare(samples))).sum();
        let (training_loss, validation_loss) = (loss / seen as f64, held_out / validation.len() as f64);
        report(Event::Epoch { number: epoch + 1, training_loss, validation_loss });
        Ok(())
    }

    fn steps_per_epoch(&self) -> u64 {
        self.dataset.len().div_ceil(self.batch) as u64
    }

    fn last_step(&self) -> u64 {
        self.steps_per_epoch() * u64::from(self.schedule.epochs)
    }

    fn rate(&self) -> f32 {
        let done = (self.step as f32 + 0.5) / self.last_step() as f32;
        self.schedule.learning_rate * (done / WARM_UP).min(1.0 - done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::ChessGame;
    use crate::game::chess::testing::random_game;
    use crate::train::DataWriter;
    use crate::train::model::untrained;
    use crate::train::sample::chess_sample;

    #[test]
    fn a_resumed_run_ends_in_the_same_network_as_an_unbroken_one() {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().join("data");
        let mut writer = DataWriter::open(&data, "chess").unwrap();
        for seed in 0..5 {
            let game = random_game(seed);
            let samples: Vec<_> =
                game.steps().filter_map(|(position, _)| chess_sample(&position, 77)).collect();
            writer.append(&samples).unwrap();
        }
        drop(writer);
        let dataset = Dataset::load(&[data], "chess", 0).unwrap();
        let schedule = Schedule {
            epochs: 4,
            learning_rate: 0.01,
            result_weight: 0.0,
            checkpoint: folder.path().join("state"),
        };
        let run = |seed, width, resume, epochs| {
            let mut trainer = Trainer::new(untrained::<ChessGame>(1, width, seed), &dataset, &schedule);
            if resume {
                trainer.resume()?;
            }
            (0..epochs).try_for_each(|_| trainer.finish_epoch(&mut |_| ()))?;
            Ok::<_, FileError>((trainer.is_done(), trainer.model.to_network().unwrap().to_bytes()))
        };

        let unbroken = run(1, 64, false, 4).unwrap();
        assert!(run(1, 64, false, 2).unwrap() != unbroken);
        assert!(run(2, 128, true, 2).is_err());
        assert!(unbroken.0 && run(2, 64, true, 2).unwrap() == unbroken);
    }
}
