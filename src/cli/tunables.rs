//! `tabiya tunables`

use std::io::{self, Write};
use std::process::ExitCode;

use crate::search::Params;

/// SPSA's final learning rate, as OpenBench suggests it.
const RATE: f64 = 0.002;

pub fn run() -> anyhow::Result<ExitCode> {
    for tunable in Params::TUNABLES {
        let (name, value, (min, max)) = (tunable.name, tunable.default(), tunable.range.clone().into_inner());
        // A twentieth of the range, but enough to change an integer.
        let step = (f64::from(max - min) / 20.0).max(0.5);
        writeln!(io::stdout(), "{name}, int, {value}, {min}, {max}, {step}, {RATE}")?;
    }
    Ok(ExitCode::SUCCESS)
}
