//! Material that a move loses or fails to win, and the tactic by which it goes.

use std::iter::repeat_n;

use shakmaty::{Color, Piece, Position, Role};
use tabiya_core::game::chess::value;

use super::claim::Sketch;
use super::line::{HORIZON, Line};
use super::safety::{attackers, exchange, haul};
use super::tactics::{Tactic, others, tactics};
use super::{Claim, Fault, Finding, Motif, Stance, words};

const PAWN: i32 = value(Role::Pawn);

/// Plies within which a capture is part of the same exchange.
const SOON: usize = 4;
/// Plies within which a single pawn must go for that to be the move's doing.
const PAWN_HORIZON: usize = 10;

/// What a man counts for in play. At the listed values, a queen for a rook, a knight and a pawn would be even, and
/// so would two pieces for a rook and a pawn.
fn clout(role: Role) -> i32 {
    PAWN * [1, 4, 4, 6, 12, 0][role as usize - 1]
}

/// The engine's score moves by more than the material that is won, since play comes with it.
fn in_play(material: i32) -> i32 {
    material * 3 / 2
}

/// What one side wins in a line, from the ply `from` on.
pub struct Winnings<'a> {
    line: &'a Line,
    side: Color,
    from: usize,
    /// The plies at which it can be counted, each with the centipawns won by then.
    counts: Vec<(usize, i32)>,
}

impl<'a> Winnings<'a> {
    pub fn new(line: &'a Line, side: Color, from: usize) -> Self {
        let rests = line.rests(HORIZON).into_iter().filter(|&ply| ply >= from);
        let signed = |(_, piece): (_, Piece)| clout(piece.role) * if piece.color == side { 1 } else { -1 };
        let lead = |ply: usize| line.board(ply).iter().map(signed).sum::<i32>();
        let counts = rests.map(|ply| (ply, lead(ply) - lead(from))).collect();
        Self { line, side, from, counts }
    }

    fn in_the_end(&self) -> i32 {
        self.counts.last().map_or(0, |&(_, won)| won)
    }

    /// What is won by the last count up to `ply`.
    fn by(&self, ply: usize) -> i32 {
        self.counts.iter().rfind(|count| count.0 <= ply).map_or(0, |&(_, won)| won)
    }

    /// Whether what is won by `ply` stays won for the rest of the line. For a piece, a pawn or two may go back.
    fn lasts(&self, ply: usize) -> bool {
        let lead = |ply: usize, of_pawns: bool| {
            let men = self
                .line
                .board(ply)
                .iter()
                .map(|(_, man)| man)
                .filter(|man| (man.role == Role::Pawn) == of_pawns);
            men.map(|man| value(man.role) * if man.color == self.side { 1 } else { -1 }).sum::<i32>()
        };
        let won = |ply: usize| [false, true].map(|of_pawns| lead(ply, of_pawns) - lead(self.from, of_pawns));
        let [pieces, pawns] = won(ply);
        self.counts.iter().filter(|count| count.0 >= ply).all(|&(later, clout)| {
            let ([pieces_later, pawns_later], due) = (won(later), self.due_back(later));
            let returned = pieces + pawns - (pieces_later + pawns_later - due);
            let is_minor = pawns <= 0 && pieces_later >= pieces && due <= PAWN && returned <= 2 * PAWN;
            clout - due >= PAWN && (returned <= 0 || is_minor && returned < pieces + pawns)
        })
    }

    /// What the loser can simply take where the line breaks off.
    fn due_back(&self, ply: usize) -> i32 {
        let position = self.line.at(ply);
        let is_open = ply == self.line.len() && position.turn() != self.side;
        position
            .capture_moves()
            .iter()
            .filter(|_| is_open)
            .map(|&mv| exchange(position, mv))
            .fold(0, i32::max)
    }

    /// The first ply by which most of it is won and `is_enough`, or else all of it, with how much stays won.
    pub fn point(&self, is_enough: impl Fn(i32) -> bool) -> Option<(usize, i32)> {
        let kept = |&(ply, won): &(usize, i32)| {
            let kept = self.counts.iter().filter(|later| later.0 >= ply).map(|&(_, won)| won).min()?;
            self.lasts(ply).then_some((ply, won.min(kept + PAWN)))
        };
        let points: Vec<(usize, i32)> = self.counts.iter().filter_map(kept).collect();
        let most = points.iter().map(|&(_, kept)| kept).max()?;
        points.into_iter().find(|&(_, kept)| {
            let only_pawns_follow = most - kept <= 2 * PAWN;
            kept == most
                || only_pawns_follow && kept > PAWN
                || is_enough(kept) && (only_pawns_follow || 2 * kept >= most)
        })
    }

    /// A claim with the trade in it, and with the rest of the line for which that holds.
    pub fn stated(&self, trade: &Trade, claim: Claim) -> Claim {
        let names = |roles: &[Role]| roles.iter().map(|&role| words::role(role).into()).collect();
        let sequel =
            self.line.cut(self.counts.last().map_or(0, |count| count.0)).texts().split_off(claim.line.len());
        Claim { won: names(&trade.won), given: names(&trade.given), sequel, ..claim }
    }

    /// What `other` wins too, and so is not this move's doing: as soon as this line does, or in the same men.
    fn shared(&self, other: &Self, end: usize) -> i32 {
        let start = self.line.board(0);
        let is_lost = |line: &Line, square| line.fate(0, square).is_some();
        let both = start.by_color(!self.side).into_iter().filter(|&square| {
            is_lost(&self.line.cut(end), square) && is_lost(&other.line.cut(end + 6), square)
        });
        // A man that the other line only trades is not lost there.
        let lost = both
            .filter_map(|square| start.role_at(square))
            .map(clout)
            .filter(|&worth| worth <= other.in_the_end() + PAWN);
        // A piece against less is a choice of losses, and the scores say that this was the wrong one.
        let as_soon = other.by(end + 2);
        let as_soon = if self.by(end) > as_soon.max(PAWN) { as_soon / 2 } else { as_soon };
        as_soon.max(lost.sum()).min(other.in_the_end()).max(0)
    }

    /// `other` is the same side's in the other line, which wins at least `due`.
    fn finding(&self, fault: &Fault, stance: Stance, other: &Self, due: i32) -> Option<Finding> {
        let (end, kept) = self.point(|kept| fault.is_mostly(in_play(kept - due)))?;
        let spared = self.shared(other, end).max(due);
        let net = Some(kept - spared).filter(|&net| net > PAWN || net == PAWN && end <= PAWN_HORIZON)?;
        // Each quiet move is a point at which the loser might have done otherwise.
        let is_quiet = |&ply: &usize| {
            haul(self.line.moves[ply]) == 0
                && !self.line.at(ply).is_check()
                && !self.line.at(ply + 1).is_check()
        };
        let line = self.line.cut(end);
        let (trade, tactics) = (Trade::new(&line, self.side, self.from), tactics(&line, self.side));
        let main = main_tactic(&line, &tactics, &trade);
        // The end of a long line is searched little, so it must agree with the scores.
        let is_overstated = end > 2 * SOON && net > fault.centipawns_lost() + 3 * PAWN;
        if is_overstated
            || trade.worth() < 0
            || net == PAWN && main.is_none() && trade.promoted.is_none() && is_gambit(&line, self.side)
        {
            return None;
        }
        let weight = in_play(net) * 6 / (4 + (1..end).filter(is_quiet).count().max(2) as i32);
        let first = line.turns(self.side).next()?;
        let sketch = main.map_or(Sketch::of_move(Motif::Material, &line, first), |main| main.sketch.clone());
        let is_partial = spared >= net && net < 3 * PAWN;
        let predicate = predicate(&line, first, main, &trade, stance, is_partial);
        let others = others(&tactics, sketch.motif).map(|sketch| sketch.pattern(&line)).collect();
        let claim = self.stated(&trade, Claim { others, ..Claim::new(stance, &line, self.from, &sketch) });
        Some(Finding { predicate: format!("{predicate}: {}", line.quote(self.from)), claim, weight })
    }
}

/// Whether `side` is handed what it gets: a pawn that the engine chose to offer, or one after a long calm.
fn is_gambit(line: &Line, side: Color) -> bool {
    let is_offered = |ply: usize| {
        let offer = line.moves[ply - 1];
        offer.role() == Role::Pawn
            && !offer.is_capture()
            && line.takes_on(ply, offer.to())
            && !line.at(ply - 1).is_check()
    };
    let is_calm = line.moves.iter().take(5).all(|mv| !mv.is_capture())
        && (1..line.len().min(5)).all(|ply| !line.at(ply).is_check());
    is_calm || line.turns(side).filter(|&ply| ply >= 2).any(is_offered)
}

/// What the move loses and the best line keeps.
pub fn lost(fault: &Fault) -> Option<Finding> {
    let (played, best, them) = (&fault.played, &fault.best, !fault.mover());
    // What the move itself takes counts against what it loses, unless it was there for the taking anyway.
    let takes = played.moves[0].capture().map_or(0, clout);
    let was_due = best.takes_on(0, played.to(0)) && -Winnings::new(best, them, 0).by(SOON) >= takes;
    let from = usize::from(haul(played.moves[0]) == 0 || was_due);
    Winnings::new(played, them, from).finding(fault, Stance::Allowed, &Winnings::new(best, them, 0), 0)
}

/// What the best line wins and the move does not.
pub fn missed(fault: &Fault) -> Option<Finding> {
    let (played, best, us) = (&fault.played, &fault.best, fault.mover());
    let same_capture = played.moves[0].capture().filter(|_| best.takes_on(0, played.to(0))).map_or(0, clout);
    Winnings::new(best, us, 0).finding(fault, Stance::Missed, &Winnings::new(played, us, 0), same_capture)
}

/// The men that change hands, the greatest first, with even trades left out.
pub struct Trade {
    won: Vec<Role>,
    given: Vec<Role>,
    /// What a pawn of the winner's has become, if it is still on the board.
    pub promoted: Option<Role>,
}

impl Trade {
    pub fn new(line: &Line, side: Color, from: usize) -> Self {
        let lead = |ply: usize, role: Role| {
            let count = |color| line.board(ply).by_piece(role.of(color)).count() as i32;
            count(side) - count(!side)
        };
        let [queens, rooks, bishops, knights, pawns] =
            [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn]
                .map(|role| (role, lead(line.len(), role) - lead(from, role)));
        // A bishop for a knight is an even trade too.
        let even = if bishops.1 * knights.1 < 0 { bishops.1.abs().min(knights.1.abs()) } else { 0 };
        let [bishops, knights] = [bishops, knights].map(|(role, net)| (role, net - even * net.signum()));
        // So where a bishop goes for nothing and then a knight for a bishop, it is the bishop that is won.
        let first = line.turns(side).next().filter(|&ply| !line.takes_on(ply + 1, line.to(ply)));
        let first_taken = first.and_then(|ply| line.moves[ply].capture());
        let [bishops, knights] = match (first_taken, bishops.1, knights.1) {
            (Some(Role::Bishop), 0, 1) | (Some(Role::Knight), 1, 0) => {
                [(Role::Bishop, knights.1), (Role::Knight, bishops.1)]
            }
            _ => [bishops, knights],
        };
        let men = |sign: i32| {
            let nets = [queens, rooks, bishops, knights, pawns].into_iter();
            nets.flat_map(|(role, net)| repeat_n(role, (sign * net).max(0) as usize)).collect()
        };
        let mut living =
            line.turns(side).filter(|&ply| ply >= from && line.fate(ply + 1, line.to(ply)).is_none());
        Self { won: men(1), given: men(-1), promoted: living.find_map(|ply| line.moves[ply].promotion()) }
    }

    fn worth(&self) -> i32 {
        let sum = |roles: &[Role]| roles.iter().map(|&role| value(role)).sum::<i32>();
        sum(&self.won) - sum(&self.given)
    }

    /// Such as `the queen for a rook`. With `named`, those words stand for the greatest man won.
    pub fn words(&self, named: Option<&str>) -> String {
        let rest = words::counted(&self.won[usize::from(named.is_some())..], named.map_or("the", |_| "a"));
        let won = match (named, &self.won[..]) {
            (Some(named), [Role::Pawn, Role::Pawn]) => format!("{named} and another pawn"),
            _ => words::list(named.map(String::from).into_iter().chain(rest)),
        };
        if self.given.is_empty() {
            won
        } else {
            format!("{won} for {}", words::list(words::counted(&self.given, "a")))
        }
    }
}

fn is_plain_capture(tactic: &Tactic) -> bool {
    matches!(tactic.sketch.motif, Motif::HangingPiece | Motif::UnderdefendedPiece | Motif::LoosePawn)
}

/// The first tactic that brings in most of the trade.
fn main_tactic<'a>(line: &Line, tactics: &'a [Tactic], trade: &Trade) -> Option<&'a Tactic> {
    let is_prize =
        |&ply: &usize| line.moves[ply].capture().is_some_and(|role| Some(&role) == trade.won.first());
    let decided = line.turns(line.turn(tactics.first()?.start)).filter(is_prize).last().unwrap_or(line.len());
    let mut fitting = tactics.iter().filter(|tactic| {
        let victim = line.moves[tactic.start].capture();
        // A fork whose victim is only traded wins nothing.
        let is_idle_fork = matches!(tactic.sketch.motif, Motif::Fork | Motif::DoubleAttack)
            && !trade.won.iter().any(|&role| value(role) == tactic.prize);
        2 * tactic.prize >= trade.worth()
            && !is_idle_fork
            && (tactic.start <= decided || trade.promoted.is_some())
            && (tactic.prize > PAWN || is_plain_capture(tactic) || trade.won.first() == Some(&Role::Pawn))
            && (!is_plain_capture(tactic) || victim == trade.won.first().copied() && trade.promoted.is_none())
    });
    let first = fitting.next()?;
    // A man that is simply there to be taken needs no tactic, unless a pin is what makes it so.
    let capture = fitting.find(|tactic| is_plain_capture(tactic) && tactic.prize >= trade.worth());
    let is_defended = |tactic: &Tactic| {
        attackers(line.board(tactic.start + 1), line.to(tactic.start), line.turn(tactic.start + 1)).any()
    };
    Some(
        capture.filter(|&capture| first.sketch.motif != Motif::Pin || !is_defended(capture)).unwrap_or(first),
    )
}

/// What the move does, without the line. `first` is the ply of the winner's first move.
fn predicate(
    line: &Line,
    first: usize,
    main: Option<&Tactic>,
    trade: &Trade,
    stance: Stance,
    is_partial: bool,
) -> String {
    let (san, is_allowed) = (line.san(first), stance == Stance::Allowed);
    if let Some(capture) = main.filter(|&main| is_plain_capture(main) && !is_partial) {
        let is_loose = attackers(line.board(first + 1), line.to(first), line.turn(first + 1)).is_empty();
        let (victim, is_all) = (&capture.words, trade.won.len() == 1 && trade.given.is_empty());
        return match (is_allowed, is_loose) {
            (true, true) if is_all => format!("leaves {victim} hanging"),
            (true, true) => format!("leaves {victim} hanging, and loses {}", trade.words(Some("it"))),
            (true, false) if is_all => format!("loses {victim} to {san}"),
            (true, false) => format!("allows {san}, and loses {}", trade.words(Some(victim))),
            (false, true) if is_all => format!("misses taking {victim}, which is undefended"),
            (false, _) => format!("misses winning {}", trade.words(Some(victim))),
        };
    }
    let means = match main.filter(|&main| !is_plain_capture(main)) {
        Some(main) if main.sketch.motif == Motif::Promotion && trade.promoted == Some(Role::Queen) => {
            return if is_allowed { "lets a pawn queen" } else { "misses queening a pawn" }.into();
        }
        Some(main) if main.start == first => format!("{san}, {}", main.words),
        Some(main) => {
            let when = if main.start == first + 2 { "then" } else { "later" };
            format!("{san} and {when} {}, {}", line.san(main.start), main.words)
        }
        None => san,
    };
    match (is_allowed, trade.promoted) {
        (true, Some(_)) => format!("allows {means}, and a pawn promotes"),
        (false, Some(_)) => format!("misses {means}, after which a pawn promotes"),
        (true, None) if is_partial => {
            format!("allows {means}, and loses {}, more than it had to", trade.words(None))
        }
        (false, None) if is_partial => {
            format!("misses {means}, which wins {}, more than it gets", trade.words(None))
        }
        (true, None) => format!("allows {means}, and loses {}", trade.words(None)),
        (false, None) => format!("misses {means}, which wins {}", trade.words(None)),
    }
}
