//! `tabiya repertoire drill`, and reading the moves that a person types.

use std::io;

use serde_json::json;
use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{Color, Rules, Variant};
use tabiya_files::Lines;
use tabiya_record::read_moves;
use tabiya_study::library::Library;
use tabiya_study::repertoire::Driller;

use super::answer::Style;
use super::progress::say;

pub enum Typed {
    Move(Move),
    /// `?`
    Question,
    /// `quit`, or the end of the input.
    End,
}

/// Asks again after anything that is not one legal move.
pub fn read_typed(position: &Chess) -> io::Result<Typed> {
    for line in Lines::new(io::stdin().lock()) {
        let text = line?.text;
        match (text.trim(), read_moves(position, &text).map(|record| record.tree.history())) {
            ("", _) => {}
            ("?", _) => return Ok(Typed::Question),
            ("quit" | "q", _) => break,
            (_, Ok(line)) if let &[Some(mv)] = line.moves() => return Ok(Typed::Move(mv)),
            (_, Ok(_)) => say("type one move, such as Nf3"),
            (_, Err(flaw)) => say(flaw.cause),
        }
    }
    Ok(Typed::End)
}

pub fn run(library: &Library, colors: &[Color], is_early: bool, style: Style) -> anyhow::Result<()> {
    let driller = Driller::new(library);
    say("Type your move, ? to be told it, or quit.");
    for &color in colors {
        loop {
            let drill = driller.next(color, is_early)?;
            let (due, new) = (drill.due, drill.new);
            style.print(
                &json!({ "color": color.to_string(), "due": due, "new": new, "nextDue": drill.next_due }),
                |_| match drill.line {
                    Some(_) => format!("{color:?}: {due} due, {new} new\n"),
                    None => format!("{color:?}: that is all for now\n"),
                },
            )?;
            let Some(line) = drill.line else { break };
            if !play_through(&driller, color, &line.moves, style)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Says whether the user wants to go on.
fn play_through(driller: &Driller, color: Color, line: &[String], style: Style) -> anyhow::Result<bool> {
    let start = Chess::start(Variant::Chess);
    let moves = start.read_line(line);
    for (ply, (position, mv)) in
        start.walk(&moves).enumerate().filter(|(_, (position, _))| position.turn() == color)
    {
        let so_far = start.line_text(&moves[..ply]);
        let prompt = if color.is_white() {
            format!("{so_far} {} ?", position.move_label())
        } else {
            format!("{so_far} ?")
        };
        style.print(&json!({ "line": so_far, "fen": position.fen() }), |_| format!("{}\n", prompt.trim()))?;
        let tried = match read_typed(&position)? {
            Typed::Move(tried) => Some(tried),
            Typed::Question => None,
            Typed::End => return Ok(false),
        };
        style.print(&driller.answer(color, &position, tried)?, |answer| match answer.is_right {
            true if tried == Some(mv) => "Right.\n".into(),
            true => format!("Right. This line goes on with {}.\n", position.san(mv)),
            false => format!("Your move is {}. It comes back in 10 minutes.\n", answer.expected.join(" or ")),
        })?;
    }
    Ok(true)
}
