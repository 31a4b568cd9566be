//! Changes some values of a file, and leaves every other byte as it is.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    ops::Range,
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

/// None unless the file spells the value out, bare or in quotes, with no escape in it.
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

/// All that the edit takes, or nothing. `shared` is from [`shared_positions`].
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

/// Sorted. Those that two clusters would make differently are left out.
pub fn agreed(mut replacements: Vec<&Replacement>) -> Vec<&Replacement> {
    replacements.sort_by_key(|it| (it.bytes.start, &it.text));
    replacements.dedup();
    let places = replacements.chunk_by(|a, b| a.bytes.start == b.bytes.start);
    places
        .filter(|place| place.len() == 1)
        .map(|place| place[0])
        .collect()
}

/// The bytes of a file after the replacements, whose positions are in its decoded text.
///
/// Decoding keeps every ASCII character and makes none, so the nth of the text is the nth of the file.
pub fn apply(bytes: &[u8], text: &str, replacements: &[&Replacement]) -> Vec<u8> {
    let (width, low) = match bytes {
        [0xff, 0xfe, ..] => (2, 0),
        [0xfe, 0xff, ..] => (2, 1),
        _ => (1, 0),
    };
    let mut units = bytes.chunks(width);
    let mut edited = Vec::with_capacity(bytes.len());
    let mut done = 0;
    for Replacement {
        bytes: Range { start, end },
        text: new,
        ..
    } in replacements
    {
        let Some(between) = text.as_bytes().get(done..*start) else {
            continue;
        };
        let mut ascii_left = between.iter().filter(|byte| byte.is_ascii()).count();
        while ascii_left > 0
            && let Some(unit) = units.next()
        {
            let is_ascii = unit.iter().enumerate().all(|(at, byte)| {
                if at == low {
                    byte.is_ascii()
                } else {
                    *byte == 0
                }
            });
            ascii_left -= usize::from(is_ascii);
            edited.extend(unit);
        }
        units.by_ref().take(end - start).for_each(drop);
        for byte in new.bytes() {
            edited.extend((0..width).map(|at| if at == low { byte } else { 0 }));
        }
        done = *end;
    }
    edited.extend(units.flatten());
    edited
}

/// Replaces the file's content at one stroke, unless that is no longer `expected`. A link stays a link.
pub fn write_atomically(path: &Path, expected: &[u8], content: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(content)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    match files::read_bytes(&path)? {
        // It was reached through a second link.
        now if now == content => Ok(()),
        now if now != expected => Err(io::Error::other("it has changed since it was read")),
        _ => file.persist(&path).map(drop).map_err(|error| error.error),
    }
}
