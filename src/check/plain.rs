//! Checks files as they are, and gives the hints that tell how they were meant.

use std::collections::BTreeSet;

use super::{baselines::Baseline, examine::examine, options::Options, target::Target};
use crate::{
    catalog::Catalog,
    helm::Operation,
    render,
    report::{output::Report, text},
    sources::{Source, bundle::Bundle},
};

/// Checks the sources, taken together, against each baseline. An edit must also suit the clusters in `editable`, and
/// none is offered without that.
pub(super) async fn check(
    sources: &[Source],
    baselines: &[Baseline],
    editable: Option<&[Catalog]>,
    options: &Options<'_>,
) -> Report {
    let config = options.config;
    let helm = options.helm.map(|it| options.helm_command(it));
    let bundle = Bundle::survey(sources);
    let mut targets = Vec::new();
    let mut notes = Vec::new();
    for baseline in baselines {
        let mut target = Target::new(
            baseline.view.clone(),
            &baseline.namespace,
            &bundle,
            helm,
            config,
        );
        let provided = config.repository.provides.values().flatten();
        target.awaited.groups = provided.cloned().collect();
        target.editable = editable;
        baseline.complete(&mut target, &mut notes).await;
        notes.extend(release_elsewhere(&target));
        targets.push(target);
    }

    let mut report = examine(&bundle, &targets, config, &(options.progress_bar)());
    report.notes.extend(notes);
    if helm.is_some_and(|helm| helm.release.is_none()) {
        let unseen = targets.iter().filter_map(|it| it.unseen_deletions(None));
        report.gaps.extend(unseen);
    }
    if targets
        .iter()
        .any(|target| needs_helm_flag(&bundle, target))
    {
        report.notes.push("The CRDs from the chart's crds/ folder were counted as applied, but Helm does not upgrade CRDs that exist. \
            If Helm will apply this, pass --helm upgrade or --helm install.".into());
    }
    if helm.is_some_and(|helm| helm.operation == Operation::Upgrade) && may_lack_chart_crds(&bundle)
    {
        report.notes.push("The input has nothing from a chart's crds/ folder, so no CRD that the upgrade leaves behind can be found. \
            If the chart has that folder, render it with --include-crds.".into());
    }
    let coverage = report.coverage.get_or_insert_default();
    coverage
        .skipped
        .extend(render::unrendered_releases(&bundle.parts));
    report
}

fn may_lack_chart_crds(bundle: &Bundle<'_>) -> bool {
    bundle.parts.iter().any(|part| part.rendered_from.is_some())
        && bundle.crds.iter().all(|crd| crd.chart_file.is_none())
}

/// Whether `--helm` is missing, and the cluster has some of a chart's CRDs but not all they bring.
fn needs_helm_flag(bundle: &Bundle<'_>, target: &Target<'_>) -> bool {
    let catalog = &target.before.catalog;
    let mut has_some = false;
    let mut lacks_some = false;
    for crd in bundle.crds.iter().filter(|crd| crd.chart_file.is_some()) {
        has_some |= catalog.resource(&crd.kind.resource()).is_some();
        lacks_some |= crd
            .kind
            .served_names()
            .any(|version| !catalog.serves(crd.kind.at(version)));
    }
    target.helm.is_none() && has_some && lacks_some
}

/// Returns a note if CRDs belong to a release of the given name in another namespace, and none to this one.
fn release_elsewhere(target: &Target<'_>) -> Option<String> {
    let release = &target.helm.as_ref()?.0.release;
    let kinds = target.before.catalog.inventory().kinds.iter();
    let namespaces: BTreeSet<&str> = kinds
        .filter_map(|kind| kind.helm_owner())
        .filter(|owner| owner.release == release.name)
        .map(|owner| owner.namespace.as_str())
        .collect();
    let elsewhere = namespaces.first()?;
    (!namespaces.contains(release.namespace.as_str())).then(|| {
        format!(
            "Release {} has CRDs in the cluster. To check what Helm would delete, add --release {0} --namespace {}.",
            text::clean(&release.name),
            text::clean(elsewhere)
        )
    })
}
