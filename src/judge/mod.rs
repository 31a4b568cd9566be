//! The one judge. Every command gathers facts, builds a [`Question`], and prints what comes back.
//!
//! A question goes to the detectors, and each of their findings to `Case::verdict`, which is the
//! only place where policy is applied.

mod allowances;
mod ask;
mod case;
mod context;
mod exemptions;
mod overrides;
mod policy;
mod question;
#[cfg(test)]
mod tests;
mod verdict;

use std::{collections::BTreeMap, sync::Arc};

use jiff::civil::Date;
use serde::Deserialize;

use crate::{
    api::{Api, Glob},
    catalog::{Catalog, CrdChange, Kind},
    finding::{Evidence, Finding},
    knowledge::RuleSet,
};
pub use context::{Freshness, RequestContext, Stage};
pub use exemptions::{DEFAULT_EXEMPTIONS, Exemption};
use overrides::Ignored;
pub use policy::{Guard, GuardModes, MODE_LABEL, Mode, NamespaceModes, Policy, Strictness};
pub use question::{Applier, OldObject, Question, UsageFilter};
pub use verdict::{Allowance, Verdict};

#[derive(Debug)]
pub struct Config {
    pub policy: Policy,
    pub rules: RuleSet,
    pub repository: RepositorySettings,
    /// The notices name keys of the file that have no effect.
    pub notices: Vec<String>,
}

/// What `check` cannot find out about a repository by itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct RepositorySettings {
    /// By the name of a release, the groups that it brings.
    pub provides: BTreeMap<String, Vec<Glob>>,
    /// By folder, the snapshot or the folder of snapshots that it is checked against.
    pub snapshots: BTreeMap<String, String>,
    pub clusters: Vec<ArgoCluster>,
}

/// A cluster that is registered with Argo CD, as the cluster generator of an ApplicationSet sees it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArgoCluster {
    pub name: String,
    pub server: Option<String>,
    pub project: Option<String>,
    #[serde(default)]
    pub labels: BTreeMap<String, String>,
    #[serde(default)]
    pub annotations: BTreeMap<String, String>,
}

/// What a judgement needs to know of a cluster.
#[derive(Clone, Default)]
pub struct View {
    pub catalog: Catalog,
    pub namespace_modes: NamespaceModes,
}

impl View {
    pub fn with_crds(&self, crds: impl IntoIterator<Item = Arc<Kind>>) -> Self {
        Self {
            catalog: self.catalog.with_crds(crds),
            namespace_modes: self.namespace_modes.clone(),
        }
    }
}

/// In a what-if, whether a fault comes with the change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Novelty {
    New,
    Standing,
}

pub struct Judgement<'a> {
    pub finding: Finding<'a>,
    pub verdict: Verdict,
    /// The novelty is None outside a what-if.
    pub novelty: Option<Novelty>,
    pub change: Option<&'a CrdChange>,
    can_be_confirmed: bool,
    today: Date,
}

impl Judgement<'_> {
    /// Returns the CRD's name and the annotation's value, if a confirmation would lift the denial.
    pub fn confirmation(&self) -> Option<(String, String)> {
        let change = self.change.filter(|_| self.can_be_confirmed)?;
        Some((change.before.resource(), change.confirmation(self.today)))
    }
}

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub config: &'a Config,
    pub view: &'a View,
    pub context: RequestContext<'a>,
}

impl<'a> Judge<'a> {
    /// Judges what is wrong or would be, whatever the modes.
    pub fn of_audit(config: &'a Config, view: &'a View, today: Date) -> Self {
        let context = RequestContext {
            today,
            stage: Stage::Audit,
            ..RequestContext::default()
        };
        Self {
            config,
            view,
            context,
        }
    }

    /// Judges a program's own report that it lacks an API. Returns None if the annotation `ignored` drops it.
    pub fn verdict_on_complaint(
        self,
        api: Api<&str>,
        evidence: Evidence,
        ignored: &str,
    ) -> Option<Verdict> {
        let policy = &self.config.policy;
        let verdict = match evidence <= policy.weakest_evidence() {
            true => Verdict::Deny,
            false => Verdict::Warn,
        };
        (!Ignored::new(ignored, policy).covers(api)).then_some(verdict)
    }

    pub fn in_namespace(mut self, namespace: &'a str) -> Self {
        self.context.namespace = namespace;
        self
    }

    /// Whether the guard is on in general, or by the label of some namespace.
    pub fn is_on_anywhere(self, guard: Guard) -> bool {
        self.config
            .policy
            .is_on_anywhere(guard, &self.view.namespace_modes)
    }

    /// Whether the guard says anything at all in the namespace of this write.
    pub fn is_on(self, guard: Guard) -> bool {
        let (policy, labels) = (&self.config.policy, &self.view.namespace_modes);
        policy.mode(guard, self.context.namespace, labels) != Mode::Off
    }

    /// Whether the CRD's annotation drops all findings about it but a loss of data.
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
        self.is_on_anywhere(Guard::Crds)
            && change
                .lost_versions()
                .any(|version| !ignored.covers(change.before.at(version)))
    }
}
