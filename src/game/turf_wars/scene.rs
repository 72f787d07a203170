//! Turf Wars on a screen.

use shakmaty::{Role, Square};

use super::{GOALS, Move, TurfWars, goal_of, value};
use crate::game::{Cell, Layout, Scenic, Step};

impl Scenic for TurfWars {
    fn cells() -> Vec<Cell> {
        Square::ALL.map(|square| Cell { goal: GOALS.contains(square), ..Cell::flat(square) }).into()
    }

    fn worth(role: Role) -> Option<i32> {
        (role != Role::Pawn).then(|| value(role))
    }

    fn layout(&self) -> Layout {
        Layout { ball: self.ball.map(|ball| ball.to_string()), ..Layout::flat(&self.board, self.turn) }
    }

    fn compose(layout: &Layout) -> String {
        let ball = layout.ball.as_deref().unwrap_or("-");
        format!("{} {} {ball}", layout.chart(8, |_, _| false), layout.turn.char())
    }

    fn check(&self) -> Option<String> {
        None
    }

    fn routes(&self, mv: Move) -> Vec<Vec<Step>> {
        let kick = mv.kick().map(|target| {
            let kind = if goal_of(self.turn).contains(target) { Step::OwnGoal } else { Step::Kick };
            kind(target.to_string())
        });
        let pick = Step::Pick(mv.from().to_string());
        vec![match kick {
            None if mv == Move::NOTHING => vec![Step::Say("Pass")],
            Some(placing) if self.ball.is_none() => vec![placing],
            Some(kick) if !mv.moves_a_man() => vec![pick, Step::Say("Kick without moving"), kick],
            _ => {
                let mut could_kick = false;
                self.generate(mv.from().into(), mv.to().into(), |other| could_kick |= other.kick().is_some());
                let last = kick.or(could_kick.then_some(Step::Say("End the turn without kicking")));
                [pick, Step::arrival(mv.to(), self.captures(mv))].into_iter().chain(last).collect()
            }
        }]
    }

    fn journeys(&self, mv: Move) -> Vec<[String; 2]> {
        let (man, ball) =
            (mv.moves_a_man().then(|| [mv.from(), mv.to()]), mv.kick().map(|target| [mv.to(), target]));
        man.into_iter().chain(ball).map(|ends| ends.map(|square| square.to_string())).collect()
    }
}
