//! A match's PGN file, which is also all that resuming needs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};
use tabiya_core::game::turf_wars::Half;
use tabiya_core::game::{ByColor, Color, History, Outcome, Rules};
use tabiya_files::{FileError, Fingerprint, InFile, Journal, MAX_LINE};
use tabiya_record::{BOOK, NodeId, Point, RawGame, file_lines, pgn_games};

use super::standings::Settlement;
use super::{Contestant, Match, Standings};
use crate::referee::{Adjudged, Adjudication, TablebaseRule};

pub(super) const EVENT: &str = "tabiya match";
/// The tag that holds [`Match::settings_tag`].
pub(super) const SETTINGS_TAG: &str = "TabiyaMatch";
impl Match {
    /// Opens the PGN that the fixtures will be added to, and returns it with the numbers of those that it holds.
    /// They are added to `standings`. Unless the match is to `resume`, the file must be new or empty.
    pub fn open_pgn<R: Rules>(
        &self,
        path: &Path,
        resume: bool,
        standings: &mut Standings,
    ) -> Result<(Journal, HashSet<u64>), FileError> {
        let mut saved = HashSet::new();
        let journal = Journal::open(path, b"", |mut file| {
            if !resume {
                let cause = "it already exists; add --resume to go on with its match, or name another file";
                return Err(FileError::new(path, cause));
            }
            let whole = whole_length(file).in_file(path)?;
            file.rewind().in_file(path)?;
            for game in pgn_games(file_lines(file.take(whole))) {
                let game = game.map_err(|flaw| flaw.in_file(path))?;
                let line = game.line;
                restore::<R>(game, self, standings, &mut saved)
                    .map_err(|cause| FileError::at_line(path, line, cause))?;
            }
            if saved.is_empty() && whole > 0 {
                return Err(FileError::new(path, "it holds no game of this match"));
            }
            Ok(whole)
        })?;
        Ok((journal, saved))
    }

    /// A format version, and the fingerprint of the settings that decide how games go.
    pub(super) fn settings_tag(&self) -> String {
        format!("2 {}", self.fingerprint())
    }

    pub(super) fn fingerprint(&self) -> Fingerprint {
        let ([engines, pairings, _, resign, draw], halves) = self.settings();
        let given = |rule: Value| Some(rule).filter(|rule| !rule.is_null());
        let of_each = |part: Range<usize>| {
            let engines = engines.as_array().into_iter().flatten().filter_map(Value::as_array);
            engines.map(|engine| engine[part.clone()].to_vec()).collect::<Value>()
        };
        Fingerprint::default()
            .with("--engine", of_each(0..4))
            .with("limit", of_each(4..5))
            .with("schedule", pairings)
            .with("--variant", self.variant)
            .with_optional("--resign", given(resign))
            .with_optional("--draw", given(draw))
            .with("half", halves)
            .and(self.settings_since_version_1())
    }

    /// Each is left out at its default, so that a match that was begun without it has the same fingerprint.
    fn settings_since_version_1(&self) -> Fingerprint {
        let Adjudication { resign, tablebase, most_moves, .. } = &self.adjudication;
        let restarts: Vec<bool> = self.contestants.iter().map(|one| one.engine.restarts).collect();
        let tablebase = tablebase.as_ref().map(|TablebaseRule { rules, adjudged, .. }| {
            json!([
                rules.most_men,
                rules.counts_moves,
                *adjudged != Adjudged::Draw,
                *adjudged != Adjudged::WinLoss
            ])
        });
        Fingerprint::default()
            .with_optional("restart", restarts.contains(&true).then(|| json!(restarts)))
            .with_optional("twosided", resign.map(|rule| rule.two_sided).filter(|two_sided| !two_sided))
            .with_optional("--maxmoves", *most_moves)
            .with_optional("--tb", tablebase)
    }

    fn check_settings(&self, tag: &str) -> Result<(), String> {
        let (settings, halves) = self.settings();
        let version_1 = crc32fast::hash(format!("{}{halves}", json!(settings)).as_bytes());
        match tag.split_once(' ') {
            Some(("2", saved)) => self.fingerprint().check(saved),
            Some(("1", checksum)) if checksum == format!("{version_1:08x}") => {
                self.settings_since_version_1().check("")
            }
            _ => Err("resuming needs the same engines, options and limits".into()),
        }
    }

    /// Saved matches hold checksums of these, so how they are written must never change.
    fn settings(&self) -> ([Value; 5], String) {
        let describe = |Contestant { engine, pace }: &Contestant| {
            let program = &engine.program;
            let times = [pace.move_time, pace.margin].map(|time| time.map(|time| time.as_millis() as u64));
            let paths =
                [&program.path, &program.folder].map(|path| path.as_ref().map(|path| path.to_string_lossy()));
            let limits = (pace.pgn_tag(), times, pace.nodes, pace.depth);
            json!([paths, program.arguments, engine.options, engine.ponders, limits])
        };
        let settings = [
            self.contestants.iter().map(describe).collect(),
            json!(self.schedule.pairings),
            json!(self.variant.to_string()),
            json!(self.adjudication.resign.map(|rule| (rule.moves, rule.centipawns))),
            json!(self.adjudication.draw.map(|rule| (rule.from_move, rule.moves, rule.centipawns))),
        ];
        let halves = match self.halves {
            None => String::new(),
            Some(Half::Time(length)) => format!("{} ms", length.as_millis()),
            Some(Half::Turns(turns)) => format!("{turns} turns"),
        };
        (settings, halves)
    }
}

fn restore<R: Rules>(
    game: RawGame,
    contest: &Match,
    standings: &mut Standings,
    saved: &mut HashSet<u64>,
) -> Result<(), String> {
    contest
        .check_settings(game.tags.get(SETTINGS_TAG).unwrap_or_default())
        .map_err(|cause| format!("this game is not from this match: {cause}"))?;
    let number = game
        .tags
        .get("Round")
        .and_then(|round| round.split('.').next()?.parse().ok())
        .ok_or("this game's Round is not a number")?;
    let fixture =
        contest.schedule.fixture(number).ok_or(format!("game {number} is beyond the --games asked for"))?;
    let at_fault = game.tags.get("Forfeit").map(|side| Color::from_white(side == "White"));
    let settlement = match Point::of(&game.tags) {
        Some(point) if point.outcome.is_none() => return Ok(()),
        Some(point) => Settlement::of_match(point, at_fault),
        None => outcome_after(game, &contest.openings.get::<R>(fixture.opening, contest.variant))?
            .map(|outcome| Settlement { outcome, at_fault, goals: ByColor::default() }),
    };
    if !saved.insert(number) {
        return Err(format!("game {number} is there twice"));
    }
    standings.add(&fixture, settlement.ok_or("this game has no result")?);
    Ok(())
}

/// The result of a game that must have started with `opening`.
fn outcome_after<R: Rules>(game: RawGame, opening: &History<R>) -> Result<Option<Outcome>, String> {
    let record =
        game.resolve::<R>(opening.start().variant(), opening.plies() + 1).map_err(|flaw| flaw.cause)?;
    let is_from_book = |&node: &NodeId| record.tree.notes(node).comments().any(|text| text.starts_with(BOOK));
    let from_book = record.tree.main_line().take_while(is_from_book).map(|node| record.tree.move_to(node));
    if record.tree.start().fen() != opening.start().fen() || !from_book.eq(opening.moves().iter().copied()) {
        return Err(
            "this game has another opening: resuming needs the same --openings, start=, --plies and --seed"
                .into(),
        );
    }
    Ok(record.outcome)
}

/// The file's length, less a last fixture of ours that lacks its last result or the empty line after it.
fn whole_length(file: &File) -> io::Result<u64> {
    let (first_line, goes_on_line) =
        (format!("[Event \"{EVENT}\"]\n"), format!("[{} \"*\"]", Point::RESULT_TAG));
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
