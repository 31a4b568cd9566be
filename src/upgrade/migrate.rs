//! Rewrites the objects of one kind, as the CRD migrator of kubernetes-sigs/cluster-api does.
//!
//! An empty patch makes the API server store an object anew. It changes no field and no owner, and
//! cannot undo another write.

use anyhow::{Context, bail};
use futures::{StreamExt, stream};
use hyper::StatusCode;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::{
    catalog::Kind,
    cluster::{ApiError, Cluster, Collection, Pages, Right, managed_fields::Repair},
    report::text::count,
};

const CONCURRENT_WRITES: usize = 16;

/// One pass over the objects of a kind, which holds a page of their metadata at a time.
pub struct Migration<'a> {
    cluster: &'a Cluster,
    kind: &'a Kind,
    repair: Repair,
    bar: &'a ProgressBar,
}

/// Which objects a pass writes.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Count,
    Repair,
    /// Through this subresource, or with an empty name through the object itself.
    Rewrite(&'static str),
}

impl<'a> Migration<'a> {
    /// Entries of `managedFields` at any version but `kept` move to the storage version.
    pub fn new(
        cluster: &'a Cluster,
        kind: &'a Kind,
        kept: &[String],
        bar: &'a ProgressBar,
    ) -> Self {
        let repair = Repair {
            api_version: kind.at(kind.storage_version()).api_version(),
            kept_versions: kept.to_vec(),
        };
        Self {
            cluster,
            kind,
            repair,
            bar,
        }
    }

    /// How many objects need a repair of their `managedFields`.
    pub async fn count_stale(&self) -> anyhow::Result<usize> {
        self.run(Pass::Count).await
    }

    /// Repairs `managedFields`, and looks again for a write that was under way meanwhile.
    pub async fn repair(&self) -> anyhow::Result<()> {
        if self.run(Pass::Repair).await? > 0 {
            self.run(Pass::Repair).await?;
        }
        Ok(())
    }

    /// Writes every object. `/status` passes by the operator's webhooks and the rules for `spec`.
    pub async fn rewrite(&self, has_status: bool) -> anyhow::Result<()> {
        let right = Right::on_kind("patch", self.kind, "status");
        let subresource = if has_status && self.cluster.may(&right).await? {
            "status"
        } else {
            ""
        };
        self.run(Pass::Rewrite(subresource)).await.map(drop)
    }

    /// Returns how many objects had stale `managedFields`. One that fails does not stop the others.
    async fn run(&self, pass: Pass) -> anyhow::Result<usize> {
        let resource = self.kind.resource();
        // A version that objects are stored in needs no conversion webhook.
        let stored = self
            .kind
            .stored_versions()
            .find(|name| self.kind.serving(name).is_some());
        let is_converted = self.kind.has_conversion_webhook() && !matches!(pass, Pass::Rewrite(_));
        let Some(version) = stored
            .filter(|_| is_converted)
            .or(self.kind.version_to_list())
        else {
            if matches!(pass, Pass::Rewrite(_)) {
                bail!("cannot rewrite the objects of {resource}, since it serves no version");
            }
            return Ok(0);
        };

        let (mut stale, mut failed, mut first_failure) = (0, 0, None);
        let mut pages = Pages::of_metadata(Collection::of(self.kind, version, ""));
        self.bar.reset();
        while let Some(page) = pages
            .next(self.cluster)
            .await
            .with_context(|| format!("cannot list {resource}"))?
        {
            self.bar.set_length(pages.total() as u64);
            let mut writes = stream::iter(&page)
                .map(|object| self.write(object.get(), version, pass))
                .buffer_unordered(CONCURRENT_WRITES);
            while let Some(result) = writes.next().await {
                self.bar.inc(1);
                match result {
                    Ok(was_stale) => stale += usize::from(was_stale),
                    Err(error) => {
                        failed += 1;
                        first_failure.get_or_insert(error);
                    }
                }
            }
        }
        match first_failure {
            Some(error) => Err(error.context(format!(
                "{} of {resource} could not be rewritten, so its old versions stay; the first is",
                count(failed, "object")
            ))),
            None => Ok(stale),
        }
    }

    async fn write(&self, listed: &str, version: &str, pass: Pass) -> anyhow::Result<bool> {
        let object: Value = serde_json::from_str(listed)?;
        let [namespace, name] =
            ["namespace", "name"].map(|key| object["metadata"][key].as_str().unwrap_or_default());
        let objects = Collection::of(self.kind, version, namespace);
        let is_stale = self.repair.entries(&object).is_some();
        let writing = async {
            let is_written = is_stale
                && pass != Pass::Count
                && self
                    .cluster
                    .repair_managed_fields(&objects, &object, &self.repair, false)
                    .await?;
            if let Pass::Rewrite(subresource) = pass
                && !is_written
            {
                self.cluster
                    .merge_patch(&objects, name, subresource, &json!({}), false)
                    .await?;
            }
            Ok::<(), ApiError>(())
        };
        match writing.await {
            // A 404 also comes for a version that is no longer served, and then the object is still there.
            Err(error)
                if error.is(StatusCode::NOT_FOUND)
                    && error.to_string().contains(&format!("\"{name}\" not found")) =>
            {
                Ok(false)
            }
            result => {
                result.with_context(|| {
                    format!("{namespace}/{name}")
                        .trim_start_matches('/')
                        .to_owned()
                })?;
                Ok(is_stale)
            }
        }
    }
}
