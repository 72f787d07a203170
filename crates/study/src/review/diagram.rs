//! A position as SVG.

use shakmaty::{File, Position, Rank, Square};
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Color, Rules};

pub enum Mark {
    /// With its class in the style sheet. From a square to itself, it is a ring.
    Arrow(&'static str, Square, Square),
    Tint(Square),
}

impl Mark {
    pub fn between(class: &'static str, from: &str, to: &str) -> Option<Self> {
        Some(Self::Arrow(class, from.parse().ok()?, to.parse().ok()?))
    }
}

/// The board as `side` sees it, ten units a square.
pub fn diagram(position: &Chess, side: Color, marks: impl Iterator<Item = Mark>) -> String {
    let centre = |square: Square| {
        let seen = side.fold_wb(square.flip_vertical(), square.flip_horizontal());
        (10.0 * f64::from(seen.file().to_u32()) + 5.0, 10.0 * f64::from(seen.rank().to_u32()) + 5.0)
    };
    let outline =
        |square: Square| format!("M{} {}h10v10h-10z", centre(square).0 - 5.0, centre(square).1 - 5.0);
    let dark: String = Square::ALL.into_iter().filter(|square| square.is_dark()).map(outline).collect();
    let label =
        |x: f64, y: f64, text: char| format!("<text class=\"label\" x=\"{x}\" y=\"{y}\">{text}</text>");
    let files = File::ALL
        .map(|file| label(centre(Square::from_coords(file, Rank::First)).0 + 4.0, 79.4, file.char()));
    let ranks =
        Rank::ALL.map(|rank| label(1.0, centre(Square::from_coords(File::A, rank)).1 - 2.6, rank.char()));
    let men = position.as_shakmaty().board().iter().map(|(square, piece)| {
        // The solid glyphs serve both sides. The selector after each keeps a pawn from becoming an emoji.
        let ((x, y), glyph) = (centre(square), ['♟', '♞', '♝', '♜', '♛', '♚'][piece.role as usize - 1]);
        format!("<text class=\"{}\" x=\"{x}\" y=\"{}\">{glyph}\u{fe0e}</text>", piece.color, y + 3.0)
    });
    let arrow = |class: &str, from: Square, to: Square| {
        let ((x1, y1), (x2, y2)) = (centre(from), centre(to));
        if from == to {
            return format!("<circle class=\"{class}\" cx=\"{x1}\" cy=\"{y1}\" r=\"4.4\"/>");
        }
        let (length, degrees) = ((x2 - x1).hypot(y2 - y1), (y2 - y1).atan2(x2 - x1).to_degrees());
        let (neck, turn) = (length - 3.5, format!("translate({x1} {y1}) rotate({degrees:.1})"));
        format!(
            "<g class=\"{class}\" transform=\"{turn}\"><line x1=\"2.5\" x2=\"{neck:.1}\"/>\
             <polygon stroke=\"none\" opacity=\"0.75\" points=\"{neck:.1},-2.2 {length:.1},0 {neck:.1},2.2\"/></g>"
        )
    };
    let (mut tints, mut arrows) = (String::new(), String::new());
    for mark in marks {
        match mark {
            Mark::Arrow(class, from, to) => arrows += &arrow(class, from, to),
            Mark::Tint(square) => tints += &outline(square),
        }
    }
    let parts: String = files.into_iter().chain(ranks).chain(men).collect();
    format!(
        "<svg class=\"board\" viewBox=\"0 0 80 80\" role=\"img\" aria-label=\"{}\"><path d=\"{dark}\"/><path class=\"tint\" d=\"{tints}\"/>{parts}{arrows}</svg>",
        position.fen()
    )
}
