//! Games and positions, from the player's files and back to them.

use std::io;

use serde::Deserialize;
use serde_json::{Value, json};

use super::game::{MOST_PLIES, Played, verdict, with_rules};
use super::{Answer, Refusal};
use crate::game::{Outcome, Rules, Variant};
use crate::record::{Flaw, RawGame, Record, Tags, Tree, epd, holds_positions, pgn_games};
use crate::text::{TextLine, file_lines};

impl From<Flaw> for Refusal {
    fn from(Flaw { line, cause }: Flaw) -> Self {
        Self(format!("line {line}: {cause}"))
    }
}

/// The title of each game or position in a file, and the one with this number, from 1. A position could be
/// of several variants, and the one that is named is tried first.
pub fn import(variant: &str, number: usize, file: &[u8]) -> Answer {
    let (variant, lines) = (variant.parse().map_err(Refusal)?, || file_lines(file));
    let is_board = |line: &TextLine| epd::starts_with_board(&line.text);
    let (titles, chosen): (Vec<String>, _) = if holds_positions(lines().map_while(Result::ok)) {
        let boards = || lines().map_while(Result::ok).filter(is_board);
        (
            boards().map(|line| line.text).collect(),
            boards().nth(number.wrapping_sub(1)).map(|line| position(variant, &line)),
        )
    } else {
        let chosen = pgn_games(lines()).nth(number.wrapping_sub(1)).map(|raw| game(raw?));
        (
            pgn_games(lines()).map(|raw| raw.map_or("Unreadable".into(), |raw| title(&raw.tags))).collect(),
            chosen,
        )
    };
    Ok(match chosen.ok_or(Refusal("no game or position was found there".into()))? {
        Ok(game) => json!({ "titles": titles, "game": game }),
        Err(Refusal(flaw)) => json!({ "titles": titles, "flaw": flaw }),
    })
}

fn title(tags: &Tags) -> String {
    let [white, black, result] = ["White", "Black", "Result"].map(|name| tags.get(name).unwrap_or("?"));
    format!("{white} – {black}, {result}")
}

fn position(preferred: Variant, line: &TextLine) -> Answer {
    let read = |variant: Variant| {
        with_rules!(variant, R => {
            let copy: io::Result<TextLine> = Ok(TextLine { text: line.text.clone(), ..*line });
            let mut items = epd::read::<R>([copy].into_iter(), variant).filter_map(|item| match item {
                epd::Item::Position(epd) => Some(Ok(json!({ "variant": epd.position.variant().to_string(), "fen": epd.position.fen() }))),
                epd::Item::Error(flaw) => Some(Err(Refusal::from(Flaw { line: line.number, ..flaw }))),
                epd::Item::Warning(_) => None,
            });
            items.next().unwrap_or(Err(Refusal(format!("line {}: this is not a position", line.number))))
        })
    };
    read(preferred).or_else(|refusal| {
        [Variant::Chess, Variant::TurfWars, Variant::TriD]
            .into_iter()
            .find_map(|other| read(other).ok())
            .ok_or(refusal)
    })
}

fn game(raw: RawGame) -> Answer {
    let variant = raw.variant()?.unwrap_or_default();
    with_rules!(variant, R => describe(&raw.resolve_as_tagged::<R>(variant)?))
}

fn describe<R: Rules>(record: &Record<R>) -> Answer {
    if record.tree.main_line().nth(MOST_PLIES).is_some() {
        return Err(Refusal(format!("the game is too long: the limit is {MOST_PLIES} plies")));
    }
    let reason =
        |outcome| if let Outcome::Win(side) = outcome { format!("{side:?} won") } else { "Drawn".into() };
    Ok(json!({
        "variant": record.tree.start().variant().to_string(),
        "fen": record.tree.start().fen(),
        "moves": record.tree.history().move_texts(),
        "white": record.tags.get("White"),
        "black": record.tags.get("Black"),
        "ending": record.outcome.map(|outcome| verdict(outcome, &reason(outcome))),
        "comments": record.tree.steps().map(|(_, _, notes)| notes.words()).collect::<Value>(),
        "warnings": record.warnings.iter().map(|flaw| Refusal::from(flaw.clone()).0).collect::<Value>(),
        "source": record.to_string(),
    }))
}

#[derive(Deserialize)]
pub struct Sheet {
    game: Played,
    /// Those that `source` has are left as they are there.
    tags: Vec<(String, String)>,
    result: String,
    /// The PGN that the game was loaded from. Where the game has left it, its moves become a variation.
    source: Option<String>,
}

pub fn export(sheets: Vec<Sheet>) -> Answer {
    let games = sheets.iter().map(|sheet| with_rules!(sheet.game.variant, R => write::<R>(sheet)));
    Ok(json!({ "pgn": games.collect::<Result<String, _>>()? }))
}

fn write<R: Rules>(sheet: &Sheet) -> Result<String, Refusal> {
    let history = sheet.game.history::<R>()?;
    let source = sheet.source.as_ref().and_then(|source| pgn_games(file_lines(source.as_bytes())).next());
    let source = source.map(|raw| raw?.resolve_as_tagged::<R>(sheet.game.variant)).transpose()?;
    let mut record = source.unwrap_or_else(|| Record::new(Tree::new(history.start().clone())));
    if record.tree.start().key() != history.start().key() {
        record.tree = Tree::new(history.start().clone());
    }
    record.tree.set_main_line(history.moves());
    let outcome = Outcome::parse(&sheet.result);
    if outcome != record.outcome {
        record.tags.remove("Result");
        record.outcome = outcome;
    }
    for (name, value) in &sheet.tags {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(Refusal("a tag's name must be letters and digits".into()));
        }
        if record.tags.get(name).is_none() {
            record.tags.add(name, value);
        }
    }
    Ok(record.to_string())
}
