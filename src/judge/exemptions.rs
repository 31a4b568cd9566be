//! The exemptions of the config file, and the default ones.

use std::sync::LazyLock;

use jiff::civil::Date;
use serde::Deserialize;

use super::{RequestContext, Stage};
use crate::{
    api::{Api, Glob, Reason},
    finding::Finding,
    knowledge::HolderPattern,
};

/// The file has the format of the config file's `exemptions`.
pub const DEFAULT_EXEMPTIONS: &str = include_str!("default-exemptions.yaml");

/// Each default exemption has a test, so a parse error cannot leave this empty unnoticed.
static DEFAULTS: LazyLock<Vec<Exemption>> =
    LazyLock::new(|| serde_saphyr::from_str(DEFAULT_EXEMPTIONS).unwrap_or_default());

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
    /// The exemption holds through this day, in UTC.
    until: Option<Date>,
    /// The exemption holds only in a dry run, for faults that a CRD could fix.
    dry_run: bool,
    /// It holds only for the release that the writer's service account is named after.
    helm_job: bool,
}

/// The objects that a finding affects. A fault in a release or under a change to a CRD affects two objects,
/// and an exemption may name either.
#[derive(Default)]
pub(super) struct Affected<'a> {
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
    /// The default exemptions apply unless the config switches them off.
    pub(super) fn defaults() -> &'static [Self] {
        &DEFAULTS
    }

    /// Whether a default exemption names the user.
    pub fn is_deploy_tool(user: &str) -> bool {
        DEFAULTS
            .iter()
            .any(|exemption| allows_one_of(&exemption.users, &[user]))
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
        affected: &Affected<'_>,
        context: &RequestContext<'_>,
    ) -> bool {
        let is_dry_run = context.stage == Stage::DryRun && finding.a_crd_could_fix();
        let mut releases = affected.helm_releases.iter();
        (!self.dry_run || is_dry_run)
            && (!self.helm_job || releases.any(|name| context.is_by_helm_job(name)))
            && allows(&self.reasons, |reason| *reason == finding.reason())
            && allows_one_of(&self.users, &[context.user])
            && allows_one_of(&self.namespaces, &affected.namespaces)
            && allows_one_of(&self.helm_releases, &affected.helm_releases)
            && allows(&self.holders, |pattern| {
                affected.holders.iter().any(|api| pattern.matches(*api))
            })
            && allows(&self.apis, |api| api.borrowed().covers(finding.api()))
            && self.until.is_none_or(|last_day| context.today <= last_day)
    }
}
