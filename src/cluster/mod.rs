//! Everything that reads from the API server. Nothing is judged here.

mod argo;
mod client;
mod connect;
pub mod crd_reads;
mod discovery;
pub mod holders;
mod list;
pub mod live;
mod log_probes;
pub mod logs;
pub mod managed_fields;
pub mod mirror;
mod pace;
mod pages;
pub mod probes;
mod records;
pub mod releases;
mod requests;
mod roles;
mod schemas;
mod store;
mod tracked;
mod watch;
mod writes;

pub use client::{ApiError, Cluster, Collection, has_code, has_lost_a_race};
pub use connect::{Connection, Overrides};
pub use pages::Pages;
pub use watch::watch_failures;
pub use writes::Right;
