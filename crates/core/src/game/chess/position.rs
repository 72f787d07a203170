//! The position as it enters and leaves the program.

/// A legal position of chess or Chess960.
#[derive(Clone, Debug)]
pub struct Chess(pub(super) shakmaty::Chess);

impl Chess {
    pub fn as_shakmaty(&self) -> &shakmaty::Chess {
        &self.0
    }
}
