//! Where each man could go if every spot existed and were empty, worked out once.

use std::collections::HashMap;
use std::sync::LazyLock;

use shakmaty::{ByColor, Color, Piece, Role};

use super::{Spot, Spots};

pub static GEOMETRY: LazyLock<Geometry> = LazyLock::new(Geometry::new);

type Step = [i8; 3];

/// What lies between two spots on one line.
#[derive(Clone, Copy, Default)]
pub struct Path {
    /// These must exist, and be empty.
    pub through: Spots,
    /// A step straight up or down by two skips these. They must not be occupied, but need not exist.
    pub past: Spots,
}

/// The ways out of one spot.
#[derive(Clone, Default)]
pub struct Exits {
    /// By role, from the knight up.
    officers: [Spots; 5],
    pawn_captures: ByColor<Spots>,
    /// One step forward, flat or sloping.
    pub pawn_steps: ByColor<Spots>,
    /// One step straight up or down.
    pub vertical: Spots,
    /// The spot as seen from Black's side (bit 0), and with left and right swapped (bit 1).
    pub reflections: [u8; 4],
}

pub struct Geometry {
    exits: Vec<Exits>,
    paths: Vec<Path>,
}

/// Every step within these bounds on each axis.
fn steps(across: i8, up: i8) -> impl Iterator<Item = Step> + Clone {
    (-across..=across)
        .flat_map(move |x| (-across..=across).flat_map(move |y| (-up..=up).map(move |z| [x, y, z])))
}

fn is_leap([x, y, z]: Step) -> bool {
    match (x.abs().min(y.abs()), x.abs().max(y.abs())) {
        (1, 2) => z == 0,
        (0, 2) => matches!(z.abs(), 1 | 2),
        (0, 1) => matches!(z.abs(), 3 | 4),
        _ => false,
    }
}

impl Geometry {
    fn new() -> Self {
        let spots: HashMap<Step, Spot> = Spot::all().map(|spot| (spot.place(), spot)).collect();
        let next = |from: Spot, step: Step| {
            spots.get(&[0, 1, 2].map(|axis| from.place()[axis] + step[axis])).copied()
        };
        // Of two ways straight up or down, the one in longer steps asks less, and is entered last.
        let mut slides: Vec<Step> = steps(1, 2).filter(|&step| step != [0; 3]).collect();
        slides.sort_by_key(|step| step[2].abs());

        let mut paths = vec![Path::default(); Spot::COUNT * Spot::COUNT];
        let mut exits = |from: Spot| {
            let (mut straight, mut diagonal) = (Spots::NONE, Spots::NONE);
            for &step @ [x, y, z] in &slides {
                let (line, mut at, mut path) =
                    (if x * y == 0 { &mut straight } else { &mut diagonal }, from, Path::default());
                while let Some(to) = next(at, step) {
                    let skipped = next(at, [0, 0, z / 2]).filter(|_| [x, y, z.abs()] == [0, 0, 2]);
                    path.past = path.past | skipped.into_iter().collect();
                    paths[from.index() * Spot::COUNT + to.index()] = path;
                    (*line, path.through, at) = (line.with(to), path.through.with(to), to);
                }
            }
            let once = |wanted: &dyn Fn(Step) -> bool| {
                slides
                    .iter()
                    .filter(|&&step| wanted(step))
                    .filter_map(|&step| next(from, step))
                    .collect::<Spots>()
            };
            let forward =
                |side: Color, aside: i8| once(&|[x, y, _]| x.abs() == aside && y == side.fold_wb(1, -1));
            let leaps =
                steps(2, 4).filter(|&step| is_leap(step)).filter_map(|step| next(from, step)).collect();
            let [x, y, z] = from.place();
            Exits {
                officers: [leaps, diagonal, straight, diagonal | straight, once(&|_| true)],
                pawn_captures: ByColor::new_with(|side| forward(side, 1)),
                pawn_steps: ByColor::new_with(|side| forward(side, 0)),
                vertical: once(&|[x, y, _]| [x, y] == [0, 0]),
                reflections: [[x, y, z], [x, 9 - y, 8 - z], [5 - x, y, z], [5 - x, 9 - y, 8 - z]]
                    .map(|place| spots[&place].0),
            }
        };
        Self { exits: Spot::all().map(&mut exits).collect(), paths }
    }

    #[inline]
    pub fn exits(&self, from: Spot) -> &Exits {
        &self.exits[from.index()]
    }

    /// Where a man could capture.
    #[inline]
    pub fn reach(&self, piece: Piece, from: Spot) -> &Spots {
        let exits = self.exits(from);
        match piece.role {
            Role::Pawn => &exits.pawn_captures[piece.color],
            role => &exits.officers[role as usize - Role::Knight as usize],
        }
    }

    #[inline]
    pub fn path(&self, from: Spot, to: Spot) -> &Path {
        &self.paths[from.index() * Spot::COUNT + to.index()]
    }
}
