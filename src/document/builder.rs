//! Fills a [`Document`] node by node, within limits.

use std::{collections::HashSet, ops::Range};

use super::{Document, MAX_DEPTH, Node, Slot, Span, Type, with_stack};

#[derive(Debug, thiserror::Error, PartialEq)]
pub enum LimitError {
    #[error("nested more than 10000 levels deep")]
    TooDeep,
    #[error("too large: more than {0} values")]
    TooLarge(usize),
}

/// One node, without what is below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(&'a str),
    List,
    Map,
}

struct Open {
    index: usize,
    kind: Type,
    children: u32,
}

/// Takes the nodes of a document in the order in which they are written.
pub struct Builder {
    document: Document,
    open: Vec<Open>,
    key: Span,
    max_nodes: usize,
    /// The API server never repeats a key, so duplicates are only looked for in files.
    last_key_wins: bool,
}

impl Builder {
    /// Starts an object from the API server, of about `bytes` bytes.
    pub fn for_object(bytes: usize) -> Self {
        Self::new(bytes, super::MAX_NODES_IN_OBJECT, false)
    }

    /// Starts a document of a file, where the last of two equal keys counts.
    pub fn for_file(bytes: usize, max_nodes: usize) -> Self {
        Self::new(bytes, max_nodes, true)
    }

    fn new(bytes: usize, max_nodes: usize, last_key_wins: bool) -> Self {
        let bytes = bytes.min(64 << 10);
        let document = Document {
            slots: Vec::with_capacity(bytes / 24),
            text: String::with_capacity(bytes),
        };
        Self {
            document,
            open: Vec::with_capacity(16),
            key: Span::default(),
            max_nodes,
            last_key_wins,
        }
    }

    /// The number of nodes so far, which is also the index of the next.
    pub fn len(&self) -> usize {
        self.document.slots.len()
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Whether the innermost map is an item of a list with that key.
    pub(super) fn is_in_item_of(&self, key: &str) -> bool {
        matches!(self.open.as_slice(), [.., list, _] if list.kind == Type::List
            && self.document.text(self.document.slots[list.index].key) == key)
    }

    /// Positions fit in 32 bits because every source is limited to far less than 4 GiB.
    #[inline]
    fn store(&mut self, text: &str) -> Span {
        let span = Span {
            start: self.document.text.len() as u32,
            len: text.len() as u32,
        };
        self.document.text.push_str(text);
        span
    }

    /// Names the next node, which must go into a map.
    #[inline]
    pub fn key(&mut self, key: &str) {
        self.key = self.store(key);
    }

    /// The key and parent of a node that is about to be added with `size` slots.
    #[inline(always)]
    fn place(&mut self, size: usize) -> Result<(Span, u32), LimitError> {
        let index = self.len();
        if index + size > self.max_nodes {
            return Err(LimitError::TooLarge(self.max_nodes));
        }
        let Some(parent) = self.open.last_mut() else {
            return Ok((Span::default(), 0));
        };
        let key = if parent.kind == Type::List {
            Span {
                start: parent.children,
                len: 0,
            }
        } else {
            self.key
        };
        parent.children += 1;
        Ok((key, (index - parent.index) as u32))
    }

    /// Adds a node that stands at `span` in its source. A list or map takes all further nodes until
    /// [`Self::close`].
    #[inline(always)]
    pub fn add(&mut self, value: Value<'_>, span: Range<usize>) -> Result<(), LimitError> {
        match self.encode(value) {
            (kind @ (Type::List | Type::Map), _) => self.open(kind, span),
            (kind, value) => self.push(kind, value, span),
        }
    }

    #[inline(always)]
    fn encode(&mut self, value: Value<'_>) -> (Type, Span) {
        match value {
            Value::Null => (Type::Null, Span::default()),
            Value::Bool(true) => (Type::True, Span::default()),
            Value::Bool(false) => (Type::False, Span::default()),
            Value::Integer(number) => (Type::Integer, Span::of_bits(number as u64)),
            Value::Float(number) => (Type::Float, Span::of_bits(number.to_bits())),
            Value::Text(text) => (Type::Text, self.store(text)),
            Value::List => (Type::List, Span::default()),
            Value::Map => (Type::Map, Span::default()),
        }
    }

    #[inline(always)]
    fn open(&mut self, kind: Type, span: Range<usize>) -> Result<(), LimitError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(LimitError::TooDeep);
        }
        let index = self.len();
        self.push(kind, Span::default(), span)?;
        self.open.push(Open {
            index,
            kind,
            children: 0,
        });
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, kind: Type, value: Span, span: Range<usize>) -> Result<(), LimitError> {
        let (key, parent) = self.place(1)?;
        self.document.slots.push(Slot {
            key,
            value,
            parent,
            offset: span.start as u32,
            end: span.end as u32,
            kind,
            hidden: false,
        });
        Ok(())
    }

    /// Ends the innermost list or map, at that position in its source.
    #[inline(always)]
    pub fn close(&mut self, end: usize) {
        let Some(Open {
            index,
            kind,
            children,
        }) = self.open.pop()
        else {
            return;
        };
        self.document.slots[index].value.len = (self.len() - index - 1) as u32;
        self.document.slots[index].end = end as u32;
        if self.last_key_wins && children > 1 && kind == Type::Map {
            self.hide_replaced_entries(index);
        }
    }

    fn child_indexes(&self, index: usize) -> Vec<usize> {
        let slots = &self.document.slots;
        let mut children = Vec::new();
        let mut child = index + 1;
        while child < index + slots[index].size() {
            if !slots[child].hidden {
                children.push(child);
            }
            child += slots[child].size();
        }
        children
    }

    fn hide_replaced_entries(&mut self, map: usize) {
        let mut replaced = self.child_indexes(map);
        replaced.reverse();
        let mut seen = HashSet::with_capacity(replaced.len());
        replaced.retain(|&child| !seen.insert(self.document.text(self.document.slots[child].key)));
        for child in replaced {
            self.document.slots[child].hidden = true;
        }
    }

    /// Adds a finished node once more, as a YAML alias does.
    pub(super) fn repeat(&mut self, index: usize) -> Result<(), LimitError> {
        let size = self.document.slots[index].size();
        let (key, parent) = self.place(size)?;
        let copy = self.len();
        self.document.slots.extend_from_within(index..index + size);
        self.document.slots[copy] = Slot {
            key,
            parent,
            hidden: false,
            ..self.document.slots[copy]
        };
        Ok(())
    }

    /// Inlines the entries of a finished map or list of maps, as YAML's `<<` does. Returns false otherwise.
    pub(super) fn merge(&mut self, index: usize) -> Result<bool, LimitError> {
        self.document.slots[index].hidden = true;
        let is_list = self.document.slots[index].kind == Type::List;
        let maps = if is_list {
            self.child_indexes(index)
        } else {
            vec![index]
        };
        // Backwards, because the first map of a list takes precedence.
        for map in maps.into_iter().rev() {
            if self.document.slots[map].kind != Type::Map {
                return Ok(false);
            }
            for entry in self.child_indexes(map) {
                self.key = self.document.slots[entry].key;
                self.repeat(entry)?;
            }
        }
        Ok(true)
    }

    pub(super) fn finished_node(&self, index: usize) -> Node<'_> {
        Node {
            document: &self.document,
            index,
        }
    }

    /// Adds a node of another document, with all below it.
    pub fn copy(&mut self, node: Node<'_>) -> Result<(), LimitError> {
        self.add(node.value(), node.span())?;
        if node.is_container() {
            for child in node.children() {
                self.key_of(child);
                with_stack(|| self.copy(child))?;
            }
            self.close(node.span().end);
        }
        Ok(())
    }

    /// Gives the next node the key or list index that `node` has in its own document.
    pub fn key_of(&mut self, node: Node<'_>) {
        self.key(node.key());
        if let Some(parent) = self.open.last_mut().filter(|open| open.kind == Type::List) {
            parent.children = node.slot().key.start;
        }
    }

    /// A builder with no nodes gives a null document.
    pub fn finish(mut self) -> Document {
        if self.document.slots.is_empty() {
            let (key, value) = Default::default();
            self.document.slots.push(Slot {
                key,
                value,
                parent: 0,
                offset: 0,
                end: 0,
                kind: Type::Null,
                hidden: false,
            });
        }
        self.document
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct SyntaxError {
    /// The offset is in bytes from the start of the chunk.
    pub offset: usize,
    pub cause: String,
}
