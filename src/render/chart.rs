//! Renders a chart with `helm template`, for the version and the APIs of a cluster.

use std::{
    collections::BTreeSet,
    fs,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use flate2::read::GzDecoder;
use serde_json::Value;
use walkdir::WalkDir;

use super::{
    job::{
        Build, Chart, ChartPlace, Failure, RemoteChart, Values, is_from_a_template, passed_over,
    },
    layers::documents_in,
    programs::Network,
    values::{items, scalar, text},
    workshop::Workshop,
};
use crate::{
    api::Api,
    catalog::{Catalog, Kind, history},
    sources::{Source, bundle::parts_of, files::MAX_FILE_BYTES},
};

/// Of local charts that depend on local charts.
const MAX_NESTING: usize = 5;

/// What a chart is told of the cluster.
#[derive(Clone)]
pub(super) struct Capabilities {
    minor: u32,
    /// Helm compares text, so each API is there with its kind and without.
    pub apis: BTreeSet<String>,
}

impl Capabilities {
    /// As the cluster is.
    pub fn of(catalog: &Catalog) -> Self {
        let kinds = catalog.inventory().kinds.iter();
        Self {
            minor: catalog.inventory().minor,
            apis: kinds.flat_map(|kind| Self::apis_of(kind)).collect(),
        }
    }

    /// What one kind adds to [`Self::apis`].
    pub fn apis_of(kind: &Kind) -> impl Iterator<Item = String> {
        let api_versions = kind
            .served_names()
            .map(|version| kind.at(version).api_version());
        api_versions.flat_map(|it| [format!("{it}/{}", kind.name), it])
    }
}

/// What a chart has asked about the cluster's APIs.
#[derive(Default)]
pub(super) struct Probes {
    pub has_any: bool,
    /// `helm template` says of every built-in group version, however long gone, that it is served.
    /// These are the ones that the cluster lacks, that the chart asks about, and that it has written.
    pub assumed_api_versions: BTreeSet<String>,
}

/// The first document of a file, or else null.
fn read_yaml(file: &Path) -> Value {
    let text = fs::read_to_string(file).unwrap_or_default();
    documents_in(&text).into_iter().next().unwrap_or_default()
}

impl Workshop<'_> {
    /// Its objects, and what it has asked about the cluster.
    pub fn render_chart(
        &self,
        chart: &Chart,
        capabilities: &Capabilities,
    ) -> Result<(String, Probes), Failure> {
        let original = match &chart.place {
            ChartPlace::Local(folder) => folder.clone(),
            ChartPlace::Remote(remote) => self.pull_chart(remote)?,
        };
        if read_yaml(&original.join("Chart.yaml"))["type"] == "library" {
            return Ok(Default::default());
        }
        let (_guard, bench) = self.bench()?;
        let folder = self.completed(
            &original,
            &bench.join("chart"),
            chart.has_defaults,
            MAX_NESTING,
        )?;

        let mut command = self.programs.helm()?;
        // A schema can have Helm download whatever it refers to.
        command.args(["template", "--skip-tests", "--skip-schema-validation"]);
        // Only the minor number is known, and charts set lower bounds.
        command.arg(format!("--kube-version=1.{}.99", capabilities.minor));
        command.args(
            capabilities
                .apis
                .iter()
                .map(|api| format!("--api-versions={api}")),
        );
        command.args(chart.includes_crds.then_some("--include-crds"));
        command.args(
            chart
                .namespace
                .iter()
                .map(|name| format!("--namespace={name}")),
        );
        for (number, values) in chart.values.iter().enumerate() {
            if let Some(yaml) = read_values(values, &original)? {
                let file = bench.join(format!("values-{number}.yaml"));
                fs::write(&file, yaml)?;
                command.arg("--values").arg(file);
            }
        }
        command
            .args(&chart.flags)
            .arg("--")
            .args(&chart.release)
            .arg(&folder);

        let mut yaml = match self.programs.run_helm(command, Network::Closed) {
            Err(Failure::Broken(error)) if chart.lacks_values && is_from_a_template(&error) => {
                return passed_over(format!("not all of its values are known, and {error}"));
            }
            rendered => rendered?,
        };
        let probes = probes(&yaml, &folder, capabilities);
        if !chart.post_renderers.is_empty() {
            yaml = self.post_render(chart, yaml, &bench.join("rendered.yaml"))?;
        }
        Ok((yaml, probes))
    }

    /// The chart itself if it is complete. Else a folder of links at `place`, with its dependencies.
    fn completed(
        &self,
        chart: &Path,
        place: &Path,
        has_defaults: bool,
        nesting: usize,
    ) -> Result<PathBuf, Failure> {
        let missing = missing_dependencies(chart);
        if missing.is_empty() && has_defaults {
            return Ok(chart.into());
        }
        if nesting == 0 {
            return Err(Failure::Broken(
                "its charts depend on each other in a circle".into(),
            ));
        }
        let subcharts = place.join("charts");
        fs::create_dir_all(&subcharts)?;
        link_entries(chart, place, |name| {
            name != "charts" && (has_defaults || name != "values.yaml")
        })?;
        link_entries(&chart.join("charts"), &subcharts, |_| true)?;
        for (number, dependency) in missing.iter().enumerate() {
            let folder = match dependency.url.strip_prefix("file://") {
                Some(path) => self.repository.confine(&chart.join(path))?.ok_or_else(|| {
                    Failure::Broken(format!("its dependency at {path} does not exist"))
                })?,
                None => self.pull_chart(dependency)?,
            };
            let link = subcharts.join(format!("dependency-{number}"));
            if self.completed(&folder, &link, true, nesting - 1)? != link {
                std::os::unix::fs::symlink(folder, link)?;
            }
        }
        Ok(place.into())
    }

    /// Helm keeps the CRDs of `crds/` from a post-renderer.
    fn post_render(&self, chart: &Chart, yaml: String, file: &Path) -> Result<String, Failure> {
        let source = Source::new(String::new(), yaml, false);
        let (mut crds, mut manifest) = (String::new(), String::new());
        for part in parts_of(&source) {
            match part.rendered_from.filter(|_| part.is_chart_crd()) {
                Some(template) => {
                    crds += &format!("---\n# Source: {template}\n{}\n", part.chunk.text)
                }
                None => manifest += &format!("---\n{}\n", part.chunk.text),
            }
        }
        for settings in &chart.post_renderers {
            fs::write(file, &manifest)?;
            manifest = self.build(&Build {
                resources: vec![file.into()],
                settings: settings.clone(),
                ..Build::default()
            })?;
        }
        Ok(format!("{manifest}\n{crds}"))
    }

    /// A local chart's templates and CRDs, each with its path inside the chart.
    pub fn templates_of(&self, chart: &Path) -> Vec<(String, Arc<Source>)> {
        let files = WalkDir::new(chart).into_iter().flatten();
        let is_yaml = |path: &Path| {
            path.extension()
                .is_some_and(|end| end == "yaml" || end == "yml")
        };
        files
            .filter(|entry| entry.file_type().is_file() && is_yaml(entry.path()))
            .filter_map(|entry| {
                let inside = entry.path().strip_prefix(chart).ok()?.display().to_string();
                Some((inside, self.repository.source(entry.path())?))
            })
            .collect()
    }
}

/// None for a file that is missing, and may be.
fn read_values(values: &Values, chart: &Path) -> Result<Option<Vec<u8>>, Failure> {
    let (file, is_optional) = match values {
        Values::Yaml(yaml) => return Ok(Some(yaml.clone().into_bytes())),
        Values::File(file) => (file.clone(), false),
        Values::InChart { path, .. } if path.contains("..") => {
            return Err(Failure::Broken(format!(
                "its file of values {path} is outside the chart"
            )));
        }
        Values::InChart { path, is_optional } => {
            (chart.join(path.trim_start_matches('/')), *is_optional)
        }
    };
    match file.is_file() {
        true => Ok(Some(fs::read(file)?)),
        false if is_optional => Ok(None),
        false => Err(Failure::Broken(format!(
            "its file of values {} does not exist",
            file.display()
        ))),
    }
}

fn link_entries(from: &Path, to: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<(), Failure> {
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        if is_wanted(&entry.file_name().to_string_lossy()) {
            std::os::unix::fs::symlink(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Those that are not in `charts/`, each at the version of the lock file if there is one.
fn missing_dependencies(chart: &Path) -> Vec<RemoteChart> {
    let entries = fs::read_dir(chart.join("charts"))
        .into_iter()
        .flatten()
        .flatten();
    let present: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    let is_present = |name: &str| {
        present.iter().any(|path| {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            let version = file
                .strip_prefix(name)
                .and_then(|rest| rest.strip_prefix('-'));
            version.is_some_and(|version| {
                version
                    .trim_start_matches('v')
                    .starts_with(|c: char| c.is_ascii_digit())
            }) || read_yaml(&path.join("Chart.yaml"))["name"] == name
        })
    };

    let mut missing: Vec<RemoteChart> = Vec::new();
    let mut seen = BTreeSet::new();
    for (wanted, locked) in [
        ("Chart.yaml", "Chart.lock"),
        ("requirements.yaml", "requirements.lock"),
    ] {
        let (wanted, locked) = (
            read_yaml(&chart.join(wanted)),
            read_yaml(&chart.join(locked)),
        );
        for dependency in items(&wanted, "/dependencies") {
            let (name, url) = (text(dependency, "/name"), text(dependency, "/repository"));
            let lock = items(&locked, "/dependencies")
                .iter()
                .find(|lock| lock["name"] == name);
            let version = scalar(lock.unwrap_or(dependency), "/version");
            if !is_present(name) && seen.insert((name.to_owned(), version.clone())) {
                missing.push(RemoteChart::in_repository(url, name, &version));
            }
        }
    }
    missing
}

fn probes(yaml: &str, chart: &Path, capabilities: &Capabilities) -> Probes {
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
    let files = WalkDir::new(chart).follow_links(true).into_iter().flatten();
    for entry in files.filter(|entry| entry.file_type().is_file()) {
        let text = readable_text(entry.path());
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
