//! A judgement in words, which no longer borrows from the object or the catalog.

use super::{HolderName, Location, ReleaseKey, Replacement, UsageName, commands, text, wording};
use crate::{
    api::{Api, Reason},
    catalog::CRD,
    finding::{
        DEPRECATED_APIS_METRIC, Evidence, Fault, Finding, Impact, Sign, Subject, UsageSource,
        VersionStatus, VersionUsage, VersionUse, remedy::Remedy,
    },
    helm::Revision,
    judge::{Judgement, Novelty, Verdict},
    knowledge::Role,
    references::Origin,
};

/// Sorts the judgement that matters most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    verdict: Verdict,
    may_work: bool,
    /// The finding is about a reference, not about what a program needs in order to start.
    is_reference: bool,
}

impl Priority {
    pub fn of(judgement: &Judgement<'_>) -> Self {
        let finding = &judgement.finding;
        Self {
            verdict: judgement.verdict,
            may_work: finding.impact == Impact::Advisory,
            is_reference: finding.role() != Some(Role::Requirement),
        }
    }
}

/// `cause`, `consequence`, `fix` and `command` are safe to print; the rest is the user's raw text.
#[derive(Clone, Debug)]
pub struct Entry {
    pub verdict: Verdict,
    pub priority: Priority,
    pub reason: Reason,
    pub evidence: Evidence,
    pub holder: HolderName,
    /// The field in the holder, or the file in the chart.
    pub path: String,
    /// The path for an admission message also names the holder, if that is not the written object.
    pub place: String,
    pub api: Api,
    pub role: Role,
    /// Whether the fault is in what the cluster serves now, and not in a field or in a change.
    pub is_absence: bool,
    /// The cause states what is wrong.
    pub cause: String,
    /// Why that matters, where it does not go without saying.
    pub consequence: String,
    pub fix: String,
    /// The commands are part of the fix.
    pub command: Option<String>,
    /// The CRD that Helm would delete, and that the command keeps.
    pub crd_to_keep: Option<String>,
    /// Whether the fix is to upgrade a chart's CRDs.
    pub is_for_chart_crds: bool,
    pub loses_data: bool,
    /// The command that lets this one change to a CRD through.
    pub confirmation: Option<String>,
    /// For a finding by shape, the config rule that would end it.
    pub skip_rule: Option<String>,
    pub location: Option<Location>,
    /// These edits to the file of `location` are empty unless they fix the fault safely.
    pub replacements: Vec<Replacement>,
    pub cluster: Option<String>,
    pub novelty: Option<Novelty>,
    /// Only `who-uses` sets this.
    pub version_use: Option<VersionUse>,
    pub source: Option<UsageName>,
}

impl Entry {
    /// An entry that has no words yet.
    pub fn plain(
        verdict: Verdict,
        reason: Reason,
        evidence: Evidence,
        holder: HolderName,
        path: String,
        api: Api,
    ) -> Self {
        Self {
            verdict,
            priority: Priority {
                verdict,
                may_work: false,
                is_reference: false,
            },
            reason,
            evidence,
            place: path.clone(),
            holder,
            path,
            api,
            role: Role::Requirement,
            is_absence: false,
            cause: String::new(),
            consequence: String::new(),
            fix: String::new(),
            command: None,
            crd_to_keep: None,
            is_for_chart_crds: false,
            loses_data: false,
            confirmation: None,
            skip_rule: None,
            location: None,
            replacements: Vec::new(),
            cluster: None,
            novelty: None,
            version_use: None,
            source: None,
        }
    }

    pub fn of(judgement: &Judgement<'_>) -> Self {
        let finding = &judgement.finding;
        let (holder, path) = holder_and_path(finding);
        let (api, remedy) = (finding.api(), finding.remedy());
        let crd_to_keep = match remedy {
            Remedy::AnnotateToKeep(kind) => Some(kind.resource()),
            _ => None,
        };
        Self {
            verdict: judgement.verdict,
            priority: Priority::of(judgement),
            reason: finding.reason(),
            evidence: finding.evidence,
            place: place(finding, &holder, &path),
            holder,
            path,
            api: api.map(text::bounded),
            role: finding.role().unwrap_or(Role::Target),
            is_absence: matches!(
                finding.fault,
                Fault::Unresolved(..)
                    | Fault::MissingVersion(_)
                    | Fault::AheadOfCrds(.., Sign::Role)
            ),
            cause: wording::cause(finding),
            consequence: wording::consequence(finding),
            fix: wording::fix(finding, &remedy),
            command: commands::keep(crd_to_keep.as_deref()),
            crd_to_keep,
            is_for_chart_crds: match &remedy {
                Remedy::UpgradeChartCrds(chart) => chart.hazard.is_none(),
                remedy => matches!(
                    remedy,
                    Remedy::ApplyInSteps(Some(_)) | Remedy::UpgradeSubchartCrds(_)
                ),
            },
            loses_data: finding.impact == Impact::LosesData,
            confirmation: judgement
                .confirmation()
                .and_then(|(crd, value)| commands::confirm(&crd, &value)),
            skip_rule: skip_rule(finding),
            location: None,
            replacements: Vec::new(),
            cluster: None,
            novelty: judgement.novelty,
            version_use: match finding.fault {
                Fault::InUse(_, version_use) => Some(version_use),
                Fault::UsesVersion(VersionUsage {
                    status: VersionStatus::Asked,
                    ..
                }) => Some(VersionUse::Exact),
                _ => None,
            },
            source: match &finding.fault {
                Fault::UsesVersion(usage) => Some(UsageName::of(usage)),
                _ => None,
            },
        }
    }

    /// Names only the kind of stored objects, since the reader may have no right to see them.
    pub fn without_names(judgement: &Judgement<'_>) -> Self {
        let mut entry = Self::of(judgement);
        let objects = format!("Stored {} objects", text::clean(&entry.holder.kind));
        match &judgement.finding.fault {
            Fault::FieldInUse(holder, value, _) => {
                let old = judgement
                    .change
                    .and_then(|it| it.before.fields(holder.api.version));
                let path = old.map(|fields| fields.path_of(*value, holder.root));
                entry.place = format!("{objects}, {}", path.unwrap_or_default());
            }
            Fault::StillReferenced(..) => entry.place = objects,
            Fault::UsesVersion(usage) => {
                entry.place = objects;
                entry.consequence = match usage.strands_release {
                    true => "Another Helm release wrote some at this version, and could no longer be upgraded.".into(),
                    false => "Some were last written at this version.".into(),
                };
            }
            _ => {}
        }
        entry
    }

    /// Names the deployed release that the finding is about.
    pub fn in_revision(mut self, revision: &Revision) -> Self {
        let release = ReleaseKey::new(&revision.namespace, &revision.release);
        self.consequence = format!(
            "Helm release {}/{} runs ahead of its CRDs.",
            text::clean(&release.namespace),
            text::clean(&release.name)
        );
        self.source = Some(UsageName::Record {
            release,
            revision: revision.number,
        });
        self
    }

    pub fn denies(&self) -> bool {
        self.verdict == Verdict::Deny
    }

    /// The API, safe to print.
    pub fn api_name(&self) -> String {
        text::api(self.api.borrowed())
    }

    pub fn message(&self) -> String {
        let what = text::sentences([&self.cause, &self.consequence]);
        match self.api_name().as_str() {
            "" => what,
            api => format!("{api}: {what}"),
        }
    }

    /// Why this is no denial, if it would otherwise be one.
    pub fn allowance(&self) -> Option<&'static str> {
        let Verdict::Allowed(allowance) = self.verdict else {
            return None;
        };
        Some(wording::allowance(allowance))
    }

    pub fn fix_with_commands(&self) -> String {
        let mut fix = self.fix.clone();
        if let Some(command) = &self.command {
            fix.push('\n');
            fix.push_str(command);
        }
        if let Some(command) = self.confirmation.as_ref().filter(|_| self.loses_data) {
            fix += &format!("\nIf the loss is meant, confirm it first: {command}");
        }
        fix
    }
}

fn holder_and_path(finding: &Finding<'_>) -> (HolderName, String) {
    if let Fault::UsesVersion(VersionUsage { held, source, .. }) = &finding.fault {
        match source {
            UsageSource::Record(revision) => {
                let namespace = held
                    .holder
                    .namespace_in(&revision.namespace, finding.catalog);
                let name =
                    HolderName::new(held.holder.api, namespace, held.holder.metadata("name"));
                return (name, "apiVersion".into());
            }
            UsageSource::Client => {
                return (
                    HolderName::new(held.holder.api, "", ""),
                    DEPRECATED_APIS_METRIC.into(),
                );
            }
            UsageSource::Writer(_) => {}
        }
    }
    match finding.subject() {
        Subject::Reference(holder, reference) => {
            let steps = reference.node.steps_from(holder.root);
            let path = if steps.is_empty() {
                "apiVersion".into()
            } else {
                text::path(&steps)
            };
            (HolderName::of(holder), path)
        }
        Subject::Field(holder, node) => (
            HolderName::of(holder),
            text::path(&node.steps_from(holder.root)),
        ),
        Subject::Crd(kind, field) => (HolderName::new(CRD, "", &kind.resource()), field.into()),
        Subject::ChartCrd(file, kind) => (
            HolderName::new(CRD, "", &kind.resource()),
            text::bounded(&file.path),
        ),
        Subject::ApiService(it) => (HolderName::of_api_service(it), "spec.service".into()),
    }
}

fn place(finding: &Finding<'_>, holder: &HolderName, path: &str) -> String {
    let is_in_release = finding.in_release.is_some();
    match &finding.fault {
        Fault::Unresolved(held, _) if is_in_release && held.reference.role == Role::Requirement => {
            holder.to_string()
        }
        Fault::Crd(..) | Fault::UsesVersion(_) | Fault::ApiService(..) => holder.to_string(),
        Fault::AheadOfCrds(..) if is_in_release => holder.to_string(),
        Fault::Unresolved(..) | Fault::UnknownField(..) | Fault::RefusedValue(..)
            if is_in_release =>
        {
            format!("{holder}, {path}")
        }
        Fault::StillReferenced(..) | Fault::FieldInUse(..) => format!("{holder}, {path}"),
        _ => path.into(),
    }
}

fn skip_rule(finding: &Finding<'_>) -> Option<String> {
    match &finding.fault {
        Fault::Unresolved(held, _) if matches!(held.reference.origin, Origin::Shape) => {
            text::skip_rule(
                held.holder.api,
                &held.reference.node.steps_from(held.holder.root),
            )
        }
        _ => None,
    }
}
