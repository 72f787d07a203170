//! Men and material in English.

use shakmaty::{Board, Color, Role, Square};

pub fn role(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}

pub fn side(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

/// `the knight on f6`, or `the king`.
pub fn man(board: &Board, square: Square) -> String {
    match board.role_at(square) {
        Some(Role::King) | None => "the king".into(),
        Some(kind) => format!("the {} on {square}", role(kind)),
    }
}

pub fn men(board: &Board, squares: impl IntoIterator<Item = Square>) -> String {
    list(squares.into_iter().map(|square| man(board, square)))
}

pub fn in_reach(squares: usize) -> String {
    format!("{squares} square{} in reach", if squares == 1 { "" } else { "s" })
}

/// `a`, `a and b`, or `a, b and c`.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// Each kind among sorted men with its number, as in `the rook` and `two pawns`. A lone pawn is always `a pawn`.
pub fn counted(roles: &[Role], article: &str) -> Vec<String> {
    const NUMBERS: [&str; 7] = ["two", "three", "four", "five", "six", "seven", "eight"];
    let kind = |same: &[Role]| match same {
        [Role::Pawn] => "a pawn".into(),
        [one] => format!("{article} {}", role(*one)),
        _ => {
            let number = NUMBERS.get(same.len() - 2).map_or(same.len().to_string(), |word| word.to_string());
            format!("{number} {}s", role(same[0]))
        }
    };
    roles.chunk_by(Role::eq).map(kind).collect()
}
