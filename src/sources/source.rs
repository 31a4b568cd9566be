//! The text of one file, and the way from a position in it to a line and a column.

use std::{path::Path, sync::OnceLock};

use crate::{
    catalog::CRD,
    report::{Location, text},
};

/// How much of a long line is shown on either side of a place.
const EXCERPT_BYTES: usize = 100;

/// One file of the input.
pub struct Source {
    pub name: String,
    pub text: String,
    /// Found in a folder, and so perhaps no manifest at all.
    pub is_found: bool,
    line_starts: OnceLock<Vec<usize>>,
    mentions_crd: OnceLock<bool>,
}

impl Source {
    /// Its lines are only counted once a place in it is asked for.
    pub fn new(name: String, text: String, is_found: bool) -> Self {
        Self {
            name,
            text,
            is_found,
            line_starts: OnceLock::new(),
            mentions_crd: OnceLock::new(),
        }
    }

    /// The chart's folder, if this file is below its `subfolder`.
    pub fn chart_with(&self, subfolder: &str) -> Option<&Path> {
        let folders = Path::new(&self.name)
            .ancestors()
            .filter(|folder| folder.ends_with(subfolder));
        folders
            .filter_map(Path::parent)
            .find(|chart| chart.join("Chart.yaml").exists())
    }

    /// Whether it was found among a chart's templates, which are no YAML until they are rendered.
    pub fn is_chart_template(&self) -> bool {
        self.is_found && self.chart_with("templates").is_some()
    }

    /// Whether it may have a CRD in it.
    pub fn mentions_crd(&self) -> bool {
        *self
            .mentions_crd
            .get_or_init(|| self.text.contains(CRD.kind))
    }

    /// The place of the byte at `offset`, with the word there marked.
    pub fn locate(&self, offset: usize) -> Location {
        let text = self.text.as_str();
        let starts = self.line_starts.get_or_init(|| line_starts(text));
        // An error at the very end belongs to the last line that has something.
        let offset = text.floor_char_boundary(offset.min(text.trim_end().len()));
        let line = starts.partition_point(|start| *start <= offset);
        let start = starts[line - 1];

        let excerpt_start =
            text.ceil_char_boundary(offset.saturating_sub(EXCERPT_BYTES).max(start));
        let excerpt_end = text.floor_char_boundary(offset + EXCERPT_BYTES);
        let before = printable(&text[excerpt_start..offset]);
        let after = printable(text[offset..excerpt_end].lines().next().unwrap_or_default());
        Location {
            file: self.name.clone(),
            line,
            column: text[start..offset].chars().count() + 1,
            marked: (before.len(), before.len() + first_word_length(&after)),
            excerpt: before + &after,
        }
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    let mut starts = vec![0];
    starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
    starts
}

fn printable(part: &str) -> String {
    text::escape(&part.trim_end_matches('\r').replace('\t', " "))
}

fn first_word_length(text: &str) -> usize {
    let end = match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].find(quote).map(|end| end + 2),
        _ => text.find([' ', ',', '}', ']']),
    };
    end.unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_counted_in_characters_and_its_word_is_marked() {
        let source = Source::new("a".into(), "x: 1\r\nü:\t'a b' # c\r\n\r\n".into(), false);
        let at = source.locate(source.text.find('\'').unwrap());
        assert_eq!(
            (at.line, at.column, at.excerpt.as_str()),
            (2, 4, "ü: 'a b' # c")
        );
        assert_eq!(&at.excerpt[at.marked.0..at.marked.1], "'a b'");
        assert_eq!(source.locate(usize::MAX).line, 2);
    }
}
