//! The client's side of a UCI conversation.

use std::ops::RangeInclusive;
use std::process::Stdio;
use std::time::{Duration, Instant};

use tabiya_core::game::{History, Rules, Variant};
use tabiya_core::text::quote;
use tabiya_engine::protocol::{Command, Reply, Setup};
use tabiya_engine::{Limits, Line, Report};

use super::child::{Child, Log, Program};
use super::options::DeclaredOption;
use super::remarks::Remarks;
use super::{Choice, Fault, Patience, Player};

/// How long an engine has to answer `uci`, `stop`, or `isready` between two games.
const ANSWER: Duration = Duration::from_secs(15);
/// How long it has to apply its options, which may mean loading tables or clearing a huge hash.
const PREPARATION: Duration = Duration::from_secs(60);
/// How long an untimed search may be silent before it is asked whether it is still there.
const SILENCE: Duration = Duration::from_secs(3);
const MAX_OPTIONS: usize = 10_000;

/// An engine, and how it is to be set up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EngineSpec {
    /// `None` for the name that it gives itself.
    pub name: Option<String>,
    pub program: Program,
    pub options: Vec<(String, String)>,
    pub ponders: bool,
    /// Each game gets a new process.
    pub restarts: bool,
}

/// Any UCI engine, in a process of its own. After a [`Fault`] it must be dropped and started again.
pub struct UciPlayer {
    child: Child<Reply>,
    name: String,
    options: Vec<DeclaredOption>,
    pub(super) remarks: Remarks,
    ponders: bool,
    /// How many `isready` are still to be answered.
    pings: usize,
    nodes: Option<u64>,
    /// The reply that it expects to its last move.
    expected: Option<String>,
    /// The position that it is pondering on.
    pondering: Option<Setup>,
}

impl UciPlayer {
    pub fn start(spec: &EngineSpec, variant: Variant, log: Option<&Log>) -> Result<Self, Fault> {
        let mut player = Self::launch(spec, log, Stdio::null())?;
        player.set_up(spec, variant).map(|()| player)
    }

    pub(super) fn launch(spec: &EngineSpec, log: Option<&Log>, stderr: Stdio) -> Result<Self, Fault> {
        let name = spec.name.clone().unwrap_or_else(|| "engine".into());
        Ok(Self {
            child: Child::start_with_stderr(&spec.program, &name, log, Reply::parse, stderr)?,
            name,
            options: Vec::new(),
            remarks: Remarks::default(),
            ponders: spec.ponders,
            pings: 0,
            nodes: None,
            expected: None,
            pondering: None,
        })
    }

    pub(super) fn set_up(&mut self, spec: &EngineSpec, variant: Variant) -> Result<(), Fault> {
        let own_name =
            self.greet().map_err(|fault| Fault::Unstartable(format!("it {fault} before 'uciok'")))?;
        if let Some(name) = spec.name.clone().or(own_name) {
            self.name = name;
        }
        let given = spec.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let pondering = (spec.ponders && self.has_option("Ponder")).then_some(("Ponder", "true"));
        for (name, value) in variant.uci_options().iter().copied().chain(pondering).chain(given) {
            self.set_option(name, value)?;
        }
        self.synchronise(PREPARATION)
            .map_err(|fault| Fault::Unstartable(format!("it {fault} before 'readyok'")))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.declared(name).is_some()
    }

    /// The default and the range of a spin option.
    pub fn spin(&self, name: &str) -> Option<(i32, RangeInclusive<i32>)> {
        self.declared(name)?.spin()
    }

    /// The positions that its last search visited, if it told.
    pub fn nodes(&self) -> Option<u64> {
        self.nodes
    }

    pub(super) fn declared(&self, name: &str) -> Option<&DeclaredOption> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// The engine must have declared the option, and the value must fit.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let unknown = || Fault::Unstartable(format!("it has no option {}", quote(name)));
        let option = self.declared(name).ok_or_else(unknown)?;
        let value = option.accept(value).map_err(Fault::Unstartable)?;
        self.child.send(&[Command::SetOption { name: option.name.clone(), value }]);
        Ok(())
    }

    pub fn new_game(&mut self) -> Result<(), Fault> {
        self.stop_pondering()?;
        self.child.send(&[Command::NewGame]);
        self.synchronise(ANSWER)
    }

    pub fn stop_pondering(&mut self) -> Result<(), Fault> {
        self.abandon_pondering(Patience::Timed(ANSWER))
            .map_err(|fault| if fault == Fault::Late { Fault::Stalled } else { fault })
    }

    /// Runs a search, passes each line with a score to `observe`, and returns the best move's text.
    pub fn search(
        &mut self,
        setup: Setup,
        limits: &Limits,
        patience: Patience,
        observe: &mut dyn FnMut(Line),
    ) -> Result<String, Fault> {
        if self.pondering.take_if(|pondered| *pondered == setup).is_some() {
            self.child.send(&[Command::PonderHit]);
        } else {
            self.abandon_pondering(patience)?;
            self.child.send(&[Command::Position(setup), Command::Go { limits: limits.clone(), fault: None }]);
        }
        self.nodes = None;
        self.await_move(patience, observe)
    }

    /// Returns the name that the engine gives.
    fn greet(&mut self) -> Result<Option<String>, Fault> {
        self.child.send(&[Command::Uci]);
        let (deadline, mut own_name) = (Instant::now() + ANSWER, None);
        loop {
            match self.child.receive(deadline)?.ok_or(Fault::Stalled)? {
                Reply::Name(name) if !name.is_empty() => own_name = Some(name),
                Reply::Option { name, kind } if self.options.len() < MAX_OPTIONS => {
                    self.options.push(DeclaredOption { name, kind })
                }
                Reply::UciOk => return Ok(own_name),
                _ => {}
            }
        }
    }

    fn ping(&mut self) {
        self.child.send(&[Command::IsReady]);
        self.pings += 1;
    }

    fn receive(&mut self, deadline: Instant) -> Result<Option<Reply>, Fault> {
        let reply = self.child.receive(deadline)?;
        match &reply {
            Some(Reply::ReadyOk) => self.pings = self.pings.saturating_sub(1),
            Some(Reply::Text(text)) => self.remarks.add(text),
            Some(
                Reply::Nodes(nodes @ 1..) | Reply::Report(Report::Line(Line { nodes: nodes @ 1.., .. })),
            ) => self.nodes = Some(*nodes),
            _ => {}
        }
        Ok(reply)
    }

    fn synchronise(&mut self, patience: Duration) -> Result<(), Fault> {
        self.ping();
        let deadline = Instant::now() + patience;
        while self.pings > 0 {
            self.receive(deadline)?.ok_or(Fault::Stalled)?;
        }
        Ok(())
    }

    fn abandon_pondering(&mut self, patience: Patience) -> Result<(), Fault> {
        if self.pondering.take().is_some() {
            self.child.send(&[Command::Stop]);
            self.await_move(patience, &mut |_| ())?;
        }
        Ok(())
    }

    fn await_move(&mut self, patience: Patience, observe: &mut dyn FnMut(Line)) -> Result<String, Fault> {
        let (Patience::Timed(limit) | Patience::Untimed(limit)) = patience;
        let deadline = Instant::now() + limit;
        loop {
            let reply = match patience {
                Patience::Timed(_) => self.receive(deadline)?.ok_or(Fault::Late)?,
                Patience::Untimed(_) => self.await_sign_of_life(deadline)?,
            };
            match reply {
                Reply::Report(Report::Line(line)) => observe(line),
                Reply::Report(Report::Best { best, ponder, .. }) => {
                    self.expected = ponder;
                    return Ok(best.unwrap_or_default());
                }
                _ => {}
            }
        }
    }

    /// Without a clock, a long think and a hang look alike until the engine is asked.
    fn await_sign_of_life(&mut self, deadline: Instant) -> Result<Reply, Fault> {
        if let Some(reply) = self.receive(deadline.min(Instant::now() + SILENCE))? {
            return Ok(reply);
        }
        self.ping();
        self.receive(deadline.min(Instant::now() + ANSWER))?.ok_or(Fault::Stalled)
    }
}

/// The game from its last null move on, since many engines take one for the end of the moves. Nothing is lost:
/// no earlier position counts toward a repetition.
fn without_passes<R: Rules>(history: &History<R>) -> Setup {
    let Some(pass) = history.moves().iter().rposition(Option::is_none) else { return Setup::of(history) };
    let start =
        history.steps().nth(pass + 1).map_or_else(|| history.position().clone(), |(before, _)| before);
    Setup { fen: Some(start.fen()), moves: history.move_texts()[pass + 1..].join(" ") }
}

impl<R: Rules> Player<R> for UciPlayer {
    fn choose(
        &mut self,
        history: &History<R>,
        limits: &Limits,
        patience: Patience,
    ) -> Result<Choice<R::Move>, Fault> {
        let mut evaluation = None;
        let mut observe = |line: Line| {
            evaluation = if line.rank <= 1 { Some((line.score, line.depth)) } else { evaluation }
        };
        let text = self.search(without_passes(history), limits, patience, &mut observe)?;
        let mv = history.position().parse_move(&text).ok_or_else(|| Fault::IllegalMove(quote(&text)))?;
        Ok(Choice { mv, evaluation, nodes: self.nodes })
    }

    fn ponder(&mut self, history: &History<R>, limits: &Limits) {
        let expected = self.expected.take().filter(|_| self.ponders);
        let Some(reply) = expected.and_then(|text| history.position().parse_move(&text)) else { return };
        let mut after = history.clone();
        after.play(reply);
        if after.ending().is_none() {
            let (setup, limits) = (without_passes(&after), Limits { ponder: true, ..limits.clone() });
            self.child.send(&[Command::Position(setup.clone()), Command::Go { limits, fault: None }]);
            self.pondering = Some(setup);
        }
    }
}
