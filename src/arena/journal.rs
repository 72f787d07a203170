//! A match's PGN file, which is also all that resuming needs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::standings::Settlement;
use super::{Match, Standings};
use crate::files::{FileError, InFile, open_exclusively};
use crate::game::{ByColor, Color, History, Outcome, Rules};
use crate::record::{BOOK, Note, RawGame, pgn_games};
use crate::text::{MAX_LINE, file_lines};

pub(super) const EVENT: &str = "tabiya match";
/// The tag that holds [`Match::fingerprint`].
pub(super) const SETTINGS_TAG: &str = "TabiyaMatch";
/// In a whole match of Turf Wars: `*` in each point but the last, and there the result in that point's colours.
pub(super) const MATCH_RESULT_TAG: &str = "MatchResult";

/// Each fixture is appended whole, in one write, as soon as it ends.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Refuses a file that has anything in it.
    pub fn create(path: &Path) -> Result<Self, FileError> {
        let file = open_exclusively(path)?;
        if file.metadata().in_file(path)?.len() > 0 {
            return Err(FileError::new(
                path,
                "it already exists; add --resume to go on with its match, or name another file",
            ));
        }
        Ok(Self { file, path: path.into() })
    }

    /// Adds the saved games to `standings`, and returns their numbers. A game that was only partly written
    /// is removed, but only once the rest of the file has proved to belong to this match.
    pub fn resume<R: Rules>(
        path: &Path,
        contest: &Match,
        standings: &mut Standings,
    ) -> Result<(Self, HashSet<u64>), FileError> {
        let mut file = open_exclusively(path)?;
        let whole = whole_length(&file).in_file(path)?;
        file.rewind().in_file(path)?;
        let mut saved = HashSet::new();
        for game in pgn_games(file_lines((&file).take(whole))) {
            let game = game.map_err(|flaw| flaw.in_file(path))?;
            let line = game.line;
            restore::<R>(game, contest, standings, &mut saved)
                .map_err(|cause| FileError::at_line(path, line, cause))?;
        }
        if saved.is_empty() && whole > 0 {
            return Err(FileError::new(path, "it holds no game of this match"));
        }
        file.set_len(whole).and_then(|()| file.seek(SeekFrom::End(0))).in_file(path)?;
        Ok((Self { file, path: path.into() }, saved))
    }

    pub fn append(&mut self, pgn: &str) -> Result<(), FileError> {
        self.file.write_all(pgn.as_bytes()).in_file(&self.path)
    }
}

fn restore<R: Rules>(
    game: RawGame,
    contest: &Match,
    standings: &mut Standings,
    saved: &mut HashSet<u64>,
) -> Result<(), String> {
    if game.tags.get(SETTINGS_TAG) != Some(&contest.fingerprint()) {
        return Err(
            "this game is not from this match: resuming needs the same engines, options and limits".into()
        );
    }
    let number = game
        .tags
        .get("Round")
        .and_then(|round| round.split('.').next()?.parse().ok())
        .ok_or("this game's Round is not a number")?;
    let fixture =
        contest.schedule.fixture(number).ok_or(format!("game {number} is beyond the --games asked for"))?;
    let at_fault = game.tags.get("Forfeit").map(|side| Color::from_white(side == "White"));
    let goals = ByColor { white: "WhiteGoals", black: "BlackGoals" }
        .map(|tag| game.tags.get(tag).and_then(|goals| goals.parse().ok()).unwrap_or(0));
    let second_half = game.tags.get("Half") == Some("2");
    let outcome = match game.tags.get(MATCH_RESULT_TAG) {
        Some("*") => return Ok(()),
        Some(result) => Outcome::parse(result),
        None => outcome_after(game, &contest.openings.get::<R>(fixture.opening, contest.variant))?,
    };
    if !saved.insert(number) {
        return Err(format!("game {number} is there twice"));
    }
    let settlement = Settlement { outcome: outcome.ok_or("this game has no result")?, at_fault, goals };
    standings.add(&fixture, settlement.swapped_if(second_half));
    Ok(())
}

/// The result of a game that must have started with `opening`.
fn outcome_after<R: Rules>(game: RawGame, opening: &History<R>) -> Result<Option<Outcome>, String> {
    let record =
        game.resolve::<R>(opening.start().variant(), opening.plies() + 1).map_err(|flaw| flaw.cause)?;
    let from_book = record
        .notes
        .iter()
        .take_while(|notes| Note::comments(notes).any(|text| text.starts_with(BOOK)))
        .count();
    let same_start = record.history.start().fen() == opening.start().fen();
    if !same_start || record.history.move_texts()[..from_book] != opening.move_texts() {
        return Err(
            "this game has another opening: resuming needs the same --openings, --plies and --seed".into()
        );
    }
    Ok(record.outcome)
}

/// The file's length, less a last fixture of ours that lacks its last result or the empty line after it.
fn whole_length(file: &File) -> io::Result<u64> {
    let (first_line, goes_on_line) =
        (format!("[Event \"{EVENT}\"]\n"), format!("[{MATCH_RESULT_TAG} \"*\"]"));
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    let (mut offset, mut unfinished, mut after_result, mut goes_on) = (0, None, false, false);
    while let length @ 1.. = reader.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line)? {
        let text = String::from_utf8_lossy(&line);
        if first_line.starts_with(&*text) {
            (unfinished, goes_on) = (unfinished.filter(|_| goes_on).or(Some(offset)), false);
        } else if text.trim() == goes_on_line {
            goes_on = true;
        } else if after_result && text.trim().is_empty() && !goes_on {
            unfinished = None;
        }
        after_result = text.split_whitespace().next_back().and_then(Outcome::parse).is_some();
        offset += length as u64;
        line.clear();
    }
    Ok(unfinished.unwrap_or(offset))
}
