//! Brings our copy of the CRDs up to date as far as some APIs need it, with the cheapest reads.
//!
//! A consistent list makes the API server decode every CRD, which takes it seconds on a large
//! cluster. So a known CRD is read by its name. CRDs cannot be selected by kind, so that an unknown
//! one is absent follows from their number, which a list of one item gives.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use tokio::time::{Instant, sleep};

use super::{
    ApiError, Cluster, Collection,
    tracked::{Listed, Tracked},
};
use crate::{
    api::{ANY_GROUP, Api},
    catalog::Kind,
    finding::ApisToRefresh,
};

/// Up to this many CRDs, or a quarter of all, are read one by one. For more, a list is cheaper.
const MAX_SINGLE_READS: usize = 16;
/// How long the watch gets to bring a missing CRD, before all are listed.
const WATCH_LAG: Duration = Duration::from_millis(200);

pub fn crds() -> Collection {
    Collection::built_in::<CustomResourceDefinition>("")
}

/// None stands for a CRD that defines no kind. It is kept so that the number of CRDs is right.
pub(super) type Crds = Tracked<Option<Arc<Kind>>>;

impl Crds {
    /// Reads the CRDs that bear on those APIs. With `find_new`, also any that we lack.
    pub async fn confirm(
        &self,
        cluster: &Cluster,
        to_refresh: &ApisToRefresh,
        find_new: bool,
    ) -> Result<(), ApiError> {
        if self.has_lost_track() {
            if self.store().count() == 0 {
                return self.read_all().await;
            }
            self.catch_up_with(&self.list_cached_versions().await?)
                .await?;
        }
        if to_refresh.has_overflowed() {
            return self.read_changed().await;
        }
        let apis: Vec<_> = to_refresh.apis().filter(|api| could_be_crd(*api)).collect();
        let mut names = self.names_for(&apis);
        let unknown = apis.iter().filter(|api| !self.has_crd_of(**api));
        names.extend(unknown.filter_map(|api| likely_name(*api)).take(4));
        if self.is_many(names.len()) {
            return self.read_changed().await;
        }
        self.read_each_if_changed(&Vec::from_iter(names.clone()))
            .await?;

        if find_new || !apis.iter().all(|api| self.has_crd_of(*api)) {
            if !self.has_all(cluster).await? {
                return self.read_changed().await;
            }
            // The watch may have brought a CRD meanwhile, but not yet its last change.
            let mut late = Vec::from_iter(self.names_for(&apis));
            late.retain(|name| !names.contains(name));
            self.read_each_if_changed(&late).await?;
        }
        if self.has_lost_track() {
            return self.read_changed().await;
        }
        Ok(())
    }

    /// Reads the CRDs that discovery names and the store lacks. Counting CRDs would not notice that one was
    /// created while another was deleted.
    pub async fn read_missing(&self, mut names: Vec<String>) -> Result<(), ApiError> {
        names.retain(|name| self.store().version_of(name).is_none());
        names.truncate(MAX_SINGLE_READS);
        self.read_each(&names).await
    }

    fn is_many(&self, names: usize) -> bool {
        names > MAX_SINGLE_READS.max(self.store().count() / 4)
    }

    /// The known CRDs that a change could make serve one of those APIs.
    fn names_for(&self, apis: &[Api<&str>]) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for (name, kind) in self.store().iter() {
            if let Some(kind) = kind
                && apis.iter().any(|api| could_serve(kind, *api))
            {
                names.insert(name.to_owned());
            }
        }
        names
    }

    /// Whether a known CRD holds that name, so that no other can take it.
    fn has_crd_of(&self, api: Api<&str>) -> bool {
        let store = self.store();
        let mut kinds = store.iter().filter_map(|(_, kind)| kind.as_ref());
        kinds.any(|kind| {
            kind.group == api.group
                && (kind.name == api.kind || kind.plural == api.kind)
                && kind.refusal().is_none()
        })
    }

    /// Whether we have as many CRDs as the cluster, now or in a moment.
    async fn has_all(&self, cluster: &Cluster) -> Result<bool, ApiError> {
        let before = self.store().complete_to();
        let (count, version) = cluster.count(&crds()).await?;
        self.check_history(before, version);

        let deadline = Instant::now() + WATCH_LAG;
        while !self.has_lost_track() && Instant::now() < deadline {
            let has_count = Some(self.store().count()) == count;
            if has_count || self.store().is_complete_to(version) {
                return Ok(true);
            }
            sleep(Duration::from_millis(2)).await;
        }
        Ok(false)
    }

    /// Lists all CRDs, and reads those that have changed.
    async fn read_changed(&self) -> Result<(), ApiError> {
        let listed = self.list_versions("").await?;
        if self.has_lost_track() {
            self.store().forget_versions_unlike(&listed.objects);
        }
        self.catch_up_with(&listed).await
    }

    async fn catch_up_with(&self, listed: &Listed) -> Result<(), ApiError> {
        let mut changed = Vec::new();
        for (name, version) in &listed.objects {
            if self.store().is_behind(name, *version) {
                changed.push(name.clone());
            }
        }
        if self.is_many(changed.len()) {
            return self.read_all().await;
        }
        self.read_each(&changed).await?;
        self.keep_listed(listed);
        Ok(())
    }
}

/// The group of a CRD must have a dot.
pub(super) fn could_be_crd(api: Api<&str>) -> bool {
    api.group == ANY_GROUP || api.group.contains('.')
}

fn could_serve(kind: &Kind, api: Api<&str>) -> bool {
    (api.group == ANY_GROUP || kind.group == api.group)
        && (api.kind.is_empty()
            || kind.name.eq_ignore_ascii_case(api.kind)
            || kind.plural.eq_ignore_ascii_case(api.kind))
}

/// The name that its CRD has, if its plural is regular. A hit spares counting the CRDs.
fn likely_name(api: Api<&str>) -> Option<String> {
    if api.kind.is_empty() || api.group == ANY_GROUP {
        return None;
    }
    let lower = api.kind.to_ascii_lowercase();
    let plural = match lower.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if lower == api.kind => lower,
        _ if lower.ends_with('s') => lower + "es",
        _ => lower + "s",
    };
    Some(format!("{plural}.{}", api.group))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regular_plural_is_guessed() {
        for (kind, name) in [
            ("Policy", Some("policies.a.example")),
            ("Gateway", Some("gateways.a.example")),
            ("Class", Some("classes.a.example")),
            ("things", Some("things.a.example")),
            ("", None),
        ] {
            assert_eq!(likely_name(Api::new("a.example/v1", kind)).as_deref(), name);
        }
    }
}
