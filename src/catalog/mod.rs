//! What a cluster serves, kind by kind.

mod crd;
mod defaults;
pub mod history;
pub mod snapshot;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::api::{ANY_GROUP, Api, split_api_version, version};
pub use crd::{CRD, Crd, Manager};
pub use defaults::Defaults;

fn is_false(value: &bool) -> bool {
    !value
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    pub name: String,
    pub served: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub scale: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub deprecated: bool,
    /// Only kept for judging files: the API server has already applied them to all that it hands out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defaults: Option<Box<Defaults>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub group: String,
    #[serde(rename = "kind")]
    pub name: String,
    pub plural: String,
    pub namespaced: bool,
    /// Reviews and the like can only be created.
    #[serde(default, skip_serializing_if = "is_false")]
    pub unlistable: bool,
    pub versions: Vec<Version>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crd: Option<Crd>,
}

impl Kind {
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

    /// The served version of that name; for an empty name, any.
    pub fn serving(&self, name: &str) -> Option<&Version> {
        self.served()
            .find(|version| name.is_empty() || version.name == name)
    }

    /// The version to recommend.
    pub fn best_version(&self) -> Option<&str> {
        let current = self
            .served()
            .filter(|version| !version.deprecated)
            .map(|version| version.name.as_str());
        version::highest(current).or_else(|| version::highest(self.served_names()))
    }

    pub fn at<'a>(&'a self, version: &'a str) -> Api<&'a str> {
        Api {
            group: &self.group,
            version,
            kind: &self.name,
        }
    }

    /// As RBAC and kubectl spell it, which is also the name of its CRD.
    pub fn resource(&self) -> String {
        if self.group.is_empty() {
            self.plural.clone()
        } else {
            format!("{}.{}", self.plural, self.group)
        }
    }
}

/// How much is known of custom kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    /// The `N` of Kubernetes 1.N.
    pub minor: u32,
    pub kinds: Vec<Arc<Kind>>,
    /// Group versions that are registered but do not answer.
    pub unanswered: BTreeSet<String>,
    pub custom_kinds: CustomKinds,
}

impl Inventory {
    /// As if those CRDs were applied.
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

#[derive(Debug, Default)]
struct Group {
    kinds: Vec<Arc<Kind>>,
    /// Several, because an aggregated API can serve one kind as two resources, and two CRDs can claim one.
    by_kind: HashMap<String, Vec<Arc<Kind>>>,
    served_versions: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub struct Catalog {
    inventory: Inventory,
    groups: HashMap<String, Group>,
    by_lower_case_name: HashMap<String, Vec<Arc<Kind>>>,
}

impl Catalog {
    pub fn new(mut inventory: Inventory) -> Self {
        inventory
            .kinds
            .sort_by(|a, b| (&a.group, &a.name, &a.plural).cmp(&(&b.group, &b.name, &b.plural)));
        let mut catalog = Self::default();
        for kind in &inventory.kinds {
            let group = catalog.groups.entry(kind.group.clone()).or_default();
            group.kinds.push(kind.clone());
            group
                .by_kind
                .entry(kind.name.clone())
                .or_default()
                .push(kind.clone());
            group
                .served_versions
                .extend(kind.served_names().map(String::from));
            for name in BTreeSet::from([kind.name.to_ascii_lowercase(), kind.plural.clone()]) {
                catalog
                    .by_lower_case_name
                    .entry(name)
                    .or_default()
                    .push(kind.clone());
            }
        }
        Self {
            inventory,
            ..catalog
        }
    }

    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// The kinds with exactly this name, served or not.
    pub fn kinds(&self, group: &str, kind: &str) -> &[Arc<Kind>] {
        self.groups
            .get(group)
            .and_then(|group| group.by_kind.get(kind))
            .map_or(&[], Vec::as_slice)
    }

    pub fn kinds_in(&self, group: &str) -> &[Arc<Kind>] {
        self.groups.get(group).map_or(&[], |group| &group.kinds)
    }

    /// The kinds of all groups that have this name or plural, in any case.
    pub fn kinds_called(&self, name: &str) -> &[Arc<Kind>] {
        self.by_lower_case_name
            .get(&name.to_ascii_lowercase())
            .map_or(&[], Vec::as_slice)
    }

    /// The kind that a resource name such as `deployments.apps` stands for.
    pub fn resource(&self, name: &str) -> Option<&Arc<Kind>> {
        let (plural, group) = name.split_once('.').unwrap_or((name, ""));
        self.kinds_in(group)
            .iter()
            .find(|kind| kind.plural == plural)
    }

    pub fn served_versions(&self, group: &str) -> impl Iterator<Item = &str> {
        self.groups
            .get(group)
            .into_iter()
            .flat_map(|group| &group.served_versions)
            .map(String::as_str)
    }

    pub fn serves_group(&self, group: &str) -> bool {
        self.served_versions(group).next().is_some()
    }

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
