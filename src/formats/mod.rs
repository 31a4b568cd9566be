//! The files that users store, by format version. Each released version must open for ever.

mod config;
pub mod snapshot;
