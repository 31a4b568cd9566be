//! Finds the references in an object: by rule, by shape, and as requirements.

mod fields;
mod requirements;
mod shapes;
pub mod survey;
mod walk;
mod writers;

use std::{
    collections::{BTreeSet, HashSet},
    sync::Arc,
};

use crate::{
    api::Api,
    catalog::{Catalog, ServiceName, history},
    document::{Node, stream::Object},
    knowledge::{Role, Rule, RuleSet},
};
pub use requirements::{Doubt, ImageNeed, containers, is_scaled_to_zero};
pub use writers::{Writer, entries as field_managers, writers};

/// The annotation with which an object's author drops findings.
pub const IGNORE: &str = "gvkguard.io/ignore";

/// An object that may refer to APIs. Its type is given apart, because items of a list lack theirs.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub api: Api<&'a str>,
    pub root: Node<'a>,
}

impl<'a> From<Object<'a>> for Holder<'a> {
    fn from(object: Object<'a>) -> Self {
        Self {
            api: Api::new(object.api_version, object.kind),
            root: object.root,
        }
    }
}

impl<'a> Holder<'a> {
    /// Returns the object's namespace when applied with `default`. It is empty for a cluster-scoped object.
    pub fn namespace_in(self, default: &'a str, catalog: &Catalog) -> &'a str {
        match self.metadata("namespace") {
            _ if catalog.is_cluster_scoped(self.api) => "",
            "" => default,
            own => own,
        }
    }

    /// The group version that it registers, if it is an APIService.
    pub fn served_extension(self) -> Option<String> {
        if (self.api.group, self.api.kind) != ("apiregistration.k8s.io", "APIService") {
            return None;
        }
        let spec = self.root.get("spec")?;
        Some(format!(
            "{}/{}",
            spec.text_at(&["group"]),
            spec.text_at(&["version"])
        ))
    }

    /// Its name, if it is a Service.
    pub fn service_name(self) -> Option<ServiceName> {
        ((self.api.group, self.api.kind) == ("", "Service")).then(|| ServiceName {
            namespace: self.metadata("namespace").into(),
            name: self.metadata("name").into(),
        })
    }

    pub fn metadata(self, key: &str) -> &'a str {
        self.root.text_at(&["metadata", key])
    }

    pub fn annotation(self, key: &str) -> Option<Node<'a>> {
        self.root.at(&["metadata", "annotations", key])
    }

    pub fn annotation_text(self, key: &str) -> &'a str {
        self.root.text_at(&["metadata", "annotations", key])
    }

    /// The value of its annotation [`IGNORE`].
    pub fn ignored(self) -> &'a str {
        self.annotation_text(IGNORE)
    }

    /// The name of the Helm release that it belongs to, or else empty.
    pub fn helm_release(self) -> &'a str {
        self.annotation_text("meta.helm.sh/release-name")
    }

    /// The namespace of that release.
    pub fn helm_release_namespace(self) -> &'a str {
        self.annotation_text("meta.helm.sh/release-namespace")
    }

    /// Whether Helm leaves it in place when it leaves its release.
    pub fn is_kept_by_helm(self) -> bool {
        self.annotation_text("helm.sh/resource-policy") == "keep"
    }

    /// The names of the programs that have written it.
    pub fn field_managers(self) -> BTreeSet<&'a str> {
        let entries = self.root.children_at(&["metadata", "managedFields"]);
        entries.map(|entry| entry.text_at(&["manager"])).collect()
    }

    /// Whether only finalizers keep it.
    pub fn is_being_deleted(self) -> bool {
        !self.metadata("deletionTimestamp").is_empty()
    }

    pub fn owners(self) -> impl Iterator<Item = Node<'a>> {
        self.root.children_at(&["metadata", "ownerReferences"])
    }

    pub fn has_controller(self) -> bool {
        self.owners().any(|owner| owner.is_true_at(&["controller"]))
    }

    /// Whether a CRD or an APIService brings its kind.
    pub fn is_custom_resource(self) -> bool {
        history::is_custom_group(self.api.group)
    }
}

/// How a reference was recognised.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Rule(&'a Rule),
    Shape,
    /// An item of `gvkguard.io/requires`.
    Annotation,
    /// An item of [`IGNORE`].
    Override,
    Image(ImageNeed<'a>),
    /// The object's own `apiVersion` and `kind`.
    Itself,
    /// A program has logged that it lacks the API.
    Log,
}

/// The keys under which a reference has its parts; empty where it has none.
#[derive(Clone, Copy, Default)]
pub struct Keys<'a> {
    pub api_version: &'a str,
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    /// Each key holds a list.
    pub are_lists: bool,
    /// What stands for the kind is a plural.
    pub names_resource: bool,
}

/// The groups and versions of a reference that lists several. An empty set means any.
pub struct Choices<'a> {
    pub groups: HashSet<&'a str>,
    pub versions: HashSet<&'a str>,
}

/// A place in an object that names an API.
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

    /// Returns the holder's reference to its own type.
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

    /// Whether its controller pays no heed to the version that is written.
    pub fn ignores_version(&self) -> bool {
        self.rule()
            .is_some_and(|rule| rule.resolve.ignores_version())
    }

    /// Whether it has an object's name. A file format, or a kind that is compared as text, has none.
    pub fn names_an_object(&self) -> bool {
        self.node
            .get("name")
            .or(self.node.at(&["metadata", "name"]))
            .is_some()
    }

    /// Whether `api.kind` holds a plural.
    pub fn names_resource(&self) -> bool {
        self.keys.names_resource
    }
}

/// Each reference of the holder: requirements first, then the rest in the object's order.
///
/// They are found one at a time, since an object can have a million.
pub fn find<'a>(holder: Holder<'a>, rules: &'a RuleSet) -> impl Iterator<Item = Reference<'a>> {
    requirements::find(holder, rules).chain(walk::Walk::new(holder, rules.plan(holder.api)))
}
