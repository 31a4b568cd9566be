//! Renders a repository as it would be applied, with the user's own kustomize and Helm.
//!
//! Each root of the repository is a job. What a job renders may point to more, as a HelmRelease
//! does. A root and all that it leads to are a tree.

mod argo;
mod cache;
mod capabilities;
mod chart;
mod dependencies;
mod flux;
mod index;
mod job;
mod kustomize;
mod layers;
mod plans;
mod programs;
mod renderer;
mod repository;
mod roots;
mod runner;
mod scratch;
mod session;
pub mod substitution;
mod unit;
mod values;

pub use capabilities::Capabilities;
pub use index::unrendered_releases;
pub use renderer::Renderer;
pub use repository::Repository;
pub use runner::Settings;
pub use unit::{Applier, Progress, Rendered, Unit};
