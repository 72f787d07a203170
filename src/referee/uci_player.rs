//! The client's side of a UCI conversation.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::child::{Child, Log, Program};
use super::{Choice, Fault, Patience, Player};
use crate::engine::{Limits, Line, Report};
use crate::game::{History, Rules, Variant};
use crate::protocol::{Command, Reply, Setup};
use crate::text::quote;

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
}

/// Any UCI engine, in a process of its own. After a [`Fault`] it must be dropped and started again.
pub struct UciPlayer {
    child: Child<Reply>,
    name: String,
    /// Each name that it declares, with all that follows the word `type`.
    options: Vec<(String, String)>,
    ponders: bool,
    /// How many `isready` are still to be answered.
    pings: usize,
    /// The reply that it expects to its last move.
    expected: Option<String>,
    /// The position that it is pondering on.
    pondering: Option<Setup>,
}

impl UciPlayer {
    pub fn start(spec: &EngineSpec, variant: Variant, log: Option<&Log>) -> Result<Self, Fault> {
        let name = spec.name.clone().unwrap_or_else(|| "engine".into());
        let child = Child::start(&spec.program, &name, log, Reply::parse)?;
        let mut player = Self {
            child,
            name,
            options: Vec::new(),
            ponders: spec.ponders,
            pings: 0,
            expected: None,
            pondering: None,
        };
        let own_name =
            player.greet().map_err(|fault| Fault::Unstartable(format!("it {fault} before 'uciok'")))?;
        player.name = spec.name.clone().or(own_name).unwrap_or(player.name);

        let given = spec.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let pondering = (spec.ponders && player.has_option("Ponder")).then_some(("Ponder", "true"));
        for (name, value) in variant.uci_options().iter().copied().chain(pondering).chain(given) {
            player.set_option(name, value)?;
        }
        player
            .synchronise(PREPARATION)
            .map_err(|fault| Fault::Unstartable(format!("it {fault} before 'readyok'")))?;
        Ok(player)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.declared(name).is_some()
    }

    /// The default and the range of a spin option.
    pub fn spin(&self, name: &str) -> Option<(i32, RangeInclusive<i32>)> {
        let kind = self.declared(name)?.1.strip_prefix("spin")?;
        let number = |key: &str| kind.split_whitespace().skip_while(|&word| word != key).nth(1)?.parse().ok();
        Some((number("default")?, number("min")?..=number("max")?)).filter(|(_, range)| !range.is_empty())
    }

    fn declared(&self, name: &str) -> Option<&(String, String)> {
        self.options.iter().find(|(declared, _)| declared.eq_ignore_ascii_case(name))
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let unknown = || Fault::Unstartable(format!("it has no option {}", quote(name)));
        let name = self.declared(name).ok_or_else(unknown)?.0.clone();
        self.child.send(&[Command::SetOption { name, value: value.into() }]);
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
                    self.options.push((name, kind))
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
        self.pings = self.pings.saturating_sub((reply == Some(Reply::ReadyOk)).into());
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
                Reply::Report(Report::Best { best, ponder }) => {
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

impl<R: Rules> Player<R> for UciPlayer {
    fn choose(
        &mut self,
        history: &History<R>,
        limits: &Limits,
        patience: Patience,
    ) -> Result<Choice<R::Move>, Fault> {
        let mut opinion = None;
        let mut observe =
            |line: Line| opinion = if line.rank <= 1 { Some((line.score, line.depth)) } else { opinion };
        let text = self.search(Setup::of(history), limits, patience, &mut observe)?;
        let mv = history.position().parse_move(&text).ok_or_else(|| Fault::IllegalMove(quote(&text)))?;
        Ok(Choice { mv, opinion })
    }

    fn ponder(&mut self, history: &History<R>, limits: &Limits) {
        let expected = self.expected.take().filter(|_| self.ponders);
        let Some(reply) = expected.and_then(|text| history.position().parse_move(&text)) else { return };
        let mut after = history.clone();
        after.play(reply);
        if after.ending().is_none() {
            let (setup, limits) = (Setup::of(&after), Limits { ponder: true, ..limits.clone() });
            self.child.send(&[Command::Position(setup.clone()), Command::Go { limits, fault: None }]);
            self.pondering = Some(setup);
        }
    }
}
