//! Words for judgements, and the forms in which each door puts them out. Nothing is detected here.

pub mod admission;
mod commands;
pub mod coverage;
mod entry;
pub mod explanation;
mod gap;
pub mod mending;
pub mod operators_page;
pub mod output;
pub mod rules_page;
pub mod survey;
#[cfg(test)]
mod tests;
pub mod text;
mod wording;

pub use entry::{Entry, HolderName, Location, ReleaseKey, Replacement, TraceName};
pub use gap::{Gap, GapCause};
