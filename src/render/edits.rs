//! Edits a kustomization as Flux and Argo CD do before they build it. See `GenerateManifest` in
//! kustomize/kustomize_generator.go of fluxcd/pkg, and `Build` in util/kustomize/kustomize.go of argoproj/argo-cd.

use serde_json::{Map, Value, json};

use super::{job::Editor, values::overlay};

/// The fields of `Kustomization` in api/types/kustomization.go of kubernetes-sigs/kustomize.
const KEYS: &str = "apiversion kind metadata openapi nameprefix namesuffix namespace commonlabels labels \
    commonannotations patchesstrategicmerge patchesjson6902 patches images imagetags replacements replicas vars \
    sortoptions resources components crds bases configmapgenerator secretgenerator helmglobals helmcharts \
    helmchartinflationgenerator generatoroptions configurations generators transformers validators buildmetadata";

/// The top keys of `spec` are in lower case.
pub(super) fn edit(spec: &mut Map<String, Value>, settings: &Map<String, Value>, editor: Editor) {
    for (key, setting) in settings {
        match (
            spec.entry(key.to_lowercase()).or_insert(Value::Null),
            setting,
        ) {
            (Value::Array(own), Value::Array(more)) => more.iter().for_each(|it| add(own, it)),
            (own, setting) => overlay(own, setting),
        }
    }
    if editor == Editor::Flux {
        // Flux reads the file leniently and writes it anew, with a field that keeps it from being empty.
        spec.retain(|key, _| KEYS.split(' ').any(|known| known == key));
        if spec.get("resources") == Some(&json!([])) {
            spec.insert("buildmetadata".into(), json!(["originAnnotations"]));
        }
    }
}

/// An image or a count of replicas changes the item of its name. All else comes last.
fn add(list: &mut Vec<Value>, item: &Value) {
    let is_namesake = |own: &&mut Value| item.get("name").is_some_and(|name| own["name"] == *name);
    match list.iter_mut().find(is_namesake) {
        Some(own) => overlay(own, item),
        None => list.push(item.clone()),
    }
}
