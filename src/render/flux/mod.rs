//! Says how Flux would render its objects, and finds the folders of their sources.

mod artifact;
mod kustomization;
mod release;

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::{
    index::{Lookup, Pointer},
    job::{Failure, passed_over},
    values::{is_zero, items, kustomize_settings, overlay, text},
};
pub use kustomization::is_pruned_by_flux;
pub(super) use kustomization::kustomization;
pub(super) use release::helm_release;

/// The source that `flux bootstrap` makes for the repository itself.
const OWN_SOURCE: &str = "flux-system";

fn spec_for_this_cluster(pointer: &Pointer) -> Result<&Value, Failure> {
    let spec = &pointer.object["spec"];
    if !spec["kubeConfig"].is_null() {
        return passed_over("it is applied to another cluster");
    }
    Ok(spec)
}

/// Picks the settings that a Kustomization or a post-renderer gives to kustomize.
fn settings_of(spec: &Value) -> Map<String, Value> {
    let mut settings = kustomize_settings(spec);
    // A tag or a digest replaces both of those in the kustomization, and the new name stays unless one is given.
    let images = settings.get_mut("images").and_then(Value::as_array_mut);
    for image in images.into_iter().flatten() {
        if let Some(fields) = image.as_object_mut() {
            fields.retain(|_, value| !is_zero(value));
            if fields.contains_key("newTag") || fields.contains_key("digest") {
                let mut whole = json!({"newTag": "", "digest": ""});
                overlay(&mut whole, image);
                *image = whole;
            }
        }
    }
    let common = &spec["commonMetadata"];
    if !is_zero(&common["labels"]) {
        settings.insert("labels".into(), json!([{"pairs": common["labels"]}]));
    }
    if !is_zero(&common["annotations"]) {
        settings.insert("commonAnnotations".into(), common["annotations"].clone());
    }
    settings
}

/// Finds the folder at `path` in the source that `reference` names.
fn folder_in(reference: &Value, path: &str, lookup: &Lookup<'_>) -> Result<PathBuf, Failure> {
    let kind = text(reference, "/kind");
    let name = text(reference, "/name");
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
