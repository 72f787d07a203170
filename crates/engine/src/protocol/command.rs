//! What a client sends to an engine.

use std::fmt;

use tabiya_core::game::{History, Rules, Variant};
use tabiya_core::text::{one_line, quote};
use tabiya_files::TextLine;

use super::{go, number};
use crate::Limits;

/// A position as UCI gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// `None` for `startpos`.
    pub fen: Option<String>,
    /// Separated by spaces.
    pub moves: String,
}

impl Setup {
    pub fn of<R: Rules>(history: &History<R>) -> Self {
        let (fen, variant) = (history.start().fen(), history.start().variant());
        let is_usual = variant != Variant::Chess960 && fen == R::start(variant).fen();
        Self { fen: (!is_usual).then_some(fen), moves: history.move_texts().join(" ") }
    }
}

/// OpenBench's request for openings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GenFens {
    pub count: u64,
    pub seed: u64,
    pub book: Option<String>,
}

/// One line from a client. A faulty one is a command too, since the contract says what each leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    Position(Setup),
    /// `fault` is about a word that was skipped.
    Go {
        limits: Limits,
        fault: Option<String>,
    },
    Perft(u64),
    Stop,
    PonderHit,
    Quit,
    Diagram,
    Eval,
    Flip,
    /// As Stockfish takes it: the hash, the threads, and the limits of each search.
    Bench(i32, i32, Limits),
    Help,
    GenFens(GenFens),
    /// A blank line, `debug` or `register`.
    Nothing,
    RefusedPosition(String),
    RefusedGo(String),
    Refused(String),
}

impl Command {
    pub fn parse(line: &TextLine) -> Self {
        let (word, rest) = first_word(&line.text);
        let refusal = match word {
            "position" => Self::RefusedPosition,
            "go" => Self::RefusedGo,
            _ => Self::Refused,
        };
        if line.too_long {
            return refusal(format!(
                "the line that starts with {} is too long: the limit is 1 MiB",
                quote(word)
            ));
        }
        let command = match word {
            "uci" => Ok(Self::Uci),
            "isready" => Ok(Self::IsReady),
            "ucinewgame" => Ok(Self::NewGame),
            "setoption" => set_option(rest),
            "position" => position(rest),
            "go" => Ok(parse_go(rest)),
            "stop" => Ok(Self::Stop),
            "ponderhit" => Ok(Self::PonderHit),
            "quit" => Ok(Self::Quit),
            "d" => Ok(Self::Diagram),
            "eval" => Ok(Self::Eval),
            "flip" => Ok(Self::Flip),
            "bench" => bench(rest),
            "help" => Ok(Self::Help),
            "genfens" => gen_fens(rest),
            "" | "debug" | "register" => Ok(Self::Nothing),
            _ => Err(format!("unknown command {}", quote(word))),
        };
        command.unwrap_or_else(refusal)
    }
}

/// The first word, and the rest with its inner spacing kept.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The words before `keyword`, single-spaced, and the text after it as it stands.
pub(super) fn split_at_word<'a>(mut text: &'a str, keyword: &str) -> (String, &'a str) {
    let mut before = Vec::new();
    loop {
        let word;
        (word, text) = first_word(text);
        if word.is_empty() || word == keyword {
            return (before.join(" "), text);
        }
        before.push(word);
    }
}

fn set_option(text: &str) -> Result<Command, String> {
    match first_word(text) {
        ("name", rest) => {
            let (name, value) = split_at_word(rest, "value");
            Ok(Command::SetOption { name, value: value.into() })
        }
        _ => Err(format!("expected 'name' after setoption, not {}", quote(text))),
    }
}

fn position(text: &str) -> Result<Command, String> {
    let (root, moves) = split_at_word(text, "moves");
    let fen = match first_word(&root) {
        ("fen", fen) => Some(fen.into()),
        ("startpos", "") => None,
        ("startpos", rest) => {
            return Err(format!("expected 'moves' after startpos, not {}", quote(first_word(rest).0)));
        }
        (word, _) => return Err(format!("expected 'startpos' or 'fen' after position, not {}", quote(word))),
    };
    Ok(Command::Position(Setup { fen, moves: moves.into() }))
}

fn gen_fens(text: &str) -> Result<Command, String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let after = |keyword: &str| words.iter().skip_while(|&&word| word != keyword).nth(1).copied();
    let unreadable =
        |word: &str| format!("genfens needs a count and a seed that are whole numbers, not {}", quote(word));
    let (count, seed) = (first_word(text).0, after("seed").unwrap_or("0"));
    Ok(Command::GenFens(GenFens {
        count: number(count).and_then(|count| count.try_into().ok()).ok_or_else(|| unreadable(count))?,
        seed: seed.parse::<i128>().map_err(|_| unreadable(seed))? as u64,
        book: after("book").filter(|&path| path != "None").map(String::from),
    }))
}

/// `[HASH [THREADS [LIMIT [default [depth|nodes|movetime]]]]]`
fn bench(text: &str) -> Result<Command, String> {
    let word = |place: usize, usual| text.split_whitespace().nth(place).unwrap_or(usual);
    let whole = |word: &str| word.parse().map_err(|_| format!("bench needs a number, not {}", quote(word)));
    let (limits, fault) = go::parse(&format!("{} {}", word(4, "depth"), word(2, "13")));
    match (fault, word(3, "default")) {
        (Some(fault), _) => Err(fault),
        (None, "default") => Ok(Command::Bench(whole(word(0, "16"))?, whole(word(1, "1"))?, limits)),
        (None, other) => Err(format!("bench has only the positions 'default', not {}", quote(other))),
    }
}

fn parse_go(text: &str) -> Command {
    let mut words = text.split_whitespace();
    if words.next() == Some("perft") {
        let depth = words.next().unwrap_or_default();
        let refused = || Command::Refused(format!("perft needs a depth, not {}", quote(depth)));
        return depth.parse().map_or_else(|_| refused(), Command::Perft);
    }
    let (limits, fault) = go::parse(text);
    Command::Go { limits, fault }
}

/// Prints the commands of standard UCI. The others are never sent, and print as nothing.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uci => f.write_str("uci"),
            Self::IsReady => f.write_str("isready"),
            Self::NewGame => f.write_str("ucinewgame"),
            Self::SetOption { name, value } => {
                write!(f, "setoption name {}", one_line(name))?;
                if value.is_empty() {
                    Ok(())
                } else {
                    write!(f, " value {}", value.replace(char::is_control, " "))
                }
            }
            Self::Position(Setup { fen, moves }) => {
                match fen {
                    Some(fen) => write!(f, "position fen {fen}")?,
                    None => f.write_str("position startpos")?,
                }
                if moves.is_empty() { Ok(()) } else { write!(f, " moves {moves}") }
            }
            Self::Go { limits, .. } => go::write(f, limits),
            Self::Stop => f.write_str("stop"),
            Self::PonderHit => f.write_str("ponderhit"),
            Self::Quit => f.write_str("quit"),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Command {
        Command::parse(&TextLine { number: 1, text: text.into(), too_long: false })
    }

    #[test]
    fn what_is_printed_parses_back() {
        for text in [
            "position startpos",
            "position fen 4k3/8/8/8/8/8/8/4K3 w - - 0 1 moves e1e2 e8e7",
            "setoption name Move Overhead value two  spaces value",
            "setoption name Clear Hash",
            "go ponder wtime 1 btime 2 winc 3 binc 4 movestogo 5 depth 6 nodes 7 mate 8 movetime 9",
            "go infinite searchmoves e2e4 d2d4",
        ] {
            assert_eq!(parse(text).to_string(), text);
        }
    }

    #[test]
    fn an_options_text_cannot_start_another_command() {
        let command = Command::SetOption { name: "a\nquit".into(), value: "b\r\nquit".into() };
        assert_eq!(command.to_string().lines().count(), 1);
    }

    proptest! {
        #![proptest_config(tabiya_core::testing::seeded(2000))]

        #[test]
        fn only_a_go_is_ever_owed_a_best_move(
            text in "((go|position|setoption|genfens|name|value|fen|moves|depth|wtime|seed|searchmoves|-?[0-9]{1,22}|\\PC{0,3})[ \t]+){0,8}"
        ) {
            let owed = matches!(parse(&text), Command::Go { .. } | Command::RefusedGo(_));
            prop_assert_eq!(owed, text.split_whitespace().next() == Some("go"));
        }
    }
}
