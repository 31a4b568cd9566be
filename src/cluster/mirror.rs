//! Our copy of what the cluster serves, and the consistent read that brings it up to date.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use hyper::StatusCode;
use jiff::civil::Date;

use super::{
    ApiError, Cluster,
    discovery::{Discovery, read_services},
    list::ListOptions,
};
use crate::{
    catalog::{Catalog, CustomKinds, Inventory, Kind, snapshot::Snapshot},
    document::Node,
    engine::policy::{Circumstances, MODE_LABEL, Mode},
};

pub(super) const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
pub(super) const NAMESPACES: &str = "/api/v1/namespaces";
/// Past this many changed CRDs, one list is cheaper than a request for each.
const MAX_SINGLE_READS: usize = 16;

/// What a judgement needs to know of a cluster.
#[derive(Default)]
pub struct View {
    pub catalog: Catalog,
    /// The mode label of each namespace that has one. None if they could never be read.
    pub namespace_modes: Option<BTreeMap<String, String>>,
}

impl View {
    pub fn of_snapshot(snapshot: &Snapshot) -> Self {
        Self {
            catalog: Catalog::new(snapshot.inventory()),
            namespace_modes: Some(snapshot.namespace_modes.clone()),
        }
    }

    /// Those of an administrator's write to a namespace.
    pub fn circumstances<'a>(&self, namespace: &'a str, today: Date) -> Circumstances<'a> {
        Circumstances {
            namespace,
            namespace_mode: self.namespace_mode(namespace),
            today,
            ..Circumstances::default()
        }
    }

    pub fn namespace_mode(&self, namespace: &str) -> Option<Mode> {
        Mode::from_label(self.namespace_modes.as_ref()?.get(namespace)?)
    }
}

#[derive(Default)]
struct State {
    /// By name, with the resource version that each was read at.
    crds: HashMap<String, (u64, Arc<Kind>)>,
    /// Of the last list, for a watch to go on from. Empty until the CRDs have been read.
    crd_list_version: String,
    discovered: Option<Inventory>,
    namespace_modes: Option<BTreeMap<String, String>>,
    has_changed: bool,
}

pub struct Mirror {
    pub cluster: Cluster,
    with_defaults: bool,
    state: Mutex<State>,
    discovery: tokio::sync::Mutex<Discovery>,
}

fn name_and_version(object: Node<'_>) -> (&str, u64) {
    let version = object
        .text_at(&["metadata", "resourceVersion"])
        .parse()
        .unwrap_or(u64::MAX);
    (object.text_at(&["metadata", "name"]), version)
}

impl Mirror {
    pub fn new(cluster: Cluster, with_defaults: bool) -> Self {
        Self {
            cluster,
            with_defaults,
            state: Mutex::default(),
            discovery: tokio::sync::Mutex::default(),
        }
    }

    /// One look at a cluster, with the errors of the parts that the user has no right to read.
    pub async fn read_once(
        cluster: &Cluster,
        with_defaults: bool,
    ) -> anyhow::Result<(View, Vec<ApiError>)> {
        let mirror = Self::new(cluster.clone(), with_defaults);
        let unreachable = |error| {
            anyhow::anyhow!(
                "cannot read the cluster {:?} at {}: {error}",
                cluster.name,
                cluster.address
            )
        };
        let forbidden = mirror.refresh().await.map_err(unreachable)?;
        let mut view = View::default();
        mirror.publish(|fresh| view = fresh);
        Ok((view, forbidden))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn crd_list_version(&self) -> String {
        self.state().crd_list_version.clone()
    }

    /// Hands over a new view if there is one. The lock keeps an older view from overtaking it.
    pub(super) fn publish(&self, take: impl FnOnce(View)) {
        let mut state = self.state();
        let Some(discovered) = state.discovered.as_ref().filter(|_| state.has_changed) else {
            return;
        };
        let inventory = discovered
            .clone()
            .with_crds(state.crds.values().map(|(_, kind)| kind.clone()));
        take(View {
            catalog: Catalog::new(inventory),
            namespace_modes: state.namespace_modes.clone(),
        });
        state.has_changed = false;
    }

    /// The watch and the reads overtake each other, so older news is dropped.
    pub(super) fn note_crd(&self, object: Node<'_>, is_deleted: bool) {
        let (name, version) = name_and_version(object);
        let kind = Kind::from_crd(object, self.with_defaults)
            .filter(|_| !is_deleted)
            .map(Arc::new);
        let mut state = self.state();
        let known = state.crds.get(name);
        if known.is_some_and(|(known_version, _)| *known_version > version) {
            return;
        }
        state.has_changed |= known.map(|(_, kind)| kind) != kind.as_ref();
        match kind {
            Some(kind) => state.crds.insert(name.into(), (version, kind)),
            None => state.crds.remove(name),
        };
    }

    /// Reads all afresh. Returns the errors of the parts that are forbidden, without which a view is still of use.
    pub(super) async fn refresh(&self) -> Result<Vec<ApiError>, ApiError> {
        let (crds, services, namespaces) = futures::join!(
            self.read_crds(),
            read_services(&self.cluster),
            self.read_namespaces()
        );
        let (known_services, services) = match services {
            Ok(services) => (Some(services).filter(|_| crds.is_ok()), Ok(())),
            Err(error) => (None, Err(error)),
        };
        let custom_kinds = if crds.is_ok() {
            CustomKinds::FromCrds
        } else {
            CustomKinds::FromDiscovery
        };
        let errors = [crds, services, namespaces]
            .into_iter()
            .filter_map(Result::err);
        let (forbidden, failed): (Vec<_>, Vec<_>) =
            errors.partition(|error| error.is(StatusCode::FORBIDDEN));
        if let Some(error) = failed.into_iter().next() {
            return Err(error);
        }
        let discovered = self
            .discovery
            .lock()
            .await
            .read(&self.cluster, known_services.as_ref())
            .await?;
        let discovered = Some(Inventory {
            custom_kinds,
            ..discovered
        });
        let mut state = self.state();
        if custom_kinds == CustomKinds::FromDiscovery && !state.crds.is_empty() {
            (state.crds, state.has_changed) = (HashMap::new(), true);
        }
        state.has_changed |= state.discovered != discovered;
        state.discovered = discovered;
        Ok(forbidden)
    }

    async fn read_crds(&self) -> Result<(), ApiError> {
        let mut listed = HashMap::new();
        let mut note_listed = |crd: Node<'_>| {
            let (name, version) = name_and_version(crd);
            listed.insert(name.to_owned(), version);
        };
        let whole = ListOptions {
            page_size: 100,
            ..ListOptions::default()
        };
        let list_version = if self.state().crds.is_empty() {
            let note_both = |crd: Node<'_>| {
                note_listed(crd);
                self.note_crd(crd, false);
            };
            self.cluster.list(CRDS, whole, note_both).await?
        } else {
            self.cluster
                .list(
                    CRDS,
                    ListOptions {
                        metadata_only: true,
                        ..ListOptions::default()
                    },
                    note_listed,
                )
                .await?
        };
        let outdated: Vec<&String> = {
            let state = self.state();
            let is_outdated = |name: &String| {
                state
                    .crds
                    .get(name)
                    .is_none_or(|(known, _)| *known < listed[name])
            };
            listed.keys().filter(|name| is_outdated(name)).collect()
        };
        if outdated.len() > MAX_SINGLE_READS {
            self.cluster
                .list(CRDS, whole, |crd| self.note_crd(crd, false))
                .await?;
        } else {
            for name in outdated {
                self.cluster
                    .get_object(CRDS, name)
                    .await?
                    .inspect(|crd| self.note_crd(crd.root(), false));
            }
        }
        let mut state = self.state();
        let (count, listed_at) = (state.crds.len(), list_version.parse().unwrap_or(u64::MAX));
        state
            .crds
            .retain(|name, (version, _)| listed.contains_key(name) || *version > listed_at);
        state.has_changed |= state.crds.len() != count;
        state.crd_list_version = list_version;
        Ok(())
    }

    async fn read_namespaces(&self) -> Result<(), ApiError> {
        let mut modes = BTreeMap::new();
        let options = ListOptions {
            metadata_only: true,
            label_selector: MODE_LABEL,
            ..ListOptions::default()
        };
        let note = |namespace: Node<'_>| {
            modes.insert(
                name_and_version(namespace).0.into(),
                namespace
                    .text_at(&["metadata", "labels", MODE_LABEL])
                    .into(),
            );
        };
        self.cluster.list(NAMESPACES, options, note).await?;
        let mut state = self.state();
        state.has_changed |= state.namespace_modes.as_ref() != Some(&modes);
        state.namespace_modes = Some(modes);
        Ok(())
    }
}
