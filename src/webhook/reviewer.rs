//! Takes a review from its bytes to its answer.

use std::{sync::atomic::AtomicBool, time::Duration};

use arc_swap::ArcSwap;
use tokio::{sync::Semaphore, time::Instant};

use super::{
    denial_events::DenialEvents,
    hearing::{Hearing, Look, Next, guard_for},
    holder_scans::HolderScans,
    log,
    metrics::Metrics,
    rehearsals::Rehearsals,
    review::NotAReview,
};
use crate::{cluster::live::Live, judge::Config};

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
    pub(super) rehearsals: Rehearsals,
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
            rehearsals: Rehearsals::default(),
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
            Next::Uninstall(release) => Box::pin(hearing.note_uninstall(&request, release)).await,
            Next::CrdGuard(change) => Box::pin(hearing.guard_crd(&request, *change)).await,
        };
        self.metrics.count_review(
            guard_for(&request),
            &request,
            &outcome,
            patience.arrived.elapsed(),
        );
        log::review(&request, &outcome);
        self.denial_events
            .note(guard_for(&request), &request, &outcome);
        Ok(request.answer(&outcome))
    }
}
