//! Our copy of what the cluster serves, and the consistent reads that bring it up to date.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use hyper::StatusCode;
use k8s_openapi::{
    api::core::v1::Namespace, kube_aggregator::pkg::apis::apiregistration::v1::APIService,
};
use parking_lot::Mutex;

use super::{
    ApiError, Cluster, Collection,
    crd_reads::{Crds, could_be_crd, crds},
    discovery::{Backend, Discovery, NOT_FOR_CRDS, Services},
    list::ListOptions,
    tracked::Tracked,
};
use crate::{
    api::ANY_GROUP,
    catalog::{Catalog, CustomKinds, Detail, Inventory, Kind},
    document::Node,
    finding::ApisToRefresh,
    judge::{MODE_LABEL, NamespaceModes, View},
};

/// Past this many APIServices or namespaces, one list is cheaper than a request for each.
const MAX_SINGLE_READS: usize = 8;

pub(super) fn namespaces() -> Collection {
    Collection::built_in::<Namespace>("")
}

/// What a read must bring up to date. Discovery always is, since asking it costs next to nothing.
#[derive(Default)]
pub struct Scope {
    to_refresh: ApisToRefresh,
    namespaces: BTreeSet<String>,
    /// A wide read also covers which CRDs exist, all APIServices and all namespaces.
    is_wide: bool,
}

impl Scope {
    /// Covers what the denial of a write to the namespace depends on.
    pub fn of_write(to_refresh: ApisToRefresh, namespace: &str) -> Self {
        Self {
            to_refresh,
            namespaces: BTreeSet::from([namespace.to_owned()]),
            is_wide: false,
        }
    }

    /// Covers everything but changes to known CRDs that do not bear on `to_refresh`.
    pub fn wide(to_refresh: ApisToRefresh) -> Self {
        Self {
            to_refresh,
            namespaces: BTreeSet::new(),
            is_wide: true,
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.to_refresh.merge(&other.to_refresh);
        self.namespaces.extend(other.namespaces);
        if other.is_wide || self.namespaces.len() > MAX_SINGLE_READS {
            self.is_wide = true;
            self.namespaces.clear();
        }
    }

    /// The APIServices that could serve its APIs. None if they cannot be named.
    fn service_names(&self) -> Option<Vec<String>> {
        let mut names = BTreeSet::new();
        for api in self.to_refresh.apis().filter(|api| could_be_crd(*api)) {
            if api.version.is_empty() || api.group == ANY_GROUP {
                return None;
            }
            names.insert(format!("{}.{}", api.version, api.group));
        }
        let are_all = !self.is_wide && !self.to_refresh.has_overflowed();
        (are_all && names.len() <= MAX_SINGLE_READS).then(|| Vec::from_iter(names))
    }
}

/// What a view is made of, besides the CRDs.
#[derive(Default)]
struct Parts {
    discovered: Option<Inventory>,
    /// The modes are None until the namespaces have been listed.
    namespace_modes: Option<BTreeMap<String, String>>,
    has_changed: bool,
}

/// What we last saw of a cluster.
pub struct Mirror {
    pub cluster: Cluster,
    pub(super) crds: Crds,
    /// The `apiVersion` of each APIService that does not stand for CRDs, and what answers for it.
    pub(super) services: Tracked<(String, Backend)>,
    /// Namespaces without a mode label are kept too, to tell them from new namespaces.
    pub(super) namespaces: Tracked<Option<String>>,
    discovery: tokio::sync::Mutex<Discovery>,
    parts: Mutex<Parts>,
}

fn mode_label(namespace: Node<'_>) -> Option<String> {
    let label = namespace.at(&["metadata", "labels", MODE_LABEL])?;
    label.as_str().map(String::from)
}

impl Mirror {
    pub fn new(cluster: Cluster, detail: Detail) -> Self {
        let of_crds = ListOptions {
            page_size: 100,
            ..ListOptions::default()
        };
        let of_services = ListOptions {
            label_selector: NOT_FOR_CRDS,
            ..ListOptions::default()
        };
        let of_namespaces = ListOptions {
            metadata_only: true,
            ..ListOptions::default()
        };
        let services = Collection::built_in::<APIService>("");
        Self {
            crds: Tracked::new(&cluster, crds(), of_crds, move |crd| {
                Kind::from_crd(crd, detail).map(Arc::new)
            }),
            services: Tracked::new(&cluster, services, of_services, Backend::with_api_version),
            namespaces: Tracked::new(&cluster, namespaces(), of_namespaces, mode_label),
            cluster,
            discovery: tokio::sync::Mutex::default(),
            parts: Mutex::default(),
        }
    }

    /// Reads a cluster once, and also returns the errors of the parts that the user may not read.
    pub async fn read_once(
        cluster: &Cluster,
        detail: Detail,
    ) -> anyhow::Result<(View, Vec<ApiError>)> {
        let mirror = Self::new(cluster.clone(), detail);
        let forbidden = mirror.refresh(&Scope::default()).await.map_err(|error| {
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

    /// Hands over a new view if there is one. The lock keeps an older view from overtaking it.
    pub(super) fn publish(&self, take: impl FnOnce(View)) {
        let mut parts = self.parts.lock();
        self.update_modes(&mut parts);
        parts.has_changed |= self.crds.store().take_change();
        let Some(discovered) = parts.discovered.as_ref().filter(|_| parts.has_changed) else {
            return;
        };
        let inventory = discovered.clone().with_crds(
            self.crds
                .store()
                .iter()
                .filter_map(|(_, kind)| kind.clone()),
        );
        take(View {
            catalog: Catalog::new(inventory),
            namespace_modes: parts
                .namespace_modes
                .clone()
                .map_or(NamespaceModes::Unreadable, NamespaceModes::Known),
        });
        parts.has_changed = false;
    }

    fn update_modes(&self, parts: &mut Parts) {
        let mut store = self.namespaces.store();
        let is_due = match parts.namespace_modes {
            Some(_) => store.take_change(),
            None => store.complete_to().is_some(),
        };
        if is_due {
            let labelled = store
                .iter()
                .filter_map(|(name, mode)| Some((name.to_owned(), mode.clone()?)));
            let modes = Some(labelled.collect());
            parts.has_changed |= parts.namespace_modes != modes;
            parts.namespace_modes = modes;
        }
    }

    /// Reads `scope` afresh, and all that no watch has kept track of. Returns the errors of the
    /// parts that are forbidden, without which a view is still of use.
    pub(super) async fn refresh(&self, scope: &Scope) -> Result<Vec<ApiError>, ApiError> {
        let had_crds = !self.crds.has_lost_track();
        let namespaces = (!scope.is_wide).then(|| Vec::from_iter(scope.namespaces.clone()));
        let (crds, services, namespaces) = futures::join!(
            self.crds
                .confirm(&self.cluster, &scope.to_refresh, scope.is_wide),
            read_named_or_all(&self.services, scope.service_names()),
            read_named_or_all(&self.namespaces, namespaces),
        );
        let known_services = (crds.is_ok() && services.is_ok()).then(|| self.known_services());
        let custom_kinds = match crds {
            Ok(()) => CustomKinds::FromCrds,
            Err(_) => CustomKinds::FromDiscovery,
        };
        let errors = [crds, services, namespaces]
            .into_iter()
            .filter_map(Result::err);
        let (forbidden, failed): (Vec<_>, Vec<_>) =
            errors.partition(|error| error.is(StatusCode::FORBIDDEN));
        if let Some(error) = failed.into_iter().next() {
            return Err(error);
        }

        let mut discovery = self.discovery.lock().await;
        let discovered = discovery
            .read(&self.cluster, known_services.as_ref())
            .await?;
        if had_crds && let Some(services) = &known_services {
            self.crds
                .read_missing(discovery.crd_names(services))
                .await?;
        }
        self.note_discovered(Inventory {
            custom_kinds,
            ..discovered
        });
        Ok(forbidden)
    }

    fn known_services(&self) -> Services {
        let store = self.services.store();
        store.iter().map(|(_, service)| service.clone()).collect()
    }

    fn note_discovered(&self, discovered: Inventory) {
        let mut parts = self.parts.lock();
        if discovered.custom_kinds == CustomKinds::FromDiscovery {
            self.crds.clear();
        }
        parts.has_changed |= parts.discovered.as_ref() != Some(&discovered);
        parts.discovered = Some(discovered);
    }
}

/// After a refusal all must be listed, so that no read passes as whole until the right is back.
async fn read_named_or_all<T: PartialEq>(
    tracked: &Tracked<T>,
    names: Option<Vec<String>>,
) -> Result<(), ApiError> {
    let reading = async {
        if let Some(names) = names {
            tracked.read_each(&names).await?;
            if !tracked.has_lost_track() {
                return Ok(());
            }
        }
        tracked.read_all().await
    };
    reading.await.inspect_err(|error| {
        if error.is(StatusCode::FORBIDDEN) {
            tracked.store().lose_track();
        }
    })
}
