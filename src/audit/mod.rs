//! The audit: every standing fault in a live cluster. `gvkguard audit` and `serve` both run it.

mod stored;
mod version_usage;

use crate::{
    catalog::{Catalog, Kind},
    cluster::holders::{Listing, Unread},
    detect::crds::FailedConversion,
    judge::{Judge, Novelty, Question},
    references::Holder,
    report::{Entry, Gap, output::Report},
};
pub use stored::StoredObjects;
pub use version_usage::UsageSearch;

/// Audits the listing, and passes each object to `visit`. With `planned`, each holder is judged against that catalog,
/// and new faults are marked.
pub async fn audit(
    listing: Listing<'_>,
    judge: Judge<'_>,
    planned: Option<&Catalog>,
    mut visit: impl FnMut(Holder<'_>) + Send,
) -> Report {
    let mut report = Report::default();
    let unread = listing
        .visit(|holder| {
            report.objects += 1;
            visit(holder);
            for judgement in judge.ask(Question::Standing(holder, planned)) {
                report.entries.push(Entry::of(&judgement));
            }
        })
        .await;
    report.gaps = listing.gaps(&unread);

    let mut kinds = listing.kinds();
    kinds.retain(|kind| kind.crd.is_some());
    let failures = failed_reads(listing, &kinds, unread, &mut report.gaps).await;
    let services = kinds
        .iter()
        .filter_map(|kind| kind.conversion_service())
        .collect();
    let missing = listing
        .cluster
        .missing_services(services, &mut report.notes)
        .await;
    for kind in kinds {
        let failures = failed_conversions(kind, &failures);
        let mut questions = vec![Question::StandingCrd(kind, &failures)];
        if kind
            .conversion_service()
            .is_some_and(|service| missing.contains(service))
        {
            questions.push(Question::MissingService(kind));
        }
        for judgement in questions
            .into_iter()
            .flat_map(|question| judge.ask(question))
        {
            report.entries.push(Entry {
                novelty: planned.map(|_| Novelty::Standing),
                ..Entry::of(&judgement)
            });
        }
    }
    report
}

/// Returns each version that could not be read. Failures that are no fault of the CRD go to `gaps`.
async fn failed_reads<'a>(
    listing: Listing<'a>,
    kinds: &[&'a Kind],
    unread: Vec<Unread<'a>>,
    gaps: &mut Vec<Gap>,
) -> Vec<(&'a str, Unread<'a>)> {
    let mut listed = kinds.to_vec();
    listed.retain(|kind| unread.iter().all(|unread| unread.kind != *kind));
    let mut failures = listing
        .cluster
        .probe_conversions(&listed, listing.namespace)
        .await;
    for (version, unread) in &failures {
        if !unread.error.is_about_conversion() {
            gaps.push(Gap {
                what: format!("{} at {version}", unread.kind.resource()),
                ..unread.gap()
            });
        }
    }
    for unread in unread {
        failures.push((unread.kind.version_to_list().unwrap_or_default(), unread));
    }
    failures.retain(|(_, unread)| unread.error.is_about_conversion());
    failures
}

fn failed_conversions(kind: &Kind, failures: &[(&str, Unread<'_>)]) -> Vec<FailedConversion> {
    let mut of_kind = Vec::new();
    for (version, unread) in failures {
        if unread.kind == kind {
            of_kind.push(FailedConversion {
                version: (*version).into(),
                error: unread.error.to_string(),
            });
        }
    }
    of_kind
}
