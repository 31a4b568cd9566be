//! The exceptions that keep upgrades, rollbacks and uninstalls from getting stuck.

use super::{Excuse, Guard, Mode, OldObject, Question, Strictness, case::Case};
use crate::{
    api::Reason,
    catalog::CrdChange,
    finding::{Evidence, FIRST_EDITION, Fault, Finding, Held, Impact, InRelease},
    helm::{Deployer, HOOK, Operation},
    knowledge::Role,
};

impl<'a> Case<'a> {
    /// Why a grave finding must not deny here, whatever the administrator has set.
    pub fn excuse(&self, finding: &Finding<'a>) -> Option<Excuse> {
        if let Fault::StillReferenced(held, change) = &finding.fault
            && let Some(excuse) = self.for_dependent(held, change)
        {
            return Some(excuse);
        }
        if let Some(change) = self.change_behind(finding)
            && finding.reference().is_none()
            && let Some(excuse) = self.for_data_loss(finding, change)
        {
            return Some(excuse);
        }
        match self.in_release {
            Some(in_release) => self.at_the_record(finding, in_release),
            None => self.after_the_record(finding),
        }
    }

    /// With the Helm guard off, no record is read, and each object stands for itself.
    fn is_record_judged(&self) -> bool {
        self.mode_in(Guard::Helm, self.judge.circumstances.namespace) != Mode::Off
    }

    fn at_the_record(
        &self,
        finding: &Finding<'a>,
        InRelease { release, object }: InRelease<'a>,
    ) -> Option<Excuse> {
        if self.judge.circumstances.is_by_helm_job(&release.name) {
            return Some(Excuse::HelmJob);
        }
        if !self.is_record_judged() {
            return None;
        }
        let is_about_chart = matches!(
            finding.fault,
            Fault::MissingVersion(_) | Fault::NewFields(_)
        );
        // No hook brings deleted objects back.
        let may_be_mended =
            finding.a_crd_could_mend() && !matches!(finding.reason(), Reason::CrdDeleted);
        let is_old_unknown = matches!(self.question, Question::Write(_, OldObject::Unreadable))
            && finding.reference().is_some();
        if release.operation == Operation::Rollback {
            Some(Excuse::Rollback)
        } else if is_about_chart
            && release.workloads().next().is_none()
            && release.deployer != Deployer::FluxByDefault
        {
            Some(Excuse::NoWorkload)
        } else if is_about_chart && release.already_runs {
            Some(Excuse::AlreadyRuns)
        } else if may_be_mended && release.hook_may_write_crds() {
            Some(Excuse::HookMayWriteCrds)
        } else if release.has_allow_label && self.judge.config.policy.allow_overrides {
            Some(Excuse::AllowLabel)
        } else if may_be_mended && object.is_some_and(|object| object.is_hook()) {
            Some(Excuse::IsHook)
        } else if is_old_unknown && release.operation == Operation::Upgrade {
            Some(Excuse::MayBeOldFault)
        } else {
            self.for_inference(finding)
        }
    }

    /// One such finding in three is wrong, so it may cost no more than pasting some commands.
    fn for_inference(&self, finding: &Finding<'a>) -> Option<Excuse> {
        // The inference of the first edition is wrong one time in twelve, and denies for everyone.
        let is_weak = finding.evidence == Evidence::Inferred && finding.edition > FIRST_EDITION;
        if !is_weak || self.judge.config.policy.strictness != Strictness::Standard {
            None
        } else if self.judge.circumstances.is_by_controller() {
            Some(Excuse::NobodyToRunCommands)
        } else if !finding.remedy().is_safe_and_complete() {
            Some(Excuse::NoSafeRemedy)
        } else {
            None
        }
    }

    /// A denial halfway through a release leaves it `failed`. Whether its record was let through is
    /// not looked up, so that every replica gives the same answer: Helm gets no further otherwise.
    fn after_the_record(&self, finding: &Finding<'a>) -> Option<Excuse> {
        let (release, is_hook) = match self.question {
            Question::Write(holder, _) => {
                (holder.helm_release(), holder.annotation(HOOK).is_some())
            }
            _ => (self.change_behind(finding)?.helm_release.as_str(), false),
        };
        let circumstances = &self.judge.circumstances;
        if circumstances.is_by_helm_job(release) {
            return Some(Excuse::HelmJob);
        }
        let is_of_release = !release.is_empty() || is_hook;
        (is_of_release && circumstances.is_by_helm() && self.is_record_judged())
            .then_some(Excuse::HelmIsApplying)
    }

    /// For what a change does to the objects of the CRD's own kind.
    fn for_data_loss(&self, finding: &Finding<'a>, change: &CrdChange) -> Option<Excuse> {
        let circumstances = &self.judge.circumstances;
        if finding.impact == Impact::Refused {
            None
        } else if let Some(InRelease { release, .. }) = self.in_release {
            // Helm goes on to write the release's own objects, as the new chart has them.
            let holder = self.question.holder()?;
            (holder.helm_release() == release.name).then_some(Excuse::SameRelease)
        } else if change.after.is_some() {
            circumstances
                .is_by_operator()
                .then_some(Excuse::OperatorKeepsCrd)
        } else if change.has_owner || circumstances.is_by_garbage_collector() {
            Some(Excuse::CrdHasOwner)
        } else {
            (!change.helm_release.is_empty()).then_some(Excuse::Uninstall)
        }
    }

    fn for_dependent(&self, held: &Held<'a>, change: &CrdChange) -> Option<Excuse> {
        let (holder, role) = (held.holder, held.reference.role);
        let is_delete = change.after.is_none();
        if change.brings_newer_version() {
            Some(Excuse::BringsNewerVersion)
        } else if is_delete
            && (change.has_owner || self.judge.circumstances.is_by_garbage_collector())
        {
            Some(Excuse::CrdHasOwner)
        } else if self.has_controller() {
            Some(Excuse::HolderHasController)
        } else if !change.helm_release.is_empty() && holder.helm_release() == change.helm_release {
            // Helm changes and deletes CRDs before it gets to the release's custom resources.
            Some(Excuse::SameRelease)
        } else if is_delete
            && (role == Role::Requirement || holder.api.group == change.before.group)
        {
            Some(Excuse::Uninstall)
        } else if is_delete && role == Role::Owner {
            Some(Excuse::GoesWithOwner)
        } else {
            None
        }
    }
}
