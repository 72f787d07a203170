//! The page's files, from inside the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! files {
    ($($folder:literal => [$($name:literal),*],)*) => {
        [$($((concat!($folder, $name), include_str!(concat!("page/", $folder, $name)))),*),*]
    };
}

/// `folder` is the path of the page, which ends in a slash.
pub fn routes(folder: &str) -> Router {
    let files = files! {
        "" => ["icon.svg", "main.js"],
        "board/" => ["board.js", "geometry.js", "ground.js", "input.js", "marks.js", "pieces.js"],
        "dialogs/" => ["guide.js", "loading.js", "new-game.js", "saving.js"],
        "modes/" => ["analyse.js", "coach.js", "library.js", "play.js", "practise.js", "set-up.js"],
        "server/" => ["api.js", "socket.js"],
        "state/" => ["analysis.js", "app.js", "clock.js", "desk.js", "entry.js", "game.js", "importer.js",
            "keeper.js", "match.js", "merge.js", "outline.js", "query.js", "review.js", "scene.js",
            "settings.js", "sheet.js", "stash.js", "tree.js", "turn.js"],
        "styles/" => ["base.css", "board.css", "layout.css", "panels.css", "sheets.css"],
        "views/" => ["analyse.js", "coach.js", "controls.js", "dialogs.js", "dom.js", "game.js", "keys.js",
            "library.js", "moves.js", "page.js", "play.js", "practise.js", "review.js", "set-up.js",
            "table.js"],
    };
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
