//! Prometheus metrics. Their names and labels are public, and listed in `docs/metrics.md`.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use hyper::StatusCode;
use prometheus::{
    Gauge, Histogram, HistogramOpts, IntCounter, IntCounterVec, IntGaugeVec, Opts, Registry,
    TextEncoder, core::Collector,
};

use super::{
    certificates::Certificates,
    review::{Operation, Request},
};
use crate::{
    api::{Api, Reason},
    cluster::live::Live,
    engine::policy::{Guard, Verdict},
    report::{admission::Outcome, formats::Report},
};

/// Objects choose the `api` label. Past this many series of a metric, it is `other`.
const MAX_API_SERIES: usize = 200;
const GUARDS: [&str; 3] = ["references", "helm", "crds"];
const VERDICTS: [&str; 4] = ["denied", "would_deny", "warned", "allowed"];
const SECONDS: [f64; 12] = [
    0.0001, 0.00025, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 5.0, 10.0,
];

pub struct Metrics {
    registry: Registry,
    /// By guard, verdict, operation and dry run, so that counting a review looks nothing up.
    reviews: Vec<IntCounter>,
    duration: Histogram,
    findings: IntCounterVec,
    finding_series: Mutex<HashSet<(usize, Reason, String)>>,
    rechecks: IntCounterVec,
    refusals: IntCounterVec,
    catalog_reads: IntCounterVec,
    catalog_kinds: Gauge,
    catalog_age: Gauge,
    certificate_expiry: IntGaugeVec,
    audit_faults: IntGaugeVec,
    audit_unchecked: IntGaugeVec,
    audit_time: IntGaugeVec,
    rendering: Mutex<()>,
}

fn verdict_index(verdict: Verdict) -> usize {
    usize::from(verdict != Verdict::Deny) + usize::from(!verdict.would_deny())
}

/// Only what is spelled like an API becomes a label.
fn api_label(api: Option<&Api>) -> String {
    api.and_then(|api| api.borrowed().narrowest_pattern())
        .unwrap_or_else(|| "other".into())
}

impl Metrics {
    pub fn new() -> prometheus::Result<Self> {
        let registry = Registry::new_custom(Some("gvkguard".into()), None)?;
        fn add<C: Collector + Clone + 'static>(
            registry: &Registry,
            metric: prometheus::Result<C>,
        ) -> prometheus::Result<C> {
            metric.and_then(|metric| registry.register(Box::new(metric.clone())).map(|()| metric))
        }
        let counters = |name, help, labels: &[&str]| {
            add(&registry, IntCounterVec::new(Opts::new(name, help), labels))
        };
        let gauges = |name, help, labels: &[&str]| {
            add(&registry, IntGaugeVec::new(Opts::new(name, help), labels))
        };
        let counters_from_zero = |name, help, label, values: &[&str]| {
            counters(name, help, &[label]).inspect(|metric| {
                values
                    .iter()
                    .for_each(|value| metric.with_label_values(&[value]).reset())
            })
        };
        let all_reviews = counters(
            "reviews_total",
            "Reviews answered.",
            &["guard", "verdict", "operation", "dry_run"],
        )?;
        let mut reviews = Vec::new();
        for (guard, verdict) in GUARDS
            .iter()
            .flat_map(|guard| VERDICTS.iter().map(move |verdict| (*guard, *verdict)))
        {
            for operation in Operation::ALL {
                reviews.extend(["false", "true"].map(|dry_run| {
                    all_reviews.with_label_values(&[guard, verdict, operation.name(), dry_run])
                }));
            }
        }
        let duration = HistogramOpts::new(
            "review_duration_seconds",
            "Time from a review's arrival to its answer.",
        )
        .buckets(SECONDS.into());
        Ok(Self {
            reviews,
            duration: add(&registry, Histogram::with_opts(duration))?,
            findings: counters(
                "findings_total",
                "References that did not resolve.",
                &["verdict", "reason", "api"],
            )?,
            finding_series: Mutex::default(),
            rechecks: counters_from_zero(
                "rechecks_total",
                "Would-be denials that waited for a fresh read.",
                "result",
                &["confirmed", "overturned", "failed"],
            )?,
            refusals: counters_from_zero(
                "refused_requests_total",
                "Requests that got no verdict.",
                "code",
                &["400", "408", "413", "503"],
            )?,
            catalog_reads: counters(
                "catalog_reads_total",
                "Fresh reads of what the cluster serves.",
                &["result"],
            )?,
            catalog_kinds: add(
                &registry,
                Gauge::new("catalog_kinds", "Kinds in the catalog."),
            )?,
            catalog_age: add(
                &registry,
                Gauge::new(
                    "catalog_age_seconds",
                    "Time since the catalog was last read whole.",
                ),
            )?,
            certificate_expiry: gauges(
                "certificate_expiry_timestamp_seconds",
                "When the serving certificate ends.",
                &[],
            )?,
            audit_faults: gauges(
                "audit_faults",
                "Standing faults that the last background audit found.",
                &["reason", "api"],
            )?,
            audit_unchecked: gauges(
                "audit_unchecked_kinds",
                "Kinds that the last background audit could not read.",
                &[],
            )?,
            audit_time: gauges(
                "audit_timestamp_seconds",
                "When the last background audit ended.",
                &[],
            )?,
            rendering: Mutex::default(),
            registry,
        })
    }

    pub fn count_review(
        &self,
        guard: Guard,
        request: &Request<'_>,
        outcome: &Outcome,
        duration: Duration,
    ) {
        let without_findings = if outcome.notes.is_empty() { 3 } else { 2 };
        let verdict = outcome
            .tally
            .keys()
            .map(|(verdict, ..)| verdict_index(*verdict))
            .min()
            .unwrap_or(without_findings);
        let series = (guard as usize * VERDICTS.len() + verdict) * Operation::ALL.len()
            + request.operation as usize;
        self.reviews[series * 2 + usize::from(request.is_dry_run())].inc();
        self.duration.observe(duration.as_secs_f64());
        for ((verdict, reason, api), count) in &outcome.tally {
            let key = (verdict_index(*verdict), *reason, api_label(api.as_ref()));
            let mut known = self
                .finding_series
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            if known.len() < MAX_API_SERIES {
                known.insert(key.clone());
            }
            let api = if known.contains(&key) {
                &key.2
            } else {
                "other"
            };
            self.findings
                .with_label_values(&[VERDICTS[key.0], reason.name(), api])
                .inc_by(*count);
        }
    }

    pub fn count_recheck(&self, was_read: bool, still_denies: bool) {
        let result = match (was_read, still_denies) {
            (false, _) => "failed",
            (true, true) => "confirmed",
            (true, false) => "overturned",
        };
        self.rechecks.with_label_values(&[result]).inc();
    }

    pub fn count_refusal(&self, status: StatusCode) {
        self.refusals.with_label_values(&[status.as_str()]).inc();
    }

    /// None if another replica now does the audit.
    pub fn set_audit(&self, report: Option<&Report>) {
        let _no_scrape_meanwhile = self.rendering.lock();
        [&self.audit_faults, &self.audit_unchecked, &self.audit_time]
            .into_iter()
            .for_each(IntGaugeVec::reset);
        let Some(report) = report else { return };
        let mut faults = BTreeMap::new();
        for entry in report.entries.iter().filter(|entry| entry.denies()) {
            let key = (entry.reason, api_label(Some(&entry.api)));
            let has_room = faults.len() < MAX_API_SERIES || faults.contains_key(&key);
            *faults
                .entry(if has_room {
                    key
                } else {
                    (entry.reason, api_label(None))
                })
                .or_default() += 1;
        }
        faults.iter().for_each(|((reason, api), count)| {
            self.audit_faults
                .with_label_values(&[reason.name(), api])
                .set(*count)
        });
        self.audit_unchecked
            .with_label_values::<&str>(&[])
            .set(report.gaps.len() as i64);
        self.audit_time
            .with_label_values::<&str>(&[])
            .set(jiff::Timestamp::now().as_second());
    }

    pub fn render(&self, live: &Live, certificates: &Certificates) -> String {
        let _one_at_a_time = self.rendering.lock();
        let reads = live.reads();
        for (result, total) in [
            ("ok", reads.finished - reads.failed),
            ("failed", reads.failed),
        ] {
            let counter = self.catalog_reads.with_label_values(&[result]);
            counter.inc_by(total.saturating_sub(counter.get()));
        }
        self.catalog_kinds.set(
            live.view
                .load()
                .as_ref()
                .map_or(0, |view| view.catalog.inventory().kinds.len()) as f64,
        );
        self.catalog_age.set(live.age().as_secs_f64());
        certificates.expiry().inspect(|end| {
            self.certificate_expiry
                .with_label_values::<&str>(&[])
                .set(*end)
        });
        TextEncoder::new()
            .encode_to_string(&self.registry.gather())
            .unwrap_or_default()
    }
}
