//! How this build names itself.

pub const NUMBER: &str = env!("CARGO_PKG_VERSION");

/// What a build says of itself if it has only the small network for chess.
pub const SMALL_NETWORK: Option<&str> = if tabiya_nets::IS_SMALL {
    Some(
        "This build has only the small network. The large one, which is much stronger, is in the releases' binaries, \
         and is nets/chess.nnue in the repository: name that file in the option EvalFile.",
    )
} else {
    None
};

/// For `--version`.
pub fn described() -> String {
    SMALL_NETWORK.map_or(NUMBER.into(), |notice| format!("{NUMBER}\n{notice}"))
}
