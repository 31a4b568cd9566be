//! The parts of a Helm release that are judged. It keeps no values, no Secret and no ConfigMap.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Arc, OnceLock},
};

use super::{HOOK, hooks::Hooks};
use crate::{
    api::Api,
    catalog::{
        ApiService, Backed, CRD, Catalog, Crd, CrdChange, Detail, Kind, ObjectCount, ServiceName,
        Transition,
    },
    document::{Document, Node},
    knowledge::{RuleSet, is_workload},
    rbac::{Accounts, Rights, Roles},
    references::{Holder, containers},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operation {
    #[default]
    Install,
    Upgrade,
    Rollback,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
pub enum Store {
    #[default]
    Secret,
    ConfigMap,
}

impl Store {
    pub fn kind(self) -> &'static str {
        self.into()
    }
}

/// What runs Helm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deployer {
    /// The deployer is assumed to be somebody who can run commands.
    #[default]
    Anybody,
    /// A HelmRelease that says nothing of CRDs in an upgrade.
    FluxByDefault,
    /// A HelmRelease with a policy for them, or of which only the record is known.
    FluxByPolicy,
    /// nelm, also in werf. It applies `crds/` after the record, in an upgrade too.
    Nelm,
}

impl Deployer {
    pub fn is_flux(self) -> bool {
        matches!(self, Self::FluxByDefault | Self::FluxByPolicy)
    }
}

/// What becomes of the CRDs in a chart's `crds/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrdPolicy {
    Skip,
    /// Only the CRDs that the cluster lacks are applied.
    Create,
    CreateReplace,
}

/// When Helm applies an object.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Turn {
    HookBefore,
    Manifest,
    HookAfter,
    /// A hook of another command, or a test.
    Never,
}

impl Turn {
    fn of(object: Holder<'_>, operation: Operation) -> Self {
        let events = object.annotation_text(HOOK);
        let (before, after) = match operation {
            Operation::Install => ("pre-install", "post-install"),
            Operation::Upgrade => ("pre-upgrade", "post-upgrade"),
            Operation::Rollback => ("pre-rollback", "post-rollback"),
        };
        if events.is_empty() {
            Self::Manifest
        } else if events.split(',').any(|event| event.trim() == before) {
            Self::HookBefore
        } else if events.split(',').any(|event| event.trim() == after) {
            Self::HookAfter
        } else {
            Self::Never
        }
    }
}

/// A file in the chart's `crds/`, which `helm upgrade` never applies.
#[derive(Debug)]
pub struct CrdFile {
    /// The path is relative to the chart, such as `crds/a.yaml`.
    pub path: String,
    pub crds: Vec<Arc<Kind>>,
}

/// What the cluster has under the name of an object of the release.
#[derive(Debug, Default)]
pub enum LiveObject {
    /// The object does not exist, or was not looked up.
    #[default]
    Absent,
    Present(Document),
    Unreadable,
}

/// An object of the release that the webhook would be asked about.
#[derive(Debug)]
pub struct ReleaseObject {
    api: Api,
    document: Document,
    turn: Turn,
    pub live: LiveObject,
    pub is_from_subchart: bool,
    /// Its place in [`Release::objects`].
    pub index: usize,
}

impl ReleaseObject {
    pub fn holder(&self) -> Holder<'_> {
        Holder {
            api: self.api.borrowed(),
            root: self.document.root(),
        }
    }

    /// Whether Helm applies it before or after the manifest.
    pub fn is_hook(&self) -> bool {
        self.turn != Turn::Manifest
    }

    /// Whether it is a Deployment, a StatefulSet or a DaemonSet of the manifest.
    pub fn is_workload(&self) -> bool {
        !self.is_hook() && is_workload(self.api.borrowed())
    }

    /// Returns the namespace that the object will be in, which is empty for a cluster-scoped object.
    pub fn namespace<'a>(&'a self, release_namespace: &'a str, catalog: &Catalog) -> &'a str {
        self.holder().namespace_in(release_namespace, catalog)
    }
}

pub fn images_of(workload: Node<'_>) -> BTreeSet<&str> {
    containers(workload)
        .map(|container| container.text_at(&["image"]))
        .collect()
}

#[derive(Debug)]
struct ManifestCrd {
    kind: Arc<Kind>,
    ignored: String,
}

/// One install, upgrade or rollback, before Helm has changed anything.
#[derive(Debug, Default)]
pub struct Release {
    pub name: String,
    /// The namespace is empty if it is not certain which of a cluster's releases this is.
    pub namespace: String,
    pub operation: Operation,
    /// Helm 4 applies on the server, and fails on a field that Helm 3 would lose.
    pub refuses_unknown_fields: bool,
    pub deployer: Deployer,
    pub chart: String,
    pub chart_version: String,
    /// Whether the record has [`super::ALLOW_LABEL`], for just the findings that deny it.
    pub has_allow_label: bool,
    /// A record lacks the `crds/` of subcharts. This is false if `gvkguard helm` has compared those.
    pub may_hide_crds: bool,
    pub objects: Vec<ReleaseObject>,
    pub crd_files: Vec<CrdFile>,
    /// The service accounts as they are in the cluster, if the roles could be read.
    pub live_accounts: Option<Arc<Accounts>>,
    /// The names of the CRDs that have objects, of those that its roles stop watching.
    pub abandoned_crds: BTreeSet<String>,
    /// Whether each workload exists with the same images. Only the cluster can tell.
    pub already_runs: bool,
    /// The keys are the names of the CRDs that the cluster was asked about.
    pub counts: HashMap<String, ObjectCount>,
    manifest_crds: BTreeMap<String, ManifestCrd>,
    /// The group versions of its APIServices.
    extensions: BTreeSet<String>,
    api_services: Vec<ApiService>,
    /// A Service that names no namespace has an empty namespace here.
    services: BTreeSet<ServiceName>,
    pub(super) roles: Roles,
    pub(super) rights: OnceLock<Rights>,
    pub(super) accounts: OnceLock<Accounts>,
    hooks: Hooks,
}

impl Release {
    pub fn new(name: String, operation: Operation) -> Self {
        Self {
            name,
            operation,
            ..Self::default()
        }
    }

    pub fn add_chart_crd(&mut self, path: &str, crd: Arc<Kind>) {
        match self.crd_files.last_mut() {
            Some(file) if file.path == path => file.crds.push(crd),
            _ => self.crd_files.push(CrdFile {
                path: path.into(),
                crds: vec![crd],
            }),
        }
    }

    /// Whether [`Self::add`] keeps this object, to be judged with the release.
    pub fn keeps(&self, object: Holder<'_>, rules: &RuleSet) -> bool {
        rules.is_holder(object.api) && Turn::of(object, self.operation) != Turn::Never
    }

    pub fn add(&mut self, object: Holder<'_>, rules: &RuleSet) {
        let turn = Turn::of(object, self.operation);
        match turn {
            Turn::Manifest => self.note_in_manifest(object),
            Turn::HookBefore => self.hooks.note(object),
            Turn::HookAfter | Turn::Never => {}
        }
        if self.keeps(object, rules)
            && let Some(document) = object.root.to_document()
        {
            self.objects.push(ReleaseObject {
                api: object.api.owned(),
                document,
                turn,
                live: LiveObject::Absent,
                is_from_subchart: false,
                index: self.objects.len(),
            });
        }
    }

    fn note_in_manifest(&mut self, object: Holder<'_>) {
        // See internal/postrender/origin_labels.go in fluxcd/helm-controller.
        if object
            .root
            .at(&["metadata", "labels", "helm.toolkit.fluxcd.io/name"])
            .is_some()
        {
            self.deployer = Deployer::FluxByPolicy;
        }
        self.roles.see(object);
        match object.api.kind {
            "ClusterRoleBinding" => self.hooks.note(object),
            "Service" => self.services.extend(object.service_name()),
            _ if object.api.is_same_kind(CRD) => {
                if let Some(kind) = Kind::from_crd(object.root, Detail::Schemas) {
                    let crd = ManifestCrd {
                        kind: Arc::new(kind),
                        ignored: object.ignored().into(),
                    };
                    self.manifest_crds.insert(crd.kind.resource(), crd);
                }
            }
            _ if let Some(api_version) = object.served_extension() => {
                self.extensions.insert(api_version);
                self.api_services.extend(ApiService::of(object.root));
            }
            _ => {}
        }
    }

    /// Fills in what the API server will, by the manifest's own CRDs or else by `catalog`.
    pub fn fill_in_defaults(&mut self, catalog: &Catalog) {
        for object in &mut self.objects {
            let (api, root) = (object.api.borrowed(), object.document.root());
            let mut own_crds = self.manifest_crds.values();
            let filled_in = match own_crds.find(|crd| crd.kind.at("").is_same_kind(api)) {
                Some(crd) => crd.kind.with_defaults(api.version, root),
                None => catalog.with_defaults(api, root),
            };
            if let Some(document) = filled_in {
                object.document = document;
            }
        }
    }

    /// The Deployments, StatefulSets and DaemonSets of its manifest.
    pub fn workloads(&self) -> impl Iterator<Item = &ReleaseObject> {
        self.objects.iter().filter(|object| object.is_workload())
    }

    /// Whether the manifest has the CRD of that name, which Helm then does upgrade.
    pub fn has_in_manifest(&self, crd: &str) -> bool {
        self.manifest_crds.contains_key(crd)
    }

    /// Whether the manifest or a hook has the CRD of that name, so that its copy in `crds/` does not matter.
    pub fn applies_crd(&self, crd: &str) -> bool {
        self.has_in_manifest(crd) || self.hooks.crds.contains(crd)
    }

    /// Whether a copy of the kind's CRD is in sight.
    pub fn has_crd(&self, group: &str, plural: &str) -> bool {
        self.all_crds()
            .any(|crd| crd.group == group && crd.plural == plural)
    }

    /// The conversion webhooks and APIServices that it applies, and whose Service it does not.
    pub fn without_own_service(&self) -> Vec<Backed<'_>> {
        let is_applied = |crd: &&Arc<Kind>| {
            self.operation == Operation::Install || self.has_in_manifest(&crd.resource())
        };
        let crds = self
            .all_crds()
            .filter(is_applied)
            .filter_map(|crd| Backed::of_crd(crd));
        let may_be_patched = self.rights().allow_on_crds("patch");
        let all = crds.chain(self.api_services.iter().map(Backed::ApiService));
        all.filter(|backed| {
            !backed
                .service()
                .is_among(&self.services, &self.namespace, may_be_patched)
        })
        .collect()
    }

    /// The file in `crds/` that would serve this API.
    pub fn supplier(&self, api: Api<&str>) -> Option<&CrdFile> {
        self.crd_files.iter().find(|file| {
            file.crds.iter().any(|kind| {
                kind.served_names()
                    .any(|version| api.covers(kind.at(version)))
            })
        })
    }

    /// Every CRD that comes with the chart, in `crds/` or in the manifest.
    pub fn all_crds(&self) -> impl Iterator<Item = &Arc<Kind>> {
        let in_manifest = self.manifest_crds.values().map(|crd| &crd.kind);
        self.crd_files
            .iter()
            .flat_map(|file| &file.crds)
            .chain(in_manifest)
    }

    /// The file in `crds/` whose CRD has this field of an object.
    pub fn supplier_of_field(&self, object: Holder<'_>, field: Node<'_>) -> Option<&CrdFile> {
        for file in &self.crd_files {
            let in_chart = file
                .crds
                .iter()
                .find(|kind| kind.at("").is_same_kind(object.api));
            if let Some(kind) = in_chart
                && !self.has_in_manifest(&kind.resource())
                && kind
                    .fields(object.api.version)
                    .is_some_and(|fields| fields.keeps(field, object.root))
            {
                return Some(file);
            }
        }
        None
    }

    /// The cluster's CRDs that belong to this release, have left its manifest, and are not kept.
    fn crds_to_delete<'a>(&self, catalog: &'a Catalog) -> Vec<&'a Arc<Kind>> {
        let mut kinds = Vec::new();
        for kind in &catalog.inventory().kinds {
            let Some(Crd {
                helm_owner: Some(owner),
                terminating: false,
                ..
            }) = &kind.crd
            else {
                continue;
            };
            let is_ours = owner.release == self.name && owner.namespace == self.namespace;
            if is_ours
                && !owner.is_kept
                && self.operation != Operation::Install
                && !self.has_in_manifest(&kind.resource())
            {
                kinds.push(kind);
            }
        }
        kinds
    }

    /// The names of the cluster's CRDs whose schemas bear on this release.
    pub fn schemas_needed(&self, catalog: &Catalog) -> BTreeSet<String> {
        let mut kinds: Vec<&Arc<Kind>> = self
            .all_crds()
            .filter_map(|crd| catalog.resource(&crd.resource()))
            .collect();
        for object in &self.objects {
            kinds.extend(catalog.kinds(&object.api.group, &object.api.kind));
        }
        kinds
            .into_iter()
            .filter(|kind| kind.crd.is_some())
            .map(|kind| kind.resource())
            .collect()
    }

    /// The manifest's object that Helm will write over a stored one.
    pub fn new_copy_of(&self, stored: Holder<'_>) -> Option<Holder<'_>> {
        let mut objects = self.objects.iter().map(ReleaseObject::holder);
        objects.find(|object| {
            let is_in_place = match (object.metadata("namespace"), stored.metadata("namespace")) {
                (_, "") => true,
                ("", namespace) => namespace == self.namespace,
                (own, namespace) => own == namespace,
            };
            object.api.is_same_kind(stored.api)
                && object.metadata("name") == stored.metadata("name")
                && is_in_place
        })
    }

    fn change(&self, before: &Arc<Kind>, after: Option<&Arc<Kind>>) -> CrdChange {
        let name = before.resource();
        let mut change = CrdChange::new(before.clone(), after.cloned());
        change.helm_release.clone_from(&self.name);
        change.count = self.counts.get(&name).cloned().unwrap_or_default();
        change
    }

    /// What applying one of its CRDs would change, if the cluster has that CRD already.
    pub fn change_by(&self, crd: &Arc<Kind>, catalog: &Catalog) -> Option<CrdChange> {
        Some(self.change(catalog.resource(&crd.resource())?, Some(crd)))
    }

    /// What the manifest's own CRDs and APIServices make of a cluster. Helm deletes last, so a CRD
    /// that leaves the release is among the changes, and still served.
    pub fn transition<'a>(&self, catalog: &'a Catalog) -> Transition<'a> {
        let mut changes = Vec::new();
        for crd in self.manifest_crds.values() {
            if let Some(mut change) = self.change_by(&crd.kind, catalog) {
                change.ignored.clone_from(&crd.ignored);
                changes.push(change);
            }
        }
        for kind in self.crds_to_delete(catalog) {
            changes.push(self.change(kind, None));
        }
        let mut crds = Vec::new();
        if self.applies_crd_files() {
            crds.extend(self.crd_files.iter().flat_map(|file| file.crds.clone()));
        }
        crds.extend(self.manifest_crds.values().map(|crd| crd.kind.clone()));
        let is_served_as_before = crds.is_empty() && self.extensions.is_empty();
        let after = (!is_served_as_before).then(|| catalog.inventory_with(crds, &self.extensions));
        Transition::new(catalog, after, changes)
    }

    /// Whether the chart's `crds/` is applied between the record and the manifest: by the deployer, or
    /// by a hook that has been given the right to write CRDs for that.
    pub fn applies_crd_files(&self) -> bool {
        self.deployer == Deployer::Nelm || self.hooks.apply_crds()
    }

    /// Whether anything looks as if it writes CRDs before the manifest, such as those of subcharts.
    pub fn may_write_crds_first(&self) -> bool {
        self.applies_crd_files() || self.hooks.may_apply_crds(self.rights())
    }
}
