//! Tells which files a GitRepository passes on. See `reconcileArtifact` and `reconcileInclude` in
//! internal/controller/gitrepository_controller.go of fluxcd/source-controller.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::Value;

use crate::render::{
    index::Lookup,
    repository::Repository,
    values::{is_true, items, text, texts},
};

pub(super) struct Artifact<'a> {
    repository: &'a Repository,
    /// The patterns of `spec.ignore` come after those of `.sourceignore`, and so overrule them.
    ignore: Gitignore,
    /// If there are any, only these folders are checked out.
    sparse: Vec<PathBuf>,
    /// The artifact may have files that the checkout lacks.
    pub doubt: Option<&'static str>,
}

impl<'a> Artifact<'a> {
    pub fn of(reference: &Value, lookup: &Lookup<'a>) -> Self {
        let top = lookup.repository.top();
        let source = lookup.source(reference).unwrap_or(&Value::Null);
        let mut ignore = GitignoreBuilder::new(top);
        for line in text(source, "/spec/ignore").lines() {
            // Flux too takes a malformed pattern to match nothing.
            let _ = ignore.add_line(None, line);
        }
        let sparse = texts(source, "/spec/sparseCheckout").into_iter();
        let has_more = !items(source, "/spec/include").is_empty()
            || is_true(source, "/spec/recurseSubmodules");
        Self {
            repository: lookup.repository,
            ignore: ignore.build().unwrap_or_else(|_| Gitignore::empty()),
            sparse: sparse
                .map(|folder| top.join(folder.trim_start_matches('/')))
                .collect(),
            doubt: has_more.then_some("its GitRepository includes other repositories"),
        }
    }

    pub fn has(&self, file: &Path) -> bool {
        if !self.sparse.is_empty() && !self.sparse.iter().any(|it| file.starts_with(it)) {
            return false;
        }
        let Ok(inside) = file.strip_prefix(self.repository.top()) else {
            return true;
        };
        let verdict = self.ignore.matched_path_or_any_parents(inside, false);
        verdict.is_whitelist() || verdict.is_none() && !self.repository.is_ignored_by_flux(file)
    }
}
