//! Finding players by their names, and which names are the user's.

use std::cmp::Reverse;
use std::collections::HashMap;

use rusqlite::Connection;
use serde::Serialize;
use tabiya_core::text::{expand_umlauts, one_line, plain_dashes, quote};

use super::collections::OWN;
use super::shelf::{Card, card_names, read_cards, read_names, shelves};
use super::{Error, Library, Result, check_length};

/// What the board calls its user.
const YOU: &str = "You";
const MOST_PLAYERS: usize = 100;
const MOST_OWN_NAMES: usize = 100;
/// In bytes, of a name that is looked for.
pub const LONGEST_QUERY: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "KnownPlayer"))]
pub struct Player {
    pub name: String,
    pub games: u32,
}

/// The names under which the user plays, beside the board's `You`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct OwnNames {
    pub names: Vec<String>,
    /// Until the user gives any, it is the person with the most games among their own.
    pub is_guess: bool,
}

/// A name as it is searched, so that `reti` finds Réti and `kings` King's.
pub fn search_key(name: &str) -> String {
    one_line(&deunicode::deunicode(name)).to_lowercase().replace('\'', "")
}

/// A search key's `ue` as the `u` that `ü` becomes, and so on.
pub fn contract_umlauts(key: &str) -> String {
    key.replace("ae", "a").replace("oe", "o").replace("ue", "u")
}

pub fn holds_words(key: &str, words: &str) -> bool {
    words.split([' ', ',', ':', '-']).all(|word| key.contains(word))
}

/// Some names that are looked for. Each is found with or without a last full stop, and with its umlauts written
/// either way.
#[derive(Clone)]
pub struct Names {
    spellings: Vec<Spelling>,
    is_exact: bool,
}

#[derive(Clone)]
struct Spelling {
    key: String,
    words: Vec<String>,
    /// Or Joe would find Jo.
    needs_umlaut: bool,
}

impl Names {
    pub fn exactly<'a>(typed: impl IntoIterator<Item = &'a str>) -> Self {
        let key = |name: &str| search_key(&plain_dashes(name)).trim_end_matches('.').to_owned();
        let mut spellings = Vec::<Spelling>::new();
        for name in typed {
            for (key, needs_umlaut) in [
                (key(name), false),
                (key(&expand_umlauts(name)), false),
                (contract_umlauts(&key(name)), true),
            ] {
                if !spellings.iter().any(|known| known.key == key && !known.needs_umlaut) {
                    let words = key
                        .split([' ', ',', ':', '-'])
                        .filter(|word| !word.is_empty())
                        .map(String::from)
                        .collect();
                    spellings.push(Spelling { key, words, needs_umlaut });
                }
            }
        }
        Self { spellings, is_exact: true }
    }

    pub fn holding(typed: &str) -> Self {
        Self { is_exact: false, ..Self::exactly([typed]) }
    }

    /// The player of that name or, if there is none, all whose names hold its words.
    pub fn of_player(db: &Connection, typed: &str) -> Result<Self> {
        let exact = Self::exactly([typed]);
        Ok(if exact.bearers(db, 1)?.is_empty() { Self::holding(typed) } else { exact })
    }

    /// The first few players who have one of them.
    fn bearers(&self, db: &Connection, most: usize) -> Result<Vec<String>> {
        let (mut bearers, mut names, mut found, mut cards) =
            (Vec::<String>::new(), Vec::new(), Vec::new(), Vec::new());
        for shelf in shelves(db, !Card::DELETED)? {
            // Damage is left for the search itself to name, or to work round.
            if read_names(db, shelf, &mut names).is_err()
                || !self.find(&names, &mut found)
                || read_cards(db, shelf, &mut cards).is_err()
            {
                continue;
            }
            let names = String::from_utf8_lossy(&names);
            let names: Vec<&str> = names.split('\n').collect();
            let present = cards.iter().filter(|card| card.collections & Card::DELETED == 0);
            for place in present.flat_map(|card| [card.names[0], card.names[1]]).map(usize::from) {
                let is_new = found.get_mut(place).is_some_and(std::mem::take)
                    && !bearers.iter().any(|known| search_key(known) == search_key(names[place]));
                bearers.extend(is_new.then(|| names[place].into()));
                if bearers.len() == most {
                    return Ok(bearers);
                }
            }
        }
        Ok(bearers)
    }

    /// Says of each of a shelf's names whether it is one, and returns whether any is.
    pub fn find(&self, names: &[u8], found: &mut Vec<bool>) -> bool {
        let names = String::from_utf8_lossy(names);
        let is_simple = |text: &str| text.is_ascii() && !text.contains('\'');
        let (lowered, are_simple) = (names.to_ascii_lowercase(), is_simple(&names));
        let is_possible = |one: &Spelling| one.words.iter().all(|word| lowered.contains(word));
        found.clear();
        if are_simple && !self.spellings.iter().any(is_possible) {
            return false;
        }
        found.extend(lowered.split('\n').map(|name| match are_simple || is_simple(name) {
            true => self.is(name, false),
            false => self.is(&search_key(name), name.contains(['ä', 'ö', 'ü', 'Ä', 'Ö', 'Ü'])),
        }));
        found.contains(&true)
    }

    fn is(&self, key: &str, has_umlaut: bool) -> bool {
        self.spellings.iter().filter(|one| has_umlaut || !one.needs_umlaut).any(|one| match self.is_exact {
            true => key.strip_suffix('.').unwrap_or(key) == one.key,
            false => one.words.iter().all(|word| key.contains(word)),
        })
    }
}

impl Library {
    /// The hundred with the most games among the user's own.
    pub fn players(&self) -> Result<Vec<Player>> {
        self.read(players)
    }

    /// The whole name of the one player that is meant.
    pub fn find_player(&self, typed: &str) -> Result<String> {
        check_length("the name that is looked for", typed, LONGEST_QUERY)?;
        if search_key(typed).is_empty() {
            return Err(Error::Refused("give a player's name".into()));
        }
        let mut found = self.read(|db| Names::exactly([typed]).bearers(db, 1))?;
        if found.is_empty() {
            found = self.read(|db| Names::holding(typed).bearers(db, 5))?;
        }
        let names: Vec<_> = found.iter().map(|name| quote(name)).collect();
        match found.len() {
            0 => Err(Error::Refused(format!(
                "the library has no game of {}: import or sync some",
                quote(typed)
            ))),
            1 => Ok(found.remove(0)),
            _ => Err(Error::Refused(format!("several players have that name, such as {}", names.join(", ")))),
        }
    }

    pub fn own_names(&self) -> Result<OwnNames> {
        self.read(own_names)
    }

    pub fn set_own_names(&self, names: &[String]) -> Result<OwnNames> {
        if names.len() > MOST_OWN_NAMES {
            return Err(Error::Refused(format!("there are too many names: the limit is {MOST_OWN_NAMES}")));
        }
        self.write(|db| {
            db.execute("DELETE FROM own_names", [])?;
            names.iter().try_for_each(|name| add_own_name(db, name))?;
            own_names(db)
        })
    }
}

pub(super) fn add_own_name(db: &Connection, name: &str) -> Result<()> {
    check_length("the name", name, LONGEST_QUERY)?;
    Ok(db.execute("INSERT OR IGNORE INTO own_names SELECT ?1 WHERE ?1 <> ''", [one_line(name)]).map(drop)?)
}

fn own_names(db: &Connection) -> Result<OwnNames> {
    let mut query = db.prepare_cached("SELECT name FROM own_names ORDER BY rowid")?;
    let names: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    if !names.is_empty() {
        return Ok(OwnNames { names, is_guess: false });
    }
    let is_person = |name: &String| name != YOU && name.split(' ').next() != Some("tabiya");
    let guess = players(db)?.into_iter().map(|player| player.name).find(is_person);
    Ok(OwnNames { names: Vec::from_iter(guess), is_guess: true })
}

pub(super) fn of_user(db: &Connection) -> Result<Names> {
    Ok(Names::exactly(own_names(db)?.names.iter().map(String::as_str).chain([YOU])))
}

/// Reads no more than the latest shelves, in case a reference database has been put among the user's own games.
fn players(db: &Connection) -> Result<Vec<Player>> {
    const MOST_SHELVES: usize = 256;
    let (mut players, mut cards, mut names) = (HashMap::<String, Player>::new(), Vec::new(), Vec::new());
    for shelf in shelves(db, OWN)?.into_iter().rev().take(MOST_SHELVES) {
        read_cards(db, shelf, &mut cards)?;
        read_names(db, shelf, &mut names)?;
        let names = String::from_utf8_lossy(&names);
        let names: Vec<&str> = names.split('\n').collect();
        for card in cards.iter().filter(|card| card.collections & (OWN | Card::DELETED) == OWN) {
            let [white, black, _] = card_names(card, &names);
            for name in [white, black]
                .into_iter()
                .take(if white == black { 1 } else { 2 })
                .filter(|name| !name.is_empty())
            {
                let player =
                    players.entry(search_key(name)).or_insert_with(|| Player { name: name.into(), games: 0 });
                player.games += 1;
                if name > player.name.as_str() {
                    player.name = name.into();
                }
            }
        }
    }
    let mut players: Vec<_> = players.into_iter().collect();
    players.sort_unstable_by(|(key, one), (other_key, other)| {
        (Reverse(one.games), key).cmp(&(Reverse(other.games), other_key))
    });
    Ok(players.into_iter().take(MOST_PLAYERS).map(|(_, player)| player).collect())
}
