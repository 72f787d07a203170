//! No text makes a position's reader panic. A position that it accepts reads back, and so do its moves.

#![no_main]

use tabiya_core::game::chess::Chess;
use tabiya_core::game::tri_d::TriD;
use tabiya_core::game::turf_wars::TurfWars;
use tabiya_core::game::{Rules, Variant};

fn check<R: Rules>(text: &str, variant: Variant) {
    let Ok(position) = R::parse(text, variant).map(|parsed| parsed.position) else { return };
    let again = R::parse(&position.fen(), variant).expect(text);
    assert_eq!((again.position.fen(), again.repair), (position.fen(), None));
    for mv in position.legal_moves().into_iter().step_by(7) {
        assert_eq!(position.parse_san(&position.san(mv)), Some(mv), "{}", position.san(mv));
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    check::<Chess>(text, Variant::Chess);
    check::<Chess>(text, Variant::Chess960);
    check::<TurfWars>(text, Variant::TurfWars);
    check::<TriD>(text, Variant::TriD);
});
