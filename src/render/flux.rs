//! Says how Flux would render a Kustomization or a HelmRelease.
//!
//! See kustomize/kustomize_generator.go and chartutil/values.go in fluxcd/pkg, and
//! api/v2/helmrelease_types.go in fluxcd/helm-controller.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::{
    Applier,
    index::{Lookup, Pointer},
    job::{Build, Chart, ChartPlace, Failure, Plan, RemoteChart, Values, Work, passed_over},
    repository::{Repository, kustomization_in},
    substitution::Variables,
    values::{is_true, items, kustomize_settings, scalar, some_text, text, texts},
};
use crate::helm::CrdPolicy;

/// The source that `flux bootstrap` makes for the repository itself.
const OWN_SOURCE: &str = "flux-system";
const MAX_RELEASE_NAME: usize = 53;

fn spec_for_this_cluster(pointer: &Pointer) -> Result<&Value, Failure> {
    let spec = &pointer.object["spec"];
    if !spec["kubeConfig"].is_null() {
        return passed_over("it is applied to another cluster");
    }
    Ok(spec)
}

/// The folder at `path` in the source that `reference` names.
fn folder_in(reference: &Value, path: &str, lookup: &Lookup<'_>) -> Result<PathBuf, Failure> {
    let (kind, name) = (text(reference, "/kind"), text(reference, "/name"));
    let url = lookup
        .source(reference)
        .map(|source| text(source, "/spec/url"));
    match kind {
        "GitRepository" if name == OWN_SOURCE => lookup.repository.folder_at(None, path),
        // An artifact may be made of any folder.
        _ if name == OWN_SOURCE => lookup
            .repository
            .folder_at(None, path)
            .or_else(|_| passed_over(format!("its folder {path} is not in this checkout"))),
        "GitRepository" | "OCIRepository" | "Bucket" => match url {
            Some(url) => lookup.repository.folder_at(Some(url), path),
            None => lookup
                .repository
                .folder_at(None, path)
                .or_else(|_| passed_over(format!("its {kind} {name} is not in the input"))),
        },
        "ExternalArtifact" => folder_in_artifact(name, path, lookup),
        _ => passed_over(format!("its source is of the kind {kind:?}")),
    }
}

/// An ArtifactGenerator copies folders, such as `@repo/apps/**` to `@artifact/`. This undoes that.
fn folder_in_artifact(name: &str, path: &str, lookup: &Lookup<'_>) -> Result<PathBuf, Failure> {
    let path = Path::new(path.trim_start_matches(['.', '/']));
    for generator in lookup.all("ArtifactGenerator") {
        let artifacts = items(generator, "/spec/artifacts").iter();
        let copies = artifacts
            .filter(|artifact| artifact["name"] == name)
            .flat_map(|artifact| items(artifact, "/copy"));
        for copy in copies.rev() {
            let to = text(copy, "/to")
                .trim_start_matches("@artifact")
                .trim_start_matches('/');
            let from = text(copy, "/from")
                .strip_suffix("**")
                .and_then(|from| from.split_once('/'));
            let (Some((alias, from)), Ok(rest)) = (from, path.strip_prefix(to)) else {
                continue;
            };
            let mut sources = items(generator, "/spec/sources").iter();
            let source = sources.find(|source| alias.strip_prefix('@') == source["alias"].as_str());
            if let Some(source) = source.filter(|source| source["kind"] != "ExternalArtifact") {
                return folder_in(source, &format!("{from}{}", rest.display()), lookup);
            }
        }
    }
    passed_over(format!(
        "no ArtifactGenerator in the input copies a folder to its artifact {name}"
    ))
}

/// What Flux lists for a folder without a kustomization, less the files that are no manifests.
fn resources_in(folder: &Path, repository: &Repository) -> Vec<PathBuf> {
    let mut resources = Vec::new();
    let mut walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let path = entry.path();
        if !entry.file_type().is_dir() {
            let is_yaml = path
                .extension()
                .is_some_and(|end| end == "yaml" || end == "yml");
            if is_yaml
                && !repository.is_ignored(path)
                && repository
                    .source(path)
                    .is_some_and(|source| source.text.contains("apiVersion"))
            {
                resources.push(path.into());
            }
        } else if let Some(file) = kustomization_in(path) {
            resources.extend((!repository.is_ignored(&file)).then(|| path.into()));
            walk.skip_current_dir();
        } else if path.join("Chart.yaml").is_file()
            || [".git", ".github"].iter().any(|name| path.ends_with(name))
        {
            walk.skip_current_dir();
        }
    }
    resources
}

/// How a Kustomization is built.
pub(super) fn kustomization(pointer: &Pointer, lookup: &Lookup<'_>) -> Result<Plan, Failure> {
    let spec = spec_for_this_cluster(pointer)?;
    let folder = folder_in(&spec["sourceRef"], text(spec, "/path"), lookup)?;
    let mut build = Build {
        resources: resources_in(&folder, lookup.repository),
        components: texts(spec, "/components")
            .iter()
            .map(|path| folder.join(path))
            .collect(),
        settings: kustomize_settings(spec),
    };
    if is_true(spec, "/ignoreMissingComponents") {
        build.components.retain(|component| component.exists());
    }
    let namespace = some_text(spec, "/targetNamespace");
    build
        .settings
        .extend(namespace.map(|name| ("namespace".into(), name.into())));
    Ok(Plan {
        namespace: namespace.map(String::from),
        variables: spec
            .get("postBuild")
            .map(|post_build| variables(post_build, lookup)),
        ..Plan::of(Work::Kustomize(build))
    })
}

fn variables(post_build: &Value, lookup: &Lookup<'_>) -> Variables {
    let mut variables = Variables::default();
    for reference in items(post_build, "/substituteFrom") {
        match lookup.data(reference) {
            Some(data) => variables.known.extend(data),
            None => variables.is_partial = true,
        }
    }
    for (name, value) in post_build["substitute"].as_object().into_iter().flatten() {
        variables.known.insert(name.clone(), scalar(value, ""));
    }
    variables
}

/// How a HelmRelease is rendered.
pub(super) fn helm_release(pointer: &Pointer, lookup: &Lookup<'_>) -> Result<Plan, Failure> {
    let spec = spec_for_this_cluster(pointer)?;
    let mut chart = match (spec.get("chartRef"), spec.pointer("/chart/spec")) {
        (Some(reference), _) => chart_by_reference(reference, lookup)?,
        (None, Some(template)) => chart_by_template(template, lookup)?,
        (None, None) => return passed_over("it names no chart"),
    };
    add_values(spec, lookup, &mut chart);
    let post_renderers = items(spec, "/postRenderers").iter();
    chart.post_renderers = post_renderers
        .map(|renderer| kustomize_settings(&renderer["kustomize"]))
        .collect();

    let release = release_name(&pointer.object);
    let namespace = some_text(spec, "/targetNamespace").unwrap_or(&pointer.namespace);
    let namespace = (!namespace.is_empty()).then(|| namespace.to_owned());
    (chart.release, chart.namespace) = (Some(release.clone()), namespace.clone());
    Ok(Plan {
        applier: Applier::Flux {
            release,
            install: crd_policy(text(spec, "/install/crds")),
            upgrade: crd_policy(text(spec, "/upgrade/crds")),
        },
        namespace,
        ..Plan::of(Work::Chart(Box::new(chart)))
    })
}

fn crd_policy(name: &str) -> Option<CrdPolicy> {
    match name {
        "Skip" => Some(CrdPolicy::Skip),
        "Create" => Some(CrdPolicy::Create),
        "CreateReplace" => Some(CrdPolicy::CreateReplace),
        _ => None,
    }
}

/// See internal/release/name.go in fluxcd/helm-controller.
fn release_name(object: &Value) -> String {
    let own = text(object, "/metadata/name");
    let name = match (
        some_text(object, "/spec/releaseName"),
        some_text(object, "/spec/targetNamespace"),
    ) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{own}"),
        (None, None) => own.to_owned(),
    };
    if name.len() <= MAX_RELEASE_NAME {
        return name;
    }
    let mut short = format!("{}-", &name[..name.floor_char_boundary(40)]);
    for byte in &digest(&SHA256, name.as_bytes()).as_ref()[..6] {
        let _ = write!(short, "{byte:02x}");
    }
    short
}

fn required_source<'a>(reference: &Value, lookup: &Lookup<'a>) -> Result<&'a Value, Failure> {
    let (kind, name) = (text(reference, "/kind"), text(reference, "/name"));
    lookup.source(reference).map_or_else(
        || passed_over(format!("its {kind} {name} is not in the input")),
        Ok,
    )
}

fn chart_by_reference(reference: &Value, lookup: &Lookup<'_>) -> Result<Chart, Failure> {
    match text(reference, "/kind") {
        "HelmChart" => chart_by_template(&required_source(reference, lookup)?["spec"], lookup),
        "OCIRepository" => {
            let spec = &required_source(reference, lookup)?["spec"];
            let mut remote = RemoteChart::in_repository(text(spec, "/url"), "", "");
            remote.is_plain_http = is_true(spec, "/insecure");
            match (
                some_text(spec, "/ref/digest"),
                some_text(spec, "/ref/semver"),
            ) {
                (Some(digest), _) => remote.url += &format!("@{digest}"),
                (None, Some(range)) => remote.version = range.into(),
                (None, None) => remote.version = scalar(spec, "/ref/tag").replace("latest", ""),
            }
            Ok(Chart::at(ChartPlace::Remote(remote)))
        }
        _ => Ok(Chart::at(ChartPlace::Local(folder_in(
            reference, "", lookup,
        )?))),
    }
}

/// `template` is the spec of a HelmChart.
fn chart_by_template(template: &Value, lookup: &Lookup<'_>) -> Result<Chart, Failure> {
    let (reference, name) = (&template["sourceRef"], text(template, "/chart"));
    let mut files = texts(template, "/valuesFiles");
    files.extend(some_text(template, "/valuesFile"));
    let is_optional = is_true(template, "/ignoreMissingValuesFiles");

    let mut chart;
    if text(reference, "/kind") == "HelmRepository" {
        let spec = &required_source(reference, lookup)?["spec"];
        let mut remote =
            RemoteChart::in_repository(text(spec, "/url"), name, &scalar(template, "/version"));
        remote.is_plain_http = is_true(spec, "/insecure");
        chart = Chart::at(ChartPlace::Remote(remote));
        chart
            .values
            .extend(files.iter().map(|path| Values::InChart {
                path: (*path).into(),
                is_optional,
            }));
    } else {
        chart = Chart::at(ChartPlace::Local(folder_in(reference, name, lookup)?));
        for path in &files {
            match lookup.repository.find(path)? {
                Some(file) => chart.values.push(Values::File(file)),
                None if is_optional => {}
                None => {
                    return Err(Failure::Broken(format!(
                        "the repository has no file {path}"
                    )));
                }
            }
        }
    }
    chart.has_defaults = files.is_empty();
    Ok(chart)
}

fn add_values(spec: &Value, lookup: &Lookup<'_>, chart: &mut Chart) {
    for reference in items(spec, "/valuesFrom") {
        let key = some_text(reference, "/valuesKey").unwrap_or("values.yaml");
        let found = lookup
            .data(reference)
            .and_then(|data| data.into_iter().rfind(|(own, _)| own == key));
        let yaml = found.and_then(|(_, value)| match some_text(reference, "/targetPath") {
            Some(path) => value_at(path, &value),
            None => Some(value),
        });
        chart.lacks_values |= yaml.is_none();
        chart.values.extend(yaml.map(Values::Yaml));
    }
    chart.values.extend(
        spec.get("values")
            .map(|values| Values::Yaml(values.to_string())),
    );
    chart.lacks_values |= chart
        .values
        .iter()
        .any(|values| matches!(values, Values::Yaml(yaml) if yaml.contains("${")));
}

/// What `--set path=value` gives, as JSON. None for a path into a list.
fn value_at(path: &str, value: &str) -> Option<String> {
    if path.contains('[') || path.len() > 250 {
        return None;
    }
    let unquoted = value.trim_matches(['"', '\'']);
    let typed = serde_json::from_str(value)
        .ok()
        .filter(|it: &Value| it.is_boolean() || it.is_i64());
    let keys = path.replace("\\.", "\n");
    let nested = keys.rsplit('.').fold(
        typed.unwrap_or(unquoted.into()),
        |inner, key| json!({key.replace('\n', "."): inner}),
    );
    Some(nested.to_string())
}
