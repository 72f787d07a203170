//! What JavaScript supplies.

use std::io;
use std::time::Duration;

use tabiya_engine::host::System;

/// The kinds of message, as `js/runtime.js` names them.
pub mod kind {
    pub const LINE: u32 = 0;
    pub const REQUEST: u32 = 1;
    pub const CANCEL: u32 = 2;
    pub const ANSWER: u32 = 3;
    pub const REFUSAL: u32 = 4;
    pub const PROGRESS: u32 = 5;
    pub const PANIC: u32 = 6;
}

#[link(wasm_import_module = "embedder")]
unsafe extern "C" {
    /// In milliseconds. A job may be paused here, and is if it `rests`.
    safe fn stopwatch(rests: bool) -> f64;
    safe fn unix_time() -> f64;
    safe fn entropy() -> u64;
    fn send(kind: u32, number: u32, bytes: *const u8, length: usize);
    /// Returns the file's length, or that of the cause of a failure, negated. `take` then copies either.
    fn open(name: *const u8, length: usize) -> isize;
    fn take(bytes: *mut u8);
}

pub fn tell(kind: u32, number: u32, bytes: impl AsRef<[u8]>) {
    // SAFETY: the embedder only reads that many bytes.
    unsafe { send(kind, number, bytes.as_ref().as_ptr(), bytes.as_ref().len()) }
}

fn read(name: &str) -> io::Result<Vec<u8>> {
    // SAFETY: the embedder only reads that many bytes.
    let length = unsafe { open(name.as_ptr(), name.len()) };
    let mut bytes = vec![0; length.unsigned_abs()];
    // SAFETY: it writes as many as `open` said.
    unsafe { take(bytes.as_mut_ptr()) };
    if length < 0 { Err(io::Error::other(String::from_utf8_lossy(&bytes))) } else { Ok(bytes) }
}

pub fn install() {
    std::panic::set_hook(Box::new(|panic| tell(kind::PANIC, 0, panic.to_string())));
    let system = System {
        stopwatch: || Duration::from_micros((1000.0 * stopwatch(false)) as u64),
        unix_time: || Duration::from_millis(unix_time() as u64),
        rest: || _ = stopwatch(true),
        entropy: || entropy(),
        read,
    };
    system.install();
}
