//! The network that scores each move, and its file. `scripts/human_model.py` has the same layers for training.

use std::io;
use std::sync::{Arc, OnceLock};

use super::features::{
    FEATURE_SET, Inputs, MOVE_SIZES, MoveInputs, POSITION_SIZES, PositionInputs, UNIT, row_counts,
};
use crate::nnue::Kernel;

const MAGIC: &[u8; 8] = b"TABIYAHM";
const VERSION: u32 = 1;

/// Why a file is not a model that this build can use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("it is not a model of people's moves")]
    Foreign,
    #[error("it is of version {0}, and this build reads version {VERSION}")]
    Version(u32),
    #[error("it was fitted to feature set {0}, and this build has set {FEATURE_SET}")]
    FeatureSet(u32),
    #[error("it is damaged or cut short")]
    Damaged,
}

/// A row of weights for each input, and a last row for the bias.
struct Layer {
    width: usize,
    /// What a weight of 1 stands for, in each row.
    scales: Vec<f32>,
    weights: Vec<i8>,
}

/// The position is summed up once, and then tilts and shifts the first layer of every move.
pub struct Model {
    position: Layer,
    influence: Layer,
    moves: Layer,
    /// The last has one neuron.
    hidden: Vec<Layer>,
}

impl Layer {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let [rows, width] = [word(bytes)?, word(bytes)?].map(|size| size as usize);
        let scales =
            bytes.split_off(..rows.checked_mul(4)?)?.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        let weights = bytemuck::cast_slice(bytes.split_off(..rows.checked_mul(width)?)?).into();
        let layer = Self { width, scales: scales.collect(), weights };
        (rows > 0 && layer.scales.iter().all(|scale| scale.abs() < 1000.0)).then_some(layer)
    }

    fn inputs(&self) -> usize {
        self.scales.len() - 1
    }

    /// The bias, and so much of each of some rows.
    #[inline(always)]
    fn sum(&self, amounts: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
        let mut sums = vec![0.0; self.width];
        for (row, amount) in amounts.chain([(self.inputs(), 1.0)]) {
            let (weights, amount) = (&self.weights[row * self.width..], amount * self.scales[row]);
            for (sum, &weight) in sums.iter_mut().zip(weights) {
                *sum += amount * f32::from(weight);
            }
        }
        sums
    }

    /// The numbers' rows come after those of the other facts.
    #[inline(always)]
    fn of_facts<const ROWS: usize, const NUMBERS: usize>(&self, facts: &Inputs<ROWS, NUMBERS>) -> Vec<f32> {
        let rows = facts.rows.iter().filter(|&&row| row != 0).map(|&row| (row.into(), 1.0));
        let numbers = (self.inputs() - NUMBERS..).zip(facts.numbers).filter(|&(_, number)| number != 0);
        self.sum(rows.chain(numbers.map(|(row, number)| (row, f32::from(number) / UNIT as f32))))
    }

    /// Negative inputs count as zero.
    #[inline(always)]
    fn of_neurons(&self, neurons: &[f32]) -> Vec<f32> {
        self.sum(neurons.iter().copied().enumerate().filter(|&(_, neuron)| neuron > 0.0))
    }
}

fn word(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}

impl Model {
    /// It is loaded when it is first asked for, and from then on shared.
    pub fn built_in() -> io::Result<Arc<Self>> {
        static MODEL: OnceLock<Arc<Model>> = OnceLock::new();
        if let Some(model) = MODEL.get() {
            return Ok(model.clone());
        }
        let model = Self::from_bytes(&tabiya_nets::PEOPLE.bytes()?).map_err(io::Error::other)?;
        Ok(MODEL.get_or_init(|| model.into()).clone())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let bytes = &mut bytes.strip_prefix(MAGIC).ok_or(ModelError::Foreign)?;
        match word(bytes).ok_or(ModelError::Damaged)? {
            VERSION => {}
            other => return Err(ModelError::Version(other)),
        }
        word(bytes).filter(|&checksum| checksum == crc32fast::hash(bytes)).ok_or(ModelError::Damaged)?;
        match word(bytes).ok_or(ModelError::Damaged)? {
            FEATURE_SET => Self::read(bytes).filter(Self::fits).ok_or(ModelError::Damaged),
            other => Err(ModelError::FeatureSet(other)),
        }
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (position, influence, moves) = (Layer::read(bytes)?, Layer::read(bytes)?, Layer::read(bytes)?);
        let mut hidden = Vec::new();
        while !bytes.is_empty() {
            hidden.push(Layer::read(bytes)?);
        }
        Some(Self { position, influence, moves, hidden })
    }

    /// Whether each layer takes what the one before it gives.
    fn fits(&self) -> bool {
        let [position_rows, move_rows] = row_counts();
        let last = self
            .hidden
            .iter()
            .try_fold(self.moves.width, |width, layer| (layer.inputs() == width).then_some(layer.width));
        self.position.inputs() == position_rows + POSITION_SIZES[1]
            && self.moves.inputs() == move_rows + MOVE_SIZES[1]
            && (self.influence.inputs(), self.influence.width) == (self.position.width, 2 * self.moves.width)
            && last == Some(1)
    }

    /// One for each move, adding up to 1. Every CPU gives the same, since each sum is taken in one order.
    pub fn probabilities(&self, position: &PositionInputs, moves: &[MoveInputs]) -> Vec<f32> {
        let mut scores = Vec::with_capacity(moves.len());
        Kernel::best().run(
            #[inline(always)]
            || {
                let influence = self.influence.of_neurons(&self.position.of_facts(position));
                let (tilts, shifts) = influence.split_at(self.moves.width);
                for inputs in moves {
                    let mut neurons = self.moves.of_facts(inputs);
                    for ((neuron, tilt), shift) in neurons.iter_mut().zip(tilts).zip(shifts) {
                        *neuron = *neuron * (1.0 + tilt) + shift;
                    }
                    for layer in &self.hidden {
                        neurons = layer.of_neurons(&neurons);
                    }
                    scores.push(neurons[0]);
                }
            },
        );
        softmax(scores)
    }
}

fn softmax(mut scores: Vec<f32>) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = libm::expf(*score - best));
    let total: f32 = scores.iter().sum();
    scores.iter().map(|score| score / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    #[test]
    fn the_built_in_model_is_within_4_mb() {
        assert!(Model::built_in().is_ok() && tabiya_nets::PEOPLE.bytes().unwrap().len() <= 4_000_000);
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        let changed = |place: usize| {
            let mut bytes = tabiya_nets::PEOPLE.bytes().unwrap().to_vec();
            bytes[place] ^= 2;
            bytes
        };
        for (bytes, cause) in [
            (b"TABIYANN".to_vec(), ModelError::Foreign),
            (changed(8), ModelError::Version(3)),
            (changed(1000), ModelError::Damaged),
            (with_checksum(changed(16)), ModelError::FeatureSet(FEATURE_SET ^ 2)),
            (with_checksum(changed(20)), ModelError::Damaged),
            (
                with_checksum(
                    tabiya_nets::PEOPLE.bytes().unwrap()[..tabiya_nets::PEOPLE.bytes().unwrap().len() - 1]
                        .to_vec(),
                ),
                ModelError::Damaged,
            ),
        ] {
            assert_eq!(Model::from_bytes(&bytes).err(), Some(cause));
        }
    }
}
