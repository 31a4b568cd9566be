//! Renders a repository as it would be applied, with the user's own kustomize, Helm and helmfile.
//!
//! Each root of the repository is a job. What a job renders may point to more, as a HelmRelease
//! does. A root and all that it leads to are a tree.

mod argo;
mod cache;
mod capabilities;
mod chart;
mod claims;
mod dependencies;
mod edits;
mod flux;
mod helmfile;
mod index;
mod job;
mod kustomize;
mod layers;
mod listing;
mod plans;
mod programs;
mod remotes;
mod renderer;
mod repository;
mod revision;
mod roots;
mod runner;
mod sandbox;
mod scratch;
mod session;
mod source_ignore;
pub mod substitution;
mod unit;
mod values;
mod workspace;

pub use argo::{CLUSTER_LABEL, cluster_in};
pub use capabilities::Capabilities;
pub use flux::is_pruned_by_flux;
pub use helmfile::unrendered_helmfiles;
pub use index::unrendered_releases;
pub use renderer::Renderer;
pub use repository::Repository;
pub use unit::{Applier, FluxRelease, Missing, Origin, Progress, Rendered, Scope, Unit};
pub use workspace::{Settings, Workspace};
