//! When a puzzle or a move of the repertoire comes back. FSRS works out the day on which it will be a tenth forgotten.

use fsrs::{FSRS, MemoryState};

use crate::library::{Error, Progress, Result};

pub const MINUTE: i64 = 60_000;
pub const DAY: i64 = 24 * 60 * MINUTE;
/// The chance of remembering, at which it is due.
const RETENTION: f32 = 0.9;
const WAIT_AFTER_FAILURE: i64 = 10 * MINUTE;
const LONGEST_WAIT: f32 = 3650.0;

/// Milliseconds since 1970.
pub fn now() -> i64 {
    tabiya_engine::host::unix_time().as_millis() as i64
}

/// A right answer is FSRS's Good, and a wrong one its Again.
///
/// One that is not yet due shows nothing by being right, least of all just after a wrong try. Nor does it show more
/// by being wrong again.
pub fn after_answer(before: Option<Progress>, is_right: bool, now: i64) -> Result<Progress> {
    match before.filter(|progress| now < progress.due) {
        Some(progress) if is_right => return Ok(progress),
        Some(progress) if progress.is_failed => {
            return Ok(Progress { due: now + WAIT_AFTER_FAILURE, ..progress });
        }
        _ => {}
    }
    let memory = before.map(|Progress { stability, difficulty, .. }| MemoryState { stability, difficulty });
    let days = before.map_or(0, |progress| (now - progress.answered).max(0) / DAY) as u32;
    let states = FSRS::default()
        .next_states(memory, RETENTION, days)
        .map_err(|cause| Error::Storage(cause.to_string()))?;
    let next = if is_right { states.good } else { states.again };
    let wait = if is_right {
        next.interval.round().clamp(1.0, LONGEST_WAIT) as i64 * DAY
    } else {
        WAIT_AFTER_FAILURE
    };
    let MemoryState { stability, difficulty } = next.memory;
    Ok(Progress { due: now + wait, stability, difficulty, answered: now, is_failed: !is_right })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waits(mut progress: Option<Progress>) -> [i64; 4] {
        [(); 4].map(|()| {
            let now = progress.map_or(0, |progress| progress.due);
            (progress.insert(after_answer(progress, true, now).unwrap()).due - now) / DAY
        })
    }

    #[test]
    fn the_wait_grows_with_each_success_that_was_due_and_more_slowly_after_a_failure() {
        let failed = after_answer(None, false, 0).unwrap();
        assert_eq!(
            (failed.due, after_answer(Some(failed), true, 9 * MINUTE).unwrap()),
            (10 * MINUTE, failed)
        );
        assert_eq!(
            after_answer(Some(failed), false, MINUTE).unwrap(),
            Progress { due: 11 * MINUTE, ..failed }
        );
        let (fresh, forgotten) = (waits(None), waits(Some(failed)));
        assert_eq!((fresh[0], forgotten[0]), (2, 1));
        assert!(
            fresh.is_sorted_by(|a, b| a < b)
                && forgotten.is_sorted_by(|a, b| a < b)
                && forgotten[3] < fresh[3]
        );
    }
}
