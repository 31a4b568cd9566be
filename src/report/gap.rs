//! What could not be checked. A result with a gap never looks clean.

use std::fmt;

use super::{Location, text};
use crate::catalog::{CRD, Catalog, CustomKinds, Kind, ServiceName};

/// A file or a resource that was not checked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub what: String,
    pub cause: GapCause,
    pub fix: String,
    pub location: Option<Location>,
    /// The cluster is named only if several were checked.
    pub cluster: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GapCause {
    Forbidden,
    /// The text is the error's own message.
    Failed(String),
}

impl fmt::Display for GapCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Forbidden => f.write_str("listing it is forbidden"),
            Self::Failed(error) => f.write_str(error),
        }
    }
}

impl Gap {
    pub fn failed(what: String, error: &dyn fmt::Display) -> Self {
        Self {
            what,
            cause: GapCause::Failed(error.to_string()),
            fix: String::new(),
            location: None,
            cluster: None,
        }
    }

    pub fn unreadable_file(name: String, error: &dyn fmt::Display) -> Self {
        let location = Some(Location {
            file: name.clone(),
            ..Location::default()
        });
        Self {
            location,
            ..Self::failed(name, error)
        }
    }

    pub fn forbidden(kind: &Kind) -> Self {
        Self::lacking_right(kind.resource(), &kind.plural, &kind.group)
    }

    fn lacking_right(what: String, plural: &str, group: &str) -> Self {
        let fix = format!("Grant the verb list on {plural} in the API group {group:?}.");
        Self {
            what,
            cause: GapCause::Forbidden,
            fix,
            location: None,
            cluster: None,
        }
    }

    pub fn unread_service(service: &ServiceName, error: &dyn fmt::Display) -> Self {
        Self::failed(
            format!("the Service {}/{}", service.namespace, service.name),
            error,
        )
    }

    /// What a catalog could not learn, so that nobody can list it.
    pub fn in_catalog(catalog: &Catalog) -> Vec<Self> {
        let mut gaps = Vec::new();
        for api_version in &catalog.inventory().unanswered {
            let service = catalog
                .inventory()
                .api_services
                .get(api_version)
                .map(|it| &it.service);
            let behind =
                service.map(|it| format!(" from the Service {}/{}", it.namespace, it.name));
            let cause = format!(
                "its APIService does not answer{}",
                behind.unwrap_or_default()
            );
            gaps.push(Self {
                fix: "`kubectl get apiservices` shows why.".into(),
                ..Self::failed(api_version.clone(), &cause)
            });
        }
        if catalog.inventory().custom_kinds == CustomKinds::FromDiscovery {
            let plural = "customresourcedefinitions";
            gaps.push(Self::lacking_right(
                format!("{plural}.{}", CRD.group),
                plural,
                CRD.group,
            ));
        }
        gaps
    }

    /// The message is one line that is safe to print.
    pub fn message(&self) -> String {
        let cause = self.cause.to_string();
        let cluster = self
            .cluster
            .as_ref()
            .map(|name| format!("{name}: "))
            .unwrap_or_default();
        let first = format!(
            "{cluster}{} was not checked: {}.",
            self.what,
            cause.trim_end_matches('.')
        );
        text::escape(&text::sentences([&first, &self.fix]))
    }
}
