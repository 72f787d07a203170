//! A Tri-D position as text.

use shakmaty::{Color, Role};

use super::{Berth, Move, Spot, TriD};
use crate::game::Parsed;
use crate::game::notation::{Placed, read_board, read_turn, write_board};
use crate::text::quote;

pub const RANKS: u8 = 18;

pub fn write(position: &TriD) -> String {
    let man = |spot: Spot| Some((position.piece_at(spot)?, position.unmoved.contains(spot)));
    let chart = write_board(RANKS, |file, rank| man(position.square(file, rank)?));
    let boards = position.boards.map(|berth| berth.to_string()).join(",");
    let step = position.double_step.map_or("-".into(), |mv| format!("{}{}", mv.from(), mv.to()));
    format!(
        "{chart} {boards} {} {step} {} {}",
        position.turn.char(),
        position.reversible_plies,
        position.move_number
    )
}

/// The fields after the side to move may be left out, as in chess.
pub fn read(text: &str) -> Result<Parsed<TriD>, String> {
    let fields: Vec<&str> = text.split_whitespace().collect();
    let ([chart, boards, turn, ..], ..=6) = (&fields[..], fields.len()) else {
        return Err(
            "it needs the chart, the attack boards, the side to move, the double step and two counters"
                .into(),
        );
    };
    let (men, mut repairs) = (read_board(chart, RANKS)?, Vec::new());
    let mut position = TriD::empty(read_boards(boards)?, read_turn(turn)?);
    for &man @ Placed { file, rank, piece, starred } in &men {
        let name = format!("{}{}", char::from(b'a' + file), rank + 1);
        let spot =
            position.square(file, rank).ok_or(format!("a man stands on {name}, where there is no square"))?;
        if piece.role == Role::Pawn && spot.promotes(piece.color) {
            return Err(format!("a pawn stands on {name}, where it would have promoted"));
        }
        if starred && !may_be_unmoved(man) && repairs.is_empty() {
            repairs.push("dropped castling rights that the position does not allow");
        }
        position.put(spot, piece, starred && may_be_unmoved(man));
    }
    if Color::ALL.iter().any(|side| men.iter().filter(|man| man.piece == side.king()).count() != 1) {
        return Err("each side needs exactly one king".into());
    }
    if position.is_checked(!position.turn) {
        return Err("the side that is not to move is in check".into());
    }
    if let Some(step) = fields.get(3).filter(|&&step| step != "-") {
        position.double_step = read_double_step(&position, step)?;
        repairs.extend(
            position.double_step.is_none().then_some("cleared an en passant step that no pawn can have made"),
        );
    }
    position.reversible_plies = read_counter(fields.get(4))?;
    position.move_number = read_counter(fields.get(5))?.max(1);
    position.settle();
    Ok(Parsed {
        position,
        repair: (!repairs.is_empty()).then(|| format!("{} in {}", repairs.join(" and "), quote(text))),
    })
}

fn may_be_unmoved(Placed { file, rank, piece, .. }: Placed) -> bool {
    let at_home = rank == piece.color.fold_wb(0, RANKS - 1);
    matches!(
        (piece.role, file, at_home),
        (Role::Pawn, ..) | (Role::King, 6, true) | (Role::Rook, 0 | 7, true)
    )
}

fn read_boards(text: &str) -> Result<[Berth; 4], String> {
    let read = |name: &str| {
        Berth::all()
            .find(|berth| berth.to_string() == name)
            .ok_or_else(|| format!("{} is not a peg with u or d, such as c2u", quote(name)))
    };
    let boards: Vec<Berth> = text.split(',').map(read).collect::<Result<_, _>>()?;
    let boards: [Berth; 4] = boards.try_into().map_err(|_| "there must be four attack boards")?;
    match (1..4).find(|&later| boards[..later].iter().any(|earlier| earlier.peg() == boards[later].peg())) {
        Some(later) => Err(format!("two attack boards hang on {}", boards[later].peg_square())),
        None => Ok(boards),
    }
}

/// `None` if it names two cells of the chart, but no double step can just have been made between them.
fn read_double_step(position: &TriD, text: &str) -> Result<Option<Move>, String> {
    let steps = Spot::all()
        .filter(|from| text.starts_with(&from.to_string()))
        .flat_map(|from| Spot::all().map(move |to| Move::new(from, to)));
    let named: Vec<Move> = steps.filter(|mv| format!("{}{}", mv.from(), mv.to()) == text).collect();
    if named.is_empty() {
        return Err(format!("the double step must be like d3d5, or -, not {}", quote(text)));
    }
    let vacant = position.existing & !position.occupied();
    Ok(named.into_iter().find(|&mv| {
        vacant.contains(mv.from())
            && position.piece_at(mv.to()) == Some((!position.turn).pawn())
            && !position.passed_over(mv).is_empty()
    }))
}

fn read_counter(text: Option<&&str>) -> Result<u32, String> {
    match text {
        Some(text) if text.bytes().all(|byte| byte.is_ascii_digit()) => Ok(text.parse().unwrap_or(u32::MAX)),
        Some(text) => Err(format!("the counter {} is not a number", quote(text))),
        None => Ok(0),
    }
}
