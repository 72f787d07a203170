//! The motifs beside the themes that Lichess gave its puzzles.
//!
//! The finders were developed on the puzzles at even places in the file, counting from 0. These are the others.

use std::path::PathBuf;

use shakmaty::Position;
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Rules, Variant};
use tabiya_engine::Score;
use tabiya_record::{Encoding, each_file};

use super::check::check;
use super::line::Line;
use super::tactics::tactics;
use super::{Motif, explain};
use crate::review::Evaluation;

const THEMES: [(&str, Motif); 8] = [
    ("fork", Motif::Fork),
    ("pin", Motif::Pin),
    ("skewer", Motif::Skewer),
    ("discoveredAttack", Motif::DiscoveredAttack),
    ("hangingPiece", Motif::HangingPiece),
    ("trappedPiece", Motif::TrappedPiece),
    ("backRankMate", Motif::BackRankMate),
    ("promotion", Motif::Promotion),
];

/// The motifs found in a puzzle's whole line, and the one that its sentence names. Nothing if the line is illegal.
fn motifs(fen: &str, moves: &str) -> Option<[Vec<Motif>; 2]> {
    let texts: Vec<String> = moves.split(' ').map(String::from).collect();
    let position = Chess::parse(fen, Variant::Chess).ok()?.position;
    let moves = Some(position.read_line(&texts)).filter(|moves| moves.len() == texts.len())?;
    let line = Line::new(&position, &moves);
    let score =
        if line.end().is_checkmate() { Score::Mate(moves.len() as i32 / 2) } else { Score::Centipawns(200) };
    let (before, after) =
        (Evaluation::new(Score::Centipawns(0), Vec::new()), Evaluation::new(score, texts[1..].into()));
    let named = Vec::from_iter(explain(&position, moves[0], &before, &after).map(|reason| {
        assert_eq!(check(&reason.sentence, &reason.claims()), Ok(()), "{fen}: {}", reason.sentence);
        reason.claim.pattern.motif
    }));
    let found = tactics(&line, !position.turn()).into_iter().map(|tactic| tactic.sketch.motif);
    Some([found.chain(named.iter().copied()).collect(), named])
}

#[test]
#[ignore = "needs the public test data"]
fn precision_and_recall_reach_85_percent_on_the_held_out_puzzles() {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");
    let data = PathBuf::from(std::env::var_os("TABIYA_TEST_DATA").unwrap_or(beside.into()));
    let mut rows = Vec::new();
    each_file(&data.join("puzzles/sample.csv.zst"), Encoding::default(), &mut |_, lines| {
        rows.extend(lines.skip(2).step_by(2).map(Result::unwrap));
        Ok::<_, tabiya_files::FileError>(())
    })
    .unwrap();
    // For each theme and each way of counting: the puzzles with the theme, with the motif, and with both.
    let (mut counts, mut puzzles) = ([[[0.0; 3]; 2]; THEMES.len()], 0);
    for row in rows {
        let fields: Vec<&str> = row.text.split(',').collect();
        let Some(ways) = motifs(fields[1], fields[2]) else { continue };
        puzzles += 1;
        for ((theme, motif), counts) in THEMES.iter().zip(&mut counts) {
            let has_theme = fields[7].split(' ').any(|name| name == *theme);
            for (motifs, counts) in ways.iter().zip(counts) {
                let hits = [has_theme, motifs.contains(motif), has_theme && motifs.contains(motif)];
                counts.iter_mut().zip(hits).for_each(|(count, hit)| *count += f64::from(hit));
            }
        }
    }
    let figures =
        counts.map(|ways| ways.map(|[theme, motif, both]| [100.0 * both / motif, 100.0 * both / theme]));
    println!(
        "{puzzles} puzzles. Precision and recall of the motifs found, and of the one that the sentence names:"
    );
    for (((theme, _), [found, named]), counts) in THEMES.iter().zip(figures).zip(counts) {
        println!("{theme:<18}{:>6} {found:5.1?} {named:5.1?}", counts[0][0]);
    }
    assert!(figures.iter().flat_map(|[found, _]| found).all(|&percent| percent >= 85.0));
}
