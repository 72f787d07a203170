//! Going through the index for the entries that a filter lets through.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::thread;

use rusqlite::{CachedStatement, Connection};
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{ByColor, Color, Rules, Variant, with_rules};
use tabiya_core::text::{plain_dashes, quote};
use tabiya_record::{Opening, sortable_date};

use super::collections::{OWN, bit_of};
use super::digest::decimal;
use super::entries::number_of;
use super::filter::{Filter, Verdict};
use super::line::{self, UNFINISHED};
use super::names::{self, LONGEST_QUERY, Names, contract_umlauts, holds_words, search_key};
use super::pattern::{Pattern, Sighting};
use super::replay::Step;
use super::shelf::{Cache, Card, Form, SHELF, read_names, shelves};
use super::{Error, Library, Result, check_length};

/// Fewer shelves are not worth a thread.
const LEAST_SHARE: usize = if cfg!(test) { 1 } else { 64 };
const MOST_THREADS: usize = 8;

/// A filter, made ready for one library.
#[derive(Clone)]
pub struct Selection {
    /// A card's collections must be `required` within `mask`.
    mask: u64,
    required: u64,
    player: Option<Names>,
    event: Option<Names>,
    /// For each side that the player may have had, a bit for each count of White's half points that will do.
    results: ByColor<u8>,
    /// By a card's number.
    openings: Option<Vec<bool>>,
    variant: Option<u8>,
    speed: Option<u8>,
    ratings: Option<RangeInclusive<u16>>,
    dates: Option<RangeInclusive<u32>>,
    numbers: Option<BTreeSet<i64>>,
    /// Its key, and the same for lines of chess.
    position: Option<(u64, Option<Pattern>)>,
    patterns: Vec<Pattern>,
    cache: Arc<Cache>,
}

pub struct Hit<'a> {
    pub number: i64,
    pub card: &'a Card,
    /// Those that the filter's player had, or both.
    pub sides: ByColor<bool>,
    /// For each part that reaches the filter's position: White's half points, and its move there.
    pub onward: &'a [(u8, Onward)],
}

pub enum Onward {
    Step(Step),
    /// As UCI writes it.
    Text(String),
}

/// A hit that is kept.
#[derive(Clone, Copy)]
pub struct Selected {
    pub number: i64,
    pub card: Card,
    pub sides: ByColor<bool>,
}

impl Selected {
    /// Later games are greater.
    pub fn order(&self) -> (u64, i64) {
        (self.card.played(), self.number)
    }
}

impl Library {
    /// Has each core `work` on a share of the shelves, with the index in memory. The last share is read through `db`, and
    /// only it can grow, so `db` has every entry that is found.
    pub(super) fn in_shares<T: Send>(
        &self,
        db: &Connection,
        filter: &Filter,
        work: impl Fn(&Connection, &Selection, &[i64]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let selection = Selection { cache: self.0.cache.clone(), ..Selection::new(db, filter)? };
        let (shelves, work) = (selection.shelves(db)?, &work);
        let cores = || thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
        let size = if shelves.len() > LEAST_SHARE {
            shelves.len().div_ceil(cores()).max(LEAST_SHARE)
        } else {
            LEAST_SHARE
        };
        let mut shares = shelves.rchunks(size);
        let last = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let start = |share| {
                let selection = selection.clone();
                scope.spawn(move || self.read(|db| work(db, &selection, share)))
            };
            let others: Vec<_> = shares.map(start).collect();
            let joined = others
                .into_iter()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            [work(db, &selection, last)].into_iter().chain(joined).collect()
        })
    }

    /// The latest played of those that `is_wanted`, the latest first, and how many there are in all.
    pub(super) fn newest(
        &self,
        db: &Connection,
        filter: &Filter,
        most: usize,
        is_wanted: impl Fn(&Hit<'_>) -> bool + Sync,
    ) -> Result<(Vec<Selected>, u32)> {
        let shares = self.in_shares(db, filter, |db, selection, shelves| {
            selection.newest(db, shelves, most, &is_wanted)
        })?;
        let total = shares.iter().map(|(_, total)| total).sum();
        let mut kept: Vec<Selected> = shares.into_iter().flat_map(|(kept, _)| kept).collect();
        kept.sort_unstable_by_key(|one| Reverse(one.order()));
        kept.truncate(most);
        Ok((kept, total))
    }
}

impl Selection {
    pub fn new(db: &Connection, filter: &Filter) -> Result<Self> {
        let is_mine = filter.mine == Some(true);
        let player = match query(&filter.player)? {
            Some(_) if is_mine => {
                return Err(Error::Refused("give a player or your own games, not both".into()));
            }
            Some(typed) => Some(Names::of_player(db, typed)?),
            None => is_mine.then(|| names::of_user(db)).transpose()?,
        };
        if matches!(filter.result, Some(Verdict::Won | Verdict::Lost))
            && player.is_none()
            && filter.color.is_none()
        {
            return Err(Error::Refused("'won' and 'lost' need a player or a colour".into()));
        }
        let results = ByColor::new_with(|side| match filter.result {
            _ if filter.color.is_some_and(|color| side != color.into()) => 0,
            None => u8::MAX,
            Some(Verdict::BlackWon) => 1,
            Some(Verdict::Drawn) => 2,
            Some(Verdict::WhiteWon) => 4,
            Some(Verdict::Unfinished) => 1 << UNFINISHED,
            Some(Verdict::Won) => side.fold_wb(4, 1),
            Some(Verdict::Lost) => side.fold_wb(1, 4),
        });
        let collections = query(&filter.collection)?.map_or(Ok(0), |name| bit_of(db, name))?
            | if is_mine { OWN } else { 0 };
        let [since, until] = [day(&filter.since)?, day(&filter.until)?.map(latest)];
        let numbers = |ids: &Vec<String>| {
            ids.iter().filter_map(|id| number_of(db, id).transpose()).collect::<Result<_>>()
        };
        let position = filter.position.as_ref().map(|sought| {
            let chess =
                (sought.variant.game() == Variant::Chess).then(|| sought.parse::<Chess>()).transpose()?;
            let key = with_rules!(sought.variant, R => sought.parse::<R>()?.key());
            Ok::<_, Error>((key, chess.as_ref().map(Pattern::of_position)))
        });
        Ok(Self {
            mask: collections | Card::DELETED,
            required: collections | if filter.deleted == Some(true) { Card::DELETED } else { 0 },
            player,
            event: query(&filter.event)?.map(Names::holding),
            results,
            openings: query(&filter.opening)?.map(openings),
            variant: filter.variant.map(|variant| variant as u8),
            speed: filter.speed.map(|speed| speed as u8 + 1),
            ratings: filter
                .min_rating
                .or(filter.max_rating)
                .map(|_| filter.min_rating.unwrap_or(0)..=filter.max_rating.unwrap_or(u16::MAX)),
            dates: since.or(until).map(|_| since.unwrap_or(0)..=until.unwrap_or(u32::MAX)),
            numbers: filter.ids.as_ref().map(numbers).transpose()?,
            position: position.transpose()?,
            patterns: Pattern::all_of(filter)?,
            cache: Arc::default(),
        })
    }

    /// Whether an entry of these collections could be let through.
    #[inline]
    pub fn admits(&self, collections: u64) -> bool {
        collections & self.mask == self.required && collections != 0
    }

    /// Those that may hold a hit.
    pub fn shelves(&self, db: &Connection) -> Result<Vec<i64>> {
        let mut shelves = shelves(db, if self.required == 0 { u64::MAX } else { self.required })?;
        if let Some(numbers) = &self.numbers {
            shelves.retain(|shelf| numbers.range(shelf * SHELF..(shelf + 1) * SHELF).next().is_some());
        }
        Ok(shelves)
    }

    /// In the order of their numbers.
    pub fn scan(&self, db: &Connection, shelves: &[i64], mut visit: impl FnMut(Hit<'_>)) -> Result<()> {
        let (mut cards, mut names, mut players, mut events, mut onward) = Default::default();
        let mut lines =
            Lines { query: db.prepare_cached("SELECT line FROM games WHERE number = ?")?, line: Vec::new() };
        for &shelf in shelves {
            if self.player.is_some() || self.event.is_some() {
                read_names(db, shelf, &mut names)?;
                let has = |sought: &Option<Names>, found| {
                    sought.as_ref().is_none_or(|sought| sought.find(&names, found))
                };
                if !(has(&self.player, &mut players) && has(&self.event, &mut events)) {
                    continue;
                }
            }
            self.cache.read_cards(db, shelf, &mut cards)?;
            for (card, number) in
                cards.iter().zip(shelf * SHELF..).filter(|(card, _)| self.may_reach_position(card))
            {
                let is_named = |sought: &Option<Names>, found: &Vec<bool>, place: usize| {
                    sought.is_none() || found.get(usize::from(card.names[place])) == Some(&true)
                };
                let sides = ByColor::new_with(|side: Color| {
                    self.results[side] >> (card.half_points % 8) & 1 == 1
                        && is_named(&self.player, &players, side.fold_wb(0, 1))
                });
                if (sides.white || sides.black)
                    && self.has_heading(number, card)
                    && is_named(&self.event, &events, 2)
                    && self.reaches_position(number, card, &mut lines, &mut onward)?
                    && self.meets_pattern(number, card, &mut lines)?
                {
                    visit(Hit { number, card, sides, onward: &onward });
                }
            }
        }
        Ok(())
    }

    /// At least the `most` latest, in any order.
    fn newest(
        &self,
        db: &Connection,
        shelves: &[i64],
        most: usize,
        is_wanted: impl Fn(&Hit<'_>) -> bool,
    ) -> Result<(Vec<Selected>, u32)> {
        let (mut kept, mut total, mut least) = (Vec::<Selected>::new(), 0, (0, 0));
        // The latest are mostly at the end, and once they are found few others need to be kept.
        let shelves: Vec<i64> = shelves.iter().rev().copied().collect();
        self.scan(db, &shelves, |hit| {
            if !is_wanted(&hit) {
                return;
            }
            total += 1;
            if (hit.card.played(), hit.number) > least {
                kept.push(Selected { number: hit.number, card: *hit.card, sides: hit.sides });
            }
            if kept.len() > most.saturating_mul(2).max(256) {
                least = kept.select_nth_unstable_by_key(most, |one| Reverse(one.order())).1.order();
                kept.truncate(most);
            }
        })?;
        Ok((kept, total))
    }

    /// The quickest test, and the one that most games fail.
    #[inline(always)]
    fn may_reach_position(&self, card: &Card) -> bool {
        let Some((_, Some(pattern))) = &self.position else { return true };
        pattern.may_be_in(card) | (card.form == Form::VISITS)
    }

    #[inline(always)]
    fn has_heading(&self, number: i64, card: &Card) -> bool {
        self.admits(card.collections)
            && self.variant.is_none_or(|variant| variant == card.variant)
            && self.speed.is_none_or(|speed| speed == card.speed)
            && self
                .ratings
                .as_ref()
                .is_none_or(|bounds| card.rating().is_some_and(|rating| bounds.contains(&rating)))
            && self.dates.as_ref().is_none_or(|days| {
                card.date != 0 && latest(card.date) >= *days.start() && card.date <= *days.end()
            })
            && self
                .openings
                .as_ref()
                .is_none_or(|wanted| wanted.get(usize::from(card.opening)) == Some(&true))
            && self.numbers.as_ref().is_none_or(|numbers| numbers.contains(&number))
    }

    #[inline(always)]
    fn reaches_position(
        &self,
        number: i64,
        card: &Card,
        lines: &mut Lines<'_>,
        onward: &mut Vec<(u8, Onward)>,
    ) -> Result<bool> {
        let Some((key, chess)) = &self.position else { return Ok(true) };
        onward.clear();
        if card.form == Form::VISITS {
            let is_same_game = chess.is_some() == (card.variant <= Variant::Chess960 as u8);
            if is_same_game {
                onward.extend(
                    line::visits(lines.of(number)?, *key)
                        .map(|(points, text)| (points, Onward::Text(text.into()))),
                );
            }
            return Ok(!onward.is_empty());
        }
        let Some(pattern) = chess else { return Ok(false) };
        let Sighting::Found(step) = lines.find(pattern, number, card)? else { return Ok(false) };
        onward.extend(step.map(|step| (card.half_points, Onward::Step(step))));
        Ok(true)
    }

    #[inline(always)]
    fn meets_pattern(&self, number: i64, card: &Card, lines: &mut Lines<'_>) -> Result<bool> {
        for pattern in self.patterns.iter().filter(|_| card.form != Form::VISITS) {
            if let Sighting::Found(_) = lines.find(pattern, number, card)? {
                return Ok(true);
            }
        }
        Ok(self.patterns.is_empty())
    }
}

/// Fetches the lines whose cards do not say enough.
struct Lines<'a> {
    query: CachedStatement<'a>,
    line: Vec<u8>,
}

impl Lines<'_> {
    #[cold]
    fn of(&mut self, number: i64) -> Result<&[u8]> {
        self.query.query_row([number], |row| {
            row.get_ref(0)?.as_blob()?.clone_into(&mut self.line);
            Ok(())
        })?;
        Ok(&self.line)
    }

    #[inline(always)]
    fn find(&mut self, pattern: &Pattern, number: i64, card: &Card) -> Result<Sighting> {
        if !pattern.may_be_in(card) {
            return Ok(Sighting::Never);
        }
        Ok(
            match card
                .head()
                .map_or(Sighting::NotYet, |(codes, is_whole)| pattern.find_in_head(codes, is_whole))
            {
                Sighting::NotYet => line::chess(self.of(number)?)
                    .map_or(Sighting::Never, |(start, codes)| pattern.find(&start, codes, true)),
                sighting => sighting,
            },
        )
    }
}

/// A box that was left empty asks for nothing.
fn query(typed: &Option<String>) -> Result<Option<&str>> {
    let typed = typed.as_deref().unwrap_or_default();
    check_length("the name that is looked for", typed, LONGEST_QUERY)?;
    Ok((!search_key(typed).is_empty()).then_some(typed))
}

fn day(typed: &Option<String>) -> Result<Option<u32>> {
    let read = |typed: &str| {
        let typed = plain_dashes(typed.trim());
        let fields = typed
            .split(['.', '-', '/', ' '])
            .filter(|field| !field.is_empty() && !field.starts_with('?'))
            .count();
        let date =
            sortable_date(&typed).filter(|date| date.split('-').count() == fields).map(|date| decimal(&date));
        date.filter(|date| date / 100 % 100 <= 12 && date % 100 <= 31).ok_or_else(|| {
            Error::Refused(format!(
                "{} is not a date that starts with its year, such as 2024, 2024-03 or 2024-03-09",
                quote(&typed)
            ))
        })
    };
    query(typed)?.map(read).transpose()
}

/// The end of a date that is known only in part.
#[inline]
fn latest(date: u32) -> u32 {
    date + if date.is_multiple_of(10_000) {
        9999
    } else if date.is_multiple_of(100) {
        99
    } else {
        0
    }
}

/// Which of the cards' openings are meant by words, or by codes.
fn openings(typed: &str) -> Vec<bool> {
    let is_code = |text: &str| {
        let number = text.strip_prefix(['A', 'B', 'C', 'D', 'E']);
        text.len() <= 3 && number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let query = search_key(&plain_dashes(typed));
    let codes = query.to_uppercase().replace(' ', "");
    let (first, last) = codes.split_once('-').unwrap_or((&codes, &codes));
    // The list has American spelling.
    let name = query.replace("defence", "defense").replace("centre", "center");
    let (range, spellings) = (first.to_owned()..=format!("{last}99"), [contract_umlauts(&name), name]);
    let is_meant = |opening: &Opening| match is_code(first) && is_code(last) {
        true => range.contains(&opening.eco.to_owned()),
        false => spellings.iter().any(|words| holds_words(&search_key(opening.name), words)),
    };
    [false].into_iter().chain(Opening::all().iter().map(is_meant)).collect()
}
