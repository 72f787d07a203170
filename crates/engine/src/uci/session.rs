//! Which commands act at once, and which wait for the search to end.

use std::collections::VecDeque;
use std::io::{self, Write};

use crossbeam::channel::{Receiver, never, select_biased};

use super::Openings;
use super::answers::Answers;
use crate::protocol::{Command, Reply, Setup};
use crate::{Engine, Limits, Perft, Report, Search};

/// Past this much waiting input, no more is read until the search ends.
const MAX_WAITING_BYTES: usize = 64 << 20;

/// A command, and the length of its line.
pub type Incoming = (Command, usize);

enum Running {
    Search { search: Search, endless: bool },
    Perft { perft: Perft, leaves: u64 },
}

/// What woke the session. `None` means that the sender has finished.
enum Event {
    Command(Option<Incoming>),
    Report(Option<Report>),
    Count(Option<Option<(String, u64)>>),
}

pub struct Session<W> {
    engine: Engine,
    answers: Answers<W>,
    openings: Openings,
    running: Option<Running>,
    /// The commands that wait for it to end.
    waiting: VecDeque<Incoming>,
    waiting_bytes: usize,
    /// How many of them will not wait for a search that has no end of its own.
    impatient: usize,
    /// How many of them, from the front, a `stop` has already caught up with.
    overtaken: usize,
    /// No more commands will come.
    closing: bool,
}

fn is_impatient(command: &Command) -> bool {
    use Command::{GenFens, Go, NewGame, Perft, Position, RefusedGo, RefusedPosition};
    matches!(
        command,
        Position(_) | RefusedPosition(_) | Go { .. } | RefusedGo(_) | Perft(_) | NewGame | GenFens(_)
    )
}

impl<W: Write> Session<W> {
    pub fn new(engine: Engine, answers: Answers<W>, openings: Openings) -> Self {
        let waiting = VecDeque::new();
        Self {
            engine,
            answers,
            openings,
            running: None,
            waiting,
            waiting_bytes: 0,
            impatient: 0,
            overtaken: 0,
            closing: false,
        }
    }

    pub fn run(mut self, inbox: &Receiver<Incoming>) -> io::Result<()> {
        while !self.closing || self.running.is_some() {
            match self.next_event(inbox) {
                Event::Command(Some(incoming)) => self.receive(incoming)?,
                Event::Command(None) => self.closing = true,
                Event::Report(report) => self.relay(report)?,
                Event::Count(count) => self.relay_count(count)?,
            }
            self.catch_up()?;
        }
        Ok(())
    }

    fn next_event(&self, inbox: &Receiver<Incoming>) -> Event {
        let commands = if self.closing || self.is_full() { &never() } else { inbox };
        let (reports, counts) = match &self.running {
            Some(Running::Search { search, .. }) => (&search.reports, &never()),
            Some(Running::Perft { perft, .. }) => (&never(), &perft.counts),
            None => (&never(), &never()),
        };
        select_biased! {
            recv(reports) -> report => Event::Report(report.ok()),
            recv(counts) -> count => Event::Count(count.ok()),
            recv(commands) -> incoming => Event::Command(incoming.ok()),
        }
    }

    fn is_full(&self) -> bool {
        self.waiting_bytes + self.waiting.len() * size_of::<Incoming>() > MAX_WAITING_BYTES
    }

    fn receive(&mut self, (command, bytes): Incoming) -> io::Result<()> {
        match command {
            // When nothing runs nothing waits, so all earlier commands are done.
            Command::IsReady => return self.answers.line(Reply::ReadyOk),
            Command::Stop | Command::Quit => {
                self.closing = command == Command::Quit;
                self.overtaken = self.waiting.len();
                self.stop();
            }
            Command::PonderHit => self.ponder_hit(),
            Command::Uci | Command::Help | Command::Nothing | Command::Refused(_) => {
                return self.execute(command);
            }
            Command::Diagram | Command::Eval if self.waiting.is_empty() => return self.execute(command),
            _ => {
                self.impatient += usize::from(is_impatient(&command));
                self.waiting_bytes += bytes;
                self.waiting.push_back((command, bytes));
            }
        }
        Ok(())
    }

    /// Runs the waiting commands up to the next search, and ends a search that would never let the rest run.
    fn catch_up(&mut self) -> io::Result<()> {
        while self.running.is_none()
            && let Some((command, bytes)) = self.waiting.pop_front()
        {
            self.impatient -= usize::from(is_impatient(&command));
            self.waiting_bytes -= bytes;
            self.execute(command)?;
            if self.overtaken > 0 {
                self.overtaken -= 1;
                self.stop();
            }
        }
        let open_ended = matches!(&self.running, Some(Running::Search { search, endless }) if *endless || search.control.is_pondering());
        if open_ended && (self.closing || self.impatient > 0 || self.is_full()) {
            self.stop();
        }
        Ok(())
    }

    fn execute(&mut self, command: Command) -> io::Result<()> {
        match command {
            Command::Uci => self.answers.introduce(),
            Command::Help => self.answers.help(),
            Command::Diagram => self.answers.picture(self.engine.picture()),
            Command::Eval => self.answers.terms(self.engine.terms()),
            Command::SetOption { name, value } => {
                self.answers.notice(self.engine.set_option(&name, &value))?;
                let found = self.engine.tablebases().filter(|_| name.eq_ignore_ascii_case("SyzygyPath"));
                found.map_or(Ok(()), |census| self.answers.text(census))
            }
            Command::Position(Setup { fen, moves }) => {
                let moves: Vec<&str> = moves.split_whitespace().collect();
                self.answers.notice(self.engine.set_position(fen.as_deref(), &moves))
            }
            Command::RefusedPosition(cause) => {
                self.engine.drop_position();
                self.answers.error(cause)
            }
            Command::NewGame => {
                self.engine.clear();
                Ok(())
            }
            Command::Go { limits, fault } => self.go(&limits, fault),
            Command::RefusedGo(cause) => self.answers.refuse_go(cause),
            Command::Perft(depth) => {
                let started = self
                    .engine
                    .perft(depth)
                    .map(|perft| self.running = Some(Running::Perft { perft, leaves: 0 }));
                started.or_else(|cause| self.answers.error(cause))
            }
            Command::GenFens(request) => match (self.openings)(&request) {
                Ok(mut fens) => fens.try_for_each(|fen| self.answers.text(format_args!("genfens {fen}"))),
                Err(cause) => self.answers.error(cause),
            },
            Command::Refused(cause) => self.answers.error(cause),
            Command::IsReady | Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => {
                Ok(())
            }
        }
    }

    fn go(&mut self, limits: &Limits, fault: Option<String>) -> io::Result<()> {
        match self.engine.search(limits) {
            Ok(search) => {
                let fault = fault.or(search.complaint.as_ref().map(ToString::to_string));
                self.running = Some(Running::Search { search, endless: limits.is_endless() });
                fault.map_or(Ok(()), |fault| self.answers.error(fault))
            }
            Err(cause) => self.answers.refuse_go(cause),
        }
    }

    fn stop(&self) {
        match &self.running {
            Some(Running::Search { search, .. }) => search.stop(),
            Some(Running::Perft { perft, .. }) => perft.control.stop(),
            None => {}
        }
    }

    /// It is meant for the last search asked for, which may not have started.
    fn ponder_hit(&mut self) {
        let queued = self.waiting.iter_mut().rev().find(|(command, _)| matches!(command, Command::Go { .. }));
        match (queued, &self.running) {
            (Some((Command::Go { limits, .. }, _)), _) => limits.ponder = false,
            (_, Some(Running::Search { search, .. })) => search.ponder_hit(),
            _ => {}
        }
    }

    fn relay(&mut self, report: Option<Report>) -> io::Result<()> {
        let report = report.unwrap_or(Report::Best { best: None, ponder: None });
        if matches!(report, Report::Best { .. }) {
            self.running = None;
        }
        self.answers.line(Reply::Report(report))
    }

    fn relay_count(&mut self, count: Option<Option<(String, u64)>>) -> io::Result<()> {
        let Some(Running::Perft { perft, leaves }) = self.running.take() else { return Ok(()) };
        match count {
            Some(Some((mv, count))) => {
                self.running = Some(Running::Perft { perft, leaves: leaves + count });
                self.answers.line(format_args!("{mv}: {count}"))
            }
            Some(None) => self.answers.line(format_args!("Nodes searched: {leaves}")),
            None => self.answers.text("perft stopped"),
        }
    }
}
