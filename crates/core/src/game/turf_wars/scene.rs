//! Turf Wars on a screen.

use shakmaty::{Role, Square};

use super::{GOALS, Move, TurfWars, goal_of, value};
use crate::game::scene::objection;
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

    /// The ball, if the side that has just moved could score next.
    fn check(&self) -> Option<String> {
        self.ball
            .filter(|_| self.scorer().is_none() && self.has_shot(!self.turn))
            .map(|ball| ball.to_string())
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

    fn objection(&self, tried: &[&str]) -> Option<&'static str> {
        let Some(ball) = self.ball else {
            return Some("Black begins by placing the ball on one of the four centre squares.");
        };
        let last: Square = tried.last()?.parse().ok()?;
        Some(match (tried.len(), self.board.color_at(last)) {
            (1, None) if last == ball => {
                "The ball moves only with a piece, or by its kick. Move a piece onto it."
            }
            (1, Some(side)) if last == ball && side != self.turn => {
                "To win the ball, capture the piece that holds it."
            }
            (2, _) if tried[0] == ball.to_string() => {
                "That piece cannot go there. A kick also goes only the way that the kicker moves."
            }
            (3, Some(_)) if GOALS.contains(last) => "A kick cannot land on a piece that stands in a goal.",
            (3, Some(side)) if side != self.turn => "A kick cannot land on an opponent.",
            (3, _) => "The ball goes the way that the kicker moves, and only a knight's flies over pieces.",
            _ => return objection(self, tried, |_, _| false),
        })
    }

    fn caution(&self, tried: &[&str]) -> Option<&'static str> {
        let ([from, to], ball) =
            (<[&str; 2]>::try_from(tried).ok()?.map(|name| name.parse().ok()), self.ball);
        let is_carried_in = [from, to].contains(&ball) && goal_of(!self.turn).contains(to?);
        is_carried_in.then_some("Carrying the ball into the goal scores nothing. It must be kicked in.")
    }
}
