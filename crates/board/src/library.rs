//! The routes that reach the library.

use std::collections::HashMap;
use std::io::Write;
use std::sync::{Arc, Mutex};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tabiya_core::text::one_line;
use tabiya_study::coach::reviewer::Reviewer;
use tabiya_study::library::{Entry, Filter, Found, Imported, Intake, Library, Listing, Saved};

use super::flat::{self, FlatGame};
use super::{Answer, Question, Route};

/// How far each import that is under way has got, by the name that its asker gave it.
type Imports = Arc<Mutex<HashMap<String, Progress>>>;

pub fn routes(library: &Library, reviewer: Reviewer) -> Vec<Route> {
    let imports = Imports::default();
    let fetches = imports.clone();
    let [importing, fetching, exporting, saving, restoring] = [library; 5].map(Library::clone);
    vec![
        Route::with("library/open", library, open),
        Route::with("library/save", library, save).large(),
        Route::with("library/delete", library, |library, Ids { ids }| Ok(library.delete(&ids)?)),
        Route::with("library/restore", library, |library, Ids { ids }| Ok(library.restore(&ids)?)),
        Route::with("library/list", library, list),
        Route::with("library/explore", library, |library, filter: Filter| Ok(library.explore(&filter)?)),
        Route::with("library/players", library, |library, _: IgnoredAny| Ok(library.players()?)),
        Route::with("library/collections", library, |library, _: IgnoredAny| Ok(library.collections()?)),
        Route::with("library/remove-collection", library, |library, Name { name }| {
            Ok(library.remove_collection(&name)?)
        }),
        Route::with("library/names", library, |library, _: IgnoredAny| Ok(library.own_names()?)),
        Route::with("library/set-names", library, |library, names: Vec<String>| {
            Ok(library.set_own_names(&names)?)
        }),
        Route::with("library/accounts", library, |library, _: IgnoredAny| Ok(library.accounts()?)),
        Route::new("library/fetch/{id}", move |question| fetch(&fetching, &fetches, question)),
        Route::with("library/progress", &imports, progress),
        Route::new("library/import/{id}", move |question| {
            let imported = import(&importing, &imports, question)?;
            // Reviews that came with the games become puzzles.
            reviewer.catch_up()?;
            Ok(imported)
        })
        .streamed(),
        Route::download("library/export", move |mut question, file| {
            export(&exporting, &question.json()?, file)
        }),
        Route::download("library/backup", move |_, file| Ok(saving.write_backup(file)?)),
        Route::new("library/restore-backup", move |question| {
            Ok(restoring.restore_backup(question.body, None)?)
        })
        .streamed(),
    ]
}

#[derive(Deserialize)]
struct Ids {
    ids: Vec<String>,
}

#[derive(Deserialize)]
struct Name {
    name: String,
}

/// An entry, with its games as trees.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Kept {
    id: String,
    revision: u32,
    games: Vec<FlatGame>,
    state: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Wanted {
    id: String,
    /// One that the asker already has.
    revision: Option<u32>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "status", rename_all = "camelCase")]
pub enum Opened {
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
pub struct Page {
    filter: Filter,
    offset: u32,
    limit: u32,
}

fn list(library: &Library, Page { filter, offset, limit }: Page) -> Answer<Listing> {
    Ok(library.list(&filter, offset, limit)?)
}

/// Damaged games are named at its end.
fn export(library: &Library, filter: &Filter, file: &mut dyn Write) -> Answer<()> {
    let damage = library.export(filter, &mut *file)?.damage;
    Ok(damage.iter().try_for_each(|fault| writeln!(file, "% damaged: {}", one_line(fault)))?)
}

#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ImportProgress"))]
pub struct Progress {
    bytes: u64,
    games: u32,
    /// A site has asked for a pause.
    waits: bool,
}

/// What is to be fetched from a site.
#[cfg(feature = "server")]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Source {
    Account(tabiya_study::library::Account),
    Link(String),
}

/// The file is read as it arrives, so it may be of any size. The import stops when its asker leaves.
fn import(library: &Library, imports: &Imports, question: Question<'_>) -> Answer<Imported> {
    let (id, collection) = (question.parameter("id").to_owned(), question.parameter("collection").to_owned());
    let intake = Intake { encoding: question.encoding()?, collection: &collection, ..Intake::default() };
    let imported = library.import(question.body, intake, |so_far: &Imported| {
        note(imports, &id, Progress { bytes: so_far.bytes, games: so_far.games(), waits: false });
        question.asker.flow()
    });
    imports.lock()?.remove(&id);
    Ok(imported?)
}

#[cfg(feature = "server")]
fn fetch(library: &Library, imports: &Imports, mut question: Question<'_>) -> Answer<Imported> {
    use tabiya_study::sync::{Fetcher, Fetching};

    let (source, id) = (question.json()?, question.parameter("id"));
    let listener = |Fetching { games, is_waiting }| {
        note(imports, id, Progress { bytes: 0, games, waits: is_waiting });
        question.asker.flow()
    };
    let (fetcher, intake) = (
        Fetcher::new(&listener),
        Intake { collection: question.parameter("collection"), ..Intake::default() },
    );
    let imported = match source {
        Source::Account(account) => fetcher.sync(library, &account),
        Source::Link(link) => {
            fetcher.open_link(&link).and_then(|pgn| library.import(pgn, intake, |_| question.asker.flow()))
        }
    };
    imports.lock()?.remove(id);
    Ok(imported?)
}

#[cfg(not(feature = "server"))]
fn fetch(_: &Library, _: &Imports, _: Question<'_>) -> Answer<Imported> {
    Err(super::Refusal(
        "this site fetches nothing from others; download the games there, and load the file".into(),
    ))
}

fn note(imports: &Imports, id: &str, progress: Progress) {
    if let Ok(mut imports) = imports.lock() {
        imports.insert(id.into(), progress);
    }
}

fn progress(imports: &Imports, Wanted { id, .. }: Wanted) -> Answer<Option<Progress>> {
    Ok(imports.lock()?.get(&id).copied())
}
