//! What a chart is told of the cluster, and what it has asked about it.

use std::{collections::BTreeSet, fs, io::Read, path::Path};

use flate2::read::GzDecoder;
use walkdir::WalkDir;

use crate::{
    api::Api,
    catalog::{Catalog, Kind, history},
    sources::files::MAX_FILE_BYTES,
};

#[derive(Clone)]
pub struct Capabilities {
    pub minor: u32,
    /// Helm compares text, so each API is there with its kind and without.
    pub apis: BTreeSet<String>,
}

impl Capabilities {
    pub fn of(catalog: &Catalog) -> Self {
        let kinds = catalog.inventory().kinds.iter();
        Self {
            minor: catalog.inventory().minor,
            apis: kinds.flat_map(|kind| Self::apis_of(kind)).collect(),
        }
    }

    pub fn apis_of(kind: &Kind) -> impl Iterator<Item = String> {
        let api_versions = kind
            .served_names()
            .map(|version| kind.at(version).api_version());
        api_versions.flat_map(|it| [format!("{it}/{}", kind.name), it])
    }
}

#[derive(Default)]
pub(super) struct Probes {
    pub has_any: bool,
    /// `helm template` says of every built-in group version, however long gone, that it is served.
    /// These are the ones that the cluster lacks, that the chart asks about, and that it has written.
    pub assumed_api_versions: BTreeSet<String>,
}

/// Reads the chart's files, given what it has rendered.
pub(super) fn probes(yaml: &str, chart: &Path, capabilities: &Capabilities) -> Probes {
    let written = yaml
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("apiVersion:"));
    let mut suspects: BTreeSet<&str> = written
        .map(|value| value.trim().trim_matches(['"', '\'']))
        .collect();
    suspects.retain(|it| {
        !capabilities.apis.contains(*it) && history::matching(Api::new(it, "")).next().is_some()
    });

    let mut probes = Probes::default();
    for text in texts_of(chart) {
        probes.has_any |= text.contains(".APIVersions");
        let is_asked_about = |it: &&&str| text.contains(&format!("Has \"{it}\""));
        probes.assumed_api_versions.extend(
            suspects
                .iter()
                .filter(is_asked_about)
                .map(|it| (*it).to_owned()),
        );
    }
    probes
}

pub(super) fn texts_of(chart: &Path) -> impl Iterator<Item = String> {
    let entries = WalkDir::new(chart).follow_links(true).into_iter().flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| readable_text(entry.path()))
}

/// A packed subchart needs no unpacking beyond this, since tar keeps each file in one piece.
fn readable_text(path: &Path) -> String {
    let mut bytes = Vec::new();
    if let Ok(file) = fs::File::open(path) {
        let reader: Box<dyn Read> = match path.extension() {
            Some(end) if end == "tgz" => Box::new(GzDecoder::new(file)),
            _ => Box::new(file),
        };
        let _ = reader.take(MAX_FILE_BYTES).read_to_end(&mut bytes);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
