//! Repairs `metadata.managedFields` that name a version which a CRD no longer has.
//!
//! Every server-side apply of such an object fails with "request to convert CR to an invalid
//! group/version".

use hyper::StatusCode;
use serde_json::{Value, json};

use super::{ApiError, Cluster, Collection};
use crate::{api::split_api_version, catalog::Kind};

/// How often a repair is tried while a controller keeps writing the object.
const TRIES: usize = 50;
/// The API server keeps one entry for each combination of these.
const IDENTITY: [&str; 4] = ["manager", "operation", "apiVersion", "subresource"];

/// Which entries move, and where to. Each manager keeps its fields.
pub struct Repair {
    pub api_version: String,
    /// An entry at any other version moves.
    pub kept_versions: Vec<String>,
}

impl Repair {
    /// Moves the entries at a version that `kind` does not define to `version`.
    pub fn of_undefined(kind: &Kind, version: &str) -> Self {
        Self {
            api_version: kind.at(version).api_version(),
            kept_versions: kind.versions.iter().map(|it| it.name.clone()).collect(),
        }
    }

    /// The object's entries after the repair. None if it needs none.
    pub fn entries(&self, object: &Value) -> Option<Vec<Value>> {
        let entries = object["metadata"]["managedFields"].as_array()?;
        let is_stale = |entry: &Value| {
            let version = entry["apiVersion"]
                .as_str()
                .map(|name| split_api_version(name).1);
            version.is_some_and(|version| self.kept_versions.iter().all(|kept| kept != version))
        };
        if !entries.iter().any(is_stale) {
            return None;
        }
        let mut repaired: Vec<Value> = Vec::new();
        for mut entry in entries.iter().cloned() {
            if is_stale(&entry) {
                entry["apiVersion"] = self.api_version.as_str().into();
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
}

fn unite(set: &mut Value, other: &Value) {
    if let (Value::Object(set), Value::Object(other)) = (set, other) {
        for (step, below) in other {
            unite(set.entry(step).or_insert_with(|| json!({})), below);
        }
    }
}

impl Cluster {
    /// Repairs one custom resource, of which `known` has at least the metadata, and changes nothing
    /// else of it. Returns whether it had to be written.
    pub async fn repair_managed_fields(
        &self,
        objects: &Collection,
        known: &Value,
        repair: &Repair,
        dry_run: bool,
    ) -> Result<bool, ApiError> {
        let name = known["metadata"]["name"].as_str().unwrap_or_default();
        let mut object = known;
        let mut fresh;
        let mut tries = 0;
        loop {
            let Some(entries) = repair.entries(object) else {
                return Ok(false);
            };
            let patch = json!({"metadata": {
                "resourceVersion": object["metadata"]["resourceVersion"],
                "managedFields": entries,
            }});
            tries += 1;
            match self.merge_patch(objects, name, "", &patch, dry_run).await {
                Err(error) if error.is(StatusCode::CONFLICT) && tries < TRIES => {}
                result => return result.map(|()| true),
            }
            fresh = self.get_whole(objects, name).await?.unwrap_or_default();
            object = &fresh;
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
        let repair = Repair::of_undefined(&crd("a.example", "Thing", "v1", "", ""), "v1");
        let both = [
            entry("v1beta1", json!({"f:a": {}})),
            entry("v1", json!({"f:b": {}})),
        ];
        let entries = repair.entries(&object(&both)).unwrap();
        assert_eq!(entries, [entry("v1", json!({"f:a": {}, "f:b": {}}))]);
        assert_eq!(repair.entries(&object(&entries)), None);
    }
}
