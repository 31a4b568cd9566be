//! Picks the remedies that have one safe answer, which `check --fix` may carry out.

use super::{Remedy, Rewrite};
use crate::{
    api::{Api, split_api_version, version},
    document::Node,
    finding::{Fault, Finding, Unresolved},
    knowledge::Role,
    references::Origin,
};

/// New values for some fields of one reference.
pub struct SafeEdit<'a> {
    /// What the reference names afterwards.
    pub api: Api,
    pub values: Vec<(Node<'a>, String)>,
}

impl<'a> Finding<'a> {
    /// Returns None if the fix needs a person's judgement, or would add a field.
    pub fn safe_edit(&self) -> Option<SafeEdit<'a>> {
        let Fault::Unresolved(held, why) = &self.fault else {
            return None;
        };
        let (reference, keys) = (&held.reference, held.reference.keys);
        // Only a pointer means the same at any version. A whole object has other fields at another,
        // and a patch may pick it by its type. A selector would begin to select.
        let is_pointer = matches!(reference.role, Role::Target | Role::Owner)
            && !matches!(reference.origin, Origin::Itself);
        if !is_pointer || keys.are_lists {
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
        is_certain(reference.api, api, why).then(|| SafeEdit {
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
