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

/// The first sentence of a reason, for where its line is shown on a board. If it is long, it leaves out how the men are won.
pub fn gist(reason: &str) -> String {
    const SHORT: usize = 15;
    let head = [": ", " (", ". "].iter().fold(reason, |text, end| text.split(end).next().unwrap_or(text));
    let head = head.trim_end_matches('.');
    let outcome = [", and loses", ", which wins"].iter().find_map(|start| head.rfind(start));
    match head.find(", ").zip(outcome).filter(|_| head.split(' ').count() > SHORT && head.starts_with("It "))
    {
        Some((first, last)) => format!("{}{}.", &head[..first], &head[last..]),
        None => format!("{head}."),
    }
}

#[test]
fn a_gist_is_one_short_sentence_with_no_line() {
    for (reason, short) in [
        ("It allows mate in 2: 29. Qxf7+ Kh8 30. Qh7#. It also misses Ne5: 10. Ne5.", "It allows mate in 2."),
        ("It frees White's pieces (32 squares in reach, against 25): 12... c5.", "It frees White's pieces."),
        (
            "No other move holds the position. The next best, a3, misses it.",
            "No other move holds the position.",
        ),
        (
            "It allows Bxe7, removing the bishop on e7, the defender of the queen on d8, and loses a rook: 18. Bxe7.",
            "It allows Bxe7, and loses a rook.",
        ),
    ] {
        assert_eq!(gist(reason), short);
    }
}
