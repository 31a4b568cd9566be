//! Judges each object of a listing, and the CRDs and APIServices themselves.

use super::{change::Change, controllers::Controllers};
use crate::{
    catalog::{Backed, Catalog, Kind},
    cluster::holders::{Listing, Unread},
    detect::crds::FailedConversion,
    finding::ServiceState,
    judge::{Judge, Novelty, OldObject, Question},
    knowledge::is_workload,
    rbac::Accounts,
    references::Holder,
    report::{Entry, Gap, output::Report},
};

#[derive(Clone, Copy)]
pub struct Standing<'a> {
    pub listing: Listing<'a>,
    pub judge: Judge<'a>,
    /// The accounts are None if the roles could not be read.
    pub accounts: Option<&'a Accounts>,
    /// With a change, each holder is judged as it will be, and new faults are marked.
    pub change: Option<&'a Change<'a>>,
}

impl Standing<'_> {
    /// Passes each object to `visit` as well.
    pub async fn audit(self, mut visit: impl FnMut(Holder<'_>) + Send) -> Report {
        let listing = self.listing;
        let mut report = Report::default();
        let mut controllers = self.accounts.map(Controllers::new);
        let unread = listing
            .visit(|holder| {
                report.objects += 1;
                visit(holder);
                if let Some(controllers) = &mut controllers {
                    controllers.see(holder);
                }
                self.judge_holder(holder, &mut report.entries);
            })
            .await;
        report.gaps = listing.gaps(&unread);
        let has_all_workloads =
            listing.namespace.is_empty() && unread.iter().all(|it| !is_workload(it.kind.at("")));

        let mut kinds = listing.kinds();
        kinds.retain(|kind| kind.crd.is_some());
        let failures = failed_reads(listing, &kinds, unread, &mut report.gaps).await;
        for kind in &kinds {
            self.add(
                Question::StandingCrd(kind, &failed_conversions(kind, &failures)),
                &mut report.entries,
            );
            if let Some(seen) = controllers
                .as_ref()
                .and_then(|it| it.seen(kind, has_all_workloads))
            {
                self.add(Question::Objects(kind, seen), &mut report.entries);
            }
        }
        self.judge_services(&kinds, &mut report).await;
        report
    }

    fn planned(&self) -> Option<&Catalog> {
        self.change.map(|change| &change.catalog)
    }

    fn add(self, question: Question<'_>, entries: &mut Vec<Entry>) {
        entries.extend(self.judge.ask(question).map(|judgement| Entry {
            novelty: self.change.map(|_| Novelty::Standing),
            ..Entry::of(&judgement)
        }));
    }

    fn judge_holder(self, holder: Holder<'_>, entries: &mut Vec<Entry>) {
        let replacement = self.change.and_then(|change| change.replacement_of(holder));
        let judged = replacement.unwrap_or(holder);
        let judgements = self.judge.ask(Question::Standing(judged, self.planned()));
        entries.extend(judgements.map(|judgement| Entry {
            novelty: replacement.map(|_| Novelty::New).or(judgement.novelty),
            ..Entry::of(&judgement)
        }));
        if is_workload(holder.api) && replacement.is_none() {
            let namespace = holder.metadata("namespace");
            let rights = self
                .accounts
                .and_then(|it| it.of_workload(holder.root, namespace));
            let judge = self.judge.in_namespace(namespace);
            let known = entries.len();
            Standing { judge, ..self }.add(
                Question::Workload(holder, OldObject::Absent, rights),
                entries,
            );
            // The change may bring the very CRDs that the workload lacks.
            let found = entries.split_off(known).into_iter();
            entries.extend(found.filter(|it| {
                self.change
                    .is_none_or(|change| !change.has_crds_in(&it.api.group))
            }));
        }
    }

    async fn judge_services(self, kinds: &[&Kind], report: &mut Report) {
        let Listing {
            cluster, catalog, ..
        } = self.listing;
        let conversions = kinds.iter().filter_map(|kind| Backed::of_crd(kind));
        let mut backed = Vec::from_iter(conversions);
        backed.extend(catalog.dead_api_services().map(Backed::ApiService));
        for backed in cluster
            .without_service(backed, None, &mut report.notes)
            .await
        {
            self.add(
                Question::Service(backed, ServiceState::Missing),
                &mut report.entries,
            );
            // Without a server, no object is behind it that could have been checked.
            if let Backed::ApiService(api_service) = backed {
                report
                    .gaps
                    .retain(|gap| gap.what != api_service.api().api_version());
            }
        }
    }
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
