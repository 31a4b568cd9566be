//! Watches, which end sooner or later and are then begun again.

use std::{io, time::Duration};

use futures::TryStreamExt;
use http_body_util::BodyExt;
use kube::api::WatchParams;
use tokio::{
    io::AsyncBufReadExt,
    sync::Notify,
    time::{Instant, sleep, timeout},
};
use tokio_util::io::StreamReader;

use super::{ApiError, Cluster, Collection};
use crate::document::{Node, json};

const WATCH_SECONDS: u32 = 290;

/// Which objects of a collection to watch.
#[derive(Clone, Copy)]
pub enum Selection<'a> {
    All,
    Labelled(&'a str),
    Named(&'a str),
}

/// What has happened to an object.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Written,
    Deleted,
}

/// How long to wait before the next try: longer while tries keep failing at once.
pub(super) struct Backoff {
    wait: Duration,
    last_try: Instant,
}

impl Backoff {
    const FIRST: Duration = Duration::from_millis(250);
    const LONGEST: Duration = Duration::from_secs(15);

    /// With the shortest wait.
    pub fn new() -> Self {
        Self {
            wait: Self::FIRST,
            last_try: Instant::now(),
        }
    }

    /// Sleeps until the next try is due.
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
    /// Calls `visit` with each object that changes after `version`, until the watch ends.
    pub(super) async fn watch(
        &self,
        collection: &Collection,
        selection: Selection<'_>,
        version: &str,
        visit: impl FnMut(Node<'_>, Change),
    ) {
        let patience = Duration::from_secs(u64::from(WATCH_SECONDS) + 30);
        let result = timeout(patience, self.follow(collection, selection, version, visit)).await;
        if let Err(error) = result.map_err(ApiError::from).flatten() {
            tracing::warn!(path = collection.0.url_path, %error, "a watch failed");
        }
    }

    async fn follow(
        &self,
        collection: &Collection,
        selection: Selection<'_>,
        version: &str,
        mut visit: impl FnMut(Node<'_>, Change),
    ) -> Result<(), ApiError> {
        let parameters = WatchParams::default()
            .timeout(WATCH_SECONDS)
            .disable_bookmarks();
        let parameters = match selection {
            Selection::All => parameters,
            Selection::Labelled(selector) => parameters.labels(selector),
            Selection::Named(name) => parameters.fields(&format!("metadata.name={name}")),
        };
        let response = self.send(collection.0.watch(&parameters, version)?).await?;
        let bytes = response
            .into_body()
            .into_data_stream()
            .map_err(io::Error::other);
        let mut lines = StreamReader::new(bytes).lines();
        while let Some(line) = lines.next_line().await.map_err(ApiError::transport)? {
            let event = json::parse(&line)?;
            match (event.root().text_at(&["type"]), event.root().get("object")) {
                ("ADDED" | "MODIFIED", Some(object)) => visit(object, Change::Written),
                ("DELETED", Some(object)) => visit(object, Change::Deleted),
                // An expired watch says so in an event.
                _ => break,
            }
        }
        Ok(())
    }

    /// Wakes `changed` whenever one of those objects may have changed. Never returns.
    pub async fn notify_of_changes(
        &self,
        collection: Collection,
        selection: Selection<'_>,
        changed: &Notify,
    ) {
        let mut backoff = Backoff::new();
        loop {
            self.watch(&collection, selection, "", |_, _| changed.notify_one())
                .await;
            backoff.wait().await;
            changed.notify_one();
        }
    }
}
