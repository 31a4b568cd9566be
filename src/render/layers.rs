//! Reads kustomizations ahead of kustomize: to learn their files, and whether they want the network.
//!
//! The fields are those that api/internal/target of kubernetes-sigs/kustomize loads.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    job::Failure,
    repository::{Repository, kustomization_in},
    values::{items, some_text, text, texts},
};
use crate::document::{MAX_NODES_IN_OBJECT, stream};

/// These list manifests, or folders that have a kustomization.
const RESOURCE_KEYS: [&str; 2] = ["resources", "bases"];
const PLUGIN_KEYS: [&str; 3] = ["generators", "transformers", "validators"];
const FILE_LIST_KEYS: [&str; 3] = ["crds", "configurations", "patchesstrategicmerge"];
/// These name files in a kustomization, in an item of one of its lists, and in the configuration of a built-in plugin.
const FILE_KEYS: [&str; 8] = [
    "path",
    "paths",
    "files",
    "envs",
    "env",
    "targetfilepath",
    "valuesfile",
    "additionalvaluesfiles",
];

/// A layer is one kustomization.
pub(super) struct Layer {
    pub file: PathBuf,
    /// The top keys are in lower case, since kustomize takes any case.
    pub spec: Value,
    /// The file is no YAML map, so kustomize must see it as it is.
    pub is_malformed: bool,
}

impl Layer {
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    pub fn resources(&self) -> Vec<&str> {
        listed(&self.spec, &RESOURCE_KEYS)
    }

    /// Whether it has charts or remote resources, which we fetch in kustomize's stead.
    pub fn needs_help(&self) -> bool {
        !items(&self.spec, "/helmcharts").is_empty() || self.resources().into_iter().any(is_remote)
    }

    /// Returns the folder of one of its `helmCharts`, if that has been put in the repository.
    pub fn local_chart(&self, chart: &Value) -> Option<PathBuf> {
        let home = some_text(&self.spec, "/helmglobals/chartHome");
        let home = self.folder().join(home.unwrap_or("charts"));
        let name = text(chart, "/name");
        let versioned = home.join(format!("{name}-{}", text(chart, "/version")));
        [versioned.join(name), home.join(name)]
            .into_iter()
            .find(|folder| folder.join("Chart.yaml").is_file())
    }
}

/// Whether kustomize would fetch it: see api/internal/git/repospec.go.
pub(super) fn is_remote(entry: &str) -> bool {
    let entry = entry.to_ascii_lowercase();
    let is_user = |name: &str| {
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    !entry.contains('\n')
        && (entry.contains("://")
            || ["git::", "github.com/", "github.com:"]
                .iter()
                .any(|start| entry.starts_with(start))
            || entry
                .split_once('@')
                .is_some_and(|(user, rest)| is_user(user) && rest.contains([':', '/'])))
}

/// All that a build reads, from the overlay down to the bases.
#[derive(Default)]
pub(super) struct Layers {
    pub kustomizations: Vec<Layer>,
    /// Each file has its path as it is named, and its path without links.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// Each folder with a kustomization has the same two paths.
    pub folders: Vec<(PathBuf, PathBuf)>,
    pub charts: Vec<PathBuf>,
    /// With an obstacle, the kustomization must not be built.
    pub obstacle: Option<Failure>,
    seen: HashSet<PathBuf>,
}

impl Layers {
    /// Reads files, and folders that have a kustomization.
    pub fn read<'p>(repository: &Repository, paths: impl IntoIterator<Item = &'p PathBuf>) -> Self {
        let mut layers = Self::default();
        for path in paths {
            layers.add(repository, path);
        }
        // The list grows as it is read.
        let mut next = 0;
        while let Some(layer) = layers.kustomizations.get(next) {
            let folder = layer.folder().to_owned();
            let spec = layer.spec.clone();
            let charts = items(&spec, "/helmcharts")
                .iter()
                .filter_map(|chart| layer.local_chart(chart));
            layers.charts.extend(Vec::from_iter(
                charts.filter_map(|chart| chart.canonicalize().ok()),
            ));
            layers.add_entries(repository, &folder, &spec);
            next += 1;
        }
        layers
    }

    fn add_entries(&mut self, repository: &Repository, folder: &Path, spec: &Value) {
        let mut entries: Vec<String> = named_files(spec);
        entries.extend(
            listed(spec, &FILE_LIST_KEYS)
                .into_iter()
                .chain(listed(spec, &["components"]))
                .map(String::from),
        );
        for plugin in listed(spec, &PLUGIN_KEYS) {
            let source = repository
                .confine(&folder.join(plugin))
                .ok()
                .flatten()
                .and_then(|file| repository.source(&file));
            let yaml = source.as_ref().map_or(plugin, |source| &source.text);
            entries.extend(documents_in(yaml).iter().flat_map(named_files));
            entries.push(plugin.into());
        }
        entries.extend(
            listed(spec, &RESOURCE_KEYS)
                .into_iter()
                .filter(|entry| !is_remote(entry))
                .map(String::from),
        );

        for entry in entries.iter().filter(|entry| !entry.contains('\n')) {
            if is_remote(entry) {
                let cause =
                    "it has a remote component, patch or setting, and only resources are pulled";
                self.obstacle
                    .get_or_insert(Failure::PassedOver(cause.into()));
            } else {
                self.add(repository, &folder.join(entry));
            }
        }
    }

    /// What does not exist is left for kustomize to complain of.
    fn add(&mut self, repository: &Repository, path: &Path) {
        let whole = match repository.confine(path) {
            Ok(Some(whole)) => whole,
            Ok(None) => return,
            Err(obstacle) => {
                self.obstacle.get_or_insert(obstacle);
                return;
            }
        };
        if !whole.is_dir() {
            if self.seen.insert(path.into()) {
                self.files.push((path.into(), whole));
            }
        } else if let Some(file) = kustomization_in(&whole) {
            self.folders.push((path.into(), whole.clone()));
            if !self.seen.insert(whole) {
                return;
            }
            self.add(repository, &file);
            let source = repository.source(&file);
            let first = source
                .as_ref()
                .and_then(|source| documents_in(&source.text).into_iter().next());
            let is_empty = source.is_some_and(|source| stream::split(&source.text).is_empty());
            let entries = first.iter().filter_map(Value::as_object).flatten();
            let spec = entries
                .map(|(key, value)| (key.to_ascii_lowercase(), value.clone()))
                .collect();
            self.kustomizations.push(Layer {
                file,
                spec: Value::Object(spec),
                is_malformed: !is_empty && !first.is_some_and(|first| first.is_object()),
            });
        }
    }
}

fn listed<'a>(spec: &'a Value, keys: &[&str]) -> Vec<&'a str> {
    keys.iter()
        .flat_map(|key| texts(spec, &format!("/{key}")))
        .collect()
}

pub(super) fn documents_in(yaml: &str) -> Vec<Value> {
    let chunks = stream::split(yaml).into_iter();
    let documents = chunks.filter_map(|chunk| chunk.parse(MAX_NODES_IN_OBJECT).ok());
    documents
        .filter(|document| document.root().is_shallow())
        .map(|document| document.root().to_plain())
        .collect()
}

/// Collects the values of [`FILE_KEYS`] in a map, in its maps, and in the items of its lists.
fn named_files(spec: &Value) -> Vec<String> {
    let mut maps = vec![spec];
    for value in spec.as_object().into_iter().flat_map(|map| map.values()) {
        maps.extend(one_or_many(value));
    }
    let mut files = Vec::new();
    for (key, value) in maps.into_iter().filter_map(Value::as_object).flatten() {
        if FILE_KEYS.contains(&key.to_ascii_lowercase().as_str()) {
            for entry in one_or_many(value).iter().filter_map(Value::as_str) {
                // A generator's file may have its key in front.
                let file = entry.split_once('=').map_or(entry, |(_, file)| file);
                files.extend([entry.to_owned(), file.to_owned()]);
            }
        }
    }
    files
}

fn one_or_many(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}
