//! Turns the tokens of one JSON value into the nodes of a [`Document`].

use super::{Error, Reader, UNREAD_KEY};
use crate::document::{Builder, Document, Span, Type};

/// Reads the next value.
pub(super) fn read(
    reader: &mut Reader<'_>,
    builder: Builder,
    is_whole: bool,
) -> Result<Document, Error> {
    let mut transcript = Transcript {
        copied: reader.next_position(),
        reader: *reader,
        builder,
        is_whole,
    };
    transcript.add_all()?;
    transcript.copy_up_to(transcript.reader.position());
    *reader = transcript.reader;
    Ok(transcript.builder.finish())
}

/// Copying each key and text alone would be dear. So the document's text gets the source in long
/// runs, and a span points to where its part of the source is going to be.
struct Transcript<'a> {
    reader: Reader<'a>,
    builder: Builder,
    /// Where in the source the run starts that is not copied yet.
    copied: usize,
    /// Whether [`UNREAD_KEY`] is read too.
    is_whole: bool,
}

impl Transcript<'_> {
    #[inline(always)]
    fn add_all(&mut self) -> Result<(), Error> {
        let mut is_first = self.add_node(None)?;
        while let Some(container) = self.builder.innermost() {
            let closing = if container == Type::List { b']' } else { b'}' };
            is_first = if !self.reader.has_more(closing, is_first)? {
                self.close();
                false
            } else if container == Type::List {
                self.add_node(None)?
            } else {
                self.add_entry()?
            };
        }
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self) {
        let end = self.reader.position();
        if self.builder.compares_keys() {
            self.copy_up_to(end);
        }
        self.builder.close(end);
    }

    /// Returns true if its value is a list or map, which is then open.
    #[inline(always)]
    fn add_entry(&mut self) -> Result<bool, Error> {
        let start = self.reader.next_position();
        let key = self.text()?;
        let is_unread = key.len as usize == UNREAD_KEY.len()
            && self.reader.part(start + 1..self.reader.position() - 1) == UNREAD_KEY;
        self.reader.colon()?;
        if is_unread && !self.is_whole && self.is_in_managed_fields() {
            self.reader.skip()?;
            self.copied = self.reader.position();
            return Ok(false);
        }
        self.builder.key_at(key);
        self.add_node(Some(start))
    }

    /// Anywhere else, as in a schema, the key is one like any other.
    fn is_in_managed_fields(&mut self) -> bool {
        self.copy_up_to(self.reader.position());
        self.builder.is_in_item_of("managedFields")
    }

    /// Adds a scalar, or opens a list or map and returns true. Those start at their key.
    #[inline(always)]
    fn add_node(&mut self, key_start: Option<usize>) -> Result<bool, Error> {
        let start = self.reader.next_position();
        let (kind, value) = match self.reader.peek() {
            Some(b'"') => (Type::Text, self.text()?),
            Some(b'{') => return self.open(Type::Map, key_start.unwrap_or(start)),
            Some(b'[') => return self.open(Type::List, key_start.unwrap_or(start)),
            _ => self.builder.encode(self.reader.literal()?),
        };
        let added = self
            .builder
            .push(kind, value, start..self.reader.position());
        added.map_err(|limit| Error::at(start, limit))?;
        Ok(false)
    }

    #[inline(always)]
    fn open(&mut self, kind: Type, start: usize) -> Result<bool, Error> {
        self.reader.take_any();
        let opened = self.builder.open(kind, start..self.reader.position());
        opened.map_err(|limit| Error::at(start, limit))?;
        Ok(true)
    }

    #[inline(always)]
    fn text(&mut self) -> Result<Span, Error> {
        let Some(plain) = self.reader.plain_text() else {
            self.copy_up_to(self.reader.position());
            let text = self.reader.text()?;
            self.copied = self.reader.position();
            return Ok(self.builder.store(&text));
        };
        Ok(Span {
            start: (self.builder.text_length() + plain.start - self.copied) as u32,
            len: plain.len() as u32,
        })
    }

    #[inline(always)]
    fn copy_up_to(&mut self, end: usize) {
        self.builder.store(self.reader.part(self.copied..end));
        self.copied = end;
    }
}
