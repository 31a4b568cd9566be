//! Follows serde_json through a file, token by token, to tell where each value stands.

use std::ops::Range;

use super::json::Positions;

/// Checks nothing: serde_json has already read each token that it is asked for.
pub(super) struct Cursor<'a> {
    source: &'a [u8],
    position: usize,
}

impl<'a> Cursor<'a> {
    /// At the start of `source`.
    pub fn new(source: &'a str) -> Self {
        Self {
            source: source.as_bytes(),
            position: 0,
        }
    }

    fn peek(&self) -> Option<u8> {
        self.source.get(self.position).copied()
    }

    fn skip_while(&mut self, is_skipped: fn(u8) -> bool) {
        while self.peek().is_some_and(is_skipped) {
            self.position += 1;
        }
    }

    fn skip_text(&mut self) {
        self.position += 1;
        while let Some(byte) = self.peek() {
            self.position += if byte == b'\\' { 2 } else { 1 };
            if byte == b'"' {
                return;
            }
        }
    }
}

fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b':')
}

fn is_in_literal(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
}

impl Positions for Cursor<'_> {
    fn token(&mut self) -> Range<usize> {
        self.skip_while(is_separator);
        let start = self.position;
        match self.peek() {
            Some(b'"') => self.skip_text(),
            Some(byte) if is_in_literal(byte) => self.skip_while(is_in_literal),
            Some(_) => self.position += 1,
            None => {}
        }
        start..self.position
    }

    fn skip_value(&mut self) {
        let mut depth = 0_usize;
        loop {
            match self.source.get(self.token().start) {
                Some(b'{' | b'[') => depth += 1,
                Some(b'}' | b']') => depth = depth.saturating_sub(1),
                Some(_) => {}
                None => return,
            }
            if depth == 0 {
                return;
            }
        }
    }
}
