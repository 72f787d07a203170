//! Loading puzzles from a file: an EPD suite, PGN, or CSV as Lichess publishes it.

use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{History, Outcome, Rule, Rules, Variant};
use tabiya_core::text::{is_blank, one_line, plain_dashes, quote};
use tabiya_files::TextLine;
use tabiya_record::epd::{self, Epd, Item};
use tabiya_record::{Encoding, FileLines, Flaw, RawGame, each_file_in, pgn_games};

use super::task::{Task, legal, texts};
use crate::library::{Error, Library, NewPuzzle, Problem, Result};
use crate::review::Motif;

/// Of one file, good or bad. Lichess's has millions, in no order, so its start is a fair sample.
const MOST_PUZZLES: usize = 100_000;
const BATCH: usize = 1000;
/// The lines among which a file must show that it is PGN or CSV.
const GLIMPSE: usize = 20;
/// A spreadsheet may have chosen any of them.
const SEPARATORS: [u8; 3] = *b"\t;,";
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
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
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
    /// Those whose names have bytes that are not text in the encoding.
    pub garbled: u32,
}

/// Adds a file's puzzles to the set of this name.
pub fn load_set(library: &Library, name: &str, mut file: impl Read, encoding: Encoding) -> Result<LoadedSet> {
    let (name, mut loaded) =
        (short(name).ok_or(Error::Refused("a set needs a name".into()))?, LoadedSet::default());
    each_file_in(Path::new(""), &mut file, encoding, &mut |member, lines| {
        loaded.add(library, &name, member, puzzles(lines))
    })?;
    if loaded.read() == 0 {
        return Err(Error::Refused(
            "the file holds no puzzle: it must be EPD, PGN, or CSV in Lichess's format".into(),
        ));
    }
    Ok(loaded)
}

impl LoadedSet {
    fn read(&self) -> usize {
        (self.added + self.duplicates + self.bad) as usize
    }

    fn add(
        &mut self,
        library: &Library,
        set: &str,
        file: &Path,
        puzzles: impl Iterator<Item = Result<NewPuzzle, Flaw>>,
    ) -> Result<()> {
        let mut puzzles = puzzles.peekable();
        while self.read() < MOST_PUZZLES && puzzles.peek().is_some() {
            let mut batch = Vec::new();
            for puzzle in puzzles.by_ref().take(BATCH.min(MOST_PUZZLES - self.read())) {
                self.bad += u32::from(puzzle.is_err());
                puzzle.map_or_else(
                    |flaw| Problem::note(&mut self.errors, file, flaw),
                    |puzzle| batch.push(puzzle),
                );
            }
            self.garbled +=
                batch.iter().filter(|puzzle| Flaw::garbled(0, &puzzle.task).is_some()).count() as u32;
            let added = if batch.is_empty() { 0 } else { library.add_to_set(set, &batch)? };
            (self.added, self.duplicates) =
                (self.added + added, self.duplicates + batch.len() as u32 - added);
        }
        self.is_cut |= puzzles.peek().is_some();
        Ok(())
    }
}

fn puzzles<'a>(mut lines: FileLines<'a>) -> Box<dyn Iterator<Item = Result<NewPuzzle, Flaw>> + 'a> {
    let start: Vec<_> = lines.by_ref().take(GLIMPSE).collect();
    let texts = || start.iter().flatten().map(|line| line.text.as_str());
    let is_pgn = texts().any(|text| {
        text.trim_start().to_lowercase().starts_with("[fen") || text.trim_start().starts_with("[Event")
    });
    let separator = texts().find_map(|text| {
        SEPARATORS.into_iter().find(|&separator| {
            let fields = splitter(separator)(text);
            header(&fields).is_some()
                || fields.iter().take(2).map(|field| epd::starts_with_board(field)).eq([false, true])
        })
    });
    let lines = start.into_iter().chain(lines);
    match separator {
        _ if is_pgn => Box::new(pgn_games(lines).map(|game| study(game?))),
        Some(separator) => Box::new(rows(lines, separator)),
        None => Box::new(suite(lines)),
    }
}

/// A game from a `FEN` tag, whose moves are the solution. The side to move solves it, unless the result says that the
/// other wins: the first move is then the mistake that sets the puzzle.
fn study(game: RawGame) -> Result<NewPuzzle, Flaw> {
    let (line, record) = (game.line, game.resolve_as_tagged::<Chess>(Variant::Chess)?);
    let (game, tags) = (record.tree.history(), &record.tags);
    if tags.known("FEN").is_none() {
        return Err(Flaw { line, cause: "a puzzle needs a FEN tag".into() });
    }
    let outcome = game.ending().map(|ending| ending.outcome).or(record.outcome);
    let has_lead = outcome == Some(Outcome::Win(!game.start().turn())) && game.plies().is_multiple_of(2);
    let names = ["Event", "White", "Black"].map(|name| tags.known(name).unwrap_or_default()).join(" ");
    let (position, task) = solved_by(&game, has_lead).map_err(at_line(line))?;
    let motifs = task.mate.map(|_| Motif::Mate.name().into()).into_iter().collect();
    Task { name: short(&names).or(Some(format!("Line {line}"))), ..task }
        .into_puzzle(position, None, motifs)
        .map_err(at_line(line))
}

/// The position and the task whose solution is a game's moves, after the opponent's first if it `has_lead`.
fn solved_by(game: &History<Chess>, has_lead: bool) -> Result<(Chess, Task)> {
    if game.plies() > LONGEST_SOLUTION {
        return Err(Error::Refused(format!(
            "the solution is too long: the limit is {LONGEST_SOLUTION} plies"
        )));
    }
    let moves: Vec<Move> = game.moves().iter().map_while(|&mv| mv).collect();
    let (lead, rest) = moves.split_at(usize::from(has_lead).min(moves.len()));
    let Some(last) = rest.len().checked_sub(1) else {
        return Err(Error::Refused("it has no move to find".into()));
    };
    let position = lead.iter().fold(game.start().clone(), |position, &mv| position.after(mv));
    let mates = last.is_multiple_of(2) && game.ending().is_some_and(|ending| ending.rule == Rule::Checkmate);
    let (solution, mate) = (texts(&position, &rest[..=last / 2 * 2]), mates.then_some(last as i32 / 2 + 1));
    Ok((position, Task { solution, mate, ..Task::new(game.start(), lead.first().copied()) }))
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

/// Cuts lines into fields. A row is one line, so that a stray quote spoils no other.
fn splitter(separator: u8) -> impl FnMut(&str) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(io::Cursor::new(Vec::new()));
    move |line| {
        *reader.get_mut() = io::Cursor::new(line.into());
        let row = reader
            .seek_raw(io::SeekFrom::Start(0), csv::Position::new())
            .ok()
            .and_then(|()| reader.records().next()?.ok());
        row.iter().flatten().map(|field| field.trim_matches(|c| is_blank(c) || c == '"').into()).collect()
    }
}

/// The places of the [`COLUMNS`], if this row names them.
fn header(fields: &[String]) -> Option<[Option<usize>; 5]> {
    let places = COLUMNS.map(|(name, _)| fields.iter().position(|field| letters(field) == name));
    matches!(places, [_, Some(_), Some(_), ..]).then_some(places)
}

/// Headers, empty rows and whatever stands above the first puzzle are skipped.
fn rows(
    lines: impl Iterator<Item = io::Result<TextLine>>,
    separator: u8,
) -> impl Iterator<Item = Result<NewPuzzle, Flaw>> {
    let (mut places, mut has_started) = (COLUMNS.map(|(_, place)| Some(place)), false);
    let mut split = splitter(separator);
    tabiya_record::readable(lines).filter_map(move |line| {
        let (number, fields) = match line {
            Ok(line) => (line.number, split(&line.text)),
            Err(flaw) => return Some(Err(flaw)),
        };
        let is_puzzle = fields.iter().any(|field| epd::starts_with_board(field));
        if !is_puzzle && let Some(named) = header(&fields) {
            (places, has_started) = (named, true);
            return None;
        }
        has_started |= is_puzzle;
        let values = places.map(|place| place.and_then(|place| fields.get(place)).map_or("", String::as_str));
        (has_started && fields.iter().any(|field| !field.is_empty()))
            .then(|| row(values).map_err(at_line(number)))
    })
}

/// The first move is the opponent's mistake.
fn row([id, fen, moves, rating, themes]: [&str; 5]) -> Result<NewPuzzle> {
    let mut game = History::new(parse(fen)?);
    for text in moves.split_whitespace().take(LONGEST_SOLUTION + 1) {
        game.play(legal(game.position(), &text.to_lowercase())?);
    }
    let (position, task) = solved_by(&game, true)?;
    let themes = themes.split([' ', ',']).filter(|theme| !theme.is_empty() && !IDLE_THEMES.contains(theme));
    Task { name: short(id), ..task }.into_puzzle(
        position,
        read_rating(rating)?,
        themes.take(MOST_THEMES).map(motif_name).collect(),
    )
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
