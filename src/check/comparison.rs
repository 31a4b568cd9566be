//! Judges a pull request: checks its base too, and keeps only what the change brings.

use std::collections::{HashMap, HashSet};

use super::{
    baselines::Baseline,
    delivery::Surveyed,
    options::Options,
    pruned, rendered,
    stand_in::{LIMITS, StandIn},
};
use crate::{
    catalog::CRD,
    render::{Missing, Rendered, Scope, Unit},
    report::{
        Entry,
        coverage::{Skipped, Sort},
        output::Report,
    },
};

fn place(missing: &Missing) -> (&Scope, &str) {
    (&missing.origin.scope, &missing.origin.name.label)
}

pub(super) async fn check(
    base: &Rendered,
    head: &Rendered,
    baseline: &Baseline,
    options: &Options<'_>,
) -> Report {
    let old = Surveyed::of(base);
    let new = Surveyed::of(head);
    let real = &baseline.view.catalog;
    let as_it_is = |_: &Unit| (real.clone(), false);
    let stand_in = baseline.name.is_none().then(|| {
        StandIn::new(
            &old.deliveries(as_it_is, options),
            real,
            &baseline.namespace,
        )
    });
    let cluster_of = |unit: &Unit| match &stand_in {
        Some(stand_in) => stand_in.cluster_of(unit),
        None => as_it_is(unit),
    };
    let old = old.deliveries(cluster_of, options);
    let new = new.deliveries(cluster_of, options);
    let mut report = rendered::check(head, &new, baseline, options).await;
    let mut before = Report::default();
    if !report.entries.is_empty() || !report.gaps.is_empty() {
        before = rendered::check(base, &old, baseline, options).await;
    }
    let standing = drop_standing(&mut report.entries, &before.entries);

    // Something that is newly unrendered may have the CRDs that seem to have gone.
    let missed_before: HashSet<_> = base.missing.iter().map(place).collect();
    let missed_now: HashSet<_> = head.missing.iter().map(place).collect();
    if missed_now.is_subset(&missed_before) {
        let deletions = pruned::check(&old, &new, head, baseline, options).await;
        report.entries.extend(deletions);
    } else {
        let note =
            "Some of the change was not rendered, so no CRD that Flux would prune was looked for.";
        report.notes.push(note.into());
    }

    let mut skipped = excuse_standing_gaps(&mut report, &before, base, head);
    for missing in base
        .missing
        .iter()
        .filter(|it| !missed_now.contains(&place(it)))
    {
        let mut unseen = missing.skipped();
        unseen.what += " at the base";
        skipped.push(unseen);
    }
    let coverage = report.coverage.get_or_insert_default();
    coverage.skipped.extend(skipped);
    coverage.standing = Some(standing);
    report.notes.splice(..0, stand_in.map(|_| LIMITS.into()));
    report
}

/// Returns a text that stays the same when a fault moves to another line, or to another place in its list.
fn identity(entry: &Entry) -> String {
    let holder = &entry.holder;
    let path = entry.path.replace(|c: char| c.is_ascii_digit(), "");
    // A reference's cause lists what is served, which may change while the fault stays.
    let cause = if holder.kind == CRD.kind {
        &entry.cause
    } else {
        ""
    };
    let what = (entry.reason, &entry.api, entry.denies(), cause);
    format!("{holder} {path} {what:?}")
}

/// Removes as many of each fault as the base has, first those in the same file. Returns how many faults that were.
fn drop_standing(entries: &mut Vec<Entry>, before: &[Entry]) -> usize {
    let file = |entry: &Entry| entry.location.as_ref().map(|at| at.file.clone());
    let mut left: HashMap<String, HashMap<Option<String>, usize>> = HashMap::new();
    for entry in before {
        let files = left.entry(identity(entry)).or_default();
        *files.entry(file(entry)).or_default() += 1;
    }
    let mut standing = Vec::new();
    for minds_file in [true, false] {
        standing.extend(entries.extract_if(.., |entry| {
            let Some(files) = left.get_mut(&identity(entry)) else {
                return false;
            };
            let count = match minds_file {
                true => files.get_mut(&file(entry)).filter(|count| **count > 0),
                false => files.values_mut().find(|count| **count > 0),
            };
            count.map(|count| *count -= 1).is_some()
        }));
    }
    rendered::tell_each_once(&mut standing);
    standing.len()
}

/// Takes out the gaps that the base has too, and returns them to be named. What fails to render is only excused if the
/// change leaves it alone.
fn excuse_standing_gaps(
    report: &mut Report,
    before: &Report,
    base: &Rendered,
    head: &Rendered,
) -> Vec<Skipped> {
    let unchanged: HashSet<_> = base
        .missing
        .iter()
        .map(|it| (place(it), &it.inputs))
        .collect();
    let changed = head.missing.iter();
    let changed = changed.filter(|it| !unchanged.contains(&(place(it), &it.inputs)));
    let changed: HashSet<&str> = changed.map(|it| place(it).1).collect();
    let old: HashSet<&str> = before.gaps.iter().map(|gap| gap.what.as_str()).collect();
    let standing = report.gaps.extract_if(.., |gap| {
        old.contains(gap.what.as_str()) && !changed.contains(gap.what.as_str())
    });
    standing
        .map(|gap| Skipped {
            sort: Sort::Standing,
            cause: format!("as at the base, {}", gap.cause),
            what: gap.what,
        })
        .collect()
}
