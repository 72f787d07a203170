//! Chooses the chess network to embed: the file that `EVALFILE` names, or else the large one. A package from
//! crates.io has only the small one.

use std::env;
use std::path::{self, PathBuf};

fn main() -> std::io::Result<()> {
    let [large, small] = ["nets/chess.nnue", "nets/chess-small.nnue"].map(PathBuf::from);
    let named = env::var_os("EVALFILE").filter(|path| !path.is_empty()).map(PathBuf::from);
    let chosen = path::absolute(named.or(large.exists().then_some(large)).unwrap_or(small.clone()))?;
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!("cargo::rustc-env=TABIYA_CHESS_NETWORK={}", chosen.display());
    println!("cargo::rustc-check-cfg=cfg(small_network)");
    if chosen == path::absolute(small)? {
        println!("cargo::rustc-cfg=small_network");
    }
    Ok(())
}
