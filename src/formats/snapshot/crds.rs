//! The key `crds`, which version 2 of the snapshot adds. These types are the format: they never change.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error, ser::SerializeMap};
use serde_json::Value;

use crate::catalog::{
    self,
    fields::{Description, Field, Fields, Place},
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
/// a list or a map, and `open` and `resource`, which are true if they are there.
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
}

impl Crd {
    pub fn of(kind: &catalog::Kind) -> Option<Self> {
        let crd = kind.crd.clone()?;
        let mut fields = BTreeMap::new();
        for version in &kind.versions {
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
        })
    }

    pub fn add_to(mut self, kind: &mut catalog::Kind) {
        for version in &mut kind.versions {
            version.fields = self.fields.remove(&version.name).map(|tree| tree.0);
        }
        let Some(crd) = &mut kind.crd else { return };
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
