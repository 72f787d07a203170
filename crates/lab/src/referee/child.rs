//! An engine's process, behind two threads, so that nothing it does can block its caller.

use std::env::consts::EXE_EXTENSION;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, Sender};
use tabiya_core::text::quote;
use tabiya_engine::protocol::Command;
use tabiya_files::{FileError, InFile, Lines};

use super::Fault;
use super::tether::{self, Tether};

/// Replies that may wait to be read, and the longest that is kept. Together they bound a flood's memory.
const BACKLOG: usize = 1024;
const LONGEST_REPLY: usize = 8192;
/// How long an engine has to obey `quit` before it is killed.
const FAREWELL: Duration = Duration::from_millis(500);

/// How to start an engine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// `None` for tabiya itself.
    pub path: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub folder: Option<PathBuf>,
}

/// What starts tabiya, where this process is an interpreter that it runs in.
pub static OWN_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

impl Program {
    /// As in Cute Chess, a relative path starts from the engine's folder. On Windows it may lack its `.exe`.
    fn locate(&self) -> io::Result<PathBuf> {
        let Some(path) = &self.path else {
            return OWN_PROGRAM.get().cloned().map_or_else(std::env::current_exe, Ok);
        };
        let mut in_folder = self.folder.iter().flat_map(|folder| {
            [EXE_EXTENSION, ""].map(|extension| folder.join(path).with_added_extension(extension))
        });
        match in_folder.find(|path| path.is_file()) {
            Some(found) => std::path::absolute(found),
            None if path.components().count() > 1 => std::path::absolute(path),
            None => Ok(path.clone()),
        }
    }

    fn command(&self) -> io::Result<process::Command> {
        let mut command = process::Command::new(self.locate()?);
        command.args(&self.arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }

    fn describe(&self) -> String {
        let shown = |path: &Path| quote(&path.display().to_string());
        let folder = self.folder.as_deref().map(|folder| format!(" in {}", shown(folder)));
        self.path.as_deref().map_or("tabiya".into(), shown) + &folder.unwrap_or_default()
    }
}

/// A file that keeps the traffic with all engines.
#[derive(Clone, Debug)]
pub struct Log {
    file: Arc<File>,
    opened: Instant,
}

impl Log {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let file = File::options().create(true).append(true).open(path).in_file(path)?;
        Ok(Self { file: Arc::new(file), opened: Instant::now() })
    }
}

/// One engine's entries in a log, if there is one.
#[derive(Clone)]
struct Transcript {
    log: Option<Log>,
    speaker: String,
}

impl Transcript {
    fn add(&self, direction: char, text: &str) {
        if let Some(Log { file, opened }) = &self.log {
            let entry = format!("{} {direction}{}: {text}\n", opened.elapsed().as_millis(), self.speaker);
            // A full disk is reported when a game is saved. It is no fault of the engine's.
            let _ = file.as_ref().write_all(entry.as_bytes());
        }
    }
}

/// Reads a line of output, or passes over it.
type Parser<R> = fn(&str) -> Option<R>;

/// A running program, whose replies are of type `R`. Dropping it ends the process.
pub struct Child<R> {
    process: process::Child,
    commands: Sender<String>,
    replies: Receiver<R>,
    _tether: Tether,
}

impl<R: Send + 'static> Child<R> {
    pub fn start(program: &Program, name: &str, log: Option<&Log>, parse: Parser<R>) -> Result<Self, Fault> {
        Self::start_with_stderr(program, name, log, parse, Stdio::null())
    }

    pub fn start_with_stderr(
        program: &Program,
        name: &str,
        log: Option<&Log>,
        parse: Parser<R>,
        stderr: Stdio,
    ) -> Result<Self, Fault> {
        let started =
            program.command().and_then(|mut command| Self::spawn(command.stderr(stderr), name, log, parse));
        started.map_err(|cause| Fault::Unstartable(format!("{}: {cause}", program.describe())))
    }

    fn spawn(
        command: &mut process::Command,
        name: &str,
        log: Option<&Log>,
        parse: Parser<R>,
    ) -> io::Result<Self> {
        let (mut process, tether) = tether::spawn(command)?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((commands, outbox), (inbox, replies)) = (channel::unbounded(), channel::bounded(BACKLOG));
        let sent = Transcript { log: log.cloned(), speaker: format!("{name}({})", process.id()) };
        let received = sent.clone();
        thread::Builder::new().spawn(move || write_commands(input, &outbox, &sent))?;
        thread::Builder::new().spawn(move || read_replies(output, parse, &inbox, &received))?;
        Ok(Self { process, commands, replies, _tether: tether })
    }
}

impl<R> Child<R> {
    /// Sends the commands in one write. A dead engine shows when a reply is awaited.
    pub fn send(&self, commands: &[impl Display]) {
        let _ = self.commands.send(commands.iter().map(|command| format!("{command}\n")).collect());
    }

    /// The next reply, or `None` once the deadline has passed, however many replies are waiting.
    pub fn receive(&self, deadline: Instant) -> Result<Option<R>, Fault> {
        if Instant::now() > deadline {
            return Ok(None);
        }
        // Waiting on a channel spins first, on a core that the engine may need.
        let mut waiting = channel::Select::new();
        waiting.recv(&self.replies);
        match waiting.select_deadline(deadline) {
            Ok(ready) => ready.recv(&self.replies).map(Some).map_err(|_| Fault::Disconnected),
            Err(_) => Ok(None),
        }
    }
}

impl<R> Drop for Child<R> {
    fn drop(&mut self) {
        self.send(&[Command::Quit]);
        let deadline = Instant::now() + FAREWELL;
        while let Ok(Some(_)) = self.receive(deadline) {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn write_commands(
    mut input: ChildStdin,
    outbox: &Receiver<String>,
    transcript: &Transcript,
) -> io::Result<()> {
    outbox.iter().try_for_each(|text| {
        text.lines().for_each(|line| transcript.add('>', line));
        input.write_all(text.as_bytes())
    })
}

fn read_replies<R>(
    output: ChildStdout,
    parse: Parser<R>,
    inbox: &Sender<R>,
    transcript: &Transcript,
) -> Option<()> {
    let lines = Lines::new(BufReader::new(output))
        .map_while(Result::ok)
        .filter(|line| line.text.len() <= LONGEST_REPLY);
    let logged = lines.inspect(|line| transcript.add('<', &line.text));
    logged.filter_map(|line| parse(&line.text)).try_for_each(|reply| inbox.send(reply).ok())
}
