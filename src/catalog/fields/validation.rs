//! The types and limits of fields, and the stored values that a new schema no longer takes.
//!
//! The API server validates only what is written. A stored value that does not fit stays, and fails
//! in whichever controller reads it or in the next write that touches it.

use super::{
    Field, Fields,
    pruning::{Kept, path_below, place_in},
};
use crate::document::{Node, Type, Value, with_stack};

#[derive(Clone, Copy, Debug, PartialEq)]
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

    fn of_value(value: Node<'_>) -> Self {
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
    fn includes(self, other: Self) -> bool {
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
pub(super) struct Limits {
    /// The items of `enum`, as JSON.
    choices: Vec<String>,
    /// Required keys with a default are left out, since the API server fills them in.
    required: Vec<String>,
    /// The bounds apply to a number, or to the length of a string, an array or an object.
    least: Option<f64>,
    most: Option<f64>,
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

    fn misfits<'a>(&'a self, value: Node<'_>) -> Vec<Misfit<'a>> {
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

impl<'a> Field<'a> {
    pub fn takes_type_of(self, value: Node<'_>) -> bool {
        self.slot
            .value_type
            .is_none_or(|own| own.includes(ValueType::of_value(value)))
    }

    fn misfits(self, value: Node<'_>) -> Vec<Misfit<'a>> {
        match (self.slot.value_type, &self.slot.limits) {
            (Some(own), _) if !self.takes_type_of(value) => vec![Misfit::Type(own)],
            (_, Some(limits)) => limits.misfits(value),
            _ => Vec::new(),
        }
    }

    /// `old` is None where the old schema kept the value without describing it.
    fn collect_new_misfits(
        self,
        old: Option<Field<'a>>,
        value: Node<'a>,
        found: &mut Vec<(Node<'a>, Misfit<'a>)>,
    ) {
        for misfit in self.misfits(value) {
            if old.is_none_or(|old| !old.misfits(value).contains(&misfit)) {
                found.push((value, misfit));
            }
        }
        if !self.takes_type_of(value) {
            return;
        }
        for child in value.children() {
            let place = place_in(value, child);
            let old = match old.map(|old| old.keeps(place)) {
                Some(Kept::As(old)) => Some(old),
                _ => None,
            };
            if let Kept::As(field) = self.keeps(place) {
                with_stack(|| field.collect_new_misfits(old, child, found));
            }
        }
    }

    /// Adds the paths whose types are narrower than in `old`. Returns whether any limit is new.
    fn compare(self, old: Field<'_>, path: &str, retyped: &mut Vec<String>) -> bool {
        let Some((new_type, old_type)) = self.slot.value_type.zip(old.slot.value_type) else {
            return false;
        };
        if !new_type.includes(old_type) {
            retyped.push(path.into());
        }
        let mut has_new_limits = self.slot.limits.is_some() && self.slot.limits != old.slot.limits;
        for child in self.own_children() {
            let path = || path_below(path, child.place());
            match old.keeps(child.place()) {
                Kept::As(old) => has_new_limits |= child.compare(old, &path(), retyped),
                Kept::Whole if child.slot.value_type != Some(ValueType::Any) => {
                    retyped.push(path())
                }
                Kept::Whole | Kept::Not => {}
            }
        }
        has_new_limits
    }
}

impl Fields {
    /// Finds the values that `old` accepts, and that break the types or limits of this schema.
    pub fn new_misfits<'a>(
        &'a self,
        old: &'a Self,
        object: Node<'a>,
    ) -> Vec<(Node<'a>, Misfit<'a>)> {
        let mut found = Vec::new();
        self.root()
            .collect_new_misfits(Some(old.root()), object, &mut found);
        found
    }

    /// Adds the paths whose types are narrower than in `old`. Returns whether any limit is new.
    pub fn compare_with(&self, old: &Self, retyped: &mut Vec<String>) -> bool {
        self.root().compare(old.root(), "", retyped)
    }
}
