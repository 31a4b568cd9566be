//! The rules of some Roles and ClusterRoles, as far as they are about custom kinds and CRDs.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    api::Api,
    catalog::{CRD, Catalog, Kind, history},
    document::Node,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rights(Vec<Arc<Grant>>);

#[derive(Debug, PartialEq)]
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

    /// The resource in each of the rule's groups, unless one of them serves it. One rule often lists
    /// the resources of several groups.
    fn lacking<'a>(&'a self, plural: &'a str, catalog: &Catalog) -> Vec<Api<&'a str>> {
        let mut kinds = self.groups.iter().flat_map(|it| catalog.kinds_in(it));
        if plural.contains(['*', '/']) || kinds.any(|kind| kind.plural == plural) {
            return Vec::new();
        }
        let groups = self.groups.iter().filter(|it| history::is_custom_group(it));
        groups
            .map(|group| Api {
                group: group.as_str(),
                version: "",
                kind: plural,
            })
            .collect()
    }

    /// The plurals whose status or finalizers it names, and may write. `*/status` gives `*`.
    fn reconciled(&self) -> impl Iterator<Item = &str> {
        let writes = includes(&self.verbs, "update") || includes(&self.verbs, "patch");
        let resources = self.resources.iter().filter(move |_| writes);
        resources.filter_map(|name| {
            name.strip_suffix("/status")
                .or(name.strip_suffix("/finalizers"))
        })
    }
}

impl Rights {
    pub fn of_role(role: Node<'_>) -> Self {
        let is_kept = |group: &&str| {
            matches!(*group, "*") || *group == CRD.group || history::is_custom_group(group)
        };
        let mut grants = Vec::new();
        for rule in role.children_at(&["rules"]) {
            let groups = Vec::from_iter(
                rule.texts_at(&["apiGroups"])
                    .filter(is_kept)
                    .map(String::from),
            );
            if !groups.is_empty() {
                grants.push(Arc::new(Grant {
                    groups,
                    resources: rule.texts_at(&["resources"]).map(String::from).collect(),
                    verbs: rule.texts_at(&["verbs"]).map(String::from).collect(),
                }));
            }
        }
        Self(grants)
    }

    /// The rights of the ClusterRole `cluster-admin`.
    pub(super) fn everything() -> Self {
        let all = || vec!["*".to_owned()];
        Self(vec![Arc::new(Grant {
            groups: all(),
            resources: all(),
            verbs: all(),
        })])
    }

    pub fn add(&mut self, more: &Self) {
        self.0.extend_from_slice(&more.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any rule is about that kind, if only through a wildcard.
    pub fn mention(&self, kind: &Kind) -> bool {
        let mut grants = self.0.iter();
        grants.any(|grant| grant.covers(&kind.group, &kind.plural))
    }

    /// Whether a rule allows that verb on that resource.
    pub fn allow(&self, verb: &str, group: &str, plural: &str) -> bool {
        let mut grants = self.0.iter();
        grants.any(|grant| grant.covers(group, plural) && includes(&grant.verbs, verb))
    }

    /// Whether a rule names the kind's group, and allows a watch of the kind.
    pub fn watch(&self, kind: &Kind) -> bool {
        self.0.iter().any(|grant| {
            grant.groups.contains(&kind.group)
                && includes(&grant.resources, &kind.plural)
                && includes(&grant.verbs, "watch")
        })
    }

    pub fn watch_any_custom_kind(&self) -> bool {
        let mut grants = self.0.iter();
        grants.any(|grant| {
            includes(&grant.verbs, "watch") && grant.groups.iter().any(|it| it != CRD.group)
        })
    }

    /// The resources that a rule names with the verb watch, and that the catalog lacks. Each API has a plural as its kind.
    pub fn missing_watched(&self, catalog: &Catalog) -> BTreeSet<Api<&str>> {
        let mut missing = BTreeSet::new();
        for grant in self
            .0
            .iter()
            .filter(|grant| includes(&grant.verbs, "watch"))
        {
            for plural in &grant.resources {
                missing.extend(grant.lacking(plural, catalog));
            }
        }
        missing
    }

    /// Whether a rule names the status or the finalizers of that resource, as its controller's does.
    pub fn reconcile(&self, group: &str, plural: &str) -> bool {
        self.0.iter().any(|grant| {
            let names_group = grant.groups.iter().any(|name| name == group);
            names_group && grant.reconciled().any(|name| name == plural || name == "*")
        })
    }

    pub fn allow_on_crds(&self, verb: &str) -> bool {
        self.allow(verb, CRD.group, "customresourcedefinitions")
    }

    /// The kinds of the catalog that [`Self::watch`] holds for.
    pub fn watched<'a>(&self, catalog: &'a Catalog) -> Vec<&'a Kind> {
        let groups = BTreeSet::from_iter(self.0.iter().flat_map(|grant| &grant.groups));
        let kinds = groups.into_iter().flat_map(|group| catalog.kinds_in(group));
        kinds
            .filter(|kind| kind.crd.is_some() && self.watch(kind))
            .map(AsRef::as_ref)
            .collect()
    }

    /// The resources that these rights watch and reconcile, and that the catalog lacks although they
    /// watch another kind of the same group. Each API has a plural as its kind.
    pub fn missing_kinds(&self, catalog: &Catalog) -> BTreeSet<Api<&str>> {
        let mut missing = BTreeSet::new();
        for grant in &self.0 {
            let lacking = grant
                .reconciled()
                .flat_map(|plural| grant.lacking(plural, catalog));
            missing.extend(lacking.filter(|api| {
                let mut siblings = catalog.kinds_in(api.group).iter();
                siblings.any(|kind| kind.crd.is_some() && self.watch(kind))
                    && self.allow("watch", api.group, api.kind)
            }));
        }
        missing
    }
}
