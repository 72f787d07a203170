//! Playing levels: from a rating to the work that a search may do, and how well it sees.

use std::ops::RangeInclusive;

use tabiya_core::search::Blur;

/// A rating on the scale of engine rating lists. `docs/levels.md` has the calibration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(pub i32);

/// A rating, its nodes a move, and its [`Blur::misjudgement`] and [`Blur::oversight`].
type Anchor = (i32, [f64; 3]);

/// Ratings in between are interpolated. The five that are calibrated each have a row, so that mending one
/// leaves the others as they were measured.
const ANCHORS: [Anchor; 9] = [
    (200, [1.0, 1500.0, 300.0]),
    (600, [1.0, 700.0, 150.0]),
    (1000, [60.0, 380.0, 90.0]),
    (1468, [380.0, 158.0, 30.0]),
    (1742, [570.0, 121.0, 21.0]),
    (2204, [1170.0, 62.0, 9.0]),
    (2596, [2800.0, 30.0, 4.0]),
    (2923, [7300.0, 13.0, 1.0]),
    (3000, [10_500.0, 10.0, 1.0]),
];
/// From this rating up, a player knows how to mate a bare king, and looks at the replies to every move. With less, two
/// misjudgements can outweigh a hanging queen.
const KNOWS_THE_BASICS: i32 = 1200;
const BASIC_MATE_NODES: u64 = 20_000;

impl Level {
    pub const RATINGS: RangeInclusive<i32> = 200..=3000;
    /// The `Skill Level` that means full strength.
    pub const FULL_SKILL: i32 = 20;

    /// Skills are evenly spaced on the scale of ratings.
    pub fn of_skill(skill: i32) -> Option<Self> {
        let (lowest, highest) = Self::RATINGS.into_inner();
        (skill < Self::FULL_SKILL).then_some(Self(lowest + (highest - lowest) * skill / Self::FULL_SKILL))
    }

    /// The nodes and the sight for one move. `finishing` says that only a bare king is left to mate.
    pub fn handicap(self, finishing: bool, seed: u64) -> (u64, Blur) {
        let least_depth = if self.0 >= KNOWS_THE_BASICS { 2 } else { 1 };
        if finishing && self.0 >= KNOWS_THE_BASICS {
            return (BASIC_MATE_NODES, Blur { misjudgement: 0, oversight: 0, least_depth, seed });
        }
        let next = ANCHORS.partition_point(|&(rating, _)| rating < self.0).clamp(1, ANCHORS.len() - 1);
        let ((from, lower), (to, upper)) = (ANCHORS[next - 1], ANCHORS[next]);
        let part = f64::from(self.0 - from) / f64::from(to - from);
        let [nodes, misjudgement, oversight] =
            [0, 1, 2].map(|i| (lower[i] * libm::pow(upper[i] / lower[i], part)).round() as u32);
        (nodes.into(), Blur { misjudgement, oversight, least_depth, seed })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use shakmaty::{Position, Role};
    use tabiya_core::game::chess::Chess;
    use tabiya_core::game::chess::testing::history;
    use tabiya_core::game::tri_d::TriD;
    use tabiya_core::game::{Color, History, Outcome, Random, Rules, Variant};

    use super::*;
    use crate::{Engine, Limits, Report};

    fn engine(rating: i32) -> Engine {
        let mut engine = Engine::new().unwrap();
        engine.set_option("Seed", "1").unwrap();
        engine.set_option("UCI_LimitStrength", "true").unwrap();
        engine.set_option("UCI_Elo", &rating.to_string()).unwrap();
        engine
    }

    fn choice<R: Rules>(engine: &mut Engine, game: &History<R>, nodes: u64) -> R::Move {
        engine.set_history(game).unwrap();
        let last =
            engine.search(&Limits { nodes: Some(nodes), ..Limits::default() }).unwrap().reports().last();
        let Some(Report::Best { best: Some(text), .. }) = last else { panic!("{last:?}") };
        game.position().parse_move(&text).unwrap()
    }

    #[test]
    fn a_higher_rating_never_does_less_work_or_sees_worse() {
        let handicaps: Vec<_> = Level::RATINGS.map(|rating| Level(rating).handicap(false, 0)).collect();
        assert!(handicaps.array_windows().all(|[(less, weak), (more, strong)]| {
            less <= more && weak.misjudgement >= strong.misjudgement && weak.oversight >= strong.oversight
        }));
        assert_eq!([0, 19, 20].map(Level::of_skill), [Some(Level(200)), Some(Level(2860)), None]);
    }

    #[test]
    fn from_1200_a_hanging_queen_is_taken_and_a_mate_in_one_is_played() {
        let mut engine = engine(1200);
        for (fen, moves, best) in [
            ("startpos", "e2e4 e7e5 g1f3 d8h4", "Nxh4"),
            ("startpos", "d2d4 e7e6 e2e4 d8g5", "Bxg5"),
            ("startpos", "e2e4 g8f6 d1h5", "Nxh5"),
            ("r4rk1/ppp2ppp/2n5/4N3/8/3q4/PPP2PPP/2R2RK1 w", "", "xd3"),
            ("startpos", "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6", "Qxf7#"),
            ("6rk/6pp/8/6N1/4q3/8/8/K7 w", "", "Nf7#"),
        ] {
            let game = history(fen, moves);
            for _ in 0..100 {
                engine.clear();
                let san = game.position().san(choice(&mut engine, &game, u64::MAX));
                assert!(san.ends_with(best), "{san} in {}", game.position().fen());
            }
        }
    }

    /// White, at 1200, must win each against a defence at full strength.
    fn finish<R: Rules>(variant: Variant, fens: &[&str]) {
        let (mut weak, mut full) = (engine(1200), Engine::new().unwrap());
        for fen in fens {
            let mut game = History::new(R::parse(fen, variant).unwrap().position);
            while game.ending().is_none() {
                let (mover, nodes) =
                    game.position().turn().fold_wb((&mut weak, u64::MAX), (&mut full, 10_000));
                game.play(choice(mover, &game, nodes));
            }
            assert_eq!(game.ending().unwrap().outcome, Outcome::Win(Color::White), "{fen}");
        }
    }

    #[test]
    fn from_1200_a_bare_king_is_mated_inside_fifty_moves() {
        let fens = [
            "8/8/8/3k4/8/8/8/R6K w",
            "8/8/4k3/8/8/8/8/K6Q w",
            "K7/8/8/8/4k3/8/8/1R6 b",
            "8/8/8/4k3/8/8/8/KBB5 w",
            "8/8/8/4k3/8/8/8/KBN5 w",
            "8/8/4k3/8/8/4K3/4P3/8 w",
        ];
        finish::<Chess>(Variant::Chess, &fens);
    }

    #[test]
    fn so_is_one_in_tri_d() {
        let fens = ["RQ4K1", "1Q4K1"]
            .map(|men| format!("8/8/8/8/8/8/8/8/3k4/8/8/8/8/8/8/8/8/{men} c2u,f2u,c17u,f17u w - 0 1"));
        finish::<TriD>(Variant::TriD, &fens.each_ref().map(String::as_str));
    }

    /// A random move, unless a piece can be taken without any recapture.
    fn childs_move(chess: &Chess, random: &mut Random) -> <Chess as Rules>::Move {
        let moves = chess.legal_moves();
        let is_free = |mv: &&<Chess as Rules>::Move| {
            mv.is_capture() && chess.after(**mv).legal_moves().iter().all(|reply| reply.to() != mv.to())
        };
        let victim =
            |mv: &&<Chess as Rules>::Move| chess.as_shakmaty().board().role_at(mv.to()).unwrap_or(Role::Pawn);
        *moves.iter().filter(is_free).max_by_key(victim).or(moves.choose(random)).unwrap()
    }

    #[test]
    fn a_child_can_beat_the_lowest_level_and_its_games_vary() {
        let (mut engine, mut random) = (engine(200), Random::seed_from_u64(2));
        let (mut half_points, mut openings) = (0, HashSet::new());
        // It scores about 72%, and in fewer games luck would often take that past the bound.
        for seed in 1..=500 {
            engine.set(crate::Setting::Seed(seed)).unwrap();
            engine.clear();
            let (mut game, side) =
                (History::new(Chess::start(Variant::Chess)), Color::from_white(random.random()));
            while game.ending().is_none() {
                let own = game.position().turn() == side;
                game.play(if own {
                    choice(&mut engine, &game, u64::MAX)
                } else {
                    childs_move(game.position(), &mut random)
                });
            }
            half_points += u32::from(game.ending().unwrap().outcome.half_points(side));
            openings.extend(side.is_white().then(|| game.move_texts().swap_remove(0)));
        }
        println!("{half_points} half points of 1000");
        assert!(half_points <= 750 && openings.len() > 5, "{half_points} {openings:?}");
    }
}
