//! The one type for all that can be wrong: what it is about, how it is known, and what fixes it.

mod fault;
pub mod remedy;
mod to_refresh;
mod unresolved;
mod version_usage;

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
};

use crate::{
    api::{Api, Reason},
    catalog::{ApiService, Catalog, Kind},
    document::Node,
    helm::{CrdFile, Release, ReleaseObject},
    knowledge::Role,
    references::{Holder, Reference},
};
pub use fault::{CrdFault, Fault, MissingVersion, OutdatedCrds, ServiceState, Sign, VersionUse};
pub use to_refresh::ApisToRefresh;
pub use unresolved::{Held, Unresolved};
pub use version_usage::{DEPRECATED_APIS_METRIC, UsageSource, VersionStatus, VersionUsage};

/// How a fault is known, from the surest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Evidence {
    /// A controller's source, an annotation or the API server's own rules confirm the fault.
    Confirmed,
    /// Only the keys of a field suggest the fault.
    Shaped,
    /// The fault follows from what a chart ships and what its roles allow.
    Inferred,
    /// The fault rests on a guess, such as that a newer image needs what the last known image did.
    Doubtful,
}

impl Evidence {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What the fault does, if it is real.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Impact {
    /// Stored objects or their values will be gone, or it cannot be ruled out.
    LosesData,
    /// The API server itself will refuse the write.
    Refused,
    /// A controller or a program will fail.
    Breaks,
    /// It may well work. This never denies.
    Advisory,
}

/// What a finding is about.
#[derive(Clone, Copy)]
pub enum Subject<'f, 'a> {
    Reference(Holder<'a>, &'f Reference<'a>),
    /// Any other value of an object.
    Field(Holder<'a>, Node<'a>),
    /// A CRD, and a field of it.
    Crd(&'a Kind, &'static str),
    /// A CRD in a chart's `crds/`.
    ChartCrd(&'a CrdFile, &'a Kind),
    ApiService(&'a ApiService),
}

/// The Helm release that a finding was made in.
#[derive(Clone, Copy)]
pub struct InRelease<'a> {
    pub release: &'a Release,
    /// The object of the release that has the fault, if one does.
    pub object: Option<&'a ReleaseObject>,
}

/// One fault. It says nothing of modes, users or exemptions.
pub struct Finding<'a> {
    pub fault: Fault<'a>,
    pub evidence: Evidence,
    pub impact: Impact,
    /// The fault was found against this catalog.
    pub catalog: &'a Catalog,
    pub in_release: Option<InRelease<'a>>,
}

impl<'a> Finding<'a> {
    pub fn new(fault: Fault<'a>, impact: Impact, catalog: &'a Catalog) -> Self {
        Self {
            fault,
            evidence: Evidence::Confirmed,
            impact,
            catalog,
            in_release: None,
        }
    }

    pub fn with_evidence(self, evidence: Evidence) -> Self {
        Self { evidence, ..self }
    }

    pub fn reason(&self) -> Reason {
        self.fault.reason()
    }

    pub fn subject(&self) -> Subject<'_, 'a> {
        self.fault.subject()
    }

    pub fn api(&self) -> Api<&'a str> {
        self.fault.api()
    }

    pub fn reference(&self) -> Option<&Reference<'a>> {
        match self.subject() {
            Subject::Reference(_, reference) => Some(reference),
            _ => None,
        }
    }

    pub fn role(&self) -> Option<Role> {
        self.reference().map(|reference| reference.role)
    }

    /// Whether it says that a program is newer than the cluster's CRDs, by any sign but the table of operators.
    pub fn is_about_old_crds(&self) -> bool {
        matches!(
            self.fault,
            Fault::MissingVersion(_) | Fault::OutdatedCrds(_) | Fault::AheadOfCrds(..)
        )
    }

    /// Whether a new or changed CRD could make it go away.
    pub fn a_crd_could_fix(&self) -> bool {
        !matches!(
            self.reason(),
            Reason::Removed | Reason::Malformed | Reason::CrdDeleted
        )
    }
}

/// The APIs that some findings are about. Only hashes are kept, since there can be a million.
#[derive(Default)]
pub struct FaultyApis {
    hasher: RandomState,
    hashes: HashSet<u64>,
}

impl FaultyApis {
    fn hash(&self, finding: &Finding<'_>) -> u64 {
        let malformed = finding
            .reference()
            .and_then(|reference| reference.malformed);
        self.hasher.hash_one((finding.api(), malformed))
    }

    /// Returns false if the finding's API was already in the set.
    pub fn insert(&mut self, finding: &Finding<'_>) -> bool {
        self.hashes.insert(self.hash(finding))
    }

    /// Whether a finding about the same API is among them, in whichever field.
    pub fn include(&self, finding: &Finding<'_>) -> bool {
        self.hashes.contains(&self.hash(finding))
    }

    pub fn count(&self) -> usize {
        self.hashes.len()
    }
}

impl<'a> FromIterator<Finding<'a>> for FaultyApis {
    fn from_iter<I: IntoIterator<Item = Finding<'a>>>(findings: I) -> Self {
        let mut apis = Self::default();
        for finding in findings {
            apis.insert(&finding);
        }
        apis
    }
}
