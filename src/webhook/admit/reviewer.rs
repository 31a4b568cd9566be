//! The state that all reviews share.

use std::sync::atomic::AtomicBool;

use arc_swap::ArcSwap;
use tokio::sync::Semaphore;

use super::{dry_run_crds::DryRunCrds, holder_scans::HolderScans};
use crate::{
    cluster::live::Live,
    judge::Config,
    webhook::{denial_events::DenialEvents, metrics::Metrics},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Weight {
    Light,
    /// Medium work is done one piece at a time, since a tree can be ten times the size of its text.
    Medium,
    /// Heavy work is also moved off the request thread, which it would hold up for more than some milliseconds.
    Heavy,
}

impl Weight {
    pub fn of(body: &[u8]) -> Self {
        match body.len() {
            bytes if bytes <= 256 << 10 => Self::Light,
            bytes if bytes <= 2 << 20 => Self::Medium,
            _ => Self::Heavy,
        }
    }
}

pub struct Reviewer {
    pub config: ArcSwap<Config>,
    pub live: Live,
    pub metrics: Metrics,
    pub denial_events: DenialEvents,
    pub(super) dry_run_crds: DryRunCrds,
    heavy_work: Semaphore,
    pub(super) helm_reviews: Semaphore,
    pub(super) holder_scans: HolderScans,
    /// Whether this replica keeps its own right to list new groups.
    pub keeps_role: AtomicBool,
}

impl Reviewer {
    /// The caller must keep `live` current.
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
}
