//! Finds the versions that a chart's `crds/` has and the cluster lacks.

use std::cell::LazyCell;

use crate::{
    api::Api,
    catalog::{Catalog, Kind},
    finding::{Evidence, FIRST_EDITION, Fault, Finding, Impact, MissingVersion, SECOND_EDITION},
    helm::{Release, Store},
    knowledge::{
        RuleSet,
        images::{Program, Testimony},
    },
    references::{containers, is_scaled_to_zero},
};

/// At most one finding for each CRD. `catalog` must count the manifest's own CRDs as installed.
pub fn missing_versions<'a>(
    release: &'a Release,
    rules: &RuleSet,
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    let programs = LazyCell::new(|| programs_of(release, rules));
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
            findings.push(weigh(
                missing,
                testimony(&programs, in_chart.at(version)),
                catalog,
            ));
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

/// The known programs of the release, each with the most that it can testify to.
fn programs_of<'a>(release: &'a Release, rules: &'a RuleSet) -> Vec<(Program<'a>, Testimony)> {
    let mut programs = Vec::new();
    for workload in release.workloads() {
        let root = workload.holder().root;
        let most = if is_scaled_to_zero(root) {
            Testimony::NotNeeded
        } else {
            Testimony::Needed
        };
        for container in containers(root) {
            programs.extend(
                rules
                    .images
                    .programs(container, root)
                    .into_iter()
                    .map(|program| (program, most)),
            );
        }
    }
    programs
}

fn testimony(programs: &[(Program<'_>, Testimony)], api: Api<&str>) -> Testimony {
    programs
        .iter()
        .map(|(program, most)| program.testimony(api).min(*most))
        .max()
        .unwrap_or(Testimony::Silent)
}

/// The table of operators overrules what the release's roles suggest, either way.
fn weigh<'a>(
    missing: MissingVersion<'a>,
    testimony: Testimony,
    catalog: &'a Catalog,
) -> Finding<'a> {
    let MissingVersion {
        release,
        in_chart,
        in_cluster,
        version,
        ..
    } = missing;
    let (rights, group, plural) = (&release.rights, &in_chart.group, &in_chart.plural);
    let is_stored = version == in_chart.storage_version();
    let is_left_behind = is_stored && in_cluster.is_some() && rights.mention(group, plural);
    let is_watched =
        is_stored && rights.allow("list", group, plural) && rights.allow("watch", group, plural);

    let (evidence, impact) = match testimony {
        Testimony::Needed => (Evidence::Confirmed, Impact::Breaks),
        Testimony::Silent if is_left_behind || is_watched => (Evidence::Inferred, Impact::Breaks),
        Testimony::Silent | Testimony::NotNeeded => (Evidence::Inferred, Impact::Advisory),
    };
    // The first edition read no record from a ConfigMap.
    let is_first = is_left_behind && release.store == Store::Secret;
    let edition = if is_first {
        FIRST_EDITION
    } else {
        SECOND_EDITION
    };
    Finding {
        evidence,
        edition,
        ..Finding::new(Fault::MissingVersion(missing), impact, catalog)
    }
}
