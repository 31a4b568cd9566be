//! Finds the CRDs that Flux would delete, because they are in the base and no longer in the change.

use std::collections::{HashMap, HashSet};

use super::{
    baselines::Baseline, delivery::Delivery, examine::examine, options::Options,
    stand_in::is_crd_with, target::Target,
};
use crate::{
    catalog::CrdChange,
    helm::HOOK,
    judge::View,
    render::{Applier, Origin, Rendered, Scope, Unit, is_pruned_by_flux},
    report::{Entry, text},
    sources::bundle::{Bundle, InputCrd},
};

type Units<'a> = HashMap<(&'a Scope, &'a str), &'a Unit>;

fn key(origin: &Origin) -> (&Scope, &str) {
    (&origin.scope, &origin.name.label)
}

fn by_key<'a>(deliveries: &[Delivery<'a>]) -> Units<'a> {
    let units = deliveries.iter().map(|it| it.unit);
    units.map(|unit| (key(&unit.origin), unit)).collect()
}

/// Whether Flux deletes an object that this unit of the base no longer has.
fn is_deleted(unit: &Unit, base: &Units<'_>, head: &Units<'_>) -> bool {
    if let Some(now) = head.get(&key(&unit.origin)) {
        // What leaves a Helm release that stays is judged with the release.
        return now.applier == Applier::Server && now.pruning.when_left_out;
    }
    let mut gone = unit;
    // Pointers may lead to each other.
    for _ in 0..base.len() {
        let Some(parent) = gone
            .origin
            .parent
            .as_deref()
            .filter(|_| gone.pruning.with_pointer)
        else {
            break;
        };
        let parent = (&gone.origin.scope, parent);
        match (head.get(&parent), base.get(&parent)) {
            (Some(parent), _) => return parent.pruning.when_left_out,
            (None, Some(parent)) => gone = parent,
            (None, None) => break,
        }
    }
    false
}

fn is_spared(crd: &InputCrd<'_>, unit: &Unit) -> bool {
    match unit.applier {
        Applier::Server => !is_crd_with(crd, is_pruned_by_flux),
        _ => {
            crd.chart_file.is_some()
                || is_crd_with(crd, |it| {
                    it.is_kept_by_helm() || it.annotation(HOOK).is_some()
                })
        }
    }
}

fn fix(unit: &Unit) -> String {
    let annotation = match unit.applier {
        Applier::Server => "kustomize.toolkit.fluxcd.io/prune: disabled",
        _ => "helm.sh/resource-policy: keep",
    };
    format!(
        "Keep the CRD in {}. If it is to go, first merge a change that annotates it with `{annotation}`.",
        text::escape(&unit.origin.name.label)
    )
}

/// `rendered` is the change, of which `head` has the units.
pub(super) async fn check(
    base: &[Delivery<'_>],
    head: &[Delivery<'_>],
    rendered: &Rendered,
    baseline: &Baseline,
    options: &Options<'_>,
) -> Vec<Entry> {
    let base_units = by_key(base);
    let head_units = by_key(head);
    let rivals = rendered.rival_trees();
    let origins = head.iter().map(|it| &it.unit.origin);
    let trees: HashMap<&Scope, usize> = origins.map(|it| (&it.scope, it.tree)).collect();
    let mut holders: HashMap<String, HashSet<usize>> = HashMap::new();
    for delivery in head {
        for crd in &delivery.bundle.crds {
            let trees = holders.entry(crd.kind.resource()).or_default();
            trees.insert(delivery.unit.origin.tree);
        }
    }

    let mut entries = Vec::new();
    let nothing = Bundle::default();
    for delivery in base.iter().filter(|it| !it.bundle.crds.is_empty()) {
        let unit = delivery.unit;
        let (Some(tree), true) = (
            trees.get(&unit.origin.scope),
            is_deleted(unit, &base_units, &head_units),
        ) else {
            continue;
        };
        let mut changes = Vec::new();
        for crd in &delivery.bundle.crds {
            let name = crd.kind.resource();
            let mut others = holders.get(&name).into_iter().flatten();
            let stays = others.any(|other| !rivals.contains(&(*tree, *other)));
            if let Some(kind) = delivery.cluster.resource(&name)
                && !stays
                && !is_spared(crd, unit)
            {
                changes.push((crd, CrdChange::new(kind.clone(), None)));
            }
        }
        if changes.is_empty() {
            continue;
        }
        let view = View {
            catalog: delivery.cluster.clone(),
            ..baseline.view.clone()
        };
        let mut target = Target::new(view, &baseline.namespace, &nothing, None, options.config);
        target.changes = changes;
        baseline.complete(&mut target, &mut Vec::new()).await;
        let report = examine(
            &nothing,
            &[target],
            options.config,
            &(options.progress_bar)(),
        );
        for entry in report.entries {
            entries.push(Entry {
                fix: fix(unit),
                command: None,
                ..entry
            });
        }
    }
    entries
}
