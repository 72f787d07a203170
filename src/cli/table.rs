//! Text in columns.

/// The rows as lines, with the first `left` columns set left and the others right.
pub fn lay_out(rows: &[Vec<String>], left: usize) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate();
        let padded =
            cells.map(
                |(column, (cell, &width))| {
                    if column < left { format!("{cell:width$}") } else { format!("{cell:>width$}") }
                },
            );
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

#[cfg(feature = "board")]
pub fn with_headings<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<Vec<String>> {
    [headings.map(String::from)].into_iter().chain(rows).map(Vec::from).collect()
}
