//! `-o json`. Programs rely on it: keys may be added, never changed or removed.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Gap, Report};
use crate::{
    api::{Api, Reason},
    report::{Entry, HolderName},
};

#[derive(Serialize)]
pub(super) struct Output<'a> {
    version: u32,
    findings: Vec<Finding<'a>>,
    summary: Value,
}

#[derive(Serialize)]
struct Finding<'a> {
    severity: &'static str,
    reason: Reason,
    holder: &'a HolderName,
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
    #[serde(rename = "mindsVersion", skip_serializing_if = "Option::is_none")]
    minds_version: Option<bool>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    line: usize,
    column: usize,
}

impl<'a> Output<'a> {
    pub fn of(report: &'a Report) -> Self {
        let finding = |entry: &'a Entry| Finding {
            severity: entry.severity(),
            reason: entry.reason,
            holder: &entry.holder,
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
            new: entry.is_new,
            minds_version: entry.minds_version,
        };
        let mut summary = json!({
            "objects": report.objects,
            "errors": report.errors(),
            "warnings": report.entries.len() - report.errors(),
            "complete": report.gaps.is_empty(),
            "notChecked": report.gaps.iter().map(Gap::to_json).collect::<Value>(),
            "notes": report.notes,
        });
        if let Some((read, skipped)) = report.files {
            (summary["files"], summary["skippedFiles"]) = (read.into(), skipped.into());
        }
        if let Some(instances) = &report.instances {
            summary["instances"] = json!(instances);
        }
        Self {
            version: 1,
            findings: report.entries.iter().map(finding).collect(),
            summary,
        }
    }
}
