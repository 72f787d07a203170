//! The local HTTP server: the page's files, the routes, and the stream of analysis.

mod guard;
mod questions;
mod socket;

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::Redirect;
use axum::routing::{any, get};
use include_dir::{Dir, include_dir};
use tabiya_study::library::Library;

use crate::{file_routes, game_routes, library_routes};
use tokio::sync::Semaphore;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/page");

const USED_TICKET: &str = "this address works only once: open the one that `tabiya play` printed";
const NO_SECRET: &str = "this needs the whole address that `tabiya play` printed";
const NO_PAGE: &str = "there is no such page: open the address that `tabiya play` printed";

/// Answers requests until the process ends. The listener must be on a loopback address.
///
/// The site stands twice: at the root without the user's files, and whole under the path `/SECRET/`. The first
/// visitor to `/open/TICKET` is sent there.
pub fn serve(listener: TcpListener, library: &Library, ticket: Option<String>) -> io::Result<()> {
    let guard = axum::middleware::from_fn_with_state(listener.local_addr()?.port(), guard::admit);
    let site = site(library, ticket).layer(guard);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        // Without this, a small answer can wait 40 ms for the last one to be acknowledged.
        let listener =
            axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(listener)?, |stream| {
                let _ = stream.set_nodelay(true);
            });
        axum::serve(listener, site).await
    })
}

fn site(library: &Library, ticket: Option<String>) -> Router {
    let [searches, engines] =
        [questions::MOST_SEARCHES, socket::MOST_TABS].map(|count| Arc::new(Semaphore::new(count)));
    let api = |kept: Option<&Library>| {
        let analysis = socket::route(&engines, kept.map(|library| library.path().with_extension("analysis")));
        let routes = [game_routes(), file_routes(), kept.map(library_routes).unwrap_or_default()];
        questions::router(routes.into_iter().flatten().collect(), &searches).route("/analysis", analysis)
    };
    let forbidden = || any(|| async { (StatusCode::FORBIDDEN, NO_SECRET) });
    let home = format!("/{}/", library.secret());
    let (ticket, inside) = (Arc::new(Mutex::new(ticket)), Redirect::temporary(&home));
    let admit = move |Path(shown): Path<String>| async move {
        let taken = ticket.lock().ok().and_then(|mut ticket| ticket.take_if(|ticket| *ticket == shown));
        taken.map(|_| inside).ok_or((StatusCode::GONE, USED_TICKET))
    };
    Router::new()
        .route("/open/{ticket}", get(admit))
        .merge(page("/"))
        .nest("/api", api(None).route("/library/{*any}", forbidden()).route("/coach/{*any}", forbidden()))
        .merge(page(&home))
        .nest(&format!("{home}api"), api(Some(library)))
        .route(home.trim_end_matches('/'), get(Redirect::temporary(&home)))
        .fallback((StatusCode::NOT_FOUND, NO_PAGE))
}

/// `folder` is the path of the page, which ends in a slash.
fn page(folder: &str) -> Router {
    PAGE.files().chain(PAGE.dirs().flat_map(Dir::files)).fold(Router::new(), |router, file| {
        let name = file.path().to_string_lossy();
        let (path, kind) = match name.rsplit('.').next() {
            Some("js") => (&*name, "text/javascript; charset=utf-8"),
            Some("css") => (&*name, "text/css; charset=utf-8"),
            Some("svg") => (&*name, "image/svg+xml"),
            Some("html") => ("", "text/html; charset=utf-8"),
            _ => return router,
        };
        // Indentation is an eighth of the page.
        let text: String = file
            .contents_utf8()
            .unwrap_or_default()
            .lines()
            .flat_map(|line| [line.trim_start(), "\n"])
            .collect();
        router.route(&format!("{folder}{path}"), get(([(header::CONTENT_TYPE, kind)], text)))
    })
}
