//! Turns a node into serde's value, for the few places that write YAML or JSON.

use serde_json::{Map, Value as Plain};

use super::{Node, Value, with_stack};

impl Node<'_> {
    /// A copy with its nulls, which mean something in a patch and in Helm's values.
    pub fn to_plain(self) -> Plain {
        match self.value() {
            Value::Null => Plain::Null,
            Value::Bool(value) => value.into(),
            Value::Integer(number) => number.into(),
            Value::Float(number) => number.into(),
            Value::Text(text) => text.into(),
            Value::List => with_stack(|| self.children_with_nulls().map(Self::to_plain).collect()),
            Value::Map => {
                let mut map = Map::new();
                for entry in self.children_with_nulls() {
                    map.insert(entry.key().into(), with_stack(|| entry.to_plain()));
                }
                map.into()
            }
        }
    }

    /// Whether serde can write and drop a copy of it without running out of stack.
    pub fn is_shallow(self) -> bool {
        fn fits(node: Node<'_>, levels: usize) -> bool {
            levels > 0 && node.children().all(|child| fits(child, levels - 1))
        }
        fits(self, 120)
    }

    fn children_with_nulls(self) -> impl Iterator<Item = Self> {
        let end = self.index + self.size();
        let at = move |index| (index < end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| {
            at(child.index + child.size())
        })
        .filter(|child| !child.slot().hidden)
    }
}
