//! The library's front door.

use std::fmt::Display;
use std::mem::discriminant;
use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tabiya_core::game::{Census, History, Rules, Variant, with_game};
use tabiya_core::search::{Params, Table};
use tabiya_core::text::quote;

use crate::driver::{AnyDriver, Driver, StaticEval, Venue};
use crate::host::{self, Book, Signals};
use crate::options::{DEFAULT_HASH, Declaration, Settings};
use crate::{Error, Limits, Perft, Search, Setting};

/// A chess engine. Any number of them can live in one process, and they share the built-in networks.
///
/// It runs one search at a time: every method that takes `&mut self` first stops the one that is running.
pub struct Engine {
    driver: Box<dyn AnyDriver>,
    /// The settings that were last given to it, for the driver of another game to take over.
    driver_settings: Vec<Setting>,
    table: Arc<Table>,
    table_mebibytes: i32,
    settings: Settings,
    running: Weak<Signals>,
    #[doc(hidden)]
    pub stop_token: host::StopToken,
}

impl Engine {
    /// An engine at the starting position, with default options. It starts no thread until one is needed.
    ///
    /// # Errors
    /// If the system refuses it memory.
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            driver: new_driver(Variant::default())?,
            driver_settings: Vec::new(),
            table: allocate(DEFAULT_HASH)?,
            table_mebibytes: DEFAULT_HASH,
            settings: Settings::default(),
            running: Weak::new(),
            stop_token: host::StopToken::default(),
        })
    }

    /// Sets a UCI option, whose name may be in any case. Returns a warning if the value is of no use.
    ///
    /// # Errors
    /// If there is no such option, or it cannot take the value. The old value stays.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<Option<String>, Error> {
        self.stop();
        self.set(Declaration::find(name)?.read(value)?)
    }

    /// The same, with a typed value.
    #[doc(hidden)]
    pub fn set(&mut self, setting: Setting) -> Result<Option<String>, Error> {
        use Setting::{AnalysisFile, BookFile, EvalFile, PlaysLikePeople, SyzygyPath, Threads, UsesNetwork};
        self.stop();
        setting.check_range()?;
        let judgement =
            |engine: &Self| (engine.settings.level(), engine.settings.probe_rules, engine.tablebases());
        let (before, warning) = (judgement(self), self.apply(&setting)?);
        if let Threads(_) | PlaysLikePeople(_) | UsesNetwork(_) | EvalFile(_) | BookFile(_) | SyzygyPath(_)
        | AnalysisFile(_) = setting
        {
            self.driver_settings.retain(|earlier| discriminant(earlier) != discriminant(&setting));
            self.driver_settings.push(setting);
        }
        // The table holds what the last level misjudged, and what the last tablebases knew.
        if before != judgement(self) {
            self.clear();
        }
        Ok(warning)
    }

    fn apply(&mut self, setting: &Setting) -> Result<Option<String>, Error> {
        let failed = |name: &str, value: &str, cause: &dyn Display| {
            Error::new(format!("option {name} cannot be {}: {cause}", quote(value)))
        };
        let file = |path| Some(Path::new(path)).filter(|path| !path.as_os_str().is_empty());
        let settings = &mut self.settings;
        match *setting {
            Setting::Hash(size) if size != self.table_mebibytes => {
                (self.table, self.table_mebibytes) = (allocate(size)?, size);
                self.clear();
            }
            // `Ponder` only tells clients that they may ask for it, an unchanged `Hash` keeps its contents, and a log
            // is of a conversation.
            Setting::Hash(_) | Setting::Ponder(_) | Setting::LogFile(_) => {}
            Setting::Threads(count) => {
                let moved = self.driver.set_threads(count as usize);
                // A new table lies on the nodes of the workers that clear it.
                if moved.map_err(|cause| failed("Threads", &count.to_string(), &cause))?
                    && let Ok(table) = allocate(self.table_mebibytes)
                {
                    self.table = table;
                    self.clear();
                }
            }
            Setting::MoveOverhead(ms) => settings.move_overhead = Duration::from_millis(ms as u64),
            Setting::MultiPv(lines) => settings.lines = lines as usize,
            Setting::ClearHash => self.clear(),
            Setting::UsesNetwork(used) => {
                self.driver.use_network(used);
                self.clear();
            }
            Setting::EvalFile(ref path) => {
                self.driver.set_network(file(path)).map_err(|cause| failed("EvalFile", path, &cause))?;
                self.clear();
            }
            Setting::Contempt(centipawns) => settings.contempt = centipawns,
            Setting::LimitStrength(on) => settings.limits_strength = on,
            Setting::Elo(rating) => settings.rating = rating,
            Setting::Skill(skill) => settings.skill = skill,
            Setting::PlaysLikePeople(on) => {
                self.driver.use_person(on).map_err(|cause| failed("Style", "human", &cause))?;
                settings.is_human = on;
            }
            Setting::TakesTime(on) => settings.takes_time = on,
            Setting::MatchesOpponent(on) => settings.matches_opponent = on,
            // As in `GM 2800 human Gary Kasparov`, where the rating may be `none`.
            Setting::Opponent(ref words) => {
                settings.opponent = words.split_whitespace().nth(1).and_then(|word| word.parse().ok())
            }
            Setting::Seed(seed) => {
                settings.seed = seed;
                settings.seeds = host::unseeded();
                settings.reseed();
            }
            Setting::OwnBook(on) => settings.own_book = on,
            Setting::BookFile(ref path) => {
                let opened = file(path).map(Book::open).transpose();
                let warning = opened
                    .as_ref()
                    .err()
                    .map(|cause| format!("BookFile {} is not used: {cause}", quote(path)));
                self.driver.set_book(opened.unwrap_or_default());
                return Ok(warning);
            }
            Setting::BookDepth(moves) => settings.book_depth = moves as u32,
            Setting::SyzygyPath(ref folders) => {
                let flaws = self.driver.set_tablebase(folders);
                let more =
                    if flaws.len() > 1 { format!(", and {} more", flaws.len() - 1) } else { String::new() };
                return Ok(flaws
                    .first()
                    .map(|flaw| format!("in SyzygyPath {}: {flaw}{more}", quote(folders))));
            }
            Setting::SyzygyProbeDepth(plies) => settings.probe_rules.least_depth = plies,
            Setting::SyzygyProbeLimit(men) => settings.probe_rules.most_men = men as u8,
            Setting::Syzygy50MoveRule(on) => settings.probe_rules.counts_moves = on,
            Setting::AnalysisFile(ref path) => self
                .driver
                .set_analysis_file(file(path), &self.table)
                .map_err(|cause| Error::new(format!("option AnalysisFile cannot be {cause}")))?,
            Setting::AnalyseMode(on) => settings.analysing = on,
            Setting::Chess960(on) => settings.chess960 = on,
            Setting::ShowWdl(on) => settings.show_chances = on,
            Setting::UnscaledScores => settings.unscaled = true,
            Setting::Variant(variant) => {
                let warning = self.set_game(variant.game())?;
                return self.set_position(None, &[]).and(Ok(warning));
            }
            Setting::Tunable(place, value) => *(Params::TUNABLES[place].field)(&mut settings.params) = value,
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
        self.settings.reseed();
    }

    /// Starts a search on the worker threads, and returns at once.
    ///
    /// # Errors
    /// If the system refuses a thread, if there is no position, or if [`Limits::search_moves`] names only illegal moves.
    pub fn search(&mut self, limits: &Limits) -> Result<Search, Error> {
        self.start(limits, Venue::Workers)
    }

    /// Searches on the calling thread, and returns when the search has ended. That takes up to 2 MiB of stack.
    ///
    /// # Errors
    /// As for [`Engine::search`], and if the limits would never end the search.
    pub fn search_here(&mut self, limits: &Limits) -> Result<Search, Error> {
        if limits.is_endless() || limits.ponder {
            return Err(Error::new("a search on the calling thread needs a limit, and cannot ponder"));
        }
        self.start(limits, Venue::Caller)
    }

    /// For a caller that waits for the end anyway. Where there are no threads, the search is over when this returns.
    #[doc(hidden)]
    pub fn search_to_wait_for(&mut self, limits: &Limits) -> Result<Search, Error> {
        self.start(limits, if cfg!(target_family = "wasm") { Venue::Caller } else { Venue::Workers })
    }

    fn start(&mut self, limits: &Limits, venue: Venue) -> Result<Search, Error> {
        let control = self.next_signals(limits.ponder);
        self.driver.search(limits, &mut self.settings, &self.table, (control, venue))
    }

    fn next_signals(&mut self, pondering: bool) -> Arc<Signals> {
        self.stop();
        let signals = Arc::new(Signals::new(host::stopwatch, pondering));
        self.running = Arc::downgrade(&signals);
        self.stop_token.watch(&signals);
        #[cfg(target_family = "wasm")]
        {
            let signals = signals.clone();
            host::note_search(move || signals.stop());
        }
        signals
    }

    /// Starts counting the leaves under each legal move.
    #[doc(hidden)]
    pub fn perft(&mut self, depth: u64) -> Result<Perft, Error> {
        const DEPTHS: std::ops::RangeInclusive<u64> = 1..=64;
        if !DEPTHS.contains(&depth) {
            return Err(Error::new(format!("perft takes a depth from 1 to {}, not '{depth}'", DEPTHS.end())));
        }
        let control = self.next_signals(false);
        Ok(Perft { counts: self.driver.perft(depth as u32, control.clone())?, control })
    }

    /// Sets the position that a game has reached, and the variant that it is played in.
    #[doc(hidden)]
    pub fn set_history<R: Rules>(&mut self, history: &History<R>) -> Result<Option<String>, Error> {
        let texts = history.move_texts();
        let warning = self.set_game(history.start().variant().game())?;
        self.settings.chess960 = history.start().variant() == Variant::Chess960;
        self.set_position(Some(&history.start().fen()), &texts.iter().map(String::as_str).collect::<Vec<_>>())
            .and(Ok(warning))
    }

    /// Returns a warning if a setting does not fit the new game, as another game's network does not.
    fn set_game(&mut self, game: Variant) -> Result<Option<String>, Error> {
        if game == self.settings.game {
            return Ok(None);
        }
        self.stop();
        (self.driver, self.settings.game) = (new_driver(game)?, game);
        let refusals =
            self.driver_settings.clone().into_iter().filter_map(|setting| self.apply(&setting).err());
        let warning = refusals.last().map(|cause| format!("{cause}; {game} is played with the default"));
        self.clear();
        Ok(warning)
    }

    #[doc(hidden)]
    pub fn drop_position(&mut self) {
        self.driver.drop_position();
    }

    #[doc(hidden)]
    pub fn picture(&self) -> Vec<String> {
        self.driver.picture()
    }

    pub(crate) fn flip(&mut self) -> Result<(), Error> {
        self.stop();
        self.driver.flip()
    }

    /// A new engine of the same game, and the positions that `bench` has it search.
    pub(crate) fn for_bench(&self) -> Result<(Self, std::str::Lines<'static>), Error> {
        let mut engine = Self::new()?;
        engine.set(Setting::Variant(self.settings.game))?;
        // Some of the chess positions are from Chess960, and the others mean the same in it.
        engine.set(Setting::Chess960(true))?;
        let evaluation =
            |setting: &&Setting| matches!(setting, Setting::EvalFile(_) | Setting::UsesNetwork(_));
        self.driver_settings
            .iter()
            .filter(evaluation)
            .try_for_each(|setting| engine.set(setting.clone()).map(drop))?;
        Ok((engine, self.driver.bench_positions().lines()))
    }

    #[doc(hidden)]
    pub fn tablebases(&self) -> Option<Census> {
        self.driver.tablebases()
    }

    #[doc(hidden)]
    pub fn evaluate(&mut self) -> Result<StaticEval, Error> {
        self.driver.evaluate(!self.settings.unscaled)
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

fn new_driver(variant: Variant) -> Result<Box<dyn AnyDriver>, Error> {
    Ok(with_game!(variant, G => Box::new(Driver::<G>::new(variant)?)))
}

fn allocate(mebibytes: i32) -> Result<Arc<Table>, Error> {
    let table = Table::new(mebibytes as usize);
    table
        .map(Arc::new)
        .map_err(|cause| Error::new(format!("cannot allocate a Hash of '{mebibytes}' MiB: {cause}")))
}
