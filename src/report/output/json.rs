//! `-o json`. Programs rely on it: keys may be added, never changed or removed.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Files, Report};
use crate::{
    api::{Api, Reason},
    finding::VersionUse,
    judge::Novelty,
    report::{Entry, Gap},
};

/// Version 1 of the output.
#[derive(Serialize)]
pub(super) struct Output<'a> {
    version: u32,
    findings: Vec<Finding<'a>>,
    summary: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Finding<'a> {
    severity: &'static str,
    reason: Reason,
    evidence: &'static str,
    holder: Holder<'a>,
    path: &'a str,
    reference: &'a Api,
    message: String,
    fix: String,
    #[serde(flatten)]
    place: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minds_version: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Holder<'a> {
    api_version: &'a str,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    line: usize,
    column: usize,
}

impl<'a> Output<'a> {
    /// All of a report.
    pub fn of(report: &'a Report) -> Self {
        Self {
            version: 1,
            findings: report.entries.iter().map(finding).collect(),
            summary: summary(report),
        }
    }
}

fn finding(entry: &Entry) -> Finding<'_> {
    Finding {
        severity: entry.severity(),
        reason: entry.reason,
        evidence: entry.evidence.name(),
        holder: Holder {
            api_version: &entry.holder.api_version,
            kind: &entry.holder.kind,
            namespace: &entry.holder.namespace,
            name: &entry.holder.name,
        },
        path: &entry.path,
        reference: &entry.api,
        message: entry.message(),
        fix: entry.fix_with_commands(),
        place: entry.location.as_ref().map(|at| Place {
            file: &at.file,
            line: at.line,
            column: at.column,
        }),
        cluster: entry.cluster.as_deref(),
        new: entry.novelty.map(|novelty| novelty == Novelty::New),
        minds_version: entry.version_use.map(|minds| minds == VersionUse::Exact),
    }
}

fn summary(report: &Report) -> Value {
    let mut summary = json!({
        "objects": report.objects,
        "errors": report.errors(),
        "warnings": report.entries.len() - report.errors(),
        "complete": report.gaps.is_empty(),
        "notChecked": report.gaps.iter().map(not_checked).collect::<Value>(),
        "notes": report.notes,
    });
    if let Some(Files { read, skipped }) = report.files {
        summary["files"] = read.into();
        summary["skippedFiles"] = skipped.into();
    }
    if let Some(instances) = &report.instances {
        summary["instances"] = json!(instances);
    }
    summary
}

fn not_checked(gap: &Gap) -> Value {
    let mut item = json!({"what": gap.what, "cause": gap.cause.to_string(), "fix": gap.fix});
    if let Some(location) = &gap.location {
        item["file"] = location.file.as_str().into();
        item["line"] = (location.line > 0).then_some(location.line).into();
    }
    item
}
