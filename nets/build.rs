//! Chooses the chess network to embed: the file that `EVALFILE` names, or else the large one. A package from
//! crates.io has only the small one.

use std::env;
use std::path::{Path, PathBuf};

fn main() -> std::io::Result<()> {
    let [large, small] = ["chess.nnue", "chess-small.nnue"].map(PathBuf::from);
    // A relative name starts from the workspace's root.
    let named =
        env::var_os("EVALFILE").filter(|path| !path.is_empty()).map(|path| Path::new("..").join(path));
    let chosen = named.or(large.exists().then_some(large)).unwrap_or(small.clone()).canonicalize()?;
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!("cargo::rustc-env=TABIYA_CHESS_NETWORK={}", chosen.display());
    println!("cargo::rustc-check-cfg=cfg(small_network)");
    if chosen == small.canonicalize()? {
        println!("cargo::rustc-cfg=small_network");
    }
    Ok(())
}
