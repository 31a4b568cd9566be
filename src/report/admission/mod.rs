//! Collects a review's judgements in bounded memory, and words the denial and the warnings.

mod denial;
mod frame;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, HolderName, commands, entry::Priority};
use crate::{
    api::{Api, Reason},
    digest::short_hash,
    finding::{
        ApisToRefresh, Fault, FaultyApis, Finding, Impact, InRelease,
        remedy::{Remedy, is_safe_for_kubectl},
    },
    judge::{Judgement, Verdict},
};
pub use frame::Reviewed;

const MAX_DENIALS_SHOWN: usize = 20;
const MAX_CRDS_SHOWN: usize = 100;
/// Many of them may fold into one line.
const MAX_WARNINGS_KEPT: usize = 60;
const MAX_TALLIED_APIS: usize = 32;

/// How the log names a Helm release.
pub struct ReleaseName {
    pub name: String,
    pub chart: String,
    pub version: String,
}

/// What one review comes to.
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
    /// The Helm release that was judged, if one was.
    pub release: Option<Box<ReleaseName>>,
    /// What the denials rest on.
    pub to_refresh: ApisToRefresh,
    /// Whether any finding is a loss of data, denied or not.
    pub has_loss: bool,
    /// Whether a warning rests on CRDs that may have been applied a moment ago.
    pub may_be_stale: bool,
    /// The hashes of a release's denials that a label can lift.
    liftable: BTreeSet<String>,
    hides_names: bool,
    /// Whether objects went unread, so that there may be more findings.
    is_partial: bool,
    denied_apis: Option<FaultyApis>,
    denied_crds: BTreeSet<String>,
    /// The line that applies a chart's `crds/`, if that is safe. It is worked out at most once.
    kubectl_for_chart: Option<Option<String>>,
    /// What stands above and below the findings in a denial.
    headline: String,
    bypass: String,
}

impl Outcome {
    /// Nothing was judged, and this says why.
    pub fn note(note: String) -> Self {
        Self {
            notes: vec![note],
            ..Self::default()
        }
    }

    /// For a Helm record. Anybody can make one up, so the answer names no stored object.
    pub fn without_names() -> Self {
        Self {
            hides_names: true,
            ..Self::default()
        }
    }

    /// Only a finding that will be shown is put into words, which cost far more than lookups.
    pub fn add(&mut self, judgement: &Judgement<'_>) {
        let entry = if self.hides_names {
            Entry::without_names
        } else {
            Entry::of
        };
        self.has_loss |= judgement.finding.impact == Impact::LosesData;
        self.count(judgement);
        if judgement.verdict == Verdict::Deny {
            self.denial_count += 1;
            self.liftable.extend(identity(&judgement.finding));
            self.to_refresh.add_finding(&judgement.finding);
            self.denied_apis
                .get_or_insert_default()
                .insert(&judgement.finding);
            // Each CRD gets an entry, so that one denial has the confirmations for them all.
            let is_first_of_crd = judgement.change.is_some_and(|change| {
                self.denied_crds.len() < MAX_CRDS_SHOWN
                    && self.denied_crds.insert(change.before.resource())
            });
            if self.denials.len() < MAX_DENIALS_SHOWN || is_first_of_crd {
                self.denials.push(entry(judgement));
                self.offer_kubectl(&judgement.finding);
            }
            return;
        }

        self.warning_count += 1;
        if judgement.verdict == Verdict::Warn && judgement.finding.is_about_old_crds() {
            self.may_be_stale = true;
            self.to_refresh.add_finding(&judgement.finding);
        }
        // The gravest come first, and push out the others.
        let place = self
            .warnings
            .partition_point(|shown| shown.priority <= Priority::of(judgement));
        if place < MAX_WARNINGS_KEPT {
            self.warnings.insert(place, entry(judgement));
            self.warnings.truncate(MAX_WARNINGS_KEPT);
        }
    }

    fn offer_kubectl(&mut self, finding: &Finding<'_>) {
        if let Some(InRelease { release, .. }) = finding.in_release
            && self
                .denials
                .last()
                .is_some_and(|entry| entry.is_for_chart_crds)
        {
            self.kubectl_for_chart.get_or_insert_with(|| {
                let is_safe = !release.deployer.is_flux()
                    && matches!(finding.remedy(), Remedy::UpgradeChartCrds(_))
                    && is_safe_for_kubectl(release, finding.catalog);
                commands::apply_chart_crds(release).filter(|_| is_safe)
            });
        }
    }

    fn count(
        &mut self,
        Judgement {
            finding, verdict, ..
        }: &Judgement<'_>,
    ) {
        let api = finding.api();
        let is_short = api.group.len() + api.version.len() + api.kind.len() < 400;
        let mut key = (*verdict, finding.reason(), is_short.then(|| api.owned()));
        if self.tally.len() >= MAX_TALLIED_APIS && !self.tally.contains_key(&key) {
            key.2 = None;
        }
        *self.tally.entry(key).or_default() += 1;
    }

    /// The value of the label that lets a release through with just these denials.
    pub fn allow_label(&self) -> String {
        short_hash(String::from_iter(self.liftable.iter().cloned()), 6)
    }

    /// Whether anything denies, or would but for the administrator's settings.
    pub fn would_deny(&self) -> bool {
        self.tally.keys().any(|(verdict, ..)| verdict.would_deny())
    }
}

impl<'a> Extend<Judgement<'a>> for Outcome {
    fn extend<I: IntoIterator<Item = Judgement<'a>>>(&mut self, judgements: I) {
        for judgement in judgements {
            self.add(&judgement);
        }
    }
}

impl<'a> FromIterator<Judgement<'a>> for Outcome {
    fn from_iter<I: IntoIterator<Item = Judgement<'a>>>(judgements: I) -> Self {
        let mut outcome = Self::default();
        outcome.extend(judgements);
        outcome
    }
}

/// Tells a finding of a release from any other. Stored objects come and go, so they are left out.
fn identity(finding: &Finding<'_>) -> Option<String> {
    let within = finding
        .in_release
        .filter(|_| finding.impact != Impact::LosesData)?;
    let object = within.object.map(|it| HolderName::of(it.holder()));
    let details = match &finding.fault {
        Fault::OutdatedCrds(crds) => crds
            .lacks
            .iter()
            .map(|(kind, it)| format!("{} {it:?}", kind.name))
            .collect(),
        Fault::UnknownField(_, unknown) => unknown.node.key().into(),
        Fault::RefusedValue(_, value) => format!("{} {:?}", value.key(), value.value()),
        _ => String::new(),
    };
    let (reason, api) = (finding.reason().name(), finding.api());
    Some(short_hash(
        format!("{reason} {api} {} {details}", object.unwrap_or_default()),
        8,
    ))
}

/// The items in their order, each once.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

/// Whether two entries can share their next step, and it stays clear which cause is whose.
fn go_together(a: &Entry, b: &Entry) -> bool {
    (&a.fix, a.verdict) == (&b.fix, b.verdict)
        && (a.place == b.place || a.cause == b.cause || a.is_for_chart_crds || a.command.is_some())
}

/// Entries with one remedy go together, where the first of them stood.
fn by_remedy(entries: &[Entry]) -> Vec<Vec<&Entry>> {
    let mut groups: Vec<Vec<&Entry>> = Vec::new();
    for entry in entries {
        match groups.iter_mut().find(|group| go_together(group[0], entry)) {
            Some(group) => group.push(entry),
            None => groups.push(vec![entry]),
        }
    }
    groups
}
