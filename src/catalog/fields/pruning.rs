//! Which fields the API server drops: from an object, and from one schema to the next.
//!
//! This follows pkg/apiserver/schema/pruning in kubernetes/apiextensions-apiserver, and a test
//! compares it with a real server.

use std::sync::LazyLock;

use super::{Description, Field, Fields, Place};
use crate::document::{Node, Step, Type, with_stack};

/// What `metadata` may have, whatever a schema says.
static METADATA: LazyLock<Fields> = LazyLock::new(|| {
    let mut fields = Fields::of(&Metadata::Whole);
    fields.slots[0].is_resource = false;
    fields
});

#[derive(Clone, Copy)]
enum Metadata {
    Whole,
    ListOf(&'static [&'static str]),
    MapOf(&'static [&'static str]),
    Anything,
}

const PLAIN_METADATA: [&str; 13] = [
    "annotations",
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "finalizers",
    "generateName",
    "generation",
    "labels",
    "name",
    "namespace",
    "resourceVersion",
    "selfLink",
    "uid",
];
const OWNER: [&str; 6] = [
    "apiVersion",
    "blockOwnerDeletion",
    "controller",
    "kind",
    "name",
    "uid",
];
const FIELD_MANAGER: [&str; 7] = [
    "apiVersion",
    "fieldsType",
    "fieldsV1",
    "manager",
    "operation",
    "subresource",
    "time",
];

impl Description<'static> for Metadata {
    fn keeps_unknown(&self) -> bool {
        matches!(self, Self::Anything)
    }

    fn is_resource(&self) -> bool {
        false
    }

    fn below(&self) -> Vec<(Place<'static>, Self)> {
        match *self {
            Self::Whole => {
                let mut below = Self::MapOf(&PLAIN_METADATA).below();
                below.push((Place::Property("ownerReferences"), Self::ListOf(&OWNER)));
                below.push((
                    Place::Property("managedFields"),
                    Self::ListOf(&FIELD_MANAGER),
                ));
                below
            }
            Self::ListOf(names) => vec![(Place::Items, Self::MapOf(names))],
            Self::MapOf(names) => names
                .iter()
                .map(|name| (Place::Property(name), Self::Anything))
                .collect(),
            Self::Anything => Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Kept<'a> {
    /// The value is kept, and this field describes it.
    As(Field<'a>),
    Whole,
    Not,
}

/// A key that the API server would drop.
#[derive(Clone, Copy)]
pub struct UnknownField<'a> {
    pub node: Node<'a>,
    /// The schema's field for the map that holds the key.
    pub parent: Field<'a>,
}

impl<'a> Field<'a> {
    /// What becomes of the value at a place directly below this field.
    pub(super) fn keeps(self, place: Place<'_>) -> Kept<'a> {
        let child = match place {
            Place::Property("apiVersion" | "kind") if self.is_resource() => return Kept::Whole,
            Place::Property("metadata") if self.is_resource() => Some(METADATA.root()),
            Place::Property(_) => self.child(place).or_else(|| self.child(Place::Values)),
            Place::Items | Place::Values => self.child(place),
        };
        match child {
            Some(child) => Kept::As(child),
            None if self.keeps_unknown() => Kept::Whole,
            // A list is never dropped, though every key in its items may be.
            None if place == Place::Items => Kept::As(NOTHING.root()),
            None => Kept::Not,
        }
    }

    fn collect_unknown(self, node: Node<'a>, found: &mut Vec<UnknownField<'a>>) {
        for child in node.children() {
            match self.keeps(place_in(node, child)) {
                Kept::As(field) if child.is_container() => {
                    with_stack(|| field.collect_unknown(child, found))
                }
                Kept::As(_) | Kept::Whole => {}
                Kept::Not => found.push(UnknownField {
                    node: child,
                    parent: self,
                }),
            }
        }
    }

    /// Leaves out the fields that every object has, whatever its schema says.
    pub(super) fn own_children(self) -> impl Iterator<Item = Field<'a>> {
        self.children().filter(move |child| {
            let is_standard = matches!(
                child.place(),
                Place::Property("apiVersion" | "kind" | "metadata")
            );
            !(is_standard && self.is_resource())
        })
    }

    fn collect_lost(self, other: Field<'_>, path: &str, lost: &mut Vec<String>) {
        let takes_any_key = self.keeps_unknown() && self.child(Place::Items).is_none();
        if takes_any_key && matches!(other.keeps(Place::Values), Kept::Not) {
            lost.push(path_below(path, Place::Values));
        }
        for child in self.own_children() {
            let place = child.place();
            match other.keeps(place) {
                Kept::As(same) => child.collect_lost(same, &path_below(path, place), lost),
                Kept::Whole => {}
                Kept::Not => lost.push(path_below(path, place)),
            }
        }
    }
}

static NOTHING: LazyLock<Fields> = LazyLock::new(|| {
    let mut fields = Fields::of(&Metadata::MapOf(&[]));
    fields.slots[0].is_resource = false;
    fields
});

pub(super) fn place_in<'a>(parent: Node<'a>, child: Node<'a>) -> Place<'a> {
    if parent.kind() == Type::List {
        Place::Items
    } else {
        Place::Property(child.key())
    }
}

/// Long paths are truncated, so that a wide schema cannot fill the memory.
pub(super) fn path_below(path: &str, place: Place<'_>) -> String {
    let dot = if path.is_empty() { "" } else { "." };
    let mut below = match place {
        Place::Items => format!("{path}[]"),
        Place::Values => format!("{path}{dot}*"),
        Place::Property(name) => format!("{path}{dot}{name}"),
    };
    below.truncate(below.floor_char_boundary(200));
    below
}

impl Fields {
    /// The outermost keys of an object that would be dropped, in the order in which they are written.
    pub fn unknown_in<'a>(&'a self, object: Node<'a>) -> Vec<UnknownField<'a>> {
        let mut found = Vec::new();
        self.root().collect_unknown(object, &mut found);
        found
    }

    /// Whether a value of an object would be kept.
    pub fn keeps(&self, node: Node<'_>, object: Node<'_>) -> bool {
        let mut field = self.root();
        for step in node.steps_from(object) {
            let place = match step {
                Step::Index(_) => Place::Items,
                Step::Key(key) => Place::Property(key),
            };
            match field.keeps(place) {
                Kept::As(below) => field = below,
                Kept::Whole => return true,
                Kept::Not => return false,
            }
        }
        true
    }

    /// Returns a value's path as the schema spells it, with no key that the object's author chose.
    pub fn path_of(&self, node: Node<'_>, object: Node<'_>) -> String {
        let (mut field, mut path) = (self.root(), String::new());
        for step in node.steps_from(object) {
            let below = match step {
                Step::Index(_) => field.child(Place::Items),
                Step::Key(key) => field
                    .child(Place::Property(key))
                    .or_else(|| field.child(Place::Values)),
            };
            let Some(below) = below else {
                return path_below(&path, Place::Values);
            };
            (field, path) = (below, path_below(&path, below.place()));
        }
        path
    }

    /// Returns the paths of the outermost fields that this schema keeps and `other` would drop.
    pub fn lacking_in(&self, other: &Self) -> Vec<String> {
        let mut lost = Vec::new();
        self.root().collect_lost(other.root(), "", &mut lost);
        lost
    }
}
