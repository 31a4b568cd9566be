//! Single requests, each with a time limit, which kube's client lacks.

use std::time::Duration;

use hyper::{
    Request, Response, StatusCode,
    header::{ACCEPT, HeaderName, RETRY_AFTER, USER_AGENT},
};
use kube::client::Body;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};

use crate::{
    catalog::Kind,
    document::{Document, json},
};

const HEAD_TIMEOUT: Duration = Duration::from_secs(15);
pub(super) const BODY_TIMEOUT: Duration = Duration::from_secs(60);
const TRIES_WHEN_THROTTLED: u32 = 10;
pub(super) const JSON: &str = "application/json";
const NOT_IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-');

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
    Unreadable(#[from] serde_json::Error),
}

impl ApiError {
    pub fn is(&self, status: StatusCode) -> bool {
        matches!(self, Self::Refused { code, .. } if *code == status.as_u16())
    }

    pub(super) fn transport(error: impl Into<anyhow::Error>) -> Self {
        Self::Transport(error.into().root_cause().to_string())
    }
}

impl From<tokio::time::error::Elapsed> for ApiError {
    fn from(_: tokio::time::error::Elapsed) -> Self {
        Self::TimedOut
    }
}

pub(super) fn encode(text: &str) -> String {
    utf8_percent_encode(text, NOT_IN_NAME).to_string()
}

/// Where the objects of a kind are. An empty namespace means all.
pub fn collection_path(kind: &Kind, version: &str, namespace: &str) -> String {
    let root = if kind.group.is_empty() {
        "/api".into()
    } else {
        format!("/apis/{}", encode(&kind.group))
    };
    let scope = if namespace.is_empty() {
        String::new()
    } else {
        format!("/namespaces/{}", encode(namespace))
    };
    format!("{root}/{}{scope}/{}", encode(version), encode(&kind.plural))
}

#[derive(Clone)]
pub struct Cluster {
    pub client: kube::Client,
    /// Of the kubeconfig's context.
    pub name: String,
    pub address: String,
}

impl Cluster {
    /// A response that is a success or a 304. Waits and tries again for as long as the server asks.
    pub(super) async fn send(
        &self,
        path: &str,
        headers: &[(HeaderName, &str)],
    ) -> Result<Response<Body>, ApiError> {
        let mut tries = 0;
        loop {
            let request = Request::get(path)
                .header(USER_AGENT, concat!("gvkguard/", env!("CARGO_PKG_VERSION")));
            let request = headers.iter().fold(request, |request, (name, value)| {
                request.header(name, *value)
            });
            let request = request
                .body(Body::from(Vec::new()))
                .map_err(ApiError::transport)?;
            let response = timeout(HEAD_TIMEOUT, self.client.send(request))
                .await?
                .map_err(ApiError::transport)?;
            let status = response.status();
            if status.is_success() || status == StatusCode::NOT_MODIFIED {
                return Ok(response);
            }
            let wait = response
                .headers()
                .get(RETRY_AFTER)
                .and_then(|value| value.to_str().ok()?.parse::<u64>().ok());
            let refusal = refusal(status, &read_text(response).await?);
            tries += 1;
            // A kind whose conversion webhook is dead says 429 for ever.
            let is_lasting = refusal.to_string().contains("conversion webhook");
            if status != StatusCode::TOO_MANY_REQUESTS
                || tries == TRIES_WHEN_THROTTLED
                || is_lasting
            {
                return Err(refusal);
            }
            sleep(Duration::from_secs(wait.unwrap_or(1).clamp(1, 30))).await;
        }
    }

    pub(super) async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, ApiError> {
        Ok(serde_json::from_str(
            &read_text(self.send(path, &[(ACCEPT, JSON)]).await?).await?,
        )?)
    }

    /// None if there is no such object.
    pub async fn get_object(
        &self,
        collection: &str,
        name: &str,
    ) -> Result<Option<Document>, ApiError> {
        match self
            .send(&format!("{collection}/{}", encode(name)), &[(ACCEPT, JSON)])
            .await
        {
            Err(error) if error.is(StatusCode::NOT_FOUND) => Ok(None),
            response => Ok(Some(json::parse(&read_text(response?).await?)?)),
        }
    }
}

pub(super) async fn read_text(response: Response<Body>) -> Result<String, ApiError> {
    let bytes = timeout(BODY_TIMEOUT, response.into_body().collect_bytes())
        .await?
        .map_err(ApiError::transport)?;
    String::from_utf8(bytes.into()).map_err(ApiError::transport)
}

fn refusal(status: StatusCode, body: &str) -> ApiError {
    let document = json::parse(body).ok();
    let text_at = |keys| {
        document
            .as_ref()
            .map(|status| status.root().text_at(keys))
            .unwrap_or_default()
    };
    let message = Some(text_at(&["message"]))
        .filter(|message| !message.is_empty())
        .or(status.canonical_reason());
    let resume_token = text_at(&["metadata", "continue"]).into();
    ApiError::Refused {
        code: status.as_u16(),
        message: message.unwrap_or_default().into(),
        resume_token,
    }
}
