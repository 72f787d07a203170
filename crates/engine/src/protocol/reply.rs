//! What an engine sends to a client.

use std::fmt;
use std::time::Duration;

use tabiya_core::text::one_line;

use super::command::split_at_word;
use super::{count, milliseconds, number};
use crate::options::{Declaration, Kind};
use crate::{Bound, Line, Report, Score};

/// One line from an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Name(String),
    Author(String),
    /// `kind` is all that follows the word `type`.
    Option {
        name: String,
        kind: String,
    },
    UciOk,
    ReadyOk,
    Report(Report),
    /// An `info` line that has a count of nodes, and no score.
    Nodes(u64),
    /// An `info string`, or a line that is not UCI at all.
    Text(String),
}

pub fn nodes_per_second(nodes: u64, elapsed: Duration) -> u128 {
    u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1)
}

impl Reply {
    /// Reads the lines that a client acts on, leniently, since they come from any engine.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        match (words.next()?, words.next()) {
            ("id", Some("name")) => Some(Self::Name(one_line(split_at_word(text, "name").1))),
            ("option", Some("name")) => {
                let (name, kind) = split_at_word(split_at_word(text, "name").1, "type");
                Some(Self::Option { name, kind: kind.into() })
            }
            ("uciok", _) => Some(Self::UciOk),
            ("readyok", _) => Some(Self::ReadyOk),
            ("info", Some("string")) => Some(Self::Text(one_line(split_at_word(text, "string").1))),
            ("info", Some(_)) => parse_info(text),
            ("bestmove", best) => {
                let ponder = words.skip_while(|&word| word != "ponder").nth(1).map(String::from);
                Some(Self::Report(Report::Best { best: best.map(String::from), ponder }))
            }
            ("id" | "option" | "info" | "copyprotection" | "registration", _) => None,
            _ => Some(Self::Text(one_line(text))),
        }
    }
}

/// An `info` line, if it has a score or a count of nodes.
fn parse_info(text: &str) -> Option<Reply> {
    let (mut line, mut score) = (Line::scored(Score::Centipawns(0)), None);
    let mut words = text.split_whitespace().take_while(|&word| word != "string").peekable();
    while let Some(word) = words.next() {
        let signed = |n: i64| n.clamp(-i64::from(i32::MAX), i32::MAX.into()) as i32;
        match (word, words.peek().and_then(|next| number(next))) {
            ("multipv", Some(n)) => line.rank = count(n) as usize,
            ("depth", Some(n)) => line.depth = count(n),
            ("seldepth", Some(n)) => line.selective_depth = count(n),
            ("cp", Some(n)) => score = Some(Score::Centipawns(signed(n))),
            ("mate", Some(n)) => score = Some(Score::Mate(signed(n))),
            ("nodes", Some(n)) => line.nodes = n.max(0) as u64,
            ("time", Some(n)) => line.elapsed = milliseconds(n),
            ("lowerbound", _) => line.bound = Bound::Lower,
            ("upperbound", _) => line.bound = Bound::Upper,
            // Every move names a square, and no keyword has a digit.
            ("pv", _) => {
                let moves =
                    std::iter::from_fn(|| words.next_if(|word| word.contains(|c: char| c.is_ascii_digit())));
                line.moves = moves.map(String::from).collect();
            }
            _ => {}
        }
    }
    match score {
        Some(score) => Some(Reply::Report(Report::Line(Line { score, ..line }))),
        None => (line.nodes > 0).then_some(Reply::Nodes(line.nodes)),
    }
}

impl From<Declaration> for Reply {
    fn from(option: Declaration) -> Self {
        let kind = match option.kind {
            Kind::Spin { default, range, .. } => {
                format!("spin default {default} min {} max {}", range.start(), range.end())
            }
            Kind::Check { default, .. } => format!("check default {default}"),
            Kind::Choice(choices) => {
                choices.iter().fold(format!("combo default {}", choices[0].0), |text, (word, _)| {
                    format!("{text} var {word}")
                })
            }
            Kind::Text(_) => "string default <empty>".into(),
            Kind::Button(_) => "button".into(),
        };
        Self::Option { name: option.name.into(), kind }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "id name {name}"),
            Self::Author(author) => write!(f, "id author {author}"),
            Self::Option { name, kind } => write!(f, "option name {name} type {kind}"),
            Self::UciOk => f.write_str("uciok"),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Nodes(nodes) => write!(f, "info nodes {nodes}"),
            Self::Text(text) => write!(f, "info string {}", one_line(text)),
            Self::Report(Report::Warning(text)) => write!(f, "info string warning: {}", one_line(text)),
            Self::Report(Report::Proof(proof)) => write!(f, "info string {proof}"),
            Self::Report(Report::Likely(moves)) => {
                f.write_str("info string likely")?;
                moves
                    .iter()
                    .try_for_each(|one| write!(f, " {} {:.4}", one.text, f64::from(one.millionths) / 1e6))
            }
            Self::Report(Report::Line(line)) => write_line(f, line),
            Self::Report(Report::Searching { depth, current, number, nodes, elapsed }) => {
                let speed = nodes_per_second(*nodes, *elapsed);
                write!(
                    f,
                    "info depth {depth} currmove {current} currmovenumber {number} nodes {nodes} nps {speed}"
                )
            }
            Self::Report(Report::Best { best, ponder }) => {
                write!(f, "bestmove {}", best.as_deref().unwrap_or("0000"))?;
                ponder.as_ref().map_or(Ok(()), |ponder| write!(f, " ponder {ponder}"))
            }
        }
    }
}

fn write_line(f: &mut fmt::Formatter<'_>, line: &Line) -> fmt::Result {
    let Line { rank, depth, selective_depth, nodes, table_fullness, elapsed, moves, .. } = line;
    write!(f, "info depth {depth}")?;
    if !moves.is_empty() {
        write!(f, " seldepth {selective_depth} multipv {rank}")?;
    }
    let (kind, number) = line.score.parts();
    write!(f, " score {kind} {number}")?;
    f.write_str(match line.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    })?;
    if let Some([win, draw, loss]) = line.chances {
        write!(f, " wdl {win} {draw} {loss}")?;
    }
    if moves.is_empty() {
        return Ok(());
    }
    let (speed, time) = (nodes_per_second(*nodes, *elapsed), elapsed.as_millis());
    let hits = line.tablebase_hits.map(|hits| format!(" tbhits {hits}")).unwrap_or_default();
    write!(f, " nodes {nodes} nps {speed} hashfull {table_fullness}{hits} time {time} pv {}", moves.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_printed_parses_back() {
        for text in [
            "id name Some Engine 2",
            "option name Use NNUE type check default true",
            "info depth 0 score mate 0",
            "info depth 9 seldepth 14 multipv 2 score cp -31 lowerbound nodes 500 nps 2000 hashfull 0 time 250 pv e2e4 e7e5",
            "info nodes 500",
            "info string score cp 5",
            "bestmove e2e4 ponder e7e5",
        ] {
            assert_eq!(Reply::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn other_engines_fields_may_come_in_any_order() {
        let reply = Reply::parse("info  pv e2e4 e7e5 depth 3 score mate -2 string depth 9");
        let Some(Reply::Report(Report::Line(line))) = reply else { panic!("{reply:?}") };
        assert_eq!((line.depth, line.score, line.moves.len()), (3, Score::Mate(-2), 2));
    }
}
