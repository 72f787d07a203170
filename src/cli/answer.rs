//! Printing an answer for a person, or with `--json` for a program.

use std::io::{self, Write};

use serde::Serialize;

#[derive(clap::Args, Clone, Copy)]
pub struct Style {
    /// Print each answer as one line of JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Style {
    /// The text must end its last line.
    pub fn print<T: Serialize>(self, answer: &T, text: impl FnOnce(&T) -> String) -> anyhow::Result<()> {
        let text = if self.json { serde_json::to_string(answer)? + "\n" } else { text(answer) };
        let mut output = io::stdout().lock();
        Ok(output.write_all(text.as_bytes()).and_then(|()| output.flush())?)
    }
}

/// A share from 0 to 1.
pub fn percent(share: f64) -> String {
    format!("{:.*}%", usize::from(share > 0.0 && share < 0.0995), 100.0 * share)
}

pub fn counted(count: impl Into<u64>, thing: &str) -> String {
    let count = count.into();
    format!("{} {thing}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

pub fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
