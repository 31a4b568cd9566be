//! Reads files, folders and standard input as text.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Context;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::{Source, bundle::Bundle};
use crate::{
    catalog::Kind,
    document::encoding::decoded,
    formats::snapshot::Snapshot,
    report::{Gap, coverage::Skipped},
};

/// What standard input is called in a report.
pub const STANDARD_INPUT: &str = "<stdin>";
/// The limit applies to a file, and to what a renderer prints.
pub const MAX_FILE_BYTES: u64 = 128 << 20;

/// The text of a manifest file, as kubectl reads it.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let text = io::read_to_string(decoded(bytes))?;
    if text.contains('\0') {
        return Err(io::Error::other(
            "it has NUL bytes: it is binary, UTF-32, or UTF-16 without a byte order mark; save it as UTF-8",
        ));
    }
    Ok(if text.contains('\n') {
        text
    } else {
        text.replace('\r', "\n")
    })
}

fn within_limit(bytes: u64) -> io::Result<usize> {
    if bytes > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than the limit of 128 MiB"));
    }
    Ok(bytes as usize)
}

/// The root of the Git checkout that an absolute path is in.
pub fn checkout_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

fn read(path: &Path) -> io::Result<String> {
    decode(&read_bytes(path)?)
}

/// One file as it is, or `-` for standard input.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if is_standard_input(path) {
        io::stdin()
            .lock()
            .take(MAX_FILE_BYTES + 1)
            .read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.reserve_exact(within_limit(file.metadata()?.len())? + 1);
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    within_limit(bytes.len() as u64)?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_snapshot(path: &Path) -> anyhow::Result<Snapshot> {
    Snapshot::parse(&read_text(path)?)
        .map_err(anyhow::Error::msg)
        .with_context(|| path.display().to_string())
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn is_data_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"]
        .iter()
        .any(|end| extension.eq_ignore_ascii_case(end))
}

fn is_program(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension == "jsonnet" || extension == "gotmpl" && path.to_string_lossy().contains("helmfile")
}

#[derive(Default)]
pub struct Input {
    pub sources: Vec<Source>,
    /// What cannot be read.
    pub gaps: Vec<Gap>,
    /// These files cannot be read, and would not be manifests.
    pub skipped: Vec<Skipped>,
    /// Jsonnet programs and the templates of helmfile are noted, but not read.
    pub programs: Vec<PathBuf>,
}

impl Input {
    /// The YAML and JSON files below a folder.
    fn files_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
            match entry {
                Ok(entry) if !entry.file_type().is_file() => {}
                Ok(entry) if is_data_file(entry.path()) => files.push(entry.into_path()),
                Ok(entry) if is_program(entry.path()) => self.programs.push(entry.into_path()),
                // A link back up leads to nothing new.
                Err(error) if error.loop_ancestor().is_none() => {
                    let path = error.path().unwrap_or(folder);
                    let name = path.display().to_string();
                    if path.is_symlink() && !path.exists() && !is_data_file(path) {
                        self.skipped
                            .push(Skipped::file(&name, "it is a link to nothing"));
                    } else {
                        self.gaps.push(Gap::unreadable_file(name, &error));
                    }
                }
                _ => {}
            }
        }
        files
    }
}

/// The files at `paths`, in a stable order.
pub fn read_all(paths: &[PathBuf]) -> Input {
    let (mut files, mut input) = (Vec::new(), Input::default());
    for path in paths {
        if path.is_dir() {
            files.extend(input.files_in(path).into_iter().map(|file| (file, true)));
        } else {
            files.push((path.clone(), false));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|(path, _)| seen.insert(path.clone()));

    let texts: Vec<io::Result<String>> = files.par_iter().map(|(path, _)| read(path)).collect();
    for ((path, is_found), text) in files.into_iter().zip(texts) {
        let name = if is_standard_input(&path) {
            STANDARD_INPUT.into()
        } else {
            path.display().to_string()
        };
        match text {
            Ok(text) => input.sources.push(Source::new(name, text, is_found)),
            Err(error) => input.gaps.push(Gap::unreadable_file(name, &error)),
        }
    }
    input
}

/// All CRDs at `paths`. One that went missing would give wrong verdicts, so any fault in these
/// files is an error.
pub fn read_crds(paths: &[PathBuf]) -> anyhow::Result<Vec<Arc<Kind>>> {
    let sources = read_without_gaps(paths)?;
    let bundle = Bundle::survey(&sources);
    bundle.ensure_no_crd_is_lost()?;
    Ok(bundle.kinds())
}

/// The files at `paths`, or an error if one cannot be read.
pub fn read_without_gaps(paths: &[PathBuf]) -> anyhow::Result<Vec<Source>> {
    let Input { sources, gaps, .. } = read_all(paths);
    if let Some(gap) = gaps.first() {
        anyhow::bail!("cannot read {}: {}", gap.what, gap.cause);
    }
    Ok(sources)
}
