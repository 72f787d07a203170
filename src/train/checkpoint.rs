//! A training run's whole state in a file. `docs/formats.md` gives the layout.

use std::path::Path;

use super::Model;
use crate::files::{self, FileError, InFile};
use crate::nnue::Shape;

const MAGIC: [u8; 8] = *b"TABIYACK";
const VERSION: u32 = 2;

fn header(Shape { inputs, width, outputs, relations }: Shape) -> Vec<u8> {
    let numbers = [VERSION, inputs as u32, width as u32, outputs as u32, relations as u32];
    MAGIC.into_iter().chain(numbers.into_iter().flat_map(u32::to_le_bytes)).collect()
}

/// `step` is how many batches have been learnt from.
pub fn save(path: &Path, model: &mut Model, step: u64) -> Result<(), FileError> {
    let mut bytes = header(model.shape());
    bytes.extend(step.to_le_bytes());
    model.visit_state(|number| bytes.extend(number.to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    files::replace(path, &bytes)
}

/// Restores a model of the shape that was saved, and returns the step.
pub fn load(path: &Path, model: &mut Model) -> Result<u64, FileError> {
    let (bytes, shape) = (std::fs::read(path).in_file(path)?, model.shape());
    let damaged = || FileError::new(path, "it is damaged, or is not a checkpoint");
    let (checked, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
    if crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
        return Err(damaged());
    }
    let foreign = || {
        FileError::new(path, format!("it is not a version {VERSION} checkpoint of a network with {shape}"))
    };
    let (step, numbers) =
        checked.strip_prefix(&header(shape)[..]).and_then(<[u8]>::split_first_chunk).ok_or_else(foreign)?;
    let mut numbers = numbers.as_chunks().0.iter();
    model.visit_state(|number| *number = numbers.next().map_or(0.0, |&bytes| f32::from_le_bytes(bytes)));
    Ok(u64::from_le_bytes(*step))
}
