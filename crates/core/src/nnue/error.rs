//! Why a network is refused.

use std::io;

use super::Shape;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a tabiya network")]
    NotANetwork,
    #[error("its format version is {0}, and this tabiya reads versions 1 to {1}")]
    Version(u32, u32),
    #[error("unsupported shape: {0}")]
    Shape(Shape),
    #[error("it has {found} bytes where its header promises {expected}")]
    Length { found: usize, expected: usize },
    #[error("its checksum is wrong, so it is damaged")]
    Checksum,
    #[error("it has weights so large that sums could overflow")]
    Overflow,
    #[error("it is a network for {}", crate::text::quote(.0))]
    Game(String),
    #[error("it has layers that this tabiya does not know")]
    Layers,
    #[error("it was trained on a feature set that this tabiya does not know")]
    FeatureSet,
}

impl Shape {
    pub fn check(self) -> Result<Self, NetworkError> {
        if self.is_supported() { Ok(self) } else { Err(NetworkError::Shape(self)) }
    }
}
