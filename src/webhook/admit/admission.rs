//! What the guards share while they work on one review.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, timeout_at};

use super::reviewer::Reviewer;
use crate::{
    catalog::CustomKinds,
    clock::today,
    cluster::{live::Live, mirror::Scope},
    judge::{Config, Freshness, Judge, RequestContext, Stage, View},
    report::admission::Outcome,
    webhook::review::Request,
};

/// How long the API server will wait for a review.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub arrived: Instant,
    pub timeout: Duration,
}

impl Deadline {
    pub fn until_percent(self, percent: u32) -> Instant {
        self.arrived + self.timeout * percent / 100
    }
}

/// One review. It keeps to the config that it began with.
pub(super) struct Admission<'r> {
    pub reviewer: &'r Reviewer,
    pub live: &'r Live,
    pub config: Arc<Config>,
    pub deadline: Deadline,
}

impl<'r> Admission<'r> {
    pub fn new(reviewer: &'r Reviewer, deadline: Deadline) -> Self {
        Self {
            reviewer,
            live: &reviewer.live,
            config: reviewer.config.load_full(),
            deadline,
        }
    }

    /// Returns what to read before those findings deny. A write that goes through anyway does not wait.
    pub fn scope_of(&self, namespace: &str, outcome: &Outcome) -> Option<Scope> {
        let to_refresh = &outcome.to_refresh;
        // One `kubectl apply` can bring a namespace with its mode label, and then its objects.
        let may_change = !to_refresh.is_empty() || self.live.is_new_namespace(namespace);
        (outcome.denial_count > 0 && may_change || outcome.may_be_stale)
            .then(|| Scope::of_write(to_refresh.clone(), namespace))
    }

    /// Waits for a fresh read of `scope`. Without one, takes up what the watches have seen.
    pub async fn confirm(&self, scope: Option<Scope>, deadline: Instant) -> Freshness {
        let Some(scope) = scope else {
            self.live.publish();
            return Freshness::Trusted;
        };
        match timeout_at(deadline, self.live.confirm(scope)).await {
            Ok(true) => Freshness::Trusted,
            Ok(false) | Err(_) => Freshness::Failed,
        }
    }

    /// Says whether a fresh read confirms this view, which a later read may have made.
    pub fn freshness_of(&self, view: &View, read: Freshness) -> Freshness {
        // A read that is refused the CRDs falls back on discovery, which lags behind them.
        match (self.live.cluster(), view.catalog.inventory().custom_kinds) {
            (Some(_), CustomKinds::FromDiscovery) => Freshness::Failed,
            _ => read,
        }
    }

    pub fn judge<'a>(
        &'a self,
        request: &'a Request<'_>,
        view: &'a View,
        freshness: Freshness,
    ) -> Judge<'a> {
        let context = RequestContext {
            user: &request.user,
            field_manager: &request.field_manager,
            namespace: &request.namespace,
            today: today(),
            stage: if request.is_dry_run {
                Stage::DryRun
            } else {
                Stage::Write
            },
            freshness,
        };
        Judge {
            config: &self.config,
            view,
            context,
        }
    }
}
