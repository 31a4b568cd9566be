//! Everything that can be wrong, each with the facts that its wording and its remedy need.

use super::{Held, Subject, Unresolved, VersionUsage};
use crate::{
    api::{Api, Reason},
    catalog::{
        ApiService, CrdChange, Kind, Lack, ReleaseLead, ServiceName,
        fields::{Misfit, UnknownField},
    },
    document::Node,
    helm::{CrdFile, Release},
    references::Holder,
};

pub enum Fault<'a> {
    /// A reference does not lead to a served API.
    Unresolved(Held<'a>, Unresolved),
    /// A reference works now, and will not after this change.
    StillReferenced(Held<'a>, &'a CrdChange),
    /// A reference depends on the API that was asked about.
    InUse(Held<'a>, VersionUse),
    /// A CRD has this fault at this version, or would after a change.
    Crd(&'a Kind, &'a str, CrdFault<'a>),
    MissingVersion(MissingVersion<'a>),
    /// An object has a field that its CRD does not know.
    UnknownField(Holder<'a>, UnknownField<'a>),
    /// A stored object has this value, and the new schema of its CRD does not take it.
    FieldInUse(Holder<'a>, Node<'a>, Misfit<'a>),
    /// An object of a release has this value, which only the chart's copy of its CRD takes.
    RefusedValue(Holder<'a>, Node<'a>),
    OutdatedCrds(OutdatedCrds<'a>),
    /// This value of a workload shows that the workload is newer than the CRD of this API.
    AheadOfCrds(Holder<'a>, Node<'a>, Api<&'a str>, Sign<'a>),
    ApiService(&'a ApiService, ServiceState),
    /// A Helm record, a writer or a client uses a version.
    UsesVersion(VersionUsage<'a>),
}

/// What a chart's `crds/` has and the cluster lacks makes one finding, since most upgrades bring some.
pub struct OutdatedCrds<'a> {
    pub release: &'a Release,
    /// The first CRD that differs.
    pub first: (&'a CrdFile, &'a Kind),
    pub files: Vec<&'a CrdFile>,
    pub lacks: Vec<(&'a Kind, Lack)>,
    /// Whether the release's controller itself would meet them, and not only its users.
    pub is_for_controller: bool,
}

/// How it shows that a workload is newer than its CRDs.
#[derive(Clone, Copy)]
pub enum Sign<'a> {
    /// Its account reconciles a kind that the cluster lacks.
    Role,
    /// Its version label is later than that of this CRD.
    Label(&'a Kind, ReleaseLead<'a>),
    /// It moves to a new minor release, and no CRD that it watches was written since the last one.
    NewMinor,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ServiceState {
    Missing,
    BeingDeleted,
    NotAnswering,
}

/// How much a reference minds the version of its API.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VersionUse {
    Exact,
    Any,
}

#[derive(Clone, Copy)]
pub enum CrdFault<'a> {
    /// The change leaves out a version in `status.storedVersions`.
    DropsStoredVersion,
    /// The change stops serving a version.
    DropsServedVersion,
    /// The change touches this field, which is fixed once a CRD is established.
    ChangesFixedField(&'static str),
    /// `status.storedVersions` lists a version that is no longer the storage version.
    StaleStoredVersion,
    /// Reading the version gave this error.
    ConversionFailing(&'a str),
    ConversionService(&'a ServiceName, ServiceState),
    /// No account may watch its objects any more. A kind of the same name may have taken its place.
    NoController(Option<&'a Kind>),
    /// The change may lose data, and not all objects were read.
    ObjectsUnread(&'a CrdChange),
    /// The change takes many more fields away than it adds.
    DropsManyFields(&'a CrdChange),
    /// The change takes the newest version away.
    DropsNewestVersion,
    /// The change lowers the release that this label or annotation gives.
    LowersRelease(ReleaseLead<'a>),
    /// The CRD is deleted, with the objects that were counted for the change.
    DeletesObjects(&'a CrdChange),
    /// It has left the manifest of a release whose program needs it.
    LeavesRelease,
    /// A client-side apply would give it annotations of so many bytes, which is too many.
    TooLargeToApply(usize),
}

/// A version that a chart's `crds/` has and the cluster lacks.
#[derive(Clone, Copy)]
pub struct MissingVersion<'a> {
    pub release: &'a Release,
    pub file: &'a CrdFile,
    pub in_chart: &'a Kind,
    pub in_cluster: Option<&'a Kind>,
    pub version: &'a str,
}

impl<'a> Fault<'a> {
    pub fn reason(&self) -> Reason {
        match self {
            Self::Unresolved(_, why) => why.reason(),
            Self::StillReferenced(..) | Self::InUse(..) => Reason::StillReferenced,
            Self::Crd(.., fault) => fault.reason(),
            Self::MissingVersion(_) => Reason::CrdOutdated,
            Self::UnknownField(..) => Reason::UnknownField,
            Self::FieldInUse(..) => Reason::FieldInUse,
            Self::OutdatedCrds(crds) if crds.lacks_an_api() => Reason::CrdOutdated,
            Self::OutdatedCrds(_) | Self::RefusedValue(..) => Reason::SchemaOutdated,
            Self::AheadOfCrds(..) => Reason::AheadOfCrds,
            Self::ApiService(..) => Reason::ApiServiceDown,
            Self::UsesVersion(usage) => usage.reason(),
        }
    }

    pub fn subject(&self) -> Subject<'_, 'a> {
        match self {
            Self::Unresolved(held, _)
            | Self::StillReferenced(held, _)
            | Self::InUse(held, _)
            | Self::UsesVersion(VersionUsage { held, .. }) => {
                Subject::Reference(held.holder, &held.reference)
            }
            Self::Crd(kind, _, fault) => Subject::Crd(kind, fault.field()),
            Self::MissingVersion(missing) => Subject::ChartCrd(missing.file, missing.in_chart),
            Self::UnknownField(holder, unknown) => Subject::Field(*holder, unknown.node),
            Self::FieldInUse(holder, node, _)
            | Self::RefusedValue(holder, node)
            | Self::AheadOfCrds(holder, node, ..) => Subject::Field(*holder, *node),
            Self::OutdatedCrds(crds) => Subject::ChartCrd(crds.first.0, crds.first.1),
            Self::ApiService(api_service, _) => Subject::ApiService(api_service),
        }
    }

    pub fn api(&self) -> Api<&'a str> {
        match self {
            Self::Unresolved(held, _)
            | Self::StillReferenced(held, _)
            | Self::InUse(held, _)
            | Self::UsesVersion(VersionUsage { held, .. }) => held.reference.api,
            Self::Crd(kind, version, _) => kind.at(version),
            Self::MissingVersion(missing) => missing.in_chart.at(missing.version),
            Self::UnknownField(holder, _)
            | Self::FieldInUse(holder, ..)
            | Self::RefusedValue(holder, ..) => holder.api,
            Self::OutdatedCrds(crds) => crds.first.1.at(""),
            Self::AheadOfCrds(_, _, api, _) => *api,
            Self::ApiService(api_service, _) => api_service.api(),
        }
    }
}

impl OutdatedCrds<'_> {
    fn lacks_an_api(&self) -> bool {
        let mut lacks = self.lacks.iter();
        lacks.any(|(_, lack)| matches!(lack, Lack::Crd | Lack::Version(_)))
    }
}

impl CrdFault<'_> {
    fn reason(self) -> Reason {
        match self {
            Self::DropsStoredVersion
            | Self::DropsServedVersion
            | Self::ChangesFixedField(_)
            | Self::StaleStoredVersion => Reason::CrdOutdated,
            Self::ConversionFailing(_) => Reason::ConversionFailing,
            Self::ConversionService(..) => Reason::ConversionServiceMissing,
            Self::NoController(_) => Reason::NoController,
            Self::ObjectsUnread(change) if change.after.is_some() => Reason::FieldInUse,
            Self::DropsManyFields(_) | Self::DropsNewestVersion | Self::LowersRelease(_) => {
                Reason::CrdDowngrade
            }
            Self::ObjectsUnread(_) | Self::DeletesObjects(_) | Self::LeavesRelease => {
                Reason::CrdDeleted
            }
            Self::TooLargeToApply(_) => Reason::CrdTooLarge,
        }
    }

    fn field(self) -> &'static str {
        match self {
            Self::ObjectsUnread(change) if change.after.is_none() => "metadata",
            Self::DropsStoredVersion
            | Self::DropsServedVersion
            | Self::ObjectsUnread(_)
            | Self::DropsManyFields(_)
            | Self::DropsNewestVersion => "spec.versions",
            Self::ChangesFixedField(field) => field,
            Self::StaleStoredVersion => "status.storedVersions",
            Self::ConversionFailing(_) | Self::ConversionService(..) => "spec.conversion",
            Self::LowersRelease(_)
            | Self::DeletesObjects(_)
            | Self::LeavesRelease
            | Self::NoController(_)
            | Self::TooLargeToApply(_) => "metadata",
        }
    }
}
