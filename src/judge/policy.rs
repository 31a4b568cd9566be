//! What the administrator has decided: modes, strictness and exemptions.

use std::collections::BTreeMap;

use serde::Deserialize;
use strum::{EnumString, VariantNames};

use super::Exemption;
use crate::finding::{Evidence, Finding, Impact};

/// The label with which a namespace gets a mode of its own.
pub const MODE_LABEL: &str = "gvkguard.io/mode";

/// What becomes of a denial, from the strictest down.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Deserialize,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Mode {
    #[default]
    Enforce,
    Warn,
    Off,
}

/// The label `gvkguard.io/mode` of each namespace that has one.
#[derive(Clone, Debug, PartialEq)]
pub enum NamespaceModes {
    Known(BTreeMap<String, String>),
    Unreadable,
}

impl Default for NamespaceModes {
    fn default() -> Self {
        Self::Known(BTreeMap::new())
    }
}

impl NamespaceModes {
    pub fn into_labels(self) -> BTreeMap<String, String> {
        match self {
            Self::Known(labels) => labels,
            Self::Unreadable => BTreeMap::new(),
        }
    }

    /// Returns None if the namespace has no label, or its label names no mode.
    fn of(&self, namespace: &str) -> Option<Mode> {
        let Self::Known(labels) = self else {
            return None;
        };
        labels.get(namespace)?.parse().ok()
    }
}

/// How strong the evidence for a denial must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Strictness {
    Cautious,
    #[default]
    Standard,
    Strict,
}

/// The three webhooks, each with a mode of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    References,
    Helm,
    Crds,
}

/// The modes that differ from the general one.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GuardModes {
    pub references: Option<Mode>,
    pub helm: Option<Mode>,
    pub crds: Option<Mode>,
}

#[derive(Clone, Debug)]
pub struct Policy {
    pub mode: Mode,
    pub guards: GuardModes,
    pub strictness: Strictness,
    /// These are the administrator's exemptions, without the defaults.
    pub exemptions: Vec<Exemption>,
    pub has_default_exemptions: bool,
    /// Whether labels and annotations may loosen anything.
    pub allow_overrides: bool,
    /// The strictest mode for writes to a namespace, unless its label says otherwise.
    pub namespace_limits: BTreeMap<String, Mode>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            guards: GuardModes::default(),
            strictness: Strictness::default(),
            exemptions: Vec::new(),
            has_default_exemptions: true,
            allow_overrides: true,
            namespace_limits: BTreeMap::from([("kube-system".into(), Mode::Warn)]),
        }
    }
}

impl Policy {
    pub fn set_all_modes(&mut self, mode: Mode) {
        self.mode = mode;
        self.guards = GuardModes::default();
    }

    fn mode_of_guard(&self, guard: Guard) -> Mode {
        let own = match guard {
            Guard::References => self.guards.references,
            Guard::Helm => self.guards.helm,
            Guard::Crds => self.guards.crds,
        };
        own.unwrap_or(self.mode)
    }

    /// The mode of a guard for what stands in a namespace, or outside any.
    pub(super) fn mode(&self, guard: Guard, namespace: &str, labels: &NamespaceModes) -> Mode {
        let mut mode = self.mode_of_guard(guard);
        match self.namespace_limits.get(namespace) {
            // A change to a CRD is no write to its holders' namespaces.
            _ if guard == Guard::Crds => {}
            // The API server never asks about such a namespace, whatever its label.
            Some(Mode::Off) => return Mode::Off,
            Some(limit) => mode = mode.max(*limit),
            None => {}
        }
        if !self.allow_overrides || namespace.is_empty() {
            return mode;
        }
        labels.of(namespace).unwrap_or(mode)
    }

    /// Whether a label that could not be read may set another mode for the namespace.
    pub(super) fn may_be_relabelled(&self, namespace: &str, labels: &NamespaceModes) -> bool {
        self.allow_overrides && !namespace.is_empty() && *labels == NamespaceModes::Unreadable
    }

    /// Whether the guard is on in general, or by the label of some namespace.
    pub(super) fn is_on_anywhere(&self, guard: Guard, labels: &NamespaceModes) -> bool {
        if self.mode_of_guard(guard) != Mode::Off {
            return true;
        }
        let NamespaceModes::Known(known) = labels else {
            return false;
        };
        known
            .keys()
            .any(|namespace| self.mode(guard, namespace, labels) != Mode::Off)
    }

    /// Whether the finding does harm, and its evidence is strong enough for a denial.
    pub(super) fn is_enough_to_deny(&self, finding: &Finding<'_>) -> bool {
        finding.impact != Impact::Advisory && finding.evidence <= self.weakest_evidence()
    }

    pub(super) fn weakest_evidence(&self) -> Evidence {
        match self.strictness {
            Strictness::Cautious => Evidence::Confirmed,
            Strictness::Standard => Evidence::Inferred,
            Strictness::Strict => Evidence::Doubtful,
        }
    }
}
