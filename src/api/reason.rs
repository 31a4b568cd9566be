//! The stable names for what can be wrong, as JSON, metrics and the config file spell them.

use serde::{Deserialize, Serialize};

/// What sort of thing is wrong. `docs/reasons/` has a page for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Removed,
    GroupNotServed,
    KindNotServed,
    VersionNotServed,
    NotEstablished,
    NoScaleSubresource,
    ContractMismatch,
    Deprecated,
    Unknown,
    Malformed,
    CrdOutdated,
    StillReferenced,
    ConversionFailing,
    ConversionServiceMissing,
    UnknownField,
    SchemaOutdated,
    FieldInUse,
    CrdDowngrade,
    CrdDeleted,
    ReleaseStranded,
    OldWriter,
    OldClient,
    CrdTooLarge,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::GroupNotServed => "group-not-served",
            Self::KindNotServed => "kind-not-served",
            Self::VersionNotServed => "version-not-served",
            Self::NotEstablished => "not-established",
            Self::NoScaleSubresource => "no-scale-subresource",
            Self::ContractMismatch => "contract-mismatch",
            Self::Deprecated => "deprecated",
            Self::Unknown => "unknown",
            Self::Malformed => "malformed",
            Self::CrdOutdated => "crd-outdated",
            Self::StillReferenced => "still-referenced",
            Self::ConversionFailing => "conversion-failing",
            Self::ConversionServiceMissing => "conversion-service-missing",
            Self::UnknownField => "unknown-field",
            Self::SchemaOutdated => "schema-outdated",
            Self::FieldInUse => "field-in-use",
            Self::CrdDowngrade => "crd-downgrade",
            Self::CrdDeleted => "crd-deleted",
            Self::ReleaseStranded => "release-stranded",
            Self::OldWriter => "old-writer",
            Self::OldClient => "old-client",
            Self::CrdTooLarge => "crd-too-large",
        }
    }
}
