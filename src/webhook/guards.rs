//! Fetches the facts that the Helm guard and the CRD guard judge by.

use tokio::time::timeout_at;

use super::{
    review::Request,
    reviewer::{Patience, Reviewer, Weight},
};
use crate::{
    catalog::{CrdChange, Transition},
    cluster::{holders::Listing, releases::Destination},
    helm::{self, Record, Release},
    judge::{Confirmation, Judge, Question, View},
    references::Holder,
    report::admission::{Occasion, Outcome},
};

const TOO_BUSY: &str = "not checked: too many reviews of this sort at once.";

impl Reviewer {
    /// Judges a Helm release at its record, while nothing of it has been applied.
    pub(super) async fn guard_release(
        &self,
        request: &Request<'_>,
        record: Record,
        patience: Patience,
    ) -> Outcome {
        let Ok(_turn) = timeout_at(patience.until_percent(50), self.helm_reviews.acquire()).await
        else {
            return Outcome::note(TOO_BUSY.into());
        };
        let mut release = match self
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
        let Some(view) = self.live.view.load_full() else {
            return Outcome::default();
        };
        let schemas = match self.destination(request, &view, patience) {
            Some(destination) => Some(destination.schemas_for(&release).await),
            None => None,
        };
        release.fill_in_defaults(schemas.as_ref().unwrap_or(&view.catalog));

        let judge = self.judge(request, &view, Confirmation::Trusted);
        let transition = release.transition(&view.catalog);
        let mut outcome: Outcome = judge
            .ask(Question::Release(&release, &transition))
            .collect();
        if !outcome.would_deny() && !needs_dependents(judge, &transition) {
            outcome.frame(Occasion::Release(&release), &self.config.policy);
            return outcome;
        }
        self.recheck_release(request, release, judge, patience)
            .await
    }

    fn destination<'a>(
        &'a self,
        request: &'a Request<'_>,
        view: &'a View,
        patience: Patience,
    ) -> Option<Destination<'a>> {
        Some(Destination {
            cluster: self.live.cluster()?,
            catalog: &view.catalog,
            namespace: &request.namespace,
            deadline: Some(patience.until_percent(60)),
        })
    }

    /// Reads the cluster afresh, and what of the release stands in it, and then judges for good.
    async fn recheck_release(
        &self,
        request: &Request<'_>,
        mut release: Release,
        first: Judge<'_>,
        patience: Patience,
    ) -> Outcome {
        let suspects = first.suspects(&release);
        let surveying = async {
            match self.destination(request, first.view, patience) {
                Some(destination) => destination.survey(&mut release, &suspects).await,
                None => Ok(()),
            }
        };
        let (mut confirmation, surveyed) =
            futures::join!(self.confirm(patience.until_percent(60)), surveying);
        if surveyed.is_err() {
            confirmation = Confirmation::Failed;
        }

        let Some(view) = self.live.view.load_full() else {
            return Outcome::default();
        };
        let judge = self.judge(request, &view, confirmation);
        let transition = release.transition(&view.catalog);
        let mut outcome: Outcome = judge
            .ask(Question::Release(&release, &transition))
            .collect();
        if needs_dependents(judge, &transition) {
            self.judge_dependents(judge, &transition, Some(&release), patience, &mut outcome)
                .await;
        }
        outcome.frame(Occasion::Release(&release), &self.config.policy);
        self.metrics.count_recheck(confirmation, &outcome);
        outcome
    }

    /// Judges an update or a delete of a CRD, by the objects that still depend on it.
    pub(super) async fn guard_crd(
        &self,
        request: &Request<'_>,
        change: CrdChange,
        patience: Patience,
    ) -> Outcome {
        let Some(view) = self.live.view.load_full() else {
            return Outcome::default();
        };
        let judge = self.judge(request, &view, Confirmation::Trusted);
        let mut outcome: Outcome = judge.ask(Question::CrdChange(&change)).collect();
        if judge.needs_dependents(&change) {
            self.guard_dependents(request, &change, patience, &mut outcome)
                .await;
        }
        outcome.frame(Occasion::CrdChange(&change), &self.config.policy);
        outcome
    }

    async fn guard_dependents(
        &self,
        request: &Request<'_>,
        change: &CrdChange,
        patience: Patience,
        outcome: &mut Outcome,
    ) {
        let Ok(_turn) = timeout_at(patience.until_percent(50), self.crd_reviews.acquire()).await
        else {
            return outcome.notes.push(TOO_BUSY.into());
        };
        // A kind of holder may be as new as its objects. What this change takes away is certain either way.
        let confirmation = self.confirm(patience.until_percent(30)).await;
        let Some(view) = self.live.view.load_full() else {
            return;
        };
        let judge = self.judge(request, &view, Confirmation::Trusted);

        let before = view.catalog.with_crds([change.before.clone()]);
        let transition = Transition::of_change(&before, change.clone());
        self.judge_dependents(judge, &transition, None, patience, outcome)
            .await;
        if confirmation == Confirmation::Failed {
            outcome.notes.push(
                "the list of kinds could not be read afresh, so a new one may be left out.".into(),
            );
        }
    }

    /// Lists the cluster's holders, and asks of each what the transition does to it.
    async fn judge_dependents(
        &self,
        judge: Judge<'_>,
        transition: &Transition<'_>,
        release: Option<&Release>,
        patience: Patience,
        outcome: &mut Outcome,
    ) {
        let Some(cluster) = self.live.cluster() else {
            return outcome.notes.push(
                "not checked: a snapshot does not tell what still depends on this CRD.".into(),
            );
        };
        let listing = Listing {
            deadline: Some(patience.until_percent(80)),
            ..Listing::new(cluster, transition.before, &self.config.rules)
        };
        let deleted = transition
            .changes
            .iter()
            .find(|change| change.after.is_none());

        let mut deleted_objects = 0;
        let unread = listing
            .visit(|holder| {
                deleted_objects += usize::from(is_instance(holder, deleted));
                outcome.extend(judge.ask(Question::Dependent(holder, transition, release)));
            })
            .await;
        if let Some(change) = deleted {
            outcome.note_deleted_objects(change, deleted_objects);
        }
        outcome.note_gaps(&listing.gaps(&unread));
    }
}

fn needs_dependents(judge: Judge<'_>, transition: &Transition<'_>) -> bool {
    transition
        .changes
        .iter()
        .any(|change| judge.needs_dependents(change))
}

fn is_instance(holder: Holder<'_>, change: Option<&CrdChange>) -> bool {
    change.is_some_and(|change| change.before.at("").is_same_kind(holder.api))
}
