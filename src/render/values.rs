//! Reads the loosely typed specs of Flux, Argo CD and kustomize. What is absent reads as empty.

use base64::{Engine, prelude::BASE64_STANDARD};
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
        let value = spec.get(key).filter(|value| !is_zero(value));
        settings.extend(value.map(|value| (key.into(), value.clone())));
    }
    if !patches.is_empty() {
        settings.insert("patches".into(), patches.into());
    }
    settings
}

/// Turns the `kubeVersion` and `apiVersions` of a spec into flags for Helm.
pub(super) fn capability_flags(spec: &Value) -> Vec<String> {
    let version = some_text(spec, "/kubeVersion").map(|it| format!("--kube-version={it}"));
    let apis = texts(spec, "/apiVersions").into_iter();
    apis.map(|api| format!("--api-versions={api}"))
        .chain(version)
        .collect()
}

/// Whether Go would read it as the zero value of its type, and so as not set.
pub(super) fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_zero),
        Value::Bool(true) | Value::Number(_) => false,
    }
}

/// Returns one value of a ConfigMap or a Secret, or None if it is absent, binary or encrypted.
pub(super) fn datum(object: &Value, key: &str) -> Option<String> {
    let plain = object["stringData"][key].as_str();
    let mut value = plain.or(object["data"][key].as_str())?.to_owned();
    if plain.is_none() && object["kind"] == "Secret" {
        // kustomize wraps long base64, and Go's decoder skips line breaks.
        let bytes = BASE64_STANDARD.decode(value.replace(['\n', '\r'], ""));
        value = String::from_utf8(bytes.ok()?).ok()?;
    }
    // A secretGenerator may read a file that SOPS has encrypted, which Flux decrypts first.
    (!value.contains("ENC[AES256_GCM,")).then_some(value)
}

/// Returns all values of a ConfigMap or a Secret, or None if any is not known.
pub(super) fn data_of(object: &Value) -> Option<Vec<(String, String)>> {
    if object.get("sops").is_some() {
        return None;
    }
    let maps = ["data", "stringData"].map(|field| object[field].as_object());
    let keys = maps.into_iter().flatten().flat_map(Map::keys);
    keys.map(|key| Some((key.clone(), datum(object, key)?)))
        .collect()
}

/// Merges maps deeply, and lets any other value of `other` replace that of `target`.
pub(super) fn overlay(target: &mut Value, other: &Value) {
    match (target, other) {
        (Value::Object(fields), Value::Object(others)) => {
            for (key, other) in others {
                overlay(fields.entry(key).or_insert(Value::Null), other);
            }
        }
        (target, other) => *target = other.clone(),
    }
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
