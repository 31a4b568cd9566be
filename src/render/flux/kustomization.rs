//! Says how Flux would build a Kustomization. See kustomize/kustomize_generator.go in fluxcd/pkg.

use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::{artifact::Artifact, folder_in, settings_of, spec_for_this_cluster};
use crate::references::Holder;
use crate::render::{
    index::{Lookup, Pointer},
    job::{Build, Editor, Failure, ObjectFilter, Plan, Work},
    repository::{Repository, is_yaml, kustomization_in},
    substitution::Variables,
    unit::Pruning,
    values::{is_true, items, scalar, some_text, text, texts},
};

const PREFIX: &str = "kustomize.toolkit.fluxcd.io/";

fn is_marked(object: Holder<'_>, key: &str, value: &str) -> bool {
    let key = format!("{PREFIX}{key}");
    let mark = |map| object.root.text_at(&["metadata", map, &key]);
    ["labels", "annotations"]
        .iter()
        .any(|map| mark(*map).eq_ignore_ascii_case(value))
}

/// See `ExclusionSelector` in internal/controller/kustomization_controller.go of fluxcd/kustomize-controller.
fn is_excluded(object: Holder<'_>) -> bool {
    is_marked(object, "reconcile", "disabled") || is_marked(object, "ssa", "ignore")
}

/// Whether a Kustomization that prunes would delete this object.
pub fn is_pruned_by_flux(object: Holder<'_>) -> bool {
    !is_marked(object, "prune", "disabled")
}

/// Lists what Flux builds in a folder without a kustomization, less the files that are no manifests.
fn resources_in(folder: &Path, repository: &Repository, artifact: &Artifact<'_>) -> Vec<PathBuf> {
    let mut resources = Vec::new();
    let mut walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let path = entry.path();
        if !entry.file_type().is_dir() {
            if is_yaml(path)
                && artifact.has(path)
                && repository
                    .source(path)
                    .is_some_and(|source| source.text.contains("apiVersion"))
            {
                resources.push(path.into());
            }
        } else if let Some(file) = kustomization_in(path) {
            resources.extend((artifact.has(&file)).then(|| path.into()));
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
    let artifact = Artifact::of(&spec["sourceRef"], lookup);
    let folder = folder_in(&spec["sourceRef"], text(spec, "/path"), lookup)
        .map_err(|failure| failure.unless(artifact.doubt))?;
    let resources = resources_in(&folder, lookup.repository, &artifact);
    let mut build = Build {
        editor: (resources == [folder.as_path()]).then_some(Editor::Flux),
        resources,
        components: texts(spec, "/components")
            .iter()
            .map(|path| folder.join(path))
            .collect(),
        settings: settings_of(spec),
        chart_flags: Vec::new(),
    };
    if is_true(spec, "/ignoreMissingComponents") {
        build.components.retain(|component| component.exists());
    }
    let namespace = some_text(spec, "/targetNamespace");
    build
        .settings
        .extend(namespace.map(|name| ("namespace".into(), name.into())));
    // See `prune` and `finalizerShouldDeleteResources` in fluxcd/kustomize-controller.
    let is_active = !is_true(spec, "/suspend");
    let prunes = is_true(spec, "/prune");
    let is_deleted = match text(spec, "/deletionPolicy") {
        "" | "MirrorPrune" => prunes,
        policy => policy != "Orphan",
    };
    Ok(Plan {
        pruning: Pruning {
            when_left_out: is_active && prunes,
            with_pointer: is_active && is_deleted,
        },
        filter: Some(ObjectFilter {
            word: PREFIX,
            leaves_out: is_excluded,
        }),
        doubt: artifact.doubt,
        namespace: namespace.map(String::from),
        variables: spec
            .get("postBuild")
            .map(|post_build| variables(post_build, lookup)),
        ..Plan::of(Work::Kustomize(build))
    })
}

fn variables(post_build: &Value, lookup: &Lookup<'_>) -> Variables {
    let mut variables = Variables {
        is_always: post_build["substituteStrategy"] == "Always",
        ..Variables::default()
    };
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
