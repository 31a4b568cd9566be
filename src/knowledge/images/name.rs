//! The name of an image, and the release numbers in its tag.

use serde::Deserialize;

use crate::api::release::{Numbers, release_numbers};

pub const LATEST: &str = "latest";

/// An image's name, without its digest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image<'a> {
    repository: &'a str,
    /// The tag is empty if the image has only a digest.
    pub tag: &'a str,
}

impl<'a> Image<'a> {
    /// Any text is the name of some image.
    pub fn parse(name: &'a str) -> Self {
        let (name, default_tag) = match name.split_once('@') {
            Some((name, _)) => (name, ""),
            None => (name, LATEST),
        };
        match name.rsplit_once(':') {
            // A colon before the last slash is a registry's port.
            Some((repository, tag)) if !tag.contains('/') => Self { repository, tag },
            _ => Self {
                repository: name,
                tag: default_tag,
            },
        }
    }

    /// The keys under which a rule for this image may be indexed: see [`index_key`].
    pub fn index_keys(self) -> [&'a str; 2] {
        let mut parts = self.repository.rsplit('/');
        [
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or_default(),
        ]
    }

    /// Whether it is from that repository, under any registry or mirror prefix. The last part of
    /// `pattern` may end in `*`.
    pub fn is_from(self, pattern: &str) -> bool {
        let (folder, name) = split_last(self.repository);
        let (wanted_folder, wanted_name) = split_last(pattern);
        let is_named = match wanted_name.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == wanted_name,
        };
        // Docker Hub keeps images with a one-part name in library/.
        let is_official = wanted_folder == "library" && (folder.is_empty() || is_registry(folder));
        is_named
            && (wanted_folder.is_empty() || is_official || ends_with_parts(folder, wanted_folder))
    }
}

/// The first and the last release that a tag may stand for. `2.16` and `v2` float.
pub fn releases_of_tag(tag: &str) -> Option<(Numbers, Numbers)> {
    // A longer number alone is a date or the count of a build.
    match tag.trim_start_matches('v').parse::<u8>() {
        Ok(major) => Some(([major.into(), 0, 0], [major.into(), u32::MAX, u32::MAX])),
        Err(_) => release_numbers(tag, 0).zip(release_numbers(tag, u32::MAX)),
    }
}

fn split_last(repository: &str) -> (&str, &str) {
    repository.rsplit_once('/').unwrap_or(("", repository))
}

fn is_registry(folder: &str) -> bool {
    !folder.contains('/') && (folder.contains(['.', ':']) || folder == "localhost")
}

fn ends_with_parts(path: &str, end: &str) -> bool {
    path.strip_suffix(end)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// The last part of a repository's pattern that has no `*`.
pub fn index_key(pattern: &str) -> &str {
    match split_last(pattern) {
        (folder, name) if name.ends_with('*') => split_last(folder).1,
        (_, name) => name,
    }
}

/// A closed range of releases, written `1.2.0 to 1.4`. An end without a patch number includes them all.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Releases {
    pub text: String,
    pub first: Numbers,
    pub last: Numbers,
}

impl Releases {
    pub fn include(&self, release: Numbers) -> bool {
        (self.first..=self.last).contains(&release)
    }

    /// Its two ends, as they are written.
    pub fn ends(&self) -> (&str, &str) {
        self.text
            .split_once(" to ")
            .unwrap_or((&self.text, &self.text))
    }
}

impl TryFrom<String> for Releases {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (first, last) = text.split_once(" to ").unwrap_or((&text, &text));
        match (release_numbers(first, 0), release_numbers(last, u32::MAX)) {
            (Some(first), Some(last)) if first <= last => Ok(Self { text, first, last }),
            _ => Err(format!(
                "{text:?} is not a release, or a range such as \"1.2.0 to 1.4\""
            )),
        }
    }
}
