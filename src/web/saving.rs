//! Games and positions, from the player's files and back to them.

use std::io;

use serde::Deserialize;
use serde_json::{Value, json};

use super::game::{MOST_PLIES, Played, verdict, with_rules};
use super::{Answer, Refusal};
use crate::game::{Outcome, Rules, Variant};
use crate::record::{Flaw, Note, RawGame, Record, Tags, epd, pgn_games};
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
    let is_board = |line: &TextLine| {
        line.text.split_whitespace().next().is_some_and(|word| word.matches('/').count() > 3)
    };
    let is_telling = |line: &TextLine| is_board(line) || line.text.trim_start().starts_with(['[', '{', '1']);
    let (titles, chosen): (Vec<String>, _) =
        if lines().flatten().find(is_telling).is_some_and(|line| is_board(&line)) {
            let boards = || lines().flatten().filter(is_board);
            (
                boards().map(|line| line.text).collect(),
                boards().nth(number.wrapping_sub(1)).map(|line| position(variant, &line)),
            )
        } else {
            let chosen = pgn_games(lines()).nth(number.wrapping_sub(1)).map(|raw| game(raw?));
            (
                pgn_games(lines())
                    .map(|raw| raw.map_or("Unreadable".into(), |raw| title(&raw.tags)))
                    .collect(),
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
    if record.history.plies() > MOST_PLIES {
        return Err(Refusal(format!("the game is too long: the limit is {MOST_PLIES} plies")));
    }
    let comment = |notes: &Vec<Note>| {
        Note::comments(notes).filter(|text| !text.starts_with("[%")).collect::<Vec<_>>().join(" ")
    };
    let reason =
        |outcome| if let Outcome::Win(side) = outcome { format!("{side:?} won") } else { "Drawn".into() };
    Ok(json!({
        "variant": record.history.start().variant().to_string(),
        "fen": record.history.start().fen(),
        "moves": record.history.move_texts(),
        "white": record.tags.get("White"),
        "black": record.tags.get("Black"),
        "ending": record.outcome.map(|outcome| verdict(outcome, &reason(outcome))),
        "comments": record.notes.iter().map(comment).collect::<Value>(),
        "source": record.to_string(),
    }))
}

#[derive(Deserialize)]
pub struct Sheet {
    game: Played,
    /// Those that `source` has are left as they are there.
    tags: Vec<(String, String)>,
    result: String,
    /// The PGN that the game was loaded from. Its notes are kept as far as its moves are.
    source: Option<String>,
}

pub fn export(sheets: Vec<Sheet>) -> Answer {
    let games = sheets.iter().map(|sheet| with_rules!(sheet.game.variant, R => write::<R>(sheet)));
    Ok(json!({ "pgn": games.collect::<Result<String, _>>()? }))
}

fn write<R: Rules>(sheet: &Sheet) -> Result<String, Refusal> {
    let mut record = Record::bare(sheet.game.history::<R>()?);
    record.outcome = Outcome::parse(&sheet.result);
    if let Some(raw) =
        sheet.source.as_ref().and_then(|source| pgn_games(file_lines(source.as_bytes())).next())
    {
        let source = raw?.resolve_as_tagged::<R>(sheet.game.variant)?;
        let pairs = source.history.move_texts().into_iter().zip(record.history.move_texts());
        let shared = pairs.take_while(|(old, new)| old == new).count();
        record.notes[..shared].clone_from_slice(&source.notes[..shared]);
        (record.tags, record.preface) = (source.tags, source.preface);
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
