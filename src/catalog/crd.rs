//! What a CustomResourceDefinition says about its kind.

use std::{collections::BTreeMap, sync::Arc};

use super::{Defaults, Fields, Kind, ServiceName, Version};
use crate::{
    api::{
        Api,
        release::{Numbers, leading_numbers},
        version,
    },
    document::{Node, Type, Value},
};

pub const CRD: Api<&str> = Api {
    group: "apiextensions.k8s.io",
    version: "v1",
    kind: "CustomResourceDefinition",
};

/// The annotation with which somebody confirms one change to a CRD.
pub const CONFIRM: &str = "gvkguard.io/confirm";

pub const VERSION_LABEL: &str = "app.kubernetes.io/version";

/// These label and annotation prefixes mark an object as the platform's, which would undo any change to it.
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

/// What only the CRD tells of a kind, and discovery does not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crd {
    /// The uid is empty unless the CRD was read from a cluster.
    pub uid: String,
    /// It counts the changes of the CRD's `spec`.
    pub generation: i64,
    /// The value of its annotation [`CONFIRM`].
    pub confirmation: String,
    pub storage_version: String,
    pub stored_versions: Vec<String>,
    /// Why the API server will not serve it, in the server's words.
    pub refusal: Option<String>,
    /// The labels whose values list versions, such as Cluster API's contracts.
    pub version_labels: BTreeMap<String, String>,
    pub manager: Option<Manager>,
    /// The release of the project that it came from, where it says so.
    pub bundle_version: Option<String>,
    pub conversion_webhook: bool,
    pub terminating: bool,
    /// The labels and annotations that give the project's release, each with its numbers.
    pub release_marks: Vec<(String, Numbers)>,
    pub helm_owner: Option<HelmOwner>,
    /// The Service of the conversion webhook is None if the webhook has a URL.
    pub conversion_service: Option<ServiceName>,
    pub app: Option<App>,
    /// When a client last changed it, in RFC 3339. The time is empty unless it was read from a cluster.
    pub written: String,
}

/// The Helm release whose manifest has a CRD.
#[derive(Clone, Debug, PartialEq)]
pub struct HelmOwner {
    pub release: String,
    pub namespace: String,
    /// Whether Helm leaves the CRD in place when it leaves the manifest.
    pub is_kept: bool,
}

/// An application, by the labels that Kubernetes recommends.
#[derive(Clone, Debug, PartialEq)]
pub struct App {
    pub name: String,
    /// The instance is empty if there is no such label.
    pub instance: String,
}

/// Who keeps a CRD up to date.
#[derive(Clone, Debug, PartialEq)]
pub enum Manager {
    Provider(String),
    HelmRelease(String),
    /// The field manager of a controller that writes it.
    Controller(String),
}

/// How much of a CRD to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// The versions are enough to judge objects from the API server.
    Versions,
    /// Defaults and fields are kept too, to judge schema changes and objects that no API server has seen.
    Schemas,
}

/// A label or an annotation that gives two releases in two copies of a CRD.
#[derive(Clone, Copy)]
pub struct ReleaseLead<'a> {
    pub mark: &'a str,
    pub later: Numbers,
    pub earlier: Numbers,
}

impl Kind {
    /// How this CRD is of a later release than `other`, if a mark says so.
    pub fn release_lead_over(&self, other: &Kind) -> Option<ReleaseLead<'_>> {
        let (own, others) = (self.crd.as_ref()?, other.crd.as_ref()?);
        own.release_marks.iter().find_map(|(mark, later)| {
            let (_, earlier) = others.release_marks.iter().find(|(same, _)| same == mark)?;
            (earlier < later).then_some(ReleaseLead {
                mark,
                later: *later,
                earlier: *earlier,
            })
        })
    }

    /// Returns None if the object does not name a group and a kind.
    pub fn from_crd(root: Node<'_>, detail: Detail) -> Option<Self> {
        let spec = root.get("spec")?;
        Some(Self {
            group: name_at(spec, &["group"])?,
            name: name_at(spec, &["names", "kind"])?,
            plural: name_at(spec, &["names", "plural"])?,
            short_names: spec
                .texts_at(&["names", "shortNames"])
                .map(String::from)
                .collect(),
            namespaced: spec.text_at(&["scope"]) != "Cluster",
            unlistable: false,
            versions: versions(spec, detail, prunes(root)),
            crd: Some(Crd {
                uid: root.text_at(&["metadata", "uid"]).into(),
                generation: match root.at(&["metadata", "generation"]).map(Node::value) {
                    Some(Value::Integer(generation)) => generation,
                    _ => 0,
                },
                confirmation: root.text_at(&["metadata", "annotations", CONFIRM]).into(),
                storage_version: storage_version(spec).unwrap_or_default().into(),
                stored_versions: root
                    .texts_at(&["status", "storedVersions"])
                    .map(String::from)
                    .collect(),
                refusal: refusal(root),
                version_labels: version_labels(root),
                manager: root.get("metadata").and_then(manager),
                bundle_version: bundle_version(root).map(String::from),
                conversion_webhook: spec.text_at(&["conversion", "strategy"]) == "Webhook",
                terminating: root.at(&["metadata", "deletionTimestamp"]).is_some(),
                release_marks: release_marks(root),
                helm_owner: helm_owner(root),
                conversion_service: spec
                    .at(&["conversion", "webhook", "clientConfig", "service"])
                    .and_then(ServiceName::of),
                app: app(root),
                written: last_written(root).into(),
            }),
        })
    }
}

fn name_at(node: Node<'_>, keys: &[&str]) -> Option<String> {
    let name = node.text_at(keys);
    (!name.is_empty()).then(|| name.into())
}

fn versions(spec: Node<'_>, detail: Detail, prunes: bool) -> Vec<Version> {
    let keeps_all = spec.is_true_at(&["preserveUnknownFields"]);
    let mut versions = Vec::new();
    for node in spec.children_at(&["versions"]) {
        let schema = node
            .at(&["schema", "openAPIV3Schema"])
            .filter(|_| detail == Detail::Schemas);
        versions.push(Version {
            name: node.text_at(&["name"]).into(),
            served: node.is_true_at(&["served"]),
            scale: node.at(&["subresources", "scale"]).is_some(),
            status: Some(node.at(&["subresources", "status"]).is_some()),
            deprecated: node.is_true_at(&["deprecated"]),
            defaults: schema.and_then(Defaults::from_schema),
            fields: match schema {
                _ if detail == Detail::Schemas && keeps_all => Some(Arc::new(Fields::open())),
                Some(schema) if prunes => Some(Arc::new(Fields::of(&schema))),
                _ => None,
            },
        });
    }

    // A v1beta1 CRD may have one version and no list, and has its subresources at the top.
    if versions.is_empty()
        && let Some(name) = name_at(spec, &["version"])
    {
        versions.push(Version {
            name,
            served: true,
            ..Version::default()
        });
    }
    for version in &mut versions {
        version.scale |= spec.at(&["subresources", "scale"]).is_some();
        if spec.at(&["subresources", "status"]).is_some() {
            version.status = Some(true);
        }
    }
    versions.sort_by(|a, b| version::compare(&a.name, &b.name));
    // Only a file can have a version twice, and lookups by name find the first.
    versions.dedup_by(|a, b| a.name == b.name);
    versions
}

/// A CRD from before apiextensions.k8s.io/v1 keeps all fields, unless it says otherwise.
fn prunes(root: Node<'_>) -> bool {
    match root.at(&["spec", "preserveUnknownFields"]) {
        Some(setting) => setting.kind() == Type::False,
        None => !root.text_at(&["apiVersion"]).ends_with("/v1beta1"),
    }
}

fn release_marks(root: Node<'_>) -> Vec<(String, Numbers)> {
    let mut marks = Vec::new();
    for mark in root
        .children_at(&["metadata", "labels"])
        .chain(root.children_at(&["metadata", "annotations"]))
    {
        // The version of the tool that wrote the file goes up and down by itself.
        let is_of_project = !mark.key().starts_with("controller-gen.")
            && ["/version", "/bundle-version"]
                .iter()
                .any(|end| mark.key().ends_with(end));
        if is_of_project && let Some(numbers) = mark.as_str().and_then(leading_numbers) {
            marks.push((mark.key().into(), numbers));
        }
    }
    marks
}

fn helm_owner(root: Node<'_>) -> Option<HelmOwner> {
    let annotations = root.at(&["metadata", "annotations"])?;
    Some(HelmOwner {
        release: name_at(annotations, &["meta.helm.sh/release-name"])?,
        namespace: name_at(annotations, &["meta.helm.sh/release-namespace"])?,
        is_kept: annotations.text_at(&["helm.sh/resource-policy"]) == "keep",
    })
}

fn app(root: Node<'_>) -> Option<App> {
    let labels = root.at(&["metadata", "labels"])?;
    Some(App {
        name: name_at(labels, &["app.kubernetes.io/name"])?,
        instance: labels.text_at(&["app.kubernetes.io/instance"]).into(),
    })
}

/// When a client last changed an object, and not only its status. Such times sort as text.
pub fn last_written(object: Node<'_>) -> &str {
    object
        .children_at(&["metadata", "managedFields"])
        .filter(|entry| entry.get("subresource").is_none())
        .map(|entry| entry.text_at(&["time"]))
        .fold(object.text_at(&["metadata", "creationTimestamp"]), Ord::max)
}

fn storage_version(spec: Node<'_>) -> Option<&str> {
    let stored = spec
        .children_at(&["versions"])
        .find(|version| version.is_true_at(&["storage"]))?;
    Some(stored.text_at(&["name"]))
}

fn version_labels(root: Node<'_>) -> BTreeMap<String, String> {
    let mut labels = BTreeMap::new();
    for label in root.children_at(&["metadata", "labels"]) {
        let value = label.as_str().unwrap_or_default();
        if value.split('_').any(version::is_version) {
            labels.insert(label.key().into(), value.into());
        }
    }
    labels
}

fn bundle_version(root: Node<'_>) -> Option<&str> {
    root.children_at(&["metadata", "annotations"])
        .find(|node| node.key().ends_with("/bundle-version"))?
        .as_str()
}

fn failed_condition<'a>(root: Node<'a>, name: &str) -> Option<Node<'a>> {
    let condition = root
        .children_at(&["status", "conditions"])
        .find(|condition| condition.text_at(&["type"]) == name)?;
    (condition.text_at(&["status"]) == "False").then_some(condition)
}

/// A CRD that is still being established is not refused.
fn refusal(root: Node<'_>) -> Option<String> {
    let not_established = failed_condition(root, "Established")?;
    let cause = failed_condition(root, "NamesAccepted").unwrap_or(not_established);
    match cause.text_at(&["reason"]) {
        // `NotAccepted` stays for a moment after a conflict of names has ended.
        "Installing" | "NotAccepted" => None,
        reason => Some(format!("{reason}: {}", cause.text_at(&["message"]))),
    }
}

/// The field managers that have written the CRD itself, not its status.
fn writers(metadata: Node<'_>) -> impl Iterator<Item = &str> {
    metadata
        .children_at(&["managedFields"])
        .filter(|entry| entry.get("subresource").is_none())
        .map(|entry| entry.text_at(&["manager"]))
}

fn provider_mark(metadata: Node<'_>) -> Option<&str> {
    for entry in metadata
        .children_at(&["labels"])
        .chain(metadata.children_at(&["annotations"]))
    {
        if PROVIDER_MARKS
            .iter()
            .any(|mark| entry.key().starts_with(mark))
        {
            return Some(entry.key());
        }
    }
    writers(metadata).find(|writer| PROVIDER_FIELD_MANAGERS.contains(writer))
}

fn manager(metadata: Node<'_>) -> Option<Manager> {
    if let Some(mark) = provider_mark(metadata) {
        return Some(Manager::Provider(mark.into()));
    }
    if let Some(release) = name_at(metadata, &["annotations", "meta.helm.sh/release-name"]) {
        return Some(Manager::HelmRelease(release));
    }
    let controller = writers(metadata).find(|writer| writer.ends_with("-controller"))?;
    Some(Manager::Controller(controller.into()))
}
