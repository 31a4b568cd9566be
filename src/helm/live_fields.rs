//! Picks the fields of a live object that belong to its Helm release.
//!
//! A rollback removes the fields that the stored manifest lacks, and an upgrade removes those that
//! only the stored manifest has. So it must have all fields of the release, and nobody else's.

use serde_json::{Map, Value};

/// Conversion between versions leaves these keys alone.
const UNCONVERTED: [&str; 4] = ["apiVersion", "kind", "metadata", "status"];

/// The `recorded` object with the fields and values that `live` has for it at another version.
///
/// Fails with the name of a field manager whose fields cannot be told from the release's.
pub(super) fn release_fields(recorded: &Value, live: &Value) -> Result<Value, String> {
    let entries = live["metadata"]["managedFields"].as_array();
    let others: Vec<&Value> = entries
        .into_iter()
        .flatten()
        .filter(|entry| !is_the_releases(entry, live))
        .collect();
    let recorded_body = body(recorded);
    let live_body = body(live);

    // Nothing says what a renamed field is called now, so all that nobody else owns is taken.
    let is_renamed = !fits(&recorded_body, &live_body);
    let is_untraceable = |entry: &&&Value| has_lost_field(&entry["fieldsV1"], recorded, live);
    if is_renamed && let Some(entry) = others.iter().find(is_untraceable) {
        return Err(entry["manager"].as_str().unwrap_or_default().into());
    }
    let foreign: Vec<&Value> = others.iter().map(|entry| &entry["fieldsV1"]).collect();
    let mut object = pick(&live_body, &recorded_body, &foreign, is_renamed);
    for key in UNCONVERTED {
        if let Some(value) = recorded.get(key) {
            object[key] = value.clone();
        }
    }
    Ok(object)
}

/// Helm's field manager is named after the program that has Helm built in, so it is known by the
/// annotation that Helm puts on every object.
fn is_the_releases(entry: &Value, live: &Value) -> bool {
    let owns_annotation = |entry: &Value| {
        entry["fieldsV1"]["f:metadata"]["f:annotations"]["f:meta.helm.sh/release-name"].is_object()
    };
    let entries = live["metadata"]["managedFields"].as_array();
    entry["manager"] == "helm"
        || (entries.into_iter().flatten())
            .any(|other| other["manager"] == entry["manager"] && owns_annotation(other))
}

fn body(object: &Value) -> Value {
    let mut fields = object.as_object().cloned().unwrap_or_default();
    fields.retain(|key, _| !UNCONVERTED.contains(&key.as_str()));
    fields.into()
}

/// Whether the live value has every key that was recorded. The API server may omit an empty value.
fn fits(recorded: &Value, live: &Value) -> bool {
    match recorded {
        Value::Object(fields) => fields.iter().all(|(key, value)| fits(value, &live[key])),
        Value::Array(items) => items.is_empty() || live.is_array(),
        value => !live.is_null() || value.is_null() || value == "" || value == 0 || value == false,
    }
}

/// Whether a set in `managedFields` has a field that the release never set and the object lacks.
fn has_lost_field(set: &Value, recorded: &Value, live: &Value) -> bool {
    set.as_object()
        .into_iter()
        .flatten()
        .any(|(step, below)| match step.strip_prefix("f:") {
            None | Some("metadata" | "status") => false,
            Some(key) if recorded[key].is_null() && live[key].is_null() => true,
            Some(key) => has_lost_field(below, &recorded[key], &live[key]),
        })
}

/// The part of `live` that `recorded` names. With `takes_rest`, also all that no `foreign` set owns.
fn pick(live: &Value, recorded: &Value, foreign: &[&Value], takes_rest: bool) -> Value {
    match live {
        Value::Object(fields) => {
            let mut picked = Map::new();
            for (key, value) in fields {
                let step = format!("f:{key}");
                let below: Vec<&Value> = foreign.iter().filter_map(|set| set.get(&step)).collect();
                let is_recorded = !recorded[key].is_null();
                if !is_recorded && (!takes_rest || below.iter().any(|set| is_leaf(set))) {
                    continue;
                }
                // A value whose type has changed has no keys to go by.
                let takes_rest = takes_rest || !recorded[key].is_object();
                let value = pick(value, &recorded[key], &below, takes_rest);
                if is_recorded || below.is_empty() || !is_empty(&value) {
                    picked.insert(key.clone(), value);
                }
            }
            picked.into()
        }
        // Most lists are replaced whole, so their items keep their defaults.
        Value::Array(items) => items
            .iter()
            .filter_map(|item| pick_item(item, recorded, foreign))
            .collect(),
        scalar => scalar.clone(),
    }
}

/// Returns None for an item that somebody else has added to the list.
fn pick_item(item: &Value, recorded: &Value, foreign: &[&Value]) -> Option<Value> {
    let mut recorded_item = &Value::Null;
    let mut below = Vec::new();
    for (step, set) in foreign.iter().filter_map(|set| set.as_object()).flatten() {
        if selects(step, item) {
            let mut recorded_items = recorded.as_array().into_iter().flatten();
            match recorded_items.find(|other| selects(step, other)) {
                Some(found) => recorded_item = found,
                None if is_leaf(set) || set.get(".").is_some() => return None,
                None => {}
            }
            below.push(set);
        }
    }
    Some(pick(item, recorded_item, &below, true))
}

/// Whether a step of `managedFields`, such as `k:{"name":"web"}` or `v:"a"`, means that item.
fn selects(step: &str, item: &Value) -> bool {
    let parsed = step
        .split_once(':')
        .map(|(sort, json)| (sort, serde_json::from_str::<Value>(json)));
    match parsed {
        Some(("v", Ok(value))) => value == *item,
        // A key that a manifest leaves out has its default.
        Some(("k", Ok(Value::Object(keys)))) => keys
            .iter()
            .all(|(key, value)| item.get(key).is_none_or(|own| own == value)),
        _ => false,
    }
}

/// An empty set owns the value as a whole.
fn is_leaf(set: &Value) -> bool {
    set.as_object().is_some_and(Map::is_empty)
}

fn is_empty(value: &Value) -> bool {
    is_leaf(value) || value.as_array().is_some_and(Vec::is_empty)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn spec(recorded: Value, live: Value, foreign: Value) -> Result<Value, String> {
        let entry = json!({"manager": "operator", "fieldsV1": {"f:spec": foreign}});
        let live =
            json!({"metadata": {"managedFields": [entry]}, "spec": live, "status": {"a": 1}});
        let object = release_fields(&json!({"spec": recorded}), &live)?;
        assert_eq!(object.as_object().unwrap().len(), 1);
        Ok(object["spec"].clone())
    }

    #[test]
    fn without_a_renamed_field_only_the_recorded_ones_are_taken() {
        let live = json!({"size": 2, "default": 1, "port": {"number": 80}});
        assert_eq!(
            spec(
                json!({"size": 1, "paused": false, "port": 80}),
                live,
                json!({})
            ),
            Ok(json!({"size": 2, "port": {"number": 80}}))
        );
    }

    #[test]
    fn with_a_renamed_field_all_is_taken_that_nobody_else_owns() {
        let live = json!({"new": {"name": "a"}, "size": 3, "endpoint": {"host": "b"}});
        let foreign = json!({"f:size": {}, "f:endpoint": {".": {}, "f:host": {}}});
        assert_eq!(
            spec(json!({"old": "a", "size": 1}), live, foreign),
            Ok(json!({"new": {"name": "a"}, "size": 3}))
        );
    }

    #[test]
    fn what_others_have_added_to_a_list_is_left_out() {
        let live = json!({"parts": [{"name": "a", "default": 1, "extra": 2}, {"name": "b"}]});
        let foreign = json!({"f:parts": {
            r#"k:{"name":"a"}"#: {".": {}, "f:name": {}, "f:extra": {}},
            r#"k:{"name":"b"}"#: {".": {}, "f:name": {}},
        }});
        assert_eq!(
            spec(json!({"parts": [{"name": "a"}]}), live, foreign),
            Ok(json!({"parts": [{"name": "a", "default": 1}]}))
        );
    }

    #[test]
    fn a_renamed_field_of_somebody_else_is_not_guessed_at() {
        let live = json!({"new": "a", "theirNew": "b"});
        assert_eq!(
            spec(json!({"old": "a"}), live, json!({"f:theirOld": {}})),
            Err("operator".into())
        );
    }
}
