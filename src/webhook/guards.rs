//! Fetches the facts that the Helm guard and the CRD guard judge by.

use std::sync::Arc;

use tokio::time::timeout_at;

use super::{hearing::Hearing, review::Request, reviewer::Weight};
use crate::{
    catalog::{Census, CrdChange, Kind, Transition},
    cluster::{
        holders::{Listing, Reach},
        mirror::Scope,
        releases::Destination,
    },
    finding::Premises,
    helm::{self, Record, Release},
    judge::{Confirmation, Judge, Question, View},
    report::admission::{Occasion, Outcome},
};

const TOO_BUSY: &str = "not checked: too many reviews of this sort at once.";

impl Hearing<'_> {
    /// Judges a Helm release at its record, while nothing of it has been applied.
    pub(super) async fn guard_release(&self, request: &Request<'_>, record: Record) -> Outcome {
        let Ok(_turn) = timeout_at(
            self.patience.until_percent(50),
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
        self.reviewer.live.publish();
        let Some((view, unread)) = self.view_for(&release).await else {
            return Outcome::default();
        };
        release.fill_in_defaults(&view.catalog);

        let judge = self.judge(request, &view, Confirmation::Trusted);
        let transition = release.transition(&view.catalog);
        let mut outcome: Outcome = judge
            .ask(Question::Release(&release, &transition))
            .collect();
        let has_dependents = reach_for(judge, &transition).is_some();
        if outcome.would_deny() || has_dependents {
            let scope = if has_dependents {
                Some(scope_of_changes(outcome.premises, &transition.changes))
            } else {
                self.scope_of(request, &outcome)
            };
            return self.recheck_release(request, release, judge, scope).await;
        }
        outcome.note_unread_schemas(unread);
        outcome.frame(Occasion::Release(&release), &self.config.policy);
        outcome
    }

    /// The current view with the schemas that bear on a release, and how many could not be read.
    async fn view_for(&self, release: &Release) -> Option<(Arc<View>, usize)> {
        let view = self.reviewer.live.view.load_full()?;
        let names = release.schemas_needed(&view.catalog);
        if names.is_empty() || self.reviewer.live.cluster().is_none() {
            return Some((view, 0));
        }
        let kinds = self
            .reviewer
            .live
            .schemas(&names, self.patience.until_percent(70))
            .await;
        let unread = names.len() - kinds.len();
        Some((
            Arc::new(View {
                catalog: view.catalog.with_crds(kinds),
                namespace_modes: view.namespace_modes.clone(),
            }),
            unread,
        ))
    }

    /// Reads `scope` afresh, and what of the release stands in the cluster, and then judges for good.
    pub(super) async fn recheck_release(
        &self,
        request: &Request<'_>,
        mut release: Release,
        first: Judge<'_>,
        scope: Option<Scope>,
    ) -> Outcome {
        let deadline = self.patience.until_percent(60);
        let is_read = scope.is_some();
        let suspects = first.suspects(&release);
        let surveying = async {
            let Some(cluster) = self.reviewer.live.cluster() else {
                return Ok(());
            };
            let destination = Destination {
                cluster,
                catalog: &first.view.catalog,
                namespace: &request.namespace,
                deadline: Some(deadline),
            };
            destination.survey(&mut release, &suspects).await
        };
        let (mut read, surveyed) = futures::join!(self.confirm(scope, deadline), surveying);
        if surveyed.is_err() {
            read = Confirmation::Failed;
        }

        let (mut outcome, mut confirmation) = self.judge_release(request, &release, read).await;
        // The first look was lenient, and the namespace's mode has changed or become known since.
        if !is_read && let Some(scope) = self.scope_of(request, &outcome) {
            let read = self.confirm(Some(scope), deadline).await;
            (outcome, confirmation) = self.judge_release(request, &release, read).await;
        }
        self.reviewer.metrics.count_recheck(confirmation, &outcome);
        outcome
    }

    /// What a release does to the cluster's objects, and what its own objects lack. Also returns
    /// what the `read` was worth.
    async fn judge_release(
        &self,
        request: &Request<'_>,
        release: &Release,
        read: Confirmation,
    ) -> (Outcome, Confirmation) {
        let Some((view, unread)) = self.view_for(release).await else {
            return (Outcome::default(), read);
        };
        let confirmation = self.confirmation_of(&view, read);
        let judge = self.judge(request, &view, confirmation);
        let mut transition = release.transition(&view.catalog);
        let mut outcome = self
            .judge_dependents(judge, &mut transition, Some(release))
            .await;
        outcome.extend(judge.ask(Question::Release(release, &transition)));
        outcome.note_unread_schemas(unread);
        outcome.frame(Occasion::Release(release), &self.config.policy);
        (outcome, confirmation)
    }

    /// Judges an update or a delete of a CRD, by the objects that still depend on it.
    pub(super) async fn guard_crd(&self, request: &Request<'_>, mut change: CrdChange) -> Outcome {
        let Some(view) = self.reviewer.live.view.load_full() else {
            return Outcome::default();
        };
        let judge = self.judge(request, &view, Confirmation::Trusted);
        let mut outcome = Outcome::default();
        if judge.needs_dependents(&change) || judge.needs_instances(&change) {
            outcome = self.guard_dependents(request, &mut change).await;
        }
        outcome.extend(judge.ask(Question::CrdChange(&change)));
        outcome.frame(Occasion::CrdChange(&change), &self.config.policy);
        outcome
    }

    /// Also takes the census of the CRD's own objects.
    async fn guard_dependents(&self, request: &Request<'_>, change: &mut CrdChange) -> Outcome {
        let Ok(_turn) = timeout_at(
            self.patience.until_percent(50),
            self.reviewer.crd_reviews.acquire(),
        )
        .await
        else {
            return Outcome::note(TOO_BUSY.into());
        };
        // A kind of holder may be as new as its objects. What this change takes away is certain either way.
        let scope = scope_of_changes(Premises::default(), std::slice::from_ref(change));
        let confirmation = self
            .confirm(Some(scope), self.patience.until_percent(30))
            .await;
        let Some(view) = self.reviewer.live.view.load_full() else {
            return Outcome::default();
        };
        let judge = self.judge(request, &view, Confirmation::Trusted);

        let before = view.catalog.with_crds([change.before.clone()]);
        let mut transition = Transition::of_change(&before, change.clone());
        let mut outcome = self.judge_dependents(judge, &mut transition, None).await;
        change.census = transition
            .changes
            .first()
            .map(|counted| counted.census)
            .unwrap_or_default();
        if confirmation == Confirmation::Failed {
            outcome.notes.push(
                "the list of kinds could not be read afresh, so a new one may be left out.".into(),
            );
        }
        outcome
    }

    /// Lists the objects that the transition could touch, asks of each what it does to it, and takes
    /// the census of each kind that changes.
    async fn judge_dependents(
        &self,
        judge: Judge<'_>,
        transition: &mut Transition<'_>,
        release: Option<&Release>,
    ) -> Outcome {
        let Some(reach) = reach_for(judge, transition) else {
            return Outcome::default();
        };
        let Some(cluster) = self.reviewer.live.cluster() else {
            return Outcome::note(
                "not checked: a snapshot does not tell what still depends on this CRD.".into(),
            );
        };
        let at_stake: Vec<Arc<Kind>> = transition
            .changes
            .iter()
            .filter(|change| judge.needs_instances(change))
            .map(|change| change.before.clone())
            .collect();
        let first: Vec<&Kind> = at_stake.iter().map(AsRef::as_ref).collect();
        let listing = Listing {
            reach,
            first: &first,
            deadline: Some(self.patience.until_percent(80)),
            ..Listing::new(cluster, transition.before, &self.config.rules)
        };

        let mut outcome = Outcome::default();
        let mut counts = vec![0; first.len()];
        let unread = listing
            .visit(|holder| {
                if let Some(index) = first
                    .iter()
                    .position(|kind| kind.at("").is_same_kind(holder.api))
                {
                    counts[index] += 1;
                }
                outcome.extend(judge.ask(Question::Dependent(holder, transition, release)));
            })
            .await;
        outcome.note_gaps(&listing.gaps(&unread), &first);

        for (kind, objects) in first.iter().zip(counts) {
            let is_listed = kind.version_to_list().is_some()
                && unread
                    .iter()
                    .all(|unread| unread.kind.resource() != kind.resource());
            transition.note_census(
                kind,
                Census {
                    objects,
                    is_whole: is_listed,
                },
            );
        }
        outcome
    }
}

/// What to read before the dependents of those changes are judged. Another CRD of the same group
/// may keep a reference to that group working.
fn scope_of_changes(mut premises: Premises, changes: &[CrdChange]) -> Scope {
    for change in changes {
        premises.add(change.before.at(""));
        if change.lost_versions().next().is_some() {
            premises.add_group(&change.before.group);
        }
    }
    Scope::wide(premises)
}

/// Which objects must be listed for a transition. None if it takes nothing away.
fn reach_for(judge: Judge<'_>, transition: &Transition<'_>) -> Option<Reach> {
    if transition
        .changes
        .iter()
        .any(|change| judge.needs_dependents(change))
    {
        return Some(Reach::Holders);
    }
    transition
        .changes
        .iter()
        .any(|change| judge.needs_instances(change))
        .then_some(Reach::First)
}
