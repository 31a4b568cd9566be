//! Finds a repository's config file, and tells which snapshots it gives each folder.

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::{judge::Config, sources::files};

const CONFIG_FILE: &str = ".gvkguard.yaml";

/// Finds the nearest config file at or above `start`, up to the root of its repository. Outside any repository, only
/// that folder and the working directory count, so that a stray file far above has no effect.
pub fn find_config(start: &Path) -> Option<PathBuf> {
    let here = Path::new(".").canonicalize().ok()?;
    let start = start.canonicalize().unwrap_or_else(|_| here.clone());
    let root = files::checkout_of(&start);
    let top = root.unwrap_or(if start.starts_with(&here) {
        &here
    } else {
        &start
    });
    let folders = start
        .ancestors()
        .take_while(|folder| folder.starts_with(top));
    let file = folders
        .map(|folder| folder.join(CONFIG_FILE))
        .find(|file| file.is_file())?;
    Some(file.strip_prefix(&here).unwrap_or(&file).into())
}

/// The folders that have snapshots of their own.
#[derive(Default)]
pub struct Folders(Vec<(PathBuf, PathBuf)>);

impl Folders {
    /// The paths in the config file start from its own folder.
    pub fn new(config: &Config, file: &Path) -> anyhow::Result<Self> {
        let mut folders = Vec::new();
        for (folder, snapshots) in &config.repository.snapshots {
            let whole = file.with_file_name(".").join(folder).canonicalize();
            let whole = whole.with_context(|| {
                format!(
                    "{}: check.snapshots names the folder {folder:?}",
                    file.display()
                )
            })?;
            folders.push((whole, file.with_file_name("").join(snapshots)));
        }
        Ok(Self(folders))
    }

    /// Returns the snapshots of the innermost folder that the path is in, or None where the flags decide.
    pub fn snapshots_for(&self, path: &Path) -> Option<&Path> {
        if self.0.is_empty() {
            return None;
        }
        // A folder of the base may be gone from the checkout.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let around = self.0.iter().filter(|(folder, _)| path.starts_with(folder));
        Some(
            &around
                .max_by_key(|(folder, _)| folder.components().count())?
                .1,
        )
    }

    /// Lists each value that [`Self::snapshots_for`] can return, with None last.
    pub fn choices(&self) -> Vec<Option<&Path>> {
        let mut choices: Vec<_> = self
            .0
            .iter()
            .map(|(_, snapshots)| Some(snapshots.as_path()))
            .collect();
        choices.sort();
        choices.dedup();
        choices.push(None);
        choices
    }
}
