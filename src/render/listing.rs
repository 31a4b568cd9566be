//! The files and folders that Git would track, and the patterns by which Argo CD picks among them.

use std::{collections::BTreeMap, path::Path};

use globset::{GlobBuilder, GlobMatcher};
use ignore::WalkBuilder;

/// What `*` matches in a pattern.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Star {
    /// It matches slashes too, as in gobwas/glob without separators and in Git's pathspecs.
    AnyText,
    /// It stops at a slash, as in Go's `path.Match`.
    InOneName,
    /// It stops at a slash, and `**` matches any folders, as in bmatcuk/doublestar.
    Doubled,
}

/// Returns None for a malformed pattern, which Argo CD takes to match nothing.
pub(super) fn matcher(pattern: &str, star: Star) -> Option<GlobMatcher> {
    let mut pattern = pattern.to_owned();
    while star != Star::Doubled && pattern.contains("**") {
        pattern = pattern.replace("**", "*");
    }
    let glob = GlobBuilder::new(&pattern)
        .literal_separator(star != Star::AnyText)
        .empty_alternates(true)
        .build();
    Some(glob.ok()?.compile_matcher())
}

/// Returns what comes before the first special character.
pub(super) fn literal_start(pattern: &str) -> &str {
    let mut pieces = pattern.split(['*', '?', '[', '{', '\\']);
    pieces.next().unwrap_or_default()
}

/// Each path starts from the root, and has whether it is a folder.
pub(super) struct Listing(BTreeMap<String, bool>);

impl Listing {
    pub fn of(root: &Path) -> Self {
        let walk = WalkBuilder::new(root)
            .standard_filters(false)
            .git_ignore(true)
            .filter_entry(|entry| entry.file_name() != ".git")
            .build();
        let paths = walk.flatten().skip(1).filter_map(|entry| {
            let path = entry.path().strip_prefix(root).ok()?.to_str()?;
            Some((path.to_owned(), entry.file_type()?.is_dir()))
        });
        Self(paths.collect())
    }

    pub fn files(&self, pattern: &str, star: Star) -> Vec<&str> {
        self.matching(pattern, star, false)
    }

    pub fn folders(&self, pattern: &str) -> Vec<&str> {
        self.matching(pattern, Star::InOneName, true)
    }

    fn matching(&self, pattern: &str, star: Star, wants_folders: bool) -> Vec<&str> {
        let Some(matcher) = matcher(pattern, star) else {
            return Vec::new();
        };
        let start = literal_start(pattern);
        self.0
            .range(start.to_owned()..)
            .take_while(|(path, _)| path.starts_with(start))
            .filter(|(path, is_folder)| **is_folder == wants_folders && matcher.is_match(path))
            .map(|(path, _)| path.as_str())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sort_of_pattern_matches_as_its_go_library_does() {
        for (pattern, star, path, expected) in [
            ("*.yaml", Star::AnyText, "a/b.yaml", true),
            ("**/b.yaml", Star::AnyText, "b.yaml", false),
            ("{a/*,[!x-z].y{a,}ml}", Star::AnyText, "b.yml", true),
            ("a/**", Star::InOneName, "a/b/c", false),
            ("a/**/c", Star::Doubled, "a/c", true),
            ("a/*", Star::Doubled, "a/b/c", false),
        ] {
            let is_match = matcher(pattern, star).unwrap().is_match(path);
            assert_eq!(is_match, expected, "{pattern} {path}");
        }
        assert!(matcher("[", Star::AnyText).is_none());
    }
}
