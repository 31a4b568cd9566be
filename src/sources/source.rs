//! The text of one file, and the way from a position in it to a line and a column.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use crate::{
    catalog::CRD,
    document::{Document, MAX_NODES_IN_FILE_DOCUMENT, stream},
    report::{Location, text},
};

/// How much of a long line is shown on either side of a place.
const EXCERPT_BYTES: usize = 100;
/// The characters are counted once for each stretch of so many bytes, as a line can be the whole file.
const STRETCH_BYTES: usize = 1024;
/// The names that kustomize looks for in a folder.
pub const KUSTOMIZATION_FILES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub struct Source {
    pub name: String,
    pub text: String,
    /// A file that was found in a folder may not be a manifest at all.
    pub is_found: bool,
    /// Only the output of kustomize or Helm has a provenance.
    pub provenance: Option<Provenance>,
    lines: OnceLock<Lines>,
    documents: OnceLock<Vec<(usize, Document)>>,
    mentions_crd: OnceLock<bool>,
}

/// What a rendering was made of.
#[derive(Clone)]
pub struct Provenance {
    /// A value whose own place is unknown is reported at the overlay or the release.
    pub stand_in: Location,
    /// What kustomize read, from the overlay down to the bases.
    pub layers: Vec<Arc<Source>>,
    /// A local chart's files, each with its path inside the chart.
    pub templates: Vec<(String, Arc<Source>)>,
}

struct Lines {
    starts: Vec<usize>,
    /// How many characters come before each stretch.
    characters: Vec<usize>,
    /// This is the position of the last character that is not white space.
    end: usize,
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .filter(|byte| !(0x80..0xc0).contains(*byte))
        .count()
}

impl Lines {
    fn of(text: &str) -> Self {
        let mut lines = Self {
            starts: vec![0],
            characters: vec![0],
            end: text.trim_end().len(),
        };
        lines
            .starts
            .extend(text.match_indices('\n').map(|(at, _)| at + 1));
        let mut total = 0;
        for stretch in text.as_bytes().chunks(STRETCH_BYTES) {
            total += count_characters(stretch);
            lines.characters.push(total);
        }
        lines
    }

    fn characters_before(&self, text: &str, offset: usize) -> usize {
        let stretch = offset / STRETCH_BYTES;
        self.characters[stretch]
            + count_characters(&text.as_bytes()[stretch * STRETCH_BYTES..offset])
    }
}

impl Source {
    pub fn new(name: String, text: String, is_found: bool) -> Self {
        Self {
            name,
            text,
            is_found,
            provenance: None,
            lines: OnceLock::new(),
            documents: OnceLock::new(),
            mentions_crd: OnceLock::new(),
        }
    }

    /// The chart's folder, if this file is below its `subfolder`.
    pub fn chart_with(&self, subfolder: &str) -> Option<&Path> {
        if self.provenance.is_some() {
            return None;
        }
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

    /// Whether it is anywhere in a chart, whose templates may read and render it.
    pub fn is_in_chart(&self) -> bool {
        let file = std::path::absolute(&self.name).unwrap_or_default();
        file.ancestors()
            .any(|folder| folder.join("Chart.yaml").is_file())
    }

    pub fn is_kustomization(&self) -> bool {
        KUSTOMIZATION_FILES
            .iter()
            .any(|name| Path::new(&self.name).ends_with(name))
    }

    /// Returns the documents that parse, with their positions. They are cached, so use this for few files.
    pub fn documents(&self) -> &[(usize, Document)] {
        self.documents.get_or_init(|| {
            let chunks = stream::split(&self.text).into_iter();
            chunks
                .filter_map(|chunk| {
                    Some((chunk.offset, chunk.parse(MAX_NODES_IN_FILE_DOCUMENT).ok()?))
                })
                .collect()
        })
    }

    pub fn mentions_crd(&self) -> bool {
        *self
            .mentions_crd
            .get_or_init(|| self.text.contains(CRD.kind))
    }

    /// The place of the byte at `offset`, with the word there marked.
    pub fn locate(&self, offset: usize) -> Location {
        if let Some(provenance) = &self.provenance {
            return Location {
                is_stand_in: true,
                ..provenance.stand_in.clone()
            };
        }
        let text = self.text.as_str();
        let lines = self.lines.get_or_init(|| Lines::of(text));
        // An error at the very end belongs to the last line that has something.
        let offset = text.floor_char_boundary(offset.min(lines.end));
        let line = lines.starts.partition_point(|start| *start <= offset);
        let start = lines.starts[line - 1];

        let excerpt_start =
            text.ceil_char_boundary(offset.saturating_sub(EXCERPT_BYTES).max(start));
        let excerpt_end = text.floor_char_boundary(offset + EXCERPT_BYTES);
        let before = printable(&text[excerpt_start..offset]);
        let after = printable(text[offset..excerpt_end].lines().next().unwrap_or_default());
        Location {
            file: self.name.clone(),
            line,
            column: lines.characters_before(text, offset) - lines.characters_before(text, start)
                + 1,
            is_stand_in: false,
            marked: (before.len(), before.len() + first_word_length(&after)),
            excerpt: before + &after,
        }
    }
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
