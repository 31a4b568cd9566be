//! Leads from a value in rendered output back to the file that it came from.

use super::{Provenance, Source};
use crate::{
    document::{Node, Step},
    report::Location,
};

impl Provenance {
    /// `template` is the chart's file that Helm names above the document.
    pub(super) fn locate(&self, node: Node<'_>, template: Option<&str>) -> Location {
        let traced = match template {
            Some(template) => self.in_template(node, template),
            None => self.in_layers(node).or_else(|| self.in_inline_patch(node)),
        };
        traced.unwrap_or_else(|| Location {
            is_stand_in: true,
            ..self.stand_in.clone()
        })
    }

    /// The topmost layer that gives this object this value there.
    fn in_layers(&self, node: Node<'_>) -> Option<Location> {
        let object = std::iter::successors(Some(node), |node| node.parent()).last()?;
        let (steps, name) = (
            node.steps_from(object),
            object.text_at(&["metadata", "name"]),
        );
        let mut best: Option<(usize, &Source, usize)> = None;
        for source in &self.layers {
            for (offset, document) in source.documents() {
                let root = document.root();
                let own_name = root.text_at(&["metadata", "name"]);
                // A layer may add a prefix, a suffix or a hash.
                let is_same_object = root.text_at(&["kind"]) == object.text_at(&["kind"])
                    && (name.contains(own_name) || own_name.contains("${"));
                // A name with a variable fits any object, so every other name fits better.
                let own_name = if name.contains(own_name) {
                    own_name
                } else {
                    ""
                };
                if is_same_object
                    && best.is_none_or(|(length, ..)| own_name.len() > length)
                    && let Some(found) = counterpart(root, &steps, node)
                {
                    best = Some((own_name.len(), source, offset + found.span().start));
                }
            }
        }
        best.map(|(_, source, offset)| source.locate(offset))
    }

    fn in_inline_patch(&self, node: Node<'_>) -> Option<Location> {
        let mut kustomizations = self
            .layers
            .iter()
            .filter(|source| source.is_kustomization());
        kustomizations
            .find_map(|source| only_line_with(source, &[node.key(), "value"], node.as_str()?))
    }

    fn in_template(&self, node: Node<'_>, template: &str) -> Option<Location> {
        let (_, inside_chart) = template.split_once('/')?;
        let (_, source) = self
            .templates
            .iter()
            .find(|(path, _)| path == inside_chart)?;
        only_line_with(source, &[node.key()], node.as_str()?)
    }
}

/// The value at the same steps in another object, if it is the same. Items of lists may have moved.
fn counterpart<'a>(root: Node<'a>, steps: &[Step<'_>], wanted: Node<'_>) -> Option<Node<'a>> {
    let mut nodes = vec![root];
    for step in steps {
        nodes = match step {
            Step::Key(key) => nodes.iter().filter_map(|node| node.get(key)).collect(),
            Step::Index(_) => nodes.iter().flat_map(|node| node.children()).collect(),
        };
    }
    nodes.retain(|node| {
        node.value() == wanted.value() || node.as_str().is_some_and(|text| text.contains("${"))
    });
    // Of several, the one that has most in common around it.
    let likeness = |node: &Node<'_>| {
        let siblings = node.parent().into_iter().flat_map(Node::children);
        siblings
            .filter(|own| {
                wanted
                    .parent()
                    .and_then(|map| map.get(own.key()))
                    .is_some_and(|other| other.value() == own.value())
            })
            .count()
    };
    nodes.into_iter().rev().max_by_key(likeness)
}

/// Whether what follows `text` is the value of a key that ends like that, in YAML or JSON.
fn ends_with_key(text: &str, key: &str) -> bool {
    let before = text.trim_end_matches([' ', '"', '\'']).strip_suffix(':');
    before.is_some_and(|before| before.trim_end_matches('"').ends_with(key))
}

/// The place of `KEY: value`, if the file has that just once.
fn only_line_with(source: &Source, keys: &[&str], value: &str) -> Option<Location> {
    let text = source.text.as_str();
    let mut places = text
        .match_indices(value)
        .map(|(offset, _)| offset)
        .filter(|offset| {
            let after = text[offset + value.len()..].chars().next();
            keys.iter().any(|key| ends_with_key(&text[..*offset], key))
                && after.is_none_or(|c| !c.is_alphanumeric())
        });
    let first = places.next().filter(|_| !value.is_empty())?;
    places.next().is_none().then(|| source.locate(first))
}
