//! What stands around the findings of a review: the headline, the way to go ahead, and the notes.

use super::{MAX_DENIALS_SHOWN, Outcome, ReleaseName, distinct};
use crate::{
    api::Reason,
    catalog::{CrdChange, Reading},
    finding::FaultyApis,
    helm::{ALLOW_LABEL, Release},
    judge::{Policy, Verdict},
    knowledge::Role,
    references::{Holder, IGNORE},
    report::{
        Entry, Gap, GapCause, HolderName,
        text::{bounded, clean, count, count_so_far, list},
    },
};

/// What a review is about.
#[derive(Clone, Copy)]
pub enum Reviewed<'a> {
    Write(Holder<'a>),
    Release(&'a Release),
    CrdChange(&'a CrdChange),
}

impl Outcome {
    /// Says what the review was about, once all judgements are in.
    pub fn frame(&mut self, reviewed: Reviewed<'_>, policy: &Policy) {
        if let Reviewed::Release(release) = reviewed {
            self.release = Some(Box::new(ReleaseName {
                name: bounded(&release.name),
                chart: bounded(&release.chart),
                version: bounded(&release.chart_version),
            }));
        }
        if self.denials.is_empty() {
            return;
        }
        self.headline = self.headline_for(reviewed);
        self.bypass = self.bypass_for(reviewed, policy);

        let rules = distinct(
            self.denials
                .iter()
                .filter_map(|entry| entry.skip_rule.as_ref()),
        );
        if !rules.is_empty() {
            self.bypass += "\nIf a field needs no API on this cluster, exempt it for good under `rules:` in gvkguard's config:";
        }
        for rule in rules {
            self.bypass += &format!("\n  - {rule}");
        }
    }

    /// Says how many CRDs' fields could not be compared.
    pub fn note_unread_schemas(&mut self, unread: usize) {
        if unread > 0 {
            self.notes.push(format!(
                "the fields of {} were not checked: they could not be read in time.",
                count(unread, "CRD")
            ));
        }
    }

    /// Helm hides the denial of a delete, and prints the warnings of the same answer. `way_back` is
    /// the command that restores a release whose uninstall has stopped.
    pub fn repeat_denial_in_warnings(&mut self, way_back: Option<String>) {
        let Some(first) = self.denials.first() else {
            return;
        };
        let cause = if first.loses_data {
            &first.cause
        } else {
            &self.headline
        };
        self.notes.push(format!("denied: {cause}"));
        if let Some(command) = &first.confirmation {
            self.notes.push(format!(
                "to delete it anyway, run this and repeat your command: {command}"
            ));
        }
        if let Some(command) = way_back {
            self.notes.push(format!(
                "to keep the objects and bring the release back, run: {command}"
            ));
        }
    }

    /// So that counts say "at least".
    pub fn note_that_objects_went_unread(&mut self) {
        self.is_partial = true;
    }

    /// Names the kinds whose references were not looked at.
    pub fn note_gaps(&mut self, gaps: &[Gap]) {
        self.is_partial |= !gaps.is_empty();
        let (forbidden, failed): (Vec<&Gap>, Vec<&Gap>) = gaps
            .iter()
            .partition(|gap| gap.cause == GapCause::Forbidden);
        if !forbidden.is_empty() {
            self.notes.push(not_checked(
                &forbidden,
                "no right to list, which the value rbac.read of gvkguard's chart gives",
            ));
        }
        if !failed.is_empty() {
            self.notes
                .push(not_checked(&failed, "could not be read in time"));
        }
    }

    fn headline_for(&self, reviewed: Reviewed<'_>) -> String {
        let apis = count(
            self.denied_apis.as_ref().map_or(0, FaultyApis::count),
            "API",
        );
        let is_need = self.denials.iter().all(|entry| {
            entry.role == Role::Requirement
                || matches!(entry.reason, Reason::CrdOutdated | Reason::AheadOfCrds)
        });
        let absence = format!(
            "{} {apis} that this cluster does not serve.",
            if is_need { "needs" } else { "refers to" }
        );
        match reviewed {
            Reviewed::Write(holder) if self.are_all_absent() => {
                format!("{} {absence}", HolderName::of(holder))
            }
            Reviewed::Write(holder) => format!(
                "{} has {} that cannot work on this cluster.",
                HolderName::of(holder),
                count(self.denial_count, "API reference")
            ),
            Reviewed::Release(release) => {
                let what = if self.are_all_absent() {
                    absence
                } else if self
                    .denials
                    .iter()
                    .all(|it| it.is_for_chart_crds && !it.loses_data)
                {
                    "needs newer CRDs than this cluster has.".into()
                } else {
                    format!(
                        "has {} that would stop it halfway or lose data.",
                        self.at_least(self.denial_count, "fault")
                    )
                };
                format!(
                    "Helm release {} (chart {} {}) {what} The release has not been changed.",
                    clean(&release.name),
                    clean(&release.chart),
                    clean(&release.chart_version)
                )
            }
            Reviewed::CrdChange(change) => self.headline_for_change(change),
        }
    }

    fn headline_for_change(&self, change: &CrdChange) -> String {
        let crd = clean(&change.before.resource());
        let (references, values) = (
            self.denied_for(Reason::StillReferenced),
            self.denied_for(Reason::FieldInUse),
        );
        let is_read = change.count.reading == Reading::Whole;
        let is_unread = !is_read && change.may_lose_data();
        match change.after {
            Some(_) if values == 1 && is_unread => format!(
                "This update of CRD {crd} could lose data, and its objects could not be read."
            ),
            None if change.count.objects == 0 && is_unread => {
                format!("Deleting CRD {crd} could lose data, and its objects could not be read.")
            }
            Some(_) if references > 0 => format!(
                "This update of CRD {crd} stops serving {}, which would break {}.",
                list(change.lost_versions()),
                self.at_least(references, "reference")
            ),
            Some(_) if values > usize::from(is_unread) => format!(
                "This update of CRD {crd} would lose {} of stored objects.",
                count_so_far(values - usize::from(is_unread), "value", is_read)
            ),
            Some(_) if self.denied_for(Reason::ReleaseStranded) > 0 => format!(
                "This update of CRD {crd} stops serving {}, which would strand a Helm release.",
                list(change.lost_versions())
            ),
            Some(_) if self.denied_for(Reason::OldWriter) > 0 => format!(
                "This update of CRD {crd} drops a version that the managedFields of its objects still name."
            ),
            Some(_) => format!("This update of CRD {crd} looks like a mistake."),
            None if references > 0 => format!(
                "Deleting CRD {crd} would break {}.",
                self.at_least(references, "reference")
            ),
            None => format!("Deleting CRD {crd} would lose its objects."),
        }
    }

    fn denied_for(&self, wanted: Reason) -> usize {
        let counts = self
            .tally
            .iter()
            .filter(|((verdict, reason, _), _)| (*verdict, *reason) == (Verdict::Deny, wanted));
        counts.map(|(_, count)| *count as usize).sum()
    }

    fn at_least(&self, number: usize, noun: &str) -> String {
        count_so_far(number, noun, !self.is_partial)
    }

    /// Whether each denial is for an API that is not served.
    fn are_all_absent(&self) -> bool {
        let has_other_faults = self.denials.iter().any(|entry| !entry.is_absence);
        let mut denied = self
            .tally
            .keys()
            .filter(|(verdict, ..)| *verdict == Verdict::Deny);
        !has_other_faults
            && denied.all(|(_, reason, _)| {
                !matches!(
                    reason,
                    Reason::Malformed | Reason::NoScaleSubresource | Reason::ContractMismatch
                )
            })
    }

    /// The ways to go ahead. No label or annotation but a confirmation lets a loss through.
    fn bypass_for(&self, reviewed: Reviewed<'_>, policy: &Policy) -> String {
        let is_crd_change = matches!(reviewed, Reviewed::CrdChange(_));
        let (confirmable, others): (Vec<&Entry>, Vec<&Entry>) = self
            .denials
            .iter()
            .partition(|entry| entry.confirmation.is_some() && (entry.loses_data || is_crd_change));
        let mut lines = Vec::new();
        if self.hides_names
            && self
                .denials
                .iter()
                .any(|entry| entry.place.starts_with("Stored "))
        {
            lines.push("To see the objects' names, pipe the output of `helm template` to `gvkguard audit --after -`.".into());
        }
        if !confirmable.is_empty() {
            lines.push("To go ahead anyway, confirm this one change, and then repeat it:".into());
            let commands = confirmable
                .iter()
                .filter_map(|entry| entry.confirmation.as_ref());
            let commands = distinct(commands.map(String::as_str));
            // A release can drop many CRDs for one cause.
            let separator = if commands.len() > 2 { " && " } else { "\n  " };
            lines.push(format!("  {}", commands.join(separator)));
        }
        let can_override = policy.allow_overrides && others.iter().all(|entry| !entry.loses_data);
        lines.extend((!others.is_empty()).then(|| match reviewed {
            Reviewed::Write(_) if can_override => format!(
                "To go ahead anyway, annotate the object: {IGNORE}={}",
                self.ignore_value().unwrap_or("\"*\"".into())
            ),
            // Flux cannot set a release's labels.
            Reviewed::Release(release) if can_override && !release.deployer.is_flux() => format!(
                "To go ahead anyway, add to the helm command: --labels {ALLOW_LABEL}={}",
                self.allow_label()
            ),
            _ => "To go ahead anyway, ask an administrator for an exemption in gvkguard's config.".into(),
        }));
        lines.join("\n")
    }

    /// None if only `*` would cover all denials, or if the list would be long.
    fn ignore_value(&self) -> Option<String> {
        let mut patterns = Vec::new();
        for (verdict, _, api) in self.tally.keys() {
            if *verdict == Verdict::Deny {
                patterns.push(api.as_ref()?.borrowed().narrowest_pattern()?);
            }
        }
        (patterns.len() <= MAX_DENIALS_SHOWN).then(|| distinct(patterns).join(","))
    }
}

fn not_checked(gaps: &[&Gap], why: &str) -> String {
    let names = list(gaps.iter().map(|gap| gap.what.as_str()));
    format!(
        "{} not checked for references ({why}): {names}",
        count(gaps.len(), "kind")
    )
}
