//! The defaults of a CRD's schema, and how the API server fills them in.

use std::{collections::BTreeMap, ops::Range};

use serde_json::Value as Json;

use crate::document::{Builder, Document, MAX_NODES_IN_OBJECT, Node, Step, Type, Value};

/// Keeps a snapshot within the nesting that serde_json reads back. Real schemas stay below 20.
const MAX_DEPTH: usize = 40;

/// A schema, cut down to the branches that lead to a default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Defaults {
    pub default: Option<Json>,
    pub properties: BTreeMap<String, Defaults>,
    /// These defaults apply to every item of a list, or every other value of a map.
    pub each: Option<Box<Defaults>>,
}

impl Defaults {
    /// Returns None if the schema has no default at all.
    pub fn from_schema(schema: Node<'_>) -> Option<Box<Self>> {
        Self::read(schema, 0).map(Box::new)
    }

    fn read(schema: Node<'_>, depth: usize) -> Option<Self> {
        if depth > MAX_DEPTH {
            return None;
        }
        let mut defaults = Self {
            default: schema.get("default").and_then(|node| to_json(node, 0)),
            ..Self::default()
        };
        for property in schema.children_at(&["properties"]) {
            if property.key() != "status"
                && let Some(below) = Self::read(property, depth + 1)
            {
                defaults.properties.insert(property.key().into(), below);
            }
        }
        if let Some(each) = schema
            .get("items")
            .or_else(|| schema.get("additionalProperties"))
        {
            defaults.each = Self::read(each, depth + 1).map(Box::new);
        }
        (defaults != Self::default()).then_some(defaults)
    }

    /// Whether a value of an object is just what the API server would have filled in.
    pub fn is_default(&self, node: Node<'_>, object: Node<'_>) -> bool {
        let mut defaults = self;
        for step in node.steps_from(object) {
            let property = match step {
                Step::Key(key) => defaults.properties.get(key),
                Step::Index(_) => None,
            };
            match property.or(defaults.each.as_deref()) {
                Some(below) => defaults = below,
                None => return false,
            }
        }
        defaults.fills_in(node)
    }

    fn fills_in(&self, node: Node<'_>) -> bool {
        match &self.default {
            // Defaults apply inside a default too.
            Some(Json::Object(entries)) if node.kind() == Type::Map => {
                node.children().all(|child| match entries.get(child.key()) {
                    Some(value) => to_json(child, 0).as_ref() == Some(value),
                    None => self
                        .properties
                        .get(child.key())
                        .is_some_and(|below| below.fills_in(child)),
                })
            }
            default => default.is_some() && *default == to_json(node, 0),
        }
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
        builder.add(node.value(), node.span()).ok()?;
        for child in node.children() {
            builder.key_of(child);
            match self.properties.get(child.key()).or(self.each.as_deref()) {
                Some(defaults) => defaults.copy_filling_in(child, builder)?,
                None => builder.copy(child).ok()?,
            }
        }
        if node.kind() == Type::Map {
            self.add_missing(|key| node.get(key).is_some(), &node.span(), builder)?;
        }
        builder.close(node.span().end);
        Some(())
    }

    fn add_missing(
        &self,
        has: impl Fn(&str) -> bool,
        span: &Range<usize>,
        builder: &mut Builder,
    ) -> Option<()> {
        for (key, property) in &self.properties {
            if let Some(value) = property.default.as_ref().filter(|_| !has(key)) {
                builder.key(key);
                property.add_value(value, span, builder)?;
            }
        }
        Some(())
    }

    /// Defaults apply inside a default too. All of it is placed at the map that lacked it.
    fn add_value(&self, value: &Json, span: &Range<usize>, builder: &mut Builder) -> Option<()> {
        let none = Self::default();
        let each = self.each.as_deref().unwrap_or(&none);
        match value {
            Json::Object(entries) => {
                builder.add(Value::Map, span.clone()).ok()?;
                for (key, value) in entries {
                    builder.key(key);
                    self.properties
                        .get(key)
                        .unwrap_or(each)
                        .add_value(value, span, builder)?;
                }
                self.add_missing(|key| entries.contains_key(key), span, builder)?;
                builder.close(span.end);
            }
            Json::Array(items) => {
                builder.add(Value::List, span.clone()).ok()?;
                for item in items {
                    each.add_value(item, span, builder)?;
                }
                builder.close(span.end);
            }
            Json::String(text) => builder.add(Value::Text(text), span.clone()).ok()?,
            Json::Number(number) => {
                let float = Value::Float(number.as_f64().unwrap_or_default());
                builder
                    .add(number.as_i64().map_or(float, Value::Integer), span.clone())
                    .ok()?;
            }
            other => builder
                .add(Value::Bool(*other == true), span.clone())
                .ok()?,
        }
        Some(())
    }
}

fn to_json(node: Node<'_>, depth: usize) -> Option<Json> {
    if depth > MAX_DEPTH {
        return None;
    }
    let children = node
        .children()
        .filter_map(|child| Some((child.key(), to_json(child, depth + 1)?)));
    match node.value() {
        Value::Null => None,
        Value::Integer(number) => Some(number.into()),
        Value::Float(number) => Some(number.into()),
        Value::Bool(value) => Some(value.into()),
        Value::Text(text) => Some(text.into()),
        Value::List => Some(children.map(|(_, value)| value).collect()),
        Value::Map => Some(children.collect()),
    }
}
