//! Answers what a cluster serves.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    CustomKinds, Inventory, Kind, history,
    index::{Index, identity},
};
use crate::{
    api::{ANY_GROUP, Api, split_api_version},
    document::{Document, Node},
};

/// What a cluster serves, indexed for lookups.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    inventory: Inventory,
    index: Index,
}

impl Catalog {
    pub fn new(mut inventory: Inventory) -> Self {
        inventory
            .kinds
            .sort_by(|a, b| identity(a).cmp(&identity(b)));
        Self {
            index: Index::of(&inventory.kinds),
            inventory,
        }
    }

    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// Returns the catalog as if the CRDs were applied.
    pub fn with_crds(&self, crds: impl IntoIterator<Item = Arc<Kind>>) -> Self {
        let crds: Vec<_> = crds.into_iter().collect();
        let mut catalog = self.clone();
        for crd in &crds {
            let kinds = &mut catalog.inventory.kinds;
            // Only new names take a new index, which costs more than the rest of a Helm review.
            let Ok(place) = kinds.binary_search_by(|kind| identity(kind).cmp(&identity(crd)))
            else {
                return Self::new(self.inventory.clone().with_crds(crds));
            };
            kinds[place] = crd.clone();
            catalog.index.replace(crd);
        }
        catalog
    }

    /// What would be served with those CRDs, and with APIServices for those group versions, whose
    /// kinds nobody can know yet.
    pub fn inventory_with(
        &self,
        crds: impl IntoIterator<Item = Arc<Kind>>,
        extensions: &BTreeSet<String>,
    ) -> Inventory {
        let mut inventory = self.inventory.clone().with_crds(crds);
        for api_version in extensions {
            if !self.serves(Api::new(api_version, "")) {
                inventory.unanswered.insert(api_version.clone());
            }
        }
        inventory
    }

    /// The object as the API server would store it, if its schema has defaults that we know.
    pub fn with_defaults(&self, api: Api<&str>, object: Node<'_>) -> Option<Document> {
        self.kinds(api.group, api.kind)
            .first()?
            .with_defaults(api.version, object)
    }

    /// Whether the kind has a CRD that lacks this version altogether. Server-side apply fails on an
    /// object whose `managedFields` name such a version.
    pub fn has_dropped(&self, api: Api<&str>) -> bool {
        let kind = self.kinds(api.group, api.kind).first();
        kind.is_some_and(|kind| kind.crd.is_some() && !kind.defines(api.version))
    }

    /// Whether objects of this kind are known to stand outside any namespace.
    pub fn is_cluster_scoped(&self, api: Api<&str>) -> bool {
        self.kinds(api.group, api.kind)
            .first()
            .is_some_and(|kind| !kind.namespaced)
    }

    /// The kinds with exactly this name, served or not.
    pub fn kinds(&self, group: &str, kind: &str) -> &[Arc<Kind>] {
        self.index
            .group(group)
            .and_then(|group| group.by_kind.get(kind))
            .map_or(&[], Vec::as_slice)
    }

    pub fn kinds_in(&self, group: &str) -> &[Arc<Kind>] {
        self.index.group(group).map_or(&[], |group| &group.kinds)
    }

    /// The kinds of all groups that have this name or plural, in any case.
    pub fn kinds_called(&self, name: &str) -> &[Arc<Kind>] {
        self.index.called(&name.to_ascii_lowercase())
    }

    /// The kinds whose CRDs have the name and instance labels of that application.
    pub fn kinds_of_app(&self, name: &str, instance: &str) -> Vec<&Arc<Kind>> {
        let groups = self.index.groups_of_app(name).into_iter();
        let kinds = groups.flat_map(|group| self.kinds_in(group));
        kinds
            .filter(|kind| {
                let app = kind.crd.as_ref().and_then(|crd| crd.app.as_ref());
                app.is_some_and(|app| app.name == name && app.instance == instance)
            })
            .collect()
    }

    /// The kind that a resource name such as `deployments.apps` stands for.
    pub fn resource(&self, name: &str) -> Option<&Arc<Kind>> {
        let (plural, group) = name.split_once('.').unwrap_or((name, ""));
        self.kinds_in(group)
            .iter()
            .find(|kind| kind.plural == plural)
    }

    /// The versions at which any kind of the group is served.
    pub fn served_versions(&self, group: &str) -> impl Iterator<Item = &str> {
        self.index
            .group(group)
            .into_iter()
            .flat_map(|group| &group.served_versions)
            .map(String::as_str)
    }

    pub fn serves_group(&self, group: &str) -> bool {
        self.served_versions(group).next().is_some()
    }

    /// Whether the API is served, spelled exactly so.
    pub fn serves(&self, api: Api<&str>) -> bool {
        if api.kind.is_empty() {
            return self
                .served_versions(api.group)
                .any(|name| api.version.is_empty() || name == api.version);
        }
        self.kinds(api.group, api.kind)
            .iter()
            .any(|kind| kind.serving(api.version).is_some())
    }

    /// Whether an API that is not listed might be served all the same.
    pub fn may_hide(&self, api: Api<&str>) -> bool {
        let may_be_custom = api.group == ANY_GROUP
            || history::is_custom_group(api.group)
                && !api.group.contains('/')
                && self.kinds(api.group, api.kind).is_empty();
        self.inventory.custom_kinds == CustomKinds::Unknown && may_be_custom
            || self.is_unanswered(api)
    }

    /// Whether the API may be behind an APIService that does not answer.
    pub fn is_unanswered(&self, api: Api<&str>) -> bool {
        self.inventory
            .unanswered
            .iter()
            .map(|name| split_api_version(name))
            .any(|(group, version)| {
                (api.group == group || api.group == ANY_GROUP)
                    && (api.version.is_empty() || api.version == version)
            })
    }
}
