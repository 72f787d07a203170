//! A review's moves beside those of other people.

use tabiya_core::game::{ByColor, Color, History, Rules};
use tabiya_core::human::{Mind, Mover, imitable};

use super::{Findable, Judged, Review};

impl Review {
    /// Works out what rating each side's moves look like, and how findable the best move was at each fault. That is
    /// for the rating in the game's tags, or else for the one that it looks like.
    pub fn beside_people(mut self, mind: &mut Mind) -> Self {
        let game = self.record.tree.history();
        self.evidence = mind.evidence(&game);
        let ratings = ByColor::new_with(|side| self.record.tags.rating(side).or(self.looks_like(side)));
        let mut so_far = History::new(game.start().clone());
        for judged in &mut self.moves {
            let best = judged.judgement.and(judged.best_line.first());
            if let Some((&best, rating)) = best.zip(ratings.get(judged.position.turn()).map(imitable)) {
                let likely =
                    mind.likely(&so_far, Mover::rapid(rating)).into_iter().find(|one| one.mv == best);
                judged.findable = likely.map(|one| Findable { rating, share: one.probability.into() });
            }
            so_far.play_or_pass(judged.played);
        }
        self
    }

    /// The Lichess rapid rating that a side's moves look like.
    pub fn looks_like(&self, side: Color) -> Option<i32> {
        self.evidence.get(side).rating()
    }
}

impl Judged {
    /// Such as `31% of players rated 1500 would find Nf3.`
    pub fn findability(&self) -> Option<String> {
        let (Findable { rating, share }, best) = (self.findable?, self.best()?);
        let percent =
            if share < 0.01 { "Under 1".into() } else { format!("{:.0}", (100.0 * share).min(99.0)) };
        Some(format!("{percent}% of players rated {rating} would find {best}."))
    }
}
