//! Playing games for their positions, and labelling those with scores.

use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tabiya_core::game::{ByColor, Evaluator, History, Random, Rules, Trainable, Variant};
use tabiya_core::search::{STACK_BYTES, Searchable};
use tabiya_engine::protocol::Setup;
use tabiya_engine::{Bound, Limits, Line, Score, WinModel};
use tabiya_files::FileError;
use tabiya_record::{Annotation, Record};

use super::judge::{Judge, JudgeError};
use super::playout::Playouts;
use super::trees::Trees;
use super::{DataWriter, Sample, Sampler, Sampling};
use crate::referee::{
    Adjudication, EngineSpec, Fault, LocalPlayer, OpeningSet, Pace, Patience, Program, Referee, ResignRule,
    UciPlayer, random_opening,
};

/// Random moves at the start of a game: from a book's position, and from a starting position.
const PLIES_AFTER_BOOK: std::ops::Range<usize> = 0..4;
const PLIES_FROM_START: std::ops::Range<usize> = 4..10;
/// Most games end here, since a position that is plainly won teaches little.
const RESIGNATION: ResignRule = ResignRule { moves: 2, centipawns: 600, two_sided: true };
/// The share of games that are played to the end, so that the network does learn how to finish one.
const PLAYED_OUT: f64 = 0.1;
/// Under a teacher: the share of moves that are random, and of positions that it is asked about.
const RANDOM_MOVES: f64 = 0.04;
const ASKED: f64 = 0.25;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the teacher {0}")]
    Teacher(#[from] Fault),
    #[error(transparent)]
    Judge(#[from] JudgeError),
    #[error("no position got a usable score, with a legal line if from a teacher, in {0} games on end")]
    Barren(u32),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    System(#[from] io::Error),
}

/// How to make data.
pub struct Plan {
    /// Stop once the file holds this many.
    pub positions: u64,
    pub threads: usize,
    pub variant: Variant,
    pub seed: u64,
    /// Each is drawn from as often as the usual start is, and as the variant's other ones.
    pub books: Vec<OpeningSet>,
    pub evaluator: Evaluator,
    /// The limits of tabiya's own moves.
    pub pace: Pace,
    pub teacher: Option<Lessons>,
    /// Keeps positions that tabiya evaluates on its way, and not those of its games.
    pub harvest: Option<Harvest>,
    /// Scores those, in place of tabiya's evaluation.
    pub judge: Option<Program>,
}

/// Where evaluated positions come from.
#[derive(Clone, Copy)]
pub enum Harvest {
    Trees(Sampling),
    Playouts,
}

enum Harvester<G: Trainable + Searchable> {
    Trees(Box<Trees<G>>),
    Playouts(Playouts<G>),
}

impl<G: Trainable + Searchable> Harvester<G> {
    fn new(harvest: Harvest, evaluator: Evaluator) -> io::Result<Self> {
        Ok(match harvest {
            Harvest::Trees(sampling) => Self::Trees(Box::new(Trees::new(evaluator, sampling)?)),
            Harvest::Playouts => Self::Playouts(Playouts::new(evaluator)),
        })
    }

    /// Those of one game, with tabiya's evaluations.
    fn positions(&mut self, opening: History<G::Rules>, random: &mut Random) -> Vec<(G::Rules, i32)> {
        match self {
            Self::Trees(trees) => trees.positions(opening, random),
            Self::Playouts(playouts) => playouts.positions(opening.position().clone(), random),
        }
    }
}

/// A UCI engine that labels the positions, and how.
pub struct Lessons {
    pub engine: EngineSpec,
    pub limits: Limits,
    /// How many lines to ask for. The position at the end of each is kept.
    pub lines: u32,
}

/// Appends games until the plan is met, and tells `progress` how many positions the file holds. Returns
/// the last such count.
pub fn generate<G: Trainable + Searchable>(
    plan: &Plan,
    writer: DataWriter,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<u64, Error> {
    // The file's size is part of the seed, so that a second run does not play the first one's games again.
    let mut seeds = Random::seed_from_u64(plan.seed ^ writer.positions().rotate_left(32));
    // Emptied by the first thread to fail, which stops the others.
    let writer = Mutex::new(Some(writer));
    let lock = || writer.lock().unwrap_or_else(PoisonError::into_inner);
    let work = |random: Random| -> Result<(), Error> {
        let mut maker = GameMaker::<G>::new(plan, random)?;
        let mut game = Vec::new();
        loop {
            match lock().as_mut() {
                Some(writer) if writer.positions() < plan.positions => {
                    writer.append(&game)?;
                    progress(writer.positions());
                }
                _ => return Ok(()),
            }
            game = maker.fruitful_game()?;
        }
    };
    thread::scope(|scope| {
        let spawn = |_| {
            let random = Random::from_rng(&mut seeds);
            let worker = || work(random).inspect_err(|_| *lock() = None);
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker)
                .inspect_err(|_| *lock() = None)
        };
        let workers: Vec<_> = (0..plan.threads).map(spawn).collect::<Result<_, _>>()?;
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
    })?;
    Ok(lock().as_ref().map_or(0, DataWriter::positions))
}

/// The positions of a game whose moves carry Cute Chess's comments, with those scores and its result.
pub fn annotated_samples<G: Trainable + Searchable>(record: &Record<G::Rules>) -> Vec<Sample> {
    let (steps, mut sampler) = (record.tree.steps(), Sampler::<G>::new());
    let samples = steps.filter_map(|(position, mv, notes)| {
        let reported = notes.comments().find_map(Annotation::score_in)?;
        sampler.sample_searched(&position, mv?, WinModel::unscaled(&position, reported))
    });
    samples.map(|sample| sample.with_outcome(record.outcome)).collect()
}

struct GameMaker<'a, G: Trainable + Searchable> {
    plan: &'a Plan,
    random: Random,
    player: LocalPlayer<G>,
    sampler: Sampler<G>,
    teacher: Option<(UciPlayer, &'a Limits)>,
    harvester: Option<Harvester<G>>,
    judge: Option<Judge>,
    /// Chess960 covers ordinary chess too, but not every teacher plays it.
    variant: Variant,
}

impl<'a, G: Trainable + Searchable> GameMaker<'a, G> {
    fn new(plan: &'a Plan, random: Random) -> Result<Self, Error> {
        let player = LocalPlayer::new(plan.evaluator.clone(), 2)?;
        let mut maker = Self {
            plan,
            random,
            player,
            sampler: Sampler::new(),
            teacher: None,
            harvester: plan
                .harvest
                .map(|harvest| Harvester::new(harvest, plan.evaluator.clone()))
                .transpose()?,
            judge: plan.judge.as_ref().map(Judge::start).transpose()?,
            variant: plan.variant.widest(),
        };
        if let Some(lessons) = &plan.teacher {
            let mut teacher = UciPlayer::start(&lessons.engine, plan.variant, None)?;
            if plan.variant == Variant::Chess && teacher.set_option("UCI_Chess960", "true").is_err() {
                maker.variant = plan.variant;
            }
            if teacher.has_option("MultiPV") {
                teacher.set_option("MultiPV", &lessons.lines.to_string())?;
            }
            maker.teacher = Some((teacher, &lessons.limits));
        }
        Ok(maker)
    }

    fn fruitful_game(&mut self) -> Result<Vec<Sample>, Error> {
        const ATTEMPTS: u32 = 100;
        let mut games = (0..ATTEMPTS).map(|_| self.game());
        games.find(|game| !game.as_ref().is_ok_and(Vec::is_empty)).ok_or(Error::Barren(ATTEMPTS))?
    }

    fn game(&mut self) -> Result<Vec<Sample>, Error> {
        let opening = self.opening();
        let Some(harvester) = &mut self.harvester else { return Ok(self.searched_game(opening)?) };
        let met = harvester.positions(opening, &mut self.random).into_iter();
        let (positions, mut scores): (Vec<_>, Vec<_>) =
            met.filter(|(position, _)| self.sampler.can_learn_from(position)).unzip();
        if let Some(judge) = &mut self.judge {
            scores = judge.scores(&positions)?;
        }
        Ok(positions
            .iter()
            .zip(scores)
            .filter_map(|(position, score)| Sample::new::<G>(position, Score::Centipawns(score)))
            .collect())
    }

    fn searched_game(&mut self, opening: History<G::Rules>) -> Result<Vec<Sample>, Fault> {
        let resign = (!self.random.random_bool(PLAYED_OUT)).then_some(RESIGNATION);
        let paces = ByColor::new_with(|_| self.plan.pace);
        let mut referee = Referee::new(opening, paces, Adjudication { resign, ..Adjudication::default() });
        let mut samples = Vec::new();
        while referee.conclusion().is_none() {
            let position = referee.history().position().clone();
            let Some((teacher, limits)) = &mut self.teacher else {
                let choice = referee.ask(&mut self.player);
                samples.extend(choice.and_then(|choice| {
                    self.sampler.sample_searched(&position, choice.mv, choice.evaluation?.0)
                }));
                continue;
            };
            if self.random.random_bool(ASKED) {
                samples.extend(leaf_samples(teacher, limits, &position, &mut self.sampler)?);
            }
            match self
                .random
                .random_bool(RANDOM_MOVES)
                .then(|| position.legal_moves().choose(&mut self.random).copied())
            {
                Some(Some(mv)) => referee.impose(mv),
                _ => drop(referee.ask(&mut self.player)),
            }
        }
        // A teacher's positions lie off the game's path, so its result says nothing of them.
        let outcome =
            referee.conclusion().filter(|_| self.teacher.is_none()).map(|conclusion| conclusion.outcome);
        Ok(samples.into_iter().map(|sample| sample.with_outcome(outcome)).collect())
    }

    fn opening(&mut self) -> History<G::Rules> {
        let source = self.random.random_range(0..self.plan.books.len() + 2);
        let (start, plies) = match self.plan.books.get(source) {
            Some(book) => {
                (book.opening::<G::Rules>(self.random.random()).position().clone(), PLIES_AFTER_BOOK)
            }
            None if source % 2 == 0 => (G::Rules::start(self.variant), PLIES_FROM_START),
            None => (G::Rules::random_start(self.variant, &mut self.random), PLIES_FROM_START),
        };
        let start = G::Rules::parse(&start.fen(), self.variant).map_or(start, |parsed| parsed.position);
        random_opening(History::new(start), self.random.random_range(plies), &mut self.random)
    }
}

/// The position at the end of each of the teacher's lines. Its quiescence search came to rest there, so the
/// position is quiet, and the line's score is that position's own.
fn leaf_samples<G: Trainable + Searchable>(
    teacher: &mut UciPlayer,
    limits: &Limits,
    position: &G::Rules,
    sampler: &mut Sampler<G>,
) -> Result<Vec<Sample>, Fault> {
    // Engines shrink their scores as the fifty-move count rises, and the network does not see that count.
    let root = position.with_fresh_clock();
    let mut lines = std::collections::BTreeMap::new();
    let mut keep_latest = |line: Line| drop(lines.insert(line.rank.min(256), line));
    teacher.search(
        Setup { fen: Some(root.fen()), moves: String::new() },
        limits,
        Patience::USUAL,
        &mut keep_latest,
    )?;
    let leaf = |line: Line| {
        let mut end = root.clone();
        line.moves.iter().try_for_each(|text| end.parse_move(text).map(|mv| end.play(mv)))?;
        let sign = if end.turn() == root.turn() { 1 } else { -1 };
        sampler.sample(&end, Score::Centipawns(sign * line.score.as_centipawns()))
    };
    Ok(lines
        .into_values()
        .filter(|line| line.bound == Bound::Exact && !line.moves.is_empty())
        .filter_map(leaf)
        .collect())
}
