//! Picks the remedy for a version that lives on.

use super::{Remedy, suggestion};
use crate::{
    api::Api,
    catalog::{Catalog, suggest::Slip},
    finding::{Fate, Lingering, Trace, Unresolved},
};

/// The API that has the same objects, and stays.
fn successor<'a>(lingering: &'a Lingering<'a>, catalog: &'a Catalog) -> Option<Api<&'a str>> {
    let reference = &lingering.held.reference;
    let written = reference.api;
    if let Some(kind) = catalog.kinds(written.group, written.kind).first() {
        let version = kind.best_version_for(written.version)?;
        return (version != written.version).then(|| kind.at(version));
    }
    let Fate::Unresolved(why) = &lingering.fate else {
        return None;
    };
    let moved = suggestion(reference, why, catalog).filter(|meant| meant.slip == Slip::Moved)?;
    Some(moved.api())
}

/// What ends this use of the version.
pub(super) fn remedy<'a>(lingering: &'a Lingering<'a>, catalog: &'a Catalog) -> Remedy<'a> {
    let successor = successor(lingering, catalog);
    let holder = lingering.held.holder;
    match (lingering.trace, &lingering.fate) {
        (_, Fate::Asked) => Remedy::ChangeBeforeItGoes,
        (_, Fate::Unresolved(Unresolved::Unanswered)) => Remedy::InspectApiServices,
        (Trace::Record(_), Fate::Unresolved(Unresolved::NotEstablished(kind))) => {
            Remedy::MendCrd(kind)
        }
        (Trace::Record(revision), _) if !lingering.is_served_now => {
            Remedy::MendRelease(&revision.namespace, &revision.release)
        }
        (Trace::Writer(writer), _)
            if !lingering.is_served_now
                && catalog.has_dropped(writer.api)
                && !holder.helm_release().is_empty() =>
        {
            Remedy::MendRelease(holder.helm_release_namespace(), holder.helm_release())
        }
        (Trace::Record(_), _) => Remedy::UpgradeReleaseFirst(successor),
        (Trace::Writer(writer), _) if writer.is_helm() && lingering.is_served_now => {
            Remedy::UpgradeReleaseFirst(successor)
        }
        (Trace::Writer(_), _) => Remedy::MoveWriter(successor),
        (Trace::Client, _) => Remedy::FindClient,
    }
}
