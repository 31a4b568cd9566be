//! The annotation with which an object's author drops findings.

use std::collections::HashMap;

use super::Policy;
use crate::api::{ANY_GROUP, Api, list_items};

/// The APIs that an object's `gvkguard.io/ignore` names.
pub(super) enum Ignored<'a> {
    Everything,
    ByGroup(HashMap<&'a str, Vec<Api<&'a str>>>),
}

impl<'a> Ignored<'a> {
    /// Names nothing if the policy allows no overrides.
    pub fn new(annotation: &'a str, policy: &Policy) -> Self {
        let mut by_group: HashMap<_, Vec<_>> = HashMap::new();
        for item in list_items(annotation).filter(|_| policy.allow_overrides) {
            if item == "*" {
                return Self::Everything;
            }
            if let Some(pattern) = Api::parse(item) {
                by_group.entry(pattern.group).or_default().push(pattern);
            }
        }
        Self::ByGroup(by_group)
    }

    /// Whether findings about this API are dropped.
    pub fn covers(&self, api: Api<&str>) -> bool {
        let Self::ByGroup(by_group) = self else {
            return true;
        };
        let has_match = |patterns: &Vec<Api<&str>>| patterns.iter().any(|it| it.covers(api));
        match api.with_version_outside_group().group {
            ANY_GROUP => by_group.values().any(has_match),
            group => by_group.get(group).is_some_and(has_match),
        }
    }
}
