//! Whether a file from a chart's `crds/` can be applied to the cluster, and what must come first.

use std::sync::Arc;

use super::{Migration, Way};
use crate::{
    api::{
        release::{Numbers, release_numbers},
        version,
    },
    catalog::{Catalog, CustomKinds, Kind, Manager, Population},
    helm::{CrdFile, Release},
};

/// A file that has what the cluster lacks.
pub struct ChartFile<'a> {
    pub file: &'a CrdFile,
    pub release: &'a Release,
    /// With one, the file must not be applied.
    pub hazard: Option<(&'a Kind, Hazard<'a>)>,
    /// These come before the file is applied.
    pub migrations: Vec<Migration<'a>>,
}

/// Why applying the file could harm one of the cluster's CRDs.
#[derive(Clone, Copy)]
pub enum Hazard<'a> {
    /// The platform manages it, as this mark shows.
    Provider(&'a str),
    ClusterIsNewer,
    /// We may not read it, so it may be newer or the platform's.
    Unreadable,
    /// It has objects, and no version in common with the chart's copy.
    StrandsObjects,
}

impl<'a> ChartFile<'a> {
    /// Looks at every CRD in the file, since kubectl applies them all.
    pub fn new(file: &'a CrdFile, release: &'a Release, catalog: &'a Catalog) -> Self {
        let mut plan = Self {
            file,
            release,
            hazard: None,
            migrations: Vec::new(),
        };
        for in_chart in &file.crds {
            if let Some(in_cluster) = catalog.resource(&in_chart.resource()) {
                plan.consider(in_chart, in_cluster, catalog);
            }
        }
        plan
    }

    /// Whether Flux is to apply the chart's CRDs, once any migration is done.
    pub fn is_for_flux(&self) -> bool {
        self.release.deployer.is_flux() && self.hazard.is_none()
    }

    fn consider(&mut self, in_chart: &Arc<Kind>, in_cluster: &'a Kind, catalog: &Catalog) {
        let mut hazard = hazard(in_chart, in_cluster, catalog);
        if let Some(change) = self.release.change_by(in_chart, catalog)
            && change.dropped_stored_versions().next().is_some()
        {
            let migration = Migration::ahead_of(&change, in_cluster);
            if migration.way == Way::NoCommonVersion(Population::Inhabited) {
                hazard = hazard.or(Some(Hazard::StrandsObjects));
            }
            self.migrations.push(migration);
        }
        // What is known says more than what could not be read.
        if let Some(hazard) = hazard
            && matches!(self.hazard, None | Some((_, Hazard::Unreadable)))
        {
            self.hazard = Some((in_cluster, hazard));
        }
    }
}

fn hazard<'a>(in_chart: &Kind, in_cluster: &'a Kind, catalog: &Catalog) -> Option<Hazard<'a>> {
    if let Some(Manager::Provider(mark)) =
        in_cluster.crd.as_ref().and_then(|crd| crd.manager.as_ref())
    {
        return Some(Hazard::Provider(mark));
    }
    if is_newer(in_cluster, in_chart) {
        return Some(Hazard::ClusterIsNewer);
    }
    let are_crds_unread = catalog.inventory().custom_kinds == CustomKinds::FromDiscovery;
    (are_crds_unread && in_cluster.crd.is_none()).then_some(Hazard::Unreadable)
}

fn is_newer(kind: &Kind, other: &Kind) -> bool {
    let by_bundle =
        matches!((bundle(kind), bundle(other)), (Some(own), Some(others)) if own > others);
    let by_version = kind
        .served_names()
        .any(|name| version::is_newer_than_all(name, other.served_names()));
    by_bundle
        || by_version
        || kind.release_lead_over(other).is_some()
        || has_newer_schema(kind, other)
}

/// A release takes some fields away, but seldom more than it adds.
fn has_newer_schema(kind: &Kind, other: &Kind) -> bool {
    let is_other_newer = other.release_lead_over(kind).is_some()
        || other
            .served_names()
            .any(|name| version::is_newer_than_all(name, kind.served_names()));
    !is_other_newer && kind.fields_lacking_in(other).len() > other.fields_lacking_in(kind).len()
}

fn bundle(kind: &Kind) -> Option<Numbers> {
    let version = kind.crd.as_ref()?.bundle_version.as_ref()?;
    release_numbers(version.split('-').next()?, 0)
}
