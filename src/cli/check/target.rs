//! The clusters that the input is checked against, each as it would be with the input's CRDs.

use std::path::PathBuf;

use super::{Bundle, Check, bundle::InputCrd};
use crate::{
    api::Api,
    catalog::{CRD, Catalog, CustomKinds, Inventory, history},
    cli::{input, read_snapshot},
    cluster::{
        ConnectOptions,
        holders::already_runs,
        mirror::{Mirror, View},
    },
    guards::helm::{Operation, Release},
    report::text,
};

pub struct Target {
    /// None for a plain Kubernetes release.
    pub name: Option<String>,
    pub before: Catalog,
    pub after: View,
    pub namespace: String,
    pub release: Option<Release>,
    helm_upgrades_on_install: bool,
}

impl Target {
    pub fn new(
        name: Option<String>,
        view: View,
        namespace: &str,
        bundle: &Bundle<'_>,
        helm_upgrades_on_install: bool,
    ) -> Self {
        let (before, release, namespace) = (view.catalog, bundle.release(), namespace.into());
        let mut target = Self {
            name,
            before,
            after: View::default(),
            namespace,
            release,
            helm_upgrades_on_install,
        };
        let crds = bundle
            .crds
            .iter()
            .filter(|crd| target.applies(crd))
            .map(|crd| crd.kind.clone());
        let mut after = target.before.inventory().clone().with_crds(crds);
        after.unanswered.extend(
            bundle
                .extensions
                .iter()
                .filter(|name| !target.before.serves(Api::new(name, "")))
                .cloned(),
        );
        let mut modes = view.namespace_modes.unwrap_or_default();
        modes.extend(bundle.namespace_modes.clone());
        target.after = View {
            catalog: Catalog::new(after),
            namespace_modes: Some(modes),
        };
        target
    }

    /// Whether a CRD of the input would reach the cluster.
    pub fn applies(&self, crd: &InputCrd<'_>) -> bool {
        let is_applied_by_helm = match self
            .release
            .as_ref()
            .filter(|_| crd.chart_file.is_some())
            .map(|release| release.operation)
        {
            None => true,
            Some(Operation::Install) => {
                self.helm_upgrades_on_install
                    || self.before.resource(&crd.kind.resource()).is_none()
            }
            Some(_) => false,
        };
        is_applied_by_helm && self.before.serves(Api::new(&crd.api_version, CRD.kind))
    }
}

impl Check {
    fn snapshot_files(&self) -> anyhow::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.snapshot {
            let Ok(folder) = path.read_dir() else {
                files.push(path.clone());
                continue;
            };
            let mut found: Vec<PathBuf> = folder
                .map(|entry| entry.map(|entry| entry.path()))
                .collect::<Result<_, _>>()?;
            found.retain(|file| file.extension().is_some_and(|end| end == "json"));
            anyhow::ensure!(!found.is_empty(), "{} has no .json file", path.display());
            found.sort();
            files.extend(found);
        }
        Ok(files)
    }

    pub(super) async fn targets(
        &self,
        bundle: &Bundle<'_>,
        connect: &ConnectOptions,
        notes: &mut Vec<String>,
    ) -> anyhow::Result<Vec<Target>> {
        let crds = input::read_crds(&self.crds)?;
        let target = |name, mut view: View, namespace: &str| {
            view.catalog = Catalog::new(view.catalog.inventory().clone().with_crds(crds.clone()));
            Target::new(
                name,
                view,
                self.namespace.as_deref().unwrap_or(namespace),
                bundle,
                self.helm_version >= 4,
            )
        };
        if !self.snapshot.is_empty() {
            // Contexts are often all called the same, and files cannot be.
            let of_file = |file: &PathBuf| {
                Ok(target(
                    Some(file.display().to_string()),
                    View::of_snapshot(&read_snapshot(file)?),
                    "default",
                ))
            };
            return self.snapshot_files()?.iter().map(of_file).collect();
        }
        let cluster = if self.kube_version.is_none() {
            connect.find().await?
        } else {
            None
        };
        if let Some(cluster) = cluster {
            let (view, forbidden) = Mirror::read_once(&cluster, true).await?;
            notes.extend(forbidden.iter().map(|error| {
                format!(
                    "Some detail is missing: {}",
                    text::escape(&error.to_string())
                )
            }));
            let mut target = target(
                Some(cluster.name.clone()),
                view,
                cluster.client.default_namespace(),
            );
            if let Some(release) = &mut target.release {
                release.already_runs =
                    already_runs(&cluster, &target.before, release, &target.namespace)
                        .await
                        .unwrap_or(false);
            }
            return Ok(vec![target]);
        }
        let minor = self.kube_version.unwrap_or_else(history::newest_minor);
        if self.kube_version.is_none() {
            notes.push(format!(
                "No kubeconfig was found, so this is checked against the built-in APIs of Kubernetes 1.{minor}."
            ));
        }
        if self.crds.is_empty() {
            notes.push("Custom API groups are unknown offline, and are not checked unless the input has their CRDs: pass --crds.".into());
        }
        let custom_kinds = if self.crds.is_empty() {
            CustomKinds::Unknown
        } else {
            CustomKinds::FromCrds
        };
        let catalog = Catalog::new(Inventory {
            custom_kinds,
            ..history::inventory(minor)
        });
        Ok(vec![target(
            None,
            View {
                catalog,
                namespace_modes: None,
            },
            "default",
        )])
    }
}
