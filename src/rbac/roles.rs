//! A small digest of the roles and bindings in a cluster, a release or some files.

use std::sync::Arc;

use super::Rights;
use crate::{document::Node, references::Holder};

pub(super) type Labels = Vec<(String, String)>;

#[derive(Debug, PartialEq)]
pub struct Role {
    /// The namespace is None for a ClusterRole, and empty where a file leaves it out.
    pub(super) namespace: Option<String>,
    pub(super) name: String,
    pub(super) rights: Rights,
    pub(super) labels: Labels,
    /// The `matchLabels` of each selector in its `aggregationRule`.
    pub(super) selectors: Vec<Labels>,
}

#[derive(Debug, PartialEq)]
pub struct Binding {
    /// The namespace is None if the role is a ClusterRole.
    pub(super) role_namespace: Option<String>,
    pub(super) role: String,
    /// The namespace and the name of each service account among its subjects.
    pub(super) accounts: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RbacObject {
    Role(Arc<Role>),
    Binding(Arc<Binding>),
}

fn labels(map: Option<Node<'_>>) -> Labels {
    let entries = map.into_iter().flat_map(Node::children);
    entries
        .map(|entry| {
            (
                entry.key().into(),
                entry.as_str().unwrap_or_default().into(),
            )
        })
        .collect()
}

impl RbacObject {
    /// Returns None for a role that has no bearing on custom kinds.
    pub fn of(kind: &str, root: Node<'_>) -> Option<Self> {
        let namespace = root.text_at(&["metadata", "namespace"]);
        if kind.ends_with("Binding") {
            let subjects = root.children_at(&["subjects"]);
            let accounts = subjects
                .filter(|subject| subject.text_at(&["kind"]) == "ServiceAccount")
                .map(|subject| {
                    let own = subject.get("namespace").and_then(Node::as_str);
                    (
                        own.unwrap_or(namespace).into(),
                        subject.text_at(&["name"]).into(),
                    )
                });
            let is_role = root.text_at(&["roleRef", "kind"]) == "Role";
            return Some(Self::Binding(Arc::new(Binding {
                role_namespace: is_role.then(|| namespace.into()),
                role: root.text_at(&["roleRef", "name"]).into(),
                accounts: accounts.collect(),
            })));
        }
        let selectors = root.children_at(&["aggregationRule", "clusterRoleSelectors"]);
        let role = Role {
            namespace: (kind == "Role").then(|| namespace.into()),
            name: root.text_at(&["metadata", "name"]).into(),
            rights: Rights::of_role(root),
            labels: labels(root.at(&["metadata", "labels"]).filter(|_| kind != "Role")),
            selectors: selectors
                .map(|selector| labels(selector.get("matchLabels")))
                .filter(|selector| !selector.is_empty())
                .collect(),
        };
        (!role.rights.is_empty() || !role.selectors.is_empty()).then(|| Self::Role(Arc::new(role)))
    }
}

impl Role {
    /// Such a role adds to `view`, `edit` or `admin`, and says nothing of a controller.
    fn is_for_people(&self) -> bool {
        let mut keys = self.labels.iter().map(|(key, _)| key);
        keys.any(|key| key.starts_with("rbac.authorization.k8s.io/aggregate-to-"))
    }
}

#[derive(Debug, Default)]
pub struct Roles {
    pub(super) roles: Vec<Arc<Role>>,
    pub(super) bindings: Vec<Arc<Binding>>,
}

impl Roles {
    /// Takes note of the object, if it is a role or a binding.
    pub fn see(&mut self, object: Holder<'_>) {
        if object.api.group == "rbac.authorization.k8s.io" {
            self.extend(RbacObject::of(object.api.kind, object.root));
        }
    }

    pub fn append(&mut self, more: Self) {
        self.roles.extend(more.roles);
        self.bindings.extend(more.bindings);
    }

    /// What the roles allow to any program, whether or not a binding is at hand.
    pub fn rights(&self) -> Rights {
        let mut rights = Rights::default();
        for role in &self.roles {
            let mut bindings = self.bindings.iter();
            if !role.is_for_people() || bindings.any(|binding| binding.role == role.name) {
                rights.add(&role.rights);
            }
        }
        rights
    }
}

impl Extend<RbacObject> for Roles {
    fn extend<I: IntoIterator<Item = RbacObject>>(&mut self, objects: I) {
        for object in objects {
            match object {
                RbacObject::Role(role) => self.roles.push(role),
                RbacObject::Binding(binding) => self.bindings.push(binding),
            }
        }
    }
}
