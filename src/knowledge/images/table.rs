//! All image rules, indexed so that an unknown image costs two lookups, however many there are.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, LazyLock},
};

use serde::Deserialize;

use super::{
    Image, ImageRule, Need, Release, Settings, Truth,
    name::{LATEST, index_key},
};
use crate::{
    api::{Api, Glob, is_plural_of},
    document::Node,
    knowledge::read_files,
};

const OPERATOR_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/operators.rs"));

static BUILT_IN: LazyLock<Result<Vec<OperatorFile>, String>> =
    LazyLock::new(|| read_files(OPERATOR_FILES));

/// One operator, with all its images.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct OperatorFile {
    pub operator: String,
    #[serde(default)]
    pub installs_own_crds: bool,
    pub upstream: Upstream,
    pub images: Vec<Arc<ImageRule>>,
}

/// Where an operator's source is. The other keys of this map are for `scripts/operator-table`.
#[derive(Debug, Deserialize)]
pub struct Upstream {
    pub repository: String,
}

impl OperatorFile {
    pub fn built_in() -> Result<&'static [Self], String> {
        BUILT_IN.as_deref().map_err(Clone::clone)
    }
}

#[derive(Debug, Default)]
pub struct ImageTable {
    by_key: HashMap<String, Vec<Arc<ImageRule>>>,
}

impl ImageTable {
    /// Combines the user's `own` rules with the built-in rules that are not `displaced`.
    pub(in crate::knowledge) fn new(
        own: Vec<ImageRule>,
        displaced: &HashSet<String>,
    ) -> Result<Self, String> {
        let mut table = Self::default();
        for rule in own {
            table.insert(&Arc::new(rule))?;
        }
        for rule in OperatorFile::built_in()?
            .iter()
            .flat_map(|file| &file.images)
        {
            if !displaced.contains(&rule.name) {
                table.insert(rule)?;
            }
        }
        Ok(table)
    }

    fn insert(&mut self, rule: &Arc<ImageRule>) -> Result<(), String> {
        rule.validate()
            .map_err(|cause| format!("image {:?}: {cause}", rule.name))?;
        let keys: HashSet<&str> = rule
            .repositories
            .iter()
            .map(|pattern| index_key(pattern))
            .collect();
        for key in keys {
            self.by_key
                .entry(key.into())
                .or_default()
                .push(rule.clone());
        }
        Ok(())
    }

    /// The known programs that a container of `workload` runs. There is seldom more than one.
    pub fn programs<'a>(&'a self, container: Node<'a>, workload: Node<'a>) -> Vec<Program<'a>> {
        let image = Image::parse(container.text_at(&["image"]));
        let mut programs: Vec<Program<'a>> = Vec::new();
        for key in image.index_keys() {
            for rule in self.by_key.get(key).into_iter().flatten() {
                let is_new = programs.iter().all(|known| known.rule.name != rule.name);
                if is_new
                    && rule.matches(image)
                    && let Some(release) = rule.release(tag_of(image, rule, workload))
                {
                    let settings = Settings::of(container, &rule.config_flags);
                    programs.push(Program {
                        rule,
                        release,
                        settings,
                    });
                }
            }
        }
        programs
    }
}

fn tag_of<'a>(image: Image<'a>, rule: &ImageRule, workload: Node<'a>) -> &'a str {
    let Some(label) = rule
        .version_label
        .as_deref()
        .filter(|_| matches!(image.tag, "" | LATEST))
    else {
        return image.tag;
    };
    let of_pod = workload.at(&["spec", "template", "metadata", "labels", label]);
    let value = of_pod.or(workload.at(&["metadata", "labels", label]));
    value.and_then(Node::as_str).unwrap_or(image.tag)
}

/// A release of a known program, as one container runs it.
pub struct Program<'a> {
    rule: &'a ImageRule,
    release: Release<'a>,
    settings: Settings<'a>,
}

/// What the table says of an API, from the least that it can say to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TableSays {
    Silent,
    NotNeeded,
    Needed,
}

impl<'a> Program<'a> {
    /// The release that it is taken for, if its tag leaves a doubt.
    pub fn judged_as(&self) -> Option<&'a str> {
        self.release.judged_as
    }

    /// Each need of its release, and whether it holds for this container.
    pub fn needs(&self) -> impl Iterator<Item = (&'a Need, Truth)> {
        let needs = self
            .rule
            .needs
            .iter()
            .filter(|need| need.releases.include(self.release.numbers));
        needs.map(|need| (need, self.rule.truth_of(need, &self.settings)))
    }

    /// Whether this program is known to need the API, or to do without it.
    pub fn table_says(&self, api: Api<&str>) -> TableSays {
        let mut table_says = TableSays::Silent;
        for (need, truth) in self.needs().filter(|(need, _)| need.confirmed) {
            for needed in need
                .apis
                .iter()
                .map(Api::borrowed)
                .filter(|needed| needed.is_same_kind(api))
            {
                let says = match (truth, self.judged_as()) {
                    // Another release may use another version.
                    (Truth::Yes, Some(_)) => return TableSays::Silent,
                    (Truth::Yes, None) if needed.version == api.version => TableSays::Needed,
                    _ => TableSays::NotNeeded,
                };
                table_says = table_says.max(says);
            }
        }
        if self.is_optional(api) || self.is_for_other_releases(api) {
            return table_says.max(TableSays::NotNeeded);
        }
        table_says
    }

    /// Whether the table says anything of a resource, of which only the plural is known.
    pub fn knows_resource(&self, group: &str, plural: &str) -> bool {
        let needed = self.rule.needs.iter().flat_map(|need| &need.apis);
        let mut needed = needed.filter(|api| api.group == group && is_plural_of(plural, &api.kind));
        let optional = self
            .rule
            .optional
            .iter()
            .filter(|it| it.releases.include(self.release.numbers));
        let mut optional = optional
            .flat_map(|it| &it.kinds)
            .map(|it| it.to_string().to_lowercase());
        needed.next().is_some()
            || optional.any(|pattern| {
                let kind = pattern
                    .strip_prefix(group)
                    .and_then(|rest| rest.strip_prefix('/'));
                kind.is_some_and(|kind| is_plural_of(plural, kind))
                    || Glob::from(pattern).matches(&format!("{group}/{plural}"))
            })
    }

    /// A chart may bring a CRD before its image does, or keep one after.
    fn is_for_other_releases(&self, api: Api<&str>) -> bool {
        let mut naming = self
            .rule
            .needs
            .iter()
            .filter(|need| {
                need.apis
                    .iter()
                    .any(|needed| needed.borrowed().is_same_kind(api))
            })
            .peekable();
        let is_read = self.judged_as().is_none() && self.needs().next().is_some();
        is_read
            && naming.peek().is_some()
            && naming.all(|need| !need.releases.include(self.release.numbers))
    }

    fn is_optional(&self, api: Api<&str>) -> bool {
        let name = format!("{}/{}", api.group, api.kind);
        self.rule
            .optional
            .iter()
            .filter(|optional| optional.releases.include(self.release.numbers))
            .flat_map(|optional| &optional.kinds)
            .any(|pattern| pattern.matches(&name))
    }
}
