//! No bytes make the EPD reader panic or hang, and the moves that it reads are legal.

#![no_main]

use tabiya_core::game::chess::Chess;
use tabiya_core::game::tri_d::TriD;
use tabiya_core::game::turf_wars::TurfWars;
use tabiya_core::game::{Rules, Variant};
use tabiya_record::{epd, file_lines};

fn check<R: Rules>(bytes: &[u8], variant: Variant) {
    for item in epd::read::<R>(file_lines(bytes), variant) {
        let epd::Item::Position(epd) = item else { continue };
        let (legal, named) = (epd.position.legal_moves(), epd.moves("bm").unwrap_or_default());
        assert!(named.iter().all(|mv| legal.contains(mv)) && epd.mate() != Ok(Some(0)));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check::<Chess>(bytes, Variant::Chess);
    check::<TurfWars>(bytes, Variant::TurfWars);
    check::<TriD>(bytes, Variant::TriD);
});
