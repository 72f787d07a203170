//! What programs put into comments for each other, such as `[%clk 0:03:00]`.

use std::time::Duration;

use tabiya_core::Score;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// `%clk`: the mover's time left.
    Clock(Duration),
    /// `%eval`: the score after the move, from White's side.
    Eval(Score),
    /// `%cal`'s arrows, or `%csl`'s circles.
    Shapes(Vec<Shape>),
}

/// An arrow between two squares, or a circle if they are the same.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Shape {
    /// Its initial: `G`, `R`, `Y` or `B`.
    pub colour: char,
    pub from: String,
    pub to: String,
}

impl Command {
    /// Reads what stands between `[%` and `]`.
    pub fn parse(text: &str) -> Option<Self> {
        let (name, operands) = text.split_once(' ')?;
        let mut operands = operands.split(',').map(str::trim);
        match name {
            "clk" => clock(operands.next()?).map(Self::Clock),
            "eval" => score(operands.next()?).map(Self::Eval),
            "cal" | "csl" => operands.map(shape).collect::<Option<_>>().map(Self::Shapes),
            _ => None,
        }
    }

    /// What [`Command::parse`] reads as this time left.
    pub fn clock_text(time: Duration) -> String {
        let (seconds, fraction) = (time.as_secs(), format!(".{:03}", time.subsec_millis()));
        let fraction = fraction.trim_end_matches(['0', '.']);
        format!("clk {}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }

    /// The same for shapes: a command for the circles and one for the arrows, if there are any.
    pub fn shape_texts(shapes: &[Shape]) -> impl Iterator<Item = String> {
        let (mut circles, mut arrows) = (Vec::new(), Vec::new());
        for Shape { colour, from, to } in shapes {
            if from == to {
                circles.push(format!("{colour}{to}"))
            } else {
                arrows.push(format!("{colour}{from}{to}"))
            }
        }
        let lists = [("csl", circles), ("cal", arrows)].into_iter().filter(|(_, list)| !list.is_empty());
        lists.map(|(name, list)| format!("{name} {}", list.join(",")))
    }
}

fn clock(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?));
    Duration::try_from_secs_f64(seconds?).ok()
}

fn score(text: &str) -> Option<Score> {
    match text.strip_prefix('#') {
        Some(moves) => moves.parse().ok().map(Score::Mate),
        None => text.parse().ok().map(|pawns: f64| Score::Centipawns((pawns * 100.0).round() as i32)),
    }
}

fn shape(text: &str) -> Option<Shape> {
    let squares = text.strip_prefix(|c: char| c.is_ascii_uppercase())?;
    let (from, to) = squares.split_at(squares.rfind(|c: char| c.is_ascii_lowercase())?);
    let from = if from.is_empty() { to } else { from };
    Some(Shape { colour: text.chars().next()?, from: from.into(), to: to.into() })
}
