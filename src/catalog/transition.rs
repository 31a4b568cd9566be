//! A change to what a cluster serves: the catalog before it and after it, and the CRDs that differ.

use super::{Catalog, CrdChange, Inventory};
use crate::api::Api;

pub struct Transition<'a> {
    pub before: &'a Catalog,
    /// The catalog is None if nothing changes, which spares building it.
    after: Option<Catalog>,
    /// The changes to CRDs that exist.
    pub changes: Vec<CrdChange>,
}

impl<'a> Transition<'a> {
    /// An `after` of None means that the served APIs do not change.
    pub fn new(before: &'a Catalog, after: Option<Inventory>, changes: Vec<CrdChange>) -> Self {
        Self {
            before,
            after: after.map(Catalog::new),
            changes,
        }
    }

    pub fn of_change(before: &'a Catalog, change: CrdChange) -> Self {
        let mut after = before.inventory().clone();
        let resource = change.before.resource();
        after.kinds.retain(|kind| kind.resource() != resource);
        after.kinds.extend(change.after.clone());
        Self::new(before, Some(after), vec![change])
    }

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
