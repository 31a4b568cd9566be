//! The audit: every standing fault in a live cluster. `gvkguard audit`, `doctor` and `serve` all run it.

mod change;
mod controllers;
mod releases;
mod standing;
mod stored;
mod upgrades;
mod version_usage;
mod whole;

pub use change::Change;
pub use standing::Standing;
pub use stored::StoredObjects;
pub use upgrades::{Upgrade, Upgrades};
pub use version_usage::UsageSearch;
pub use whole::audit;
