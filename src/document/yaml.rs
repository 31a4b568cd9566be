//! Reads one YAML document the way kubectl does: YAML 1.1 scalars, merge keys, and the last of two equal keys.

use std::collections::HashMap;

use serde_saphyr::granit_parser::{Event, Options, Parser, ScalarStyle, Tag};

use super::{Builder, Document, MAX_DEPTH, Type, stream::SyntaxError};

/// kubectl too refuses a document that is more than 99% copies made by aliases.
const MAX_NODES_PER_WRITTEN_NODE: usize = 100;
const MAX_COPIED_NODES: usize = 1_500_000;
const MAX_COPIED_BYTES: usize = 16 << 20;

struct Container {
    index: usize,
    anchor: usize,
    awaits: Awaits,
}

#[derive(Clone, Copy, PartialEq)]
enum Awaits {
    Item,
    Key,
    Value,
    MapToMerge,
}

struct Reader {
    builder: Builder,
    containers: Vec<Container>,
    anchors: HashMap<usize, usize>,
    /// Anchors on keys, which are no nodes.
    key_anchors: HashMap<usize, String>,
    key_offset: usize,
    written: usize,
    copied_bytes: usize,
}

pub(super) fn parse(source: &str, builder: Builder) -> Result<Document, SyntaxError> {
    let mut options = Options::default();
    options.set_emit_comments(false);
    options.bom_inside_document_as_content = true;
    options.flow_nesting_limit = MAX_DEPTH;
    options.block_nesting_limit = MAX_DEPTH;
    let (containers, anchors, key_anchors) = Default::default();
    let mut reader = Reader {
        builder,
        containers,
        anchors,
        key_anchors,
        key_offset: 0,
        written: 0,
        copied_bytes: 0,
    };
    for event in Parser::new_from_str_with_options(source, options) {
        let (event, span) = event.map_err(|error| SyntaxError {
            offset: error.marker().byte_offset().unwrap_or_default(),
            cause: error.info(),
        })?;
        if matches!(event, Event::DocumentEnd) {
            break;
        }
        let offset = span.start.byte_offset().unwrap_or_default();
        reader.take(event, offset).map_err(|cause| SyntaxError {
            offset,
            cause: cause.to_string(),
        })?;
    }
    Ok(reader.builder.finish())
}

impl Reader {
    fn take(&mut self, event: Event<'_>, offset: usize) -> anyhow::Result<()> {
        let index = self.builder.len();
        let awaits = self.containers.last().map(|container| container.awaits);
        match event {
            Event::Scalar(key, style, anchor, tag) if awaits == Some(Awaits::Key) => {
                let is_merge = key == "<<" && style == ScalarStyle::Plain;
                let key = match scalar_type(&key, style, tag.as_deref()) {
                    Type::True => "true",
                    Type::False => "false",
                    _ => &key,
                };
                if anchor != 0 {
                    self.key_anchors.insert(anchor, key.into());
                }
                self.key(
                    key,
                    offset,
                    if is_merge {
                        Awaits::MapToMerge
                    } else {
                        Awaits::Value
                    },
                );
            }
            Event::Scalar(text, style, anchor, tag) => {
                let kind = scalar_type(&text, style, tag.as_deref());
                self.builder
                    .add(kind, if kind == Type::Text { &text } else { "" }, offset)?;
                self.finished(index, anchor)?;
            }
            Event::Alias(anchor) => self.alias(anchor, offset, awaits == Some(Awaits::Key))?,
            Event::SequenceStart(..) | Event::MappingStart(..) if awaits == Some(Awaits::Key) => {
                anyhow::bail!(
                    "a key must be text, not a map or list (is this an unrendered template?)"
                )
            }
            Event::SequenceStart(_, anchor, _) | Event::MappingStart(_, anchor, _) => {
                let offset = if awaits == Some(Awaits::Value) {
                    self.key_offset
                } else {
                    offset
                };
                let is_map = matches!(event, Event::MappingStart(..));
                self.builder
                    .add(if is_map { Type::Map } else { Type::List }, "", offset)?;
                self.containers.push(Container {
                    index,
                    anchor,
                    awaits: if is_map { Awaits::Key } else { Awaits::Item },
                });
            }
            Event::SequenceEnd | Event::MappingEnd => {
                self.builder.close();
                if let Some(container) = self.containers.pop() {
                    self.finished(container.index, container.anchor)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn key(&mut self, key: &str, offset: usize, awaits: Awaits) {
        self.builder.key(key);
        self.key_offset = offset;
        if let Some(map) = self.containers.last_mut() {
            map.awaits = awaits;
        }
    }

    fn alias(&mut self, anchor: usize, offset: usize, as_key: bool) -> anyhow::Result<()> {
        let index = self.builder.len();
        let node = self.anchors.get(&anchor).copied();
        if let Some(node) = node.filter(|_| !as_key) {
            self.count_copy(self.builder.finished_node(node).weight())?;
            self.builder.repeat(node)?;
            return self.finished(index, 0);
        }
        let text = self
            .key_anchors
            .get(&anchor)
            .map(String::as_str)
            .or_else(|| self.builder.finished_node(node?).as_str());
        let Some(text) = text.map(str::to_owned) else {
            anyhow::bail!(
                "this alias stands inside its own anchor, or as a key for something that is not text"
            )
        };
        self.count_copy(text.len())?;
        if as_key {
            self.key(&text, offset, Awaits::Value);
            return Ok(());
        }
        self.builder.add(Type::Text, &text, offset)?;
        self.finished(index, 0)
    }

    fn count_copy(&mut self, bytes: usize) -> anyhow::Result<()> {
        self.copied_bytes += bytes;
        anyhow::ensure!(
            self.copied_bytes <= MAX_COPIED_BYTES,
            "aliases expand to more than {MAX_COPIED_BYTES} bytes"
        );
        Ok(())
    }

    fn finished(&mut self, index: usize, anchor: usize) -> anyhow::Result<()> {
        if anchor != 0 {
            self.anchors.insert(anchor, index);
        }
        if let Some(map) = self
            .containers
            .last_mut()
            .filter(|container| container.awaits != Awaits::Item)
        {
            let merges = std::mem::replace(&mut map.awaits, Awaits::Key) == Awaits::MapToMerge;
            anyhow::ensure!(
                !merges || self.builder.merge(index)?,
                "`<<` takes a map or a list of maps"
            );
        }
        self.written += 1;
        let written = self.written + self.containers.len();
        let allowed =
            (written * MAX_NODES_PER_WRITTEN_NODE).clamp(1000, written + MAX_COPIED_NODES);
        anyhow::ensure!(
            self.builder.len() <= allowed,
            "aliases expand to more than {allowed} values"
        );
        Ok(())
    }
}

fn scalar_type(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Type {
    let typed = match tag {
        Some(tag) => matches!(tag.core_suffix(), Some("null" | "bool" | "int" | "float")),
        None => style == ScalarStyle::Plain,
    };
    match text {
        _ if !typed => Type::Text,
        "" | "~" | "null" | "Null" | "NULL" => Type::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Type::True
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Type::False
        }
        _ if is_number(text) => Type::Number,
        _ => Type::Text,
    }
}

fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return false;
    }
    let digits = unsigned.replace('_', "");
    let in_radix = |(prefix, radix)| {
        digits
            .strip_prefix(prefix)
            .is_some_and(|d| u64::from_str_radix(d, radix).is_ok())
    };
    digits.parse::<f64>().is_ok_and(f64::is_finite)
        || [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().any(in_radix)
}
