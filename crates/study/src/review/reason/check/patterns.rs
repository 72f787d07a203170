//! Whether a tactic or a mate is on the board as claimed.

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Bitboard, Chess, Color, EnPassantMode, Position, Rank, Role, Square, attacks};

use super::{Replay, Verdict, pawns, played, profit, require};
use crate::review::reason::Motif;
use crate::review::reason::claim::Pattern;

/// `side` is the one that gains by it.
pub fn check(pattern: &Pattern, line: &Replay, side: Color) -> Verdict {
    let position = line.positions.get(pattern.ply).ok_or("its ply is past the line")?;
    let (board, next) = (position.board(), &line.moves[pattern.ply..]);
    let square = |name: &String| name.parse::<Square>().unwrap();
    let men: Vec<Square> = pattern.men.iter().map(|man| square(&man.square)).collect();
    let marked: Bitboard = pattern.squares.iter().map(square).collect();
    let is_there = |(man, &at): (&crate::review::reason::claim::Man, _)| {
        board.piece_at(at).is_some_and(|piece| piece.char() == man.piece)
    };
    require(pattern.men.iter().zip(&men).all(is_there), "the men stand there")?;

    let worth = |square: Square| pawns(board.role_at(square).unwrap());
    let is_theirs = |square: Square| board.color_at(square) == Some(!side);
    let hits = |from: Square, to: Square| {
        board.color_at(from) == Some(side) && is_theirs(to) && board.attacks_from(from).contains(to)
    };
    let is_threat = |from: Square, to: Square| {
        hits(from, to)
            && (worth(to) > worth(from) || board.attacks_to(to, !side, board.occupied()).is_empty())
    };
    let last = pattern.ply.checked_sub(1).map(|ply| line.moves[ply]);
    let takes_next = |from, to| next.first().is_some_and(|mv| mv.from() == Some(from) && mv.to() == to);
    let holds = match (pattern.motif, &men[..]) {
        (Motif::Mate, &[checker, king]) => position.is_checkmate() && hits(checker, king),
        (Motif::BackRankMate, &[checker, king]) => {
            let exits = attacks::king_attacks(king).into_iter().filter(|exit| exit.rank() != king.rank());
            position.is_checkmate()
                && hits(checker, king)
                && [checker.rank(), king.rank()] == [(!side).backrank(); 2]
                && exits.into_iter().all(is_theirs)
        }
        (Motif::SmotheredMate, &[knight, king]) => {
            position.is_checkmate()
                && hits(knight, king)
                && attacks::king_attacks(king).into_iter().all(is_theirs)
        }
        (Motif::Stalemate, _) => position.is_stalemate(),
        (Motif::PerpetualCheck, &[checker, king]) => {
            let checks = |ply: usize| line.positions[ply..].iter().step_by(2).all(Chess::is_check);
            hits(checker, king) && earlier(line).is_some_and(checks)
        }
        (Motif::HangingPiece | Motif::UnderdefendedPiece | Motif::LoosePawn, &[taker, victim]) => {
            let is_guarded = board.attacks_to(victim, !side, board.occupied().without(taker)).any();
            let motif = match board.role_at(victim) {
                Some(Role::Pawn) => Motif::LoosePawn,
                _ if is_guarded => Motif::UnderdefendedPiece,
                _ => Motif::HangingPiece,
            };
            motif == pattern.motif
                && hits(taker, victim)
                && takes_next(taker, victim)
                && profit(position, victim) > 0
        }
        (Motif::DoubleCheck, &[one, other, king]) => {
            position.checkers() == Bitboard::from(one).with(other) && hits(one, king)
        }
        (Motif::DiscoveredAttack, &[slider, target]) => {
            let before = line.positions[pattern.ply - 1].board();
            hits(slider, target)
                && before.piece_at(slider) == board.piece_at(slider)
                && attacks::between(slider, target).intersects(before.occupied())
        }
        (Motif::Fork | Motif::DoubleAttack, &[forker, ref targets @ ..]) => {
            targets.len() > 1
                && targets.iter().all(|&target| is_threat(forker, target))
                && last.is_some_and(|mv| mv.to() == forker || mv.is_castle())
                && (pattern.ply..line.moves.len()).any(|ply| {
                    let victim = line.moves[ply].to();
                    let is_forked =
                        |&target: &Square| line.home(pattern.ply, target) == line.home(ply, victim);
                    line.moves[ply].is_capture()
                        && (line.moves[ply].is_en_passant() || targets.iter().any(is_forked))
                })
        }
        (Motif::Pin | Motif::Skewer, &[slider, front, back]) => {
            let through =
                attacks::attacks(slider, board.piece_at(slider).unwrap(), board.occupied().without(front));
            let is_aligned =
                hits(slider, front) && !hits(slider, back) && through.contains(back) && is_theirs(back);
            is_aligned
                && match pattern.motif {
                    Motif::Pin => worth(back) > worth(front),
                    _ => worth(front) >= worth(back) && next.get(1).is_some_and(|mv| mv.to() == back),
                }
        }
        (Motif::TrappedPiece, &[hunter, prey]) => {
            let flights: Vec<_> =
                position.legal_moves().into_iter().filter(|mv| mv.from() == Some(prey)).collect();
            let is_lost =
                |&mv: &shakmaty::Move| profit(&played(position, mv), mv.to()) > mv.capture().map_or(0, pawns);
            hits(hunter, prey)
                && position.turn() != side
                && flights.iter().all(is_lost)
                && marked == flights.iter().map(|mv| mv.to()).collect()
        }
        (Motif::RemovedDefender | Motif::OverloadedDefender | Motif::Deflection, &[_, guard, ..]) => {
            let (ward, [first, reply, blow, ..]) = (marked.first().ok_or("nothing is guarded")?, next) else {
                return Err("the line is too short".into());
            };
            let is_undone = match pattern.motif {
                Motif::RemovedDefender => first.to() == guard,
                Motif::OverloadedDefender => {
                    reply.from() == Some(guard)
                        && reply.to() == first.to()
                        && board.attacks_from(guard).contains(first.to())
                }
                _ => reply.from() == Some(guard),
            };
            is_theirs(guard) && board.attacks_from(guard).contains(ward) && is_undone && blow.to() == ward
        }
        (Motif::Promotion, &[pawn]) => {
            next.first().is_some_and(|mv| mv.from() == Some(pawn) && mv.is_promotion())
        }
        (Motif::MateThreat, &[mater, _]) => {
            let (passed, to) =
                (position.clone().swap_turn().map_err(|_| "it is check")?, square(&pattern.arrows[0].to));
            let mut moves =
                passed.legal_moves().into_iter().filter(|mv| mv.from() == Some(mater) && mv.to() == to);
            passed.turn() == side && moves.any(|mv| played(&passed, mv).is_checkmate())
        }
        (Motif::Tempo, &[attacker, target]) => is_threat(attacker, target) && next[0].from() == Some(target),
        (Motif::ExposedKing, &[checker, king]) => {
            let checks =
                line.positions[1..].iter().filter(|position| position.turn() != side && position.is_check());
            hits(checker, king) && checks.count() >= 2
        }
        (Motif::PawnBreak, &[pawn, target]) => {
            hits(pawn, target)
                && [worth(pawn), worth(target)] == [1, 1]
                && last.is_some_and(|mv| mv.to() == pawn)
        }
        (Motif::Invasion, &[piece]) => {
            last.is_some_and(|mv| {
                mv.to() == piece && side.relative_rank(mv.from().unwrap().rank()) < Rank::Fifth
            }) && side.relative_rank(piece.rank()) >= Rank::Fifth
                && worth(piece) > 1
        }
        (Motif::Ending, _) => {
            let kinds = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];
            kinds.iter().filter(|&&role| board.by_role(role).any()).count() <= 1
        }
        (Motif::UnequalTrade, &[active, passive]) => {
            let is_traded = [active, passive].contains(&next[0].to()) && next[1].to() == next[0].to();
            is_traded && worth(active) == worth(passive) && is_theirs(active) && !is_theirs(passive)
        }
        (Motif::Repetition, _) => earlier(line).is_some(),
        (Motif::WrongCapture, &[right, wrong]) => {
            takes_next(right, next[0].to()) && hits(right, next[0].to()) && hits(wrong, next[0].to())
        }
        (Motif::Trade, _) => {
            let pieces = |position: &Chess| (position.board().occupied() & !position.board().pawns()).count();
            let signed =
                |(_, man): (_, shakmaty::Piece)| pawns(man.role) * if man.color == side { 1 } else { -1 };
            pieces(position) + 2 <= pieces(&line.positions[0]) && board.iter().map(signed).sum::<i32>() > 0
        }
        (Motif::Opposition, &[ours, theirs]) => {
            let between = attacks::between(ours, theirs).single_square();
            position.turn() != side
                && [worth(ours), worth(theirs)] == [pawns(Role::King); 2]
                && between.is_some_and(|between| between.is_dark() != ours.is_dark())
        }
        (Motif::Sacrifice, &[_, piece]) => last.is_some_and(|mv| {
            mv.to() == piece && profit(position, piece) >= mv.capture().map_or(0, pawns) + 2
        }),
        (motif, _) => motif == Motif::Material || super::lasting::compares(motif),
    };
    require(holds, "it is on the board")
}

/// The ply at which the last position has stood before.
fn earlier(line: &Replay) -> Option<usize> {
    let key = |position: &Chess| position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal);
    line.positions[..line.moves.len()].iter().position(|position| key(position) == key(line.end()))
}
