//! The questions that the page can ask. `docs/play.md` lists them.

use tabiya_study::coach::reviewer::Reviewer;
use tabiya_study::library::Library;

use super::{Route, coach, files, halves, library, people, played, preparation, scene, thinking};

/// For each position of a game.
const REVIEW_NODES: u64 = 100_000;

/// With a library, its own and the coach's too. Reviews that were left in its queue go on from now.
pub fn routes(kept: Option<&Library>) -> Vec<Route> {
    let mut routes = vec![
        Route::plain("start", scene::start),
        Route::plain("scene", scene::scene),
        Route::plain("premoves", scene::premoves),
        Route::plain("advice", scene::advise),
        Route::plain("compose", scene::compose),
        Route::plain("spell", played::spell),
        Route::plain("score", halves::score),
        Route::plain("read", files::read),
        Route::plain("write", files::write).large(),
        Route::plain("export", files::export),
        Route::new("import/{variant}/{number}", files::import),
        Route::new("lists-positions", files::lists_positions),
        Route::searching("move", thinking::choose),
        Route::searching("draw", thinking::answer_draw_offer),
        Route::searching("lines", thinking::lines),
        Route::searching("plain-review", thinking::review),
        Route::searching("likely", |poll, _| people::likely(poll)),
    ];
    if let Some(kept) = kept {
        kept.keep_index_in_memory();
        let reviewer = Reviewer::start(kept, REVIEW_NODES);
        routes
            .extend(library::routes(kept, reviewer.clone()).into_iter().chain(coach::routes(kept, reviewer)));
        routes.extend(preparation::routes(kept));
    }
    routes
}
