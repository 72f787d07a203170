//! What a route is, whatever carries its questions and answers.

#![cfg_attr(not(feature = "library"), expect(dead_code, reason = "only its routes keep state, or stream"))]

use std::collections::HashMap;
use std::io::{Read, Write};
use std::ops::ControlFlow;

use crossbeam::channel::{Receiver, Sender, TryRecvError, bounded};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tabiya_record::Encoding;

const MOST_BYTES: usize = 16 << 20;

/// Why a question has no answer, in words for the player.
#[derive(Debug)]
pub struct Refusal(pub String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

pub type Answer<T> = Result<T, Refusal>;

/// Whoever is waiting for an answer.
pub struct Asker(pub(crate) Receiver<()>);

impl Asker {
    /// It has left once the sender is dropped.
    pub fn new() -> (Sender<()>, Self) {
        let (sender, receiver) = bounded(0);
        (sender, Self(receiver))
    }

    pub(crate) fn flow(&self) -> ControlFlow<()> {
        if self.is_waiting() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub fn is_waiting(&self) -> bool {
        self.0.try_recv() == Err(TryRecvError::Empty)
    }
}

pub struct Question<'a> {
    /// Those of the route's path, and of its query.
    pub parameters: HashMap<String, String>,
    pub body: &'a mut dyn Read,
    pub asker: Asker,
}

impl Question<'_> {
    pub(crate) fn parameter(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", String::as_str)
    }

    pub(crate) fn encoding(&self) -> Answer<Encoding> {
        self.parameters.get("encoding").map_or(Ok(Encoding::default()), |name| name.parse().map_err(Refusal))
    }

    pub(crate) fn json<Q: DeserializeOwned>(&mut self) -> Answer<Q> {
        Ok(serde_json::from_slice(&self.bytes()?)?)
    }

    pub(crate) fn bytes(&mut self) -> Answer<Vec<u8>> {
        let mut bytes = Vec::new();
        Ok(self.body.read_to_end(&mut bytes).map(|_| bytes)?)
    }
}

type Download = dyn Fn(Question<'_>, &mut dyn Write) -> Answer<()> + Send + Sync;

pub enum Handler {
    /// The answer is JSON. So is a refusal: `{"refusal": CAUSE}`.
    Json(Box<dyn Fn(Question<'_>) -> String + Send + Sync>),
    /// The answer is a file, which is written as it is made.
    Download(Box<Download>),
}

pub struct Route {
    /// With `{name}` for a parameter.
    pub path: &'static str,
    /// Of a question. With no limit, it is read as it arrives.
    pub most_bytes: Option<usize>,
    /// Whether it keeps a core busy.
    pub searches: bool,
    pub handler: Handler,
}

impl Route {
    pub(crate) fn new<A: Serialize>(
        path: &'static str,
        answer: impl Fn(Question<'_>) -> Answer<A> + Send + Sync + 'static,
    ) -> Self {
        let handler = Handler::Json(Box::new(move |question| {
            let text = answer(question).and_then(|answer| Ok(serde_json::to_string(&answer)?));
            text.unwrap_or_else(|Refusal(cause)| serde_json::json!({ "refusal": cause }).to_string())
        }));
        Self { path, most_bytes: Some(MOST_BYTES), searches: false, handler }
    }

    pub(crate) fn plain<Q: DeserializeOwned + 'static, A: Serialize + 'static>(
        path: &'static str,
        answer: fn(Q) -> Answer<A>,
    ) -> Self {
        Self::new(path, move |mut question| answer(question.json()?))
    }

    /// For an answer that needs something that is kept.
    pub(crate) fn with<
        S: Clone + Send + Sync + 'static,
        Q: DeserializeOwned + 'static,
        A: Serialize + 'static,
    >(
        path: &'static str,
        state: &S,
        answer: fn(&S, Q) -> Answer<A>,
    ) -> Self {
        let state = state.clone();
        Self::new(path, move |mut question| answer(&state, question.json()?))
    }

    pub(crate) fn searching<Q: DeserializeOwned + 'static, A: Serialize + 'static>(
        path: &'static str,
        answer: fn(Q, &Asker) -> Answer<A>,
    ) -> Self {
        Self {
            searches: true,
            ..Self::new(path, move |mut question| answer(question.json()?, &question.asker))
        }
    }

    pub(crate) fn searching_with<
        S: Clone + Send + Sync + 'static,
        Q: DeserializeOwned + 'static,
        A: Serialize + 'static,
    >(
        path: &'static str,
        state: &S,
        answer: fn(&S, Q, &Asker) -> Answer<A>,
    ) -> Self {
        let state = state.clone();
        Self {
            searches: true,
            ..Self::new(path, move |mut question| answer(&state, question.json()?, &question.asker))
        }
    }

    pub(crate) fn download(
        path: &'static str,
        write: impl Fn(Question<'_>, &mut dyn Write) -> Answer<()> + Send + Sync + 'static,
    ) -> Self {
        Self {
            path,
            most_bytes: Some(MOST_BYTES),
            searches: false,
            handler: Handler::Download(Box::new(write)),
        }
    }

    /// For a whole tree, which takes several times the room of its PGN.
    pub(crate) fn large(self) -> Self {
        Self { most_bytes: Some(4 * MOST_BYTES), ..self }
    }

    pub(crate) fn streamed(self) -> Self {
        Self { most_bytes: None, ..self }
    }
}
