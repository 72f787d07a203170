//! Running one game: whose move it is, what it cost, and when the game is over.

use std::time::Instant;

use tabiya_core::game::{ByColor, Color, Ending, History, Outcome, Rule, Rules};
use tabiya_engine::Limits;
use tabiya_record::{Annotation, BOOK, NodeId, Note, Record, Tags, Tree};

use super::adjudication::Ground;
use super::clock::RunningClock;
use super::{Adjudication, Choice, Fault, Pace, Patience, Player};

/// What ended a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Termination {
    Rule(Rule),
    Adjudication(Ground),
    /// This side's fault.
    Forfeit(Color, Fault),
}

/// How a game ended, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conclusion {
    pub outcome: Outcome,
    pub termination: Termination,
}

impl From<Ending> for Conclusion {
    fn from(Ending { outcome, rule }: Ending) -> Self {
        Self { outcome, termination: Termination::Rule(rule) }
    }
}

impl Conclusion {
    /// The side whose fault ended the game, if one did.
    pub fn at_fault(&self) -> Option<Color> {
        if let Termination::Forfeit(side, _) = self.termination { Some(side) } else { None }
    }

    /// Whether a player overstepped its time.
    pub fn is_time_forfeit(&self) -> bool {
        matches!(self.termination, Termination::Forfeit(_, Fault::Late))
    }

    /// The value of PGN's `Termination` tag, which Cute Chess leaves out when the rules ended the game.
    fn pgn_tag(&self) -> Option<&'static str> {
        Some(match &self.termination {
            Termination::Rule(_) => return None,
            Termination::Adjudication(_) => "adjudication",
            Termination::Forfeit(_, Fault::Late) => "time forfeit",
            Termination::Forfeit(_, Fault::IllegalMove(_)) => "illegal move",
            Termination::Forfeit(_, Fault::Stalled) => "stalled connection",
            Termination::Forfeit(_, Fault::Disconnected | Fault::Unstartable(_)) => "abandoned",
        })
    }

    /// The reason in words.
    pub fn reason(&self) -> String {
        let name = |side: Color| side.fold_wb("White", "Black");
        let detail = |ground: &Ground| match ground {
            Ground::Scores => "",
            Ground::Tablebase => ": SyzygyTB",
            Ground::Length => ": maximal game length",
        };
        match (self.outcome, &self.termination) {
            (Outcome::Win(side), Termination::Rule(Rule::Checkmate)) => format!("{} mates", name(side)),
            (Outcome::Win(side), Termination::Rule(rule)) => format!("{} wins by {rule}", name(side)),
            (Outcome::Win(side), Termination::Adjudication(ground)) => {
                format!("{} wins by adjudication{}", name(side), detail(ground))
            }
            (Outcome::Win(_), Termination::Forfeit(side, fault)) => format!("{} {fault}", name(*side)),
            (Outcome::Draw, Termination::Rule(rule)) => format!("Draw by {rule}"),
            (Outcome::Draw, Termination::Adjudication(ground)) => {
                format!("Draw by adjudication{}", detail(ground))
            }
            (Outcome::Draw, Termination::Forfeit(..)) => {
                "Draw by timeout against insufficient material".into()
            }
        }
    }
}

/// A game in progress. It knows the game only through [`Rules`].
pub struct Referee<R: Rules> {
    history: History<R>,
    paces: ByColor<Pace>,
    clocks: ByColor<Option<RunningClock>>,
    adjudication: Adjudication,
    /// Repetition and length draw the game.
    draws: bool,
    /// One for each ply; `None` for a move that no player chose.
    annotations: Vec<Option<Annotation>>,
    /// One for each ply since the opening, from White's side.
    scores: Vec<Option<i32>>,
    conclusion: Option<Conclusion>,
}

impl<R: Rules> Referee<R> {
    pub fn new(opening: History<R>, paces: ByColor<Pace>, adjudication: Adjudication) -> Self {
        let (clocks, plies) = (paces.map(|pace| pace.time_control.map(RunningClock::new)), opening.plies());
        let mut referee = Self {
            history: opening,
            paces,
            clocks,
            adjudication,
            draws: true,
            annotations: vec![None; plies],
            scores: Vec::new(),
            conclusion: None,
        };
        referee.judge();
        referee
    }

    /// Only its own rules, or a fault, will end the game.
    pub fn without_draws(self) -> Self {
        Self { draws: false, ..self }
    }

    pub fn history(&self) -> &History<R> {
        &self.history
    }

    pub fn conclusion(&self) -> Option<&Conclusion> {
        self.conclusion.as_ref()
    }

    /// Has the side to move play its move. Returns it, unless the player forfeits.
    pub fn ask(&mut self, player: &mut dyn Player<R>) -> Option<Choice<R::Move>> {
        let side = self.history.position().turn();
        let patience = self.paces[side].patience(self.clocks[side].map(|clock| clock.reading().remaining));
        let started = Instant::now();
        let answer = player.choose(&self.history, &self.limits(side), patience);
        let elapsed = started.elapsed();
        let late = matches!(patience, Patience::Timed(limit) if elapsed > limit);
        let choice = answer.and_then(|choice| if late { Err(Fault::Late) } else { Ok(choice) });
        let choice = choice.map_err(|fault| self.forfeit(side, fault)).ok()?;

        if let Some(clock) = &mut self.clocks[side] {
            clock.press(elapsed);
        }
        self.play(
            choice.mv,
            Some(Annotation { evaluation: choice.evaluation, elapsed, nodes: choice.nodes }),
        );
        if self.conclusion.is_none() {
            player.ponder(&self.history, &self.limits(side));
        }
        Some(choice)
    }

    /// Plays a legal move for the side to move, at no cost to its clock.
    pub fn impose(&mut self, mv: R::Move) {
        self.play(mv, None);
    }

    /// Ends the game for a fault of `side`'s.
    pub fn forfeit(&mut self, side: Color, fault: Fault) {
        let outcome = match fault {
            Fault::Late => self.history.position().outcome_on_time(side),
            _ => Outcome::Win(!side),
        };
        self.conclusion = Some(Conclusion { outcome, termination: Termination::Forfeit(side, fault) });
    }

    /// Ends the game by a rule that lies outside it, unless it is over.
    pub fn stop(&mut self, ending: Ending) {
        self.conclusion.get_or_insert(ending.into());
    }

    /// The game so far, with Cute Chess's comments and tags added to `tags`.
    pub fn record(&self, mut tags: Tags, with_nodes: bool) -> Record<R> {
        let comment = |annotation: &Option<Annotation>| match *annotation {
            Some(found) => Annotation { nodes: found.nodes.filter(|_| with_nodes), ..found }.to_string(),
            None => BOOK.into(),
        };
        let mut comments: Vec<String> = self.annotations.iter().map(comment).collect();
        tags.add("PlyCount", self.history.plies());
        if let Some(conclusion) = &self.conclusion {
            conclusion.pgn_tag().inspect(|termination| tags.add("Termination", termination));
            match comments.last_mut() {
                Some(last) => *last = format!("{last}, {}", conclusion.reason()),
                None => tags.add("TerminationDetails", conclusion.reason()),
            }
        }
        match self.paces.map(|pace| pace.pgn_tag()) {
            ByColor { white, black } if white == black => tags.add("TimeControl", white),
            ByColor { white, black } => {
                tags.add("WhiteTimeControl", white);
                tags.add("BlackTimeControl", black);
            }
        }
        let (mut tree, mut node) = (Tree::new(self.history.start().clone()), NodeId::ROOT);
        for (&mv, comment) in self.history.moves().iter().zip(&comments) {
            node = tree.add(node, mv);
            tree.notes_mut(node).add(Note::Comment(comment));
        }
        Record { tags, outcome: self.conclusion().map(|end| end.outcome), ..Record::new(tree) }
    }

    /// A player without a clock is shown none, so that it keeps to its other limits.
    fn limits(&self, side: Color) -> Limits {
        let Some(own) = self.clocks[side] else { return self.paces[side].limits() };
        let ByColor { white, black } = self.clocks.map(|clock| Some(clock.unwrap_or(own).reading()));
        Limits { white, black, moves_to_go: own.moves_to_go(), ..self.paces[side].limits() }
    }

    fn play(&mut self, mv: R::Move, annotation: Option<Annotation>) {
        let sign = self.history.position().turn().fold_wb(1, -1);
        self.scores.push(
            annotation.and_then(|found| found.evaluation).map(|(score, _)| sign * score.as_centipawns()),
        );
        self.annotations.push(annotation);
        self.history.play(mv);
        self.judge();
    }

    fn judge(&mut self) {
        let ending = if self.draws { self.history.bounded_ending() } else { self.history.official_ending() };
        self.conclusion = ending.map(Conclusion::from).or_else(|| {
            let (outcome, ground) = self.adjudication.judge(&self.history, &self.scores)?;
            Some(Conclusion { outcome, termination: Termination::Adjudication(ground) })
        });
    }
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::chess::testing::history;

    use super::*;

    fn referee(fen: &str, moves: &str) -> Referee<tabiya_core::game::chess::Chess> {
        Referee::new(history(fen, moves), ByColor::default(), Adjudication::default())
    }

    #[test]
    fn every_ending_is_recognised() {
        for (fen, moves, reason) in [
            ("startpos", "f2f3 e7e5 g2g4 d8h4", "Black mates"),
            ("7k/8/6K1/5Q2/8/8/8/8 w", "f5f7", "Draw by stalemate"),
            ("7k/8/8/8/8/8/r7/KN6 w", "a1a2", "Draw by insufficient mating material"),
            ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a2", "Draw by fifty moves rule"),
            ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8", "White mates"),
            ("startpos", &"g1f3 g8f6 f3g1 f6g8 ".repeat(2), "Draw by 3-fold repetition"),
        ] {
            assert_eq!(referee(fen, moves).conclusion().unwrap().reason(), reason);
        }
    }

    #[test]
    fn a_fallen_flag_loses_unless_the_opponent_cannot_mate() {
        for (side, outcome) in [(Color::White, Outcome::Draw), (Color::Black, Outcome::Win(Color::White))] {
            let mut referee = referee("7k/8/8/8/8/8/8/KQ6 w", "");
            referee.forfeit(side, Fault::Late);
            assert_eq!(referee.conclusion().unwrap().outcome, outcome);
        }
    }
}
