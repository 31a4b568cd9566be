//! The defaults of a CRD's schema, and how the API server fills them in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::document::{Builder, Document, MAX_NODES_IN_OBJECT, Node, Type};

/// Keeps a snapshot within the nesting that serde_json reads back. Real schemas stay below 20.
const MAX_DEPTH: usize = 40;

/// A schema, cut down to the branches that lead to a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Defaults {
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    properties: BTreeMap<String, Defaults>,
    /// For every item of a list, or every other value of a map.
    #[serde(skip_serializing_if = "Option::is_none")]
    each: Option<Box<Defaults>>,
}

impl Defaults {
    pub fn from_schema(schema: Node<'_>) -> Option<Box<Self>> {
        Self::read(schema, 0).map(Box::new)
    }

    fn read(schema: Node<'_>, depth: usize) -> Option<Self> {
        let below = |node| {
            if depth < MAX_DEPTH {
                Self::read(node, depth + 1)
            } else {
                None
            }
        };
        let properties = schema
            .children_at(&["properties"])
            .filter(|node| node.key() != "status");
        let defaults = Self {
            default: schema.get("default").and_then(|node| to_value(node, 0)),
            properties: properties
                .filter_map(|node| Some((node.key().into(), below(node)?)))
                .collect(),
            each: schema
                .get("items")
                .or_else(|| schema.get("additionalProperties"))
                .and_then(below)
                .map(Box::new),
        };
        (defaults != Self::default()).then_some(defaults)
    }

    /// The object as the API server would store it. None if that would be too large to be one.
    pub fn apply(&self, object: Node<'_>) -> Option<Document> {
        let mut builder = Builder::for_file(1024, MAX_NODES_IN_OBJECT);
        self.copy_filling_in(object, &mut builder)?;
        Some(builder.finish())
    }

    fn copy_filling_in(&self, node: Node<'_>, builder: &mut Builder) -> Option<()> {
        if !node.is_container() {
            return builder.copy(node).ok();
        }
        builder.add(node.kind(), "", node.offset()).ok()?;
        for child in node.children() {
            builder.key_of(child);
            match self.properties.get(child.key()).or(self.each.as_deref()) {
                Some(defaults) => defaults.copy_filling_in(child, builder)?,
                None => builder.copy(child).ok()?,
            }
        }
        if node.kind() == Type::Map {
            self.add_missing(|key| node.get(key).is_some(), node.offset(), builder)?;
        }
        builder.close();
        Some(())
    }

    fn add_missing(
        &self,
        has: impl Fn(&str) -> bool,
        offset: usize,
        builder: &mut Builder,
    ) -> Option<()> {
        for (key, property) in &self.properties {
            if let Some(value) = property.default.as_ref().filter(|_| !has(key)) {
                builder.key(key);
                property.add_value(value, offset, builder)?;
            }
        }
        Some(())
    }

    /// Defaults apply inside a default too.
    fn add_value(&self, value: &Value, offset: usize, builder: &mut Builder) -> Option<()> {
        let none = Self::default();
        let each = self.each.as_deref().unwrap_or(&none);
        match value {
            Value::Object(entries) => {
                builder.add(Type::Map, "", offset).ok()?;
                for (key, value) in entries {
                    builder.key(key);
                    self.properties
                        .get(key)
                        .unwrap_or(each)
                        .add_value(value, offset, builder)?;
                }
                self.add_missing(|key| entries.contains_key(key), offset, builder)?;
            }
            Value::Array(items) => {
                builder.add(Type::List, "", offset).ok()?;
                items
                    .iter()
                    .try_for_each(|item| each.add_value(item, offset, builder))?;
            }
            Value::String(text) => return builder.add(Type::Text, text, offset).ok(),
            other => {
                return builder
                    .add(
                        if *other == true {
                            Type::True
                        } else {
                            Type::False
                        },
                        "",
                        offset,
                    )
                    .ok();
            }
        }
        builder.close();
        Some(())
    }
}

/// Numbers are left out, since they cannot make or change a reference.
fn to_value(node: Node<'_>, depth: usize) -> Option<Value> {
    let children = node
        .children()
        .filter_map(|child| Some((child.key(), to_value(child, depth + 1)?)));
    match node.kind() {
        _ if depth > MAX_DEPTH => None,
        Type::Null | Type::Number => None,
        Type::True | Type::False => Some((node.kind() == Type::True).into()),
        Type::Text => node.as_str().map(Value::from),
        Type::List => Some(children.map(|(_, value)| value).collect()),
        Type::Map => Some(children.collect()),
    }
}
