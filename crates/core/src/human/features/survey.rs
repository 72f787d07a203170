//! What a person takes in from a board at once: what attacks what, and what can be won.

use shakmaty::{Bitboard, Board, ByColor, ByRole, Color, Role, Square, attacks};

use crate::game::chess::value;

/// A board, with the attacks on it.
#[derive(Clone)]
pub struct Survey {
    pub board: Board,
    /// What the man on each square attacks.
    attacks: [Bitboard; 64],
    reach: ByColor<ByRole<Bitboard>>,
    /// What the opponent wins by the exchange on each square.
    perils: [i16; 64],
    /// The men for which that is anything.
    pub en_prise: Bitboard,
}

/// The listed value, but a king is worth more than everything.
fn worth(role: Role) -> i32 {
    if role == Role::King { 5000 } else { value(role) }
}

impl Survey {
    pub fn new(board: &Board) -> Self {
        let mut survey = Self {
            board: board.clone(),
            attacks: [Bitboard::EMPTY; 64],
            reach: ByColor::default(),
            perils: [0; 64],
            en_prise: Bitboard::EMPTY,
        };
        for (square, piece) in board {
            survey.attacks[square as usize] = attacks::attacks(square, piece, board.occupied());
            *survey.reach.get_mut(piece.color).get_mut(piece.role) |= survey.attacks[square as usize];
        }
        for side in Color::ALL {
            for square in survey.reach(!side) & board.by_color(side) & !board.kings() {
                let peril = exchange(board, square, !side, board.occupied(), survey.value_at(square));
                survey.perils[square as usize] = peril as i16;
                survey.en_prise.set(square, peril > 0);
            }
        }
        survey
    }

    pub fn attacks(&self, square: Square) -> Bitboard {
        self.attacks[square as usize]
    }

    pub fn reach(&self, side: Color) -> Bitboard {
        self.reach.get(side).iter().fold(Bitboard::EMPTY, |all, &some| all | some)
    }

    pub fn pawn_reach(&self, side: Color) -> Bitboard {
        self.reach.get(side).pawn
    }

    pub fn attackers(&self, square: Square, side: Color) -> Bitboard {
        self.board.attacks_to(square, side, self.board.occupied())
    }

    pub fn cheapest_attacker(&self, square: Square, side: Color) -> Option<Role> {
        self.reach.get(side).find(|reach| reach.contains(square))
    }

    pub fn peril(&self, square: Square) -> i32 {
        self.perils[square as usize].into()
    }

    pub fn worst_peril(&self, among: Bitboard) -> i32 {
        (among & self.en_prise).into_iter().map(|square| self.peril(square)).max().unwrap_or(0)
    }

    pub fn value_at(&self, square: Square) -> i32 {
        self.board.role_at(square).map_or(0, value)
    }

    /// A bit for each role that is among some men.
    pub fn roles(&self, men: Bitboard) -> usize {
        Role::ALL
            .into_iter()
            .fold(0, |bits, role| 2 * bits + usize::from((men & self.board.by_role(role)).any()))
    }

    /// The squares that a man attacks and could go to without meeting a pawn.
    pub fn room(&self, square: Square, side: Color) -> i32 {
        (self.attacks(square) & !self.board.by_color(side) & !self.pawn_reach(!side)).count() as i32
    }

    /// The same for all of a side's pieces.
    pub fn mobility(&self, side: Color) -> i32 {
        (self.board.by_color(side) & !self.board.pawns())
            .into_iter()
            .map(|square| self.room(square, side))
            .sum()
    }

    /// The attacks of a side's men on the squares around the other king.
    pub fn pressure(&self, side: Color) -> i32 {
        let ring = self.board.king_of(!side).map_or(Bitboard::EMPTY, attacks::king_attacks);
        self.board.by_color(side).into_iter().map(|square| (self.attacks(square) & ring).count() as i32).sum()
    }

    /// The men of `side` that an enemy slider attacks with a greater one behind them.
    pub fn pinned(&self, side: Color) -> Bitboard {
        let (board, own) = (&self.board, self.board.by_color(side));
        let mut pinned = Bitboard::EMPTY;
        for slider in board.sliders() & !own {
            let (front, Some(piece)) = (self.attacks(slider) & own, board.piece_at(slider)) else { continue };
            let behind = attacks::attacks(slider, piece, board.occupied() ^ front) & own & !front;
            for target in behind & (board.rooks_and_queens() | board.kings()) {
                if board.role_at(target) > Some(piece.role) {
                    pinned |= attacks::between(slider, target) & front;
                }
            }
        }
        pinned
    }

    /// Whether no enemy pawn could stop a pawn of `side` on this square.
    pub fn is_passed(&self, square: Square, side: Color) -> bool {
        (self.board.pawns() & self.board.by_color(!side)).into_iter().all(|other| {
            other.file().distance(square.file()) > 1
                || side.relative_rank(other.rank()) <= side.relative_rank(square.rank())
        })
    }
}

/// What `side` wins by capturing a man worth `prize`, if both sides go on for as long as it pays.
fn exchange(board: &Board, square: Square, side: Color, occupied: Bitboard, prize: i32) -> i32 {
    let attackers = board.attacks_to(square, side, occupied) & occupied;
    let cheapest =
        Role::ALL.into_iter().find_map(|role| Some((role, (attackers & board.by_role(role)).first()?)));
    cheapest.map_or(0, |(role, from)| {
        (prize - exchange(board, square, !side, occupied.without(from), worth(role))).max(0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn survey(fen: &str) -> Survey {
        Survey::new(&fen.parse().unwrap())
    }

    #[test]
    fn a_man_is_en_prise_for_what_the_exchange_wins() {
        for (fen, peril) in [
            ("4k3/8/8/3n4/8/8/8/3RK3", 300),
            ("4k3/8/4p3/3n4/8/8/8/3RK3", 0),
            ("4k3/8/4p3/3n4/4P3/8/8/4K3", 200),
            ("8/8/4k3/3n4/8/8/3R4/3RK3", 300),
        ] {
            let survey = survey(fen);
            assert_eq!(
                (survey.peril(Square::D5), survey.en_prise.contains(Square::D5)),
                (peril, peril > 0),
                "{fen}"
            );
        }
    }

    #[test]
    fn a_pin_needs_a_greater_man_behind() {
        assert_eq!(survey("3qk3/8/5n2/6B1/8/8/8/4K3").pinned(Color::Black), Square::F6.into());
        assert_eq!(survey("3rk3/8/5n2/6Q1/8/8/8/4K3").pinned(Color::Black), Bitboard::EMPTY);
    }
}
