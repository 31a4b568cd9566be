//! Collects a review's findings in bounded memory, and words the denial and the warnings.

use std::{collections::BTreeMap, fmt::Write};

use super::{
    Entry, HolderName,
    text::{self, count, without_immutable},
};
use crate::{
    api::{Api, Reason},
    engine::{IGNORE, policy::Verdict},
    references::Role,
};

const MAX_DENIALS_SHOWN: usize = 20;
const MAX_WARNING_CHARS: usize = 256;
/// With the line that counts the rest, they stay under the API server's 4,096 characters in all.
const MAX_WARNINGS: usize = 15;
const MAX_TALLIED_APIS: usize = 32;
const WHAT_A_CRD_IS: &str = "A CRD (CustomResourceDefinition) adds an API to a cluster, and comes with the project that owns the API.";

#[derive(Default)]
pub struct Outcome {
    /// The first few of each.
    pub denials: Vec<Entry>,
    pub warnings: Vec<Entry>,
    pub denial_count: usize,
    pub warning_count: usize,
    /// Warnings about the review itself.
    pub notes: Vec<String>,
    /// How many findings of each sort. The API is left out once there are many.
    pub tally: BTreeMap<(Verdict, Reason, Option<Api>), u64>,
    /// What stands above and below the findings in a denial.
    pub headline: String,
    bypass: String,
}

impl Outcome {
    pub fn note(note: String) -> Self {
        Self {
            notes: vec![note],
            ..Self::default()
        }
    }

    /// Only calls `entry` for a finding that will be shown, since words cost far more than lookups.
    pub fn add(
        &mut self,
        verdict: Verdict,
        reason: Reason,
        api: Api<&str>,
        entry: impl FnOnce() -> Entry,
    ) {
        let is_short = api.group.len() + api.version.len() + api.kind.len() < 400;
        let key = (verdict, reason, is_short.then(|| api.owned()));
        let has_room = self.tally.len() < MAX_TALLIED_APIS || self.tally.contains_key(&key);
        *self
            .tally
            .entry(if has_room {
                key
            } else {
                (verdict, reason, None)
            })
            .or_default() += 1;
        if verdict == Verdict::Deny {
            self.denial_count += 1;
            self.denials
                .extend((self.denial_count <= MAX_DENIALS_SHOWN).then(entry));
            return;
        }
        self.warning_count += 1;
        // The gravest come first, and push out the others.
        let place = self
            .warnings
            .partition_point(|shown| shown.verdict <= verdict);
        if place < MAX_WARNINGS {
            self.warnings.insert(place, entry());
            self.warnings.truncate(MAX_WARNINGS);
        }
    }

    pub fn would_deny(&self) -> bool {
        self.tally.keys().any(|(verdict, ..)| verdict.would_deny())
    }

    /// Sets the frame of a denial for an object's own references.
    pub fn frame_for(&mut self, holder: &HolderName, allow_overrides: bool) {
        let is_absent = |reason| {
            !matches!(
                reason,
                Reason::Malformed | Reason::NoScaleSubresource | Reason::ContractMismatch
            )
        };
        let all_absent = self
            .tally
            .keys()
            .all(|(verdict, reason, _)| *verdict != Verdict::Deny || is_absent(*reason));
        let verb = if self
            .denials
            .iter()
            .all(|entry| entry.role == Role::Requirement)
        {
            "needs"
        } else {
            "refers to"
        };
        self.headline = match all_absent {
            true => format!(
                "{holder} {verb} {} that this cluster does not serve.",
                count(self.denial_count, "API")
            ),
            false => {
                format!(
                    "{holder} has {} that cannot work on this cluster.",
                    count(self.denial_count, "API reference")
                )
            }
        };
        self.set_bypass(
            allow_overrides,
            format!(
                "To go ahead anyway, annotate the object: {IGNORE}={}",
                self.ignore_value()
            ),
        );
        let rules = distinct(
            self.denials
                .iter()
                .filter_map(|entry| entry.skip_rule.as_ref()),
        );
        if !rules.is_empty() {
            self.bypass += "\nIf a field needs no API on this cluster, exempt it for good under `rules:` in gvkguard's config:";
            self.bypass
                .extend(rules.iter().map(|rule| format!("\n  - {rule}")));
        }
    }

    pub fn set_bypass(&mut self, allow_overrides: bool, by_override: String) {
        let by_exemption =
            "To go ahead anyway, ask an administrator for an exemption in gvkguard's config.";
        self.bypass = if allow_overrides {
            by_override
        } else {
            by_exemption.into()
        };
    }

    fn ignore_value(&self) -> String {
        let denied = self
            .tally
            .keys()
            .filter(|(verdict, ..)| *verdict == Verdict::Deny);
        let patterns: Option<Vec<String>> = denied
            .map(|(.., api)| api.as_ref()?.borrowed().narrowest_pattern())
            .collect();
        let patterns = patterns.filter(|patterns| patterns.len() <= MAX_DENIALS_SHOWN);
        patterns.map_or("\"*\"".into(), |patterns| {
            distinct(patterns.into_iter()).join(",")
        })
    }

    pub fn denial(&self) -> Option<String> {
        self.denials.first()?;
        let mut message = format!("{}\n", self.headline);
        for entry in &self.denials {
            let title = format!(
                "{}: {}",
                text::escape(&text::cut(&entry.path, 400)),
                entry.api_name()
            );
            let _ = write!(
                message,
                "\n{}\n  {}\n  Next: {}\n",
                title.trim_end_matches([':', ' ']),
                entry.cause,
                entry.fix
            );
        }
        if self.denial_count > self.denials.len() {
            let _ = writeln!(
                message,
                "\n... and {} more.",
                self.denial_count - self.denials.len()
            );
        }
        // All dry runs come before the first real change.
        let steps = self
            .denials
            .iter()
            .map(|entry| entry.commands.len())
            .max()
            .unwrap_or_default();
        let commands = distinct((0..steps).flat_map(|step| {
            self.denials
                .iter()
                .filter_map(move |entry| entry.commands.get(step))
        }));
        if !commands.is_empty() {
            message += "\nSet REPO to where the chart comes from (a name from `helm repo list`, or an oci:// address), and run:\n";
            message.extend(commands.iter().map(|command| format!("  {command}\n")));
            message += "Then run your helm command again. Do not delete a CRD: that deletes all its objects.\n";
        }
        let mentions_crd = |entry: &Entry| entry.cause.contains("CRD") || entry.fix.contains("CRD");
        if self.denials.iter().any(mentions_crd) {
            let _ = write!(message, "\n{WHAT_A_CRD_IS}");
        }
        Some(without_immutable(&format!("{message}\n{}", self.bypass)))
    }

    pub fn warning_lines(&self) -> Vec<String> {
        let entries = self.warnings.iter().map(|entry| {
            let allowed = entry
                .leniency()
                .map(|why| format!("allowed ({why}): "))
                .unwrap_or_default();
            let would = if entry.verdict.would_deny() {
                "would be denied, but "
            } else {
                ""
            };
            format!(
                "{would}{allowed}{}: {} {}",
                text::cut(&entry.path, 90),
                entry.message(),
                entry.fix
            )
        });
        let mut lines: Vec<String> = self
            .notes
            .iter()
            .cloned()
            .chain(entries)
            .take(MAX_WARNINGS)
            .collect();
        let left_out = self.notes.len() + self.warning_count - lines.len();
        if left_out > 0 {
            lines.push(format!("... and {}.", count(left_out, "more warning")));
        }
        lines
            .iter()
            .map(|line| {
                shorten(&without_immutable(&text::escape(&format!(
                    "gvkguard: {line}"
                ))))
            })
            .collect()
    }
}

/// Ends a long warning with a whole sentence, where little is lost by that.
fn shorten(line: &str) -> String {
    let cut = text::cut(line, MAX_WARNING_CHARS);
    match cut
        .rfind(". ")
        .filter(|end| cut != line && *end > MAX_WARNING_CHARS * 3 / 4)
    {
        Some(end) => cut[..=end].into(),
        None => cut,
    }
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut distinct, item| {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
        distinct
    })
}
