//! One object as a flat, read-only tree, whether it came as JSON or as YAML.
//!
//! All nodes sit in one vector and all text in one string, so an object costs a few allocations
//! and no depth of nesting can overflow the stack when it is dropped.

mod builder;
pub mod json;
pub mod stream;
mod yaml;

pub use builder::Builder;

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
    /// No reference is ever a number, so its value is not kept.
    Number,
    Text,
    List,
    Map,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// In a list, `start` is the item's index.
    key: Span,
    /// For a list or map, `len` counts its descendants, which follow it.
    value: Span,
    /// A distance, so that a subtree can be copied as it is. Zero at the root.
    parent: u32,
    /// Byte position in the source.
    offset: u32,
    kind: Type,
    /// Replaced by a later entry with the same key.
    hidden: bool,
}

impl Slot {
    fn size(&self) -> usize {
        1 + if matches!(self.kind, Type::List | Type::Map) {
            self.value.len as usize
        } else {
            0
        }
    }
}

/// Always has a root: [`Builder::finish`] sees to that.
#[derive(Debug)]
pub struct Document {
    slots: Vec<Slot>,
    text: String,
}

impl Document {
    pub fn root(&self) -> Node<'_> {
        Node {
            document: self,
            index: 0,
        }
    }

    fn text(&self, span: Span) -> &str {
        self.text
            .get(span.start as usize..span.start as usize + span.len as usize)
            .unwrap_or_default()
    }
}

/// How a node hangs from its parent.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Key(&'a str),
    Index(u32),
}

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

    /// Empty for a list item and for the root.
    pub fn key(self) -> &'a str {
        self.document.text(self.slot().key)
    }

    pub fn offset(self) -> usize {
        self.slot().offset as usize
    }

    pub fn parent(self) -> Option<Self> {
        let distance = self.slot().parent as usize;
        (distance > 0).then(|| Self {
            index: self.index - distance,
            ..self
        })
    }

    /// Nulls are left out: the API server drops them too.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let end = self.index + self.slot().size();
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            while next < end {
                let child = Self {
                    index: next,
                    ..self
                };
                let slot = child.slot();
                next += slot.size();
                if !slot.hidden && slot.kind != Type::Null {
                    return Some(child);
                }
            }
            None
        })
    }

    pub fn get(self, key: &str) -> Option<Self> {
        if self.kind() != Type::Map {
            return None;
        }
        self.children()
            .find(|child| child.slot().key.len as usize == key.len() && child.key() == key)
    }

    pub fn at(self, keys: &[&str]) -> Option<Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// Empty where there is no text.
    pub fn text_at(self, keys: &[&str]) -> &'a str {
        self.at(keys).and_then(Self::as_str).unwrap_or_default()
    }

    pub fn is_true_at(self, keys: &[&str]) -> bool {
        self.at(keys).is_some_and(|node| node.kind() == Type::True)
    }

    pub fn children_at(self, keys: &[&str]) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.at(keys).into_iter().flat_map(Self::children)
    }

    pub fn texts_at(self, keys: &[&str]) -> impl Iterator<Item = &'a str> + use<'a> {
        self.children_at(keys).filter_map(Self::as_str)
    }

    /// How many bytes this node would take if all below it, aliases included, were written out.
    pub fn weight(self) -> usize {
        let weigh = |slot: &Slot| {
            1 + slot.key.len as usize
                + if slot.kind == Type::Text {
                    slot.value.len as usize
                } else {
                    0
                }
        };
        self.document.slots[self.index..self.index + self.slot().size()]
            .iter()
            .map(weigh)
            .sum()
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

/// Runs `work` with room on the stack, so that a recursive walk survives [`MAX_DEPTH`] levels.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, work)
}
