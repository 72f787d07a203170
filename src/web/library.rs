//! The routes that reach the library.

use std::collections::HashMap;
use std::io::{self, BufWriter};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use tokio_util::io::{ReaderStream, StreamReader, SyncIoBridge};

use super::flat::{self, FlatGame};
use super::routes::{reply, with};
use super::thinking::Asker;
use super::{Answer, Refusal};
use crate::library::{Entry, Exported, Filter, Found, Imported, Library, Listing, Saved};
use crate::text::one_line;

/// How far each import that is under way has got, by the name that its asker gave it.
type Imports = Arc<Mutex<HashMap<String, Progress>>>;

pub fn routes(library: &Library) -> Router {
    let imports = Imports::default();
    let (importing, exporting) = ((library.clone(), imports.clone()), library.clone());
    let (saving, restoring) = (library.clone(), library.clone());
    Router::new()
        .route("/open", with(library, open))
        .route("/save", with(library, save))
        .route("/delete", with(library, |library, Ids { ids }| Ok(library.delete(&ids)?)))
        .route("/restore", with(library, |library, Ids { ids }| Ok(library.restore(&ids)?)))
        .route("/list", with(library, list))
        .route("/explore", with(library, |library, filter: Filter| Ok(library.explore(&filter)?)))
        .route("/players", with(library, |library, Nothing {}| Ok(library.players()?)))
        .route("/export", post(move |Json(filter)| async { export(exporting, filter) }))
        .route("/import/{id}", post(move |Path(id), file| import(importing, id, file)))
        .route("/backup", post(move || backup(saving)))
        .route("/restore-backup", post(move |file| restore_backup(restoring, file)))
        .route("/progress", with(&imports, progress))
}

#[cfg(test)]
pub fn declare(all: &mut super::declarations::Declarations) {
    use crate::library::{Continuation, Player};
    all.add::<Wanted>().add::<Opened>().add::<Kept>().add::<Saved>().add::<Page>().add::<Listing>();
    all.add::<Continuation>()
        .add::<Player>()
        .add::<Imported>()
        .add::<Progress>()
        .add::<crate::library::Restored>();
}

#[derive(Deserialize)]
struct Nothing {}

#[derive(Deserialize)]
struct Ids {
    ids: Vec<String>,
}

/// An entry, with its games as trees.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Kept {
    id: String,
    revision: u32,
    games: Vec<FlatGame>,
    state: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Wanted {
    id: String,
    /// One that the asker already has.
    revision: Option<u32>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "status", rename_all = "camelCase")]
enum Opened {
    Present { entry: Kept },
    Unchanged,
    Deleted,
    Unknown,
}

fn open(library: &Library, Wanted { id, revision }: Wanted) -> Answer<Opened> {
    Ok(match library.get(&id)? {
        Found::Present { entry } if Some(entry.revision) == revision => Opened::Unchanged,
        Found::Present { entry: Entry { id, revision, pgn, state } } => {
            Opened::Present { entry: Kept { id, revision, games: flat::read(&pgn)?, state } }
        }
        Found::Deleted { .. } => Opened::Deleted,
        Found::Unknown => Opened::Unknown,
    })
}

fn save(library: &Library, Kept { id, revision, games, state }: Kept) -> Answer<Saved> {
    Ok(library.save(&Entry { id, revision, pgn: flat::write(&games)?, state })?)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Page {
    filter: Filter,
    offset: u32,
    limit: u32,
}

fn list(library: &Library, Page { filter, offset, limit }: Page) -> Answer<Listing> {
    Ok(library.list(&filter, offset, limit)?)
}

/// The PGN is sent as it is read. A failure breaks the answer off, so that no part is taken for the whole.
/// Damaged games are named at its end.
fn export(library: Library, filter: Filter) -> Response {
    let (reader, writer) = tokio::io::duplex(1 << 16);
    let writer = BufWriter::new(SyncIoBridge::new(writer));
    let work = tokio::task::spawn_blocking(move || library.export(&filter, writer).map_err(io::Error::other));
    let as_escape_lines = |Exported { damage, .. }| {
        damage.iter().map(|fault| format!("% damaged: {}\n", one_line(fault))).collect::<String>().into()
    };
    let end = stream::once(async move { work.await?.map(as_escape_lines) });
    Body::from_stream(ReaderStream::new(reader).chain(end)).into_response()
}

async fn backup(library: Library) -> Response {
    let make = move || -> Answer<Vec<u8>> { Ok(std::fs::read(library.backup(library.path())?.path())?) };
    let made = tokio::task::spawn_blocking(make).await.unwrap_or_else(|cause| Err(cause.into()));
    made.map_err(|Refusal(cause)| (StatusCode::INTERNAL_SERVER_ERROR, cause)).into_response()
}

async fn restore_backup(library: Library, file: Body) -> Response {
    let file = blocking_reader(file);
    reply(move || Ok(library.restore_backup(file, None)?)).await
}

fn blocking_reader(file: Body) -> impl io::Read + Send {
    SyncIoBridge::new(StreamReader::new(file.into_data_stream().map_err(io::Error::other)))
}

#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ImportProgress"))]
struct Progress {
    bytes: u64,
    games: u32,
}

/// The file is read as it arrives, so it may be of any size. The import stops when its asker leaves.
async fn import((library, imports): (Library, Imports), id: String, file: Body) -> Response {
    let mut file = blocking_reader(file);
    let (_waiting, asker) = Asker::new();
    reply(move || {
        let imported = library.import(&mut file, |so_far: &Imported| {
            if let Ok(mut imports) = imports.lock() {
                imports.insert(id.clone(), Progress { bytes: so_far.bytes, games: so_far.games() });
            }
            if asker.is_waiting() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        imports.lock()?.remove(&id);
        // A browser hears no answer until it has sent everything.
        io::copy(&mut file, &mut io::sink())?;
        Ok(imported?)
    })
    .await
}

fn progress(imports: &Imports, Wanted { id, .. }: Wanted) -> Answer<Option<Progress>> {
    Ok(imports.lock()?.get(&id).copied())
}
