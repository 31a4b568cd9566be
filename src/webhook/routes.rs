//! The routes of the two ports.

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{Request, State},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use hyper::{
    StatusCode,
    header::{CONTENT_TYPE, HeaderValue},
};
use tokio::time::Instant;

use super::{
    admit::{self, Deadline, Reviewer},
    body,
    certificates::Certificates,
    server::Shutdown,
};

pub(super) fn reviews(reviewer: &'static Reviewer) -> Router {
    Router::new()
        .route(
            "/validate",
            post(move |request| validate(reviewer, request)),
        )
        .with_state(())
}

/// The API server says in `?timeout=5s` how long it will wait.
fn timeout_of(query: Option<&str>) -> Duration {
    let seconds = query.and_then(|query| {
        query.split('&').find_map(|pair| {
            pair.strip_prefix("timeout=")?
                .strip_suffix('s')?
                .parse()
                .ok()
        })
    });
    Duration::from_secs(seconds.unwrap_or(5_u64).clamp(1, 30))
}

async fn validate(reviewer: &Reviewer, request: Request) -> Response {
    let deadline = Deadline {
        arrived: Instant::now(),
        timeout: timeout_of(request.uri().query()),
    };
    let (status, cause) = match body::read(request.into_body()).await {
        Err(error) => (error.status(), error.to_string()),
        Ok(body) => match admit::review(reviewer, &body.bytes, deadline).await {
            Ok(answer) => return json_response(answer),
            Err(error) => (StatusCode::BAD_REQUEST, error.to_string()),
        },
    };
    reviewer.metrics.count_refusal(status);
    (status, cause + "\n").into_response()
}

pub fn json_response(json: Vec<u8>) -> Response {
    let mut response = Response::new(json.into());
    response
        .headers_mut()
        .insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}

/// The plain port serves the metrics and the kubelet's probes.
pub(super) fn probes(
    reviewer: &'static Reviewer,
    certificates: Arc<Certificates>,
    shutdown: Shutdown,
) -> Router {
    Router::new()
        .route("/metrics", get(metrics))
        .route("/healthz", get(async || "alive\n"))
        .route("/readyz", get(readiness))
        .with_state(Replica {
            reviewer,
            certificates,
            shutdown,
        })
}

#[derive(Clone)]
struct Replica {
    reviewer: &'static Reviewer,
    certificates: Arc<Certificates>,
    shutdown: Shutdown,
}

async fn metrics(State(replica): State<Replica>) -> impl IntoResponse {
    let Reviewer { metrics, live, .. } = replica.reviewer;
    let text = metrics.render(live, &replica.certificates);
    ([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], text)
}

async fn readiness(State(replica): State<Replica>) -> (StatusCode, &'static str) {
    if replica.shutdown.leaving.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "terminating\n")
    } else if replica.certificates.expiry().is_none() {
        (StatusCode::SERVICE_UNAVAILABLE, "no certificate yet\n")
    } else if replica.reviewer.live.view.load().is_none() {
        (StatusCode::SERVICE_UNAVAILABLE, "no catalog yet\n")
    } else {
        (StatusCode::OK, "ready\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_timeout_is_the_api_servers_within_reason() {
        for (query, seconds) in [
            (None, 5),
            (Some("a=b&timeout=10s"), 10),
            (Some("timeout=0s"), 1),
            (Some("timeout=999s"), 30),
            (Some("timeout=soon"), 5),
        ] {
            assert_eq!(timeout_of(query).as_secs(), seconds, "{query:?}");
        }
    }
}
