//! Reads a YAML document as kubectl does: YAML 1.1 scalars, merge keys, and the last of two equal keys.

use std::{borrow::Cow, collections::HashMap, ops::Range};

use serde_saphyr::granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, Tag};

use super::{Builder, Document, MAX_DEPTH, SyntaxError, Value};

/// kubectl too refuses a document that is more than 99% copies made by aliases.
const MAX_NODES_PER_WRITTEN_NODE: usize = 100;
const MAX_COPIED_NODES: usize = 1_500_000;
const MAX_COPIED_BYTES: usize = 16 << 20;
const MAX_BYTES_READ_AGAIN: usize = 64 << 20;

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

struct Reader<'a> {
    source: &'a str,
    builder: Builder,
    containers: Vec<Container>,
    anchors: HashMap<usize, usize>,
    /// Anchors on keys are kept apart, because keys are not nodes.
    key_anchors: HashMap<usize, String>,
    key_offset: usize,
    /// Where the last value ended, which is where a list or map without brackets ends.
    last_end: usize,
    written: usize,
    copied_bytes: usize,
}

enum Stop {
    Error(SyntaxError),
    /// YAML requires a space before a comment, and kubectl does not.
    TightComment(SyntaxError),
}

pub(super) fn parse(source: &str, max_nodes: usize) -> Result<Document, SyntaxError> {
    let mut source = Cow::Borrowed(source);
    let mut bytes_read_again = 0;
    loop {
        let error = match read(&source, Builder::for_file(source.len(), max_nodes)) {
            Ok(document) => return Ok(document),
            Err(Stop::Error(error)) => return Err(error),
            Err(Stop::TightComment(error)) => error,
        };
        bytes_read_again += error.offset;
        let comment = source
            .get(error.offset..)
            .and_then(|rest| rest.lines().next());
        let length = comment
            .filter(|text| text.starts_with('#'))
            .map_or(0, str::len);
        if length == 0 || bytes_read_again > MAX_BYTES_READ_AGAIN {
            return Err(error);
        }
        // Spaces keep all positions as they are.
        source
            .to_mut()
            .replace_range(error.offset..error.offset + length, &" ".repeat(length));
    }
}

fn read(source: &str, builder: Builder) -> Result<Document, Stop> {
    let mut options = Options::default();
    options.set_emit_comments(false);
    options.bom_inside_document_as_content = true;
    options.flow_nesting_limit = MAX_DEPTH;
    options.block_nesting_limit = MAX_DEPTH;
    let (containers, anchors, key_anchors) = Default::default();
    let mut reader = Reader {
        source,
        builder,
        containers,
        anchors,
        key_anchors,
        key_offset: 0,
        last_end: 0,
        written: 0,
        copied_bytes: 0,
    };
    for event in Parser::new_from_str_with_options(source, options) {
        let (event, span) = event.map_err(|error| {
            let syntax_error = SyntaxError {
                offset: error.marker().byte_offset().unwrap_or_default(),
                cause: error.info(),
            };
            match error.kind() {
                ErrorKind::CommentNotSeparated => Stop::TightComment(syntax_error),
                _ => Stop::Error(syntax_error),
            }
        })?;
        if matches!(event, Event::DocumentEnd) {
            break;
        }
        let offset = span.start.byte_offset().unwrap_or_default();
        let end = span.end.byte_offset().unwrap_or(offset);
        reader.take(event, offset..end).map_err(|cause| {
            Stop::Error(SyntaxError {
                offset,
                cause: cause.to_string(),
            })
        })?;
    }
    Ok(reader.builder.finish())
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) -> anyhow::Result<()> {
        let index = self.builder.len();
        let awaits = self.containers.last().map(|container| container.awaits);
        match event {
            Event::Scalar(key, style, anchor, tag) if awaits == Some(Awaits::Key) => {
                let is_merge = key == "<<" && style == ScalarStyle::Plain;
                let key = match scalar(&key, style, tag.as_deref()) {
                    Value::Bool(true) => "true",
                    Value::Bool(false) => "false",
                    _ => &key,
                };
                if anchor != 0 {
                    self.key_anchors.insert(anchor, key.into());
                }
                self.last_end = span.end;
                self.key(
                    key,
                    span.start,
                    if is_merge {
                        Awaits::MapToMerge
                    } else {
                        Awaits::Value
                    },
                );
            }
            Event::Scalar(text, style, anchor, tag) => {
                self.last_end = span.end;
                self.builder
                    .add(scalar(&text, style, tag.as_deref()), span)?;
                self.finished(index, anchor)?;
            }
            Event::Alias(anchor) => self.alias(anchor, span, awaits == Some(Awaits::Key))?,
            Event::SequenceStart(..) | Event::MappingStart(..) if awaits == Some(Awaits::Key) => {
                anyhow::bail!(
                    "a key must be text, not a map or list (is this an unrendered template?)"
                )
            }
            Event::SequenceStart(_, anchor, _) | Event::MappingStart(_, anchor, _) => {
                let start = if awaits == Some(Awaits::Value) {
                    self.key_offset
                } else {
                    span.start
                };
                let (container, awaits) = match event {
                    Event::MappingStart(..) => (Value::Map, Awaits::Key),
                    _ => (Value::List, Awaits::Item),
                };
                self.builder.add(container, start..span.end)?;
                self.containers.push(Container {
                    index,
                    anchor,
                    awaits,
                });
            }
            Event::SequenceEnd | Event::MappingEnd => {
                if matches!(self.source.as_bytes().get(span.start), Some(b']' | b'}'))
                    && !span.is_empty()
                {
                    self.last_end = span.start + 1;
                }
                self.builder.close(self.last_end);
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

    fn alias(&mut self, anchor: usize, span: Range<usize>, as_key: bool) -> anyhow::Result<()> {
        self.last_end = span.end;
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
            self.key(&text, span.start, Awaits::Value);
            return Ok(());
        }
        self.builder.add(Value::Text(&text), span)?;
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

fn scalar<'t>(text: &'t str, style: ScalarStyle, tag: Option<&Tag>) -> Value<'t> {
    let is_typed = match tag {
        Some(tag) => matches!(tag.core_suffix(), Some("null" | "bool" | "int" | "float")),
        None => style == ScalarStyle::Plain,
    };
    match text {
        _ if !is_typed => Value::Text(text),
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Value::Bool(false)
        }
        _ => number(text).unwrap_or(Value::Text(text)),
    }
}

fn number(text: &str) -> Option<Value<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let digits = unsigned.replace('_', "");

    // In YAML 1.1 a leading zero means octal.
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)] {
        if let Some(digits) = digits.strip_prefix(prefix)
            && let Ok(magnitude) = u64::from_str_radix(digits, radix)
        {
            let whole = i128::from(magnitude) * i128::from(sign);
            return Some(i64::try_from(whole).map_or(Value::Float(whole as f64), Value::Integer));
        }
    }
    let magnitude: f64 = digits.parse().ok()?;
    magnitude
        .is_finite()
        .then(|| Value::Float(magnitude * f64::from(sign)))
}
