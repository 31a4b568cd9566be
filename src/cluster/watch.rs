//! Watches, which go on from a resource version, end sooner or later, and are then begun again.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use hyper::StatusCode;
use kube::api::WatchParams;
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout},
};

use super::{ApiError, Cluster, Collection, client::lines_of, list::ListOptions};
use crate::document::{Node, Value, json};

/// The duration varies, so that the watches of all replicas do not end together.
const WATCH_SECONDS: Range<u32> = 200..290;

static FAILURES: AtomicU64 = AtomicU64::new(0);

/// How many watches of this process have failed.
pub fn watch_failures() -> u64 {
    FAILURES.load(Ordering::Relaxed)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    Written,
    Deleted,
    /// Nothing has changed up to the object's resource version.
    Bookmark,
}

/// How long to wait before the next try: longer while tries keep failing at once.
pub(super) struct Backoff {
    wait: Duration,
    last_try: Instant,
}

impl Backoff {
    const FIRST: Duration = Duration::from_millis(250);
    const LONGEST: Duration = Duration::from_secs(15);

    pub fn new() -> Self {
        Self {
            wait: Self::FIRST,
            last_try: Instant::now(),
        }
    }

    pub async fn wait(&mut self) {
        self.wait = if self.last_try.elapsed() > Self::LONGEST {
            Self::FIRST
        } else {
            Self::LONGEST.min(self.wait * 2)
        };
        sleep(jittered(self.wait)).await;
        self.last_try = Instant::now();
    }
}

/// Cuts the wait by up to a quarter, so that replicas which began together drift apart.
pub(super) fn jittered(wait: Duration) -> Duration {
    wait.mul_f64(1.0 - fastrand::f64() / 4.0)
}

impl Cluster {
    /// Calls `visit` with each change after `version`, until the watch ends. Of `selection`, only
    /// the selectors count. A failure is logged and counted.
    pub(super) async fn watch(
        &self,
        collection: &Collection,
        selection: ListOptions<'_>,
        version: &str,
        visit: impl FnMut(Node<'_>, Change),
    ) -> Result<(), ApiError> {
        let seconds = fastrand::u32(WATCH_SECONDS);
        let mut parameters = WatchParams::default().timeout(seconds);
        if !selection.label_selector.is_empty() {
            parameters = parameters.labels(selection.label_selector);
        }
        if !selection.field_selector.is_empty() {
            parameters = parameters.fields(selection.field_selector);
        }

        let deadline = Duration::from_secs(u64::from(seconds) + 30);
        let following = self.follow(collection, &parameters, version, visit);
        let result = timeout(deadline, following).await;
        let result = result.map_err(ApiError::from).flatten();
        result.inspect_err(|error| report_failure(collection, error))
    }

    async fn follow(
        &self,
        collection: &Collection,
        parameters: &WatchParams,
        version: &str,
        mut visit: impl FnMut(Node<'_>, Change),
    ) -> Result<(), ApiError> {
        let response = self.send(collection.0.watch(parameters, version)?).await?;
        let mut lines = lines_of(response);
        while let Some(line) = lines.next_line().await.map_err(ApiError::transport)? {
            let event = json::parse(&line)?;
            let (object, change) = read_event(event.root())?;
            visit(object, change);
        }
        Ok(())
    }

    /// Wakes `changed` whenever the object of that name may have changed. Never returns.
    pub async fn notify_of_changes(&self, collection: Collection, name: &str, changed: &Notify) {
        let selection = ListOptions {
            metadata_only: true,
            field_selector: &format!("metadata.name={name}"),
            ..ListOptions::default()
        };
        let mut backoff = Backoff::new();
        loop {
            match self.list(&collection, selection, |_| {}).await {
                Ok(version) => {
                    changed.notify_one();
                    let watching = self.watch(&collection, selection, &version, |_, change| {
                        if change != Change::Bookmark {
                            changed.notify_one();
                        }
                    });
                    // However it ends, the next list makes up for it.
                    let _ = watching.await;
                }
                Err(error) => report_failure(&collection, &error),
            }
            backoff.wait().await;
        }
    }
}

fn report_failure(collection: &Collection, error: &ApiError) {
    FAILURES.fetch_add(1, Ordering::Relaxed);
    tracing::warn!(path = collection.0.url_path, %error, "a watch failed");
}

/// A watch that has begun can only tell of its failure in an event.
fn read_event(event: Node<'_>) -> Result<(Node<'_>, Change), ApiError> {
    match (event.text_at(&["type"]), event.get("object")) {
        ("ADDED" | "MODIFIED", Some(object)) => Ok((object, Change::Written)),
        ("DELETED", Some(object)) => Ok((object, Change::Deleted)),
        ("BOOKMARK", Some(object)) => Ok((object, Change::Bookmark)),
        _ => {
            let code = match event.at(&["object", "code"]).map(Node::value) {
                Some(Value::Integer(code)) => u16::try_from(code).ok(),
                _ => None,
            };
            Err(ApiError::Refused {
                code: code.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR.as_u16()),
                message: event.text_at(&["object", "message"]).into(),
                resume_token: String::new(),
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::document;

    #[test]
    fn an_error_event_is_a_failure_with_the_servers_words() {
        let event = document("{type: ERROR, object: {code: 504, message: too large}}");
        let error = read_event(event.root()).err().unwrap();
        assert_eq!(error.to_string(), "too large (HTTP 504)");

        let event = document("{type: BOOKMARK, object: {}}");
        assert_eq!(read_event(event.root()).unwrap().1, Change::Bookmark);
    }
}
