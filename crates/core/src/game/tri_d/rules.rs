//! Tri-D chess for a referee, and its moves as text.

use rand::RngExt;
use shakmaty::{Color, Role};

use super::fen::{self, RANKS};
use super::{Move, TriD};
use crate::game::chess::{FIFTY_MOVES, value};
use crate::game::spelling::{Spelling, find_named};
use crate::game::{Ending, Parsed, PositionError, Random, Rule, Rules, Variant};

const BETA: &str = "r*q4k*r*/p*p*nbbnp*p*/2p*p*p*p*2/8/8/8/8/8/8/8/8/8/8/8/8/2P*P*P*P*2/P*P*NBBNP*P*/R*Q4K*R* c2u,f2u,c17u,f17u w - 0 1";
const ALPHA: &str = "rn4nr/p*p*bqkbp*p*/2p*p*p*p*2/8/8/8/8/8/8/8/8/8/8/8/8/2P*P*P*P*2/P*P*BQKBP*P*/RN4NR c2u,f2u,c17u,f17u w - 0 1";

impl TriD {
    /// The starting position that the coin chooses: Alpha for heads, and Beta for tails.
    pub(super) fn tossed(heads: bool) -> Self {
        fen::read(if heads { ALPHA } else { BETA }).expect("a starting position is legal").position
    }

    /// A move's text without its promotion.
    fn route(mv: Move) -> String {
        match mv.berths() {
            Some((from, to)) => format!("@{}{to}", from.peg_square()),
            None => format!("{}{}", mv.from(), mv.to()),
        }
    }

    fn spelling(&self, mv: Move) -> Spelling {
        let suffix = mv.promotion().map(|role| format!("={}", role.upper_char())).unwrap_or_default();
        match self.role_at(mv.from()).filter(|_| mv.berths().is_none()) {
            None => Spelling::Fixed(Self::route(mv) + &suffix),
            Some(_) if self.is_castling(mv) => {
                Spelling::Fixed(if mv.to().chart().0 == 7 { "O-O" } else { "O-O-O" }.into())
            }
            Some(role) => Spelling::Step {
                role,
                from: mv.from().to_string(),
                victim: self.victim_spot(mv).and_then(|spot| self.role_at(spot)),
                to: mv.to().to_string(),
                suffix,
            },
        }
    }

    #[inline]
    pub(super) fn has_only_kings(&self) -> bool {
        self.occupied().without(self.kings.white).without(self.kings.black).is_empty()
    }
}

impl Rules for TriD {
    type Move = Move;

    const NAME: &'static str = "trid";
    const EPD_FIELDS: usize = 4;

    fn start(_: Variant) -> Self {
        Self::tossed(false)
    }

    fn random_start(_: Variant, random: &mut Random) -> Self {
        Self::tossed(random.random())
    }

    fn after_toss(heads: bool) -> Option<Self> {
        Some(Self::tossed(heads))
    }

    fn parse(text: &str, _: Variant) -> Result<Parsed<Self>, PositionError> {
        fen::read(text).map_err(|cause| PositionError::bad_fen(text, &cause))
    }

    fn fen(&self) -> String {
        fen::write(self)
    }

    fn diagram(&self) -> Vec<String> {
        let cell = |file: u8, rank: u8| {
            self.square(file, rank).map_or('-', |spot| self.piece_at(spot).map_or('.', |piece| piece.char()))
        };
        let row = |rank: u8| {
            (0..8).fold(format!("{:02}", rank + 1), |row, file| format!("{row} {}", cell(file, rank)))
        };
        let boards = format!("Attack boards: {}", self.boards.map(|berth| berth.to_string()).join(" "));
        (0..RANKS).rev().map(row).chain(["++ a b c d e f g h".into(), boards]).collect()
    }

    fn variant(&self) -> Variant {
        Variant::TriD
    }

    fn turn(&self) -> Color {
        self.turn
    }

    fn move_number(&self) -> u32 {
        self.move_number
    }

    fn key(&self) -> u64 {
        self.key
    }

    fn reversible_plies(&self) -> u32 {
        self.reversible_plies
    }

    fn with_fresh_clock(&self) -> Self {
        let mut position = self.clone();
        position.reversible_plies = 0;
        position
    }

    fn material(&self) -> u32 {
        self.men(self.occupied()).map(|(_, piece)| value(piece.role) as u32 / 100).sum()
    }

    fn is_bare(&self, side: Color) -> bool {
        self.sides[side].len() == 1
    }

    fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.generate::<true>(|mv| moves.push(mv));
        moves
    }

    fn play(&mut self, mv: Move) {
        self.apply(mv);
    }

    fn passed(&self) -> Option<Self> {
        let mut position = self.clone();
        position.hand_over(None, false);
        (!self.in_check).then_some(position)
    }

    fn ending(&self) -> Option<Ending> {
        Some(match self.has_legal_move() {
            false if self.in_check => Ending::win(!self.turn, Rule::Checkmate),
            false => Ending::draw(Rule::Stalemate),
            true if self.has_only_kings() => Ending::draw(Rule::InsufficientMaterial),
            true if self.reversible_plies >= FIFTY_MOVES => Ending::draw(Rule::FiftyMoves),
            true => return None,
        })
    }

    fn can_win(&self, side: Color) -> bool {
        !self.is_bare(side)
    }

    fn parse_move(&self, text: &str) -> Option<Move> {
        let from_its_file = |mv: &Move| text.starts_with(['@', char::from(b'a' + mv.from().chart().0)]);
        let is_named = |&mv: &Move| self.move_text(mv).eq_ignore_ascii_case(text);
        self.legal_moves().into_iter().filter(from_its_file).find(is_named)
    }

    fn move_text(&self, mv: Move) -> String {
        Self::route(mv).chars().chain(mv.promotion().map(Role::char)).collect()
    }

    fn moves_named(&self, text: &str) -> Vec<Move> {
        find_named(text, self.legal_moves().into_iter().map(|mv| (mv, self.spelling(mv))))
    }

    fn san(&self, mv: Move) -> String {
        let rivals = self.legal_moves().into_iter().filter(|&rival| rival != mv && rival.to() == mv.to());
        let after = self.after(mv);
        let mark = if !after.in_check {
            ""
        } else if after.has_legal_move() {
            "+"
        } else {
            "#"
        };
        self.spelling(mv).among(rivals.map(|rival| self.spelling(rival))) + mark
    }
}
