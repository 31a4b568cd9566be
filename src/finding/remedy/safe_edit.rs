//! Picks the remedies that have one safe answer, which `check --fix` may carry out.

use super::{Remedy, Rewrite};
use crate::{
    api::{Api, split_api_version, version},
    catalog::{Catalog, history},
    document::Node,
    finding::{Fault, Finding, Unresolved},
    knowledge::Role,
    references::{Origin, Reference},
};

/// New values for some fields of one reference.
pub struct SafeEdit<'a> {
    /// What the reference names afterwards.
    pub api: Api,
    pub values: Vec<(Node<'a>, String)>,
}

impl<'a> Finding<'a> {
    /// None where somebody has to think, or where a field would have to be added.
    pub fn safe_edit(&self) -> Option<SafeEdit<'a>> {
        let Fault::Unresolved(held, why) = &self.fault else {
            return None;
        };
        let (reference, keys) = (&held.reference, held.reference.keys);
        // A selector would begin to select, and an embedded object may be for another cluster.
        if !matches!(reference.role, Role::Target | Role::Owner | Role::Created) || keys.are_lists {
            return None;
        }
        let Remedy::Write(Rewrite::Fields(edits)) = self.remedy() else {
            return None;
        };

        let mut api = reference.api;
        let mut values = Vec::new();
        for edit in &edits {
            match edit.key.as_str() {
                key if key == keys.api_version => {
                    (api.group, api.version) = split_api_version(&edit.value)
                }
                key if key == keys.group => api.group = &edit.value,
                key if key == keys.version => api.version = &edit.value,
                _ => api.kind = &edit.value,
            }
            values.push((reference.node.get(&edit.key)?, edit.value.clone()));
        }
        let is_safe =
            is_certain(reference.api, api, why) && keeps_meaning(reference, api, self.catalog);
        is_safe.then(|| SafeEdit {
            api: api.owned(),
            values,
        })
    }
}

/// Whether nothing else can have been meant.
fn is_certain(old: Api<&str>, new: Api<&str>, why: &Unresolved) -> bool {
    match why {
        Unresolved::WrongCase(_) | Unresolved::CoreAlias => true,
        Unresolved::Removed(_) => old.kind.eq_ignore_ascii_case(new.kind),
        Unresolved::VersionNotServed(_) | Unresolved::Deprecated(_) => {
            version::is_version(old.version)
                && version::is_newer_than_all(new.version, [old.version])
        }
        Unresolved::GroupNotServed | Unresolved::KindNotServed => {
            old.group.contains('/') && old.with_version_outside_group().is_same_kind(new)
        }
        _ => false,
    }
}

/// A pointer means the same at any version. A whole object does only if the schema is the same.
fn keeps_meaning(reference: &Reference<'_>, new: Api<&str>, catalog: &Catalog) -> bool {
    let old = reference.api;
    let is_object = matches!(reference.origin, Origin::Itself) || reference.role == Role::Created;
    if !is_object || old.version == new.version {
        return true;
    }
    match catalog.kinds(new.group, new.kind).first() {
        Some(kind) if kind.crd.is_some() => {
            let fields = kind.fields(old.version);
            let defaults = |name| {
                kind.versions
                    .iter()
                    .find(|it| it.name == name)
                    .map(|it| &it.defaults)
            };
            // Without a webhook, the API server itself converts by changing the apiVersion alone.
            !kind.has_conversion_webhook()
                && fields.is_some()
                && fields == kind.fields(new.version)
                && defaults(old.version) == defaults(new.version)
        }
        _ => history::is_same_schema(old, new),
    }
}
