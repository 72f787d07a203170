//! The networks inside the program.

use std::sync::{Arc, Mutex, PoisonError};

use tabiya_nets::Embedded;

use super::{Network, NetworkError};
use crate::memory::read_once;

/// A network that is loaded when it is first asked for, and from then on shared by all engines.
pub struct BuiltIn {
    file: &'static Embedded,
    loaded: Mutex<Option<Arc<Network>>>,
}

impl BuiltIn {
    pub const fn new(file: &'static Embedded) -> Self {
        Self { file, loaded: Mutex::new(None) }
    }

    pub fn network(&self) -> Result<Arc<Network>, NetworkError> {
        match &mut *self.loaded.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(network) => Ok(network.clone()),
            unloaded => Ok(unloaded.insert(read_once(self.file, Network::from_bytes)??.into()).clone()),
        }
    }
}
