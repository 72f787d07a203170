//! Everything that the engine says, a whole line at a time.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use tabiya_core::game::Terms;
use tabiya_core::text::quote;

use crate::driver::StaticEval;
use crate::protocol::Reply;
use crate::{Error, Report, options, version};

const HELP: [&str; 8] = [
    "position startpos moves e2e4 e7e5 - set the position; 'fen FEN' may stand for 'startpos'",
    "go movetime 3000 - search for three seconds; also 'go depth 20', or 'go' and then 'stop'",
    "go perft 5 - count the move sequences of that length",
    "d - show the board and its FEN",
    "eval - show the static evaluation",
    "uci - list the options",
    "setoption name Threads value 4 - set one",
    "quit - leave; 'tabiya --help' lists the other tools",
];

pub struct Answers<W> {
    output: W,
    log: Option<File>,
}

impl<W: Write> Answers<W> {
    pub fn new(output: W) -> Self {
        Self { output, log: None }
    }

    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        self.record("<<", &text);
        self.output.write_all(format!("{text}\n").as_bytes())?;
        self.output.flush()
    }

    /// From now on both sides of the conversation are added to a file, or with an empty path to none.
    pub fn log_to(&mut self, path: &str) -> io::Result<()> {
        match (!path.is_empty()).then(|| open_log(Path::new(path))).transpose() {
            Ok(log) => self.log = log,
            Err(cause) => {
                self.error(format_args!("option Debug Log File cannot be {}: {cause}", quote(path)))?
            }
        }
        Ok(())
    }

    /// A log that cannot be written does not end a game.
    pub fn record(&mut self, direction: &str, text: &impl Display) {
        self.log.take_if(|log| log.write_all(format!("{direction} {text}\n").as_bytes()).is_err());
    }

    pub fn text(&mut self, text: impl Display) -> io::Result<()> {
        self.line(Reply::Text(text.to_string()))
    }

    pub fn error(&mut self, cause: impl Display) -> io::Result<()> {
        self.text(format_args!("error: {cause}"))
    }

    /// One line for a refusal or a repair, and none for good input.
    pub fn notice(&mut self, result: Result<Option<String>, Error>) -> io::Result<()> {
        match result {
            Ok(None) => Ok(()),
            Ok(Some(warning)) => self.text(format_args!("warning: {warning}")),
            Err(cause) => self.error(cause),
        }
    }

    /// Even a `go` that is refused gets its `bestmove`.
    pub fn refuse_go(&mut self, cause: impl Display) -> io::Result<()> {
        self.error(cause)?;
        self.line(Reply::Report(Report::Best { best: None, ponder: None }))
    }

    pub fn introduce(&mut self) -> io::Result<()> {
        self.line(Reply::Name(format!("tabiya {}", version::NUMBER)))?;
        self.line(Reply::Author("the tabiya developers".into()))?;
        version::SMALL_NETWORK.into_iter().try_for_each(|notice| self.text(notice))?;
        options::declarations().try_for_each(|option| self.line(Reply::from(option)))?;
        self.line(Reply::UciOk)
    }

    pub fn help(&mut self) -> io::Result<()> {
        HELP.iter().try_for_each(|text| self.text(text))
    }

    /// The lines after the first are Stockfish's, which its wrappers wait for, even where there is no evaluation.
    pub fn evaluation(&mut self, evaluation: Result<StaticEval, Error>) -> io::Result<()> {
        let last = match evaluation {
            Ok(StaticEval {
                terms: terms @ Terms { material, network, finishing },
                score,
                turn,
                is_check,
            }) => {
                let finishing =
                    if finishing == 0 { String::new() } else { format!(" finishing {finishing}") };
                let total = terms.total();
                self.text(format_args!("material {material} network {network}{finishing} total {total} (cp, for the side to move)"))?;
                if is_check {
                    ": none (in check)".into()
                } else {
                    format!(" {} (white side)", score.for_white(turn))
                }
            }
            Err(cause) => self.error(cause).map(|()| ": none (no position)".to_owned())?,
        };
        self.line(format_args!("Final evaluation{last}"))?;
        self.line("")
    }
}

/// A file that is something else than a log is left alone.
fn open_log(path: &Path) -> io::Result<File> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(3).read_to_end(&mut start)?;
    } else if path.exists() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if !matches!(&start[..], b"" | b">> " | b"<< ") {
        return Err(io::Error::other("it holds something other than a log"));
    }
    tabiya_files::private().append(true).create(true).open(path)
}
