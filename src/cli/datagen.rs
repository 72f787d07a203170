//! `tabiya datagen`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::value_parser;
use tabiya_core::game::{Evaluator, Rules, Trainable, Variant, with_game};
use tabiya_core::search::Searchable;
use tabiya_engine::Limits;
use tabiya_engine::host::load_network;
use tabiya_files::{InFile, check_exists};
use tabiya_lab::referee::{EngineSpec, OpeningSet, Pace, Program};
use tabiya_lab::train::datagen::{self, Harvest, Lessons, Plan};
use tabiya_lab::train::{DataWriter, Sampling};
use tabiya_record::{Encoding, each_file, pgn_games};

use super::imports::Imports;
use super::progress::{Progress, say, warn};

/// Make training data: play games, and store their positions with scores
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("sampled").args(["trees", "judge"]).multiple(true)))]
pub struct Arguments {
    /// The data file. If it exists, games are added to it
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// chess, chess960, turfwars or trid
    #[arg(long, default_value_t)]
    variant: Variant,
    /// Stop once the file holds this many positions [default: a million more than it holds]
    #[arg(long, value_name = "N")]
    positions: Option<u64>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Give each file its own, or they will hold the same games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// An EPD or PGN file to start some of the games from; may be given several times
    #[arg(long, value_name = "FILE")]
    openings: Vec<PathBuf>,
    /// The network that tabiya plays with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Play on the piece values alone, as for a game's first data
    #[arg(long, conflicts_with = "net")]
    material: bool,
    /// The nodes of each of tabiya's moves [default: 5000; with a teacher, depth 1; for trees, 2000 at most]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// A UCI engine to score the positions, in place of tabiya's own search
    #[arg(long, value_name = "PATH")]
    teacher: Option<PathBuf>,
    /// The depth of the teacher's searches
    #[arg(long, value_name = "N", default_value_t = 1, requires = "teacher", value_parser = value_parser!(u32).range(1..=64))]
    teacher_depth: u32,
    /// The lines that the teacher gives for each position
    #[arg(long, value_name = "N", default_value_t = 4, requires = "teacher", value_parser = value_parser!(u32).range(1..=256))]
    teacher_lines: u32,
    /// Keep positions that tabiya's searches evaluate, with its evaluations, in place of those that it plays
    #[arg(long, conflicts_with = "teacher")]
    trees: bool,
    /// Keep the quiet positions of games with no search. They are quicker to make than trees, and more varied
    #[arg(long, conflicts_with_all = ["teacher", "trees", "nodes", "one_in", "from_pgn"])]
    playouts: bool,
    /// A program to score such positions in bulk, as docs/training.md describes. It is much faster than a teacher
    #[arg(long, value_name = "PATH", conflicts_with = "teacher")]
    judge: Option<PathBuf>,
    /// Keep one in this many of the close, quiet positions that tabiya's searches evaluate
    #[arg(long, value_name = "N", default_value_t = 8, requires = "sampled", value_parser = value_parser!(u32).range(1..=100_000))]
    one_in: u32,
    /// Play nothing, and take the scores from the comments of these games. None is added twice
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["positions", "openings", "net", "material", "nodes", "teacher", "sampled"])]
    from_pgn: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    with_game!(arguments.variant, G => if arguments.from_pgn.is_empty() { play::<G>(arguments) } else { import::<G>(&arguments) })
}

fn play<G: Trainable + Searchable>(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let variant = arguments.variant;
    let read_book = |path: &PathBuf| {
        OpeningSet::read::<G::Rules>(path, variant.widest(), usize::MAX).inspect(|book| warn(&book.warnings))
    };
    let books = arguments.openings.iter().map(read_book).collect::<Result<_, _>>()?;
    let net = arguments.net.as_deref();
    let network = load_network::<G>(net).in_file(net.unwrap_or(Path::new("built-in")))?;
    let program = |path: PathBuf| Program { path: Some(path), ..Program::default() };
    let teacher = arguments.teacher.map(|path| Lessons {
        engine: EngineSpec { program: program(path), ..EngineSpec::default() },
        limits: Limits { depth: Some(arguments.teacher_depth), ..Limits::default() },
        lines: arguments.teacher_lines,
    });
    let pace = match arguments.nodes {
        None if teacher.is_some() => Pace { depth: Some(1), ..Pace::default() },
        nodes => Pace { nodes: nodes.or(Some(5000)), ..Pace::default() },
    };
    let sampling = Sampling { nodes: arguments.nodes.unwrap_or(2000), one_in: arguments.one_in };
    let harvest = if arguments.playouts {
        Some(Harvest::Playouts)
    } else {
        (arguments.trees || arguments.judge.is_some()).then_some(Harvest::Trees(sampling))
    };

    let writer = DataWriter::open(&arguments.output, G::Rules::NAME)?;
    Imports::settle(&arguments.output, writer.positions())?;
    let positions = arguments.positions.unwrap_or(writer.positions() + 1_000_000);
    let evaluator = if arguments.material { Evaluator::Material } else { Evaluator::Network(network) };
    let plan = Plan {
        positions,
        threads: arguments.threads.into(),
        variant,
        seed: arguments.seed,
        books,
        evaluator,
        pace,
        teacher,
        harvest,
        judge: arguments.judge.map(program),
    };
    let progress = Progress::new("positions", writer.positions(), positions);
    let held = datagen::generate::<G>(&plan, writer, &|done| progress.update(done, ""))?;
    progress.say(format_args!("{} holds {held} positions", arguments.output.display()));
    Ok(ExitCode::SUCCESS)
}

/// A game that cannot be read is reported and skipped, and fails the command at the end.
fn import<G: Trainable + Searchable>(
    Arguments { from_pgn: paths, output, variant, .. }: &Arguments,
) -> anyhow::Result<ExitCode> {
    paths.iter().try_for_each(|path| check_exists(path))?;
    let mut writer = DataWriter::open(output, G::Rules::NAME)?;
    let mut imports = Imports::open(output, writer.positions())?;
    let (mut new, mut known, mut status) = (0, 0, ExitCode::SUCCESS);
    for path in paths {
        // A game is known by its number among all those of its path.
        let mut numbers = 1..;
        each_file(path, Encoding::default(), &mut |path, lines| {
            for (game, number) in pgn_games(lines).zip(&mut numbers) {
                let samples = match game.and_then(|game| game.resolve_as_tagged(*variant)) {
                    Ok(record) => datagen::annotated_samples::<G>(&record),
                    Err(flaw) => {
                        say(format_args!("error: {}", flaw.in_file(path)));
                        status = ExitCode::FAILURE;
                        continue;
                    }
                };
                if samples.is_empty() {
                    continue;
                }
                if imports.admit(
                    number,
                    bytemuck::cast_slice(&samples),
                    writer.positions() + samples.len() as u64,
                )? {
                    writer.append(&samples)?;
                    new += 1;
                } else {
                    known += 1;
                }
            }
            anyhow::Ok(())
        })?;
    }
    anyhow::ensure!(new + known > 0, "no quiet move has a score in its comment, such as {{+0.31/14 0.52s}}");
    if known > 0 {
        say(format_args!("{known} of the games had been added before"));
    }
    say(format_args!("{} holds {} positions", output.display(), writer.positions()));
    Ok(status)
}
