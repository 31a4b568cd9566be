//! The inside of the `gvkguard` program. This library is internal: depend on the command line, not
//! on it. `docs/architecture.md` walks through it.
//!
//! Each module uses only those before it, and a test holds them to that.

// These do no I/O. A blank line after each keeps rustfmt from sorting them.
mod api;

mod digest;

mod document;

mod catalog;

mod knowledge;

mod references;

mod rbac;

mod helm;

mod finding;

mod detect;

mod judge;

mod report;

mod formats;

mod explain;

// These read clocks, clusters and files.
mod clock;

mod cluster;

mod sources;

mod render;

mod audit;

mod doctor;

mod check;

mod upgrade;

mod webhook;

mod cli;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use cli::main;
