//! What a single move does that the other line goes without: a threat, a pawn break, a piece let in.

use shakmaty::{Bitboard, File, Move, Position, Role};

use super::claim::Sketch;
use super::features::{rank, reach};
use super::lasting::is_pawn_ending;
use super::line::Line;
use super::safety::{is_exposed, worth};
use super::tactics::pressure;
use super::{Claim, Fault, Finding, Motif, Stance, WEIGHTY, words};

/// The last move of the opening.
const OPENING: u32 = 15;

pub fn ideas(fault: &Fault) -> Vec<Finding> {
    let ideas = [Stance::Allowed, Stance::Missed].into_iter().filter_map(|stance| Idea::new(fault, stance));
    let finders = [Idea::threat, Idea::opposition, Idea::pawn_break, Idea::invasion];
    let found = ideas.flat_map(|idea| finders.map(|finder| finder(&idea)));
    let placements = [Stance::Allowed, Stance::Missed].map(|stance| placement(fault, stance));
    let trades = [(Stance::Allowed, 0), (Stance::Allowed, 1), (Stance::Missed, 0)];
    let trades = trades.map(|(stance, ply)| unequal_trade(fault, stance, ply));
    found.chain(placements).chain(trades).chain([neglect(fault)]).flatten().collect()
}

/// The reply to the move played, or the better move.
struct Idea {
    stance: Stance,
    /// Up to the answer to it.
    line: Line,
    ply: usize,
}

impl Idea {
    /// It explains nothing if the other line has the same move as soon.
    fn new(fault: &Fault, stance: Stance) -> Option<Self> {
        let (line, _, ply) = fault.chance(stance);
        let mv = line.moves.get(ply).filter(|_| line.len() > ply + 1)?;
        (!fault.other(stance).cut(3).moves.contains(mv)).then(|| Self {
            stance,
            line: line.cut(ply + 2),
            ply,
        })
    }

    fn finding(&self, words: &str, sketch: &Sketch, weight: i32) -> Finding {
        let (line, ply) = (&self.line, self.ply);
        let predicate = format!("{} {}, {words}: {}", self.stance.verb(), line.san(ply), line.quote(ply));
        Finding { predicate, claim: Claim::new(self.stance, line, ply, sketch), weight }
    }

    /// It wins nothing yet, but has to be met.
    fn threat(&self) -> Option<Finding> {
        let tactic = pressure(&self.line, self.ply)?;
        let weight = match tactic.sketch.motif {
            Motif::MateThreat => 150,

            _ => WEIGHTY,
        };
        Some(self.finding(&tactic.words, &tactic.sketch, weight))
    }

    /// In a pawn ending, a king steps up to face the other, which must give way.
    fn opposition(&self) -> Option<Finding> {
        let (board, ours) = (self.line.board(self.ply + 1), self.line.to(self.ply));
        let theirs = board.king_of(self.line.turn(self.ply + 1)).filter(|_| is_pawn_ending(board))?;
        let is_facing =
            ours.distance(theirs) == 2 && (ours.file() == theirs.file() || ours.rank() == theirs.rank());
        let sketch = Sketch::attack(Motif::Opposition, self.ply + 1, ours, [theirs]);
        (is_facing && board.kings().contains(ours))
            .then(|| self.finding("taking the opposition", &sketch, 500))
    }

    /// A pawn goes forward to attack another.
    fn pawn_break(&self) -> Option<Finding> {
        let (position, pawn) = (self.line.at(self.ply + 1), self.line.to(self.ply));
        let targets = position.board().attacks_from(pawn) & position.our(Role::Pawn);
        let target = targets
            .first()
            .filter(|_| position.board().pawns().contains(pawn) && !self.line.moves[self.ply].is_capture())?;
        let words = format!("a pawn break against {}", words::man(position.board(), target));
        let weight = if (File::C..=File::F).contains(&pawn.file()) { 70 } else { 45 };
        Some(self.finding(&words, &Sketch::attack(Motif::PawnBreak, self.ply + 1, pawn, [target]), weight))
    }

    /// A piece gets into the other half of the board, where it is safe and has more to do.
    fn invasion(&self) -> Option<Finding> {
        let (line, ply, side) = (&self.line, self.ply, self.line.turn(self.ply));
        let (from, to, role) = (line.from(ply), line.to(ply), line.moves[ply].role());
        let is_invasion = !matches!(role, Role::Pawn | Role::King)
            && rank(from, side) < 4
            && rank(to, side) >= if role == Role::Knight { 4 } else { 5 }
            && !line.takes_on(ply + 1, to)
            && !is_exposed(line.board(ply + 2), to);
        let words = format!("bringing the {} into {}'s half", words::role(role), words::side(!side));
        let sketch = Sketch::new(Motif::Invasion, ply + 1, [to]).with_arrow(from, to);
        is_invasion.then(|| self.finding(&words, &sketch, 60))
    }
}

/// The move puts a piece where it has less to do, or the better move puts one where it has much more.
fn placement(fault: &Fault, stance: Stance) -> Option<Finding> {
    let (line, other) = (fault.chance(stance).0.cut(1), fault.other(stance).cut(1));
    let mv =
        line.moves.first().filter(|mv| !mv.is_capture() && !matches!(mv.role(), Role::Pawn | Role::King))?;
    let (to, piece) = (mv.to(), words::role(mv.role()));
    let elsewhere = if other.moves.first()?.from() == mv.from() { other.to(0) } else { line.from(0) };
    let (squares, otherwise) = (reach(line.board(1), to), reach(other.board(1), elsewhere).count());
    let (now, is_allowed) = (squares.count(), stance == Stance::Allowed);
    let (fewer, more) = if is_allowed { (now, otherwise) } else { (otherwise, now) };
    let is_there = other.board(1).role_at(elsewhere) == Some(mv.role());
    let is_new = is_allowed || now > reach(line.board(0), line.from(0)).count();
    (is_there && is_new && fewer + 2 <= more && 3 * fewer <= 2 * more && !line.end().is_check())
        .then_some(())?;

    let verb = if is_allowed {
        format!("leaves the {piece} passive")
    } else {
        format!("misses activating the {piece}")
    };
    let figures = format!("{}, against {otherwise} on {elsewhere}", words::in_reach(now));
    let sketch = Sketch { squares, ..Sketch::new(Motif::PassivePiece, 1, [to]) };
    Some(Finding {
        predicate: format!("{verb} on {to} ({figures}): {}", line.quote(0)),
        claim: Claim { instead: other.texts(), ..Claim::new(stance, &line, 0, &sketch) },
        weight: 35 + 5 * (more - fewer) as i32,
    })
}

/// A piece with much to do is traded for one with little, by the move at `ply`.
fn unequal_trade(fault: &Fault, stance: Stance, ply: usize) -> Option<Finding> {
    let (line, side, _) = fault.chance(stance);
    let mv = *line
        .moves
        .get(ply)
        .filter(|mv| mv.role() != Role::Pawn && mv.capture().map(worth) == Some(worth(mv.role())))?;
    (line.takes_on(ply + 1, mv.to()) && !fault.other(stance).cut(4).moves.contains(&mv)).then_some(())?;
    let (line, from) = (line.cut(ply + 2), line.from(ply));
    let men = if line.turn(ply) == side { [mv.to(), from] } else { [from, mv.to()] };
    let [active, passive] = men.map(|square| reach(line.board(ply), square).count());
    let [good, bad] = men.map(|square| words::man(line.board(ply), square));
    let verb = match stance {
        Stance::Allowed if ply == 0 => "trades",
        Stance::Allowed => "allows a trade of",
        _ => "misses trading off",
    };
    let predicate =
        format!("{verb} {good} ({}) for {bad} ({passive}): {}", words::in_reach(active), line.quote(0));
    let claim =
        Claim::new(stance, &line, 0, &Sketch::new(Motif::UnequalTrade, ply, men).with_arrow(from, mv.to()));
    (active >= (passive + 2).max(2 * passive)).then(|| Finding {
        predicate,
        claim,
        weight: 45 + 8 * (active - passive) as i32,
    })
}

/// Both moves take the same man, so the whole fault lies in what takes it, whatever its size.
pub fn wrong_capture(fault: &Fault) -> Option<Finding> {
    let (line, played) = (fault.best.cut(1), fault.played.cut(1));
    (played.moves[0].is_capture() && line.takes_on(0, played.to(0)) && line.from(0) != played.from(0))
        .then_some(())?;
    let (wrong, right) = (played.from(0), line.from(0));
    let [wrong_man, right_man] = [wrong, right].map(|square| words::man(line.board(0), square));
    let sketch = Sketch::new(Motif::WrongCapture, 0, [right, wrong]).with_arrow(right, line.to(0));
    Some(Finding {
        predicate: format!("takes with {wrong_man}, where {right_man} should: {}", line.quote(0)),
        claim: Claim { instead: played.texts(), ..Claim::new(Stance::Missed, &line, 0, &sketch) },
        weight: 0,
    })
}

/// In the opening, the better move brings out a new piece and the move played does not.
fn neglect(fault: &Fault) -> Option<Finding> {
    let (line, home) = (fault.best.cut(1), Bitboard::from_rank(fault.mover().backrank()));
    let develops = |mv: &Move| {
        matches!(mv.role(), Role::Knight | Role::Bishop)
            && mv.from().is_some_and(|from| home.contains(from))
            && !home.contains(mv.to())
    };
    let mv = line.moves.first().filter(|&mv| develops(mv) && !mv.is_capture())?;
    let played = fault.played.moves[0];
    (line.at(0).fullmoves().get() <= OPENING && !develops(&played) && !played.is_castle()).then_some(())?;
    let predicate = format!("misses developing the {}: {}", words::role(mv.role()), line.quote(0));
    let sketch = Sketch::of_move(Motif::Development, &line, 0);
    let claim =
        Claim { instead: fault.played.cut(1).texts(), ..Claim::new(Stance::Missed, &line, 0, &sketch) };
    Some(Finding { predicate, claim, weight: 55 })
}
