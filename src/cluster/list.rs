//! Lists a collection page by page, holding one object at a time.

use std::{fmt, io};

use futures::{StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use hyper::{
    Request, StatusCode,
    header::{ACCEPT, HeaderValue},
};
use kube::{api::ListParams, client::Body, core::ListMeta};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use tokio::{sync::mpsc, time::timeout};
use tokio_util::{
    io::{StreamReader, SyncIoBridge},
    sync::CancellationToken,
};

use super::{ApiError, Cluster, Collection, client::BODY_TIMEOUT};
use crate::document::{Document, Node, json};

/// There is no fallback to whole objects, so that a Secret's data never arrives.
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
const MAX_RESTARTS: u32 = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct ListOptions<'a> {
    pub metadata_only: bool,
    /// Whether `managedFields` are read whole.
    pub with_field_sets: bool,
    /// A size of zero asks for a single page.
    pub page_size: u32,
    pub first_page_only: bool,
    /// The API server's watch cache is cheap to read, and may be behind.
    pub from_cache: bool,
    pub label_selector: &'a str,
    pub field_selector: &'a str,
}

type Parser = fn(&str) -> serde_json::Result<Document>;

impl ListOptions<'_> {
    fn parser(self) -> Parser {
        if self.with_field_sets {
            json::parse_with_field_sets
        } else {
            json::parse
        }
    }

    pub fn request(
        self,
        collection: &Collection,
        token: &str,
    ) -> Result<Request<Vec<u8>>, ApiError> {
        let mut parameters = if self.from_cache {
            ListParams::default().match_any()
        } else {
            ListParams::default()
                .limit(self.page_size)
                .continue_token(token)
        };
        if !self.label_selector.is_empty() {
            parameters = parameters.labels(self.label_selector);
        }
        if !self.field_selector.is_empty() {
            parameters = parameters.fields(self.field_selector);
        }
        let mut request = collection.0.list(&parameters)?;
        if self.metadata_only {
            request
                .headers_mut()
                .insert(ACCEPT, HeaderValue::from_static(METADATA_ONLY));
        }
        Ok(request)
    }
}

/// Where a list has got to, so that starting over hands no object out twice.
#[derive(Default)]
struct Bookmark {
    last_key: String,
    /// This is set once the list has had to start over.
    seen_up_to: Option<String>,
    /// This counts the restarts since the last new object.
    restarts: u32,
}

impl Bookmark {
    fn restart(&mut self) {
        self.seen_up_to = Some(self.last_key.clone());
        self.restarts += 1;
    }

    /// Returns false for an object that has been handed out already.
    fn advance_to(&mut self, object: Node<'_>) -> bool {
        let key = storage_key(object);
        if self.seen_up_to.as_ref().is_some_and(|seen| key <= *seen) {
            return false;
        }
        self.last_key = key;
        self.restarts = 0;
        true
    }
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
    /// A consistent read, unless it is from the cache. Returns the resource version of its first page.
    ///
    /// The objects go to `visit` and are not returned, since they may not fit in memory together.
    pub(super) async fn list(
        &self,
        collection: &Collection,
        options: ListOptions<'_>,
        mut visit: impl FnMut(Node<'_>),
    ) -> Result<String, ApiError> {
        let mut token = String::new();
        let mut bookmark = Bookmark::default();
        let mut first_version = None;
        loop {
            let response = match self.send(options.request(collection, &token)?).await {
                // The token has expired. The server offers one that goes on from there; else start over.
                Err(ApiError::Refused {
                    code, resume_token, ..
                }) if code == StatusCode::GONE && bookmark.restarts < MAX_RESTARTS => {
                    token = resume_token;
                    bookmark.restart();
                    continue;
                }
                response => response?,
            };
            let page = read_page(response.into_body(), options.parser(), |object| {
                if bookmark.advance_to(object) {
                    visit(object);
                }
            });
            let end = timeout(BODY_TIMEOUT, page).await??;
            first_version = first_version.or(end.resource_version);
            token = end.continue_.unwrap_or_default();
            if token.is_empty() || options.first_page_only {
                return Ok(first_version.unwrap_or_default());
            }
        }
    }

    /// One object, for an account that may list its kind but not get it.
    pub async fn list_one(
        &self,
        collection: &Collection,
        name: &str,
    ) -> Result<Option<Document>, ApiError> {
        let escaped = name
            .replace('\\', r"\\")
            .replace(',', r"\,")
            .replace('=', r"\=");
        let options = ListOptions {
            field_selector: &format!("metadata.name={escaped}"),
            ..ListOptions::default()
        };
        let mut found = None;
        match self
            .list(collection, options, |object| found = object.to_document())
            .await
        {
            Err(error) if !error.is(StatusCode::NOT_FOUND) => Err(error),
            _ => Ok(found),
        }
    }

    /// How many objects there are, if the server says, and at which resource version. It is a
    /// consistent read, for which the server decodes one object.
    pub async fn count(&self, collection: &Collection) -> Result<(Option<usize>, u64), ApiError> {
        let options = ListOptions {
            metadata_only: true,
            page_size: 1,
            ..ListOptions::default()
        };
        let response = self.send(options.request(collection, "")?).await?;
        let mut count = 0;
        let page = read_page(response.into_body(), options.parser(), |_| count += 1);
        let end = timeout(BODY_TIMEOUT, page).await??;

        let remaining = match end.continue_.as_deref() {
            None | Some("") => Some(0),
            Some(_) => end
                .remaining_item_count
                .and_then(|n| usize::try_from(n).ok()),
        };
        let version = end.resource_version.and_then(|text| text.parse().ok());
        Ok((
            remaining.map(|remaining| remaining.saturating_add(count)),
            version.unwrap_or_default(),
        ))
    }
}

/// Parses on a thread, since a page can be hundreds of megabytes and serde_json needs a blocking reader.
async fn read_page(
    body: Body,
    parser: Parser,
    mut visit: impl FnMut(Node<'_>),
) -> Result<ListMeta, ApiError> {
    let abandoned = CancellationToken::new();
    let _free_the_thread = abandoned.clone().drop_guard();
    let bytes = body
        .into_data_stream()
        .map_err(io::Error::other)
        .take_until(abandoned.cancelled_owned());
    let reader = io::BufReader::new(SyncIoBridge::new(StreamReader::new(Box::pin(bytes))));
    let (sender, mut objects) = mpsc::channel(2);
    let parsing = tokio::task::spawn_blocking(move || {
        let mut page = serde_json::Deserializer::from_reader(reader);
        let end = Page(&sender, parser).deserialize(&mut page)?;
        page.end().map(|()| end)
    });
    while let Some(object) = objects.recv().await {
        visit(object.root());
    }
    Ok(parsing.await.map_err(ApiError::transport)??)
}

/// Sends each item on as soon as it is read.
#[derive(Clone, Copy)]
struct Page<'a>(&'a mpsc::Sender<Document>, Parser);

impl<'de> DeserializeSeed<'de> for Page<'_> {
    type Value = ListMeta;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<ListMeta, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Page<'_> {
    type Value = ListMeta;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<ListMeta, A::Error> {
        let mut end = ListMeta::default();
        while let Some(key) = entries.next_key::<String>()? {
            match key.as_str() {
                "metadata" => end = entries.next_value()?,
                "items" => entries.next_value_seed(Items(self.0, self.1))?,
                _ => drop(entries.next_value::<IgnoredAny>()?),
            }
        }
        Ok(end)
    }
}

struct Items<'a>(&'a mpsc::Sender<Document>, Parser);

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
        while let Some(text) = items.next_element::<Box<RawValue>>()? {
            let object = self.1(text.get()).map_err(de::Error::custom)?;
            self.0.blocking_send(object).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Secret;

    use super::*;
    use crate::testing::document;

    async fn names_in(page: &str) -> Result<(Vec<String>, ListMeta), ApiError> {
        let mut names = Vec::new();
        let body = Body::from(page.as_bytes().to_vec());
        let end = read_page(body, json::parse, |object| names.push(storage_key(object))).await?;
        Ok((names, end))
    }

    #[tokio::test]
    async fn a_page_gives_its_objects_and_its_token_in_any_order_of_keys() {
        let page = r#"{"items": [{"metadata": {"namespace": "a", "name": "b"}}], "metadata": {"continue": "x"}}"#;
        let (names, end) = names_in(page).await.unwrap();
        assert_eq!(
            (names, end.continue_),
            (vec!["a/b".into()], Some("x".into()))
        );
        assert!(names_in(r#"{"items": null}"#).await.unwrap().0.is_empty());
        assert!(names_in(r#"{"items": [{"#).await.is_err());
    }

    #[test]
    fn a_list_that_starts_over_hands_nothing_out_twice() {
        let objects = ["a", "b", "c"].map(|name| document(&format!("metadata: {{name: {name}}}")));
        let mut bookmark = Bookmark::default();
        assert!(bookmark.advance_to(objects[0].root()) && bookmark.advance_to(objects[1].root()));
        bookmark.restart();
        assert_eq!(
            objects.map(|object| bookmark.advance_to(object.root())),
            [false, false, true]
        );
    }

    #[test]
    fn a_list_of_metadata_accepts_nothing_else() {
        let options = ListOptions {
            metadata_only: true,
            page_size: 5,
            ..ListOptions::default()
        };
        let request = options
            .request(&Collection::built_in::<Secret>(""), "a&b")
            .unwrap();
        assert!(
            request
                .uri()
                .query()
                .unwrap()
                .ends_with("limit=5&continue=a%26b")
        );
        assert_eq!(request.headers()[ACCEPT], METADATA_ONLY);
    }
}
