//! Which commands act at once, and which wait for the search to end.

use std::collections::VecDeque;
use std::io::{self, Write};

use crossbeam::channel::{Receiver, never, select_biased};
use tabiya_files::TextLine;

use super::Openings;
use super::answers::Answers;
use super::bench::Bench;
use crate::options::Declaration;
use crate::protocol::{Command, Reply, Setup};
use crate::{Engine, Limits, Perft, Report, Search, Setting};

/// Past this much waiting input, no more is read until the search ends.
const MAX_WAITING_BYTES: usize = 64 << 20;

/// A command, and the length of its line.
type Incoming = (Command, usize);

enum Running {
    Search {
        search: Search,
        endless: bool,
    },
    Perft {
        perft: Perft,
        leaves: u64,
    },
    /// The search of one of its positions.
    Bench {
        search: Search,
        bench: Box<Bench>,
    },
}

/// What woke the session. `None` means that the sender has finished.
enum Event {
    Command(Option<TextLine>),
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

/// A message if there is one, or `Some(None)` if the sender has finished.
fn ready<T>(channel: &Receiver<T>) -> Option<Option<T>> {
    channel
        .try_recv()
        .map_or_else(|cause| cause.is_disconnected().then_some(None), |message| Some(Some(message)))
}

fn is_impatient(command: &Command) -> bool {
    use Command::{Bench, Flip, GenFens, Go, NewGame, Perft, Position, RefusedGo, RefusedPosition};
    matches!(
        command,
        Position(_)
            | RefusedPosition(_)
            | Go { .. }
            | RefusedGo(_)
            | Perft(_)
            | NewGame
            | GenFens(_)
            | Flip
            | Bench(..)
    )
}

impl<W: Write> Session<W> {
    pub fn new(engine: Engine, output: W, openings: Openings) -> Self {
        let (answers, waiting) = (Answers::new(output), VecDeque::new());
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

    /// Answers the lines of `inbox` until `quit` or their end, or without `patience` until there is nothing to do just now.
    /// Says whether the conversation goes on.
    pub fn run(&mut self, inbox: &Receiver<TextLine>, patience: bool) -> io::Result<bool> {
        while !self.closing || self.running.is_some() {
            match self.next_event(inbox, patience) {
                Some(Event::Command(Some(line))) => self.receive(&line)?,
                Some(Event::Command(None)) => self.closing = true,
                Some(Event::Report(report)) => self.relay(report)?,
                Some(Event::Count(count)) => self.relay_count(count)?,
                None => return Ok(true),
            }
            self.catch_up()?;
        }
        Ok(false)
    }

    /// With no `patience` it does not wait for one.
    fn next_event(&self, inbox: &Receiver<TextLine>, patience: bool) -> Option<Event> {
        let commands = if self.closing || self.is_full() { &never() } else { inbox };
        let (reports, counts) = match &self.running {
            Some(Running::Search { search, .. } | Running::Bench { search, .. }) => {
                (&search.reports, &never())
            }
            Some(Running::Perft { perft, .. }) => (&never(), &perft.counts),
            None => (&never(), &never()),
        };
        if !patience {
            return ready(reports)
                .map(Event::Report)
                .or_else(|| ready(counts).map(Event::Count))
                .or_else(|| ready(commands).map(Event::Command));
        }
        Some(select_biased! {
            recv(reports) -> report => Event::Report(report.ok()),
            recv(counts) -> count => Event::Count(count.ok()),
            recv(commands) -> incoming => Event::Command(incoming.ok()),
        })
    }

    fn is_full(&self) -> bool {
        self.waiting_bytes + self.waiting.len() * size_of::<Incoming>() > MAX_WAITING_BYTES
    }

    fn receive(&mut self, line: &TextLine) -> io::Result<()> {
        self.answers.record(">>", &line.text);
        let (command, bytes) = (Command::parse(line), line.text.len());
        match command {
            // When nothing runs nothing waits, so all earlier commands are done.
            Command::IsReady => return self.answers.line(Reply::ReadyOk),
            Command::Stop | Command::Quit => {
                self.closing = command == Command::Quit;
                self.overtaken = self.waiting.len();
                // A script may send `quit` right behind `bench`.
                match &mut self.running {
                    Some(Running::Bench { .. }) if self.closing => return Ok(()),
                    Some(Running::Bench { bench, .. }) => bench.cut_short(),
                    _ => {}
                }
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
            Command::Diagram => self.engine.picture().iter().try_for_each(|row| self.answers.line(row)),
            Command::Flip => self.answers.notice(self.engine.flip().map(|()| None)),
            Command::Bench(hash, threads, limits) => match Bench::new(&self.engine, hash, threads, limits) {
                Ok(bench) => self.go_on_with(Box::new(bench)),
                Err(cause) => self.answers.error(cause),
            },
            Command::Eval => self.answers.evaluation(self.engine.evaluate()),
            Command::SetOption { name, value } => {
                if let Ok(Setting::LogFile(path)) =
                    Declaration::find(&name).and_then(|option| option.read(&value))
                {
                    return self.answers.log_to(&path);
                }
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
            Some(Running::Search { search, .. } | Running::Bench { search, .. }) => search.stop(),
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
        if let Some(Running::Bench { bench, .. }) = &mut self.running {
            bench.hear(&report);
        }
        let is_over = matches!(report, Report::Best { .. });
        if let Some(Running::Bench { bench, .. }) = self.running.take_if(|_| is_over) {
            self.answers.line(Reply::Report(report))?;
            return self.go_on_with(bench);
        }
        self.answers.line(Reply::Report(report))
    }

    fn go_on_with(&mut self, mut bench: Box<Bench>) -> io::Result<()> {
        match bench.search_next() {
            Some(Ok(search)) => self.running = Some(Running::Bench { search, bench }),
            Some(Err(cause)) => self.answers.error(cause)?,
            None => bench.summary().iter().try_for_each(|line| self.answers.line(line))?,
        }
        Ok(())
    }

    fn relay_count(&mut self, count: Option<Option<(String, u64)>>) -> io::Result<()> {
        let Some(Running::Perft { perft, leaves }) = self.running.take() else { return Ok(()) };
        match count {
            Some(Some((mv, count))) => {
                self.running = Some(Running::Perft { perft, leaves: leaves + count });
                self.answers.line(format_args!("{mv}: {count}"))
            }
            Some(None) => self.answers.line(format_args!("Nodes searched: {leaves}\n")),
            None => self.answers.text("perft stopped"),
        }
    }
}
