//! One question while it is judged, and the one function that applies policy to its findings.

use std::{cell::OnceCell, collections::HashSet};

use super::{
    Allowance, Exemption, Freshness, Guard, Judge, Judgement, Mode, Novelty, OldObject, Question,
    Stage, UsageFilter, Verdict, exemptions::Affected, overrides::Ignored,
};
use crate::{
    api::Api,
    catalog::{Backed, CRD, Catalog, CrdChange, Transition},
    detect::version_usage::Inspected,
    finding::{Fault, FaultyApis, Finding, Impact, InRelease, Unresolved},
    helm::{LiveObject, Release, ReleaseObject},
    knowledge::Role,
    references::Origin,
};

/// Stands for a release where exemptions name holders.
const RECORD: Api<&str> = Api {
    group: "",
    version: "v1",
    kind: "Secret",
};

/// A question, with what is worked out at most once for all its findings.
pub(super) struct Case<'a> {
    pub judge: Judge<'a>,
    pub question: Question<'a>,
    pub in_release: Option<InRelease<'a>>,
    pub catalog: &'a Catalog,
    ignored: OnceCell<Ignored<'a>>,
    affected: OnceCell<Affected<'a>>,
    pub has_controller: OnceCell<bool>,
    pub is_write_under_way: OnceCell<bool>,
    /// These are the faults of the object that a write replaces.
    pub old_faults: OnceCell<FaultyApis>,
    /// A what-if compares with these verdicts on the cluster as it is.
    standing: OnceCell<HashSet<(Api<&'a str>, Verdict)>>,
}

impl<'a> Case<'a> {
    pub fn new(judge: Judge<'a>, question: Question<'a>) -> Self {
        let (catalog, release) = match question {
            Question::Release(release, transition) => (transition.after(), Some(release)),
            Question::Deployed(release, catalog) => (catalog, Some(release)),
            Question::Dependent(_, transition, release)
            | Question::Stored(_, _, transition, release) => (transition.after(), release),
            Question::Standing(_, Some(planned))
            | Question::VersionUsages(_, UsageFilter::Going(Some(planned))) => (planned, None),
            _ => (&judge.view.catalog, None),
        };
        Self {
            judge,
            question,
            in_release: release.map(|release| InRelease {
                release,
                object: None,
            }),
            catalog,
            ignored: OnceCell::new(),
            affected: OnceCell::new(),
            has_controller: OnceCell::new(),
            is_write_under_way: OnceCell::new(),
            old_faults: OnceCell::new(),
            standing: OnceCell::new(),
        }
    }

    /// The writes that Helm will make: each is judged now as it would be then.
    pub fn parts_of(
        judge: Judge<'a>,
        release: &'a Release,
        transition: &'a Transition<'a>,
    ) -> impl Iterator<Item = Self> {
        let crds = transition
            .changes
            .iter()
            .map(|change| (Question::CrdChange(change), None));
        let objects = release
            .objects
            .iter()
            .map(|object| (write_of(object), Some(object)));
        let workloads = release.workloads().map(move |object| {
            let holder = object.holder();
            let rights = release.rights_of(holder, judge.context.namespace);
            (
                Question::Workload(holder, OldObject::Absent, rights),
                Some(object),
            )
        });
        crds.chain(objects)
            .chain(workloads)
            .map(move |(question, object)| Self {
                in_release: Some(InRelease { release, object }),
                catalog: transition.after(),
                ..Self::new(judge, question)
            })
    }

    /// Yields each finding that is to be reported, with its verdict.
    pub fn judgements(self) -> impl Iterator<Item = Judgement<'a>> {
        self.question
            .findings(
                self.judge,
                self.catalog,
                self.in_release.map(|within| within.release),
            )
            .filter_map(move |finding| self.judgement(finding))
    }

    fn judgement(&self, mut finding: Finding<'a>) -> Option<Judgement<'a>> {
        finding.in_release = self.in_release;
        let verdict = self.verdict(&finding)?;
        if let Fault::Unresolved(_, why) = &mut finding.fault
            && verdict == Verdict::Allowed(Allowance::Unconfirmed)
            && self.judge.context.freshness == Freshness::Failed
            && why.a_crd_could_fix()
        {
            *why = Unresolved::Unconfirmed;
        }
        Some(Judgement {
            novelty: self.novelty(&finding, verdict),
            change: self.change_behind(&finding),
            can_be_confirmed: verdict == Verdict::Deny && self.confirmable(&finding).is_some(),
            today: self.judge.context.today,
            finding,
            verdict,
        })
    }

    /// Applies policy, in the order of `docs/policy.md`. None if nothing is to be said.
    fn verdict(&self, finding: &Finding<'a>) -> Option<Verdict> {
        let mode = self.mode(finding);
        if mode == Mode::Off || self.is_dropped(finding) {
            return None;
        }
        let allowance = if finding.impact == Impact::LosesData {
            let change = self.change_behind(finding);
            change
                .is_some_and(|change| self.is_managed(change))
                .then_some(Allowance::Managed)
        } else if self.judge.config.policy.is_enough_to_deny(finding) {
            self.allowance(finding)
        } else {
            return Some(Verdict::Warn);
        };
        let allowance = allowance.or_else(|| self.allowed_by_setting(finding, mode));
        Some(allowance.map_or(Verdict::Deny, Verdict::Allowed))
    }

    fn allowed_by_setting(&self, finding: &Finding<'a>, mode: Mode) -> Option<Allowance> {
        let (policy, today) = (&self.judge.config.policy, self.judge.context.today);
        let loses_data = finding.impact == Impact::LosesData;
        let has_label = policy.allow_overrides
            && self
                .in_release
                .is_some_and(|within| within.release.has_allow_label);
        let has_default = policy.has_default_exemptions && !loses_data;
        if self
            .confirmable(finding)
            .is_some_and(|change| change.is_confirmed(today))
        {
            Some(Allowance::Confirmed)
        } else if has_label && !loses_data {
            Some(Allowance::AllowLabel)
        } else if self.is_exempt(finding, &policy.exemptions)
            || has_default && self.is_exempt(finding, Exemption::defaults())
        {
            Some(Allowance::Exempt)
        } else {
            (mode == Mode::Warn).then_some(Allowance::WarnMode)
        }
    }

    /// The change whose confirmation would let the finding through.
    fn confirmable(&self, finding: &Finding<'a>) -> Option<&'a CrdChange> {
        let counts = match finding.impact {
            Impact::LosesData => true,
            Impact::Breaks => self.judge.config.policy.allow_overrides,
            Impact::Refused | Impact::Advisory => false,
        };
        self.change_behind(finding)
            .filter(|change| counts && !change.before.uid().is_empty())
    }

    pub fn mode_in(&self, guard: Guard, namespace: &str) -> Mode {
        self.judge
            .config
            .policy
            .mode(guard, namespace, &self.judge.view.namespace_modes)
    }

    fn mode(&self, finding: &Finding<'a>) -> Mode {
        let context = &self.judge.context;
        let of_helm = self.mode_in(Guard::Helm, context.namespace);
        match self.question {
            _ if context.stage == Stage::Audit => Mode::Enforce,
            Question::Write(..) if matches!(finding.fault, Fault::UnknownField(..)) => of_helm,
            Question::Write(..) => {
                let own = self.mode_in(Guard::References, self.namespace());
                // Either guard can refuse what a release's workload needs.
                let is_workload = self
                    .in_release
                    .and_then(|within| within.object)
                    .is_some_and(ReleaseObject::is_workload);
                if is_workload && finding.role() == Some(Role::Requirement) {
                    own.min(of_helm)
                } else {
                    own
                }
            }
            Question::Workload(..) if self.in_release.is_none() => {
                self.mode_in(Guard::References, self.namespace())
            }
            Question::Release(..) | Question::Workload(..) => of_helm,
            Question::Dependent(..) | Question::Stored(..) => {
                self.mode_in(Guard::Crds, self.namespace())
            }
            // Either guard can refuse a release that deletes a CRD.
            Question::CrdChange(change) if finding.impact == Impact::LosesData => {
                let own = self.mode_in(Guard::Crds, "");
                let is_deleted_by_helm = self.in_release.is_some() && change.after.is_none();
                if is_deleted_by_helm {
                    own.min(of_helm)
                } else {
                    own
                }
            }
            Question::CrdChange(_) if context.stage == Stage::Preview => Mode::Enforce,
            Question::CrdChange(_) if self.in_release.is_some() => of_helm,
            Question::CrdChange(_) => self.mode_in(Guard::Crds, ""),
            Question::Service(..) if context.stage != Stage::Preview => {
                self.mode_in(Guard::Crds, "")
            }
            // No mode changes what the API server refuses, or what stands broken.
            Question::Manifest(..)
            | Question::Deployed(..)
            | Question::Objects(..)
            | Question::Service(..)
            | Question::ClientSideApply(..)
            | Question::Standing(..)
            | Question::StandingCrd(..)
            | Question::Usage(..)
            | Question::VersionUsages(..) => Mode::Enforce,
        }
    }

    /// Returns the namespace of the object that the question is about.
    pub fn namespace(&self) -> &'a str {
        let of_write = self.judge.context.namespace;
        match self.question {
            Question::Write(holder, _) | Question::Workload(holder, ..)
                if self.in_release.is_some() =>
            {
                holder.namespace_in(of_write, self.catalog)
            }
            Question::Dependent(holder, ..)
            | Question::Stored(holder, ..)
            | Question::Standing(holder, _)
            | Question::VersionUsages(Inspected::Stored(holder), _) => holder.metadata("namespace"),
            Question::VersionUsages(Inspected::Recorded(_, revision), _) => &revision.namespace,
            _ => of_write,
        }
    }

    fn is_dropped(&self, finding: &Finding<'a>) -> bool {
        let policy = &self.judge.config.policy;
        let holder = match self.question {
            Question::Usage(..) | Question::VersionUsages(_, UsageFilter::Using(_)) => {
                return false;
            }
            Question::Write(holder, _)
            | Question::Workload(holder, ..)
            | Question::Dependent(holder, ..)
            | Question::Stored(holder, ..)
            | Question::Standing(holder, _)
            | Question::VersionUsages(Inspected::Stored(holder), _)
                if holder.is_being_deleted() =>
            {
                return true;
            }
            _ if finding.impact == Impact::LosesData => return false,
            question => question.holder(),
        };
        if finding
            .reference()
            .is_some_and(|reference| matches!(reference.origin, Origin::Override))
        {
            return !policy.allow_overrides;
        }
        if self.is_change_waived(finding)
            || self.is_written_anew(finding)
            || self.was_told_before(finding)
        {
            return true;
        }
        holder.is_some_and(|holder| {
            self.ignored
                .get_or_init(|| Ignored::new(holder.ignored(), policy))
                .covers(finding.api())
        })
    }

    pub fn change_behind(&self, finding: &Finding<'a>) -> Option<&'a CrdChange> {
        match (self.question, &finding.fault) {
            (_, Fault::StillReferenced(_, change)) => Some(change),
            (Question::CrdChange(change) | Question::Stored(_, change, ..), _) => Some(change),
            _ => None,
        }
    }

    fn is_change_waived(&self, finding: &Finding<'a>) -> bool {
        match self.change_behind(finding) {
            Some(change) if matches!(finding.fault, Fault::StillReferenced(..)) => {
                !self.judge.needs_dependents(change)
            }
            Some(change) => finding.impact != Impact::Refused && self.judge.is_waived(change),
            None => false,
        }
    }

    /// Whether Helm changes a CRD, and goes on to write this object as the same chart has it.
    fn is_written_anew(&self, finding: &Finding<'a>) -> bool {
        let (Question::Stored(holder, change, ..), Fault::UsesVersion(usage)) =
            (self.question, &finding.fault)
        else {
            return false;
        };
        (self.in_release.is_some() || change.is_announced)
            && usage.breaks_apply_in.is_none()
            && !holder.helm_release().is_empty()
            && change.helm_release == holder.helm_release()
    }

    fn is_exempt(&self, finding: &Finding<'a>, exemptions: &[Exemption]) -> bool {
        let affected = self.affected.get_or_init(|| self.affected());
        exemptions
            .iter()
            .any(|exemption| exemption.covers(finding, affected, &self.judge.context))
    }

    fn affected(&self) -> Affected<'a> {
        let mut affected = Affected {
            namespaces: vec![self.namespace()],
            ..Affected::default()
        };
        if let Some(holder) = self.question.holder() {
            affected.holders.push(holder.api);
            affected.helm_releases.push(holder.helm_release());
        }
        match self.question {
            Question::Dependent(..) => affected.holders.push(CRD),
            Question::VersionUsages(Inspected::Recorded(_, revision), _) => {
                affected.holders.push(RECORD);
                affected.helm_releases.push(&revision.release);
            }
            Question::CrdChange(change) | Question::Stored(_, change, ..) => {
                affected.holders.push(CRD);
                affected.helm_releases.push(&change.helm_release);
            }
            Question::StandingCrd(kind, _)
            | Question::Objects(kind, _)
            | Question::Service(Backed::Conversion(kind, _), _) => {
                affected.holders.push(CRD);
                affected.helm_releases.push(kind.helm_release());
            }
            _ => {}
        }
        if let Some(InRelease { release, .. }) = self.in_release {
            affected.holders.push(RECORD);
            affected.namespaces.push(self.judge.context.namespace);
            affected.helm_releases.push(&release.name);
        }
        affected
    }

    fn novelty(&self, finding: &Finding<'a>, verdict: Verdict) -> Option<Novelty> {
        if let (
            Question::VersionUsages(_, UsageFilter::Going(Some(_))),
            Fault::UsesVersion(usage),
        ) = (self.question, &finding.fault)
        {
            let is_new = usage.is_served_now && usage.is_lost() || usage.breaks_apply_in.is_some();
            return Some(if is_new {
                Novelty::New
            } else {
                Novelty::Standing
            });
        }
        let Question::Standing(holder, Some(_)) = self.question else {
            return None;
        };
        let standing = self.standing.get_or_init(|| {
            let judgements = self.judge.ask(Question::Standing(holder, None));
            judgements
                .map(|now| (now.finding.api(), now.verdict))
                .collect()
        });
        Some(if standing.contains(&(finding.api(), verdict)) {
            Novelty::Standing
        } else {
            Novelty::New
        })
    }
}

fn write_of(object: &ReleaseObject) -> Question<'_> {
    let old = match &object.live {
        LiveObject::Absent => OldObject::Absent,
        LiveObject::Present(document) => OldObject::Parsed(document),
        LiveObject::Unreadable => OldObject::Unreadable,
    };
    Question::Write(object.holder(), old)
}
