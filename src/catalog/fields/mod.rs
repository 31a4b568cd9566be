//! The fields that a CRD's schema keeps, with their types and limits.
//!
//! All fields sit in one vector and all names in one string, at about 45 bytes a field.

mod lacks;
mod limits;
mod pruning;
#[cfg(test)]
mod tests;
mod validation;

use std::ops::Range;

use crate::document::Node;
pub use lacks::FieldLack;
pub use limits::{Limits, Misfit, ValueType};
pub use pruning::UnknownField;

/// Keeps a snapshot within the nesting that serde_json reads back. All below it counts as known.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place<'a> {
    /// Each item of a list.
    Items,
    /// Each value of a map that is no property.
    Values,
    Property(&'a str),
}

/// Something that describes a field and those below it.
pub trait Description<'a>: Sized {
    /// `x-kubernetes-preserve-unknown-fields`.
    fn keeps_unknown(&self) -> bool;
    /// `x-kubernetes-embedded-resource`.
    fn is_resource(&self) -> bool;
    fn below(&self) -> Vec<(Place<'a>, Self)>;
    /// Returns None where only the names of fields are known.
    fn value_type(&self) -> Option<ValueType> {
        None
    }
    fn limits(&self) -> Option<Box<Limits>> {
        None
    }
}

/// An `openAPIV3Schema`. `additionalProperties: true` is a schema with nothing in it.
impl<'a> Description<'a> for Node<'a> {
    fn keeps_unknown(&self) -> bool {
        self.is_true_at(&["x-kubernetes-preserve-unknown-fields"])
    }

    fn is_resource(&self) -> bool {
        self.is_true_at(&["x-kubernetes-embedded-resource"])
    }

    fn below(&self) -> Vec<(Place<'a>, Self)> {
        let mut below = Vec::new();
        below.extend(self.get("items").map(|items| (Place::Items, items)));
        below.extend(
            self.get("additionalProperties")
                .map(|values| (Place::Values, values)),
        );
        for property in self.children_at(&["properties"]) {
            below.push((Place::Property(property.key()), property));
        }
        below
    }

    fn value_type(&self) -> Option<ValueType> {
        Some(ValueType::of(*self))
    }

    fn limits(&self) -> Option<Box<Limits>> {
        Limits::of(*self)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Sort {
    Items,
    Values,
    #[default]
    Property,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Slot {
    name: Range<u32>,
    /// The children are adjacent, and sorted by place.
    children: Range<u32>,
    sort: Sort,
    keeps_unknown: bool,
    is_resource: bool,
    /// The type is None where it is not known.
    value_type: Option<ValueType>,
    limits: Option<Box<Limits>>,
}

/// The fields of one version of a kind.
#[derive(Debug, PartialEq)]
pub struct Fields {
    slots: Vec<Slot>,
    names: String,
}

impl Fields {
    pub fn of<'a>(root: &impl Description<'a>) -> Self {
        let mut fields = Self {
            slots: vec![Slot::default()],
            names: String::new(),
        };
        fields.fill(0, root, 0);
        fields.slots[0].is_resource = true;
        fields.slots.shrink_to_fit();
        fields.names.shrink_to_fit();
        fields
    }

    /// Keeps any field, as a CRD with `preserveUnknownFields: true` does.
    pub fn open() -> Self {
        Self {
            slots: vec![Slot {
                keeps_unknown: true,
                is_resource: true,
                ..Slot::default()
            }],
            names: String::new(),
        }
    }

    // Positions fit in 32 bits because every source is limited to far less than 4 GiB.
    fn fill<'a>(&mut self, index: usize, description: &impl Description<'a>, depth: usize) {
        self.slots[index].keeps_unknown |= description.keeps_unknown() || depth == MAX_DEPTH;
        self.slots[index].is_resource = description.is_resource();
        self.slots[index].value_type = description.value_type();
        self.slots[index].limits = description.limits();
        if depth == MAX_DEPTH {
            return;
        }

        let mut below = description.below();
        below.sort_by_key(|(place, _)| *place);
        let first = self.slots.len();
        for (place, _) in &below {
            let (sort, name) = match place {
                Place::Items => (Sort::Items, ""),
                Place::Values => (Sort::Values, ""),
                Place::Property(name) => (Sort::Property, *name),
            };
            let start = self.names.len() as u32;
            self.names.push_str(name);
            // What a list keeps, its items keep.
            let keeps_unknown = sort == Sort::Items && self.slots[index].keeps_unknown;
            self.slots.push(Slot {
                name: start..self.names.len() as u32,
                sort,
                keeps_unknown,
                ..Slot::default()
            });
        }
        self.slots[index].children = first as u32..self.slots.len() as u32;
        for (offset, (_, child)) in below.iter().enumerate() {
            self.fill(first + offset, child, depth + 1);
        }
    }

    /// Whether it has a path such as `spec.ports[].name`. `or_keeps` also counts a field that is
    /// kept without being named.
    pub fn has_path(&self, path: &str, or_keeps: bool) -> bool {
        let mut field = self.root();
        for step in path.replace("[]", ".[]").split('.') {
            let below = match step {
                "[]" => field.child(Place::Items),
                key => field
                    .child(Place::Property(key))
                    .or_else(|| field.child(Place::Values).filter(|_| or_keeps)),
            };
            match below {
                Some(below) => field = below,
                None => return or_keeps && field.keeps_unknown(),
            }
        }
        true
    }

    pub fn root(&self) -> Field<'_> {
        Field {
            fields: self,
            slot: &self.slots[0],
        }
    }
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    fields: &'a Fields,
    slot: &'a Slot,
}

impl<'a> Field<'a> {
    pub fn place(self) -> Place<'a> {
        match self.slot.sort {
            Sort::Items => Place::Items,
            Sort::Values => Place::Values,
            Sort::Property => {
                let name = self.slot.name.start as usize..self.slot.name.end as usize;
                Place::Property(&self.fields.names[name])
            }
        }
    }

    /// Whether keys that it does not name are kept.
    pub fn keeps_unknown(self) -> bool {
        self.slot.keeps_unknown
    }

    /// Whether it is a whole object, which always has `apiVersion`, `kind` and `metadata`.
    pub fn is_resource(self) -> bool {
        self.slot.is_resource
    }

    pub fn value_type(self) -> Option<ValueType> {
        self.slot.value_type
    }

    pub fn limits(self) -> Option<&'a Limits> {
        self.slot.limits.as_deref()
    }

    fn child_slots(self) -> &'a [Slot] {
        &self.fields.slots[self.slot.children.start as usize..self.slot.children.end as usize]
    }

    /// The children are sorted by place.
    pub fn children(self) -> impl Iterator<Item = Field<'a>> {
        self.child_slots()
            .iter()
            .map(move |slot| Self { slot, ..self })
    }

    fn child(self, place: Place<'_>) -> Option<Self> {
        let slots = self.child_slots();
        let index = slots
            .binary_search_by(|slot| Self { slot, ..self }.place().cmp(&place))
            .ok()?;
        Some(Self {
            slot: &slots[index],
            ..self
        })
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.children().filter_map(|child| match child.place() {
            Place::Property(name) => Some(name),
            Place::Items | Place::Values => None,
        })
    }
}
