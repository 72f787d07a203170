//! Telling the user how a long job is going, on stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

/// How often a line is written when stderr is not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(30);
/// Of the warnings about one file, how many are shown.
const WARNINGS_SHOWN: usize = 5;

/// Writes a line to stderr. If that fails, there is nowhere left to say so.
pub fn say(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(warnings: &[impl Display]) {
    warnings.iter().take(WARNINGS_SHOWN).for_each(|warning| say(format_args!("warning: {warning}")));
    if let more @ 1.. = warnings.len().saturating_sub(WARNINGS_SHOWN) {
        say(format_args!("warning: and {more} more"));
    }
}

/// A bar with the rate and the time left; in a log, a line now and then.
pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    total: u64,
    /// When this run began, and how much was done before it.
    start: (Instant, u64),
    last_logged: Mutex<Instant>,
}

impl Progress {
    pub fn new(unit: &'static str, done: u64, total: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is well formed");
        let bar = ProgressBar::new(total).with_style(style).with_position(done);
        Self { bar, unit, total, start: (Instant::now(), done), last_logged: Mutex::new(Instant::now()) }
    }

    /// `status` follows the count.
    pub fn update(&self, done: u64, status: impl Display) {
        let rate = done.saturating_sub(self.start.1) as f64 / self.start.0.elapsed().as_secs_f64();
        let Ok(left) = Duration::try_from_secs_f64(self.total.saturating_sub(done) as f64 / rate) else {
            return;
        };
        let rate = if rate < 10.0 {
            format!("{:.0}/min", rate * 60.0)
        } else {
            format!("{}/s", HumanCount(rate as u64))
        };
        let (count, total) = (HumanCount(done), HumanCount(self.total));
        let text = format!("{count}/{total} {}{status}, {rate}, {} left", self.unit, HumanDuration(left));
        if !self.bar.is_hidden() {
            self.bar.set_position(done);
            self.bar.set_message(text);
        } else if let Ok(mut last) = self.last_logged.lock()
            && last.elapsed() >= LOG_INTERVAL
        {
            *last = Instant::now();
            say(text);
        }
    }

    /// Runs something that prints, with the bar out of its way.
    pub fn suspend<T>(&self, work: impl FnOnce() -> T) -> T {
        self.bar.suspend(work)
    }

    /// Writes a line above the bar.
    pub fn say(&self, text: impl Display) {
        self.suspend(|| say(text));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
