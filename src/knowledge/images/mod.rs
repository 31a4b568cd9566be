//! Which releases of a program need which APIs. `docs/adding-an-operator.md` explains each key.

mod conditions;
mod name;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::api::{Api, Glob, release::Numbers};
use conditions::Settings;
pub use conditions::{Condition, Pattern, Truth};
pub use name::{Image, Releases};
use name::{LATEST, releases_of_tag};
pub use table::{ImageTable, OperatorFile, Program, TableSays};

/// No registry takes a longer tag.
const MAX_TAG_BYTES: usize = 128;

/// APIs without which some releases do not work.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Need {
    pub releases: Releases,
    #[serde(default)]
    pub source: String,
    pub apis: Vec<Api>,
    #[serde(default)]
    pub when: Vec<Condition>,
    #[serde(default)]
    pub unless: Vec<Condition>,
    /// A need that the source left in doubt is unconfirmed, and only warns.
    #[serde(default = "yes")]
    pub confirmed: bool,
}

fn yes() -> bool {
    true
}

/// Kinds that some releases are known to do without.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Optional {
    pub releases: Releases,
    #[serde(default)]
    pub source: String,
    /// Patterns of `group/Kind`.
    pub kinds: Vec<Glob>,
    #[serde(default)]
    pub why: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ImageRule {
    pub name: String,
    /// This source covers the needs that cite none of their own.
    #[serde(default, rename = "source")]
    _source: String,
    pub repositories: Vec<String>,
    #[serde(default)]
    tag_prefixes: Vec<String>,
    /// Ends of tags, such as `-release`, that do not mark a prerelease.
    #[serde(default)]
    tag_suffixes: Vec<Glob>,
    /// Gives the release of an image that has a digest and no tag.
    version_label: Option<String>,
    read_up_to: Option<Releases>,
    #[serde(default)]
    pub when: Vec<Condition>,
    #[serde(default)]
    pub unless: Vec<Condition>,
    #[serde(default)]
    config_flags: Vec<Pattern>,
    /// If one of these conditions holds, nothing else on the pod tells how the program is configured.
    #[serde(default)]
    overridden_by: Vec<Condition>,
    #[serde(default)]
    pub needs: Vec<Need>,
    #[serde(default)]
    pub optional: Vec<Optional>,
}

/// The release that a tag stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Release<'a> {
    numbers: Numbers,
    /// The assumed release is named if the tag leaves a doubt.
    judged_as: Option<&'a str>,
}

impl ImageRule {
    fn validate(&self) -> Result<(), &'static str> {
        let of_needs = self
            .needs
            .iter()
            .flat_map(|need| need.when.iter().chain(&need.unless));
        for condition in self
            .when
            .iter()
            .chain(&self.unless)
            .chain(&self.overridden_by)
            .chain(of_needs)
        {
            condition.validate()?;
        }
        Ok(())
    }

    pub fn ranges(&self) -> impl Iterator<Item = &Releases> {
        let needs = self.needs.iter().map(|need| &need.releases);
        needs
            .chain(self.optional.iter().map(|optional| &optional.releases))
            .chain(&self.read_up_to)
    }

    fn matches(&self, image: Image<'_>) -> bool {
        self.repositories
            .iter()
            .any(|repository| image.is_from(repository))
    }

    /// Strips the prefix and the suffix that only say how the image was built.
    fn bare_tag<'a>(&self, tag: &'a str) -> &'a str {
        if tag.len() > MAX_TAG_BYTES {
            return "";
        }
        let tag = self
            .tag_prefixes
            .iter()
            .find_map(|prefix| tag.strip_prefix(prefix.as_str()))
            .unwrap_or(tag);
        for (start, _) in tag.char_indices() {
            if self
                .tag_suffixes
                .iter()
                .any(|suffix| suffix.matches(&tag[start..]))
            {
                return &tag[..start];
            }
        }
        tag
    }

    /// Returns None for a tag such as `dev`, which could be any release.
    fn release<'a>(&'a self, tag: &'a str) -> Option<Release<'a>> {
        let tag = self.bare_tag(tag);
        let base = tag.split(['-', '+', '_']).next().unwrap_or_default();
        let newest = self.ranges().max_by_key(|releases| releases.last)?;
        let as_newest = Release {
            numbers: newest.last,
            judged_as: Some(newest.ends().1),
        };
        if tag == LATEST {
            return Some(as_newest);
        }
        let (first, last) = releases_of_tag(base)?;
        // A patch release hardly ever drops a need, and a minor release often does.
        if first[..2] > newest.last[..2] {
            return Some(as_newest);
        }
        let numbers = last.min(newest.last);
        let is_sure = base == tag
            && last[..2] <= newest.last[..2]
            && self.needs_the_same(first.min(numbers), numbers);
        Some(Release {
            numbers,
            judged_as: (!is_sure).then_some(base),
        })
    }

    /// Whether all releases from `first` to `last` need the same APIs.
    fn needs_the_same(&self, first: Numbers, last: Numbers) -> bool {
        let apis_of = |release: Numbers| {
            let needs = self.needs.iter().filter(|it| it.releases.include(release));
            BTreeSet::from_iter(needs.flat_map(|need| &need.apis))
        };
        let starts = self.needs.iter().map(|need| need.releases.first);
        let mut within = starts.filter(|start| (first..last).contains(start));
        first == last
            || apis_of(first) == apis_of(last)
                && within.all(|start| apis_of(start) == apis_of(last))
    }

    /// Whether the container runs the program in such a way that it has this need.
    fn truth_of(&self, need: &Need, settings: &Settings<'_>) -> Truth {
        let is_conditional = !need.when.is_empty() || !need.unless.is_empty();
        let of_need = if is_conditional && settings.any_of(&self.overridden_by) == Truth::Yes {
            Truth::Unknown
        } else {
            settings.allow(&need.when, &need.unless)
        };
        of_need.min(settings.allow(&self.when, &self.unless))
    }
}
