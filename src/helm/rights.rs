//! What the roles of a release let it do, which tells what its programs use.

use crate::document::Node;

/// The rules of some Roles and ClusterRoles.
#[derive(Debug, Default)]
pub struct Rights(Vec<Grant>);

#[derive(Debug)]
struct Grant {
    groups: Vec<String>,
    resources: Vec<String>,
    verbs: Vec<String>,
}

fn includes(names: &[String], wanted: &str) -> bool {
    names.iter().any(|name| name == wanted || name == "*")
}

impl Grant {
    fn covers(&self, group: &str, plural: &str) -> bool {
        includes(&self.groups, group) && includes(&self.resources, plural)
    }
}

impl Rights {
    pub fn add(&mut self, role: Node<'_>) {
        for rule in role.children_at(&["rules"]) {
            self.0.push(Grant {
                groups: rule.texts_at(&["apiGroups"]).map(String::from).collect(),
                resources: rule.texts_at(&["resources"]).map(String::from).collect(),
                verbs: rule.texts_at(&["verbs"]).map(String::from).collect(),
            });
        }
    }

    /// Whether any rule is about that resource.
    pub fn mention(&self, group: &str, plural: &str) -> bool {
        self.0.iter().any(|grant| grant.covers(group, plural))
    }

    /// Whether a rule names the status or the finalizers of that resource, as its controller's does.
    pub fn reconcile(&self, group: &str, plural: &str) -> bool {
        let subresources = ["status", "finalizers"].map(|name| format!("{plural}/{name}"));
        self.0.iter().any(|grant| {
            includes(&grant.groups, group)
                && grant
                    .resources
                    .iter()
                    .any(|name| subresources.contains(name))
                && ["update", "patch"]
                    .iter()
                    .any(|verb| includes(&grant.verbs, verb))
        })
    }

    /// Whether a rule allows that verb on that resource.
    pub fn allow(&self, verb: &str, group: &str, plural: &str) -> bool {
        self.0
            .iter()
            .any(|grant| grant.covers(group, plural) && includes(&grant.verbs, verb))
    }
}
