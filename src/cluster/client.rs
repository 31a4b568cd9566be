//! Single requests, each with a time limit, which kube's client lacks.

use std::{io, time::Duration};

use futures::TryStreamExt;
use http_body_util::BodyExt;
use hyper::{
    Request, Response, StatusCode,
    header::{ACCEPT, HeaderName, HeaderValue, RETRY_AFTER, USER_AGENT},
};
use kube::{
    Resource,
    api::{ApiResource, DynamicObject, GetParams},
    client::Body,
    core::{GroupVersionKind, Status},
};
use serde::de::DeserializeOwned;
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, Lines},
    time::{sleep, timeout},
};
use tokio_util::io::StreamReader;

use crate::{
    catalog::Kind,
    document::{Document, json},
};

const HEAD_TIMEOUT: Duration = Duration::from_secs(15);
/// This limits the time to read the body of one response.
pub(super) const BODY_TIMEOUT: Duration = Duration::from_secs(60);
const TRIES_WHEN_THROTTLED: u32 = 10;
const JSON: &str = "application/json";

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("{message} (HTTP {code})")]
    Refused {
        code: u16,
        message: String,
        resume_token: String,
    },
    #[error("no answer in time")]
    TimedOut,
    #[error("{0}")]
    Transport(String),
    #[error("the answer cannot be read: {0}")]
    Unreadable(String),
}

impl ApiError {
    /// Whether the conversion webhook of the kind that was read is to blame.
    pub fn is_about_conversion(&self) -> bool {
        matches!(self, Self::Refused { message, .. } if message.contains("conversion webhook"))
    }

    pub fn is(&self, status: StatusCode) -> bool {
        matches!(self, Self::Refused { code, .. } if *code == status.as_u16())
    }

    /// Keeps the innermost cause, which is the one that says something.
    pub(super) fn transport(error: impl Into<anyhow::Error>) -> Self {
        Self::Transport(error.into().root_cause().to_string())
    }
}

impl From<tokio::time::error::Elapsed> for ApiError {
    fn from(_: tokio::time::error::Elapsed) -> Self {
        Self::TimedOut
    }
}

impl From<serde_json::Error> for ApiError {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<kube::core::request::Error> for ApiError {
    fn from(error: kube::core::request::Error) -> Self {
        Self::transport(error)
    }
}

/// The objects of one kind, in one namespace or in all.
#[derive(Clone, Debug)]
pub struct Collection(pub(super) kube::core::Request);

impl Collection {
    /// An empty namespace means all.
    pub fn of(kind: &Kind, version: &str, namespace: &str) -> Self {
        let name = GroupVersionKind::gvk(&kind.group, version, &kind.name);
        Self::at::<DynamicObject>(
            &ApiResource::from_gvk_with_plural(&name, &kind.plural),
            namespace,
        )
    }

    pub fn built_in<K: Resource<DynamicType = ()>>(namespace: &str) -> Self {
        Self::at::<K>(&(), namespace)
    }

    fn at<K: Resource>(resource: &K::DynamicType, namespace: &str) -> Self {
        let namespace = (!namespace.is_empty()).then_some(namespace);
        Self(kube::core::Request::new(K::url_path(resource, namespace)))
    }
}

#[derive(Clone)]
pub struct Cluster {
    pub client: kube::Client,
    /// This is the name of the kubeconfig's context.
    pub name: String,
    pub address: String,
}

impl Cluster {
    /// A response that is a success or a 304. Waits and tries again for as long as the server asks.
    pub(super) async fn send(
        &self,
        mut request: Request<Vec<u8>>,
    ) -> Result<Response<Body>, ApiError> {
        let headers = request.headers_mut();
        headers.insert(
            USER_AGENT,
            HeaderValue::from_static(concat!("gvkguard/", env!("CARGO_PKG_VERSION"))),
        );
        headers
            .entry(ACCEPT)
            .or_insert(HeaderValue::from_static(JSON));

        let mut tries = 0;
        loop {
            let sending = self.client.send(request.clone().map(Body::from));
            let response = timeout(HEAD_TIMEOUT, sending)
                .await?
                .map_err(ApiError::transport)?;
            let status = response.status();
            if status.is_success() || status == StatusCode::NOT_MODIFIED {
                return Ok(response);
            }

            let wait = retry_after(&response);
            let refusal = refusal(status, &read_text(response).await?);
            tries += 1;
            // A kind whose conversion webhook is dead says 429 for ever.
            if status != StatusCode::TOO_MANY_REQUESTS
                || tries == TRIES_WHEN_THROTTLED
                || refusal.is_about_conversion()
            {
                return Err(refusal);
            }
            sleep(wait).await;
        }
    }

    /// Requests a path that is not a resource, such as discovery.
    pub(super) async fn send_to(
        &self,
        path: &str,
        headers: &[(HeaderName, &str)],
    ) -> Result<Response<Body>, ApiError> {
        let mut request = Request::get(path);
        for (name, value) in headers {
            request = request.header(name, *value);
        }
        self.send(request.body(Vec::new()).map_err(ApiError::transport)?)
            .await
    }

    /// The JSON at a path that is no resource.
    pub(super) async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, ApiError> {
        let text = read_text(self.send_to(path, &[]).await?).await?;
        Ok(serde_json::from_str(&text)?)
    }

    /// Returns None if there is no such object.
    pub async fn get_object(
        &self,
        collection: &Collection,
        name: &str,
    ) -> Result<Option<Document>, ApiError> {
        let text = self.get_text(collection, name).await?;
        Ok(text.as_deref().map(json::parse).transpose()?)
    }

    /// Reads the object with all its `managedFields`, for a command that writes. None means not found.
    pub async fn get_whole(
        &self,
        collection: &Collection,
        name: &str,
    ) -> Result<Option<serde_json::Value>, ApiError> {
        let text = self.get_text(collection, name).await?;
        Ok(text.as_deref().map(serde_json::from_str).transpose()?)
    }

    async fn get_text(
        &self,
        collection: &Collection,
        name: &str,
    ) -> Result<Option<String>, ApiError> {
        if name.is_empty() {
            return Ok(None);
        }
        match self
            .send(collection.0.get(name, &GetParams::default())?)
            .await
        {
            Err(error) if error.is(StatusCode::NOT_FOUND) => Ok(None),
            response => Ok(Some(read_text(response?).await?)),
        }
    }
}

fn retry_after(response: &Response<Body>) -> Duration {
    let header = response.headers().get(RETRY_AFTER);
    let seconds = header.and_then(|value| value.to_str().ok()?.parse().ok());
    Duration::from_secs(seconds.unwrap_or(1_u64).clamp(1, 30))
}

/// Whether the API server refused one of kube's own requests with that code.
pub fn has_code(error: &kube::Error, code: StatusCode) -> bool {
    matches!(error, kube::Error::Api(status) if status.code == code)
}

/// Whether a write failed because another replica was faster.
pub fn has_lost_a_race(error: &anyhow::Error) -> bool {
    error
        .downcast_ref()
        .is_some_and(|error| has_code(error, StatusCode::CONFLICT))
}

/// The body as it comes in, with no time limit.
pub(super) fn lines_of(response: Response<Body>) -> Lines<impl AsyncBufRead + Unpin> {
    let bytes = response
        .into_body()
        .into_data_stream()
        .map_err(io::Error::other);
    StreamReader::new(bytes).lines()
}

pub(super) async fn read_text(response: Response<Body>) -> Result<String, ApiError> {
    let bytes = timeout(BODY_TIMEOUT, response.into_body().collect_bytes())
        .await?
        .map_err(ApiError::transport)?;
    String::from_utf8(bytes.into()).map_err(ApiError::transport)
}

fn refusal(code: StatusCode, body: &str) -> ApiError {
    let status: Status = serde_json::from_str(body).unwrap_or_default();
    let message = match status.message.as_str() {
        "" => code.canonical_reason().unwrap_or_default().into(),
        _ => status.message,
    };
    let resume_token = status
        .metadata
        .and_then(|metadata| metadata.continue_)
        .unwrap_or_default();
    ApiError::Refused {
        code: code.as_u16(),
        message,
        resume_token,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::crd;

    #[test]
    fn a_name_from_a_manifest_cannot_leave_its_place_in_a_path() {
        let kind = crd("a.example", "Thing", "v1", "", "");
        assert_eq!(
            Collection::of(&kind, "v1", "").0.url_path,
            "/apis/a.example/v1/things"
        );
        assert_eq!(
            Collection::of(&kind, "v1", "../x?y").0.url_path,
            "/apis/a.example/v1/namespaces/..%2Fx%3Fy/things"
        );
    }

    #[test]
    fn a_refusal_has_the_servers_words_or_else_the_codes() {
        let expired =
            r#"{"kind": "Status", "message": "too old", "metadata": {"continue": "next"}}"#;
        let error = refusal(StatusCode::GONE, expired);
        assert!(matches!(&error, ApiError::Refused { resume_token, .. } if resume_token == "next"));
        assert_eq!(error.to_string(), "too old (HTTP 410)");
        assert_eq!(
            refusal(StatusCode::BAD_GATEWAY, "<html>").to_string(),
            "Bad Gateway (HTTP 502)"
        );
    }

    #[test]
    fn a_server_cannot_make_us_spin_or_wait_for_ever() {
        for (header, seconds) in [("0", 1), ("7", 7), ("9999", 30), ("tomorrow", 1)] {
            let response = Response::builder()
                .header(RETRY_AFTER, header)
                .body(Body::from(Vec::new()));
            assert_eq!(retry_after(&response.unwrap()).as_secs(), seconds);
        }
    }
}
