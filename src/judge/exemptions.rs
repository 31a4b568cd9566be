//! The exemptions of the config file, and the built-in ones.

use jiff::civil::Date;
use serde::Deserialize;

use super::{Circumstances, Stage};
use crate::{
    api::{Api, Glob, Reason},
    finding::Finding,
    knowledge::HolderPattern,
};

/// These apply many things in no fixed order, and Flux applies nothing of a stage that has one denial.
const GITOPS_AND_RESTORE_USERS: [&str; 8] = [
    "system:serviceaccount:flux-system:kustomize-controller",
    "system:serviceaccount:flux-system:helm-controller",
    "system:serviceaccount:argocd:*argocd-application-controller",
    "system:serviceaccount:openshift-gitops:*argocd-application-controller",
    "system:serviceaccount:kube-system:argocd-manager",
    "system:serviceaccount:velero:velero",
    "system:serviceaccount:velero:velero-server",
    "system:serviceaccount:openshift-adp:velero",
];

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
    /// It holds only in a dry run, for what a CRD could mend.
    #[serde(skip)]
    is_for_dry_runs: bool,
}

/// Whom a finding falls on. A fault in a release or under a change to a CRD falls on two objects,
/// and an exemption may name either.
#[derive(Default)]
pub(super) struct Parties<'a> {
    pub holders: Vec<Api<&'a str>>,
    pub namespaces: Vec<&'a str>,
    pub helm_releases: Vec<&'a str>,
}

fn allows<T>(part: &Option<Vec<T>>, matches: impl Fn(&T) -> bool) -> bool {
    part.as_ref().is_none_or(|items| items.iter().any(matches))
}

fn allows_one_of(part: &Option<Vec<Glob>>, names: &[&str]) -> bool {
    allows(part, |pattern| {
        names
            .iter()
            .any(|name| !name.is_empty() && pattern.matches(name))
    })
}

impl Exemption {
    /// GitOps and restore tools may be early, but not wrong.
    pub fn built_in() -> [Self; 2] {
        let users = GITOPS_AND_RESTORE_USERS.map(|user| Glob::from(user.to_owned()));
        let of_tools = Self {
            users: Some(users.into()),
            ..Self::default()
        };
        [
            Self {
                reasons: Some(vec![Reason::GroupNotServed]),
                ..of_tools.clone()
            },
            // They rehearse a whole stage first, in which no CRD is stored.
            Self {
                is_for_dry_runs: true,
                ..of_tools
            },
        ]
    }

    /// Whether it would exempt every write.
    pub fn names_nothing(&self) -> bool {
        self.users.is_none()
            && self.namespaces.is_none()
            && self.helm_releases.is_none()
            && self.holders.is_none()
            && self.apis.is_none()
            && self.reasons.is_none()
    }

    /// Whether it turns this denial into a warning.
    pub(super) fn covers(
        &self,
        finding: &Finding<'_>,
        parties: &Parties<'_>,
        circumstances: &Circumstances<'_>,
    ) -> bool {
        let is_rehearsal = circumstances.stage == Stage::DryRun && finding.a_crd_could_mend();
        (is_rehearsal || !self.is_for_dry_runs)
            && allows(&self.reasons, |reason| *reason == finding.reason())
            && allows_one_of(&self.users, &[circumstances.user])
            && allows_one_of(&self.namespaces, &parties.namespaces)
            && allows_one_of(&self.helm_releases, &parties.helm_releases)
            && allows(&self.holders, |pattern| {
                parties.holders.iter().any(|api| pattern.matches(*api))
            })
            && allows(&self.apis, |api| api.borrowed().covers(finding.api()))
            && self
                .until
                .is_none_or(|last_day| circumstances.today <= last_day)
    }
}
