//! When a finding only warns, whatever anybody has set.

use super::{
    Allowance, Exemption, Freshness, Guard, Judge, Mode, OldObject, Question, Stage, case::Case,
};
use crate::{
    catalog::{CrdChange, VERSION_LABEL},
    document::{Node, json},
    finding::{Evidence, Fault, FaultyApis, Finding},
    helm::{self, HOOK, Operation},
    knowledge::Role,
    references::{Holder, is_scaled_to_zero},
};

/// These operators update their own CRDs as they start, and a denial stops the cluster's network from
/// changing. Cilium's operator exits before it hands out addresses (`createCRDs` in
/// pkg/k8s/apis/cilium.io/client of cilium/cilium), and Tigera's stops reconciling Calico (`updateCRDs` in
/// pkg/controller/installation of tigera/operator).
const NETWORK_OPERATORS: [&str; 2] = ["cilium-operator", "tigera-operator"];

impl<'a> Case<'a> {
    /// Whether the CRD goes with its owner, or the platform that manages it changes it.
    pub fn is_managed(&self, change: &CrdChange) -> bool {
        let writer = &self.judge.context;
        let is_platforms = change.before.platform_mark().is_some() && !change.has_new_writer;
        // A tool that deploys what people give it is neither an owner nor the platform.
        let is_by_program = writer.is_by_controller()
            && self.in_release.is_none()
            && !Exemption::is_deploy_tool(writer.user);
        let is_by_network_operator = writer
            .service_account()
            .is_some_and(|(_, name)| NETWORK_OPERATORS.contains(&name));
        let goes_with_owner =
            !change.owners.is_empty() && change.are_owners_gone.unwrap_or(is_by_program);
        match change.after {
            None => goes_with_owner || is_by_program && is_platforms,
            Some(_) => is_by_program && (is_platforms || is_by_network_operator),
        }
    }

    /// The first of the five allowances that applies.
    pub fn allowance(&self, finding: &Finding<'a>) -> Option<Allowance> {
        if matches!(self.question, Question::Deployed(..)) {
            None
        } else if self.was_so_before(finding) {
            Some(Allowance::SoBefore)
        } else if self.could_nobody_act(finding) {
            Some(Allowance::NobodyCouldAct)
        } else if self.is_under_way(finding) {
            Some(Allowance::UnderWay)
        } else if self.may_be_fixed(finding) {
            Some(Allowance::MayBeFixed)
        } else if self.is_unconfirmed(finding) {
            Some(Allowance::Unconfirmed)
        } else {
            None
        }
    }

    fn was_so_before(&self, finding: &Finding<'a>) -> bool {
        match (self.question, &finding.fault) {
            _ if finding.evidence == Evidence::Inferred || finding.is_about_old_crds() => {
                self.in_release.is_some_and(|it| it.release.already_runs)
            }
            (Question::Write(holder, old), Fault::Unresolved(..)) => self
                .old_faults
                .get_or_init(|| self.faults_of_old(holder, old))
                .include(finding),
            _ => false,
        }
    }

    /// A weak sign of old CRDs is told when the program changes, and `audit` keeps it in view.
    pub fn was_told_before(&self, finding: &Finding<'a>) -> bool {
        if !finding.is_about_old_crds() || finding.evidence != Evidence::Doubtful {
            return false;
        }
        if let Some(within) = self.in_release {
            return within.release.already_runs && within.release.workloads().next().is_some();
        }
        let Question::Workload(holder, old, _) = self.question else {
            return false;
        };
        let is_unchanged = |old: Node<'_>| {
            let label = ["metadata", "labels", VERSION_LABEL];
            helm::images_of(old) == helm::images_of(holder.root)
                && old.text_at(&label) == holder.root.text_at(&label)
                && !is_scaled_to_zero(old)
        };
        matches!(old, OldObject::Json(text) if json::parse(text).is_ok_and(|it| is_unchanged(it.root())))
            || self.is_by_release(holder, old) && self.is_record_judged()
    }

    fn faults_of_old(&self, holder: Holder<'a>, old: OldObject<'a>) -> FaultyApis {
        let parsed;
        let root = match old {
            OldObject::Parsed(old) => old.root(),
            OldObject::Json(text) if let Ok(old) = json::parse(text) => {
                parsed = old;
                parsed.root()
            }
            _ => return FaultyApis::default(),
        };
        Question::Write(Holder { root, ..holder }, OldObject::Absent)
            .findings(self.judge, self.catalog, None)
            .filter(|finding| self.judge.config.policy.is_enough_to_deny(finding))
            .collect()
    }

    /// A controller that is refused retries for ever, and nobody reads why.
    fn could_nobody_act(&self, finding: &Finding<'a>) -> bool {
        let has_controller =
            |holder: Holder<'_>| *self.has_controller.get_or_init(|| holder.has_controller());
        match self.question {
            Question::Write(holder, _) | Question::Workload(holder, ..) => {
                let is_owner = finding.role() == Some(Role::Owner);
                self.judge.context.is_by_controller() && (is_owner || has_controller(holder))
            }
            Question::Dependent(holder, ..) if has_controller(holder) => true,
            _ => self
                .change_behind(finding)
                .is_some_and(|change| self.is_managed(change)),
        }
    }

    /// With the Helm guard off, no record is read, and each object stands for itself.
    fn is_record_judged(&self) -> bool {
        self.mode_in(Guard::Helm, self.judge.context.namespace) != Mode::Off
    }

    /// A denial halfway would leave a release `failed`, or an uninstall unfinished.
    fn is_under_way(&self, finding: &Finding<'a>) -> bool {
        if let Some(within) = self.in_release {
            return within.release.operation == Operation::Rollback && self.is_record_judged();
        }
        match (self.question, self.change_behind(finding)) {
            (Question::Write(holder, old), _) => *self.is_write_under_way.get_or_init(|| {
                self.is_by_release(holder, old) && self.is_record_judged()
                    || self.is_forced_replace(holder, old)
            }),
            (_, Some(change)) => {
                let is_need = finding.role() == Some(Role::Requirement);
                change.is_announced || change.after.is_none() && is_need
            }
            _ => false,
        }
    }

    /// Whether Helm writes an object of a release, or a program that has Helm built in.
    fn is_by_release(&self, holder: Holder<'_>, old: OldObject<'_>) -> bool {
        /// These tools apply what people or `helm template` give them, Helm's annotations included.
        const APPLIERS: [&str; 3] = ["kubectl", "argocd", "kustomize-controller"];

        let manager = self.judge.context.field_manager;
        let is_of_release =
            !holder.helm_release().is_empty() && !holder.helm_release_namespace().is_empty();
        if !is_of_release && holder.annotation(HOOK).is_none()
            || manager.is_empty()
            || APPLIERS.iter().any(|name| manager.starts_with(name))
        {
            return false;
        }
        let old = match old {
            OldObject::Json(text) => json::parse_with_field_sets(text).ok(),
            _ => None,
        };
        let owners = old.iter().flat_map(|old| {
            helm::release_managers(Holder {
                root: old.root(),
                ..holder
            })
        });
        let owners = Vec::from_iter(owners);
        // Terraform's name for itself changes with each version of its Helm provider.
        owners.is_empty() || owners.contains(&manager) || manager.contains("helm")
    }

    /// Whether this create follows the object's delete, so that a denial would leave it deleted.
    fn is_forced_replace(&self, holder: Holder<'_>, old: OldObject<'_>) -> bool {
        let writer = &self.judge.context;
        let annotation = |key| holder.annotation_text(key);
        let is_forced = writer.field_manager == "kubectl-replace"
            || writer.is_by_controller()
                && (annotation("argocd.argoproj.io/sync-options").contains("Force=true")
                    || annotation("kustomize.toolkit.fluxcd.io/force") == "enabled");
        is_forced && matches!(old, OldObject::Absent) && writer.stage == Stage::Write
    }

    fn may_be_fixed(&self, finding: &Finding<'a>) -> bool {
        if let Fault::StillReferenced(held, change) = &finding.fault {
            // Helm changes a CRD before it gets to the release's other objects.
            let is_in_same_release = !change.helm_release.is_empty()
                && held.holder.helm_release() == change.helm_release;
            // A command that makes the change itself can wait until the holder has moved.
            let is_write = self.judge.context.stage != Stage::Audit;
            if is_in_same_release || is_write && change.brings_newer_version() {
                return true;
            }
        }
        self.in_release.is_some_and(|within| {
            let is_hook = within.object.is_some_and(|object| object.is_hook());
            finding.a_crd_could_fix()
                && (is_hook || within.release.may_write_crds_first())
                && self.is_record_judged()
        })
    }

    fn is_unconfirmed(&self, finding: &Finding<'a>) -> bool {
        let may_be_old = matches!(self.question, Question::Write(_, OldObject::Unreadable))
            && finding.reference().is_some()
            && self
                .in_release
                .is_some_and(|within| within.release.operation == Operation::Upgrade);
        let Judge {
            config,
            view,
            context,
        } = self.judge;
        may_be_old
            || context.freshness == Freshness::Failed && finding.a_crd_could_fix()
            || matches!(context.stage, Stage::Write | Stage::DryRun)
                && config
                    .policy
                    .may_be_relabelled(self.namespace(), &view.namespace_modes)
    }
}
