//! EPD: a position a line, with operations after it. A plain FEN is one too.

use std::io;

use super::{Flaw, usable};
use crate::game::{Parsed, Rules, Variant};
use crate::text::TextLine;

/// A position and its operations.
#[derive(Clone, Debug)]
pub struct Epd<R> {
    pub line: usize,
    pub position: R,
    /// Each opcode, in lower case, with its operands.
    operations: Vec<(String, Vec<String>)>,
}

/// What one line of a file turned out to be.
#[derive(Debug)]
pub enum Item<R> {
    Position(Epd<R>),
    /// Something that was skipped or repaired.
    Warning(Flaw),
    Error(Flaw),
}

impl<R: Rules> Epd<R> {
    /// The operands of every operation with this opcode.
    pub fn operands(&self, opcode: &str) -> impl Iterator<Item = &str> {
        let operations = self.operations.iter().filter(move |(found, _)| found == opcode);
        operations.flat_map(|(_, operands)| operands).map(String::as_str)
    }

    fn parse(line: &TextLine, variant: Variant) -> Result<Parsed<Self>, Flaw> {
        let mut statements =
            statements(&line.text, R::EPD_FIELDS).map_err(|cause| Flaw::new(line.number, cause))?;
        let words = &mut statements[0];
        let counters =
            words.iter().skip(R::EPD_FIELDS).take(2).take_while(|word| word.parse::<u64>().is_ok());
        let length = (R::EPD_FIELDS + counters.count()).min(words.len());
        let mut fields: Vec<String> = words.drain(..length).collect();

        let operations: Vec<_> = statements
            .into_iter()
            .filter(|words| !words.is_empty())
            .map(|mut words| (words.remove(0).to_lowercase(), words))
            .collect();
        let operand = |opcode: &str| operations.iter().find(|(found, _)| found == opcode)?.1.first().cloned();
        let (clock, number) = (operand("hmvc"), operand("fmvn"));
        if fields.len() == R::EPD_FIELDS && (clock.is_some() || number.is_some()) {
            fields.extend([clock.unwrap_or("0".into()), number.unwrap_or("1".into())]);
        }
        let parsed = R::parse(&fields.join(" "), variant).map_err(|cause| Flaw::new(line.number, cause))?;
        Ok(Parsed {
            position: Self { line: line.number, position: parsed.position, operations },
            repair: parsed.repair,
        })
    }
}

/// The words between semicolons. Quotes keep a phrase together, and commas part words after the `fields`
/// of the position.
fn statements(text: &str, fields: usize) -> Result<Vec<Vec<String>>, &'static str> {
    let (mut done, mut current) = (Vec::new(), Vec::new());
    let mut quoted = true;
    for part in text.split(['"', '“', '”']) {
        quoted = !quoted;
        if quoted {
            current.push(part.to_owned());
            continue;
        }
        for (place, piece) in part.split(';').enumerate() {
            if place > 0 {
                done.push(std::mem::take(&mut current));
            }
            for word in piece.split_whitespace() {
                let in_position = done.is_empty() && current.len() < fields;
                let parts = word.trim_end_matches(',').split(|c| c == ',' && !in_position);
                current.extend(parts.filter(|part| !part.is_empty()).map(String::from));
            }
        }
    }
    done.push(current);
    if quoted { Err("a quotation is not closed") } else { Ok(done) }
}

/// Reads a file's positions. Blank lines and comments are skipped, and so is a title above the first.
pub fn read<R: Rules>(
    lines: impl Iterator<Item = io::Result<TextLine>>,
    variant: Variant,
) -> impl Iterator<Item = Item<R>> {
    let mut started = false;
    usable(lines).flat_map(move |line| {
        let line = match line {
            Ok(line) => line,
            Err(flaw) => return vec![Item::Error(flaw)],
        };
        let text = line.text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
        if text.is_empty() || text.starts_with(['#', ';', '%']) || text.starts_with("//") {
            return Vec::new();
        }
        started |= text.split_whitespace().any(|word| word.matches('/').count() > 2);
        if !started {
            return vec![Item::Warning(Flaw::new(line.number, "skipped as a title, since it has no board"))];
        }
        match Epd::parse(&line, variant) {
            Ok(Parsed { position, repair }) => {
                let warning = repair.map(|repair| Item::Warning(Flaw::new(line.number, repair)));
                warning.into_iter().chain([Item::Position(position)]).collect()
            }
            Err(flaw) => vec![Item::Error(flaw)],
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::Chess;
    use crate::text::file_lines;

    const BOARD: &str = "4k3/8/8/8/8/8/4P3/4K3 w - -";

    fn items(text: &str) -> Vec<Item<Chess>> {
        read(file_lines(text.as_bytes()), Variant::Chess).collect()
    }

    fn only(text: &str) -> Epd<Chess> {
        let [Item::Position(epd)] = &items(text)[..] else { panic!("{:?}", items(text)) };
        epd.clone()
    }

    #[test]
    fn operations_are_split_outside_quotes() {
        let epd = only(&format!("\u{feff}# mine\r\n\r\n {BOARD}\tBM e4, e3 ; id \"a; b\" ; stray words\r\n"));
        assert_eq!(epd.operands("bm").collect::<Vec<_>>(), ["e4", "e3"]);
        assert_eq!((epd.line, epd.operands("id").next()), (3, Some("a; b")));
    }

    #[test]
    fn counters_come_from_fields_or_operations() {
        for rest in ["7 30", "7 30 bm e4;", "hmvc 7; fmvn 30;"] {
            assert_eq!(only(&format!("{BOARD} {rest}")).position.fen(), format!("{BOARD} 7 30"));
        }
    }

    #[test]
    fn text_is_a_title_above_the_positions_and_an_error_among_them() {
        let items = items(&format!("My positions\n{BOARD}\nnonsense\n{BOARD} id \"open\n{BOARD}"));
        assert!(matches!(
            items[..],
            [
                Item::Warning(Flaw { line: 1, .. }),
                Item::Position(_),
                Item::Error(Flaw { line: 3, .. }),
                Item::Error(Flaw { line: 4, .. }),
                Item::Position(_),
            ]
        ));
    }
}
