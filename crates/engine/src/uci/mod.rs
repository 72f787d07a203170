//! A UCI conversation: the order in which commands take effect, and their answers.

mod answers;
mod bench;
mod session;

use std::io::{self, Write};
use std::thread;

pub use bench::Bench;
use crossbeam::channel;
pub use session::Session;
use tabiya_files::TextLine;

use crate::Engine;
use crate::protocol::GenFens;

/// Makes the openings that OpenBench asks for, as FENs, or says why it cannot.
pub type Openings = fn(&GenFens) -> Result<Box<dyn Iterator<Item = String>>, String>;

/// Answers the lines of `input` until `quit` or their end. Fails when `output` does.
///
/// The lines are read on a thread of their own, which may still be blocked on `input` when this returns.
pub fn serve(
    engine: Engine,
    input: impl Iterator<Item = TextLine> + Send + 'static,
    output: impl Write,
    openings: Openings,
) -> io::Result<()> {
    let (commands, inbox) = channel::bounded(8);
    thread::Builder::new()
        .name("input".into())
        .spawn(move || input.into_iter().try_for_each(|line| commands.send(line).ok()))?;
    Session::new(engine, output, openings).run(&inbox, true).map(drop)
}
