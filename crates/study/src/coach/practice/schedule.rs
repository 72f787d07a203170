//! When a puzzle comes back: Leitner's ladder, on which each success lengthens the wait and a failure starts over.

use crate::library::Progress;

pub const MINUTE: i64 = 60_000;
pub const DAY: i64 = 24 * 60 * MINUTE;
/// The wait on each rung. The first is for a puzzle that was failed.
const WAITS: [i64; 8] = [10 * MINUTE, DAY, 3 * DAY, 8 * DAY, 20 * DAY, 50 * DAY, 125 * DAY, 365 * DAY];
/// The rung of a puzzle that is solved at first sight.
const HEAD_START: u8 = 2;

/// Milliseconds since 1970.
pub fn now() -> i64 {
    tabiya_engine::host::unix_time().as_millis() as i64
}

pub fn after_failure(now: i64) -> Progress {
    on_rung(0, now)
}

/// One that is not yet due shows nothing by being solved, least of all just after a wrong try.
pub fn after_success(before: Option<Progress>, now: i64) -> Progress {
    match before {
        None => on_rung(HEAD_START, now),
        Some(progress) if now < progress.due => progress,
        Some(progress) => on_rung(progress.rung.saturating_add(1), now),
    }
}

fn on_rung(rung: u8, now: i64) -> Progress {
    let rung = rung.min(WAITS.len() as u8 - 1);
    Progress { rung, due: now + WAITS[usize::from(rung)] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_grows_with_each_success_that_was_due() {
        let mut progress = after_failure(0);
        assert_eq!(after_success(Some(progress), 9 * MINUTE), Progress { rung: 0, due: 10 * MINUTE });
        let days = [(); 8].map(|()| {
            let now = progress.due;
            progress = after_success(Some(progress), now);
            (progress.due - now) / DAY
        });
        assert_eq!((days, after_success(None, 0).due / DAY), ([1, 3, 8, 20, 50, 125, 365, 365], 3));
    }
}
