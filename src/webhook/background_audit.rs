//! Audits the cluster at an interval, on one replica, and tells of faults in a gauge and in Events.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Event, ObjectReference};
use kube::api::{Api, PostParams};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::{
    admit::Reviewer,
    events::{self, WRITE_TIMEOUT, already_exists, event, some},
};
use crate::{
    audit::{Standing, Upgrades},
    clock::today,
    cluster::{Cluster, holders::Listing, mirror::Scope},
    finding::ApisToRefresh,
    judge::{Judge, RequestContext},
    report::{Entry, HolderName, text},
};

/// Takes part in every round. Never returns, unless there is nothing to audit.
pub(super) async fn run(reviewer: &Reviewer, interval: Duration) {
    let Some(cluster) = reviewer.live.cluster().filter(|_| !interval.is_zero()) else {
        return;
    };
    let interval_ms = interval.as_millis().max(1) as i64;
    // The replica that did the last round asks first, so the job and its gauges stay in one place.
    let head_start = (interval / 5).min(Duration::from_secs(10));
    loop {
        while reviewer.live.view.load().is_none() {
            sleep(Duration::from_millis(500)).await;
        }
        let now_ms = Timestamp::now().as_millisecond();
        let round_start = now_ms - now_ms % interval_ms;
        let round_end =
            Instant::now() + Duration::from_millis((round_start + interval_ms - now_ms) as u64);
        let is_ours = claim(cluster, round_start).await;
        if !is_ours {
            reviewer.metrics.set_audit(None);
        } else if timeout_at(round_end, audit_once(reviewer, cluster, round_end))
            .await
            .is_err()
        {
            // Ending with the round keeps it from overlapping the next, which may be another replica's.
            tracing::warn!("the background audit did not finish within its round");
        }
        tokio::time::sleep_until(
            round_end
                + if is_ours {
                    Duration::from_millis(5)
                } else {
                    head_start
                },
        )
        .await;
    }
}

/// Only one replica can create the Event that is named after a round. Unlike a Lease, that needs no further right.
async fn claim(cluster: &Cluster, round_start_ms: i64) -> bool {
    let about = ObjectReference {
        api_version: Some("apps/v1".into()),
        kind: Some("Deployment".into()),
        namespace: Some(cluster.client.default_namespace().into()),
        name: Some("gvkguard".into()),
        ..ObjectReference::default()
    };
    let claim = event(
        format!("gvkguard-audit.{round_start_ms}"),
        about,
        "Normal",
        "AuditStarted",
        "A replica is auditing the cluster.",
    );
    let events = Api::<Event>::default_namespaced(cluster.client.clone());
    let Ok(result) = timeout(WRITE_TIMEOUT, events.create(&PostParams::default(), &claim)).await
    else {
        return false;
    };
    if let Some(error) = result.as_ref().err().filter(|_| !already_exists(&result)) {
        tracing::warn!(%error, "cannot start the background audit");
    }
    result.is_ok()
}

async fn audit_once(reviewer: &Reviewer, cluster: &Cluster, round_end: Instant) {
    let Some(view) = reviewer.live.view.load_full() else {
        return;
    };
    let context = RequestContext {
        today: today(),
        ..RequestContext::default()
    };
    let config = reviewer.config.load_full();
    let judge = Judge {
        config: &config,
        view: &view,
        context,
    };
    let start = Instant::now();
    let listing = Listing {
        // The other half is for finishing at full speed, if need be.
        paced_until: Some(start + round_end.saturating_duration_since(start) / 2),
        ..Listing::new(cluster, &view.catalog, &config.rules)
    };
    let accounts = reviewer.live.accounts();
    let standing = Standing {
        listing,
        judge,
        accounts: accounts.as_deref(),
        change: None,
    };
    let mut upgrades = Upgrades::new(judge);
    let mut report = standing.audit(|holder| upgrades.see(holder)).await;
    let upgrades = upgrades.finish(&report);
    report.entries.retain(Entry::denies);
    // A CRD and its first holder may both be newer than the catalog that we began with.
    let mut to_refresh = ApisToRefresh::default();
    for entry in &report.entries {
        to_refresh.add(entry.api.borrowed());
    }
    if !reviewer.live.confirm(Scope::wide(to_refresh)).await {
        return tracing::warn!(
            "the background audit was dropped: the catalog could not be confirmed"
        );
    }
    let Some(now) = reviewer.live.view.load_full() else {
        return;
    };
    report.entries.retain(|entry| {
        view.catalog.serves(entry.api.borrowed()) || !now.catalog.serves(entry.api.borrowed())
    });
    reviewer.metrics.set_audit(Some((&report, &upgrades)));
    let not_checked = text::list(report.gaps.iter().map(|gap| gap.what.as_str()));
    tracing::info!(
        objects = report.objects,
        faults = report.entries.len(),
        not_checked,
        "audited"
    );

    let mut by_holder: BTreeMap<&HolderName, Vec<&Entry>> = BTreeMap::new();
    for entry in &report.entries {
        by_holder.entry(&entry.holder).or_default().push(entry);
    }
    let mut failures = Vec::new();
    for (holder, faults) in by_holder {
        failures.extend(warn_on(holder, &faults, cluster).await.err());
    }
    if let Some(error) = failures.first() {
        tracing::warn!(%error, count = failures.len(), "some Events could not be written");
    }
}

/// Writes one Event for each holder, which later rounds renew.
async fn warn_on(holder: &HolderName, faults: &[&Entry], cluster: &Cluster) -> kube::Result<Event> {
    let sentences = faults.iter().take(3).map(|fault| {
        format!(
            "{}: {} {}",
            text::escape(&fault.path),
            fault.message(),
            fault.fix
        )
    });
    let message = format!(
        "{}. {}",
        text::count(faults.len(), "broken API reference"),
        sentences.collect::<Vec<_>>().join(" ")
    );
    let about = ObjectReference {
        api_version: some(&holder.api_version),
        kind: some(&holder.kind),
        namespace: some(&holder.namespace),
        name: some(&holder.name),
        uid: some(&holder.uid),
        ..ObjectReference::default()
    };
    let name = events::name_for("gvkguard", (&holder.uid, &holder.kind, &holder.name));
    events::write(
        cluster,
        &event(name, about, "Warning", "APINotServed", &message),
    )
    .await
}
