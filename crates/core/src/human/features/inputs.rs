//! Facts, as the model takes them.

use std::iter;

/// A number of 1 is stored as this.
pub const UNIT: i32 = 32;

/// The facts about one position or one move. Unused places are zero, and row 0 stands for no fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inputs<const ROWS: usize, const NUMBERS: usize> {
    /// Facts that are one of many alternatives, each with a row of weights to itself.
    pub rows: [u16; ROWS],
    /// Facts that are more or less so, from -4 to 4.
    pub numbers: [i8; NUMBERS],
}

impl<const ROWS: usize, const NUMBERS: usize> Inputs<ROWS, NUMBERS> {
    /// The rows and then the numbers, little-endian.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.rows.iter().flat_map(|row| row.to_le_bytes()));
        bytes.extend(self.numbers.map(i8::cast_unsigned));
    }
}

/// Fills [`Inputs`] fact by fact. The facts must come in the same order each time.
pub struct Writer<const ROWS: usize, const NUMBERS: usize> {
    inputs: Inputs<ROWS, NUMBERS>,
    rows: usize,
    numbers: usize,
    /// The first row of the next kind of fact.
    next_row: usize,
}

/// One of so many alternatives.
#[derive(Clone, Copy)]
pub struct Case(pub usize, pub usize);

impl Case {
    pub fn flag(holds: bool) -> Self {
        Self(holds.into(), 2)
    }

    /// Each combination of the two is a case of its own.
    pub fn and(self, other: Self) -> Self {
        Self(self.0 * other.1 + other.0, self.1 * other.1)
    }
}

impl<const ROWS: usize, const NUMBERS: usize> Writer<ROWS, NUMBERS> {
    pub fn new() -> Self {
        Self { inputs: Inputs { rows: [0; ROWS], numbers: [0; NUMBERS] }, rows: 0, numbers: 0, next_row: 1 }
    }

    pub fn case(&mut self, case: Case) {
        self.case_if(true, case);
    }

    pub fn case_if(&mut self, holds: bool, Case(which, count): Case) {
        self.cases(count, iter::once(which).filter(|_| holds));
    }

    /// Any number of the `count` facts of one kind.
    pub fn cases(&mut self, count: usize, holding: impl Iterator<Item = usize>) {
        for which in holding {
            debug_assert!(which < count);
            self.inputs.rows[self.rows] = (self.next_row + which) as u16;
            self.rows += 1;
        }
        self.next_row += count;
    }

    /// `number`, in units of `one`.
    pub fn scaled(&mut self, number: i32, one: i32) {
        self.inputs.numbers[self.numbers] = (number * UNIT / one).clamp(-127, 127) as i8;
        self.numbers += 1;
    }

    pub fn flag(&mut self, holds: bool) {
        self.scaled(holds.into(), 1);
    }

    pub fn count(&mut self, count: usize) {
        self.scaled(count as i32, 2);
    }

    /// On a scale that tells a few centipawns apart, and still has room for a queen.
    pub fn centipawns(&mut self, centipawns: i32) {
        let size = centipawns.abs();
        self.scaled(centipawns.signum() * (48 * size / (size + 60) + 96 * size / (size + 700)), UNIT);
    }

    /// How many rows all the kinds of fact have between them.
    pub fn row_count(&self) -> usize {
        self.next_row
    }

    pub fn finish(self) -> Inputs<ROWS, NUMBERS> {
        debug_assert_eq!(self.numbers, NUMBERS);
        self.inputs
    }
}
