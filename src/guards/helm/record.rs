//! Unpacks the Secret in which Helm records a release: base64 of base64 of gzip of JSON.

use std::{borrow::Cow, io::Read, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;

use super::{ALLOW_LABEL, Operation, Release};
use crate::{
    catalog::{CRD, Kind},
    document::{
        MAX_NODES_IN_OBJECT,
        stream::{self, Object},
    },
    references::Holder,
};

pub const MAX_BYTES: usize = 16 << 20;
/// Each costs a look at the cluster, and no real chart comes near.
const MAX_WORKLOADS: usize = 2000;

/// Says nothing of the content, which holds secrets.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("it is not base64 of gzip")]
    Packing,
    #[error("it expands past the limit of 16 MiB or 2000 workloads")]
    TooLarge,
    #[error("it is not the JSON that Helm writes")]
    Json,
    #[error("a manifest in it is not valid YAML")]
    Yaml,
}

/// A pending release, still packed.
pub struct Record {
    pub operation: Operation,
    pub packed: String,
    pub allowed_version: Option<String>,
}

impl Record {
    pub fn of(secret: Holder<'_>) -> Option<Self> {
        let label = |key| secret.root.text_at(&["metadata", "labels", key]);
        let operation = match label("status") {
            _ if secret.root.text_at(&["type"]) != "helm.sh/release.v1" => return None,
            "pending-install" => Operation::Install,
            "pending-upgrade" => Operation::Upgrade,
            "pending-rollback" => Operation::Rollback,
            _ => return None,
        };
        let allowed_version = Some(label(ALLOW_LABEL))
            .filter(|version| !version.is_empty())
            .map(String::from);
        Some(Self {
            operation,
            packed: secret.root.text_at(&["data", "release"]).into(),
            allowed_version,
        })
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

fn unpack(packed: &str) -> Result<Vec<u8>, RecordError> {
    let decode = |text: &[u8]| {
        BASE64_STANDARD
            .decode(text)
            .map_err(|_| RecordError::Packing)
    };
    let bytes = decode(&decode(packed.as_bytes())?)?;
    // Helm too reads a record that is not compressed.
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes);
    }
    let mut json = Vec::new();
    let mut decoder = flate2::read::GzDecoder::new(bytes.as_slice()).take(MAX_BYTES as u64 + 1);
    decoder
        .read_to_end(&mut json)
        .map_err(|_| RecordError::Packing)?;
    if json.len() > MAX_BYTES {
        Err(RecordError::TooLarge)
    } else {
        Ok(json)
    }
}

pub fn read(record: &Record, allow_overrides: bool) -> Result<Release, RecordError> {
    let json = unpack(&record.packed)?;
    let Stored {
        name,
        chart,
        manifest,
        hooks,
    } = serde_json::from_slice(&json).map_err(|_| RecordError::Json)?;
    let mut release = Release::new(name, record.operation);
    // A label cannot hold the `+` of a version's build part.
    let label = chart.metadata.version.replace('+', "_");
    release.is_allowed_by_label =
        allow_overrides && record.allowed_version.as_ref() == Some(&label);
    (release.chart, release.chart_version) = (chart.metadata.name, chart.metadata.version);

    // Aliases can make YAML far larger than its text.
    let mut weight = 0;
    let mut each_object = |yaml: &str, take: &mut dyn FnMut(Object<'_>)| {
        stream::split(yaml).iter().try_for_each(|chunk| {
            let document = chunk
                .parse(MAX_NODES_IN_OBJECT)
                .map_err(|_| RecordError::Yaml)?;
            weight += document.root().weight();
            (weight <= MAX_BYTES)
                .then(|| stream::objects(&document).into_iter().for_each(&mut *take))
                .ok_or(RecordError::TooLarge)
        })
    };
    for yaml in std::iter::once(&manifest).chain(hooks.iter().flatten().map(|hook| &hook.manifest))
    {
        each_object(yaml, &mut |object| release.add(object))?;
    }
    let is_crd_file = |name: &str| {
        name.starts_with("crds/")
            && [".yaml", ".yml", ".json"]
                .iter()
                .any(|end| name.ends_with(end))
    };
    for file in chart
        .files
        .iter()
        .flatten()
        .filter(|file| is_crd_file(&file.name))
    {
        let yaml = BASE64_STANDARD
            .decode(file.data.as_deref().unwrap_or_default())
            .map_err(|_| RecordError::Json)?;
        each_object(&String::from_utf8_lossy(&yaml), &mut |object| {
            if let Some(crd) =
                Kind::from_crd(object.root, false).filter(|_| object.kind == CRD.kind)
            {
                release.add_chart_crd(&file.name, Arc::new(crd));
            }
        })?;
    }
    if release.workloads.len() > MAX_WORKLOADS {
        Err(RecordError::TooLarge)
    } else {
        Ok(release)
    }
}
