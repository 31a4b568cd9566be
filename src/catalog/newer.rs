//! Tells which of two copies of a CRD is the newer one.

use super::Kind;
use crate::api::{
    release::{Numbers, release_numbers},
    version,
};

/// An ordinary upgrade retires fewer.
pub const MANY_FIELDS: usize = 5;

/// The sign that a CRD is newer than another copy of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Newer {
    /// A label or an annotation gives a later release.
    LaterRelease,
    /// It serves a version that came out after all of the other's.
    HigherVersion,
    /// It has more fields, which a CRD from before a clean-up has too.
    MoreFields,
}

impl Kind {
    /// None if this CRD is as old as `other`, or older.
    pub fn newer_than(&self, other: &Kind) -> Option<Newer> {
        let has_newer_version = |one: &Kind, other: &Kind| {
            one.served_names()
                .any(|name| version::is_newer_than_all(name, other.served_names()))
        };
        if self.release_lead_over(other).is_some()
            || bundle(self)
                .zip(bundle(other))
                .is_some_and(|(own, others)| own > others)
        {
            return Some(Newer::LaterRelease);
        }
        if other.release_lead_over(self).is_some() || has_newer_version(other, self) {
            return None;
        }
        if has_newer_version(self, other) {
            return Some(Newer::HigherVersion);
        }
        let (more, fewer) = (
            self.fields_lacking_in(other).len(),
            other.fields_lacking_in(self).len(),
        );
        (more > fewer && (fewer == 0 || more >= MANY_FIELDS)).then_some(Newer::MoreFields)
    }
}

/// A snapshot of version 1 has only this sign of a CRD's release.
fn bundle(kind: &Kind) -> Option<Numbers> {
    let version = kind.crd.as_ref()?.bundle_version.as_ref()?;
    release_numbers(version.split('-').next()?, 0)
}
