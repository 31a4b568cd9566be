//! The inside of the `gvkguard` program. This library is internal: depend on the command line, not on it.

// Each module uses only those before it in this order:
// api, document, catalog, references, engine, guards, report, config (all pure), cluster, webhook, cli.
mod api;
mod catalog;
mod cli;
mod cluster;
mod config;
mod document;
mod engine;
mod guards;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod references;
mod report;
mod webhook;

#[doc(hidden)]
pub use cli::main;
