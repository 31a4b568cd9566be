//! Reads from the API server's metrics which deprecated APIs its clients have asked for.

use std::collections::BTreeSet;

use hyper::header::ACCEPT;
use tokio::time::timeout;

use super::{
    ApiError, Cluster,
    client::{BODY_TIMEOUT, lines_of},
};
use crate::{api::Api, finding::DEPRECATED_APIS_METRIC};

/// These labels hold names of APIs, so they have no quotes or commas in them.
fn label<'a>(labels: &'a str, name: &str) -> Option<&'a str> {
    labels.split(',').find_map(|pair| {
        let (key, value) = pair.split_once('=')?;
        (key == name).then(|| value.trim_matches('"'))
    })
}

fn requested_api(line: &str) -> Option<Api<&str>> {
    let sample = line
        .strip_prefix(DEPRECATED_APIS_METRIC)?
        .strip_prefix('{')?;
    let (labels, value) = sample.split_once('}')?;
    let api = Api {
        group: label(labels, "group").unwrap_or_default(),
        version: label(labels, "version")?,
        kind: label(labels, "resource")?,
    };
    (value.trim() != "0").then_some(api)
}

impl Cluster {
    /// Each API has a plural as its kind. The answer covers one API server, since its start.
    pub async fn requested_deprecated_apis(&self) -> Result<BTreeSet<Api>, ApiError> {
        let response = self.send_to("/metrics", &[(ACCEPT, "text/plain")]).await?;
        let mut lines = lines_of(response);
        let reading = async {
            let mut apis = BTreeSet::new();
            while let Some(line) = lines.next_line().await.map_err(ApiError::transport)? {
                apis.extend(requested_api(&line).map(Api::owned));
            }
            Ok(apis)
        };
        timeout(BODY_TIMEOUT, reading).await?
    }
}
