//! `-o sarif`: SARIF 2.1.0, for code scanning.

mod places;
mod rules;

use std::{collections::BTreeSet, path::Path};

use serde_json::{Value, json};

use self::places::Place;
use super::Report;
use crate::report::{Entry, Gap, Replacement, text};

/// Tells a result from the others across runs, whatever its wording.
fn fingerprint(entry: &Entry) -> String {
    let holder = &entry.holder;
    let parts = json!([
        entry.cluster,
        holder.kind,
        holder.namespace,
        holder.name,
        entry.path,
        entry.reason,
        entry.api_name(),
    ]);
    text::short_hash(parts.to_string(), 8) + ":1"
}

fn replacement(replacement: &Replacement) -> Value {
    let Replacement { line, column, .. } = replacement;
    json!({
        "deletedRegion": {
            "startLine": line, "startColumn": column,
            "endLine": line, "endColumn": column + replacement.bytes.len(),
        },
        "insertedContent": {"text": replacement.text},
    })
}

fn result(entry: &Entry, root: &Path) -> Value {
    let place = match &entry.location {
        Some(location) => Place::in_file(location, root),
        None => Place::of_holder(&entry.holder),
    };
    let mut result = json!({
        "ruleId": entry.reason,
        "level": entry.severity(),
        "message": {"text": entry.full_text()},
        "locations": [{
            "physicalLocation": place.physical(),
            "logicalLocations": [{"fullyQualifiedName": entry.holder.to_string(), "kind": "resource"}],
        }],
    });
    if !entry.replacements.is_empty() {
        let replacements: Value = entry.replacements.iter().map(replacement).collect();
        result["fixes"] = json!([{
            "description": {"text": entry.fix},
            "artifactChanges": [{"artifactLocation": place.physical()["artifactLocation"], "replacements": replacements}],
        }]);
    }
    // GitHub's upload action hashes the line itself where it can open the file.
    if !place.is_in_checkout {
        result["partialFingerprints"] = json!({"primaryLocationLineHash": fingerprint(entry)});
    }
    result
}

fn notification(gap: &Gap, root: &Path) -> Value {
    let locations: Value = gap
        .location
        .iter()
        .map(|at| json!({"physicalLocation": Place::in_file(at, root).physical()}))
        .collect();
    json!({"level": "error", "message": {"text": gap.message()}, "locations": locations})
}

/// One run, with all results. Files are named from `root`.
pub(super) fn log(report: &Report, root: &Path) -> Value {
    let reasons: BTreeSet<_> = report.entries.iter().map(|entry| entry.reason).collect();
    let notes = report
        .notes
        .iter()
        .map(|note| json!({"level": "note", "message": {"text": note}}));
    let gaps = report.gaps.iter().map(|gap| notification(gap, root));
    // GitHub drops the results of a failed run. Without results, a run with gaps must not close the open alerts.
    let is_successful = report.gaps.is_empty() || !report.entries.is_empty();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "gvkguard",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": reasons.into_iter().map(rules::rule).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": is_successful,
                "toolExecutionNotifications": gaps.chain(notes).collect::<Value>(),
            }],
            "results": report.entries.iter().map(|entry| result(entry, root)).collect::<Value>(),
        }],
    })
}
