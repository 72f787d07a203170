//! Running the binary.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const TABIYA: &str = env!("CARGO_BIN_EXE_tabiya");
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// An empty folder to run commands in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path().join(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path().join(name)).unwrap_or_default()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.bytes(name)).into()
    }

    /// `line` is split at spaces. Then `~` becomes a space, and `TABIYA` the binary's path.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(TABIYA);
        command.args(line.split_whitespace().map(|word| word.replace('~', " ").replace("TABIYA", TABIYA)));
        command.current_dir(self.path()).stdin(Stdio::null());
        command
    }

    /// Starts a command whose output nobody reads.
    pub fn spawn(&self, line: &str) -> Child {
        self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// The stdout of a command that must succeed.
    pub fn succeed(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{line} --json"))).unwrap()
    }

    /// How many positions a file of chess training data holds.
    pub fn samples(&self, name: &str) -> usize {
        let said = self.run(&format!("datagen -o {name} --positions 0")).stderr;
        String::from_utf8(said).unwrap().split_whitespace().nth_back(1).unwrap().parse().unwrap()
    }

    /// Runs a command that must fail, with a message that has `cause` in it.
    pub fn refuse(&self, line: &str, cause: &str) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)) && message.contains(cause), "{line}: {message}");
    }
}

/// The values of one tag, game by game.
pub fn tags<'a>(pgn: &'a str, name: &str) -> Vec<&'a str> {
    pgn.lines().filter_map(|line| line.strip_prefix(&format!("[{name} \""))?.strip_suffix("\"]")).collect()
}

pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A UCI conversation.
pub struct Client {
    process: Child,
    lines: Receiver<String>,
}

impl Client {
    pub fn new() -> Self {
        let mut process = Command::new(TABIYA).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ((sender, lines), output) = (channel(), BufReader::new(process.stdout.take().unwrap()));
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { process, lines }
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Sends the commands in one write, and returns the answers up to the first that starts with `last`.
    pub fn ask(&mut self, commands: &str, last: &str) -> Vec<String> {
        self.process.stdin.as_ref().unwrap().write_all(format!("{commands}\n").as_bytes()).unwrap();
        let mut lines = Vec::new();
        while !lines.last().is_some_and(|line: &String| line.starts_with(last)) {
            lines.push(
                self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no '{last}' after {lines:?}")),
            );
        }
        lines
    }
}

impl Client {
    /// The first line of the answer to commands that end in `eval`.
    pub fn eval(&mut self, commands: &str) -> Vec<String> {
        self.ask(&format!("{commands}\nisready"), "readyok")
            .into_iter()
            .filter(|line| line.starts_with("info"))
            .collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
