//! Judges a write again after a fresh read, if its references would have it denied.

use tokio::time::Instant;

use super::{admission::Admission, reviewer::Weight};
use crate::{
    catalog::{Detail, Kind},
    cluster::mirror::Scope,
    judge::{Freshness, Guard, Judge, OldObject, Question, View},
    knowledge::is_workload,
    references::Holder,
    report::admission::{Outcome, Reviewed},
    webhook::review::{NotAReview, Request},
};

impl Admission<'_> {
    /// Nothing is denied until what that rests on has been read afresh: a CRD may be a moment old.
    pub(super) async fn recheck_write(
        &self,
        request: &Request<'_>,
        body: &[u8],
        scope: Option<Box<Scope>>,
    ) -> Result<Outcome, NotAReview> {
        let is_read = scope.is_some();
        let outcome = self.read_and_judge(body, scope.map(|it| *it)).await?;
        // The first pass only warned, and the namespace's mode has changed or become known since.
        if !is_read && let Some(scope) = self.scope_of(&request.namespace, &outcome) {
            return self.read_and_judge(body, Some(scope)).await;
        }
        Ok(outcome)
    }

    async fn read_and_judge(
        &self,
        body: &[u8],
        scope: Option<Scope>,
    ) -> Result<Outcome, NotAReview> {
        let is_read = scope.is_some();
        let read = self.confirm(scope, self.deadline.until_percent(60)).await;
        let judge = || Request::parse(body).map(|request| self.judge_write(&request, read));
        let outcome = self.reviewer.compute(Weight::of(body), judge).await?;
        if is_read {
            self.reviewer.metrics.count_recheck(read, &outcome);
        }
        Ok(outcome)
    }

    pub(super) fn judge_write(&self, request: &Request<'_>, read: Freshness) -> Outcome {
        let view = self.live.view.load();
        let (Some(view), Some(holder)) = (view.as_deref(), request.holder()) else {
            return Outcome::default();
        };
        let freshness = self.freshness_of(view, read);
        let with_dry_runs = self.view_with_dry_run_crds(request, view);
        let judge = self.judge(request, with_dry_runs.as_ref().unwrap_or(view), freshness);
        if !judge.is_on(Guard::References) {
            return Outcome::default();
        }
        let mut outcome = self.ask_about_write(judge, holder, request.old_object());
        outcome.frame(Reviewed::Write(holder), &self.config.policy);
        outcome
    }

    pub(super) fn ask_about_write(
        &self,
        judge: Judge<'_>,
        holder: Holder<'_>,
        old: OldObject<'_>,
    ) -> Outcome {
        let mut outcome: Outcome = judge.ask(Question::Write(holder, old)).collect();
        if is_workload(holder.api) {
            let accounts = self.live.accounts();
            let rights = accounts
                .as_ref()
                .and_then(|it| it.of_workload(holder.root, judge.context.namespace));
            outcome.extend(judge.ask(Question::Workload(holder, old, rights)));
        }
        outcome
    }

    pub(super) fn note_dry_run_crd(&self, request: &Request<'_>) {
        if request.is_dry_run
            && let Some(crd) = request.holder()
            && let Some(kind) = Kind::from_crd(crd.root, Detail::Versions)
        {
            let crds = &self.reviewer.dry_run_crds;
            crds.note(&request.user, kind, Instant::now());
        }
    }

    /// Returns None unless this is a dry run, and its user has just written CRDs in dry runs.
    fn view_with_dry_run_crds(&self, request: &Request<'_>, view: &View) -> Option<View> {
        if !request.is_dry_run {
            return None;
        }
        let remembered = &self.reviewer.dry_run_crds;
        let crds = remembered.of(&request.user, Instant::now());
        (!crds.is_empty()).then(|| view.with_crds(crds))
    }
}
