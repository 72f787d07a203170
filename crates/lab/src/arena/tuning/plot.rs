//! The course of a tuning run as an SVG picture: a small chart for each parameter.

use tabiya_core::text::escape;

use super::Spsa;

/// It also tells a plot from other files.
pub const LEGEND: &str = "Each dashed line is the value at the start.";
const COLUMNS: usize = 4;
/// The size of a chart with its labels, and the margins of its plot: left, top, right and bottom.
const CELL: [f64; 2] = [280.0, 130.0];
const MARGINS: [f64; 4] = [50.0, 30.0, 16.0, 14.0];
const HEADING: f64 = 34.0;

pub fn plot(spsa: &Spsa) -> String {
    let count = spsa.parameters.len();
    let (width, height) =
        (CELL[0] * count.clamp(2, COLUMNS) as f64, HEADING + CELL[1] * count.div_ceil(COLUMNS) as f64);
    let charts: String = (0..count).map(|place| chart(spsa, place)).collect();
    let (played, games) = (2 * spsa.counted, 2 * spsa.pairs);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="11">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="22" font-size="14">{played} of {games} games. {LEGEND}</text>
{charts}</svg>
"##
    )
}

/// The scale spans at least a step either way, so that a value that has hardly moved looks flat.
fn chart(spsa: &Spsa, place: usize) -> String {
    let (parameter, start) = (&spsa.parameters[place], spsa.course[0].1[place]);
    let course = spsa
        .course
        .iter()
        .map(|(pairs, values)| (*pairs, values[place]))
        .chain([(spsa.counted, parameter.value)]);
    let reach = course.clone().map(|(_, value)| (value - start).abs()).fold(parameter.step, f64::max).ceil();
    let [left, top, right, bottom] = MARGINS;
    let (width, height) = (CELL[0] - left - right, CELL[1] - top - bottom);
    let point = |(pairs, value): (u64, f64)| {
        format!(
            "{:.1},{:.1} ",
            width * pairs as f64 / spsa.pairs as f64,
            height / 2.0 * (1.0 - (value - start) / reach)
        )
    };
    let (x, y) =
        (left + CELL[0] * (place % COLUMNS) as f64, HEADING + top + CELL[1] * (place / COLUMNS) as f64);
    let (points, name, now) =
        (course.map(point).collect::<String>(), escape(&parameter.name), parameter.value);
    let (highest, lowest, middle) = (start + reach, start - reach, height / 2.0);
    format!(
        r##"<g transform="translate({x} {y})"><text y="-7">{name}: {start:.0} → {now:.1}</text>
<rect width="{width}" height="{height}" fill="#f4f4f4"/><path d="M0 {middle}h{width}" stroke="#999" stroke-dasharray="3"/>
<g text-anchor="end" fill="#666"><text x="-4" y="9">{highest:.0}</text><text x="-4" y="{height}">{lowest:.0}</text></g>
<polyline points="{points}" fill="none" stroke="#1f6fb2" stroke-width="1.5"/></g>
"##
    )
}
