//! Why a move is bad, in a sentence that the engine's own lines prove.

use shakmaty::{Board, Position, Role, Square};

use super::tactics::Continuation;
use crate::engine::Score;
use crate::game::Rules;
use crate::game::chess::{Chess, Move, value};

/// Plies within which material must change hands for that to be the move's doing.
const HORIZON: usize = 6;
/// Centipawns: a minor piece for a pawn, or a rook for a minor piece.
const SERIOUS: i32 = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The kind of mistake, such as `fork`.
    pub motif: &'static str,
    pub sentence: String,
}

fn reason(motif: &'static str, sentence: String) -> Option<Reason> {
    Some(Reason { motif, sentence })
}

/// `played` is the move with its refutation, and the opponent's score after it. `best` is the best line, and
/// the mover's score. With nothing that those prove, there is no reason.
pub fn explain(
    position: &Chess,
    (played, reply_score): (&[Move], Score),
    (best, score): (&[Move], Score),
) -> Option<Reason> {
    let (played, best) = (Continuation::new(position, played), Continuation::new(position, best));
    let ends_in_stalemate = played.positions.last().is_some_and(|end| end.as_shakmaty().is_stalemate());
    match (score, reply_score) {
        _ if ends_in_stalemate && score.as_centipawns() >= SERIOUS => reason(
            "stalemate",
            format!("It throws away a win by stalemate: {}.", text(&played, 0, played.moves.len())),
        ),
        (_, Score::Mate(moves @ 1..)) => reason(
            "allowed mate",
            format!("It allows mate in {moves}: {}.", text(&played, 1, played.moves.len())),
        ),
        (Score::Mate(moves @ 1..), _) => {
            reason("missed mate", format!("It misses mate in {moves}: {}.", text(&best, 0, best.moves.len())))
        }
        _ => material_lost(&played, &best).or_else(|| material_missed(&played, &best)),
    }
}

/// Material that the move loses and the best line keeps.
fn material_lost(played: &Continuation, best: &Continuation) -> Option<Reason> {
    let loss = (-played.gain(HORIZON)).min(best.gain(HORIZON) - played.gain(HORIZON));
    let reply = *played.moves.get(1).filter(|_| loss >= value(Role::Pawn))?;
    let promotion =
        (1..played.rest(HORIZON)).step_by(2).find(|&ply| played.moves[ply].promotion() == Some(Role::Queen));

    // The piece is gone at once, and it accounts for the loss.
    let victim = played.board(1).role_at(reply.to()).filter(|_| reply.is_capture());
    let at_once = -played.gain(2);
    if victim.is_some_and(|role| at_once.min(loss) >= value(role).min(SERIOUS) && at_once <= value(role))
        && loss < at_once + SERIOUS
    {
        let (piece, proof) = (name(played.board(1), reply.to()), text(played, 1, played.rest(2)));
        return reason("hanging piece", format!("It leaves {piece} hanging: {proof}."));
    }
    if loss >= SERIOUS
        && let Some((motif, squares)) = played.tactic()
    {
        let men: Vec<String> = squares.into_iter().map(|square| name(played.board(2), square)).collect();
        let men = match motif {
            "pin" => format!("of {}", men.join(" to ")),
            "discovered attack" => format!("on {}", men[0]),
            _ => format!("of {}", men.join(" and ")),
        };
        return reason(
            motif,
            format!(
                "It allows a {motif} {men}: {}.",
                text(played, 1, played.rest(HORIZON - 2 * usize::from(motif != "pin")))
            ),
        );
    }
    if let Some(ply) = promotion.filter(|_| loss >= SERIOUS) {
        return reason("promotion", format!("It lets a pawn queen: {}.", text(played, 1, ply + 1)));
    }
    reason("lost material", format!("It loses {}: {}.", amount(loss), text(played, 1, last_capture(played))))
}

/// Material that the best line wins and the move does not.
fn material_missed(played: &Continuation, best: &Continuation) -> Option<Reason> {
    let prize = best.gain(HORIZON).min(best.gain(HORIZON) - played.gain(HORIZON));
    let sentence = || format!("It misses winning {}: {}.", amount(prize), text(best, 0, last_capture(best)));
    (prize >= value(Role::Pawn)).then(sentence).and_then(|sentence| reason("missed material", sentence))
}

/// The plies up to the last change in material that counts.
fn last_capture(line: &Continuation) -> usize {
    line.moves[..line.rest(HORIZON)]
        .iter()
        .rposition(|mv| mv.is_noisy())
        .map_or(line.moves.len(), |ply| ply + 1)
}

fn text(line: &Continuation, from: usize, to: usize) -> String {
    line.positions[from].line_text(&line.moves[from..to.max(from)])
}

fn name(board: &Board, square: Square) -> String {
    match board.role_at(square) {
        Some(Role::King) | None => "the king".into(),
        Some(role) => format!("the {} on {square}", format!("{role:?}").to_lowercase()),
    }
}

fn amount(centipawns: i32) -> String {
    match centipawns / value(Role::Pawn) {
        1 => "material worth a pawn".into(),
        pawns => format!("material worth {pawns} pawns"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::testing::history;

    const EVEN: Score = Score::Centipawns(0);

    fn judge(
        fen: &str,
        (played, reply_score): (&str, Score),
        (best, score): (&str, Score),
    ) -> Option<Reason> {
        let moves = |line: &str| history(fen, line).steps().map(|(_, mv)| mv.unwrap()).collect::<Vec<_>>();
        explain(history(fen, "").position(), (&moves(played), reply_score), (&moves(best), score))
    }

    /// The motif when White plays the line, and could have played `best`.
    fn motif(fen: &str, played: &str, best: &str) -> Option<&'static str> {
        judge(&format!("{fen} w"), (played, EVEN), (best, EVEN)).map(|reason| reason.motif)
    }

    #[test]
    fn a_hanging_piece_is_named_and_an_even_trade_is_not_one() {
        let reason = judge("4k3/8/4p3/8/8/2N5/8/4K3 w", ("c3d5 e6d5 e1e2", EVEN), ("e1e2", EVEN)).unwrap();
        assert_eq!(reason.sentence, "It leaves the knight on d5 hanging: 1... exd5.");
        assert_eq!(motif("4k3/8/5n2/8/4P3/2N5/8/4K3", "c3d5 f6d5 e4d5 e8d7", "e1e2"), None);
    }

    #[test]
    fn a_fork_must_win_one_of_its_targets() {
        let reason =
            judge("4k3/8/8/8/3n4/8/7P/R3K3 w", ("h2h3 d4c2 e1d2 c2a1 h3h4", EVEN), ("e1d2", EVEN)).unwrap();
        assert_eq!(
            reason.sentence,
            "It allows a fork of the rook on a1 and the king: 1... Nc2+ 2. Kd2 Nxa1."
        );
        assert_eq!(motif("4k3/8/8/8/3n4/3B4/7P/R3K3", "h2h3 d4c2 d3c2 e8e7", "e1d2"), None);
    }

    #[test]
    fn a_pin_must_cost_the_pinned_piece() {
        assert_eq!(motif("5r1k/3q4/8/8/4Q3/8/7P/4K3", "h2h3 f8e8 e4e8 d7e8 e1f2", "e1e2"), Some("pin"));
        assert_eq!(motif("r6k/8/8/5p2/8/4N3/7P/4K3", "h2h3 a8e8 h3h4 e8e3 e1f2", "e1f2"), Some("pin"));
        assert_eq!(motif("r6k/8/8/5p2/8/4N3/7P/4K3", "h2h3 a8e8 e1f2 h8g7", "e1f2"), None);
    }

    #[test]
    fn a_skewer_must_win_the_piece_behind() {
        assert_eq!(motif("r6k/8/8/8/4K3/8/7P/4Q3", "h2h3 a8e8 e4d3 e8e1 h3h4", "e4d3"), Some("skewer"));
        assert_eq!(motif("r6k/8/8/8/8/4K3/7P/4R3", "h2h3 a8e8 e3d2 e8e1 d2e1 h8g7", "e3d2"), None);
    }

    #[test]
    fn a_discovered_attack_must_come_from_behind_the_reply() {
        assert_eq!(
            motif("3r2k1/8/3b4/8/3Q4/8/P6P/6K1", "a2a3 d6h2 g1h2 d8d4 a3a4", "d4e3"),
            Some("discovered attack")
        );
        assert_eq!(
            motif("3r2k1/2b5/8/8/3Q4/8/P6P/6K1", "a2a3 c7h2 g1h2 d8d4 a3a4", "d4e3"),
            Some("lost material")
        );
    }

    #[test]
    fn a_promotion_counts_only_if_the_queen_lives() {
        assert_eq!(motif("7k/8/8/8/8/p7/2K4P/8", "c2d3 a3a2 h2h3 a2a1q h3h4", "c2b3"), Some("promotion"));
        assert_eq!(motif("7k/8/8/8/8/p7/7P/3R3K", "h1g2 a3a2 h2h3 a2a1q d1a1 h8g7", "d1a1"), None);
    }

    #[test]
    fn material_is_missed_only_if_the_best_line_keeps_it() {
        assert_eq!(
            motif("4k3/8/8/3n4/8/8/8/3RK3", "e1e2 d5c3 e2d2 c3b5", "d1d5 e8e7"),
            Some("missed material")
        );
        assert_eq!(motif("4k3/8/4p3/3n4/8/1B6/8/4K3", "e1e2 e8e7", "b3d5 e6d5 e1e2"), None);
    }

    #[test]
    fn a_loss_that_the_best_line_suffers_too_is_not_the_moves_fault() {
        assert_eq!(motif("4k3/8/8/8/8/8/1b5P/N3K3", "h2h3 b2a1 h3h4", "h2h4 b2a1 h4h5"), None);
    }

    #[test]
    fn mates_are_told_with_their_lines() {
        let allowed = judge("r5k1/8/8/8/8/8/1P3PPP/6K1 w", ("b2b3 a8a1", Score::Mate(1)), ("h2h3", EVEN));
        assert_eq!(allowed.unwrap().sentence, "It allows mate in 1: 1... Ra1#.");
        let missed = |score| judge("6k1/5ppp/8/8/8/8/8/R3K3 w", ("e1e2 h7h6", EVEN), ("a1a8", score));
        assert_eq!(missed(Score::Mate(1)).unwrap().sentence, "It misses mate in 1: 1. Ra8#.");
        assert_eq!(missed(Score::Centipawns(900)), None);
    }

    #[test]
    fn stalemate_throws_away_only_a_win() {
        let motif = |score| {
            judge("7k/8/6K1/5Q2/8/8/8/8 w", ("f5f7", EVEN), ("f5f6", score)).map(|reason| reason.motif)
        };
        assert_eq!([Score::Mate(2), EVEN].map(motif), [Some("stalemate"), None]);
    }
}
