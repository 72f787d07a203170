//! Syzygy tablebases, through shakmaty-syzygy.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use shakmaty::Position;
use shakmaty_syzygy::{Dtz, Metric, Syzygy as _, SyzygyError, Wdl};

use super::rules::FIFTY_MOVES;
use super::{Chess, ChessGame, Move};
use crate::files::{FileError, InFile};
use crate::game::{History, Outcome, ProbeRules, Rules, Tablebase, Verdict};

/// Of the tables that fail during searches, how many are named.
const MAX_COMPLAINTS: usize = 20;
/// While a win fits in this many reversible plies, the search chooses freely among the winning moves, and so
/// plays naturally. After that only the fastest are left to it.
const LEISURE: i32 = 80;

pub struct Syzygy {
    tables: shakmaty_syzygy::Tablebase<shakmaty::Chess>,
    /// Every failure so far, and how many of them have been told.
    complaints: Mutex<(Vec<String>, usize)>,
}

impl Syzygy {
    /// The tables in a list of folders, if any are usable, and what is wrong with the others.
    pub fn open(folders: &str) -> (Option<Self>, Vec<FileError>) {
        let (mut tables, mut flaws, mut added) =
            (shakmaty_syzygy::Tablebase::new(), Vec::new(), BTreeSet::new());
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            for path in table_files(&folder).map_err(|flaw| flaws.push(flaw)).unwrap_or_default() {
                match check_magic(&path).and_then(|()| tables.add_file(&path)).in_file(&path) {
                    Ok(()) => added.extend(path.file_name().map(PathBuf::from)),
                    Err(flaw) => flaws.push(flaw),
                }
            }
        }
        let twins =
            added.iter().flat_map(|name| ["rtbw", "rtbz"].map(|extension| name.with_extension(extension)));
        flaws.extend(
            twins.filter(|name| !added.contains(name)).map(|name| FileError::new(&name, "it is missing")),
        );
        ((!added.is_empty()).then(|| Self { tables, complaints: Mutex::default() }), flaws)
    }

    fn covers(&self, men: usize, rules: ProbeRules) -> bool {
        men <= self.tables.max_pieces().min(rules.most_men.into())
    }

    fn complain(&self, error: SyzygyError) {
        let name = |material: &dyn std::fmt::Display, metric: Metric| {
            format!("'{material}.rtb{}'", if metric == Metric::Wdl { 'w' } else { 'z' })
        };
        let text = match &error {
            SyzygyError::MissingTable { metric, material } => {
                format!("the table {} is missing", name(material, *metric))
            }
            SyzygyError::ProbeFailed { metric, material, error } => {
                format!("the table {} cannot be read: {error}", name(material, *metric))
            }
            _ => return,
        };
        let (complaints, _) = &mut *self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
        if complaints.len() < MAX_COMPLAINTS && !complaints.contains(&text) {
            complaints.push(text);
        }
    }

    /// Plies until the count restarts with best play after `mv`: positive if it wins, and zero if it draws.
    fn distance(&self, history: &History<Chess>, mv: Move) -> Option<i32> {
        let mut after = history.clone();
        after.play(mv);
        if let Some(ending) = after.ending() {
            return Some((ending.outcome != Outcome::Draw).into());
        }
        let position = after.position().as_shakmaty();
        let theirs = if position.halfmoves() == 0 {
            self.tables.probe_wdl_after_zeroing(position).map(|wdl| Dtz::before_zeroing(wdl).0)
        } else {
            self.tables.probe_dtz(position).map(|dtz| dtz.ignore_rounding().add_plies(1).0)
        };
        theirs.map(|plies| -plies).map_err(|error| self.complain(error)).ok()
    }
}

fn table_files(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries = folder.read_dir().in_file(folder)?.filter_map(|entry| Some(entry.ok()?.path()));
    let mut paths: Vec<_> = entries
        .filter(|path| path.extension().is_some_and(|end| end == "rtbw" || end == "rtbz") && path.is_file())
        .collect();
    paths.sort();
    if paths.is_empty() { Err(FileError::new(folder, "it holds no Syzygy tables")) } else { Ok(paths) }
}

fn check_magic(path: &Path) -> io::Result<()> {
    let mut magic = [0; 4];
    File::open(path)?.read_exact(&mut magic)?;
    let known = [shakmaty::Chess::TBW.magic, shakmaty::Chess::TBZ.magic].contains(&magic);
    if known { Ok(()) } else { Err(io::Error::other("it is not a Syzygy table")) }
}

impl Tablebase<ChessGame> for Syzygy {
    fn probe(&self, game: &ChessGame, rules: ProbeRules) -> Option<Verdict> {
        let board = game.board();
        if !self.covers(board.head_count.into(), rules) || board.castling.any() {
            return None;
        }
        let chess = board.to_chess();
        let wdl = self
            .tables
            .probe_wdl_after_zeroing(chess.as_shakmaty())
            .map_err(|error| self.complain(error))
            .ok()?;
        Some(match (wdl, rules.counts_moves) {
            (Wdl::Win, _) | (Wdl::CursedWin, false) => Verdict::Won,
            (Wdl::Loss, _) | (Wdl::BlessedLoss, false) => Verdict::Lost,
            _ => Verdict::Drawn,
        })
    }

    fn choose(
        &self,
        history: &History<Chess>,
        moves: &[Move],
        rules: ProbeRules,
    ) -> Option<(Verdict, Vec<Move>)> {
        let position = history.position().as_shakmaty();
        if !self.covers(position.board().occupied().count(), rules) || position.castles().any() {
            return None;
        }
        let distances: Vec<i32> =
            moves.iter().map(|&mv| self.distance(history, mv)).collect::<Option<_>>()?;
        let clock = history.position().reversible_plies().min(FIFTY_MOVES) as i32;
        let unhurried = !history.trail().has_repeated();
        // Wins, then draws, then losses. Among wins the shortest is best, and among losses the longest.
        let rank = |&plies: &i32| {
            (plies.signum(), if unhurried && clock + plies.abs() <= LEISURE { 0 } else { -plies })
        };
        let best = distances.iter().max_by_key(|plies| (plies.signum(), -**plies))?;
        let in_time = best.abs() == 1 || clock + best.abs() <= FIFTY_MOVES as i32 || !rules.counts_moves;
        let verdict = match best.cmp(&0) {
            Ordering::Greater if in_time => Verdict::Won,
            Ordering::Less if in_time => Verdict::Lost,
            _ => Verdict::Drawn,
        };
        let kept = moves.iter().zip(&distances).filter(|(_, plies)| rank(plies) == rank(best));
        Some((verdict, kept.map(|(&mv, _)| mv).collect()))
    }

    fn take_complaint(&self) -> Option<String> {
        let (complaints, told) = &mut *self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
        complaints.get(*told).cloned().inspect(|_| *told += 1)
    }
}
