//! The commands that write to a cluster, so that an upgrade can go ahead.

mod backup;
mod definition;
pub mod helm;
pub mod input;
pub mod mend;
mod migrate;
mod plan;
mod review;
mod steps;

pub use plan::{Request, Wanted};
pub use review::{Plan, Planner};
pub use steps::Executor;
