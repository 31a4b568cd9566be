//! Changes some values of a file, and leaves every other byte as it is.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    os::unix::fs::{MetadataExt, fchown},
    path::Path,
};

use super::{bundle::Part, files};
use crate::{
    document::{MAX_NODES_IN_OBJECT, Node, stream},
    finding::remedy::SafeEdit,
    report::Replacement,
};

/// The positions of values that stand in more than one place of a document, through YAML's aliases.
pub fn shared_positions(root: Node<'_>) -> HashSet<usize> {
    let (mut seen, mut shared) = (HashSet::new(), HashSet::new());
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        pending.extend(node.children());
        if !node.is_container() && !seen.insert(node.span().start) {
            shared.insert(node.span().start);
        }
    }
    shared
}

/// Whether YAML reads the text as that text, without quotes.
fn is_plain(text: &str) -> bool {
    let document = stream::split(text)
        .first()
        .map(|chunk| chunk.parse(MAX_NODES_IN_OBJECT));
    matches!(document, Some(Ok(document)) if document.root().as_str() == Some(text))
}

/// Returns None unless the file spells the value out, bare or in quotes, with no escape in it.
fn replacement(part: &Part<'_>, node: Node<'_>, new: &str) -> Option<Replacement> {
    let (old, span) = (node.as_str()?, node.span());
    let is_name = |text: &str| {
        text.bytes()
            .all(|b| b.is_ascii_alphanumeric() || matches!(b, b'.' | b'/' | b'-'))
    };
    let written = part
        .chunk
        .text
        .get(span.clone())
        .filter(|_| is_name(old) && is_name(new))?;
    let (start, text) = if written == old && is_plain(new) {
        (span.start, new.to_owned())
    } else if written == old {
        (span.start, format!("\"{new}\""))
    } else if written == format!("\"{old}\"") || written == format!("'{old}'") {
        (span.start + 1, new.to_owned())
    } else {
        return None;
    };
    let start = part.chunk.offset + start;
    let at = part.source.locate(start);
    Some(Replacement {
        bytes: start..start + old.len(),
        line: at.line,
        column: at.column,
        text,
    })
}

/// Returns all the edit's replacements, or none. `shared` is from [`shared_positions`].
pub fn replacements(
    part: &Part<'_>,
    edit: &SafeEdit<'_>,
    shared: &HashSet<usize>,
) -> Vec<Replacement> {
    let each = edit.values.iter().map(|(node, new)| {
        replacement(part, *node, new).filter(|_| !shared.contains(&node.span().start))
    });
    each.collect::<Option<_>>().unwrap_or_default()
}

/// Sorts the replacements, and drops those that two clusters would make differently.
pub fn agreed(mut replacements: Vec<&Replacement>) -> Vec<&Replacement> {
    replacements.sort_by_key(|it| (it.bytes.start, &it.text));
    replacements.dedup();
    let places = replacements.chunk_by(|a, b| a.bytes.start == b.bytes.start);
    places
        .filter(|place| place.len() == 1)
        .map(|place| place[0])
        .collect()
}

/// The text after the replacements, which are sorted.
pub fn apply(text: &str, replacements: &[&Replacement]) -> String {
    let mut edited = String::with_capacity(text.len());
    let mut done = 0;
    for replacement in replacements {
        if let Some(between) = text.get(done..replacement.bytes.start) {
            edited += between;
            edited += &replacement.text;
            done = replacement.bytes.end;
        }
    }
    edited + text.get(done..).unwrap_or_default()
}

/// Replaces the file at one stroke, if its text is still `old`. It keeps its owner, its permissions
/// and its byte order mark, and a link to it stays a link.
pub fn write(path: &Path, old: &str, new: &str) -> io::Result<()> {
    let refuse = |cause| Err(io::Error::other(cause));
    let path = path.canonicalize()?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() {
        return refuse("it is no file");
    } else if metadata.permissions().readonly() {
        return refuse("it is read-only");
    } else if metadata.nlink() > 1 {
        return refuse("it has a second hard link, which would keep the old text");
    }
    let Ok(now) = String::from_utf8(files::read_bytes(&path)?) else {
        return refuse("it is not UTF-8");
    };
    let text = now.trim_start_matches('\u{feff}');
    // It was reached through a second symbolic link.
    if text == new {
        return Ok(());
    } else if text != old {
        return refuse("it has changed since it was read, or its lines end in CR alone");
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    write!(file, "{}{new}", &now[..now.len() - text.len()])?;
    if fchown(&file, Some(metadata.uid()), Some(metadata.gid())).is_err() {
        return refuse("it would lose its owner or its group");
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
