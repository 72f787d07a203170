//! The questions that the page can ask, and the limits on answering them. `docs/play.md` lists both.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, any, get, post};
use axum::{Json, Router};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use super::thinking::Asker;
use super::{
    Answer, Refusal, analysis, assets, coach, files, halves, library, people, played, scene, thinking,
};
use crate::library::Library;

const MOST_REQUEST_BYTES: usize = 16 << 20;
/// A whole tree takes several times the room of its PGN.
const MOST_TREE_BYTES: usize = 64 << 20;
/// Each has one thread and a table of 16 MiB.
const MOST_SEARCHES: usize = 8;
const USED_TICKET: &str = "this address works only once: open the one that `tabiya play` printed";
const NO_SECRET: &str = "this needs the whole address that `tabiya play` printed";

pub fn site(library: &Library, ticket: Option<String>) -> Router {
    let [searches, engines] =
        [MOST_SEARCHES, analysis::MOST_ENGINES].map(|count| Arc::new(Semaphore::new(count)));
    let api =
        |file: Option<PathBuf>| questions(&searches, analysis::Shared { engines: engines.clone(), file });
    let forbidden = || any(|| async { (StatusCode::FORBIDDEN, NO_SECRET) });
    let open = api(None).route("/library/{*any}", forbidden()).route("/coach/{*any}", forbidden());
    let whole = api(Some(library.path().with_extension("analysis")))
        .nest("/coach", coach::routes(library))
        .nest("/library", library::routes(library).layer(DefaultBodyLimit::max(MOST_TREE_BYTES)));
    let home = format!("/{}/", library.secret());
    let (ticket, inside) = (Arc::new(Mutex::new(ticket)), Redirect::temporary(&home));
    let admit = move |Path(shown): Path<String>| async move {
        let taken = ticket.lock().ok().and_then(|mut ticket| ticket.take_if(|ticket| *ticket == shown));
        taken.map(|_| inside).ok_or((StatusCode::GONE, USED_TICKET))
    };
    Router::new()
        .route("/open/{ticket}", get(admit))
        .merge(assets::routes("/"))
        .nest("/api", open)
        .merge(assets::routes(&home))
        .nest(&format!("{home}api"), whole)
        .route(home.trim_end_matches('/'), get(Redirect::temporary(&home)))
        .fallback((
            StatusCode::NOT_FOUND,
            "there is no such page: open the address that `tabiya play` printed",
        ))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
}

fn questions(permits: &Arc<Semaphore>, shared: analysis::Shared) -> Router {
    let import = |Path((variant, number)): Path<(String, usize)>, file: Bytes| {
        reply(move || files::import(&variant, number, &file))
    };
    let analyse = move |upgrade: WebSocketUpgrade| async {
        upgrade.max_message_size(1 << 20).on_upgrade(|socket| analysis::converse(socket, shared))
    };
    Router::new()
        .route("/start", plain(scene::start))
        .route("/scene", plain(scene::scene))
        .route("/view", plain(scene::view))
        .route("/premoves", plain(scene::premoves))
        .route("/advice", plain(scene::advise))
        .route("/compose", plain(scene::compose))
        .route("/spell", plain(played::spell))
        .route("/score", plain(halves::score))
        .route("/read", plain(files::read))
        .route("/write", plain(files::write).layer(DefaultBodyLimit::max(MOST_TREE_BYTES)))
        .route("/export", plain(files::export))
        .route("/import/{variant}/{number}", post(import))
        .route("/lists-positions", post(|start: Bytes| reply(move || files::lists_positions(&start))))
        .route("/move", searching(permits, thinking::choose))
        .route("/draw", searching(permits, thinking::answer_draw_offer))
        .route("/lines", searching(permits, thinking::lines))
        .route("/likely", searching(permits, |poll, _| people::likely(poll)))
        .route("/review", searching(permits, thinking::review))
        .route("/analysis", get(analyse))
}

fn plain<Q: DeserializeOwned + Send + 'static, A: Serialize + 'static>(
    answer: fn(Q) -> Answer<A>,
) -> MethodRouter {
    post(move |Json(question): Json<Q>| reply(move || answer(question)))
}

/// For an answer that needs something that is kept.
pub fn with<S, Q, A>(state: &S, answer: fn(&S, Q) -> Answer<A>) -> MethodRouter
where
    S: Clone + Send + Sync + 'static,
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + 'static,
{
    let state = state.clone();
    post(move |Json(question): Json<Q>| reply(move || answer(&state, question)))
}

/// The server drops this future when the connection closes, and that tells the [`Asker`].
fn searching<Q: DeserializeOwned + Send + 'static, A: Serialize + 'static>(
    permits: &Arc<Semaphore>,
    answer: fn(Q, &Asker) -> Answer<A>,
) -> MethodRouter {
    let permits = permits.clone();
    post(move |Json(question): Json<Q>| async move {
        let Ok(permit) = permits.try_acquire_owned() else {
            let cause = format!("the engine is busy: the limit is {MOST_SEARCHES} searches at once");
            return (StatusCode::SERVICE_UNAVAILABLE, cause).into_response();
        };
        let (_waiting, asker) = Asker::new();
        reply(move || {
            let _permit = permit;
            answer(question, &asker)
        })
        .await
    })
}

/// Works on another thread. A refusal of what the player typed is an ordinary answer, and no fault of HTTP's.
pub async fn reply<A: Serialize>(work: impl FnOnce() -> Answer<A> + Send + 'static) -> Response {
    #[derive(Serialize)]
    struct Refused {
        refusal: String,
    }
    let respond = || match work() {
        Ok(answer) => Json(answer).into_response(),
        Err(Refusal(refusal)) => Json(Refused { refusal }).into_response(),
    };
    let failed = |cause: tokio::task::JoinError| (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string());
    tokio::task::spawn_blocking(respond).await.map_err(failed).into_response()
}
