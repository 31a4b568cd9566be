//! Words for what a chart's `crds/` has and the cluster lacks.

use super::{
    crds::{do_not_delete, migration},
    references::other_versions,
};
use crate::{
    catalog::{Catalog, Kind},
    finding::{
        MissingVersion, NewFields,
        remedy::{ChartFile, Hazard},
    },
    helm::Operation,
    report::text::{clean, count, few},
};

/// One file can have hundreds of CRDs.
const MAX_MIGRATIONS_TOLD: usize = 3;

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

/// A few of the fields.
pub(super) fn new_fields(new: &NewFields<'_>) -> String {
    format!(
        "The cluster's CRDs lack {} of the chart's: {}.",
        count(new.paths.len(), "field"),
        few(&new.paths)
    )
}

/// Whether to apply the files. One that must not be applied is the thing to tell of.
pub(super) fn advice_for_all(plans: &[ChartFile<'_>]) -> String {
    let with_catch = plans
        .iter()
        .find(|plan| plan.hazard.is_some() || !plan.migrations.is_empty());
    match (with_catch, plans) {
        (Some(plan), _) | (None, [plan]) => advice(plan),
        (None, [first, ..]) if first.is_for_flux() => advice(first),
        (None, _) => format!(
            "Apply {} of the chart's crds/ yourself: Helm leaves them as they are.",
            count(plans.len(), "file")
        ),
    }
}

/// Whether to apply the file, and what comes first.
pub(super) fn advice(plan: &ChartFile<'_>) -> String {
    let path = clean(&plan.file.path);
    if let Some((kind, hazard)) = plan.hazard {
        return format!(
            "Do not apply the chart's {path}: {} {}",
            harm(kind, hazard),
            do_not_delete(kind)
        );
    }

    let is_install = plan.release.operation == Operation::Install;
    let mut advice = match (plan.is_for_flux(), is_install) {
        (true, true) => "Set `spec.install.crds: CreateReplace` in the HelmRelease: Flux does not install the chart's CRDs otherwise.".into(),
        (true, false) => "Set `spec.upgrade.crds: CreateReplace` in the HelmRelease: Flux leaves existing CRDs as they are otherwise.".into(),
        (false, true) => format!("Apply the chart's {path} yourself: Helm skips a CRD that already exists."),
        (false, false) => format!("Apply the chart's {path} yourself: Helm never upgrades a chart's crds/ folder."),
    };
    for first in plan.migrations.iter().take(MAX_MIGRATIONS_TOLD) {
        advice += &format!(
            " Its CRD {} drops a stored version. {}",
            clean(&first.kind.resource()),
            migration(first)
        );
    }
    if let Some(more @ 1..) = plan.migrations.len().checked_sub(MAX_MIGRATIONS_TOLD) {
        advice += &format!(" The commands migrate {} as well.", count(more, "more CRD"));
    }
    advice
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
        Hazard::StrandsObjects => format!(
            "CRD {crd} has stored objects, and no served version in common with the chart's copy. Go through a chart version whose CRD has an old and a new version."
        ),
    }
}
