//! Repairs `metadata.managedFields` that name a version which a CRD no longer has.
//!
//! Every server-side apply of such an object fails with "request to convert CR to an invalid
//! group/version".

use hyper::StatusCode;
use kube::api::{Patch, PatchParams};
use serde_json::{Value, json};

use super::{ApiError, Cluster, Collection};
use crate::{api::split_api_version, catalog::Kind};

/// How often a repair is tried while a controller keeps writing the object.
const TRIES: usize = 5;
/// The API server keeps one entry for each combination of these.
const IDENTITY: [&str; 4] = ["manager", "operation", "apiVersion", "subresource"];

/// The object's entries, with those at a version that `kind` does not define moved to the version
/// at which the object was read. None if there is no such entry.
pub fn repaired(object: &Value, kind: &Kind) -> Option<Vec<Value>> {
    let entries = object["metadata"]["managedFields"].as_array()?;
    let is_stale = |entry: &Value| {
        let api_version = entry["apiVersion"].as_str();
        api_version.is_some_and(|name| !kind.defines(split_api_version(name).1))
    };
    if !entries.iter().any(is_stale) {
        return None;
    }
    let mut repaired: Vec<Value> = Vec::new();
    for mut entry in entries.iter().cloned() {
        if is_stale(&entry) {
            entry["apiVersion"] = object["apiVersion"].clone();
        }
        let is_twin = |other: &&mut Value| IDENTITY.iter().all(|key| other[key] == entry[key]);
        match repaired.iter_mut().find(is_twin) {
            Some(twin) => {
                if let Some(fields) = twin.get_mut("fieldsV1") {
                    unite(fields, &entry["fieldsV1"]);
                }
            }
            None => repaired.push(entry),
        }
    }
    Some(repaired)
}

fn unite(set: &mut Value, other: &Value) {
    if let (Value::Object(set), Value::Object(other)) = (set, other) {
        for (step, below) in other {
            unite(set.entry(step).or_insert_with(|| json!({})), below);
        }
    }
}

impl Cluster {
    /// Writes the [`repaired`] entries of one custom resource, and changes nothing else of it.
    /// `objects` must be at a version that `kind` defines.
    pub async fn repair_managed_fields(
        &self,
        objects: &Collection,
        name: &str,
        kind: &Kind,
        dry_run: bool,
    ) -> Result<(), ApiError> {
        let parameters = PatchParams {
            dry_run,
            ..PatchParams::default()
        };
        let mut tries = 0;
        loop {
            let object = self.get_whole(objects, name).await?.unwrap_or_default();
            let Some(entries) = repaired(&object, kind) else {
                return Ok(());
            };
            let patch = Patch::Merge(json!({"metadata": {
                "resourceVersion": object["metadata"]["resourceVersion"],
                "managedFields": entries,
            }}));
            tries += 1;
            match self.send(objects.0.patch(name, &parameters, &patch)?).await {
                Err(error) if error.is(StatusCode::CONFLICT) && tries < TRIES => {}
                result => return result.map(drop),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::crd;

    #[test]
    fn a_manager_keeps_its_fields_of_both_versions() {
        let entry = |version: &str, fields: Value| json!({"manager": "a", "apiVersion": format!("a.example/{version}"), "fieldsV1": {"f:spec": fields}});
        let object = |entries: &[Value]| json!({"apiVersion": "a.example/v1", "metadata": {"managedFields": entries}});
        let kind = crd("a.example", "Thing", "v1", "", "");
        let both = [
            entry("v1beta1", json!({"f:a": {}})),
            entry("v1", json!({"f:b": {}})),
        ];
        let entries = repaired(&object(&both), &kind).unwrap();
        assert_eq!(entries, [entry("v1", json!({"f:a": {}, "f:b": {}}))]);
        assert_eq!(repaired(&object(&entries), &kind), None);
    }
}
