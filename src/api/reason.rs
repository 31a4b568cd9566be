//! The stable names for what can be wrong, as JSON, metrics and the config file spell them.

use serde::{Deserialize, Serialize};

/// What sort of thing is wrong. `docs/reasons/` has a page for each.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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
    AheadOfCrds,
    NoController,
    ApiServiceDown,
}

impl Reason {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
