//! Puts a question to the judge.

use std::collections::{BTreeSet, HashSet};

use super::{Judge, Judgement, Question, case::Case};
use crate::{finding::Fault, helm::Release, knowledge::Role};

impl<'a> Judge<'a> {
    /// The judgements come one at a time, since an object can have a million faults.
    pub fn ask(self, question: Question<'a>) -> Box<dyn Iterator<Item = Judgement<'a>> + 'a> {
        let whole = Case::new(self, question).judgements();
        match question {
            Question::Release(release, transition) => {
                let parts = Case::parts_of(self, release, transition);
                // A workload's need and the chart's CRD that would meet it are one fault.
                let mut needs = HashSet::new();
                let is_new = move |Judgement { finding, .. }: &Judgement<'a>| {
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
    /// that the fault is an old one.
    pub fn suspects(self, release: &Release) -> BTreeSet<usize> {
        let transition = release.transition(&self.view.catalog);
        let mut suspects = BTreeSet::new();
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
