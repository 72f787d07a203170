//! Mating a bare king. As in chess the network is no guide there, but here the attack boards move the corners
//! about. So the king's room is measured instead.

use shakmaty::{Color, Role};

use super::{GEOMETRY, Spots, TriD};
use crate::game::CERTAIN_WIN;

/// The cost of each square that the bare king can reach within one step, two, three and four.
const ROOM_COSTS: [i32; 4] = [20, 8, 0, 3];
/// The cost of each step between the kings.
const DISTANCE_COST: i32 = 10;

impl TriD {
    /// Centipawns for the side to move, if one side has a bare king and the other can force mate.
    #[inline]
    pub(super) fn finishing_term(&self) -> Option<i32> {
        let loser = Color::ALL.into_iter().find(|&side| self.sides[side].len() == 1)?;
        let (king, hunters) = (self.kings[loser], self.sides[!loser]);
        let [knights, bishops, rooks, queens] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen]
            .map(|role| self.men(hunters).filter(|(_, piece)| piece.role == role).count());
        // The search finds no way to mate with a rook alone, or with bishops alone.
        if queens == 0 && rooks + usize::from(bishops > 0) + usize::from(knights > 0) < 2 {
            return None;
        }

        let attacked = self.men(hunters).flat_map(|(from, piece)| {
            let in_reach = (*GEOMETRY.reach(piece, from) & self.existing).iter();
            in_reach.filter(move |&to| self.attacks(piece, from, to, hunters))
        });
        let (free, mut room) = (self.existing & !attacked.collect::<Spots>(), Spots::NONE.with(king));
        let mut term = CERTAIN_WIN;
        for cost in ROOM_COSTS {
            room = room.iter().fold(room, |all, spot| all | *GEOMETRY.reach(loser.king(), spot) & free);
            term -= cost * room.len() as i32;
        }
        let [here, there] = [king, self.kings[!loser]].map(|spot| spot.place());
        let [x, y, z] = [0, 1, 2].map(|axis| i32::from(here[axis].abs_diff(there[axis])));
        term -= DISTANCE_COST * (x + y + z / 2);
        Some(if self.turn == loser { -term } else { term })
    }
}
