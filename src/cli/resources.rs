//! `--threads`, `--hash` and `--syzygy`, for `analyse` and `review`.

use std::num::NonZeroUsize;

use clap::value_parser;
use tabiya_engine::{Engine, Error, Setting};

#[derive(clap::Args)]
pub struct Resources {
    /// Threads to search on [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The size of a search's hash table
    #[arg(long, value_name = "MIB", default_value_t = tabiya_engine::options::DEFAULT_HASH)]
    hash: i32,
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
        engine.set(Setting::Threads(threads as i32))?;
        engine.set(Setting::Hash(self.hash))?;
        engine.set(Setting::MoveOverhead(0))?;
        let warning = engine.set(Setting::SyzygyPath(self.syzygy.clone().unwrap_or_default()))?;
        Ok((engine, warning))
    }
}
