//! Prometheus metrics. Their names and labels are public, and listed in `docs/metrics.md`.

mod denials;
mod labels;

use std::{
    collections::{BTreeMap, HashSet},
    time::{Duration, Instant},
};

use hyper::StatusCode;
use parking_lot::Mutex;
use prometheus::{
    Gauge, Histogram, HistogramOpts, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts,
    Registry, TextEncoder, core::Collector,
};
use strum::VariantArray;

use super::{
    certificates::Certificates,
    review::{Operation, Request},
};
use crate::{
    api::Reason,
    audit::Upgrade,
    cluster::{live::Live, watch_failures},
    judge::{Freshness, Guard},
    report::{admission::Outcome, output::Report},
};
use denials::Denials;
use labels::{Answer, OTHER, api_label};

/// Objects choose the `api` label. Past this many series of a metric, it is `other`.
const MAX_API_SERIES: usize = 200;
const GUARDS: [&str; 3] = ["references", "helm", "crds"];
const SECONDS: [f64; 12] = [
    0.0001, 0.00025, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 5.0, 10.0,
];

pub struct Metrics {
    registry: Registry,
    /// These are indexed by guard, verdict, operation and dry run, so that counting a review needs no lookup.
    reviews: Vec<IntCounter>,
    duration: Histogram,
    findings: IntCounterVec,
    finding_series: Mutex<HashSet<(Answer, Reason, String)>>,
    denials: Denials,
    rechecks: IntCounterVec,
    refusals: IntCounterVec,
    catalog_reads: IntCounterVec,
    watch_failures: IntCounter,
    catalog_kinds: Gauge,
    catalog_age: Gauge,
    config_broken: IntGauge,
    certificate_expiry: IntGaugeVec,
    audit_faults: IntGaugeVec,
    audit_upgrades: IntGaugeVec,
    audit_unchecked: IntGaugeVec,
    audit_time: IntGaugeVec,
    rendering: Mutex<()>,
}

/// Returns why a review was let through, though it would be denied.
pub(super) fn cause_of(outcome: &Outcome) -> Option<&'static str> {
    Some(Answer::of_review(outcome).cause()).filter(|cause| !cause.is_empty())
}

/// Makes metrics and registers them in one step.
struct Maker(Registry);

impl Maker {
    fn add<C: Collector + Clone + 'static>(&self, metric: C) -> prometheus::Result<C> {
        self.0.register(Box::new(metric.clone()))?;
        Ok(metric)
    }

    fn counters(
        &self,
        name: &str,
        help: &str,
        labels: &[&str],
    ) -> prometheus::Result<IntCounterVec> {
        self.add(IntCounterVec::new(Opts::new(name, help), labels)?)
    }

    /// Its series are there from the start, so that `rate()` sees the first step.
    fn counters_from_zero(
        &self,
        name: &str,
        help: &str,
        label: &str,
        values: &[&str],
    ) -> prometheus::Result<IntCounterVec> {
        let counters = self.counters(name, help, &[label])?;
        for value in values {
            counters.with_label_values(&[value]).reset();
        }
        Ok(counters)
    }

    fn gauges(&self, name: &str, help: &str, labels: &[&str]) -> prometheus::Result<IntGaugeVec> {
        self.add(IntGaugeVec::new(Opts::new(name, help), labels)?)
    }

    /// The counters are in the order in which [`Metrics::count_review`] indexes them.
    fn review_counters(&self) -> prometheus::Result<Vec<IntCounter>> {
        let all = self.counters(
            "reviews_total",
            "Reviews answered.",
            &["guard", "verdict", "cause", "operation", "dry_run"],
        )?;
        let mut counters = Vec::new();
        for guard in GUARDS {
            for answer in Answer::VARIANTS {
                for operation in Operation::VARIANTS {
                    for dry_run in ["false", "true"] {
                        counters.push(all.with_label_values(&[
                            guard,
                            answer.verdict(),
                            answer.cause(),
                            operation.name(),
                            dry_run,
                        ]));
                    }
                }
            }
        }
        Ok(counters)
    }
}

impl Metrics {
    pub fn new() -> prometheus::Result<Self> {
        let make = Maker(Registry::new_custom(Some("gvkguard".into()), None)?);
        let duration = HistogramOpts::new(
            "review_duration_seconds",
            "Time from a review's arrival to its answer.",
        );
        Ok(Self {
            reviews: make.review_counters()?,
            duration: make.add(Histogram::with_opts(duration.buckets(SECONDS.into()))?)?,
            findings: make.counters(
                "findings_total",
                "References that did not resolve.",
                &["verdict", "cause", "reason", "api"],
            )?,
            finding_series: Mutex::default(),
            denials: Denials::new(make.counters(
                "denials_total",
                "Writes that were denied or would be, once for each API.",
                &denials::LABELS,
            )?),
            rechecks: make.counters_from_zero(
                "rechecks_total",
                "Reviews that were judged again after a fresh read.",
                "result",
                &["confirmed", "overturned", "failed"],
            )?,
            refusals: make.counters_from_zero(
                "refused_requests_total",
                "Requests that got no verdict.",
                "code",
                &["400", "408", "413", "503"],
            )?,
            catalog_reads: make.counters(
                "catalog_reads_total",
                "Fresh reads of what the cluster serves.",
                &["result"],
            )?,
            watch_failures: make.add(IntCounter::new(
                "watch_failures_total",
                "Watches that could not begin, or ended with an error.",
            )?)?,
            catalog_kinds: make.add(Gauge::new("catalog_kinds", "Kinds in the catalog.")?)?,
            catalog_age: make.add(Gauge::new(
                "catalog_age_seconds",
                "Time since the last read of the cluster that succeeded.",
            )?)?,
            config_broken: make.add(IntGauge::new(
                "config_broken",
                "1 while the config file cannot be used, and an older one stays.",
            )?)?,
            certificate_expiry: make.gauges(
                "certificate_expiry_timestamp_seconds",
                "When the serving certificate ends.",
                &[],
            )?,
            audit_faults: make.gauges(
                "audit_faults",
                "Standing faults that the last background audit found.",
                &["reason", "api"],
            )?,
            audit_upgrades: make.gauges(
                "audit_upgrades",
                "What needs an upgrade, by the last background audit.",
                &["cause", "api", "object"],
            )?,
            audit_unchecked: make.gauges(
                "audit_unchecked_kinds",
                "Kinds that the last background audit could not read.",
                &[],
            )?,
            audit_time: make.gauges(
                "audit_timestamp_seconds",
                "When the last background audit ended.",
                &[],
            )?,
            rendering: Mutex::default(),
            registry: make.0,
        })
    }

    pub fn count_review(
        &self,
        guard: Guard,
        request: &Request<'_>,
        outcome: &Outcome,
        duration: Duration,
    ) {
        let answer = Answer::of_review(outcome);
        let series = (guard as usize * Answer::VARIANTS.len() + answer as usize)
            * Operation::VARIANTS.len()
            + request.operation as usize;
        self.reviews[series * 2 + usize::from(request.is_dry_run)].inc();
        self.duration.observe(duration.as_secs_f64());
        if outcome.would_deny() {
            self.denials.count(request, outcome);
        }
        for ((verdict, reason, api), count) in &outcome.tally {
            let key = (
                Answer::of_finding(*verdict),
                *reason,
                api_label(api.as_ref()),
            );
            let mut known = self.finding_series.lock();
            if known.len() < MAX_API_SERIES {
                known.insert(key.clone());
            }
            let api = if known.contains(&key) { &key.2 } else { OTHER };
            self.findings
                .with_label_values(&[key.0.verdict(), key.0.cause(), reason.name(), api])
                .inc_by(*count);
        }
    }

    pub fn count_recheck(&self, freshness: Freshness, outcome: &Outcome) {
        let result = match freshness {
            Freshness::Failed => "failed",
            Freshness::Trusted if outcome.would_deny() || outcome.may_be_stale => "confirmed",
            Freshness::Trusted => "overturned",
        };
        self.rechecks.with_label_values(&[result]).inc();
    }

    pub fn count_refusal(&self, status: StatusCode) {
        self.refusals.with_label_values(&[status.as_str()]).inc();
    }

    pub fn set_config_broken(&self, is_broken: bool) {
        self.config_broken.set(is_broken.into());
    }

    /// `result` is None if another replica now does the audit.
    pub fn set_audit(&self, result: Option<(&Report, &[Upgrade])>) {
        let _no_scrape_meanwhile = self.rendering.lock();
        for gauges in [
            &self.audit_faults,
            &self.audit_upgrades,
            &self.audit_unchecked,
            &self.audit_time,
        ] {
            gauges.reset();
        }
        let Some((report, upgrades)) = result else {
            return;
        };
        for of_one_cause in upgrades.chunk_by(|a, b| a.cause == b.cause) {
            for (index, Upgrade { cause, api, object }) in of_one_cause.iter().enumerate() {
                let [api, object] = match index {
                    ..MAX_API_SERIES => [api_label(Some(api)), object.to_string()],
                    _ => [OTHER.into(), OTHER.into()],
                };
                self.audit_upgrades
                    .with_label_values(&[cause, api.as_str(), &object])
                    .inc();
            }
        }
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
        for ((reason, api), count) in faults {
            self.audit_faults
                .with_label_values(&[reason.name(), &api])
                .set(count);
        }
        self.audit_unchecked
            .with_label_values::<&str>(&[])
            .set(report.gaps.len() as i64);
        self.audit_time
            .with_label_values::<&str>(&[])
            .set(jiff::Timestamp::now().as_second());
    }

    pub fn render(&self, live: &Live, certificates: &Certificates) -> String {
        let _one_at_a_time = self.rendering.lock();
        self.denials.drop_idle(Instant::now());
        let reads = live.reads();
        for (result, total) in [
            ("ok", reads.finished - reads.failed),
            ("failed", reads.failed),
        ] {
            let counter = self.catalog_reads.with_label_values(&[result]);
            counter.inc_by(total.saturating_sub(counter.get()));
        }
        self.watch_failures
            .inc_by(watch_failures().saturating_sub(self.watch_failures.get()));
        self.catalog_kinds.set(
            live.view
                .load()
                .as_ref()
                .map_or(0, |view| view.catalog.inventory().kinds.len()) as f64,
        );
        self.catalog_age.set(live.age().as_secs_f64());
        if let Some(end) = certificates.expiry() {
            self.certificate_expiry
                .with_label_values::<&str>(&[])
                .set(end);
        }
        TextEncoder::new()
            .encode_to_string(&self.registry.gather())
            .unwrap_or_default()
    }
}
