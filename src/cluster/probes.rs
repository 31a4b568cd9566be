//! Reads a single object of a kind, to learn whether it has any and whether they can be converted.

use futures::{StreamExt, stream};

use super::{
    ApiError, Cluster, Collection,
    holders::{CONCURRENT_READS, Unread},
    list::ListOptions,
};
use crate::catalog::{CrdChange, Kind, Population};

impl Cluster {
    /// Whether there is an object in the namespace, or with an empty one anywhere.
    async fn has_object(
        &self,
        kind: &Kind,
        version: &str,
        namespace: &str,
    ) -> Result<bool, ApiError> {
        let options = ListOptions {
            page_size: 1,
            first_page_only: true,
            ..ListOptions::default()
        };
        let mut found = false;
        self.list(&Collection::of(kind, version, namespace), options, |_| {
            found = true
        })
        .await?;
        Ok(found)
    }

    /// Whether the kind has objects. It is only looked up where it decides how to migrate.
    pub async fn population_for(&self, change: &CrdChange) -> Population {
        let (Some(version), Some(_)) = (
            change.before.version_to_list(),
            change.dropped_stored_versions().next(),
        ) else {
            return Population::Unknown;
        };
        match self.has_object(&change.before, version, "").await {
            Ok(true) => Population::Inhabited,
            Ok(false) => Population::Empty,
            Err(_) => Population::Unknown,
        }
    }

    /// Tries each version of each kind that takes a conversion webhook, and returns those that
    /// failed. With no object there is nothing to convert, and so nothing to find.
    pub async fn probe_conversions<'a>(
        &self,
        kinds: &[&'a Kind],
        namespace: &str,
    ) -> Vec<(&'a str, Unread<'a>)> {
        let mut probes = Vec::new();
        for kind in kinds.iter().filter(|kind| kind.has_conversion_webhook()) {
            for version in kind.served_names() {
                if Some(version) != kind.version_to_list() {
                    probes.push(self.probe_conversion(kind, version, namespace));
                }
            }
        }
        let failures: Vec<_> = stream::iter(probes)
            .buffered(CONCURRENT_READS)
            .collect()
            .await;
        failures.into_iter().flatten().collect()
    }

    async fn probe_conversion<'a>(
        &self,
        kind: &'a Kind,
        version: &'a str,
        namespace: &str,
    ) -> Option<(&'a str, Unread<'a>)> {
        let error = self.has_object(kind, version, namespace).await.err()?;
        Some((version, Unread { kind, error }))
    }
}
