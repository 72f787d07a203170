//! The files that are built into tabiya. They have a crate of their own, so that no other change compiles them again.

/// A read-only part of the program's file.
pub struct Embedded(&'static [u8]);

impl Embedded {
    pub fn bytes(&self) -> &'static [u8] {
        self.0
    }
}

pub static CHESS: Embedded = Embedded(include_bytes!(env!("TABIYA_CHESS_NETWORK")));
pub static TURF_WARS: Embedded = Embedded(include_bytes!("turfwars.nnue"));
pub static TRI_D: Embedded = Embedded(include_bytes!("trid.nnue"));
pub static PEOPLE: Embedded = Embedded(include_bytes!("human.model"));

/// Whether [`CHESS`] is the small network.
pub const IS_SMALL: bool = cfg!(small_network);
