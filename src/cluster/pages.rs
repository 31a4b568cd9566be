//! Lists a collection for a caller that does slow work between the pages, and needs exact JSON.

use hyper::StatusCode;
use kube::core::ListMeta;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{ApiError, Cluster, Collection, client::read_text, list::ListOptions};

#[derive(Deserialize)]
struct Page {
    metadata: ListMeta,
    items: Option<Vec<Box<RawValue>>>,
}

/// The pages of one list.
pub struct Pages {
    collection: Collection,
    options: ListOptions<'static>,
    /// None after the last page.
    token: Option<String>,
    seen: usize,
    remaining: usize,
}

impl Pages {
    pub fn of_metadata(collection: Collection) -> Self {
        Self::new(collection, true, 500)
    }

    pub fn of_objects(collection: Collection) -> Self {
        Self::new(collection, false, 200)
    }

    fn new(collection: Collection, metadata_only: bool, page_size: u32) -> Self {
        let options = ListOptions {
            metadata_only,
            page_size,
            ..ListOptions::default()
        };
        Self {
            collection,
            options,
            token: Some(String::new()),
            seen: 0,
            remaining: 0,
        }
    }

    /// How many objects the list has, as far as the server has said.
    pub fn total(&self) -> usize {
        self.seen.saturating_add(self.remaining)
    }

    pub async fn next(
        &mut self,
        cluster: &Cluster,
    ) -> Result<Option<Vec<Box<RawValue>>>, ApiError> {
        let Some(token) = &self.token else {
            return Ok(None);
        };
        let answer = match cluster
            .send(self.options.request(&self.collection, token)?)
            .await
        {
            // The token has expired, and the server offers one that goes on from the same object.
            Err(ApiError::Refused {
                code, resume_token, ..
            }) if code == StatusCode::GONE && !resume_token.is_empty() => {
                cluster
                    .send(self.options.request(&self.collection, &resume_token)?)
                    .await?
            }
            answer => answer?,
        };
        let Page { metadata, items } = serde_json::from_str(&read_text(answer).await?)?;
        let items = items.unwrap_or_default();
        self.token = metadata.continue_.filter(|token| !token.is_empty());
        self.seen += items.len();
        self.remaining = metadata
            .remaining_item_count
            .and_then(|number| number.try_into().ok())
            .unwrap_or_default();
        Ok(Some(items))
    }
}
