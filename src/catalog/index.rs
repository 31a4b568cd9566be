//! The lookup tables of a catalog. Copies share them, and keep only what they have replaced.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;

use super::Kind;

/// What tells kinds apart, in the order by which they are sorted.
pub(super) fn identity(kind: &Kind) -> (&str, &str, &str) {
    (&kind.group, &kind.name, &kind.plural)
}

fn lower_case_names(kind: &Kind) -> BTreeSet<String> {
    BTreeSet::from([kind.name.to_ascii_lowercase(), kind.plural.clone()])
}

#[derive(Clone, Debug, Default)]
pub(super) struct Group {
    pub kinds: Vec<Arc<Kind>>,
    /// An aggregated API can serve one kind as two resources, and two CRDs can claim one kind.
    pub by_kind: FxHashMap<String, Vec<Arc<Kind>>>,
    pub served_versions: BTreeSet<String>,
}

impl Group {
    fn add(&mut self, kind: &Arc<Kind>) {
        self.kinds.push(kind.clone());
        let of_name = self.by_kind.entry(kind.name.clone()).or_default();
        of_name.push(kind.clone());
        self.served_versions
            .extend(kind.served_names().map(String::from));
    }
}

#[derive(Clone, Debug, Default)]
struct Tables {
    /// The core group is kept apart, since `memcmp` is slow on its empty name with AVX-512.
    core: Option<Group>,
    groups: FxHashMap<String, Group>,
    by_lower_case_name: FxHashMap<String, Vec<Arc<Kind>>>,
    /// The groups of the CRDs that have a label with this name of an application.
    groups_by_app: FxHashMap<String, BTreeSet<String>>,
}

impl Tables {
    fn group(&self, name: &str) -> Option<&Group> {
        match name {
            "" => self.core.as_ref(),
            _ => self.groups.get(name),
        }
    }

    fn note_app(&mut self, kind: &Kind) {
        if let Some(app) = kind.crd.as_ref().and_then(|crd| crd.app.as_ref()) {
            let groups = self.groups_by_app.entry(app.name.clone()).or_default();
            groups.insert(kind.group.clone());
        }
    }

    fn group_to_fill(&mut self, name: &str) -> &mut Group {
        match name {
            "" => self.core.get_or_insert_default(),
            _ => self.groups.entry(name.into()).or_default(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    shared: Arc<Tables>,
    /// These entries override the shared tables.
    own: Tables,
}

impl Index {
    /// Keeps the order of `kinds`.
    pub fn of(kinds: &[Arc<Kind>]) -> Self {
        let mut tables = Tables::default();
        for kind in kinds {
            tables.group_to_fill(&kind.group).add(kind);
            tables.note_app(kind);
            for name in lower_case_names(kind) {
                let called = tables.by_lower_case_name.entry(name).or_default();
                called.push(kind.clone());
            }
        }
        Self {
            shared: Arc::new(tables),
            own: Tables::default(),
        }
    }

    /// Returns None if the group has no kind.
    pub fn group(&self, name: &str) -> Option<&Group> {
        self.own.group(name).or_else(|| self.shared.group(name))
    }

    /// The kinds that have this plural, or this name in lower case.
    pub fn called(&self, name: &str) -> &[Arc<Kind>] {
        let own = self.own.by_lower_case_name.get(name);
        own.or_else(|| self.shared.by_lower_case_name.get(name))
            .map_or(&[], Vec::as_slice)
    }

    /// The groups that may have CRDs of that application.
    pub fn groups_of_app(&self, name: &str) -> BTreeSet<&str> {
        let tables = [&self.own, &*self.shared].into_iter();
        let groups = tables.filter_map(|tables| tables.groups_by_app.get(name));
        groups.flatten().map(String::as_str).collect()
    }

    /// Puts `new` in the place of the kind that has its [`identity`].
    pub fn replace(&mut self, new: &Arc<Kind>) {
        let mut group = Group::default();
        for kind in self
            .group(&new.group)
            .into_iter()
            .flat_map(|old| &old.kinds)
        {
            group.add(newest(kind, new));
        }
        *self.own.group_to_fill(&new.group) = group;
        self.own.note_app(new);

        for name in lower_case_names(new) {
            let kinds = self.called(&name).iter();
            let kinds = kinds.map(|kind| newest(kind, new).clone()).collect();
            self.own.by_lower_case_name.insert(name, kinds);
        }
    }
}

fn newest<'a>(old: &'a Arc<Kind>, new: &'a Arc<Kind>) -> &'a Arc<Kind> {
    if identity(old) == identity(new) {
        new
    } else {
        old
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        catalog::{Catalog, Inventory},
        testing::crd,
    };

    #[test]
    fn a_replaced_kind_shows_in_every_lookup_and_not_in_the_original() {
        let kinds = [
            ("a.example", "Thing"),
            ("a.example", "Part"),
            ("b.example", "Thing"),
        ];
        let kinds = kinds
            .map(|(group, name)| crd(group, name, "v1", "", ""))
            .to_vec();
        let before = Catalog::new(Inventory {
            kinds,
            ..Inventory::default()
        });
        let new = ["Thing", "Part"].map(|name| crd("a.example", name, "v2", "", ""));

        let after = before.with_crds(new.clone());
        let rebuilt = Catalog::new(before.inventory().clone().with_crds(new.clone()));
        assert_eq!(after.inventory(), rebuilt.inventory());
        assert_eq!(after.kinds_called("things"), rebuilt.kinds_called("things"));
        assert_eq!(after.kinds_in("a.example"), rebuilt.kinds_in("a.example"));
        assert_eq!(after.kinds("a.example", "Thing"), &new[..1]);
        assert_eq!(Vec::from_iter(after.served_versions("a.example")), ["v2"]);
        assert_eq!(Vec::from_iter(before.served_versions("a.example")), ["v1"]);
    }
}
