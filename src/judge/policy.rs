//! What the administrator has decided: modes, strictness and the edition.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Exemption, NamespaceModes};
use crate::finding::{Edition, Evidence, Finding, Impact, NEWEST_EDITION};

/// The label with which a namespace gets a mode of its own.
pub const MODE_LABEL: &str = "gvkguard.io/mode";

/// What becomes of a denial, from the strictest down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    Enforce,
    Warn,
    Off,
}

impl Mode {
    /// None for a value that names no mode.
    pub fn from_label(value: &str) -> Option<Self> {
        match value {
            "enforce" => Some(Self::Enforce),
            "warn" => Some(Self::Warn),
            "off" => Some(Self::Off),
            _ => None,
        }
    }
}

/// How strong the evidence for a denial must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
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

/// All settings that bear on verdicts.
#[derive(Clone, Debug)]
pub struct Policy {
    pub mode: Mode,
    pub guards: GuardModes,
    pub strictness: Strictness,
    pub edition: Edition,
    pub exemptions: Vec<Exemption>,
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
            edition: NEWEST_EDITION,
            exemptions: Vec::new(),
            allow_overrides: true,
            namespace_limits: BTreeMap::new(),
        }
    }
}

impl Policy {
    /// Whether the finding would not have denied in the chosen edition.
    pub(super) fn holds_back(&self, finding: &Finding<'_>) -> bool {
        let denied_before = finding.denies_by_shape && self.strictness != Strictness::Cautious;
        finding.edition > self.edition && !denied_before
    }

    /// Gives all guards one mode.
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
        match labels {
            // Any namespace may have a label that says "warn".
            NamespaceModes::Unreadable => mode.max(Mode::Warn),
            NamespaceModes::Known(_) => labels.of(namespace).unwrap_or(mode),
        }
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

    /// Whether a finding would deny if nothing spoke for the write.
    pub(super) fn is_grave(&self, finding: &Finding<'_>) -> bool {
        finding.impact != Impact::Advisory
            && (finding.evidence != Evidence::Doubtful || self.strictness == Strictness::Strict)
    }
}
