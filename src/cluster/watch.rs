//! Watches, which end sooner or later and are then begun again.

use std::{io, time::Duration};

use futures::TryStreamExt;
use http_body_util::BodyExt;
use hyper::header::ACCEPT;
use tokio::{
    io::AsyncBufReadExt,
    sync::Notify,
    time::{Instant, sleep, timeout},
};
use tokio_util::io::StreamReader;

use super::{ApiError, Cluster, client::JSON};
use crate::document::{Node, json};

const WATCH_SECONDS: u64 = 300;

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
        sleep(self.wait).await;
        self.last_try = Instant::now();
    }
}

impl Cluster {
    /// Calls `visit` with each changed object and whether it was deleted, until the watch ends. `path` has a query.
    pub(super) async fn watch(&self, path: &str, mut visit: impl FnMut(Node<'_>, bool)) {
        let watching = async {
            let response = self
                .send(
                    &format!("{path}&watch=true&timeoutSeconds={WATCH_SECONDS}"),
                    &[(ACCEPT, JSON)],
                )
                .await?;
            let mut lines = StreamReader::new(
                response
                    .into_body()
                    .into_data_stream()
                    .map_err(io::Error::other),
            )
            .lines();
            while let Some(line) = lines.next_line().await.map_err(ApiError::transport)? {
                let event = json::parse(&line)?;
                match (event.root().text_at(&["type"]), event.root().get("object")) {
                    (change @ ("ADDED" | "MODIFIED" | "DELETED"), Some(object)) => {
                        visit(object, change == "DELETED")
                    }
                    // An expired watch says so in an event.
                    _ => break,
                }
            }
            Ok::<(), ApiError>(())
        };
        if let Err(error) = timeout(Duration::from_secs(WATCH_SECONDS + 30), watching)
            .await
            .map_err(ApiError::from)
            .flatten()
        {
            tracing::warn!(path, %error, "a watch failed");
        }
    }

    /// Wakes `changed` whenever something under `path` may have changed. Never returns.
    pub async fn notify_of_changes(&self, path: &str, changed: &Notify) {
        let mut backoff = Backoff::new();
        loop {
            self.watch(path, |_, _| changed.notify_one()).await;
            backoff.wait().await;
            changed.notify_one();
        }
    }
}
