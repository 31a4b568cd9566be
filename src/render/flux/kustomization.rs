//! Says how Flux would build a Kustomization. See kustomize/kustomize_generator.go in fluxcd/pkg.

use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::{folder_in, spec_for_this_cluster};
use crate::render::{
    index::{Lookup, Pointer},
    job::{Build, Failure, Plan, Work},
    repository::{Repository, is_yaml, kustomization_in},
    substitution::Variables,
    values::{is_true, items, kustomize_settings, scalar, some_text, text, texts},
};

/// Lists what Flux builds in a folder without a kustomization, less the files that are no manifests.
fn resources_in(folder: &Path, repository: &Repository) -> Vec<PathBuf> {
    let mut resources = Vec::new();
    let mut walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let path = entry.path();
        if !entry.file_type().is_dir() {
            if is_yaml(path)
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

pub(in crate::render) fn kustomization(
    pointer: &Pointer,
    lookup: &Lookup<'_>,
) -> Result<Plan, Failure> {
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
