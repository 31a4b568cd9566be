//! Reads the schema of a CRD when a question needs it, and keeps those of the last few.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use futures::{StreamExt, stream};
use parking_lot::Mutex;
use tokio::time::Instant;

use super::{crd_reads::crds, holders::until, mirror::Mirror, tracked::name_and_version};
use crate::catalog::{Detail, Kind};

const MAX_KEPT: usize = 128;
/// Each CRD can be a megabyte, and several times that as a tree.
const CONCURRENT_READS: usize = 3;

/// Schemas are keyed by CRD name, with the resource version that each was read at.
#[derive(Default)]
pub(super) struct Schemas(Mutex<HashMap<String, (u64, Arc<Kind>)>>);

impl Schemas {
    /// Those of the named CRDs that can be read in time, at least as new as the mirror has them.
    pub async fn read(
        &self,
        names: &BTreeSet<String>,
        mirror: &Mirror,
        deadline: Instant,
    ) -> Vec<Arc<Kind>> {
        let reads: Vec<_> = names
            .iter()
            .map(|name| self.read_one(name, mirror, deadline))
            .collect();
        let kinds: Vec<_> = stream::iter(reads)
            .buffered(CONCURRENT_READS)
            .collect()
            .await;
        kinds.into_iter().flatten().collect()
    }

    async fn read_one(&self, name: &str, mirror: &Mirror, deadline: Instant) -> Option<Arc<Kind>> {
        let current = mirror.crds.store().version_of(name)?;
        if let Some((version, kind)) = self.0.lock().get(name)
            && *version >= current
        {
            return Some(kind.clone());
        }

        let crd = until(Some(deadline), mirror.cluster.get_object(&crds(), name))
            .await
            .ok()??;
        let kind = Arc::new(Kind::from_crd(crd.root(), Detail::Schemas)?);
        let mut kept = self.0.lock();
        if kept.len() >= MAX_KEPT {
            kept.clear();
        }
        kept.insert(name.into(), (name_and_version(crd.root()).1, kind.clone()));
        Some(kind)
    }
}
