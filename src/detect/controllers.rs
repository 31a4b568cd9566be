//! Finds the kinds whose objects no controller reads any more.

use crate::{
    catalog::{Catalog, Kind},
    finding::{CrdFault, Evidence, Fault, Finding, Impact},
    helm::Release,
    rbac::Accounts,
};

/// What an audit has seen of a kind that has objects.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub accounts: &'a Accounts,
    /// Whether a controller has written a status, and no running program may watch all groups.
    pub has_lost_its_controller: bool,
}

pub fn in_cluster<'a>(kind: &'a Kind, seen: Seen<'_>, catalog: &'a Catalog) -> Option<Finding<'a>> {
    let is_watched = |kind: &Kind| seen.accounts.watchers(kind).next().is_some();
    if is_watched(kind) {
        return None;
    }
    let successor = successor(kind, catalog, is_watched);
    (successor.is_some() || seen.has_lost_its_controller).then(|| finding(kind, successor, catalog))
}

pub fn after_release<'a>(release: &Release, catalog: &'a Catalog) -> Vec<Finding<'a>> {
    let rights = release.rights();
    let kinds = release
        .abandoned_crds
        .iter()
        .filter_map(|name| catalog.resource(name));
    // Helm deletes a CRD that leaves the manifest, and that has a finding of its own.
    let staying = kinds.filter(|kind| {
        release.has_in_manifest(&kind.resource())
            || kind
                .helm_owner()
                .is_none_or(|owner| owner.is_kept || owner.release != release.name)
    });
    staying
        .map(|kind| {
            finding(
                kind,
                successor(kind, catalog, |it| rights.watch(it)),
                catalog,
            )
        })
        .collect()
}

/// A project that renames its group keeps most of its kinds. One name in common is chance.
fn successor<'a>(
    kind: &Kind,
    catalog: &'a Catalog,
    is_watched: impl Fn(&Kind) -> bool,
) -> Option<&'a Kind> {
    let siblings = catalog.kinds_in(&kind.group);
    let mut namesakes = catalog.kinds_called(&kind.name).iter().map(AsRef::as_ref);
    namesakes.find(|other: &&Kind| {
        let moved = siblings
            .iter()
            .filter(|it| !catalog.kinds(&other.group, &it.name).is_empty());
        let moved = moved.count();
        other.group != kind.group && moved >= 2 && 2 * moved >= siblings.len() && is_watched(other)
    })
}

fn finding<'a>(kind: &'a Kind, successor: Option<&'a Kind>, catalog: &'a Catalog) -> Finding<'a> {
    let fault = Fault::Crd(kind, "", CrdFault::NoController(successor));
    Finding::new(fault, Impact::Advisory, catalog).with_evidence(Evidence::Inferred)
}
