//! What the administrator has decided: modes and exemptions.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{
    api::{Api, Glob, Reason},
    references::HolderPattern,
};

pub const MODE_LABEL: &str = "gvkguard.io/mode";

/// These apply many things in no fixed order, and Flux applies nothing of a stage that has one denial.
const GITOPS_AND_RESTORE_USERS: [&str; 7] = [
    "system:serviceaccount:flux-system:kustomize-controller",
    "system:serviceaccount:flux-system:helm-controller",
    "system:serviceaccount:argocd:*argocd-application-controller",
    "system:serviceaccount:openshift-gitops:*argocd-application-controller",
    "system:serviceaccount:kube-system:argocd-manager",
    "system:serviceaccount:velero:velero",
    "system:serviceaccount:velero:velero-server",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    Enforce,
    Warn,
    Off,
}

impl Mode {
    pub fn from_label(value: &str) -> Option<Self> {
        clap::ValueEnum::from_str(value, false).ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    References,
    Helm,
    Crds,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GuardModes {
    pub references: Option<Mode>,
    pub helm: Option<Mode>,
    pub crds: Option<Mode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Verdict {
    Deny,
    /// A denial that became a warning.
    Lenient(Leniency),
    Warn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Leniency {
    Exempt,
    WarnMode,
    Unconfirmed,
    OldFault,
    ControllersWrite,
    /// One of a guard's own exceptions, in words that follow "allowed:".
    Because(&'static str),
}

impl Verdict {
    /// Whether only the administrator's settings stand between this and a denial.
    pub fn would_deny(self) -> bool {
        matches!(
            self,
            Self::Deny | Self::Lenient(Leniency::Exempt | Leniency::WarnMode)
        )
    }
}

/// Every part that is given must match; within a part, any item may.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Exemption {
    users: Option<Vec<Glob>>,
    namespaces: Option<Vec<Glob>>,
    holders: Option<Vec<HolderPattern>>,
    helm_releases: Option<Vec<Glob>>,
    apis: Option<Vec<Api>>,
    reasons: Option<Vec<Reason>>,
    /// The last day, in UTC.
    until: Option<Date>,
}

impl Exemption {
    pub fn for_gitops() -> Self {
        let users = GITOPS_AND_RESTORE_USERS
            .map(|user| Glob::from(user.to_owned()))
            .into();
        Self {
            users: Some(users),
            reasons: Some(vec![Reason::GroupNotServed]),
            ..Self::default()
        }
    }

    pub fn names_nothing(&self) -> bool {
        [&self.users, &self.namespaces, &self.helm_releases]
            .iter()
            .all(|part| part.is_none())
            && self.holders.is_none()
            && self.apis.is_none()
            && self.reasons.is_none()
    }

    fn covers(&self, denial: &Denial<'_>, circumstances: &Circumstances<'_>) -> bool {
        fn any<T>(part: &Option<Vec<T>>, matches: impl Fn(&T) -> bool) -> bool {
            part.as_ref().is_none_or(|items| items.iter().any(matches))
        }
        let names = |part, name: &str| {
            any(part, |pattern: &Glob| {
                !name.is_empty() && pattern.matches(name)
            })
        };
        any(&self.reasons, |reason| *reason == denial.reason)
            && names(&self.users, circumstances.user)
            && names(&self.namespaces, circumstances.namespace)
            && names(&self.helm_releases, denial.helm_release)
            && any(&self.holders, |holder| holder.matches(denial.holder))
            && any(&self.apis, |api| api.borrowed().covers(denial.api))
            && self
                .until
                .is_none_or(|last_day| circumstances.today <= last_day)
    }
}

/// What is known of a write, beyond its object.
#[derive(Clone, Copy, Debug, Default)]
pub struct Circumstances<'a> {
    /// Empty for an administrator in general.
    pub user: &'a str,
    pub namespace: &'a str,
    pub namespace_mode: Option<Mode>,
    pub today: Date,
    /// The API server could not be asked whether the catalog is current.
    pub unconfirmed: bool,
}

impl Circumstances<'_> {
    pub fn is_by_controller(&self) -> bool {
        // k3s and OpenShift give their human administrator a system name.
        let is_person = matches!(
            self.user,
            "system:admin" | "system:anonymous" | "system:unsecured"
        );
        (self.user.starts_with("system:") || self.user.starts_with("eks:")) && !is_person
    }
}

/// A finding that denies, unless the policy says otherwise.
pub struct Denial<'a> {
    pub guard: Guard,
    pub holder: Api<&'a str>,
    pub helm_release: &'a str,
    pub api: Api<&'a str>,
    pub reason: Reason,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub mode: Mode,
    pub guards: GuardModes,
    pub exemptions: Vec<Exemption>,
    /// Whether labels and annotations may loosen anything.
    pub allow_overrides: bool,
}

impl Policy {
    pub fn mode(&self, guard: Guard, namespace_mode: Option<Mode>) -> Mode {
        let of_guard = match guard {
            Guard::References => self.guards.references,
            Guard::Helm => self.guards.helm,
            Guard::Crds => self.guards.crds,
        };
        namespace_mode
            .filter(|_| self.allow_overrides)
            .or(of_guard)
            .unwrap_or(self.mode)
    }

    pub fn set_all_modes(&mut self, mode: Mode) {
        (self.mode, self.guards) = (mode, GuardModes::default());
    }

    pub fn exempts(&self, denial: &Denial<'_>, circumstances: &Circumstances<'_>) -> bool {
        self.exemptions
            .iter()
            .any(|exemption| exemption.covers(denial, circumstances))
    }

    pub fn decide(&self, denial: &Denial<'_>, circumstances: &Circumstances<'_>) -> Verdict {
        let new_crd_could_overturn = !matches!(denial.reason, Reason::Removed | Reason::Malformed);
        if circumstances.unconfirmed && new_crd_could_overturn {
            Verdict::Lenient(Leniency::Unconfirmed)
        } else if self.exempts(denial, circumstances) {
            Verdict::Lenient(Leniency::Exempt)
        } else if self.mode(denial.guard, circumstances.namespace_mode) != Mode::Enforce {
            Verdict::Lenient(Leniency::WarnMode)
        } else {
            Verdict::Deny
        }
    }
}
