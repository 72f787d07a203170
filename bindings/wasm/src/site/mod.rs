//! The static site's service: the board's routes, and its stream of analysis.

#[cfg(feature = "library")]
mod storage;

use std::collections::HashMap;
use std::sync::Arc;

use crossbeam::channel::{Sender, TryRecvError};
use tabiya_board::{Analyst, Asker, Handler, Question, Refusal, Route, file_routes, game_routes};
use tabiya_engine::host;

use crate::embedder::{kind, tell};

/// The paths of the routes that need the library start with these.
#[cfg(feature = "library")]
const KEPT: [&str; 4] = ["library", "coach", "repertoire", "opponent"];

#[derive(Default)]
pub struct Service {
    routes: Vec<Arc<Route>>,
    #[cfg(feature = "library")]
    has_library: bool,
    /// For each search that waits or runs, what tells it that its answer is wanted.
    askers: HashMap<u32, Sender<()>>,
    analyst: Option<Analyst>,
    /// It waits for the last search to end.
    order: Option<String>,
}

thread_local! {
    /// The question whose job is under way.
    static SEARCHING: std::cell::Cell<Option<u32>> = const { std::cell::Cell::new(None) };
}

impl Service {
    /// A request is its path's parts and its query's, as JSON on one line, and then its body. A line is an order to analyse.
    pub fn receive(&mut self, kind: u32, number: u32, bytes: Vec<u8>) {
        match kind {
            kind::LINE => {
                self.order = Some(String::from_utf8_lossy(&bytes).into());
                self.analyst.iter_mut().for_each(Analyst::stop);
            }
            kind::REQUEST => {
                self.ask(number, bytes).unwrap_or_else(|Refusal(cause)| tell(kind::REFUSAL, number, cause))
            }
            kind::CANCEL if self.askers.remove(&number).is_some() && SEARCHING.get() == Some(number) => {
                host::stop_last_search()
            }
            _ => {}
        }
    }

    fn ask(&mut self, number: u32, mut bytes: Vec<u8>) -> Result<(), Refusal> {
        let head: Vec<u8> =
            bytes.drain(..bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1)).collect();
        let (path, query): (Vec<String>, HashMap<String, String>) = serde_json::from_slice(&head)?;
        let (route, mut parameters) = self.find(&path)?;
        parameters.extend(query);
        if let Some(limit) = route.most_bytes.filter(|&limit| bytes.len() > limit) {
            return Err(Refusal(format!("it is too large: the limit is {} MiB", limit >> 20)));
        }
        let ((waiting, asker), searches) = (Asker::new(), route.searches);
        let answer = move |asker| {
            let (question, mut file) = (Question { parameters, body: &mut &bytes[..], asker }, Vec::new());
            match &route.handler {
                Handler::Json(answer) => tell(kind::ANSWER, number, answer(question)),
                Handler::Download(write) => match write(question, &mut file) {
                    Ok(()) => tell(kind::ANSWER, number, file),
                    Err(Refusal(cause)) => tell(kind::REFUSAL, number, cause),
                },
            }
        };
        if !searches {
            answer(asker);
            return Ok(());
        }
        self.askers.insert(number, waiting);
        Ok(host::spawn(move || {
            SEARCHING.set(Some(number));
            asker.is_waiting().then(|| answer(asker));
            SEARCHING.set(None);
        })?)
    }

    /// The library is opened by the first question that needs it.
    fn find(&mut self, path: &[String]) -> Result<(Arc<Route>, HashMap<String, String>), Refusal> {
        if self.routes.is_empty() {
            let routes = if cfg!(feature = "library") { file_routes() } else { game_routes() };
            self.routes.extend(routes.into_iter().map(Arc::new));
        }
        #[cfg(feature = "library")]
        if !self.has_library && path.first().is_some_and(|first| KEPT.contains(&first.as_str())) {
            storage::install()?;
            let library = tabiya_study::library::Library::open("library".as_ref())?;
            self.routes.extend(tabiya_board::library_routes(&library).into_iter().map(Arc::new));
            self.has_library = true;
        }
        let matching = |route: &Arc<Route>| {
            let (pattern, mut parameters) = (route.path.split('/'), HashMap::new());
            (pattern.clone().count() == path.len()).then_some(())?;
            for (expected, part) in pattern.zip(path) {
                match expected.strip_prefix('{').and_then(|name| name.strip_suffix('}')) {
                    Some(name) => _ = parameters.insert(name.into(), part.clone()),
                    None => (expected == part).then_some(())?,
                }
            }
            Some((route.clone(), parameters))
        };
        self.routes.iter().find_map(matching).ok_or(Refusal("there is no such route".into()))
    }

    pub fn poll(&mut self, is_busy: bool) {
        if !is_busy && !host::has_job() {
            self.askers.clear();
        }
        let mut is_new = false;
        if let Some(order) = self.order.take_if(|_| !is_busy) {
            self.analyst.get_or_insert_with(|| Analyst::new(None)).obey(&order, || Ok(()));
            is_new = true;
        }
        let Some(analyst) = &mut self.analyst else { return };
        while let Some(report) = analyst
            .reports()
            .map(|reports| reports.try_recv())
            .filter(|found| *found != Err(TryRecvError::Empty))
        {
            analyst.hear(report.ok());
            is_new = true;
        }
        if let Some(finding) = analyst.news().filter(|_| is_new) {
            tell(kind::PROGRESS, 0, serde_json::to_string(finding).unwrap_or_default());
        }
    }
}
