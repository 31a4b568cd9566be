//! Withholds the edit of an object's own `apiVersion` if a patch picks the object by that.
//!
//! kustomize would pass over such a patch without a word, or fail on it.

use std::{
    cell::OnceCell,
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use crate::{
    api::split_api_version,
    report::output::Report,
    sources::{Source, ends_with_key, files},
};

/// The files around the input, which are read only if such an edit comes up.
pub(super) struct Surroundings<'a> {
    paths: &'a [PathBuf],
    /// Each with whether it is in the input, and so gets the same edits.
    files: OnceCell<Vec<(Source, bool)>>,
}

/// The checkout that the path is in. Outside Git, the working directory or else the path's folder.
fn top_of(path: &Path) -> Option<PathBuf> {
    let (path, here) = (
        path.canonicalize().ok()?,
        Path::new(".").canonicalize().ok()?,
    );
    let root = files::checkout_of(&path);
    let below_here = path.starts_with(&here).then_some(here.as_path());
    Some(
        root.or(below_here)
            .or(path.ancestors().find(|it| it.is_dir()))?
            .into(),
    )
}

/// Whether the text has `version: VERSION`, as the target of a patch or a replacement has.
fn selects_version(text: &str, version: &str) -> bool {
    text.match_indices(version)
        .any(|(at, _)| ends_with_key(&text[..at], "version"))
}

impl<'a> Surroundings<'a> {
    /// Those of the paths that the user named.
    pub fn of(paths: &'a [PathBuf]) -> Self {
        Self {
            paths,
            files: OnceCell::new(),
        }
    }

    fn files(&self) -> &[(Source, bool)] {
        self.files.get_or_init(|| {
            let named: HashSet<PathBuf> = self
                .paths
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .collect();
            let tops: HashSet<PathBuf> = named.iter().filter_map(|path| top_of(path)).collect();
            let mut sources = files::read_all(&Vec::from_iter(tops)).sources;
            if !sources.iter().any(|source| source.may_have_patches()) {
                sources.clear();
            }
            let with_place = |source: Source| {
                let is_in_input = Path::new(&source.name)
                    .ancestors()
                    .any(|path| named.contains(path));
                (source, is_in_input)
            };
            sources.into_iter().map(with_place).collect()
        })
    }

    fn may_pick(&self, api_version: &str, kind: &str) -> bool {
        let (_, version) = split_api_version(api_version);
        self.files().iter().any(|(source, is_in_input)| {
            let (text, has_patches) = (source.text.as_str(), source.may_have_patches());
            selects_version(text, version) && (has_patches || text.contains(kind))
                || text.contains(api_version) && (has_patches || !is_in_input)
        })
    }

    /// Takes those edits out of the report, and says so.
    pub fn withhold_edits(&self, report: &mut Report) {
        let mut verdicts = HashMap::new();
        let own_types = report
            .entries
            .iter_mut()
            .filter(|entry| entry.path == "apiVersion" && !entry.replacements.is_empty());
        for entry in own_types {
            let (api_version, kind) = (&entry.holder.api_version, &entry.holder.kind);
            let key = (api_version.clone(), kind.clone());
            if *verdicts
                .entry(key)
                .or_insert_with(|| self.may_pick(api_version, kind))
            {
                entry.replacements.clear();
                entry.fix +=
                    " A patch may pick this object by its version, so change both by hand.";
            }
        }
    }
}
