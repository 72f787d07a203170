//! The network file. `docs/formats.md` gives the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use super::{BLOCK, Network, Shape, Weights};

const MAGIC: [u8; 8] = *b"TABIYANN";
const VERSION: u32 = 2;
/// Above the largest shape that is supported.
const MAX_BYTES: u64 = 80 << 20;

/// Why a network cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a tabiya network")]
    NotANetwork,
    #[error("its format version is {0}, and this tabiya reads versions 1 to {VERSION}")]
    Version(u32),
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
}

/// Numbers are little-endian. From version 2 on, the number of relations follows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    /// CRC-32 of all that follows this field.
    checksum: u32,
    game: [u8; 16],
    shape: [u32; 3],
}

const CHECKED_FROM: usize = std::mem::offset_of!(Header, game);

impl Network {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        // Opening a pipe or a device could block for ever.
        if !path.metadata()?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let split = bytes.split_at_checked(size_of::<Header>()).filter(|_| bytes.starts_with(&MAGIC));
        let (header, body) = split.ok_or(NetworkError::NotANetwork)?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        let (relations, body) = match u32::from_le(header.version) {
            1 => (&[0; 4], body),
            VERSION => body.split_first_chunk().ok_or(NetworkError::NotANetwork)?,
            version => return Err(NetworkError::Version(version)),
        };
        let [inputs, width, outputs] = header.shape.map(|size| u32::from_le(size) as usize);
        let shape =
            Shape { inputs, width, outputs, relations: u32::from_le_bytes(*relations) as usize }.check()?;
        let expected = bytes.len() - body.len() + 2 * (shape.blocks() * BLOCK + outputs);
        if bytes.len() != expected {
            return Err(NetworkError::Length { found: bytes.len(), expected });
        }
        if crc32fast::hash(&bytes[CHECKED_FROM..]) != u32::from_le(header.checksum) {
            return Err(NetworkError::Checksum);
        }
        let (rows, biases) = body.split_at(2 * shape.blocks() * BLOCK);
        let weights = Weights { rows: numbers(rows), output_biases: numbers(biases).collect() };
        Self::new(&crate::text::from_padded(&header.game), shape, weights)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Shape { inputs, width, outputs, relations } = self.shape();
        let shape = [inputs, width, outputs].map(|size| (size as u32).to_le());
        let game = crate::text::padded(self.game());
        let header = Header { magic: MAGIC, version: VERSION.to_le(), checksum: 0, game, shape };
        let mut bytes = bytemuck::bytes_of(&header).to_vec();
        bytes.extend((relations as u32).to_le_bytes());
        bytes.extend(self.rows().iter().chain(self.output_biases()).flat_map(|number| number.to_le_bytes()));
        let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
        bytes[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }
}

fn numbers(bytes: &[u8]) -> impl Iterator<Item = i16> {
    bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHAPE: Shape = Shape { inputs: 3, width: 64, outputs: 2, relations: 2 };

    fn network(weight: i16) -> Result<Network, NetworkError> {
        let rows = (0..).map(|i| weight - i % 7);
        Network::new("chess", SHAPE, Weights { rows, output_biases: vec![5, -300] })
    }

    #[test]
    fn a_saved_network_loads_unchanged() {
        let saved = network(100).unwrap();
        let loaded = Network::from_bytes(&saved.to_bytes()).unwrap();
        assert_eq!((loaded.game(), loaded.shape(), loaded.output_biases()), ("chess", SHAPE, &[5, -300][..]));
        assert_eq!(loaded.rows(), saved.rows());
    }

    #[test]
    fn any_cut_or_changed_byte_is_refused() {
        let bytes = network(100).unwrap().to_bytes();
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert!(
                Network::from_bytes(&changed).is_err() && Network::from_bytes(&bytes[..at]).is_err(),
                "{at}"
            );
        }
    }

    #[test]
    fn weights_that_could_overflow_are_refused() {
        assert!(matches!(network(128), Err(NetworkError::Overflow)));
    }
}
