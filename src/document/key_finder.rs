//! Tells a walk which lists and maps it need not enter, in one quick pass over the nodes.

use super::Node;

pub struct KeyFinder<'a> {
    root: Node<'a>,
    /// The index of the last key found, or the root's end if there are no more.
    found: usize,
}

impl<'a> KeyFinder<'a> {
    pub fn new(root: Node<'a>) -> Self {
        Self { root, found: 0 }
    }

    /// Whether a wanted key may be anywhere below `node`. The nodes must be asked about in the
    /// order in which they are written, and for the same keys.
    #[inline]
    pub fn is_below(&mut self, node: Node<'a>, is_wanted: impl Fn(&[u8]) -> bool) -> bool {
        if self.found <= node.index {
            self.found = self.next_after(node.index, is_wanted);
        }
        self.found < node.index + node.size()
    }

    fn next_after(&self, index: usize, is_wanted: impl Fn(&[u8]) -> bool) -> usize {
        let (document, end) = (self.root.document, self.root.index + self.root.size());
        let mut slots = document.slots[index + 1..end].iter();
        let distance = slots.position(|slot| is_wanted(document.bytes(slot.key)));
        distance.map_or(end, |distance| index + 1 + distance)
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
        let mut finder = KeyFinder::new(document.root());
        let found: Vec<_> = document
            .root()
            .children()
            .map(|node| finder.is_below(node, |key| key == b"kind"))
            .collect();
        assert_eq!(found, [false, true, false, false, true]);
    }
}
