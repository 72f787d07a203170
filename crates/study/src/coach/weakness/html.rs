//! A player's weaknesses as a section of the review's page, with plots.

use tabiya_core::text::escape;

use super::{Example, Group, Period, Priority, Weaknesses};
use crate::review::html::anchor;

/// Bars in one plot.
const MOST_BARS: usize = 12;

/// Its examples link to the games' sections, so each game's name must be its number.
pub fn section(player: &str, weaknesses: &Weaknesses) -> String {
    let Weaknesses { games, accuracy, faults: [inaccuracies, mistakes, blunders], conversion, .. } =
        weaknesses;
    let priorities: String = weaknesses.priorities.iter().map(priority).collect();
    let total = |group: &Group| group.points;
    let rate = |group: &Group| group.per_100_moves;
    let plots = [
        bars("By motif", "Points lost", &weaknesses.by_motif, total),
        bars("By opening", "Points lost in the whole games", &weaknesses.by_opening, total),
        bars("By phase", "Points lost in 100 moves", &weaknesses.by_phase, rate),
        bars("By time left", "Points lost in 100 moves", &weaknesses.by_clock, rate),
        bars("By colour", "Points lost in 100 moves", &weaknesses.by_color, rate),
    ];
    let rating = weaknesses
        .looks_like
        .map(|rating| format!("; plays like {rating} in Lichess rapid"))
        .unwrap_or_default();
    let slipped = if conversion.examples.is_empty() { "" } else { " The others slipped at:" };
    format!(
        "<section class=\"player\">\n<h2>{}</h2>\n<p>Games {games}, accuracy {accuracy:.0}%; inaccuracies {inaccuracies}, \
         mistakes {mistakes}, blunders {blunders}{rating}</p>\n<p class=\"faint\">A point is one hundredth of the chances of winning. \
         Open a bar for its examples.</p>\n<h3>What to work on</h3>\n<ol class=\"priorities\">\n{priorities}</ol>\n\
         <div class=\"plots\">\n{}<div><h3>Won positions</h3><p>Converted {} of {}.{slipped}</p>{}</div>\n</div>\n{}</section>\n",
        escape(player),
        plots.concat(),
        conversion.converted,
        conversion.won,
        links(&conversion.examples),
        trend(&weaknesses.trend),
    )
}

fn priority(Priority { title, advice, points, examples, .. }: &Priority) -> String {
    let (title, advice) = (escape(title), escape(advice));
    format!(
        "<li><p><b>{title}</b> <span class=\"faint\">{points:.0} points</span></p><p>{advice}</p>{}</li>\n",
        links(examples)
    )
}

fn links(examples: &[Example]) -> String {
    let link = |Example { game, ply, title, loss, .. }: &Example| {
        let game = escape(game);
        format!("<a href=\"#{}\">Game {game}: {}</a>", anchor(&game, *ply, *loss), escape(title))
    };
    format!("<p class=\"examples\">{}</p>", examples.iter().map(link).collect::<String>())
}

fn bars(title: &str, unit: &str, groups: &[Group], size: fn(&Group) -> f64) -> String {
    let groups = &groups[..groups.len().min(MOST_BARS)];
    let longest = groups.iter().map(size).fold(1.0, f64::max);
    let bar = |group: &Group| {
        let [inaccuracies, mistakes, blunders] = group.faults;
        format!(
            "<details><summary><span>{}</span><span><i style=\"width:{:.1}%\"></i></span><span>{:.0}</span></summary>\
             <p class=\"faint\">In {} moves: inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}</p>{}</details>\n",
            escape(&group.label()),
            100.0 * size(group) / longest,
            size(group),
            group.moves,
            links(&group.examples),
        )
    };
    let bars: String = groups.iter().map(bar).collect();
    if groups.is_empty() {
        bars
    } else {
        format!("<div><h3>{title}</h3><p class=\"faint\">{unit}</p>\n{bars}</div>\n")
    }
}

/// A column for each period.
fn trend(periods: &[Period]) -> String {
    let [first, .., last] = periods else { return String::new() };
    let tallest = periods.iter().map(|period| period.points_per_game).fold(1.0, f64::max);
    let column = |Period { label, games, accuracy, points_per_game }: &Period| {
        format!(
            "<div title=\"{}: {games} games, accuracy {accuracy:.0}%\">{points_per_game:.0}<i style=\"height:{:.1}rem\"></i></div>",
            escape(label),
            8.0 * points_per_game / tallest,
        )
    };
    format!(
        "<h3>Trend</h3><p class=\"faint\">Points lost in a game, over runs of about {} games. Lower is better.</p>\n\
         <div class=\"columns\">{}</div><p class=\"ends faint\"><span>{}</span><span>{}</span></p>\n",
        first.games,
        periods.iter().map(column).collect::<String>(),
        escape(&first.label),
        escape(&last.label),
    )
}
