//! Why a reference leads nowhere.

use std::sync::Arc;

use crate::{
    api::Reason,
    catalog::Kind,
    references::{Holder, Reference},
};

/// A reference, and the object that holds it.
pub struct Held<'a> {
    pub holder: Holder<'a>,
    pub reference: Reference<'a>,
}

/// Why a reference does not resolve.
#[derive(Clone, Debug)]
pub enum Unresolved {
    /// The API was removed in Kubernetes 1.N.
    Removed(u32),
    GroupNotServed,
    KindNotServed,
    /// The kind is served at other versions; without one, the group is.
    VersionNotServed(Option<Arc<Kind>>),
    WrongCase(Arc<Kind>),
    /// The reference has `core` or `v1` for the core group.
    CoreAlias,
    /// The controller will ask for this plural, which is not the kind's.
    WrongPlural(Arc<Kind>, String),
    NotEstablished(Arc<Kind>),
    NoScale,
    /// None of these labels is on the CRD.
    NoContract(Arc<Kind>, Vec<String>),
    /// This label picks this version, which is not served.
    ContractNotServed(Arc<Kind>, String, String),
    Deprecated(Arc<Kind>),
    /// It is behind an APIService that does not answer.
    Unanswered,
    /// The cluster's CRDs are not known.
    Unknown,
    /// The API is not in the catalog, but the API server could not be asked again.
    Unconfirmed,
    Malformed,
    /// The kind is served, but the controller does not accept it.
    NotAccepted,
}

impl Unresolved {
    pub fn reason(&self) -> Reason {
        match self {
            Self::Removed(_) => Reason::Removed,
            Self::GroupNotServed | Self::CoreAlias => Reason::GroupNotServed,
            Self::KindNotServed | Self::WrongCase(_) | Self::WrongPlural(..) => {
                Reason::KindNotServed
            }
            Self::VersionNotServed(_) => Reason::VersionNotServed,
            Self::NotEstablished(_) => Reason::NotEstablished,
            Self::NoScale => Reason::NoScaleSubresource,
            Self::NoContract(..) | Self::ContractNotServed(..) => Reason::ContractMismatch,
            Self::Deprecated(_) => Reason::Deprecated,
            Self::Unanswered | Self::Unknown | Self::Unconfirmed => Reason::Unknown,
            Self::Malformed | Self::NotAccepted => Reason::Malformed,
        }
    }

    /// Whether a new or changed CRD could make it go away.
    pub fn a_crd_could_fix(&self) -> bool {
        !matches!(self.reason(), Reason::Removed | Reason::Malformed)
    }

    /// Whether the reference is known to lead nowhere, or to the wrong place.
    pub fn is_failure(&self) -> bool {
        !matches!(self.reason(), Reason::Unknown | Reason::Deprecated)
    }
}
