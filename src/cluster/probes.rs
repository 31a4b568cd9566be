//! Reads single objects: to learn whether a kind has any, whether they can be converted, and whether
//! the Service of a conversion webhook or an APIService exists.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use k8s_openapi::api::core::v1::Service;

use super::{
    ApiError, Cluster, Collection,
    holders::{CONCURRENT_READS, Unread},
    list::ListOptions,
};
use crate::{
    api::Api,
    catalog::{Backed, Catalog, Kind, Owner},
    document::Document,
    helm::Release,
    references::Holder,
    report::Gap,
};

impl Cluster {
    /// Whether there is an object in the namespace, or with an empty one anywhere.
    pub(super) async fn has_object(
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

    /// Whether each owner is gone, or is being deleted.
    pub async fn are_gone(&self, owners: &[Owner], catalog: &Catalog) -> Result<bool, ApiError> {
        for owner in owners {
            // An owner whose kind has gone is gone too.
            let Some(kind) = catalog.kinds(&owner.api.group, &owner.api.kind).first() else {
                continue;
            };
            let collection = Collection::of(kind, kind.version_to_list().unwrap_or_default(), "");
            let live = self.list_one(&collection, &owner.name).await?;
            let metadata = live.as_ref().and_then(|live| live.root().get("metadata"));
            if metadata.is_some_and(|it| {
                it.text_at(&["uid"]) == owner.uid && it.get("deletionTimestamp").is_none()
            }) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Keeps those whose Service is known not to exist, or to leave with an upgrade of `release`. A Service
    /// that cannot be read gets a note, not a gap: an account that audits needs no right to Services.
    pub async fn without_service<'a>(
        &self,
        mut backed: Vec<Backed<'a>>,
        release: Option<&Release>,
        notes: &mut Vec<String>,
    ) -> Vec<Backed<'a>> {
        let is_leaving = |service: &Document| {
            let service = Holder {
                api: Api::new("v1", "Service"),
                root: service.root(),
            };
            let owner = (service.helm_release_namespace(), service.helm_release());
            release.is_some_and(|it| owner == (&it.namespace, &it.name))
                && !service.is_kept_by_helm()
        };
        for service in BTreeSet::from_iter(backed.iter().map(|it| it.service())) {
            let collection = Collection::built_in::<Service>(&service.namespace);
            match self.get_object(&collection, &service.name).await {
                Ok(found) if found.as_ref().is_none_or(is_leaving) => continue,
                Ok(_) => {}
                Err(error) => notes.push(Gap::unread_service(service, &error).message()),
            }
            backed.retain(|it| it.service() != service);
        }
        backed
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
