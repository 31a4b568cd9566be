//! The one line that a review leaves in the log. It has names only, and no other part of an object.

use super::{metrics::cause_of, review::Request};
use crate::{
    judge::Verdict,
    report::{admission::Outcome, text},
};

/// Logs a denial, a write that only the administrator's settings let through, a loss of data, and any
/// warning for a Helm release, which a controller may have run with nobody watching.
pub(super) fn review(request: &Request<'_>, outcome: &Outcome) {
    let release = outcome.release.as_deref();
    let message = if outcome.denial_count > 0 {
        "denied"
    } else if outcome.would_deny() {
        "would deny"
    } else if outcome.has_loss {
        "let a loss of data through"
    } else if release.is_some() && outcome.warning_count > 0 {
        "warned"
    } else {
        return;
    };

    tracing::warn!(
        kind = text::api(request.api()),
        namespace = text::bounded(&request.namespace),
        name = text::bounded(&request.name),
        release = release.map(|release| release.name.as_str()),
        chart = release.map(|release| release.chart.as_str()),
        chart_version = release.map(|release| release.version.as_str()),
        user = text::bounded(&request.user),
        operation = request.operation.name(),
        dry_run = request.is_dry_run,
        cause = cause_of(outcome),
        findings = findings(outcome, |verdict| verdict.would_deny()
            || release.is_some()
            || outcome.has_loss),
        "{message}",
    );
}

/// Lists the reason and the API of each finding with a wanted verdict.
pub(super) fn findings(outcome: &Outcome, is_wanted: impl Fn(Verdict) -> bool) -> String {
    let mut findings = Vec::new();
    for (verdict, reason, api) in outcome.tally.keys() {
        if is_wanted(*verdict) {
            let api = api.as_ref().map(|api| text::api(api.borrowed()));
            findings.push(format!("{} {}", reason.name(), api.unwrap_or_default()));
        }
    }
    text::list(findings)
}
