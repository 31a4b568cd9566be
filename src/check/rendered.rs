//! Checks what `--render` has made: each unit with its own applier, and with the CRDs of the others.

use std::{cell::LazyCell, collections::BTreeSet};

use super::{
    baselines::Baseline,
    delivery::Delivery,
    examine::examine,
    neighbours::{Neighbours, is_newer},
    options::Options,
    target::{Awaited, Target},
};
use crate::{
    judge::{Config, NamespaceModes, View},
    render::{Applier, Rendered, Unit},
    report::{Entry, output::Report, text},
    sources::bundle::Part,
};

/// Returns the APIs that may come with what was not rendered, as far as the config file says.
fn awaited(rendered: &Rendered, config: &Config) -> Awaited {
    let mut awaited = Awaited::default();
    let provides = &config.repository.provides;
    for (name, groups) in provides {
        let is_missing = rendered
            .missing
            .iter()
            .any(|missing| missing.origin.name.answers_to(name));
        if is_missing
            || !rendered
                .units
                .iter()
                .any(|unit| unit.origin.name.answers_to(name))
        {
            awaited.groups.extend(groups.iter().cloned());
        }
    }
    for missing in &rendered.missing {
        if !provides
            .keys()
            .any(|name| missing.origin.name.answers_to(name))
        {
            awaited.unrendered.push(missing.origin.name.label.clone());
        }
    }
    awaited
}

/// `all` has a delivery for each unit of `rendered`.
pub(super) async fn check(
    rendered: &Rendered,
    all: &[Delivery<'_>],
    baseline: &Baseline,
    options: &Options<'_>,
) -> Report {
    let config = options.config;
    let mut awaited = awaited(rendered, config);
    let mut neighbours = Neighbours::new(all, rendered.rival_trees());
    let mut labels = baseline.view.namespace_modes.clone().into_labels();
    labels.extend(
        all.iter()
            .flat_map(|delivery| delivery.bundle.namespace_modes.clone()),
    );
    let services = LazyCell::new(|| {
        let parts = all.iter().flat_map(|delivery| &delivery.bundle.parts);
        parts
            .flat_map(Part::services)
            .map(|service| service.name)
            .collect::<BTreeSet<_>>()
    });

    let mut report = Report::default();
    for delivery in all {
        let Delivery {
            unit,
            bundle,
            helm,
            cluster,
            ..
        } = delivery;
        let view = View {
            catalog: neighbours.catalog_for(delivery),
            namespace_modes: NamespaceModes::Known(labels.clone()),
        };
        let namespace = unit.namespace.as_deref().unwrap_or(&baseline.namespace);
        let mut target = Target::new(view, namespace, bundle, *helm, config);
        target.is_applied_on_the_client = match unit.applier {
            // What nothing points to may be applied with kubectl.
            Applier::Server => unit.origin.parent.is_none(),
            _ => unit.applier == Applier::ArgoCdOnTheClient,
        };
        target.awaited = Awaited {
            api_versions: unit.assumed_api_versions.clone(),
            ..awaited
        };
        // Another unit's copy of a CRD is not the cluster's, so this one changes nothing in it.
        target
            .changes
            .retain(|(crd, _)| cluster.resource(&crd.kind.resource()).is_some());
        target
            .without_service
            .retain(|(backed, _)| !services.contains(&backed.service().name));
        baseline.complete(&mut target, &mut report.notes).await;
        if let (Applier::Helm(folder), Some(_)) = (&unit.applier, options.helm)
            && helm.is_some_and(|helm| helm.release.is_none())
        {
            report.gaps.extend(target.unseen_deletions(Some(folder)));
        }
        let mut own = examine(
            bundle,
            std::slice::from_ref(&target),
            config,
            &(options.progress_bar)(),
        );
        // The list of what was not rendered can be long, so each unit hands it on.
        awaited = target.awaited;
        if let Applier::Helmfile(release) = &unit.applier {
            advise_for_helmfile(&mut own.entries, release);
        }
        own.notes.extend(doubt_about_crds(delivery));
        report.absorb(own);
    }

    let is_rendering = |unit: &&Unit| {
        unit.sources
            .iter()
            .any(|source| source.provenance.is_some())
    };
    let coverage = report.coverage.get_or_insert_default();
    coverage.renderings = Some(rendered.units.iter().filter(is_rendering).count());
    coverage.skipped.extend(rendered.skipped.iter().cloned());
    for missing in &rendered.missing {
        if missing.is_broken {
            report.gaps.push(missing.gap());
        } else {
            coverage.skipped.insert(missing.skipped());
        }
    }
    report.notes.extend(rendered.notes.iter().cloned());
    report
}

/// Returns a note if a chart has newer CRDs than the cluster, and it is only assumed that they are applied.
fn doubt_about_crds(delivery: &Delivery<'_>) -> Option<String> {
    let cause = match (&delivery.unit.applier, delivery.helm) {
        (Applier::Helm(_), None) => {
            "since something that was not rendered may be what applies the chart. If plain Helm does, pass --helm upgrade"
        }
        _ if delivery.may_keep_old_crds => {
            "but Flux leaves them behind in a release that it installed before helm-controller 1.5. To be sure, set `spec.upgrade.crds: CreateReplace`"
        }
        _ => return None,
    };
    let mut crds = delivery
        .bundle
        .crds
        .iter()
        .filter(|crd| crd.chart_file.is_some());
    let is_ahead = crds.any(|crd| {
        let old = delivery.cluster.resource(&crd.kind.resource());
        old.is_some_and(|old| is_newer(&crd.kind, old))
    });
    let label = text::escape(&delivery.unit.origin.name.label);
    is_ahead.then(|| {
        format!("The newer CRDs in the crds/ of {label} were counted as applied, {cause}.")
    })
}

/// helmfile runs Helm by itself, so there is no command to put gvkguard in front of.
fn advise_for_helmfile(entries: &mut [Entry], release: &str) {
    for entry in entries.iter_mut().filter(|entry| entry.is_for_chart_crds) {
        entry.fix = format!(
            "helmfile never upgrades a chart's crds/. Before you apply release {}, save its chart's CRDs to a file, and run `gvkguard crds apply FILE --write`.",
            text::clean(release)
        );
    }
}

/// A base is rendered with each overlay, and its faults are told with the first.
pub(super) fn tell_each_once(entries: &mut Vec<Entry>) {
    let mut seen = BTreeSet::new();
    entries.retain(|entry| {
        let is_stand_in = entry
            .location
            .as_ref()
            .is_none_or(|location| location.is_stand_in);
        let within = is_stand_in.then(|| (entry.holder.clone(), entry.path.clone()));
        seen.insert((
            entry.location.clone(),
            within,
            entry.cluster.clone(),
            entry.denies(),
            entry.message(),
        ))
    });
}
