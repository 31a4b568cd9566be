//! The type and the limits that a schema gives a field.

use crate::document::{Node, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum ValueType {
    Any,
    Boolean,
    Integer,
    Number,
    String,
    IntOrString,
    Array,
    Object,
}

impl ValueType {
    pub(super) fn of(schema: Node<'_>) -> Self {
        match schema.text_at(&["type"]) {
            "boolean" => Self::Boolean,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "string" => Self::String,
            "array" => Self::Array,
            "object" => Self::Object,
            _ if schema.is_true_at(&["x-kubernetes-int-or-string"]) => Self::IntOrString,
            _ => Self::Any,
        }
    }

    pub(super) fn of_value(value: Node<'_>) -> Self {
        match value.value() {
            Value::Null => Self::Any,
            Value::Bool(_) => Self::Boolean,
            Value::Float(number) if number.fract() != 0.0 => Self::Number,
            Value::Integer(_) | Value::Float(_) => Self::Integer,
            Value::Text(_) => Self::String,
            Value::List => Self::Array,
            Value::Map => Self::Object,
        }
    }

    /// Whether every value of the other type is one of this type too.
    pub(super) fn includes(self, other: Self) -> bool {
        self == other
            || matches!(
                (self, other),
                (Self::Any, _)
                    | (Self::Number, Self::Integer)
                    | (Self::IntOrString, Self::Integer | Self::String)
            )
    }
}

/// What a schema asks of a value, besides its type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Limits {
    /// The items of `enum`, as JSON.
    pub choices: Vec<String>,
    /// Required keys with a default are left out, since the API server fills them in.
    pub required: Vec<String>,
    /// The bounds apply to a number, or to the length of a string, an array or an object.
    pub least: Option<f64>,
    pub most: Option<f64>,
}

/// A number itself, or the length of anything else.
fn measure(value: Node<'_>) -> f64 {
    match value.value() {
        Value::Integer(number) => number as f64,
        Value::Float(number) => number,
        Value::Text(text) => text.chars().count() as f64,
        _ => value.children().count() as f64,
    }
}

/// Returns None for a list or a map, which can be nested too deeply to write out.
fn scalar_as_json(value: Node<'_>) -> Option<String> {
    match value.value() {
        Value::List | Value::Map => None,
        Value::Integer(_) | Value::Float(_) => Some(measure(value).to_string()),
        _ => Some(value.to_plain().to_string()),
    }
}

impl Limits {
    pub(super) fn of(schema: Node<'_>) -> Option<Box<Self>> {
        let mut limits = Self::default();
        for keyword in schema.children() {
            match keyword.key() {
                "enum" => limits.choices = keyword.children().filter_map(scalar_as_json).collect(),
                "required" => {
                    let names = keyword.children().filter_map(Node::as_str);
                    limits.required = names
                        .filter(|name| schema.at(&["properties", name, "default"]).is_none())
                        .map(String::from)
                        .collect();
                }
                "minimum" if schema.is_true_at(&["exclusiveMinimum"]) => {
                    limits.least = Some(measure(keyword).next_up())
                }
                "maximum" if schema.is_true_at(&["exclusiveMaximum"]) => {
                    limits.most = Some(measure(keyword).next_down())
                }
                "minimum" | "minLength" | "minItems" | "minProperties" => {
                    limits.least = Some(measure(keyword))
                }
                "maximum" | "maxLength" | "maxItems" | "maxProperties" => {
                    limits.most = Some(measure(keyword))
                }
                _ => {}
            }
        }
        (limits != Self::default()).then(|| Box::new(limits))
    }

    pub(super) fn misfits<'a>(&'a self, value: Node<'_>) -> Vec<Misfit<'a>> {
        let mut misfits = Vec::new();
        if !self.choices.is_empty()
            && scalar_as_json(value).is_some_and(|json| !self.choices.contains(&json))
        {
            misfits.push(Misfit::Enum);
        }
        if self.least.is_some_and(|least| measure(value) < least)
            || self.most.is_some_and(|most| measure(value) > most)
        {
            misfits.push(Misfit::Bounds);
        }
        for name in &self.required {
            if value.kind() == Type::Map && value.get(name).is_none() {
                misfits.push(Misfit::Required(name));
            }
        }
        misfits
    }
}

/// Why a schema does not take a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit<'a> {
    /// The schema has no such field, so the API server drops the value.
    Dropped,
    /// The field has this other type.
    Type(ValueType),
    Enum,
    Bounds,
    /// The map lacks this key.
    Required(&'a str),
}
