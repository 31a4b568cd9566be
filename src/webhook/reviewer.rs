//! Takes a review from its bytes to its answer.

use std::time::Duration;

use tokio::{
    sync::Semaphore,
    time::{Instant, timeout_at},
};

use super::{
    metrics::Metrics,
    review::{NotAReview, Operation, Request},
    today,
};
use crate::{
    catalog::CRD,
    cluster::{live::Live, mirror::View},
    config::Config,
    engine::policy::{Circumstances, Guard, Mode},
    guards::{crd::Change, helm::Record},
    references::Holder,
    report::{Entry, HolderName, admission::Outcome, text},
};

/// Larger bodies are judged one at a time, since a tree can be ten times the size of its text.
const CONCURRENT_BYTES: usize = 256 << 10;
/// Larger ones would hold up a request thread for more than some milliseconds.
const INLINE_BYTES: usize = 2 << 20;

/// How long the API server will wait for a review.
#[derive(Clone, Copy)]
pub struct Patience {
    pub arrived: Instant,
    pub timeout: Duration,
}

impl Patience {
    pub fn until_percent(self, percent: u32) -> Instant {
        self.arrived + self.timeout * percent / 100
    }
}

/// What a first look at a review, without any I/O, comes to.
enum Next {
    Answer(Guard, Outcome),
    Recheck,
    HelmGuard(Record),
    CrdGuard(Change),
}

pub struct Reviewer {
    pub config: Config,
    pub live: Live,
    pub metrics: Metrics,
    heavy_work: Semaphore,
    pub(super) helm_reviews: Semaphore,
    pub(super) crd_reviews: Semaphore,
}

impl Reviewer {
    pub fn new(config: Config, live: Live, metrics: Metrics) -> Self {
        let [heavy_work, helm_reviews, crd_reviews] = [1, 2, 2].map(Semaphore::new);
        Self {
            config,
            live,
            metrics,
            heavy_work,
            helm_reviews,
            crd_reviews,
        }
    }

    pub(super) async fn compute<T>(&self, bytes: usize, work: impl FnOnce() -> T) -> T {
        if bytes <= CONCURRENT_BYTES {
            return work();
        }
        let _turn = self.heavy_work.acquire().await;
        if bytes <= INLINE_BYTES {
            work()
        } else {
            tokio::task::block_in_place(work)
        }
    }

    pub async fn review(&self, body: &[u8], patience: Patience) -> Result<Vec<u8>, NotAReview> {
        // No tree is kept while waiting, so a re-check reads the body again.
        let look = |unconfirmed: Option<bool>| {
            let mut request = Request::parse(body)?;
            let next = self.look(&request, unconfirmed);
            request.object = None;
            Ok((request, next))
        };
        let (request, mut next) = self.compute(body.len(), || look(None)).await?;
        let (guard, outcome) = loop {
            next = match next {
                Next::Answer(guard, outcome) => break (guard, outcome),
                Next::Recheck => {
                    let is_confirmed = self.confirm(patience).await;
                    let (_, next) = self
                        .compute(body.len(), || look(Some(!is_confirmed)))
                        .await?;
                    self.metrics.count_recheck(
                        is_confirmed,
                        matches!(&next, Next::Answer(_, outcome) if outcome.would_deny()),
                    );
                    next
                }
                // Boxed, or their size would be copied with every review.
                Next::HelmGuard(record) => Next::Answer(
                    Guard::Helm,
                    Box::pin(self.guard_release(&request, record, patience)).await,
                ),
                Next::CrdGuard(change) => Next::Answer(
                    Guard::Crds,
                    Box::pin(self.guard_crd(&request, change, patience)).await,
                ),
            }
        };
        self.metrics
            .count_review(guard, &request, &outcome, patience.arrived.elapsed());
        log(&request, &outcome);
        Ok(request.answer(&outcome))
    }

    pub(super) async fn confirm(&self, patience: Patience) -> bool {
        timeout_at(patience.until_percent(60), self.live.confirm())
            .await
            .unwrap_or(false)
    }

    pub(super) fn circumstances<'a>(
        &self,
        request: &'a Request<'_>,
        view: &View,
        guard: Guard,
    ) -> Circumstances<'a> {
        let (user, namespace) = (request.user(), &*request.namespace);
        // If the labels cannot be read, any namespace may have one that says "warn".
        let is_in_doubt = view.namespace_modes.is_none()
            && !namespace.is_empty()
            && self.config.policy.mode(guard, None) == Mode::Enforce;
        let namespace_mode = if is_in_doubt {
            Some(Mode::Warn)
        } else {
            view.namespace_mode(namespace)
        };
        Circumstances {
            user,
            namespace,
            namespace_mode,
            today: today(),
            unconfirmed: false,
        }
    }

    /// `unconfirmed` is None before the API server has been asked again.
    fn look(&self, request: &Request<'_>, unconfirmed: Option<bool>) -> Next {
        let api = request.api();
        let guard = match (api.group, api.kind) {
            ("", "Secret") => Guard::Helm,
            kind if kind == (CRD.group, CRD.kind) => Guard::Crds,
            _ => Guard::References,
        };
        let view = self.live.view.load();
        let Some(view) = view.as_ref() else {
            return Next::Answer(
                guard,
                Outcome::note("not checked: what the cluster serves is not known yet.".into()),
            );
        };
        let circumstances = Circumstances {
            unconfirmed: unconfirmed == Some(true),
            ..self.circumstances(request, view, guard)
        };
        let policy = &self.config.policy;
        let next = match (guard, request.operation) {
            _ if policy.mode(guard, circumstances.namespace_mode) == Mode::Off
                || !request.sub_resource.is_empty() =>
            {
                None
            }
            (Guard::Helm, Operation::Create) => {
                request.holder().and_then(Record::of).map(Next::HelmGuard)
            }
            (Guard::Crds, Operation::Update | Operation::Delete) => {
                request.old_object().and_then(|old| {
                    let new = request
                        .holder()
                        .filter(|_| request.operation == Operation::Update);
                    Change::of(
                        Holder {
                            api,
                            root: old.root(),
                        },
                        new,
                        request.user(),
                        policy,
                    )
                    .map(Next::CrdGuard)
                })
            }
            (Guard::References, Operation::Create | Operation::Update) => {
                request.holder().map(|holder| {
                    let outcome = self.judge_references(request, holder, view, &circumstances);
                    if unconfirmed.is_none() && outcome.would_deny() {
                        Next::Recheck
                    } else {
                        Next::Answer(guard, outcome)
                    }
                })
            }
            _ => None,
        };
        next.unwrap_or_else(|| Next::Answer(guard, Outcome::default()))
    }

    fn judge_references(
        &self,
        request: &Request<'_>,
        holder: Holder<'_>,
        view: &View,
        circumstances: &Circumstances<'_>,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        self.config.engine(&view.catalog).judge(
            holder,
            || request.old_object(),
            circumstances,
            &mut |finding| {
                outcome.add(
                    finding.verdict,
                    finding.reason(),
                    finding.reference.api,
                    || Entry::of(&finding, holder, &view.catalog),
                );
            },
        );
        if outcome.denial_count > 0 {
            outcome.frame_for(&HolderName::of(holder), self.config.policy.allow_overrides);
        }
        outcome
    }
}

/// One line, with names only.
fn log(request: &Request<'_>, outcome: &Outcome) {
    if !outcome.would_deny() {
        return;
    }
    let grave = outcome
        .tally
        .keys()
        .filter(|(verdict, ..)| verdict.would_deny());
    let findings: Vec<String> = grave
        .map(|(_, reason, api)| {
            format!(
                "{} {}",
                reason.name(),
                api.as_ref()
                    .map(|api| text::api(api.borrowed()))
                    .unwrap_or_default()
            )
        })
        .collect();
    tracing::warn!(
        kind = text::api(request.api()),
        namespace = text::bounded(&request.namespace),
        name = text::bounded(&request.name),
        user = text::bounded(request.user()),
        operation = request.operation.name(),
        dry_run = request.is_dry_run(),
        findings = text::list(findings.iter().map(String::as_str)),
        "{}",
        if outcome.denial_count > 0 {
            "denied"
        } else {
            "would deny"
        },
    );
}
