//! How often each position of a repertoire will be reached, given how likely each reply is.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};

use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{Color, Rules};
use tabiya_core::human::{Mover, imitable};

use super::{Repertoire, Watcher, history, start};
use crate::coach::mind;
use crate::coach::standing::OwnRating;
use crate::library::{Error, Filter, Library, Opened, Result};

/// The games at a rating are those within this of it. The latest so many count, for so many plies.
const RATING_BAND: i32 = 200;
const MOST_GAMES: usize = 100_000;
const MOST_PLIES: usize = 60;
/// The model of people counts as so many games beside the library's.
const MODEL_GAMES: f64 = 10.0;
/// A line that is rarer than this is not followed.
const RAREST: f64 = 1e-5;
const RATINGS_AVERAGED: usize = 10;

/// The moves that some games have in each position, the commonest first, with their numbers of games.
pub(crate) struct Counts(HashMap<u64, Vec<(Move, u32)>>);

impl Counts {
    /// A game that repeats a position counts once there.
    pub fn of<'a>(games: impl IntoIterator<Item = &'a Opened>, is_wanted: impl Fn(u64) -> bool) -> Self {
        let (mut counts, mut seen) = (HashMap::<u64, Vec<(Move, u32)>>::new(), HashSet::new());
        for game in games {
            let mut position = start();
            seen.clear();
            for &mv in &game.moves {
                let key = position.key();
                if is_wanted(key) && seen.insert(key) {
                    let moves = counts.entry(key).or_default();
                    match moves.iter_mut().find(|(known, _)| *known == mv) {
                        Some((_, games)) => *games += 1,
                        None => moves.push((mv, 1)),
                    }
                }
                position.play(mv);
            }
        }
        counts.values_mut().for_each(|moves| moves.sort_by_key(|&(_, games)| std::cmp::Reverse(games)));
        Self(counts)
    }

    pub fn moves(&self, position: &Chess) -> &[(Move, u32)] {
        self.0.get(&position.key()).map_or(&[], Vec::as_slice)
    }

    pub fn games(&self, position: &Chess) -> u32 {
        self.moves(position).iter().map(|(_, games)| games).sum()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Reply {
    pub mv: Move,
    /// From 0 to 1.
    pub share: f64,
    pub games: u32,
}

/// Where the user is left without a move, or the replies run out.
pub(crate) struct Exit {
    pub moves: Vec<Move>,
    /// Of all games.
    pub share: f64,
    /// Those in which the last reply was played, and those in which any was.
    pub games: [u32; 2],
    /// Whether the repertoire has no reply at all before it.
    pub is_past_end: bool,
    pub is_unanswered: bool,
}

pub(crate) struct Traffic {
    /// The share of games, by place.
    pub reach: Vec<f64>,
    /// The likeliest first.
    pub exits: Vec<Exit>,
    /// The share of games in which the user still has their first move, their second, and so on.
    pub by_move: Vec<f64>,
}

/// The mean of a player's in their latest games.
pub(crate) fn recent_rating(games: &[Opened]) -> Option<i32> {
    let own = |game: &Opened| {
        Color::ALL.into_iter().filter(|&side| game.sides[side]).find_map(|side| game.ratings[side])
    };
    let ratings: Vec<i32> = games.iter().filter_map(own).take(RATINGS_AVERAGED).map(i32::from).collect();
    ratings.iter().sum::<i32>().checked_div(ratings.len() as i32)
}

/// By the tags of their games, or else by their results on the board.
pub(super) fn own_rating(library: &Library) -> Result<i32> {
    let games = library.openings(&Filter { mine: Some(true), ..Filter::default() }, 1000, 0)?;
    recent_rating(&games).map_or_else(|| Ok(OwnRating::of(library)?.rating), Ok)
}

impl Repertoire {
    /// Against people of a rating. Returns how many of the library's games that rests on, too.
    pub(super) fn traffic_at(&self, rating: i32, watcher: Watcher<'_>) -> Result<(Traffic, usize)> {
        let bound = |rating: i32| Some(rating.clamp(0, 9999) as u16);
        let peers = Filter {
            min_rating: bound(rating.saturating_sub(RATING_BAND)),
            max_rating: bound(rating.saturating_add(RATING_BAND)),
            ..Filter::default()
        };
        let plies = (self.way_to(self.nodes.len() - 1).len() + 4).min(MOST_PLIES);
        // The user will not meet their own replies.
        let own = Filter { mine: Some(true), color: Some((!self.color).into()), ..peers.clone() };
        let own: HashSet<i64> =
            self.library.openings(&own, MOST_GAMES, 0)?.iter().map(|game| game.number).collect();
        let mut games = self.library.openings(&peers, MOST_GAMES, plies)?;
        games.retain(|game| !own.contains(&game.number));
        let (counts, mut mind, mut asked) =
            (Counts::of(&games, |key| self.places.contains_key(&key)), mind()?, 0);
        let traffic = self.traffic(|way, position| {
            asked += 1;
            if !watcher(asked, self.nodes.len()) {
                return Err(Error::Refused("it was called off".into()));
            }
            let (played, total) = (counts.moves(position), f64::from(counts.games(position)) + MODEL_GAMES);
            let likely =
                mind.likely(&history(way), Mover::rapid(imitable(rating))).into_iter().map(|likely| {
                    let games = played.iter().find(|(mv, _)| *mv == likely.mv).map_or(0, |&(_, games)| games);
                    Reply {
                        mv: likely.mv,
                        share: (f64::from(games) + MODEL_GAMES * f64::from(likely.probability)) / total,
                        games,
                    }
                });
            Ok(likely.collect())
        })?;
        Ok((traffic, games.len()))
    }

    /// The user plays their main moves. `replies` is asked once about a position, and given a way to it.
    pub(crate) fn traffic(
        &self,
        mut replies: impl FnMut(&[Move], &Chess) -> Result<Vec<Reply>>,
    ) -> Result<Traffic> {
        let (mut reach, mut by_move) = (vec![0.0; self.nodes.len()], Vec::new());
        let (mut known, mut exits) = (HashMap::<usize, Vec<Reply>>::new(), BTreeMap::<u64, Exit>::new());
        let mut leave = |position: &Chess, exit: Exit| {
            let share = exit.share;
            exits.entry(position.key()).and_modify(|known| known.share += share).or_insert(exit);
        };
        let mut front = BTreeMap::from([(0, 1.0)]);
        for _ in 0..2 * MOST_PLIES {
            let mut next = BTreeMap::<usize, f64>::new();
            for (place, share) in std::mem::take(&mut front).into_iter().filter(|&(_, share)| share >= RAREST)
            {
                let (node, way) = (&self.nodes[place], self.way_to(place));
                let exit = Exit {
                    moves: way.clone(),
                    share,
                    games: [0; 2],
                    is_past_end: false,
                    is_unanswered: true,
                };
                reach[place] += share;
                if self.is_own_turn(place) {
                    match node.moves.first() {
                        Some(&(_, after)) => *next.entry(after).or_default() += share,
                        None => leave(&node.position, exit),
                    }
                    continue;
                }
                if let Entry::Vacant(entry) = known.entry(place) {
                    entry.insert(replies(&way, &node.position)?);
                }
                let total = known[&place].iter().map(|reply| reply.games).sum();
                if known[&place].is_empty() {
                    leave(&node.position, Exit { is_unanswered: false, ..exit });
                }
                for reply in &known[&place] {
                    let (position, share) = (node.position.after(reply.mv), share * reply.share);
                    match self
                        .places
                        .get(&position.key())
                        .filter(|&&after| !self.nodes[after].moves.is_empty())
                    {
                        Some(&after) => *next.entry(after).or_default() += share,
                        None => {
                            let (moves, is_past_end) =
                                ([&way[..], &[reply.mv]].concat(), place > 0 && node.moves.is_empty());
                            leave(
                                &position,
                                Exit {
                                    moves,
                                    share,
                                    games: [reply.games, total],
                                    is_past_end,
                                    is_unanswered: true,
                                },
                            );
                        }
                    }
                }
            }
            if next.keys().next().is_some_and(|&place| !self.is_own_turn(place)) {
                by_move.push(next.values().sum());
            }
            front = next;
        }
        let mut exits: Vec<Exit> = exits.into_values().collect();
        exits.sort_by(|one, other| other.share.total_cmp(&one.share));
        Ok(Traffic { reach, exits, by_move })
    }
}
