//! `-o json`. Programs rely on it: keys may be added, never changed or removed.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Instance, Report};
use crate::{
    api::{Api, Reason},
    finding::VersionUse,
    judge::Novelty,
    report::{
        Entry, Gap, HolderName, UsageName,
        coverage::{Coverage, Sort},
    },
};

#[derive(Serialize)]
pub(super) struct Output<'a> {
    version: u32,
    findings: Vec<Finding<'a>>,
    summary: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Finding<'a> {
    severity: &'static str,
    reason: Reason,
    evidence: &'static str,
    holder: &'a HolderName,
    path: &'a str,
    reference: &'a Api,
    message: String,
    fix: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixable: Option<bool>,
    #[serde(flatten)]
    place: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minds_version: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    helm_release: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    writer: Option<Value>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    line: usize,
    column: usize,
}

impl<'a> Output<'a> {
    pub fn of(report: &'a Report) -> Self {
        Self {
            version: 1,
            findings: report.entries.iter().map(finding).collect(),
            summary: summary(report),
        }
    }
}

fn instance(instance: &Instance) -> Value {
    let mut item = json!(instance.name);
    if let Some(cluster) = &instance.cluster {
        item["cluster"] = cluster.as_str().into();
    }
    item
}

pub(super) fn finding(entry: &Entry) -> Finding<'_> {
    Finding {
        severity: entry.severity(),
        reason: entry.reason,
        evidence: entry.evidence.name(),
        holder: &entry.holder,
        path: &entry.path,
        reference: &entry.api,
        message: entry.message(),
        fix: entry.fix_with_commands(),
        fixable: (!entry.replacements.is_empty()).then_some(true),
        place: entry.location.as_ref().map(|at| Place {
            file: &at.file,
            line: at.line,
            column: at.column,
        }),
        cluster: entry.cluster.as_deref(),
        new: entry.novelty.map(|novelty| novelty == Novelty::New),
        minds_version: entry.version_use.map(|minds| minds == VersionUse::Exact),
        helm_release: match &entry.source {
            Some(UsageName::Record { release, revision }) => Some(
                json!({"name": release.name, "namespace": release.namespace, "revision": revision}),
            ),
            Some(UsageName::Writer {
                release: Some(release),
                ..
            }) => Some(json!(release)),
            _ => None,
        },
        writer: match &entry.source {
            Some(UsageName::Writer { manager, time, .. }) => {
                Some(json!({"manager": manager, "time": (!time.is_empty()).then_some(time)}))
            }
            _ => None,
        },
    }
}

fn summary(report: &Report) -> Value {
    let mut summary = json!({
        "objects": report.objects,
        "errors": report.errors(),
        "warnings": report.entries.len() - report.errors(),
        "complete": report.is_complete(),
        "notChecked": report.gaps.iter().map(not_checked).collect::<Value>(),
        "notes": report.notes,
    });
    if let Some(coverage) = &report.coverage {
        summary["checkedObjects"] = report.checked_objects().into();
        add_coverage(coverage, &mut summary);
    }
    if let Some(instances) = &report.instances {
        summary["instances"] = json!(instances.counts);
        if let Some(objects) = &instances.objects {
            summary["instanceList"] = objects.iter().map(instance).collect();
        }
    }
    if let Some(releases) = report.helm_releases {
        summary["helmReleases"] = releases.into();
    }
    if !report.clusters.is_empty() {
        summary["clusters"] = json!(report.clusters);
    }
    summary
}

fn add_coverage(coverage: &Coverage, summary: &mut Value) {
    summary["files"] = coverage.files.into();
    summary["uncheckedObjects"] = coverage.unchecked.len().into();
    for (key, sort) in [
        ("skippedFiles", Sort::File),
        ("skippedCharts", Sort::Chart),
        ("skippedKustomizations", Sort::Kustomization),
        ("skippedReleases", Sort::Release),
        ("skippedJsonnet", Sort::Jsonnet),
    ] {
        summary[key] = coverage.count(sort).into();
    }
    if let Some(standing) = coverage.standing {
        summary["standingFindings"] = standing.into();
    }
    if let Some(renderings) = coverage.renderings {
        summary["renderings"] = renderings.into();
    }
    if coverage.is_listed {
        let unchecked = coverage.unchecked.iter();
        summary["skipped"] = json!(coverage.skipped);
        summary["unchecked"] = unchecked
            .map(|object| json!({"source": object.source, "holder": object.name}))
            .collect();
    }
}

fn not_checked(gap: &Gap) -> Value {
    let mut item = json!({"what": gap.what, "cause": gap.cause.to_string(), "fix": gap.fix});
    if let Some(cluster) = &gap.cluster {
        item["cluster"] = cluster.as_str().into();
    }
    if let Some(location) = &gap.location {
        item["file"] = location.file.as_str().into();
        item["line"] = (location.line > 0).then_some(location.line).into();
    }
    item
}
