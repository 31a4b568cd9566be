//! What stands around the findings of a review: the headline, the way to go ahead, and the notes.

use super::{MAX_DENIALS_SHOWN, Outcome, ReleaseName, distinct};
use crate::{
    api::Reason,
    catalog::{CrdChange, Kind},
    finding::FaultyApis,
    helm::{ALLOW_LABEL, Release},
    judge::{Policy, Verdict},
    knowledge::Role,
    references::{Holder, IGNORE},
    report::{
        Gap, GapCause, HolderName,
        text::{bounded, clean, count, count_so_far, list, shell_word},
    },
};

/// What a review is about.
#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    Write(Holder<'a>),
    Release(&'a Release),
    CrdChange(&'a CrdChange),
}

impl Outcome {
    /// Says what the review was about, once all judgements are in.
    pub fn frame(&mut self, occasion: Occasion<'_>, policy: &Policy) {
        if let Occasion::Release(release) = occasion {
            self.release = Some(Box::new(ReleaseName {
                name: bounded(&release.name),
                chart: bounded(&release.chart),
                version: bounded(&release.chart_version),
            }));
        }
        if self.denials.is_empty() {
            return;
        }
        self.headline = self.headline_for(occasion);
        self.bypass = if policy.allow_overrides {
            self.override_for(occasion)
        } else {
            "To go ahead anyway, ask an administrator for an exemption in gvkguard's config.".into()
        };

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

    /// Names the kinds whose objects were not looked at. `own` are those whose CRDs lose objects or
    /// fields: the right to list one of them matters more than any other.
    pub fn note_gaps(&mut self, gaps: &[Gap], own: &[&Kind]) {
        self.is_partial |= !gaps.is_empty();
        let (forbidden, failed): (Vec<&Gap>, Vec<&Gap>) = gaps
            .iter()
            .partition(|gap| gap.cause == GapCause::Forbidden);
        let hidden = own
            .iter()
            .find(|kind| forbidden.iter().any(|gap| gap.what == kind.resource()));
        if let Some(kind) = hidden {
            self.notes.push(format!(
                "the {} objects were not checked (no right to list). Add the group {} to the value rbac.extraHolders of gvkguard's chart, or upgrade it with rbac.read=installedCrds.",
                clean(&kind.name), clean(&kind.group)
            ));
        } else if !forbidden.is_empty() {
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

    fn headline_for(&self, occasion: Occasion<'_>) -> String {
        let apis = count(
            self.denied_apis.as_ref().map_or(0, FaultyApis::count),
            "API",
        );
        let is_need = self
            .denials
            .iter()
            .all(|entry| entry.role == Role::Requirement || entry.reason == Reason::CrdOutdated);
        let absence = format!(
            "{} {apis} that this cluster does not serve.",
            if is_need { "needs" } else { "refers to" }
        );
        match occasion {
            Occasion::Write(holder) if self.are_all_absent() => {
                format!("{} {absence}", HolderName::of(holder))
            }
            Occasion::Write(holder) => format!(
                "{} has {} that cannot work on this cluster.",
                HolderName::of(holder),
                count(self.denial_count, "API reference")
            ),
            Occasion::Release(release) => {
                let what = if self.are_all_absent() {
                    absence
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
            Occasion::CrdChange(change) => self.headline_for_change(change),
        }
    }

    fn headline_for_change(&self, change: &CrdChange) -> String {
        let crd = clean(&change.before.resource());
        let (references, values) = (
            self.denied_for(Reason::StillReferenced),
            self.denied_for(Reason::FieldInUse),
        );
        match change.after {
            Some(_) if references > 0 => format!(
                "This update of CRD {crd} stops serving {}, which would break {}.",
                list(change.lost_versions()),
                self.at_least(references, "reference")
            ),
            Some(_) if values > 0 => format!(
                "This update of CRD {crd} would lose {} of stored objects.",
                self.at_least(values, "value")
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

    fn override_for(&self, occasion: Occasion<'_>) -> String {
        match occasion {
            Occasion::Write(_) => format!(
                "To go ahead anyway, annotate the object: {IGNORE}={}",
                self.ignore_value().unwrap_or("\"*\"".into())
            ),
            Occasion::Release(release) => {
                let label = format!("{ALLOW_LABEL}={}", release.chart_version.replace('+', "_"));
                format!(
                    "To go ahead anyway, add to the helm command: --labels {}",
                    shell_word(&label)
                )
            }
            Occasion::CrdChange(_) => {
                format!("To go ahead anyway, annotate the CRD: {IGNORE}=\"*\"")
            }
        }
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
