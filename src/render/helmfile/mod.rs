//! Asks the user's helmfile for the releases of each environment. Each is then rendered like any other chart.

mod project;
mod release;
mod state;

pub(super) use project::is_helmfile;
pub use project::unrendered_helmfiles;
