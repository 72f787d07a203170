//! The files that are built into tabiya. They have a crate of their own, so that no other change compiles them again.
//!
//! In WebAssembly they lie beside the program instead, and each is read when it is first needed.

use std::borrow::Cow;
use std::io;

/// A read-only part of the program's file.
#[cfg(not(target_family = "wasm"))]
pub struct Embedded(&'static [u8]);
/// The name of a file.
#[cfg(target_family = "wasm")]
pub struct Embedded(&'static str);

/// Gives a file by its name.
#[cfg(target_family = "wasm")]
pub type Reader = fn(&str) -> io::Result<Vec<u8>>;
#[cfg(target_family = "wasm")]
pub static READER: std::sync::OnceLock<Reader> = std::sync::OnceLock::new();

impl Embedded {
    pub fn bytes(&self) -> io::Result<Cow<'static, [u8]>> {
        #[cfg(target_family = "wasm")]
        return READER.get().ok_or(io::ErrorKind::Unsupported)?(self.0).map(Cow::Owned);
        #[cfg(not(target_family = "wasm"))]
        Ok(self.0.into())
    }
}

macro_rules! embedded {
    ($name:literal, $path:expr) => {{
        #[cfg(target_family = "wasm")]
        let file = Embedded($name);
        #[cfg(not(target_family = "wasm"))]
        let file = Embedded(include_bytes!($path));
        file
    }};
    ($name:literal) => {
        embedded!($name, $name)
    };
}

pub static CHESS: Embedded = embedded!("chess-small.nnue", env!("TABIYA_CHESS_NETWORK"));
pub static TURF_WARS: Embedded = embedded!("turfwars.nnue");
pub static TRI_D: Embedded = embedded!("trid.nnue");
pub static PEOPLE: Embedded = embedded!("human.model");

/// Whether [`CHESS`] is the small network.
pub const IS_SMALL: bool = cfg!(any(small_network, target_family = "wasm"));
