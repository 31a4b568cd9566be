//! Reads the built-in and aggregated APIs from discovery: in one request, or one per group on old servers.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use futures::{StreamExt, stream};
use hyper::{
    StatusCode,
    header::{ACCEPT, ETAG, IF_NONE_MATCH},
};
use k8s_openapi::apimachinery::pkg::{
    apis::meta::v1::{APIResource, APIResourceList},
    version::Info,
};
use kube::core::discovery::v2::{ACCEPT_AGGREGATED_DISCOVERY_V2, APIGroupDiscoveryList};
use tokio::time::timeout;

use super::{ApiError, Cluster, client::read_text, list::ListOptions};
use crate::{
    api::{Api, split_api_version},
    catalog::{Inventory, Kind, Version, history},
    document::json,
};

/// All but the ones that the server makes for CRDs.
const NOT_FOR_CRDS: &str = "kube-aggregator.kubernetes.io/automanaged!=true";
pub(super) const API_SERVICES: &str = "/apis/apiregistration.k8s.io/v1/apiservices";
pub(super) const API_SERVICES_QUERY: &str =
    "labelSelector=kube-aggregator.kubernetes.io%2Fautomanaged%21%3Dtrue";
/// An extension server that hangs must not hold up a review.
const EXTENSION_TIMEOUT: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Backend {
    BuiltIn,
    Extension,
    DeadExtension,
}

/// By `apiVersion`.
pub(super) type Services = HashMap<String, Backend>;

pub(super) async fn read_services(cluster: &Cluster) -> Result<Services, ApiError> {
    let mut services = Services::new();
    let options = ListOptions {
        label_selector: NOT_FOR_CRDS,
        ..ListOptions::default()
    };
    let listing = cluster.list(API_SERVICES, options, |service| {
        let api = Api {
            group: service.text_at(&["spec", "group"]),
            version: service.text_at(&["spec", "version"]),
            kind: "",
        };
        let is_available = service
            .children_at(&["status", "conditions"])
            .any(|c| c.text_at(&["status"]) == "True");
        let backend = match service.at(&["spec", "service"]) {
            None => Backend::BuiltIn,
            Some(_) if is_available => Backend::Extension,
            Some(_) => Backend::DeadExtension,
        };
        services.insert(api.api_version(), backend);
    });
    listing.await?;
    Ok(services)
}

struct Resource {
    kind: String,
    plural: String,
    namespaced: bool,
    listable: bool,
    scale: bool,
}

/// By `apiVersion`. None for one that does not answer.
type Resources = BTreeMap<String, Option<Vec<Resource>>>;

#[derive(Default)]
struct Endpoint {
    etag: String,
    resources: Resources,
}

#[derive(Default)]
pub(super) struct Discovery {
    core: Endpoint,
    groups: Endpoint,
    minor: u32,
}

impl Discovery {
    /// `services`, if known, limits the result to what is no CRD.
    pub async fn read(
        &mut self,
        cluster: &Cluster,
        services: Option<&Services>,
    ) -> Result<Inventory, ApiError> {
        let (core, groups) = (
            self.core.read(cluster, "/api", services),
            self.groups.read(cluster, "/apis", services),
        );
        let (core_changed, groups_changed) = futures::try_join!(core, groups)?;
        if core_changed || groups_changed || self.minor == 0 {
            let minor = cluster.get::<Info>("/version").await?.minor;
            self.minor = minor
                .trim_end_matches(|c: char| !c.is_ascii_digit())
                .parse()
                .unwrap_or(history::newest_minor());
        }
        let mut inventory = Inventory {
            minor: self.minor,
            ..Inventory::default()
        };
        // Discovery lags behind a new APIService, as it does behind a new CRD.
        let extensions = services
            .into_iter()
            .flatten()
            .filter(|(_, backend)| **backend != Backend::BuiltIn);
        let unlisted = extensions.filter(|(name, backend)| {
            **backend == Backend::DeadExtension || !self.groups.resources.contains_key(*name)
        });
        inventory
            .unanswered
            .extend(unlisted.map(|(name, _)| name.clone()));
        let mut kinds = BTreeMap::new();
        for (api_version, resources) in self.core.resources.iter().chain(&self.groups.resources) {
            let (group, version) = split_api_version(api_version);
            match resources {
                _ if is_from_crds(api_version, services)
                    || inventory.unanswered.contains(api_version) => {}
                None => drop(inventory.unanswered.insert(api_version.clone())),
                Some(resources) => resources.iter().for_each(
                    |Resource {
                         kind,
                         plural,
                         namespaced,
                         listable,
                         scale,
                     }| {
                        let (group, name, plural, namespaced) =
                            (group.into(), kind.clone(), plural.clone(), *namespaced);
                        let kind = Kind {
                            group,
                            name,
                            plural,
                            namespaced,
                            unlistable: !listable,
                            ..Kind::default()
                        };
                        history::add_version(
                            &mut kinds,
                            kind,
                            Version {
                                name: version.into(),
                                served: true,
                                scale: *scale,
                                ..Version::default()
                            },
                        );
                    },
                ),
            }
        }
        inventory.kinds = kinds.into_values().map(Arc::new).collect();
        Ok(inventory)
    }
}

fn is_from_crds(api_version: &str, services: Option<&Services>) -> bool {
    history::is_custom_group(split_api_version(api_version).0)
        && services.is_some_and(|known| !known.contains_key(api_version))
}

impl Endpoint {
    /// Whether anything may have changed.
    async fn read(
        &mut self,
        cluster: &Cluster,
        path: &str,
        services: Option<&Services>,
    ) -> Result<bool, ApiError> {
        let response = cluster
            .send(
                path,
                &[
                    (ACCEPT, ACCEPT_AGGREGATED_DISCOVERY_V2),
                    (IF_NONE_MATCH, &self.etag),
                ],
            )
            .await?;
        if response.status() == StatusCode::NOT_MODIFIED {
            return Ok(false);
        }
        let etag = response
            .headers()
            .get(ETAG)
            .and_then(|etag| etag.to_str().ok())
            .unwrap_or_default()
            .to_owned();
        let text = read_text(response).await?;
        let document = json::parse(&text)?;
        let root = document.root();
        *self = match root.text_at(&["kind"]) {
            "APIGroupDiscoveryList" => Self {
                etag,
                resources: from_aggregated(serde_json::from_str(&text)?),
            },
            "APIVersions" | "APIGroupList" => {
                let of_groups = root
                    .children_at(&["groups"])
                    .flat_map(|group| group.children_at(&["versions"]));
                let names = root
                    .texts_at(&["versions"])
                    .chain(of_groups.map(|version| version.text_at(&["groupVersion"])));
                let names = names.filter(|name| !is_from_crds(name, services));
                let reads: Vec<_> = names
                    .map(|name| read_group_version(cluster, path, name, services))
                    .collect();
                Self {
                    etag: String::new(),
                    resources: stream::iter(reads).buffer_unordered(8).collect().await,
                }
            }
            _ => {
                return Err(ApiError::Transport(format!(
                    "{path} is not answered by a Kubernetes API server"
                )));
            }
        };
        Ok(true)
    }
}

fn from_aggregated(list: APIGroupDiscoveryList) -> Resources {
    let mut all = Resources::new();
    for group in list.items {
        let name = group
            .metadata
            .and_then(|metadata| metadata.name)
            .unwrap_or_default();
        for version in group.versions {
            let resources = version.resources.into_iter().filter_map(|resource| {
                Some(Resource {
                    kind: resource
                        .response_kind?
                        .kind
                        .filter(|kind| !kind.is_empty())?,
                    plural: resource.resource?,
                    namespaced: resource.scope.as_deref() == Some("Namespaced"),
                    listable: resource.verbs.iter().any(|verb| verb == "list"),
                    scale: resource
                        .subresources
                        .iter()
                        .any(|sub| sub.subresource.as_deref() == Some("scale")),
                })
            });
            let api = Api {
                group: name.as_str(),
                version: version.version.as_deref().unwrap_or_default(),
                kind: "",
            };
            all.insert(
                api.api_version(),
                (version.freshness.as_deref() != Some("Stale")).then(|| resources.collect()),
            );
        }
    }
    all
}

async fn read_group_version(
    cluster: &Cluster,
    root: &str,
    name: &str,
    services: Option<&Services>,
) -> (String, Option<Vec<Resource>>) {
    let path = format!("{root}/{name}");
    let list: Option<APIResourceList> = match services.and_then(|services| services.get(name)) {
        Some(Backend::DeadExtension) => None,
        Some(Backend::Extension) => timeout(EXTENSION_TIMEOUT, cluster.get(&path))
            .await
            .ok()
            .and_then(Result::ok),
        _ => cluster.get(&path).await.ok(),
    };
    let resources = list.map(|APIResourceList { resources, .. }| {
        let whole = resources
            .iter()
            .filter(|resource| !resource.name.contains('/'));
        let convert = |resource: &APIResource| Resource {
            kind: resource.kind.clone(),
            plural: resource.name.clone(),
            namespaced: resource.namespaced,
            listable: resource.verbs.iter().any(|verb| verb == "list"),
            scale: resources
                .iter()
                .any(|sub| sub.name.strip_suffix("/scale") == Some(&resource.name)),
        };
        whole.map(convert).collect()
    });
    (name.into(), resources)
}
