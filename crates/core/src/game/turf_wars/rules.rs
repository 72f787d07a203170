//! Turf Wars for a referee, and its notation.

use shakmaty::{Bitboard, Board, Color, File, Rank, Role, Square};

use super::{GOALS, Move, TurfWars, value};
use crate::game::notation::{Placed, read_board, read_turn, write_board};
use crate::game::spelling::{Spelling, find_named};
use crate::game::{Ending, Parsed, PositionError, Random, Rule, Rules, Variant};
use crate::text::quote;

fn square(file: u8, rank: u8) -> Square {
    Square::from_coords(File::new(file.into()), Rank::new(rank.into()))
}

fn read(text: &str) -> Result<TurfWars, String> {
    let [board, turn, ball] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err("it needs three fields: the board, the side to move, and the ball's square or -".into());
    };
    let (men, turn) = (read_board(board, 8)?, read_turn(turn)?);
    if men.iter().any(|man| man.piece.role == Role::Pawn || man.starred) {
        return Err("Turf Wars has no pawns, and no *".into());
    }
    let ball = match ball {
        "-" if turn.is_white() => return Err("White cannot move before Black has placed the ball".into()),
        "-" => None,
        name => Some(
            name.parse()
                .map_err(|_| format!("the ball's square must be like d4, or -, not {}", quote(name)))?,
        ),
    };
    Ok(TurfWars::new(
        men.into_iter().map(|Placed { file, rank, piece, .. }| (square(file, rank), piece)),
        ball,
        turn,
    ))
}

fn kick_text(mv: Move) -> String {
    mv.kick().map(|target| format!("@{target}")).unwrap_or_default()
}

impl TurfWars {
    fn spelling(&self, mv: Move) -> Spelling {
        match self.board.role_at(mv.from()).filter(|_| mv.moves_a_man()) {
            Some(role) => Spelling::Step {
                role,
                from: mv.from().to_string(),
                victim: self.board.role_at(mv.to()),
                to: mv.to().to_string(),
                suffix: kick_text(mv),
            },
            None if mv == Move::NOTHING => Spelling::Fixed("--".into()),
            None => Spelling::Fixed(kick_text(mv)),
        }
    }

    fn legal_moves_between(&self, origins: Bitboard, destinations: Bitboard) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.scorer().is_none() {
            self.generate(origins, destinations, |mv| moves.push(mv));
        }
        moves
    }
}

impl Rules for TurfWars {
    type Move = Move;

    const NAME: &'static str = "turfwars";
    const EPD_FIELDS: usize = 3;
    /// Only a goal or the whistle ends a point.
    const REPETITION_DRAWS: bool = false;
    const LONGEST_GAME: usize = 200;
    /// The placing of the ball, and a turn each. Men attack one another from the start, so more would lose one.
    const OPENING_PLIES: usize = 3;

    fn start(_: Variant) -> Self {
        Self::new(Board::new().into_iter().filter(|(_, piece)| piece.role != Role::Pawn), None, Color::Black)
    }

    fn random_start(variant: Variant, _: &mut Random) -> Self {
        Self::start(variant)
    }

    fn parse(text: &str, _: Variant) -> Result<Parsed<Self>, PositionError> {
        let position = read(text).map_err(|cause| PositionError::bad_fen(text, &cause))?;
        Ok(Parsed { position, repair: None })
    }

    fn fen(&self) -> String {
        let board =
            write_board(8, |file, rank| self.board.piece_at(square(file, rank)).map(|piece| (piece, false)));
        format!("{board} {} {}", self.turn.char(), self.ball.map_or("-".into(), |ball| ball.to_string()))
    }

    fn diagram(&self) -> Vec<String> {
        let cell = |square: Square| match self.board.piece_at(square) {
            Some(piece) => piece.char(),
            None if self.ball == Some(square) => 'o',
            None if GOALS.contains(square) => '_',
            None => '.',
        };
        let row = |rank: u8| {
            (0..8).fold((rank + 1).to_string(), |row, file| format!("{row} {}", cell(square(file, rank))))
        };
        let ball = self.ball.map_or("The ball is not placed".into(), |ball| format!("The ball is on {ball}"));
        (0..8).rev().map(row).chain(["+ a b c d e f g h".into(), ball]).collect()
    }

    fn variant(&self) -> Variant {
        Variant::TurfWars
    }

    fn turn(&self) -> Color {
        self.turn
    }

    fn move_number(&self) -> u32 {
        self.move_number
    }

    fn key(&self) -> u64 {
        self.hash()
    }

    fn reversible_plies(&self) -> u32 {
        self.turns_since_capture
    }

    fn material(&self) -> u32 {
        self.board.iter().map(|(_, piece)| value(piece.role) as u32 / 100).sum()
    }

    fn legal_moves(&self) -> Vec<Move> {
        self.legal_moves_between(Bitboard::FULL, Bitboard::FULL)
    }

    fn play(&mut self, mv: Move) {
        self.apply(mv);
    }

    /// A turn cannot be skipped. A side with nothing to play has [`Move::NOTHING`].
    fn passed(&self) -> Option<Self> {
        None
    }

    fn ending(&self) -> Option<Ending> {
        let rule = |side: Color| if side == self.turn { Rule::OwnGoal } else { Rule::Goal };
        self.scorer().map(|side| Ending::win(side, rule(side)))
    }

    /// Either side's men can score for either side.
    fn can_win(&self, _: Color) -> bool {
        self.board.occupied().any()
    }

    fn parse_move(&self, text: &str) -> Option<Move> {
        let named = |range| {
            text.get(range)
                .and_then(|name: &str| name.parse::<Square>().ok())
                .map_or(Bitboard::FULL, Bitboard::from)
        };
        self.legal_moves_between(named(0..2), named(2..4)).into_iter().find(|&mv| self.move_text(mv) == text)
    }

    fn move_text(&self, mv: Move) -> String {
        match mv {
            Move::NOTHING => "0000".into(),
            _ if mv.moves_a_man() => format!("{}{}{}", mv.from(), mv.to(), kick_text(mv)),
            _ => kick_text(mv),
        }
    }

    fn moves_named(&self, text: &str) -> Vec<Move> {
        let possible = self.legal_moves().into_iter().filter(|mv| text.contains(&kick_text(*mv)));
        find_named(text, possible.map(|mv| (mv, self.spelling(mv))))
    }

    fn san(&self, mv: Move) -> String {
        let rivals = self.legal_moves_between(!Bitboard::from(mv.from()), mv.to().into());
        let rivals = rivals.into_iter().filter(|&rival| rival != mv).map(|rival| self.spelling(rival));
        self.spelling(mv).among(rivals) + if mv.kicks_into(GOALS) { "#" } else { "" }
    }
}
