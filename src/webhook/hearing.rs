//! Looks at one review, and looks again after a fresh read if it would be denied.

use std::sync::Arc;

use tokio::time::{Instant, timeout_at};

use super::{
    review::{NotAReview, Operation, Request},
    reviewer::{Patience, Reviewer, Weight},
};
use crate::{
    catalog::{CRD, CrdChange, Detail, Kind},
    clock::today,
    cluster::mirror::Scope,
    helm::Record,
    judge::{Circumstances, Config, Confirmation, Guard, Judge, Question, Stage, View},
    references::Holder,
    report::admission::{Occasion, Outcome},
};

/// Whether the cluster has been read afresh for this review.
#[derive(Clone, Copy)]
pub(super) enum Look {
    First,
    Second(Confirmation),
}

/// What a look at a review, without any I/O, comes to.
pub(super) enum Next {
    Answer(Outcome),
    /// It would be denied. With None, nothing that could be read would change the answer.
    Recheck(Option<Box<Scope>>),
    HelmGuard(Record),
    CrdGuard(CrdChange),
}

impl Next {
    fn allow() -> Self {
        Self::Answer(Outcome::default())
    }
}

/// One review. It keeps to the config that it began with.
pub(super) struct Hearing<'r> {
    pub reviewer: &'r Reviewer,
    pub config: Arc<Config>,
    pub patience: Patience,
}

/// The guard that a request is for.
pub(super) fn guard_for(request: &Request<'_>) -> Guard {
    let api = request.api();
    match (api.group, api.kind) {
        ("", "Secret" | "ConfigMap") => Guard::Helm,
        _ if api.is_same_kind(CRD) => Guard::Crds,
        _ => Guard::References,
    }
}

impl Hearing<'_> {
    /// Nothing is denied until what that rests on has been read afresh: a CRD may be a moment old.
    pub(super) async fn recheck(
        &self,
        body: &[u8],
        scope: Option<Box<Scope>>,
    ) -> Result<Outcome, NotAReview> {
        let is_read = scope.is_some();
        let confirmation = self
            .confirm(scope.map(|scope| *scope), self.patience.until_percent(60))
            .await;
        let (_, next) = self
            .reviewer
            .compute(Weight::of(body), || {
                self.read_and_look(body, Look::Second(confirmation))
            })
            .await?;
        let outcome = match next {
            Next::Answer(outcome) => outcome,
            // Only a first look leads to these.
            Next::Recheck(_) | Next::HelmGuard(_) | Next::CrdGuard(_) => Outcome::default(),
        };
        if is_read {
            self.reviewer.metrics.count_recheck(confirmation, &outcome);
        }
        Ok(outcome)
    }

    /// What to read before those findings deny. A write that goes through anyway does not wait.
    pub(super) fn scope_of(&self, request: &Request<'_>, outcome: Outcome) -> Option<Scope> {
        let Outcome {
            premises,
            denial_count,
            ..
        } = outcome;
        // One `kubectl apply` can bring a namespace with its mode label, and then its objects.
        let may_change =
            !premises.is_empty() || self.reviewer.live.is_new_namespace(&request.namespace);
        (denial_count > 0 && may_change).then(|| Scope::of_write(premises, &request.namespace))
    }

    /// Waits for a fresh read of `scope`. Without one, takes up what the watches have seen.
    pub(super) async fn confirm(&self, scope: Option<Scope>, deadline: Instant) -> Confirmation {
        let Some(scope) = scope else {
            self.reviewer.live.publish();
            return Confirmation::Trusted;
        };
        match timeout_at(deadline, self.reviewer.live.confirm(scope)).await {
            Ok(true) => Confirmation::Trusted,
            Ok(false) | Err(_) => Confirmation::Failed,
        }
    }

    /// The judge for this request.
    pub(super) fn judge<'a>(
        &'a self,
        request: &'a Request<'_>,
        view: &'a View,
        confirmation: Confirmation,
    ) -> Judge<'a> {
        let circumstances = Circumstances {
            user: request.user(),
            field_manager: request.field_manager(),
            namespace: &request.namespace,
            today: today(),
            stage: if request.is_dry_run() {
                Stage::DryRun
            } else {
                Stage::Write
            },
            confirmation,
        };
        Judge {
            config: &self.config,
            view,
            circumstances,
        }
    }

    /// No tree is kept while waiting, so a second look reads the body again.
    pub(super) fn read_and_look<'b>(
        &self,
        body: &'b [u8],
        look: Look,
    ) -> Result<(Request<'b>, Next), NotAReview> {
        let mut request = Request::parse(body)?;
        let next = self.look(&request, look);
        if !matches!(next, Next::Answer(_)) {
            request.note_identity();
        }
        request.object = None;
        Ok((request, next))
    }

    fn look(&self, request: &Request<'_>, look: Look) -> Next {
        let view = self.reviewer.live.view.load();
        let Some(view) = view.as_ref() else {
            return Next::Answer(Outcome::note(
                "not checked: what the cluster serves is not known yet.".into(),
            ));
        };
        if !request.sub_resource.is_empty() {
            return Next::allow();
        }
        let guard = guard_for(request);
        if guard == Guard::Crds {
            self.note_rehearsal(request);
        }

        let judge = self.judge(request, view, Confirmation::Trusted);
        let next = match (guard, request.operation) {
            _ if !judge.is_on(guard) => None,
            (Guard::References, Operation::Create | Operation::Update) => request
                .holder()
                .map(|holder| self.look_at_write(request, holder, judge, look)),
            (Guard::Helm, Operation::Create) => {
                request.holder().and_then(Record::of).map(Next::HelmGuard)
            }
            (Guard::Crds, Operation::Update | Operation::Delete) => {
                request.crd_change().map(Next::CrdGuard)
            }
            _ => None,
        };
        next.unwrap_or_else(Next::allow)
    }

    fn note_rehearsal(&self, request: &Request<'_>) {
        if request.is_dry_run()
            && let Some(crd) = request.holder()
            && let Some(kind) = Kind::from_crd(crd.root, Detail::Versions)
        {
            self.reviewer
                .rehearsals
                .note(request.user(), kind, Instant::now());
        }
    }

    fn look_at_write(
        &self,
        request: &Request<'_>,
        holder: Holder<'_>,
        judge: Judge<'_>,
        look: Look,
    ) -> Next {
        let question = Question::Write(holder, request.old_object());
        let Look::Second(confirmation) = look else {
            let outcome: Outcome = judge.ask(question).collect();
            return if outcome.would_deny() {
                Next::Recheck(self.scope_of(request, outcome).map(Box::new))
            } else {
                Next::Answer(outcome)
            };
        };

        let rehearsed = self.view_with_rehearsals(request, judge.view);
        let judge = self.judge(
            request,
            rehearsed.as_ref().unwrap_or(judge.view),
            confirmation,
        );
        let mut outcome: Outcome = judge.ask(question).collect();
        outcome.frame(Occasion::Write(holder), &self.config.policy);
        Next::Answer(outcome)
    }

    /// None unless this is a dry run, and its user has just written CRDs in dry runs.
    fn view_with_rehearsals(&self, request: &Request<'_>, view: &View) -> Option<View> {
        if !request.is_dry_run() {
            return None;
        }
        let crds = self.reviewer.rehearsals.of(request.user(), Instant::now());
        (!crds.is_empty()).then(|| View {
            catalog: view.catalog.with_crds(crds),
            namespace_modes: view.namespace_modes.clone(),
        })
    }
}
