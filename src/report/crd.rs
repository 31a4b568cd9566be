//! Words for findings about CRDs themselves: from the CRD guard, the audit and `check`.

use super::{
    Entry, HolderName,
    formats::Gap,
    text::{self, clean, list},
};
use crate::{
    api::Reason,
    catalog::{CRD, Kind},
    engine::{Finding, policy::Verdict},
    guards::crd::Change,
    references::{Holder, Role},
};

pub const BYPASS: &str = "To go ahead anyway, annotate the CRD: gvkguard.io/ignore=\"*\"";

pub fn still_referenced(finding: &Finding<'_>, holder: Holder<'_>, change: &Change) -> Entry {
    let reference = &finding.reference;
    let name = HolderName::of(holder);
    let remaining = change.after.as_ref().and_then(|after| after.best_version());
    let fix = match (reference.role, remaining) {
        (Role::Requirement, _) => "Upgrade or remove that workload first.".into(),
        (_, Some(version)) => format!("Change that reference to {} first.", clean(version)),
        (_, None) => "Remove that reference, or its holder, first.".into(),
    };
    let path = format!(
        "{name}, {}",
        text::path(&reference.node.steps_from(holder.root))
    );
    let words = ("It still needs this API.".into(), fix);
    Entry {
        path,
        ..Entry::new(
            finding.verdict,
            Reason::StillReferenced,
            name,
            reference.api,
            words,
        )
    }
}

pub fn headline(change: &Change, denials: usize) -> String {
    let crd = clean(&change.before.resource());
    let what = match change.after {
        Some(_) => format!(
            "This update of CRD {crd} stops serving {}, which",
            list(change.lost_versions())
        ),
        None => format!("Deleting CRD {crd}"),
    };
    format!("{what} would break {}.", text::count(denials, "reference"))
}

/// A line for what was forbidden, and one for the rest.
pub fn not_checked(gaps: &[Gap]) -> Vec<String> {
    let (forbidden, failed): (Vec<&Gap>, Vec<&Gap>) =
        gaps.iter().partition(|gap| gap.cause == Gap::FORBIDDEN);
    let line = |(gaps, why): (Vec<&Gap>, &str)| {
        let names = list(gaps.iter().map(|gap| gap.what.as_str()));
        (!gaps.is_empty()).then(|| {
            format!(
                "{} not checked for references ({why}): {names}",
                text::count(gaps.len(), "kind")
            )
        })
    };
    [
        (forbidden, "no right to list"),
        (failed, "could not be read in time"),
    ]
    .into_iter()
    .filter_map(line)
    .collect()
}

fn about(
    kind: &Kind,
    version: &str,
    path: &str,
    verdict: Verdict,
    reason: Reason,
    words: (String, String),
) -> Entry {
    Entry {
        path: path.into(),
        ..Entry::new(
            verdict,
            reason,
            HolderName::new(CRD, "", &kind.resource()),
            kind.at(version),
            words,
        )
    }
}

/// What applying `new` over `old` would take away.
pub fn losses(old: &Kind, new: &Kind) -> Vec<Entry> {
    let stored = old
        .crd
        .iter()
        .flat_map(|crd| &crd.stored_versions)
        .map(String::as_str);
    let dropped: Vec<&str> = stored
        .filter(|name| new.versions.iter().all(|version| version.name != *name))
        .collect();
    let unserved = old
        .served_names()
        .filter(|name| new.serving(name).is_none() && !dropped.contains(name));
    let warning = |version, cause: &str, fix: String| {
        about(
            old,
            version,
            "spec.versions",
            Verdict::Warn,
            Reason::CrdOutdated,
            (cause.into(), fix),
        )
    };
    let refused = dropped.iter().map(|version| {
        let cause =
            "This CRD would take away a version in the cluster's status.storedVersions, which the API server refuses.";
        warning(*version, cause, migrate(old))
    });
    let lost = unserved.map(|version| {
        let fix = format!(
            "`gvkguard who-uses {}` shows what still depends on it.",
            clean(&old.at(version).item())
        );
        warning(
            version,
            "The cluster serves this version, and this CRD would take it away.",
            fix,
        )
    });
    refused.chain(lost).collect()
}

fn migrate(kind: &Kind) -> String {
    let name = clean(&kind.name);
    format!(
        "Write every {name} again so that it is stored anew, then remove the old version from status.storedVersions."
    )
}

/// Versions in `status.storedVersions` that are no longer the storage version.
pub fn stale_stored_versions(kind: &Kind) -> impl Iterator<Item = Entry> {
    kind.crd.iter().flat_map(move |crd| {
        crd.stored_versions.iter().filter(|stored| **stored != crd.storage_version).map(move |stored| {
            let cause =
                "status.storedVersions still lists it, which will block any upgrade of the CRD that drops it.".into();
            about(kind, stored, "status.storedVersions", Verdict::Warn, Reason::CrdOutdated, (cause, migrate(kind)))
        })
    })
}

pub fn conversion_failing(kind: &Kind, version: &str, error: &str) -> Entry {
    let cause = format!(
        "It is served, but cannot be read: {}",
        text::escape(&text::cut(error, 300))
    );
    let fix = "Bring the CRD's conversion webhook back, or mend its address or caBundle in spec.conversion.".into();
    about(
        kind,
        version,
        "spec.conversion",
        Verdict::Deny,
        Reason::ConversionFailing,
        (cause, fix),
    )
}
