//! The requests with which a command changes CRDs and their objects. `serve` calls none of this.

use std::fmt;

use hyper::{
    StatusCode,
    header::{ACCEPT, HeaderValue},
};
use k8s_openapi::{
    api::authorization::v1::SelfSubjectAccessReview,
    apimachinery::pkg::{apis::meta::v1::APIResourceList, version::Info},
};
use kube::api::{Patch, PatchParams, PostParams};
use serde_json::{Value, json};

use super::{ApiError, Cluster, Collection, client::read_text};
use crate::catalog::{CRD, Kind};

const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";

/// A right in all namespaces.
#[derive(PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Right {
    group: String,
    resource: String,
    subresource: &'static str,
    name: String,
    verb: &'static str,
}

impl Right {
    pub fn on_kind(verb: &'static str, kind: &Kind, subresource: &'static str) -> Self {
        Self {
            group: kind.group.clone(),
            resource: kind.plural.clone(),
            subresource,
            name: String::new(),
            verb,
        }
    }

    pub fn on_crd(verb: &'static str, name: &str, subresource: &'static str) -> Self {
        Self {
            group: CRD.group.into(),
            resource: "customresourcedefinitions".into(),
            subresource,
            name: name.into(),
            verb,
        }
    }
}

impl fmt::Display for Right {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            group,
            resource,
            subresource,
            name,
            verb,
        } = self;
        let path = format!("{resource}.{group}/{subresource}");
        f.write_str(format!("{verb} {} {name}", path.trim_end_matches('/')).trim_end())
    }
}

impl Cluster {
    /// Whether the caller has that right.
    pub async fn may(&self, right: &Right) -> Result<bool, ApiError> {
        let review = json!({"spec": {"resourceAttributes": right}}).to_string();
        let reviews = Collection::built_in::<SelfSubjectAccessReview>("").0;
        let answer = self
            .send(reviews.create(&PostParams::default(), review.into())?)
            .await?;
        let answer: Value = serde_json::from_str(&read_text(answer).await?)?;
        Ok(answer["status"]["allowed"] == true)
    }

    /// A forced server-side apply. Returns the object as it is stored.
    pub async fn apply(
        &self,
        objects: &Collection,
        name: &str,
        object: &Value,
        manager: &str,
        dry_run: bool,
    ) -> Result<Value, ApiError> {
        let parameters = PatchParams {
            dry_run,
            ..PatchParams::apply(manager).force()
        };
        let answer = self
            .send(objects.0.patch(name, &parameters, &Patch::Apply(object))?)
            .await?;
        Ok(serde_json::from_str(&read_text(answer).await?)?)
    }

    /// An empty `subresource` means the object itself.
    pub async fn merge_patch(
        &self,
        objects: &Collection,
        name: &str,
        subresource: &str,
        patch: &Value,
        dry_run: bool,
    ) -> Result<(), ApiError> {
        let (parameters, patch) = (
            PatchParams {
                dry_run,
                ..PatchParams::default()
            },
            Patch::Merge(patch),
        );
        let mut request = match subresource {
            "" => objects.0.patch(name, &parameters, &patch)?,
            _ => objects
                .0
                .patch_subresource(subresource, name, &parameters, &patch)?,
        };
        request
            .headers_mut()
            .insert(ACCEPT, HeaderValue::from_static(METADATA_ONLY));
        // A connection is used again only once its answer has been read.
        read_text(self.send(request).await?).await.map(drop)
    }

    /// Whether discovery lists the kind at that version.
    pub async fn discovers(&self, kind: &Kind, version: &str) -> Result<bool, ApiError> {
        match self
            .get::<APIResourceList>(&format!("/apis/{}/{version}", kind.group))
            .await
        {
            Ok(list) => Ok(list
                .resources
                .iter()
                .any(|resource| resource.name == kind.plural)),
            Err(error) if error.is(StatusCode::NOT_FOUND) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Such as `v1.34.3-eks-1`.
    pub async fn git_version(&self) -> Result<String, ApiError> {
        Ok(self.get::<Info>("/version").await?.git_version)
    }
}
