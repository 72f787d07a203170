//! The facts that all the moves of a position share.

use shakmaty::{CastlingSide, Position, Role, Square};

use super::inputs::{Case, Writer};
use super::past::PLIES;
use super::{MATE, Mover, POSITION_SIZES, Situation, chances, role, role_or_none};
use crate::game::Rules;

type Facts = Writer<{ POSITION_SIZES[0] }, { POSITION_SIZES[1] }>;

/// A set-up position may have more men than there is room for.
const MOST_MEN: usize = 32;

pub(super) fn facts(situation: &Situation, mover: Mover) -> Facts {
    let mut facts = Facts::new();
    player(&mut facts, mover);
    men(&mut facts, situation);
    last_moves(&mut facts, situation);
    prospects(&mut facts, situation);
    facts
}

fn player(facts: &mut Facts, Mover { rating, seconds }: Mover) {
    facts.scaled(rating - 1500, 400);
    facts.scaled((rating - 1900).max(0), 400);
    facts.scaled((1200 - rating).max(0), 400);
    facts.scaled((libm::log2f(seconds.clamp(60, 3600) as f32 / 600.0) * 100.0) as i32, 100);
}

fn men(facts: &mut Facts, situation: &Situation) {
    let (survey, us) = (&situation.survey, situation.us());
    let mut each_man = |case: &dyn Fn(Square, shakmaty::Piece) -> Option<usize>, count: usize| {
        let men = survey.board.iter().take(MOST_MEN);
        let own = |piece: shakmaty::Piece| usize::from(piece.color == us);
        facts.cases(2 * count, men.filter_map(|(square, piece)| Some(2 * case(square, piece)? + own(piece))));
    };
    each_man(&|square, piece| Some(role(piece.role).and(situation.square(square)).0), 6 * 64);
    each_man(
        &|square, piece| {
            let attacker = survey.cheapest_attacker(square, !piece.color)?;
            let defender = survey.cheapest_attacker(square, piece.color);
            Some(role(piece.role).and(role(attacker)).and(role_or_none(defender)).0)
        },
        6 * 6 * 7,
    );
    each_man(
        &|square, piece| {
            let is_attacked = survey.reach(!piece.color).contains(square);
            is_attacked.then(|| Case::flag(piece.role == Role::Pawn).and(situation.square(square)).0)
        },
        2 * 64,
    );
    let castles = situation.position.as_shakmaty().castles();
    for side in [us, !us] {
        CastlingSide::ALL.into_iter().for_each(|wing| facts.flag(castles.has(side, wing)));
    }
}

fn last_moves(facts: &mut Facts, situation: &Situation) {
    let moves = &situation.past.moves;
    for back in 0..PLIES {
        facts.cases(
            6 * 64,
            moves.get(back).map(|played| role(played.role).and(situation.square(played.to)).0).into_iter(),
        );
    }
    for back in 0..2 {
        facts.cases(64, moves.get(back).map(|played| situation.square(played.from).0).into_iter());
        facts.cases(
            6 * 7,
            moves.get(back).map(|played| role(played.role).and(role_or_none(played.victim)).0).into_iter(),
        );
    }
    facts.flag(moves.is_empty());
}

fn prospects(facts: &mut Facts, situation: &Situation) {
    let Situation { position, survey, glances, eval, threat, past, .. } = situation;
    let (us, board) = (situation.us(), &survey.board);
    let mut scores: Vec<i32> = glances.iter().map(|glance| glance.settled).collect();
    scores.sort_unstable_by_key(|&score| -score);
    let best = scores.first().copied().unwrap_or(0);
    let material = |side| board.by_color(side).into_iter().map(|square| survey.value_at(square)).sum::<i32>();

    facts.flag(us.is_white());
    facts.flag(position.as_shakmaty().is_check());
    facts.scaled(position.move_number().min(100) as i32 - 20, 20);
    facts.scaled(position.reversible_plies().min(100) as i32, 10);
    facts.scaled(scores.len() as i32 - 30, 15);
    facts.scaled(material(us) + material(!us) - 5000, 2000);
    facts.centipawns(material(us) - material(!us));
    facts.centipawns(best);
    facts.scaled(chances(best) - 500, 250);
    facts.centipawns(best - eval);
    for place in [1, 4] {
        facts.centipawns(scores.get(place).map_or(0, |score| best - score));
    }
    facts.centipawns(*threat);
    for side in [us, !us] {
        facts.centipawns(survey.worst_peril(board.by_color(side)));
        facts.centipawns(past.surveys.get(1).map_or(0, |then| then.worst_peril(then.board.by_color(side))));
        facts.scaled(survey.pressure(side), 4);
    }
    facts.centipawns(survey.worst_peril(past.arrival(0)));
    facts.flag(glances.iter().any(|glance| glance.settled == MATE));
}
