//! Words for what a chart's `crds/` has and the cluster lacks.

use super::{crds::do_not_delete, references::other_versions};
use crate::{
    catalog::{Catalog, Kind, Lack, fields::FieldLack},
    finding::{
        MissingVersion, OutdatedCrds,
        remedy::{ChartCrds, Hazard},
    },
    helm::{Operation, Release},
    report::text::{clean, count, few},
};

/// How the chart's copy differs from the cluster's.
pub(super) fn cause(missing: &MissingVersion<'_>, catalog: &Catalog) -> String {
    match missing.in_cluster {
        Some(kind) => format!(
            "{} The chart's copy has {}.",
            other_versions(missing.version, kind, catalog),
            clean(missing.version)
        ),
        None => format!(
            "The chart has CRD {}, and the cluster does not.",
            clean(&missing.in_chart.resource())
        ),
    }
}

/// Names a few of the differences.
pub(super) fn outdated(crds: &OutdatedCrds<'_>) -> String {
    let lacks = Vec::from_iter(crds.lacks.iter().map(|(kind, it)| lack(&kind.name, it)));
    let are_fields = crds
        .lacks
        .iter()
        .all(|(_, it)| matches!(it, Lack::InSchema(_, FieldLack::Field)));
    let noun = if are_fields { "field" } else { "part" };
    format!(
        "The cluster's CRDs lack {} of the chart's: {}.",
        count(lacks.len(), noun),
        few(&lacks)
    )
}

fn lack(kind: &str, lack: &Lack) -> String {
    match lack {
        Lack::Crd => format!("the kind {kind}"),
        Lack::Version(name) => format!("{kind} {name}"),
        Lack::Subresource(name) => format!("the {name} subresource of {kind}"),
        Lack::InSchema(path, FieldLack::Field) => format!("{kind} {path}"),
        Lack::InSchema(path, FieldLack::Type) => format!("the type of {kind} {path}"),
        Lack::InSchema(path, FieldLack::Choice(json)) => format!("{json} in {kind} {path}"),
        Lack::InSchema(path, FieldLack::Range) => format!("the range of {kind} {path}"),
        Lack::InSchema(path, FieldLack::Optional) => format!("an optional {kind} {path}"),
    }
}

pub(super) fn subchart_advice(release: &Release) -> String {
    if release.deployer.is_flux() {
        return "Set `spec.upgrade.crds: CreateReplace` in the HelmRelease: Flux leaves the CRDs of subcharts as they are otherwise.".into();
    }
    format!(
        "{} That upgrades the crds/ of subcharts, which Helm never does.",
        repeat_with_gvkguard(release)
    )
}

/// The command or the setting that upgrades the chart's CRDs, or why there is none.
pub(super) fn advice(chart: &ChartCrds<'_>) -> String {
    if let Some((kind, hazard)) = chart.hazard {
        return format!(
            "Do not apply the chart's CRDs: {} {}",
            harm(kind, hazard),
            do_not_delete(kind)
        );
    }
    match (chart.release.deployer.is_flux(), chart.release.operation) {
        (false, _) => format!("{} That upgrades the chart's crds/, which Helm never does.", repeat_with_gvkguard(chart.release)),
        (true, _) if chart.drops_stored_version => "Flux cannot migrate objects, so save the chart's CRDs to a file, and run `gvkguard crds apply FILE --write`.".into(),
        (true, Operation::Install) => "Set `spec.install.crds: CreateReplace` in the HelmRelease: Flux does not install the chart's CRDs otherwise.".into(),
        (true, _) => "Set `spec.upgrade.crds: CreateReplace` in the HelmRelease: Flux leaves existing CRDs as they are otherwise.".into(),
    }
}

pub(super) fn repeat_with_gvkguard(release: &Release) -> String {
    let verb = if release.operation == Operation::Install {
        "install"
    } else {
        "upgrade"
    };
    format!("Put gvkguard in front of your helm command, as in `gvkguard helm {verb}`.")
}

fn harm(kind: &Kind, hazard: Hazard<'_>) -> String {
    let crd = clean(&kind.resource());
    match hazard {
        Hazard::Provider(mark) => format!(
            "your platform manages CRD {crd} ({}). Have the platform upgrade it, or pick a chart version that fits.",
            clean(mark)
        ),
        Hazard::ClusterIsNewer => {
            format!("the cluster's CRD {crd} is newer, and would be downgraded. Use a newer chart.")
        }
        Hazard::Unreadable => format!(
            "the cluster's CRD {crd} could not be read, so it may be newer or belong to the platform. Check again with the right to list CRDs."
        ),
    }
}
