//! A Helm release as the judge sees it, and the record that it is read from.

mod record;
mod release;
mod rights;

pub use record::{Record, read};
pub use release::{CrdFile, LiveObject, Operation, Release, ReleaseObject, Store, images_of};

/// The label with which a release is let through. Its value is the chart's version.
pub const ALLOW_LABEL: &str = "gvkguard.io/allow";
/// The annotation that makes an object a hook.
pub const HOOK: &str = "helm.sh/hook";
