//! What a CustomResourceDefinition says about its kind.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Defaults, Kind, Version, is_false};
use crate::{
    api::{Api, version},
    document::Node,
};

pub const CRD: Api<&str> = Api {
    group: "apiextensions.k8s.io",
    version: "v1",
    kind: "CustomResourceDefinition",
};

/// Starts of label and annotation keys that mark an object as the platform's, which would undo any change to it.
const PROVIDER_MARKS: [&str; 7] = [
    "addonmanager.kubernetes.io/mode",
    "components.gke.io/",
    "eks.amazonaws.com/component",
    "kubernetes.azure.com/managedby",
    "include.release.openshift.io/",
    "objectset.rio.cattle.io/owner-name",
    "olm.managed",
];
const PROVIDER_FIELD_MANAGERS: [&str; 3] =
    ["kube-addon-manager", "cluster-version-operator", "eks"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Crd {
    pub storage_version: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stored_versions: Vec<String>,
    /// Why the API server will not serve it, in the server's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// The labels whose values list versions, such as Cluster API's contracts.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub version_labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manager: Option<Manager>,
    /// The release of the project that it came from, where it says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundle_version: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    pub conversion_webhook: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub terminating: bool,
}

/// Who keeps a CRD up to date.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Manager {
    Provider(String),
    HelmRelease(String),
    /// The field manager of a controller that writes it.
    Controller(String),
}

impl Kind {
    /// None if the object does not name a group and a kind.
    pub fn from_crd(root: Node<'_>, with_defaults: bool) -> Option<Self> {
        let spec = root.get("spec")?;
        let name_at = |keys: &[&str]| {
            Some(spec.text_at(keys))
                .filter(|name| !name.is_empty())
                .map(String::from)
        };
        let read_version = |node: Node<'_>| Version {
            name: node.text_at(&["name"]).into(),
            served: node.is_true_at(&["served"]),
            scale: node.at(&["subresources", "scale"]).is_some(),
            deprecated: node.is_true_at(&["deprecated"]),
            defaults: node
                .at(&["schema", "openAPIV3Schema"])
                .filter(|_| with_defaults)
                .and_then(Defaults::from_schema),
        };
        let mut versions: Vec<Version> =
            spec.children_at(&["versions"]).map(read_version).collect();
        // A v1beta1 CRD may have one version and no list, and has its subresources at the top.
        if let Some(name) = name_at(&["version"]).filter(|_| versions.is_empty()) {
            versions.push(Version {
                name,
                served: true,
                ..Version::default()
            });
        }
        versions
            .iter_mut()
            .for_each(|version| version.scale |= spec.at(&["subresources", "scale"]).is_some());
        versions.sort_by(|a, b| version::compare(&a.name, &b.name));
        let storage = spec
            .children_at(&["versions"])
            .find(|version| version.is_true_at(&["storage"]));
        let version_labels = (root.children_at(&["metadata", "labels"]))
            .filter_map(|label| Some((label.key().to_owned(), label.as_str()?.to_owned())))
            .filter(|(_, value)| value.split('_').any(version::is_version));
        let bundle = root
            .children_at(&["metadata", "annotations"])
            .find(|node| node.key().ends_with("/bundle-version"));
        let crd = Crd {
            storage_version: storage
                .map(|version| version.text_at(&["name"]))
                .unwrap_or_default()
                .into(),
            stored_versions: root
                .texts_at(&["status", "storedVersions"])
                .map(String::from)
                .collect(),
            refusal: refusal(root),
            version_labels: version_labels.collect(),
            manager: root.get("metadata").and_then(manager),
            bundle_version: bundle.and_then(Node::as_str).map(String::from),
            conversion_webhook: spec.text_at(&["conversion", "strategy"]) == "Webhook",
            terminating: root.at(&["metadata", "deletionTimestamp"]).is_some(),
        };
        Some(Self {
            group: name_at(&["group"])?,
            name: name_at(&["names", "kind"])?,
            plural: name_at(&["names", "plural"])?,
            namespaced: spec.text_at(&["scope"]) != "Cluster",
            unlistable: false,
            versions,
            crd: Some(crd),
        })
    }
}

/// A CRD that is still being established is not refused.
fn refusal(root: Node<'_>) -> Option<String> {
    let failed = |name: &str| {
        let condition = root
            .children_at(&["status", "conditions"])
            .find(|c| c.text_at(&["type"]) == name)?;
        (condition.text_at(&["status"]) == "False").then_some(condition)
    };
    let not_established = failed("Established")?;
    let cause = failed("NamesAccepted").unwrap_or(not_established);
    // `NotAccepted` lingers for a moment after a conflict of names has ended.
    let reason = Some(cause.text_at(&["reason"]))
        .filter(|reason| !matches!(*reason, "Installing" | "NotAccepted"))?;
    Some(format!("{reason}: {}", cause.text_at(&["message"])))
}

fn manager(metadata: Node<'_>) -> Option<Manager> {
    let mut keys = metadata
        .children_at(&["labels"])
        .chain(metadata.children_at(&["annotations"]))
        .map(Node::key);
    let writers = || {
        let entries = metadata
            .children_at(&["managedFields"])
            .filter(|entry| entry.get("subresource").is_none());
        entries.map(|entry| entry.text_at(&["manager"]))
    };
    let mark = keys.find(|key| PROVIDER_MARKS.iter().any(|mark| key.starts_with(mark)));
    if let Some(mark) =
        mark.or_else(|| writers().find(|writer| PROVIDER_FIELD_MANAGERS.contains(writer)))
    {
        return Some(Manager::Provider(mark.into()));
    }
    match metadata.text_at(&["annotations", "meta.helm.sh/release-name"]) {
        "" => writers()
            .find(|writer| writer.ends_with("-controller"))
            .map(|writer| Manager::Controller(writer.into())),
        release => Some(Manager::HelmRelease(release.into())),
    }
}
