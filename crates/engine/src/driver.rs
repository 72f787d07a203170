//! The part of an engine that depends on which game it plays.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crossbeam::channel::{self, Receiver};
use rand::RngExt;
use tabiya_core::game::{
    Census, Color, Evaluator, History, Parsed, ProbeRules, Rules, Tablebase, Terms, Variant, perft_by_move,
};
use tabiya_core::human::{self};
use tabiya_core::nnue::{Network, NetworkError};
use tabiya_core::search::{Budget, Table, Team};
use tabiya_core::text::quote;
use tabiya_files::FileError;

use super::host::analysis::{Analysis, Source, Standing};
use super::host::{Book, Playable, Pool, Signals, load_network};
use super::imitation::{Imitation, SharedPerson};
use super::options::Settings;
use super::task::Task;
use super::{Error, Limits, Report, Score, Search, WinModel};

/// A book move is searched this deep, since clients want a score and a move to ponder on.
const BOOK_MOVE_DEPTH: i32 = 6;
/// A count is not stopped before this, so that a script may send `quit` right behind `go perft`.
const PERFT_GRACE: Duration = Duration::from_secs(3);

const INHERITED: &str =
    "the saved lines are by another release's network; any deeper ones are searched afresh";

/// Where a search's leading thread runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Venue {
    Workers,
    Caller,
}

/// A position as the evaluation sees it, with no search.
pub struct StaticEval {
    pub terms: Terms,
    /// For the side to move, on the scale of a search's scores.
    pub score: Score,
    pub turn: Color,
    pub is_check: bool,
}

/// A [`Driver`] of any game. Positions and moves cross this boundary as text.
pub trait AnyDriver: Send {
    /// Returns whether there are new workers on several NUMA nodes. If the system refuses a thread, the old ones stay.
    fn set_threads(&mut self, threads: usize) -> io::Result<bool>;
    fn set_network(&mut self, path: Option<&Path>) -> Result<(), NetworkError>;
    fn use_network(&mut self, used: bool);
    /// In a game that has no model of people, the levels stand in for one.
    fn use_person(&mut self, used: bool) -> io::Result<()>;
    fn set_book(&mut self, book: Option<Book>);
    /// Returns what is wrong with the tables that are left out.
    fn set_tablebase(&mut self, folders: &str) -> Vec<FileError>;
    fn tablebases(&self) -> Option<Census>;
    fn set_analysis_file(&mut self, path: Option<&Path>, table: &Arc<Table>) -> Result<(), FileError>;
    /// Empties the table, and makes the workers forget what they have learnt.
    fn clear(&self, table: &Arc<Table>);
    /// Returns what had to be repaired. On an error there is no position.
    fn set_position(
        &mut self,
        variant: Variant,
        fen: Option<&str>,
        moves: &[&str],
    ) -> Result<Option<String>, Error>;
    fn drop_position(&mut self);
    fn search(
        &mut self,
        limits: &Limits,
        settings: &mut Settings,
        table: &Arc<Table>,
        how: (Arc<Signals>, Venue),
    ) -> Result<Search, Error>;
    /// Sends each legal move with its count of leaves, and then `None` unless it was stopped short.
    fn perft(&mut self, depth: u32, control: Arc<Signals>) -> Result<Receiver<Option<(String, u64)>>, Error>;
    /// Of the last position that was accepted.
    fn picture(&self) -> Vec<String>;
    fn flip(&mut self) -> Result<(), Error>;
    fn evaluate(&mut self, is_scaled: bool) -> Result<StaticEval, Error>;
    fn bench_positions(&self) -> &'static str;
}

/// A position of one game, and the workers that can search it.
pub struct Driver<G: Playable> {
    history: History<G::Rules>,
    /// A later position was refused, so there is none.
    is_refused: bool,
    /// For static evaluations, once there has been one.
    scratch: Option<G>,
    network: Arc<Network>,
    uses_network: bool,
    person: Option<SharedPerson<G>>,
    book: Option<Book>,
    tablebase: Option<Arc<dyn Tablebase<G>>>,
    analysis: Option<Arc<Analysis>>,
    pool: Pool<G>,
}

impl<G: Playable> Driver<G> {
    pub fn new(variant: Variant) -> Result<Self, Error> {
        let network =
            load_network::<G>(None).map_err(|cause| Error::new(format!("bad built-in network: {cause}")))?;
        let pool = Pool::new(1, &Evaluator::Network(network.clone()));
        Ok(Self {
            history: History::new(G::Rules::start(variant)),
            is_refused: false,
            scratch: None,
            network,
            uses_network: true,
            person: None,
            book: None,
            tablebase: None,
            analysis: None,
            pool: pool.map_err(|cause| Error::new(format!("cannot allocate the histories: {cause}")))?,
        })
    }

    fn start_threads(&mut self) -> Result<(), Error> {
        self.pool.start_threads().map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))
    }

    fn evaluator(&self) -> Evaluator {
        if self.uses_network { Evaluator::Network(self.network.clone()) } else { Evaluator::Material }
    }

    fn hand_out_evaluator(&mut self) {
        self.scratch = None;
        self.pool.set_evaluator(&self.evaluator());
    }

    /// The book is for playing. Whoever analyses wants the engine's own opinion.
    fn book_move(&self, position: &G::Rules, limits: &Limits, settings: &mut Settings) -> Option<G::Move> {
        let analysing = settings.analysing
            || settings.lines > 1
            || limits.is_endless()
            || limits.mate.is_some()
            || !limits.search_moves.is_empty();
        let wanted = settings.own_book && !analysing && position.move_number() <= settings.book_depth;
        self.book.as_ref().filter(|_| wanted)?.choose(position, &mut settings.seeds)
    }

    /// How a search's scores relate to those in the analysis file. `is_whole` says that it judges every root move.
    fn standing(&self, is_whole: bool, budget: &Budget, settings: &Settings) -> Standing {
        let is_own = self.uses_network && settings.level().is_none() && settings.contempt == 0;
        if !is_own || !settings.probe_rules.counts_moves || budget.mate.is_some() {
            Standing::Foreign
        } else if !is_whole {
            Standing::Partial
        } else if budget.clock.is_some() {
            Standing::Hurried
        } else {
            Standing::Full
        }
    }

    fn source(&self, rules: ProbeRules) -> Source {
        Source {
            network: self.network.checksum(),
            is_built_in: G::built_in().network().is_ok_and(|built_in| Arc::ptr_eq(&built_in, &self.network)),
            tablebases: self.tablebase.as_ref().map_or(0, |tables| tables.usable(rules) as u16),
        }
    }

    fn history(&self) -> Result<&History<G::Rules>, Error> {
        Some(&self.history)
            .filter(|_| !self.is_refused)
            .ok_or_else(|| Error::new("there is no position, since the last one was refused"))
    }
}

impl<G: Playable> AnyDriver for Driver<G> {
    fn set_threads(&mut self, threads: usize) -> io::Result<bool> {
        if threads == self.pool.len() {
            return Ok(false);
        }
        self.pool = Pool::new(threads, &self.evaluator())?;
        Ok(self.pool.spans_nodes())
    }

    fn set_network(&mut self, path: Option<&Path>) -> Result<(), NetworkError> {
        self.network = load_network::<G>(path)?;
        self.hand_out_evaluator();
        Ok(())
    }

    fn use_network(&mut self, used: bool) {
        self.uses_network = used;
        self.hand_out_evaluator();
    }

    fn use_person(&mut self, used: bool) -> io::Result<()> {
        if used != self.person.is_some() {
            let person = if used { G::person()? } else { None };
            self.person = person.map(|person| Arc::new(Mutex::new(person)));
        }
        Ok(())
    }

    fn set_book(&mut self, book: Option<Book>) {
        self.book = book;
    }

    fn set_tablebase(&mut self, folders: &str) -> Vec<FileError> {
        let flaws;
        (self.tablebase, flaws) = G::open_tablebase(folders);
        flaws
    }

    fn tablebases(&self) -> Option<Census> {
        self.tablebase.as_ref().map(|tables| tables.census())
    }

    fn set_analysis_file(&mut self, path: Option<&Path>, table: &Arc<Table>) -> Result<(), FileError> {
        if path != self.analysis.as_ref().map(|analysis| &*analysis.path) {
            self.analysis = path.map(Analysis::open).transpose()?;
            self.clear(table);
        }
        Ok(())
    }

    fn clear(&self, table: &Arc<Table>) {
        self.pool.clear(table);
    }

    fn set_position(
        &mut self,
        variant: Variant,
        fen: Option<&str>,
        moves: &[&str],
    ) -> Result<Option<String>, Error> {
        self.is_refused = true;
        let Parsed { position, repair } = match fen {
            Some(fen) => G::Rules::parse(fen, variant).map_err(Error::new)?,
            None => Parsed { position: G::Rules::start(variant), repair: None },
        };
        let mut history = History::new(position);
        moves.iter().try_for_each(|text| history.play_text(text)).map_err(Error::new)?;
        (self.history, self.is_refused) = (history, false);
        Ok(repair)
    }

    fn drop_position(&mut self) {
        self.is_refused = true;
    }

    fn search(
        &mut self,
        limits: &Limits,
        settings: &mut Settings,
        table: &Arc<Table>,
        (control, venue): (Arc<Signals>, Venue),
    ) -> Result<Search, Error> {
        if venue == Venue::Workers {
            self.start_threads()?;
        }
        let history = self.history()?.clone();
        let position = history.position();
        let (mut moves, complaint) = root_moves(position, &limits.search_moves)?;
        let mut budget = limits.budget(position.turn(), position.move_number(), settings.move_overhead);
        if let Some(mv) = self.book_move(position, limits, settings) {
            (moves, budget.depth) = (vec![mv], budget.depth.min(BOOK_MOVE_DEPTH));
        }
        let mut blur = None;
        if let Some(level) = settings.level() {
            let (nodes, sight) = level.handicap(position.is_bare(!position.turn()), settings.seeds.random());
            (budget.nodes, blur) = (budget.nodes.min(nodes), Some(sight));
        }
        let imitation = self.person.clone().map(|person| Imitation {
            person,
            rating: human::imitable(settings.rating()),
            clock: settings.takes_time.then(|| position.turn().fold_wb(limits.white, limits.black)),
            seed: settings.seeds.random(),
        });
        let goal = budget.mate.filter(|_| blur.is_none()).map(|moves| moves as u32);
        // The tables know no distance to mate, and their wins would hide one.
        let tablebase = self.tablebase.clone().filter(|_| blur.is_none() && goal.is_none());
        let grades = tablebase
            .as_ref()
            .and_then(|tables| tables.grade(&history, &moves, settings.lines, settings.probe_rules))
            .unwrap_or_default();
        if !grades.is_empty() {
            control.count_tablebase_hits(moves.len() as u64);
            moves = grades.iter().map(|grade| grade.mv).collect();
        }

        let (reports, receiver) = channel::unbounded();
        let lines = settings.lines.min(moves.len());
        let notebook = self.analysis.as_ref().and_then(|analysis| {
            let is_whole =
                grades.is_empty() && !moves.is_empty() && moves.len() == position.legal_moves().len();
            let standing = self.standing(is_whole, &budget, settings);
            let source = self.source(settings.probe_rules);
            let begun = analysis.begin(&history, (source, standing), lines, table, || self.clear(table));
            begun.map_err(|cause| reports.send(Report::Warning(cause.to_string()))).ok()?
        });
        if notebook.as_ref().is_some_and(|notebook| notebook.is_inherited) {
            let _ = reports.send(Report::Warning(INHERITED.into()));
        }
        // The planned time is looked at after each iteration. A proof has none, and the one that follows a saved
        // result may be long.
        if let Some(clock) = &mut budget.clock
            && (goal.is_some() || notebook.as_ref().is_some_and(|notebook| !notebook.resumed.is_empty()))
        {
            clock.hard = clock.soft;
        }
        let threads = if moves.is_empty() || blur.is_some() { 1 } else { self.pool.len() };
        let task = Task {
            notebook,
            budget,
            goal,
            blur,
            imitation,
            contempt: settings.contempt,
            scaled: self.uses_network && !settings.unscaled,
            tablebase: tablebase.map(|tables| (tables, settings.probe_rules)),
            grades,
            history,
            moves,
            lines,
            endless: limits.is_endless(),
            show_chances: settings.show_chances,
            params: settings.params,
            table: table.clone(),
            control: control.clone(),
            team: Team::new(threads),
            reports: Some(reports).into(),
        };
        let task = task.start_helpers(&self.pool, threads);
        match venue {
            Venue::Workers => self.pool.lead(move |searcher| task.lead(searcher)),
            Venue::Caller => self.pool.lead_here(|searcher| task.lead(searcher)),
        }
        Ok(Search { reports: receiver, control, complaint })
    }

    fn perft(&mut self, depth: u32, control: Arc<Signals>) -> Result<Receiver<Option<(String, u64)>>, Error> {
        self.start_threads()?;
        let (position, (counts, receiver)) = (self.history()?.position().clone(), channel::unbounded());
        self.pool.lead(move |_| {
            let (moves, stopped) =
                (position.legal_moves().len(), || control.is_stopped() && control.elapsed() > PERFT_GRACE);
            let sent =
                perft_by_move::<G>(position, depth, stopped).map_while(|count| counts.send(Some(count)).ok());
            if sent.count() == moves {
                let _ = counts.send(None);
            }
        });
        Ok(receiver)
    }

    fn picture(&self) -> Vec<String> {
        self.history.position().picture()
    }

    fn flip(&mut self) -> Result<(), Error> {
        let mirrored = self.history()?.position().mirrored();
        self.history = History::new(mirrored.ok_or(Error::new("'flip' is only for chess"))?);
        Ok(())
    }

    fn evaluate(&mut self, is_scaled: bool) -> Result<StaticEval, Error> {
        let (position, evaluator) = (self.history()?.position().clone(), self.evaluator());
        let game = self.scratch.get_or_insert_with(|| G::new(evaluator));
        game.set_root(&position);
        let terms = game.terms();
        let score = Score::Centipawns(terms.total());
        let score = if is_scaled && self.uses_network { WinModel::scaled(&position, score) } else { score };
        Ok(StaticEval { terms, score, turn: position.turn(), is_check: position.is_check() })
    }

    fn bench_positions(&self) -> &'static str {
        G::BENCH
    }
}

/// The legal moves among `wanted` (all of them if it is empty), and a complaint about the first that is not.
fn root_moves<R: Rules>(position: &R, wanted: &[String]) -> Result<(Vec<R::Move>, Option<Error>), Error> {
    let mut moves = position.legal_moves();
    let chosen: Vec<_> = wanted.iter().map(|text| position.parse_move(text)).collect();
    moves.retain(|&mv| chosen.is_empty() || chosen.contains(&Some(mv)));
    let illegal = chosen.iter().position(Option::is_none).map(|place| quote(&wanted[place]));
    match illegal.map(|text| Error::new(format!("illegal move {text} in searchmoves"))) {
        Some(error) if moves.is_empty() => Err(error),
        complaint => Ok((moves, complaint)),
    }
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::chess::ChessGame;

    use super::*;

    #[test]
    fn searches_answer_and_end_while_a_helper_is_stalled() {
        let mut driver = Driver::<ChessGame>::new(Variant::Chess).unwrap();
        driver.set_threads(2).unwrap();
        let (release, stall) = channel::bounded::<()>(0);
        driver.pool.start(1, move |_| _ = stall.recv_timeout(Duration::from_secs(60)));
        let (limits, table) = (Limits { depth: Some(3), ..Limits::default() }, Table::new(1).unwrap().into());
        for _ in 0..2 {
            let how = (Signals::new(Default::default, false).into(), Venue::Workers);
            let last =
                driver.search(&limits, &mut Settings::default(), &table, how).unwrap().reports().last();
            assert!(matches!(last, Some(Report::Best { best: Some(_), .. })));
        }
        assert!(release.send(()).is_ok(), "the helper was waited for");
    }
}
