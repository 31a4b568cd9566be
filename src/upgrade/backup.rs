//! Saves the CRDs and the objects that a plan touches, as a List that kubectl can create again.

use std::{
    collections::BTreeMap,
    env,
    fs::DirBuilder,
    io::{BufWriter, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use anyhow::Context;
use jiff::Timestamp;
use serde_json::value::RawValue;

use super::plan::{CrdPlan, Step};
use crate::cluster::{Cluster, Collection, Pages};

/// Format 1. One item follows on each line.
const HEAD: &str = r#"{"apiVersion":"v1","kind":"List","gvkguardBackupVersion":1,"items":["#;

/// Where backups go unless the user names a folder.
fn default_folder() -> anyhow::Result<PathBuf> {
    let named = env::var_os("XDG_STATE_HOME").map(PathBuf::from);
    let state = named
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(env::home_dir()?.join(".local/state")));
    Ok(state
        .context("there is no home folder: pass --backup-dir")?
        .join("gvkguard/backups"))
}

/// Returns the file, which only the user can read. None if the plan changes nothing that exists.
pub async fn save(
    cluster: &Cluster,
    plans: &[CrdPlan],
    folder: Option<&Path>,
) -> anyhow::Result<Option<PathBuf>> {
    let mut plans = Vec::from_iter(plans);
    plans.retain(|plan| plan.live.is_some() && plan.steps().next().is_some());
    if plans.is_empty() {
        return Ok(None);
    }
    let folder = folder.map_or_else(default_folder, |folder| Ok(folder.into()))?;
    let file = write(cluster, &plans, &folder).await;
    file.map(Some)
        .with_context(|| format!("cannot save a backup in {}", folder.display()))
}

async fn write(cluster: &Cluster, plans: &[&CrdPlan], folder: &Path) -> anyhow::Result<PathBuf> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)?;
    // It gets its final name only when it is whole.
    let time = Timestamp::now().strftime("%Y%m%dT%H%M%SZ-").to_string();
    let file = tempfile::Builder::new()
        .prefix(&time)
        .suffix(".partial")
        .tempfile_in(folder)?;
    let mut out = BufWriter::new(file.as_file());
    let mut separator = HEAD;
    let mut add = |object: &str| {
        write!(out, "{separator}\n{}", without_resource_version(object)?)?;
        separator = ",";
        anyhow::Ok(())
    };

    for live in plans.iter().filter_map(|plan| plan.live.as_ref()) {
        add(&live.json.to_string())?;
    }
    for objects in plans.iter().flat_map(|plan| collections_of(plan)) {
        let mut pages = Pages::of_objects(objects);
        while let Some(page) = pages.next(cluster).await? {
            page.iter().try_for_each(|object| add(object.get()))?;
        }
    }
    writeln!(out, "\n]}}")?;
    out.into_inner()
        .map_err(|error| error.into_error())?
        .sync_all()?;
    let path = file.path().with_extension("json");
    file.persist_noclobber(&path)?;
    Ok(path)
}

/// The kind's objects if the plan rewrites them or takes something away, at each version that may
/// show values which the others do not.
fn collections_of(plan: &CrdPlan) -> Vec<Collection> {
    let is_touched = plan
        .steps()
        .any(|step| matches!(step, Step::Migrate | Step::Repair))
        || plan.changes.iter().any(|change| change.needs_objects());
    let Some(live) = plan.live.as_ref().filter(|_| is_touched) else {
        return Vec::new();
    };
    let at_risk = plan
        .changes
        .iter()
        .filter(|change| plan.summary.is_confirmed && change.may_lose_data());
    let kinds = std::iter::once(&live.kind).chain(at_risk.map(|change| &change.before));
    let mut versions = Vec::from_iter(kinds.filter_map(|kind| kind.version_to_list()));
    versions.dedup();
    versions
        .iter()
        .map(|version| Collection::of(&live.kind, version, ""))
        .collect()
}

/// `kubectl replace` would fail on it. Nothing below `metadata` is parsed, however deep it is.
fn without_resource_version(object: &str) -> serde_json::Result<String> {
    type Fields<'a> = BTreeMap<String, &'a RawValue>;

    let mut fields: Fields<'_> = serde_json::from_str(object)?;
    let mut metadata: Fields<'_> =
        serde_json::from_str(fields.get("metadata").map_or("{}", |it| it.get()))?;
    metadata.remove("resourceVersion");
    let metadata = serde_json::value::to_raw_value(&metadata)?;
    fields.insert("metadata".into(), &metadata);
    serde_json::to_string(&fields)
}
