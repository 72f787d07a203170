//! Which FENs are accepted, repaired and refused.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Color, FromSetup, PositionErrorKinds as Faults, Setup};

use super::Chess;
use crate::game::notation::MOST_MEN;
use crate::game::{Parsed, PositionError};
use crate::text::quote;

const REFUSALS: [(Faults, &str); 5] = [
    (Faults::MISSING_KING, "a king is missing"),
    (Faults::TOO_MANY_KINGS, "a side has more than one king"),
    (Faults::PAWNS_ON_BACKRANK, "a pawn stands on a back rank"),
    (Faults::OPPOSITE_CHECK, "the side that is not to move is in check"),
    (Faults::IMPOSSIBLE_CHECK, "no move can have given this check"),
];

pub fn parse(text: &str, mode: CastlingMode, excused: Faults) -> Result<Parsed<Chess>, PositionError> {
    let refuse = |cause: &str| PositionError::bad_fen(text, cause);
    let mut setup = read_fields(text).map_err(|cause| refuse(&cause))?;
    if Color::ALL.iter().any(|&side| setup.board.by_color(side).count() > MOST_MEN) {
        return Err(refuse("a side has more than 16 men"));
    }

    let mut repairs = Vec::new();
    let found = faults(&setup, mode);
    if found.contains(Faults::INVALID_CASTLING_RIGHTS) {
        repairs.push("dropped castling rights that the position does not allow");
    }
    if found.intersects(Faults::INVALID_EP_SQUARE | Faults::IMPOSSIBLE_CHECK)
        && setup.ep_square.take().is_some()
    {
        repairs.push("cleared an en passant square that no double push explains");
    }
    let position = validate(setup, mode, excused).map_err(|found| {
        let cause = REFUSALS.iter().find(|(fault, _)| found.contains(*fault));
        refuse(cause.map_or("it is not a position of chess", |(_, cause)| cause))
    })?;
    let repair = (!repairs.is_empty()).then(|| format!("{} in {}", repairs.join(" and "), quote(text)));
    Ok(Parsed { position, repair })
}

/// The position, if it has no fault but stale castling rights, more material than promotions explain, and
/// those that are `excused`.
pub fn validate(setup: Setup, mode: CastlingMode, excused: Faults) -> Result<Chess, Faults> {
    let checked = shakmaty::Chess::from_setup(setup, mode)
        .or_else(shakmaty::PositionError::ignore_too_much_material)
        .or_else(shakmaty::PositionError::ignore_invalid_castling_rights);
    match checked {
        Err(error) if excused.contains(error.kinds()) => error.ignore_impossible_check(),
        other => other,
    }
    .map(Chess)
    .map_err(|error| error.kinds())
}

fn faults(setup: &Setup, mode: CastlingMode) -> Faults {
    shakmaty::Chess::from_setup(setup.clone(), mode).err().map_or(Faults::empty(), |error| error.kinds())
}

fn read_fields(text: &str) -> Result<Setup, String> {
    let mut fields: Vec<&str> = text.split_whitespace().collect();
    if fields.len() < 2 {
        return Err("it needs at least a board and the side to move".into());
    }
    let read = |fields: &[&str]| {
        Fen::from_ascii(fields.join(" ").as_bytes()).map(Fen::into_setup).map_err(|error| error.to_string())
    };
    let rights = fields.get_mut(2).map_or("-", |rights| std::mem::replace(rights, "-"));
    let mut setup = read(&fields)?;
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err("pockets and check counts belong to other variants".into());
    }
    if rights.len() > 20 {
        return Err("the castling field is too long".into());
    }
    // shakmaty calls a third right on one side a syntax error. Read one at a time, it is a stale right.
    for right in rights.matches(|_| rights != "-") {
        setup.castling_rights |= read(&[fields[0], fields[1], right])?.castling_rights;
    }
    Ok(setup)
}
