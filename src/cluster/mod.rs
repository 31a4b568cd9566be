//! Everything that talks to the API server.

pub mod audit;
mod client;
mod connect;
mod discovery;
pub mod holders;
mod list;
pub mod live;
pub mod mirror;
mod watch;

pub use client::{ApiError, Cluster, collection_path};
pub use connect::ConnectOptions;
