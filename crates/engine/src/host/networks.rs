//! Loading a network, and checking that it fits its game.

use std::path::Path;
use std::sync::Arc;

use tabiya_core::game::{Rules, Trainable};
use tabiya_core::nnue::{Network, NetworkError};

use super::system::read_network;

/// Loads a network for `G` from a file, or the one that is built in.
pub fn load_network<G: Trainable>(path: Option<&Path>) -> Result<Arc<Network>, NetworkError> {
    let network = path.map_or_else(|| G::built_in().network(), read)?;
    if network.game() != G::Rules::NAME {
        return Err(NetworkError::Game(network.game().into()));
    }
    if network.feature_set().is_some_and(|hash| hash != G::FEATURES.hash(network.shape())) {
        return Err(NetworkError::FeatureSet);
    }
    if G::FEATURES.fits(network.shape()) { Ok(network) } else { Err(NetworkError::Shape(network.shape())) }
}

fn read(path: &Path) -> Result<Arc<Network>, NetworkError> {
    Network::from_bytes(&read_network(path)?).map(Arc::new)
}
