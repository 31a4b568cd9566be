//! What a command can ask, and which detectors answer it.

use super::{Judge, Stage};
use crate::{
    api::Api,
    catalog::{Backed, Catalog, CrdChange, Kind, Transition},
    detect::{
        chart_crds,
        controllers::{self, Seen},
        crds::{self, FailedConversion},
        data_loss, dependents, fields, references, services, usage,
        version_usage::{self, Inspected},
        workloads,
    },
    document::Document,
    finding::{Finding, Impact, ServiceState},
    helm::Release,
    knowledge::RuleSet,
    rbac::Rights,
    references::Holder,
};

#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// An object is created or updated.
    Write(Holder<'a>, OldObject<'a>),
    /// A workload is written, or stands in the cluster, and its account has these rights.
    Workload(Holder<'a>, OldObject<'a>, Option<&'a Rights>),
    /// An object in a file: what the API server would refuse before any webhook hears of it.
    Manifest(Holder<'a>, Applier),
    /// A Helm command is about to run. The transition is the release's own.
    Release(&'a Release, &'a Transition<'a>),
    /// A Helm release is deployed. Is it ahead of its CRDs?
    Deployed(&'a Release, &'a Catalog),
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
    /// A kind has objects. Does a controller read them?
    Objects(&'a Kind, Seen<'a>),
    /// The Service of a conversion webhook or an APIService, in the cluster or in a file, is in this state.
    Service(Backed<'a>, ServiceState),
    /// kubectl or Argo CD may apply this CRD on the client.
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
            | Self::Workload(holder, ..)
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
            | Self::Deployed(..)
            | Self::Objects(..)
            | Self::Service(..) => None,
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
            Self::Write(holder, _) if let Some(release) = release => Box::new(
                of_references(holder, rules, catalog)
                    .chain(fields::unknown(holder, Some(release), catalog))
                    .chain(fields::refused_values(holder, release, catalog)),
            ),
            Self::Workload(holder, _, rights) => {
                let release = release.map(|release| (release, judge.context.namespace));
                let by_role =
                    rights.map(|it| workloads::missing_kinds(holder, it, release, rules, catalog));
                // A chart's own CRDs are compared in full.
                let has_crds = release.is_some_and(|(it, _)| it.all_crds().next().is_some());
                let by_label = workloads::later_label(holder, catalog).filter(|_| !has_crds);
                Box::new(by_role.into_iter().flatten().chain(by_label))
            }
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
                findings.extend(chart_crds::outdated(release, rules, catalog));
                findings.extend(workloads::new_minor_of_subchart(release, catalog));
                findings.extend(controllers::after_release(release, catalog));
                Box::new(findings.into_iter())
            }
            Self::Deployed(release, _) => {
                let objects = release.objects.iter().filter(|object| !object.is_hook());
                let lost = objects
                    .flat_map(move |it| fields::unknown(it.holder(), Some(release), catalog));
                let lost = lost.filter(|finding| finding.impact == Impact::Breaks);
                Box::new(
                    chart_crds::outdated(release, rules, catalog)
                        .into_iter()
                        .chain(lost),
                )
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
            Self::Objects(kind, seen) => {
                Box::new(controllers::in_cluster(kind, seen, catalog).into_iter())
            }
            Self::Service(backed, state) => {
                let is_write = matches!(judge.context.stage, Stage::Write | Stage::DryRun);
                Box::new(services::unavailable(backed, state, is_write, catalog).into_iter())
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
