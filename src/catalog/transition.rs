//! A change to what a cluster serves: the catalog before it and after it, and the CRDs that differ.

use std::sync::Arc;

use super::{Catalog, Inventory, Kind};
use crate::api::{Api, version};

/// Whether a kind has objects.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Population {
    Empty,
    Inhabited,
    /// Nobody has looked, or could.
    #[default]
    Unknown,
}

/// How many objects of a kind were looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    pub objects: usize,
    /// False if there may be more.
    pub is_whole: bool,
}

/// An update or a delete of one CRD.
#[derive(Clone, Debug)]
pub struct CrdChange {
    pub before: Arc<Kind>,
    /// None for a delete.
    pub after: Option<Arc<Kind>>,
    /// Empty if the CRD belongs to no Helm release.
    pub helm_release: String,
    pub has_owner: bool,
    /// The value of the CRD's annotation `gvkguard.io/ignore`.
    pub ignored: String,
    pub population: Population,
    /// Of the kind's own objects.
    pub census: Census,
}

impl CrdChange {
    /// With nothing known beyond the two definitions.
    pub fn new(before: Arc<Kind>, after: Option<Arc<Kind>>) -> Self {
        Self {
            before,
            after,
            helm_release: String::new(),
            has_owner: false,
            ignored: String::new(),
            population: Population::Unknown,
            census: Census::default(),
        }
    }

    /// What applying `new` would change, if the cluster has that CRD already.
    pub fn by_applying(new: &Arc<Kind>, catalog: &Catalog) -> Option<Self> {
        let before = catalog.resource(&new.resource())?;
        Some(Self {
            helm_release: before.helm_release().into(),
            ..Self::new(before.clone(), Some(new.clone()))
        })
    }

    /// The versions that are served now, and will not be.
    pub fn lost_versions(&self) -> impl Iterator<Item = &str> {
        self.before.served_names().filter(|name| {
            self.after
                .as_ref()
                .is_none_or(|after| after.serving(name).is_none())
        })
    }

    /// The versions in `status.storedVersions` that the update leaves out.
    pub fn dropped_stored_versions(&self) -> impl Iterator<Item = &str> {
        self.before.stored_versions().filter(|name| {
            self.after
                .as_ref()
                .is_some_and(|after| !after.defines(name))
        })
    }

    /// The paths that the update takes out of the schema. Empty where the schemas were not read.
    pub fn dropped_fields(&self) -> Vec<String> {
        let Some(after) = &self.after else {
            return Vec::new();
        };
        let mut paths = self.before.fields_lacking_in(after);
        if let Some(stored) = self.before.fields(self.before.storage_version())
            && let Some(next) = after.fields_for_storing(self.before.storage_version())
        {
            paths.extend(stored.lacking_in(next));
        }
        paths.sort();
        paths.dedup();
        paths
    }

    /// The newest version that is served now, if the update takes it away and brings no newer one.
    pub fn lost_newest_version(&self) -> Option<&str> {
        let newest = version::highest(self.before.served_names())?;
        let is_lost = self.after.as_ref()?.serving(newest).is_none();
        (is_lost && !self.brings_newer_version()).then_some(newest)
    }

    /// Whether the update serves a version that is ahead of all that were served.
    pub fn brings_newer_version(&self) -> bool {
        let Some(after) = &self.after else {
            return false;
        };
        // By either order: v2alpha1 came out after v1, and v1 ranks above v2beta1.
        after.served_names().any(|new| {
            version::is_newer_than_all(new, self.before.served_names())
                || self
                    .before
                    .served_names()
                    .all(|old| version::compare(new, old).is_gt())
        })
    }
}

/// What a cluster serves now, and what it will serve.
pub struct Transition<'a> {
    pub before: &'a Catalog,
    /// None if nothing changes, which spares building a catalog.
    after: Option<Catalog>,
    /// The changes to CRDs that exist.
    pub changes: Vec<CrdChange>,
}

impl<'a> Transition<'a> {
    /// Nothing changes.
    pub fn none(catalog: &'a Catalog) -> Self {
        Self {
            before: catalog,
            after: None,
            changes: Vec::new(),
        }
    }

    /// The cluster comes to serve `after`.
    pub fn new(before: &'a Catalog, after: Inventory, changes: Vec<CrdChange>) -> Self {
        Self {
            before,
            after: Some(Catalog::new(after)),
            changes,
        }
    }

    /// One CRD changes.
    pub fn of_change(before: &'a Catalog, change: CrdChange) -> Self {
        let mut after = before.inventory().clone();
        let resource = change.before.resource();
        after.kinds.retain(|kind| kind.resource() != resource);
        after.kinds.extend(change.after.clone());
        Self::new(before, after, vec![change])
    }

    /// What the cluster will serve.
    pub fn after(&self) -> &Catalog {
        self.after.as_ref().unwrap_or(self.before)
    }

    /// Notes how many objects of a kind that changes were looked at.
    pub fn note_census(&mut self, kind: &Kind, census: Census) {
        for change in &mut self.changes {
            if change.before.resource() == kind.resource() {
                change.census = census;
            }
        }
    }

    /// The change that most likely took an API away.
    pub fn change_behind(&self, api: Api<&str>) -> Option<&CrdChange> {
        self.changes.iter().max_by_key(|change| {
            let kind = &change.before;
            let is_named = kind.name.eq_ignore_ascii_case(api.kind) || kind.plural == api.kind;
            (
                kind.group == api.group,
                is_named,
                change.lost_versions().next().is_some(),
            )
        })
    }
}
