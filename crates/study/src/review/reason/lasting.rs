//! What lastingly differs between the line of the move played and the best line.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role};

use super::claim::Sketch;
use super::features::{Change, FEATURES, Feature};
use super::line::Line;
use super::{Claim, Fault, Finding, Motif, Stance, words};

/// Plies within which a change must come to be the move's doing.
const SOON: usize = 6;
/// Plies for which it must hold, with its weight in quarters. One that the other line makes up for later is only
/// a matter of time, and weighs less.
const SPANS: [(usize, i32); 3] = [(8, 4), (3, 3), (1, 1)];
/// Centipawns. A smaller change is not worth a sentence.
const LEAST: i32 = 30;
/// Centipawns. Counts of squares swing widely in sharp lines, where they explain little.
const MOST_FOR_ACTIVITY: i32 = 80;

pub fn changes(fault: &Fault) -> Vec<Finding> {
    let mut found = Vec::new();
    for stance in [Stance::Allowed, Stance::Missed] {
        let spans = SPANS.map(|span| Lines::new(fault, stance, span));
        for lines in spans.iter().flatten() {
            let changes =
                FEATURES.iter().flat_map(|feature| Color::ALL.map(|owner| lines.change(feature, owner)));
            found.extend(changes.flatten());
        }
        let others =
            spans[0].iter().flat_map(|lines| [lines.simplification(fault), lines.trade(), lines.checks()]);
        found.extend(others.flatten());
    }
    found
}

/// The line in which something changes, and the one in which it does not.
struct Lines<'a> {
    stance: Stance,
    /// The side that the change favours.
    side: Color,
    line: &'a Line,
    rests: Vec<usize>,
    other: Line,
    quarters: i32,
}

impl<'a> Lines<'a> {
    fn new(fault: &'a Fault, stance: Stance, (plies, quarters): (usize, i32)) -> Option<Self> {
        let (line, side, _) = fault.chance(stance);
        let other = fault.other(stance).cut(*fault.other(stance).rests(plies).last()?);
        // Where a piece is won, that is the story, and all else follows from it.
        let is_even = |&ply: &usize| {
            line.lead(ply, side) - line.lead(0, side) < 200
                || line.lead(ply, side) <= other.lead(other.len(), side)
        };
        let rests = line.rests(plies).into_iter().take_while(is_even).collect();
        Some(Self { stance, side, line, rests, other, quarters })
    }

    fn finding(&self, predicate: &str, sketch: &Sketch, owner: Option<Color>, weight: i32) -> Finding {
        let line = self.line.cut(sketch.ply);
        let owner = owner.map(|owner| words::side(owner).into());
        let claim = Claim { instead: self.other.texts(), owner, ..Claim::new(self.stance, &line, 0, sketch) };
        Finding { predicate: format!("{predicate}: {}", line.quote(0)), claim, weight }
    }

    fn change(&self, feature: &Feature, owner: Color) -> Option<Finding> {
        let level = |position: &Chess| (feature.level)(position, owner);
        let sign = if owner == self.side { 1 } else { -1 };
        let (before, otherwise) = (level(self.line.at(0)).unwrap_or_default(), level(self.other.end())?);
        let worths = self.rests.iter().map(|&ply| Some(sign * level(self.line.at(ply))?.worth));
        let worths: Vec<i32> = worths.collect::<Option<_>>()?;
        let kept = |place: usize| worths[place..].iter().copied().min();
        let place = (0..worths.len())
            .filter(|&place| self.rests[place] <= SOON)
            .rev()
            .max_by_key(|&place| kept(place))?;
        let (ply, kept) = (self.rests[place], kept(place)?);

        // A weakness that a side takes on later, of its own accord, is the engine's taste and nobody's fault.
        let is_chosen =
            ply > 1 && self.line.turn(ply - 1) != self.side && !self.line.moves[ply - 1].is_capture();
        (!is_chosen || self.line.at(ply - 1).is_check() || !self.rests.contains(&(ply - 1))).then_some(())?;

        // What the other side gains in the same feature offsets it.
        let rivals =
            |position: &Chess| (feature.level)(position, !owner).map_or(0, |level| sign * level.worth);
        let offset = (rivals(self.line.at(*self.rests.last()?)) - rivals(self.other.end())).max(0);
        let size = kept - sign * otherwise.worth - offset;
        (size >= LEAST && kept > sign * before.worth).then_some(())?;
        let size = if feature.motif == Motif::Activity { size.min(MOST_FOR_ACTIVITY) } else { size };
        // The later a change comes, the less it is this move's doing.
        let weight = size * 2 * self.quarters / (5 + ply.max(3) as i32);

        let (now, other_move) = (level(self.line.at(ply))?, self.other.san(0));
        let change = Change {
            stance: self.stance,
            owner,
            is_gain: owner == self.side,
            board: self.line.board(ply),
            newcomers: now
                .men
                .into_iter()
                .filter(|&man| !before.men.contains(self.line.origin(ply, man)))
                .collect(),
            origin: &|man| self.line.origin(ply, man),
            start: self.line.board(0),
            before,
            now,
            otherwise: (otherwise, &other_move),
        };
        let sketch = Sketch { squares: now.squares, ..Sketch::new(feature.motif, ply, now.men) };
        Some(self.finding(&(feature.words)(&change)?, &sketch, Some(owner), weight))
    }

    /// The side that is ahead gets a pair of pieces off the board.
    fn trade(&self) -> Option<Finding> {
        let pieces = |position: &Chess| (position.board().occupied() & !position.board().pawns()).count();
        let (before, lead) = (pieces(self.line.at(0)), self.line.lead(0, self.side));
        let is_traded = |&&ply: &&usize| {
            pieces(self.line.at(ply)) + 2 <= before && self.line.lead(ply, self.side) == lead
        };
        let ply = *self.rests.iter().take_while(|&&ply| ply <= SOON).find(is_traded)?;
        let state = if self.stance == Stance::Allowed { "behind" } else { "ahead" };
        let predicate = format!("{} a trade of pieces while {state} in material", self.stance.verb());
        let finding = self.finding(&predicate, &Sketch::new(Motif::Trade, ply, []), None, 60);
        (lead > 0 && pieces(self.other.end()) > pieces(self.line.at(ply))).then_some(finding)
    }

    /// The king is driven by two checks, and gets none in the other line.
    fn checks(&self) -> Option<Finding> {
        let checks = |line: &Line| -> Vec<usize> {
            line.turns(self.side).map(|ply| ply + 1).filter(|&ply| line.at(ply).is_check()).collect()
        };
        let ply = *checks(&self.line.cut(SOON)).get(1).filter(|_| checks(&self.other).is_empty())?;
        self.line.moves[..ply].iter().find(|mv| mv.role() == Role::King)?;
        let (checker, king) =
            (self.line.at(ply).checkers().first()?, self.line.board(ply).king_of(!self.side)?);
        let predicate = match self.stance {
            Stance::Allowed => "exposes the king to checks",
            _ => "misses driving the king about with checks",
        };
        Some(self.finding(predicate, &Sketch::attack(Motif::ExposedKing, ply, checker, [king]), None, 100))
    }

    /// Trades that turn the game into another kind.
    fn simplification(&self, fault: &Fault) -> Option<Finding> {
        let is_allowed = self.stance == Stance::Allowed;
        // A draw is bad for the side that was ahead, and good for the one that is now behind.
        let draw_matters = if is_allowed { fault.is_winning() } else { fault.is_losing() };
        SIMPLIFICATIONS.iter().find_map(|&(motif, holds, name, weight)| {
            let ply = *self.rests.iter().find(|&&ply| ply <= SOON && holds(self.line.at(ply)))?;
            let is_new = !holds(self.line.at(0)) && !holds(self.other.end());
            (is_new && (motif != Motif::DrawnEnding || draw_matters)).then_some(())?;
            let verb = match self.stance {
                Stance::Allowed if fault.is_winning() && !fault.still_wins() => {
                    "gives up the win by allowing"
                }
                _ => self.stance.verb(),
            };
            let verdict = match motif {
                Motif::PawnEnding if is_allowed && fault.is_losing() => " that is lost",
                Motif::PawnEnding if !is_allowed && fault.is_winning() => " that is won",
                _ => "",
            };
            let left = self.line.board(ply).bishops() | self.line.board(ply).kings();
            let men = if motif == Motif::QueenTrade { Bitboard::EMPTY } else { left };
            Some(self.finding(
                &format!("{verb} {name}{verdict}"),
                &Sketch::new(motif, ply, men),
                None,
                weight,
            ))
        })
    }
}

/// In an ending with one kind of piece at most, the move changes the result to be expected.
pub fn spoilt_ending(fault: &Fault) -> Option<Finding> {
    let board = fault.best.board(0);
    let pieces = board.occupied() & !board.kings() & !board.pawns();
    let kind = pieces.first().and_then(|square| board.role_at(square)).unwrap_or(Role::Pawn);
    let is_even = (pieces & board.white()).count() == (pieces & board.black()).count();
    (is_even && pieces.is_subset(board.by_role(kind))).then_some(())?;
    let ending = format!("{} ending", words::role(kind));
    let (stance, predicate) = match fault.is_winning() {
        true if !fault.still_wins() => (Stance::Missed, format!("lets a won {ending} slip")),
        false if fault.is_losing() && fault.could_hold() => {
            (Stance::Allowed, format!("turns a tenable {ending} into a lost one"))
        }
        _ => return None,
    };
    let line = fault.chance(stance).0;
    let line = line.cut(*line.rests(SOON).last()?);
    let claim = Claim::new(stance, &line, 0, &Sketch::of_move(Motif::Ending, &line, 0));
    Some(Finding { predicate: format!("{predicate}: {}", line.quote(0)), claim, weight: 0 })
}

/// A kind of game, whether a position is one, its name, and its weight in centipawns.
type Simplification = (Motif, fn(&Chess) -> bool, &'static str, i32);

const SIMPLIFICATIONS: [Simplification; 4] = [
    (Motif::DrawnEnding, Chess::is_insufficient_material, "an ending with too little left to mate", 1000),
    (Motif::DrawnEnding, has_opposite_bishops, "an ending with bishops of opposite colours", 250),
    (Motif::PawnEnding, |position| is_pawn_ending(position.board()), "a trade into a pawn ending", 500),
    (Motif::QueenTrade, |position| position.board().queens().is_empty(), "a trade of queens", 70),
];

pub fn is_pawn_ending(board: &Board) -> bool {
    board.occupied() == board.kings() | board.pawns()
}

fn has_opposite_bishops(position: &Chess) -> bool {
    let (board, bishops) = (position.board(), position.board().bishops());
    board.occupied() == board.kings() | board.pawns() | bishops
        && [board.white(), board.black(), Bitboard::DARK_SQUARES]
            .iter()
            .all(|&half| (bishops & half).count() == 1)
}
