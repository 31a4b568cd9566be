//! Whether the CRDs in a chart's `crds/` can be applied to the cluster.

use std::sync::Arc;

use crate::{
    catalog::{Catalog, CrdChange, CustomKinds, Kind},
    helm::{CrdFile, Release},
};

/// A chart whose `crds/` has what the cluster lacks.
pub struct ChartCrds<'a> {
    pub release: &'a Release,
    /// With one, no command mends the fault.
    pub hazard: Option<(&'a Kind, Hazard<'a>)>,
    /// Whether objects must be migrated, which only gvkguard does.
    pub drops_stored_version: bool,
}

/// Why the chart's copy must not take the place of one of the cluster's CRDs.
#[derive(Clone, Copy)]
pub enum Hazard<'a> {
    /// The platform manages it, as this mark shows.
    Provider(&'a str),
    ClusterIsNewer,
    /// We may not read it, so it may be newer or the platform's.
    Unreadable,
}

impl<'a> ChartCrds<'a> {
    /// Looks at each CRD of those files.
    pub fn new(files: &[&'a CrdFile], release: &'a Release, catalog: &'a Catalog) -> Self {
        let mut chart = Self {
            release,
            hazard: None,
            drops_stored_version: false,
        };
        for (in_chart, in_cluster) in pairs(files.iter().copied(), catalog) {
            chart.drops_stored_version |= in_cluster
                .stored_versions()
                .any(|name| !in_chart.defines(name));
            // What is known says more than what could not be read.
            if let Some(hazard) = hazard(in_chart, in_cluster, catalog)
                && matches!(chart.hazard, None | Some((_, Hazard::Unreadable)))
            {
                chart.hazard = Some((in_cluster, hazard));
            }
        }
        chart
    }
}

/// Whether kubectl can apply all of the chart's `crds/` and take nothing away.
pub fn is_safe_for_kubectl(release: &Release, catalog: &Catalog) -> bool {
    pairs(&release.crd_files, catalog).all(|(in_chart, in_cluster)| {
        let is_read = in_cluster
            .versions
            .iter()
            .any(|version| version.fields.is_some());
        let is_free = in_cluster
            .crd
            .as_ref()
            .is_some_and(|crd| crd.manager.is_none());
        is_read
            && is_free
            && hazard(in_chart, in_cluster, catalog).is_none()
            && !CrdChange::new(in_cluster.clone(), Some(in_chart.clone())).takes_something_away()
    })
}

/// Each CRD of the files that the cluster has too, with the cluster's copy.
fn pairs<'a>(
    files: impl IntoIterator<Item = &'a CrdFile>,
    catalog: &'a Catalog,
) -> impl Iterator<Item = (&'a Arc<Kind>, &'a Arc<Kind>)> {
    let crds = files.into_iter().flat_map(|file| &file.crds);
    crds.filter_map(|crd| Some((crd, catalog.resource(&crd.resource())?)))
}

fn hazard<'a>(in_chart: &Kind, in_cluster: &'a Kind, catalog: &Catalog) -> Option<Hazard<'a>> {
    if let Some(mark) = in_cluster.platform_mark() {
        return Some(Hazard::Provider(mark));
    }
    if in_cluster.newer_than(in_chart).is_some() {
        return Some(Hazard::ClusterIsNewer);
    }
    let are_crds_unread = catalog.inventory().custom_kinds == CustomKinds::FromDiscovery;
    (are_crds_unread && in_cluster.crd.is_none()).then_some(Hazard::Unreadable)
}
