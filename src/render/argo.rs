//! Says how Argo CD would render an Application. See reposerver/repository/repository.go in
//! argoproj/argo-cd.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::{
    Applier,
    job::{Build, Chart, ChartPlace, Failure, Plan, RemoteChart, Values, Work, passed_over},
    layers::documents_in,
    repository::{Repository, is_yaml, kustomization_in},
    values::{is_true, items, kustomize_settings, merge, scalar, some_text, text, texts},
};
use crate::{api::Glob, detect::crds::lifts_size_limit, knowledge::expand_braces};

/// The start of the names of files that overrule a source.
const OVERRIDES: &str = ".argocd-source";

struct Application<'a> {
    object: &'a Value,
    sources: &'a [Value],
    repository: &'a Repository,
}

pub(super) fn application(object: &Value, repository: &Repository) -> Vec<Result<Plan, Failure>> {
    let spec = &object["spec"];
    let single = spec
        .pointer("/sourceHydrator/drySource")
        .unwrap_or(&spec["source"]);
    let sources = match items(spec, "/sources") {
        [] => std::slice::from_ref(single),
        several => several,
    };
    let application = Application {
        object,
        sources,
        repository,
    };
    let options = texts(spec, "/syncPolicy/syncOptions");
    let takes_any_size = options.into_iter().any(lifts_size_limit);

    let only_lends_files = |source: &&Value| {
        source.get("ref").is_some() && source.get("path").or(source.get("chart")).is_none()
    };
    let plan = |work| Plan {
        applier: if takes_any_size {
            Applier::Server
        } else {
            Applier::ArgoCdOnTheClient
        },
        namespace: some_text(spec, "/destination/namespace").map(String::from),
        ..Plan::of(work)
    };
    sources
        .iter()
        .filter(|source| !only_lends_files(source))
        .map(|source| application.work(source).map(plan))
        .collect()
}

impl Application<'_> {
    fn work(&self, source: &Value) -> Result<Work, Failure> {
        let url = text(source, "/repoURL");
        if source.get("plugin").is_some() {
            return Ok(Work::Plugin(
                self.repository
                    .folder_at(Some(url), text(source, "/path"))?,
            ));
        }
        if source.get("chart").is_some()
            || url.starts_with("oci://") && source.get("helm").is_some()
        {
            // Argo CD takes an address without a scheme for a registry.
            let url = if url.contains("://") {
                url.into()
            } else {
                format!("oci://{url}")
            };
            let remote = RemoteChart::in_repository(
                &url,
                text(source, "/chart"),
                &scalar(source, "/targetRevision"),
            );
            return self.chart(ChartPlace::Remote(remote), &source["helm"]);
        }

        let folder = self
            .repository
            .folder_at(Some(url), text(source, "/path"))?;
        let source = &self.with_overrides(source, &folder);
        let chosen = ["helm", "kustomize", "directory"]
            .into_iter()
            .find(|tool| source.get(tool).is_some());
        match chosen {
            Some("kustomize") => Ok(kustomization(folder, &source["kustomize"])),
            None if kustomization_in(&folder).is_some() => Ok(kustomization(folder, &Value::Null)),
            Some("helm") => self.chart(ChartPlace::Local(folder), &source["helm"]),
            None if folder.join("Chart.yaml").is_file() => {
                self.chart(ChartPlace::Local(folder), &Value::Null)
            }
            _ => self.manifests_in(&folder, &source["directory"]),
        }
    }

    fn manifests_in(&self, folder: &Path, options: &Value) -> Result<Work, Failure> {
        let matches = |key, path: &Path| {
            let patterns = expand_braces(some_text(options, key)?).ok()?.into_iter();
            let path = path.strip_prefix(folder).ok()?.to_string_lossy();
            Some(
                patterns
                    .map(Glob::from)
                    .any(|pattern| pattern.matches(&path)),
            )
        };
        let depth = if is_true(options, "/recurse") {
            usize::MAX
        } else {
            1
        };
        let mut applied = Vec::new();
        let mut excluded = Vec::new();
        for entry in WalkDir::new(folder)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter()
            .flatten()
        {
            let path = entry.path();
            let is_data = is_yaml(path) || path.extension().is_some_and(|end| end == "json");
            let is_wanted =
                matches("/include", path) != Some(false) && matches("/exclude", path) != Some(true);
            if is_data && !entry.file_name().to_string_lossy().starts_with(OVERRIDES) {
                let files = if is_wanted && !self.repository.is_ignored(path) {
                    &mut applied
                } else {
                    &mut excluded
                };
                files.extend(self.repository.confine(path)?);
            }
        }
        Ok(Work::Files { applied, excluded })
    }

    fn with_overrides(&self, source: &Value, folder: &Path) -> Value {
        let mut source = source.clone();
        let own = format!("{OVERRIDES}-{}.yaml", text(self.object, "/metadata/name"));
        for name in [format!("{OVERRIDES}.yaml"), own] {
            let file = self.repository.confine(&folder.join(name)).ok().flatten();
            if let Some(file) = file.and_then(|file| self.repository.source(&file)) {
                documents_in(&file.text)
                    .iter()
                    .for_each(|patch| merge(&mut source, patch));
            }
        }
        source
    }

    /// Expands those of Argo CD's build variables that the Application alone settles.
    fn expanded(&self, written: &str) -> String {
        let mut expanded = written.to_owned();
        // The longer name first, since the other is its start.
        for (name, pointer) in [
            ("ARGOCD_APP_NAMESPACE", "/spec/destination/namespace"),
            ("ARGOCD_APP_NAME", "/metadata/name"),
        ] {
            for form in [format!("${{{name}}}"), format!("${name}")] {
                expanded = expanded.replace(&form, text(self.object, pointer));
            }
        }
        expanded
    }

    fn chart(&self, place: ChartPlace, options: &Value) -> Result<Work, Failure> {
        let mut chart = Chart::at(place);
        chart.release = some_text(options, "/releaseName")
            .or(some_text(self.object, "/metadata/name"))
            .map(String::from);
        chart.namespace = some_text(options, "/namespace")
            .or(some_text(self.object, "/spec/destination/namespace"))
            .map(String::from);
        chart.includes_crds = !is_true(options, "/skipCrds");

        for path in texts(options, "/valueFiles") {
            let values = self.value_file(
                &self.expanded(path),
                &chart.place,
                is_true(options, "/ignoreMissingValueFiles"),
            )?;
            chart.values.extend(values);
        }
        let inline = options.get("valuesObject").map(Value::to_string);
        chart.values.extend(
            inline
                .or(some_text(options, "/values").map(String::from))
                .map(Values::Yaml),
        );
        for parameter in items(options, "/parameters") {
            let flag = if is_true(parameter, "/forceString") {
                "--set-string"
            } else {
                "--set"
            };
            let mut value = self.expanded(&scalar(parameter, "/value"));
            if !value.starts_with('{') {
                value = value.replace("\\,", ",").replace(',', "\\,");
            }
            chart
                .flags
                .push(format!("{flag}={}={value}", text(parameter, "/name")));
        }
        chart.lacks_values = !items(options, "/fileParameters").is_empty();
        Ok(Work::Chart(Box::new(chart)))
    }

    /// Returns None for an optional file that is missing.
    fn value_file(
        &self,
        path: &str,
        place: &ChartPlace,
        is_optional: bool,
    ) -> Result<Option<Values>, Failure> {
        if path.contains("://") || path.contains('*') || path.contains("ARGOCD_") {
            return passed_over(format!(
                "its values are at an address or behind a pattern or a variable: {path}"
            ));
        }
        let lent = path.strip_prefix('$').and_then(|rest| rest.split_once('/'));
        let found = match (lent, place) {
            (Some((name, path)), _) => {
                let lender = self.sources.iter().find(|source| source["ref"] == name);
                let url = lender.map_or("", |source| text(source, "/repoURL"));
                self.repository.file_at(url, path)?
            }
            (None, ChartPlace::Local(_)) if path.starts_with('/') => self.repository.find(path)?,
            (None, ChartPlace::Local(folder)) => self.repository.confine(&folder.join(path))?,
            (None, ChartPlace::Remote(_)) => {
                return Ok(Some(Values::InChart {
                    path: path.into(),
                    is_optional,
                }));
            }
        };
        if found.is_none() && !is_optional {
            return Err(Failure::Broken(format!(
                "its file of values {path} does not exist"
            )));
        }
        Ok(found.map(Values::File))
    }
}

fn kustomization(folder: PathBuf, options: &Value) -> Work {
    let mut settings = kustomize_settings(options);
    if let Some(images) = settings.get_mut("images") {
        *images = texts(options, "/images").into_iter().map(image).collect();
    }
    settings.extend(
        options
            .get("namespace")
            .map(|name| ("namespace".into(), name.clone())),
    );
    let mut components: Vec<PathBuf> = texts(options, "/components")
        .iter()
        .map(|path| folder.join(path))
        .collect();
    if is_true(options, "/ignoreMissingComponents") {
        components.retain(|component| component.exists());
    }
    Work::Kustomize(Build {
        resources: vec![folder],
        components,
        settings,
    })
}

/// Parses `[OLD=]NAME[:TAG][@DIGEST]`, as `kustomize edit set image` takes it.
fn image(text: &str) -> Value {
    let (old, new) = text
        .split_once('=')
        .map_or((None, text), |(old, new)| (Some(old), new));
    let (tagged, digest) = new.split_once('@').unwrap_or((new, ""));
    let (name, tag) = tagged
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .unwrap_or((tagged, ""));
    json!({"name": old.unwrap_or(name), "newName": name, "newTag": tag, "digest": digest})
}
