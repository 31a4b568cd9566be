//! Judges an update or a delete of a CRD: first by its own objects, and then by those that refer to it.

use std::sync::{Arc, atomic::Ordering};

use super::{admission::Admission, announcements, holder_scans::Scan};
use crate::{
    audit::StoredObjects,
    catalog::{CrdChange, Reading, Transition},
    cluster::{Cluster, holders::until, mirror::Scope},
    finding::ApisToRefresh,
    helm::Release,
    judge::{Freshness, Judge, Question},
    report::{
        Gap,
        admission::{Outcome, Reviewed},
        text::{self, shell_word},
    },
    webhook::review::Request,
};

/// Why `serve --snapshot` cannot rule a loss out.
pub(super) const NO_OBJECTS: &str = "a snapshot has none";

impl Admission<'_> {
    /// The objects of the CRD's own kind come first, so that no other review can keep them unread.
    pub(super) async fn guard_crd(&self, request: &Request<'_>, mut change: CrdChange) -> Outcome {
        let live = self.live;
        let mut cluster = None;
        let mut way_back = None;
        if change.needs_objects() {
            // Any pod can post a review, and only the CRD's readers know its uid.
            match (
                live.cluster(),
                live.has_crd(&change.before, self.deadline.until_percent(50))
                    .await,
            ) {
                (None, _) => change.count.reading = Reading::Failed(NO_OBJECTS.into()),
                (_, Err(error)) => change.count.reading = Reading::Failed(error.to_string()),
                (_, Ok(false)) => {
                    return Outcome::note("not checked: the cluster has no such CRD.".into());
                }
                (found, Ok(true)) => cluster = found,
            }
        }
        if let Some(cluster) = cluster.filter(|_| change.takes_something_away())
            && let Some(announcement) =
                announcements::read(cluster, &change, self.deadline.until_percent(30)).await
        {
            change.is_announced = true;
            way_back = announcement.uninstalls.map(|(namespace, revision)| {
                let release = shell_word(&change.helm_release);
                format!(
                    "helm rollback {release} {revision} -n {} --kube-context ${{CONTEXT:?}}",
                    shell_word(&namespace)
                )
            });
        }

        if let (Some(cluster), Some(view), None) = (cluster, live.view.load_full(), &change.after) {
            let reading = cluster.are_gone(&change.owners, &view.catalog);
            change.are_owners_gone = until(Some(self.deadline.until_percent(40)), reading)
                .await
                .ok();
        }

        let mut outcome = self.judge_own_objects(request, &mut change, cluster).await;
        if outcome.denial_count == 0 && cluster.is_some() {
            self.judge_references(request, &change, &mut outcome).await;
        }
        outcome.frame(Reviewed::CrdChange(&change), &self.config.policy);
        if change.after.is_none() && !change.helm_release.is_empty() {
            outcome.repeat_denial_in_warnings(way_back);
        }
        outcome
    }

    async fn judge_own_objects(
        &self,
        request: &Request<'_>,
        change: &mut CrdChange,
        cluster: Option<&Cluster>,
    ) -> Outcome {
        let view = self.live.view.load_full().unwrap_or_default();
        let judge = self.judge(request, &view, Freshness::Trusted);
        let mut outcome = Outcome::default();
        if let Some(cluster) = cluster {
            let before;
            // Indexing two catalogs is only worth it to find the writers of a version that goes.
            let mut transition = if change.after.is_some() && change.takes_a_version_away() {
                before = view.catalog.with_crds([change.before.clone()]);
                Transition::of_change(&before, change.clone())
            } else {
                Transition::new(&view.catalog, None, vec![change.clone()])
            };
            let stored = self.stored_objects(cluster);
            stored
                .judge(judge, &mut transition, None, |judgement| {
                    outcome.add(judgement)
                })
                .await;
            change.count = transition
                .changes
                .pop()
                .map(|it| it.count)
                .unwrap_or_default();
        }
        outcome.extend(judge.ask(Question::CrdChange(change)));
        outcome
    }

    async fn judge_references(
        &self,
        request: &Request<'_>,
        change: &CrdChange,
        outcome: &mut Outcome,
    ) {
        let view = self.live.view.load_full().unwrap_or_default();
        if !self
            .judge(request, &view, Freshness::Trusted)
            .needs_dependents(change)
        {
            return;
        }
        // A kind of holder may be as new as its objects. What this change takes away is certain either way.
        let scope = scope_of_changes(ApisToRefresh::default(), std::slice::from_ref(change));
        let freshness = self
            .confirm(Some(scope), self.deadline.until_percent(50))
            .await;
        let view = self.live.view.load_full().unwrap_or_default();
        let judge = self.judge(request, &view, Freshness::Trusted);

        let scan = self.scan_holders(std::slice::from_ref(change)).await;
        if scan.holders().next().is_some() {
            let before = view.catalog.with_crds([change.before.clone()]);
            let transition = Transition::of_change(&before, change.clone());
            judge_holders(&scan, judge, &transition, None, outcome);
        }
        let mut gaps = scan.gaps.clone();
        if freshness == Freshness::Failed {
            gaps.push(Gap::failed(
                "any new kind".into(),
                &"the list of kinds could not be read",
            ));
        }
        if change.after.is_some() {
            outcome.note_gaps(&gaps);
        } else if !gaps.is_empty() {
            // An uninstall would repeat this for each of its CRDs, to somebody who can do nothing about it.
            outcome.note_that_objects_went_unread();
            let kinds = text::list(gaps.iter().map(|gap| gap.what.as_str()));
            tracing::info!(
                crd = change.before.resource(),
                kinds,
                "not checked for references"
            );
        }
    }

    pub(super) fn stored_objects<'c>(&self, cluster: &'c Cluster) -> StoredObjects<'c> {
        let keeps_role = self.reviewer.keeps_role.load(Ordering::Relaxed);
        StoredObjects {
            deadline: Some(self.deadline.until_percent(80)),
            retry_forbidden_until: keeps_role.then(|| self.deadline.until_percent(70)),
            ..StoredObjects::of(cluster)
        }
    }

    /// Reads the holders that the changes may break, as far as this review's time allows.
    pub(super) async fn scan_holders(&self, changes: &[CrdChange]) -> Arc<Scan> {
        let deadline = self.deadline.until_percent(75);
        let scans = &self.reviewer.holder_scans;
        scans
            .scan(changes, self.live, &self.config.rules, deadline)
            .await
    }
}

pub(super) fn judge_holders(
    scan: &Scan,
    judge: Judge<'_>,
    transition: &Transition<'_>,
    release: Option<&Release>,
    outcome: &mut Outcome,
) {
    for holder in scan.holders() {
        outcome.extend(judge.ask(Question::Dependent(holder, transition, release)));
    }
}

/// Returns what to read before the dependents of those changes are judged. Another CRD of the same group may keep a
/// reference to that group working.
pub(super) fn scope_of_changes(mut to_refresh: ApisToRefresh, changes: &[CrdChange]) -> Scope {
    for change in changes {
        to_refresh.add(change.before.at(""));
        if change.lost_versions().next().is_some() {
            to_refresh.add_group(&change.before.group);
        }
    }
    Scope::wide(to_refresh)
}
