//! Finds the stored objects and values that a change to their CRD would lose.

use std::collections::HashSet;

use crate::{
    api::Api,
    catalog::{Catalog, CrdChange, Reading, fields::Misfit, history},
    document::{Node, Step, Type},
    finding::{CrdFault, Fault, Finding, Impact},
    helm::{self, Release},
    references::Holder,
};

/// Whether it is a report on a Pod, a Node or the like, which its controller writes anew.
fn is_report(object: Holder<'_>) -> bool {
    let is_built_in = |owner: Node<'_>| {
        history::is_builtin_group(Api::new(owner.text_at(&["apiVersion"]), "").group)
    };
    object.owners().next().is_some() && object.owners().all(is_built_in)
}

/// Longhorn keeps its own state under `spec`, and its upgrades retire such fields: see `upgrade/` in
/// longhorn/longhorn-manager. To refuse one would leave its new manager on old CRDs.
fn is_migrated_by_longhorn(object: Holder<'_>, change: &CrdChange) -> bool {
    let is_upgrade = change
        .after
        .as_ref()
        .is_some_and(|after| after.release_lead_over(&change.before).is_some());
    is_upgrade && Vec::from_iter(object.field_managers()) == ["longhorn-manager"]
}

/// Go writes these for a field that nobody has set, unless it has `omitempty`.
fn is_empty(value: Node<'_>) -> bool {
    value.as_str() == Some("") || value.kind() == Type::List && value.children().next().is_none()
}

/// Whether the object and its CRD are in one Helm release.
fn shares_release(object: Holder<'_>, change: &CrdChange) -> bool {
    change.before.helm_owner().is_some_and(|owner| {
        owner.release == object.helm_release() && owner.namespace == object.helm_release_namespace()
    })
}

/// Whether a deleted CRD takes this object with it, though nothing else would delete it. `release`
/// is the one whose record is judged.
pub fn is_lost_with_crd(object: Holder<'_>, change: &CrdChange, release: Option<&Release>) -> bool {
    let is_deleted_by_helm = shares_release(object, change)
        && !object.is_kept_by_helm()
        && release.map_or(change.is_announced, |release| {
            release.new_copy_of(object).is_none()
        });
    change.after.is_none()
        && !object.is_being_deleted()
        && !is_report(object)
        && !is_deleted_by_helm
}

/// Reports the loss that the count of stored objects shows, or could not rule out.
pub fn of_count<'a>(change: &'a CrdChange, catalog: &'a Catalog) -> Option<Finding<'a>> {
    let (fault, impact) = match change.count.reading {
        _ if change.count.objects > 0 => (CrdFault::DeletesObjects(change), Impact::LosesData),
        _ if !change.may_lose_data() => return None,
        Reading::Whole => return None,
        // Most upgrades retire some field, so a check without a cluster would fail on them all.
        Reading::NotTried if change.after.is_some() => {
            (CrdFault::ObjectsUnread(change), Impact::Advisory)
        }
        _ => (CrdFault::ObjectsUnread(change), Impact::LosesData),
    };
    let fault = Fault::Crd(&change.before, "", fault);
    Some(Finding::new(fault, impact, catalog))
}

/// The values of a stored object that the new schema drops, or no longer takes.
pub fn values<'a>(
    object: Holder<'a>,
    change: &'a CrdChange,
    release: Option<&Release>,
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    let defaults = change
        .before
        .serving(object.api.version)
        .and_then(|version| version.defaults.as_ref());
    let is_derived = is_report(object) || is_migrated_by_longhorn(object, change);
    let mut findings = Vec::new();
    for (value, misfit) in misfits(object, change) {
        let steps = value.steps_from(object.root);
        let is_status = matches!(steps.first(), Some(Step::Key("status")));
        let is_chosen = !is_status
            && !is_derived
            && !is_empty(value)
            && !defaults.is_some_and(|defaults| defaults.is_default(value, object.root));
        let impact = match misfit {
            _ if is_replaced_by_helm(object, value, change, release) => continue,
            Misfit::Dropped | Misfit::Type(_) if is_chosen => Impact::LosesData,
            // One value of the wrong type stops a typed controller from listing the whole kind.
            Misfit::Type(_) => Impact::Advisory,
            Misfit::Dropped => continue,
            _ if is_status => continue,
            _ => Impact::Advisory,
        };
        let fault = Fault::FieldInUse(object, value, misfit);
        findings.push(Finding::new(fault, impact, catalog));
    }
    findings
}

/// Returns each misfit once, however many versions agree on it.
fn misfits<'a>(object: Holder<'a>, change: &'a CrdChange) -> Vec<(Node<'a>, Misfit<'a>)> {
    let mut misfits = Vec::new();
    for (old, new) in change.schemas() {
        for unknown in new.unknown_in(object.root) {
            // What is inside a value of the wrong type is told with that value.
            let is_in_retyped = unknown
                .node
                .parent()
                .is_some_and(|map| !unknown.parent.takes_type_of(map));
            if !is_in_retyped && old.keeps(unknown.node, object.root) {
                misfits.push((unknown.node, Misfit::Dropped));
            }
        }
        misfits.extend(new.new_misfits(old, object.root));
    }
    let mut seen = HashSet::new();
    misfits.retain(|(value, _)| seen.insert(value.id()));
    misfits
}

/// Whether the Helm command that changes the CRD goes on to replace or remove this value itself.
fn is_replaced_by_helm(
    object: Holder<'_>,
    value: Node<'_>,
    change: &CrdChange,
    release: Option<&Release>,
) -> bool {
    if !shares_release(object, change) {
        return false;
    }
    let Some(release) = release else {
        // The values were judged at the record.
        return change.is_announced;
    };
    let is_replaced = match release.new_copy_of(object) {
        None => !object.is_kept_by_helm(),
        Some(copy) => {
            let new = change.after.as_ref();
            let fields = new.and_then(|kind| kind.fields(copy.api.version));
            let unknown = fields.map(|fields| fields.unknown_in(copy.root));
            unknown
                .iter()
                .flatten()
                .all(|field| field.node.key() != value.key())
        }
    };
    is_replaced && !helm::is_set_by_others(object, value)
}
