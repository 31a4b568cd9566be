//! Tells which CRDs of the other units a unit can count on.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use super::delivery::Delivery;
use crate::{
    api::version,
    catalog::{Catalog, Kind},
    render::Origin,
};

/// The units of one tree that have one destination.
type Group<'a> = (usize, &'a str);
type Crds = BTreeMap<String, Arc<Kind>>;

fn group_of(origin: &Origin) -> Group<'_> {
    (origin.tree, &origin.scope.destination)
}

pub(super) fn is_newer(kind: &Kind, other: &Kind) -> bool {
    kind.served_names()
        .any(|name| version::is_newer_than_all(name, other.served_names()))
        || other.fields_lacking_in(kind).is_empty() && !kind.fields_lacking_in(other).is_empty()
}

/// Whether both are copies of one catalog.
fn is_same(a: &Catalog, b: &Catalog) -> bool {
    let kinds =
        |catalog: &Catalog| Vec::from_iter(catalog.inventory().kinds.iter().map(Arc::as_ptr));
    kinds(a) == kinds(b)
}

pub(super) struct Neighbours<'a> {
    with_crds: Vec<&'a Delivery<'a>>,
    rivals: HashSet<(usize, usize)>,
    /// The groups that have CRDs or rivals. All others count on the same CRDs.
    special: HashSet<Group<'a>>,
    with_rivals: HashSet<usize>,
    extensions: BTreeSet<String>,
    known: HashMap<Option<Group<'a>>, Crds>,
    /// The last catalog that was made for a unit without CRDs, with that unit's cluster. Most units can share it.
    shared: HashMap<Option<Group<'a>>, (&'a Catalog, Catalog)>,
}

impl<'a> Neighbours<'a> {
    pub fn new(all: &'a [Delivery<'a>], rivals: HashSet<(usize, usize)>) -> Self {
        let with_crds = Vec::from_iter(all.iter().filter(|it| !it.bundle.crds.is_empty()));
        Self {
            special: with_crds
                .iter()
                .map(|it| group_of(&it.unit.origin))
                .collect(),
            with_crds,
            with_rivals: rivals.iter().map(|(tree, _)| *tree).collect(),
            rivals,
            extensions: all
                .iter()
                .flat_map(|it| it.bundle.extensions.clone())
                .collect(),
            known: HashMap::new(),
            shared: HashMap::new(),
        }
    }

    /// Returns the unit's cluster with the CRDs that the other units apply.
    pub fn catalog_for(&mut self, own: &'a Delivery<'a>) -> Catalog {
        let group = group_of(&own.unit.origin);
        let is_special = self.special.contains(&group) || self.with_rivals.contains(&group.0);
        let key = is_special.then_some(group);
        let can_share = own.bundle.crds.is_empty();
        if let Some((cluster, catalog)) = self.shared.get(&key)
            && can_share
            && is_same(cluster, &own.cluster)
        {
            return catalog.clone();
        }
        if !self.known.contains_key(&key) {
            self.known.insert(key, self.crds_for(group));
        }
        let applied: HashSet<String> = own.applied_crds().map(|it| it.kind.resource()).collect();
        let crds = self.known.get(&key).into_iter().flatten();
        let others = crds.filter(|(name, _)| !applied.contains(*name));
        let kinds = others.map(|(_, kind)| kind.clone());
        let catalog = Catalog::new(own.cluster.inventory_with(kinds, &self.extensions));
        if can_share {
            self.shared.insert(key, (&own.cluster, catalog.clone()));
        }
        catalog
    }

    /// The CRDs of the group itself count first. Another group may be for another environment, so its chart does not
    /// upgrade a CRD that this group has a copy of. The CRDs of a rival tree do not count.
    fn crds_for(&self, group: Group<'_>) -> Crds {
        let units = self.with_crds.iter().copied();
        let (near, far): (Vec<_>, Vec<_>) = units
            .filter(|other| !self.rivals.contains(&(group.0, other.unit.origin.tree)))
            .partition(|other| group_of(&other.unit.origin) == group);
        let copies = near.iter().flat_map(|other| &other.bundle.crds);
        let copies: HashSet<String> = copies.map(|crd| crd.kind.resource()).collect();
        let far = far.iter().flat_map(|other| other.applied_crds());
        let far = far.filter(|crd| {
            crd.part.rendered_from.is_none() || !copies.contains(&crd.kind.resource())
        });
        let near = near.iter().flat_map(|other| other.applied_crds());
        let mut crds = newest(far.map(|crd| crd.kind.clone()));
        crds.extend(newest(near.map(|crd| crd.kind.clone())));
        crds
    }
}

/// Picks the newest copy of each CRD.
pub(super) fn newest(copies: impl Iterator<Item = Arc<Kind>>) -> Crds {
    let mut crds = Crds::new();
    for kind in copies {
        let name = kind.resource();
        if crds.get(&name).is_none_or(|known| is_newer(&kind, known)) {
            crds.insert(name, kind);
        }
    }
    crds
}
