//! The network file. `docs/formats.md` gives the layout.

use std::borrow::Cow;

use super::{BLOCK, FIRST, Head, LayerStack, Network, NetworkError, SECOND, Shape, Weights};

const MAGIC: [u8; 8] = *b"TABIYANN";
const VERSION: u32 = 3;
/// The checksum covers all that follows the magic, the version and itself.
const CHECKED_FROM: usize = 16;

/// A layer as the header lists it: its name, its inputs, its neurons, and how many alternatives it has.
type Layer = ([u8; 4], [usize; 3]);

fn layers(shape: Shape) -> Vec<Layer> {
    let Shape { inputs, links, relations, width, head, outputs } = shape;
    let all = [
        (*b"INPT", [inputs, width, 1]),
        (*b"DRCT", [2 * width, 1, if head == Head::Direct { outputs } else { 0 }]),
        (*b"RLTN", [relations, BLOCK, 1]),
        (*b"LINK", [links, width, 1]),
        (*b"PAIR", [width, FIRST, shape.stacks()]),
        (*b"HID2", [2 * FIRST, SECOND, shape.stacks()]),
        (*b"LAST", [SECOND, 1, shape.stacks()]),
    ];
    all.into_iter().filter(|(_, sizes)| !sizes.contains(&0)).collect()
}

fn shape_of(listed: &[Layer]) -> Result<Shape, NetworkError> {
    let sizes = |name: &[u8; 4]| listed.iter().find(|layer| layer.0 == *name).map_or([0; 3], |layer| layer.1);
    let ([inputs, width, _], [relations, ..], [links, ..]) = (sizes(b"INPT"), sizes(b"RLTN"), sizes(b"LINK"));
    let (head, outputs) = match [b"DRCT", b"PAIR"].map(|name| sizes(name)[2]) {
        [outputs, 0] => (Head::Direct, outputs),
        [_, outputs] => (Head::Paired, outputs),
    };
    let shape = Shape { inputs, links, relations, width, head, outputs }.check()?;
    if layers(shape) == listed { Ok(shape) } else { Err(NetworkError::Layers) }
}

/// The bytes that are still to be read. Numbers are little-endian.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], NetworkError> {
        let (first, rest) = self.0.split_first_chunk().ok_or(NetworkError::NotANetwork)?;
        self.0 = rest;
        Ok(*first)
    }

    fn number(&mut self) -> Result<u32, NetworkError> {
        self.take().map(u32::from_le_bytes)
    }

    fn sizes(&mut self) -> Result<[usize; 3], NetworkError> {
        Ok([self.number()?, self.number()?, self.number()?].map(|size| size as usize))
    }

    /// The feature set and the shape, as the header of `version` gives them.
    fn description(&mut self, version: u32) -> Result<(Option<u32>, Shape), NetworkError> {
        if version < 3 {
            let [inputs, width, outputs] = self.sizes()?;
            let relations = if version == 2 { self.number()? as usize } else { 0 };
            return Ok((None, Shape { relations, ..Shape::plain(inputs, width, outputs) }.check()?));
        }
        let feature_set = self.number()?;
        let listed = (0..self.number()?).map(|_| Ok((self.take()?, self.sizes()?)));
        Ok((Some(feature_set), shape_of(&listed.collect::<Result<Vec<_>, NetworkError>>()?)?))
    }

    /// The caller has checked the length.
    fn bytes(&mut self, count: usize) -> Cow<'a, [i8]> {
        bytemuck::cast_slice(self.0.split_off(..count).unwrap_or_default()).into()
    }

    fn shorts(&mut self, count: usize) -> Cow<'a, [i16]> {
        let bytes = self.0.split_off(..2 * count).unwrap_or_default();
        bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
    }
}

impl Network {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut reader = Reader(bytes.strip_prefix(&MAGIC).ok_or(NetworkError::NotANetwork)?);
        let (version, checksum, game) = (reader.number()?, reader.number()?, reader.take::<16>()?);
        if !(1..=VERSION).contains(&version) {
            return Err(NetworkError::Version(version, VERSION));
        }
        let (feature_set, shape) = reader.description(version)?;
        let (rows, stacks) = (shape.blocks() * BLOCK, shape.stacks() * LayerStack::<i16>::NUMBERS);
        let (links, hidden) = (shape.links * shape.width, shape.hidden_rows() * shape.width);
        let expected = bytes.len() - reader.0.len() + 2 * (rows + shape.outputs + stacks) + links + hidden;
        if bytes.len() != expected {
            return Err(NetworkError::Length { found: bytes.len(), expected });
        }
        if crc32fast::hash(&bytes[CHECKED_FROM..]) != checksum {
            return Err(NetworkError::Checksum);
        }
        let (rows, output_biases) = (reader.shorts(rows), reader.shorts(shape.outputs));
        let (links, hidden) = (reader.bytes(links), reader.bytes(hidden));
        let mut numbers = reader.shorts(stacks).into_owned().into_iter();
        let stacks =
            (0..shape.stacks()).map(|_| LayerStack::from_numbers(|| numbers.next().unwrap_or(0))).collect();
        let weights = Weights { rows, output_biases, links, hidden, stacks };
        let mut network = Self::new(&crate::text::from_padded(&game), feature_set, shape, &weights)?;
        network.checksum = checksum;
        Ok(network)
    }

    /// The network must name its feature set, as every one that is trained does.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (layers, Weights { rows, output_biases, links, hidden, stacks }) =
            (layers(self.shape()), self.weights());
        let mut checked = crate::text::padded::<16>(self.game()).to_vec();
        checked.extend(
            [self.feature_set().unwrap_or(0), layers.len() as u32].map(u32::to_le_bytes).as_flattened(),
        );
        for (name, sizes) in layers {
            checked.extend(
                name.into_iter().chain(sizes.into_iter().flat_map(|size| (size as u32).to_le_bytes())),
            );
        }
        checked.extend(rows.iter().chain(&*output_biases).flat_map(|number| number.to_le_bytes()));
        checked.extend(links.iter().chain(&*hidden).map(|&number| number as u8));
        checked.extend(stacks.iter().flat_map(LayerStack::numbers).flat_map(i16::to_le_bytes));
        [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&checked).to_le_bytes(), &checked].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHAPE: Shape =
        Shape { inputs: 3, links: 4, relations: 2, width: 64, head: Head::Paired, outputs: 2 };

    fn network(weight: i16, tail_weight: i16) -> Result<Network, NetworkError> {
        let mut count = 0;
        let mut next = || {
            count += 1;
            count % 7
        };
        let weights = Weights {
            rows: (0..1000).map(|_| weight - next()).collect(),
            output_biases: vec![5, -300].into(),
            links: (0..256).map(|_| next() as i8 - 3).collect(),
            hidden: (0..2048).map(|_| next() as i8 - 5).collect(),
            stacks: (0..2).map(|_| LayerStack::from_numbers(|| tail_weight - next())).collect(),
        };
        Network::new("chess", Some(77), SHAPE, &weights)
    }

    #[test]
    fn a_saved_network_loads_unchanged() {
        let saved = network(100, 900).unwrap();
        let loaded = Network::from_bytes(&saved.to_bytes()).unwrap();
        assert_eq!((loaded.game(), loaded.feature_set(), loaded.shape()), ("chess", Some(77), SHAPE));
        assert!(loaded.weights() == saved.weights() && loaded.weights().output_biases[..] == [5, -300]);
    }

    #[test]
    fn the_layers_tell_the_head() {
        for head in [Head::Direct, Head::Paired] {
            let shape = Shape { head, ..SHAPE };
            assert_eq!(shape_of(&layers(shape)).unwrap(), shape);
        }
    }

    #[test]
    fn any_cut_or_changed_byte_is_refused() {
        let bytes = network(100, 900).unwrap().to_bytes();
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
    fn a_layer_of_another_kind_or_size_is_refused() {
        let mut listed = layers(SHAPE);
        listed[4].1[1] = 64;
        assert!(matches!(shape_of(&listed), Err(NetworkError::Layers)));
        listed = [layers(SHAPE), vec![(*b"ATTN", [1; 3])]].concat();
        assert!(matches!(shape_of(&listed), Err(NetworkError::Layers)));
    }

    #[test]
    fn weights_that_could_overflow_are_refused() {
        assert!(matches!(network(900, 900), Err(NetworkError::Overflow)));
        assert!(matches!(network(100, 9000), Err(NetworkError::Overflow)));
    }
}
