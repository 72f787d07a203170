//! A training run's whole state in a file. `docs/formats.md` gives the layout.

use std::path::Path;

use tabiya_core::nnue::{Head, Shape};
use tabiya_files::{self as files, FileError, Fingerprint, InFile};

use super::Model;

const MAGIC: [u8; 8] = *b"TABIYACK";
const VERSION: u32 = 4;

/// How far a run has come.
pub enum Reached {
    Samples {
        learnt: u64,
        planned: u64,
    },
    /// Version 2 counted batches, and kept no settings.
    Steps(u64),
}

pub fn save(
    path: &Path,
    model: &mut Model,
    settings: &Fingerprint,
    learnt: u64,
    planned: u64,
) -> Result<(), FileError> {
    let mut bytes =
        [&MAGIC[..], &VERSION.to_le_bytes(), &learnt.to_le_bytes(), &planned.to_le_bytes()].concat();
    bytes.extend(format!("{settings}\n").as_bytes());
    model.visit_state(|number| bytes.extend(number.to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    files::replace(path, &bytes)
}

/// Restores a model that was saved with the same settings, which include its shape.
pub fn load(path: &Path, model: &mut Model, settings: &Fingerprint) -> Result<Reached, FileError> {
    let bytes = std::fs::read(path).in_file(path)?;
    let damaged = || FileError::new(path, "it is damaged, or is not a checkpoint");
    let (checked, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
    let body =
        checked.strip_prefix(&MAGIC).filter(|_| crc32fast::hash(checked) == u32::from_le_bytes(*checksum));
    let (version, body) = body.and_then(<[u8]>::split_first_chunk).ok_or_else(damaged)?;
    let (reached, numbers) = match u32::from_le_bytes(*version) {
        2 => {
            let shape @ Shape { inputs, width, outputs, relations, .. } = model.shape();
            let sizes = [inputs, width, outputs, relations].map(|size| (size as u32).to_le_bytes());
            let body = body.strip_prefix(sizes.as_flattened()).filter(|_| shape.head == Head::Direct);
            let other = || FileError::new(path, format!("it is not of a network with {shape}"));
            let (steps, numbers) = body.and_then(count).ok_or_else(other)?;
            (Reached::Steps(steps), numbers)
        }
        VERSION => {
            let (learnt, body) = count(body).ok_or_else(damaged)?;
            let (planned, body) = count(body).ok_or_else(damaged)?;
            let end = body.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
            settings.check(&String::from_utf8_lossy(&body[..end])).in_file(path)?;
            (Reached::Samples { learnt, planned }, &body[end + 1..])
        }
        other => {
            let cause =
                format!("its format version is {other}, and this tabiya reads versions 2 and {VERSION}");
            return Err(FileError::new(path, cause));
        }
    };
    // In version 2 the numbers end short of the optimiser's rotations, which then start afresh.
    let mut numbers = numbers.as_chunks().0.iter();
    model.visit_state(|number| *number = numbers.next().map_or(*number, |&bytes| f32::from_le_bytes(bytes)));
    Ok(reached)
}

fn count(bytes: &[u8]) -> Option<(u64, &[u8])> {
    bytes.split_first_chunk().map(|(count, rest)| (u64::from_le_bytes(*count), rest))
}

#[cfg(test)]
mod tests {
    use tabiya_core::game::chess::ChessGame;
    use tabiya_core::game::{Features, Trainable};

    use super::*;
    use crate::train::initial_network;

    #[test]
    fn version_2_puts_each_weight_where_it_was() {
        let features @ Features { relations, .. } = ChessGame::FEATURES;
        let shape = Shape { relations, ..Shape::plain(768, 128, 1) };
        // Each slice has its inputs with the bias, its outputs and any relations, each as the weights and then two
        // moments for each; and then two common moments for each input. The output biases follow in the same way.
        let slice = |relations: usize| 64 * (3 * (769 + 2 + relations) + 2 * 768);
        let mut numbers = vec![0.0_f32; slice(relations) + slice(0) + 3 * 64];
        numbers[64 * 3 * 771 + 5] = 0.2;
        numbers[slice(relations) + 64 * 7] = -1.0;
        numbers[slice(relations) + 64 * (3 * 769 + 1) + 2] = 0.5;
        numbers[slice(relations) + slice(0)] = 12.0;
        let header = [2, 768, 128, 1, relations as u32, 9, 0].map(u32::to_le_bytes);
        let mut bytes = [&MAGIC[..], header.as_flattened()].concat();
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();

        let mut model = Model::new(features, &initial_network(features, shape, None, 0).unwrap());
        assert!(matches!(load(file.path(), &mut model, &Fingerprint::default()), Ok(Reached::Steps(9))));
        let network = model.to_network().unwrap();
        let weights = [network.relations()[0].0[5], network.row(7)[1].0[0], network.row(770)[1].0[2]];
        assert_eq!((weights, network.weights().output_biases[0]), ([51, -255, 32], 12));
    }
}
