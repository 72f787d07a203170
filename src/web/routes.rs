//! The questions that the page can ask, and the limits on answering them. `docs/play.md` lists both.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::sync::Semaphore;

use super::thinking::Asker;
use super::{Answer, game, halves, saving, thinking};

const MOST_REQUEST_BYTES: usize = 16 << 20;
/// Each has one thread and a table of 16 MiB.
const MOST_SEARCHES: usize = 8;

pub fn routes() -> Router {
    let permits = Arc::new(Semaphore::new(MOST_SEARCHES));
    let import = |Path((variant, number)): Path<(String, usize)>, file: Bytes| {
        reply(move || saving::import(&variant, number, &file))
    };
    Router::new()
        .route("/start", plain(game::start))
        .route("/view", plain(game::view))
        .route("/compose", plain(game::compose))
        .route("/score", plain(halves::score))
        .route("/export", plain(saving::export))
        .route("/import/{variant}/{number}", post(import))
        .route("/move", searching(&permits, thinking::choose))
        .route("/draw", searching(&permits, thinking::answer_draw_offer))
        .route("/lines", searching(&permits, thinking::lines))
        .route("/review", searching(&permits, thinking::review))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
}

fn plain<Q: DeserializeOwned + Send + 'static>(answer: fn(Q) -> Answer) -> MethodRouter {
    post(move |Json(question): Json<Q>| reply(move || answer(question)))
}

/// The server drops this future when the connection closes, and that tells the [`Asker`].
fn searching<Q: DeserializeOwned + Send + 'static>(
    permits: &Arc<Semaphore>,
    answer: fn(Q, &Asker) -> Answer,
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
async fn reply(work: impl FnOnce() -> Answer + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(answer) => Json(answer.unwrap_or_else(|refusal| json!({ "refusal": refusal.0 }))).into_response(),
        Err(cause) => (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()).into_response(),
    }
}
