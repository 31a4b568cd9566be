//! Looks for the versions that live on in Helm's records, in writers and in clients.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use hyper::StatusCode;

use super::releases::CrdComparison;
use crate::{
    api::Api,
    catalog::{Catalog, Kind},
    cluster::{
        ApiError, Cluster,
        holders::{CONCURRENT_READS, Listing},
    },
    detect::version_usage::Inspected,
    document::Document,
    helm::{Histories, History, Manifests, Revision, Store, visit_manifest},
    judge::{Judge, Question, UsageFilter},
    references::Holder,
    report::{Entry, Gap, GapCause, ReleaseKey, UsageName, output::Report},
};

/// Goes along with a listing of every kind, and then reads what that has pointed to.
pub struct UsageSearch<'a> {
    judge: Judge<'a>,
    filter: UsageFilter<'a>,
    histories: Histories,
    writers: Vec<Entry>,
    comparison: Option<CrdComparison<'a>>,
}

impl<'a> UsageSearch<'a> {
    /// With nothing seen yet.
    pub fn new(judge: Judge<'a>, filter: UsageFilter<'a>) -> Self {
        Self {
            judge,
            filter,
            histories: Histories::default(),
            writers: Vec::new(),
            comparison: None,
        }
    }

    /// Also compares the CRDs in each record that it reads with those of the catalog.
    pub(super) fn comparing_crds_with(self, catalog: &'a Catalog) -> Self {
        Self {
            comparison: Some(CrdComparison::new(self.judge, catalog)),
            ..self
        }
    }

    fn entries(&self, inspected: Inspected<'_>) -> Vec<Entry> {
        let judgements = self
            .judge
            .ask(Question::VersionUsages(inspected, self.filter));
        judgements.map(|judgement| Entry::of(&judgement)).collect()
    }

    /// Takes one object of the listing. Its metadata is enough.
    pub fn see(&mut self, object: Holder<'_>) {
        self.histories.see(object);
        self.writers.extend(self.entries(Inspected::Stored(object)));
    }

    /// Adds all that it has found to the listing's report.
    pub async fn finish(mut self, listing: Listing<'_>, report: &mut Report) {
        note_hidden_records(&mut report.gaps);
        let read = self.read_records(listing.cluster, report).await;
        if listing.namespace.is_empty() {
            self.read_clients(listing.cluster, report).await;
        }
        // An upgrade that changes only the version leaves managedFields as they were, so the record knows better.
        let catalog = &self.judge.view.catalog;
        report.entries.extend(self.writers.into_iter().filter(|entry| {
            entry.denies() || catalog.has_dropped(entry.api.borrowed()) || !matches!(&entry.source, Some(UsageName::Writer { release: Some(release), .. }) if read.contains(release))
        }));
    }

    /// Returns the releases that were read.
    async fn read_records(
        &mut self,
        cluster: &Cluster,
        report: &mut Report,
    ) -> BTreeSet<ReleaseKey> {
        let revisions = Vec::from_iter(self.histories.iter().flat_map(History::in_use));
        let mut records = stream::iter(revisions)
            .map(|revision| async move { (cluster.record(&revision).await, revision) })
            .buffered(CONCURRENT_READS);
        let mut read = BTreeSet::new();
        while let Some((record, revision)) = records.next().await {
            match self
                .judge_record(&revision, record, cluster, &mut report.entries)
                .await
            {
                Ok(()) => {
                    read.insert(ReleaseKey::new(&revision.namespace, &revision.release));
                }
                Err(error) => {
                    let what = format!("Helm release {}/{}", revision.namespace, revision.release);
                    report.gaps.push(Gap::failed(what, &error));
                }
            }
        }
        report.helm_releases = Some(read.len());
        read
    }

    async fn judge_record(
        &mut self,
        revision: &Revision,
        record: Result<Option<Document>, ApiError>,
        cluster: &Cluster,
        entries: &mut Vec<Entry>,
    ) -> anyhow::Result<()> {
        // A release that has been uninstalled meanwhile holds nothing.
        let Some(record) = record? else {
            return Ok(());
        };
        let mut manifests = Manifests::of(record.root(), revision.store)?;
        for manifest in manifests.each() {
            visit_manifest(manifest, |object| {
                entries.extend(self.entries(Inspected::Recorded(object, revision)));
            })?;
        }
        if let Some(comparison) = &mut self.comparison
            && manifests.may_have_crd_files
            && !revision.is_passed_by_upgrades
        {
            entries.extend(comparison.entries(&record, revision, cluster).await?);
        }
        Ok(())
    }

    /// Metrics that cannot be read get a note, not a gap: an account that audits needs no right to them.
    async fn read_clients(&self, cluster: &Cluster, report: &mut Report) {
        let requested = match cluster.requested_deprecated_apis().await {
            Ok(requested) => requested,
            Err(error) => return report.notes.push(unread_clients(&error).message()),
        };
        let empty = Document::empty();
        for api in &requested {
            let mut kinds = self.judge.view.catalog.kinds_in(&api.group).iter();
            let kind = kinds.find(|kind| kind.plural == api.kind);
            if let Some(kind) = kind.filter(|kind| !is_read_by_any_audit(kind, api.borrowed())) {
                let object = Holder {
                    api: kind.at(&api.version),
                    root: empty.root(),
                };
                report
                    .entries
                    .extend(self.entries(Inspected::Requested(object)));
            }
        }
    }
}

/// A request for such a version says nothing: it may be the garbage collector's, or our own.
fn is_read_by_any_audit(kind: &Kind, api: Api<&str>) -> bool {
    kind.version_to_list() == Some(api.version) || kind.has_conversion_webhook()
}

fn unread_clients(error: &ApiError) -> Gap {
    let what = "The API server's metric of deprecated APIs in use".into();
    if !error.is(StatusCode::FORBIDDEN) {
        return Gap::failed(what, error);
    }
    Gap {
        fix: "Grant the verb get on the non-resource URL /metrics.".into(),
        ..Gap::failed(what, &"reading it is forbidden")
    }
}

/// Says what else is missed where Secrets or ConfigMaps could not be listed.
fn note_hidden_records(gaps: &mut [Gap]) {
    for (plural, store) in [("secrets", Store::Secret), ("configmaps", Store::ConfigMap)] {
        for gap in gaps.iter_mut().filter(|gap| gap.what == plural) {
            let missed = format!(
                "Helm releases that are kept in {}s went unchecked too.",
                store.kind()
            );
            gap.fix = match gap.cause {
                GapCause::Forbidden => format!("{missed} {}", gap.fix),
                GapCause::Failed(_) => missed,
            };
        }
    }
}
