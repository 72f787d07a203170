//! Syzygy tablebases, through shakmaty-syzygy.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use shakmaty::Position;
use shakmaty_syzygy::{AmbiguousWdl, Dtz, MaybeRounded, Metric, Syzygy as _, SyzygyError, Wdl};
use tabiya_core::game::chess::{Chess, ChessGame, FIFTY_MOVES, Move};
use tabiya_core::game::{Census, Grade, History, Outcome, ProbeRules, Rules, Tablebase, Verdict};
use tabiya_files::{FileError, InFile};

/// Of the tables that fail during searches, how many are named.
const MAX_COMPLAINTS: usize = 20;
/// While a win fits in this many reversible plies, the search chooses freely among the winning moves, and so
/// plays naturally. After that only the fastest are left to it.
const LEISURE: i32 = 80;
/// More plies than any table counts.
const LONGEST_DISTANCE: i32 = 10_000;
/// The most positions that are played out to settle what rounding leaves open at one root.
const MOST_PLAYED_OUT: usize = 1_000;

/// The results of positions that were played out, by their keys and move counts.
type PlayedOut = HashMap<(u64, u32), Verdict>;

pub struct Syzygy {
    tables: shakmaty_syzygy::Tablebase<shakmaty::Chess>,
    census: Census,
    /// The men of each WDL table.
    sizes: Vec<usize>,
    /// Every failure so far, and how many of them have been told.
    complaints: Mutex<(Vec<String>, usize)>,
}

impl Syzygy {
    /// The tables in a list of folders, if any are usable, and what is wrong with the others.
    pub fn open(folders: &str) -> (Option<Self>, Vec<FileError>) {
        let (mut tables, mut flaws, mut added) = (mapped_tables(), Vec::new(), BTreeSet::new());
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            for path in table_files(&folder).map_err(|flaw| flaws.push(flaw)).unwrap_or_default() {
                match check_magic(&path).and_then(|()| tables.add_file(&path)).in_file(&path) {
                    Ok(()) => added.extend(path.file_name().map(PathBuf::from)),
                    Err(flaw) => flaws.push(flaw),
                }
            }
        }
        let count = |kind: &str| added.iter().filter(|name| name.extension() == Some(kind.as_ref())).count();
        let census =
            Census { results: count("rtbw"), distances: count("rtbz"), most_men: tables.max_pieces() };
        let results = added.iter().filter_map(|name| name.to_str()?.strip_suffix(".rtbw"));
        let sizes = results.map(|material| material.len() - "v".len()).collect();
        // Many keep only the WDL files, which is no flaw.
        let kinds = &["rtbw", "rtbz"][..1 + census.distances.min(1)];
        let twins = added.iter().flat_map(|name| kinds.iter().map(|kind| name.with_extension(kind)));
        flaws.extend(
            twins.filter(|name| !added.contains(name)).map(|name| FileError::new(&name, "it is missing")),
        );
        ((!added.is_empty()).then(|| Self { tables, census, sizes, complaints: Mutex::default() }), flaws)
    }

    fn most_men(&self, rules: ProbeRules) -> usize {
        self.census.most_men.min(rules.most_men.into())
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

    /// The result if the move count were fresh.
    fn wdl(&self, position: &Chess) -> Option<Wdl> {
        self.tables.probe_wdl_after_zeroing(position.as_shakmaty()).map_err(|error| self.complain(error)).ok()
    }

    /// Grades from the WDL tables alone, best first.
    fn grade_by_result(
        &self,
        history: &History<Chess>,
        moves: &[Move],
        rules: ProbeRules,
    ) -> Option<Vec<Grade<Move>>> {
        let grade = |&mv: &Move| {
            let mut after = history.clone();
            after.play(mv);
            let wdl = match after.ending() {
                Some(ending) if ending.outcome == Outcome::Draw => Wdl::Draw,
                Some(_) => Wdl::Win,
                None => -self.wdl(after.position())?,
            };
            Some(Grade { mv, verdict: verdict(wdl, rules), rank: wdl as i32, by_distance: false })
        };
        let mut grades: Vec<_> = moves.iter().map(grade).collect::<Option<_>>()?;
        grades.sort_by_key(|grade| Reverse(grade.rank));
        Some(grades)
    }

    /// Grades from the DTZ tables, best first. Rounding is settled only for the best `wanted`.
    fn grade_by_distance(
        &self,
        history: &History<Chess>,
        moves: &[Move],
        wanted: usize,
        rules: ProbeRules,
    ) -> Option<Vec<Grade<Move>>> {
        let position = history.position();
        let clock = position.reversible_plies().min(FIFTY_MOVES) as i32;
        let (plies_left, unhurried) = (FIFTY_MOVES as i32 - clock, !history.keys().has_repeated());
        let grade = |mv: Move, plies: i32| {
            let verdict = match plies.abs() == 1 || plies.abs() <= plies_left || !rules.counts_moves {
                true if plies > 0 => Verdict::Won,
                true if plies < 0 => Verdict::Lost,
                _ => Verdict::Drawn,
            };
            // Wins, then draws, then losses. Among wins the shortest is best, and among losses the longest.
            let haste = if unhurried && clock + plies.abs() <= LEISURE { 0 } else { plies };
            Grade { mv, verdict, rank: plies.signum() * LONGEST_DISTANCE - haste, by_distance: true }
        };

        let mut distances: Vec<_> =
            moves.iter().map(|&mv| Some((mv, self.distance(history, mv)?))).collect::<Option<_>>()?;
        distances.sort_by_key(|&(mv, plies)| Reverse(grade(mv, plies.ignore_rounding()).rank));
        let (mut grades, mut played_out) = (Vec::<Grade<Move>>::new(), PlayedOut::new());
        for (mv, distance) in distances {
            let plies = distance.ignore_rounding();
            let falls_short = rules.counts_moves
                && distance.precise().is_none()
                && plies.abs() == plies_left
                && is_wanted(&grades, wanted, grade(mv, plies).rank)
                && self.play_out(&position.after(mv), &mut played_out) == Verdict::Drawn;
            let graded = grade(mv, plies + plies.signum() * i32::from(falls_short));
            grades.insert(grades.partition_point(|better| better.rank >= graded.rank), graded);
        }
        Some(grades)
    }

    /// Plies until the count restarts with best play after `mv`: positive if it wins, and zero if it draws.
    /// A rounded number may be one short.
    fn distance(&self, history: &History<Chess>, mv: Move) -> Option<MaybeRounded<i32>> {
        let mut after = history.clone();
        after.play(mv);
        if let Some(ending) = after.ending() {
            return Some(MaybeRounded::Precise((ending.outcome != Outcome::Draw).into()));
        }
        let position = after.position().as_shakmaty();
        let theirs = if position.halfmoves() == 0 {
            self.tables.probe_wdl_after_zeroing(position).map(Dtz::before_zeroing).map(MaybeRounded::Precise)
        } else {
            self.tables.probe_dtz(position).map(|dtz| dtz.add_plies(1))
        };
        theirs.map(|dtz| dtz.map(|Dtz(plies)| -plies)).map_err(|error| self.complain(error)).ok()
    }

    /// The result under the fifty-move rule. Where it hangs on the ply that a table may have rounded away, the
    /// best lines are played out. A win that cannot be shown that way counts as a draw.
    fn play_out(&self, position: &Chess, known: &mut PlayedOut) -> Verdict {
        if let Some(ending) = position.ending() {
            return if ending.outcome == Outcome::Draw { Verdict::Drawn } else { Verdict::Lost };
        }
        let place = (position.key(), position.reversible_plies());
        if let Some(&verdict) = known.get(&place) {
            return verdict;
        }
        let wins = match self.tables.probe_wdl(position.as_shakmaty()).map_err(|error| self.complain(error)) {
            Ok(AmbiguousWdl::Win) => return Verdict::Won,
            Ok(AmbiguousWdl::Loss) => return Verdict::Lost,
            Ok(wdl) if wdl.is_ambiguous() && known.len() < MOST_PLAYED_OUT => wdl == AmbiguousWdl::MaybeWin,
            _ => return Verdict::Drawn,
        };
        let mut replies =
            position.legal_moves().into_iter().map(|mv| self.play_out(&position.after(mv), known));
        let verdict = match wins {
            true if replies.any(|theirs| theirs == Verdict::Lost) => Verdict::Won,
            false if replies.all(|theirs| theirs == Verdict::Won) => Verdict::Lost,
            _ => Verdict::Drawn,
        };
        known.insert(place, verdict);
        verdict
    }
}

/// A mapped file holds no descriptor, of which a set for seven men would take more than a process may have.
#[cfg(target_pointer_width = "64")]
#[allow(unsafe_code)]
fn mapped_tables() -> shakmaty_syzygy::Tablebase<shakmaty::Chess> {
    // SAFETY: tables are never written to. The manual says that they must stay as they are while in use.
    unsafe { shakmaty_syzygy::Tablebase::with_mmap_filesystem() }
}

/// There are too few addresses to map them.
#[cfg(not(target_pointer_width = "64"))]
fn mapped_tables() -> shakmaty_syzygy::Tablebase<shakmaty::Chess> {
    shakmaty_syzygy::Tablebase::new()
}

fn table_files(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries = folder.read_dir().in_file(folder)?.filter_map(|entry| Some(entry.ok()?.path()));
    let mut paths: Vec<_> = entries
        .filter(|path| path.extension().is_some_and(|end| end == "rtbw" || end == "rtbz") && path.is_file())
        .collect();
    paths.sort();
    if paths.is_empty() { Err(FileError::new(folder, "it holds no Syzygy tables")) } else { Ok(paths) }
}

/// Whether a move of that rank is as good as one of the first `wanted` grades.
fn is_wanted(grades: &[Grade<Move>], wanted: usize, rank: i32) -> bool {
    grades.get(wanted - 1).is_none_or(|last| rank >= last.rank)
}

fn verdict(wdl: Wdl, rules: ProbeRules) -> Verdict {
    match (wdl, rules.counts_moves) {
        (Wdl::Win, _) | (Wdl::CursedWin, false) => Verdict::Won,
        (Wdl::Loss, _) | (Wdl::BlessedLoss, false) => Verdict::Lost,
        _ => Verdict::Drawn,
    }
}

fn check_magic(path: &Path) -> io::Result<()> {
    let mut magic = [0; 4];
    File::open(path)?.read_exact(&mut magic)?;
    let known = [shakmaty::Chess::TBW.magic, shakmaty::Chess::TBZ.magic].contains(&magic);
    if known { Ok(()) } else { Err(io::Error::other("it is not a Syzygy table")) }
}

impl Tablebase<ChessGame> for Syzygy {
    fn probe(&self, game: &ChessGame, rules: ProbeRules, depth: i32) -> Option<Verdict> {
        let most_men = self.most_men(rules).saturating_sub((depth < rules.least_depth).into());
        self.wdl(&game.as_ending(most_men)?).map(|wdl| verdict(wdl, rules))
    }

    fn grade(
        &self,
        history: &History<Chess>,
        moves: &[Move],
        wanted: usize,
        rules: ProbeRules,
    ) -> Option<Vec<Grade<Move>>> {
        let position = history.position();
        let men = position.as_shakmaty().board().occupied().count();
        if men > self.most_men(rules) || position.as_shakmaty().castles().any() {
            return None;
        }
        let by_distance =
            (self.census.distances > 0).then(|| self.grade_by_distance(history, moves, wanted, rules));
        let grades = by_distance.flatten().or_else(|| self.grade_by_result(history, moves, rules))?;
        Some(grades.iter().copied().filter(|graded| is_wanted(&grades, wanted, graded.rank)).collect())
    }

    fn census(&self) -> Census {
        self.census
    }

    fn usable(&self, rules: ProbeRules) -> usize {
        self.sizes.iter().filter(|&&men| men <= self.most_men(rules)).count()
    }

    fn take_complaint(&self) -> Option<String> {
        let (complaints, told) = &mut *self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
        complaints.get(*told).cloned().inspect(|_| *told += 1)
    }
}
