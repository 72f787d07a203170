//! What the tests of all games share: random games, and the properties that any game must have.

use std::collections::HashSet;
use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Evaluator, Game, History, Outcome, PackedMove, Random, Rules, Variant, Verdict};

pub fn history<R: Rules>(variant: Variant, fen: &str, moves: &str) -> History<R> {
    let start = if fen == "startpos" { R::start(variant) } else { R::parse(fen, variant).unwrap().position };
    let mut history = History::new(start);
    moves.split_whitespace().for_each(|text| history.play_text(text).unwrap());
    history
}

/// Up to 200 random moves from any of the variant's starts.
pub fn random_game<R: Rules>(variant: Variant, seed: u64) -> History<R> {
    let mut random = Random::seed_from_u64(seed);
    let mut history = History::new(R::random_start(variant, &mut random));
    while history.plies() < 200
        && let Some(&mv) = history.position().legal_moves().choose(&mut random)
    {
        history.play(mv);
    }
    history
}

/// Every position of a random game for each seed.
pub fn random_positions<R: Rules>(variant: Variant, seeds: Range<u64>) -> impl Iterator<Item = R> {
    seeds.flat_map(move |seed| {
        let game = random_game::<R>(variant, seed);
        game.steps().map(|(position, _)| position).chain([game.position().clone()]).collect::<Vec<_>>()
    })
}

/// The legal moves whose text starts with `prefix`, sorted.
pub fn moves_from<R: Rules>(position: &R, prefix: &str) -> String {
    let mut texts: Vec<String> =
        position.legal_moves().into_iter().map(|mv| position.move_text(mv)).collect();
    texts.retain(|text| text.starts_with(prefix));
    texts.sort();
    texts.join(" ")
}

pub fn check_perft<G: Game>(position: &G::Rules, counts: &[u64]) {
    let mut game = G::new(Evaluator::Material);
    game.set_root(position);
    let found: Vec<u64> =
        (1..=counts.len() as u32).filter_map(|depth| super::perft(&mut game, depth, &|| false)).collect();
    assert_eq!(found, counts, "{}", position.fen());
}

/// Printing and parsing undo each other, and a key that was kept up to date equals a fresh one.
pub fn check_notation<R: Rules>(position: &R, random: &mut Random) {
    let fresh = R::parse(&position.fen(), position.variant()).unwrap();
    assert_eq!(
        (fresh.position.fen(), fresh.position.key(), fresh.repair),
        (position.fen(), position.key(), None)
    );
    for &mv in position.legal_moves().sample(random, 3) {
        let read = [position.parse_move(&position.move_text(mv)), position.parse_san(&position.san(mv))];
        assert_eq!(read, [Some(mv); 2], "{} in {}", position.san(mv), position.fen());
    }
}

/// The search's view of a position agrees with the referee's.
pub fn check_search_view<G: Game>(position: &G::Rules, random: &mut Random) {
    let (mut game, fen) = (G::new(Evaluator::Material), position.fen());
    game.set_root(position);
    let verdict = |outcome: Outcome| {
        [Verdict::Lost, Verdict::Drawn, Verdict::Won][usize::from(outcome.half_points(position.turn()))]
    };
    assert_eq!(game.verdict(), position.ending().map(|ending| verdict(ending.outcome)), "{fen}");
    if game.verdict().is_some() {
        return;
    }
    let legal: HashSet<u32> = position.legal_moves().into_iter().map(PackedMove::pack).collect();
    let mut staged = Vec::new();
    game.noisy_moves(|mv| staged.push((mv, true)));
    game.quiet_moves(|mv, _| staged.push((mv, false)));
    assert_eq!(
        (staged.len(), staged.iter().map(|(mv, _)| mv.pack()).collect()),
        (legal.len(), legal.clone()),
        "{fen}"
    );
    let mut candidates = Vec::new();
    game.mating_candidates(|mv| candidates.push(mv));
    for (mv, noisy) in staged {
        let (index, near) = (game.index(mv), G::Move::unpack(mv.pack() ^ 1 << random.random_range(0..20)));
        assert!(
            game.is_legal(mv) && game.is_noisy(mv) == noisy && (1..1 << 20).contains(&mv.pack()),
            "{fen}"
        );
        assert!(index.path < G::PATHS && index.victim < G::VICTIMS, "{fen}");
        assert_eq!(index.arrival / (G::ARRIVALS / 2), game.turn() as usize, "{fen}");
        assert_eq!(game.is_legal(near), legal.contains(&near.pack()), "{near:?} in {fen}");
        game.make(mv);
        assert_eq!(game.key(), position.after(mv).key());
        assert!(game.verdict() != Some(Verdict::Lost) || candidates.contains(&mv), "{mv:?} in {fen}");
        game.unmake();
    }
}
