//! Puts a question to the judge.

use std::collections::{BTreeSet, HashSet};

use super::{Judge, Judgement, Question, case::Case};
use crate::{
    finding::{Evidence, Fault, Sign},
    helm::Release,
    knowledge::Role,
};

impl<'a> Judge<'a> {
    /// The judgements come one at a time, since an object can have a million faults.
    pub fn ask(self, question: Question<'a>) -> Box<dyn Iterator<Item = Judgement<'a>> + 'a> {
        let whole = Case::new(self, question).judgements();
        match question {
            Question::Release(release, transition) => {
                let parts = Case::parts_of(self, release, transition);
                // A workload's need and the chart's CRD that would meet it are one fault.
                let mut needs = HashSet::new();
                let mut has_warned = false;
                let is_new = move |Judgement { finding, .. }: &Judgement<'a>| {
                    // The weakest sign comes last, and is only told if there is no other.
                    if matches!(finding.fault, Fault::AheadOfCrds(.., Sign::NewMinor)) {
                        return !has_warned;
                    }
                    has_warned |=
                        finding.is_about_old_crds() || finding.evidence == Evidence::Inferred;
                    let is_need = finding.role() == Some(Role::Requirement);
                    if is_need
                        && self.config.policy.is_enough_to_deny(finding)
                        && release.supplier(finding.api()).is_some()
                    {
                        needs.insert(finding.api());
                    }
                    !matches!(finding.fault, Fault::MissingVersion(_))
                        || !needs.contains(&finding.api())
                };
                Box::new(parts.flat_map(Case::judgements).chain(whole).filter(is_new))
            }
            _ => Box::new(whole),
        }
    }

    /// The places of those objects of a release that would be denied, unless their live copies show
    /// that the fault is an old one, and of the controllers whose live copies show their last release.
    pub fn suspects(self, release: &Release) -> BTreeSet<usize> {
        let transition = release.transition(&self.view.catalog);
        let controllers = release.subchart_controllers(&self.view.catalog).into_iter();
        let mut suspects = BTreeSet::from_iter(controllers.map(|(workload, _)| workload.index));
        for judgement in self.ask(Question::Release(release, &transition)) {
            let object = judgement
                .finding
                .in_release
                .and_then(|within| within.object);
            if let Some(object) = object
                && judgement.verdict.would_deny()
            {
                suspects.insert(object.index);
            }
        }
        suspects
    }
}
