//! The page's files, from inside the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

/// `folder` is the path of the page, which ends in a slash.
pub fn routes(folder: &str) -> Router {
    let files = files![
        "analysis.js",
        "api.js",
        "board.js",
        "clock.js",
        "dom.js",
        "entry.js",
        "files.js",
        "game.js",
        "geometry.js",
        "ground.js",
        "icon.svg",
        "input.js",
        "main.js",
        "marks.js",
        "new-game.js",
        "panel.js",
        "pieces.js",
        "review.js",
        "set-up.js",
        "style.css",
        "board.css",
        "controller.js",
        "turn.js",
    ];
    files.into_iter().chain([("", include_str!("page/index.html"))]).fold(
        Router::new(),
        |router, (path, text)| {
            let kind = match path.rsplit('.').next() {
                Some("js") => "text/javascript; charset=utf-8",
                Some("css") => "text/css; charset=utf-8",
                Some("svg") => "image/svg+xml",
                _ => "text/html; charset=utf-8",
            };
            router.route(
                &format!("{folder}{path}"),
                get(move || async move { ([(header::CONTENT_TYPE, kind)], text) }),
            )
        },
    )
}
