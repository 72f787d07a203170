//! `tabiya tunables`

use std::io::{self, Write};
use std::process::ExitCode;

use tabiya_core::search::Params;
use tabiya_lab::arena::tuning::Parameter;

pub fn run() -> anyhow::Result<ExitCode> {
    for tunable in Params::TUNABLES {
        writeln!(io::stdout(), "{}", Parameter::new(tunable.name, tunable.default(), tunable.range.clone()))?;
    }
    Ok(ExitCode::SUCCESS)
}
