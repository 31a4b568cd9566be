//! The one judge. Every door gathers facts, builds a [`Question`], and prints what comes back.
//!
//! A question goes to the detectors, and each of their findings to `Case::verdict`, which is the
//! only place where policy is applied.

mod case;
mod circumstances;
mod excuses;
mod exemptions;
mod overrides;
mod policy;
mod question;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::{
    api::Glob,
    catalog::{Catalog, CrdChange},
    finding::Finding,
    helm::Release,
    knowledge::RuleSet,
};
use case::Case;
pub use circumstances::{Circumstances, Confirmation, NamespaceModes, Stage};
pub use exemptions::Exemption;
use overrides::Ignored;
pub use policy::{Guard, GuardModes, MODE_LABEL, Mode, Policy, Strictness};
pub use question::{Applier, OldObject, Outlook, Question};
pub use verdict::{Excuse, Leniency, Verdict};

/// What the administrator has set.
#[derive(Debug)]
pub struct Config {
    pub policy: Policy,
    pub rules: RuleSet,
    pub repository: RepositorySettings,
}

/// What `check` cannot find out about a repository by itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct RepositorySettings {
    /// By the name of a release, the groups that it brings.
    pub provides: BTreeMap<String, Vec<Glob>>,
    /// By folder, the snapshot or the folder of snapshots that it is checked against.
    pub snapshots: BTreeMap<String, String>,
}

/// What a judgement needs to know of a cluster.
#[derive(Clone, Default)]
pub struct View {
    pub catalog: Catalog,
    pub namespace_modes: NamespaceModes,
}

/// In a what-if, whether a fault comes with the change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Novelty {
    New,
    Standing,
}

/// A finding, and what comes of it.
pub struct Judgement<'a> {
    pub finding: Finding<'a>,
    pub verdict: Verdict,
    /// None outside a what-if.
    pub novelty: Option<Novelty>,
    /// An earlier judgement has the same fault, seen from another place.
    pub is_repetition: bool,
}

/// All that a question is judged by.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub config: &'a Config,
    pub view: &'a View,
    pub circumstances: Circumstances<'a>,
}

impl<'a> Judge<'a> {
    /// The judgements come one at a time, since an object can have a million faults.
    pub fn ask(self, question: Question<'a>) -> Box<dyn Iterator<Item = Judgement<'a>> + 'a> {
        let whole = Case::new(self, question).judgements();
        match question {
            Question::Release(release, transition) => {
                let parts = Case::parts_of(self, release, transition);
                Box::new(parts.flat_map(Case::judgements).chain(whole))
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

    /// Whether the guard says anything at all about this write.
    pub fn is_on(self, guard: Guard) -> bool {
        let (policy, labels) = (&self.config.policy, &self.view.namespace_modes);
        match guard {
            // A CRD is in no namespace, but its holders are.
            Guard::Crds => policy.is_on_anywhere(guard, labels),
            Guard::References | Guard::Helm => {
                policy.mode(guard, self.circumstances.namespace, labels) != Mode::Off
            }
        }
    }

    /// Whether the objects of the CRD's own kind must be asked about, each as a
    /// [`Question::Dependent`], and counted.
    pub fn needs_instances(self, change: &CrdChange) -> bool {
        self.is_on(Guard::Crds)
            && !self.is_waived(change)
            && (change.after.is_none() || !change.dropped_fields().is_empty())
    }

    /// Whether the CRD's annotation lets any change to it through.
    fn is_waived(self, change: &CrdChange) -> bool {
        let ignored = Ignored::new(&change.ignored, &self.config.policy);
        change
            .before
            .versions
            .iter()
            .all(|version| ignored.covers(change.before.at(&version.name)))
    }

    /// Whether all the cluster's holders must be asked about, each as a [`Question::Dependent`].
    pub fn needs_dependents(self, change: &CrdChange) -> bool {
        let ignored = Ignored::new(&change.ignored, &self.config.policy);
        self.is_on(Guard::Crds)
            && change
                .lost_versions()
                .any(|version| !ignored.covers(change.before.at(version)))
    }
}
