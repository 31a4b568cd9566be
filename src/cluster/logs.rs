//! Reads pods, their logs and Events, with the user's own rights. `serve` calls none of this.

use futures::TryStreamExt;
use http_body_util::BodyExt;
use k8s_openapi::api::core::v1::{Event, Pod};
use kube::api::LogParams;
use tokio::time::timeout;

use super::{ApiError, Cluster, Collection, client::BODY_TIMEOUT, list::ListOptions};
use crate::document::Node;

/// A log with more lines is read at both its ends, since some programs complain only as they start.
const TAIL_LINES: usize = 2000;
const MAX_TAIL_BYTES: i64 = 8 << 20;
const HEAD_BYTES: i64 = 128 << 10;

/// One run of a container.
pub struct LogName<'a> {
    pub namespace: &'a str,
    pub pod: &'a str,
    pub container: &'a str,
    pub is_previous: bool,
}

impl Cluster {
    pub async fn visit_pods(
        &self,
        namespace: &str,
        visit: impl FnMut(Node<'_>),
    ) -> Result<(), ApiError> {
        self.visit_selected(
            Collection::built_in::<Pod>(namespace),
            "status.phase!=Succeeded",
            visit,
        )
        .await
    }

    pub async fn visit_warning_events(
        &self,
        namespace: &str,
        visit: impl FnMut(Node<'_>),
    ) -> Result<(), ApiError> {
        self.visit_selected(
            Collection::built_in::<Event>(namespace),
            "type=Warning",
            visit,
        )
        .await
    }

    async fn visit_selected(
        &self,
        collection: Collection,
        field_selector: &str,
        visit: impl FnMut(Node<'_>),
    ) -> Result<(), ApiError> {
        let options = ListOptions {
            page_size: 500,
            field_selector,
            ..ListOptions::default()
        };
        self.list(&collection, options, visit).await.map(drop)
    }

    /// Hands over the end of a log, and then its start if that was left out. It keeps none of it.
    pub async fn read_log(
        &self,
        log: &LogName<'_>,
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), ApiError> {
        let mut lines = 0;
        let of_tail = |bytes: &[u8]| {
            lines += bytes.iter().filter(|byte| **byte == b'\n').count();
            take(bytes);
        };
        self.stream_log(log, Some(TAIL_LINES as i64), MAX_TAIL_BYTES, of_tail)
            .await?;
        if lines < TAIL_LINES {
            return Ok(());
        }
        // The last line is cut short, and a name in it would be another name.
        let mut head = Vec::new();
        self.stream_log(log, None, HEAD_BYTES, |bytes| head.extend(bytes))
            .await?;
        head.truncate(
            head.iter()
                .rposition(|byte| *byte == b'\n')
                .unwrap_or_default(),
        );
        take(&head);
        Ok(())
    }

    async fn stream_log(
        &self,
        log: &LogName<'_>,
        tail_lines: Option<i64>,
        max_bytes: i64,
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), ApiError> {
        let parameters = LogParams {
            container: Some(log.container.into()),
            previous: log.is_previous,
            tail_lines,
            limit_bytes: Some(max_bytes),
            ..LogParams::default()
        };
        let request = Collection::built_in::<Pod>(log.namespace)
            .0
            .logs(log.pod, &parameters)?;
        let mut body = self.send(request).await?.into_body().into_data_stream();
        let reading = async {
            let mut left = max_bytes;
            while left > 0
                && let Some(bytes) = body.try_next().await.map_err(ApiError::transport)?
            {
                left -= bytes.len() as i64;
                take(&bytes);
            }
            Ok(())
        };
        timeout(BODY_TIMEOUT, reading).await?
    }
}
