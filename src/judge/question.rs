//! What a command can ask, and which detectors answer it.

use super::{Judge, Stage};
use crate::{
    api::Api,
    catalog::{Catalog, CrdChange, Kind, Transition},
    detect::{
        chart_crds,
        crds::{self, FailedConversion},
        data_loss, dependents, fields, references, usage,
        version_usage::{self, Inspected},
    },
    document::Document,
    finding::Finding,
    helm::Release,
    knowledge::RuleSet,
    references::Holder,
};

#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// An object is created or updated.
    Write(Holder<'a>, OldObject<'a>),
    /// An object in a file: what the API server would refuse before any webhook hears of it.
    Manifest(Holder<'a>, Applier),
    /// A Helm command is about to run. The transition is the release's own.
    Release(&'a Release, &'a Transition<'a>),
    /// A CRD is updated or deleted.
    CrdChange(&'a CrdChange),
    /// An object of the very kind whose CRD changes, with a Helm release or by itself.
    Stored(
        Holder<'a>,
        &'a CrdChange,
        &'a Transition<'a>,
        Option<&'a Release>,
    ),
    /// An object stands in the cluster while CRDs change, by themselves or with a Helm release.
    Dependent(Holder<'a>, &'a Transition<'a>, Option<&'a Release>),
    /// An object stands in the cluster. With a catalog: as if the cluster served that instead.
    Standing(Holder<'a>, Option<&'a Catalog>),
    /// A CRD stands in the cluster, and these versions of it could not be read.
    StandingCrd(&'a Kind, &'a [FailedConversion]),
    /// A CRD, in the cluster or in a file, names a Service for its conversion that does not exist.
    MissingService(&'a Kind),
    /// Argo CD applies this CRD on the client.
    ClientSideApply(&'a Kind, Holder<'a>),
    /// Does this object depend on that API?
    Usage(Holder<'a>, Api<&'a str>),
    /// Which versions does this use, and does that matter?
    VersionUsages(Inspected<'a>, UsageFilter<'a>),
}

/// Which uses of versions matter.
#[derive(Clone, Copy)]
pub enum UsageFilter<'a> {
    /// Selects versions that are gone or going. A catalog stands in for what the cluster serves.
    Going(Option<&'a Catalog>),
    /// Selects the uses of this API.
    Using(Api<&'a str>),
}

/// What will send a manifest to the API server.
#[derive(Clone, Copy, PartialEq)]
pub enum Applier {
    Kubectl,
    /// It is part of a release, which is asked about too.
    Helm,
}

/// What a write replaces.
#[derive(Clone, Copy)]
pub enum OldObject<'a> {
    Absent,
    /// The JSON is only parsed for a denial.
    Json(&'a str),
    Parsed(&'a Document),
    Unreadable,
}

pub(super) type Findings<'a> = Box<dyn Iterator<Item = Finding<'a>> + 'a>;

impl<'a> Question<'a> {
    pub(super) fn holder(self) -> Option<Holder<'a>> {
        match self {
            Self::Write(holder, _)
            | Self::Manifest(holder, _)
            | Self::Dependent(holder, ..)
            | Self::Stored(holder, ..)
            | Self::Standing(holder, _)
            | Self::ClientSideApply(_, holder)
            | Self::Usage(holder, _) => Some(holder),
            Self::VersionUsages(inspected, _) => Some(inspected.holder()),
            Self::Release(..)
            | Self::CrdChange(_)
            | Self::StandingCrd(..)
            | Self::MissingService(_) => None,
        }
    }

    /// Runs the detectors. A new one is added here. A release's objects and the CRDs of its manifest
    /// are asked about one by one, each with its own question and that `release`.
    pub(super) fn findings(
        self,
        judge: Judge<'a>,
        catalog: &'a Catalog,
        release: Option<&'a Release>,
    ) -> Findings<'a> {
        let rules = &judge.config.rules;
        match self {
            // The API server drops unknown fields before it asks a webhook, so only a record shows them.
            Self::Write(holder, _) if release.is_some() => Box::new(
                of_references(holder, rules, catalog)
                    .chain(fields::unknown(holder, release, catalog)),
            ),
            Self::Write(holder, _) | Self::Standing(holder, _) => {
                Box::new(of_references(holder, rules, catalog))
            }
            Self::Manifest(holder, applier) => {
                let mut findings = Vec::from_iter(references::own_type(holder, rules, catalog));
                if applier == Applier::Kubectl {
                    findings.extend(fields::unknown(holder, None, catalog));
                }
                Box::new(findings.into_iter())
            }
            Self::Release(release, transition) => {
                let mut findings =
                    chart_crds::needed_deletions(release, &transition.changes, rules, catalog);
                findings.extend(chart_crds::missing_versions(release, rules, catalog));
                findings.extend(chart_crds::new_fields(release, catalog));
                Box::new(findings.into_iter())
            }
            Self::CrdChange(change) => {
                let mut findings = crds::refusals(change, catalog);
                findings.extend(data_loss::of_count(change, catalog));
                findings.extend(crds::downgrade(change, catalog));
                // For a real write, the dependents themselves are asked about.
                if matches!(judge.context.stage, Stage::Preview | Stage::Audit) {
                    findings.extend(crds::lost_versions(change, catalog));
                }
                Box::new(findings.into_iter())
            }
            Self::Stored(holder, change, transition, _) => {
                let mut findings = data_loss::values(holder, change, release, catalog);
                findings.extend(version_usage::cut_off(holder, transition.before, catalog));
                Box::new(findings.into_iter())
            }
            Self::Dependent(holder, transition, _) => {
                Box::new(dependents::newly_broken(holder, rules, transition))
            }
            Self::StandingCrd(kind, failures) => {
                Box::new(crds::standing(kind, failures, catalog).into_iter())
            }
            Self::MissingService(kind) => {
                Box::new(crds::missing_service(kind, catalog).into_iter())
            }
            Self::ClientSideApply(kind, crd) => {
                Box::new(crds::too_large_to_apply(kind, crd, catalog).into_iter())
            }
            Self::Usage(holder, api) => Box::new(usage::uses_of(api, holder, rules, catalog)),
            Self::VersionUsages(inspected, UsageFilter::Going(_)) => {
                Box::new(version_usage::going(inspected, &judge.view.catalog, catalog).into_iter())
            }
            Self::VersionUsages(inspected, UsageFilter::Using(api)) => {
                Box::new(version_usage::uses_of(api, inspected, catalog).into_iter())
            }
        }
    }
}

fn of_references<'a>(
    holder: Holder<'a>,
    rules: &'a RuleSet,
    catalog: &'a Catalog,
) -> impl Iterator<Item = Finding<'a>> {
    references::malformed_overrides(holder, rules, catalog)
        .chain(references::unresolved(holder, rules, catalog))
}
