//! A review as a page that needs no other file: the evaluation graph, and a diagram of each turning point.

use shakmaty::{File, Position, Rank, Square};

use super::judgement::Judged;
use super::{Judgement, Review};
use crate::game::{Color, Rules};
use crate::record::{Command, NodeId, Notes, Shape};
use crate::text::escape;

/// Comes before the first game. Nothing need come after the last.
pub const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<title>Game review</title>\n<style>\n",
    include_str!("report.css"),
    "</style>\n<h1>Game review</h1>\n",
    "<p class=\"faint\">Each graph shows White's winning chances. A red arrow is the move played, and a green one a better move. Blue arrows and rings are the game's own.</p>\n",
);

const GRAPH_WIDTH: f64 = 600.0;

pub fn section(review: &Review) -> String {
    let [white, black] = [Color::White, Color::Black].map(|side| escape(review.player(side)));
    let [white_card, black_card] = [Color::White, Color::Black].map(|side| review.scorecard(side));
    let details = ["Event", "Site", "Date"].iter().filter_map(|name| review.record.tags.get(name));
    let details = escape(&details.filter(|value| !value.starts_with('?')).collect::<Vec<_>>().join(", "));
    let tree = &review.record.tree;
    let notes: Vec<&Notes> =
        [NodeId::ROOT].into_iter().chain(tree.main_line()).map(|node| tree.notes(node)).collect();
    let moves = review.moves.iter().zip(notes.array_windows());
    let turning = moves.filter(|(judged, _)| judged.judgement >= Some(Judgement::Mistake));
    let figures: String = turning.map(|(judged, [before, own])| figure(judged, before, own)).collect();
    format!(
        "<section>\n<h2>{}. {white} against {black}, {}</h2>\n<p class=\"faint\">{details}</p>\n\
         <p><b>{white}</b>: {white_card}</p>\n<p><b>{black}</b>: {black_card}</p>\n\
         {}<div class=\"turns\">\n{figures}</div>\n</section>\n",
        review.number,
        review.record.result(),
        graph(review),
    )
}

/// White's winning chances after each move, with a dot on each bad one.
fn graph(review: &Review) -> String {
    let place = |ply: usize, judged: &Judged| {
        (GRAPH_WIDTH * (ply + 1) as f64 / review.moves.len() as f64, 100.0 - judged.white_chances())
    };
    let (mut outline, mut dots) = (String::new(), String::new());
    for (ply, judged) in review.moves.iter().enumerate() {
        let (x, y) = place(ply, judged);
        outline += &format!("{x:.1},{y:.1} ");
        if let Some(judgement) = judged.judgement {
            let (class, title) = (judgement.name(), judged.title());
            dots += &format!(
                "<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\"><title>{title}</title></circle>"
            );
        }
    }
    format!(
        "<svg class=\"graph\" viewBox=\"0 0 {GRAPH_WIDTH} 100\" role=\"img\" aria-label=\"White's winning chances\">\
         <polygon points=\"0,100 0,50 {outline}{GRAPH_WIDTH},100\"/><line x2=\"{GRAPH_WIDTH}\" y1=\"50\" y2=\"50\"/>{dots}</svg>\n"
    )
}

/// The game's own notes show too: what was drawn on the position `before` the move, and the move's `own`.
fn figure(judged: &Judged, before: &Notes, own: &Notes) -> String {
    let clock = own.commands().find_map(|command| match command {
        Command::Clock(left) => {
            Some(format!("Played with {}:{:02} left.", left.as_secs() / 60, left.as_secs() % 60))
        }
        _ => None,
    });
    let words =
        Some(own.words()).filter(|words| !words.is_empty()).map(|words| format!("<q>{}</q>", escape(&words)));
    let own_words: String =
        clock.into_iter().chain(words).map(|text| format!("<p class=\"faint\">{text}</p>")).collect();
    let shapes = before.commands().flat_map(|command| match command {
        Command::Shapes(shapes) => shapes,
        _ => Vec::new(),
    });
    format!(
        "<figure>{}<figcaption><p><b class=\"{}\">{}</b> {}</p><p class=\"faint\">Better: {}</p>{own_words}</figcaption></figure>\n",
        diagram(judged, shapes),
        judged.judgement.map_or("", Judgement::name),
        judged.title(),
        judged.remark().unwrap_or_default(),
        judged.better_line(),
    )
}

/// The board from the mover's side, ten units a square, with arrows for the move played and the best one.
fn diagram(judged: &Judged, shapes: impl Iterator<Item = Shape>) -> String {
    let centre = |square: Square| {
        let seen = judged.position.turn().fold_wb(square.flip_vertical(), square.flip_horizontal());
        (10.0 * f64::from(seen.file().to_u32()) + 5.0, 10.0 * f64::from(seen.rank().to_u32()) + 5.0)
    };
    let dark = Square::ALL.into_iter().filter(|square| square.is_dark()).map(centre);
    let dark: String = dark.map(|(x, y)| format!("M{} {}h10v10h-10z", x - 5.0, y - 5.0)).collect();
    let label =
        |x: f64, y: f64, text: char| format!("<text class=\"label\" x=\"{x}\" y=\"{y}\">{text}</text>");
    let files = File::ALL
        .map(|file| label(centre(Square::from_coords(file, Rank::First)).0 + 4.0, 79.4, file.char()));
    let ranks =
        Rank::ALL.map(|rank| label(1.0, centre(Square::from_coords(File::A, rank)).1 - 2.6, rank.char()));
    let men = judged.position.as_shakmaty().board().iter().map(|(square, piece)| {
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
    let drawn =
        shapes.filter_map(|shape| Some(arrow("drawn", shape.from.parse().ok()?, shape.to.parse().ok()?)));
    let moves = [("best", judged.best_line.first().copied()), ("played", judged.played)];
    let arrows =
        drawn.chain(moves.into_iter().filter_map(|(class, mv)| Some(arrow(class, mv?.from(), mv?.to()))));
    let parts: String = files.into_iter().chain(ranks).chain(men).chain(arrows).collect();
    format!(
        "<svg class=\"board\" viewBox=\"0 0 80 80\" role=\"img\" aria-label=\"{}\"><path d=\"{dark}\"/>{parts}</svg>",
        judged.position.fen()
    )
}
