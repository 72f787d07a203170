//! Chooses the network to embed: the one in `nets/`, or the file that `EVALFILE` names.

use std::env;

fn main() -> std::io::Result<()> {
    let chosen = env::var_os("EVALFILE").filter(|path| !path.is_empty());
    let path = std::path::absolute(chosen.unwrap_or_else(|| "nets/chess.nnue".into()))?;
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!("cargo::rustc-env=TABIYA_CHESS_NETWORK={}", path.display());
    Ok(())
}
