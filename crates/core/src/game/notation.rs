//! Boards as text, for the games that shakmaty does not know.

use shakmaty::Piece;

use super::Color;
use crate::text::quote;

/// Move lists and the network's sums are sized for this many men a side.
pub const MOST_MEN: usize = 16;

/// A man in a board's text. Files and ranks count from zero.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub file: u8,
    pub rank: u8,
    pub piece: Piece,
    /// A `*` follows it.
    pub starred: bool,
}

/// Reads a board of eight files as FEN writes it, from the highest rank down.
pub fn read_board(text: &str, ranks: u8) -> Result<Vec<Placed>, String> {
    if text.split('/').count() != usize::from(ranks) {
        return Err(format!("the board must have {ranks} ranks"));
    }
    let mut men = Vec::new();
    for (row, rank) in text.split('/').zip((0..ranks).rev()) {
        let (mut letters, mut file) = (row.chars().peekable(), 0);
        while let Some(letter) = letters.next_if(|_| file < 8) {
            if let Some(piece) = Piece::from_char(letter) {
                men.push(Placed { file, rank, piece, starred: letters.next_if_eq(&'*').is_some() });
                file += 1;
            } else {
                let gap = letter.to_digit(9).filter(|&gap| gap > 0);
                file += gap.ok_or_else(|| format!("{} is not a piece", quote(&letter.to_string())))? as u8;
            }
        }
        if file != 8 || letters.peek().is_some() {
            return Err(format!("rank {} must have 8 cells", rank + 1));
        }
    }
    if Color::ALL.iter().any(|&side| men.iter().filter(|man| man.piece.color == side).count() > MOST_MEN) {
        return Err(format!("a side has more than {MOST_MEN} men"));
    }
    Ok(men)
}

/// `man` gives the piece on a file and rank, and whether it has a star.
pub fn write_board(ranks: u8, man: impl Fn(u8, u8) -> Option<(Piece, bool)>) -> String {
    let row = |rank: u8| {
        let cell =
            |(piece, starred): (Piece, bool)| format!("{}{}", piece.char(), if starred { "*" } else { "" });
        let cells: String = (0..8).map(|file| man(file, rank).map_or("1".into(), cell)).collect();
        (2..=8).rev().fold(cells, |row, gap| row.replace(&"1".repeat(gap), &gap.to_string()))
    };
    (0..ranks).rev().map(row).collect::<Vec<_>>().join("/")
}

pub fn read_turn(text: &str) -> Result<Color, String> {
    let turn = text.parse().ok().and_then(Color::from_char);
    turn.ok_or_else(|| format!("the side to move must be w or b, not {}", quote(text)))
}
