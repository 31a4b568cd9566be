//! What a cluster serves, kind by kind.

mod change;
mod crd;
mod defaults;
pub mod fields;
pub mod history;
mod index;
mod newer;
pub mod suggest;
mod transition;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use crate::{
    api::{ANY_GROUP, Api, split_api_version, version},
    document::{Document, Node},
};
pub use change::{CrdChange, ObjectCount, Owner, Reading};
pub use crd::{CONFIRM, CRD, Crd, Detail, HelmOwner, Manager, ReleaseLead, ServiceName};
pub use defaults::Defaults;
use fields::Fields;
use index::{Index, identity};
pub use newer::Newer;
pub use transition::Transition;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Version {
    pub name: String,
    pub served: bool,
    pub scale: bool,
    pub deprecated: bool,
    /// Defaults are only kept for files, since the API server has applied them to the objects it returns.
    pub defaults: Option<Box<Defaults>>,
    /// The fields are None where the schema was not read, or nothing is pruned.
    pub fields: Option<Arc<Fields>>,
}

/// A kind of object, with all its versions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kind {
    pub group: String,
    pub name: String,
    pub plural: String,
    pub namespaced: bool,
    /// Kinds such as reviews can only be created.
    pub unlistable: bool,
    pub versions: Vec<Version>,
    pub crd: Option<Crd>,
}

impl Kind {
    /// Why the API server will not serve its CRD.
    pub fn refusal(&self) -> Option<&str> {
        self.crd.as_ref()?.refusal.as_deref()
    }

    pub fn served(&self) -> impl Iterator<Item = &Version> {
        self.versions
            .iter()
            .filter(|version| version.served && self.refusal().is_none())
    }

    pub fn served_names(&self) -> impl Iterator<Item = &str> {
        self.served().map(|version| version.name.as_str())
    }

    /// Returns the served version of that name. An empty name matches any version.
    pub fn serving(&self, name: &str) -> Option<&Version> {
        self.served()
            .find(|version| name.is_empty() || version.name == name)
    }

    /// Whether its CRD has that version, served or not.
    pub fn defines(&self, name: &str) -> bool {
        self.versions.iter().any(|version| version.name == name)
    }

    /// Returns the version in which objects are written now, or an empty string without a CRD.
    pub fn storage_version(&self) -> &str {
        self.crd.as_ref().map_or("", |crd| &crd.storage_version)
    }

    pub fn has_conversion_webhook(&self) -> bool {
        self.crd.as_ref().is_some_and(|crd| crd.conversion_webhook)
    }

    pub fn conversion_service(&self) -> Option<&ServiceName> {
        self.crd
            .as_ref()?
            .conversion_service
            .as_ref()
            .filter(|_| self.has_conversion_webhook())
    }

    pub fn uid(&self) -> &str {
        self.crd.as_ref().map_or("", |crd| &crd.uid)
    }

    /// The label, annotation or field manager which shows that the platform manages its CRD.
    pub fn platform_mark(&self) -> Option<&str> {
        match self.crd.as_ref()?.manager.as_ref()? {
            Manager::Provider(mark) => Some(mark),
            _ => None,
        }
    }

    /// Whether that version is older than the storage version, and has the same fields by name.
    pub fn is_superseded(&self, name: &str) -> bool {
        !self.has_conversion_webhook() && version::is_newer_than_all(self.storage_version(), [name])
    }

    pub fn helm_owner(&self) -> Option<&HelmOwner> {
        self.crd.as_ref()?.helm_owner.as_ref()
    }

    /// The name of the Helm release that its CRD belongs to, or else empty.
    pub fn helm_release(&self) -> &str {
        match &self.crd {
            Some(Crd {
                helm_owner: Some(owner),
                ..
            }) => &owner.release,
            Some(Crd {
                manager: Some(Manager::HelmRelease(name)),
                ..
            }) => name,
            _ => "",
        }
    }

    /// The fields of a version, served or not, if they are known.
    pub fn fields(&self, version: &str) -> Option<&Fields> {
        self.versions
            .iter()
            .find(|known| known.name == version)?
            .fields
            .as_deref()
    }

    /// The paths that this CRD keeps and `other` would drop, in any version that both have.
    pub fn fields_lacking_in(&self, other: &Kind) -> Vec<String> {
        let mut paths = BTreeSet::new();
        for version in &self.versions {
            if let Some((own, others)) = version.fields.as_ref().zip(other.fields(&version.name)) {
                paths.extend(own.lacking_in(others));
            }
        }
        paths.into_iter().collect()
    }

    /// The versions in which objects may have been written.
    pub fn stored_versions(&self) -> impl Iterator<Item = &str> {
        self.crd
            .iter()
            .flat_map(|crd| &crd.stored_versions)
            .map(String::as_str)
    }

    /// The version to read objects in. The storage version needs no conversion webhook.
    pub fn version_to_list(&self) -> Option<&str> {
        let storage = self.storage_version();
        if !storage.is_empty() && self.serving(storage).is_some() {
            return Some(storage);
        }
        self.best_version()
    }

    /// The version to recommend.
    pub fn best_version(&self) -> Option<&str> {
        self.best_version_for("")
    }

    /// The version to recommend in place of `written`. An earlier major version would lack fields.
    pub fn best_version_for(&self, written: &str) -> Option<&str> {
        self.served()
            .filter(|version| !version::is_earlier_major(&version.name, written))
            .max_by(|a, b| {
                b.deprecated
                    .cmp(&a.deprecated)
                    .then_with(|| version::compare(&a.name, &b.name))
            })
            .map(|version| version.name.as_str())
    }

    /// This kind as an API. An empty version means any.
    pub fn at<'a>(&'a self, version: &'a str) -> Api<&'a str> {
        Api {
            group: &self.group,
            version,
            kind: &self.name,
        }
    }

    /// An object of this kind with its schema's defaults filled in, if there are any.
    pub fn with_defaults(&self, version: &str, object: Node<'_>) -> Option<Document> {
        self.serving(version)?.defaults.as_ref()?.apply(object)
    }

    /// The resource name as RBAC and kubectl spell it, which is also the name of the CRD.
    pub fn resource(&self) -> String {
        if self.group.is_empty() {
            self.plural.clone()
        } else {
            format!("{}.{}", self.plural, self.group)
        }
    }
}

/// How much is known of custom kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CustomKinds {
    #[default]
    FromCrds,
    /// The CRDs could not be read, so their labels are unknown.
    FromDiscovery,
    /// There is no cluster to ask. A kind that is not listed may exist.
    Unknown,
}

/// The plain facts that a [`Catalog`] indexes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inventory {
    /// This is the `N` of Kubernetes 1.N.
    pub minor: u32,
    pub kinds: Vec<Arc<Kind>>,
    /// Group versions that are registered but do not answer.
    pub unanswered: BTreeSet<String>,
    pub custom_kinds: CustomKinds,
}

impl Inventory {
    /// Returns the inventory as if the CRDs were applied.
    pub fn with_crds(mut self, crds: impl IntoIterator<Item = Arc<Kind>>) -> Self {
        let crds: HashMap<String, Arc<Kind>> = crds
            .into_iter()
            .map(|kind| (kind.resource(), kind))
            .collect();
        self.kinds
            .retain(|kind| !crds.contains_key(&kind.resource()));
        self.kinds.extend(crds.into_values());
        self
    }
}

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
