//! What a run of `check` saw, and what it passed over.

use std::collections::BTreeSet;

use super::{HolderName, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Sort {
    File,
    Chart,
    Kustomization,
    /// A HelmRelease of Flux, an Application of Argo CD, a helmfile, or anything else that makes releases.
    Release,
    Jsonnet,
    /// It cannot be checked, and a pull request has not made it so.
    Standing,
}

/// Something that was not checked, through no fault of its own. All of it is raw text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Skipped {
    pub sort: Sort,
    pub what: String,
    pub cause: String,
}

impl Skipped {
    pub fn file(name: &str, cause: &str) -> Self {
        Self {
            sort: Sort::File,
            what: name.into(),
            cause: cause.into(),
        }
    }

    fn line(&self) -> String {
        text::escape(&format!(
            "Passed over {}: {}.",
            self.what,
            self.cause.trim_end_matches('.')
        ))
    }
}

/// An object whose own API is neither known to be served nor known not to be.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UncheckedObject {
    /// What has it: a file, or what it was rendered from.
    pub source: String,
    /// The offset tells apart objects of the same name in one source.
    pub offset: usize,
    pub name: HolderName,
}

/// How much of the input was checked.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// This counts the files that were read without rendering.
    pub files: usize,
    /// How many kustomizations and charts were rendered. None without `--render`.
    pub renderings: Option<usize>,
    pub skipped: BTreeSet<Skipped>,
    pub unchecked: BTreeSet<UncheckedObject>,
    /// How many findings the base has too, which are not reported. None without `--base`.
    pub standing: Option<usize>,
    /// Whether each skipped file and unchecked object is named.
    pub is_listed: bool,
}

impl Coverage {
    pub fn absorb(&mut self, part: Self) {
        self.files += part.files;
        if let Some(renderings) = part.renderings {
            *self.renderings.get_or_insert_default() += renderings;
        }
        if let Some(standing) = part.standing {
            *self.standing.get_or_insert_default() += standing;
        }
        self.skipped.extend(part.skipped);
        self.unchecked.extend(part.unchecked);
    }

    pub fn count(&self, sort: Sort) -> usize {
        self.skipped
            .iter()
            .filter(|skipped| skipped.sort == sort)
            .count()
    }

    /// Whether `--render` was asked for, and could not render all.
    pub fn has_unrendered(&self) -> bool {
        self.renderings.is_some() && self.count(Sort::File) < self.skipped.len()
    }

    /// Words that follow the number of objects.
    pub(super) fn extent(&self) -> String {
        let mut extent = format!(" in {}", text::count(self.files, "file"));
        if let Some(renderings) = self.renderings {
            extent += &format!(" and {}", text::count(renderings, "rendering"));
        }
        if let skipped @ 1.. = self.count(Sort::File) {
            extent += &format!(
                " (skipped {} without manifests)",
                text::count(skipped, "file")
            );
        }
        extent
    }

    /// A sentence on the findings that are not new. Empty if there are none.
    pub(super) fn left_out(&self) -> String {
        match self.standing {
            Some(number @ 1..) => {
                format!(
                    "Not shown: {} that the base has too.",
                    text::count(number, "finding")
                )
            }
            _ => String::new(),
        }
    }

    /// A sentence on what went unseen. Empty if nothing did.
    pub(super) fn shortfall(&self) -> String {
        let mut parts = Vec::new();
        if !self.unchecked.is_empty() {
            parts.push(format!(
                "{} of groups that are not known",
                text::count(self.unchecked.len(), "object")
            ));
        }
        for (sort, noun) in [
            (Sort::Chart, "chart"),
            (Sort::Kustomization, "kustomization"),
            (Sort::Release, "release"),
            (Sort::Jsonnet, "Jsonnet file"),
        ] {
            if let number @ 1.. = self.count(sort) {
                parts.push(text::count(number, &format!("unrendered {noun}")));
            }
        }
        if let number @ 1.. = self.count(Sort::Standing) {
            parts.push(text::count(number, "item") + " that the base fails on too");
        }
        let hint = match (self.is_listed, self.renderings) {
            _ if parts.is_empty() => return String::new(),
            (true, _) => "",
            (false, None) if self.count(Sort::File) < self.skipped.len() => {
                " Pass --render, or --list-skipped to see them."
            }
            (false, _) => " --list-skipped names all.",
        };
        format!("NOT SEEN: {}.{hint}", parts.join(", "))
    }

    /// A line for each thing that `--render` could not render, and with `is_listed` for all the rest.
    pub fn lines(&self) -> Vec<String> {
        let is_told = |skipped: &&Skipped| {
            self.is_listed || self.renderings.is_some() && skipped.sort != Sort::File
        };
        let mut lines: Vec<String> = self
            .skipped
            .iter()
            .filter(is_told)
            .map(Skipped::line)
            .collect();
        for object in self.unchecked.iter().filter(|_| self.is_listed) {
            let (source, api_version) = (
                text::escape(&object.source),
                text::clean(&object.name.api_version),
            );
            lines.push(format!(
                "Did not check {} in {source}: whether {api_version} is served is not known.",
                object.name
            ));
        }
        lines
    }
}
