//! An engine that is kept from one request to the next.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Rules, Variant, with_rules};
use tabiya_core::human::Mind;
use tabiya_engine::host::StopToken;
use tabiya_engine::{Engine, Limits, Report, Setting};
use tabiya_record::{file_lines, pgn_games};
use tabiya_study::review::{Review, analyse};

use crate::position::{Position, describe};
use crate::request::Request;
use crate::{Answer, Refusal, Task};

/// For a move that is given no limit, and for each position of a review.
const USUAL_TIME: Duration = Duration::from_secs(1);
const REVIEW_NODES: u64 = 100_000;
const USUAL_RATING: i32 = 1500;

/// It does one thing at a time: a request stops a search that is running, and waits for other work.
#[derive(Clone)]
pub struct Session(Arc<Mutex<Engine>>);

impl Session {
    pub fn new() -> Answer<Self> {
        Ok(Self(Arc::new(Mutex::new(Engine::new()?))))
    }

    pub fn start(&self, request: &str) -> Answer<Task> {
        let session = self.clone();
        match serde_json::from_str(request)? {
            Request::SetOption { name, value } => {
                let value = value.as_str().map_or_else(|| value.to_string(), String::from);
                Ok(Task::ready(self.engine().set_option(&name, &value)?.into()))
            }
            Request::NewGame => {
                self.engine().clear();
                Ok(Task::ready(Value::Null))
            }
            Request::Describe { position } => {
                Ok(Task::ready(with_rules!(position.variant, R => describe(&position.history::<R>()?))))
            }
            Request::Move { position, limits, level, human } => {
                let mut limits = Limits::from(limits);
                limits.move_time = limits.move_time.or(limits.is_endless().then_some(USUAL_TIME));
                let engine = &mut self.prepare(level.or(human.then_some(USUAL_RATING)), human, 1)?;
                with_rules!(position.variant, R => search::<R>(engine, &position, &limits, false))
            }
            Request::Analyse { position, limits, lines } => {
                let engine = &mut self.prepare(None, false, lines.unwrap_or(1))?;
                with_rules!(position.variant, R => search::<R>(engine, &position, &limits.into(), true))
            }
            Request::Evaluate { variant, fens, depth } => Task::job(move |token| {
                let engine = &mut session.prepare_job(token)?;
                let score = |(place, fen): (usize, String)| {
                    let position = Position { variant, fen: Some(fen), moves: Vec::new() };
                    let found = with_rules!(variant, R => evaluate::<R>(engine, &position, depth));
                    found.map_err(|Refusal(cause)| Refusal(format!("position {place}: {cause}")))
                };
                fens.into_iter().take_while(|_| !token.is_stopped()).enumerate().map(score).collect()
            }),
            Request::Review { pgn, nodes } => Task::job(move |token| {
                let nodes = nodes.unwrap_or(REVIEW_NODES);
                review(&mut *session.prepare_job(token)?, &pgn, nodes, &|| !token.is_stopped())
            }),
        }
    }

    fn engine(&self) -> MutexGuard<'_, Engine> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn prepare(&self, level: Option<i32>, human: bool, lines: i32) -> Answer<MutexGuard<'_, Engine>> {
        let mut engine = self.engine();
        engine.stop_token = StopToken::default();
        let own = [
            Setting::LimitStrength(level.is_some()),
            Setting::PlaysLikePeople(human),
            Setting::MultiPv(lines),
            Setting::UnscaledScores,
        ];
        level
            .map(Setting::Elo)
            .into_iter()
            .chain(own)
            .try_for_each(|setting| engine.set(setting).map(drop))?;
        Ok(engine)
    }

    fn prepare_job(&self, token: &StopToken) -> Answer<MutexGuard<'_, Engine>> {
        let mut engine = self.prepare(None, false, 1)?;
        engine.stop_token = token.clone();
        Ok(engine)
    }
}

fn search<R: Rules>(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    is_streamed: bool,
) -> Answer<Task> {
    let history = position.history::<R>()?;
    engine.set_history(&history)?;
    Ok(Task::search(engine.search(limits)?, history.position().clone(), is_streamed))
}

fn evaluate<R: Rules>(engine: &mut Engine, position: &Position, depth: Option<u32>) -> Answer<Value> {
    let history = position.history::<R>()?;
    engine.set_history(&history)?;
    // A game that is over has a result, which only a search reports.
    if depth.is_none() && history.ending().is_none() {
        return Ok(json!(engine.evaluate()?.score));
    }
    let search = engine.search_here(&Limits { depth: depth.or(Some(1)), ..Limits::default() })?;
    let score = |report| if let Report::Line(line) = report { Some(line.score) } else { None };
    Ok(json!(search.reports().filter_map(score).last()))
}

fn review(engine: &mut Engine, pgn: &str, nodes: u64, is_wanted: &dyn Fn() -> bool) -> Answer<Value> {
    let mut games = pgn_games(file_lines(pgn.as_bytes()));
    let (Some(game), None) = (games.next(), games.next()) else {
        return Err(Refusal("a review takes the PGN of exactly one game".into()));
    };
    let record = game?.resolve_as_tagged::<Chess>(Variant::Chess)?;
    record.tree.check_size().map_err(Refusal)?;
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    let evaluations = analyse(engine, &record.tree.history(), &limits, &drop, is_wanted)?;
    Ok(Review::new(1, record, &evaluations).beside_people(&mut Mind::built_in()?).to_json())
}
