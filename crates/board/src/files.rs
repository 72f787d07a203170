//! Games and positions, from the player's files and back to them, with no library.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tabiya_core::game::{Outcome, Rules, Variant};
use tabiya_core::with_rules;
use tabiya_files::TextLine;
use tabiya_record::{
    Encoding, Flaw, RawGame, Record, Tags, Tree, each_file_in, epd, file_lines, holds_positions, pgn_games,
};

use super::flat::{self, FlatGame, tag_name};
use super::played::{Played, check_length};
use super::verdict::Verdict;
use super::{Answer, Question, Refusal};

const MOST_UNPACKED: usize = 64 << 20;

/// What a file holds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Contents {
    titles: Vec<String>,
    /// The one that was asked for, or else what is wrong with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<Found>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flaw: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
enum Found {
    Position {
        variant: Variant,
        fen: String,
    },
    Game {
        variant: Variant,
        fen: String,
        moves: Vec<String>,
        white: Option<String>,
        black: Option<String>,
        ending: Option<Verdict>,
        comments: Vec<String>,
        warnings: Vec<String>,
        /// The whole game as we write it.
        source: String,
    },
}

/// The title of each game or position in a file, and the one with this number, from 1. A position could be
/// of several variants, and the one that is named is tried first.
pub fn import(mut question: Question<'_>) -> Answer<Contents> {
    let (variant, number) = (
        question.parameter("variant").parse().map_err(Refusal)?,
        question.parameter("number").parse::<usize>()?,
    );
    let text = unpacked(&mut question)?;
    let lines = || file_lines(text.as_bytes());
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
        Ok(game) => Contents { titles, game: Some(game), flaw: None },
        Err(Refusal(flaw)) => Contents { titles, game: None, flaw: Some(flaw) },
    })
}

/// Whether a file that starts so lists positions, and not games.
pub fn lists_positions(question: Question<'_>) -> Answer<bool> {
    let mut lists = None;
    each_file_in(Path::new(""), question.body, Encoding::default(), &mut |_, lines| {
        lists.get_or_insert_with(|| holds_positions(lines.map_while(Result::ok)));
        Answer::Ok(())
    })?;
    Ok(lists == Some(true))
}

/// The text of all the files in a question.
fn unpacked(question: &mut Question<'_>) -> Answer<String> {
    let (encoding, mut text) = (question.encoding()?, String::new());
    each_file_in(Path::new(""), question.body, encoding, &mut |_, mut lines| {
        lines.try_for_each(|line| {
            text.extend([&line?.text, "\n"]);
            (text.len() <= MOST_UNPACKED)
                .then_some(())
                .ok_or_else(|| Refusal("it is too large without the library: the limit is 64 MiB".into()))
        })
    })?;
    Ok(text)
}

fn title(tags: &Tags) -> String {
    let [white, black, result] = ["White", "Black", "Result"].map(|name| tags.get(name).unwrap_or("?"));
    format!("{white} – {black}, {result}")
}

fn position(preferred: Variant, line: &TextLine) -> Answer<Found> {
    let read = |variant: Variant| {
        with_rules!(variant, R => {
            let copy: io::Result<TextLine> = Ok(TextLine { text: line.text.clone(), ..*line });
            let mut items = epd::read::<R>([copy].into_iter(), variant).filter_map(|item| match item {
                epd::Item::Position(epd) => Some(Ok(Found::Position { variant: epd.position.variant(), fen: epd.position.fen() })),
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

fn game(raw: RawGame) -> Answer<Found> {
    let garbled = raw.garbled();
    let variant = raw.variant()?.unwrap_or_default();
    with_rules!(variant, R => {
    let mut record = raw.resolve_as_tagged::<R>(variant)?;
            record.warnings.extend(garbled);
            describe(&record)
        })
}

fn describe<R: Rules>(record: &Record<R>) -> Answer<Found> {
    check_length(record.tree.main_line().count())?;
    let reason =
        |outcome| if let Outcome::Win(side) = outcome { format!("{side:?} won") } else { "Drawn".into() };
    Ok(Found::Game {
        variant: record.tree.start().variant(),
        fen: record.tree.start().fen(),
        moves: record.tree.history().move_texts(),
        white: record.tags.get("White").map(String::from),
        black: record.tags.get("Black").map(String::from),
        ending: record.outcome.map(|outcome| Verdict::new(outcome, reason(outcome))),
        comments: record.tree.steps().map(|(_, _, notes)| notes.words()).collect(),
        warnings: record.warnings.iter().map(Flaw::to_string).collect(),
        source: record.to_string(),
    })
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Text {
    pub pgn: String,
}

pub fn read(Text { pgn }: Text) -> Answer<Vec<FlatGame>> {
    flat::read(&pgn)
}

pub fn write(games: Vec<FlatGame>) -> Answer<Text> {
    Ok(Text { pgn: flat::write(&games)? })
}

/// A game with no variations of its own.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sheet {
    game: Played,
    /// Those that `source` has are left as they are there.
    tags: Vec<(String, String)>,
    result: String,
    /// The PGN that the game was loaded from. Where the game has left it, its moves become a variation.
    source: Option<String>,
}

pub fn export(sheets: Vec<Sheet>) -> Answer<Text> {
    let games = sheets.iter().map(|sheet| with_rules!(sheet.game.variant, R => sheet.write::<R>()));
    Ok(Text { pgn: games.collect::<Answer<_>>()? })
}

impl Sheet {
    fn write<R: Rules>(&self) -> Answer<String> {
        let history = self.game.history::<R>()?;
        let source = self.source.as_ref().and_then(|source| pgn_games(file_lines(source.as_bytes())).next());
        let source = source.map(|raw| raw?.resolve_as_tagged::<R>(self.game.variant)).transpose()?;
        let mut record = source.unwrap_or_else(|| Record::new(Tree::new(history.start().clone())));
        if record.tree.start().key() != history.start().key() {
            record.tree = Tree::new(history.start().clone());
        }
        record.tree.set_main_line(history.moves());
        let outcome = Outcome::parse(&self.result);
        if outcome != record.outcome {
            record.tags.remove("Result");
            record.outcome = outcome;
        }
        for (name, value) in &self.tags {
            if record.tags.get(tag_name(name)?).is_none() {
                record.tags.add(name, value);
            }
        }
        Ok(record.to_string())
    }
}
