//! The module `tabiya._native`, on which `tabiya/__init__.py` puts Python's types.

use std::ffi::OsString;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tabiya_api::{Event, Refusal};

/// How soon Ctrl-C is noticed.
const PATIENCE: Duration = Duration::from_millis(20);

pyo3::create_exception!(tabiya, Error, PyValueError, "A request was refused. The message gives the cause.");

fn raise(Refusal(cause): Refusal) -> PyErr {
    Error::new_err(cause)
}

#[pyclass(frozen)]
struct Session(tabiya_api::Session);

#[pyclass]
struct Task(tabiya_api::Task);

#[pymethods]
impl Session {
    #[new]
    fn new(python: Python<'_>) -> PyResult<Self> {
        python.detach(tabiya_api::Session::new).map(Self).map_err(raise)
    }

    fn start(&self, python: Python<'_>, request: &str) -> PyResult<Task> {
        python.detach(|| self.0.start(request)).map(Task).map_err(raise)
    }
}

#[pymethods]
impl Task {
    /// Whether it is the last event, and its JSON.
    fn next(&mut self, python: Python<'_>) -> PyResult<(bool, String)> {
        loop {
            python.check_signals()?;
            match python.detach(|| self.0.next(PATIENCE)) {
                Some(Event::Line(line)) => return Ok((false, line.to_string())),
                Some(Event::Done(answer)) => return Ok((true, answer.map_err(raise)?.to_string())),
                None => {}
            }
        }
    }

    fn stop(&self) {
        self.0.stop();
    }
}

/// Runs the `tabiya` command, which `program` starts again where a match needs it.
#[pyfunction]
fn run(python: Python<'_>, program: OsString, words: Vec<OsString>) -> u8 {
    tabiya_lab::referee::OWN_PROGRAM.get_or_init(|| program.into());
    python.detach(|| tabiya::cli::run(words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Error, Session, Task, run};
}
