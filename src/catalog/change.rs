//! An update or a delete of one CRD, and what it takes away.

use std::sync::Arc;

use jiff::civil::Date;

use super::{Catalog, Kind, fields::Fields, lack::is_in_status};
use crate::{
    api::{Api, version},
    digest::short_hash,
    document::Node,
};

/// How the list of a kind's objects went.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Reading {
    /// There was no cluster to ask, or only one namespace was asked about.
    #[default]
    NotTried,
    Whole,
    Forbidden,
    Failed(String),
}

/// The stored objects of a CRD that changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectCount {
    pub reading: Reading,
    /// How many would be lost with a deleted CRD.
    pub objects: usize,
    /// Only the first few lost objects are named.
    pub names: Vec<String>,
}

/// An item of a CRD's `ownerReferences`.
#[derive(Clone, Debug)]
pub struct Owner {
    pub api: Api,
    pub name: String,
    pub uid: String,
}

impl Owner {
    pub fn of(item: Node<'_>) -> Self {
        Self {
            api: Api::new(item.text_at(&["apiVersion"]), item.text_at(&["kind"])).owned(),
            name: item.text_at(&["name"]).into(),
            uid: item.text_at(&["uid"]).into(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct CrdChange {
    pub before: Arc<Kind>,
    /// The new CRD is None for a delete.
    pub after: Option<Arc<Kind>>,
    /// The paths that the update takes out of the schema. Empty where the schemas were not read.
    pub dropped_fields: Vec<String>,
    /// The paths whose types it narrows or replaces.
    pub retyped_fields: Vec<String>,
    pub has_new_limits: bool,
    /// The name is empty if the CRD belongs to no Helm release.
    pub helm_release: String,
    /// Whether the record of a running Helm command has announced this very change.
    pub is_announced: bool,
    pub owners: Vec<Owner>,
    /// Whether all owners are deleted or being deleted. It is None if they could not be read.
    pub are_owners_gone: Option<bool>,
    /// Whether the update adds a field manager, and so comes from a program that is new to the CRD.
    pub has_new_writer: bool,
    /// The value of the CRD's annotation `gvkguard.io/ignore`.
    pub ignored: String,
    pub count: ObjectCount,
}

impl CrdChange {
    pub fn new(before: Arc<Kind>, after: Option<Arc<Kind>>) -> Self {
        let mut change = Self {
            before,
            after,
            ..Self::default()
        };
        let (mut dropped, mut retyped, mut has_new_limits) = (Vec::new(), Vec::new(), false);
        for (old, new) in change.schemas() {
            dropped.extend(old.lacking_in(new));
            has_new_limits |= new.compare_with(old, &mut retyped);
        }
        for paths in [&mut dropped, &mut retyped] {
            paths.sort();
            paths.dedup();
        }
        (change.dropped_fields, change.retyped_fields) = (dropped, retyped);
        change.has_new_limits = has_new_limits;
        change
    }

    /// What applying `new` would change, if the cluster has that CRD already.
    pub fn by_applying(new: &Arc<Kind>, catalog: &Catalog) -> Option<Self> {
        let before = catalog.resource(&new.resource())?;
        Some(Self {
            helm_release: before.helm_release().into(),
            ..Self::new(before.clone(), Some(new.clone()))
        })
    }

    /// Each old schema that stored objects fit, with a new one that they will pass through.
    pub fn schemas(&self) -> Vec<(&Fields, &Fields)> {
        let (before, Some(after)) = (&self.before, &self.after) else {
            return Vec::new();
        };
        let listed = before.version_to_list().unwrap_or(before.storage_version());
        let mut versions = vec![(listed, listed)];
        // A conversion webhook may move fields, so only without one do other versions tell anything.
        if !after.has_conversion_webhook() {
            versions.extend(before.stored_versions().map(|stored| (stored, stored)));
            if after.storage_version() != before.storage_version() {
                versions.push((listed, after.storage_version()));
            }
        }
        versions.sort_unstable();
        versions.dedup();
        versions
            .into_iter()
            .filter_map(|(old, new)| before.fields(old).zip(after.fields(new)))
            .collect()
    }

    /// The dropped and the retyped paths whose values somebody may have chosen. A controller writes its status anew.
    pub fn fields_at_risk(&self) -> Vec<String> {
        let paths = self.dropped_fields.iter().chain(&self.retyped_fields);
        paths.filter(|path| !is_in_status(path)).cloned().collect()
    }

    /// Whether the change could lose data, depending on the stored objects.
    pub fn may_lose_data(&self) -> bool {
        self.after.is_none() || !self.fields_at_risk().is_empty()
    }

    /// Whether it may lose data, or stops serving a version.
    pub fn takes_something_away(&self) -> bool {
        self.may_lose_data() || self.takes_a_version_away()
    }

    /// Whether it stops serving a version, or drops one that was no longer served.
    pub fn takes_a_version_away(&self) -> bool {
        let is_defined = |name: &str| self.after.as_ref().is_some_and(|after| after.defines(name));
        self.lost_versions().next().is_some()
            || self.before.versions.iter().any(|it| !is_defined(&it.name))
    }

    /// Whether it cannot be judged without the kind's objects.
    pub fn needs_objects(&self) -> bool {
        self.takes_something_away() || !self.retyped_fields.is_empty() || self.has_new_limits
    }

    /// The id differs for any other loss, CRD or cluster, and once the CRD's `spec` has changed.
    pub fn id(&self) -> String {
        let identity = (
            self.before.uid(),
            self.before.crd.as_ref().map(|crd| crd.generation),
            self.after.is_some(),
            Vec::from_iter(self.lost_versions()),
            &self.dropped_fields,
            &self.retyped_fields,
        );
        short_hash(serde_json::json!(identity).to_string(), 6)
    }

    /// The value of [`super::CONFIRM`] that confirms this change until the end of tomorrow, in UTC.
    pub fn confirmation(&self, today: Date) -> String {
        let verb = if self.after.is_some() {
            "update"
        } else {
            "delete"
        };
        let last_day = today.tomorrow().unwrap_or(today);
        format!("{verb}-{}-until-{last_day}", self.id())
    }

    /// Whether the CRD has the confirmation of this change, in the cluster or in the write itself.
    pub fn is_confirmed(&self, today: Date) -> bool {
        let copies = [Some(&self.before), self.after.as_ref()]
            .into_iter()
            .flatten();
        copies
            .filter_map(|kind| kind.crd.as_ref())
            .filter(|crd| !crd.confirmation.is_empty())
            .any(|crd| {
                [today, today.yesterday().unwrap_or(today)]
                    .iter()
                    .any(|printed| crd.confirmation == self.confirmation(*printed))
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
