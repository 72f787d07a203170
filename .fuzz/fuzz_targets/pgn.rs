//! No bytes make the PGN reader panic or hang, and a game that it reads is the same after a write and a read.

#![no_main]

use tabiya_core::game::chess::Chess;
use tabiya_core::game::tri_d::TriD;
use tabiya_core::game::turf_wars::TurfWars;
use tabiya_core::game::{Rules, Variant};
use tabiya_record::{RawGame, file_lines, pgn_games};

fn check<R: Rules>(game: &RawGame, variant: Variant) {
    let Ok(record) = game.clone().resolve_as_tagged::<R>(variant) else { return };
    let text = record.to_string();
    let [again] = pgn_games(file_lines(text.as_bytes())).collect::<Vec<_>>().try_into().expect(&text);
    let again = again.and_then(|game| game.resolve_as_tagged::<R>(variant)).expect(&text);
    assert_eq!((again.to_string(), again.warnings), (text, Vec::new()));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for game in pgn_games(file_lines(bytes)).flatten() {
        check::<Chess>(&game, Variant::Chess);
        check::<TurfWars>(&game, Variant::TurfWars);
        check::<TriD>(&game, Variant::TriD);
    }
});
