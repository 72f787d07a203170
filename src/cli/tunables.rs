//! `tabiya tunables`

use std::io::{self, Write};
use std::process::ExitCode;

use crate::arena::tuning::Parameter;
use crate::search::Params;

pub fn run() -> anyhow::Result<ExitCode> {
    for tunable in Params::TUNABLES {
        writeln!(io::stdout(), "{}", Parameter::new(tunable.name, tunable.default(), tunable.range.clone()))?;
    }
    Ok(ExitCode::SUCCESS)
}
