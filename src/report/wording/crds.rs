//! Words for the faults of CRDs themselves.

use super::{services, workloads};
use crate::{
    catalog::{
        CrdChange, Kind, Reading,
        fields::{Misfit, ValueType},
    },
    finding::CrdFault,
    report::text::{self, clean, count, few},
};

/// What is wrong with the CRD.
pub(super) fn cause(kind: &Kind, fault: CrdFault<'_>, is_in_release: bool) -> String {
    match fault {
        CrdFault::DropsStoredVersion => "This CRD would take away a version in the cluster's status.storedVersions, which the API server refuses.".into(),
        CrdFault::DropsServedVersion => "The cluster serves this version, and this CRD would take it away.".into(),
        CrdFault::DropsNewestVersion => "This is a downgrade: it takes the newest version away.".into(),
        CrdFault::LowersRelease(lead) => {
            let [from, to] = [lead.later, lead.earlier].map(workloads::release);
            format!("This is a downgrade: {} goes from {from} to {to}.", clean(lead.mark))
        }
        CrdFault::DropsManyFields(change) => {
            let paths = &change.dropped_fields;
            format!("This looks like an older CRD: it takes away {}, such as {}.", count(paths.len(), "field"), few(&paths[..1]))
        }
        CrdFault::ObjectsUnread(change) if change.after.is_some() => {
            let paths = change.fields_at_risk();
            format!("This drops or retypes {}, which objects may use: {}.{}", count(paths.len(), "field"), few(&paths), why_unread(change))
        }
        CrdFault::ObjectsUnread(change) => {
            format!("{} any {} objects.{}", deletion(kind, is_in_release), clean(&kind.name), why_unread(change))
        }
        CrdFault::DeletesObjects(change) => {
            let count = &change.count;
            let noun = format!("{} object", clean(&kind.name));
            let objects = text::count_so_far(count.objects, &noun, count.reading == Reading::Whole);
            let names = text::list(count.names.iter().map(String::as_str));
            let examples = match count.names.len() {
                0 => String::new(),
                shown if shown == count.objects => format!(": {names}"),
                _ => format!(", such as {names}"),
            };
            format!("{} {objects}{examples}.", deletion(kind, is_in_release))
        }
        CrdFault::LeavesRelease => "This CRD has left the release's manifest, so Helm would delete it, though the release's program needs it.".into(),
        CrdFault::ConversionService(service, state) => services::cause("its conversion webhook", service, state),
        CrdFault::NoController(_) if is_in_release => "It has objects, and the release's new roles no longer cover it, so no controller will read them.".into(),
        CrdFault::NoController(_) => "It has objects, and no role lets a controller watch them.".into(),
        CrdFault::TooLargeToApply(bytes) => format!("A client-side apply would give this CRD {bytes} bytes of annotations, which the API server refuses. The operator would be new, and its CRD old."),
        CrdFault::ChangesFixedField(field) => format!("This CRD would change {field}, which the API server refuses."),
        CrdFault::StaleStoredVersion => "status.storedVersions still lists it, which will block any upgrade of the CRD that drops it.".into(),
        CrdFault::ConversionFailing(error) => format!("It is served, but cannot be read: {}", text::escape(&text::cut(error, 300))),
    }
}

fn deletion(kind: &Kind, is_in_release: bool) -> String {
    if is_in_release {
        return "This CRD has left the release's manifest, so Helm would delete it, and with it"
            .into();
    }
    format!("Deleting CRD {} also deletes", clean(&kind.resource()))
}

fn why_unread(change: &CrdChange) -> String {
    match &change.count.reading {
        Reading::NotTried | Reading::Whole => String::new(),
        Reading::Forbidden => " The objects could not be read: listing them is forbidden.".into(),
        Reading::Failed(error) => {
            let error = text::escape(&text::cut(error, 200));
            format!(
                " The objects could not be read: {}.",
                error.trim_end_matches('.')
            )
        }
    }
}

/// What the new schema makes of a stored value.
pub(super) fn misfit(misfit: Misfit<'_>) -> String {
    match misfit {
        Misfit::Dropped => "The new CRD lacks this field, so its value would be lost.".into(),
        Misfit::Type(wanted) => {
            let wanted = match wanted {
                ValueType::Any => "another value",
                ValueType::Boolean => "a boolean",
                ValueType::Integer => "an integer",
                ValueType::Number => "a number",
                ValueType::String => "a string",
                ValueType::IntOrString => "an integer or a string",
                ValueType::Array => "an array",
                ValueType::Object => "an object",
            };
            format!("The new CRD wants {wanted} here, so this value could no longer be read.")
        }
        Misfit::Enum => "The new CRD's enum lacks this value.".into(),
        Misfit::Bounds => "This value is outside the new CRD's bounds.".into(),
        Misfit::Required(name) => format!("The new CRD requires the field {} here.", clean(name)),
    }
}

/// A warning against the quick fix that people try first.
pub(super) fn do_not_delete(kind: &Kind) -> String {
    format!(
        "Do not delete the CRD: that deletes every {}.",
        clean(&kind.name)
    )
}
