//! Time controls, as PGN's tag and the command line write them.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use tabiya_core::text::quote;

use crate::Tags;

/// A year: the longest time that can be asked for.
const LONGEST: f64 = 365.0 * 86_400.0;

/// Reads seconds, with or without minutes: `0.6`, `90` or `1:30`.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let part = |text: &str| text.trim().parse::<f64>().ok().filter(|part| *part >= 0.0);
    let total = part(minutes).zip(part(seconds)).map(|(minutes, seconds)| 60.0 * minutes + seconds);
    let total = total
        .filter(|&total| total <= LONGEST)
        .ok_or_else(|| format!("{} is not a time in seconds", quote(text)))?;
    Ok(Duration::from_millis((total * 1000.0).round() as u64))
}

/// A time control in Cute Chess's form: `[MOVES/]TIME[+INCREMENT]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// After so many moves, `base` is added again.
    pub period: Option<NonZeroU32>,
    pub base: Duration,
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (period, times) =
                text.split_once('/').map_or((None, text), |(moves, times)| (Some(moves), times));
            let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
            let (base, increment) = (parse_seconds(base).ok()?, parse_seconds(increment).ok()?);
            let period = period.map(str::parse).transpose().ok()?;
            (!base.is_zero()).then_some(Self { period, base, increment })
        };
        parse().ok_or_else(|| {
            format!("{} is not a time control such as 10+0.1, 40/60+0.6 or 40/15:00", quote(text))
        })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        self.period.map_or(Ok(()), |moves| write!(f, "{moves}/"))?;
        write!(f, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
    }
}

/// How fast a game was played, by Lichess's bounds on the time for 40 moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Speed {
    Bullet,
    Blitz,
    Rapid,
    Classical,
    #[serde(alias = "daily")]
    Correspondence,
}

impl Speed {
    /// Each with its name, and the seconds that it stays below.
    const ALL: [(Self, &str, u64); 5] = [
        (Self::Bullet, "bullet", 180),
        (Self::Blitz, "blitz", 480),
        (Self::Rapid, "rapid", 1500),
        (Self::Classical, "classical", 86_400),
        (Self::Correspondence, "correspondence", u64::MAX),
    ];

    /// By the first period of its `TimeControl`, or else by a word of its `Event`.
    pub fn of(tags: &Tags) -> Option<Self> {
        let control = tags.get("TimeControl").and_then(|periods| periods.split(':').next()?.parse().ok());
        let found = match control {
            Some(TimeControl { base, increment, .. }) => {
                Self::ALL.into_iter().find(|&(.., bound)| (base + 40 * increment).as_secs() < bound)
            }
            None => {
                let event = tags.get("Event")?.to_ascii_lowercase();
                Self::ALL.into_iter().find(|(_, name, _)| event.contains(name))
            }
        };
        found.map(|(speed, ..)| speed)
    }
}
