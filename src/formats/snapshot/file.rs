//! The snapshot as it is stored. These types are the format: they only gain optional keys.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Not,
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Snapshot, crds};
use crate::catalog;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct File {
    version: u64,
    context: String,
    kubernetes_minor: u32,
    #[serde(with = "CustomKinds")]
    custom_kinds: catalog::CustomKinds,
    unanswered: BTreeSet<String>,
    namespace_modes: BTreeMap<String, String>,
    kinds: Vec<Kind>,
    /// Version 2 adds this key, with more about each CRD by its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crds: Option<BTreeMap<String, crds::Crd>>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "catalog::CustomKinds", rename_all = "kebab-case")]
enum CustomKinds {
    FromCrds,
    FromDiscovery,
    Unknown,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Kind {
    group: String,
    kind: String,
    plural: String,
    /// Version 3 adds this key.
    #[serde(default, rename = "shortNames", skip_serializing_if = "Vec::is_empty")]
    short_names: Vec<String>,
    namespaced: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    unlistable: bool,
    versions: Vec<Version>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crd: Option<Crd>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Version {
    name: String,
    served: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    scale: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    deprecated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    defaults: Option<Box<Defaults>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Defaults {
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    properties: BTreeMap<String, Defaults>,
    #[serde(skip_serializing_if = "Option::is_none")]
    each: Option<Box<Defaults>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
struct Crd {
    storage_version: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stored_versions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    version_labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    manager: Option<Manager>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bundle_version: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    conversion_webhook: bool,
    #[serde(skip_serializing_if = "Not::not")]
    terminating: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Manager {
    Provider(String),
    HelmRelease(String),
    Controller(String),
}

impl From<&Snapshot> for File {
    fn from(snapshot: &Snapshot) -> Self {
        let inventory = &snapshot.inventory;
        let kinds = inventory.kinds.iter();
        let crds = kinds
            .clone()
            .filter_map(|kind| Some((kind.resource(), crds::Crd::of(kind)?)));
        Self {
            version: snapshot.version,
            context: snapshot.context.clone(),
            kubernetes_minor: inventory.minor,
            custom_kinds: inventory.custom_kinds,
            unanswered: inventory.unanswered.clone(),
            namespace_modes: snapshot.namespace_modes.clone(),
            kinds: kinds.map(|kind| kind.as_ref().into()).collect(),
            crds: (snapshot.version > 1).then(|| crds.collect()),
        }
    }
}

impl From<File> for Snapshot {
    fn from(file: File) -> Self {
        let mut crds = file.crds.unwrap_or_default();
        let kinds = file.kinds.into_iter().map(|kind| {
            let mut kind = catalog::Kind::from(kind);
            if let Some(crd) = crds.remove(&kind.resource()) {
                crd.add_to(&mut kind);
            }
            Arc::new(kind)
        });
        let inventory = catalog::Inventory {
            minor: file.kubernetes_minor,
            kinds: kinds.collect(),
            unanswered: file.unanswered,
            api_services: BTreeMap::new(),
            custom_kinds: file.custom_kinds,
        };
        Self {
            version: file.version,
            context: file.context,
            inventory,
            namespace_modes: file.namespace_modes,
        }
    }
}

impl From<&catalog::Kind> for Kind {
    fn from(kind: &catalog::Kind) -> Self {
        Self {
            group: kind.group.clone(),
            kind: kind.name.clone(),
            plural: kind.plural.clone(),
            short_names: kind.short_names.clone(),
            namespaced: kind.namespaced,
            unlistable: kind.unlistable,
            versions: kind.versions.iter().map(Into::into).collect(),
            crd: kind.crd.as_ref().map(Into::into),
        }
    }
}

impl From<Kind> for catalog::Kind {
    fn from(kind: Kind) -> Self {
        Self {
            group: kind.group,
            name: kind.kind,
            plural: kind.plural,
            short_names: kind.short_names,
            namespaced: kind.namespaced,
            unlistable: kind.unlistable,
            versions: kind.versions.into_iter().map(Into::into).collect(),
            crd: kind.crd.map(Into::into),
        }
    }
}

impl From<&catalog::Version> for Version {
    fn from(version: &catalog::Version) -> Self {
        Self {
            name: version.name.clone(),
            served: version.served,
            scale: version.scale,
            deprecated: version.deprecated,
            defaults: version
                .defaults
                .as_deref()
                .map(|below| Box::new(below.into())),
        }
    }
}

impl From<Version> for catalog::Version {
    fn from(version: Version) -> Self {
        Self {
            name: version.name,
            served: version.served,
            scale: version.scale,
            deprecated: version.deprecated,
            status: None,
            defaults: version.defaults.map(|below| Box::new((*below).into())),
            fields: None,
        }
    }
}

impl From<&catalog::Defaults> for Defaults {
    fn from(defaults: &catalog::Defaults) -> Self {
        Self {
            default: defaults.default.clone(),
            properties: defaults
                .properties
                .iter()
                .map(|(key, below)| (key.clone(), below.into()))
                .collect(),
            each: defaults.each.as_deref().map(|below| Box::new(below.into())),
        }
    }
}

impl From<Defaults> for catalog::Defaults {
    fn from(defaults: Defaults) -> Self {
        Self {
            default: defaults.default,
            properties: defaults
                .properties
                .into_iter()
                .map(|(key, below)| (key, below.into()))
                .collect(),
            each: defaults.each.map(|below| Box::new((*below).into())),
        }
    }
}

impl From<&catalog::Crd> for Crd {
    fn from(crd: &catalog::Crd) -> Self {
        Self {
            storage_version: crd.storage_version.clone(),
            stored_versions: crd.stored_versions.clone(),
            refusal: crd.refusal.clone(),
            version_labels: crd.version_labels.clone(),
            manager: crd.manager.as_ref().map(Into::into),
            bundle_version: crd.bundle_version.clone(),
            conversion_webhook: crd.conversion_webhook,
            terminating: crd.terminating,
        }
    }
}

impl From<Crd> for catalog::Crd {
    fn from(crd: Crd) -> Self {
        Self {
            storage_version: crd.storage_version,
            stored_versions: crd.stored_versions,
            refusal: crd.refusal,
            version_labels: crd.version_labels,
            manager: crd.manager.map(Into::into),
            bundle_version: crd.bundle_version,
            conversion_webhook: crd.conversion_webhook,
            terminating: crd.terminating,
            ..Self::default()
        }
    }
}

impl From<&catalog::Manager> for Manager {
    fn from(manager: &catalog::Manager) -> Self {
        match manager.clone() {
            catalog::Manager::Provider(mark) => Self::Provider(mark),
            catalog::Manager::HelmRelease(name) => Self::HelmRelease(name),
            catalog::Manager::Controller(name) => Self::Controller(name),
        }
    }
}

impl From<Manager> for catalog::Manager {
    fn from(manager: Manager) -> Self {
        match manager {
            Manager::Provider(mark) => Self::Provider(mark),
            Manager::HelmRelease(name) => Self::HelmRelease(name),
            Manager::Controller(name) => Self::Controller(name),
        }
    }
}
