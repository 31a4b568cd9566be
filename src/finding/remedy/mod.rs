//! What mends a finding, as data. `report` puts it into words and commands.
//!
//! A remedy is worked out only when it is asked for, since that costs far more than finding a fault.

mod chart;
mod migration;
mod reference;
mod rewrite;

use super::{CrdFault, Fault, Finding};
use crate::{
    api::{Api, Reason},
    catalog::Kind,
    knowledge::Role,
};
pub use chart::{ChartFile, Hazard};
pub use migration::{Migration, Way};
pub use reference::suggestion;
pub use rewrite::{Edit, Rewrite};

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
    Migrate(Migration<'a>),
    KeepField(&'static str),
    ApplyChartFile(ChartFile<'a>),

    // Before a change to a CRD.
    UpgradeWorkloadFirst,
    /// To this version.
    MoveReferenceFirst(&'a str),
    RemoveReferenceFirst,
    ChangeBeforeItGoes,

    // Things to find out.
    FindUsers(Api<&'a str>),
    InspectApiServices,
    InspectApiResources,
}

impl Finding<'_> {
    /// What mends it.
    pub fn remedy(&self) -> Remedy<'_> {
        if let Some(file) = self.supplying_chart_file() {
            return Remedy::ApplyChartFile(file);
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
            Fault::Crd(kind, version, fault) => match fault {
                CrdFault::DropsStoredVersion(change) => {
                    Remedy::Migrate(Migration::ahead_of(change, kind))
                }
                CrdFault::DropsServedVersion => Remedy::FindUsers(kind.at(version)),
                CrdFault::ChangesFixedField(field) => Remedy::KeepField(field),
                CrdFault::StaleStoredVersion => {
                    Remedy::Migrate(Migration::to_storage_version(kind))
                }
                CrdFault::ConversionFailing(_) => Remedy::MendConversionWebhook,
            },
            Fault::MissingVersion(missing) => {
                Remedy::ApplyChartFile(ChartFile::new(missing.file, missing.release, self.catalog))
            }
        }
    }

    /// The chart's own copy of the CRD that a reference lacks, which is better than general advice.
    fn supplying_chart_file(&self) -> Option<ChartFile<'_>> {
        let release = self.in_release?.release;
        let is_absent = matches!(
            self.reason(),
            Reason::GroupNotServed | Reason::KindNotServed | Reason::VersionNotServed
        );
        let file = release.supplier(self.api()).filter(|_| is_absent)?;
        Some(ChartFile::new(file, release, self.catalog))
    }
}

impl Remedy<'_> {
    /// Whether running its commands mends the fault, and can do no harm.
    pub fn is_safe_and_complete(&self) -> bool {
        matches!(self, Self::ApplyChartFile(file) if file.hazard.is_none() && file.migrations.is_empty())
    }
}
