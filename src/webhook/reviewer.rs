//! Takes a review from its bytes to its answer.

use std::{sync::Arc, time::Duration};

use arc_swap::ArcSwap;
use tokio::{
    sync::Semaphore,
    time::{Instant, timeout_at},
};

use super::{
    denial_events::DenialEvents,
    log,
    metrics::Metrics,
    rehearsals::Rehearsals,
    review::{NotAReview, Operation, Request},
};
use crate::{
    catalog::{CRD, CrdChange, Detail, Kind},
    clock::today,
    cluster::{live::Live, mirror::Scope},
    helm::Record,
    judge::{Circumstances, Config, Confirmation, Guard, Judge, Question, Stage, View},
    references::Holder,
    report::admission::{Occasion, Outcome},
};

/// How long the API server will wait for a review.
#[derive(Clone, Copy)]
pub struct Patience {
    pub arrived: Instant,
    pub timeout: Duration,
}

impl Patience {
    /// When that share of it is used up.
    pub fn until_percent(self, percent: u32) -> Instant {
        self.arrived + self.timeout * percent / 100
    }
}

/// What a piece of work costs in memory and time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Weight {
    Light,
    /// Done one at a time, since a tree can be ten times the size of its text.
    Medium,
    /// That too, and it would hold up a request thread for more than some milliseconds.
    Heavy,
}

impl Weight {
    fn of(body: &[u8]) -> Self {
        match body.len() {
            bytes if bytes <= 256 << 10 => Self::Light,
            bytes if bytes <= 2 << 20 => Self::Medium,
            _ => Self::Heavy,
        }
    }
}

/// Whether the cluster has been read afresh for this review.
#[derive(Clone, Copy)]
enum Look {
    First,
    Second(Confirmation),
}

/// What a look at a review, without any I/O, comes to.
enum Next {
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

/// All that reviews share.
pub struct Reviewer {
    pub config: ArcSwap<Config>,
    pub live: Live,
    pub metrics: Metrics,
    pub(super) denial_events: DenialEvents,
    rehearsals: Rehearsals,
    heavy_work: Semaphore,
    pub(super) helm_reviews: Semaphore,
    pub(super) crd_reviews: Semaphore,
}

/// One review. It keeps to the config that it began with.
pub(super) struct Hearing<'r> {
    pub reviewer: &'r Reviewer,
    pub config: Arc<Config>,
    pub patience: Patience,
}

fn guard_for(request: &Request<'_>) -> Guard {
    let api = request.api();
    match (api.group, api.kind) {
        ("", "Secret" | "ConfigMap") => Guard::Helm,
        _ if api.is_same_kind(CRD) => Guard::Crds,
        _ => Guard::References,
    }
}

impl Reviewer {
    /// Somebody else must keep `live` current.
    pub fn new(config: Config, live: Live, metrics: Metrics) -> Self {
        Self {
            config: ArcSwap::from_pointee(config),
            live,
            metrics,
            denial_events: DenialEvents::default(),
            rehearsals: Rehearsals::default(),
            heavy_work: Semaphore::new(1),
            helm_reviews: Semaphore::new(2),
            crd_reviews: Semaphore::new(2),
        }
    }

    /// Does `work` in such a way that it holds up no light review.
    pub(super) async fn compute<T>(&self, weight: Weight, work: impl FnOnce() -> T) -> T {
        if weight == Weight::Light {
            return work();
        }
        let _turn = self.heavy_work.acquire().await;
        if weight == Weight::Medium {
            work()
        } else {
            tokio::task::block_in_place(work)
        }
    }

    /// The JSON to answer with.
    pub async fn review(&self, body: &[u8], patience: Patience) -> Result<Vec<u8>, NotAReview> {
        let hearing = Hearing {
            reviewer: self,
            config: self.config.load_full(),
            patience,
        };
        let (request, next) = self
            .compute(Weight::of(body), || {
                hearing.read_and_look(body, Look::First)
            })
            .await?;
        // The slow ways are boxed, or their size would be copied with every review.
        let outcome = match next {
            Next::Answer(outcome) => outcome,
            Next::Recheck(scope) => Box::pin(hearing.recheck(body, scope)).await?,
            Next::HelmGuard(record) => Box::pin(hearing.guard_release(&request, record)).await,
            Next::CrdGuard(change) => Box::pin(hearing.guard_crd(&request, change)).await,
        };
        self.metrics.count_review(
            guard_for(&request),
            &request,
            &outcome,
            patience.arrived.elapsed(),
        );
        log::review(&request, &outcome);
        self.denial_events.note(&request, &outcome);
        Ok(request.answer(&outcome))
    }
}

impl Hearing<'_> {
    /// Nothing is denied until what that rests on has been read afresh: a CRD may be a moment old.
    async fn recheck(&self, body: &[u8], scope: Option<Box<Scope>>) -> Result<Outcome, NotAReview> {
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
    fn read_and_look<'b>(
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
