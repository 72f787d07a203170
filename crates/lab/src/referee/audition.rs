//! Trying an engine before its first game, so that a wrong setting is an error and not a wrong result.

use std::io::{self, BufReader, PipeReader};
use std::thread;
use std::time::Duration;

use crossbeam::channel::{self, Receiver};
use tabiya_core::game::Variant;
use tabiya_core::text::one_line;
use tabiya_engine::Limits;
use tabiya_engine::protocol::Setup;
use tabiya_files::Lines;

use super::remarks::{MOST_LINES, Remarks};
use super::{EngineSpec, Fault, Patience, UciPlayer};

/// How long the end of an engine's stderr is waited for.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// A first search may have a large network to load.
const FIRST_SEARCH: Patience = Patience::Timed(Duration::from_secs(60));

/// How an engine took to its settings.
pub struct Audition {
    /// Its name, or why it cannot play.
    pub verdict: Result<String, Fault>,
    /// What it said, if it was given options or has failed.
    pub remarks: Vec<String>,
}

impl Audition {
    pub fn hold(spec: &EngineSpec, variant: Variant) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let (stderr, mut remarks) = (listen(reader)?, Vec::new());
        let verdict = UciPlayer::launch(spec, None, writer.into()).and_then(|mut player| {
            let tried = player.set_up(spec, variant).and_then(|()| try_files(&mut player, spec));
            remarks = player.remarks.take();
            tried.map(|()| player.name().to_owned())
        });
        let is_refusal = !spec.options.is_empty() && remarks.iter().any(|remark| Remarks::is_error(remark));
        let verdict = if is_refusal {
            Err(Fault::Unstartable("it reports an error under these options".into()))
        } else {
            verdict
        };
        remarks.extend(stderr.recv_timeout(LAST_WORDS).unwrap_or_default());
        if verdict.is_ok() && spec.options.is_empty() {
            remarks.clear();
        }
        Ok(Self { verdict, remarks })
    }
}

/// An option that is a text may name a file, which some engines miss only when they first search.
fn try_files(player: &mut UciPlayer, spec: &EngineSpec) -> Result<(), Fault> {
    let is_text = |name: &str| player.declared(name).is_some_and(|option| option.kind.starts_with("string"));
    if !spec.options.iter().any(|(name, _)| is_text(name)) {
        return Ok(());
    }
    let limits = Limits { depth: Some(1), move_time: Some(Duration::from_millis(100)), ..Limits::default() };
    let searched =
        player.search(Setup { fen: None, moves: String::new() }, &limits, FIRST_SEARCH, &mut |_| ());
    searched.map(drop).map_err(|fault| Fault::Unstartable(format!("it {fault} in its first search")))
}

/// Sends the first lines that come through a pipe, once it has closed.
fn listen(pipe: PipeReader) -> io::Result<Receiver<Vec<String>>> {
    let (sender, heard) = channel::bounded(1);
    thread::Builder::new().spawn(move || {
        let mut lines =
            Lines::new(BufReader::new(pipe)).map_while(Result::ok).map(|line| one_line(&line.text));
        let first = lines.by_ref().filter(|line| !line.is_empty()).take(MOST_LINES).collect();
        lines.for_each(drop);
        sender.send(first)
    })?;
    Ok(heard)
}
