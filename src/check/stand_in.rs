//! Lets the base of a pull request stand for the cluster, where there is no cluster and no snapshot.

use std::{collections::HashMap, sync::Arc};

use super::{delivery::Delivery, neighbours::newest};
use crate::{
    catalog::{Catalog, HelmOwner, Kind},
    document::stream,
    helm::HOOK,
    references::Holder,
    render::{Applier, Scope, Unit},
    sources::bundle::InputCrd,
};

pub(super) const LIMITS: &str = "The base stands for the cluster. That cannot show stored objects, CRDs from outside \
    the repository, or CRDs that an earlier upgrade left behind. A snapshot shows the CRDs: pass --snapshot.";

/// The CRDs that a new cluster would have after the base was applied to it.
pub(super) struct StandIn<'a> {
    empty: &'a Catalog,
    by_scope: HashMap<&'a Scope, Catalog>,
    /// For each label, the CRDs of the units that have it.
    by_unit: HashMap<&'a str, HashMap<&'a Scope, Vec<Arc<Kind>>>>,
}

/// Whether the test holds for the object of a CRD.
pub(super) fn is_crd_with(crd: &InputCrd<'_>, test: impl Fn(Holder<'_>) -> bool) -> bool {
    let name = crd.kind.resource();
    crd.part.parse().is_some_and(|document| {
        let mut objects = stream::objects(&document).into_iter().map(Holder::from);
        objects.any(|object| object.metadata("name") == name && test(object))
    })
}

/// Adds what the API server and Helm would have written to the CRD.
fn as_installed(crd: &InputCrd<'_>, unit: &Unit, namespace: &str) -> Arc<Kind> {
    let has = |word, test: fn(Holder<'_>) -> bool| {
        crd.part.chunk.text.contains(word) && is_crd_with(crd, test)
    };
    let release = match &unit.applier {
        Applier::Server | Applier::ArgoCdOnTheClient => None,
        Applier::Helm(name) | Applier::Helmfile(name) => Some(name),
        Applier::Flux(release) => Some(&release.name),
    };
    let is_in_manifest = crd.chart_file.is_none() && !has(HOOK, |it| it.annotation(HOOK).is_some());
    let mut kind = Kind::clone(&crd.kind);
    if let Some(facts) = &mut kind.crd {
        facts.stored_versions = vec![facts.storage_version.clone()];
        facts.helm_owner = release.filter(|_| is_in_manifest).map(|release| HelmOwner {
            release: release.clone(),
            namespace: unit.namespace.as_deref().unwrap_or(namespace).into(),
            is_kept: has("resource-policy", |it| it.is_kept_by_helm()),
        });
    }
    Arc::new(kind)
}

impl<'a> StandIn<'a> {
    /// `base` has the deliveries of the base to the `empty` cluster. `namespace` is for releases that name none.
    pub fn new(base: &[Delivery<'a>], empty: &'a Catalog, namespace: &str) -> Self {
        let mut by_scope: HashMap<&Scope, Vec<Arc<Kind>>> = HashMap::new();
        let mut by_unit: HashMap<&str, HashMap<&Scope, Vec<Arc<Kind>>>> = HashMap::new();
        for delivery in base {
            let origin = &delivery.unit.origin;
            let crds = delivery.applied_crds();
            let kinds = Vec::from_iter(crds.map(|it| as_installed(it, delivery.unit, namespace)));
            by_scope
                .entry(&origin.scope)
                .or_default()
                .extend(kinds.clone());
            let namesakes = by_unit.entry(&origin.name.label).or_default();
            namesakes.entry(&origin.scope).or_default().extend(kinds);
        }
        let catalog =
            |kinds: Vec<Arc<Kind>>| empty.with_crds(newest(kinds.into_iter()).into_values());
        Self {
            empty,
            by_scope: by_scope
                .into_iter()
                .map(|(scope, it)| (scope, catalog(it)))
                .collect(),
            by_unit,
        }
    }

    /// Returns the cluster that a unit goes to, and whether the base has that unit.
    pub fn cluster_of(&self, unit: &Unit) -> (Catalog, bool) {
        let origin = &unit.origin;
        let cluster = self.by_scope.get(&origin.scope).unwrap_or(self.empty);
        let namesakes = self.by_unit.get(origin.name.label.as_str());
        // A pointer that has moved to another root is still the same object.
        let before = namesakes.and_then(|namesakes| {
            let has_moved = namesakes.len() == 1 && !self.by_scope.contains_key(&origin.scope);
            let only = namesakes.values().next().filter(|_| has_moved);
            namesakes.get(&origin.scope).or(only)
        });
        let own = before.into_iter().flatten().cloned();
        (cluster.with_crds(own), before.is_some())
    }
}
