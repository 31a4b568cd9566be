//! Asks a live cluster what the input's CRDs would do to its stored objects.

use super::target::Target;
use crate::{
    audit::StoredObjects, catalog::Transition, cluster::Cluster, judge::Judgement, report::Entry,
};

/// Fills in the object count of each change, and the entries about single objects.
pub(super) async fn read(target: &mut Target<'_>, cluster: &Cluster) {
    let stored = StoredObjects::of(cluster);
    let mut entries = Vec::new();
    let mut add = |judgement: &Judgement<'_>| {
        let crd = judgement.change.map(|change| change.before.resource());
        entries.push((crd.unwrap_or_default(), Entry::of(judgement)));
    };

    let changes = target.changes.iter().map(|(_, change)| change.clone());
    let before = &target.before.catalog;
    let crds = target
        .changes
        .iter()
        .filter_map(|(_, change)| change.after.clone());
    let after = (!target.changes.is_empty()).then(|| before.inventory().clone().with_crds(crds));
    let mut transition = Transition::new(before, after, changes.collect());
    let judge = target.judge(&target.before, "");
    stored.judge(judge, &mut transition, None, &mut add).await;
    for ((_, change), counted) in target.changes.iter_mut().zip(transition.changes) {
        *change = counted;
    }

    let mut of_release = Vec::new();
    if let Some((rendering, view)) = &target.helm {
        let release = &rendering.release;
        let mut transition = release.transition(&view.catalog);
        let judge = target.judge(view, &target.namespace);
        stored
            .judge(judge, &mut transition, Some(release), &mut add)
            .await;
        of_release = transition.changes;
    }
    if let Some((rendering, _)) = &mut target.helm {
        for change in of_release {
            rendering
                .release
                .counts
                .insert(change.before.resource(), change.count);
        }
    }
    target.stored = entries;
}
