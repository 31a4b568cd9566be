//! Flux's `.sourceignore` files: see sourceignore/sourceignore.go in fluxcd/pkg.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use ignore::gitignore::Gitignore;
use parking_lot::Mutex;

#[derive(Default)]
pub(super) struct SourceIgnore(Mutex<HashMap<PathBuf, Gitignore>>);

impl SourceIgnore {
    /// Whether a list in one of the folders from `top` down to the file keeps it from Flux.
    pub fn covers(&self, top: &Path, file: &Path) -> bool {
        let folders = file.ancestors().skip(1);
        for folder in folders.take_while(|folder| folder.starts_with(top)) {
            let mut lists = self.0.lock();
            let patterns = lists
                .entry(folder.join(".sourceignore"))
                .or_insert_with_key(|list| match list.is_file() {
                    true => Gitignore::new(list).0,
                    false => Gitignore::empty(),
                });
            let verdict = patterns.matched_path_or_any_parents(file, false);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}
