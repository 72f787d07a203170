//! An engine: options, a position, and searches of it. The crate `tabiya` exports the part that is promised to last.

mod chances;
mod driver;
mod engine;
mod error;
pub mod host;
mod imitation;
mod level;
mod limits;
pub mod options;
mod proof;
pub mod protocol;
mod report;
mod running;
mod task;
pub mod uci;
pub mod version;

pub use chances::WinModel;
pub use engine::Engine;
pub use error::Error;
pub use level::Level;
pub use limits::{Clock, Limits};
pub use options::Setting;
pub use report::{Bound, Likelihood, Line, Proof, Report};
pub use running::{Perft, Search};
pub use tabiya_core::Score;
