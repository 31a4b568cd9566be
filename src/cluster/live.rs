//! Keeps a view current for `serve`, and shares fresh reads among the reviews that wait for one.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use arc_swap::ArcSwapOption;
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, oneshot, watch},
    time::{Instant, sleep, sleep_until},
};

use super::{
    ApiError, Cluster,
    crd_reads::crds,
    holders::until,
    mirror::{Mirror, Scope},
    roles::RoleMirror,
    schemas::Schemas,
    watch::jittered,
};
use crate::{
    catalog::{Detail, Kind},
    finding::ApisToRefresh,
    judge::View,
    rbac::Accounts,
};

const POLL: Duration = Duration::from_secs(60);
/// This interval applies after a fault, since no event says when discovery catches up with an APIService.
const QUICK_POLL: Duration = Duration::from_secs(5);
/// Reads and rebuilds of the catalog each start at least this far apart, so that a burst shares them.
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Default)]
pub struct Reads {
    pub finished: u64,
    pub failed: u64,
    last_success: Option<Instant>,
}

/// What the next read is for.
#[derive(Default)]
struct QueuedRead {
    scope: Scope,
    /// Each waiter is told whether the read was complete.
    waiting: Vec<oneshot::Sender<bool>>,
}

/// The current view of a cluster, or a fixed one.
#[derive(Default)]
pub struct Live {
    /// A snapshot has no mirror.
    mirror: Option<Mirror>,
    roles: Option<RoleMirror>,
    pub view: ArcSwapOption<View>,
    pub view_changed: Notify,
    schemas: Schemas,
    queued: Mutex<QueuedRead>,
    read_wanted: Notify,
    poll_wanted: Notify,
    reads: watch::Sender<Reads>,
    mirror_changed: Notify,
}

impl Live {
    /// Has no view until [`Self::keep_current`] has read one.
    pub fn of(cluster: Cluster) -> Self {
        let reads = watch::Sender::new(Reads {
            last_success: Some(Instant::now()),
            ..Reads::default()
        });
        Self {
            roles: Some(RoleMirror::new(&cluster)),
            mirror: Some(Mirror::new(cluster, Detail::Versions)),
            reads,
            ..Self::default()
        }
    }

    pub fn fixed(view: View) -> Self {
        Self {
            view: ArcSwapOption::from_pointee(view),
            ..Self::default()
        }
    }

    /// A snapshot has no cluster.
    pub fn cluster(&self) -> Option<&Cluster> {
        self.mirror.as_ref().map(|mirror| &mirror.cluster)
    }

    /// Returns None for a snapshot, and while the roles cannot be read.
    pub fn accounts(&self) -> Option<Arc<Accounts>> {
        self.roles.as_ref()?.accounts()
    }

    /// The named CRDs with their schemas, as far as they can be read in time. A snapshot's view has
    /// them already.
    pub async fn schemas(&self, names: &BTreeSet<String>, deadline: Instant) -> Vec<Arc<Kind>> {
        match &self.mirror {
            Some(mirror) => self.schemas.read(names, mirror, deadline).await,
            None => Vec::new(),
        }
    }

    /// Whether the cluster has a CRD with this name and uid. A snapshot has none.
    pub async fn has_crd(&self, kind: &Kind, deadline: Instant) -> Result<bool, ApiError> {
        let Some(mirror) = &self.mirror else {
            return Ok(false);
        };
        let (name, view) = (kind.resource(), self.view.load_full());
        let known = view.as_ref().and_then(|view| view.catalog.resource(&name));
        if known.is_some_and(|known| !known.uid().is_empty() && known.uid() == kind.uid()) {
            return Ok(true);
        }
        let live = until(Some(deadline), mirror.cluster.get_object(&crds(), &name)).await?;
        Ok(live.is_some_and(|live| live.root().text_at(&["metadata", "uid"]) == kind.uid()))
    }

    pub fn reads(&self) -> Reads {
        *self.reads.borrow()
    }

    /// Returns the time since the last successful read, or since the start. A snapshot does not age.
    pub fn age(&self) -> Duration {
        self.reads()
            .last_success
            .map(|then| then.elapsed())
            .unwrap_or_default()
    }

    /// Waits for a read that begins after this call. True if the view is then known to be current
    /// within `scope`.
    pub async fn confirm(&self, scope: Scope) -> bool {
        if self.mirror.is_none() {
            return true;
        }
        let (sender, is_whole) = oneshot::channel();
        {
            let mut queued = self.queued.lock();
            queued.scope.merge(scope);
            // While a read hangs, reviews come and give up.
            if queued.waiting.len() == queued.waiting.capacity() {
                queued.waiting.retain(|waiting| !waiting.is_closed());
            }
            queued.waiting.push(sender);
        }
        self.read_wanted.notify_one();
        is_whole.await.unwrap_or(false)
    }

    /// Whether the namespace is too new for the watch to have told of it, and of its label.
    pub fn is_new_namespace(&self, name: &str) -> bool {
        self.mirror.as_ref().is_some_and(|mirror| {
            !name.is_empty() && mirror.namespaces.store().version_of(name).is_none()
        })
    }

    /// Makes all that the watch has seen visible now.
    pub fn publish(&self) {
        if let Some(mirror) = &self.mirror {
            mirror.publish(|view| {
                self.view.store(Some(Arc::new(view)));
                self.view_changed.notify_one();
            });
        }
    }

    /// Watches and polls the cluster. Never returns, unless the view is fixed.
    pub async fn keep_current(&self) {
        let Some((mirror, roles)) = self.mirror.as_ref().zip(self.roles.as_ref()) else {
            return;
        };
        futures::join!(
            roles.keep_current(),
            self.read_on_demand(mirror),
            self.publish_changes(),
            mirror.crds.watch(&self.mirror_changed, &self.poll_wanted),
            mirror
                .namespaces
                .watch(&self.mirror_changed, &self.poll_wanted),
            // Only discovery tells what an APIService brings.
            mirror.services.watch(&self.read_wanted, &self.poll_wanted),
        );
    }

    async fn read_on_demand(&self, mirror: &Mirror) {
        let mut last_problem = None;
        let mut next_poll = Instant::now();
        loop {
            let is_poll = tokio::select! {
                biased;
                () = sleep_until(next_poll) => true,
                () = self.poll_wanted.notified() => true,
                () = self.read_wanted.notified() => false,
            };
            let begun = Instant::now();
            let mut queued = std::mem::take(&mut *self.queued.lock());
            if is_poll {
                queued.scope.merge(Scope::wide(ApisToRefresh::default()));
                next_poll = begun + jittered(POLL);
            }

            let problem = self.read(mirror, &queued.scope).await;
            for waiting in queued.waiting {
                let _ = waiting.send(problem.is_none());
            }
            if problem.is_some() || self.has_unanswered_apis() {
                let soon = Instant::now() + jittered(QUICK_POLL);
                next_poll = next_poll.min(soon);
            }
            if problem != last_problem {
                log_problem(problem.as_deref());
                last_problem = problem;
            }
            sleep_until(begun + PAUSE).await;
        }
    }

    /// Reads, publishes and counts. Returns what kept the read from being whole.
    async fn read(&self, mirror: &Mirror, scope: &Scope) -> Option<String> {
        let begun = Instant::now();
        let problem = match mirror.refresh(scope).await {
            Ok(forbidden) => forbidden.first().map(ToString::to_string),
            Err(error) => Some(error.to_string()),
        };
        self.publish();
        self.reads.send_modify(|reads| {
            reads.finished += 1;
            match problem {
                None => reads.last_success = Some(begun),
                Some(_) => reads.failed += 1,
            }
        });
        problem
    }

    fn has_unanswered_apis(&self) -> bool {
        let view = self.view.load();
        view.as_ref()
            .is_some_and(|view| !view.catalog.inventory().unanswered.is_empty())
    }

    async fn publish_changes(&self) {
        loop {
            self.mirror_changed.notified().await;
            self.publish();
            sleep(PAUSE).await;
        }
    }
}

fn log_problem(problem: Option<&str>) {
    match problem {
        Some(error) => tracing::error!(
            error,
            "cannot read what the cluster serves; denials turn into warnings"
        ),
        None => tracing::info!("the cluster can be read again"),
    }
}
