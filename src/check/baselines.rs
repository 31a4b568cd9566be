//! Finds what the flags say to check against: snapshots, a live cluster, or a release of Kubernetes.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{options::Options, stored, target::Target};
use crate::{
    catalog::{Catalog, CustomKinds, Detail, Inventory, Kind, history},
    cluster::{Cluster, mirror::Mirror, releases::Destination},
    judge::{ArgoCluster, View},
    rbac::Accounts,
    render::{CLUSTER_LABEL, cluster_in},
    report::{ClusterFlags, text},
    sources::files,
};

/// A baseline is a cluster as it is before any of the input is applied.
pub(super) struct Baseline {
    /// This is None for a plain Kubernetes release.
    pub name: Option<String>,
    pub view: View,
    /// Objects that name no namespace get this one.
    pub namespace: String,
    /// No cluster is configured and none was named, so the newest Kubernetes stands in.
    pub is_guess: bool,
    /// This is None for a plain Kubernetes release.
    flags: Option<ClusterFlags>,
    cluster: Option<Cluster>,
    accounts: Option<Arc<Accounts>>,
}

pub(super) struct Baselines<'a> {
    options: &'a Options<'a>,
    /// These CRDs come from `--crds`.
    installed: Vec<Arc<Kind>>,
    pub notes: Vec<String>,
}

impl<'a> Baselines<'a> {
    pub fn new(options: &'a Options<'a>) -> anyhow::Result<Self> {
        Ok(Self {
            options,
            installed: files::read_crds(options.crds)?,
            notes: Vec::new(),
        })
    }

    fn baseline(&self, name: Option<String>, mut view: View, cluster: Option<Cluster>) -> Baseline {
        view.catalog = view.catalog.with_crds(self.installed.clone());
        let of_context = cluster
            .as_ref()
            .map(|cluster| cluster.client.default_namespace());
        let namespace = self.options.namespace.or(of_context).unwrap_or("default");
        Baseline {
            flags: name.as_ref().map(|_| ClusterFlags::unknown()),
            is_guess: name.is_none()
                && self.options.kube_version.is_none()
                && self.options.base.is_none(),
            name,
            view,
            namespace: namespace.into(),
            cluster,
            accounts: None,
        }
    }

    /// Reads a folder's own snapshots, or else those of the flags, or else the kubeconfig's cluster.
    pub async fn of(&mut self, own_snapshots: Option<&Path>) -> anyhow::Result<Vec<Baseline>> {
        if let Some(path) = own_snapshots {
            return self.snapshots(&[path.into()]);
        }
        if !self.options.snapshots.is_empty() {
            return self.snapshots(self.options.snapshots);
        }
        let connection = &self.options.connection;
        let cluster = match self.options.kube_version {
            Some(_) => None,
            None => connection.find().await?,
        };
        Ok(vec![match cluster {
            Some(cluster) => Baseline {
                flags: Some(connection.flags_for(&cluster)),
                ..self.live(cluster).await?
            },
            None => self.offline(),
        }])
    }

    /// A folder stands for its `.json` files.
    fn snapshots(&mut self, paths: &[PathBuf]) -> anyhow::Result<Vec<Baseline>> {
        let mut baselines = Vec::new();
        for path in paths {
            for file in snapshot_files(path)? {
                baselines.push(self.snapshot(&file)?);
            }
        }
        Ok(baselines)
    }

    /// Reads what each snapshot of the flags and of the config file serves, whatever `--kube-version` says.
    pub fn as_they_are(&self) -> anyhow::Result<Vec<Catalog>> {
        let by_flags = self.options.snapshots.iter().map(PathBuf::as_path);
        let mut catalogs = Vec::new();
        for path in by_flags.chain(self.options.folders.choices().into_iter().flatten()) {
            for file in snapshot_files(path)? {
                let catalog = files::read_snapshot(&file)?.into_view().catalog;
                catalogs.push(catalog.with_crds(self.installed.clone()));
            }
        }
        Ok(catalogs)
    }

    fn snapshot(&mut self, file: &Path) -> anyhow::Result<Baseline> {
        let mut snapshot = files::read_snapshot(file)?;
        if let Some(minor) = self.options.kube_version {
            snapshot.inventory = history::moved_to(&snapshot.inventory, minor);
        }
        // Contexts are often all called the same, and files cannot be.
        let name = file.display().to_string();
        if let Some(shortfall) = snapshot.shortfall() {
            self.notes.push(format!(
                "{} is a snapshot of version {}, so {shortfall}. Take it again.",
                text::escape(&name),
                snapshot.version
            ));
        }
        Ok(self.baseline(Some(name), snapshot.into_view(), None))
    }

    async fn live(&mut self, cluster: Cluster) -> anyhow::Result<Baseline> {
        let (view, mut forbidden) = Mirror::read_once(&cluster, Detail::Schemas).await?;
        let accounts = cluster
            .accounts()
            .await
            .map_err(|it| forbidden.push(it))
            .ok();
        for error in forbidden {
            self.notes.push(format!(
                "Some detail is missing: {}",
                text::escape(&error.to_string())
            ));
        }
        Ok(Baseline {
            accounts,
            ..self.baseline(Some(cluster.name.clone()), view, Some(cluster))
        })
    }

    fn offline(&mut self) -> Baseline {
        let minor = self
            .options
            .kube_version
            .unwrap_or_else(history::newest_minor);
        if self.options.kube_version.is_none() {
            self.notes.push(format!("No kubeconfig was found, so this is checked against the built-in APIs of Kubernetes 1.{minor}."));
        }
        let mut custom_kinds = CustomKinds::FromCrds;
        if self.options.crds.is_empty() {
            custom_kinds = CustomKinds::Unknown;
            self.notes.push("Custom API groups are unknown offline, and are not checked unless the input has their CRDs: pass --crds.".into());
        }
        let catalog = Catalog::new(Inventory {
            custom_kinds,
            ..history::inventory(minor)
        });
        let view = View {
            catalog,
            ..View::default()
        };
        self.baseline(None, view, None)
    }
}

fn snapshot_files(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let Ok(folder) = path.read_dir() else {
        return Ok(vec![path.into()]);
    };
    let mut files = Vec::new();
    for entry in folder {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|end| end == "json"));
    anyhow::ensure!(!files.is_empty(), "{} has no .json file", path.display());
    files.sort();
    Ok(files)
}

impl Baseline {
    /// Lists the clusters that are registered with Argo CD in a live cluster.
    pub async fn argo_clusters(&self, notes: &mut Vec<String>) -> Vec<ArgoCluster> {
        let mut clusters = Vec::new();
        let add = |secret| clusters.extend(cluster_in(&secret));
        if let Some(cluster) = &self.cluster
            && let Err(error) = cluster.secrets_with(CLUSTER_LABEL, add).await
        {
            let error = text::escape(&error.to_string());
            notes.push(format!("Argo CD's clusters could not be read: {error}"));
        }
        clusters
    }

    /// Names the target, and adds what only a live cluster can tell of the input.
    pub async fn complete(&self, target: &mut Target<'_>, notes: &mut Vec<String>) {
        target.name.clone_from(&self.name);
        target.is_guess = self.is_guess;
        target.flags.clone_from(&self.flags);
        let Some(cluster) = &self.cluster else {
            return notes.extend(leave_services_unchecked(target));
        };
        target.accounts.extend(self.accounts.clone());
        if let Some((rendering, _)) = &mut target.helm {
            rendering.release.live_accounts.clone_from(&self.accounts);
        }
        stored::read(target, cluster).await;
        keep_missing_services(target, cluster, notes).await;

        let suspects = target.helm.as_ref().map(|(rendering, view)| {
            let judge = target.judge(view, &target.namespace);
            judge.suspects(&rendering.release)
        });
        if let Some(((rendering, _), suspects)) = target.helm.as_mut().zip(suspects) {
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
    }
}

/// Only a live cluster tells whether a Service that the input lacks exists. Returns a note.
fn leave_services_unchecked(target: &mut Target<'_>) -> Option<String> {
    let services = target.without_service.drain(..).map(|(it, _)| it.service());
    let names = BTreeSet::from_iter(services.map(|it| format!("{}/{}", it.namespace, it.name)));
    (!names.is_empty()).then(|| {
        format!(
            "The input lacks the Service {}, which a CRD or an APIService names. Without a cluster, that went unchecked.",
            text::list(names)
        )
    })
}

/// Keeps only what has no Service in the cluster either.
async fn keep_missing_services(
    target: &mut Target<'_>,
    cluster: &Cluster,
    notes: &mut Vec<String>,
) {
    let backed = target
        .without_service
        .iter()
        .map(|(backed, _)| *backed)
        .collect();
    let release = target.helm.as_ref().map(|(it, _)| &it.release);
    let missing = cluster.without_service(backed, release, notes).await;
    let missing = BTreeSet::from_iter(missing.iter().map(|it| it.service()));
    target
        .without_service
        .retain(|(backed, _)| missing.contains(backed.service()));
}
