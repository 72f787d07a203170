//! The words of a `go` command.

use std::fmt;

use tabiya_core::text::quote;

use super::{count, milliseconds, number};
use crate::Limits;

type Setter = fn(&mut Limits, i64);

/// The keywords that take a number, and where it goes.
const NUMBERED: [(&str, Setter); 9] = [
    ("wtime", |limits, n| limits.white.get_or_insert_default().remaining = milliseconds(n)),
    ("btime", |limits, n| limits.black.get_or_insert_default().remaining = milliseconds(n)),
    ("winc", |limits, n| limits.white.get_or_insert_default().increment = milliseconds(n)),
    ("binc", |limits, n| limits.black.get_or_insert_default().increment = milliseconds(n)),
    ("movestogo", |limits, n| limits.moves_to_go = Some(count(n))),
    ("depth", |limits, n| limits.depth = Some(count(n))),
    ("nodes", |limits, n| limits.nodes = Some(n.max(0) as u64)),
    ("mate", |limits, n| limits.mate = Some(count(n))),
    ("movetime", |limits, n| limits.move_time = Some(milliseconds(n))),
];

fn is_keyword(word: &str) -> bool {
    matches!(word, "infinite" | "ponder" | "searchmoves")
        || NUMBERED.iter().any(|&(keyword, _)| keyword == word)
}

/// The limits, and the first thing that is wrong with them.
pub fn parse(text: &str) -> (Limits, Option<String>) {
    let mut words = text.split_whitespace().peekable();
    let (mut limits, mut fault) = (Limits::default(), None);
    while let Some(word) = words.next() {
        let mut argument = || words.next_if(|word| !is_keyword(word));
        match (word, NUMBERED.iter().find(|&&(keyword, _)| keyword == word)) {
            ("infinite", _) => limits.infinite = true,
            ("ponder", _) => limits.ponder = true,
            ("searchmoves", _) => limits.search_moves.extend(std::iter::from_fn(argument).map(String::from)),
            (_, Some((_, set))) => match argument().map(|text| number(text).ok_or(text)) {
                Some(Ok(number)) => set(&mut limits, number),
                Some(Err(text)) => {
                    fault = fault.or_else(|| Some(format!("'{word}' needs a number, not {}", quote(text))))
                }
                None => fault = fault.or_else(|| Some(format!("'{word}' needs a number"))),
            },
            (_, None) => fault = fault.or_else(|| Some(format!("unknown word {} in go", quote(word)))),
        }
    }
    if fault.is_some() && limits.is_endless() && !limits.infinite {
        limits.depth = Some(1);
    }
    (limits, fault)
}

pub fn write(f: &mut fmt::Formatter<'_>, limits: &Limits) -> fmt::Result {
    let [white, black] = [limits.white, limits.black];
    let increments =
        [white, black].map(|clock| clock.map(|clock| clock.increment.as_millis()).filter(|&ms| ms > 0));
    let numbers = [
        // Some engines take a clock of zero for no clock, and never move.
        white.map(|clock| clock.remaining.as_millis().max(1)),
        black.map(|clock| clock.remaining.as_millis().max(1)),
        increments[0],
        increments[1],
        limits.moves_to_go.map(u128::from),
        limits.depth.map(u128::from),
        limits.nodes.map(u128::from),
        limits.mate.map(u128::from),
        limits.move_time.map(|time| time.as_millis().max(1)),
    ];
    write!(
        f,
        "go{}{}",
        if limits.ponder { " ponder" } else { "" },
        if limits.infinite { " infinite" } else { "" }
    )?;
    for ((keyword, _), number) in NUMBERED.iter().zip(numbers) {
        number.map_or(Ok(()), |number| write!(f, " {keyword} {number}"))?;
    }
    if limits.search_moves.is_empty() {
        Ok(())
    } else {
        write!(f, " searchmoves {}", limits.search_moves.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use crate::protocol::Command;

    fn parse(text: &str) -> Command {
        let (limits, fault) = super::parse(text);
        Command::Go { limits, fault }
    }

    #[test]
    fn a_fault_is_named_once_and_the_other_limits_hold() {
        for (text, kept, named) in [
            ("depth nodes 7 soon", "go nodes 7", "'depth'"),
            ("nodes lots", "go depth 1", "'lots'"),
            ("fast infinite", "go infinite", "'fast'"),
        ] {
            let command = parse(text);
            assert_eq!(command.to_string(), kept);
            assert!(matches!(command, Command::Go { fault: Some(fault), .. } if fault.contains(named)));
        }
    }

    #[test]
    fn numbers_saturate() {
        let huge = "9".repeat(30);
        assert_eq!(
            parse(&format!("wtime -{huge} nodes {huge}")).to_string(),
            format!("go wtime 1 nodes {}", i64::MAX)
        );
    }
}
