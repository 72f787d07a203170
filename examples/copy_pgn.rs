//! Reads games of chess from standard input into trees, and writes them again: `scripts/pgn.py` runs it.
//!
//! With `--count` it writes only how many games and plies there were.

use std::io::{self, Write};

use anyhow::anyhow;
use tabiya_core::game::Variant;
use tabiya_core::game::chess::Chess;
use tabiya_record::{file_lines, pgn_games};

fn main() -> anyhow::Result<()> {
    let only_counts = std::env::args().any(|word| word == "--count");
    let (mut games, mut plies, mut out) = (0, 0, io::stdout().lock());
    for game in pgn_games(file_lines(io::stdin().lock())) {
        let record = game.and_then(|game| game.resolve_as_tagged::<Chess>(Variant::Chess));
        let record = record.map_err(|flaw| anyhow!("line {}: {}", flaw.line, flaw.cause))?;
        (games, plies) = (games + 1, plies + record.tree.main_line().count());
        if !only_counts {
            write!(out, "{record}")?;
        }
    }
    if only_counts {
        writeln!(out, "{games} {plies}")?;
    }
    Ok(())
}
