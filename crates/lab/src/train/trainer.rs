//! The training loop: epochs, the learning rate, validation and checkpoints.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use tabiya_files::{FileError, Fingerprint};

use super::batch::Batch;
use super::checkpoint::{self, Reached};
use super::rows::Stride;
use super::{Dataset, Model, Sample};

/// The steps over which the learning rate rises from nothing, unless that is over a tenth of the run.
const WARM_UP: f32 = 200.0;
/// The most work that an interruption loses.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

pub struct Schedule {
    pub epochs: f64,
    /// Samples in a step.
    pub batch: usize,
    /// The peak, which holds from the warm-up until the decay.
    pub learning_rate: f32,
    /// The share of the run, at its end, over which the rate falls in a straight line to nothing.
    pub decay: f32,
    /// The share of itself that a weight of the accumulators loses in a step, in units of the rate.
    pub weight_decay: f32,
    /// How much a game's result counts against the score, where a sample has both.
    pub result_weight: f32,
    pub checkpoint: PathBuf,
}

/// News from a training run. Losses are mean squared errors of the expected share of the point.
pub enum Event {
    /// How many samples have been learnt from, counting each once an epoch.
    Learnt(u64),
    Epoch {
        number: u64,
        training_loss: f64,
        validation_loss: f64,
    },
}

/// A model on its way through a schedule. It works on the current rayon pool.
pub struct Trainer<'a> {
    pub model: Model,
    dataset: &'a Dataset,
    schedule: &'a Schedule,
    settings: Fingerprint,
    learnt: u64,
}

impl<'a> Trainer<'a> {
    /// `settings` are those that the model and the dataset were made with.
    pub fn new(model: Model, dataset: &'a Dataset, schedule: &'a Schedule, settings: Fingerprint) -> Self {
        let settings = settings
            .with_checksum("dataset", dataset.checksum)
            .with("--batch", schedule.batch)
            .with("--learning-rate", schedule.learning_rate)
            .with("--result-weight", schedule.result_weight)
            .with("--decay", schedule.decay)
            .with("--weight-decay", schedule.weight_decay)
            .with("shape", model.shape());
        Self { model, dataset, schedule, settings, learnt: 0 }
    }

    /// Goes on from the schedule's checkpoint. The schedule may have grown longer since, but not shorter.
    pub fn resume(&mut self) -> Result<(), FileError> {
        let (path, len) = (&self.schedule.checkpoint, self.dataset.samples());
        let (learnt, planned) = match checkpoint::load(path, &mut self.model, &self.settings)? {
            Reached::Samples { learnt, planned } => (learnt, planned),
            Reached::Steps(steps) => {
                // Runs of that version took the largest batch that left them this many steps.
                let batch = [65_536, 32_768]
                    .into_iter()
                    .find(|batch| self.planned() / batch >= 20_000)
                    .unwrap_or(16_384);
                let learnt = steps / len.div_ceil(batch) * len + steps % len.div_ceil(batch) * batch;
                (learnt, learnt)
            }
        };
        if planned > self.planned() {
            let epochs = (100.0 * planned as f64 / len as f64).round() / 100.0;
            return Err(FileError::new(
                path,
                format!("it was begun with --epochs {epochs} or more, and a run can only be lengthened"),
            ));
        }
        self.learnt = learnt;
        Ok(())
    }

    /// How many samples have been learnt from.
    pub fn learnt(&self) -> u64 {
        self.learnt
    }

    /// How many will have been at the end.
    pub fn planned(&self) -> u64 {
        (self.dataset.samples() as f64 * self.schedule.epochs).ceil() as u64
    }

    /// Trains to the end of the current epoch.
    pub fn finish_epoch(&mut self, report: &mut dyn FnMut(Event)) -> Result<(), FileError> {
        let (number, size) = (self.learnt / self.dataset.samples() + 1, self.schedule.batch);
        let (start, end) = (self.learnt, self.planned().min(number * self.dataset.samples()));
        let (features, shape, result_weight) =
            (self.model.features, self.model.shape(), self.schedule.result_weight);
        let prepare = |samples: &[Sample]| Batch::new(samples, features, shape, result_weight);
        let mut stream = self.dataset.stream(start);
        let mut batches = (start..end).step_by(size).map(|first| {
            stream.take((end - first).min(size as u64) as usize).map(|samples| prepare(&samples))
        });

        let (mut next, mut loss, mut saved) = (batches.next(), 0.0, Instant::now());
        while let Some(batch) = next.transpose()? {
            let stride =
                Stride { rate: self.rate(batch.goals.len()), weight_decay: self.schedule.weight_decay };
            let batch_loss;
            (batch_loss, next) = rayon::join(|| self.model.learn(&batch, stride), || batches.next());
            loss += batch_loss;
            self.learnt += batch.goals.len() as u64;
            report(Event::Learnt(self.learnt));
            if saved.elapsed() >= CHECKPOINT_INTERVAL || next.is_none() {
                let planned = self.planned();
                checkpoint::save(
                    &self.schedule.checkpoint,
                    &mut self.model,
                    &self.settings,
                    self.learnt,
                    planned,
                )?;
                saved = Instant::now();
            }
        }
        let validation = &self.dataset.validation;
        let held_out: f64 = validation.chunks(size).map(|samples| self.model.loss(&prepare(samples))).sum();
        let (training_loss, validation_loss) =
            (loss / (end - start) as f64, held_out / validation.len() as f64);
        report(Event::Epoch { number, training_loss, validation_loss });
        Ok(())
    }

    /// The learning rate for the next batch.
    fn rate(&self, samples: usize) -> f32 {
        let (planned, middle) = (self.planned() as f32, self.learnt as f32 + samples as f32 / 2.0);
        let warm_up = (WARM_UP * self.schedule.batch as f32).min(planned / 10.0);
        let decayed = (1.0 - middle / planned).max(f32::EPSILON) / self.schedule.decay;
        self.schedule.learning_rate * (middle / warm_up).min(decayed).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::chess::ChessGame;
    use tabiya_core::game::chess::testing::random_game;

    use super::*;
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
        let dataset = Dataset::open(&[data], None, "chess", 0).unwrap();
        // Trains for some of the epochs that are planned.
        let run = |seed, width, resume, (epochs, planned), decay| {
            let checkpoint = folder.path().join("state");
            let schedule = Schedule {
                epochs: planned,
                batch: 100,
                learning_rate: 0.01,
                decay,
                weight_decay: 0.1,
                result_weight: 0.0,
                checkpoint,
            };
            let mut trainer = Trainer::new(
                untrained::<ChessGame>(1, width, tabiya_core::nnue::Head::Paired, seed),
                &dataset,
                &schedule,
                Fingerprint::default(),
            );
            if resume {
                trainer.resume()?;
            }
            (0..epochs).try_for_each(|_| trainer.finish_epoch(&mut |_| ()))?;
            Ok::<_, FileError>((trainer.learnt(), trainer.model.to_network().unwrap().to_bytes()))
        };

        let unbroken = run(1, 64, false, (4, 3.5), 0.5).unwrap();
        assert_eq!(unbroken.0, (dataset.samples() * 7).div_ceil(2));
        assert!(run(1, 64, false, (2, 3.5), 0.5).unwrap() != unbroken);
        for (width, planned, decay, cause) in
            [(128, 3.5, 0.5, "shape"), (64, 3.0, 0.5, "--epochs 3.5"), (64, 3.5, 1.0, "--decay 0.5")]
        {
            assert!(
                run(2, width, true, (2, planned), decay).unwrap_err().to_string().contains(cause),
                "{cause}"
            );
        }
        assert!(run(2, 64, true, (2, 3.5), 0.5).unwrap() == unbroken);
        assert_eq!(run(2, 64, true, (2, 5.0), 0.5).unwrap().0, 5 * dataset.samples());
    }
}
