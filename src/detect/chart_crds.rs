//! Finds what a Helm command would leave wrong with a chart's CRDs: what its `crds/` has and the
//! cluster lacks, and CRDs that it would delete.

use std::cell::LazyCell;

use super::data_loss;
use crate::{
    api::{Api, version},
    catalog::{Catalog, CrdChange, Kind, Lack},
    finding::{
        CrdFault, Evidence, Fault, Finding, Impact, MissingVersion, OutdatedCrds, remedy::ChartCrds,
    },
    helm::{CrdFile, Deployer, Release},
    knowledge::{
        RuleSet,
        images::{Program, TableSays},
    },
    references::{containers, is_scaled_to_zero},
};

/// Gives a finding for each API that the release's controller would lack, one for all that it could not
/// write to a status, and one for all that only users would meet. `catalog` must count the manifest's own
/// CRDs as installed.
pub fn outdated<'a>(
    release: &'a Release,
    rules: &RuleSet,
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    let programs = LazyCell::new(|| programs_of(release, rules));
    let mut findings = Vec::new();
    let mut of_controller = Vec::new();
    let mut of_users = Vec::new();
    for file in &release.crd_files {
        for in_chart in &file.crds {
            if release.applies_crd(&in_chart.resource()) {
                continue;
            }
            let in_cluster = catalog.resource(&in_chart.resource()).map(AsRef::as_ref);
            // A chart of CRDs alone has no roles to go by.
            let is_used =
                release.rights().mention(in_chart) || release.workloads().next().is_none();
            if let Some(version) = missing_version(in_chart, catalog) {
                let missing = MissingVersion {
                    release,
                    file,
                    in_chart,
                    in_cluster,
                    version,
                };
                if let Some(evidence) =
                    evidence_of_need(missing, table_says(&programs, in_chart.at(version)))
                {
                    let finding =
                        Finding::new(Fault::MissingVersion(missing), Impact::Breaks, catalog);
                    findings.push(finding.with_evidence(evidence));
                } else if is_used {
                    let lack = in_cluster.map_or(Lack::Crd, |_| Lack::Version(version.into()));
                    of_users.push((file, in_chart.as_ref(), lack));
                }
            }
            let Some(in_cluster) = in_cluster.filter(|_| is_used) else {
                continue;
            };
            for version in in_chart.served() {
                let all = in_cluster.lacks_of(version);
                for lack in &all {
                    let is_met = lack.is_of_status()
                        && !lack.mirrors_spec(&all)
                        && version.name == in_chart.storage_version()
                        && is_reconciled(release, in_chart)
                        && table_says(&programs, in_chart.at(&version.name))
                            != TableSays::NotNeeded;
                    let lacks = if is_met {
                        &mut of_controller
                    } else {
                        &mut of_users
                    };
                    lacks.push((file, in_chart.as_ref(), lack.clone()));
                }
            }
        }
    }
    findings.extend(summary(of_controller, true, release, catalog));
    if !release.may_write_crds_first() {
        findings.extend(summary(of_users, false, release, catalog));
    }
    findings
}

/// Prefers the storage version, since a program most often uses it.
fn missing_version<'a>(in_chart: &'a Kind, catalog: &Catalog) -> Option<&'a str> {
    in_chart
        .served_names()
        .filter(|name| !catalog.serves(in_chart.at(name)) && !catalog.may_hide(in_chart.at(name)))
        .max_by_key(|name| *name == in_chart.storage_version())
}

fn is_reconciled(release: &Release, kind: &Kind) -> bool {
    runs_a_program(release) && release.rights().reconcile(&kind.group, &kind.plural)
}

/// Returns None if only users would miss the version. The table of operators overrules the roles, either way.
fn evidence_of_need(missing: MissingVersion<'_>, table_says: TableSays) -> Option<Evidence> {
    let MissingVersion {
        release,
        in_chart,
        in_cluster,
        version,
        ..
    } = missing;
    let is_newest =
        in_cluster.is_some_and(|kind| version::is_newer_than_all(version, kind.served_names()));
    let is_needed = match in_cluster {
        // Many programs watch a kind only if it is there, but one that reconciles it seldom does without.
        None => is_reconciled(release, in_chart),
        // Nobody has said that these CRDs are kept elsewhere, and one line in the HelmRelease fixes it.
        Some(_) if release.deployer == Deployer::FluxByDefault && is_newest => true,
        Some(_) => {
            (is_newest || version == in_chart.storage_version())
                && runs_a_program(release)
                && release.rights().mention(in_chart)
        }
    };
    match table_says {
        TableSays::Needed => Some(Evidence::Confirmed),
        TableSays::Silent => is_needed.then_some(Evidence::Inferred),
        TableSays::NotNeeded => None,
    }
}

fn summary<'a>(
    mut found: Vec<(&'a CrdFile, &'a Kind, Lack)>,
    is_for_controller: bool,
    release: &'a Release,
    catalog: &'a Catalog,
) -> Option<Finding<'a>> {
    let mut files = Vec::from_iter(found.iter().map(|(file, ..)| *file));
    files.dedup_by_key(|file| &file.path);
    // The first few are shown. A missing API says more than a field, and a short path more than a long one.
    found.sort_by_cached_key(|(_, kind, lack)| (lack.path().len(), lack.clone(), kind.resource()));
    found.dedup_by_key(|(_, kind, lack)| (kind.resource(), lack.clone()));
    let first = found.first().map(|(file, kind, _)| (*file, *kind))?;
    let lacks = Vec::from_iter(found.into_iter().map(|(_, kind, lack)| (kind, lack)));

    // A release is not denied for what none of our commands can fix.
    let has_hazard = ChartCrds::new(&files, release, catalog).hazard.is_some();
    let impact = if has_hazard || !runs_a_program(release) {
        Impact::Advisory
    } else {
        Impact::Breaks
    };
    let evidence = if is_for_controller {
        Evidence::Inferred
    } else {
        Evidence::Doubtful
    };
    let crds = OutdatedCrds {
        release,
        first,
        files,
        lacks,
        is_for_controller,
    };
    Some(Finding::new(Fault::OutdatedCrds(crds), impact, catalog).with_evidence(evidence))
}

/// Returns the release's known programs, each with the strongest evidence that it can give.
fn programs_of<'a>(release: &'a Release, rules: &'a RuleSet) -> Vec<(Program<'a>, TableSays)> {
    let mut programs = Vec::new();
    for workload in release.workloads() {
        let root = workload.holder().root;
        let most = if is_scaled_to_zero(root) {
            TableSays::NotNeeded
        } else {
            TableSays::Needed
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

fn table_says(programs: &[(Program<'_>, TableSays)], api: Api<&str>) -> TableSays {
    programs
        .iter()
        .map(|(program, most)| program.table_says(api).min(*most))
        .max()
        .unwrap_or(TableSays::Silent)
}

/// Under Flux, a chart of CRDs alone stands for the program of another HelmRelease.
fn runs_a_program(release: &Release) -> bool {
    release.workloads().next().is_some() || release.deployer == Deployer::FluxByDefault
}

/// The CRDs that Helm would delete, though a known program of the release needs them. One that would
/// lose objects has a finding for that.
pub fn needed_deletions<'a>(
    release: &'a Release,
    changes: &'a [CrdChange],
    rules: &RuleSet,
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    let programs = LazyCell::new(|| programs_of(release, rules));
    let mut findings = Vec::new();
    for change in changes.iter().filter(|change| change.after.is_none()) {
        let kind = &change.before;
        let is_needed = kind
            .served_names()
            .any(|version| table_says(&programs, kind.at(version)) == TableSays::Needed);
        if is_needed && data_loss::of_count(change, catalog).is_none() {
            let fault = Fault::Crd(kind, "", CrdFault::LeavesRelease);
            findings.push(Finding::new(fault, Impact::Breaks, catalog));
        }
    }
    findings
}
