//! The key `crds`, which version 2 of the snapshot adds. These types are the format: they only gain optional keys.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error, ser::SerializeMap};
use serde_json::Value;

use crate::catalog::{
    self,
    fields::{Description, Field, Fields, Limits, Place, ValueType},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Crd {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    release_marks: BTreeMap<String, [u32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    helm: Option<Helm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conversion_service: Option<Service>,
    /// The fields are keyed by version.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fields: BTreeMap<String, Tree>,
    /// Since version 3, this tells for each version whether it has the status subresource.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    status: BTreeMap<String, bool>,
    /// Since version 3, these are the labels with an application's name and instance.
    #[serde(skip_serializing_if = "Option::is_none")]
    app: Option<(String, String)>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct StoredLimits {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    least: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    most: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Helm {
    release: String,
    namespace: String,
    keep: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Service {
    namespace: String,
    name: String,
}

/// A map for each field. Its keys are `.NAME` for each property, `items` and `values` for what is in
/// a list or a map, and `open` and `resource`, which are true if they are there. Version 3 adds `type`
/// and `limits`.
struct Tree(Arc<Fields>);

struct Branch<'a>(Field<'a>);

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Branch(self.0.root()).serialize(serializer)
    }
}

impl Serialize for Branch<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if self.0.keeps_unknown() {
            map.serialize_entry("open", &true)?;
        }
        if self.0.is_resource() {
            map.serialize_entry("resource", &true)?;
        }
        if let Some(value_type) = self.0.value_type() {
            map.serialize_entry("type", <&str>::from(value_type))?;
        }
        if let Some(limits) = self.0.limits().cloned() {
            let stored = StoredLimits {
                choices: limits.choices,
                required: limits.required,
                least: limits.least,
                most: limits.most,
            };
            map.serialize_entry("limits", &stored)?;
        }
        for child in self.0.children() {
            match child.place() {
                Place::Items => map.serialize_entry("items", &Branch(child))?,
                Place::Values => map.serialize_entry("values", &Branch(child))?,
                Place::Property(name) => {
                    map.serialize_entry(&format!(".{name}"), &Branch(child))?
                }
            }
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let root = Value::deserialize(deserializer)?;
        if !is_branch(&root) {
            return Err(D::Error::custom(
                "the fields of a version are not as gvkguard writes them",
            ));
        }
        Ok(Self(Arc::new(Fields::of(&&root))))
    }
}

fn place_of(key: &str) -> Option<Place<'_>> {
    match key {
        "items" => Some(Place::Items),
        "values" => Some(Place::Values),
        _ => key.strip_prefix('.').map(Place::Property),
    }
}

fn is_branch(value: &Value) -> bool {
    let Some(entries) = value.as_object() else {
        return false;
    };
    entries.iter().all(|(key, below)| match key.as_str() {
        "open" | "resource" => below.is_boolean(),
        "type" => value.value_type().is_some(),
        "limits" => value.limits().is_some(),
        key => place_of(key).is_some() && is_branch(below),
    })
}

impl<'a> Description<'a> for &'a Value {
    fn keeps_unknown(&self) -> bool {
        self["open"] == true
    }

    fn is_resource(&self) -> bool {
        self["resource"] == true
    }

    fn below(&self) -> Vec<(Place<'a>, Self)> {
        let entries = Value::as_object(self).into_iter().flatten();
        entries
            .filter_map(|(key, below)| Some((place_of(key)?, below)))
            .collect()
    }

    fn value_type(&self) -> Option<ValueType> {
        self["type"].as_str()?.parse().ok()
    }

    fn limits(&self) -> Option<Box<Limits>> {
        let stored = StoredLimits::deserialize(self.get("limits")?).ok()?;
        Some(Box::new(Limits {
            choices: stored.choices,
            required: stored.required,
            least: stored.least,
            most: stored.most,
        }))
    }
}

impl Crd {
    pub fn of(kind: &catalog::Kind) -> Option<Self> {
        let crd = kind.crd.clone()?;
        let mut fields = BTreeMap::new();
        let mut status = BTreeMap::new();
        for version in &kind.versions {
            status.extend(version.status.map(|has_it| (version.name.clone(), has_it)));
            fields.extend(
                version
                    .fields
                    .clone()
                    .map(|known| (version.name.clone(), Tree(known))),
            );
        }
        Some(Self {
            release_marks: crd.release_marks.into_iter().collect(),
            helm: crd.helm_owner.map(|owner| Helm {
                release: owner.release,
                namespace: owner.namespace,
                keep: owner.is_kept,
            }),
            conversion_service: crd.conversion_service.map(|service| Service {
                namespace: service.namespace,
                name: service.name,
            }),
            fields,
            status,
            app: crd.app.map(|app| (app.name, app.instance)),
        })
    }

    pub fn add_to(mut self, kind: &mut catalog::Kind) {
        for version in &mut kind.versions {
            version.fields = self.fields.remove(&version.name).map(|tree| tree.0);
            version.status = self.status.remove(&version.name);
        }
        let Some(crd) = &mut kind.crd else { return };
        crd.app = self
            .app
            .map(|(name, instance)| catalog::App { name, instance });
        crd.release_marks = self.release_marks.into_iter().collect();
        crd.helm_owner = self.helm.map(|helm| catalog::HelmOwner {
            release: helm.release,
            namespace: helm.namespace,
            is_kept: helm.keep,
        });
        crd.conversion_service = self.conversion_service.map(|service| catalog::ServiceName {
            namespace: service.namespace,
            name: service.name,
        });
    }
}
