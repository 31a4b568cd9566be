//! The APIs that work only while a Service answers for them.

use std::collections::BTreeSet;

use super::{Catalog, Kind};
use crate::{api::Api, document::Node};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ServiceName {
    pub namespace: String,
    pub name: String,
}

impl ServiceName {
    /// Reads a reference with a `namespace` and a `name`.
    pub fn of(reference: Node<'_>) -> Option<Self> {
        let [namespace, name] = ["namespace", "name"].map(|key| reference.text_at(&[key]));
        (!namespace.is_empty() && !name.is_empty()).then(|| Self {
            namespace: namespace.into(),
            name: name.into(),
        })
    }

    /// Whether it is one of those Services. They get `default` as their namespace, if they have none.
    /// An operator that may patch CRDs, such as Dapr's, puts its own namespace in place of a placeholder.
    pub fn is_among(&self, services: &BTreeSet<Self>, default: &str, may_be_patched: bool) -> bool {
        if may_be_patched {
            return services.iter().any(|service| service.name == self.name);
        }
        let without_namespace = Self {
            namespace: String::new(),
            name: self.name.clone(),
        };
        services.contains(self)
            || self.namespace == default && services.contains(&without_namespace)
    }
}

/// An APIService that hands a group version to an extension server.
#[derive(Clone, Debug, PartialEq)]
pub struct ApiService {
    pub group: String,
    pub version: String,
    pub service: ServiceName,
    /// The name is empty if it belongs to no Helm release.
    pub helm_release: String,
}

impl ApiService {
    /// Returns None if the API server itself answers for the group version.
    pub fn of(root: Node<'_>) -> Option<Self> {
        let release = ["metadata", "annotations", "meta.helm.sh/release-name"];
        Some(Self {
            group: root.text_at(&["spec", "group"]).into(),
            version: root.text_at(&["spec", "version"]).into(),
            service: ServiceName::of(root.at(&["spec", "service"])?)?,
            helm_release: root.text_at(&release).into(),
        })
    }

    pub fn api(&self) -> Api<&str> {
        Api {
            group: &self.group,
            version: &self.version,
            kind: "",
        }
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.version, self.group)
    }
}

/// Something that a Service backs.
#[derive(Clone, Copy)]
pub enum Backed<'a> {
    Conversion(&'a Kind, &'a ServiceName),
    ApiService(&'a ApiService),
}

impl<'a> Backed<'a> {
    pub fn of_crd(kind: &'a Kind) -> Option<Self> {
        Some(Self::Conversion(kind, kind.conversion_service()?))
    }

    pub fn service(self) -> &'a ServiceName {
        match self {
            Self::Conversion(_, service) => service,
            Self::ApiService(api_service) => &api_service.service,
        }
    }

    pub fn helm_release(self) -> &'a str {
        match self {
            Self::Conversion(kind, _) => kind.helm_release(),
            Self::ApiService(api_service) => &api_service.helm_release,
        }
    }
}

impl Catalog {
    /// Each conversion webhook and APIService that has a Service.
    pub fn backed(&self) -> impl Iterator<Item = Backed<'_>> {
        let inventory = self.inventory();
        let crds = inventory.kinds.iter().filter_map(|it| Backed::of_crd(it));
        crds.chain(inventory.api_services.values().map(Backed::ApiService))
    }

    /// The APIService that would serve the API, if it does not answer.
    pub fn dead_api_service_of(&self, api: Api<&str>) -> Option<&ApiService> {
        let mut dead = self.dead_api_services();
        dead.find(|it| {
            it.group == api.group && (api.version.is_empty() || it.version == api.version)
        })
    }

    /// The APIServices that do not answer.
    pub fn dead_api_services(&self) -> impl Iterator<Item = &ApiService> {
        let inventory = self.inventory();
        let unanswered = inventory.unanswered.iter();
        unanswered.filter_map(|name| inventory.api_services.get(name))
    }
}
