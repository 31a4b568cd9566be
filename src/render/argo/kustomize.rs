//! Says how Argo CD edits a kustomization. See `Build` in util/kustomize/kustomize.go of argoproj/argo-cd.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::source::AppSource;
use crate::render::{
    job::{Build, Editor, Work},
    values::{capability_flags, is_true, items, kustomize_settings, scalar, some_text, texts},
};

pub(super) fn kustomization(source: &AppSource<'_>, folder: PathBuf) -> Work {
    let options = &source.spec["kustomize"];
    let mut settings = kustomize_settings(options);
    if let Some(images) = settings.get_mut("images") {
        let written = texts(options, "/images").into_iter();
        *images = written.map(|it| image(&source.expanded(it))).collect();
    }
    let mut set =
        |key: &str, value: Option<Value>| settings.extend(value.map(|it| (key.into(), it)));
    set(
        "namespace",
        some_text(options, "/namespace").map(Value::from),
    );

    let replicas = items(options, "/replicas").iter().map(|replica| {
        let count: Option<i64> = scalar(replica, "/count").parse().ok();
        json!({"name": replica["name"], "count": count})
    });
    set("replicas", (replicas.len() > 0).then(|| replicas.collect()));

    let pairs = |key: &str, expands: bool| {
        let written = options[key].as_object().filter(|it| !it.is_empty())?;
        let mut pairs = Map::new();
        for (key, value) in written {
            let value = scalar(value, "");
            let value = if expands {
                source.expanded(&value)
            } else {
                value
            };
            pairs.insert(key.clone(), value.into());
        }
        Some(Value::Object(pairs))
    };
    let expands = is_true(options, "/commonAnnotationsEnvsubst");
    set("commonAnnotations", pairs("commonAnnotations", expands));
    let labels = |pairs| {
        json!([{
            "pairs": pairs,
            "includeSelectors": !is_true(options, "/labelWithoutSelector"),
            "includeTemplates": is_true(options, "/labelIncludeTemplates"),
        }])
    };
    set("labels", pairs("commonLabels", true).map(labels));

    let mut components: Vec<PathBuf> = texts(options, "/components")
        .iter()
        .map(|path| folder.join(path))
        .collect();
    if is_true(options, "/ignoreMissingComponents") {
        components.retain(|component| component.exists());
    }
    Work::Kustomize(Build {
        editor: (!settings.is_empty() || !components.is_empty()).then_some(Editor::ArgoCd),
        resources: vec![folder],
        components,
        settings,
        chart_flags: capability_flags(options),
    })
}

/// Parses `[OLD=]NAME[:TAG][@DIGEST]`. It replaces all of the kustomization's own entry, but for a part that is `*`:
/// see `RunSetImage` in kustomize/commands/edit/set/setimage.go of kubernetes-sigs/kustomize.
fn image(text: &str) -> Value {
    let (old, new) = text
        .split_once('=')
        .map_or((None, text), |(old, new)| (Some(old), new));
    let (tagged, digest) = new.split_once('@').unwrap_or((new, ""));
    let (name, tag) = tagged
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .unwrap_or((tagged, ""));
    let parts = [
        ("name", old.unwrap_or(name)),
        ("newName", old.map_or("", |_| name)),
        ("newTag", tag),
        ("digest", digest),
    ];
    parts.into_iter().filter(|(_, part)| *part != "*").collect()
}
