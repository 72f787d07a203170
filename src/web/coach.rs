//! The routes of reviews, weaknesses and practice. `docs/practice.md` lists them.

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path};
use axum::routing::post;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::routes::{reply, with};
use crate::coach::practice::{Trainer, load_set};
use crate::coach::reviewer::Reviewer;
use crate::coach::standing::OwnRating;
use crate::library::{Filter, Library};

/// For each position of a game.
const REVIEW_NODES: u64 = 100_000;
/// More than the review had, whose verdict a try may overturn.
const TRY_NODES: u64 = 150_000;
const MOST_SET_BYTES: usize = 64 << 20;

#[derive(Deserialize)]
struct Game {
    id: String,
}

#[derive(Deserialize)]
struct Games {
    #[serde(default)]
    filter: Filter,
}

#[derive(Deserialize)]
struct Set {
    set: String,
}

/// Reviews that were left in the queue go on from now.
pub fn routes(library: &Library) -> Router {
    let (reviewer, trainer) = (Reviewer::start(library, REVIEW_NODES), Trainer::new(library, TRY_NODES));
    let shelf = library.clone();
    let load = |Path(name): Path<String>, file: Bytes| reply(move || Ok(load_set(&shelf, &name, &file[..])?));
    Router::new()
        .route("/review", with(&reviewer, |reviewer, Game { id }| Ok(reviewer.state(&id)?)))
        .route("/start-review", with(&reviewer, |reviewer, Game { id }| Ok(reviewer.review_now(&id)?)))
        .route("/review-all", with(&reviewer, |reviewer, Games { filter }| Ok(reviewer.review_all(&filter)?)))
        .route("/progress", with(&reviewer, |reviewer, _: IgnoredAny| Ok(reviewer.progress()?)))
        .route("/stop", with(&reviewer, |reviewer, _: IgnoredAny| Ok(reviewer.stop()?)))
        .route("/weaknesses", with(&reviewer, |reviewer, Games { filter }| Ok(reviewer.assess(&filter)?)))
        .route("/rating", with(library, |library, _: IgnoredAny| Ok(OwnRating::of(library)?)))
        .route("/practice", with(&trainer, |trainer, choice| Ok(trainer.next(&choice)?)))
        .route("/try", with(&trainer, |trainer, line| Ok(trainer.attempt(&line)?)))
        .route("/reveal", with(&trainer, |trainer, line| Ok(trainer.reveal(&line)?)))
        .route("/load-set/{name}", post(load).layer(DefaultBodyLimit::max(MOST_SET_BYTES)))
        .route("/remove-set", with(library, |library, Set { set }| Ok(library.remove_set(&set)?)))
}

#[cfg(test)]
pub fn declare(all: &mut super::declarations::Declarations) {
    use crate::coach::practice::{LoadedSet, Practice, PuzzleChoice, PuzzleLine, Revealed, TryAnswer};
    use crate::coach::reviewer::{Assessment, ReviewProgress, ReviewState};

    all.add::<ReviewState>()
        .add::<ReviewProgress>()
        .add::<Assessment>()
        .add::<LoadedSet>()
        .add::<OwnRating>();
    all.add::<PuzzleChoice>().add::<Practice>().add::<PuzzleLine>().add::<TryAnswer>().add::<Revealed>();
}
