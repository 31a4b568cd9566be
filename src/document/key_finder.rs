//! Tells a walk which lists and maps it need not enter, in one quick pass over the nodes.

use super::Node;

/// Looks for some keys below one root.
pub struct KeyFinder<'a, const N: usize> {
    root: Node<'a>,
    keys: [&'static str; N],
    /// The index of the last one found, or the root's end if there is no more.
    found: usize,
}

impl<'a, const N: usize> KeyFinder<'a, N> {
    /// It looks at nothing until it is asked.
    pub fn new(root: Node<'a>, keys: [&'static str; N]) -> Self {
        Self {
            root,
            keys,
            found: 0,
        }
    }

    /// Whether one of the keys may be anywhere below `node`. The nodes must be asked about in the
    /// order in which they are written.
    #[inline]
    pub fn is_below(&mut self, node: Node<'a>) -> bool {
        if self.found <= node.index {
            self.found = self.next_after(node.index);
        }
        self.found < node.index + node.size()
    }

    fn next_after(&self, index: usize) -> usize {
        let (document, end) = (self.root.document, self.root.index + self.root.size());
        let is_wanted = |index: &usize| {
            let key = document.slots[*index].key;
            self.keys
                .iter()
                .any(|wanted| wanted.len() == key.len as usize && *wanted == document.text(key))
        };
        (index + 1..end).find(is_wanted).unwrap_or(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::document;

    #[test]
    fn a_key_is_below_its_ancestors_only() {
        let document =
            document("{a: {b: 1}, c: [{d: {kind: 1}}], kind: {}, e: [kind], f: {kind: 2}}");
        let mut finder = KeyFinder::new(document.root(), ["kind"]);
        let found: Vec<_> = document
            .root()
            .children()
            .map(|node| finder.is_below(node))
            .collect();
        assert_eq!(found, [false, true, false, false, true]);
    }
}
