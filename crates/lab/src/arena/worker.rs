//! Playing one fixture after another: a game, or in Turf Wars a whole match of two halves.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant, SystemTime};

use tabiya_core::game::turf_wars::{Half, Restart, Scoreboard};
use tabiya_core::game::{ByColor, History, Outcome, Rules};
use tabiya_record::{Point, Tags};

use super::Match;
use super::resume::{EVENT, SETTINGS_TAG};
use super::schedule::Fixture;
use super::standings::Settlement;
use crate::referee::{Conclusion, Fault, Referee, UciPlayer};

/// A fixture that was played to its end.
pub struct Finished {
    pub fixture: Fixture,
    pub settlement: Settlement,
    /// How it ended, in words.
    pub reason: String,
    pub(super) pgn: String,
}

/// Keeps the engines running between games.
pub struct Worker {
    contest: Arc<Match>,
    called_off: Arc<AtomicBool>,
    /// The engines of the last game that are still sound, each with its place among the contestants.
    players: Vec<(usize, UciPlayer)>,
    /// By place among the contestants: options that are set before each game.
    pub options: Vec<Vec<(String, String)>>,
}

impl Worker {
    pub fn new(contest: Arc<Match>, called_off: Arc<AtomicBool>) -> Self {
        Self { contest, called_off, players: Vec::new(), options: Vec::new() }
    }

    /// `None` if the match is called off first.
    pub fn play<R: Rules>(&mut self, fixture: Fixture) -> Option<Finished> {
        let places = ByColor { white: fixture.white, black: fixture.black };
        if let Some(half) = self.contest.halves {
            return self.play_halves::<R>(fixture, places, half);
        }
        let mut referee =
            self.referee(self.contest.openings.get::<R>(fixture.opening, self.contest.variant), places);
        let conclusion = self.play_game(&mut referee, places, None)?;
        let tags = self.tags(&fixture.number.to_string(), places, &conclusion);
        let pgn = referee.record(tags, self.contest.records_nodes).to_string();
        let settlement = Settlement {
            outcome: conclusion.outcome,
            at_fault: conclusion.at_fault(),
            goals: ByColor::default(),
        };
        Some(Finished { fixture, settlement, reason: conclusion.reason(), pgn })
    }

    /// A late turn concedes a goal, and any other fault the match. Each point is a game of the PGN.
    fn play_halves<R: Rules>(
        &mut self,
        fixture: Fixture,
        mut places: ByColor<usize>,
        half: Half,
    ) -> Option<Finished> {
        let (mut score, mut pgn, mut point) = (Scoreboard::new(half), String::new(), 0);
        loop {
            let mut referee =
                self.referee(History::new(R::start(self.contest.variant)), places).without_draws();
            let conclusion = self.play_game(&mut referee, places, Some(&mut score))?;
            let second_half = score.second_half;
            let (goals, restart) = score.end_point(conclusion.outcome);
            point += 1;
            let broke_down = conclusion.at_fault().filter(|_| !conclusion.is_time_forfeit());
            let outcome = match (broke_down, restart) {
                (Some(side), _) => Some(Outcome::Win(!side)),
                (None, Restart::FullTime(outcome)) => Some(outcome),
                (None, _) => None,
            };

            let mut tags = self.tags(&format!("{}.{point}", fixture.number), places, &conclusion);
            let standing = Point { round: None, second_half, goals, outcome };
            standing.add_to(&mut tags);
            pgn += &referee.record(tags, self.contest.records_nodes).to_string();
            if let Some(settlement) = Settlement::of_match(standing, conclusion.at_fault()) {
                let cause =
                    broke_down.map(|_| format!(", and then {}", conclusion.reason())).unwrap_or_default();
                let reason = format!("goals {}-{}{cause}", settlement.goals.white, settlement.goals.black);
                return Some(Finished { fixture, settlement, reason, pgn });
            }
            if restart == Restart::HalfTime {
                places.swap();
            }
        }
    }

    fn referee<R: Rules>(&self, opening: History<R>, places: ByColor<usize>) -> Referee<R> {
        Referee::new(
            opening,
            places.map(|place| self.contest.contestants[place].pace),
            self.contest.adjudication.clone(),
        )
    }

    fn play_game<R: Rules>(
        &mut self,
        referee: &mut Referee<R>,
        places: ByColor<usize>,
        mut score: Option<&mut Scoreboard>,
    ) -> Option<Conclusion> {
        self.players.retain(|(place, _)| places.iter().any(|wanted| wanted == place));
        let mut players = ByColor::new_with(|side| {
            self.prepare(places[side], score.as_ref().map(|score| score.contempt(side)))
        });
        let conclusion = loop {
            if self.called_off.load(Relaxed) {
                return None;
            }
            let (side, started) = (referee.history().position().turn(), Instant::now());
            // A late turn is cut off by its engine's pace, so only the whistle falls between turns.
            if let Some(whistle) = score.as_ref().and_then(|score| score.stoppage(side, Duration::ZERO)) {
                referee.stop(whistle);
            }
            if let Some(conclusion) = referee.conclusion() {
                break conclusion.clone();
            }
            match &mut players[side] {
                Ok(player) => drop(referee.ask(player)),
                Err(fault) => referee.forfeit(side, fault.clone()),
            }
            if let Some(score) = &mut score {
                score.charge(started.elapsed());
            }
        };
        for ((side, player), place) in players.zip_color().into_iter().zip(places) {
            if let Ok(mut player) = player
                && conclusion.at_fault() != Some(side)
                && !self.contest.contestants[place].engine.restarts
                && player.stop_pondering().is_ok()
            {
                self.players.push((place, player));
            }
        }
        Some(conclusion)
    }

    /// An engine that has failed since its last game is started afresh, and loses nothing for it.
    fn prepare(&mut self, place: usize, contempt: Option<i32>) -> Result<UciPlayer, Fault> {
        const CONTEMPT: &str = "Contempt";
        let Match { contestants, variant, log, .. } = &*self.contest;
        let engine = &contestants[place].engine;
        let contempt =
            contempt.filter(|_| !engine.options.iter().any(|(name, _)| name.eq_ignore_ascii_case(CONTEMPT)));
        let ready = |mut player: UciPlayer| {
            if let Some((centipawns, (_, range))) = contempt.zip(player.spin(CONTEMPT)) {
                let centipawns = centipawns.clamp(*range.start(), *range.end());
                player.set_option(CONTEMPT, &centipawns.to_string())?;
            }
            for (name, value) in self.options.get(place).into_iter().flatten() {
                player.set_option(name, value)?;
            }
            player.new_game().map(|()| player)
        };
        let kept = self
            .players
            .extract_if(.., |(kept, _)| *kept == place)
            .next()
            .and_then(|(_, player)| ready(player).ok());
        kept.map_or_else(|| ready(UciPlayer::start(engine, *variant, log.as_ref())?), Ok)
    }

    fn tags(&self, round: &str, places: ByColor<usize>, conclusion: &Conclusion) -> Tags {
        let (mut tags, now) =
            (Tags::default(), humantime::format_rfc3339_seconds(SystemTime::now()).to_string());
        tags.add("Event", EVENT);
        tags.add("Date", now[..10].replace('-', "."));
        tags.add("Round", round);
        tags.add("White", self.contest.contestants[places.white].name());
        tags.add("Black", self.contest.contestants[places.black].name());
        tags.add(SETTINGS_TAG, self.contest.settings_tag());
        if let Some(side) = conclusion.at_fault() {
            tags.add("Forfeit", side.fold_wb("White", "Black"));
        }
        tags
    }
}
