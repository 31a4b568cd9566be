//! A Helm release as the judge sees it, and the record that it is read from.

mod controllers;
mod history;
mod hooks;
mod live_fields;
pub mod mending;
mod ownership;
mod packing;
mod record;
mod release;
mod stored;

pub use history::{Histories, History, Revision};
pub use ownership::{is_set_by_others, release_managers};
pub use packing::RecordError;
pub use record::{Record, Uninstall, read};
pub use release::{
    CrdFile, CrdPolicy, Deployer, LiveObject, Operation, Release, ReleaseObject, Store, images_of,
};
pub use stored::{Manifests, Successor, superseded, visit_manifest};

/// The label with which a release is let through. Its value stands for the findings of one denial.
pub const ALLOW_LABEL: &str = "gvkguard.io/allow";
/// The label with which `gvkguard helm` tells the webhook that it has compared the CRDs of subcharts.
pub const COMPARED_LABEL: &str = "gvkguard.io/crds-compared";
/// The annotation that makes an object a hook.
pub const HOOK: &str = "helm.sh/hook";
