//! The few facts about a Helm release that the guard needs. It keeps no values and no Secret.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde_json::json;

use crate::{
    api::Api,
    catalog::{CRD, Kind},
    document::{Node, stream::Object},
    engine::IGNORE,
    references::{REQUIRES, containers, is_workload},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Operation {
    #[default]
    Install,
    Upgrade,
    #[value(skip)]
    Rollback,
}

#[derive(Debug)]
pub struct CrdFile {
    /// Inside the chart, such as `crds/a.yaml`.
    pub path: String,
    pub crds: Vec<Arc<Kind>>,
}

#[derive(Debug)]
pub struct Workload {
    kind: String,
    /// Empty for the release's own.
    pub namespace: String,
    pub name: String,
    pub images: BTreeSet<String>,
    /// JSON with just the fields that state requirements.
    pub(super) outline: String,
}

impl Workload {
    pub fn api(&self) -> Api<&str> {
        Api {
            group: "apps",
            version: "v1",
            kind: &self.kind,
        }
    }
}

pub fn images_of(workload: Node<'_>) -> BTreeSet<String> {
    containers(workload)
        .map(|container| container.text_at(&["image"]).into())
        .collect()
}

/// One RBAC rule.
#[derive(Debug)]
struct Grant {
    groups: Vec<String>,
    resources: Vec<String>,
    writes: bool,
}

impl Grant {
    fn covers(&self, group: &str, plural: &str) -> bool {
        let has =
            |names: &[String], wanted: &str| names.iter().any(|name| name == wanted || name == "*");
        has(&self.groups, group) && has(&self.resources, plural)
    }
}

#[derive(Debug, Default)]
pub struct Release {
    pub name: String,
    pub operation: Operation,
    pub chart: String,
    pub chart_version: String,
    pub is_allowed_by_label: bool,
    /// Whether each workload exists with the same images. Only the cluster can tell.
    pub already_runs: bool,
    pub workloads: Vec<Workload>,
    pub crd_files: Vec<CrdFile>,
    pub(super) manifest_crds: BTreeMap<String, Arc<Kind>>,
    grants: Vec<Grant>,
    has_crd_hook: bool,
    has_pod_hook: bool,
    may_write_crds: bool,
}

impl Release {
    pub fn new(name: String, operation: Operation) -> Self {
        Self {
            name,
            operation,
            ..Self::default()
        }
    }

    /// Adds a CRD from the chart's `crds/`.
    pub fn add_chart_crd(&mut self, path: &str, crd: Arc<Kind>) {
        match self.crd_files.last_mut().filter(|file| file.path == path) {
            Some(file) => file.crds.push(crd),
            None => self.crd_files.push(CrdFile {
                path: path.into(),
                crds: vec![crd],
            }),
        }
    }

    /// Adds a rendered object, which may be a hook.
    pub fn add(&mut self, object: Object<'_>) {
        let (api, root) = (Api::new(object.api_version, object.kind), object.root);
        let events = root.text_at(&["metadata", "annotations", "helm.sh/hook"]);
        let before = if self.operation == Operation::Install {
            "pre-install"
        } else {
            "pre-upgrade"
        };
        let runs_before = events.split(',').any(|event| event.trim() == before);
        let is_crd = (api.group, api.kind) == (CRD.group, CRD.kind);
        match api.kind {
            _ if !events.is_empty() && !runs_before => {}
            "Role" | "ClusterRole" => self.add_grants(root, runs_before),
            "ClusterRoleBinding" => {
                self.may_write_crds |= root.text_at(&["roleRef", "name"]) == "cluster-admin"
            }
            _ if runs_before && is_crd => self.has_crd_hook = true,
            "Job" | "Pod" if runs_before => {
                self.has_pod_hook = true;
                // Its rights may come from outside the release.
                self.may_write_crds |= root.text_at(&["metadata", "name"]).contains("crd");
            }
            _ if is_crd => self
                .manifest_crds
                .extend(Kind::from_crd(root, false).map(|crd| (crd.resource(), Arc::new(crd)))),
            _ if is_workload(api) && !runs_before => self.add_workload(api.kind, root),
            _ => {}
        }
    }

    fn add_grants(&mut self, role: Node<'_>, is_hook: bool) {
        for rule in role.children_at(&["rules"]) {
            let list = |key| rule.texts_at(&[key]).map(String::from).collect();
            let writes = rule
                .texts_at(&["verbs"])
                .any(|verb| matches!(verb, "*" | "create" | "update" | "patch"));
            let grant = Grant {
                groups: list("apiGroups"),
                resources: list("resources"),
                writes,
            };
            self.may_write_crds |=
                grant.writes && grant.covers(CRD.group, "customresourcedefinitions");
            if !is_hook {
                self.grants.push(grant);
            }
        }
    }

    fn add_workload(&mut self, kind: &str, root: Node<'_>) {
        let annotation = |holder: Option<Node<'_>>, key| {
            json!(holder.map(|node| node.text_at(&["metadata", "annotations", key])))
        };
        let images = images_of(root);
        let containers: Vec<_> = images
            .iter()
            .map(|image| json!({ "image": image }))
            .collect();
        let outline = json!({
            "metadata": {"annotations": {REQUIRES: annotation(Some(root), REQUIRES), IGNORE: annotation(Some(root), IGNORE)}},
            "spec": {"template": {
                "metadata": {"annotations": {REQUIRES: annotation(root.at(&["spec", "template"]), REQUIRES)}},
                "spec": {"containers": containers},
            }},
        });
        let [namespace, name] =
            ["namespace", "name"].map(|key| root.text_at(&["metadata", key]).into());
        self.workloads.push(Workload {
            kind: kind.into(),
            namespace,
            name,
            images,
            outline: outline.to_string(),
        });
    }

    pub(super) fn grants(&self, kind: &Kind) -> bool {
        self.grants
            .iter()
            .any(|grant| grant.covers(&kind.group, &kind.plural))
    }

    pub(super) fn hook_may_write_crds(&self) -> bool {
        self.has_crd_hook || self.has_pod_hook && self.may_write_crds
    }
}
