//! A whole CRD, and the temporary forms that it takes during an upgrade.

use std::sync::Arc;

use anyhow::{Context, ensure};
use serde_json::{Map, Value, json};

use crate::{
    api::is_group,
    catalog::{CRD, Detail, Kind},
    document::json::parse,
};

/// Kubebuilder's placeholder. The API server does not serve a CRD that has it.
const PLACEHOLDER_CA: &str = "Cg==";
const MARKS: [&str; 2] = ["labels", "annotations"];

/// A CRD as JSON, and the kind that it defines.
#[derive(Clone)]
pub struct Definition {
    pub json: Value,
    pub kind: Arc<Kind>,
}

impl Definition {
    pub fn new(json: Value) -> anyhow::Result<Self> {
        let kind = Kind::from_crd(parse(&json.to_string())?.root(), Detail::Schemas);
        let kind = Arc::new(kind.context("it names no group, kind or plural")?);
        Ok(Self { json, kind })
    }

    /// Keeps only the name, the labels, the annotations and the `spec` of a CRD from a file.
    pub fn of_manifest(mut crd: Value) -> anyhow::Result<Self> {
        ensure!(
            crd["apiVersion"] == CRD.api_version(),
            "its apiVersion is not {}",
            CRD.api_version()
        );
        let versions = crd["spec"]["versions"].as_array();
        ensure!(
            versions.is_some_and(|all| !all.is_empty() && all.iter().all(Value::is_object)),
            "spec.versions is not a list of versions"
        );
        let mut metadata = json!({"name": crd["metadata"]["name"]});
        for key in MARKS {
            metadata[key] = marks(&crd, key).into();
        }
        let spec = crd["spec"].take();
        let definition = Self::new(
            json!({"apiVersion": CRD.api_version(), "kind": CRD.kind, "metadata": metadata, "spec": spec}),
        )?;
        let name = definition.kind.resource();
        ensure!(
            is_group(&name) && definition.json["metadata"]["name"] == name,
            "its name is not the valid name PLURAL.GROUP"
        );
        Ok(definition)
    }

    /// With the label and the annotations by which Helm knows an object of a release.
    pub fn in_release(mut self, name: &str, namespace: &str) -> Self {
        let metadata = &mut self.json["metadata"];
        metadata["labels"]["app.kubernetes.io/managed-by"] = "Helm".into();
        metadata["annotations"]["meta.helm.sh/release-name"] = name.into();
        metadata["annotations"]["meta.helm.sh/release-namespace"] = namespace.into();
        self
    }

    /// Operators and cert-manager add the conversion webhook or its CA at run time, so a file that
    /// says nothing of them keeps those of the cluster.
    pub fn with_conversion_of(&self, live: Option<&Self>) -> anyhow::Result<Self> {
        const CLIENT: &str = "/spec/conversion/webhook/clientConfig";

        let mut json = self.json.clone();
        let live = live.filter(|live| live.kind.has_conversion_webhook());
        if let Some(Value::Object(client)) = json.pointer_mut(CLIENT) {
            let own = client.remove("caBundle");
            let own = own.filter(|ca| {
                ca.as_str()
                    .is_some_and(|ca| !["", PLACEHOLDER_CA].contains(&ca))
            });
            let injected =
                live.and_then(|live| live.json.pointer(CLIENT)?.get("caBundle").cloned());
            client.extend(own.or(injected).map(|ca| ("caBundle".into(), ca)));
        } else if let Some(live) = live
            && json["spec"]["conversion"]["strategy"].is_null()
            && self.kind.versions.len() > 1
        {
            json["spec"]["conversion"] = live.json["spec"]["conversion"].clone();
        }
        Self::new(json)
    }

    /// This CRD, and with it every version that `live` has or serves.
    pub fn with_versions_of(&self, live: &Self) -> anyhow::Result<Self> {
        let mut versions = self.versions().to_vec();
        for old in live.versions() {
            match versions.iter_mut().find(|new| new["name"] == old["name"]) {
                Some(new) => {
                    new["served"] = (new["served"] == true || old["served"] == true).into()
                }
                None => versions.push(with(old, "storage", false)),
            }
        }
        self.temporary(&self.json["spec"], versions, live)
    }

    /// `live`, with another storage version.
    pub fn with_storage_in(&self, live: &Self, storage: &str) -> anyhow::Result<Self> {
        let versions = live.versions().iter();
        let versions = versions.map(|version| with(version, "storage", version["name"] == storage));
        self.temporary(&live.json["spec"], versions.collect(), live)
    }

    /// `live`, which no longer serves the versions that this CRD drops.
    pub fn with_dropped_unserved_in(&self, live: &Self) -> anyhow::Result<Self> {
        let versions = live.versions().iter().map(|version| {
            let stays = self
                .kind
                .defines(version["name"].as_str().unwrap_or_default());
            with(version, "served", stays && version["served"] == true)
        });
        self.temporary(&live.json["spec"], versions.collect(), live)
    }

    /// It keeps the values of the live labels and annotations, since they tell which CRD is newer.
    fn temporary(&self, spec: &Value, versions: Vec<Value>, live: &Self) -> anyhow::Result<Self> {
        let mut json = self.json.clone();
        json["spec"] = with(spec, "versions", versions);
        for key in MARKS {
            for (name, value) in marks(&live.json, key) {
                if let Some(own) = json["metadata"][key].get_mut(name) {
                    *own = value;
                }
            }
        }
        Self::new(json)
    }

    /// Whether applying this would leave the `spec` of `live` as it is. It errs towards false.
    pub fn has_spec_of(&self, live: &Self) -> bool {
        let [own, other] = [self, live].map(|crd| without_empties(&crd.json["spec"]));
        own["versions"] == other["versions"]
            && self.kind.has_conversion_webhook() == live.kind.has_conversion_webhook()
            && is_subset(&own, &other)
    }

    /// Whether `live` has all of its labels and annotations.
    pub fn has_marks_of(&self, live: &Self) -> bool {
        MARKS.iter().all(|key| {
            is_subset(
                &marks(&self.json, key).into(),
                &marks(&live.json, key).into(),
            )
        })
    }

    /// The versions of `live` that this CRD lacks.
    pub fn dropped_from(&self, live: &Self) -> Vec<String> {
        let names = live.kind.versions.iter().map(|version| &version.name);
        names
            .filter(|name| !self.kind.defines(name))
            .cloned()
            .collect()
    }

    pub fn generation(&self) -> i64 {
        self.json["metadata"]["generation"]
            .as_i64()
            .unwrap_or_default()
    }

    fn versions(&self) -> &[Value] {
        self.json["spec"]["versions"]
            .as_array()
            .map_or(&[], Vec::as_slice)
    }
}

fn marks(crd: &Value, key: &str) -> Map<String, Value> {
    let mut marks = crd["metadata"][key]
        .as_object()
        .cloned()
        .unwrap_or_default();
    marks.retain(|_, value| !value.is_null());
    marks
}

fn with(object: &Value, key: &str, value: impl Into<Value>) -> Value {
    let mut object = object.as_object().cloned().unwrap_or_default();
    object.insert(key.into(), value.into());
    object.into()
}

/// Leaves out the empty values that the API server does not store.
fn without_empties(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_empties).collect(),
        Value::Object(fields) => {
            let mut kept = Map::new();
            for (key, field) in fields {
                let is_empty = match field {
                    Value::Null | Value::Bool(false) => key != "additionalProperties",
                    Value::String(text) => text.is_empty(),
                    Value::Array(items) => items.is_empty(),
                    Value::Object(below) => below.is_empty() && key == "properties",
                    _ => key == "priority" && field == 0,
                };
                if key == "default" {
                    kept.insert(key.clone(), field.clone());
                } else if !is_empty {
                    kept.insert(key.clone(), without_empties(field));
                }
            }
            kept.into()
        }
        _ => value.clone(),
    }
}

fn is_subset(part: &Value, whole: &Value) -> bool {
    match part {
        Value::Object(fields) => fields
            .iter()
            .all(|(key, field)| is_subset(field, &whole[key])),
        _ => part == whole,
    }
}
