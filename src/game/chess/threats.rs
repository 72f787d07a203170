//! Which kinds of men attack and guard each man, as inputs of the network.
//!
//! A threat is a man other than a king, his square, and the side and role of a man who bears on it. Leaving out
//! where that one stands keeps the inputs few, and lets bitboards tell which of them a move has changed.
//! Changing their numbers changes what every saved network means.

use shakmaty::{Bitboard, ByColor, Color, Role, attacks};

use super::board::Placement;
use super::reach::Reach;
use crate::game::Threats;

/// By whether the two men are enemies, the role of him who bears on the other, and that one's role, colour
/// and square. The last two are the low seven bits, so that a view needs only to flip some.
pub const THREATS: usize = 2 * 6 * 5 * 2 * 64;

/// The men, and those of them that each kind of man bears on: all that an accumulator depends on.
#[derive(Clone, Copy, Default)]
pub struct Contacts {
    pub men: Placement,
    /// Black's six roles, and then White's.
    targets: [Bitboard; 12],
}

impl Contacts {
    #[inline(always)]
    pub fn new(men: &Placement, reach: ByColor<&Reach>) -> Self {
        let targets = [Color::Black, Color::White].map(
            #[inline(always)]
            |side| {
                let Reach { pawns, knights, bishops, rooks, queens, .. } = *reach[side];
                [pawns, knights, bishops, rooks, queens, attacks::king_attacks(men.king(side))]
            },
        );
        let victims = men.occupied() & !men.role(Role::King);
        Self { men: *men, targets: std::array::from_fn(|kind| targets[kind / 6][kind % 6] & victims) }
    }

    /// Adds to `found` the threats that hold here and not in `other`, numbered as White sees them unmirrored.
    /// `unchanged` has the squares on which both have the same man.
    #[inline(always)]
    pub fn threats_beyond(&self, other: &Self, unchanged: Bitboard, found: &mut Threats) {
        let (mut left, mut kinds) = ([0; 16], 0_u32);
        for (kind, (&here, &there)) in self.targets.iter().zip(&other.targets).enumerate() {
            left[kind] = (here & !(there & unchanged)).0;
            kinds |= u32::from(left[kind] != 0) << kind;
        }
        // One loop for all kinds, since the end of each loop is mispredicted.
        while kinds != 0 {
            let kind = kinds.trailing_zeros() as usize % 16;
            let square = shakmaty::Square::new(left[kind].trailing_zeros() % 64);
            left[kind] &= left[kind] - 1;
            kinds ^= u32::from(left[kind] == 0) << kind;
            let is_black = usize::from(self.men.side(Color::Black).contains(square));
            let (enemies, role) = (usize::from((kind >= 6) == (is_black == 1)), kind % 6);
            let number = ((enemies * 6 + role) * 5 + self.men.role_number(square)) * 2 + is_black;
            found.push((number * 64 + square as usize) as u16);
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;

    use super::*;
    use crate::game::chess::Board;
    use crate::game::chess::testing::position;

    fn contacts(fen: &str) -> Contacts {
        let men = Board::from(&position(fen)).men;
        Contacts::new(&men, ByColor::new_with(|side| Reach::of(&men, side)).as_ref())
    }

    /// Whether they are enemies, both roles from 0, and the square.
    fn beyond(here: &Contacts, other: &Contacts) -> Vec<(u16, u16, u16, Square)> {
        let mut found = Threats::new();
        here.threats_beyond(other, !here.men.changes(&other.men), &mut found);
        found.iter().map(|n| (n / 3840, n / 640 % 6, n / 128 % 5, Square::new(u32::from(n % 64)))).collect()
    }

    #[test]
    fn a_move_changes_the_threats_by_and_on_its_man_and_those_through_his_squares() {
        let (before, after) = (contacts("4k3/q7/8/8/N7/8/8/R3K3 w"), contacts("4k3/q7/1N6/8/8/8/8/R3K3 b"));
        let on_the_knight = [(1, 4, 1, Square::A4), (0, 3, 1, Square::A4)];
        assert_eq!(beyond(&before, &Contacts::default()), on_the_knight);
        assert_eq!(beyond(&before, &after), on_the_knight);
        assert_eq!(
            beyond(&after, &before),
            [(1, 4, 3, Square::A1), (1, 4, 1, Square::B6), (1, 3, 4, Square::A7)]
        );
    }
}
