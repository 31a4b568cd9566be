//! Takes a review from its bytes to its answer.

use std::{sync::atomic::AtomicBool, time::Duration};

use arc_swap::ArcSwap;
use tokio::{sync::Semaphore, time::Instant};

use super::{
    admission::{Admission, Next, Pass, guard_for},
    denial_events::DenialEvents,
    dry_run_crds::DryRunCrds,
    holder_scans::HolderScans,
    log,
    metrics::Metrics,
    review::NotAReview,
};
use crate::{cluster::live::Live, judge::Config};

/// How long the API server will wait for a review.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub arrived: Instant,
    pub timeout: Duration,
}

impl Deadline {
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
    /// By its size.
    pub fn of(body: &[u8]) -> Self {
        match body.len() {
            bytes if bytes <= 256 << 10 => Self::Light,
            bytes if bytes <= 2 << 20 => Self::Medium,
            _ => Self::Heavy,
        }
    }
}

/// All that reviews share.
pub struct Reviewer {
    pub config: ArcSwap<Config>,
    pub live: Live,
    pub metrics: Metrics,
    pub(super) denial_events: DenialEvents,
    pub(super) dry_run_crds: DryRunCrds,
    heavy_work: Semaphore,
    pub(super) helm_reviews: Semaphore,
    pub(super) holder_scans: HolderScans,
    /// Whether this replica keeps its own right to list new groups.
    pub(super) keeps_role: AtomicBool,
}

impl Reviewer {
    /// Somebody else must keep `live` current.
    pub fn new(config: Config, live: Live, metrics: Metrics) -> Self {
        Self {
            config: ArcSwap::from_pointee(config),
            live,
            metrics,
            denial_events: DenialEvents::default(),
            dry_run_crds: DryRunCrds::default(),
            heavy_work: Semaphore::new(1),
            helm_reviews: Semaphore::new(2),
            holder_scans: HolderScans::default(),
            keeps_role: AtomicBool::new(false),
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
    pub async fn review(&self, body: &[u8], deadline: Deadline) -> Result<Vec<u8>, NotAReview> {
        let admission = Admission {
            reviewer: self,
            config: self.config.load_full(),
            deadline,
        };
        let (request, next) = self
            .compute(Weight::of(body), || {
                admission.read_and_look(body, Pass::First)
            })
            .await?;
        // The slow ways are boxed, or their size would be copied with every review.
        let outcome = match next {
            Next::Answer(outcome) => outcome,
            Next::Recheck(scope) => Box::pin(admission.recheck(body, scope)).await?,
            Next::HelmGuard(record) => Box::pin(admission.guard_release(&request, record)).await,
            Next::Uninstall(release) => Box::pin(admission.note_uninstall(&request, release)).await,
            Next::CrdGuard(change) => Box::pin(admission.guard_crd(&request, *change)).await,
        };
        self.metrics.count_review(
            guard_for(&request),
            &request,
            &outcome,
            deadline.arrived.elapsed(),
        );
        log::review(&request, &outcome);
        self.denial_events
            .note(guard_for(&request), &request, &outcome);
        Ok(request.answer(&outcome))
    }
}
