//! A match of Turf Wars in PGN: a game for each point, whose tags say how the match stands.

use tabiya_core::game::{ByColor, Outcome};

use crate::Tags;

/// How a match stands after one of its points, in that point's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    /// The match's number in its file, and the point's in the match.
    pub round: Option<(u64, u64)>,
    pub second_half: bool,
    pub goals: ByColor<u32>,
    /// Only the last point has the match's.
    pub outcome: Option<Outcome>,
}

impl Point {
    const GOALS: ByColor<&str> = ByColor { white: "WhiteGoals", black: "BlackGoals" };
    pub const RESULT_TAG: &str = "MatchResult";

    /// `None` for a game that stands alone.
    pub fn of(tags: &Tags) -> Option<Self> {
        let second_half = tags.get("Half")?.trim().parse::<u8>().ok()? == 2;
        let round = tags.get("Round").and_then(|round| round.split_once('.'));
        Some(Self {
            round: round.and_then(|(fixture, number)| fixture.parse().ok().zip(number.parse().ok())),
            second_half,
            goals: Self::GOALS.map(|name| tags.get(name).and_then(|goals| goals.parse().ok()).unwrap_or(0)),
            outcome: tags.get(Self::RESULT_TAG).and_then(Outcome::parse),
        })
    }

    /// All its tags but `Round`.
    pub fn add_to(self, tags: &mut Tags) {
        tags.add("Half", 1 + u8::from(self.second_half));
        Self::GOALS.zip(self.goals).into_iter().for_each(|(name, goals)| tags.add(name, goals));
        tags.add(Self::RESULT_TAG, self.outcome.map_or("*".into(), |outcome| outcome.to_string()));
    }

    /// The same in the colours of the first half, which the players change at half time.
    pub fn in_first_colours(self) -> Self {
        let swap = self.second_half;
        let outcome = self.outcome.map(|outcome| {
            if let Outcome::Win(side) = outcome { Outcome::Win(side ^ swap) } else { outcome }
        });
        Self { second_half: false, goals: ByColor::new_with(|side| self.goals[side ^ swap]), outcome, ..self }
    }

    pub fn follows(self, earlier: Self) -> bool {
        self.round.zip(earlier.round).is_some_and(|(now, before)| now.0 == before.0 && now.1 > before.1)
    }
}
