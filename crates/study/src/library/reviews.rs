//! The reviews of games, and the queue of games that wait for one.
//!
//! A review is kept as the engine's evaluations, from which it is made anew whenever it is shown. So better reasons
//! need no new search. What is needed of many reviews at once is kept beside them, as a [`Lesson`].

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, params};
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{ByColor, History, Variant};
use tabiya_record::Record;

use super::digest::{checksum, games, line_of};
use super::entries::{Stored, number_of};
use super::filter::Filter;
use super::puzzles::{NewPuzzle, replace_mistakes};
use super::scan::{Hit, Selected, Selection};
use super::{Error, Library, Result};
use crate::review::{Evaluation, Review, annotated};

/// Of a main line that has none.
pub(super) const ADD_EVALUATIONS: &str = "INSERT INTO opinions SELECT ?1, ?2, ?3 WHERE NOT EXISTS (SELECT 1 FROM opinions WHERE checksum = ?1 AND line = ?2)";
/// A game that was under way so often when the process ended is passed over, in case it is the cause.
const MOST_ATTEMPTS: u32 = 5;
/// At a time. They take more than a week.
const MOST_QUEUED: usize = 100_000;

/// A game that was taken from the queue.
pub struct Job {
    pub id: String,
    pgn: String,
    number: i64,
    line: Vec<u8>,
    checksum: u32,
}

/// What the coach keeps of a review. Unlike the evaluations, it can always be made again.
pub struct Lesson {
    pub version: &'static str,
    pub summaries: ByColor<Option<String>>,
    /// Each with its ply.
    pub mistakes: Vec<(u32, NewPuzzle)>,
}

pub enum Stage {
    Unreviewed,
    Queued,
    Reviewed(Box<Review>),
}

/// The lessons of the games that a filter lets through.
pub struct Summaries {
    /// The games that could be reviewed, and those that are.
    pub games: u32,
    pub reviewed: u32,
    /// Of the sides that the filter's player had, each with its entry's id.
    pub sides: Vec<(String, String)>,
}

impl Job {
    pub fn record(&self) -> Result<Record<Chess>> {
        chess_record(&self.pgn)
    }
}

impl Library {
    /// The review of this very entry, as its main line is now.
    pub fn stage(&self, id: &str) -> Result<Stage> {
        self.read(|db| {
            let Some(stored @ Stored { number, .. }) = Stored::with_id(db, id)? else {
                return Ok(Stage::Unreviewed);
            };
            if db.prepare_cached("SELECT 1 FROM reviewed WHERE game = ?")?.exists([number])?
                && let Some(review) = review_of(db, &chess_record(&stored.pgn().unwrap_or_default())?)?
            {
                return Ok(Stage::Reviewed(Box::new(review)));
            }
            let is_queued =
                db.prepare_cached("SELECT 1 FROM queue WHERE game = ? AND NOT done")?.exists([number])?;
            Ok(if is_queued { Stage::Queued } else { Stage::Unreviewed })
        })
    }

    /// A review of any game whose main line has been searched.
    pub fn review_of(&self, record: &Record<Chess>) -> Result<Option<Review>> {
        self.read(|db| review_of(db, record))
    }

    pub fn evaluations(&self, history: &History<Chess>) -> Result<Option<Vec<Evaluation>>> {
        self.read(|db| evaluations(db, history))
    }

    pub fn summaries(&self, filter: &Filter) -> Result<Summaries> {
        self.read(|db| {
                        let (reviewed, games) = reviewed_games(db, filter)?;
            let mut found = Summaries { games, reviewed: reviewed.len() as u32, sides: Vec::new() };
            let mut query = db.prepare("SELECT iif(?2, white_summary, NULL), iif(?3, black_summary, NULL) FROM lessons WHERE game = ?1")?;
            for Selected { number, sides, .. } in reviewed {
                let id = Stored::at(db, number)?.id();
                let (white, black): (Option<String>, _) = query.query_row(params![number, sides.white, sides.black], |row| row.try_into())?;
                found.sides.extend([white, black].into_iter().flatten().map(|summary| (id.clone(), summary)));
            }
Ok(found)
        })
    }

    /// Puts a game at the front of the queue, unless it is reviewed.
    pub fn queue_first(&self, id: &str) -> Result<()> {
        let filter = Filter { ids: Some(vec![id.into()]), ..Filter::default() };
        let refusal = match self.list(&filter, 0, 1)?.rows.pop().map(|row| row.heading) {
            None => "the game is not in the library",
            Some(heading) if heading.variant.game() != Variant::Chess => {
                "only games of chess can be reviewed"
            }
            Some(heading) if heading.moves == 0 => "the game has no move to review",
            Some(_) => return self.enqueue(&self.unreviewed(&filter)?, true),
        };
        Err(Error::Refused(refusal.into()))
    }

    /// Puts the games that lack a review at the back of the queue, the newest first.
    pub fn queue_all(&self, filter: &Filter) -> Result<()> {
        self.enqueue(&self.unreviewed(filter)?, false)
    }

    /// Queues the games whose lessons are of another version, or of other tags or clocks. They need no search.
    pub fn queue_outdated(&self, version: &str) -> Result<()> {
        let sql =
            "SELECT game FROM reviewed WHERE collections > 0 AND (version <> ? OR reviewed_checksum <> checksum)
                   AND game NOT IN (SELECT game FROM queue WHERE NOT done OR attempts > 0)";
        let games = self.read(|db| {
            Ok(db.prepare(sql)?.query_map([version], |row| row.get(0))?.collect::<Result<Vec<_>, _>>()?)
        })?;
        self.enqueue(&games, true)
    }

    fn unreviewed(&self, filter: &Filter) -> Result<Vec<i64>> {
        self.read(|db| {
            let reviewed = reviewed_numbers(db)?;
            let is_wanted = |hit: &Hit<'_>| is_reviewable(hit) && !reviewed.contains(&hit.number);
            let (games, _) = self.newest(db, filter, MOST_QUEUED, is_wanted)?;
            Ok(games.iter().map(|game| game.number).collect())
        })
    }

    fn enqueue(&self, games: &[i64], is_urgent: bool) -> Result<()> {
        if games.is_empty() {
            return Ok(());
        }
        self.write(|db| {
            db.execute("DELETE FROM queue WHERE NOT EXISTS (SELECT 1 FROM queue WHERE done = FALSE)", [])?;
            let ends = "SELECT coalesce(min(place), 0), coalesce(max(place), 0) FROM queue";
            let (front, back): (i64, i64) = db.query_row(ends, [], |row| row.try_into())?;
            let mut insert = db.prepare(
                "INSERT INTO queue (game, place) VALUES (?, ?) ON CONFLICT DO UPDATE
                 SET place = iif(done, excluded.place, min(place, excluded.place)), attempts = 0, done = FALSE",
            )?;
            let first = if is_urgent { front - games.len() as i64 } else { back + 1 };
            Ok(games.iter().zip(first..).try_for_each(|(&game, place)| insert.execute([game, place]).map(drop))?)
        })
    }

    /// How many games of this run are done, and how many are left.
    pub fn queue_counts(&self) -> Result<(u32, u32)> {
        let sql = "SELECT count(*) FILTER (WHERE done), count(*) FILTER (WHERE NOT done) FROM queue";
        self.read(|db| Ok(db.query_row(sql, [], |row| row.try_into())?))
    }

    pub fn clear_queue(&self) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM queue", []).map(drop)?))
    }

    /// The first game in the queue but for those that are `busy`. It stays there until it is finished.
    pub fn next_job(&self, busy: &[&str]) -> Result<Option<Job>> {
        let sql = "SELECT game, attempts FROM queue
                   WHERE done = FALSE AND game NOT IN (SELECT value FROM json_each(?)) ORDER BY place LIMIT 1";
        self.write(|db| {
            let busy =
                busy.iter().filter_map(|id| number_of(db, id).transpose()).collect::<Result<Vec<_>>>()?;
            let busy = serde_json::to_string(&busy)?;
            while let Some((number, attempts)) =
                db.query_row(sql, [&busy], |row| row.try_into()).optional()?
            {
                let is_given_up = MOST_ATTEMPTS <= attempts;
                db.execute(
                    "UPDATE queue SET attempts = attempts + 1, done = ? WHERE game = ?",
                    params![is_given_up, number],
                )?;
                if !is_given_up {
                    let stored = Stored::at(db, number)?;
                    let (id, pgn) = (stored.id(), stored.pgn().unwrap_or_default());
                    return Ok(Some(Job { id, pgn, number, line: stored.line, checksum: stored.checksum }));
                }
            }
            Ok(None)
        })
    }

    /// Keeps a review. If the game has got another main line meanwhile, it stays in the queue.
    pub fn finish_job(
        &self,
        job: &Job,
        history: &History<Chess>,
        found: &[Evaluation],
        lesson: &Lesson,
    ) -> Result<()> {
        let (line, text) = (line_of(history), serde_json::to_string(found)?);
        let Lesson { version, summaries: ByColor { white, black }, mistakes } = lesson;
        self.write(|db| {
            db.execute("DELETE FROM opinions WHERE checksum = ? AND line = ?", params![checksum(&line), line])?;
            db.execute("INSERT INTO opinions VALUES (?, ?, ?)", params![checksum(&line), line, text])?;
            let row = params![job.number, job.line, job.checksum, version, white, black];
            db.execute("REPLACE INTO lessons VALUES (?, ?, ?, ?, ?, ?)", row)?;
            replace_mistakes(db, job.number, mistakes)?;
            let sql = "UPDATE queue SET attempts = 0, done = EXISTS (SELECT 1 FROM reviewed WHERE game = ?1) WHERE game = ?1";
            Ok(db.execute(sql, [job.number]).map(drop)?)
        })
    }

    /// Passes over a game that cannot be reviewed.
    pub fn abandon_job(&self, job: &Job) -> Result<()> {
        self.write(|db| {
            Ok(db.execute("UPDATE queue SET done = TRUE WHERE game = ?", [job.number]).map(drop)?)
        })
    }
}

/// Keeps a review that came with a game, unless there is one. Its lesson is left as outdated, and so will be made.
pub(super) fn adopt(db: &Connection, number: i64, line: &str, evaluations: &[Evaluation]) -> Result<()> {
    db.prepare_cached(ADD_EVALUATIONS)?.execute(params![
        checksum(line),
        line,
        serde_json::to_string(evaluations)?
    ])?;
    let sql = "REPLACE INTO lessons SELECT number, line, checksum, '', NULL, NULL FROM games
               WHERE number = ?1 AND NOT EXISTS (SELECT 1 FROM reviewed WHERE game = ?1)";
    Ok(db.prepare_cached(sql)?.execute([number]).map(drop)?)
}

/// The reviewed games that a filter lets through, the earliest first, and how many could be reviewed.
pub(super) fn reviewed_games(db: &Connection, filter: &Filter) -> Result<(Vec<Selected>, u32)> {
    let (selection, reviewed) = (Selection::new(db, filter)?, reviewed_numbers(db)?);
    let (mut found, mut reviewable) = (Vec::new(), 0);
    selection.scan(db, &selection.shelves(db)?, |hit| {
        reviewable += u32::from(is_reviewable(&hit));
        found.extend(reviewed.contains(&hit.number).then_some(Selected {
            number: hit.number,
            card: *hit.card,
            sides: hit.sides,
        }));
    })?;
    found.sort_by_key(Selected::order);
    Ok((found, reviewable))
}

fn reviewed_numbers(db: &Connection) -> Result<HashSet<i64>> {
    Ok(db
        .prepare_cached("SELECT game FROM reviewed")?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?)
}

fn is_reviewable(Hit { card, .. }: &Hit<'_>) -> bool {
    card.variant <= Variant::Chess960 as u8 && card.has_moves == 1
}

/// An entry's PGN with its review written in, if it has one.
pub(super) fn with_review(db: &Connection, number: i64, pgn: &str) -> Result<Option<String>> {
    if !db.prepare_cached("SELECT 1 FROM reviewed WHERE game = ?")?.exists([number])? {
        return Ok(None);
    }
    let [raw] = &games(pgn).collect::<Vec<_>>()[..] else { return Ok(None) };
    let review = review_of(db, &raw.clone()?.resolve_as_tagged(Variant::Chess)?)?;
    Ok(review.map(|review| annotated(review).to_string()))
}

fn chess_record(pgn: &str) -> Result<Record<Chess>> {
    Ok(games(pgn).next().transpose()?.unwrap_or_default().resolve_as_tagged(Variant::Chess)?)
}

fn review_of(db: &Connection, record: &Record<Chess>) -> Result<Option<Review>> {
    Ok(evaluations(db, &record.tree.history())?
        .map(|evaluations| Review::new(1, record.clone(), &evaluations)))
}

fn evaluations(db: &Connection, history: &History<Chess>) -> Result<Option<Vec<Evaluation>>> {
    let line = line_of(history);
    let mut query = db.prepare_cached("SELECT opinions FROM opinions WHERE checksum = ? AND line = ?")?;
    let text: Option<String> =
        query.query_row(params![checksum(&line), line], |row| row.get(0)).optional()?;
    Ok(text.as_deref().map(serde_json::from_str).transpose()?)
}
