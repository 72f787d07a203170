//! Which entries are meant, and the same in SQL.

use rusqlite::Connection;
use rusqlite::types::Value;
use serde::{Deserialize, Serialize};
use tabiya_core::game::{Rules, Variant, with_rules};
use tabiya_core::text::{expand_umlauts, plain_dashes};

use super::digest::{key, search_key};
use super::{Error, Result, check_length};

/// In bytes, of a name that is looked for.
const LONGEST_QUERY: usize = 500;

/// An entry must meet all that is given.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// The player of this name or, if there is none, all whose names hold its words. Case and accents do not count.
    pub player: Option<String>,
    /// That player's.
    pub color: Option<Side>,
    /// Words of its name, or codes: `B90`, `B9`, `B20-B99`.
    pub opening: Option<String>,
    pub result: Option<Verdict>,
    pub variant: Option<Variant>,
    /// One that the main line reaches, by any order of moves.
    pub position: Option<Position>,
    pub ids: Option<Vec<String>>,
    /// The deleted entries, in place of the others.
    pub deleted: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    White,
    Black,
}

/// A result. `won` and `lost` are from the side of the filter's player or colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[serde(rename = "1-0")]
    WhiteWon,
    #[serde(rename = "0-1")]
    BlackWon,
    #[serde(rename = "1/2-1/2", alias = "draw", alias = "drawn")]
    Drawn,
    #[serde(rename = "*", alias = "unfinished")]
    Unfinished,
    Won,
    Lost,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SoughtPosition"))]
pub struct Position {
    pub variant: Variant,
    pub fen: String,
}

impl Position {
    pub(super) fn parse<R: Rules>(&self) -> Result<R> {
        Ok(self.variant.infer(|variant| R::parse(&self.fen, variant))?.position)
    }
}

/// A filter as conditions on a row of `games`, with the values that they refer to by number.
#[derive(Default)]
pub(super) struct Selection {
    conditions: Vec<String>,
    pub values: Vec<Value>,
    /// That a row meets if the filter's player had White in it, and Black.
    pub as_white: String,
    pub as_black: String,
}

impl Selection {
    pub fn new(db: &Connection, filter: &Filter) -> Result<Self> {
        let mut selection = Self::default();
        selection.require("deleted =", filter.deleted.unwrap_or(false));
        let player = query(&filter.player)?.and(filter.player.as_deref());
        [selection.as_white, selection.as_black] = selection.sides(db, player, filter.color)?;
        let (white, black) = (&selection.as_white, &selection.as_black);
        selection.conditions.push(match filter.result {
            None => format!("({white} OR {black})"),
            Some(Verdict::Won | Verdict::Lost) if player.is_none() && filter.color.is_none() => {
                return Err(Error::Refused("'won' and 'lost' need a player or a colour".into()));
            }
            Some(Verdict::Won) => format!("({white} AND result = '1-0' OR {black} AND result = '0-1')"),
            Some(Verdict::Lost) => format!("({white} AND result = '0-1' OR {black} AND result = '1-0')"),
            Some(Verdict::WhiteWon) => format!("({white} OR {black}) AND result = '1-0'"),
            Some(Verdict::BlackWon) => format!("({white} OR {black}) AND result = '0-1'"),
            Some(Verdict::Drawn) => format!("({white} OR {black}) AND result = '1/2-1/2'"),
            Some(Verdict::Unfinished) => format!("({white} OR {black}) AND result = '*'"),
        });
        if let Some(opening) = query(&filter.opening)? {
            selection.require_opening(&opening);
        }
        if let Some(variant) = filter.variant {
            selection.require("variant =", variant.to_string());
        }
        if let Some(ids) = &filter.ids {
            let ids = selection.bind(serde_json::json!(ids).to_string());
            selection.conditions.push(format!("id IN (SELECT value FROM json_each({ids}))"));
        }
        if let Some(position) = &filter.position {
            let key = with_rules!(position.variant, R => key(&position.parse::<R>()?));
            let key = selection.bind(key);
            let games =
                format!("SELECT game FROM shelves CROSS JOIN positions USING (shelf) WHERE key = {key}");
            selection.conditions.push(format!("number IN ({games})"));
        }
        Ok(selection)
    }

    /// The deleted entries too.
    pub fn everything() -> Self {
        Self::default().and("TRUE")
    }

    pub fn condition(&self) -> String {
        self.conditions.join(" AND ")
    }

    pub fn and(mut self, condition: &str) -> Self {
        self.conditions.push(condition.into());
        self
    }

    /// What stands for a value in the SQL.
    pub fn bind(&mut self, value: impl Into<Value>) -> String {
        self.values.push(value.into());
        format!("?{}", self.values.len())
    }

    pub fn require(&mut self, comparison: &str, value: impl Into<Value>) {
        let value = self.bind(value);
        self.conditions.push(format!("{comparison} {value}"));
    }

    fn require_opening(&mut self, query: &str) {
        let is_code = |text: &str| {
            text.len() <= 3
                && text
                    .strip_prefix(['A', 'B', 'C', 'D', 'E'])
                    .is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
        };
        let codes = query.to_uppercase().replace(' ', "");
        let (first, last) = codes.split_once('-').unwrap_or((&codes, &codes));
        if is_code(first) && is_code(last) {
            self.require("eco >=", first.to_owned());
            self.require("eco <=", format!("{last}99"));
        } else {
            // The list has American spelling.
            let name = query.replace("defence", "defense").replace("centre", "center");
            let [typed, contracted] =
                [name.clone(), contract_umlauts(&name)].map(|name| self.holds_words("opening_key", &name));
            self.conditions.push(format!("({typed} OR {contracted})"));
        }
    }

    /// A name is found with or without a last full stop, and with its umlauts written either way.
    fn sides(&mut self, db: &Connection, player: Option<&str>, color: Option<Side>) -> Result<[String; 2]> {
        let mut sides = ["TRUE", "TRUE"].map(String::from);
        if let Some(typed) = player {
            let key = |name: &str| search_key(&plain_dashes(name)).trim_end_matches('.').to_owned();
            let spellings = [key(typed), key(&expand_umlauts(typed)), contract_umlauts(&key(typed))];
            // Only a name with an umlaut is found by the last, or Joe would find Jo.
            let any = |side: &str, [plain, expanded, contracted]: [String; 3]| {
                format!("({plain} OR {expanded} OR {contracted} AND {side} GLOB '*[äöüÄÖÜ]*')")
            };
            let exact = |selection: &mut Self, side: &str| {
                let is = |name: &String| {
                    format!(
                        "{side}_key IN ({}, {})",
                        selection.bind(name.clone()),
                        selection.bind(format!("{name}."))
                    )
                };
                any(side, spellings.each_ref().map(is))
            };
            let mut probe = Self::default();
            let [white, black] = ["white", "black"].map(|side| exact(&mut probe, side));
            let sql = format!("SELECT 1 FROM games WHERE ({white} OR {black}) AND NOT deleted");
            let is_exact = db.prepare_cached(&sql)?.exists(rusqlite::params_from_iter(&probe.values))?;
            for (condition, (side, name)) in
                sides.iter_mut().zip([(Side::White, "white"), (Side::Black, "black")])
            {
                if color.is_none_or(|color| color == side) {
                    *condition = match is_exact {
                        true => exact(self, name),
                        false => any(
                            name,
                            spellings.each_ref().map(|words| self.holds_words(&format!("{name}_key"), words)),
                        ),
                    };
                }
            }
        }
        if let Some(color) = color {
            sides[usize::from(color == Side::White)] = "FALSE".into();
        }
        Ok(sides)
    }

    fn holds_words(&mut self, column: &str, text: &str) -> String {
        let words = text.split([' ', ',', ':', '-']).filter(|word| !word.is_empty());
        words.fold("TRUE".into(), |all, word| {
            format!("{all} AND instr({column}, {})", self.bind(word.to_owned()))
        })
    }
}

/// A search key's `ue` as the `u` that `ü` becomes, and so on.
fn contract_umlauts(key: &str) -> String {
    key.replace("ae", "a").replace("oe", "o").replace("ue", "u")
}

/// A box that was left empty asks for nothing.
fn query(typed: &Option<String>) -> Result<Option<String>> {
    let query = search_key(&plain_dashes(typed.as_deref().unwrap_or_default()));
    check_length("the name that is looked for", &query, LONGEST_QUERY)?;
    Ok((!query.is_empty()).then_some(query))
}
