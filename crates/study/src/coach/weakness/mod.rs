//! Where one player loses points, over many games.

pub mod html;
mod lessons;
mod summary;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use lessons::lesson;
use serde::Serialize;
pub use summary::GameSummary;
use summary::{CLOCKS, Fault, Moment, PHASES};
use tabiya_core::game::{Color, ColorName};
use tabiya_core::human::Evidence;

use crate::review::{Judgement, Motif, Stance};

/// For each group, those with the most points within reach.
const EXAMPLES: usize = 6;
/// The most points in the trend, and the fewest games for each.
const PERIODS: usize = 12;
const PERIOD_GAMES: usize = 5;
/// With fewer moves in it or outside it, a situation's rate is chance.
const ENOUGH_MOVES: u32 = 60;

/// Points are those of winning chances, lost by inaccuracies, mistakes and blunders.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Weaknesses {
    pub games: usize,
    pub moves: u32,
    /// The mean over the games.
    pub accuracy: f64,
    /// The Lichess rapid rating that the moves look like.
    pub looks_like: Option<i32>,
    /// Inaccuracies, mistakes and blunders.
    pub faults: [u32; 3],
    pub points: f64,
    /// The costliest first.
    pub by_motif: Vec<Group>,
    pub by_phase: Vec<Group>,
    /// Whole games, by the opening's family and the player's colour. The costliest first.
    pub by_opening: Vec<Group>,
    pub by_color: Vec<Group>,
    /// By the time left after the move, in games that record it.
    pub by_clock: Vec<Group>,
    pub conversion: Conversion,
    /// The earliest first.
    pub trend: Vec<Period>,
    /// The three things most worth working on, if there are so many.
    pub priorities: Vec<Priority>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Group {
    pub name: String,
    /// Inaccuracies, mistakes and blunders.
    pub faults: [u32; 3],
    pub points: f64,
    /// Those of them that the player's peers would have saved, by finding the best move.
    pub within_reach: f64,
    /// Those at which such a fault could have been made.
    pub moves: u32,
    pub per_100_moves: f64,
    /// For a group of whole games, their number.
    pub games: Option<usize>,
    pub examples: Vec<Example>,
    #[serde(skip)]
    puzzles: Vec<(String, usize)>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Example {
    pub game: String,
    pub opponent: String,
    pub date: Option<String>,
    /// The player's.
    #[serde(with = "ColorName")]
    #[cfg_attr(feature = "ts", ts(as = "ColorName"))]
    pub color: Color,
    /// From 1.
    pub ply: usize,
    /// Such as `12... Nf6?`.
    pub title: String,
    pub loss: f64,
    /// The share of the player's peers who would have found the best move.
    pub findable: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Conversion {
    /// The finished games in which the player had a won position, and those of them that the player won.
    pub won: usize,
    pub converted: usize,
    /// Where the others slipped.
    pub examples: Vec<Example>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Period {
    /// Its dates, or else its games' numbers.
    pub label: String,
    pub games: usize,
    pub accuracy: f64,
    pub points_per_game: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Priority {
    pub title: String,
    pub advice: String,
    /// The costliest of those that it covers.
    pub motif: Option<Motif>,
    /// What there is to gain, and as much of that as the player's peers would have.
    pub points: f64,
    pub within_reach: f64,
    pub examples: Vec<Example>,
    /// The game and the ply of each of its mistakes and blunders, which can be practised.
    pub puzzles: Vec<(String, usize)>,
}

/// A summary, with the name by which examples refer to its game.
pub type Game = (String, GameSummary);
type Slip<'a> = (&'a Game, &'a Fault);

impl Weaknesses {
    /// Games of the same date, or of none, are taken to be in the order in which they were played.
    pub fn new(games: &[Game]) -> Self {
        let moves = games.iter().flat_map(|(_, game)| game.moves).sum();
        let all = Group::new("", slips(games).collect(), moves);
        let by_place =
            |names: &[&str], moves: fn(&GameSummary) -> &[u32], place: fn(&Fault) -> Option<usize>| {
                let group = |(index, name): (usize, &&str)| {
                    let faults = slips(games).filter(|(_, fault)| place(fault) == Some(index));
                    Group::new(name, faults.collect(), games.iter().map(|(_, game)| moves(game)[index]).sum())
                };
                names.iter().enumerate().map(group).filter(|group| group.moves > 0).collect()
            };
        let by_motif = gather(slips(games), |(_, fault)| fault.motif.map_or("other".into(), motif_name));
        let color = |game: &GameSummary| game.color.fold_wb("White", "Black");
        let mut weaknesses = Self {
            games: games.len(),
            moves,
            accuracy: mean(games.iter().map(|(_, game)| game.accuracy)),
            looks_like: games.iter().map(|(_, game)| game.evidence).sum::<Evidence>().rating(),
            faults: all.faults,
            points: all.points,
            by_motif: costliest_first(by_motif.map(|(name, faults)| Group::new(&name, faults, moves))),
            by_phase: by_place(&PHASES, |game| &game.moves, |fault| Some(fault.phase)),
            by_opening: costliest_first(by_game(games, |game| {
                Some(format!("{} as {}", game.opening.as_ref()?, color(game)))
            })),
            by_color: by_game(games, |game| Some(color(game).into())).rev().collect(),
            by_clock: by_place(&CLOCKS, |game| &game.timed_moves, |fault| fault.clock),
            conversion: Conversion::new(games),
            trend: trend(games),
            priorities: Vec::new(),
        };
        weaknesses.priorities = weaknesses.choose_priorities(games);
        weaknesses
    }

    /// A kind of fault counts with all its points. A situation counts with those beyond the player's usual rate.
    /// Those with the most within reach come first.
    fn choose_priorities(&self, games: &[Game]) -> Vec<Priority> {
        let explained = slips(games).filter_map(|slip| Some((slip.1.motif?, slip)));
        let kinds = gather(explained, |&((motif, stance), _)| lesson(motif, stance)).map(
            |((title, advice), faults)| {
                let motifs = gather(faults.iter(), |((motif, _), _)| *motif);
                let cost = |faults: &[&(_, Slip)]| {
                    faults.iter().map(|(_, (_, fault))| fault.moment.loss).sum::<f64>()
                };
                let motif = motifs
                    .max_by(|one, other| cost(&one.1).total_cmp(&cost(&other.1)))
                    .map(|(motif, _)| motif);
                let Group { points, within_reach, examples, puzzles, .. } =
                    Group::new("", faults.iter().map(|&(_, slip)| slip).collect(), 0);
                Priority {
                    title: title.into(),
                    advice: advice.into(),
                    motif,
                    points,
                    within_reach,
                    examples,
                    puzzles,
                }
            },
        );

        let timed: Vec<Slip> = slips(games).filter(|(_, fault)| fault.clock.is_some()).collect();
        let hurried = timed.iter().copied().filter(|(_, fault)| fault.clock < Some(2)).collect();
        let timed_moves = |bands: usize| games.iter().flat_map(|(_, game)| &game.timed_moves[..bands]).sum();
        let (hurried, timed) =
            (Group::new("", hurried, timed_moves(2)), Group::new("", timed, timed_moves(4)));
        let advice = "Your moves are much worse with under a minute left. Spend less time early on.";
        let time = hurried.beyond("Time trouble", advice, timed.points, timed.moves);
        let openings = self.by_opening.iter().filter_map(|group| {
            let advice = "You lose more in these games than in your others. Learn the plans of this opening.";
            group.beyond(&group.label(), advice, self.points, self.moves)
        });
        let slipped = || unconverted(games).map(|(_, moment)| moment);
        let conversion = (slipped().count() > 1).then(|| Priority {
            title: "Winning won positions".into(),
            advice: "When well ahead, look first at what the opponent threatens, and trade pieces.".into(),
            motif: None,
            points: slipped().map(|moment| moment.loss).sum(),
            within_reach: slipped().map(Moment::within_reach).sum(),
            examples: self.conversion.examples.clone(),
            puzzles: puzzles(unconverted(games)),
        });

        let mut all: Vec<Priority> = kinds.chain(time).chain(openings).chain(conversion).collect();
        all.sort_by(|one, other| other.within_reach.total_cmp(&one.within_reach));
        all.into_iter().filter(|priority| priority.points > 0.0).take(3).collect()
    }
}

/// The counts of inaccuracies, mistakes and blunders under each of the names that `motif` has in a review's JSON.
pub fn faults_by_kind(games: &[Game]) -> impl Iterator<Item = (String, [u32; 3])> {
    let kind = |(_, fault): &Slip| fault.motif.map_or("other".into(), |(motif, stance)| motif.fault(stance));
    gather(slips(games), kind).map(|(kind, faults)| (kind, Group::new("", faults, 0).faults))
}

/// A tactic that was missed is another weakness than one that was allowed.
fn motif_name((motif, stance): (Motif, Stance)) -> String {
    match stance {
        Stance::Missed if motif.is_tactic() => format!("missed {}", motif.name()),
        _ if motif == Motif::Material || motif == Motif::Mate => motif.fault(stance),
        _ => motif.name().into(),
    }
}

impl Group {
    fn new(name: &str, slips: Vec<Slip>, moves: u32) -> Self {
        let (mut faults, mut points) = ([0; 3], 0.0);
        for (_, fault) in &slips {
            faults[fault.judgement as usize] += 1;
            points += fault.moment.loss;
        }
        let within_reach = slips.iter().fold(0.0, |sum, (_, fault)| sum + fault.moment.within_reach());
        let moments = || slips.iter().map(|&(game, fault)| (game, &fault.moment));
        Self {
            name: name.into(),
            faults,
            points,
            within_reach,
            moves,
            per_100_moves: 100.0 * points / f64::from(moves.max(1)),
            games: None,
            examples: examples(moments()),
            puzzles: puzzles(moments()),
        }
    }

    /// Its name, with its number of games if it has one.
    pub fn label(&self) -> String {
        self.games.map_or(self.name.clone(), |games| {
            format!("{} ({games} game{})", self.name, if games == 1 { "" } else { "s" })
        })
    }

    /// What it costs beyond the rate of the rest of so many points and moves.
    fn beyond(&self, title: &str, advice: &str, points: f64, moves: u32) -> Option<Priority> {
        let rest = Some(moves - self.moves).filter(|&rest| rest.min(self.moves) >= ENOUGH_MOVES)?;
        let points = self.points - (points - self.points) * f64::from(self.moves) / f64::from(rest);
        Some(Priority {
            title: title.into(),
            advice: advice.into(),
            motif: None,
            points,
            within_reach: self.within_reach * points / self.points.max(1.0),
            examples: self.examples.clone(),
            puzzles: self.puzzles.clone(),
        })
    }
}

impl Conversion {
    fn new(games: &[Game]) -> Self {
        let won =
            games.iter().filter(|(_, game)| game.since_won.is_some() && game.half_points.is_some()).count();
        Self { won, converted: won - unconverted(games).count(), examples: examples(unconverted(games)) }
    }
}

fn unconverted(games: &[Game]) -> impl Iterator<Item = (&Game, &Moment)> {
    let not_won = games.iter().filter(|(_, game)| matches!(game.half_points, Some(0 | 1)));
    not_won.filter_map(|game| Some((game, game.1.since_won.as_ref()?)))
}

fn examples<'a>(moments: impl Iterator<Item = (&'a Game, &'a Moment)>) -> Vec<Example> {
    let mut moments: Vec<_> = moments.collect();
    moments.sort_by(|one, other| other.1.within_reach().total_cmp(&one.1.within_reach()));
    let example = |((game, summary), Moment { ply, title, loss, findable }): (&Game, &Moment)| Example {
        game: game.clone(),
        opponent: summary.opponent.clone(),
        date: summary.date.clone(),
        color: summary.color,
        ply: *ply,
        title: title.clone(),
        loss: *loss,
        findable: *findable,
    };
    moments.into_iter().take(EXAMPLES).map(example).collect()
}

fn puzzles<'a>(moments: impl Iterator<Item = (&'a Game, &'a Moment)>) -> Vec<(String, usize)> {
    let mistakes = moments.filter(|(_, moment)| Judgement::of(moment.loss) >= Some(Judgement::Mistake));
    mistakes.map(|((game, _), moment)| (game.clone(), moment.ply)).collect()
}

/// Runs of equally many games, in the order of their dates.
fn trend(games: &[Game]) -> Vec<Period> {
    let mut games: Vec<&GameSummary> = games.iter().map(|(_, game)| game).collect();
    games.sort_by_key(|game| &game.date);
    let periods = (games.len() / PERIOD_GAMES).clamp(1, PERIODS).min(games.len());
    let has_dates =
        games.first().is_some_and(|first| first.date.is_some() && first.date != games[games.len() - 1].date);
    let period = |index: usize| {
        let (from, to) = (index * games.len() / periods, (index + 1) * games.len() / periods);
        let label = match [from, to - 1].map(|place| games[place].date.as_ref().filter(|_| has_dates)) {
            [Some(first), Some(last)] if first == last => first.clone(),
            [Some(first), Some(last)] => format!("{first} to {last}"),
            _ => format!("games {} to {to}", from + 1),
        };
        let games = &games[from..to];
        let (accuracy, points_per_game) =
            (mean(games.iter().map(|game| game.accuracy)), mean(games.iter().map(|game| game.points())));
        Period { label, games: games.len(), accuracy, points_per_game }
    };
    (0..periods).map(period).collect()
}

fn slips<'a>(games: impl IntoIterator<Item = &'a Game>) -> impl Iterator<Item = Slip<'a>> {
    games.into_iter().flat_map(|game| game.1.faults.iter().map(move |fault| (game, fault)))
}

/// A group of whole games for each name that they are given.
fn by_game(
    games: &[Game],
    name: impl Fn(&GameSummary) -> Option<String>,
) -> impl DoubleEndedIterator<Item = Group> {
    gather(games.iter(), move |(_, game)| name(game)).filter_map(|(name, games)| {
        let moves = games.iter().flat_map(|(_, game)| game.moves).sum();
        Some(Group { games: Some(games.len()), ..Group::new(&name?, slips(games).collect(), moves) })
    })
}

fn gather<T, K: Ord>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> std::collections::btree_map::IntoIter<K, Vec<T>> {
    let mut groups = BTreeMap::<K, Vec<T>>::new();
    items.for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups.into_iter()
}

fn costliest_first(groups: impl Iterator<Item = Group>) -> Vec<Group> {
    let mut groups: Vec<Group> = groups.collect();
    groups.sort_by(|one, other| other.points.total_cmp(&one.points));
    groups
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.fold(0.0, |sum, value| sum + value) / count as f64
}
