//! Lists a collection page by page, holding one object at a time.

use std::{fmt, io};

use futures::{StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use hyper::{StatusCode, header::ACCEPT};
use kube::client::Body;
use serde::{
    Deserialize,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use tokio::{sync::mpsc, time::timeout};
use tokio_util::{
    io::{StreamReader, SyncIoBridge},
    sync::CancellationToken,
};

use super::{
    ApiError, Cluster,
    client::{BODY_TIMEOUT, JSON, encode},
};
use crate::document::{Document, Node, json};

/// With no fallback to whole objects, so that a Secret's data never arrives.
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
const MAX_RESTARTS: u32 = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct ListOptions<'a> {
    pub metadata_only: bool,
    /// Zero for a single page.
    pub page_size: u32,
    pub first_page_only: bool,
    pub label_selector: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PageEnd {
    resource_version: String,
    #[serde(rename = "continue")]
    next: String,
}

/// The order in which the API server lists.
fn storage_key(object: Node<'_>) -> String {
    format!(
        "{}/{}",
        object.text_at(&["metadata", "namespace"]),
        object.text_at(&["metadata", "name"])
    )
}

impl Cluster {
    /// A consistent read. Returns the resource version of its first page.
    pub(super) async fn list(
        &self,
        path: &str,
        options: ListOptions<'_>,
        mut visit: impl FnMut(Node<'_>),
    ) -> Result<String, ApiError> {
        let accept = if options.metadata_only {
            METADATA_ONLY
        } else {
            JSON
        };
        let (mut token, mut last_key, mut restarts) = (String::new(), String::new(), 0);
        let (mut seen_up_to, mut first_version) = (None, None);
        loop {
            let parameters = [
                ("labelSelector", options.label_selector),
                ("continue", &token),
            ];
            let parameters = parameters.iter().filter(|(_, value)| !value.is_empty());
            let query: String = parameters
                .map(|(name, value)| format!("&{name}={}", encode(value)))
                .collect();
            let response = match self
                .send(
                    &format!("{path}?limit={}{query}", options.page_size),
                    &[(ACCEPT, accept)],
                )
                .await
            {
                // The token has expired. The server offers one that goes on from there; else start over.
                Err(ApiError::Refused {
                    code, resume_token, ..
                }) if code == StatusCode::GONE && restarts < MAX_RESTARTS => {
                    (token, seen_up_to, restarts) =
                        (resume_token, Some(last_key.clone()), restarts + 1);
                    continue;
                }
                response => response?,
            };
            let page = read_page(response.into_body(), |object| {
                let key = storage_key(object);
                if seen_up_to.as_ref().is_none_or(|seen| key > *seen) {
                    (last_key, restarts) = (key, 0);
                    visit(object);
                }
            });
            let end = timeout(BODY_TIMEOUT, page).await??;
            let version = first_version.get_or_insert(end.resource_version);
            if end.next.is_empty() || options.first_page_only {
                return Ok(version.clone());
            }
            token = end.next;
        }
    }
}

/// A page can be hundreds of megabytes, and serde_json streams only from a blocking reader, so that runs on a thread.
async fn read_page(body: Body, mut visit: impl FnMut(Node<'_>)) -> Result<PageEnd, ApiError> {
    let abandoned = CancellationToken::new();
    let _free_the_thread = abandoned.clone().drop_guard();
    let bytes = body
        .into_data_stream()
        .map_err(io::Error::other)
        .take_until(abandoned.cancelled_owned());
    let reader = io::BufReader::new(SyncIoBridge::new(StreamReader::new(Box::pin(bytes))));
    let (sender, mut objects) = mpsc::channel(2);
    let parsing = tokio::task::spawn_blocking(move || {
        json::read(serde_json::Deserializer::from_reader(reader), Page(&sender))
    });
    while let Some(object) = objects.recv().await {
        visit(object.root());
    }
    Ok(parsing.await.map_err(ApiError::transport)??)
}

/// Sends each item on as soon as it is read.
#[derive(Clone, Copy)]
struct Page<'a>(&'a mpsc::Sender<Document>);

impl<'de> DeserializeSeed<'de> for Page<'_> {
    type Value = PageEnd;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<PageEnd, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Page<'_> {
    type Value = PageEnd;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<PageEnd, A::Error> {
        let mut end = PageEnd::default();
        while let Some(key) = entries.next_key::<String>()? {
            match key.as_str() {
                "metadata" => end = entries.next_value()?,
                "items" => entries.next_value_seed(Items(self.0))?,
                _ => drop(entries.next_value::<IgnoredAny>()?),
            }
        }
        Ok(end)
    }
}

struct Items<'a>(&'a mpsc::Sender<Document>);

impl<'de> DeserializeSeed<'de> for Items<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Items<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("objects")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(object) = items.next_element()? {
            self.0.blocking_send(object).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}
