//! The annotation with which an object's author drops findings.

use std::{cell::OnceCell, collections::HashMap};

use super::Policy;
use crate::api::{ANY_GROUP, Api, list_items};

/// The APIs that an object's `gvkguard.io/ignore` names.
pub(super) struct Ignored<'a> {
    annotation: &'a str,
    /// The annotation is parsed when the first finding needs it.
    patterns: OnceCell<Patterns<'a>>,
}

enum Patterns<'a> {
    Everything,
    ByGroup(HashMap<&'a str, Vec<Api<&'a str>>>),
}

impl<'a> Patterns<'a> {
    fn read(annotation: &'a str) -> Self {
        let mut by_group: HashMap<_, Vec<_>> = HashMap::new();
        for item in list_items(annotation) {
            if item == "*" {
                return Self::Everything;
            }
            if let Some(pattern) = Api::parse(item) {
                by_group.entry(pattern.group).or_default().push(pattern);
            }
        }
        Self::ByGroup(by_group)
    }
}

impl<'a> Ignored<'a> {
    /// Names nothing if the policy allows no overrides.
    pub fn new(annotation: &'a str, policy: &Policy) -> Self {
        Self {
            annotation: if policy.allow_overrides {
                annotation
            } else {
                ""
            },
            patterns: OnceCell::new(),
        }
    }

    /// Whether findings about this API are dropped.
    pub fn covers(&self, api: Api<&str>) -> bool {
        let by_group = match self
            .patterns
            .get_or_init(|| Patterns::read(self.annotation))
        {
            Patterns::Everything => return true,
            Patterns::ByGroup(by_group) => by_group,
        };
        match api.with_version_outside_group().group {
            ANY_GROUP => by_group
                .values()
                .flatten()
                .any(|pattern| pattern.covers(api)),
            group => by_group
                .get(group)
                .into_iter()
                .flatten()
                .any(|pattern| pattern.covers(api)),
        }
    }
}
