//! Finds what the flags say to check against: snapshots, a live cluster, or a release of Kubernetes.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use super::{Check, Target};
use crate::{
    catalog::{Catalog, CustomKinds, Detail, Inventory, Kind, history},
    cluster::{Cluster, Connection, mirror::Mirror, releases::Destination},
    judge::{Config, View},
    report::text,
    sources::{bundle::Bundle, files},
};

/// What all targets share.
struct Common<'c, 'a> {
    check: &'c Check,
    bundle: &'a Bundle<'a>,
    config: &'c Config,
    /// From `--crds`.
    installed: Vec<Arc<Kind>>,
}

impl Check {
    /// With notes on what they cannot tell.
    pub(super) async fn targets<'a>(
        &self,
        bundle: &'a Bundle<'a>,
        config: &Config,
        connection: &Connection,
    ) -> anyhow::Result<(Vec<Target<'a>>, Vec<String>)> {
        let common = Common {
            check: self,
            bundle,
            config,
            installed: files::read_crds(&self.crds)?,
        };
        if !self.snapshot.is_empty() {
            return common.snapshots();
        }
        let cluster = match self.kube_version {
            Some(_) => None,
            None => connection.find().await?,
        };
        let (target, notes) = match cluster {
            Some(cluster) => common.live(&cluster).await?,
            None => common.offline(),
        };
        Ok((vec![target], notes))
    }
}

impl<'a> Common<'_, 'a> {
    fn target(&self, name: Option<String>, mut view: View, default_namespace: &str) -> Target<'a> {
        view.catalog = view.catalog.with_crds(self.installed.clone());
        let namespace = self.check.namespace.as_deref().unwrap_or(default_namespace);
        let mut target = Target::new(
            view,
            namespace,
            self.bundle,
            self.check.helm_command(),
            self.config,
        );
        target.name = name;
        target
    }

    fn snapshots(&self) -> anyhow::Result<(Vec<Target<'a>>, Vec<String>)> {
        let (mut targets, mut notes) = (Vec::new(), Vec::new());
        for file in snapshot_files(&self.check.snapshot)? {
            let mut snapshot = files::read_snapshot(&file)?;
            if let Some(minor) = self.check.kube_version {
                snapshot.inventory = history::moved_to(&snapshot.inventory, minor);
            }
            // Contexts are often all called the same, and files cannot be.
            let name = file.display().to_string();
            if !snapshot.has_fields {
                notes.push(format!("{} is a snapshot of version 1, so fields went unchecked, and so did the CRDs that Helm would delete. Take it again.", text::escape(&name)));
            }
            let mut target = self.target(Some(name), snapshot.into_view(), "default");
            notes.extend(leave_services_unchecked(&mut target));
            notes.extend(release_elsewhere(&target));
            targets.push(target);
        }
        notes.dedup();
        Ok((targets, notes))
    }

    async fn live(&self, cluster: &Cluster) -> anyhow::Result<(Target<'a>, Vec<String>)> {
        let (view, forbidden) = Mirror::read_once(cluster, Detail::Schemas).await?;
        let mut notes = Vec::new();
        for error in forbidden {
            notes.push(format!(
                "Some detail is missing: {}",
                text::escape(&error.to_string())
            ));
        }

        let mut target = self.target(
            Some(cluster.name.clone()),
            view,
            cluster.client.default_namespace(),
        );
        for (_, change) in &mut target.changes {
            change.population = cluster.population_for(change).await;
        }
        keep_missing_services(&mut target, cluster, &mut notes).await;
        notes.extend(release_elsewhere(&target));
        let suspects = match &target.helm {
            Some((rendering, view)) => target
                .judge(self.config, view, &target.namespace)
                .suspects(&rendering.release),
            None => BTreeSet::new(),
        };
        if let Some((rendering, _)) = &mut target.helm {
            let destination = Destination {
                cluster,
                catalog: &target.before.catalog,
                namespace: &target.namespace,
                deadline: None,
            };
            if let Err(error) = destination.survey(&mut rendering.release, &suspects).await {
                notes.push(format!(
                    "What of the release already runs is not known: {}",
                    text::escape(&error.to_string())
                ));
            }
        }
        Ok((target, notes))
    }

    fn offline(&self) -> (Target<'a>, Vec<String>) {
        let mut notes = Vec::new();
        let minor = self
            .check
            .kube_version
            .unwrap_or_else(history::newest_minor);
        if self.check.kube_version.is_none() {
            notes.push(format!("No kubeconfig was found, so this is checked against the built-in APIs of Kubernetes 1.{minor}."));
        }
        let mut custom_kinds = CustomKinds::FromCrds;
        if self.check.crds.is_empty() {
            custom_kinds = CustomKinds::Unknown;
            notes.push("Custom API groups are unknown offline, and are not checked unless the input has their CRDs: pass --crds.".into());
        }
        let catalog = Catalog::new(Inventory {
            custom_kinds,
            ..history::inventory(minor)
        });
        let mut target = self.target(
            None,
            View {
                catalog,
                ..View::default()
            },
            "default",
        );
        notes.extend(leave_services_unchecked(&mut target));
        (target, notes)
    }
}

/// A note if CRDs belong to a release of the given name in another namespace, and none to this one.
fn release_elsewhere(target: &Target<'_>) -> Option<String> {
    let release = &target.helm.as_ref()?.0.release;
    let namespaces: BTreeSet<&str> = target
        .before
        .catalog
        .inventory()
        .kinds
        .iter()
        .filter_map(|kind| kind.crd.as_ref()?.helm_owner.as_ref())
        .filter(|owner| owner.release == release.name)
        .map(|owner| owner.namespace.as_str())
        .collect();
    let elsewhere = namespaces.first()?;
    (!namespaces.contains(release.namespace.as_str())).then(|| format!(
        "Release {} has CRDs in the cluster. To check what Helm would delete, add --release {0} --namespace {}.",
        text::clean(&release.name), text::clean(elsewhere)))
}

/// Only a live cluster tells whether a Service that the input lacks exists. Returns a note.
fn leave_services_unchecked(target: &mut Target<'_>) -> Option<String> {
    let names: Vec<String> = target
        .without_service
        .drain(..)
        .map(|crd| crd.kind.resource())
        .collect();
    (!names.is_empty()).then(|| {
        format!(
            "The input lacks the conversion Service of {}. Without a cluster, that went unchecked.",
            text::list(names.iter().map(String::as_str))
        )
    })
}

/// Leaves the CRDs whose Service the cluster lacks too.
async fn keep_missing_services(
    target: &mut Target<'_>,
    cluster: &Cluster,
    notes: &mut Vec<String>,
) {
    let crds = target.without_service.iter();
    let named = crds
        .filter_map(|crd| crd.kind.conversion_service())
        .collect();
    let missing = cluster.missing_services(named, notes).await;
    target.without_service.retain(|crd| {
        crd.kind
            .conversion_service()
            .is_some_and(|service| missing.contains(service))
    });
}

/// A folder stands for its `.json` files.
fn snapshot_files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let Ok(folder) = path.read_dir() else {
            files.push(path.clone());
            continue;
        };
        let mut found = Vec::new();
        for entry in folder {
            found.push(entry?.path());
        }
        found.retain(|file| file.extension().is_some_and(|end| end == "json"));
        anyhow::ensure!(!found.is_empty(), "{} has no .json file", path.display());
        found.sort();
        files.extend(found);
    }
    Ok(files)
}
