//! Keeps a view current for `serve`, and shares fresh reads among the reviews that wait for one.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use arc_swap::ArcSwapOption;
use k8s_openapi::kube_aggregator::pkg::apis::apiregistration::v1::APIService;
use tokio::{
    sync::{Notify, watch},
    time::{Instant, sleep, sleep_until, timeout},
};

use super::{
    Cluster, Collection, Selection,
    discovery::NOT_FOR_CRDS,
    mirror::{self, Mirror},
    schemas::Schemas,
    watch::Backoff,
};
use crate::{
    catalog::{Detail, Kind},
    judge::{MODE_LABEL, View},
};

const POLL: Duration = Duration::from_secs(60);
/// While something is amiss. No event tells when discovery has caught up with an APIService.
const QUICK_POLL: Duration = Duration::from_secs(5);
/// Between two reads, and between two rebuilds of the catalog, so that a burst shares them.
const PAUSE: Duration = Duration::from_millis(50);

/// How the fresh reads have gone so far.
#[derive(Clone, Copy, Default)]
pub struct Reads {
    pub finished: u64,
    pub failed: u64,
    last_was_whole: bool,
    last_success: Option<Instant>,
}

/// The current view of a cluster, or a fixed one.
#[derive(Default)]
pub struct Live {
    /// None for a snapshot.
    mirror: Option<Mirror>,
    pub view: ArcSwapOption<View>,
    schemas: Schemas,
    read_wanted: Notify,
    reads_begun: AtomicU64,
    reads: watch::Sender<Reads>,
    crd_changed: Notify,
}

impl Live {
    /// Has no view until [`Self::keep_current`] has read one.
    pub fn of(cluster: Cluster) -> Self {
        let reads = watch::Sender::new(Reads {
            last_success: Some(Instant::now()),
            ..Reads::default()
        });
        Self {
            mirror: Some(Mirror::new(cluster, Detail::Versions)),
            reads,
            ..Self::default()
        }
    }

    /// For a snapshot.
    pub fn fixed(view: View) -> Self {
        Self {
            view: ArcSwapOption::from_pointee(view),
            ..Self::default()
        }
    }

    /// None for a snapshot.
    pub fn cluster(&self) -> Option<&Cluster> {
        self.mirror.as_ref().map(|mirror| &mirror.cluster)
    }

    /// The named CRDs with their schemas, as far as they can be read in time. A snapshot's view has
    /// them already.
    pub async fn schemas(&self, names: &BTreeSet<String>, deadline: Instant) -> Vec<Arc<Kind>> {
        match &self.mirror {
            Some(mirror) => self.schemas.read(names, mirror, deadline).await,
            None => Vec::new(),
        }
    }

    /// For the metrics.
    pub fn reads(&self) -> Reads {
        *self.reads.borrow()
    }

    /// Since the last whole read, or else since the start. A snapshot does not age.
    pub fn age(&self) -> Duration {
        self.reads()
            .last_success
            .map(|then| then.elapsed())
            .unwrap_or_default()
    }

    /// Waits for a read that begins after this call. True if the view is then known to be current.
    pub async fn confirm(&self) -> bool {
        if self.mirror.is_none() {
            return true;
        }
        let ticket = self.reads_begun.load(Ordering::SeqCst) + 1;
        self.read_wanted.notify_one();
        self.reads
            .subscribe()
            .wait_for(|reads| reads.finished >= ticket)
            .await
            .is_ok_and(|reads| reads.last_was_whole)
    }

    /// Makes all that the watch has seen visible now.
    pub fn publish(&self) {
        if let Some(mirror) = &self.mirror {
            mirror.publish(|view| self.view.store(Some(Arc::new(view))));
        }
    }

    /// Watches and polls the cluster. Never returns, unless the view is fixed.
    pub async fn keep_current(&self) {
        let Some(mirror) = &self.mirror else { return };
        let services = Collection::built_in::<APIService>("");
        futures::join!(
            self.read_on_demand(mirror),
            self.watch_crds(mirror),
            self.publish_crd_changes(),
            mirror.cluster.notify_of_changes(
                services,
                Selection::Labelled(NOT_FOR_CRDS),
                &self.read_wanted
            ),
            mirror.cluster.notify_of_changes(
                mirror::namespaces(),
                Selection::Labelled(MODE_LABEL),
                &self.read_wanted
            ),
        );
    }

    async fn read_on_demand(&self, mirror: &Mirror) {
        let mut last_problem = None;
        loop {
            let begun = Instant::now();
            let number = self.reads_begun.fetch_add(1, Ordering::SeqCst) + 1;
            let problem = match mirror.refresh().await {
                Ok(forbidden) => forbidden.first().map(ToString::to_string),
                Err(error) => Some(error.to_string()),
            };
            self.publish();
            let is_whole = problem.is_none();
            self.reads.send_modify(|reads| {
                (reads.finished, reads.last_was_whole) = (number, is_whole);
                if is_whole {
                    reads.last_success = Some(begun)
                } else {
                    reads.failed += 1
                }
            });
            match &problem {
                _ if problem == last_problem => {}
                Some(error) => {
                    tracing::error!(
                        error,
                        "cannot read what the cluster serves; denials turn into warnings"
                    )
                }
                None => tracing::info!("the cluster can be read again"),
            }
            last_problem = problem;
            let all_answer = self
                .view
                .load()
                .as_ref()
                .is_some_and(|view| view.catalog.inventory().unanswered.is_empty());
            let _ = timeout(
                if is_whole && all_answer {
                    POLL
                } else {
                    QUICK_POLL
                },
                self.read_wanted.notified(),
            )
            .await;
            sleep_until(begun + PAUSE).await;
        }
    }

    async fn watch_crds(&self, mirror: &Mirror) {
        let mut backoff = Backoff::new();
        loop {
            self.confirm().await;
            let version = mirror.crd_list_version();
            if !version.is_empty() {
                let crds = mirror::crds();
                let watching =
                    mirror
                        .cluster
                        .watch(&crds, Selection::All, &version, |crd, change| {
                            mirror.note_crd(crd, change);
                            self.crd_changed.notify_one();
                        });
                watching.await;
            }
            backoff.wait().await;
        }
    }

    async fn publish_crd_changes(&self) {
        loop {
            self.crd_changed.notified().await;
            self.publish();
            sleep(PAUSE).await;
        }
    }
}
