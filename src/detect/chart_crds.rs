//! Finds what a Helm command would leave wrong with a chart's CRDs: versions and fields that its
//! `crds/` has and the cluster lacks, and CRDs that it would delete.

use std::cell::LazyCell;

use super::data_loss;
use crate::{
    api::{Api, version},
    catalog::{Catalog, CrdChange, Kind},
    finding::{
        CrdFault, Evidence, Fault, Finding, Impact, MissingVersion, NewFields, remedy::ChartCrds,
    },
    helm::{Deployer, Release},
    knowledge::{
        RuleSet,
        images::{Program, TableSays},
    },
    references::{containers, is_scaled_to_zero},
};

/// Gives at most one finding for each CRD. `catalog` must count the manifest's own CRDs as installed.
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
                table_says(&programs, in_chart.at(version)),
                catalog,
            ));
        }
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

/// The table of operators overrules what the release's roles suggest, either way.
fn weigh<'a>(
    missing: MissingVersion<'a>,
    table_says: TableSays,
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
    // Many programs watch a kind only if it is there, but one that reconciles it seldom does without.
    let is_reconciled = is_stored && rights.reconcile(group, plural);
    // Nobody has said that these CRDs are kept elsewhere, and one line in the HelmRelease fixes it.
    let is_forgotten = release.deployer == Deployer::FluxByDefault
        && in_cluster.is_some_and(|kind| version::is_newer_than_all(version, kind.served_names()));

    let is_watched = is_stored && rights.allow("watch", group, plural);

    let (evidence, impact) = match table_says {
        TableSays::Needed => (Evidence::Confirmed, Impact::Breaks),
        TableSays::Silent if !runs_a_program(release) => (Evidence::Inferred, Impact::Advisory),
        TableSays::Silent if is_left_behind || is_reconciled || is_forgotten => {
            (Evidence::Inferred, Impact::Breaks)
        }
        TableSays::Silent if is_watched => (Evidence::Doubtful, Impact::Breaks),
        TableSays::Silent | TableSays::NotNeeded => (Evidence::Inferred, Impact::Advisory),
    };
    Finding::new(Fault::MissingVersion(missing), impact, catalog).with_evidence(evidence)
}

/// Under Flux, a chart of CRDs alone stands for the program of another HelmRelease.
fn runs_a_program(release: &Release) -> bool {
    release.workloads().next().is_some() || release.deployer == Deployer::FluxByDefault
}

/// One finding for all the fields that the chart's `crds/` has and the cluster's CRDs lack.
pub fn new_fields<'a>(release: &'a Release, catalog: &'a Catalog) -> Option<Finding<'a>> {
    let mut found: Option<NewFields<'a>> = None;
    for file in &release.crd_files {
        for in_chart in &file.crds {
            let name = in_chart.resource();
            let Some(in_cluster) = catalog.resource(&name) else {
                continue;
            };
            let paths = in_chart.fields_lacking_in(in_cluster);
            if paths.is_empty() || release.has_in_manifest(&name) {
                continue;
            }
            let new = found.get_or_insert_with(|| NewFields {
                release,
                first: (file, in_chart),
                files: Vec::new(),
                paths: Vec::new(),
            });
            new.paths
                .extend(paths.iter().map(|path| format!("{} {path}", in_chart.name)));
            if new.files.last().is_none_or(|last| last.path != file.path) {
                new.files.push(file);
            }
        }
    }
    let new = found?;
    // A release is not denied for what none of our commands can fix.
    let has_hazard = ChartCrds::new(&new.files, release, catalog)
        .hazard
        .is_some();
    let impact = if has_hazard || !runs_a_program(release) {
        Impact::Advisory
    } else {
        Impact::Breaks
    };
    Some(Finding::new(Fault::NewFields(new), impact, catalog).with_evidence(Evidence::Doubtful))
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
