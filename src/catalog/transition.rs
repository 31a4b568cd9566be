//! A change to what a cluster serves: the catalog before it and after it, and the CRDs that differ.

use super::{Catalog, CrdChange, Inventory};
use crate::api::Api;

/// What a cluster serves now, and what it will serve.
pub struct Transition<'a> {
    pub before: &'a Catalog,
    /// None if nothing changes, which spares building a catalog.
    after: Option<Catalog>,
    /// The changes to CRDs that exist.
    pub changes: Vec<CrdChange>,
}

impl<'a> Transition<'a> {
    /// The cluster comes to serve `after`, or with None what it did before.
    pub fn new(before: &'a Catalog, after: Option<Inventory>, changes: Vec<CrdChange>) -> Self {
        Self {
            before,
            after: after.map(Catalog::new),
            changes,
        }
    }

    /// One CRD changes.
    pub fn of_change(before: &'a Catalog, change: CrdChange) -> Self {
        let mut after = before.inventory().clone();
        let resource = change.before.resource();
        after.kinds.retain(|kind| kind.resource() != resource);
        after.kinds.extend(change.after.clone());
        Self::new(before, Some(after), vec![change])
    }

    /// What the cluster will serve.
    pub fn after(&self) -> &Catalog {
        self.after.as_ref().unwrap_or(self.before)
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
