//! Reads JSON into a [`Document`] in one pass, with no recursion.
//!
//! This is most of what a review costs, and no crate was much faster at it than serde_json, which
//! still reads escapes and numbers here. What nobody reads is skipped by its quotes and brackets.

mod reader;
mod scan;

#[cfg(test)]
mod tests;

use super::{Builder, Document, Type, Value};
pub use reader::{Error, Reader};

/// The bulk of `managedFields`, and never of interest.
pub const UNREAD_KEY: &str = "fieldsV1";

/// Reads JSON that the API server wrote.
pub fn parse(json: &str) -> Result<Document, Error> {
    parse_into(json, Builder::for_object(json.len()))
}

/// Reads one value, which must be all there is.
pub(super) fn parse_into(json: &str, builder: Builder) -> Result<Document, Error> {
    let mut reader = Reader::new(json);
    let document = read_document(&mut reader, builder)?;
    reader.end()?;
    Ok(document)
}

/// Reads the next value as an object from the API server.
pub fn read_object(reader: &mut Reader<'_>) -> Result<Document, Error> {
    let builder = Builder::for_object(reader.bytes_left());
    read_document(reader, builder)
}

fn read_document(reader: &mut Reader<'_>, mut builder: Builder) -> Result<Document, Error> {
    add_node(reader, &mut builder, None)?;
    let mut is_first = true;
    while let Some(container) = builder.innermost() {
        let closing = if container == Type::List { b']' } else { b'}' };
        if !reader.has_more(closing, is_first)? {
            builder.close(reader.position());
            is_first = false;
            continue;
        }
        let mut key_start = None;
        if container == Type::Map {
            key_start = Some(reader.next_position());
            let key = reader.key()?;
            if key == UNREAD_KEY {
                reader.skip()?;
                is_first = false;
                continue;
            }
            builder.key(&key);
        }
        is_first = add_node(reader, &mut builder, key_start)?;
    }
    Ok(builder.finish())
}

/// Adds a scalar, or opens a list or map and returns true. Those start at their key.
#[inline]
fn add_node(
    reader: &mut Reader<'_>,
    builder: &mut Builder,
    key_start: Option<usize>,
) -> Result<bool, Error> {
    let start = reader.next_position();
    let container = if reader.take(b'{') {
        Some(Value::Map)
    } else if reader.take(b'[') {
        Some(Value::List)
    } else {
        None
    };
    let added = match container {
        Some(container) => builder.add(container, key_start.unwrap_or(start)..reader.position()),
        None if reader.is_at(b'"') => {
            let text = reader.text()?;
            builder.add(Value::Text(&text), start..reader.position())
        }
        None => builder.add(reader.literal()?, start..reader.position()),
    };
    added.map_err(|limit| Error::at(start, limit))?;
    Ok(container.is_some())
}
