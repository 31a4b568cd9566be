//! Cuts a YAML or JSON stream into documents as kubectl does, so that each can be read by itself.

use serde::de::IgnoredAny;

use super::{Document, Node, SyntaxError, Type, json, yaml};

#[derive(Clone, Copy, Debug)]
pub struct Chunk<'a> {
    pub text: &'a str,
    /// The offset is in bytes from the start of the stream.
    pub offset: usize,
    is_json: bool,
}

/// The documents of a stream, less those that have only comments.
pub fn split(stream: &str) -> Vec<Chunk<'_>> {
    let mut chunks = Vec::new();
    let mut start = 0;
    // JSON for as long as it goes; `{` may as well open YAML.
    while stream[start..].trim_start().starts_with('{') {
        let mut values =
            serde_json::Deserializer::from_str(&stream[start..]).into_iter::<IgnoredAny>();
        let Some(Ok(_)) = values.next() else { break };
        let end = start + values.byte_offset();
        chunks.push(Chunk {
            text: &stream[start..end],
            offset: start,
            is_json: true,
        });
        start = end;
    }
    let mut line_start = start;
    for line in stream[start..].split_inclusive('\n') {
        if let Some(rest) = line.strip_prefix("---") {
            let is_bare = rest.trim().is_empty() || rest.trim_start().starts_with('#');
            // Content after `--- ` is left for the YAML parser, marker and all.
            if is_bare || rest.starts_with([' ', '\t']) {
                chunks.push(Chunk {
                    text: &stream[start..line_start],
                    offset: start,
                    is_json: false,
                });
                start = line_start + if is_bare { line.len() } else { 0 };
            }
        }
        line_start += line.len();
    }
    chunks.push(Chunk {
        text: &stream[start..],
        offset: start,
        is_json: false,
    });
    chunks.retain(|chunk| !chunk.text.lines().all(is_blank));
    chunks
}

fn is_blank(line: &str) -> bool {
    line.starts_with('%') || matches!(line.trim_start().chars().next(), None | Some('#'))
}

impl Chunk<'_> {
    /// Fails if the document has more than `max_nodes` values.
    pub fn parse(&self, max_nodes: usize) -> Result<Document, SyntaxError> {
        if !self.is_json {
            return yaml::parse(self.text, max_nodes);
        }
        json::parse_file(self.text, max_nodes)
    }
}

/// An object in a document, with the type that it has or that its List gives it.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub root: Node<'a>,
    pub api_version: &'a str,
    pub kind: &'a str,
}

/// The objects that a document holds: itself, or the items of a List.
pub fn objects(document: &Document) -> Vec<Object<'_>> {
    let mut objects = Vec::new();
    let mut pending = vec![(document.root(), "", "")];
    while let Some((root, list_api_version, list_item_kind)) = pending.pop() {
        let (api_version, kind) = match (root.text_at(&["apiVersion"]), root.text_at(&["kind"])) {
            ("", "") => (list_api_version, list_item_kind),
            written => written,
        };
        let items = root
            .get("items")
            .filter(|items| items.kind() == Type::List && !kind.is_empty());
        if let Some(items) = items {
            let first = pending.len();
            pending.extend(
                items
                    .children()
                    .map(|item| (item, api_version, kind.trim_end_matches("List"))),
            );
            pending[first..].reverse();
        } else if root.kind() != Type::Null && kind != "List" {
            objects.push(Object {
                root,
                api_version,
                kind,
            });
        }
    }
    objects
}
