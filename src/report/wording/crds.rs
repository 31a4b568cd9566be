//! Words for the faults of CRDs themselves, and for their migration.

use crate::{
    catalog::{Kind, Population},
    finding::{
        CrdFault,
        remedy::{Migration, Way},
    },
    report::text::{self, clean, count, few},
};

/// What is wrong with the CRD.
pub(super) fn cause(kind: &Kind, fault: CrdFault<'_>) -> String {
    let name = clean(&kind.name);
    match fault {
        CrdFault::DropsStoredVersion(_) => "This CRD would take away a version in the cluster's status.storedVersions, which the API server refuses.".into(),
        CrdFault::DropsServedVersion => "The cluster serves this version, and this CRD would take it away.".into(),
        CrdFault::DropsNewestVersion => "This is a downgrade: it takes the newest version away.".into(),
        CrdFault::LowersRelease(lead) => {
            let [from, to] = [lead.later, lead.earlier].map(|[major, minor, patch]| format!("{major}.{minor}.{patch}"));
            format!("This is a downgrade: {} goes from {from} to {to}.", clean(lead.mark))
        }
        CrdFault::DropsFields(change) => {
            let paths = change.dropped_fields();
            format!("This takes away {}, which objects may use: {}.", count(paths.len(), "field"), few(&paths))
        }
        CrdFault::DeletesObjects(census) => {
            let objects = text::count_so_far(census.objects, &format!("{name} object"), census.is_whole);
            format!("Deleting CRD {} also deletes {objects}.", clean(&kind.resource()))
        }
        CrdFault::LeavesRelease(Population::Empty) => "This CRD has left the release's manifest, so Helm would delete it, though the release's program needs it.".into(),
        CrdFault::LeavesRelease(population) => {
            let objects = if population == Population::Inhabited { "every" } else { "any" };
            format!("This CRD has left the release's manifest, so Helm would delete it, and {objects} {name} with it.")
        }
        CrdFault::ConversionServiceMissing(service) => format!("The Service of its conversion webhook, {}/{}, does not exist.", clean(&service.namespace), clean(&service.name)),
        CrdFault::TooLargeToApply(bytes) => format!("Argo CD's client-side apply would give this CRD {bytes} bytes of annotations, which the API server refuses. The operator would be new, and its CRD old."),
        CrdFault::ChangesFixedField(field) => format!("This CRD would change {field}, which the API server refuses."),
        CrdFault::StaleStoredVersion => "status.storedVersions still lists it, which will block any upgrade of the CRD that drops it.".into(),
        CrdFault::ConversionFailing(error) => format!("It is served, but cannot be read: {}", text::escape(&text::cut(error, 300))),
    }
}

/// What the commands of a migration do, or why there are none.
pub(super) fn migration(migration: &Migration<'_>) -> String {
    let name = clean(&migration.kind.name);
    match migration.way {
        Way::ShrinkList(version) => format!(
            "There is no {name} object, so just cut status.storedVersions down to {}.",
            clean(version)
        ),
        Way::DeleteEmptyCrd => format!(
            "There is no {name} object, so delete the CRD: the new one can then be created."
        ),
        Way::RewriteObjects(version) => format!(
            "Write every {name} again so that it is stored as {0}, and only then cut status.storedVersions down to {0}.",
            clean(version)
        ),
        Way::MoveStorage(version) => format!(
            "First make {0} the storage version, as both CRDs have it. Then write every {name} again, and only then cut \
             status.storedVersions down to {0}. Fields that {0} lacks are lost, so the commands save a copy first.",
            clean(version)
        ),
        Way::NoCommonVersion(Population::Unknown) => format!(
            "{} If there is no {name} object, deleting the CRD is enough; the command does that only then.",
            no_common_version(&name)
        ),
        Way::NoCommonVersion(_) => format!(
            "{} {}",
            no_common_version(&name),
            do_not_delete(migration.kind)
        ),
    }
}

fn no_common_version(name: &str) -> String {
    format!(
        "No served version is in both CRDs, so a stored {name} cannot be moved. Go through a release of the CRD that has an \
         old and a new version, and leave status.storedVersions as it is until then."
    )
}

/// A warning against the quick fix that people try first.
pub(super) fn do_not_delete(kind: &Kind) -> String {
    format!(
        "Do not delete the CRD: that deletes every {}.",
        clean(&kind.name)
    )
}
