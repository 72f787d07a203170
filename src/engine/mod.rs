//! The library's front door: options, a position, worker threads, and searches on them.

mod analysis;
mod book;
mod chances;
#[doc(hidden)]
pub(crate) mod driver;
mod imitation;
mod level;
mod limits;
pub(crate) mod options;
mod pool;
mod proof;
mod report;
mod task;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::Duration;

use book::Book;
pub(crate) use chances::WinModel;
use crossbeam::channel::Receiver;
pub(crate) use driver::load_network;
use driver::{AnyDriver, Driver};
pub(crate) use level::Level;
pub use limits::{Clock, Limits};
use options::{DEFAULT_HASH, Declaration, Id, Settings, Value};
pub use report::{Bound, Likelihood, Line, Proof, Report, Score};

use crate::game::{Census, History, Rules, Terms, Variant, with_game};
use crate::search::{Control, Params, Table};
use crate::text::quote;

/// Why the engine refused something. The message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}

/// A chess engine. Any number of them can live in one process.
///
/// It runs one search at a time: every method that takes `&mut self` first stops the one that is running.
pub struct Engine {
    driver: Box<dyn AnyDriver>,
    /// The options that were last applied to it, for the driver of another game to take over.
    driver_options: BTreeMap<&'static str, String>,
    table: Arc<Table>,
    table_mebibytes: usize,
    settings: Settings,
    running: Weak<Control>,
}

impl Engine {
    /// An engine at the starting position, with default options.
    ///
    /// # Errors
    /// If the system refuses it a thread or memory.
    pub fn new() -> Result<Self, Error> {
        let table = allocate(DEFAULT_HASH)?;
        Ok(Self {
            driver: new_driver(Variant::default())?,
            driver_options: BTreeMap::new(),
            table,
            table_mebibytes: DEFAULT_HASH,
            settings: Settings::default(),
            running: Weak::new(),
        })
    }

    /// Sets a UCI option, whose name may be in any case. Returns a warning if the value is of no use.
    ///
    /// # Errors
    /// If there is no such option, or it cannot take the value. The old value stays.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<Option<String>, Error> {
        self.stop();
        let judgement =
            |engine: &Self| (engine.settings.level(), engine.settings.probe_rules, engine.tablebases());
        let (option, before) = (Declaration::find(name)?, judgement(self));
        let warning = self.apply(&option, value)?;
        if matches!(
            option.id,
            Id::Threads
                | Id::Style
                | Id::Evaluation
                | Id::EvalFile
                | Id::BookFile
                | Id::SyzygyPath
                | Id::AnalysisFile
        ) {
            self.driver_options.insert(option.name, value.into());
        }
        // The table holds what the last level misjudged, and what the last tablebases knew.
        if before != judgement(self) {
            self.clear();
        }
        Ok(warning)
    }

    fn apply(&mut self, option: &Declaration, value: &str) -> Result<Option<String>, Error> {
        let failed = |cause: &dyn Display| {
            Error::new(format!("option {} cannot be {}: {cause}", option.name, quote(value)))
        };
        match (option.id, option.read(value)?) {
            (Id::Hash, Value::Number(size)) if size as usize != self.table_mebibytes => {
                self.table = allocate(size as usize)?;
                self.table_mebibytes = size as usize;
                self.clear();
            }
            (Id::Threads, Value::Number(threads)) => {
                self.driver.set_threads(threads as usize).map_err(|e| failed(&e))?
            }
            (Id::MoveOverhead, Value::Number(ms)) => {
                self.settings.move_overhead = Duration::from_millis(ms as u64)
            }
            (Id::MultiPv, Value::Number(lines)) => self.settings.lines = lines as usize,
            (Id::ClearHash, _) => self.clear(),
            (Id::Evaluation, Value::Text(choice)) => {
                self.driver.use_network(choice == "network");
                self.clear();
            }
            (Id::EvalFile, Value::Text(path)) => {
                self.driver
                    .set_network((!path.is_empty()).then(|| Path::new(path)))
                    .map_err(|e| failed(&e))?;
                self.clear();
            }
            (Id::Contempt, Value::Number(centipawns)) => self.settings.contempt = centipawns,
            (Id::LimitStrength, Value::Flag(on)) => self.settings.limits_strength = on,
            (Id::Elo, Value::Number(rating)) => self.settings.rating = rating,
            (Id::Skill, Value::Number(skill)) => self.settings.skill = skill,
            (Id::Style, Value::Text(style)) => {
                self.driver.use_person(style == "human").map_err(|e| failed(&e))?;
                self.settings.is_human = style == "human";
            }
            (Id::OwnBook, Value::Flag(on)) => self.settings.own_book = on,
            (Id::BookFile, Value::Text(path)) => {
                let opened = (!path.is_empty()).then(|| Book::open(Path::new(path))).transpose();
                let warning = opened
                    .as_ref()
                    .err()
                    .map(|cause| format!("BookFile {} is not used: {cause}", quote(path)));
                self.driver.set_book(opened.unwrap_or_default());
                return Ok(warning);
            }
            (Id::BookDepth, Value::Number(moves)) => self.settings.book_depth = moves as u32,
            (Id::SyzygyPath, Value::Text(folders)) => {
                let flaws = self.driver.set_tablebase(folders);
                let more =
                    if flaws.len() > 1 { format!(", and {} more", flaws.len() - 1) } else { String::new() };
                return Ok(flaws
                    .first()
                    .map(|flaw| format!("in SyzygyPath {}: {flaw}{more}", quote(folders))));
            }
            (Id::SyzygyProbeDepth, Value::Number(plies)) => self.settings.probe_rules.least_depth = plies,
            (Id::SyzygyProbeLimit, Value::Number(men)) => self.settings.probe_rules.most_men = men as u8,
            (Id::Syzygy50MoveRule, Value::Flag(on)) => self.settings.probe_rules.counts_moves = on,
            (Id::AnalysisFile, Value::Text(path)) => {
                let path = (!path.is_empty()).then(|| Path::new(path));
                self.driver
                    .set_analysis_file(path, &self.table)
                    .map_err(|cause| Error::new(format!("option AnalysisFile cannot be {cause}")))?
            }
            (Id::AnalyseMode, Value::Flag(on)) => self.settings.analysing = on,
            (Id::Chess960, Value::Flag(on)) => self.settings.chess960 = on,
            (Id::ShowWdl, Value::Flag(on)) => self.settings.show_chances = on,
            (Id::Variant, Value::Text(name)) => {
                self.set_game(name.parse().map_err(Error::new)?)?;
                return self.set_position(None, &[]);
            }
            (Id::Tunable(place), Value::Number(n)) => {
                *(Params::TUNABLES[place].field)(&mut self.settings.params) = n
            }
            // `Ponder` only tells clients that they may ask for it, and an unchanged `Hash` keeps its contents.
            _ => {}
        }
        Ok(None)
    }

    /// Sets the position to a FEN, or to the starting position, followed by moves in UCI's notation. Returns
    /// a warning if the FEN had to be repaired.
    ///
    /// # Errors
    /// If the FEN or a move is refused. There is then no position until a good one is set.
    pub fn set_position(&mut self, fen: Option<&str>, moves: &[&str]) -> Result<Option<String>, Error> {
        self.stop();
        let Settings { game, chess960, .. } = self.settings;
        self.driver.set_position(if chess960 { game.widest() } else { game }, fen, moves)
    }

    /// Forgets all that earlier searches found, as before a new game. The position stays.
    pub fn clear(&mut self) {
        self.stop();
        self.driver.clear(&self.table);
    }

    /// Starts a search on the worker threads, and returns at once.
    ///
    /// # Errors
    /// If there is no position, or [`Limits::search_moves`] names only illegal moves.
    pub fn search(&mut self, limits: &Limits) -> Result<Search, Error> {
        self.stop();
        let search = self.driver.search(limits, &mut self.settings, &self.table)?;
        self.running = Arc::downgrade(&search.control);
        Ok(search)
    }

    /// Starts counting the leaves under each legal move.
    pub(crate) fn perft(&mut self, depth: u64) -> Result<Perft, Error> {
        const DEPTHS: std::ops::RangeInclusive<u64> = 1..=64;
        if !DEPTHS.contains(&depth) {
            return Err(Error::new(format!("perft takes a depth from 1 to {}, not '{depth}'", DEPTHS.end())));
        }
        self.stop();
        let control = Arc::new(Control::new(false));
        self.running = Arc::downgrade(&control);
        Ok(Perft { counts: self.driver.perft(depth as u32, control.clone())?, control })
    }

    /// Sets the position that a game has reached, and the variant that it is played in.
    pub(crate) fn set_history<R: Rules>(&mut self, history: &History<R>) -> Result<(), Error> {
        let texts = history.move_texts();
        self.set_game(history.start().variant().game())?;
        self.settings.chess960 = history.start().variant() == Variant::Chess960;
        self.set_position(Some(&history.start().fen()), &texts.iter().map(String::as_str).collect::<Vec<_>>())
            .map(drop)
    }

    fn set_game(&mut self, game: Variant) -> Result<(), Error> {
        if game != self.settings.game {
            self.stop();
            (self.driver, self.settings.game) = (new_driver(game)?, game);
            for (name, value) in self.driver_options.clone() {
                // Only another game's network is refused here, and the built-in one then stands in for it.
                let _ = self.set_option(name, &value);
            }
            self.clear();
        }
        Ok(())
    }

    /// Has scores reported as the search has them, where a pawn is about 100.
    pub(crate) fn leave_scores_unscaled(&mut self) {
        self.settings.unscaled = true;
    }

    pub(crate) fn drop_position(&mut self) {
        self.driver.drop_position();
    }

    /// The board as a diagram, and its FEN.
    pub(crate) fn picture(&self) -> Result<(Vec<String>, String), Error> {
        self.driver.picture()
    }

    pub(crate) fn tablebases(&self) -> Option<Census> {
        self.driver.tablebases()
    }

    pub(crate) fn terms(&self) -> Result<Terms, Error> {
        self.driver.terms()
    }

    fn stop(&self) {
        if let Some(control) = self.running.upgrade() {
            control.stop();
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A driver with one thread.
fn new_driver(variant: Variant) -> Result<Box<dyn AnyDriver>, Error> {
    Ok(with_game!(variant, G => Box::new(Driver::<G>::new(variant)?)))
}

fn allocate(mebibytes: usize) -> Result<Arc<Table>, Error> {
    let table = Table::new(mebibytes);
    table
        .map(Arc::new)
        .map_err(|cause| Error::new(format!("cannot allocate a Hash of '{mebibytes}' MiB: {cause}")))
}

/// A running search. Dropping it stops the search.
pub struct Search {
    pub(crate) reports: Receiver<Report>,
    pub(crate) control: Arc<Control>,
    /// About a move in `search_moves` that was left out.
    pub(crate) complaint: Option<Error>,
}

impl Search {
    /// Waits for each report in turn. The last is [`Report::Best`].
    pub fn reports(&self) -> impl Iterator<Item = Report> {
        self.reports.iter()
    }

    /// Ends the search. Its best move is still reported.
    pub fn stop(&self) {
        self.control.stop();
    }

    /// Says that the move being pondered on was played, so the limits now apply.
    pub fn ponder_hit(&self) {
        self.control.ponder_hit();
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A running count of leaves.
pub(crate) struct Perft {
    /// Each legal move with its count, and then `None` unless it was stopped short.
    pub counts: Receiver<Option<(String, u64)>>,
    pub control: Arc<Control>,
}
