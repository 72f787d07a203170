//! `--threads`, `--hash` and `--syzygy`, for `analyse` and `review`.

use std::num::NonZeroUsize;

use clap::value_parser;

use crate::engine::{Engine, Error};

#[derive(clap::Args)]
pub struct Resources {
    /// Threads to search on [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The size of a search's hash table
    #[arg(long, value_name = "MIB", default_value_t = 16)]
    hash: u32,
    /// Folders with Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    pub syzygy: Option<String>,
}

impl Resources {
    pub fn threads(&self) -> usize {
        self.threads
            .map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }

    /// An engine with so many of the threads, and a warning if tablebases are left out.
    pub fn engine(&self, threads: usize) -> Result<(Engine, Option<String>), Error> {
        let mut engine = Engine::new()?;
        engine.set_option("Threads", &threads.to_string())?;
        engine.set_option("Hash", &self.hash.to_string())?;
        engine.set_option("Move Overhead", "0")?;
        let warning = engine.set_option("SyzygyPath", self.syzygy.as_deref().unwrap_or_default())?;
        Ok((engine, warning))
    }
}
