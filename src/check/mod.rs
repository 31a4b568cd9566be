//! Checks manifests before they are applied, against clusters, snapshots or a release of Kubernetes.

mod baselines;
mod comparison;
mod delivery;
pub mod examine;
mod fix;
mod folders;
mod neighbours;
mod options;
mod plain;
mod pruned;
mod questions;
mod rendered;
mod run;
mod stand_in;
mod stored;
pub mod target;

pub use fix::Edits;
pub use folders::{Folders, find_config};
pub use options::{Editing, Options};
pub use run::run;
