//! Reads the release that Helm is about to apply from its record.

use std::{borrow::Cow, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, de::IgnoredAny};

use super::{
    ALLOW_LABEL, COMPARED_LABEL, Deployer, Operation, Release, Store,
    packing::{RecordError, unpack},
};
use crate::{
    catalog::{CRD, Detail, Kind},
    document::{
        Document, MAX_NODES_IN_OBJECT, Node,
        stream::{self, Chunk},
    },
    knowledge::RuleSet,
    references::Holder,
};

const MAX_BYTES: usize = 16 << 20;
/// Each workload costs a read from the cluster, and no real chart comes near this limit.
const MAX_WORKLOADS: usize = 2000;
/// The objects that are judged stay in memory, at 32 bytes a value.
const MAX_KEPT_VALUES: usize = 500_000;

/// A pending release, still packed.
pub struct Record {
    pub operation: Operation,
    pub store: Store,
    pub packed: String,
    /// The values of two labels, which are empty without the label.
    pub allowed: String,
    pub compared: String,
}

impl Record {
    /// Returns None unless the object is the record of a Helm command that is about to run.
    pub fn of(object: Holder<'_>) -> Option<Self> {
        let labels = object.root.at(&["metadata", "labels"])?;
        let store = store_of(object)?;
        let operation = match labels.text_at(&["status"]) {
            "pending-install" => Operation::Install,
            "pending-upgrade" => Operation::Upgrade,
            "pending-rollback" => Operation::Rollback,
            _ => return None,
        };
        Some(Self::new(object.root, store, operation))
    }

    /// Takes a record in any state for that of such a command.
    pub fn new(root: Node<'_>, store: Store, operation: Operation) -> Self {
        let label = |key| root.text_at(&["metadata", "labels", key]).into();
        Self {
            operation,
            store,
            packed: root.text_at(&["data", "release"]).into(),
            allowed: label(ALLOW_LABEL),
            compared: label(COMPARED_LABEL),
        }
    }
}

fn store_of(object: Holder<'_>) -> Option<Store> {
    let owner = object.root.text_at(&["metadata", "labels", "owner"]);
    match object.api.kind {
        "Secret" if object.root.text_at(&["type"]) == "helm.sh/release.v1" => Some(Store::Secret),
        "ConfigMap" if owner == "helm" => Some(Store::ConfigMap),
        _ => None,
    }
}

/// A release whose objects Helm is about to delete.
#[derive(Deserialize)]
pub struct Uninstall {
    pub name: String,
    /// Under Flux, this may differ from the record's namespace.
    pub namespace: String,
    #[serde(rename = "version")]
    pub revision: u32,
}

impl Uninstall {
    /// Returns None unless the object is the record of an uninstall.
    pub fn of(object: Holder<'_>) -> Option<Self> {
        if object.root.text_at(&["metadata", "labels", "status"]) != "uninstalling" {
            return None;
        }
        let packed = object.root.text_at(&["data", "release"]);
        let json = unpack(packed, store_of(object)?, MAX_BYTES).ok()??;
        serde_json::from_slice(&json).ok()
    }
}

#[derive(Deserialize)]
struct Stored<'a> {
    name: String,
    #[serde(borrow)]
    chart: Chart<'a>,
    #[serde(default)]
    manifest: String,
    hooks: Option<Vec<Hook>>,
    #[serde(default)]
    namespace: String,
    #[serde(default)]
    apply_method: String,
    info: Option<Info>,
}

#[derive(Deserialize)]
struct Info {
    #[serde(default)]
    description: String,
}

#[derive(Deserialize)]
struct Chart<'a> {
    metadata: ChartMetadata,
    #[serde(borrow)]
    files: Option<Vec<ChartFile<'a>>>,
}

#[derive(Deserialize)]
struct ChartMetadata {
    name: String,
    version: String,
    /// Helm leaves out those that are not enabled.
    dependencies: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
struct ChartFile<'a> {
    #[serde(borrow)]
    name: Cow<'a, str>,
    data: Option<String>,
}

#[derive(Deserialize)]
struct Hook {
    manifest: String,
}

/// The release in a record. `rules` say which of its objects are worth keeping.
pub fn read(record: &Record, rules: &RuleSet) -> Result<Release, RecordError> {
    let json = unpack(&record.packed, record.store, MAX_BYTES)?.ok_or(RecordError::TooLarge)?;
    let Stored {
        name,
        chart,
        manifest,
        hooks,
        namespace,
        apply_method,
        info,
    } = serde_json::from_slice(&json).map_err(|_| RecordError::Json)?;

    let mut release = Release::new(name, record.operation);
    release.namespace = namespace;
    release.refuses_unknown_fields = apply_method == "ssa";
    // Helm describes every pending release, and nelm none: see pkg/release/release.go in werf/nelm.
    if info.is_some_and(|info| info.description.is_empty()) {
        release.deployer = Deployer::Nelm;
    }
    release.chart = chart.metadata.name;
    release.chart_version = chart.metadata.version;

    let mut reader = Reader {
        release,
        rules,
        weight: 0,
        kept_values: 0,
    };
    reader.add_rendered(&manifest)?;
    for hook in hooks.iter().flatten() {
        reader.add_rendered(&hook.manifest)?;
    }
    for file in chart.files.iter().flatten() {
        if is_crd_file(&file.name) {
            reader.add_crd_file(file)?;
        }
    }
    let mut release = reader.release;
    if release.workloads().count() > MAX_WORKLOADS {
        return Err(RecordError::TooLarge);
    }
    let has_subcharts = chart
        .metadata
        .dependencies
        .is_some_and(|all| !all.is_empty())
        || release.objects.iter().any(|object| object.is_from_subchart);
    release.may_hide_crds = has_subcharts && record.compared != release.images_id();
    Ok(release)
}

/// Helm names the template above each document.
fn is_from_subchart(document: &str) -> bool {
    let source = document
        .lines()
        .find_map(|line| line.strip_prefix("# Source: "));
    source.is_some_and(|path| path.split('/').nth(1) == Some("charts"))
}

fn is_crd_file(name: &str) -> bool {
    name.starts_with("crds/")
        && [".yaml", ".yml", ".json"]
            .iter()
            .any(|end| name.ends_with(end))
}

/// Fills a release, within the limits.
struct Reader<'a> {
    release: Release,
    rules: &'a RuleSet,
    /// Aliases can make YAML far larger than its text.
    weight: usize,
    kept_values: usize,
}

impl Reader<'_> {
    fn parse(&mut self, chunk: Chunk<'_>) -> Result<Document, RecordError> {
        let document = chunk
            .parse(MAX_NODES_IN_OBJECT)
            .map_err(|_| RecordError::Yaml)?;
        self.weight += document.root().weight();
        if self.weight > MAX_BYTES {
            return Err(RecordError::TooLarge);
        }
        Ok(document)
    }

    fn add_rendered(&mut self, yaml: &str) -> Result<(), RecordError> {
        let mut start = 0;
        for chunk in stream::split(yaml) {
            let (end, known) = (chunk.offset + chunk.text.len(), self.release.objects.len());
            let document = self.parse(chunk)?;
            for object in stream::objects(&document).into_iter().map(Holder::from) {
                if self.release.keeps(object, self.rules) {
                    self.kept_values += object.root.size();
                }
                if self.kept_values > MAX_KEPT_VALUES {
                    return Err(RecordError::TooLarge);
                }
                self.release.add(object, self.rules);
            }
            for object in self.release.objects.iter_mut().skip(known) {
                object.is_from_subchart = yaml.get(start..end).is_some_and(is_from_subchart);
            }
            start = end;
        }
        Ok(())
    }

    fn add_crd_file(&mut self, file: &ChartFile<'_>) -> Result<(), RecordError> {
        let data = file.data.as_deref().unwrap_or_default();
        let yaml = BASE64_STANDARD
            .decode(data)
            .map_err(|_| RecordError::Json)?;
        for chunk in stream::split(&String::from_utf8_lossy(&yaml)) {
            let document = self.parse(chunk)?;
            for object in stream::objects(&document) {
                if object.kind == CRD.kind
                    && let Some(crd) = Kind::from_crd(object.root, Detail::Schemas)
                {
                    self.release.add_chart_crd(&file.name, Arc::new(crd));
                }
            }
        }
        Ok(())
    }
}
