//! A review as a page that needs no other file: the evaluation graph, and a diagram of each turning point.

use tabiya_core::game::{Color, Rules};
use tabiya_core::text::escape;
use tabiya_record::{Command, NodeId, Notes, Shape};

use super::diagram::{Mark, diagram};
use super::{Claim, Judged, Judgement, Motif, Review};

/// Near the start of [`HEAD`], where it tells a report from other files.
pub const TITLE: &str = "<title>Game review</title>";

/// Comes before the first game. Nothing need come after the last.
pub const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<title>Game review</title>\n<style>\n",
    include_str!("report.css"),
    "</style>\n<h1>Game review</h1>\n",
    "<p class=\"faint\">Each graph shows White's winning chances. A red arrow is the move played, and a green one a better move. Blue arrows and rings are the game's own. A second diagram shows the point of the line.</p>\n",
);

const GRAPH_WIDTH: f64 = 600.0;

/// The name of the place that shows a move of a game, if it lost so many points.
pub fn anchor(game: &str, ply: usize, loss: f64) -> String {
    if Judgement::of(loss) >= Some(Judgement::Mistake) {
        format!("game-{game}-{ply}")
    } else {
        format!("game-{game}")
    }
}

pub fn section(review: &Review) -> String {
    let [white, black] = [Color::White, Color::Black].map(|side| escape(review.player(side)));
    let [white_card, black_card] = [Color::White, Color::Black].map(|side| review.scorecard(side));
    let details = ["Event", "Site", "Date"].iter().filter_map(|name| review.record.tags.get(name));
    let details = escape(&details.filter(|value| !value.starts_with('?')).collect::<Vec<_>>().join(", "));
    let tree = &review.record.tree;
    let notes: Vec<&Notes> =
        [NodeId::ROOT].into_iter().chain(tree.main_line()).map(|node| tree.notes(node)).collect();
    let moves = review.moves.iter().zip(notes.array_windows()).zip(1..);
    let shown = moves.filter(|((judged, _), _)| {
        let is_mate = judged.reason.as_ref().is_some_and(|reason| reason.claim.pattern.motif.is_mate());
        judged.judgement >= Some(Judgement::Mistake) || judged.praise.is_some() || is_mate
    });
    let (number, opening) = (review.number, escape(&review.opening_text().unwrap_or_default()));
    let figures: String = shown
        .map(|((judged, [before, own]), ply)| {
            format!("<figure id=\"game-{number}-{ply}\">{}</figure>\n", figure(judged, before, own))
        })
        .collect();
    format!(
        "<section id=\"game-{number}\">\n<h2>{number}. {white} against {black}, {}</h2>\n<p class=\"faint\">{details}</p>\n<p>{opening}</p>\n\
         <p><b>{white}</b>: {white_card}</p>\n<p><b>{black}</b>: {black_card}</p>\n\
         {}<div class=\"turns\">\n{figures}</div>\n</section>\n",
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
    let drawn = shapes.filter_map(|Shape { from, to, .. }| Mark::between("drawn", &from, &to));
    let (best, played) = match judged.judgement {
        Some(_) => (judged.best_line.first().copied(), judged.played),
        None => (judged.played, None),
    };
    let moves = [("best", best), ("played", played)];
    let moves = moves.into_iter().filter_map(|(class, mv)| Some(Mark::Arrow(class, mv?.from(), mv?.to())));
    let better = judged.judgement.map(|_| format!("Better: {}", judged.better_line()));
    let better =
        better.into_iter().chain(judged.findability()).map(|text| format!("<p class=\"faint\">{text}</p>"));
    format!(
        "<div class=\"boards\">{}{}</div><figcaption><p><b class=\"{}\">{}</b> {}</p>{}{own_words}</figcaption>",
        diagram(&judged.position, judged.position.turn(), drawn.chain(moves)),
        judged.grounds().and_then(|reason| point(judged, &reason.claim)).unwrap_or_default(),
        judged.judgement.map_or("praise", Judgement::name),
        judged.title(),
        judged.comment().unwrap_or_default(),
        better.collect::<String>(),
    )
}

/// The position in which a claim holds, with its men and arrows.
fn point(judged: &Judged, Claim { line, pattern, .. }: &Claim) -> Option<String> {
    let moves = judged.position.read_line(&line[..pattern.ply]);
    let (before, last) = judged.position.walk(&moves).last().filter(|_| pattern.motif != Motif::OnlyMove)?;
    let tints = pattern.squares.iter().filter_map(|square| square.parse().ok().map(Mark::Tint));
    let rings = pattern.men.iter().filter_map(|man| Mark::between("point", &man.square, &man.square));
    let arrows = pattern.arrows.iter().filter_map(|arrow| Mark::between("point", &arrow.from, &arrow.to));
    let board = diagram(&before.after(last), judged.position.turn(), tints.chain(rings).chain(arrows));
    Some(format!("<div>{board}<p class=\"faint\">After {}</p></div>", before.line_text(&[last])))
}
