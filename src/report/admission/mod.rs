//! Collects a review's judgements in bounded memory, and words the denial and the warnings.

mod denial;
mod frame;
mod warnings;

use std::collections::BTreeMap;

use super::Entry;
use crate::{
    api::{Api, Reason},
    finding::FaultyApis,
    judge::{Judgement, Verdict},
};
pub use frame::Occasion;

const MAX_DENIALS_SHOWN: usize = 20;
/// With the line that counts the rest, they stay under the API server's 4,096 characters in all.
const MAX_WARNINGS: usize = 15;
const MAX_TALLIED_APIS: usize = 32;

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
    denied_apis: Option<FaultyApis>,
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

    /// Only a finding that will be shown is put into words, which cost far more than lookups.
    pub fn add(&mut self, judgement: &Judgement<'_>) {
        if judgement.is_repetition {
            return;
        }
        self.count(judgement);
        if judgement.verdict == Verdict::Deny {
            self.denial_count += 1;
            self.denied_apis
                .get_or_insert_default()
                .insert(&judgement.finding);
            if self.denials.len() < MAX_DENIALS_SHOWN {
                self.denials.push(Entry::of(judgement));
            }
            return;
        }

        self.warning_count += 1;
        // The gravest come first, and push out the others.
        let place = self
            .warnings
            .partition_point(|shown| shown.verdict <= judgement.verdict);
        if place < MAX_WARNINGS {
            self.warnings.insert(place, Entry::of(judgement));
            self.warnings.truncate(MAX_WARNINGS);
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
