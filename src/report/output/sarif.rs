//! `-o sarif`: SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Report;
use crate::report::{Entry, Gap, Location};

const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

fn physical(location: &Location) -> Value {
    let uri = utf8_percent_encode(location.file.trim_start_matches("./"), NOT_IN_PATH).to_string();
    let mut physical = json!({"artifactLocation": {"uri": uri}});
    if location.line > 0 {
        physical["region"] = json!({"startLine": location.line, "startColumn": location.column});
    }
    physical
}

fn result(entry: &Entry) -> Value {
    let mut location = json!({"logicalLocations": [{"fullyQualifiedName": entry.holder.to_string(), "kind": "resource"}]});
    if let Some(at) = &entry.location {
        location["physicalLocation"] = physical(at);
    }
    json!({"ruleId": entry.reason, "level": entry.severity(), "message": {"text": entry.full_text()}, "locations": [location]})
}

fn notification(gap: &Gap) -> Value {
    let locations: Value = gap
        .location
        .iter()
        .map(|at| json!({"physicalLocation": physical(at)}))
        .collect();
    json!({"level": "error", "message": {"text": gap.message()}, "locations": locations})
}

/// One run, with all results.
pub(super) fn log(report: &Report) -> Value {
    let reasons: BTreeSet<_> = report.entries.iter().map(|entry| entry.reason).collect();
    let notes = report
        .notes
        .iter()
        .map(|note| json!({"level": "note", "message": {"text": note}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "gvkguard",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": reasons.iter().map(|reason| json!({"id": reason})).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": report.gaps.is_empty(),
                "toolExecutionNotifications": report.gaps.iter().map(notification).chain(notes).collect::<Value>(),
            }],
            "results": report.entries.iter().map(result).collect::<Value>(),
        }],
    })
}
