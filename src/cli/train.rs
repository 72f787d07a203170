//! `tabiya train`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, ensure};
use clap::value_parser;
use tabiya_core::game::{Features, Trainable, Variant, with_game};
use tabiya_core::nnue::{Head, Shape};
use tabiya_engine::host::load_network;
use tabiya_files::{self as files, Fingerprint, InFile};
use tabiya_lab::train::trainer::{Event, Schedule, Trainer};
use tabiya_lab::train::{Dataset, Model, USUAL_WEIGHT_DECAY, initial_network};

use super::progress::{Progress, say};

/// Train a network on the files that `datagen` made
#[derive(clap::Args)]
pub struct Arguments {
    /// The data files
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    /// The network to write. Until it is done, progress is kept in FILE.checkpoint
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    variant: Variant,
    /// Go on from that checkpoint; give the other arguments as before
    #[arg(long)]
    resume: bool,
    /// Start from this network. It keeps its shape, unless the next options make it grow
    #[arg(long, value_name = "NET", conflicts_with = "outputs")]
    from: Option<PathBuf>,
    /// Neurons in each side's accumulator: a multiple of 64, up to 2048 [default: 256]
    #[arg(long, value_name = "N")]
    width: Option<u16>,
    /// Sets of inputs, chosen by where the king is: in chess 1, 4, 8 or 20, and else 1 [default: 1]
    #[arg(long, value_name = "N")]
    king_buckets: Option<usize>,
    /// Output layers, chosen by how many men are left
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u8).range(1..=32))]
    outputs: u8,
    /// Feed hidden layers with the products of pairs of neurons, in place of a direct output
    #[arg(long, conflicts_with = "from")]
    paired: bool,
    /// Passes over the data, such as 3 or 0.5. With --resume, more than before lengthens the run
    #[arg(long, value_name = "N", default_value_t = 5.0, value_parser = epochs)]
    epochs: f64,
    /// Positions in a step
    #[arg(long, value_name = "N", default_value_t = 16_384, value_parser = value_parser!(u32).range(1..=1 << 20))]
    batch: u32,
    /// The share of the run, at its end, over which the learning rate falls to nothing
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = fraction)]
    decay: f32,
    /// A data file to measure the validation loss on [default: games held out of the data]
    #[arg(long, value_name = "FILE")]
    validation: Option<PathBuf>,
    /// The peak learning rate
    #[arg(long, value_name = "RATE", default_value_t = 0.004, value_parser = fraction)]
    learning_rate: f32,
    /// The share of itself that a weight loses in a step, in units of the learning rate
    #[arg(long, value_name = "SHARE", default_value_t = USUAL_WEIGHT_DECAY, value_parser = fraction)]
    weight_decay: f32,
    /// How much a game's result counts against the score, where a position has both
    #[arg(long, value_name = "WEIGHT", default_value_t = 0.25, value_parser = fraction)]
    result_weight: f32,
    /// Threads to train on; the network is the same with any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Decides the first weights and the order of the data
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("it must be a number from 0 to 1")
}

fn epochs(text: &str) -> Result<f64, &'static str> {
    let epochs = text.parse().ok().filter(|&epochs| epochs > 0.0 && epochs <= 100_000.0);
    epochs.ok_or("it must be a number above 0, up to 100000")
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    with_game!(arguments.variant, G => make_network::<G>(&arguments))
}

fn make_network<G: Trainable>(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let &Arguments {
        ref output, epochs, batch, learning_rate, decay, weight_decay, result_weight, seed, ..
    } = arguments;
    let checkpoint = output.with_added_extension("checkpoint");
    let (there, shown) = (checkpoint.exists(), checkpoint.display());
    ensure!(arguments.resume || !there, "'{shown}' holds an unfinished run: add --resume, or delete it");
    ensure!(!arguments.resume || there, "there is no checkpoint '{shown}' to resume from");
    ensure!(
        !output.exists() || load_network::<G>(Some(output)).is_ok(),
        "'{}' is not a network for this game, so it will not be overwritten",
        output.display()
    );
    let schedule = Schedule {
        epochs,
        batch: batch as usize,
        learning_rate,
        decay,
        weight_decay,
        result_weight,
        checkpoint,
    };

    let model = first_model::<G>(arguments)?;
    let dataset = Dataset::open(&arguments.data, arguments.validation.as_deref(), G::FEATURES.game, seed)?;
    say(format_args!(
        "{}; {} positions, and {} held out",
        model.shape(),
        dataset.samples(),
        dataset.validation.len()
    ));
    let settings = Fingerprint::default()
        .with("--seed", seed)
        .with_optional("--validation", arguments.validation.as_ref().map(|_| "given"));
    let mut trainer = Trainer::new(model, &dataset, &schedule, settings);
    if arguments.resume {
        trainer.resume()?;
    }
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.unwrap_or(0).into()).build()?;
    threads.install(|| train(&mut trainer))?;

    files::replace(output, &trainer.model.to_network()?.to_bytes())?;
    std::fs::remove_file(&schedule.checkpoint).in_file(&schedule.checkpoint)?;
    Ok(ExitCode::SUCCESS)
}

fn first_model<G: Trainable>(arguments: &Arguments) -> anyhow::Result<Model> {
    let parent =
        arguments.from.as_ref().map(|path| load_network::<G>(Some(path)).in_file(path)).transpose()?;
    let Features { buckets, bucket_inputs, relations, .. } = G::FEATURES;
    let usual = Shape::plain(bucket_inputs, 256, arguments.outputs.into());
    let old = parent.as_ref().map_or(usual, |parent| parent.shape());
    ensure!(old.links == 0, "the network of --from has links, which only the GPU trainer learns");
    let king_buckets = arguments.king_buckets.unwrap_or(old.inputs / bucket_inputs);
    ensure!(buckets.contains(&king_buckets), "--king-buckets must be one of {buckets:?}");
    let width = arguments.width.map_or(old.width, usize::from);
    let inputs = king_buckets * bucket_inputs;
    let head = if arguments.paired { Head::Paired } else { old.head };
    let shape = Shape { inputs, links: 0, relations, width, head, outputs: old.outputs };
    shape.check().context("--width must be a multiple of 64, up to 2048")?;
    ensure!(
        parent.is_none() || inputs >= old.inputs && width >= old.width,
        "a network can grow but not shrink, and that of --from has {old}"
    );
    Ok(Model::new(G::FEATURES, &initial_network(G::FEATURES, shape, parent.as_deref(), arguments.seed)?))
}

fn train(trainer: &mut Trainer<'_>) -> anyhow::Result<()> {
    let (before, start) = (trainer.learnt(), Instant::now());
    let progress = Progress::new("positions", before, trainer.planned());
    while trainer.learnt() < trainer.planned() {
        trainer.finish_epoch(&mut |event| match event {
            Event::Learnt(done) => progress.update(done, ""),
            Event::Epoch { number, training_loss, validation_loss } => {
                progress.say(format_args!(
                    "epoch {number}: training loss {training_loss:.7}, validation loss {validation_loss:.7}"
                ));
            }
        })?;
    }
    let (samples, seconds) = (trainer.learnt() - before, start.elapsed().as_secs_f64());
    progress
        .say(format_args!("{samples} samples in {seconds:.0} s, {:.0} a second", samples as f64 / seconds));
    Ok(())
}
