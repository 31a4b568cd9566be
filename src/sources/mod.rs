//! Reads manifests from files, folders and standard input.

pub mod bundle;
pub mod files;
mod source;

pub use source::Source;
