//! Lines that end the game: mate, stalemate, perpetual check and repetition.

use shakmaty::{Bitboard, Chess, Color, Position, Role, attacks};
use tabiya_engine::Score;

use super::claim::Sketch;
use super::line::{HORIZON, Line};
use super::safety::{after, attackers, is_mated_within};
use super::tactics::{others, tactics};
use super::{Claim, Fault, Finding, Motif, SHORT_MATE, Stance};

/// The weight of a result, which is above that of any material.
const DECISIVE: i32 = 10_000;
/// Centipawns either side of zero that count as the score of a draw.
const DRAWN: i32 = 15;

/// The mate that the move allows or misses, with its number of moves.
pub fn mate(fault: &Fault, stance: Stance) -> Option<(Finding, i32)> {
    let (line, side, unquoted) = fault.chance(stance);
    let moves = match (stance, fault.score, fault.reply_score) {
        (Stance::Allowed, _, Score::Mate(moves @ 1..)) | (Stance::Missed, Score::Mate(moves @ 1..), _) => {
            moves
        }
        _ => return None,
    };
    let is_whole = line.end().is_checkmate() && line.len() == unquoted + 2 * moves as usize - 1;
    let line = if is_whole { line.clone() } else { proof(line.cut(unquoted + 1), side, moves - 1)? };
    let moves = (line.len() - unquoted).div_ceil(2) as i32;
    let (sketch, tactics) = (mating_net(&line)?, tactics(&line, side));
    let name = if sketch.motif == Motif::Mate { "mate".into() } else { format!("a {}", sketch.motif.name()) };
    let means = tactics.iter().find(|tactic| {
        matches!(tactic.sketch.motif, Motif::DoubleCheck | Motif::Deflection | Motif::RemovedDefender)
            && tactic.start == unquoted
            && !line.board(tactic.sketch.ply).kings().contains(tactic.sketch.men[1])
            && (tactic.sketch.motif == Motif::DoubleCheck || moves == 2)
    });
    let means = means.map(|tactic| format!(", {}", tactic.words)).unwrap_or_default();
    let predicate = format!("{} {name} in {moves}{means}: {}", stance.verb(), line.quote(unquoted));
    let others = others(&tactics, sketch.motif).map(|sketch| sketch.pattern(&line)).collect();
    let claim = Claim { others, ..Claim::new(stance, &line, unquoted, &sketch) };
    Some((Finding { predicate, claim, weight: DECISIVE }, moves))
}

/// Completes a short mate, of which `side` has just made a move, where the engine's line does not show it.
fn proof(mut line: Line, side: Color, moves_left: i32) -> Option<Line> {
    (moves_left < SHORT_MATE && line.end().turn() != side && is_mated_within(line.end(), moves_left))
        .then_some(())?;
    let quickest = |position: &Chess| {
        let mates = |moves| {
            position.legal_moves().into_iter().find(|&mv| is_mated_within(&after(position, mv), moves))
        };
        (0..moves_left).find_map(|moves| Some((moves, mates(moves)?)))
    };
    while !line.end().is_checkmate() {
        let answers = line
            .end()
            .legal_moves()
            .into_iter()
            .filter_map(|mv| Some((mv, quickest(&after(line.end(), mv))?)));
        let (defence, (_, answer)) = answers.max_by_key(|&(_, (moves, _))| moves)?;
        line.push(defence);
        line.push(answer);
    }
    Some(line)
}

/// The last position of a line that mates.
fn mating_net(line: &Line) -> Option<Sketch> {
    let (end, board) = (line.end(), line.end().board());
    let (king, checker) = (board.king_of(end.turn())?, end.checkers().first()?);
    let (around, back_rank) = (attacks::king_attacks(king), Bitboard::from_rank(end.turn().backrank()));
    // Where the attacker covers a way out too, it is not the king's own men that shut it in.
    let is_wall = |square| end.us().contains(square) && attackers(board, square, !end.turn()).is_empty();
    let (motif, walls) = if board.role_at(checker) == Some(Role::Knight) && around.is_subset(end.us()) {
        (Motif::SmotheredMate, around)
    } else if back_rank.contains(king)
        && back_rank.contains(checker)
        && (around & !back_rank).into_iter().all(is_wall)
    {
        (Motif::BackRankMate, around & !back_rank)
    } else {
        (Motif::Mate, Bitboard::EMPTY)
    };
    Some(Sketch { squares: walls, ..Sketch::attack(motif, line.len(), checker, [king]) })
}

/// The draw that the move allows when ahead, or misses when behind.
pub fn draw(fault: &Fault, stance: Stance) -> Option<Finding> {
    let (line, side, unquoted) = Some(fault.chance(stance)).filter(|_| is_drawn(fault, stance))?;
    let (line, motif) = match line.end().is_stalemate() {
        true => (line.clone(), Motif::Stalemate),
        false => (perpetual(line, side)?, Motif::PerpetualCheck),
    };
    let (king, checker) = (line.end().board().king_of(line.end().turn())?, line.end().checkers().first());
    let sketch = match checker {
        Some(checker) => Sketch::attack(motif, line.len(), checker, [king]),
        None => Sketch::new(motif, line.len(), [king]),
    };
    let (words, unquoted) = match (motif, stance) {
        (Motif::Stalemate, Stance::Allowed) if fault.is_winning() => {
            ("throws away a win by stalemate".into(), 0)
        }
        _ => (format!("{} a draw by {}", stance.verb(), motif.name()), unquoted.min(line.len() - 1)),
    };
    let predicate = format!("{words}: {}", line.quote(unquoted));
    Some(Finding { predicate, claim: Claim::new(stance, &line, unquoted, &sketch), weight: DECISIVE })
}

/// The same, where the moves repeat without a series of checks.
pub fn repetition(fault: &Fault, stance: Stance) -> Option<Finding> {
    let (line, _, unquoted) = Some(fault.chance(stance)).filter(|_| is_drawn(fault, stance))?;
    let line =
        (1..=line.len().min(HORIZON + 2)).map(|plies| line.cut(plies)).find(|cut| cut.repeats().is_some())?;
    let predicate = format!("{} a draw by repetition: {}", stance.verb(), line.quote(unquoted));
    let claim = Claim::new(stance, &line, unquoted, &Sketch::new(Motif::Repetition, line.len(), []));
    Some(Finding { predicate, claim, weight: DECISIVE })
}

fn is_drawn(fault: &Fault, stance: Stance) -> bool {
    let score = if stance == Stance::Allowed { fault.reply_score } else { fault.score };
    score.as_centipawns().abs() <= DRAWN
}

/// The line up to a check by `side` that has stood before, if it checks with every move from its second on.
fn perpetual(line: &Line, side: Color) -> Option<Line> {
    let first = line.turns(side).next()?;
    let checks = line.turns(side).take_while(|&ply| ply == first || line.at(ply + 1).is_check());
    let ends: Vec<usize> = checks.map(|ply| ply + 1).collect();
    let repeated =
        ends.iter().map(|&end| line.cut(end)).find(|cut| cut.repeats().is_some() && cut.end().is_check());
    // The search stops as soon as it sees a repetition coming, so its line may lack the last moves.
    let checks_to_the_end = ends.len() > 1 && ends.last()? + 1 >= line.len();
    repeated.or_else(|| checks_to_the_end.then(|| go_round(line, side, 4))?)
}

/// Goes on with checks and steps out of them, for at most so many plies, until a check repeats.
fn go_round(line: &Line, side: Color, plies: usize) -> Option<Line> {
    let end = line.end();
    if end.turn() != side && line.repeats().is_some() {
        return Some(line.clone());
    }
    let fits = |mv| end.turn() != side || after(end, mv).is_check();
    end.legal_moves().into_iter().filter(|&mv| plies > 0 && !mv.is_zeroing() && fits(mv)).find_map(|mv| {
        let mut longer = line.clone();
        longer.push(mv);
        go_round(&longer, side, plies - 1)
    })
}
