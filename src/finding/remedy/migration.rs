//! How to take a version out of a CRD's `status.storedVersions` without losing an object.
//!
//! The order matters. The storage version moves first, to one that stays. Then every object is
//! written again. Only then may the list shrink: an object that is still stored in a version which
//! the CRD lacks cannot be read, and neither can any list of its kind.

use crate::{
    api::version,
    catalog::{CrdChange, Kind, Population},
};

/// The way for one kind.
pub struct Migration<'a> {
    /// As the cluster has it.
    pub kind: &'a Kind,
    pub way: Way<'a>,
    /// The versions that its CRD is to lose.
    pub going: Vec<&'a str>,
}

/// Each that names a version leaves only that one in the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way<'a> {
    /// There are no objects, and the storage version stays.
    ShrinkList(&'a str),
    /// There are no objects, so nothing is lost with the CRD.
    DeleteEmptyCrd,
    /// The storage version stays.
    RewriteObjects(&'a str),
    MoveStorage(&'a str),
    /// No served version is in both CRDs, and the kind has objects or may have.
    NoCommonVersion(Population),
}

impl<'a> Migration<'a> {
    /// For a list that only has leftovers.
    pub fn to_storage_version(kind: &'a Kind) -> Self {
        let going = kind
            .stored_versions()
            .filter(|name| *name != kind.storage_version());
        Self {
            kind,
            way: Way::RewriteObjects(kind.storage_version()),
            going: going.collect(),
        }
    }

    /// What must happen before the API server takes `change`, which is to `kind`.
    pub fn ahead_of(change: &CrdChange, kind: &'a Kind) -> Self {
        let storage = kind.storage_version();
        let storage_stays = change
            .after
            .as_ref()
            .is_some_and(|after| after.defines(storage));
        let way = match (change.population, storage_stays) {
            (Population::Empty, true) => Way::ShrinkList(storage),
            (Population::Empty, false) => Way::DeleteEmptyCrd,
            (_, true) => Way::RewriteObjects(storage),
            (population, false) => match common_version(change, kind) {
                Some(version) => Way::MoveStorage(version),
                None => Way::NoCommonVersion(population),
            },
        };
        let mut going: Vec<&str> = kind
            .versions
            .iter()
            .map(|version| version.name.as_str())
            .collect();
        going.retain(|name| {
            change
                .after
                .as_ref()
                .is_none_or(|after| !after.defines(name))
        });
        Self { kind, way, going }
    }
}

/// The new CRD's storage version spares a second migration.
fn common_version<'a>(change: &CrdChange, kind: &'a Kind) -> Option<&'a str> {
    let after = change.after.as_ref()?;
    let common: Vec<&str> = kind
        .served_names()
        .filter(|name| after.defines(name))
        .collect();
    let storage = common
        .iter()
        .copied()
        .find(|name| *name == after.storage_version());
    storage.or_else(|| version::highest(common))
}
