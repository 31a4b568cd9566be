//! Judges a Helm release at its record, and tells the CRD guard what the command will go on to do.

use std::sync::Arc;

use tokio::time::timeout_at;

use super::{
    admission::Admission,
    announcements,
    crds::{NO_OBJECTS, judge_holders, scope_of_changes},
    reviewer::Weight,
};
use crate::{
    catalog::{Backed, CrdChange, Reading},
    cluster::{mirror::Scope, releases::Destination},
    finding::ServiceState,
    helm::{self, Deployer, Record, Release, Uninstall},
    judge::{Freshness, Guard, Judge, Question, View},
    report::admission::{Outcome, Reviewed},
    webhook::review::Request,
};

const TOO_BUSY: &str = "not checked: too many reviews of this sort at once.";

impl Admission<'_> {
    /// Judges a Helm release at its record, while nothing of it has been applied.
    pub(super) async fn guard_release(&self, request: &Request<'_>, record: Record) -> Outcome {
        let Ok(_turn) = timeout_at(
            self.deadline.until_percent(30),
            self.reviewer.helm_reviews.acquire(),
        )
        .await
        else {
            return Outcome::note(TOO_BUSY.into());
        };
        let mut release = match self
            .reviewer
            .compute(Weight::Heavy, || helm::read(&record, &self.config.rules))
            .await
        {
            Ok(release) => release,
            Err(error) => {
                return Outcome::note(format!(
                    "this Helm release record was not checked: {error}."
                ));
            }
        };

        // `helm install` has made the CRDs of crds/ a moment ago.
        self.live.publish();
        let Some((view, unread)) = self.view_for(&release).await else {
            return Outcome::default();
        };
        release.fill_in_defaults(&view.catalog);

        // Flux keeps the record in the HelmRelease's namespace, which need not be the release's.
        if release.namespace.is_empty() {
            release.namespace = request.namespace.to_string();
        }
        if request.user.ends_with(":helm-controller") {
            release.deployer = Deployer::FluxByPolicy;
        }
        release.live_accounts = self.live.accounts();
        let namespace = release.namespace.clone();
        let judge = self
            .judge(request, &view, Freshness::Trusted)
            .in_namespace(&namespace);
        if !judge.is_on(Guard::Helm) {
            return Outcome::default();
        }
        let transition = release.transition(&view.catalog);
        let mut outcome: Outcome = judge
            .ask(Question::Release(&release, &transition))
            .collect();
        let touches_objects = transition.changes.iter().any(CrdChange::needs_objects);
        let needs_cluster = outcome.may_be_stale
            || !release.without_own_service().is_empty()
            || !release.subchart_controllers(&view.catalog).is_empty()
            || !release
                .kinds_left_unwatched(&namespace, &view.catalog)
                .is_empty();
        if outcome.would_deny() || touches_objects || needs_cluster {
            let scope = if touches_objects {
                Some(scope_of_changes(outcome.to_refresh, &transition.changes))
            } else {
                self.scope_of(&namespace, &outcome)
            };
            return self
                .recheck_release(request, release, &record.allowed, judge, scope)
                .await;
        }
        outcome.note_unread_schemas(unread);
        outcome.frame(Reviewed::Release(&release), &self.config.policy);
        outcome
    }

    /// Returns the current view with the schemas that bear on a release, and how many could not be read.
    async fn view_for(&self, release: &Release) -> Option<(Arc<View>, usize)> {
        let view = self.live.view.load_full()?;
        let names = release.schemas_needed(&view.catalog);
        if names.is_empty() || self.live.cluster().is_none() {
            return Some((view, 0));
        }
        let kinds = self
            .live
            .schemas(&names, self.deadline.until_percent(60))
            .await;
        let unread = names.len() - kinds.len();
        Some((Arc::new(view.with_crds(kinds)), unread))
    }

    /// Reads `scope` afresh, and what of the release stands in the cluster, and then judges for good.
    pub(super) async fn recheck_release(
        &self,
        request: &Request<'_>,
        mut release: Release,
        allow_label: &str,
        first: Judge<'_>,
        scope: Option<Scope>,
    ) -> Outcome {
        let deadline = self.deadline.until_percent(40);
        let is_read = scope.is_some();
        let suspects = first.suspects(&release);
        let surveying = async {
            let Some(cluster) = self.live.cluster() else {
                return Ok(());
            };
            let destination = Destination {
                cluster,
                catalog: &first.view.catalog,
                namespace: first.context.namespace,
                deadline: Some(deadline),
            };
            destination.survey(&mut release, &suspects).await
        };
        let (mut read, surveyed) = futures::join!(self.confirm(scope, deadline), surveying);
        if surveyed.is_err() {
            read = Freshness::Failed;
        }

        let (mut outcome, mut freshness) = self.judge_release(request, &release, read).await;
        // The first pass only warned, and the namespace's mode has changed or become known since.
        if !is_read && let Some(scope) = self.scope_of(&release.namespace, &outcome) {
            let read = self.confirm(Some(scope), deadline).await;
            (outcome, freshness) = self.judge_release(request, &release, read).await;
        }
        if outcome.denial_count > 0 && outcome.allow_label() == allow_label {
            release.has_allow_label = true;
            (outcome, freshness) = self.judge_release(request, &release, freshness).await;
        }
        self.reviewer.metrics.count_recheck(freshness, &outcome);
        outcome
    }

    /// The conversion webhooks and APIServices of the release that will have no Service.
    async fn without_service<'r>(
        &self,
        release: &'r Release,
        notes: &mut Vec<String>,
    ) -> Vec<Backed<'r>> {
        let Some(cluster) = self.live.cluster() else {
            return Vec::new();
        };
        let reading = cluster.without_service(release.without_own_service(), Some(release), notes);
        timeout_at(self.deadline.until_percent(85), reading)
            .await
            .unwrap_or_default()
    }

    /// Judges what a release does to the cluster's objects, and what its own objects lack. Also returns whether `read`
    /// confirms the result.
    async fn judge_release(
        &self,
        request: &Request<'_>,
        release: &Release,
        read: Freshness,
    ) -> (Outcome, Freshness) {
        let Some((view, unread)) = self.view_for(release).await else {
            return (Outcome::default(), read);
        };
        let freshness = self.freshness_of(&view, read);
        let judge = self
            .judge(request, &view, freshness)
            .in_namespace(&release.namespace);
        let mut transition = release.transition(&view.catalog);
        let mut outcome = Outcome::without_names();
        let cluster = self.live.cluster();
        if let Some(cluster) = cluster {
            let stored = self.stored_objects(cluster);
            stored
                .judge(judge, &mut transition, Some(release), |judgement| {
                    outcome.add(judgement)
                })
                .await;
        }
        for change in &mut transition.changes {
            change.count.names.clear();
            if cluster.is_none() {
                change.count.reading = Reading::Failed(NO_OBJECTS.into());
            }
        }

        // Helm deletes last, so the references to a CRD that leaves are judged when it does.
        let mut updates = transition.changes.clone();
        updates.retain(|change| change.after.is_some() && judge.needs_dependents(change));
        if !updates.is_empty() && !outcome.denials.iter().any(|it| it.loses_data) {
            let scan = self.scan_holders(&updates).await;
            judge_holders(&scan, judge, &transition, Some(release), &mut outcome);
            outcome.note_gaps(&scan.gaps);
        }
        outcome.extend(judge.ask(Question::Release(release, &transition)));
        for backed in self.without_service(release, &mut outcome.notes).await {
            outcome.extend(judge.ask(Question::Service(backed, ServiceState::Missing)));
        }
        outcome.note_unread_schemas(unread);
        outcome.frame(Reviewed::Release(release), &self.config.policy);
        if outcome.denial_count == 0 {
            self.announce(
                request,
                (&release.namespace, &release.name),
                &transition.changes,
                None,
            )
            .await;
        }
        (outcome, freshness)
    }

    /// Helm pays no heed to a denial here, so the CRD guard has to stop an uninstall that loses data.
    pub(super) async fn note_uninstall(
        &self,
        request: &Request<'_>,
        release: Uninstall,
    ) -> Outcome {
        self.live.publish();
        let view = self.live.view.load_full().unwrap_or_default();
        let kinds = view.catalog.inventory().kinds.iter();
        let deletes: Vec<CrdChange> = kinds
            .filter(|kind| kind.helm_release() == release.name)
            .map(|kind| CrdChange::new(kind.clone(), None))
            .collect();
        let record = (request.namespace.to_string(), release.revision);
        self.announce(
            request,
            (&release.namespace, &release.name),
            &deletes,
            Some(record),
        )
        .await;
        Outcome::default()
    }

    /// `release` is a namespace and a name.
    async fn announce(
        &self,
        request: &Request<'_>,
        release: (&str, &str),
        changes: &[CrdChange],
        uninstalls: Option<(String, u32)>,
    ) {
        let is_own = |change: &CrdChange| {
            let owner = change.before.helm_owner();
            owner.is_some_and(|owner| (owner.namespace.as_str(), owner.release.as_str()) == release)
        };
        let own: Vec<&CrdChange> = changes
            .iter()
            .filter(|change| change.takes_something_away() && is_own(change))
            .collect();
        if let Some(cluster) = self.live.cluster().filter(|_| !request.is_dry_run) {
            announcements::write(cluster, &own, uninstalls, self.deadline.until_percent(90)).await;
        }
    }
}
