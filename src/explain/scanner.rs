//! Finds what a log or an error says of missing APIs and fields. It keeps nothing else of the text.

use std::{collections::HashMap, sync::Arc};

use super::{
    logged_error::LoggedError,
    wordings::{Context, Wordings},
};

/// A longer line is read in pieces.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
/// Each piece repeats this much of the one before, which is more than any error takes.
const OVERLAP_BYTES: usize = 16 << 10;
pub const MAX_LOGGED_ERRORS: usize = 500;

/// Takes a log of any size in pieces, in bounded memory.
#[derive(Clone)]
pub struct Scanner {
    wordings: Arc<Wordings>,
    line: Vec<u8>,
    context: Context,
    /// Each error maps to its place in the log's order.
    logged_errors: HashMap<LoggedError, usize>,
    has_too_many: bool,
}

pub struct LoggedErrors {
    /// Each error is listed once, in the order of the log.
    pub list: Vec<LoggedError>,
    pub is_cut: bool,
}

impl Scanner {
    pub fn new() -> Result<Self, regex::Error> {
        Ok(Self {
            wordings: Arc::new(Wordings::new()?),
            line: Vec::new(),
            context: Context::default(),
            logged_errors: HashMap::new(),
            has_too_many: false,
        })
    }

    /// Takes the next bytes, which may end anywhere.
    pub fn feed(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                self.scan_line();
                self.line.clear();
            } else if self.line.len() > MAX_LINE_BYTES {
                self.scan_start_of_line();
            }
        }
    }

    pub fn finish(mut self) -> LoggedErrors {
        self.line.push(b'\n');
        self.scan_line();
        let mut list = Vec::from_iter(self.logged_errors);
        list.sort_by_key(|(_, place)| *place);
        LoggedErrors {
            list: list.into_iter().map(|(logged, _)| logged).collect(),
            is_cut: self.has_too_many,
        }
    }

    /// The piece ends between words, since a name that is cut short would be another name.
    fn scan_start_of_line(&mut self) {
        let rest = self.line[self.line.len() - OVERLAP_BYTES..].to_vec();
        let in_last_word = rest
            .iter()
            .rev()
            .take_while(|byte| !matches!(byte, b' ' | b'"'));
        self.line.truncate(self.line.len() - in_last_word.count());
        self.scan_line();
        self.line = rest;
    }

    fn scan_line(&mut self) {
        for logged in self.wordings.errors_in(&self.line, &mut self.context) {
            let place = self.logged_errors.len();
            if place < MAX_LOGGED_ERRORS {
                self.logged_errors.entry(logged).or_insert(place);
            } else {
                self.has_too_many |= !self.logged_errors.contains_key(&logged);
            }
        }
    }
}
