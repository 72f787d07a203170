//! The facts about one move.

use shakmaty::{Bitboard, Color, Position, Role, Square, attacks};

use super::glance::{Glance, MATE};
use super::inputs::{Case, Writer};
use super::survey::Survey;
use super::{MOVE_SIZES, Situation, chances, role, role_or_none};
use crate::game::chess::{Chess, Move, value};
use crate::game::{Rules, Verdict};

type Facts = Writer<{ MOVE_SIZES[0] }, { MOVE_SIZES[1] }>;

/// What a short search found for one move. Scores are centipawns for the mover.
#[derive(Clone, Copy, Debug)]
pub struct Calculation {
    pub mv: Move,
    /// Half way through, and at the end.
    pub scores: [i32; 2],
    /// The best reply captures or promotes, and so is easy to see.
    pub has_noisy_reply: bool,
}

/// What each move is compared with.
pub(super) struct Baseline<'a> {
    calculations: &'a [Calculation],
    best_calculated: [i32; 2],
    best_looks: i32,
    best_settled: i32,
    /// These have the mover's first, and then the opponent's.
    mobility: [i32; 2],
    pressure: [i32; 2],
    pinned: [Bitboard; 2],
}

impl<'a> Baseline<'a> {
    pub fn new(situation: &Situation, calculations: &'a [Calculation]) -> Self {
        let (Situation { survey, glances, .. }, sides) = (situation, [situation.us(), !situation.us()]);
        let best = |score: fn(&Glance) -> i32| glances.iter().map(score).max().unwrap_or(0);
        Self {
            calculations,
            best_calculated: [0, 1]
                .map(|stage| calculations.iter().map(|one| one.scores[stage]).max().unwrap_or(0)),
            best_looks: best(|glance| glance.looks),
            best_settled: best(|glance| glance.settled),
            mobility: sides.map(|side| survey.mobility(side)),
            pressure: sides.map(|side| survey.pressure(side)),
            pinned: sides.map(|side| survey.pinned(side)),
        }
    }
}

/// A move, with the board before and after it.
struct Subject<'a> {
    situation: &'a Situation,
    baseline: &'a Baseline<'a>,
    mv: Move,
    glance: Glance,
    us: Color,
    role: Role,
    victim: Option<Role>,
    from: Square,
    /// For castling, where the king goes.
    to: Square,
    castles: bool,
    next: Chess,
    before: &'a Survey,
    after: Survey,
    /// Each side's men after the move.
    ours: Bitboard,
    theirs: Bitboard,
}

pub(super) fn facts(situation: &Situation, baseline: &Baseline<'_>, place: usize) -> Facts {
    let (mv, before, us) = (situation.moves[place], &situation.survey, situation.us());
    let (played, next) = (mv.to_shakmaty(&before.board), situation.position.after(mv));
    let after = Survey::new(next.as_shakmaty().board());
    let subject = Subject {
        glance: situation.glances[place],
        role: played.role(),
        victim: played.capture(),
        from: mv.from(),
        to: played.castling_side().map_or(mv.to(), |wing| wing.king_to(us)),
        castles: played.is_castle(),
        ours: after.board.by_color(us),
        theirs: after.board.by_color(!us),
        situation,
        baseline,
        mv,
        us,
        next,
        before,
        after,
    };
    let mut facts = Facts::new();
    subject.path(&mut facts);
    subject.scores(&mut facts);
    subject.safety(&mut facts);
    subject.attack(&mut facts);
    subject.placement(&mut facts);
    subject.sequel(&mut facts);
    subject.calculation(&mut facts);
    facts
}

impl Subject<'_> {
    /// Where `square` lies from `origin`: how far to either side, and how far ahead or behind.
    fn offset(&self, square: Square, origin: Square) -> Case {
        let ahead = self.us.fold_wb(1, -1) * (square.rank() as i32 - origin.rank() as i32);
        Case(square.file().distance(origin.file()) as usize, 8).and(Case((ahead + 7) as usize, 15))
    }

    /// The enemy men that it attacks and did not before.
    fn targets(&self) -> Bitboard {
        self.after.attacks(self.to) & !self.before.attacks(self.from) & self.theirs
    }

    /// What goes where.
    fn path(&self, facts: &mut Facts) {
        let &Self { situation, from, to, us, .. } = self;
        let mover = role(self.role);
        facts.case(role_or_none(Some(self.role).filter(|_| !self.castles)).and(situation.square(to)));
        facts.case(mover.and(situation.square(from)));
        facts.case(mover.and(self.offset(to, from)));
        facts.case(mover.and(role_or_none(self.victim)).and(role_or_none(self.mv.promotion())));
        for king in [us, !us].map(|side| self.before.board.king_of(side).unwrap_or(to)) {
            facts.case(mover.and(self.offset(to, king)));
            facts.scaled(to.distance(king) as i32 - from.distance(king) as i32, 2);
        }
    }

    /// How it compares with the other moves, at a glance.
    fn scores(&self, facts: &mut Facts) {
        let (Situation { moves, glances, eval, threat, .. }, glance) = (self.situation, self.glance);
        let &Baseline { best_looks, best_settled, .. } = self.baseline;
        facts.centipawns(glance.looks - best_looks);
        facts.centipawns(glance.looks - eval);
        facts.centipawns(glance.settled - best_settled);
        facts.centipawns(glance.settled - eval);
        facts.centipawns(glance.settled - glance.looks);
        facts.scaled(chances(glance.settled) - chances(best_settled), 120);

        let rank = |is_better: &dyn Fn(&Glance) -> bool| {
            glances.iter().filter(|other| is_better(other)).count() as i32
        };
        for rank in [rank(&|other| other.settled > glance.settled), rank(&|other| other.looks > glance.looks)]
        {
            facts.scaled(3, rank + 2);
        }
        let best_among = |is_rival: &dyn Fn(Move) -> bool| {
            let rivals = moves.iter().zip(glances).filter(|&(&other, _)| other != self.mv && is_rival(other));
            rivals.map(|(_, other)| other.settled).max().unwrap_or(glance.settled)
        };
        facts.centipawns(glance.settled - best_among(&|other| other.from() == self.from));
        facts.centipawns(glance.settled - best_among(&|other| other.to() == self.mv.to()));

        facts.centipawns(glance.threat);
        facts.flag(glance.threat == MATE);
        facts.flag(glance.allows_mate);
        facts.flag(*threat == MATE && !glance.allows_mate);
        facts.flag(glance.verdict == Some(Verdict::Lost));
        facts.flag(glance.verdict == Some(Verdict::Drawn));
    }

    /// What it rescues, guards and leaves to be taken.
    fn safety(&self, facts: &mut Facts) {
        let &Self { before, ref after, from, to, us, .. } = self;
        let (others, mover) = (self.ours.without(to), role(self.role));
        for (survey, square) in [(before, from), (after, to)] {
            let [attacker, defender] =
                [!us, us].map(|side| role_or_none(survey.cheapest_attacker(square, side)));
            facts.case(mover.and(attacker).and(defender));
            facts.count(survey.attackers(square, !us).count());
            facts.count(survey.attackers(square, us).count());
            facts.centipawns(survey.peril(square));
        }
        facts.centipawns(self.victim.map_or(0, value) - after.peril(to));
        // A capture from afar is the easiest to overlook.
        let nearest = after.attackers(to, !us).into_iter().map(|attacker| attacker.distance(to)).min();
        facts.scaled(nearest.unwrap_or(0) as i32, 3);

        facts.centipawns(after.worst_peril(self.ours) - before.worst_peril(before.board.by_color(us)));
        facts.centipawns(after.worst_peril(others & before.en_prise));
        facts.centipawns(after.worst_peril(others & !before.en_prise));
        facts.centipawns(before.worst_peril(others & !after.en_prise));

        let (guarded, deserted) =
            (after.attacks(to) & !before.attacks(from), before.attacks(from) & !after.attacks(to));
        let attacked = others & after.reach(!us) & !after.board.kings();
        facts.case(mover.and(Case(after.roles(guarded & others), 64)));
        facts.count((guarded & attacked).count());
        facts.count((deserted & attacked).count());
        facts.count((others & !after.board.pawns() & before.reach(!us) & !after.reach(!us)).count());

        let (was_pinned, pinned) = (self.baseline.pinned[0], after.pinned(us));
        facts.flag(was_pinned.contains(from));
        facts.flag(pinned.contains(to));
        facts.count((was_pinned & others & !pinned).count());
    }

    /// What it attacks, and how hard.
    fn attack(&self, facts: &mut Facts) {
        let &Self { before, ref after, to, us, theirs, baseline, .. } = self;
        let (targets, mover, next) = (self.targets(), role(self.role), self.next.as_shakmaty());
        let won = targets & (after.en_prise | after.board.kings());
        facts.case(mover.and(Case(after.roles(targets), 64)));
        facts.case(mover.and(Case(after.roles(won), 64)));
        facts.count(won.count());
        facts.centipawns(after.worst_peril(targets));
        facts.centipawns(after.worst_peril(theirs & !before.en_prise & !targets));
        facts.centipawns(after.worst_peril(theirs & before.en_prise));
        facts.count((theirs & !after.board.pawns() & after.reach(us) & !before.reach(us) & !targets).count());
        facts.count((targets & before.reach(us)).count());
        facts.flag((targets & baseline.pinned[1]).any());
        facts.count((after.pinned(!us) & !baseline.pinned[1]).count());
        let is_cornered = |square: Square| (after.attacks(square) & !theirs & !after.reach(us)).is_empty();
        facts.flag((won & !after.board.pawns()).into_iter().any(is_cornered));

        facts.flag(next.is_check());
        facts.flag(next.checkers().without(to).any());
        let escapes = next.is_check().then(|| next.legal_moves().len() as i32);
        facts.scaled(escapes.map_or(0, |_| 4), escapes.unwrap_or(0) + 1);
        for (side, then) in [us, !us].into_iter().zip(baseline.pressure) {
            facts.scaled(after.pressure(side) - then, 2);
        }
        // The checks and attacks on the queen that it prepares.
        let piece = self.role.of(us);
        let reachable = after.attacks(to) & !self.ours & !after.reach(!us);
        let royals = theirs & (after.board.kings() | after.board.queens());
        let posts = royals
            .into_iter()
            .map(|royal| attacks::attacks(royal, piece, after.board.occupied()) & reachable);
        facts.count(if self.role == Role::Pawn { 0 } else { posts.filter(|posts| posts.any()).count() });
    }

    /// What it does for the pieces' room and the pawns' structure.
    fn placement(&self, facts: &mut Facts) {
        let &Self { before, ref after, from, to, us, .. } = self;
        let (board, is_pawn) = (&after.board, self.role == Role::Pawn);
        facts.scaled(before.room(from, us), 5);
        facts.scaled(after.room(to, us), 5);
        for (side, then) in [us, !us].into_iter().zip(self.baseline.mobility) {
            facts.scaled(after.mobility(side) - then, 4);
        }

        let pawn_at = |(right, ahead): (i32, i32)| {
            let (file, rank) = (to.file().offset(right), to.rank().offset(us.fold_wb(ahead, -ahead)));
            let square = file.zip(rank).map(|(file, rank)| Square::from_coords(file, rank));
            let owner = square
                .filter(|&square| board.pawns().contains(square))
                .and_then(|square| board.color_at(square));
            Case(owner.map_or(0, |side| 1 + usize::from(side == us)), 3)
        };
        let pattern =
            |steps: [(i32, i32); 5]| steps.into_iter().map(pawn_at).fold(Case::flag(is_pawn), Case::and);
        facts.case(pattern([(-1, 1), (0, 1), (1, 1), (-1, 0), (1, 0)]));
        facts.case(pattern([(-1, 2), (1, 2), (-1, -1), (0, -1), (1, -1)]));

        let pawns_on = |square: Square, side: Color| {
            Bitboard::from(square.file()) & board.pawns() & board.by_color(side)
        };
        let file = |square: Square| {
            Case::flag(pawns_on(square, us).without(to).any()).and(Case::flag(pawns_on(square, !us).any()))
        };
        facts.case(role(self.role).and(file(from)).and(file(to)));
        let is_passed = is_pawn && after.is_passed(to, us);
        facts.scaled(if is_passed { us.relative_rank(to.rank()) as i32 } else { 0 }, 3);
        facts.flag(self.victim == Some(Role::Pawn) && after.is_passed(to, !us));
        for side in [us, !us] {
            facts.flag(pawns_on(to, side).without(to).into_iter().any(|pawn| after.is_passed(pawn, side)));
        }
        let nearest_pawn = |square: Square| {
            (board.pawns() & self.theirs).into_iter().map(|pawn| pawn.distance(square) as i32).min()
        };
        facts.scaled(nearest_pawn(to).unwrap_or(0) - nearest_pawn(from).unwrap_or(0), 2);
        let rights =
            |position: &Chess| (position.as_shakmaty().castles().castling_rights() & us.backrank()).count();
        facts.count(rights(&self.situation.position) - rights(&self.next));
    }

    /// How it follows from the last moves.
    fn sequel(&self, facts: &mut Facts) {
        let &Self { before, ref after, from, to, role: moved, .. } = self;
        let (past, last) = (&self.situation.past, self.situation.past.arrival(0));
        for (back, square) in [(0, to), (0, from), (1, to)] {
            let played = past.moves.get(back);
            let same_piece = Case::flag(past.arrival(1).contains(from));
            facts.case_if(
                played.is_some(),
                same_piece.and(self.offset(square, played.map_or(to, |played| played.to))),
            );
        }
        let takes_last = last.contains(to);
        let last_victim = past.moves.first().and_then(|played| played.victim);
        let last_attacks =
            |survey: &Survey| last.first().map_or(Bitboard::EMPTY, |square| survey.attacks(square));
        facts.flag(takes_last);
        facts.centipawns(last_victim.filter(|_| takes_last).map_or(0, value));
        facts.flag(last_attacks(before).contains(from));
        facts.flag(!takes_last && last_attacks(after).contains(to));
        facts.flag((self.targets() & last).any());
        facts.centipawns(before.worst_peril(last_attacks(before) & self.ours & !after.en_prise));
        facts.flag((past.arrival(3) | past.arrival(5)).contains(from));
        facts.flag(past.departure(1).contains(to));

        // Whether it was on the board just after the mover's last move, and before that.
        for back in 0..2 {
            let then =
                past.surveys.get(back).filter(|then| then.board.piece_at(from) == Some(moved.of(self.us)));
            let is_push = moved == Role::Pawn && self.victim.is_none();
            facts.flag(then.is_some_and(|then| {
                let is_open = (attacks::between(from, to) & then.board.occupied()).is_empty();
                then.board.piece_at(to) == before.board.piece_at(to)
                    && (is_open || !is_push && then.attacks(from).contains(to))
            }));
            facts.flag(then.is_some_and(|then| then.en_prise.contains(from)));
            facts.flag(self.victim.is_some() && then.is_some_and(|then| then.en_prise.contains(to)));
        }
        facts.flag(
            past.arrival(1)
                .first()
                .is_some_and(|partner| after.attacks(partner).contains(to) && partner != from),
        );
        facts.count(past.keys.iter().filter(|&&key| key == self.next.key()).count());
    }

    /// What a search says, if it was among the moves searched.
    fn calculation(&self, facts: &mut Facts) {
        let &Baseline { calculations, best_calculated: best, .. } = self.baseline;
        let found = calculations.iter().find(|one| one.mv == self.mv);
        let scores = found.map_or(best, |one| one.scores);
        facts.flag(!calculations.is_empty());
        facts.flag(found.is_some());
        facts.flag(found.is_some_and(|one| one.has_noisy_reply));
        facts.flag(found.is_some() && scores[1] == best[1]);
        facts.centipawns(scores[0] - best[0]);
        facts.centipawns(scores[1] - best[1]);
        facts.scaled(chances(scores[1]) - chances(best[1]), 120);
        facts.centipawns(found.map_or(0, |_| scores[1] - self.glance.settled));
    }
}
