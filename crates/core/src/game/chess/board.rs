//! The position that the search plays on.

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{
    Bitboard, ByColor, ByRole, CastlingMode, CastlingSide, Color, Piece, Position, PositionErrorKinds, Rank,
    Role, Setup, Square,
};

use super::placement::Placement;
use super::reach::Reach;
use super::{Chess, Move, attacks, fen, value};
use crate::game::Rules;

/// Zobrist keys of the whole position and of parts of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    pub full: u64,
    pub pawns: u64,
    /// Knights, bishops and kings.
    pub minors: u64,
    /// Everything but pawns, by colour.
    pub non_pawns: [u64; 2],
}

/// A position, and what the search keeps asking about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub men: Placement,
    pub turn: Color,
    /// The rooks that may still castle.
    pub castling: Bitboard,
    /// Set only when a capture there is legal.
    pub en_passant: Option<Square>,
    pub reversible_plies: u32,
    pub head_count: u8,
    /// White's listed material less Black's.
    pub balance: i32,
    pub keys: Keys,
    /// What the side that is not to move attacks.
    pub threats: Reach,
    pub checkers: Bitboard,
    /// The mover's men that shield their king from a slider.
    pub pinned: Bitboard,
}

#[inline]
fn piece_key(piece: Piece, square: Square) -> u64 {
    Zobrist64::zobrist_for_piece(square, piece).0
}

#[inline]
fn turn_key() -> u64 {
    Zobrist64::zobrist_for_white_turn().0
}

/// Where king and rook stand after castling.
#[inline]
pub fn castled(king: Square, rook: Square, color: Color) -> (Square, Square) {
    let side = CastlingSide::from_king_side(king < rook);
    (side.king_to(color), side.rook_to(color))
}

impl From<&Chess> for Board {
    fn from(chess: &Chess) -> Self {
        let position = chess.as_shakmaty();
        let mut board = Self {
            men: Placement::EMPTY,
            turn: position.turn(),
            castling: position.castles().castling_rights(),
            en_passant: position.legal_ep_square(),
            reversible_plies: position.halfmoves(),
            head_count: 0,
            balance: 0,
            keys: Keys::default(),
            threats: Reach::default(),
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
        };
        for (square, piece) in position.board().iter() {
            board.toggle(piece, square);
            board.head_count += 1;
            board.balance += piece.color.fold_wb(1, -1) * value(piece.role);
        }
        board.keys.full = chess.key();
        board.survey();
        board
    }
}

impl Board {
    /// The same position, as Chess960 and at move 1.
    pub fn to_chess(self) -> Chess {
        let (by_role, by_color) =
            (ByRole::new_with(|role| self.men.role(role)), ByColor::new_with(|color| self.men.side(color)));
        let setup = Setup {
            board: shakmaty::Board::try_from_bitboards(by_role, by_color).expect("a square holds one man"),
            turn: self.turn,
            castling_rights: self.castling,
            ep_square: self.en_passant,
            halfmoves: self.reversible_plies,
            ..Setup::empty()
        };
        fen::validate(setup, CastlingMode::Chess960, PositionErrorKinds::IMPOSSIBLE_CHECK)
            .expect("legal moves lead to legal positions")
    }

    #[inline]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.men.role_at(square)
    }

    /// The role that a legal move starts with.
    #[inline]
    pub fn mover(&self, mv: Move) -> Role {
        self.role_at(mv.from()).unwrap_or(Role::King)
    }

    #[inline]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        mv.is_capture().then(|| self.role_at(mv.to()).unwrap_or(Role::Pawn))
    }

    /// The material that a move wins before any reply.
    #[inline]
    pub fn gain(&self, mv: Move) -> i32 {
        self.victim(mv).map_or(0, value) + mv.promotion().map_or(0, |role| value(role) - value(Role::Pawn))
    }

    /// The key after `mv`, if it is not a special move and changes no right.
    #[inline]
    pub fn key_after(&self, mv: Move) -> u64 {
        let piece = self.mover(mv).of(self.turn);
        let victim = self.role_at(mv.to()).map_or(0, |role| piece_key(role.of(!self.turn), mv.to()));
        self.keys.full ^ turn_key() ^ piece_key(piece, mv.from()) ^ piece_key(piece, mv.to()) ^ victim
    }

    /// Plays a legal move.
    #[inline]
    pub fn play(&mut self, mv: Move) {
        let (us, from, to, role) = (self.turn, mv.from(), mv.to(), self.mover(mv));
        self.drop_castling_rights(mv, role);
        self.balance += us.fold_wb(1, -1) * self.gain(mv);
        if let Some(victim) = self.victim(mv) {
            self.toggle(victim.of(!us), mv.victim_square());
            self.head_count -= 1;
        }
        self.toggle(role.of(us), from);
        if mv.is_castling() {
            let (king_to, rook_to) = castled(from, to, us);
            self.toggle(us.rook(), to);
            self.toggle(us.king(), king_to);
            self.toggle(us.rook(), rook_to);
        } else {
            self.toggle(mv.promotion().unwrap_or(role).of(us), to);
        }
        self.make_null_move();
        if role == Role::Pawn || mv.is_capture() {
            self.reversible_plies = 0;
        }
        if role == Role::Pawn && from.abs_diff(to) == 16 {
            self.offer_en_passant(to.xor(Square::A2));
        }
    }

    /// Hands the turn over.
    #[inline]
    pub fn make_null_move(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.keys.full ^= Zobrist64::zobrist_for_en_passant_file(square.file()).0;
        }
        self.turn = !self.turn;
        self.keys.full ^= turn_key();
        self.reversible_plies = self.reversible_plies.saturating_add(1);
        self.survey();
    }

    /// Neither side can mate, however badly the other plays.
    #[inline]
    pub fn is_dead(&self) -> bool {
        let (knights, bishops) = (self.men.role(Role::Knight), self.men.role(Role::Bishop));
        let one_shade =
            (bishops & Bitboard::DARK_SQUARES).is_empty() || (bishops & Bitboard::LIGHT_SQUARES).is_empty();
        (self.men.role(Role::Pawn) | self.men.straight_sliders()).is_empty()
            && (self.head_count <= 3 || knights.is_empty() && one_shade)
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.men.toggle(piece, square);
        let key = piece_key(piece, square);
        let key_if = |condition: bool| std::hint::select_unpredictable(condition, key, 0);
        self.keys.full ^= key;
        self.keys.pawns ^= key_if(piece.role == Role::Pawn);
        self.keys.minors ^= key_if(matches!(piece.role, Role::Knight | Role::Bishop | Role::King));
        self.keys.non_pawns[piece.color as usize] ^= key_if(piece.role != Role::Pawn);
    }

    #[inline]
    fn drop_castling_rights(&mut self, mv: Move, role: Role) {
        let home = if role == Role::King { self.turn.backrank().into() } else { Bitboard::EMPTY };
        let lost = self.castling & home.with(mv.from()).with(mv.to());
        self.castling ^= lost;
        for rook in lost {
            let color = Color::from_white(rook.rank() == Rank::First);
            let side = CastlingSide::from_king_side(self.men.king(color) < rook);
            self.keys.full ^= Zobrist64::zobrist_for_castling_right(color, side).0;
        }
    }

    fn offer_en_passant(&mut self, square: Square) {
        if self.en_passant_capturers(square).any() {
            self.en_passant = Some(square);
            self.keys.full ^= Zobrist64::zobrist_for_en_passant_file(square.file()).0;
        }
    }

    /// Works out the threats, checkers and pins that face the side to move.
    #[inline]
    fn survey(&mut self) {
        let (men, them) = (&self.men, !self.turn);
        let king = men.king(self.turn);
        let occupied = men.occupied().without(king);
        self.threats = Reach::of(men, them);
        self.checkers = attacks::pawn_attacks(self.turn, king) & men.pieces(them, Role::Pawn)
            | attacks::knight_attacks(king) & men.pieces(them, Role::Knight);
        self.pinned = Bitboard::EMPTY;
        for slider in men.sliders_aimed_at(king) & men.side(them) {
            let shields = attacks::between(king, slider) & occupied;
            if shields.is_empty() {
                self.checkers.add(slider);
            } else if !shields.more_than_one() {
                self.pinned |= shields & men.side(self.turn);
            }
        }
    }
}
