//! Words for judgements, and the forms in which each command prints them. Nothing is detected here.

pub mod admission;
mod cluster_flags;
mod commands;
pub mod coverage;
mod entry;
mod gap;
pub mod mending;
pub mod operators_page;
pub mod output;
mod places;
pub mod rules_page;
pub mod survey;
#[cfg(test)]
mod tests;
pub mod text;
pub mod wording;

pub use cluster_flags::ClusterFlags;
pub use entry::Entry;
pub use gap::{Gap, GapCause};
pub use places::{HolderName, Location, ReleaseKey, Replacement, UsageName};
