//! What `tabiya review --player` prints after the games.

use serde_json::{Value, json};
use tabiya_core::text::one_line;
use tabiya_study::coach::weakness::{Example, Game, Group, Weaknesses, faults_by_kind};
use tabiya_study::review::Judgement;

use super::table::lay_out;

/// Rows in a table, and examples on a line.
const MOST_ROWS: usize = 15;
const MOST_EXAMPLES: usize = 3;

pub fn text(player: &str, report: &Weaknesses) -> String {
    let rating =
        report.looks_like.map(|rating| format!("; plays like {rating} in Lichess rapid")).unwrap_or_default();
    let mut parts = vec![format!(
        "{}: games {}, accuracy {:.0}%{rating}\nA point is one hundredth of the chances of winning.\n",
        one_line(player),
        report.games,
        report.accuracy
    )];
    let groups = [&report.by_motif, &report.by_phase, &report.by_opening, &report.by_color, &report.by_clock];
    let titled = ["Motif", "Phase", "Opening", "Colour", "Time left"].into_iter().zip(groups);
    parts.extend(titled.filter(|(_, groups)| !groups.is_empty()).map(|(title, groups)| table(title, groups)));

    if report.trend.len() > 1 {
        let headings = ["Trend", "Games", "Accuracy", "Points a game"].map(String::from).to_vec();
        let rows = report.trend.iter().map(|period| {
            let (accuracy, points) =
                (format!("{:.0}%", period.accuracy), format!("{:.0}", period.points_per_game));
            vec![period.label.clone(), period.games.to_string(), accuracy, points]
        });
        parts.push(lay_out(&[headings].into_iter().chain(rows).collect::<Vec<_>>(), 1));
    }
    let conversion = &report.conversion;
    parts.push(format!(
        "Won positions: converted {} of {}\n{}",
        conversion.converted,
        conversion.won,
        see(&conversion.examples)
    ));
    let priorities = report.priorities.iter().zip(1..).map(|(priority, place)| {
        format!(
            "{place}. {} ({:.0} points)\n   {}\n{}",
            priority.title,
            priority.points,
            priority.advice,
            see(&priority.examples)
        )
    });
    parts.extend(
        (!report.priorities.is_empty())
            .then(|| format!("What to work on\n{}", priorities.collect::<String>())),
    );
    parts.join("\n")
}

fn table(title: &str, groups: &[Group]) -> String {
    let headings =
        [title, "Inaccuracies", "Mistakes", "Blunders", "Points", "In 100 moves"].map(String::from).to_vec();
    let row = |group: &Group| {
        let points = [group.points, group.per_100_moves].map(|points| format!("{points:.0}"));
        [group.label()].into_iter().chain(group.faults.map(|count| count.to_string())).chain(points).collect()
    };
    let rows: Vec<_> = [headings].into_iter().chain(groups.iter().take(MOST_ROWS).map(row)).collect();
    let more = groups.len().saturating_sub(MOST_ROWS);
    lay_out(&rows, 1)
        + &if more > 0 { format!("and {more} more, which --json lists\n") } else { String::new() }
}

fn see(examples: &[Example]) -> String {
    let places = examples
        .iter()
        .take(MOST_EXAMPLES)
        .map(|example| format!("game {}, {}", example.game, example.title));
    if examples.is_empty() {
        String::new()
    } else {
        format!("   See {}\n", places.collect::<Vec<_>>().join("; "))
    }
}

pub fn json(player: &str, report: &Weaknesses, games: &[Game]) -> Value {
    let counts = |(name, faults): (String, [u32; 3])| {
        (name, Judgement::ALL.map(Judgement::name).into_iter().zip(faults).collect::<Value>())
    };
    let phases = report.by_phase.iter().filter(|phase| phase.faults != [0; 3]);
    json!({
        "player": player,
        "games": report.games,
        "accuracy": report.accuracy,
        "motifs": faults_by_kind(games).map(counts).collect::<Value>(),
        "phases": phases.map(|phase| (phase.name.clone(), phase.faults)).map(counts).collect::<Value>(),
        "weaknesses": report,
    })
}
