//! Follows bindings and aggregated roles to the rights of each service account.

use std::collections::HashMap;

use super::{
    Rights,
    roles::{Role, Roles},
};
use crate::{catalog::Kind, document::Node};

/// The name of the service account that a pod runs as.
pub fn account_of(pod_spec: Node<'_>) -> &str {
    let names = ["serviceAccountName", "serviceAccount"].map(|key| pod_spec.text_at(&[key]));
    names
        .into_iter()
        .find(|name| !name.is_empty())
        .unwrap_or("default")
}

#[derive(Debug, Default)]
pub struct Accounts {
    /// The rights are keyed by namespace and then by name. Most accounts have none, and are left out.
    rights: HashMap<String, HashMap<String, Rights>>,
    /// Managed control planes run their controllers as users.
    of_users: Rights,
}

fn selects(role: &Role, part: &Role) -> bool {
    let mut selectors = role.selectors.iter();
    selectors.any(|selector| selector.iter().all(|label| part.labels.contains(label)))
}

/// Only a cluster's controller manager fills in the rules of an aggregated role.
fn aggregated(role: &Role, roles: &Roles) -> Rights {
    let mut rights = Rights::default();
    let mut parts = vec![role];
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        rights.add(&part.rights);
        next += 1;
        if part.selectors.is_empty() {
            continue;
        }
        for other in &roles.roles {
            if selects(part, other) && parts.iter().all(|known| known.name != other.name) {
                parts.push(other);
            }
        }
    }
    rights
}

impl Accounts {
    /// An object that names no namespace is in `default`.
    pub fn of<'r>(roles: &'r Roles, default: &'r str) -> Self {
        let place = |namespace: &'r String| match namespace.as_str() {
            "" => default,
            own => own,
        };
        let mut by_role = HashMap::from([((None, "cluster-admin"), Rights::everything())]);
        for role in &roles.roles {
            let key = (role.namespace.as_ref().map(place), role.name.as_str());
            by_role.insert(key, aggregated(role, roles));
        }

        let mut accounts = Self::default();
        for binding in &roles.bindings {
            let key = (
                binding.role_namespace.as_ref().map(place),
                binding.role.as_str(),
            );
            // The built-in roles for people gather the kinds of every operator.
            let is_for_people = matches!(key, (None, "view" | "edit" | "admin"));
            let Some(rights) = by_role
                .get(&key)
                .filter(|it| !it.is_empty() && !is_for_people)
            else {
                continue;
            };
            if binding.accounts.is_empty() {
                accounts.of_users.add(rights);
            }
            for (namespace, name) in &binding.accounts {
                let of_namespace = accounts.rights.entry(place(namespace).into()).or_default();
                of_namespace.entry(name.clone()).or_default().add(rights);
            }
        }
        accounts
    }

    pub fn rights(&self, namespace: &str, name: &str) -> Option<&Rights> {
        self.rights.get(namespace)?.get(name)
    }

    /// The rights of a workload's pods. `default` is its namespace, unless it names one.
    pub fn of_workload(&self, workload: Node<'_>, default: &str) -> Option<&Rights> {
        let own = workload
            .at(&["metadata", "namespace"])
            .and_then(Node::as_str);
        let accounts = self
            .rights
            .get(own.filter(|it| !it.is_empty()).unwrap_or(default))?;
        accounts.get(account_of(workload.at(&["spec", "template", "spec"])?))
    }

    /// The rights of all who may watch the kind by its group's name.
    pub fn watchers<'a>(&'a self, kind: &'a Kind) -> impl Iterator<Item = &'a Rights> {
        let all = self.rights.values().flat_map(HashMap::values);
        all.chain([&self.of_users])
            .filter(|rights| rights.watch(kind))
    }
}
