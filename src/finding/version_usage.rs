//! The places that use a version although no object refers to it.

use std::sync::Arc;

use super::{Held, Unresolved};
use crate::{
    api::Reason,
    catalog::Kind,
    helm::{HOOK, Revision},
    references::Writer,
};

/// The API server's gauge of the deprecated APIs that clients have asked for.
pub const DEPRECATED_APIS_METRIC: &str = "apiserver_requested_deprecated_apis";

/// Where a version is used.
#[derive(Clone, Copy)]
pub enum UsageSource<'a> {
    /// The stored manifest of a Helm release has the version.
    Record(&'a Revision),
    /// A program wrote an object at the version.
    Writer(Writer<'a>),
    /// A client has requested the version from the API server.
    Client,
}

/// Why the use of a version is reported.
pub enum VersionStatus {
    /// It is not served, or is deprecated.
    Unresolved(Unresolved),
    /// It is served, but its project has retired it.
    Retired,
    /// Somebody asked who uses it.
    Asked,
}

/// A version, the place that uses it, and what becomes of it.
pub struct VersionUsage<'a> {
    pub held: Held<'a>,
    pub source: UsageSource<'a>,
    pub status: VersionStatus,
    /// Whether the cluster serves it before any planned change.
    pub is_served_now: bool,
    /// The kind as it is now, if a change drops this version while `managedFields` name it.
    pub breaks_apply_in: Option<Arc<Kind>>,
    /// Whether a change stops serving the version at which Helm wrote the object, and no record was read.
    pub strands_release: bool,
}

impl VersionUsage<'_> {
    /// Whether the version is not served, or will not be after the planned change.
    pub fn is_lost(&self) -> bool {
        matches!(&self.status, VersionStatus::Unresolved(why) if why.is_failure())
    }

    /// Whether it stands where the next `helm upgrade` reads.
    pub fn is_read_by_upgrades(&self) -> bool {
        let is_hook = self.held.holder.annotation(HOOK).is_some();
        matches!(self.source, UsageSource::Record(revision) if !revision.is_passed_by_upgrades && !is_hook)
    }

    pub fn reason(&self) -> Reason {
        match (self.source, &self.status) {
            (_, VersionStatus::Asked) => Reason::StillReferenced,
            _ if self.strands_release => Reason::ReleaseStranded,
            (UsageSource::Writer(_), _) => Reason::OldWriter,
            (UsageSource::Client, _) => Reason::OldClient,
            (UsageSource::Record(_), _) if self.is_lost() => Reason::ReleaseStranded,
            (UsageSource::Record(_), VersionStatus::Unresolved(why)) => why.reason(),
            (UsageSource::Record(_), VersionStatus::Retired) => Reason::Deprecated,
        }
    }
}
