//! Loading puzzles from a file: an EPD suite, or CSV as Lichess publishes it.

use std::io::{self, Read};

use serde::Serialize;

use super::task::{Task, legal, texts};
use crate::game::chess::{Chess, Move};
use crate::game::{History, Rule, Rules, Variant};
use crate::library::{Error, Library, NewPuzzle, Problem, Result};
use crate::record::Flaw;
use crate::record::epd::{self, Epd, Item};
use crate::review::Motif;
use crate::text::{TextLine, file_lines, is_blank, one_line, plain_dashes, quote};

/// Of one file, good or bad. Lichess's has millions, in no order, so its start is a fair sample.
const MOST_PUZZLES: usize = 100_000;
const BATCH: usize = 1000;
/// The lines among which a file must show that it is CSV.
const GLIMPSE: usize = 20;
const LONGEST_NAME: usize = 100;
const LONGEST_SOLUTION: usize = 200;
const MOST_THEMES: usize = 20;
/// The columns that are read, and where they are in a file without a header.
const COLUMNS: [(&str, usize); 5] = [("puzzleid", 0), ("fen", 1), ("moves", 2), ("rating", 3), ("themes", 7)];
/// Lichess's themes that say nothing of what is to be found.
const IDLE_THEMES: [&str; 10] = [
    "oneMove",
    "short",
    "long",
    "veryLong",
    "advantage",
    "crushing",
    "equality",
    "master",
    "masterVsMaster",
    "superGM",
];

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LoadedSet {
    pub added: u32,
    /// Those whose position the set had already.
    pub duplicates: u32,
    pub bad: u32,
    /// Why, for the first hundred.
    pub errors: Vec<Problem>,
    /// Only the first 100,000 puzzles of the file were read.
    pub is_cut: bool,
}

/// Adds a file's puzzles to the set of this name.
pub fn load_set(library: &Library, name: &str, file: impl Read) -> Result<LoadedSet> {
    let name = short(name).ok_or(Error::Refused("a set needs a name".into()))?;
    let mut lines = file_lines(file);
    let start: Vec<_> = lines.by_ref().take(GLIMPSE).collect();
    let is_csv =
        start.iter().flatten().any(|line| header(&line.text).is_some() || is_lichess_row(&line.text));
    let lines = start.into_iter().chain(lines);
    let mut puzzles: Box<dyn Iterator<Item = _>> =
        if is_csv { Box::new(rows(lines)) } else { Box::new(suite(lines)) };

    let mut loaded = LoadedSet::default();
    for _ in 0..MOST_PUZZLES / BATCH {
        let mut batch = Vec::new();
        for puzzle in puzzles.by_ref().take(BATCH) {
            loaded.bad += u32::from(puzzle.is_err());
            puzzle.map_or_else(|flaw| Problem::note(&mut loaded.errors, flaw), |puzzle| batch.push(puzzle));
        }
        let added = if batch.is_empty() { 0 } else { library.add_to_set(&name, &batch)? };
        (loaded.added, loaded.duplicates) =
            (loaded.added + added, loaded.duplicates + batch.len() as u32 - added);
    }
    loaded.is_cut = puzzles.next().is_some();
    if loaded.added + loaded.duplicates + loaded.bad == 0 {
        return Err(Error::Refused(
            "the file holds no puzzle: it must be EPD, or CSV in Lichess's format".into(),
        ));
    }
    Ok(loaded)
}

fn short(name: &str) -> Option<String> {
    Some(one_line(name).chars().take(LONGEST_NAME).collect()).filter(|name: &String| !name.is_empty())
}

fn at_line(line: usize) -> impl Fn(Error) -> Flaw {
    move |cause| Flaw { line, cause: cause.to_string() }
}

fn parse(fen: &str) -> Result<Chess> {
    Ok(Variant::Chess.infer(|variant| Chess::parse(&plain_dashes(fen), variant))?.position)
}

fn suite(lines: impl Iterator<Item = io::Result<TextLine>>) -> impl Iterator<Item = Result<NewPuzzle, Flaw>> {
    epd::read(lines, Variant::Chess.widest()).filter_map(|item| match item {
        Item::Position(epd) => Some(problem(&epd).map_err(at_line(epd.line))),
        Item::Error(flaw) => Some(Err(flaw)),
        Item::Warning(_) => None,
    })
}

fn problem(epd: &Epd<Chess>) -> Result<NewPuzzle> {
    let position = parse(&epd.position.fen())?;
    let moves = |opcode| {
        let listed = epd.moves(opcode).map_err(Error::Refused)?;
        Ok::<_, Error>(listed.into_iter().map(|mv| position.move_text(mv)).collect::<Vec<_>>())
    };
    let (answers, avoid) = (moves("bm")?, moves("am")?);
    let mate = epd.mate().map_err(Error::Refused)?.map(i32::from).filter(|&moves| moves > 0);
    if answers.is_empty() && avoid.is_empty() && mate.is_none() {
        return Err(Error::Refused("it has no bm or am to solve, and no mate for the side to move".into()));
    }
    if position.ending().is_some() {
        return Err(Error::Refused("the game is over in this position".into()));
    }
    let name =
        short(&epd.operands("id").collect::<Vec<_>>().join(" ")).or(Some(format!("Line {}", epd.line)));
    let motifs = mate.map(|_| Motif::Mate.name().into()).into_iter().collect();
    Task { answers, avoid, mate, name, ..Task::new(&position, None) }.into_puzzle(position, None, motifs)
}

/// A spreadsheet may have chosen any separator. Within quotes it is text.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let separator = ['\t', ';'].into_iter().find(|&found| line.contains(found)).unwrap_or(',');
    let mut is_quoted = false;
    let separates = move |c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    };
    line.split(separates).map(|field| field.trim_matches(|c| is_blank(c) || c == '"'))
}

/// The places of the [`COLUMNS`], if this line names them.
fn header(line: &str) -> Option<[Option<usize>; 5]> {
    let places = COLUMNS.map(|(name, _)| fields(line).position(|field| letters(field) == name));
    matches!(places, [_, Some(_), Some(_), ..]).then_some(places)
}

fn is_lichess_row(line: &str) -> bool {
    fields(line).take(2).map(epd::starts_with_board).eq([false, true])
}

/// Headers, empty rows and whatever stands above the first puzzle are skipped.
fn rows(lines: impl Iterator<Item = io::Result<TextLine>>) -> impl Iterator<Item = Result<NewPuzzle, Flaw>> {
    let (mut places, mut has_started) = (COLUMNS.map(|(_, place)| Some(place)), false);
    crate::record::readable(lines).filter_map(move |line| {
        let TextLine { number, text, .. } = match line {
            Ok(line) => line,
            Err(flaw) => return Some(Err(flaw)),
        };
        let is_puzzle = fields(&text).any(epd::starts_with_board);
        if !is_puzzle && let Some(named) = header(&text) {
            (places, has_started) = (named, true);
            return None;
        }
        has_started |= is_puzzle;
        let values = places.map(|place| place.and_then(|place| fields(&text).nth(place)).unwrap_or_default());
        (has_started && fields(&text).any(|field| !field.is_empty()))
            .then(|| row(values).map_err(at_line(number)))
    })
}

/// The first move is the opponent's mistake.
fn row([id, fen, moves, rating, themes]: [&str; 5]) -> Result<NewPuzzle> {
    let mut game = History::new(parse(fen)?);
    for text in moves.split_whitespace() {
        if game.plies() > LONGEST_SOLUTION {
            return Err(Error::Refused(format!(
                "the solution is too long: the limit is {LONGEST_SOLUTION} plies"
            )));
        }
        game.play(legal(game.position(), &text.to_lowercase())?);
    }
    let moves: Vec<Move> = game.moves().iter().flatten().copied().collect();
    let [lead, solution @ ..] = &moves[..moves.len() / 2 * 2] else {
        return Err(Error::Refused("its moves must be the opponent's, and then at least one to find".into()));
    };
    let position = game.start().after(*lead);
    let mates =
        moves.len().is_multiple_of(2) && game.ending().is_some_and(|ending| ending.rule == Rule::Checkmate);
    let mate = mates.then_some(moves.len() as i32 / 2);
    let task = Task {
        solution: texts(&position, solution),
        mate,
        name: short(id),
        ..Task::new(game.start(), Some(*lead))
    };
    let themes = themes.split([' ', ',']).filter(|theme| !theme.is_empty() && !IDLE_THEMES.contains(theme));
    task.into_puzzle(position, read_rating(rating)?, themes.take(MOST_THEMES).map(motif_name).collect())
}

/// A field without a digit, such as `n/a`, gives none.
fn read_rating(text: &str) -> Result<Option<u16>> {
    let refusal = |_| Error::Refused(format!("the rating {} is not a plain whole number", quote(text)));
    let read = || text.strip_suffix(".0").unwrap_or(text).parse().map_err(refusal);
    text.contains(char::is_numeric).then(read).transpose()
}

/// Lichess's `mateIn2` is `mate in 2`, and a motif that reviews have too is spelt as in them.
fn motif_name(theme: &str) -> String {
    if theme == "backRankMate" {
        return Motif::BackRankMate.name().into();
    }
    let (mut name, mut previous) = (String::new(), ' ');
    for letter in theme.chars().take(LONGEST_NAME) {
        let starts_word = previous.is_lowercase() && !letter.is_lowercase()
            || previous.is_numeric() && letter.is_alphabetic();
        name.extend(starts_word.then_some(' ').into_iter().chain(letter.to_lowercase()));
        previous = letter;
    }
    name
}

fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}
