//! The one way of listing holders, for the audit, `who-uses` and the CRD guard.

use std::sync::{Mutex, PoisonError};

use futures::{StreamExt, future::join_all, stream};
use hyper::StatusCode;
use indicatif::ProgressBar;
use tokio::time::{Instant, timeout_at};

use super::{ApiError, Cluster, collection_path, list::ListOptions, mirror::NAMESPACES};
use crate::{
    catalog::{Catalog, CustomKinds, Kind},
    document::Node,
    guards::helm::{Release, images_of},
    references::{Holder, RuleSet, is_workload},
    report::formats::Gap,
};

pub(super) const CONCURRENT_LISTS: usize = 12;
const PAGE_SIZE: u32 = 500;
/// Views of other kinds, and a status whose listing makes the server probe its peers.
const NEVER_LISTED: [&str; 2] = ["events.events.k8s.io", "componentstatuses"];

#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub cluster: &'a Cluster,
    pub catalog: &'a Catalog,
    pub rules: &'a RuleSet,
    /// Empty for all namespaces, and for objects outside any.
    pub namespace: &'a str,
    /// Whether to read the metadata of all other kinds too, for their owners.
    pub every_kind: bool,
    pub deadline: Option<Instant>,
    pub progress: Option<&'a ProgressBar>,
}

/// The storage version needs no conversion webhook.
pub(super) fn version_to_list(kind: &Kind) -> Option<&str> {
    let storage = kind
        .crd
        .as_ref()
        .and_then(|crd| kind.serving(&crd.storage_version));
    storage
        .map(|version| version.name.as_str())
        .or_else(|| kind.best_version())
}

pub(super) fn gap(kind: &Kind, error: &ApiError) -> Gap {
    let (cause, fix) = match error.is(StatusCode::FORBIDDEN) {
        true => (
            Gap::FORBIDDEN.into(),
            format!(
                "Grant the verb list on {} in the API group {:?}.",
                kind.plural, kind.group
            ),
        ),
        false => (error.to_string(), String::new()),
    };
    Gap {
        what: kind.resource(),
        cause,
        fix,
        location: None,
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
            every_kind: false,
            deadline: None,
            progress: None,
        }
    }

    /// Every kind, for a person who waits. A misspelled namespace is an error, as finding nothing would look like good news.
    pub async fn of_everything_in(
        self,
        namespace: Option<&'a str>,
        progress: &'a ProgressBar,
    ) -> anyhow::Result<Self> {
        let namespace = namespace.unwrap_or_default();
        let is_missing = !namespace.is_empty()
            && matches!(
                self.cluster.get_object(NAMESPACES, namespace).await,
                Ok(None)
            );
        anyhow::ensure!(!is_missing, "the cluster has no namespace {namespace:?}");
        Ok(Self {
            namespace,
            every_kind: true,
            progress: Some(progress),
            ..self
        })
    }

    pub(super) fn kinds(self) -> Vec<&'a Kind> {
        let is_wanted = |kind: &&Kind| {
            (self.every_kind || self.rules.is_holder(kind.at("")))
                && (kind.namespaced || self.namespace.is_empty())
                && !kind.unlistable
                && !NEVER_LISTED.contains(&kind.resource().as_str())
        };
        let mut kinds: Vec<&Kind> = self
            .catalog
            .inventory()
            .kinds
            .iter()
            .map(AsRef::as_ref)
            .filter(is_wanted)
            .collect();
        // The likeliest holders first, in case time runs out.
        kinds.sort_by_key(|kind| {
            (
                !is_workload(kind.at("")),
                !self.rules.has_rules_for(kind.at("")),
            )
        });
        kinds
    }

    /// Hands each object to `visit` and keeps none. Returns what could not be read.
    pub async fn visit(self, visit: impl FnMut(Holder<'_>) + Send) -> Vec<Gap> {
        let (kinds, visit) = (self.kinds(), Mutex::new(visit));
        self.progress
            .inspect(|bar| bar.set_length(kinds.len() as u64));
        let lists: Vec<_> = kinds
            .into_iter()
            .map(|kind| self.visit_kind(kind, &visit))
            .collect();
        let gaps: Vec<Option<Gap>> = stream::iter(lists)
            .buffer_unordered(CONCURRENT_LISTS)
            .collect()
            .await;
        let mut gaps: Vec<Gap> = gaps.into_iter().flatten().chain(self.unlisted()).collect();
        gaps.sort();
        gaps.dedup();
        gaps
    }

    fn unlisted(self) -> impl Iterator<Item = Gap> {
        let inventory = self.catalog.inventory();
        let gap = |what: &str, cause: &str, fix: &str| Gap {
            what: what.into(),
            cause: cause.into(),
            fix: fix.into(),
            location: None,
        };
        let dead = move |name: &String| {
            gap(
                name,
                "its APIService does not answer",
                "`kubectl get apiservices` shows why.",
            )
        };
        let fix = "Grant the verb list on customresourcedefinitions in the API group \"apiextensions.k8s.io\".";
        let crds = (inventory.custom_kinds == CustomKinds::FromDiscovery).then(|| {
            gap(
                "customresourcedefinitions.apiextensions.k8s.io",
                Gap::FORBIDDEN,
                fix,
            )
        });
        inventory.unanswered.iter().map(dead).chain(crds)
    }

    async fn visit_kind(
        self,
        kind: &Kind,
        visit: &Mutex<impl FnMut(Holder<'_>) + Send>,
    ) -> Option<Gap> {
        let api = kind.at(version_to_list(kind)?);
        let options = ListOptions {
            metadata_only: !self.rules.is_holder(api),
            page_size: PAGE_SIZE,
            ..ListOptions::default()
        };
        let path = collection_path(kind, api.version, self.namespace);
        let visit = |root: Node<'_>| {
            visit.lock().unwrap_or_else(PoisonError::into_inner)(Holder { api, root })
        };
        let listing = self.cluster.list(&path, options, visit);
        let result = match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(ApiError::TimedOut),
            Some(deadline) => timeout_at(deadline, listing)
                .await
                .map_err(ApiError::from)
                .flatten(),
            None => listing.await,
        };
        self.progress.inspect(|bar| bar.inc(1));
        // A kind that has gone meanwhile holds nothing.
        result
            .err()
            .filter(|error| !error.is(StatusCode::NOT_FOUND))
            .map(|error| gap(kind, &error))
    }
}

/// Whether each workload of the release exists, with the same images.
pub async fn already_runs(
    cluster: &Cluster,
    catalog: &Catalog,
    release: &Release,
    namespace: &str,
) -> Result<bool, ApiError> {
    for workloads in release.workloads.chunks(CONCURRENT_LISTS) {
        let mut reads = Vec::new();
        for workload in workloads {
            reads.push(async move {
                let Some(kind) = catalog.kinds("apps", workload.api().kind).first() else {
                    return Ok(false);
                };
                let path = collection_path(
                    kind,
                    "v1",
                    if workload.namespace.is_empty() {
                        namespace
                    } else {
                        &workload.namespace
                    },
                );
                let running = cluster.get_object(&path, &workload.name).await?;
                Ok::<_, ApiError>(
                    running.is_some_and(|running| images_of(running.root()) == workload.images),
                )
            });
        }
        for runs in join_all(reads).await {
            if !runs? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
