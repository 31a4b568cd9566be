//! Gives everything a relative URI and a region, since GitHub refuses a result without them.

use std::path::{Component, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::report::{HolderName, Location};

const NOT_IN_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub(super) struct Place {
    segments: Vec<String>,
    line: usize,
    /// The start column is inclusive and the end column exclusive.
    columns: (usize, usize),
    /// Whether the URI names a file that can be opened.
    pub is_in_checkout: bool,
}

impl Place {
    /// `cluster/GROUP/KIND/NAMESPACE/NAME`. It has no version, so that an upgrade does not move it.
    pub fn of_holder(holder: &HolderName) -> Self {
        let group = match holder.api_version.split_once('/') {
            Some((group, _)) => group,
            None => "core",
        };
        let mut segments = Vec::new();
        for part in [
            "cluster",
            group,
            &holder.kind,
            &holder.namespace,
            &holder.name,
        ] {
            if !matches!(part, "" | "." | "..") {
                segments.push(part.into());
            }
        }
        Self {
            segments,
            line: 1,
            columns: (1, 1),
            is_in_checkout: false,
        }
    }

    /// The URI is relative to `root`. A file that is not under `root` goes under `outside/`.
    pub fn in_file(location: &Location, root: &Path) -> Self {
        let (segments, is_in_checkout) = match location.file.as_str() {
            "<stdin>" => (vec!["stdin".into()], false),
            file => relative(Path::new(file), root),
        };
        let marked = location.excerpt.get(location.marked.0..location.marked.1);
        let column = location.column.max(1);
        Self {
            segments,
            line: location.line.max(1),
            columns: (column, column + marked.unwrap_or_default().chars().count()),
            is_in_checkout,
        }
    }

    /// As SARIF's `physicalLocation`.
    pub fn physical(&self) -> Value {
        let mut encoded = Vec::new();
        for segment in &self.segments {
            encoded.push(utf8_percent_encode(segment, NOT_IN_SEGMENT).to_string());
        }
        json!({
            "artifactLocation": {"uri": encoded.join("/")},
            "region": {
                "startLine": self.line, "startColumn": self.columns.0,
                "endLine": self.line, "endColumn": self.columns.1,
            },
        })
    }
}

/// The names along a path, with `.` and `..` resolved as far as they can be.
fn names(path: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => drop(names.pop()),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    names
}

/// The segments of a file's URI, and whether it is under `root`.
fn relative(file: &Path, root: &Path) -> (Vec<String>, bool) {
    match names(&root.join(file)).strip_prefix(names(root).as_slice()) {
        Some([]) => (vec![".".into()], false),
        Some(inside) => (inside.to_vec(), true),
        None => ([vec!["outside".into()], names(file)].concat(), false),
    }
}
