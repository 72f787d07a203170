//! Recognising the tactics that one side plays in a line.

use shakmaty::{Bitboard, Board, Color, Position, Role, Square, attacks};
use tabiya_core::game::chess::value;

use super::Motif;
use super::claim::Sketch;
use super::line::Line;
use super::safety::{
    after, attackers, behind, best_capture, defenders, exchange, haul, is_exposed, mating_move, worth_at,
};
use super::words::{man, men};

/// The prize of a tactic that ends in mate.
const MATE: i32 = 10_000;

pub struct Tactic {
    pub sketch: Sketch,
    /// The ply of the move that starts it.
    pub start: usize,
    /// The centipawns that the line goes on to take by it. A pattern alone wins nothing.
    pub prize: i32,
    /// Such as `forking the king and the rook on a1`.
    pub words: String,
}

/// All of them, in the order in which they start.
pub fn tactics(line: &Line, side: Color) -> Vec<Tactic> {
    let finders = [
        Turn::capture,
        Turn::discovery,
        Turn::fork,
        Turn::skewer,
        Turn::trap,
        Turn::pin,
        Turn::undermining,
        Turn::promotion,
        Turn::mate_threat,
    ];
    let turns = line.turns(side).map(|ply| Turn::new(line, ply));
    let mut found: Vec<Tactic> =
        turns.flat_map(|turn| finders.iter().filter_map(move |finder| finder(&turn))).collect();
    found.sort_by_key(|tactic| (tactic.start, tactic.sketch.motif));
    found
}

/// The threat that the move at `ply` makes, where the reply takes nothing and so has to meet it.
pub fn pressure(line: &Line, ply: usize) -> Option<Tactic> {
    line.moves.get(ply + 1).filter(|reply| !reply.is_capture())?;
    let turn = Turn::new(line, ply);
    [Turn::mate_threat, Turn::chase, Turn::bind].iter().find_map(|finder| finder(&turn))
}

/// One move of the side whose tactics are sought.
struct Turn<'a> {
    line: &'a Line,
    ply: usize,
    side: Color,
    to: Square,
    /// After the move.
    board: &'a Board,
}

impl<'a> Turn<'a> {
    fn new(line: &'a Line, ply: usize) -> Self {
        Self { line, ply, side: line.turn(ply), to: line.to(ply), board: line.board(ply + 1) }
    }

    fn tactic(&self, sketch: Sketch, prize: i32, words: String) -> Tactic {
        Tactic { sketch, start: self.ply, prize, words }
    }

    fn theirs(&self) -> Bitboard {
        self.board.by_color(!self.side)
    }

    fn worth(&self, square: Square) -> i32 {
        worth_at(self.board, square)
    }

    /// The worth of the man on `square`, if one of the next so many `moves` takes it.
    fn cashed(&self, square: Square, moves: usize) -> i32 {
        let is_taken = self.line.fate(self.ply + 1, square).is_some_and(|ply| ply <= self.ply + 2 * moves);
        if is_taken { self.worth(square) } else { 0 }
    }

    /// Whether the man on `from` would gain by taking the one on `target`.
    fn threatens(&self, from: Square, target: Square) -> bool {
        self.worth(target) > self.worth(from)
            || defenders(self.board, target).is_empty() && !self.board.attacks_from(target).contains(from)
    }

    /// The first move takes a man that is undefended, or defended too little.
    fn capture(&self) -> Option<Tactic> {
        let (mv, before) = (self.line.moves[self.ply], self.line.board(self.ply));
        let victim = before.role_at(self.to).filter(|_| self.ply < 2 && mv.is_capture())?;
        let is_trade =
            self.ply == 1 && self.line.takes_on(0, self.to) && haul(self.line.moves[0]) >= value(victim);
        let profit = Some(exchange(self.line.at(self.ply), mv)).filter(|&profit| profit > 0 && !is_trade)?;
        let guards = attackers(self.board, self.to, !self.side);
        let motif = match victim {
            Role::Pawn => Motif::LoosePawn,
            _ if guards.is_empty() => Motif::HangingPiece,
            _ => Motif::UnderdefendedPiece,
        };
        let sketch = Sketch::attack(motif, self.ply, self.line.from(self.ply), [self.to]);
        Some(self.tactic(sketch, profit, man(before, self.to)))
    }

    /// The move steps out of a slider's way. Then the slider takes its target, or that is the king.
    fn discovery(&self) -> Option<Tactic> {
        let (line, ply) = (self.line, self.ply);
        let checkers = line.at(ply + 1).checkers();
        let loot = haul(line.moves[ply]).max(line.moves.get(ply + 2).map_or(0, |&mv| haul(mv)));
        let king = self.board.king_of(!self.side)?;
        if let Some(slider) = checkers.without(self.to).first().filter(|_| !line.moves[ply].is_castle()) {
            let sketch = Sketch::attack(Motif::DiscoveredAttack, ply + 1, slider, [king]);
            return Some(if checkers.more_than_one() {
                let sketch = Sketch { motif: Motif::DoubleCheck, men: vec![slider, self.to, king], ..sketch };
                self.tactic(sketch.with_arrow(self.to, king), loot, "with a double check".into())
            } else {
                self.tactic(sketch, loot, format!("with a discovered check by {}", man(self.board, slider)))
            });
        }
        let sliders = (self.board.sliders() & !self.theirs()).without(self.to);
        sliders.into_iter().filter(|_| !line.moves[ply].is_castle()).find_map(|slider| {
            let mut targets = (self.board.attacks_from(slider) & self.theirs()).into_iter();
            let target = targets.find(|&target| attacks::between(slider, target).contains(line.from(ply)))?;
            let takes_at = |later: usize| line.takes_on(later, target) && line.from(later) == slider;
            // The capture may wait for one check, or the target may sell itself dearly.
            let takes = line.fate(ply + 1, target).is_some_and(|taken| {
                let sells_itself = line.from(ply + 1) == target && line.moves[ply + 1].is_capture();
                taken == ply + 2
                    && (takes_at(taken)
                        || sells_itself && self.threatens(slider, target) && line.to(ply + 1) != self.to)
                    || taken == ply + 4 && takes_at(taken) && line.at(ply + 3).is_check()
            });
            // Or the target saves itself, and the man that stepped aside takes another.
            let second = (line.moves.get(ply + 2))
                .filter(|mv| mv.from() == Some(self.to) && self.threatens(slider, target))
                .filter(|_| line.from(ply + 1) == target && self.worth(target) > value(Role::Pawn))
                .map_or(0, |&mv| haul(mv));
            let prize = Some(if takes { self.worth(target) } else { second }).filter(|&prize| prize > 0)?;
            let words = format!("with a discovered attack on {}", man(self.board, target));
            Some(self.tactic(
                Sketch::attack(Motif::DiscoveredAttack, ply + 1, slider, [target]),
                prize,
                words,
            ))
        })
    }

    /// The man that moved threatens two at once. With a pawn among the two, or by the king, it is a double attack.
    fn fork(&self) -> Option<Tactic> {
        let attacked = (self.board.attacks_from(self.to) & self.theirs()).into_iter();
        let all: Bitboard = attacked.filter(|&target| self.threatens(self.to, target)).collect();
        let pieces = all & !self.board.pawns();
        let is_fork = pieces.more_than_one() && !self.board.kings().contains(self.to);
        let mut targets: Vec<Square> = if is_fork { pieces } else { all }.into_iter().collect();
        if targets.len() < 2 || self.ply + 2 > self.line.len() || is_exposed(self.board, self.to) {
            return None;
        }
        targets.sort_by_key(|&target| -self.worth(target));
        let prize = targets.iter().map(|&target| self.cashed(target, 2)).max()?;
        let (motif, name) =
            if is_fork { (Motif::Fork, "forking") } else { (Motif::DoubleAttack, "attacking both") };
        let words = format!("{name} {}", men(self.board, targets.iter().copied()));
        (is_fork || prize > 0)
            .then(|| self.tactic(Sketch::attack(motif, self.ply + 1, self.to, targets), prize, words))
    }

    /// Each slider of ours, with a man of theirs that it attacks and another behind that.
    fn alignments(&self) -> impl Iterator<Item = [Square; 3]> {
        (self.board.sliders() & !self.theirs()).into_iter().flat_map(move |slider| {
            (self.board.attacks_from(slider) & self.theirs()).into_iter().filter_map(move |front| {
                let back = behind(self.board, slider, front).filter(|&back| self.theirs().contains(back))?;
                Some([slider, front, back])
            })
        })
    }

    fn aligned(&self, motif: Motif, squares @ [slider, _, back]: [Square; 3]) -> Sketch {
        Sketch::new(motif, self.ply + 1, squares).with_arrow(slider, back)
    }

    /// The greater man must step aside, and the slider takes the one behind it.
    fn skewer(&self) -> Option<Tactic> {
        let (line, ply) = (self.line, self.ply);
        let squares @ [slider, front, back] = self.alignments().find(|&[slider, front, back]| {
            let is_cashed =
                line.takes_on(ply + 2, back) && line.from(ply + 1) == front && line.from(ply + 2) == slider;
            is_cashed
                && self.worth(front) >= self.worth(back)
                && (self.worth(front) > self.worth(back)
                    || slider == self.to && self.threatens(slider, front))
                && exchange(line.at(ply + 2), line.moves[ply + 2]) > 0
        })?;
        let words = format!("skewering {}", men(self.board, [front, back]));
        let prize = if slider == self.to { self.worth(back) } else { 0 };
        (!line.at(ply + 3).is_checkmate())
            .then(|| self.tactic(self.aligned(Motif::Skewer, squares), prize, words))
    }

    /// A man shields a greater one, so it cannot get away, or cannot take a man that it attacks.
    fn pin(&self) -> Option<Tactic> {
        let is_check = self.line.at(self.ply + 1).is_check();
        let pinned = |squares @ [slider, front, back]: [Square; 3]| {
            let is_absolute = self.board.kings().contains(back);
            if self.worth(back) <= self.worth(front) || !self.threatens(slider, back) {
                return None;
            }
            let off_line = self.board.attacks_from(front) & !attacks::ray(slider, back);
            let spared = (off_line & self.board.by_color(self.side))
                .into_iter()
                .find(|&ours| self.worth(ours) > self.worth(front) || defenders(self.board, ours).is_empty());
            let is_stuck = self.worth(front) > self.worth(slider)
                || defenders(self.board, front).is_empty()
                    && !self.board.attacks_from(front).contains(slider);
            let prize = self.pin_prize(squares).max(match spared {
                Some(ours) if ours == self.to && !self.line.takes_on(self.ply + 1, ours) => self.loot(),
                _ => 0,
            });
            let counts = if is_absolute {
                prize > 0 || spared.is_some() || is_stuck
            } else {
                prize > value(Role::Pawn) && !is_check
            };
            counts.then(|| self.pin_along(squares, prize))
        };
        self.alignments().filter_map(pinned).max_by_key(|tactic| tactic.prize)
    }

    /// Whether the man in front was pinned to the one behind before the line began.
    fn was_pinned(&self, [_, front, back]: [Square; 3]) -> bool {
        let board = self.line.board(0);
        let [front, back] = [front, back].map(|square| self.line.origin(self.ply + 1, square));
        (attackers(board, front, self.side) & board.sliders())
            .into_iter()
            .any(|from| behind(board, from, front) == Some(back))
    }

    fn pin_along(&self, squares @ [slider, front, back]: [Square; 3], prize: i32) -> Tactic {
        let verb =
            if slider == self.to && !self.was_pinned(squares) { "pinning" } else { "using the pin of" };
        let words = format!("{verb} {} to {}", man(self.board, front), man(self.board, back));
        self.tactic(self.aligned(Motif::Pin, squares), prize, words)
    }

    /// What is won because the pinned man is attacked: itself, or the one behind if it flees.
    fn pin_prize(&self, [slider, front, back]: [Square; 3]) -> i32 {
        let (line, ply) = (self.line, self.ply);
        let is_pressed = self.board.attacks_from(self.to).contains(front);
        let Some(taken) = line.fate(ply + 1, front).filter(|&taken| is_pressed && taken <= ply + 4) else {
            let flees =
                line.takes_on(ply + 2, back) && line.from(ply + 1) == front && line.from(ply + 2) == slider;
            return if flees && is_pressed { self.worth(back) } else { 0 };
        };
        let pays = match line.to(taken) {
            square if square == slider => self.worth(front) > self.worth(slider),
            square => square == front && exchange(line.at(taken), line.moves[taken]) > 0,
        };
        if pays && !self.board.pawns().contains(front) { self.worth(front) } else { 0 }
    }

    /// What the man that moved takes, now or with its next move.
    fn loot(&self) -> i32 {
        let next = self.line.moves.get(self.ply + 2).filter(|mv| mv.from() == Some(self.to));
        haul(self.line.moves[self.ply]) + next.map_or(0, |&mv| haul(mv))
    }

    /// A piece is attacked, has no safe move, and is lost.
    fn trap(&self) -> Option<Tactic> {
        let position = Some(self.line.at(self.ply + 1)).filter(|position| !position.is_check())?;
        let pieces = self.theirs() & !self.board.pawns() & !self.board.kings();
        let is_pinned = |square| {
            self.alignments().any(|[_, front, back]| front == square && self.board.kings().contains(back))
        };
        let mut lost = pieces.into_iter().filter(|&square| self.cashed(square, 2) > 0);
        lost.find_map(|square| {
            let flights: Vec<_> =
                position.legal_moves().into_iter().filter(|mv| mv.from() == Some(square)).collect();
            let is_trapped = is_exposed(self.board, square)
                && !is_pinned(square)
                && flights.iter().all(|&mv| exchange(position, mv) < 0);
            let hunter =
                attackers(self.board, square, self.side).into_iter().min_by_key(|&from| self.worth(from))?;
            let sketch = Sketch::attack(Motif::TrappedPiece, self.ply + 1, hunter, [square]);
            let sketch = Sketch { squares: flights.iter().map(|mv| mv.to()).collect(), ..sketch };
            // A piece that was under attack before the line began was not trapped by it.
            let was_attacked = self.line.board(0).piece_at(square) == self.board.piece_at(square)
                && is_exposed(self.line.board(0), square);
            let prize = if was_attacked { 0 } else { self.worth(square) };
            is_trapped.then(|| self.tactic(sketch, prize, format!("trapping {}", man(self.board, square))))
        })
    }

    /// The move takes a defender or draws it away, and the next one strikes where it guarded.
    fn undermining(&self) -> Option<Tactic> {
        let (line, ply) = (self.line, self.ply);
        let (&blow, before) = (line.moves.get(ply + 2)?, line.board(ply));
        let (target, is_mate) = (blow.to(), line.at(ply + 3).is_checkmate());
        let prize = if is_mate { MATE } else { exchange(line.at(ply + 2), blow) };
        let is_same = before.piece_at(target) == line.board(ply + 2).piece_at(target);
        if prize <= 0 || !is_same || target == self.to || target == line.to(ply + 1) {
            return None;
        }
        // If the blow paid already, the defender was not in its way.
        let at_once =
            line.at(ply).legal_moves().into_iter().find(|mv| mv.from() == blow.from() && mv.to() == target);
        if at_once.is_some_and(|mv| !is_mate && exchange(line.at(ply), mv) >= prize) {
            return None;
        }
        let guards = attackers(before, target, !self.side);
        let (replier, is_taken) = (line.from(ply + 1), line.takes_on(ply + 1, self.to));
        let is_drawn_off = guards.contains(replier)
            && !attackers(line.board(ply + 3), target, !self.side).contains(line.to(ply + 1))
            && (is_taken
                || line.at(ply + 1).is_check()
                || self.board.attacks_from(self.to).contains(replier));
        let ward = if before.occupied().contains(target) { man(before, target) } else { target.to_string() };
        let (motif, guard, words) = if guards.contains(self.to) {
            (
                Motif::RemovedDefender,
                self.to,
                format!("removing {}, the defender of {ward}", man(before, self.to)),
            )
        } else if !is_drawn_off {
            return None;
        } else if is_taken
            && haul(line.moves[ply]) >= value(Role::Knight).min(self.worth(self.to))
            && before.attacks_from(replier).contains(self.to)
        {
            let words =
                format!("overloading {}, which guards both {} and {target}", man(before, replier), self.to);
            (Motif::OverloadedDefender, replier, words)
        } else {
            (
                Motif::Deflection,
                replier,
                format!("deflecting {} from its guard of {ward}", man(before, replier)),
            )
        };
        let men = [line.from(ply), guard].into_iter().chain(Bitboard::from(target) & before.occupied());
        let sketch =
            Sketch::new(motif, ply, men).with_arrow(line.from(ply), self.to).with_arrow(guard, target);
        Some(self.tactic(Sketch { squares: target.into(), ..sketch }, prize, words))
    }

    /// A pawn promotes, and either lives or costs the man that takes it.
    fn promotion(&self) -> Option<Tactic> {
        let role = self.line.moves[self.ply].promotion()?;
        let prize = match self.line.takes_on(self.ply + 1, self.to) {
            true if self.line.takes_on(self.ply + 2, self.to) => haul(self.line.moves[self.ply + 2]),
            true => 0,
            false => value(role),
        };
        let sketch = Sketch::of_move(Motif::Promotion, self.line, self.ply);
        Some(self.tactic(sketch, prize, "promoting the pawn".into()))
    }

    /// The move threatens mate in one.
    fn mate_threat(&self) -> Option<Tactic> {
        let (line, ply) = (self.line, self.ply);
        let prize = [2, 4]
            .iter()
            .filter_map(|later| line.moves.get(ply + later))
            .map(|&mv| haul(mv))
            .fold(0, i32::max);
        // Or it costs the man that parries it.
        let parrier = line.moves.get(ply + 1).and_then(|mv| mv.from());
        let prize = prize.max(parrier.map_or(0, |square| self.cashed(square, 3)));
        let passed = line.at(ply + 1).clone().swap_turn().ok()?;
        let is_safe = !line.takes_on(ply + 1, self.to) && best_capture(line.at(ply + 1), self.to).is_none();
        let mate = mating_move(&passed).filter(|_| is_safe)?;
        let (from, king) = (mate.from()?, after(&passed, mate).board().king_of(!self.side)?);
        let sketch = Sketch::new(Motif::MateThreat, ply + 1, [from, king]).with_arrow(from, mate.to());
        Some(self.tactic(sketch, prize, format!("threatening mate on {}", mate.to())))
    }

    /// The man that moved pins a piece to the king or the queen, and the pin stays for a move.
    fn bind(&self) -> Option<Tactic> {
        let squares = self.alignments().find(|&[slider, front, back]| {
            slider == self.to
                && (value(Role::Knight)..self.worth(back)).contains(&self.worth(front))
                && self.worth(back) >= value(Role::Queen)
                && self.threatens(slider, back)
                && ![front, back].contains(&self.line.from(self.ply + 1))
                && !self.was_pinned([slider, front, back])
        })?;
        Some(self.pin_along(squares, 0))
    }

    /// The move threatens a piece or the king, which runs.
    fn chase(&self) -> Option<Tactic> {
        let target = self.line.from(self.ply + 1);
        let chaser = attackers(self.board, target, self.side)
            .into_iter()
            .find(|&from| self.threatens(from, target))?;
        let is_chased =
            self.worth(target) >= value(Role::Knight) && !is_exposed(self.line.board(self.ply), target);
        let sketch = Sketch::attack(Motif::Tempo, self.ply + 1, chaser, [target]);
        let words = match self.board.kings().contains(target) {
            true => format!("driving the king to {}", self.line.to(self.ply + 1)),
            false => format!("gaining time by attacking {}", man(self.board, target)),
        };
        is_chased.then(|| self.tactic(sketch, 0, words))
    }
}

/// The first tactic of each kind but `main`, for a claim's further patterns.
pub fn others(tactics: &[Tactic], main: Motif) -> impl Iterator<Item = &Sketch> {
    let telling = tactics
        .iter()
        .filter(|tactic| tactic.prize > 0 || !matches!(tactic.sketch.motif, Motif::MateThreat | Motif::Fork));
    let sketches = telling.map(|tactic| &tactic.sketch);
    let mut seen = vec![main];
    sketches.filter(move |sketch| {
        let is_new = !seen.contains(&sketch.motif);
        seen.push(sketch.motif);
        is_new
    })
}
