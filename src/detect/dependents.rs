//! Finds the references that work now, and that a change to CRDs would break.

use std::cell::LazyCell;

use super::references::unresolved;
use crate::{
    catalog::Transition,
    finding::{Fault, FaultyApis, Finding, Impact},
    knowledge::RuleSet,
    references::Holder,
};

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
            Some(Finding {
                fault: Fault::StillReferenced(held, change),
                ..finding
            })
        })
}
