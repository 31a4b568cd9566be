//! Hands out the tokens of a JSON text, as its caller asks for them.

use std::{borrow::Cow, fmt::Display};

use super::scan;
use crate::document::Value;

/// Why JSON cannot be read. It is boxed, so that a result is as small as its value.
#[derive(Debug, thiserror::Error)]
#[error("{} at byte {}", .0.1, .0.0)]
pub struct Error(Box<(usize, String)>);

impl Error {
    /// A fault at that byte of the text.
    #[cold]
    pub fn at(offset: usize, cause: impl Display) -> Self {
        Self(Box::new((offset, cause.to_string())))
    }

    /// Without serde_json's own place, which counts from the token.
    #[cold]
    fn of_token(offset: usize, error: &serde_json::Error) -> Self {
        let cause = error.to_string();
        Self::at(offset, cause.split(" at line ").next().unwrap_or_default())
    }

    /// The byte and the cause.
    pub fn into_parts(self) -> (usize, String) {
        *self.0
    }
}

/// A place in a JSON text.
pub struct Reader<'a> {
    source: &'a str,
    position: usize,
}

impl<'a> Reader<'a> {
    /// At the start of `source`.
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            position: 0,
        }
    }

    /// Where the last token ended.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Where the next token starts.
    #[inline]
    pub fn next_position(&mut self) -> usize {
        while matches!(self.peek(), Some(b' ' | b'\n' | b'\r' | b'\t')) {
            self.position += 1;
        }
        self.position
    }

    /// How much is not read yet.
    pub(super) fn bytes_left(&self) -> usize {
        self.rest().len()
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.position).copied()
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        let bytes = self.source.as_bytes();
        bytes.get(self.position..).unwrap_or_default()
    }

    /// Moves past so many bytes, which must end with a whole character, and returns them.
    #[inline]
    fn advance(&mut self, bytes: usize) -> &'a str {
        let start = self.position;
        self.position += bytes;
        self.source.get(start..self.position).unwrap_or_default()
    }

    #[cold]
    fn expected(&self, what: impl Display) -> Error {
        let found = match self.peek() {
            Some(_) => "",
            None => ", found EOF",
        };
        Error::at(self.position, format_args!("expected {what}{found}"))
    }

    /// For a value of another sort. If it is none at all, that is the fault.
    #[cold]
    fn invalid_type(&mut self, expected: &str) -> Error {
        let start = self.next_position();
        match self.skip() {
            Ok(_) => Error::at(start, format_args!("invalid type: expected {expected}")),
            Err(error) => error,
        }
    }

    /// Whether the next token starts with `byte`. The API server writes no space before it.
    #[inline]
    pub(super) fn is_at(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) || {
            self.next_position();
            self.peek() == Some(byte)
        }
    }

    /// Moves past `byte` if it comes next.
    #[inline]
    pub(super) fn take(&mut self, byte: u8) -> bool {
        let is_there = self.is_at(byte);
        self.position += usize::from(is_there);
        is_there
    }

    /// Fails if anything is left.
    pub fn end(&mut self) -> Result<(), Error> {
        if self.next_position() == self.source.len() {
            Ok(())
        } else {
            Err(self.expected("the end of the text"))
        }
    }

    /// Moves to the next item of a list or map, or else past its `closing` bracket.
    #[inline]
    pub(super) fn has_more(&mut self, closing: u8, is_first: bool) -> Result<bool, Error> {
        if !is_first && self.take(b',') {
            Ok(true)
        } else if self.take(closing) {
            Ok(false)
        } else if is_first {
            Ok(true)
        } else {
            Err(self.expected(format_args!("`,` or `{}`", char::from(closing))))
        }
    }

    /// A key, with its colon.
    #[inline]
    pub(super) fn key(&mut self) -> Result<Cow<'a, str>, Error> {
        let key = self.text()?;
        if !self.take(b':') {
            return Err(self.expected("`:`"));
        }
        Ok(key)
    }

    /// Borrowed, unless it has an escape.
    #[inline]
    pub fn text(&mut self) -> Result<Cow<'a, str>, Error> {
        if !self.take(b'"') {
            return Err(self.invalid_type("text"));
        }
        let length = scan::plain_length(self.rest());
        if self.rest().get(length) != Some(&b'"') {
            return self.escaped_text().map(Cow::Owned);
        }
        let text = self.advance(length);
        self.position += 1;
        Ok(Cow::Borrowed(text))
    }

    /// The opening quote has been taken.
    #[cold]
    fn escaped_text(&mut self) -> Result<String, Error> {
        let start = self.position - 1;
        let quoted = self.source.get(start..).unwrap_or_default();
        let mut values = serde_json::Deserializer::from_str(quoted).into_iter();
        let text = values.next().ok_or_else(|| self.expected("text"))?;
        self.position = start + values.byte_offset();
        text.map_err(|error| Error::of_token(start, &error))
    }

    /// A number, a boolean or a null.
    #[inline]
    pub(super) fn literal(&mut self) -> Result<Value<'static>, Error> {
        let start = self.next_position();
        let is_in_literal = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let length = self.rest().iter().take_while(is_in_literal).count();
        match self.advance(length) {
            "" => Err(self.expected("a value")),
            "null" => Ok(Value::Null),
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            other => number(other).map_err(|error| Error::of_token(start, &error)),
        }
    }

    /// Fails for any other value.
    pub fn boolean(&mut self) -> Result<bool, Error> {
        if !self.is_at(b't') && !self.is_at(b'f') {
            return Err(self.invalid_type("a boolean"));
        }
        Ok(self.literal()? == Value::Bool(true))
    }

    /// Moves past a value, and returns it as it is written. In a list or map only the quotes and
    /// the number of brackets are checked.
    pub fn skip(&mut self) -> Result<&'a str, Error> {
        let start = self.next_position();
        match self.peek() {
            Some(b'{' | b'[') => {
                let length = scan::container_length(self.rest());
                self.position +=
                    length.ok_or_else(|| Error::at(start, "a bracket is not closed"))?;
            }
            Some(b'"') => drop(self.text()?),
            _ => drop(self.literal()?),
        }
        Ok(self.source.get(start..self.position).unwrap_or_default())
    }

    /// Reads a map. `visit` gets each key whose value is not null. A value that it leaves unread is
    /// skipped.
    pub fn entries(
        &mut self,
        mut visit: impl FnMut(&str, &mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if !self.take(b'{') {
            return Err(self.invalid_type("a map"));
        }
        let mut is_first = true;
        while self.has_more(b'}', is_first)? {
            let key = self.key()?;
            let start = self.next_position();
            if !self.is_at(b'n') {
                visit(&key, self)?;
            }
            if self.position == start {
                self.skip()?;
            }
            is_first = false;
        }
        Ok(())
    }
}

fn number(text: &str) -> serde_json::Result<Value<'static>> {
    let number: serde_json::Number = serde_json::from_str(text)?;
    let float = || Value::Float(number.as_f64().unwrap_or_default());
    Ok(number.as_i64().map_or_else(float, Value::Integer))
}
