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
use k8s_openapi::apimachinery::pkg::{apis::meta::v1::APIResourceList, version::Info};
use kube::core::discovery::v2::{
    ACCEPT_AGGREGATED_DISCOVERY_V2, APIGroupDiscoveryList, APIResourceDiscovery,
};
use tokio::time::timeout;

use super::{ApiError, Cluster, client::read_text};
use crate::{
    api::{Api, split_api_version},
    catalog::{ApiService, Inventory, Kind, Version, history},
    document::{Node, json},
};

/// Selects all APIServices but those that the server makes for CRDs.
pub(super) const NOT_FOR_CRDS: &str = "kube-aggregator.kubernetes.io/automanaged!=true";
/// An extension server that hangs must not hold up a review.
const EXTENSION_TIMEOUT: Duration = Duration::from_millis(1500);

/// What answers for a group version.
#[derive(Clone, PartialEq)]
pub(super) enum Backend {
    BuiltIn,
    Extension(ApiService),
    DeadExtension(ApiService),
}

/// The backends are keyed by `apiVersion`.
pub(super) type Services = HashMap<String, Backend>;

impl Backend {
    /// What an APIService registers, and what answers for that.
    pub fn with_api_version(service: Node<'_>) -> (String, Self) {
        let api = Api {
            group: service.text_at(&["spec", "group"]),
            version: service.text_at(&["spec", "version"]),
            kind: "",
        };
        (api.api_version(), Self::of(service))
    }

    fn of(root: Node<'_>) -> Self {
        let mut conditions = root.children_at(&["status", "conditions"]);
        let is_available = conditions.any(|condition| condition.text_at(&["status"]) == "True");
        match ApiService::of(root) {
            None => Self::BuiltIn,
            Some(api_service) if is_available => Self::Extension(api_service),
            Some(api_service) => Self::DeadExtension(api_service),
        }
    }
}

struct Resource {
    kind: String,
    plural: String,
    short_names: Vec<String>,
    namespaced: bool,
    listable: bool,
    scale: bool,
}

impl Resource {
    fn add_to(&self, kinds: &mut BTreeMap<(String, String), Kind>, api_version: &str) {
        let (group, version) = split_api_version(api_version);
        let kind = Kind {
            group: group.into(),
            name: self.kind.clone(),
            plural: self.plural.clone(),
            short_names: self.short_names.clone(),
            namespaced: self.namespaced,
            unlistable: !self.listable,
            ..Kind::default()
        };
        let version = Version {
            name: version.into(),
            served: true,
            scale: self.scale,
            ..Version::default()
        };
        history::add_version(kinds, kind, version);
    }

    fn from_aggregated(resource: APIResourceDiscovery) -> Option<Self> {
        Some(Self {
            kind: resource
                .response_kind?
                .kind
                .filter(|kind| !kind.is_empty())?,
            plural: resource.resource?,
            short_names: resource.short_names,
            namespaced: resource.scope.as_deref() == Some("Namespaced"),
            listable: resource.verbs.iter().any(|verb| verb == "list"),
            scale: resource
                .subresources
                .iter()
                .any(|sub| sub.subresource.as_deref() == Some("scale")),
        })
    }

    fn all_in(list: APIResourceList) -> Vec<Self> {
        let mut resources = Vec::new();
        for resource in list
            .resources
            .iter()
            .filter(|resource| !resource.name.contains('/'))
        {
            let scale = format!("{}/scale", resource.name);
            resources.push(Self {
                kind: resource.kind.clone(),
                plural: resource.name.clone(),
                short_names: resource.short_names.clone().unwrap_or_default(),
                namespaced: resource.namespaced,
                listable: resource.verbs.iter().any(|verb| verb == "list"),
                scale: list.resources.iter().any(|sub| sub.name == scale),
            });
        }
        resources
    }
}

/// The resources are keyed by `apiVersion`, with None for a group version that does not answer.
type Resources = BTreeMap<String, Option<Vec<Resource>>>;

#[derive(Default)]
struct Endpoint {
    etag: String,
    resources: Resources,
}

/// The last answers, with the tags that make asking again cheap.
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
        Ok(self.inventory(services))
    }

    /// The names of the CRDs behind what was last read. Old servers are not asked for those.
    pub fn crd_names(&self, services: &Services) -> Vec<String> {
        let mut names = Vec::new();
        for (api_version, resources) in &self.groups.resources {
            if is_from_crds(api_version, Some(services)) {
                let group = split_api_version(api_version).0;
                let resources = resources.iter().flatten();
                names.extend(resources.map(|resource| format!("{}.{group}", resource.plural)));
            }
        }
        names
    }

    fn inventory(&self, services: Option<&Services>) -> Inventory {
        let mut inventory = Inventory {
            minor: self.minor,
            ..Inventory::default()
        };
        for (api_version, backend) in services.into_iter().flatten() {
            let (api_service, answers) = match backend {
                Backend::BuiltIn => continue,
                // Discovery lags behind a new APIService, as it does behind a new CRD.
                Backend::Extension(it) => (it, self.groups.resources.contains_key(api_version)),
                Backend::DeadExtension(it) => (it, false),
            };
            if !answers {
                inventory.unanswered.insert(api_version.clone());
            }
            inventory
                .api_services
                .insert(api_version.clone(), api_service.clone());
        }

        let mut kinds = BTreeMap::new();
        for (api_version, resources) in self.core.resources.iter().chain(&self.groups.resources) {
            if is_from_crds(api_version, services) || inventory.unanswered.contains(api_version) {
                continue;
            }
            let Some(resources) = resources else {
                inventory.unanswered.insert(api_version.clone());
                continue;
            };
            for resource in resources {
                resource.add_to(&mut kinds, api_version);
            }
        }
        inventory.kinds = kinds.into_values().map(Arc::new).collect();
        inventory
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
            .send_to(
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
            let resources = version
                .resources
                .into_iter()
                .filter_map(Resource::from_aggregated);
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
        Some(Backend::DeadExtension(_)) => None,
        Some(Backend::Extension(_)) => timeout(EXTENSION_TIMEOUT, cluster.get(&path))
            .await
            .ok()
            .and_then(Result::ok),
        _ => cluster.get(&path).await.ok(),
    };
    (name.into(), list.map(Resource::all_in))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn discovery() -> Discovery {
        let mut items = Vec::new();
        for (group, freshness) in [
            ("apps", "Current"),
            ("crd.example", "Current"),
            ("stale.example", "Stale"),
        ] {
            let resource = json!({"resource": "things", "responseKind": {"kind": "Thing"}, "scope": "Namespaced",
                                  "verbs": ["list"], "subresources": [{"subresource": "scale"}]});
            items.push(json!({"metadata": {"name": group}, "versions": [{"version": "v1", "freshness": freshness, "resources": [resource]}]}));
        }
        let resources = from_aggregated(serde_json::from_value(json!({"items": items})).unwrap());
        Discovery {
            groups: Endpoint {
                etag: String::new(),
                resources,
            },
            ..Discovery::default()
        }
    }

    fn served(inventory: &Inventory) -> Vec<String> {
        inventory.kinds.iter().map(|kind| kind.resource()).collect()
    }

    #[test]
    fn a_stale_group_is_unanswered_and_not_absent() {
        let inventory = discovery().inventory(None);
        assert_eq!(served(&inventory), ["things.apps", "things.crd.example"]);
        assert!(inventory.kinds[0].versions[0].scale);
        assert_eq!(Vec::from_iter(inventory.unanswered), ["stale.example/v1"]);
    }

    #[test]
    fn the_api_services_overrule_discovery_which_lags() {
        let services = Services::from([("new", "True"), ("stale", "False")].map(|(name, status)| {
            let service = crate::testing::document(&format!(
                "{{spec: {{group: {name}.example, version: v1, service: {{namespace: a, name: b}}}}, status: {{conditions: [{{status: '{status}'}}]}}}}"
            ));
            Backend::with_api_version(service.root())
        }));
        let inventory = discovery().inventory(Some(&services));
        assert_eq!(served(&inventory), ["things.apps"]);
        assert_eq!(
            Vec::from_iter(inventory.unanswered),
            ["new.example/v1", "stale.example/v1"]
        );
    }
}
