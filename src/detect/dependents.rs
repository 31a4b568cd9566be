//! Finds the references that work now, and that a change to CRDs would break.

use std::cell::LazyCell;

use super::references::unresolved;
use crate::{
    api::ANY_GROUP,
    catalog::{CrdChange, Transition},
    finding::{Fault, FaultyApis, Finding, Held, Impact},
    knowledge::{Role, RuleSet},
    references::{self, Holder, Reference},
};

/// Whether one of the changes could break a reference of the holder. It takes no catalog, so that
/// one pass over a cluster's objects serves many reviews.
pub fn may_depend_on(holder: Holder<'_>, rules: &RuleSet, changes: &[CrdChange]) -> bool {
    references::find(holder, rules)
        .any(|reference| changes.iter().any(|change| may_name(&reference, change)))
}

fn may_name(reference: &Reference<'_>, change: &CrdChange) -> bool {
    let (api, kind) = (reference.api, &change.before);
    let is_vague = reference.choices.is_some() || reference.ignores_version();
    (api.group == kind.group || api.group == ANY_GROUP || reference.choices.is_some())
        && (api.kind.is_empty()
            || api.kind.eq_ignore_ascii_case(&kind.name)
            || api.kind == kind.plural)
        && (is_vague
            || api.version.is_empty()
            || change.lost_versions().any(|lost| lost == api.version))
}

/// An uninstall deletes in any order, so a CRD may go just before its own project's holders do.
fn is_uninstalled_with(Held { holder, reference }: &Held<'_>, change: &CrdChange) -> bool {
    let is_same_release = holder.helm_release() == change.helm_release;
    change.after.is_none()
        && (holder.api.group == change.before.group
            || reference.role == Role::Owner
            || is_same_release
                && (reference.role == Role::Requirement || !change.helm_release.is_empty()))
}

/// One finding for each reference of the holder that the transition newly breaks.
pub fn newly_broken<'a>(
    holder: Holder<'a>,
    rules: &'a RuleSet,
    transition: &'a Transition<'a>,
) -> impl Iterator<Item = Finding<'a>> {
    let broken_before = LazyCell::new(move || {
        let findings = unresolved(holder, rules, transition.before);
        findings
            .filter(|finding| finding.impact == Impact::Breaks)
            .collect::<FaultyApis>()
    });
    unresolved(holder, rules, transition.after())
        .filter(move |finding| finding.impact == Impact::Breaks && !broken_before.include(finding))
        .filter_map(|finding| {
            let Fault::Unresolved(held, _) = finding.fault else {
                return None;
            };
            let change = transition.change_behind(held.reference.api)?;
            if is_uninstalled_with(&held, change) {
                return None;
            }
            Some(Finding {
                fault: Fault::StillReferenced(held, change),
                ..finding
            })
        })
}
