//! The routes over HTTP. Each answer is worked out on a thread of its own.

use std::collections::HashMap;
use std::io::{self, BufWriter, Read, Write};
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio_util::io::{ReaderStream, StreamReader, SyncIoBridge};

use crate::{Asker, Handler, Question, Refusal, Route};

/// Each has one thread and a table of 16 MiB.
pub const MOST_SEARCHES: usize = 8;

type Parameters = HashMap<String, String>;

pub fn router(routes: Vec<Route>, searches: &Arc<Semaphore>) -> Router {
    routes.into_iter().map(Arc::new).fold(Router::new(), |router, route| {
        let (path, searches) = (format!("/{}", route.path), searches.clone());
        let handler =
            move |named: Option<Path<Parameters>>, Query(mut parameters): Query<Parameters>, body| {
                parameters.extend(named.into_iter().flat_map(|Path(named)| named));
                respond(route, searches, parameters, body)
            };
        router.route(&path, post(handler))
    })
}

/// The server drops this future when the connection closes, and that tells the [`Asker`].
async fn respond(
    route: Arc<Route>,
    searches: Arc<Semaphore>,
    parameters: Parameters,
    body: Body,
) -> Result<Response, (StatusCode, String)> {
    let mut body: Box<dyn Read + Send> = match route.most_bytes {
        Some(limit) => {
            let too_large = |_| {
                (StatusCode::PAYLOAD_TOO_LARGE, format!("it is too large: the limit is {} MiB", limit >> 20))
            };
            Box::new(io::Cursor::new(axum::body::to_bytes(body, limit).await.map_err(too_large)?))
        }
        None => {
            Box::new(SyncIoBridge::new(StreamReader::new(body.into_data_stream().map_err(io::Error::other))))
        }
    };
    let busy = |_| {
        (
            StatusCode::SERVICE_UNAVAILABLE,
            format!("the engine is busy: the limit is {MOST_SEARCHES} searches at once"),
        )
    };
    let permit = route.searches.then(|| searches.try_acquire_owned()).transpose().map_err(busy)?;
    let ((_waiting, asker), (reader, writer)) = (Asker::new(), tokio::io::duplex(1 << 16));
    let (mut writer, is_download) =
        (BufWriter::new(SyncIoBridge::new(writer)), matches!(route.handler, Handler::Download(_)));
    let work = spawn_blocking(move || {
        let (_permit, question) = (permit, Question { parameters, body: &mut body, asker });
        let answer = match &route.handler {
            Handler::Json(answer) => answer(question),
            Handler::Download(write) => write(question, &mut writer)
                .map(|()| String::new())
                .map_err(|Refusal(cause)| io::Error::other(cause))?,
        };
        // A browser hears no answer until it has sent everything.
        io::copy(&mut body, &mut io::sink())?;
        writer.flush().map(|()| answer)
    });
    let failed = |cause: io::Error| (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string());
    if !is_download {
        let answer = work.await.map_err(io::Error::from).flatten().map_err(failed)?;
        return Ok(([(header::CONTENT_TYPE, "application/json")], answer).into_response());
    }
    // A failure after the first bytes breaks the answer off, so that no part is taken for the whole.
    let end = stream::once(async move { work.await?.map(Into::into) });
    let mut parts = Box::pin(ReaderStream::new(reader).chain(end));
    let first = parts.try_next().await.map_err(failed)?;
    Ok(Body::from_stream(stream::iter(first.map(Ok)).chain(parts)).into_response())
}
