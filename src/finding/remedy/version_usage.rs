//! Picks the remedy for a version that is still in use.

use super::{Remedy, suggestion};
use crate::{
    api::Api,
    catalog::{Catalog, suggest::Slip},
    finding::{Unresolved, UsageSource, VersionStatus, VersionUsage},
};

/// The API that has the same objects, and stays.
fn successor<'a>(usage: &'a VersionUsage<'a>, catalog: &'a Catalog) -> Option<Api<&'a str>> {
    let reference = &usage.held.reference;
    let written = reference.api;
    if let Some(kind) = catalog.kinds(written.group, written.kind).first() {
        let version = kind.best_version_for(written.version)?;
        return (version != written.version).then(|| kind.at(version));
    }
    let VersionStatus::Unresolved(why) = &usage.status else {
        return None;
    };
    let moved = suggestion(reference, why, catalog).filter(|meant| meant.slip == Slip::Moved)?;
    Some(moved.api())
}

pub(super) fn remedy<'a>(usage: &'a VersionUsage<'a>, catalog: &'a Catalog) -> Remedy<'a> {
    let successor = successor(usage, catalog);
    let holder = usage.held.holder;
    match (usage.source, &usage.status) {
        (_, VersionStatus::Asked) => Remedy::ChangeBeforeItGoes,
        _ if usage.strands_release => Remedy::UpgradeReleaseOrReadRecords(successor),
        (_, VersionStatus::Unresolved(Unresolved::Unanswered)) => Remedy::InspectApiServices,
        (UsageSource::Record(_), VersionStatus::Unresolved(Unresolved::NotEstablished(kind))) => {
            Remedy::MendCrd(kind)
        }
        (UsageSource::Record(revision), _) if !usage.is_served_now => {
            Remedy::MendRelease(&revision.namespace, &revision.release)
        }
        (UsageSource::Writer(writer), _)
            if catalog.has_dropped(writer.api)
                && let Some(kind) = catalog.kinds(writer.api.group, writer.api.kind).first() =>
        {
            match holder.helm_release() {
                "" => Remedy::Migrate(kind, None),
                release => Remedy::MendRelease(holder.helm_release_namespace(), release),
            }
        }
        (UsageSource::Record(_), _) => Remedy::UpgradeReleaseFirst(successor),
        (UsageSource::Writer(writer), _) if writer.is_helm() && usage.is_served_now => {
            Remedy::UpgradeReleaseFirst(successor)
        }
        (UsageSource::Writer(_), _) => Remedy::MoveWriter(successor),
        (UsageSource::Client, _) => Remedy::FindClient,
    }
}
