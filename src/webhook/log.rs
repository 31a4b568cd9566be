//! The one line that a review leaves in the log. It has names only, and no other part of an object.

use super::review::Request;
use crate::report::{admission::Outcome, text};

/// Logs a denial, or a write that only the administrator's settings let through.
pub(super) fn review(request: &Request<'_>, outcome: &Outcome) {
    if !outcome.would_deny() {
        return;
    }
    let mut findings = Vec::new();
    for (verdict, reason, api) in outcome.tally.keys() {
        if verdict.would_deny() {
            let api = api.as_ref().map(|api| text::api(api.borrowed()));
            findings.push(format!("{} {}", reason.name(), api.unwrap_or_default()));
        }
    }
    tracing::warn!(
        kind = text::api(request.api()),
        namespace = text::bounded(&request.namespace),
        name = text::bounded(&request.name),
        user = text::bounded(request.user()),
        operation = request.operation.name(),
        dry_run = request.is_dry_run(),
        findings = text::list(findings.iter().map(String::as_str)),
        "{}",
        if outcome.denial_count > 0 {
            "denied"
        } else {
            "would deny"
        },
    );
}
