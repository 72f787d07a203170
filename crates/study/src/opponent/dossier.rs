//! One page on an opponent. Every figure comes with its number of games.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;
use tabiya_core::game::chess::Move;
use tabiya_core::game::{Color, Rules};
use tabiya_record::Opening;

use super::Opponent;
use crate::library::{Error, Opened, Result, Side};
use crate::repertoire::{
    Counts, Examiner, Exit, Fault, OpeningLine, Repertoire, Reply, Watcher, history, start,
};

const MOST_GAMES: usize = 100_000;
const PLIES: usize = 40;
/// A habit has at most so many plies, and at least this share of the games.
const HABIT_PLIES: usize = 8;
const HABIT_SHARE: f64 = 0.08;
/// Of the moves that they repeat with one colour, the commonest so many are searched.
const MOST_SEARCHED: usize = 40;
/// Of each list.
const MOST_SHOWN: usize = 6;
/// They do badly in a line if they score no more than this, in at least so many games.
const POOR_SCORE: f64 = 0.4;
const ENOUGH_GAMES: u32 = 5;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Dossier {
    pub name: String,
    pub rating: Option<i32>,
    /// The one that a sparring partner plays at.
    pub level: i32,
    pub games: usize,
    /// The dates of the first and the last of those.
    pub since: Option<String>,
    pub until: Option<String>,
    /// With White, and with Black.
    pub colors: Vec<Portrait>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Portrait {
    /// Theirs.
    pub color: Side,
    pub games: usize,
    pub score: Option<f64>,
    /// As an outline: each is followed by those that go on from it.
    pub habits: Vec<Habit>,
    /// With the user's repertoire for the other colour, the likeliest first.
    pub meetings: Vec<Meeting>,
    pub faults: Vec<RepeatedFault>,
    /// The lines to look at.
    pub pointers: Vec<Pointer>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Habit {
    pub line: OpeningLine,
    pub opening: Option<&'static str>,
    pub depth: usize,
    pub games: u32,
    /// Theirs, from 0 to 1.
    pub score: Option<f64>,
}

/// Where a game between them and the repertoire stops being known.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Meeting {
    pub line: OpeningLine,
    pub share: f64,
    /// Those with their last move in it.
    pub games: u32,
    /// Either the user has no answer to that, or they have never met the user's.
    pub is_unanswered: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RepeatedFault {
    #[serde(flatten)]
    pub fault: Fault,
    /// Those with the move, and with its position.
    pub games: u32,
    pub out_of: u32,
    pub is_in_repertoire: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Pointer {
    pub line: OpeningLine,
    pub reason: String,
    pub games: u32,
}

impl Opponent {
    /// From their `most` latest games, with so many nodes for each position that is searched.
    pub fn dossier(&self, most: usize, nodes: u64, watcher: Watcher<'_>) -> Result<Dossier> {
        let games = self.library.openings(&self.filter, most.min(MOST_GAMES), PLIES)?;
        let date = |game: &Opened| Ok::<_, Error>(self.library.row_of(game)?.heading.date);
        let (Some(last), Some(first)) = (games.first(), games.last()) else {
            return Err(Error::Refused(format!("no game of chess of {} fits that choice", self.name)));
        };
        let mut examiner = Examiner::new(nodes)?;
        let portrait = |(half, color): (usize, Color)| {
            let games: Vec<&Opened> = games.iter().filter(|game| game.sides[color]).collect();
            let watcher = |done: usize, _| watcher(half * MOST_SEARCHED + done, 2 * MOST_SEARCHED);
            Portrait::new(color, &games, &Repertoire::open(&self.library, !color)?, &mut examiner, &watcher)
        };
        Ok(Dossier {
            name: self.name.clone(),
            rating: self.rating,
            level: self.level(),
            games: games.len(),
            since: date(first)?,
            until: date(last)?,
            colors: Color::ALL.into_iter().enumerate().map(portrait).collect::<Result<_>>()?,
        })
    }
}

impl Portrait {
    fn new(
        color: Color,
        games: &[&Opened],
        mine: &Repertoire,
        examiner: &mut Examiner,
        watcher: Watcher<'_>,
    ) -> Result<Self> {
        let (counts, mut habits) = (Counts::of(games.iter().copied(), |_| true), Vec::new());
        add_habits(color, games, 0, 0, (HABIT_SHARE * games.len() as f64).ceil() as usize, &mut habits);
        let meetings =
            if mine.is_empty() || games.is_empty() { Vec::new() } else { meetings(&counts, mine)? };
        let faults = faults(color, games, &counts, mine, examiner, watcher)?;

        let pointer =
            |line: &OpeningLine, games, reason: String| Pointer { line: line.clone(), reason, games };
        let traps = faults.iter().filter(|one| one.is_in_repertoire || mine.is_empty()).map(
            |RepeatedFault { fault, games, .. }| {
                let answer = fault
                    .refutation
                    .as_ref()
                    .map(|reply| format!(" Answer with {reply}."))
                    .unwrap_or_default();
                pointer(&fault.line, *games, format!("They keep going wrong with {}{answer}", fault.title))
            },
        );
        let holes = meetings
            .iter()
            .filter(|one| one.is_unanswered)
            .map(|one| pointer(&one.line, one.games, "You have no answer to this.".into()));
        let mut poor: Vec<_> = habits
            .iter()
            .filter_map(|habit| {
                Some((
                    habit.score.filter(|&score| score <= POOR_SCORE && habit.games >= ENOUGH_GAMES)?,
                    habit,
                ))
            })
            .collect();
        poor.sort_by(|one, other| one.0.total_cmp(&other.0));
        let poor = poor.into_iter().map(|(score, habit)| {
            pointer(&habit.line, habit.games, format!("They score only {:.0}%.", 100.0 * score))
        });
        let main = habits.iter().zip(0..).take_while(|(habit, depth)| habit.depth == *depth).last();
        let main = main.map(|(habit, _)| pointer(&habit.line, habit.games, "It is their main line.".into()));
        let mut seen = HashSet::new();
        let pointers = traps.take(2).chain(holes.take(2)).chain(poor.take(1)).chain(main);
        let pointers = pointers.filter(|pointer| seen.insert(pointer.line.text.clone())).collect();
        Ok(Self {
            color: color.into(),
            games: games.len(),
            score: score(color, games),
            habits,
            meetings,
            faults,
            pointers,
        })
    }
}

fn score(color: Color, games: &[&Opened]) -> Option<f64> {
    let points: Vec<f64> = games
        .iter()
        .filter_map(|game| game.half_points[color])
        .map(|halves| f64::from(halves) / 2.0)
        .collect();
    (!points.is_empty()).then(|| points.iter().sum::<f64>() / points.len() as f64)
}

/// The games agree in their first `plies`. A habit ends in a move of theirs, and goes on for as long as all its games do.
fn add_habits(
    color: Color,
    games: &[&Opened],
    plies: usize,
    depth: usize,
    fewest: usize,
    habits: &mut Vec<Habit>,
) {
    let end = plies + if plies == 0 { color.fold_wb(1, 2) } else { 2 };
    let mut groups = Vec::<Vec<&Opened>>::new();
    for &game in games.iter().filter(|game| game.moves.len() >= end && end <= HABIT_PLIES) {
        match groups.iter_mut().find(|group| group[0].moves[..end] == game.moves[..end]) {
            Some(group) => group.push(game),
            None => groups.push(vec![game]),
        }
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    // Their first moves are shown even if they are few.
    let is_shown = |&(rank, group): &(usize, &Vec<&Opened>)| {
        group.len() >= fewest.max(2) || plies == 0 && rank < MOST_SHOWN
    };
    for (_, group) in groups.iter().enumerate().filter(is_shown) {
        let is_whole = plies > 0 && group.len() == games.len() && habits.pop().is_some();
        let (line, depth) = (&group[0].moves[..end], depth - usize::from(is_whole));
        let opening = Opening::of_game(&history(line)).map(|opening| opening.name);
        habits.push(Habit {
            line: OpeningLine::new(line),
            opening,
            depth,
            games: group.len() as u32,
            score: score(color, group),
        });
        add_habits(color, group, end, depth + 1, fewest, habits);
    }
}

fn meetings(counts: &Counts, mine: &Repertoire) -> Result<Vec<Meeting>> {
    let traffic = mine.traffic(|_, position| {
        let total = f64::from(counts.games(position));
        Ok(counts
            .moves(position)
            .iter()
            .map(|&(mv, games)| Reply { mv, share: f64::from(games) / total, games })
            .collect())
    })?;
    let meeting = |exit: &Exit| {
        let theirs = exit.moves.len().checked_sub(if exit.is_unanswered { 1 } else { 2 });
        let games = theirs.and_then(|ply| {
            counts.moves(history(&exit.moves[..ply]).position()).iter().find(|(mv, _)| *mv == exit.moves[ply])
        });
        Meeting {
            line: OpeningLine::new(&exit.moves),
            share: exit.share,
            games: games.map_or(0, |&(_, games)| games),
            is_unanswered: exit.is_unanswered,
        }
    };
    Ok(traffic.exits.iter().take(MOST_SHOWN).map(meeting).collect())
}

fn faults(
    color: Color,
    games: &[&Opened],
    counts: &Counts,
    mine: &Repertoire,
    examiner: &mut Examiner,
    watcher: Watcher<'_>,
) -> Result<Vec<RepeatedFault>> {
    let (mut repeated, mut seen) = (Vec::<(&[Move], [u32; 2], bool, bool)>::new(), HashSet::new());
    for game in games {
        for (ply, (position, mv)) in
            start().walk(&game.moves).enumerate().filter(|(_, (position, _))| position.turn() == color)
        {
            let times =
                counts.moves(&position).iter().find(|(known, _)| *known == mv).map_or(0, |&(_, games)| games);
            let after = position.after(mv);
            if times > 1 && seen.insert([position.key(), after.key()]) {
                repeated.push((
                    &game.moves[..=ply],
                    [times, counts.games(&position)],
                    mine.holds(&position),
                    Opening::is_book(&after),
                ));
            }
        }
    }
    // Most moves that have a name are sound, so those come last.
    repeated.sort_by_key(|&(_, [times, _], _, is_book)| (is_book, Reverse(times)));
    repeated.truncate(MOST_SEARCHED);
    let found = examiner.faults(repeated.iter().map(|(line, ..)| line.to_vec()), watcher)?.into_iter().map(
        |(place, fault)| {
            let (_, [games, out_of], is_in_repertoire, _) = repeated[place];
            RepeatedFault { fault, games, out_of, is_in_repertoire }
        },
    );
    let (mut faults, cost): (Vec<_>, _) =
        (found.collect(), |one: &RepeatedFault| one.fault.loss * f64::from(one.games));
    faults.sort_by(|one, other| cost(other).total_cmp(&cost(one)));
    faults.truncate(MOST_SHOWN);
    Ok(faults)
}
