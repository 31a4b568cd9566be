//! One object as a flat, read-only tree, whether it came as JSON or as YAML.
//!
//! All nodes sit in one vector and all text in one string, so an object costs a few allocations
//! and no depth of nesting can overflow the stack when it is dropped.

mod builder;
pub mod encoding;
pub mod json;
mod key_finder;
mod plain;
pub mod stream;
mod yaml;

#[cfg(test)]
mod tests;

use std::ops::Range;

pub use builder::{Builder, SyntaxError, Value};
pub use key_finder::KeyFinder;

/// The API server takes objects 10,000 levels deep; a List around one adds a few.
pub const MAX_DEPTH: usize = 10_016;
/// The API server takes 3 MiB, and a value with its comma takes two bytes.
pub const MAX_NODES_IN_OBJECT: usize = 1_600_000;
/// A file may hold many objects in one List.
pub const MAX_NODES_IN_FILE_DOCUMENT: usize = 16_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    True,
    False,
    Integer,
    Float,
    Text,
    List,
    Map,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    /// A number has no text, so its bits take the span's place.
    fn of_bits(bits: u64) -> Self {
        Self {
            start: (bits >> 32) as u32,
            len: bits as u32,
        }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    fn bits(self) -> u64 {
        u64::from(self.start) << 32 | u64::from(self.len)
    }
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// In a list, `start` is the item's index.
    key: Span,
    /// For a list or map, `len` counts its descendants, which follow it.
    value: Span,
    /// The distance to the parent, or zero at the root. Being relative, it survives copying a subtree.
    parent: u32,
    /// Byte positions in the source.
    offset: u32,
    end: u32,
    kind: Type,
    /// A node is hidden when a later entry has the same key.
    hidden: bool,
}

impl Slot {
    fn weight(&self) -> usize {
        let text = if self.kind == Type::Text {
            self.value.len
        } else {
            0
        };
        1 + self.key.len as usize + text as usize
    }

    fn size(&self) -> usize {
        1 + if matches!(self.kind, Type::List | Type::Map) {
            self.value.len as usize
        } else {
            0
        }
    }
}

/// A document always has a root, which [`Builder::finish`] ensures.
#[derive(Debug)]
pub struct Document {
    slots: Vec<Slot>,
    text: String,
}

impl Document {
    /// Stands in where there is no object, as for an API that a log names.
    pub fn empty() -> Self {
        Builder::for_object(0).finish()
    }

    pub fn root(&self) -> Node<'_> {
        Node {
            document: self,
            index: 0,
        }
    }

    fn text(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// This is cheaper than [`Self::text`], which checks the character boundaries.
    fn bytes(&self, span: Span) -> &[u8] {
        self.text.as_bytes().get(span.range()).unwrap_or_default()
    }
}

/// The key or index that leads from a parent to a node.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Key(&'a str),
    Index(u32),
}

/// A value in a document, with all below it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document,
    index: usize,
}

impl<'a> Node<'a> {
    fn slot(self) -> &'a Slot {
        &self.document.slots[self.index]
    }

    pub fn kind(self) -> Type {
        self.slot().kind
    }

    pub fn is_container(self) -> bool {
        matches!(self.kind(), Type::List | Type::Map)
    }

    pub fn as_str(self) -> Option<&'a str> {
        (self.kind() == Type::Text).then(|| self.document.text(self.slot().value))
    }

    /// The key is empty for a list item and for the root.
    pub fn key(self) -> &'a str {
        self.document.text(self.slot().key)
    }

    /// This is cheaper to match against than [`Self::key`].
    pub fn key_bytes(self) -> &'a [u8] {
        self.document.bytes(self.slot().key)
    }

    /// Differs from that of every other value in its document.
    pub fn id(self) -> usize {
        self.index
    }

    /// The bytes of the source that hold this value. A list or map starts at its key, if it has
    /// one.
    /// It is empty for JSON from the API server.
    pub fn span(self) -> Range<usize> {
        self.slot().offset as usize..self.slot().end as usize
    }

    /// The node itself, without what is below it.
    pub fn value(self) -> Value<'a> {
        let slot = self.slot();
        match slot.kind {
            Type::Null => Value::Null,
            Type::True => Value::Bool(true),
            Type::False => Value::Bool(false),
            Type::Integer => Value::Integer(slot.value.bits() as i64),
            Type::Float => Value::Float(f64::from_bits(slot.value.bits())),
            Type::Text => Value::Text(self.document.text(slot.value)),
            Type::List => Value::List,
            Type::Map => Value::Map,
        }
    }

    pub fn parent(self) -> Option<Self> {
        let distance = self.slot().parent as usize;
        (distance > 0).then(|| Self {
            index: self.index - distance,
            ..self
        })
    }

    /// The items or entries of a list or map. Nulls are left out: the API server drops them too.
    pub fn children(self) -> Children<'a> {
        Children {
            document: self.document,
            next: self.index + 1,
            end: self.index + self.slot().size(),
        }
    }

    pub fn get(self, key: &str) -> Option<Self> {
        if self.kind() != Type::Map {
            return None;
        }
        let key = key.as_bytes();
        self.children()
            .find(|child| child.slot().key.len as usize == key.len() && child.key_bytes() == key)
    }

    /// Follows keys down through maps.
    pub fn at(self, keys: &[&str]) -> Option<Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// Returns an empty string where there is no text.
    pub fn text_at(self, keys: &[&str]) -> &'a str {
        self.at(keys).and_then(Self::as_str).unwrap_or_default()
    }

    /// Only the boolean `true` counts as true.
    pub fn is_true_at(self, keys: &[&str]) -> bool {
        self.at(keys).is_some_and(|node| node.kind() == Type::True)
    }

    /// Yields nothing where there is no list or map.
    pub fn children_at(self, keys: &[&str]) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.at(keys).into_iter().flat_map(Self::children)
    }

    /// Skips the children that are not text.
    pub fn texts_at(self, keys: &[&str]) -> impl Iterator<Item = &'a str> + use<'a> {
        self.children_at(keys).filter_map(Self::as_str)
    }

    /// How many values this node is, with all below it.
    pub fn size(self) -> usize {
        self.slot().size()
    }

    /// How many bytes this node would take if all below it, aliases included, were written out.
    pub fn weight(self) -> usize {
        let slots = &self.document.slots[self.index..self.index + self.size()];
        slots.iter().map(Slot::weight).sum()
    }

    /// Copies the node with its positions. Returns None if it is too large for a document.
    pub fn to_document(self) -> Option<Document> {
        let mut builder = Builder::for_file(self.weight(), MAX_NODES_IN_FILE_DOCUMENT);
        builder.copy(self).ok()?;
        Some(builder.finish())
    }

    /// The way down from an ancestor to this node.
    pub fn steps_from(self, ancestor: Node<'a>) -> Vec<Step<'a>> {
        let mut steps = Vec::new();
        let mut node = self;
        while let Some(parent) = node.parent().filter(|_| node.index != ancestor.index) {
            let in_list = parent.kind() == Type::List;
            steps.push(if in_list {
                Step::Index(node.slot().key.start)
            } else {
                Step::Key(node.key())
            });
            node = parent;
        }
        steps.reverse();
        steps
    }
}

pub struct Children<'a> {
    document: &'a Document,
    next: usize,
    end: usize,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        while self.next < self.end {
            let child = Node {
                document: self.document,
                index: self.next,
            };
            let slot = child.slot();
            self.next += slot.size();
            if !slot.hidden && slot.kind != Type::Null {
                return Some(child);
            }
        }
        None
    }
}

/// Runs `work` with room on the stack, so that a recursive walk survives [`MAX_DEPTH`] levels.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, work)
}
