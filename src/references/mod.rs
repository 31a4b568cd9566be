//! Finds the references in an object: by rule, by shape, and as requirements.

mod fields;
pub mod images;
mod plan;
#[cfg(test)]
mod registration_tests;
mod requirements;
pub mod rule;
mod rule_set;
mod shapes;
mod text_forms;
mod walk;

use std::{collections::HashSet, sync::Arc};

use crate::{api::Api, catalog::history, document::Node};
pub use plan::HolderPattern;
pub use requirements::{REQUIRES, containers, is_workload};
pub use rule::{Role, Rule};
pub use rule_set::{RuleFile, RuleSet};

/// An object that may refer to APIs. Its type is given apart, because items of a list lack theirs.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub api: Api<&'a str>,
    pub root: Node<'a>,
}

impl<'a> Holder<'a> {
    pub fn metadata(self, key: &str) -> &'a str {
        self.root.text_at(&["metadata", key])
    }

    pub fn annotation(self, key: &str) -> Option<Node<'a>> {
        self.root.at(&["metadata", "annotations", key])
    }

    pub fn helm_release(self) -> &'a str {
        self.annotation("meta.helm.sh/release-name")
            .and_then(Node::as_str)
            .unwrap_or_default()
    }

    pub fn is_being_deleted(self) -> bool {
        !self.metadata("deletionTimestamp").is_empty()
    }

    pub fn owners(self) -> impl Iterator<Item = Node<'a>> {
        self.root.children_at(&["metadata", "ownerReferences"])
    }

    pub fn has_controller(self) -> bool {
        self.owners().any(|owner| owner.is_true_at(&["controller"]))
    }

    pub fn is_custom_resource(self) -> bool {
        history::is_custom_group(self.api.group)
    }
}

/// How a reference was recognised.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Rule(&'a Rule),
    Shape,
    Annotation,
    Image {
        image: &'a str,
        judged_as: Option<&'a str>,
    },
    /// The object's own `apiVersion` and `kind`.
    Itself,
}

/// The keys under which a reference has its parts; empty where it has none.
#[derive(Clone, Copy, Default)]
pub struct Keys<'a> {
    pub api_version: &'a str,
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
}

/// The groups and versions of a reference that lists several. An empty set means any.
pub struct Choices<'a> {
    pub groups: HashSet<&'a str>,
    pub versions: HashSet<&'a str>,
}

#[derive(Clone)]
pub struct Reference<'a> {
    pub node: Node<'a>,
    pub api: Api<&'a str>,
    pub role: Role,
    pub origin: Origin<'a>,
    pub keys: Keys<'a>,
    pub choices: Option<Arc<Choices<'a>>>,
    pub subresource: &'a str,
    /// Text that should have named an API and does not parse.
    pub malformed: Option<&'a str>,
}

impl<'a> Reference<'a> {
    pub fn new(node: Node<'a>, api: Api<&'a str>, role: Role, origin: Origin<'a>) -> Self {
        Self {
            node,
            api,
            role,
            origin,
            keys: Keys::default(),
            choices: None,
            subresource: "",
            malformed: None,
        }
    }

    pub fn malformed(node: Node<'a>, text: &'a str, role: Role, origin: Origin<'a>) -> Self {
        Self {
            malformed: Some(text),
            ..Self::new(node, Api::default(), role, origin)
        }
    }

    /// The holder's reference to its own type.
    pub fn to_itself(holder: Holder<'a>) -> Self {
        let keys = Keys {
            api_version: "apiVersion",
            kind: "kind",
            ..Keys::default()
        };
        Self {
            keys,
            ..Self::new(holder.root, holder.api, Role::Target, Origin::Itself)
        }
    }

    pub fn rule(&self) -> Option<&'a Rule> {
        if let Origin::Rule(rule) = self.origin {
            Some(rule)
        } else {
            None
        }
    }

    /// Whether `api.kind` holds a plural.
    pub fn names_resource(&self) -> bool {
        self.keys.kind == "resource"
    }
}

pub type Sink<'s, 'a> = &'s mut dyn FnMut(Reference<'a>);

/// Hands each reference of the holder to `sink`: requirements first, then the rest in the object's order.
pub fn find<'a>(holder: Holder<'a>, rules: &'a RuleSet, sink: Sink<'_, 'a>) {
    requirements::find(holder, rules, sink);
    walk::find(holder, rules.plan(holder.api), sink);
}
