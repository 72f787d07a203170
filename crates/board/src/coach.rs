//! The routes of reviews, weaknesses and practice. `docs/practice.md` lists them.

use serde::Deserialize;
use serde::de::IgnoredAny;
use tabiya_study::coach::practice::{Trainer, load_set};
use tabiya_study::coach::reviewer::Reviewer;
use tabiya_study::coach::standing::OwnRating;
use tabiya_study::library::{Filter, Library};

use super::Route;

/// More than the review had, whose verdict a try may overturn.
const TRY_NODES: u64 = 150_000;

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

pub fn routes(library: &Library, reviewer: Reviewer) -> Vec<Route> {
    let trainer = Trainer::new(library, TRY_NODES);
    let shelf = library.clone();
    let load = Route::new("coach/load-set/{name}", move |question| {
        let (name, encoding) = (question.parameter("name").to_owned(), question.encoding()?);
        Ok(load_set(&shelf, &name, question.body, encoding)?)
    });
    vec![
        Route::with("coach/review", &reviewer, |reviewer, Game { id }| Ok(reviewer.state(&id)?)),
        Route::with("coach/start-review", &reviewer, |reviewer, Game { id }| Ok(reviewer.review_now(&id)?)),
        Route::with("coach/review-all", &reviewer, |reviewer, Games { filter }| {
            Ok(reviewer.review_all(&filter)?)
        }),
        Route::with("coach/progress", &reviewer, |reviewer, _: IgnoredAny| Ok(reviewer.progress()?)),
        Route::with("coach/stop", &reviewer, |reviewer, _: IgnoredAny| Ok(reviewer.stop()?)),
        Route::with(
            "coach/weaknesses",
            &reviewer,
            |reviewer, Games { filter }| Ok(reviewer.assess(&filter)?),
        ),
        Route::with("coach/rating", library, |library, _: IgnoredAny| Ok(OwnRating::of(library)?)),
        Route::with("coach/practice", &trainer, |trainer, choice| Ok(trainer.next(&choice)?)),
        Route::with("coach/try", &trainer, |trainer, line| Ok(trainer.attempt(&line)?)),
        Route::with("coach/reveal", &trainer, |trainer, line| Ok(trainer.reveal(&line)?)),
        Route::with("coach/hint", &trainer, |trainer, plea| Ok(trainer.hint(&plea)?)),
        load.streamed(),
        Route::with("coach/remove-set", library, |library, Set { set }| Ok(library.remove_set(&set)?)),
    ]
}
