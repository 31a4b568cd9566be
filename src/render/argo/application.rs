//! Picks the tool for each source of an Application. See `GetAppSourceType` in reposerver/repository/repository.go of
//! argoproj/argo-cd.

use std::path::Path;

use serde_json::Value;
use walkdir::WalkDir;

use super::{
    clusters::{OWN_NAME, OWN_SERVER},
    helm::chart,
    kustomize::kustomization,
    source::{AppSource, OVERRIDES},
};
use crate::{
    detect::crds::lifts_size_limit,
    helm::HOOK,
    references::Holder,
    render::{
        job::{ChartPlace, Failure, ObjectFilter, Plan, RemoteChart, Work},
        listing::{Star, matcher},
        repository::{Repository, SKIP_MARK, is_yaml, kustomization_in},
        unit::Applier,
        values::{is_true, items, scalar, some_text, text, texts},
    },
};

pub(in crate::render) fn application(
    object: &Value,
    repository: &Repository,
) -> Vec<Result<Plan, Failure>> {
    let spec = &object["spec"];
    let sources = match (
        spec.pointer("/sourceHydrator/drySource"),
        items(spec, "/sources"),
    ) {
        (Some(dry), _) => std::slice::from_ref(dry),
        (None, []) => std::slice::from_ref(&spec["source"]),
        (None, several) => several,
    };
    let options = texts(spec, "/syncPolicy/syncOptions");
    let takes_any_size = options.into_iter().any(lifts_size_limit);
    let destination = some_text(spec, "/destination/name")
        .or(some_text(spec, "/destination/server"))
        .filter(|cluster| ![OWN_NAME, OWN_SERVER].contains(cluster));

    let only_lends_files = |source: &&Value| {
        let has = |pointer| some_text(source, pointer).is_some();
        has("/ref") && !has("/path") && !has("/chart")
    };
    // Argo CD does not mark a CRD as an Application's own, and so never prunes one: see `GenerateManifests`.
    let plan = |work| Plan {
        applier: if takes_any_size {
            Applier::Server
        } else {
            Applier::ArgoCdOnTheClient
        },
        namespace: some_text(spec, "/destination/namespace").map(String::from),
        destination: Some(destination.unwrap_or_default().into()),
        filter: Some(ObjectFilter {
            word: "/hook",
            leaves_out: is_never_applied,
        }),
        ..Plan::of(work)
    };
    let with_context = |source: &Value| AppSource {
        application: object,
        siblings: sources,
        repository,
        spec: source.clone(),
    };
    sources
        .iter()
        .filter(|source| !only_lends_files(source))
        .map(|source| work(with_context(source)).map(plan))
        .collect()
}

/// See `Skip` and `Ignore` in gitops-engine/pkg/sync, and `hookTypeAnnotations` in controller/hook.go.
fn is_never_applied(object: Holder<'_>) -> bool {
    let has = |key, events: &str| {
        let mut own = object.annotation_text(key).split(',');
        own.any(|own| events.split(' ').any(|event| event == own.trim()))
    };
    let key = "argocd.argoproj.io/hook";
    let helm_events = "pre-install pre-upgrade post-install post-upgrade pre-delete post-delete";
    let is_hook = object.annotation(key).is_some()
        || object.annotation(HOOK).is_some() && !has(HOOK, "crd-install");
    is_hook
        && !has(key, "PreSync Sync PostSync SyncFail PreDelete PostDelete")
        && (has(key, "Skip") || !has(HOOK, helm_events))
}

fn work(mut source: AppSource<'_>) -> Result<Work, Failure> {
    let url = text(&source.spec, "/repoURL").to_owned();
    let name = text(&source.spec, "/chart");
    let is_in_registry = url.starts_with("oci://") && source.spec.get("helm").is_some();
    if source.spec["plugin"].is_null() && (!name.is_empty() || is_in_registry) {
        // Argo CD takes an address without a scheme for a registry.
        let scheme = if url.contains("://") { "" } else { "oci://" };
        let version = scalar(&source.spec, "/targetRevision");
        let remote = RemoteChart::in_repository(&format!("{scheme}{url}"), name, &version);
        return chart(&source, ChartPlace::Remote(remote));
    }

    let folder = source
        .repository
        .folder_at(Some(&url), text(&source.spec, "/path"))?;
    source.normalize();
    source.read_overrides(&folder);
    let mut tools = vec!["kustomize", "helm", "directory", "plugin"];
    tools.retain(|tool| !source.spec[*tool].is_null());
    match tools[..] {
        ["plugin"] => Ok(Work::Plugin(folder)),
        ["kustomize"] => Ok(kustomization(&source, folder)),
        [] if kustomization_in(&folder).is_some() => Ok(kustomization(&source, folder)),
        ["helm"] => chart(&source, ChartPlace::Local(folder)),
        [] if folder.join("Chart.yaml").is_file() => chart(&source, ChartPlace::Local(folder)),
        [] | [_] => manifests_in(&folder, &source.spec["directory"], source.repository),
        _ => Err(Failure::Broken(format!(
            "its source has settings for {}, and Argo CD takes only one tool",
            tools.join(" and ")
        ))),
    }
}

/// See `getPotentiallyValidManifestFile`.
fn manifests_in(folder: &Path, options: &Value, repository: &Repository) -> Result<Work, Failure> {
    let pattern = |key| some_text(options, key).map(|it| matcher(it, Star::AnyText));
    let include = pattern("/include");
    let exclude = pattern("/exclude").flatten();
    let depth = if is_true(options, "/recurse") {
        usize::MAX
    } else {
        1
    };
    let mut applied = Vec::new();
    let mut excluded = Vec::new();
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(|it| it.file_name() != ".git");
    for entry in entries.flatten().filter(|entry| entry.path().is_file()) {
        let path = entry.path();
        let is_data = match path.extension() {
            Some(end) if end == "jsonnet" => false,
            Some(end) if end == "json" => true,
            _ => is_yaml(path) || is_true(options, "/disableExtensionFilter"),
        };
        if !is_data || entry.file_name().to_string_lossy().starts_with(OVERRIDES) {
            continue;
        }
        let Some(file) = repository.confine(path)? else {
            continue;
        };
        let inside = path.strip_prefix(folder).unwrap_or(path);
        let is_marked = || {
            repository
                .source(&file)
                .is_some_and(|it| it.text.contains(SKIP_MARK))
        };
        let is_included = match &include {
            Some(pattern) => pattern.as_ref().is_some_and(|it| it.is_match(inside)),
            None => true,
        };
        if is_included && !exclude.as_ref().is_some_and(|it| it.is_match(inside)) && !is_marked() {
            applied.push(file);
        } else {
            excluded.push(file);
        }
    }
    Ok(Work::Files { applied, excluded })
}
