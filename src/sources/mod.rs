//! Reads manifests from files, folders and standard input.

pub mod bundle;
pub mod editing;
pub mod files;
mod helm_output;
mod provenance;
mod source;
pub mod templates;

pub use source::{KUSTOMIZATION_FILES, Provenance, Source};
