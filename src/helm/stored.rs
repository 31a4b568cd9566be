//! The record of a revision that Helm has applied: its manifest, and a successor with another.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};

use super::{
    RecordError, Revision, Store,
    packing::{pack, unpack},
};
use crate::{
    document::{MAX_NODES_IN_OBJECT, Node, stream},
    references::Holder,
};

const MAX_BYTES: usize = 64 << 20;

/// Fields that we do not know pass through untouched.
type RawMap = BTreeMap<String, Box<RawValue>>;

#[derive(Deserialize)]
struct Stored {
    #[serde(default)]
    manifest: String,
    #[serde(default)]
    namespace: String,
    hooks: Option<Vec<Hook>>,
    #[serde(default)]
    chart: Chart,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chart {
    files: Option<Vec<ChartFile>>,
    metadata: ChartMetadata,
}

#[derive(Deserialize)]
struct ChartFile {
    name: String,
}

#[derive(Default, Deserialize)]
struct ChartMetadata {
    dependencies: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Hook {
    #[serde(default)]
    manifest: String,
    events: Option<Vec<String>>,
}

fn json_of(record: Node<'_>, store: Store) -> Result<Vec<u8>, RecordError> {
    unpack(record.text_at(&["data", "release"]), store, MAX_BYTES)?
        .ok_or(RecordError::TooLargeToOpen)
}

/// The YAML in a record that Helm will read again.
pub struct Manifests {
    pub applied: String,
    /// The hooks that an uninstall or a rollback runs, each with its place among all hooks.
    pub hooks: Vec<(usize, String)>,
    /// The namespace of the objects that name none. Flux may keep the record in another.
    pub namespace: String,
    /// Whether the chart has a `crds/` folder or subcharts.
    pub may_have_crd_files: bool,
}

impl Manifests {
    pub fn of(record: Node<'_>, store: Store) -> Result<Self, RecordError> {
        let stored: Stored =
            serde_json::from_slice(&json_of(record, store)?).map_err(|_| RecordError::Json)?;
        let hooks = stored.hooks.into_iter().flatten().enumerate();
        let is_run_again = |hook: &Hook| {
            hook.events
                .iter()
                .flatten()
                .any(|event| event.ends_with("-delete") || event.ends_with("-rollback"))
        };
        let mut files = stored.chart.files.iter().flatten();
        Ok(Self {
            may_have_crd_files: stored.chart.metadata.dependencies.is_some()
                || files.any(|file| file.name.starts_with("crds/")),
            applied: stored.manifest,
            namespace: stored.namespace,
            hooks: hooks
                .filter(|(_, hook)| is_run_again(hook))
                .map(|(place, hook)| (place, hook.manifest))
                .collect(),
        })
    }

    pub fn each(&mut self) -> impl Iterator<Item = &mut String> {
        let hooks = self.hooks.iter_mut().map(|(_, manifest)| manifest);
        std::iter::once(&mut self.applied).chain(hooks)
    }
}

/// Hands each object of a manifest to `visit`, one document at a time. A document that cannot be
/// read does not hide the others.
pub fn visit_manifest(
    manifest: &str,
    mut visit: impl FnMut(Holder<'_>),
) -> Result<(), RecordError> {
    let mut result = Ok(());
    for chunk in stream::split(manifest) {
        let Ok(document) = chunk.parse(MAX_NODES_IN_OBJECT) else {
            result = Err(RecordError::Yaml);
            continue;
        };
        for object in stream::objects(&document) {
            if !object.api_version.is_empty() && !object.kind.is_empty() {
                visit(object.into());
            }
        }
    }
    result
}

/// The Secret or the ConfigMap of a revision, with the status `superseded` in both its places.
pub fn superseded(existing: Node<'_>, store: Store) -> Result<Value, RecordError> {
    let release = with_info(&json_of(existing, store)?, &[("status", "superseded")])
        .and_then(|release| serde_json::to_vec(&release))
        .map_err(|_| RecordError::Json)?;
    let mut record = existing.to_plain();
    record["data"]["release"] = pack(&release, store)?.into();
    record["metadata"]["labels"]["status"] = "superseded".into();
    // The API server keeps the entries that it has, which were not read whole.
    record["metadata"]["managedFields"] = Value::Null;
    Ok(record)
}

/// A release's JSON, with new values for some keys of its `info`.
fn with_info(existing: &[u8], values: &[(&str, &str)]) -> serde_json::Result<RawMap> {
    let mut release: RawMap = serde_json::from_slice(existing)?;
    let mut info: RawMap =
        serde_json::from_str(release.get("info").map_or("{}", |info| info.get()))?;
    for (key, value) in values {
        info.insert((*key).into(), to_raw_value(value)?);
    }
    release.insert("info".into(), to_raw_value(&info)?);
    Ok(release)
}

/// A revision that differs from an existing one in its manifests alone.
pub struct Successor<'a> {
    pub of: &'a Revision,
    pub number: u64,
    pub manifests: &'a Manifests,
    pub time: Timestamp,
}

impl Successor<'_> {
    /// The Secret or the ConfigMap to create, given the existing one.
    pub fn record(&self, existing: Node<'_>) -> Result<Value, RecordError> {
        let store = self.of.store;
        let release = self
            .release(&json_of(existing, store)?)
            .map_err(|_| RecordError::Json)?;

        let mut labels: BTreeMap<&str, String> = existing
            .children_at(&["metadata", "labels"])
            .filter_map(|label| Some((label.key(), label.as_str()?.into())))
            .collect();
        labels.remove("modifiedAt");
        labels.insert("createdAt", self.time.as_second().to_string());
        labels.insert("version", self.number.to_string());

        let mut record = json!({
            "apiVersion": "v1",
            "kind": store.kind(),
            "metadata": {
                "name": format!("sh.helm.release.v1.{}.v{}", self.of.release, self.number),
                "labels": labels,
            },
            "data": {"release": pack(&release, store)?},
        });
        if store == Store::Secret {
            record["type"] = "helm.sh/release.v1".into();
        }
        Ok(record)
    }

    fn release(&self, existing: &[u8]) -> serde_json::Result<Vec<u8>> {
        let description = format!(
            "Revision {} with served APIs, by gvkguard mend",
            self.of.number
        );
        let time = self.time.to_string();
        let info = [("description", &*description), ("last_deployed", &time)];
        let mut release = with_info(existing, &info)?;
        release.insert("version".into(), to_raw_value(&self.number)?);
        release.insert("manifest".into(), to_raw_value(&self.manifests.applied)?);
        if let Some(hooks) = release
            .get_mut("hooks")
            .filter(|_| !self.manifests.hooks.is_empty())
        {
            *hooks = self.hooks(hooks)?;
        }
        serde_json::to_vec(&release)
    }

    fn hooks(&self, existing: &RawValue) -> serde_json::Result<Box<RawValue>> {
        let mut hooks: Vec<RawMap> = serde_json::from_str(existing.get())?;
        for (place, manifest) in self.manifests.hooks.iter().rev() {
            if stream::split(manifest).is_empty() && *place < hooks.len() {
                hooks.remove(*place);
            } else if let Some(hook) = hooks.get_mut(*place) {
                hook.insert("manifest".into(), to_raw_value(manifest)?);
            }
        }
        to_raw_value(&hooks)
    }
}
