//! The exact distance to mate in endings of up to four men, by retrograde analysis.
//!
//! It goes backward from the mates, a move at a time, through every position of the ending and of those that
//! it can turn into. The defending king is left out of a [`Place`], and a bitboard holds all its squares at
//! once, so one operation serves 64 positions.

use shakmaty::{Bitboard, Color, Piece, Rank, Role, Square, attacks};

use super::Board;
use super::placement::advance;

const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// The men besides the kings. One that has been taken is `None`.
type Material = [Option<Piece>; 2];

/// Where the attacking king stands, and the men of the [`Material`].
#[derive(Clone, Copy)]
struct Place {
    king: Square,
    men: [Square; 2],
}

/// The reflections that bring the attacking king into the triangle a1-d1-d4, or with a pawn to the left half.
#[derive(Clone, Copy)]
struct Symmetry {
    /// Flips the file, the rank, both or neither.
    mask: u32,
    transposes: bool,
}

impl Symmetry {
    fn of(king: Square, has_pawn: bool) -> Self {
        let mask = (7 * (king as u32 >> 2 & 1)) | if has_pawn { 0 } else { 56 * (king as u32 >> 5) };
        let flipped = Square::new(king as u32 ^ mask);
        Self { mask, transposes: !has_pawn && flipped.rank() as u32 > flipped.file() as u32 }
    }

    #[inline(always)]
    fn apply(self, square: Square) -> usize {
        let flipped = square as usize ^ self.mask as usize;
        if self.transposes { flipped % 8 * 8 + flipped / 8 } else { flipped }
    }

    #[inline(always)]
    fn undo(self, squares: Bitboard) -> Bitboard {
        let squares = if self.transposes { squares.flip_diagonal() } else { squares };
        let squares = if self.mask & 7 != 0 { squares.flip_horizontal() } else { squares };
        if self.mask & 56 != 0 { squares.flip_vertical() } else { squares }
    }
}

/// All positions with one material. Each set is of the defending king's squares, for each place.
struct Ending {
    material: Material,
    /// The endings that follow when a man is taken, and when the pawn promotes.
    without: [usize; 2],
    promoted: [usize; 4],
    /// The attacking king's squares that stand for all others.
    kings: Vec<Square>,
    /// For each of its squares: how to reflect it, and where its places start.
    frames: [(Symmetry, usize); 64],
    strides: [usize; 2],
    /// With the attacker to move: legal, and not yet known to be won.
    safe: Vec<Bitboard>,
    /// With the defender to move: known to be lost, and not yet known to be.
    lost: Vec<Bitboard>,
    open: Vec<Bitboard>,
    /// For each place and square, the attacker's moves to mate, or zero.
    distances: Vec<u8>,
}

impl Ending {
    fn new(material: Material, without: [usize; 2], promoted: [usize; 4]) -> Self {
        let has_pawn = material.iter().flatten().any(|man| man.role == Role::Pawn);
        let reflected = |king: Square| Symmetry::of(king, has_pawn).apply(king);
        let kings: Vec<_> =
            Square::ALL.into_iter().filter(|&king| reflected(king) == king as usize).collect();
        let [first, second] = material.map(|man| if man.is_some() { 64 } else { 1 });
        let frames = Square::ALL.map(|king| {
            let number = kings.partition_point(|&other| (other as usize) < reflected(king));
            (Symmetry::of(king, has_pawn), number * first * second)
        });
        let (strides, places) = ([first / 64 * second, second / 64], kings.len() * first * second);
        let [safe, lost, open] = [(); 3].map(|()| vec![Bitboard::EMPTY; places]);
        Self {
            material,
            without,
            promoted,
            kings,
            frames,
            strides,
            safe,
            lost,
            open,
            distances: vec![0; 64 * places],
        }
    }

    #[inline(always)]
    fn locate(&self, Place { king, men }: Place) -> (usize, Symmetry) {
        let (symmetry, start) = self.frames[king as usize];
        (
            start + symmetry.apply(men[0]) * self.strides[0] + symmetry.apply(men[1]) * self.strides[1],
            symmetry,
        )
    }

    #[inline(always)]
    fn read(&self, set: &[Bitboard], place: Place) -> Bitboard {
        let (index, symmetry) = self.locate(place);
        symmetry.undo(set[index])
    }

    /// Each man of `side`, with its number and its square.
    #[inline(always)]
    fn men(&self, place: Place, side: Color) -> impl Iterator<Item = (usize, Piece, Square)> {
        (0..2).filter_map(move |number| {
            Some((number, self.material[number].filter(|man| man.color == side)?, place.men[number]))
        })
    }

    #[inline(always)]
    fn occupied(&self, place: Place) -> Bitboard {
        let present = (0..2).filter(|&number| self.material[number].is_some());
        present.fold(place.king.into(), |all: Bitboard, number| all.with(place.men[number]))
    }

    /// Where a board's men stand, if they are this ending's.
    fn place_of(&self, board: &Board, attacker: Color) -> Option<Place> {
        let mut rest = board.men.occupied() & !board.men.role(Role::King);
        let mut men = [Square::A1; 2];
        for (square, man) in
            men.iter_mut().zip(self.material).filter_map(|(square, man)| Some((square, man?)))
        {
            *square = (rest & board.men.pieces(man.color, man.role)).first()?;
            rest.discard(*square);
        }
        rest.is_empty().then_some(Place { king: board.men.king(attacker), men })
    }
}

/// One side's mates in an ending and in all that can follow it.
pub struct Retrograde {
    attacker: Color,
    endings: Vec<Ending>,
    /// The pass under way. The first finds the legal positions, and then defender and attacker take turns.
    pass: u32,
    /// The ending that it has come to, and the attacking king's square.
    next: (usize, usize),
    /// The last pass in which a mate was found.
    last_fruitful: u32,
}

impl Retrograde {
    /// A second pawn would bring en passant, and five times the endings.
    pub fn new(board: &Board, attacker: Color) -> Option<Self> {
        if board.head_count > 4 || board.men.role(Role::Pawn).more_than_one() {
            return None;
        }
        let mut men = (board.men.occupied() & !board.men.role(Role::King)).into_iter().map(|square| {
            Some(board.role_at(square)?.of(Color::from_white(board.men.side(Color::White).contains(square))))
        });
        let mut retrograde = Self { attacker, endings: Vec::new(), pass: 0, next: (0, 0), last_fruitful: 0 };
        retrograde.include([(); 2].map(|()| men.next().flatten()));
        Some(retrograde)
    }

    /// The number of a material's ending, which is added with its successors if it is new.
    fn include(&mut self, material: Material) -> usize {
        if let Some(known) = self.endings.iter().position(|ending| ending.material == material) {
            return known;
        }
        let mut changed = |number: usize, man: Option<Piece>| {
            let mut after = material;
            after[number] = man;
            self.include(after)
        };
        let without = [0, 1].map(|number| material[number].map_or(0, |_| changed(number, None)));
        let pawn =
            (0..2).find_map(|number| Some((number, material[number].filter(|man| man.role == Role::Pawn)?)));
        let promoted = PROMOTIONS
            .map(|role| pawn.map_or(0, |(number, pawn)| changed(number, Some(role.of(pawn.color)))));
        self.endings.push(Ending::new(material, without, promoted));
        self.endings.len() - 1
    }

    /// Where the defending king may stand with the attacker to move, and with the defender to move.
    fn legal(&self, ending: &Ending, place: Place) -> [Bitboard; 2] {
        let occupied = ending.occupied(place);
        let has_lost_pawn = (0..2).any(|number| {
            ending.material[number].is_some_and(|man| man.role == Role::Pawn)
                && Bitboard::BACKRANKS.contains(place.men[number])
        });
        if has_lost_pawn || occupied.count() != 1 + ending.material.iter().flatten().count() {
            return [Bitboard::EMPTY; 2];
        }
        let free = !occupied & !attacks::king_attacks(place.king);
        let reach = |man: Piece, square: Square| attacks::attacks(square, man, occupied);
        let unchecked =
            ending.men(place, self.attacker).fold(free, |all, (_, man, at)| all & !reach(man, at));
        let checkers =
            ending.men(place, !self.attacker).filter(|&(_, man, at)| reach(man, at).contains(place.king));
        [unchecked, checkers.fold(free, |all, (_, _, at)| all & attacks::between(at, place.king))]
    }

    /// The defending king's squares from which some move of a man of `side`, other than a king, leads into a set.
    #[inline(always)]
    fn by_men(
        &self,
        ending: &Ending,
        place: Place,
        side: Color,
        set: impl Fn(&Ending) -> &[Bitboard],
    ) -> Bitboard {
        let (occupied, mut found) = (ending.occupied(place), Bitboard::EMPTY);
        let prey = ending.men(place, !side).next();
        let victims = prey.map_or(Bitboard::EMPTY, |(_, _, at)| at.into());
        for (number, man, from) in ending.men(place, side) {
            let mut targets = attacks::attacks(from, man, occupied) & (!occupied | victims);
            if man.role == Role::Pawn {
                let step = advance(from.into(), side) & !occupied;
                let leap =
                    advance(step & Bitboard::from_rank(side.relative_rank(Rank::Third)), side) & !occupied;
                targets = targets & victims | step | leap;
            }
            for to in targets {
                let mut after = place;
                after.men[number] = to;
                let next = match prey {
                    Some((taken, _, at)) if at == to => &self.endings[ending.without[taken]],
                    _ => ending,
                };
                let reached = if man.role == Role::Pawn && Bitboard::BACKRANKS.contains(to) {
                    let promoted = next.promoted.iter().map(|&number| &self.endings[number]);
                    promoted.fold(Bitboard::EMPTY, |all, next| all | next.read(set(next), after))
                } else {
                    next.read(set(next), after)
                };
                found |= reached & !attacks::between(from, to);
            }
        }
        found
    }

    /// Where the attacker has a move after which the defender is lost.
    fn wins(&self, ending: &Ending, place: Place) -> Bitboard {
        let mut found = self.by_men(ending, place, self.attacker, |next| &next.lost);
        let steps = attacks::king_attacks(place.king);
        for king in steps & !ending.occupied(place) {
            found |= ending.read(&ending.lost, Place { king, ..place });
        }
        for (taken, _, king) in ending.men(place, !self.attacker).filter(|&(_, _, at)| steps.contains(at)) {
            let next = &self.endings[ending.without[taken]];
            found |= next.read(&next.lost, Place { king, ..place });
        }
        found
    }

    /// Those of `squares` where the defender has a move after which it is still safe.
    fn escapes(&self, ending: &Ending, place: Place, squares: Bitboard) -> Bitboard {
        let refuges =
            ending.men(place, self.attacker).fold(ending.read(&ending.safe, place), |all, (taken, _, at)| {
                let next = &self.endings[ending.without[taken]];
                all | next.read(&next.safe, place) & Bitboard::from(at)
            });
        let by_king = neighbours(refuges) & squares;
        if by_king == squares {
            return squares;
        }
        by_king | self.by_men(ending, place, !self.attacker, |next| &next.safe) & squares
    }

    /// Does this pass's work on one place.
    fn visit(&mut self, number: usize, place: Place) {
        let ending = &self.endings[number];
        let (index, _) = ending.locate(place);
        if self.pass == 0 {
            let legal = self.legal(ending, place);
            [self.endings[number].safe[index], self.endings[number].open[index]] = legal;
        } else if self.pass % 2 == 1 && ending.open[index].any() {
            let open = self.escapes(ending, place, ending.open[index]);
            // In the first of these passes every legal move is safe, so those without one are mate or stalemate.
            let stalemates = if self.pass == 1 { ending.safe[index] } else { Bitboard::EMPTY };
            let lost = ending.open[index] & !open & !stalemates;
            let ending = &mut self.endings[number];
            (ending.lost[index], ending.open[index]) = (ending.lost[index] | lost, open);
        } else if self.pass.is_multiple_of(2) && ending.safe[index].any() {
            let won = self.wins(ending, place) & ending.safe[index];
            let ending = &mut self.endings[number];
            ending.safe[index] ^= won;
            for square in won {
                ending.distances[64 * index + square as usize] = (self.pass / 2) as u8;
                self.last_fruitful = self.pass;
            }
        }
    }
}

impl Retrograde {
    pub fn depth(&self) -> u32 {
        if self.pass > self.last_fruitful + 2 { u32::MAX } else { self.pass.saturating_sub(1) / 2 }
    }

    pub fn extend(&mut self) -> u64 {
        let (number, king) = self.next;
        let Ending { material, kings, .. } = &self.endings[number];
        let [first, second] =
            material.map(|man| if man.is_some() { Bitboard::FULL } else { Square::A1.into() });
        let (square, is_last) = (kings[king], king + 1 == kings.len());
        for one in first {
            second
                .into_iter()
                .for_each(|other| self.visit(number, Place { king: square, men: [one, other] }));
        }
        self.next = if is_last { ((number + 1) % self.endings.len(), 0) } else { (number, king + 1) };
        self.pass += u32::from(self.next == (0, 0));
        (first.count() * second.count()) as u64
    }

    pub fn mates_within(&self, board: &Board, moves: u32) -> Option<bool> {
        let board = Some(board).filter(|board| board.castling.is_empty())?;
        let (ending, place) =
            self.endings.iter().find_map(|ending| Some((ending, ending.place_of(board, self.attacker)?)))?;
        let (index, symmetry) = ending.locate(place);
        let distance = ending.distances[64 * index + symmetry.apply(board.men.king(!self.attacker))];
        Some((1..=moves).contains(&distance.into()))
    }
}

/// The squares that are a king's step from any of these.
#[inline]
fn neighbours(Bitboard(squares): Bitboard) -> Bitboard {
    const NOT_FILE_A: u64 = !0x0101_0101_0101_0101;
    let beside = (squares & NOT_FILE_A) >> 1 | (squares << 1) & NOT_FILE_A;
    Bitboard(beside | (beside | squares) << 8 | (beside | squares) >> 8)
}
