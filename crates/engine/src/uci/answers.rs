//! Everything that the engine says, a whole line at a time.

use std::fmt::Display;
use std::io::{self, Write};

use tabiya_core::game::Terms;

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

pub struct Answers<W>(W);

impl<W: Write> Answers<W> {
    pub fn new(output: W) -> Self {
        Self(output)
    }

    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        self.0.write_all(format!("{text}\n").as_bytes())?;
        self.0.flush()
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

    pub fn picture(&mut self, picture: Result<(Vec<String>, String), Error>) -> io::Result<()> {
        match picture {
            Ok((rows, fen)) => {
                rows.into_iter().chain([format!("Fen: {fen}")]).try_for_each(|row| self.text(row))
            }
            Err(cause) => self.error(cause),
        }
    }

    pub fn terms(&mut self, terms: Result<Terms, Error>) -> io::Result<()> {
        match terms {
            Ok(terms @ Terms { material, network, finishing }) => {
                let finishing =
                    if finishing == 0 { String::new() } else { format!(" finishing {finishing}") };
                let total = terms.total();
                self.text(format_args!("material {material} network {network}{finishing} total {total} (cp, for the side to move)"))
            }
            Err(cause) => self.error(cause),
        }
    }
}
