//! What stands around the findings of a review: the headline, the way to go ahead, and the notes.

use super::{MAX_DENIALS_SHOWN, Outcome, ReleaseName, distinct};
use crate::{
    api::Reason,
    catalog::CrdChange,
    finding::FaultyApis,
    helm::{ALLOW_LABEL, Release},
    judge::{Policy, Verdict},
    knowledge::Role,
    references::{Holder, IGNORE},
    report::{
        Gap, GapCause, HolderName,
        text::{bounded, clean, count, list, shell_word},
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

    /// Says how many objects go with a CRD that is deleted.
    pub fn note_deleted_objects(&mut self, change: &CrdChange, objects: usize) {
        if objects > 0 {
            let objects = count(objects, &format!("{} object", clean(&change.before.name)));
            self.notes.push(format!(
                "deleting CRD {} also deletes {objects}.",
                clean(&change.before.resource())
            ));
        }
    }

    /// Names the kinds whose objects were not looked at: a line for the forbidden, one for the rest.
    pub fn note_gaps(&mut self, gaps: &[Gap]) {
        let (forbidden, failed): (Vec<&Gap>, Vec<&Gap>) = gaps
            .iter()
            .partition(|gap| gap.cause == GapCause::Forbidden);
        for (gaps, why) in [
            (forbidden, "no right to list"),
            (failed, "could not be read in time"),
        ] {
            if !gaps.is_empty() {
                let names = list(gaps.iter().map(|gap| gap.what.as_str()));
                self.notes.push(format!(
                    "{} not checked for references ({why}): {names}",
                    count(gaps.len(), "kind")
                ));
            }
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
                        "has {} that would stop it halfway.",
                        count(self.denial_count, "fault")
                    )
                };
                format!(
                    "Helm release {} (chart {} {}) {what} The release has not been changed.",
                    clean(&release.name),
                    clean(&release.chart),
                    clean(&release.chart_version)
                )
            }
            Occasion::CrdChange(change) => {
                let crd = clean(&change.before.resource());
                let what = match change.after {
                    Some(_) => format!(
                        "This update of CRD {crd} stops serving {}, which",
                        list(change.lost_versions())
                    ),
                    None => format!("Deleting CRD {crd}"),
                };
                format!(
                    "{what} would break {}.",
                    count(self.denial_count, "reference")
                )
            }
        }
    }

    /// Whether each denial is for an API that is not served.
    fn are_all_absent(&self) -> bool {
        let is_about_change = self.denials.iter().any(|entry| entry.is_about_crd_change);
        let mut denied = self
            .tally
            .keys()
            .filter(|(verdict, ..)| *verdict == Verdict::Deny);
        !is_about_change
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
