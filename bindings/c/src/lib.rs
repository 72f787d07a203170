//! tabiya as a C library. `tabiya.h` is generated from this file.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{null, null_mut};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::{Value, json};
use tabiya_api::{Answer, Event, Refusal, Session};

/// How soon a stop is noticed.
const PATIENCE: Duration = Duration::from_millis(2);

/// An engine. It takes one call at a time, from any thread, and meanwhile `tabiya_stop`.
pub struct TabiyaEngine {
    session: Session,
    is_stopped: AtomicBool,
}

/// What a move is asked for with. A field that is zero or NULL has its default.
#[repr(C)]
pub struct TabiyaMoveRequest {
    /// "chess", "chess960", "turfwars" or "trid".
    pub variant: *const c_char,
    /// The usual start by default.
    pub fen: *const c_char,
    /// The moves from there, with spaces between them.
    pub moves: *const c_char,
    /// A rating. Full strength by default.
    pub level: i32,
    /// It plays as a person of that rating would.
    pub human: bool,
    /// With neither limit, it takes a second.
    pub milliseconds: u32,
    pub depth: u32,
}

/// Is given each best line of an analysis, in JSON, and returns whether to go on.
pub type TabiyaListener = Option<extern "C" fn(line: *const c_char, context: *mut c_void) -> bool>;

thread_local! {
    static ANSWER: RefCell<CString> = RefCell::default();
    static ERROR: RefCell<CString> = RefCell::default();
}

/// Returns NULL on an error.
#[unsafe(no_mangle)]
pub extern "C" fn tabiya_new() -> *mut TabiyaEngine {
    let engine =
        || Ok(Box::new(TabiyaEngine { session: Session::new()?, is_stopped: AtomicBool::new(false) }));
    guarded(engine).map_or(null_mut(), Box::into_raw)
}

/// # Safety
/// `engine` is NULL or from `tabiya_new`, and is not in use or used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tabiya_free(engine: *mut TabiyaEngine) {
    // SAFETY: the caller's promise.
    guarded(|| Ok((!engine.is_null()).then(|| drop(unsafe { Box::from_raw(engine) }))));
}

/// The cause of this thread's last error. It lasts until the next.
#[unsafe(no_mangle)]
pub extern "C" fn tabiya_error() -> *const c_char {
    ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Ends the call that another thread is in. A search still gives its best move.
///
/// # Safety
/// `engine` is NULL or from `tabiya_new`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tabiya_stop(engine: *const TabiyaEngine) {
    // SAFETY: the caller's promise.
    unsafe { engine.as_ref() }.inspect(|engine| engine.is_stopped.store(true, Relaxed));
}

/// Returns the move in UCI's notation: empty if the game is over, and NULL on an error. It lasts until this thread's next call.
///
/// # Safety
/// `engine` is NULL or from `tabiya_new`, and each text is NULL or ends in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tabiya_move(
    engine: *const TabiyaEngine,
    request: TabiyaMoveRequest,
) -> *const c_char {
    answered(|| {
        // SAFETY: the caller's promise.
        let (engine, variant, fen, moves) =
            unsafe { (engine.as_ref(), text(request.variant)?, text(request.fen)?, text(request.moves)?) };
        let moves: Vec<&str> = moves.unwrap_or_default().split_whitespace().collect();
        let [level, time, depth] =
            [request.level.into(), request.milliseconds.into(), i64::from(request.depth)]
                .map(|number| (number != 0).then_some(number));
        let position = json!({ "variant": variant.unwrap_or("chess"), "fen": fen, "moves": moves });
        let request = json!({ "do": "move", "position": position, "level": level, "human": request.human, "limits": { "time": time, "depth": depth } });
        Ok(run(engine, &request.to_string(), |_| true)?["move"].as_str().unwrap_or_default().into())
    })
}

/// Does any request, in JSON, as embedding.md lists them. `listener` may be NULL. Returns the answer in JSON, or NULL on an
/// error. It lasts until this thread's next call.
///
/// # Safety
/// `engine` is NULL or from `tabiya_new`, and `request` is NULL or ends in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tabiya_call(
    engine: *const TabiyaEngine,
    request: *const c_char,
    listener: TabiyaListener,
    context: *mut c_void,
) -> *const c_char {
    answered(|| {
        // SAFETY: the caller's promise.
        let (engine, request) = unsafe { (engine.as_ref(), text(request)?) };
        let tell = |line: Value| {
            listener.is_none_or(|listener| listener(c_text(line.to_string()).as_ptr(), context))
        };
        Ok(run(engine, request.unwrap_or_default(), tell)?.to_string())
    })
}

fn run(engine: Option<&TabiyaEngine>, request: &str, tell: impl Fn(Value) -> bool) -> Answer<Value> {
    let TabiyaEngine { session, is_stopped } = engine.ok_or(Refusal("the engine is NULL".into()))?;
    is_stopped.store(false, Relaxed);
    let mut task = session.start(request)?;
    loop {
        let goes_on = match task.next(PATIENCE) {
            Some(Event::Done(answer)) => return answer,
            Some(Event::Line(line)) => tell(line),
            None => true,
        };
        if !goes_on || is_stopped.load(Relaxed) {
            task.stop();
        }
    }
}

/// # Safety
/// `pointer` is NULL or ends in a zero, and outlasts the result.
unsafe fn text<'a>(pointer: *const c_char) -> Answer<Option<&'a str>> {
    // SAFETY: the caller's promise.
    Ok((!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str()).transpose()?)
}

fn c_text(text: String) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

fn answered(work: impl FnOnce() -> Answer<String>) -> *const c_char {
    let keep = || {
        ANSWER.set(c_text(work()?));
        Ok(ANSWER.with_borrow(|answer| answer.as_ptr()))
    };
    guarded(keep).unwrap_or(null())
}

/// Makes an error of a panic, which must not reach the caller.
fn guarded<T>(work: impl FnOnce() -> Answer<T>) -> Option<T> {
    let outcome =
        catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Refusal("tabiya has a bug: it panicked".into())));
    outcome.map_err(|Refusal(cause)| ERROR.try_with(|error| error.replace(c_text(cause)))).ok()
}
