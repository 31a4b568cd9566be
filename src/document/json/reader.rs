//! Hands out the tokens of a JSON text, as its caller asks for them.

use std::{borrow::Cow, fmt::Display, ops::Range};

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
#[derive(Clone, Copy)]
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
    #[inline(always)]
    pub fn next_position(&mut self) -> usize {
        while matches!(self.peek(), Some(b' ' | b'\n' | b'\r' | b'\t')) {
            std::hint::cold_path();
            self.position += 1;
        }
        self.position
    }

    /// How much is not read yet.
    pub(super) fn bytes_left(&self) -> usize {
        self.rest().len()
    }

    /// The next byte, even if it is a space.
    #[inline(always)]
    pub(super) fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.position).copied()
    }

    /// Moves past the byte that [`Self::peek`] has shown.
    #[inline(always)]
    pub(super) fn take_any(&mut self) {
        self.position += 1;
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        let bytes = self.source.as_bytes();
        bytes.get(self.position..).unwrap_or_default()
    }

    /// A part of the source. Empty unless it starts and ends between characters.
    #[inline(always)]
    pub(super) fn part(&self, range: Range<usize>) -> &'a str {
        self.source.get(range).unwrap_or_default()
    }

    #[cold]
    fn expected(self, what: impl Display) -> Error {
        let found = match self.peek() {
            Some(_) => "",
            None => ", found EOF",
        };
        Error::at(self.position, format_args!("expected {what}{found}"))
    }

    /// For a value of another sort. If it is none at all, that is the fault.
    #[cold]
    fn invalid_type(mut self, expected: &str) -> Error {
        let start = self.next_position();
        match self.skip() {
            Ok(_) => Error::at(start, format_args!("invalid type: expected {expected}")),
            Err(error) => error,
        }
    }

    /// Whether the next token starts with `byte`. The API server writes no space before it.
    #[inline(always)]
    fn is_at(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) || {
            self.next_position();
            self.peek() == Some(byte)
        }
    }

    /// Moves past `byte` if it comes next.
    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let is_there = self.is_at(byte);
        if is_there {
            self.take_any();
        }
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
    #[inline(always)]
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

    /// Moves past the colon behind a key.
    #[inline(always)]
    pub(super) fn colon(&mut self) -> Result<(), Error> {
        if self.take(b':') {
            Ok(())
        } else {
            Err(self.expected("`:`"))
        }
    }

    /// If a text with no escape comes next, moves past it and returns what is in its quotes.
    #[inline(always)]
    pub(super) fn plain_text(&mut self) -> Option<Range<usize>> {
        if !self.is_at(b'"') {
            return None;
        }
        let (bytes, start) = (self.source.as_bytes(), self.position + 1);
        let end = scan::plain_end(bytes, start);
        if bytes.get(end) != Some(&b'"') {
            return None;
        }
        self.position = end + 1;
        Some(start..end)
    }

    /// Borrowed, unless it has an escape.
    #[inline(always)]
    pub fn text(&mut self) -> Result<Cow<'a, str>, Error> {
        if let Some(range) = self.plain_text() {
            return Ok(Cow::Borrowed(self.part(range)));
        }
        let (text, end) = self.escaped_text()?;
        self.position = end;
        Ok(Cow::Owned(text))
    }

    /// The text that comes next, and its end.
    #[cold]
    fn escaped_text(self) -> Result<(String, usize), Error> {
        if self.peek() != Some(b'"') {
            return Err(self.invalid_type("text"));
        }
        let quoted = self.part(self.position..self.source.len());
        let mut values = serde_json::Deserializer::from_str(quoted).into_iter();
        let text = values.next().ok_or_else(|| self.expected("text"))?;
        let text = text.map_err(|error| Error::of_token(self.position, &error))?;
        Ok((text, self.position + values.byte_offset()))
    }

    /// A number, a boolean or a null.
    #[inline(always)]
    pub(super) fn literal(&mut self) -> Result<Value<'static>, Error> {
        self.next_position();
        let (value, length) = match self.rest() {
            [b'n', b'u', b'l', b'l', ..] => (Value::Null, 4),
            [b't', b'r', b'u', b'e', ..] => (Value::Bool(true), 4),
            [b'f', b'a', b'l', b's', b'e', ..] => (Value::Bool(false), 5),
            rest => match small_integer(rest) {
                Some((number, length)) => (Value::Integer(number), length),
                None => self.any_number()?,
            },
        };
        self.position += length;
        Ok(value)
    }

    /// The number that comes next, and its length.
    #[cold]
    fn any_number(self) -> Result<(Value<'static>, usize), Error> {
        let is_in_number = |byte: &&u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
        let length = self.rest().iter().take_while(is_in_number).count();
        if length == 0 {
            return Err(self.expected("value"));
        }
        let text = self.part(self.position..self.position + length);
        let number: serde_json::Number =
            serde_json::from_str(text).map_err(|error| Error::of_token(self.position, &error))?;
        let float = || Value::Float(number.as_f64().unwrap_or_default());
        Ok((number.as_i64().map_or_else(float, Value::Integer), length))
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
        Ok(self.part(start..self.position))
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
            let key = self.text()?;
            self.colon()?;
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

/// The value and the length of the number that `bytes` start with, if that is only some digits.
#[inline(always)]
fn small_integer(bytes: &[u8]) -> Option<(i64, usize)> {
    let mut number = 0;
    // No number of 18 digits overflows.
    for (length, byte) in bytes.iter().enumerate().take(18) {
        match byte {
            b'0'..=b'9' if length == 0 || number > 0 => {
                number = number * 10 + i64::from(byte - b'0')
            }
            b',' | b'}' | b']' if length > 0 => return Some((number, length)),
            _ => break,
        }
    }
    None
}
