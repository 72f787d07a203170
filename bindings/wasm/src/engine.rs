//! The npm package's service: a UCI conversation, and the requests of the API.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::time::Duration;

use crossbeam::channel::{Receiver, Sender, unbounded};
use tabiya_api::{Answer, Event, Refusal, Session, Task};
use tabiya_engine::{Engine, uci};
use tabiya_files::{Lines, TextLine};

use crate::embedder::{kind, tell};

/// Each half is made when it is first needed.
#[derive(Default)]
pub struct Service {
    conversation: Option<Conversation>,
    session: Option<Session>,
    waiting: VecDeque<(u32, String)>,
    running: Option<(u32, Task)>,
}

struct Conversation {
    session: uci::Session<Output>,
    /// There is none once the input has ended.
    input: Option<Sender<TextLine>>,
    inbox: Receiver<TextLine>,
}

struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        tell(kind::LINE, 0, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Service {
    /// The conversation has the number zero. Cancelling it ends its input, and it is answered when it is over.
    pub fn receive(&mut self, kind: u32, number: u32, bytes: Vec<u8>) {
        match (kind, &mut self.conversation) {
            (kind::LINE, _) => self.hear(&bytes).unwrap_or_else(|Refusal(cause)| {
                tell(kind::LINE, 0, format!("info string error: {cause}\n"))
            }),
            (kind::REQUEST, _) => self.waiting.push_back((number, String::from_utf8_lossy(&bytes).into())),
            (kind::CANCEL, Some(conversation)) if number == 0 => conversation.input = None,
            (kind::CANCEL, None) if number == 0 => tell(kind::ANSWER, 0, "null"),
            _ => self.cancel(number),
        }
    }

    fn hear(&mut self, text: &[u8]) -> Answer<()> {
        if self.conversation.is_none() {
            let session =
                uci::Session::new(Engine::new()?, Output, |_| Err("this build makes no openings".into()));
            let (input, inbox) = unbounded();
            self.conversation = Some(Conversation { session, input: Some(input), inbox });
        }
        let input = self.conversation.as_ref().and_then(|conversation| conversation.input.as_ref());
        Lines::new(text).flatten().try_for_each(|line| Ok(input.map_or(Ok(()), |input| input.send(line))?))
    }

    fn cancel(&mut self, number: u32) {
        self.running.iter().filter(|running| running.0 == number).for_each(|(_, task)| task.stop());
        if let Some(place) = self.waiting.iter().position(|waiting| waiting.0 == number) {
            self.waiting.remove(place);
            tell(kind::REFUSAL, number, "it was stopped before it began");
        }
    }

    pub fn poll(&mut self, _is_busy: bool) {
        let is_over = |Conversation { session, inbox, .. }: &mut Conversation| {
            !session.run(inbox, false).unwrap_or(false)
        };
        if self.conversation.take_if(is_over).is_some() {
            tell(kind::ANSWER, 0, "null");
        }
        loop {
            if let Some((number, task)) = &mut self.running {
                match task.next(Duration::ZERO) {
                    Some(Event::Line(line)) => tell(kind::PROGRESS, *number, line.to_string()),
                    Some(Event::Done(answer)) => {
                        match answer {
                            Ok(value) => tell(kind::ANSWER, *number, value.to_string()),
                            Err(Refusal(cause)) => tell(kind::REFUSAL, *number, cause),
                        }
                        self.running = None;
                    }
                    None => return,
                }
            } else if let Some((number, request)) = self.waiting.pop_front() {
                let started = self.start(&request).map(|task| self.running = Some((number, task)));
                started.unwrap_or_else(|Refusal(cause)| tell(kind::REFUSAL, number, cause));
            } else {
                return;
            }
        }
    }

    fn start(&mut self, request: &str) -> Answer<Task> {
        let session = self.session.take().map_or_else(Session::new, Ok)?;
        self.session.insert(session).start(request)
    }
}
