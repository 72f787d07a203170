//! Analysis that lasts: what a search takes from the `AnalysisFile`, and what it leaves there.

mod file;
mod index;
mod record;
#[cfg(test)]
mod tests;

use std::collections::{BinaryHeap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU16};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use file::AnalysisFile;
use index::{Filed, Trusted};
pub use record::Source;
use record::{Record, ScoredLine, Tree, room};
use tabiya_core::game::{Evaluator, Game, History, PackedMove};
use tabiya_core::search::{Bound, Memory, Table, Variation, table_key, unpack_line};
use tabiya_files::FileError;

const LARGEST_FILE: usize = 64 << 20;
/// A shallower result is found again in a moment.
const LEAST_DEPTH: i32 = 10;
/// A tree holds one position for so many nodes of search, up to a limit. Gathering it then costs little.
const NODES_PER_BRANCH: u64 = 1_000;
const LARGEST_TREE: usize = 8_192;
/// The trees of the positions up to so many plies from the root go into the table.
const PLIES_PLANTED: u32 = 2;

/// An engine's analysis file, and what its table may have learnt that must not get in there.
pub struct Analysis {
    /// As the user gave it.
    pub path: PathBuf,
    file: Mutex<AnalysisFile>,
    /// The table's scores are not fit for a root with more room until a draw than this.
    trusted_room: AtomicU16,
}

/// How far a search's own scores mean the same as those in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// They come from another judgement, such as a level's.
    Foreign,
    /// They do not settle the root: some of its moves are left out, or the tablebases decide.
    Partial,
    /// They do, but a clock leaves no time to save them.
    Hurried,
    Full,
}

/// One search's use of the file.
pub struct Notebook<G: Game> {
    analysis: Arc<Analysis>,
    index: Trusted,
    root: G::Rules,
    room: u16,
    /// The lines to go on from, if the file has them.
    pub resumed: Vec<Variation<G::Move>>,
    /// Another release's network found them, so they are only shown, and nothing else of theirs is used.
    pub is_inherited: bool,
    /// Lines up to this depth are not saved.
    saved_depth: AtomicI32,
    /// The size of the root's tree in the file.
    planted: usize,
}

impl Analysis {
    /// The table must be empty.
    pub fn open(path: &Path) -> Result<Arc<Self>, FileError> {
        let file = AnalysisFile::open(path, LARGEST_FILE)?.into();
        Ok(Arc::new(Self { path: path.into(), file, trusted_room: u16::MAX.into() }))
    }

    /// Readies the table for a search of so many `lines`. It calls `clear` first if earlier searches have left
    /// draws there that this one would save as the position's own.
    pub fn begin<G: Game>(
        self: &Arc<Self>,
        history: &History<G::Rules>,
        (source, standing): (Source, Standing),
        lines: usize,
        table: &Table,
        clear: impl FnOnce(),
    ) -> Result<Option<Notebook<G>>, FileError> {
        let (mut game, has_repeated) = (game_at::<G>(history.position()), history.keys().has_repeated());
        let room = room(game.plies_until_draw());
        let is_comparable = !has_repeated && matches!(standing, Standing::Hurried | Standing::Full);
        let saves = is_comparable && standing == Standing::Full;
        if has_repeated || standing == Standing::Foreign {
            self.trusted_room.store(0, Relaxed);
        } else if saves && room > self.trusted_room.load(Relaxed) {
            clear();
            self.trusted_room.store(u16::MAX, Relaxed);
        }
        if standing == Standing::Foreign {
            return Ok(None);
        }

        let index = Trusted { index: self.file().index()?, source };
        if !has_repeated {
            plant(&index, &mut game, table, PLIES_PLANTED);
        }
        let filed = index.deepest(game.key(), room, lines).filter(|_| is_comparable);
        let inherited = || index.index.deepest(game.key(), room, lines, |other| other.precedes(source));
        let shown = filed.or_else(inherited).filter(|_| is_comparable);
        let resumed = shown.and_then(|shown| resume(&index, shown, &mut game, lines)).unwrap_or_default();
        let is_inherited = filed.is_none() && !resumed.is_empty();
        // Lines that are searched again replace the old ones at the same depth.
        let known_depth = match resumed.first() {
            Some(line) => line.depth,
            None => filed.map_or(0, |filed| i32::from(filed.record.depth) - 1),
        };
        Ok(Some(Notebook {
            analysis: self.clone(),
            root: history.position().clone(),
            room,
            resumed,
            is_inherited,
            saved_depth: if saves { known_depth.max(LEAST_DEPTH - 1) } else { i32::MAX }.into(),
            planted: index.deepest(game.key(), room, 1).map_or(0, |filed| filed.record.tree.len()),
            index,
        }))
    }

    fn file(&self) -> MutexGuard<'_, AnalysisFile> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<G: Game> Notebook<G> {
    pub fn memory(&self) -> &dyn Memory {
        &self.index
    }

    /// Saves a set of lines, if it is deeper than the last. After an error this search saves no more.
    pub fn note(&self, lines: &[Variation<G::Move>], nodes: u64, table: &Table) -> Result<(), FileError> {
        let (depth, horizon) = (lines[0].depth, lines.iter().map(horizon).max().unwrap_or(0));
        if horizon >= self.room {
            self.analysis.trusted_room.fetch_min(self.room, Relaxed);
        }
        let is_whole = lines.iter().all(|line| line.bound == Bound::Exact && line.depth == depth);
        if !is_whole || self.saved_depth.fetch_max(depth, Relaxed) >= depth {
            return Ok(());
        }
        let mut game = game_at::<G>(&self.root);
        let record = |game: &G, plies: u8, lines: Vec<ScoredLine>| Record {
            key: game.key(),
            room: room(game.plies_until_draw()),
            horizon: horizon - u16::from(plies),
            depth: depth as u8 - plies,
            source: self.index.source,
            lines,
            tree: Tree::default(),
        };
        let packed = |moves: &[G::Move]| moves.iter().map(|mv| mv.pack()).collect();

        // Each line is also the result of the position after its first move.
        let mut records = Vec::new();
        for Variation { moves, score, .. } in lines.iter().filter(|line| line.moves.len() > 1) {
            game.make(moves[0]);
            let line = ScoredLine { score: -score.counted_from(1), moves: packed(&moves[1..]) };
            records.push(record(&game, 1, vec![line]));
            game.unmake();
        }
        let own = lines.iter().map(|line| ScoredLine { score: line.score, moves: packed(&line.moves) });
        let tree =
            gather(&mut game, table, LARGEST_TREE.min(self.planted + (nodes / NODES_PER_BRANCH) as usize));
        records.push(Record { tree, ..record(&game, 0, own.collect()) });
        self.analysis.file().append(&records).inspect_err(|_| self.saved_depth.store(i32::MAX, Relaxed))
    }

    /// The work that is left until the search has answered.
    pub fn close(&self) {
        // A file that cannot be reached is reported by the next search.
        let _ = self.analysis.file().keep_in_bounds();
    }
}

fn game_at<G: Game>(position: &G::Rules) -> G {
    let mut game = G::new(Evaluator::Material);
    game.set_root(position);
    game
}

fn moves_of<G: Game>(game: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    game.all_moves(|mv| moves.push(mv));
    moves
}

/// The most plies that a line's search looked ahead.
fn horizon<M>(line: &Variation<M>) -> u16 {
    let plies = line.selective_depth.max(line.moves.len()) as i32;
    plies.max(line.depth).max(line.score.plies_to_end().unwrap_or(0)) as u16
}

/// A record's first lines, unless later analysis has gone deeper into one of them, or into another move.
fn resume<G: Game>(
    index: &Trusted,
    filed: &Filed,
    game: &mut G,
    count: usize,
) -> Option<Vec<Variation<G::Move>>> {
    let Record { depth, horizon, lines, .. } = &*filed.record;
    let (depth, selective_depth) = (i32::from(*depth), usize::from(*horizon));
    let unpack = |ScoredLine { score, moves: packed }: &ScoredLine| {
        let moves = Some(unpack_line(game, packed)).filter(|moves| moves.len() == packed.len())?;
        Some(Variation { moves, score: *score, bound: Bound::Exact, depth, selective_depth })
    };
    let lines: Vec<_> = lines[..count].iter().map(unpack).collect::<Option<_>>()?;

    let first_moves = moves_of(game);
    let is_outdated = |line: &[G::Move]| {
        let mut found = false;
        for (&mv, plies) in line.iter().zip(1..) {
            game.make(mv);
            found |= index.deepest(game.key(), room(game.plies_until_draw()), 1).is_some_and(|later| {
                later.number > filed.number && i32::from(later.record.depth) + plies > depth
            });
        }
        line.iter().for_each(|_| game.unmake());
        found
    };
    let outdated = first_moves.chunks(1).chain(lines.iter().map(|line| &line.moves[..])).any(is_outdated);
    (!outdated).then_some(lines)
}

/// Puts the saved trees of the positions up to `plies` from here into the table, unless it knows better.
fn plant<G: Game>(index: &Trusted, game: &mut G, table: &Table, plies: u32) {
    if let Some(filed) = index.deepest(game.key(), room(game.plies_until_draw()), 1) {
        for (key, entry) in filed.record.tree.entries() {
            if table.probe(key).is_none_or(|known| known.depth < entry.depth) {
                table.store(key, entry);
            }
        }
    }
    for mv in if plies > 0 { moves_of(game) } else { Vec::new() } {
        game.make(mv);
        plant(index, game, table, plies - 1);
        game.unmake();
    }
}

/// Follows the table from the root, always to the most deeply searched position next.
fn gather<G: Game>(game: &mut G, table: &Table, size: usize) -> Tree {
    let (mut tree, mut seen) = (Tree::default(), HashSet::from([game.key()]));
    let (mut paths, mut waiting) = (vec![Vec::new()], BinaryHeap::from([(0, 0)]));
    while tree.len() < size
        && let Some((_, number)) = waiting.pop()
    {
        let path = std::mem::take(&mut paths[number]);
        path.iter().for_each(|&mv| game.make(mv));
        if let Some(entry) = table.probe(table_key(game)) {
            tree.push(table_key(game), entry);
        }
        for mv in moves_of(game) {
            game.make(mv);
            if let Some(entry) = table.probe(table_key(game)).filter(|entry| entry.depth > 2)
                && seen.insert(game.key())
            {
                waiting.push((entry.depth, paths.len()));
                paths.push([&path[..], &[mv]].concat());
            }
            game.unmake();
        }
        path.iter().for_each(|_| game.unmake());
    }
    tree
}
