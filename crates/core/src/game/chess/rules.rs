//! The rules of chess, by way of shakmaty.

use rand::RngExt;
use shakmaty::fen::Fen;
use shakmaty::san::{San, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{
    Bitboard, CastlingMode, Color, EnPassantMode, File, Position, PositionErrorKinds as Faults, Rank, Setup,
    Square,
};

use super::{Chess, Move, fen, value};
use crate::game::spelling::{Spelling, find_named};
use crate::game::{Ending, Parsed, PositionError, Random, Rule, Rules, Variant};

/// Reversible plies after which the fifty-move rule draws the game.
pub const FIFTY_MOVES: u32 = 100;

impl Chess {
    fn from_board(board: shakmaty::Board, variant: Variant) -> Self {
        let castling_rights = board.rooks() & Bitboard::BACKRANKS;
        let setup = Setup { board, castling_rights, ..Setup::empty() };
        fen::validate(setup, castling_mode(variant), Faults::empty()).expect("a starting position is legal")
    }
}

fn castling_mode(variant: Variant) -> CastlingMode {
    CastlingMode::from_chess960(variant == Variant::Chess960)
}

impl Rules for Chess {
    type Move = Move;

    const NAME: &'static str = "chess";
    const EPD_FIELDS: usize = 4;

    fn start(variant: Variant) -> Self {
        Self::from_board(shakmaty::Board::new(), variant)
    }

    fn random_start(variant: Variant, random: &mut Random) -> Self {
        if variant == Variant::Chess960 {
            Self::from_board(shakmaty::Board::chess960(random.random_range(0..960)), variant)
        } else {
            Self::start(variant)
        }
    }

    fn parse(text: &str, variant: Variant) -> Result<Parsed<Self>, PositionError> {
        fen::parse(text, castling_mode(variant), Faults::empty())
    }

    fn parse_composed(text: &str, variant: Variant) -> Result<Parsed<Self>, PositionError> {
        fen::parse(text, castling_mode(variant), Faults::IMPOSSIBLE_CHECK)
    }

    fn fen(&self) -> String {
        Fen::from_position(&self.0, EnPassantMode::Legal).to_string()
    }

    fn diagram(&self) -> Vec<String> {
        let row = |rank: Rank| {
            let cell =
                |file| self.0.board().piece_at(Square::from_coords(file, rank)).map_or('.', |p| p.char());
            File::ALL.into_iter().fold(rank.to_string(), |row, file| format!("{row} {}", cell(file)))
        };
        Rank::ALL.into_iter().rev().map(row).chain(["+ a b c d e f g h".into()]).collect()
    }

    /// In Stockfish's layout, which its wrappers parse.
    fn picture(&self) -> Vec<String> {
        let rule = format!(" {}+", "+---".repeat(8));
        let row = |rank: Rank| {
            let cell =
                |file| self.0.board().piece_at(Square::from_coords(file, rank)).map_or(' ', |p| p.char());
            format!("{} | {rank}", File::ALL.map(|file| format!(" | {}", cell(file))).concat())
        };
        let board = Rank::ALL.into_iter().rev().flat_map(|rank| [rule.clone(), row(rank)]);
        let checkers: Vec<String> = self.0.checkers().into_iter().map(|square| square.to_string()).collect();
        let facts = [
            format!("Fen: {}", self.fen()),
            format!("Key: {:016X}", self.key()),
            format!("Checkers: {}", checkers.join(" ")),
        ];
        board
            .chain([rule.clone(), File::ALL.map(|file| format!("   {file}")).concat(), String::new()])
            .chain(facts)
            .collect()
    }

    fn mirrored(&self) -> Option<Self> {
        let setup = self.0.to_setup(EnPassantMode::Legal).into_mirrored();
        fen::validate(setup, self.0.castles().mode(), Faults::empty()).ok()
    }

    fn is_check(&self) -> bool {
        self.0.is_check()
    }

    fn variant(&self) -> Variant {
        if self.0.castles().mode().is_chess960() { Variant::Chess960 } else { Variant::Chess }
    }

    fn turn(&self) -> Color {
        self.0.turn()
    }

    fn move_number(&self) -> u32 {
        self.0.fullmoves().get()
    }

    fn key(&self) -> u64 {
        self.0.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0
    }

    /// Polyglot counts an en passant file whenever a pawn stands ready, even if it may not capture.
    fn book_key(&self) -> u64 {
        self.0.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0
    }

    fn reversible_plies(&self) -> u32 {
        self.0.halfmoves()
    }

    fn with_fresh_clock(&self) -> Self {
        let setup = Setup { halfmoves: 0, ..self.0.to_setup(EnPassantMode::Legal) };
        fen::validate(setup, self.0.castles().mode(), Faults::empty()).unwrap_or_else(|_| self.clone())
    }

    fn material(&self) -> u32 {
        self.0.board().iter().map(|(_, piece)| value(piece.role) as u32 / 100).sum()
    }

    fn is_bare(&self, side: Color) -> bool {
        !self.0.board().by_color(side).more_than_one()
    }

    fn legal_moves(&self) -> Vec<Move> {
        self.0.legal_moves().into_iter().map(Move::from_shakmaty).collect()
    }

    fn play(&mut self, mv: Move) {
        self.0.play_unchecked(mv.to_shakmaty(self.0.board()));
    }

    fn passed(&self) -> Option<Self> {
        let mut setup = self.0.to_setup(EnPassantMode::Legal);
        setup.halfmoves = setup.halfmoves.saturating_add(1);
        setup.fullmoves = setup.fullmoves.saturating_add(setup.turn.is_black().into());
        fen::validate(setup.into_swapped_turn(), self.0.castles().mode(), Faults::empty()).ok()
    }

    fn ending(&self) -> Option<Ending> {
        Some(match self.0.legal_moves().is_empty() {
            true if self.0.is_check() => Ending::win(!self.0.turn(), Rule::Checkmate),
            true => Ending::draw(Rule::Stalemate),
            false if self.0.is_insufficient_material() => Ending::draw(Rule::InsufficientMaterial),
            false if self.0.halfmoves() >= FIFTY_MOVES => Ending::draw(Rule::FiftyMoves),
            false => return None,
        })
    }

    fn can_win(&self, side: Color) -> bool {
        !self.0.has_insufficient_material(side)
    }

    fn parse_move(&self, text: &str) -> Option<Move> {
        text.parse::<UciMove>().ok()?.to_move(&self.0).ok().map(Move::from_shakmaty)
    }

    fn move_text(&self, mv: Move) -> String {
        mv.to_shakmaty(self.0.board()).to_uci(self.0.castles().mode()).to_string()
    }

    /// Strict SAN is the usual case, and much the quickest. Its `P` could be a Dutch knight.
    fn moves_named(&self, text: &str) -> Vec<Move> {
        let strict = text.parse::<San>().ok().filter(|_| !text.starts_with('P'));
        if let Some(mv) = strict.and_then(|san| san.to_move(&self.0).ok()) {
            return vec![Move::from_shakmaty(mv)];
        }
        let spelt = |mv| spellings(mv, self.turn()).map(move |spelling| (Move::from_shakmaty(mv), spelling));
        find_named(text, self.0.legal_moves().into_iter().flat_map(spelt))
    }

    fn san(&self, mv: Move) -> String {
        SanPlus::from_move(self.0.clone(), mv.to_shakmaty(self.0.board())).to_string()
    }
}

/// Castling may also be written as the king's move, where no ordinary one looks the same.
fn spellings(mv: shakmaty::Move, mover: Color) -> impl Iterator<Item = Spelling> {
    let castling = mv.castling_side();
    let to = castling.map_or(mv.to(), |side| side.king_to(mover));
    let step =
        mv.from().filter(|from| castling.is_none() || from.distance(to) > 1).map(|from| Spelling::Step {
            role: mv.role(),
            from: from.to_string(),
            victim: mv.capture(),
            to: to.to_string(),
            suffix: mv.promotion().map(|role| format!("={}", role.upper_char())).unwrap_or_default(),
        });
    castling.map(|side| Spelling::Fixed(San::Castle(side).to_string())).into_iter().chain(step)
}
