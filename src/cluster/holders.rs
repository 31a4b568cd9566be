//! The one way of listing holders, for the audit, `who-uses` and the CRD guard.

use futures::{StreamExt, stream};
use hyper::StatusCode;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};

use super::{ApiError, Cluster, Collection, list::ListOptions, mirror::namespaces, pace::Pace};
use crate::{
    catalog::{Catalog, Kind},
    knowledge::{RuleSet, is_workload},
    references::Holder,
    report::Gap,
};

/// How many requests one job has under way.
pub const CONCURRENT_READS: usize = 12;
const PAGE_SIZE: u32 = 500;
/// Views of other kinds, and a status whose listing makes the server probe its peers.
const NEVER_LISTED: [&str; 2] = ["events.events.k8s.io", "componentstatuses"];

/// Which kinds are listed.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only the kinds that the webhook judges are listed.
    Holders,
    /// The metadata of all other kinds is listed too, for their owners.
    EveryKind,
}

/// One pass over a cluster's objects.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub cluster: &'a Cluster,
    pub catalog: &'a Catalog,
    pub rules: &'a RuleSet,
    /// An empty namespace means all namespaces and cluster-scoped objects.
    pub namespace: &'a str,
    pub reach: Reach,
    pub deadline: Option<Instant>,
    /// Until this time one kind is read at a time, with a rest after each.
    pub paced_until: Option<Instant>,
    pub progress: Option<&'a ProgressBar>,
}

/// A kind that could not be listed.
pub struct Unread<'a> {
    pub kind: &'a Kind,
    pub error: ApiError,
}

impl Unread<'_> {
    pub fn gap(&self) -> Gap {
        if self.error.is(StatusCode::FORBIDDEN) {
            Gap::forbidden(self.kind)
        } else {
            Gap::failed(self.kind.resource(), &self.error)
        }
    }
}

impl<'a> Listing<'a> {
    /// The holders of the whole cluster, however long that takes.
    pub fn new(cluster: &'a Cluster, catalog: &'a Catalog, rules: &'a RuleSet) -> Self {
        Self {
            cluster,
            catalog,
            rules,
            namespace: "",
            reach: Reach::Holders,
            deadline: None,
            paced_until: None,
            progress: None,
        }
    }

    /// Lists every kind. A misspelled namespace is an error, as finding nothing would look like good news.
    pub async fn of_everything_in(
        self,
        namespace: Option<&'a str>,
        progress: &'a ProgressBar,
    ) -> anyhow::Result<Self> {
        let namespace = namespace.unwrap_or_default();
        if !namespace.is_empty()
            && let Ok(None) = self.cluster.get_object(&namespaces(), namespace).await
        {
            anyhow::bail!("the cluster has no namespace {namespace:?}");
        }
        Ok(Self {
            namespace,
            reach: Reach::EveryKind,
            progress: Some(progress),
            ..self
        })
    }

    fn wants(self, kind: &Kind) -> bool {
        let is_reached = self.reach == Reach::EveryKind || self.rules.is_holder(kind.at(""));
        is_reached
            && (kind.namespaced || self.namespace.is_empty())
            && !kind.unlistable
            && !NEVER_LISTED.contains(&kind.resource().as_str())
    }

    /// The likeliest holders come first, in case time runs out.
    pub fn kinds(self) -> Vec<&'a Kind> {
        let all = self.catalog.inventory().kinds.iter().map(AsRef::as_ref);
        let mut kinds: Vec<&Kind> = all.filter(|kind| self.wants(kind)).collect();
        kinds.sort_by_key(|kind| {
            (
                !is_workload(kind.at("")),
                !self.rules.has_rules_for(kind.at("")),
            )
        });
        kinds
    }

    /// Hands each object to `visit` and keeps none, so that memory does not grow with the cluster.
    pub async fn visit(self, visit: impl FnMut(Holder<'_>) + Send) -> Vec<Unread<'a>> {
        let (kinds, visit) = (self.kinds(), Mutex::new(visit));
        self.progress
            .inspect(|bar| bar.set_length(kinds.len() as u64));
        let pace = Pace::until(self.paced_until);
        let lists: Vec<_> = kinds
            .into_iter()
            .map(|kind| pace.run(self.visit_kind(kind, &visit)))
            .collect();
        let unread: Vec<_> = stream::iter(lists)
            .buffer_unordered(CONCURRENT_READS)
            .collect()
            .await;
        unread.into_iter().flatten().collect()
    }

    /// All that this listing has not seen, sorted.
    pub fn gaps(self, unread: &[Unread<'_>]) -> Vec<Gap> {
        let mut gaps = Gap::in_catalog(self.catalog);
        gaps.extend(unread.iter().map(Unread::gap));
        gaps.sort();
        gaps.dedup();
        gaps
    }

    async fn visit_kind(
        self,
        kind: &'a Kind,
        visit: &Mutex<impl FnMut(Holder<'_>) + Send>,
    ) -> Option<Unread<'a>> {
        let depth = if self.rules.is_holder(kind.at("")) {
            Depth::Object
        } else {
            Depth::Metadata
        };
        let listing = self
            .cluster
            .visit_kind(kind, self.namespace, depth, |holder| {
                visit.lock()(holder);
            });
        let result = until(self.deadline, listing).await;
        self.progress.inspect(|bar| bar.inc(1));
        result.err().map(|error| Unread { kind, error })
    }
}

/// How much of each object is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Metadata,
    Object,
    /// The read includes which field manager owns which field.
    FieldSets,
}

impl Cluster {
    /// Hands over the objects of one kind. One that serves no version, or has gone meanwhile, has none.
    pub async fn visit_kind(
        &self,
        kind: &Kind,
        namespace: &str,
        depth: Depth,
        mut visit: impl FnMut(Holder<'_>),
    ) -> Result<(), ApiError> {
        let Some(version) = kind.version_to_list() else {
            return Ok(());
        };
        let options = ListOptions {
            metadata_only: depth == Depth::Metadata,
            with_field_sets: depth == Depth::FieldSets,
            page_size: PAGE_SIZE,
            ..ListOptions::default()
        };
        let (api, collection) = (kind.at(version), Collection::of(kind, version, namespace));
        match self
            .list(&collection, options, |root| visit(Holder { api, root }))
            .await
        {
            Err(error) if !error.is(StatusCode::NOT_FOUND) => Err(error),
            _ => Ok(()),
        }
    }
}

/// Gives a read up at the deadline, and does not begin one after it.
pub async fn until<T>(
    deadline: Option<Instant>,
    read: impl Future<Output = Result<T, ApiError>>,
) -> Result<T, ApiError> {
    match deadline {
        Some(deadline) if Instant::now() >= deadline => Err(ApiError::TimedOut),
        Some(deadline) => timeout_at(deadline, read).await?,
        None => read.await,
    }
}
