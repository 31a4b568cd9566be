//! Checks what `--render` has made: each unit with its own applier, and with the CRDs of the others.

use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use super::{
    baselines::Baseline,
    examine::examine,
    options::Options,
    target::{Awaited, HelmCommand, Target, is_applied},
};
use crate::{
    api::version,
    catalog::{Catalog, Kind},
    helm::{CrdPolicy, Deployer, Operation},
    judge::{Config, NamespaceModes, View},
    render::{Applier, Rendered, Unit},
    report::{Entry, output::Report},
    sources::bundle::{Bundle, InputCrd, Part},
};

/// A unit, with what it does to one cluster.
struct Delivery<'a> {
    unit: &'a Unit,
    bundle: Bundle<'a>,
    helm: Option<HelmCommand<'a>>,
}

impl<'a> Delivery<'a> {
    /// The flags say how a chart that nothing names is installed.
    fn new(unit: &'a Unit, cluster: &Catalog, options: &'a Options<'a>) -> Self {
        let bundle = Bundle::survey(&unit.sources);
        let helm = match &unit.applier {
            Applier::Server | Applier::ArgoCdOnTheClient => None,
            Applier::Helm(release) => {
                let likeliest = || operation(&bundle, release, cluster);
                Some(options.helm_command(options.helm.unwrap_or_else(likeliest)))
            }
            Applier::Flux {
                release,
                install,
                upgrade,
            } => {
                let operation = operation(&bundle, release, cluster);
                let policy = if operation == Operation::Install {
                    install
                } else {
                    upgrade
                };
                // The API's comment says Skip for an upgrade. See `DefaultCRDPolicy` in
                // internal/action/crds.go of fluxcd/helm-controller for what it does.
                let by_default = (Deployer::FluxByDefault, CrdPolicy::Create);
                Some(HelmCommand {
                    operation,
                    major_version: 3,
                    release: Some(release),
                    by_flux: Some(
                        policy.map_or(by_default, |policy| (Deployer::FluxByPolicy, policy)),
                    ),
                })
            }
        };
        Self { unit, bundle, helm }
    }

    fn applied_crds(&self, cluster: &Catalog) -> impl Iterator<Item = &InputCrd<'a>> {
        self.bundle
            .crds
            .iter()
            .filter(move |crd| is_applied(crd, self.helm, cluster))
    }
}

/// Only its CRDs tell whether a release is installed, and only for them does it matter.
fn operation(bundle: &Bundle<'_>, release: &str, cluster: &Catalog) -> Operation {
    let has_some = bundle
        .crds
        .iter()
        .any(|crd| cluster.resource(&crd.kind.resource()).is_some());
    let owns_some = cluster
        .inventory()
        .kinds
        .iter()
        .any(|kind| kind.helm_release() == release);
    if has_some || owns_some {
        Operation::Upgrade
    } else {
        Operation::Install
    }
}

fn is_newer(kind: &Kind, other: &Kind) -> bool {
    kind.served_names()
        .any(|name| version::is_newer_than_all(name, other.served_names()))
        || other.fields_lacking_in(kind).is_empty() && !kind.fields_lacking_in(other).is_empty()
}

/// Returns the cluster's catalog with the CRDs that the other units apply. The CRDs of the unit's own tree count first.
/// Another tree may be for another environment, so its chart does not upgrade a CRD that this tree has a copy of. The
/// CRDs of a rival tree do not count.
fn catalog_for(
    own: &Delivery<'_>,
    all: &[Delivery<'_>],
    rivals: &HashSet<(usize, usize)>,
    cluster: &Catalog,
) -> Catalog {
    let is_near = |other: &Delivery<'_>| other.unit.tree == own.unit.tree;
    let near = all.iter().filter(|other| is_near(other));
    let in_tree: HashSet<String> = near
        .flat_map(|other| &other.bundle.crds)
        .map(|crd| crd.kind.resource())
        .collect();

    let mut crds: BTreeMap<String, (bool, &Arc<Kind>)> = BTreeMap::new();
    for other in all
        .iter()
        .filter(|other| !rivals.contains(&(own.unit.tree, other.unit.tree)))
    {
        for crd in other.applied_crds(cluster) {
            let name = crd.kind.resource();
            let is_near = is_near(other);
            if !is_near && crd.part.rendered_from.is_some() && in_tree.contains(&name) {
                continue;
            }
            let known = crds.entry(name).or_insert((is_near, &crd.kind));
            if is_near && !known.0
                || is_near == known.0
                    && !Arc::ptr_eq(&crd.kind, known.1)
                    && is_newer(&crd.kind, known.1)
            {
                *known = (is_near, &crd.kind);
            }
        }
    }
    for crd in own.applied_crds(cluster) {
        crds.remove(&crd.kind.resource());
    }
    let extensions = all
        .iter()
        .flat_map(|other| other.bundle.extensions.clone())
        .collect();
    let kinds = crds.into_values().map(|(_, kind)| kind.clone());
    Catalog::new(cluster.inventory_with(kinds, &extensions))
}

/// Returns the APIs that may come with what was not rendered, as far as the config file says.
fn awaited(rendered: &Rendered, config: &Config) -> Awaited {
    let mut awaited = Awaited::default();
    let provides = &config.repository.provides;
    for (name, groups) in provides {
        let is_missing = rendered
            .missing
            .iter()
            .any(|missing| missing.answers_to(name));
        if is_missing || !rendered.units.iter().any(|unit| unit.name.answers_to(name)) {
            awaited.groups.extend(groups.iter().cloned());
        }
    }
    for missing in &rendered.missing {
        if !provides.keys().any(|name| missing.answers_to(name)) {
            awaited.unrendered.push(missing.label.clone());
        }
    }
    awaited
}

pub(super) async fn check(
    rendered: Rendered,
    baseline: &Baseline,
    options: &Options<'_>,
) -> Report {
    let config = options.config;
    let cluster = &baseline.view.catalog;
    let all: Vec<Delivery<'_>> = rendered
        .units
        .iter()
        .map(|unit| Delivery::new(unit, cluster, options))
        .collect();
    let awaited = awaited(&rendered, config);
    let rivals = rendered.rival_trees();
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
    for delivery in &all {
        let Delivery { unit, bundle, helm } = delivery;
        let view = View {
            catalog: catalog_for(delivery, &all, &rivals, cluster),
            namespace_modes: NamespaceModes::Known(labels.clone()),
        };
        let namespace = unit.namespace.as_deref().unwrap_or(&baseline.namespace);
        let mut target = Target::new(view, namespace, bundle, *helm, config);
        target.is_applied_on_the_client = unit.applier == Applier::ArgoCdOnTheClient;
        target.awaited = Awaited {
            api_versions: unit.assumed_api_versions.clone(),
            ..awaited.clone()
        };
        // Another unit's copy of a CRD is not the cluster's, so this one changes nothing in it.
        target
            .changes
            .retain(|(crd, _)| cluster.resource(&crd.kind.resource()).is_some());
        target
            .without_service
            .retain(|(backed, _)| !services.contains(&backed.service().name));
        baseline.complete(&mut target, &mut report.notes).await;
        if let (Applier::Helm(folder), Some(_)) = (&unit.applier, options.helm) {
            report.gaps.extend(target.unseen_deletions(Some(folder)));
        }
        report.absorb(examine(
            bundle,
            &[target],
            config,
            &(options.progress_bar)(),
        ));
    }

    let is_rendering = |unit: &&Unit| {
        unit.sources
            .iter()
            .any(|source| source.provenance.is_some())
    };
    let coverage = report.coverage.get_or_insert_default();
    coverage.renderings = Some(rendered.units.iter().filter(is_rendering).count());
    coverage.skipped.extend(rendered.skipped.iter().cloned());
    report.gaps.extend(rendered.gaps.iter().cloned());
    report.notes.extend(rendered.notes.iter().cloned());
    report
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
