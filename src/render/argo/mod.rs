//! Says how Argo CD would render an Application, and which Applications an ApplicationSet makes.

mod application;
mod application_set;
mod clusters;
mod generators;
mod git;
mod helm;
mod kustomize;
mod source;
mod template;

pub(super) use application::application;
pub(super) use clusters::clusters_for;
pub use clusters::{CLUSTER_LABEL, cluster_in};
