//! Reads the loosely typed specs of Flux, Argo CD and kustomize. What is absent reads as empty.

use serde_json::{Map, Value, json};

pub(super) fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value
        .pointer(pointer)
        .and_then(Value::as_str)
        .unwrap_or_default()
}

pub(super) fn some_text<'a>(value: &'a Value, pointer: &str) -> Option<&'a str> {
    Some(text(value, pointer)).filter(|text| !text.is_empty())
}

/// Reads text, or a number that somebody forgot to quote.
pub(super) fn scalar(value: &Value, pointer: &str) -> String {
    match value.pointer(pointer) {
        Some(Value::String(text)) => text.clone(),
        Some(other @ (Value::Number(_) | Value::Bool(_))) => other.to_string(),
        _ => String::new(),
    }
}

pub(super) fn is_true(value: &Value, pointer: &str) -> bool {
    value.pointer(pointer) == Some(&Value::Bool(true))
}

pub(super) fn items<'a>(value: &'a Value, pointer: &str) -> &'a [Value] {
    value
        .pointer(pointer)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

pub(super) fn texts<'a>(value: &'a Value, pointer: &str) -> Vec<&'a str> {
    items(value, pointer)
        .iter()
        .filter_map(Value::as_str)
        .collect()
}

/// Picks the keys of a spec that a kustomization has too. A patch keeps only its own text, since a path in it could be
/// any file or address.
pub(super) fn kustomize_settings(spec: &Value) -> Map<String, Value> {
    let mut patches = Vec::new();
    for patch in items(spec, "/patches") {
        patches.push(json!({"patch": patch["patch"], "target": patch["target"]}));
    }
    for patch in items(spec, "/patchesStrategicMerge") {
        patches.push(json!({"patch": patch.to_string()}));
    }
    for patch in items(spec, "/patchesJson6902") {
        patches.push(json!({"patch": patch["patch"].to_string(), "target": patch["target"]}));
    }

    let mut settings = Map::new();
    for key in ["namePrefix", "nameSuffix", "images"] {
        settings.extend(spec.get(key).map(|value| (key.into(), value.clone())));
    }
    if !patches.is_empty() {
        settings.insert("patches".into(), patches.into());
    }
    settings
}

/// Applies a JSON merge patch, as RFC 7386 has it.
pub(super) fn merge(target: &mut Value, patch: &Value) {
    match (target, patch) {
        (Value::Object(fields), Value::Object(changes)) => {
            for (key, change) in changes {
                merge(fields.entry(key).or_insert(Value::Null), change);
            }
            fields.retain(|_, value| !value.is_null());
        }
        (target, patch) => *target = patch.clone(),
    }
}
