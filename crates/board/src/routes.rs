//! The questions that the page can ask. `docs/play.md` lists them.

use super::{Route, files, halves, people, played, scene, thinking};

/// The rules and the engine.
pub fn game_routes() -> Vec<Route> {
    vec![
        Route::plain("start", scene::start),
        Route::plain("scene", scene::scene),
        Route::plain("premoves", scene::premoves),
        Route::plain("advice", scene::advise),
        Route::plain("compose", scene::compose),
        Route::plain("spell", played::spell),
        Route::plain("score", halves::score),
        Route::searching("move", thinking::choose),
        Route::searching("draw", thinking::answer_draw_offer),
        Route::searching("lines", thinking::lines),
        Route::searching("plain-review", thinking::review),
        Route::searching("likely", |poll, _| people::likely(poll)),
    ]
}

/// Reading and writing PGN and EPD.
pub fn file_routes() -> Vec<Route> {
    vec![
        Route::plain("read", files::read),
        Route::plain("write", files::write).large(),
        Route::plain("export", files::export),
        Route::new("import/{variant}/{number}", files::import),
        Route::new("lists-positions", files::lists_positions),
    ]
}

/// Those that need a library. Reviews that were left in its queue go on from now.
#[cfg(feature = "library")]
pub fn library_routes(kept: &tabiya_study::library::Library) -> Vec<Route> {
    use tabiya_study::coach::reviewer::Reviewer;

    use super::{coach, library, preparation};

    /// For each position of a game.
    const REVIEW_NODES: u64 = 100_000;

    kept.keep_index_in_memory();
    let reviewer = Reviewer::start(kept, REVIEW_NODES);
    let parts =
        [library::routes(kept, reviewer.clone()), coach::routes(kept, reviewer), preparation::routes(kept)];
    parts.into_iter().flatten().collect()
}
