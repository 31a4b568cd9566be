//! Reads and writes Helm's records, with the user's own rights. `serve` calls none of this.

use hyper::StatusCode;
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::api::PostParams;

use super::{ApiError, Cluster, Collection, list::ListOptions};
use crate::{
    api::Api,
    document::Document,
    helm::{Histories, Revision, Store},
    references::Holder,
};

fn collection(store: Store, namespace: &str) -> Collection {
    match store {
        Store::Secret => Collection::built_in::<Secret>(namespace),
        Store::ConfigMap => Collection::built_in::<ConfigMap>(namespace),
    }
}

impl Cluster {
    /// The releases that have records of this sort in a namespace. Only metadata is read.
    pub async fn histories(&self, store: Store, namespace: &str) -> Result<Histories, ApiError> {
        let options = ListOptions {
            metadata_only: true,
            page_size: 500,
            label_selector: "owner=helm",
            ..ListOptions::default()
        };
        let (api, mut histories) = (Api::new("v1", store.kind()), Histories::default());
        self.list(&collection(store, namespace), options, |root| {
            histories.see(Holder { api, root })
        })
        .await?;
        Ok(histories)
    }

    /// Returns None if the record is gone. It is read by a list, which needs no further permission.
    pub async fn record(&self, revision: &Revision) -> Result<Option<Document>, ApiError> {
        let records = collection(revision.store, &revision.namespace);
        self.list_one(&records, &revision.object_name).await
    }

    /// Adds a record beside that of `revision`. False if one of its name is there already.
    pub async fn add_record(
        &self,
        revision: &Revision,
        record: &serde_json::Value,
        dry_run: bool,
    ) -> Result<bool, ApiError> {
        let records = collection(revision.store, &revision.namespace).0;
        let request = records.create(&parameters(dry_run), serde_json::to_vec(record)?)?;
        match self.send(request).await {
            Err(error) if error.is(StatusCode::CONFLICT) => Ok(false),
            result => result.map(|_| true),
        }
    }

    /// Replaces the record of `revision`, unless it has changed since it was read.
    pub async fn replace_record(
        &self,
        revision: &Revision,
        record: &serde_json::Value,
        dry_run: bool,
    ) -> Result<(), ApiError> {
        let records = collection(revision.store, &revision.namespace).0;
        let body = serde_json::to_vec(record)?;
        let request = records.replace(&revision.object_name, &parameters(dry_run), body)?;
        self.send(request).await.map(drop)
    }
}

fn parameters(dry_run: bool) -> PostParams {
    PostParams {
        dry_run,
        ..PostParams::default()
    }
}
