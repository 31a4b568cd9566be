//! What a cluster serves, kind by kind.

mod change;
mod crd;
mod defaults;
pub mod fields;
pub mod history;
mod index;
mod lack;
mod lookup;
mod newer;
mod services;
pub mod suggest;
mod transition;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use crate::{
    api::{Api, version},
    document::{Document, Node},
};
pub use change::{CrdChange, ObjectCount, Owner, Reading};
pub use crd::{
    App, CONFIRM, CRD, Crd, Detail, HelmOwner, Manager, ReleaseLead, VERSION_LABEL, last_written,
};
pub use defaults::Defaults;
use fields::Fields;
pub use lack::Lack;
pub use lookup::Catalog;
pub use newer::{MANY_FIELDS, Newer};
pub use services::{ApiService, Backed, ServiceName};
pub use transition::Transition;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Version {
    pub name: String,
    pub served: bool,
    pub scale: bool,
    /// Whether it has the status subresource. Discovery and old snapshots leave this None.
    pub status: Option<bool>,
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
    pub short_names: Vec<String>,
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
    /// The APIServices that have a Service, by the group version that each registers.
    pub api_services: BTreeMap<String, ApiService>,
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
