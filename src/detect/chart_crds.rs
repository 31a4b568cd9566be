//! Finds the versions that a chart's `crds/` has and the cluster lacks.

use crate::{
    catalog::{Catalog, Kind},
    finding::{Evidence, FIRST_EDITION, Fault, Finding, Impact, MissingVersion, SECOND_EDITION},
    helm::{Release, Store},
};

/// At most one finding for each CRD. `catalog` must count the manifest's own CRDs as installed.
pub fn missing_versions<'a>(release: &'a Release, catalog: &'a Catalog) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for file in &release.crd_files {
        for in_chart in &file.crds {
            if release.has_in_manifest(&in_chart.resource()) {
                continue;
            }
            let Some(version) = missing_version(in_chart, catalog) else {
                continue;
            };
            let in_cluster = catalog.resource(&in_chart.resource()).map(AsRef::as_ref);
            let missing = MissingVersion {
                release,
                file,
                in_chart,
                in_cluster,
                version,
            };
            findings.push(weigh(missing, catalog));
        }
    }
    findings
}

/// The storage version if that is missing, since a program most often uses it.
fn missing_version<'a>(in_chart: &'a Kind, catalog: &Catalog) -> Option<&'a str> {
    in_chart
        .served_names()
        .filter(|name| !catalog.serves(in_chart.at(name)) && !catalog.may_hide(in_chart.at(name)))
        .max_by_key(|name| *name == in_chart.storage_version())
}

fn weigh<'a>(missing: MissingVersion<'a>, catalog: &'a Catalog) -> Finding<'a> {
    let MissingVersion {
        release, in_chart, ..
    } = missing;
    let is_used = missing.version == in_chart.storage_version()
        && missing.in_cluster.is_some()
        && release.rights.mention(&in_chart.group, &in_chart.plural);
    let impact = if is_used {
        Impact::Breaks
    } else {
        Impact::Advisory
    };
    // The first edition read no record from a ConfigMap.
    let edition = if release.store == Store::Secret {
        FIRST_EDITION
    } else {
        SECOND_EDITION
    };
    Finding {
        evidence: Evidence::Inferred,
        edition,
        ..Finding::new(Fault::MissingVersion(missing), impact, catalog)
    }
}
