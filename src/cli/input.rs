//! Reads files, folders and standard input as text, and finds places in them.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use anyhow::Context;
use rayon::prelude::*;

use crate::{
    catalog::{CRD, Kind},
    document::{MAX_NODES_IN_FILE_DOCUMENT, stream},
    report::{Location, formats::Gap, text},
};

const MAX_FILE_BYTES: u64 = 128 << 20;
/// How much of a long line is shown on either side of a place.
const EXCERPT_BYTES: usize = 100;

pub struct Source {
    pub name: String,
    pub text: String,
    /// Found in a folder, and so perhaps no manifest at all.
    pub is_found: bool,
    line_starts: OnceLock<Vec<usize>>,
}

/// Like kubectl: UTF-16 only with a byte order mark, and bytes that are no UTF-8 are replaced.
pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(
            &bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(unit)
                .collect::<Vec<_>>(),
        )
    };
    let mut text = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    if text.contains('\0') {
        return Err(io::Error::other(
            "it has NUL bytes: it is binary, UTF-32, or UTF-16 without a byte order mark; save it as UTF-8",
        ));
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(if text.contains('\n') {
        text
    } else {
        text.replace('\r', "\n")
    })
}

fn read(path: &Path) -> io::Result<String> {
    let too_large = || io::Error::other("it is larger than the limit of 128 MiB");
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        io::stdin()
            .lock()
            .take(MAX_FILE_BYTES + 1)
            .read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        let size = Some(file.metadata()?.len())
            .filter(|size| *size <= MAX_FILE_BYTES)
            .ok_or_else(too_large)?;
        bytes.reserve_exact(size as usize + 1);
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > MAX_FILE_BYTES {
        Err(too_large())
    } else {
        decode(bytes)
    }
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn unreadable(name: String, cause: &dyn std::fmt::Display) -> Gap {
    let location = Some(Location {
        file: name.clone(),
        ..Location::default()
    });
    Gap {
        what: name,
        cause: cause.to_string(),
        fix: String::new(),
        location,
    }
}

/// The files at `paths`, in a stable order, and those that cannot be read.
pub fn read_all(paths: &[PathBuf]) -> (Vec<Source>, Vec<Gap>) {
    let (mut files, mut gaps) = (Vec::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            files.push((path.clone(), false));
            continue;
        }
        let walk = walkdir::WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        for entry in walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        }) {
            let is_data = |path: &Path| {
                ["yaml", "yml", "json"].iter().any(|end| {
                    path.extension()
                        .is_some_and(|own| own.eq_ignore_ascii_case(end))
                })
            };
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_data(entry.path()) => {
                    files.push((entry.into_path(), true))
                }
                // A link back up leads to nothing new.
                Err(error) if error.loop_ancestor().is_none() => gaps.push(unreadable(
                    error.path().unwrap_or(path).display().to_string(),
                    &error,
                )),
                _ => {}
            }
        }
    }
    let mut seen = HashSet::new();
    files.retain(|(path, _)| seen.insert(path.clone()));
    let texts: Vec<io::Result<String>> = files.par_iter().map(|(path, _)| read(path)).collect();
    let mut sources = Vec::new();
    for ((path, is_found), text) in files.into_iter().zip(texts) {
        let name = if path == Path::new("-") {
            "<stdin>".into()
        } else {
            path.display().to_string()
        };
        match text {
            Ok(text) => sources.push(Source::new(name, text, is_found)),
            Err(error) => gaps.push(unreadable(name, &error)),
        }
    }
    (sources, gaps)
}

/// All CRDs at `paths`. One that went missing would give wrong verdicts, so any fault in these files is an error.
pub fn read_crds(paths: &[PathBuf]) -> anyhow::Result<Vec<Arc<Kind>>> {
    let (sources, gaps) = read_all(paths);
    if let Some(gap) = gaps.first() {
        anyhow::bail!("cannot read {}: {}", gap.what, gap.cause);
    }
    let mut crds = Vec::new();
    for source in sources.iter().filter(|source| {
        !source.is_chart_template() && (!source.is_found || source.text.contains(CRD.kind))
    }) {
        for chunk in stream::split(&source.text) {
            let document = chunk.parse(MAX_NODES_IN_FILE_DOCUMENT).map_err(|error| {
                anyhow::anyhow!(
                    "cannot read {}, line {}: {error}",
                    source.name,
                    source.locate(chunk.offset + error.offset).line
                )
            })?;
            let objects = stream::objects(&document)
                .into_iter()
                .filter(|object| object.kind == CRD.kind);
            crds.extend(
                objects
                    .filter_map(|object| Kind::from_crd(object.root, true))
                    .map(Arc::new),
            );
        }
    }
    Ok(crds)
}

impl Source {
    pub fn new(name: String, text: String, is_found: bool) -> Self {
        Self {
            name,
            text,
            is_found,
            line_starts: OnceLock::new(),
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

    pub fn is_chart_template(&self) -> bool {
        self.is_found && self.chart_with("templates").is_some()
    }

    pub fn locate(&self, offset: usize) -> Location {
        let text = self.text.as_str();
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0)
                .chain(text.match_indices('\n').map(|(at, _)| at + 1))
                .collect()
        });
        // An error at the very end belongs to the last line that has something.
        let offset = text.floor_char_boundary(offset.min(text.trim_end().len()));
        let line = starts.partition_point(|start| *start <= offset);
        let start = starts[line - 1];
        let before =
            &text[text.ceil_char_boundary(offset.saturating_sub(EXCERPT_BYTES).max(start))..offset];
        let after = text[offset..text.floor_char_boundary(offset + EXCERPT_BYTES)]
            .lines()
            .next()
            .unwrap_or_default();
        let show = |part: &str| text::escape(&part.trim_end_matches('\r').replace('\t', " "));
        let (before, after) = (show(before), show(after));
        let word = match after.chars().next() {
            Some(quote @ ('"' | '\'')) => after[1..].find(quote).map(|end| end + 2),
            _ => after.find([' ', ',', '}', ']']),
        };
        let marked = (before.len(), before.len() + word.unwrap_or(after.len()));
        Location {
            file: self.name.clone(),
            line,
            column: text[start..offset].chars().count() + 1,
            excerpt: before + &after,
            marked,
        }
    }
}
