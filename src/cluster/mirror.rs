//! Our copy of what the cluster serves, and the consistent read that brings it up to date.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use hyper::StatusCode;
use k8s_openapi::{
    api::core::v1::Namespace,
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};

use super::{
    ApiError, Cluster, Collection,
    discovery::{Discovery, read_services},
    list::ListOptions,
    watch::Change,
};
use crate::{
    catalog::{Catalog, CustomKinds, Detail, Inventory, Kind},
    document::Node,
    judge::{MODE_LABEL, NamespaceModes, View},
};

/// Past this many changed CRDs, one list is cheaper than a request for each.
const MAX_SINGLE_READS: usize = 16;

/// All CRDs.
pub(super) fn crds() -> Collection {
    Collection::built_in::<CustomResourceDefinition>("")
}

/// All namespaces.
pub(super) fn namespaces() -> Collection {
    Collection::built_in::<Namespace>("")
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

impl State {
    /// The watch and the reads overtake each other, so older news is dropped.
    fn note_crd(&mut self, name: &str, version: u64, kind: Option<Arc<Kind>>) {
        let known = self.crds.get(name);
        if known.is_some_and(|(known_version, _)| *known_version > version) {
            return;
        }
        self.has_changed |= known.map(|(_, kind)| kind) != kind.as_ref();
        match kind {
            Some(kind) => self.crds.insert(name.into(), (version, kind)),
            None => self.crds.remove(name),
        };
    }

    /// The listed CRDs that we lack, or have an older copy of.
    fn outdated(&self, listed: &HashMap<String, u64>) -> Vec<String> {
        let mut names = Vec::new();
        for (name, version) in listed {
            if self.crds.get(name).is_none_or(|(known, _)| known < version) {
                names.push(name.clone());
            }
        }
        names
    }

    /// Drops the CRDs that the list lacks, but not those that the watch has brought since.
    fn keep_listed(&mut self, listed: &HashMap<String, u64>, list_version: String) {
        let count = self.crds.len();
        let listed_at = list_version.parse().unwrap_or(u64::MAX);
        self.crds
            .retain(|name, (version, _)| listed.contains_key(name) || *version > listed_at);
        self.has_changed |= self.crds.len() != count;
        self.crd_list_version = list_version;
    }
}

/// What we last saw of a cluster.
pub struct Mirror {
    pub cluster: Cluster,
    detail: Detail,
    state: Mutex<State>,
    discovery: tokio::sync::Mutex<Discovery>,
}

/// An object without a resource version counts as the newest.
pub(super) fn name_and_version(object: Node<'_>) -> (&str, u64) {
    let version = object
        .text_at(&["metadata", "resourceVersion"])
        .parse()
        .unwrap_or(u64::MAX);
    (object.text_at(&["metadata", "name"]), version)
}

impl Mirror {
    /// Empty until it is refreshed.
    pub fn new(cluster: Cluster, detail: Detail) -> Self {
        Self {
            cluster,
            detail,
            state: Mutex::default(),
            discovery: tokio::sync::Mutex::default(),
        }
    }

    /// One look at a cluster, with the errors of the parts that the user has no right to read.
    pub async fn read_once(
        cluster: &Cluster,
        detail: Detail,
    ) -> anyhow::Result<(View, Vec<ApiError>)> {
        let mirror = Self::new(cluster.clone(), detail);
        let forbidden = mirror.refresh().await.map_err(|error| {
            anyhow::anyhow!(
                "cannot read the cluster {:?} at {}: {error}",
                cluster.name,
                cluster.address
            )
        })?;
        let mut view = View::default();
        mirror.publish(|fresh| view = fresh);
        Ok((view, forbidden))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The resource version of a CRD, as far as we know.
    pub(super) fn version_of_crd(&self, name: &str) -> Option<u64> {
        Some(self.state().crds.get(name)?.0)
    }

    /// Where a watch on the CRDs must start. Empty until they have been read.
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
            namespace_modes: state
                .namespace_modes
                .clone()
                .map_or(NamespaceModes::Unreadable, NamespaceModes::Known),
        });
        state.has_changed = false;
    }

    /// Takes in one CRD that a watch or a read has brought.
    pub(super) fn note_crd(&self, object: Node<'_>, change: Change) {
        let (name, version) = name_and_version(object);
        let kind = match change {
            Change::Written => Kind::from_crd(object, self.detail).map(Arc::new),
            Change::Deleted => None,
        };
        self.state().note_crd(name, version, kind);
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
        let whole = ListOptions {
            page_size: 100,
            ..ListOptions::default()
        };
        let names_only = ListOptions {
            metadata_only: true,
            ..ListOptions::default()
        };
        let is_first = self.state().crds.is_empty();

        let mut listed = HashMap::new();
        let list_version = self
            .cluster
            .list(&crds(), if is_first { whole } else { names_only }, |crd| {
                let (name, version) = name_and_version(crd);
                listed.insert(name.to_owned(), version);
                if is_first {
                    self.note_crd(crd, Change::Written);
                }
            })
            .await?;

        let outdated = self.state().outdated(&listed);
        if outdated.len() > MAX_SINGLE_READS {
            self.cluster
                .list(&crds(), whole, |crd| self.note_crd(crd, Change::Written))
                .await?;
        } else {
            for name in outdated {
                if let Some(crd) = self.cluster.get_object(&crds(), &name).await? {
                    self.note_crd(crd.root(), Change::Written);
                }
            }
        }
        self.state().keep_listed(&listed, list_version);
        Ok(())
    }

    async fn read_namespaces(&self) -> Result<(), ApiError> {
        let mut modes = BTreeMap::new();
        let options = ListOptions {
            metadata_only: true,
            label_selector: MODE_LABEL,
            ..ListOptions::default()
        };
        self.cluster
            .list(&namespaces(), options, |namespace| {
                let name = namespace.text_at(&["metadata", "name"]);
                let mode = namespace.text_at(&["metadata", "labels", MODE_LABEL]);
                modes.insert(name.into(), mode.into());
            })
            .await?;
        let mut state = self.state();
        state.has_changed |= state.namespace_modes.as_ref() != Some(&modes);
        state.namespace_modes = Some(modes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::crd;

    #[test]
    fn older_news_of_a_crd_is_dropped() {
        let [old, new] =
            ["v1", "v1 v2"].map(|versions| crd("a.example", "Thing", versions, "", ""));
        let mut state = State::default();
        state.note_crd("things", 9, Some(new.clone()));
        state.note_crd("things", 8, Some(old));
        state.note_crd("things", 8, None);
        assert_eq!(state.crds["things"], (9, new));
        state.note_crd("things", 10, None);
        assert!(state.crds.is_empty());
    }

    #[test]
    fn a_list_drops_what_has_gone_but_not_what_is_newer_than_itself() {
        let mut state = State::default();
        for (name, version) in [("gone", 1), ("same", 2), ("stale", 3), ("newer", 9)] {
            state.note_crd(name, version, Some(crd("a.example", "Thing", "v1", "", "")));
        }
        let listed = HashMap::from([("same".into(), 2), ("stale".into(), 4)]);
        assert_eq!(state.outdated(&listed), ["stale"]);
        state.keep_listed(&listed, "5".into());
        assert!(state.crds.len() == 3 && !state.crds.contains_key("gone"));
    }
}
