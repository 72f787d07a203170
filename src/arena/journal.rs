//! A match's PGN file, which is also all that resuming needs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::runner::{EVENT, SETTINGS_TAG};
use super::{Match, Standings};
use crate::files::{FileError, InFile, open_exclusively};
use crate::game::{Color, Outcome, Rules};
use crate::record::{BOOK, Note, RawGame, pgn_games};
use crate::text::{MAX_LINE, file_lines};

/// Each game is appended whole, in one write, as soon as it ends.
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
        .and_then(|round| round.parse().ok())
        .ok_or("this game's Round is not a number")?;
    let fixture =
        contest.schedule.fixture(number).ok_or(format!("game {number} is beyond the --games asked for"))?;
    let opening = contest.openings.get::<R>(fixture.opening, contest.variant);
    let record = game.resolve::<R>(contest.variant, opening.plies() + 1).map_err(|flaw| flaw.cause)?;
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
    if !saved.insert(number) {
        return Err(format!("game {number} is there twice"));
    }
    let at_fault = record.tags.get("Forfeit").map(|side| Color::from_white(side == "White"));
    standings.add(&fixture, record.outcome.ok_or("this game has no result")?, at_fault);
    Ok(())
}

/// The file's length, less a last game of ours that lacks its result or the empty line after it.
fn whole_length(file: &File) -> io::Result<u64> {
    let first_line = format!("[Event \"{EVENT}\"]\n");
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    let (mut offset, mut unfinished, mut after_result) = (0, None, false);
    while let length @ 1.. = reader.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line)? {
        let text = String::from_utf8_lossy(&line);
        if first_line.starts_with(&*text) {
            unfinished = Some(offset);
        } else if after_result && text.trim().is_empty() {
            unfinished = None;
        }
        after_result = text.split_whitespace().next_back().and_then(Outcome::parse).is_some();
        offset += length as u64;
        line.clear();
    }
    Ok(unfinished.unwrap_or(offset))
}
