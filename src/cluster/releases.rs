//! Reads what only the cluster can tell of a Helm release: what of it stands there already.

use std::collections::BTreeSet;

use futures::future::join_all;
use tokio::time::Instant;

use super::{
    ApiError, Cluster, Collection,
    holders::{CONCURRENT_READS, until},
};
use crate::{
    catalog::Catalog,
    document::Document,
    helm::{LiveObject, Release, ReleaseObject, images_of},
};

/// Each stays in memory until the release is judged. Any further ones count as unreadable.
const MAX_LIVE_OBJECTS: usize = 64;

/// The cluster that a release is about to go to.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub cluster: &'a Cluster,
    pub catalog: &'a Catalog,
    pub namespace: &'a str,
    pub deadline: Option<Instant>,
}

impl Destination<'_> {
    /// Fills in what could excuse a denial, or change its advice. `suspects` are the places in
    /// `release.objects` of those whose live copies matter. Fails if it stays unknown what already runs.
    pub async fn survey(
        self,
        release: &mut Release,
        suspects: &BTreeSet<usize>,
    ) -> Result<(), ApiError> {
        let already_runs = self.already_runs(release).await;
        self.read_live_objects(release, suspects).await;
        for kind in release.kinds_left_unwatched(self.namespace, self.catalog) {
            let version = kind.version_to_list().unwrap_or_default();
            if let Ok(true) = until(self.deadline, self.cluster.has_object(kind, version, "")).await
            {
                release.abandoned_crds.insert(kind.resource());
            }
        }
        release.already_runs = already_runs?;
        Ok(())
    }

    /// At the version that the release writes, as the API server would hand it to the webhook.
    async fn live_object(self, object: &ReleaseObject) -> Result<Option<Document>, ApiError> {
        let holder = object.holder();
        let Some(kind) = self
            .catalog
            .kinds(holder.api.group, holder.api.kind)
            .first()
        else {
            return Ok(None);
        };
        let version = match kind.serving(holder.api.version) {
            Some(version) => &version.name,
            None => kind.version_to_list().unwrap_or_default(),
        };
        let collection = Collection::of(
            kind,
            version,
            object.namespace(self.namespace, self.catalog),
        );
        until(
            self.deadline,
            self.cluster.list_one(&collection, holder.metadata("name")),
        )
        .await
    }

    async fn runs(self, workload: &ReleaseObject) -> Result<bool, ApiError> {
        let live = self.live_object(workload).await?;
        Ok(live.is_some_and(|live| images_of(live.root()) == images_of(workload.holder().root)))
    }

    /// Whether each workload of the release exists, with the same images.
    async fn already_runs(self, release: &Release) -> Result<bool, ApiError> {
        let workloads: Vec<&ReleaseObject> = release.workloads().collect();
        for batch in workloads.chunks(CONCURRENT_READS) {
            let reads: Vec<_> = batch.iter().map(|workload| self.runs(workload)).collect();
            for runs in join_all(reads).await {
                if !runs? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    async fn read_live_objects(self, release: &mut Release, suspects: &BTreeSet<usize>) {
        let mut kept = 0;
        for object in &mut release.objects {
            if !suspects.contains(&object.index) {
                continue;
            }
            object.live = LiveObject::Unreadable;
            if kept < MAX_LIVE_OBJECTS
                && let Ok(live) = self.live_object(object).await
            {
                kept += usize::from(live.is_some());
                object.live = live.map_or(LiveObject::Absent, LiveObject::Present);
            }
        }
    }
}
