//! Counts who is denied, or would be, for what. Objects choose the labels, so the series are bounded.

use std::{
    collections::{BTreeSet, HashMap},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use prometheus::IntCounterVec;

use super::labels::{Answer, OTHER, api_label};
use crate::{report::admission::Outcome, webhook::review::Request};

/// Prometheus gives each series a `namespace` of its own: that of the pod.
pub(super) const LABELS: [&str; 7] = [
    "verdict",
    "cause",
    "dry_run",
    "object_namespace",
    "kind",
    "api",
    "release",
];
/// The labels from this one on are chosen by objects.
const FIRST_FREE_LABEL: usize = 3;
const MAX_SERIES: usize = 500;
/// This limit is for one review, so that a single object cannot take all the series.
const MAX_APIS: usize = 5;
/// A series that is idle this long makes room for others.
const MAX_IDLE: Duration = Duration::from_secs(24 * 3600);

type Series = [String; LABELS.len()];

pub(super) struct Denials {
    counters: IntCounterVec,
    last_counted: Mutex<HashMap<Series, Instant>>,
}

impl Denials {
    /// `counters` has [`LABELS`].
    pub fn new(counters: IntCounterVec) -> Self {
        Self {
            counters,
            last_counted: Mutex::default(),
        }
    }

    /// Counts a review once for each API that it is denied for, or would be.
    pub fn count(&self, request: &Request<'_>, outcome: &Outcome) {
        let mut apis = BTreeSet::new();
        for (verdict, _, api) in outcome.tally.keys() {
            if verdict.would_deny() {
                let api = api.as_ref().filter(|_| apis.len() < MAX_APIS);
                apis.insert((Answer::of_finding(*verdict), api_label(api)));
            }
        }
        let release = match &outcome.release {
            Some(release) => &release.name,
            None => &request.identity.helm_release,
        };
        for (answer, api) in apis {
            let series = [
                answer.verdict(),
                answer.cause(),
                &request.is_dry_run.to_string(),
                name_label(&request.namespace),
                name_label(request.api().kind),
                &api,
                name_label(release),
            ];
            self.add(series.map(String::from), Instant::now());
        }
    }

    fn add(&self, mut series: Series, now: Instant) {
        let mut known = self.last_counted.lock();
        if known.len() >= MAX_SERIES && !known.contains_key(&series) {
            series[FIRST_FREE_LABEL..].fill(OTHER.into());
        }
        self.counters.with_label_values(&series).inc();
        known.insert(series, now);
    }

    pub fn drop_idle(&self, now: Instant) {
        let mut known = self.last_counted.lock();
        for (series, _) in known.extract_if(|_, counted| now > *counted + MAX_IDLE) {
            let _ = self.counters.remove_label_values(&series);
        }
    }
}

/// Only what is spelled like the name of a namespace, a kind or a release becomes a label.
fn name_label(name: &str) -> &str {
    let is_plain = name
        .bytes()
        .all(|b| b.is_ascii_alphanumeric() || matches!(b, b'.' | b'-'));
    if is_plain && name.len() <= 63 {
        name
    } else {
        OTHER
    }
}

#[cfg(test)]
mod tests {
    use prometheus::{Opts, core::Collector};

    use super::*;

    #[test]
    fn the_series_are_bounded_and_idle_ones_make_room() {
        let counters = IntCounterVec::new(Opts::new("a", "b"), &LABELS).unwrap();
        let denials = Denials::new(counters.clone());
        let start = Instant::now();
        let series =
            |n: usize| ["denied", "", "false", &n.to_string(), "A", "v1/B", ""].map(String::from);
        let count = || counters.collect()[0].get_metric().len();
        for n in 0..MAX_SERIES + 10 {
            denials.add(series(n), start);
        }
        assert_eq!(count(), MAX_SERIES + 1);
        let rest = ["denied", "", "false", OTHER, OTHER, OTHER, OTHER];
        assert_eq!(counters.with_label_values(&rest).get(), 10);

        denials.add(series(0), start + MAX_IDLE);
        denials.drop_idle(start + MAX_IDLE * 3 / 2);
        assert_eq!(count(), 1);
    }

    #[test]
    fn only_a_name_becomes_a_label() {
        assert_eq!(
            ["shop-1", "", "a\"b", &"a".repeat(64)].map(name_label),
            ["shop-1", "", OTHER, OTHER]
        );
    }
}
