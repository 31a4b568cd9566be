//! Leaves an Event for each real denial, after the answer and within a rate limit.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use k8s_openapi::api::core::v1::{Event, ObjectReference};
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout},
};

use super::{
    events::{self, WRITE_TIMEOUT, some},
    log,
    review::Request,
};
use crate::{
    catalog::CRD,
    cluster::Cluster,
    judge::{Guard, Verdict},
    report::{admission::Outcome, text},
};

const PAUSE: Duration = Duration::from_secs(1);
const OBJECT_PAUSE: Duration = Duration::from_secs(60);
const MAX_QUEUED: usize = 25;
/// One command can delete hundreds of CRDs, and each denial of those is worth its Event.
const MAX_QUEUED_FOR_CRDS: usize = 2000;
const PAUSE_FOR_CRDS: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Queue {
    events: VecDeque<Event>,
    /// When each Event was last queued, by its name. The rate limit bounds this too.
    recent: HashMap<String, Instant>,
}

impl Queue {
    /// Returns whether the limits let an Event of that name in, and if so counts it as queued.
    fn admit(&mut self, name: &str, limit: usize, now: Instant) -> bool {
        if self.events.len() >= limit {
            return false;
        }
        self.recent.retain(|_, queued| now < *queued + OBJECT_PAUSE);
        !self.recent.contains_key(name) && self.recent.insert(name.into(), now).is_none()
    }
}

#[derive(Default)]
pub struct DenialEvents {
    queue: Mutex<Queue>,
    queued: Notify,
}

impl DenialEvents {
    /// Does nothing for a dry run, as the webhooks' `sideEffects` promises.
    pub fn note(&self, guard: Guard, request: &Request<'_>, outcome: &Outcome) {
        if outcome.denial_count == 0 || request.is_dry_run {
            return;
        }
        let api = request.api();
        let identity = (api.group, api.kind, &request.namespace, &request.name);
        let name = events::name_for("gvkguard-denied", identity);
        let mut queue = self.queue.lock();
        let limit = if guard == Guard::Crds {
            MAX_QUEUED_FOR_CRDS
        } else {
            MAX_QUEUED
        };
        if queue.admit(&name, limit, Instant::now()) {
            queue.events.push_back(event_of(name, request, outcome));
            self.queued.notify_one();
        }
    }

    pub async fn keep_writing(&self, cluster: &Cluster) {
        loop {
            let Some(event) = self.queue.lock().events.pop_front() else {
                self.queued.notified().await;
                continue;
            };
            let written = timeout(WRITE_TIMEOUT, events::write(cluster, &event)).await;
            match written {
                Ok(Ok(_)) => {}
                Ok(Err(error)) => tracing::warn!(%error, "a denial left no Event"),
                Err(error) => tracing::warn!(%error, "a denial left no Event"),
            }
            let is_for_crd = event.involved_object.kind.as_deref() == Some(CRD.kind);
            sleep(if is_for_crd { PAUSE_FOR_CRDS } else { PAUSE }).await;
        }
    }
}

/// The Event says no more than the log line, since a denial itself can name objects of other namespaces.
fn event_of(name: String, request: &Request<'_>, outcome: &Outcome) -> Event {
    let field = |text: &str| some(&text::cut(text, 253));
    let about = ObjectReference {
        api_version: field(&request.api().api_version()),
        kind: field(request.api().kind),
        namespace: field(&request.namespace),
        name: field(&request.name),
        uid: some(&request.identity.uid),
        ..ObjectReference::default()
    };
    let what = match &outcome.release {
        Some(release) => format!("the Helm release {}", text::bounded(&release.name)),
        None => format!("this {}", request.operation.name().to_ascii_lowercase()),
    };
    let message = format!(
        "Denied {what} by {}: {}.",
        text::bounded(&request.user),
        log::findings(outcome, |verdict| verdict == Verdict::Deny),
    );
    events::event(name, about, "Warning", "WriteDenied", &message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_gets_one_event_a_minute_and_a_full_queue_takes_none() {
        let mut queue = Queue::default();
        let start = Instant::now();
        assert!(queue.admit("a", MAX_QUEUED, start) && queue.admit("b", MAX_QUEUED, start));
        assert!(!queue.admit("a", MAX_QUEUED, start + OBJECT_PAUSE / 2));
        assert!(queue.admit("a", MAX_QUEUED, start + OBJECT_PAUSE));

        queue.events.resize(MAX_QUEUED, Event::default());
        assert!(!queue.admit("c", MAX_QUEUED, start));
        queue.events.pop_front();
        assert!(queue.admit("c", MAX_QUEUED, start));
    }
}
