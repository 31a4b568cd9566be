//! What mends a finding, as data. `report` puts it into words and commands.
//!
//! A remedy is worked out only when it is asked for, since that costs far more than finding a fault.

mod chart;
mod reference;
mod rewrite;
mod safe_edit;
mod version_usage;

use super::{CrdFault, Fault, Finding, InRelease, ServiceState, Sign, Unresolved};
use crate::{
    api::{Api, Reason},
    catalog::{
        ApiService, Kind, Reading,
        fields::{Misfit, UnknownField},
        suggest::nearest,
    },
    document::Node,
    helm::Release,
    knowledge::Role,
    references::Holder,
};
pub use chart::{ChartCrds, Hazard, is_safe_for_kubectl};
pub use reference::suggestion;
pub use rewrite::{Edit, Rewrite};
pub use safe_edit::SafeEdit;

/// The next step.
pub enum Remedy<'a> {
    // Edits to the holder.
    Write(Rewrite),
    /// The edit rests on a likely typo.
    MaybeWrite(Rewrite),
    /// The first remedy, unless a kind of the same name in another group was meant.
    OrOtherGroup(Box<Remedy<'a>>, &'a str, Rewrite),
    /// The edit, or else the other remedy.
    WriteOrElse(Rewrite, Box<Remedy<'a>>),

    /// The key is a slip for this one.
    RenameField(&'a str),

    // Changes to the holder that somebody has to think about.
    RemoveReference,
    CheckSpelling,
    CheckSpellingAndGroup,
    /// Leave only this in the group.
    SplitGroup(&'a str),
    ReferAnotherWay,
    NameScalableKind,
    NameOneOf(&'a [Api]),
    UseOneOfForms(&'a [String]),
    UseGrammar,
    PlanForSuccessor,
    RunNewerWorkload,

    // Changes to the cluster.
    UpgradeKubernetes,
    /// The CRDs of this group.
    InstallGroup(&'a str),
    InstallGroupOrCheckSpelling(&'a str),
    /// One more kind of this group.
    InstallKind(&'a str),
    /// This version of the group.
    InstallVersion(&'a str),
    /// To a release that has this version.
    UpgradeCrd(&'a Kind, &'a str),
    /// The workload asks for this version, which the CRD has left behind.
    NewerWorkloadOrOlderCrd(&'a Kind, &'a str),
    ServeSomeVersion(&'a Kind),
    MendCaBundle,
    MendCrd(&'a Kind),
    MendConversionWebhook,
    UpgradeProvider,
    /// With a version whose entries in `managedFields` move only if it is named.
    Migrate(&'a Kind, Option<&'a str>),
    /// The CRD drops a stored version. With a release, somebody runs Helm to apply it.
    ApplyInSteps(Option<&'a Release>),
    KeepField(&'static str),
    UpgradeChartCrds(ChartCrds<'a>),
    /// The record does not show the CRDs, which may be in a subchart.
    UpgradeSubchartCrds(&'a Release),
    /// Install the CRDs that came with a workload. The annotation can name this API if the workload does without it.
    ApplyWorkloadCrds(Option<Api<&'a str>>),
    UpgradeCrdOrRemoveField,
    /// Helm leaves a CRD in place that has this annotation.
    AnnotateToKeep(&'a Kind),
    CreateConversionService,
    RemoveConversionOrKeepService,
    MendApiService(&'a ApiService, ServiceState),
    /// With the kind that has taken the place of the first.
    MoveObjects(&'a Kind, Option<&'a Kind>),
    ApplyOnTheServer,

    // Before a change to a CRD.
    UpgradeWorkloadFirst,
    /// To this version.
    MoveReferenceFirst(&'a str),
    RemoveReferenceFirst,
    ChangeBeforeItGoes,
    MoveValueFirst,
    FitValueFirst,
    KeepNewerCrd,
    KeepCrdOrDeleteObjects(&'a Kind),
    GrantList(&'a Kind),
    TryAgain,

    // For a version that lives on, each with the API to move to, if there is one.
    UpgradeReleaseFirst(Option<Api<&'a str>>),
    /// Only the record can tell whether the release has moved already.
    UpgradeReleaseOrReadRecords(Option<Api<&'a str>>),
    MoveWriter(Option<Api<&'a str>>),
    /// With the release's namespace and name.
    MendRelease(&'a str, &'a str),

    // Things to find out.
    FindUsers(Api<&'a str>),
    FindUsersOfFields,
    FindClient,
    InspectApiServices,
    InspectApiResources,
}

impl Finding<'_> {
    /// What mends it.
    pub fn remedy(&self) -> Remedy<'_> {
        if let Some(file) = self.supplying_chart_file() {
            return Remedy::UpgradeChartCrds(file);
        }
        if let Some(release) = self.release_that_may_hide_the_crd() {
            return Remedy::UpgradeSubchartCrds(release);
        }
        match &self.fault {
            Fault::Unresolved(held, why) => reference::remedy(&held.reference, why, self.catalog),
            Fault::StillReferenced(held, _) if held.reference.role == Role::Requirement => {
                Remedy::UpgradeWorkloadFirst
            }
            Fault::StillReferenced(_, change) => {
                match change.after.as_ref().and_then(|after| after.best_version()) {
                    Some(version) => Remedy::MoveReferenceFirst(version),
                    None => Remedy::RemoveReferenceFirst,
                }
            }
            Fault::InUse(..) => Remedy::ChangeBeforeItGoes,
            Fault::UsesVersion(usage)
                if let Some(kind) = &usage.breaks_apply_in
                    && !usage.strands_release =>
            {
                let version = self.api().version;
                let moves_by_itself =
                    kind.is_superseded(version) || kind.serving(version).is_none();
                match kind.stored_versions().any(|stored| stored == version) {
                    true => self.apply_in_steps(),
                    false => Remedy::Migrate(kind, (!moves_by_itself).then_some(version)),
                }
            }
            Fault::UsesVersion(usage) => version_usage::remedy(usage, self.catalog),
            Fault::UnknownField(holder, unknown) => self.for_unknown_field(*holder, *unknown),
            Fault::FieldInUse(.., Misfit::Dropped | Misfit::Type(_)) => Remedy::MoveValueFirst,
            Fault::FieldInUse(..) => Remedy::FitValueFirst,
            Fault::RefusedValue(holder, value) => self
                .upgrade_supplier_of(*holder, *value)
                .unwrap_or(Remedy::UpgradeCrdOrRemoveField),
            Fault::OutdatedCrds(crds) => {
                Remedy::UpgradeChartCrds(ChartCrds::new(&crds.files, crds.release, self.catalog))
            }
            Fault::AheadOfCrds(.., api, sign) => {
                Remedy::ApplyWorkloadCrds(matches!(sign, Sign::Role).then_some(*api))
            }
            Fault::ApiService(api_service, state) => Remedy::MendApiService(api_service, *state),
            Fault::Crd(kind, version, fault) => match fault {
                CrdFault::DropsStoredVersion => self.apply_in_steps(),
                CrdFault::DropsServedVersion => Remedy::FindUsers(kind.at(version)),
                CrdFault::ChangesFixedField(field) => Remedy::KeepField(field),
                CrdFault::StaleStoredVersion => Remedy::Migrate(kind, None),
                CrdFault::ConversionFailing(_) => Remedy::MendConversionWebhook,
                CrdFault::ConversionService(_, ServiceState::BeingDeleted) => {
                    Remedy::RemoveConversionOrKeepService
                }
                CrdFault::ConversionService(..) => Remedy::CreateConversionService,
                CrdFault::NoController(successor) => Remedy::MoveObjects(kind, *successor),
                CrdFault::DeletesObjects(_)
                | CrdFault::LeavesRelease
                | CrdFault::ObjectsUnread(_)
                    if self.in_release.is_some() && self.reason() == Reason::CrdDeleted =>
                {
                    Remedy::AnnotateToKeep(kind)
                }
                CrdFault::DeletesObjects(_) | CrdFault::LeavesRelease => {
                    Remedy::KeepCrdOrDeleteObjects(kind)
                }
                CrdFault::ObjectsUnread(change) => match change.count.reading {
                    Reading::Forbidden => Remedy::GrantList(kind),
                    Reading::Failed(_) => Remedy::TryAgain,
                    Reading::NotTried | Reading::Whole => Remedy::FindUsersOfFields,
                },
                CrdFault::DropsManyFields(_)
                | CrdFault::DropsNewestVersion
                | CrdFault::LowersRelease(_) => Remedy::KeepNewerCrd,
                CrdFault::TooLargeToApply(_) => Remedy::ApplyOnTheServer,
            },
            Fault::MissingVersion(missing) => Remedy::UpgradeChartCrds(ChartCrds::new(
                &[missing.file],
                missing.release,
                self.catalog,
            )),
        }
    }

    /// A field that the chart's own CRD has is no typo, however near another it is.
    fn for_unknown_field<'s>(
        &'s self,
        holder: Holder<'s>,
        unknown: UnknownField<'s>,
    ) -> Remedy<'s> {
        if let Some(remedy) = self.upgrade_supplier_of(holder, unknown.node) {
            return remedy;
        }
        let map = unknown.node.parent();
        let unused = unknown
            .parent
            .names()
            .filter(|name| map.is_none_or(|map| map.get(name).is_none()));
        nearest(unknown.node.key(), unused)
            .map_or(Remedy::UpgradeCrdOrRemoveField, Remedy::RenameField)
    }

    fn upgrade_supplier_of(&self, holder: Holder<'_>, field: Node<'_>) -> Option<Remedy<'_>> {
        let release = self.in_release?.release;
        let file = release.supplier_of_field(holder, field)?;
        Some(Remedy::UpgradeChartCrds(ChartCrds::new(
            &[file],
            release,
            self.catalog,
        )))
    }

    /// What a newer CRD of a subchart may have is no typo either.
    fn release_that_may_hide_the_crd(&self) -> Option<&Release> {
        let InRelease { release, .. } = self.in_release?;
        let api = self.api();
        let kinds = match &self.fault {
            Fault::UnknownField(..) => self.catalog.kinds(api.group, api.kind),
            Fault::AheadOfCrds(.., Sign::Role | Sign::NewMinor) => self.catalog.kinds_in(api.group),
            Fault::Unresolved(_, Unresolved::KindNotServed)
                if self.catalog.kinds_called(api.kind).is_empty() =>
            {
                self.catalog.kinds_in(api.group)
            }
            _ => return None,
        };
        kinds
            .iter()
            .any(|kind| release.may_hide_crd_of(kind))
            .then_some(release)
    }

    /// The chart's own copy of the CRD that a reference lacks, which is better than general advice.
    fn supplying_chart_file(&self) -> Option<ChartCrds<'_>> {
        let release = self.in_release?.release;
        let is_absent = matches!(
            self.reason(),
            Reason::GroupNotServed | Reason::KindNotServed | Reason::VersionNotServed
        );
        let file = release.supplier(self.api()).filter(|_| is_absent)?;
        Some(ChartCrds::new(&[file], release, self.catalog))
    }

    fn apply_in_steps(&self) -> Remedy<'_> {
        let release = self.in_release.map(|within| within.release);
        Remedy::ApplyInSteps(release.filter(|release| !release.deployer.is_flux()))
    }
}
